"""Write the entry points that find an object and pass it on, and the prototypes of the functions that take it.

usage: object_calls.py GL_XML TABLE OUTPUT_H OUTPUT_C
"""
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from registry import Command, Registry, write_if_changed

FINDER = re.compile(r"(gl_\w+)\(([^)]*)\)")


@dataclass
class Finder:
    name: str
    taken: int  # of the call's first arguments


@dataclass
class Row:
    object_type: str
    calls: list[tuple[Finder, Command]]

    def work(self) -> str:
        return f"gl_do_{self.calls[0][1].name}"


def read_table(registry: Registry, text: str) -> Iterator[Row]:
    object_type, finders = "", []
    for line in filter(None, (line.partition("#")[0].strip() for line in text.splitlines())):
        if line.startswith("["):
            object_type = line.strip("[]")
        elif FINDER.match(line):
            finders = [Finder(name, len(re.findall(r"\w+", taken))) for name, taken in FINDER.findall(line)]
        else:
            yield Row(object_type, [(finder, registry.commands[name])
                                    for finder, name in zip(finders, line.split()) if name != "-"])


def prototype(row: Row) -> str:
    finder, command = row.calls[0]
    parameters = ["struct gl_context *ctx", row.object_type, *command.declarations()[finder.taken:]]
    return f"{command.result} {row.work()}({', '.join(parameters)});"


def entry_point(row: Row, finder: Finder, command: Command) -> list[str]:
    arguments = command.arguments()
    found = "found" if row.object_type.endswith("*") else "found.texture"
    call = f"{row.work()}({', '.join(['ctx', 'found', *arguments[finder.taken:]])})"
    return [command.signature(), "{",
            f"    {row.object_type} found = {finder.name}({', '.join(['ctx', *arguments[:finder.taken]])});",
            f"    if ({found}) {call};" if command.result == "void" else f"    return {found} ? {call} : 0;", "}"]


def main(gl_xml: Path, table: Path, header: Path, source: Path) -> None:
    rows = list(read_table(Registry(gl_xml), table.read_text()))
    types = sorted({row.object_type.rstrip(" *") for row in rows})
    write_if_changed(header, ["#pragma once", '#include "gl/api.h"', *(f"{each};" for each in types),
                              *map(prototype, rows)])
    write_if_changed(source, ['#include "gl/binding/binding.h"', '#include "gl/object_calls.h"',
                              *(line for row in rows for call in row.calls for line in entry_point(row, *call))])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
