#!/usr/bin/env python3
"""Check that each folder includes only the layers that docs/architecture.md allows it."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OPEN_TO_ALL = ["util/", "ivy/format.h"]
COMPILER_FRONT = ["compiler/glsl/", "compiler/link/", "compiler/ir/", "compiler/opt/", r"compiler/\w+\.h", "ivy/compiler.h"]
# The first folder that matches a file decides.
MAY_INCLUDE = {
    "include/": [r"\w+\.h"],
    "src/loader/": ["loader/", "gl/", "ivy/"],
    "src/gl/": ["gl/", "ivy/", "cache/", *COMPILER_FRONT],
    "src/driver/": ["driver/", "ivy/", "compiler/", "winsys/", "hw/", "cache/"],
    "src/compiler/gen7/": ["compiler/", "hw/", "ivy/compiler.h"],
    "src/compiler/": [*COMPILER_FRONT, "ivy/"],
    "src/winsys/": ["winsys/", "hw/"],
    "src/cache/": ["cache/"],
    "src/hw/": ["hw/"],
    "src/model/": ["model/", "hw/"],
    "src/tools/": [""],
    "src/util/": [],
}


def violations():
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
