"""Write the many typed variants of glUniform, glVertexAttrib, glColor and their kin.

usage: variants.py GL_XML OUTPUT_C
"""
import re
import sys
from pathlib import Path

from registry import Command, Registry, write_if_changed

# The C expression for each family's attribute, and whether its integers stand for fractions.
FAMILIES = {
    "Vertex": ("ATTRIBUTE_POSITION", False),
    "Normal": ("ATTRIBUTE_NORMAL", True),
    "Color": ("ATTRIBUTE_COLOR0", True),
    "SecondaryColor": ("ATTRIBUTE_COLOR1", True),
    "FogCoord": ("ATTRIBUTE_FOG", False),
    "Index": ("ATTRIBUTE_COLOR_INDEX", False),
    "EdgeFlag": ("ATTRIBUTE_EDGE_FLAG", False),
    "TexCoord": ("ATTRIBUTE_TEXCOORD0", False),
    "MultiTexCoord": ("gl_texcoord_attribute(ctx, {})", False),
    "VertexAttrib": ("gl_generic_attribute(ctx, {})", False),
}
ATTRIBUTE = re.compile(rf"({'|'.join(FAMILIES)})([IP]?)([1-4]?)(N?)(u?[bsi]|[fdh]|)(v?)(?:(?<=h)NV|(?<=hv)NV)?")
ATTRIBUTE_RUN = re.compile(r"VertexAttribs([1-4])hvNV")
UNIFORM = re.compile(r"(?:Program)?Uniform([1-4])(f|i|ui)(v?)")
UNIFORM_MATRIX = re.compile(r"(?:Program)?UniformMatrix([2-4])x?([2-4]?)fv")
UNIFORM_DOUBLES = re.compile(r"(?:Program)?Uniform(?:Matrix([2-4]))?x?([1-4]?)d(v?)")
ATTRIBUTE_DOUBLES = re.compile(r"VertexAttribL([1-4])d(v?)")
UNIFORM_TYPES = {"f": ("GLfloat", "VALUE_FLOAT"), "i": ("GLint", "VALUE_INT"), "ui": ("GLuint", "VALUE_UINT")}
BITS = {"b": 8, "s": 16, "i": 32}


def fraction(value: str, suffix: str) -> str:
    """OpenGL 3.3, equations 2.1 and 2.2."""
    if suffix in "fd":
        return value
    bits = BITS[suffix[-1]]
    return f"{value} / {2 ** bits - 1}.0" if suffix[0] == "u" else f"gl_signed_fraction(ctx, {value}, {bits})"


def attribute_body(command: Command, match: re.Match[str]) -> str:
    family, form, digit, marked_normalized, suffix, vector = match.groups()
    attribute, normalized = FAMILIES[family]
    names, size = command.arguments(), int(digit or 1)
    if "{}" in attribute:
        attribute = attribute.format(names.pop(0))
    if form == "P":
        normalize = names[1] if len(names) == 3 else str(normalized).lower()
        return f"gl_attrib_packed(ctx, {attribute}, {size}, {names[0]}, {normalize}, {'*' * len(vector)}{names[-1]});"

    values = [f"{names[0]}[{i}]" for i in range(size)] if vector else names
    if suffix == "h":
        values = [f"half_to_float({each})" for each in values]
    elif normalized or marked_normalized:
        values = [fraction(each, suffix) for each in values]
    member, kind = ("f", "FLOAT") if form != "I" else ("u", "UINT") if suffix[0] == "u" else ("i", "INT")
    components = ", ".join(values + ["0", "0", "0", "1"][size:])
    return (f"gl_attrib(ctx, {attribute}, "
            f"&(struct gl_attrib_value){{ {{ .{member} = {{ {components} }} }}, VALUE_{kind} }});")


def doubles_body(command: Command) -> str | None:
    names, named = command.arguments(), command.name.startswith("Program")
    if match := ATTRIBUTE_DOUBLES.fullmatch(command.name):
        values = "v" if match[2] else f"(GLdouble[]){{ {', '.join(names[1:])} }}"
        return f"gl_attrib_doubles(ctx, index, {match[1]}, {values});"
    if match := UNIFORM_DOUBLES.fullmatch(command.name):
        setter = "program_uniform_doubles(ctx, program" if named else "uniform_doubles(ctx, ctx->uniform_executable"
        shape = f"{match[1]}, {match[2] or match[1]}, transpose" if match[1] else f"1, {match[2]}, false"
        data = "count, value" if match[3] else f"1, (GLdouble[]){{ {', '.join(names[1 + named:])} }}"
        return f"gl_set_{setter}, location, {shape}, {data});"
    return None


def body(command: Command) -> str | None:
    if match := ATTRIBUTE.fullmatch(command.name):
        return attribute_body(command, match)
    if match := ATTRIBUTE_RUN.fullmatch(command.name):  # backwards, since attribute 0 makes the vertex
        return f"for (GLsizei i = n; i-- > 0;) gl_VertexAttrib{match[1]}hvNV(ctx, index + i, v + {match[1]} * i);"
    named = command.name.startswith("Program")
    setter, target = ("gl_set_program_uniform", "program, location") if named else ("gl_set_uniform", "location")
    if match := UNIFORM.fullmatch(command.name):
        c_type, kind = UNIFORM_TYPES[match[2]]
        data = "count, value" if match[3] else f"1, ({c_type}[]){{ {', '.join(command.arguments()[1 + named:])} }}"
        return f"{setter}(ctx, {target}, {kind}, {match[1]}, {data});"
    if match := UNIFORM_MATRIX.fullmatch(command.name):
        return f"{setter}_matrix(ctx, {target}, {match[1]}, {match[2] or match[1]}, transpose, count, value);"
    return doubles_body(command)


def generate(registry: Registry) -> list[str]:
    lines = ['#include "gl/context.h"', '#include "gl/program/program.h"', '#include "util/format/scalar.h"']
    for command in registry.commands.values():
        if (command.apis or command.later_apis or command.name.endswith("NV")) and (text := body(command)):
            lines += [command.signature(), f"{{ {text} }}"]
    return lines


if __name__ == "__main__":
    write_if_changed(Path(sys.argv[2]), generate(Registry(Path(sys.argv[1]))))
