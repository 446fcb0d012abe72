"""Call every offered function with random arguments, in each API. No call may crash or break a rule of the chip.

usage: random_calls.py GL_XML FIRST_SEED SEEDS [-v]

Pointers are always good, and sizes fit what they point to. With -v each call is printed before it is made.
"""
import ctypes as c
import random
import re
import sys
from array import array
from collections import Counter, defaultdict
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "src/gl"
sys.path.insert(0, str(SOURCE / "generate"))
from entries import offered_extensions  # noqa: E402
from registry import VERSIONS, Registry  # noqa: E402

CALLS = 3000
SCALARS = {"GLfloat": c.c_float, "GLclampf": c.c_float, "GLdouble": c.c_double, "GLclampd": c.c_double}
FLOATS = [0, 0, 1, 1, -1, 0.5, 0.25, -0.5, 2, 7, 1e30, -1e30, float("inf"), float("nan")]
SIZES = [0, 0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 4, 4, 8, 8, 16, 31, -1]
EXTREMES = [2**31 - 1, -2**31, 65536, 8193]
SKIPPED = re.compile(r"DebugMessageCallback|EGLImage|ShaderSource")
UNBOUNDED = re.compile(r"Draw|Element|Eval|Grid|Lists|PixelStore|Storage|Multisample|BufferData")
FREQUENT = re.compile(r"(Draw|Bind|Framebuffer|Renderbuffer|Enable|Blit|Copy)(?!.*[A-Z]{3}$)|Tex(Sub)?Image|Clear$|End")
SHADERS = {"GL_VERTEX_SHADER": b"#version 300 es\nin vec4 a, b; out vec4 v; uniform U { vec4 u; };"
                               b"void main() { gl_Position = a; v = b + u; gl_PointSize = 2.0; }",
           "GL_FRAGMENT_SHADER": b"#version 300 es\nprecision highp float; in vec4 v; out vec4 o; uniform sampler2D s;"
                                 b"uniform vec4 t; void main() { o = texture(s, v.xy) + t; }"}
HEADERS = "".join(Path("/usr/include", name).read_text() for name in ("EGL/egl.h", "EGL/eglext.h", "GLES3/gl3.h"))
CONSTANTS = {name: int(value, 16) for name, value in re.findall(r"#define (\w+) +(0x[0-9A-F]+)$", HEADERS, re.M)}

egl = c.CDLL("libEGL.so.1")
egl.eglGetProcAddress.restype = c.c_void_p


def function(name, *types):
    return c.CFUNCTYPE(c.c_ssize_t, *types)(egl.eglGetProcAddress(name.encode()))


def numbers(values):
    return [CONSTANTS.get(each, each) for each in values]


def call(name, *arguments):
    """An enumerant is given by its name."""
    return function(name, *[c.c_ssize_t] * len(arguments))(*numbers(arguments))


kept = []


def memory(kind, values):
    kept.append(array(kind, values))
    return kept[-1].buffer_info()[0]


def attributes(*values):
    return memory("i", numbers([*values, "EGL_NONE"]))


