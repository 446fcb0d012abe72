"""Write api.h (GL's types, enumerants and the prototypes of implementations) and enum_names.c.

usage: api.py GL_XML API_H ENUM_NAMES_C
"""
import re
import sys
from pathlib import Path

from registry import Registry, write_if_changed

TYPES = {
    "unsigned int": "GLenum GLbitfield GLuint GLhandleARB", "int": "GLint GLsizei GLfixed GLclampx",
    "unsigned char": "GLboolean GLubyte", "signed char": "GLbyte", "char": "GLchar GLcharARB",
    "short": "GLshort", "unsigned short": "GLushort GLhalf GLhalfNV", "void": "GLvoid",
    "float": "GLfloat GLclampf", "double": "GLdouble GLclampd",
    "intptr_t": "GLintptr GLsizeiptr GLintptrARB GLsizeiptrARB",
    "int64_t": "GLint64 GLint64EXT", "uint64_t": "GLuint64 GLuint64EXT",
    "struct __GLsync *": "GLsync", "void *": "GLeglImageOES",
}
CALLBACK = "typedef void (*GLDEBUGPROC)(GLenum, GLenum, GLuint, GLenum, GLsizei, const GLchar *, const void *);"
VENDOR_SUFFIX = re.compile(r"_?(NVX?|AMD|ATI|SGI[SX]?|SUNX?|IBM|HP|INTEL|APPLE|QCOM|IMG|OVR|PGI|INGR|3DFX)$")
FROM_OFFERED_VENDORS = re.compile(r"CopyImageSubDataNV|PrimitiveRestart|hv?NV$|MultiMode|ATI$")


def header(registry: Registry) -> list[str]:
    known = {"void", "const", "GLDEBUGPROC", *" ".join(TYPES.values()).split()}
    lines = ["#pragma once", "#include <stdint.h>", "struct gl_context;"]
    lines += [f"typedef {c_type} {name};" for c_type, names in TYPES.items() for name in names.split()]
    lines += [CALLBACK]
    lines += [f"#define {name} {value}" for name, value in registry.enumerants().items()]
    for command in registry.commands.values():
        types = re.findall(r"\w+", " ".join([command.result, *(each.type for each in command.parameters)]))
        wanted = not VENDOR_SUFFIX.search(command.name) or FROM_OFFERED_VENDORS.search(command.name)
        if wanted and command.alias == command.name and known.issuperset(types):
            lines.append(command.signature().replace("\n", " ") + ";")
    return lines


def enum_names(registry: Registry) -> list[str]:
    """Values below 0x200 are bits and small numbers that many names share."""
    names: dict[int, str] = {}
    for name, literal in registry.enumerants().items():
        value = int(literal.rstrip("ul"), 0)
        if 0x200 <= value <= 0xFFFF and "_BIT" not in name.replace("_BITS", "") and not VENDOR_SUFFIX.search(name):
            if value not in names or names[value].startswith(name):
                names[value] = name
    rows, offset = [], 0
    for value in sorted(names):
        rows.append(f"    {{ {value:#x}, {offset} }},")
        offset += len(names[value]) + 1
    return ['#include "gl/dispatch.h"', "const char gl_enum_strings[] =",
            *(f'    "{names[value]}\\0"' for value in sorted(names)), ";",
            "const struct gl_enum_row gl_enum_rows[] = {", *rows, "};",
            f"const unsigned gl_enum_row_count = {len(rows)};"]


if __name__ == "__main__":
    gl_xml = Registry(Path(sys.argv[1]))
    write_if_changed(Path(sys.argv[2]), header(gl_xml))
    write_if_changed(Path(sys.argv[3]), enum_names(gl_xml))
