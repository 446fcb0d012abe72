"""Write those calls of OpenGL ES 1.1 that only convert their arguments and call a form of desktop GL.

usage: fixed_point.py GL_XML OUTPUT_C
"""
import re
import sys
from pathlib import Path

from registry import Command, Registry, write_if_changed

# Each with the ending that the desktop's form has in place of the last letter.
SCALARS = {r"(AlphaFunc|ClearColor|LineWidth|PointSize|PolygonOffset|SampleCoverage)x|(Frustum|Ortho)[xf]": "",
           r"(ClearDepth|Color4|DepthRange|MultiTexCoord4|Normal3|Rotate|Scale|Translate)x": "f"}
PARAMETER = re.compile(r"(Get)?(Fog|Light|LightModel|Material|PointParameter|TexEnv|TexParameter|TexGen)x(v?)(OES)?")


def converted(command: Command) -> list[str]:
    return [f"from_fixed({each.name})" if each.type in ("GLfixed", "GLclampx") else each.name
            for each in command.parameters]


def call(name: str, *arguments: str) -> str:
    return f"gl_{name}({', '.join(['ctx', *arguments])});"


def parameter(command: Command, match: re.Match[str]) -> str:
    *selectors, value = command.arguments()
    forward = call(f"{match[1] or ''}{match[2]}fv", *selectors, "floats")
    if match[1]:
        return f"GLfloat floats[4] = {{ NAN }}; {forward} parameter_to_fixed(pname, floats, {value});"
    check = "" if match[3] else "if (!legacy_parameter_is_scalar(ctx, pname)) return;"
    convert = f"parameter_from_fixed(pname, {'' if match[3] else '&'}{value}, floats);"
    return f"GLfloat floats[4]; {check} {convert} {forward}"


def body(command: Command) -> str | None:
    name = command.name
    for pattern, ending in SCALARS.items():
        if re.fullmatch(pattern, name):
            return call(name[:-1] + ending, *converted(command))
    if re.fullmatch("(Load|Mult)Matrixx", name):
        return call(name[:-1] + "f", f"(GLfloat[]){{ {', '.join(f'from_fixed(m[{i}])' for i in range(16))} }}")
    if match := re.fullmatch("DrawTex(?!fOES)([sifx])(v?)OES", name):
        values = [f"coords[{i}]" for i in range(5)] if match[2] else command.arguments()
        return call("DrawTexfOES", *(f"from_fixed({each})" if match[1] == "x" else each for each in values))
    if (match := PARAMETER.fullmatch(name)) and command.alias == name and (match[3] or not match[1]):
        return parameter(command, match)
    return None


def generate(registry: Registry) -> list[str]:
    lines = ['#include "gl/legacy/es1/fixed_point.h"', '#include "gl/legacy/legacy.h"']
    for command in registry.commands.values():
        if text := body(command):
            lines += [command.signature(), f"{{ {text} }}"]
    return lines


if __name__ == "__main__":
    write_if_changed(Path(sys.argv[2]), generate(Registry(Path(sys.argv[1]))))