ROOM = 1 << 22
NUMBERS, OUT = memory("I", array("I", [1, 2, 0, 3]) * (ROOM // 4)), memory("I", bytes(4 * ROOM))
POINTERS = {"GLfloat": memory("f", [1, 0.5, -1, 1, 0] * 4096), "GLdouble": memory("d", [1, 0.5, -1, 1, 0] * 4096),
            "GLchar": memory("B", b"v" + bytes(64)), "GLcharARB": memory("B", b"t" + bytes(64))}


def enumerants_by_group(registry):
    wanted = {each.get("name") for feature in registry.root.findall("feature")
              if float(feature.get("number")) <= VERSIONS.get(feature.get("api"), 0) for each in feature.iter("enum")}
    groups = defaultdict(list)
    for each in registry.root.findall("enums/enum"):
        if each.get("name") in wanted:
            for group in [*filter(None, each.get("group", "").split(",")), "any"]:
                groups[group].append(int(each.get("value"), 0))
    return groups


def argument(chance, command, parameter, enumerants):
    kind = parameter.type
    if kind.count("*") == 2:
        return OUT if "const" not in kind else memory("L", [POINTERS["GLchar"] if "char" in kind else NUMBERS] * 64)
    may_be_null = parameter.name in ("pointer", "indices", "pixels") and command.name != "InterleavedArrays"
    if may_be_null and kind.startswith("const void") and chance.random() < 0.5:
        return 0
    if "*" in kind:
        return POINTERS.get(kind.split()[1], NUMBERS) if "const" in kind else OUT
    if command.name == "PixelStoref" and kind in SCALARS or parameter.name == "basevertex":
        return chance.choice([0, 1, 2, 4])
    if kind in SCALARS:
        return chance.choice(FLOATS)
    if enumerants and chance.random() < 0.95:
        return chance.choice(enumerants) | (chance.choice(enumerants) if kind == "GLbitfield" else 0)
    harmless = not UNBOUNDED.search(command.name) and not any("*" in each.type for each in command.parameters)
    if harmless and chance.random() < 0.03:
        return chance.choice(EXTREMES)
    return chance.choice([0, 1, 1, 2, 3] if kind in ("GLuint", "GLboolean") else SIZES)


def enter(api):
    display = call("eglGetPlatformDisplayEXT", "EGL_PLATFORM_SURFACELESS_MESA", 0, 0)
    call("eglInitialize", display, 0, 0)
    call("eglBindAPI", "EGL_OPENGL_ES_API" if api == "ES" else "EGL_OPENGL_API")
    wanted = ["EGL_SURFACE_TYPE", 1, "EGL_RENDERABLE_TYPE", 12, "EGL_RED_SIZE", 8, "EGL_STENCIL_SIZE", 8]
    call("eglChooseConfig", display, attributes(*wanted), OUT, 1, OUT + 8)
    config = c.c_ssize_t.from_address(OUT).value
    version = ["EGL_CONTEXT_MAJOR_VERSION", 3]
    if api != "ES":
        version += ["EGL_CONTEXT_MINOR_VERSION", 3, "EGL_CONTEXT_OPENGL_PROFILE_MASK", 1 if api == "CORE" else 2]
    context = call("eglCreateContext", display, config, 0, attributes(*version))
    surface = call("eglCreatePbufferSurface", display, config, attributes("EGL_WIDTH", 16, "EGL_HEIGHT", 16))
    assert context and surface and call("eglMakeCurrent", display, surface, surface, context) & 1
    return display, surface, context


def furnish():
    """Objects under the small names that random calls use, so that many of those succeed."""
    program = call("glCreateProgram")
    for stage, source in SHADERS.items():
        shader = call("glCreateShader", stage)
        call("glShaderSource", shader, 1, memory("L", [memory("B", source + b"\0")]), 0)
        call("glCompileShader", shader)
        call("glAttachShader", program, shader)
    call("glTransformFeedbackVaryings", program, 1, memory("L", [POINTERS["GLchar"]]), "GL_INTERLEAVED_ATTRIBS")
    call("glLinkProgram", program)
    call("glUseProgram", program)
    for kind in "Buffers Textures Samplers Queries VertexArrays Framebuffers Renderbuffers TransformFeedbacks".split():
        call(f"glGen{kind}", 3, OUT)
    call("glBindVertexArray", 1)
    call("glBindBuffer", "GL_ARRAY_BUFFER", 1)
    call("glBufferData", "GL_ARRAY_BUFFER", 4096, POINTERS["GLfloat"], "GL_STATIC_DRAW")
    call("glVertexAttribPointer", 0, 4, "GL_FLOAT", 0, 0, 0)
    call("glEnableVertexAttribArray", 0)
    call("glBindTexture", "GL_TEXTURE_2D", 1)
    call("glTexImage2D", "GL_TEXTURE_2D", 0, "GL_RGBA8", 8, 8, 0, "GL_RGBA", "GL_UNSIGNED_BYTE", NUMBERS)
    assert call("glGetError") & 0xFFFF == 0


def recover(chance):
    """Leaves the states in which nearly every call is refused."""
    for name in ("End", "EndList", "EndConditionalRender"):
        call(f"gl{name}")
    call("glUseProgram", chance.choice([0, 1, 1]))
    call("glBindVertexArray", 1)
    if call("glCheckFramebufferStatus", "GL_FRAMEBUFFER") & 0xFFFF != CONSTANTS["GL_FRAMEBUFFER_COMPLETE"]:
        call("glBindFramebuffer", "GL_FRAMEBUFFER", 0)
    for target in ("GL_PIXEL_PACK_BUFFER", "GL_PIXEL_UNPACK_BUFFER"):
        call("glBindBuffer", target, 0)
    call("glGetError")


def main(gl_xml, first, seeds, verbose=False):
    registry = Registry(Path(gl_xml))
    registry.offer_extensions(offered_extensions(SOURCE / "extensions.c"))
    enumerants = enumerants_by_group(registry)
    groups = {each[0].findtext("name")[2:]: [parameter.get("group") for parameter in each.findall("param")]
              for each in registry.root.findall("commands/command")}
    accepted = Counter()
    for seed in range(int(first), int(first) + int(seeds)):
        chance, api = random.Random(seed), ("COMPAT", "CORE", "ES")[seed % 3]
        commands = [each for each in registry.commands.values() if api in each.apis and not SKIPPED.match(each.name)]
        weights = [10 if FREQUENT.match(each.name) else 1 for each in commands]
        display, surface, context = enter(api)
        furnish()
        for command in chance.choices(commands, weights, k=CALLS):
            if chance.random() < 0.03:
                recover(chance)
            values = [argument(chance, command, parameter,
                               enumerants[group] or (enumerants["any"] if parameter.type == "GLenum" else []))
                      for parameter, group in zip(command.parameters, groups[command.name])]
            if verbose:
                print(seed, command.name, *values, flush=True)
            types = [SCALARS.get(each.type, c.c_ssize_t) for each in command.parameters]
            function(f"gl{command.name}", *types)(*values)
            accepted[call("glGetError") & 0xFFFF == 0] += 1
        call("glFinish")
        call("eglMakeCurrent", display, 0, 0, 0)
        call("eglDestroyContext", display, context)
        call("eglDestroySurface", display, surface)
    print(f"{accepted[True]} calls accepted, {accepted[False]} refused")
    assert min(accepted[True], accepted[False]) > accepted.total() / 10


if __name__ == "__main__":
    main(*sys.argv[1:])
