"""Write the variants of legacy entry points that only convert their arguments and call the float form.

usage: legacy_variants.py GL_XML OUTPUT_C
"""
import re
import sys
from pathlib import Path
from typing import Callable

from registry import Command, Registry, write_if_changed

Body = Callable[[Command, re.Match[str]], list[str]]
GETTER_CONVERSIONS = {"f": "floats", "i": "ints", "d": "doubles"}
GL_TYPES = {"f": "GL_FLOAT", "i": "GL_INT", "d": "GL_DOUBLE"}


def call(name: str, *arguments: str) -> str:
    return f"{name}({', '.join(['ctx', *arguments])});"


def values_of(command: Command, count: int) -> list[str]:
    """The numbers that a command takes, one by one or through pointers."""
    names = command.arguments()
    if not command.name.endswith(("v", "vMESA")):
        return names
    return [f"{name}[{i}]" for name in names for i in range(count // len(names))]


def padded(target: str, defaults: list[str]) -> Body:
    def body(command: Command, match: re.Match[str]) -> list[str]:
        values = values_of(command, int(match[1] or len(defaults)))
        return [call(target, *values, *defaults[len(values):])]
    return body


def as_floats(command: Command, match: re.Match[str]) -> list[str]:
    return [call(f"gl_{match[1]}f", *values_of(command, int(match[1][-1]) if command.name.endswith("v") else 0))]


def matrix(command: Command, match: re.Match[str]) -> list[str]:
    return ["if (m) " + call(f"gl_{match[1]}f", f"(GLfloat[]){{ {', '.join(f'm[{i}]' for i in range(16))} }}")]


def parameter(command: Command, match: re.Match[str]) -> list[str]:
    *selectors, value = command.arguments()
    forward = call(f"gl_{match[1]}fv", *selectors, "floats")
    if not match[3]:
        return [f"GLfloat floats[4] = {{ {value} }};", f"if (legacy_parameter_is_scalar(ctx, pname)) {forward}"]
    return ["GLfloat floats[4];", f"legacy_parameter_from_{GETTER_CONVERSIONS[match[2]]}(pname, {value}, floats);",
            forward]


def getter(command: Command, match: re.Match[str]) -> list[str]:
    *selectors, out = command.arguments()
    return ["struct gl_value value = { 0 };", call(f"legacy_{match[1]}", *selectors, "&value"),
            f"gl_value_to_{GETTER_CONVERSIONS[match[2]]}(&value, {out});"]


def program_parameter(command: Command, match: re.Match[str]) -> list[str]:
    names = command.arguments()
    values = [f"{names[-1]}[{i}]" for i in range(4)] if match[2] else names[-4:]
    selectors = names[:-1] if match[2] else names[:-4]
    return [call(f"gl_{match[1]}fv{match[3]}", *selectors, f"(GLfloat[]){{ {', '.join(values)} }}")]


def map_getter(command: Command, match: re.Match[str]) -> list[str]:
    return [call("legacy_GetMap", "target", "query", "bufSize" if match[1] else "INT32_MAX", GL_TYPES[match[2]], "v")]


# The lookaheads spare the form that is written by hand.
FAMILIES: dict[str, Body] = {
    r"RasterPos(?!4f$)([234])[sifd]v?": padded("gl_RasterPos4f", ["0", "0", "0", "1"]),
    r"WindowPos(?!3f$)([23])[sifd]v?": padded("gl_WindowPos3f", ["0", "0", "0"]),
    r"WindowPos(?!4fMESA)(4)[sifd]v?MESA": padded("gl_WindowPos4fMESA", ["0"] * 4),
    r"Rect(?!f$)()[sifd]v?": padded("gl_Rectf", ["0"] * 4),
    r"(EvalCoord[12])(?:fv|dv?)": as_floats,
    r"(Translate|Scale|Rotate|MapGrid[12])d": as_floats,
    r"((?:Load|Mult)(?:Transpose)?Matrix)d": matrix,
    r"(Light|LightModel|Material|Fog|TexEnv|TexGen)(?!fv)([fid])(v?)": parameter,
    r"(Get(?:Light|Material|TexEnv|TexGen))([fid])v": getter,
    r"((?:Named)?Program(?:Env|Local)Parameter4)(?!fv)[fd](v?)(ARB|EXT)": program_parameter,
    r"Get(n?)Map([fid])v(?:(?<=nMap.v)ARB|(?<!nMap.v))": map_getter,
}


def generate(registry: Registry) -> list[str]:
    lines = ['#include "gl/legacy/legacy.h"', '#include "gl/legacy/query.h"']
    for command in registry.commands.values():
        for pattern, body in FAMILIES.items():
            if match := re.fullmatch(pattern, command.name):
                lines += [command.signature(), "{", *(f"    {line}" for line in body(command, match)), "}"]
    return lines


if __name__ == "__main__":
    write_if_changed(Path(sys.argv[2]), generate(Registry(Path(sys.argv[1]))))
