#!/usr/bin/env python3
"""Check that each folder includes only the layers that docs/architecture.md allows it."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OPEN_TO_ALL = ["util/", "ivy/format.h"]
COMPILER_FRONT = ["compiler/assembly/", "compiler/glsl/", "compiler/link/", "compiler/ir/", "compiler/opt/",
                  r"compiler/\w+\.h", "ivy/compiler.h"]
# The first folder that matches a file decides.
MAY_INCLUDE = {
    "include/": [r"\w+\.h"],
    "src/loader/": ["loader/", "gl/", "ivy/"],
    "src/gl/": ["gl/", "ivy/", "cache/", *COMPILER_FRONT],
    "src/driver/": ["driver/", "ivy/", "compiler/", "winsys/", "hw/", "cache/"],
    "src/compiler/gen7/": ["compiler/", "hw/", "ivy/compiler.h"],
    "src/compiler/link/": [part for part in COMPILER_FRONT
                           if part not in ("compiler/glsl/", "compiler/assembly/")] + ["ivy/"],
    "src/compiler/": [*COMPILER_FRONT, "compiler/spirv/", "ivy/"],
    "src/winsys/": ["winsys/", "hw/"],
    "src/cache/": ["cache/"],
    "src/hw/": ["hw/"],
    "src/model/": ["model/", "hw/"],
    "src/tools/": [""],
    "src/util/": [],
}


# The folders of src/gl from the bottom. The files beside them count as debug/, but for context.c, which is on top.
GL_LAYERS = ["debug", "state", "buffer", "query", "pixel", "texture", "framebuffer", "vertex", "program", "draw",
             "binding", "get", "legacy", "context.c"]


def gl_layer(path):
    first = path.relative_to(ROOT / "src/gl").parts[0]
    if "." in first and first not in GL_LAYERS:
        return 0
    return GL_LAYERS.index(first) if first in GL_LAYERS else sys.exit(f"GL_LAYERS lacks src/gl/{first}")


def without_comments(path):
    return re.sub(r'/\*.*?\*/|(?<!#include )"(\\.|[^"\\\n])*"', "", path.read_text(), flags=re.DOTALL)


def gl_violations():
    """A file may include headers, call functions and touch members of the context only from its layer and below."""
    texts = {path: without_comments(path) for path in sorted(ROOT.glob("src/gl/**/*.[ch]"))}
    layer_of = {f'"{path.relative_to(ROOT / "src")}"': gl_layer(path) for path in texts}
    for path, text in texts.items():
        layer_of |= {f"{name}(": gl_layer(path) for name in re.findall(r"^(?!static).*\n(gl_\w+)\(", text, re.M)}
    context = (ROOT / "src/gl/context.h").read_text().partition("struct gl_context {")[2].partition("\n};")[0]
    for folder, members in re.findall(r"^    /\* (\w+)/ \*/\n((?:.+\n?)+)", context, re.M):
        layer_of |= {f"ctx->{name}": GL_LAYERS.index(folder) for name in re.findall(r"(\w+)(?:\[\w+\])?[,;]", members)}
    for path, text in texts.items():
        if path.name == "context.h":
            yield from (f"gl/context.h and {header} include each other" for header in re.findall(r'"(gl/.*)"', text)
                        if '"gl/context.h"' in texts.get(ROOT / "src" / header, ""))
        elif path.name not in ("gl.h", "hooks.h"):
            for use in sorted(set(re.findall(r'"gl/.*"|\bgl_\w+\(|\bctx->\w+', text))):
                if layer_of.get(use, 0) > gl_layer(path):
                    yield f"{path.relative_to(ROOT)} reaches up to {GL_LAYERS[layer_of[use]]}: {use}"


def violations():
    yield from gl_violations()
    for path in sorted([*ROOT.glob("src/**/*.[ch]"), *ROOT.glob("include/**/*.h")]):
        name = str(path.relative_to(ROOT))
        allowed = next(layers for folder, layers in MAY_INCLUDE.items() if name.startswith(folder)) + OPEN_TO_ALL
        text = path.read_text()
        for header in re.findall(r'^#include "(.*)"', text, re.MULTILINE):
            ours = (ROOT / "src" / header).exists() or (ROOT / "include" / header).exists() or ".." in header
            if ours and not any(re.match(layer, header) for layer in allowed):
                yield f"{name} includes {header}"
        if not name.startswith(("src/winsys/", "src/model/", "src/tools/")) and re.search(r"\b(drmI|i)octl\(", text):
            yield f"{name} calls the kernel"


if __name__ == "__main__":
    sys.exit("\n".join(violations()) or 0)
