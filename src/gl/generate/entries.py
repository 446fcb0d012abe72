"""Write the entry points that applications call, and the table that finds them by name.

usage: entries.py GL_XML EXTENSIONS_C OUTPUT_C SOURCE...

A command is implemented when a source defines gl_NAME, and goes into display lists when one
defines gl_save_NAME. Every other command raises an error that names it, and must not be
part of what ivy offers.
"""
import re
import sys
from collections import defaultdict
from pathlib import Path

from registry import Command, Registry, write_if_changed

DEFINITION = re.compile(r"^gl_(save_)?([A-Z]\w+)\(struct gl_context \*", re.MULTILINE)
EXTENSION_ROW = re.compile(r'\{ "(GL_\w+)", ([A-Z1_ |]+), \d{4}\b')
API_SETS = {"COMPAT": {"COMPAT"}, "CORE": {"CORE"}, "ES": {"ES"}, "ES1": {"ES1"}, "DESKTOP": {"COMPAT", "CORE"},
            "ALL": {"COMPAT", "CORE", "ES"}}

# OpenGL 3.3 compatibility, section 2.6.3.
INSIDE_BEGIN = re.compile(r"((Vertex|Color|SecondaryColor|Normal|(Multi)?TexCoord|VertexAttrib[IL]?|EvalCoord|"
                          r"EvalPoint)P?[1-4]\w*|(Index|FogCoord|Material)(ub|[sifd])v?|FogCoordhv?NV|"
                          r"VertexAttribs[1-4]hvNV|EdgeFlagv?|ArrayElement|CallLists?|End|PrimitiveRestartNV)$")
# Frequent calls that do no arithmetic, and so skip the test of the floating-point mode. A draw guards its own.
MOVES_ONLY_BITS = re.compile(r"(Multi)?Draw(Arrays|(Range)?Elements)|(Program)?Uniform|Bind(Buffer|Vertex|Sampler)|"
                             r"BindTexture|UseProgram|ActiveTexture|Enable|Disable|\w+Pointer$|(Named)?BufferSubData|"
                             r"(Vertex|Color|SecondaryColor|Normal|(Multi)?TexCoord|VertexAttribI?)[1-4]|Blend[FE]|"
                             r"Depth(Func|Mask)|Stencil|ColorMask|CullFace|FrontFace|MatrixMode|Begin$|GetError")
# KHR_robustness: what still answers after a reset.
WHILE_LOST = {"GetError", "GetGraphicsResetStatus", "GetSynciv", "GetQueryObjectuiv"}
# Offered extensions have these only beside NV_viewport_array, ARB_imaging or EXT_vertex_weighting.
# EXT_direct_state_access has calls for several more of NVIDIA's extensions, and for sparse textures.
CONDITIONAL = re.compile(r"DepthRange\w+NV|\w*NamedProgramLocalParameters?I|Named\w+(Coverage|Face)EXT|"
                         r"(MultiTex|Texture)RenderbufferEXT|TexturePageCommitmentEXT|"
                         r"Getn(ColorTable|ConvolutionFilter|Histogram|Minmax|SeparableFilter)|VertexWeight")


def offered_extensions(path: Path) -> dict[str, set[str]]:
    return {name: {api for word in re.findall(r"GL_API_(\w+)", apis) for api in API_SETS[word]}
            for name, apis in EXTENSION_ROW.findall(path.read_text())}


def gate_mask(name: str, apis: set[str], listable: bool) -> str:
    bits = [f"GL_API_{api}" for api in sorted((API_SETS["ALL"] | {"ES1"}) - apis)]
    if not INSIDE_BEGIN.match(name):
        bits += ["GL_GATE_INSIDE_BEGIN"] + ["GL_GATE_VERTICES_PENDING"] * (name != "Begin")
    bits += ["GL_GATE_COMPILING"] * listable + ["GL_GATE_LOST"] * (name not in WHILE_LOST)
    return " | ".join(bits)


def entry_point(command: Command, index: int, apis: set[str], listable: bool) -> list[str]:
    """The rare path is a function of its own, so that the common one is a test and a jump."""
    name, mask = command.name, gate_mask(command.name, apis, listable)
    arguments = ", ".join(["ctx", *command.arguments()])
    give, leave = ("", "return;") if command.result == "void" else ("return ", "return 0;")
    foreign_mode = "" if MOVES_ONLY_BITS.match(name) else " || !gl_float_mode_is_default()"
    lines = []
    if listable:
        lines += [command.signature("gl_save_") + ";"]
    lines += [f"static NOINLINE {command.signature('gated_')} {{",
              "    GL_GUARD_FLOATS();",
              f"    if (!gl_offered(ctx, {index}, {mask})) {leave}"]
    if listable:
        lines += [f"    if (ctx->gate & GL_GATE_COMPILING) {{ gl_save_{name}({arguments});",
                  f"        if (!ctx->compile_and_execute) {leave} }}"]
    lines += [f"    if (!gl_admit(ctx, {mask})) {leave}",
              f"    {give}gl_{name}({arguments});", "}",
              f"static {command.result} entry_{name}({', '.join(command.declarations()) or 'void'}) {{",
              "    struct gl_context *ctx = gl_current;",
              f"    if (unlikely(!ctx || ctx->gate & ({mask}){foreign_mode})) {give}gated_{name}({arguments});",
              f"    else {{ ctx->entry = {index}; {give}gl_{name}({arguments}); }}", "}"]
    return lines


def generate(registry: Registry, definitions: set[tuple[str, str]]) -> list[str]:
    names = sorted(registry.commands)
    apis: dict[str, set[str]] = defaultdict(set)
    for command in registry.commands.values():
        apis[command.alias] |= command.apis | command.later_apis

    lines = ['#include "gl/context.h"', '#include "gl/dispatch.h"', '#include "gl/float_guard.h"']
    for index, name in enumerate(names):
        command = registry.commands[name]
        if command.alias != name:
            continue
        if ("", name) in definitions:
            lines += entry_point(command, index, apis[name], ("save_", name) in definitions)
        else:
            lines += [f"static intptr_t entry_{name}(void) {{ return gl_missing({index}); }}"]

    offsets = [0]
    for name in names:
        offsets.append(offsets[-1] + len(f"gl{name}") + 1)
    return [*lines, "const char gl_entry_strings[] =", *(f'    "gl{name}\\0"' for name in names), ";",
            "const uint32_t gl_entry_string_offsets[] = {", *(f"    {each}," for each in offsets[:-1]), "};",
            "const gl_function gl_entry_functions[] = {",
            *(f"    (gl_function)entry_{registry.commands[name].alias}," for name in names), "};",
            f"const unsigned gl_entry_count = {len(names)};"]


def main(gl_xml: Path, extensions: Path, output: Path, *sources: Path) -> None:
    registry = Registry(gl_xml)
    registry.offer_extensions(offered_extensions(extensions))
    definitions = {found for source in sources for found in DEFINITION.findall(source.read_text())}
    for _, name in definitions:
        if registry.commands[name].alias != name:
            sys.exit(f"gl{name} is an alias: define gl_{registry.commands[name].alias} instead")
    for command in registry.commands.values():
        if command.apis and ("", command.alias) not in definitions and not CONDITIONAL.match(command.name):
            sys.exit(f"gl{command.name} belongs to an offered version or extension: define gl_{command.alias}")
    write_if_changed(output, generate(registry, definitions))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
