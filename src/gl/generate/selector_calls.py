"""Write the calls of EXT_direct_state_access that are an older call under other selectors: see legacy/selectors.h.

usage: selector_calls.py GL_XML OUTPUT_C
"""
import re
import sys
from pathlib import Path

from registry import Command, Registry, write_if_changed

# The calls, the older call that does their work, and what their first arguments select.
SELECTED = [
    (r"Matrix(Load|Mult)(Transpose|)([fd])EXT", r"\1\2Matrix\3", ["matrix"]),
    (r"Matrix(Push|Pop)EXT", r"\1Matrix", ["matrix"]),
    (r"Matrix(LoadIdentity|Frustum|Ortho|(Rotate|Scale|Translate)[fd])EXT", r"\1", ["matrix"]),
    (r"(Get|)Multi(Tex(Env|Gen)[fid]v?)EXT", r"\1\2", ["unit"]),
    (r"BindMultiTextureEXT", "BindTexture", ["unit"]),
    (r"MultiTexCoordPointerEXT", "TexCoordPointer", ["client_unit"]),
    (r"VertexArrayMultiTexCoordOffsetEXT", "TexCoordPointer", ["array", "array_buffer", "client_unit"]),
    (r"VertexArray(?!Multi)(\w+)OffsetEXT", r"\1Pointer", ["array", "array_buffer"]),
    (r"VertexArrayVertexAttribDivisorEXT", "VertexAttribDivisor", ["array"]),
    (r"GetVertexArrayPointervEXT", "GetPointerv", ["array"]),
]


def definition(command: Command, older: str, selectors: list[str]) -> list[str]:
    arguments = ["(const void *)offset" if each == "offset" else each for each in command.arguments()]
    selected = " && ".join(f"select_{selector}(ctx, {each})" for selector, each in zip(selectors, arguments))
    return [command.signature(), "{", "    struct selectors saved = selectors_save(ctx);",
            f"    if ({selected}) gl_{older}({', '.join(['ctx', *arguments[len(selectors):]])});",
            "    selectors_restore(ctx, &saved);", "}"]


def generate(registry: Registry) -> list[str]:
    lines = ['#include "gl/legacy/selectors.h"']
    for pattern, older, selectors in SELECTED:
        for command in registry.commands.values():
            if match := re.fullmatch(pattern, command.name):
                lines += definition(command, match.expand(older), selectors)
    return lines


if __name__ == "__main__":
    write_if_changed(Path(sys.argv[2]), generate(Registry(Path(sys.argv[1]))))
