#!/usr/bin/env python3
"""Print what each optional pass is worth: how the code for a shader-db folder grows when it is left out."""
import argparse
import csv
import os
import re
import subprocess
import tempfile
from pathlib import Path

PASSES_HEADER = Path(__file__).resolve().parent.parent / "src/compiler/ir/passes.h"
APART = "ubershaders"

Kernels = dict[tuple[str, str], dict[str, str]]


def compile_all(ivyc: Path, folder: Path, skipped: str) -> Kernels:
    settings = {"IVY_SKIP_PASSES": skipped}
    with tempfile.NamedTemporaryFile("r") as output:
        subprocess.run([ivyc, "--stats", folder, "-o", output.name], env={**os.environ, **settings}, check=True)
        return {(row["program"], row["kernel"]): row for row in csv.DictReader(output)}


def total(kernels: Kernels, names: tuple[str, ...], column: str) -> int:
    return sum(int(row[column]) for (_, name), row in kernels.items() if name in names)


def growth(full: Kernels, without: Kernels, names: tuple[str, ...], column: str) -> str:
    before, after = total(full, names, column), total(without, names, column)
    return f"{100 * (after / before - 1):+.1f}%" if before != after else "0"


def cells(full: Kernels, without: Kernels) -> list[str]:
    lost = sum(name == "FS SIMD16" for _, name in full) - sum(name == "FS SIMD16" for _, name in without)
    narrow = ("VS vec4", "FS SIMD8")
    return [growth(full, without, ("VS vec4",), "instructions"), growth(full, without, ("FS SIMD8",), "instructions"),
            growth(full, without, narrow, "cycles"), str(lost),
            str(total(without, narrow, "spills") + total(without, narrow, "fills"))]


def part(kernels: Kernels, apart: bool) -> Kernels:
    return {key: row for key, row in kernels.items() if (Path(key[0]).parent.name == APART) == apart}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="shader-db's shaders")
    parser.add_argument("--ivyc", type=Path, default=Path("build/ivyc"))
    args = parser.parse_args()

    full = compile_all(args.ivyc, args.folder, "")
    print("| Left out | Programs | Vertex | Fragment | Cycles | SIMD16 lost | Spills and fills |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for name in re.findall(r'X\(\w+, "([\w-]+)"', PASSES_HEADER.read_text()):
        without = compile_all(args.ivyc, args.folder, name)
        for apart, labels in ((False, [f"`{name}`", "others"]), (True, ["", APART])):
            if part(full, apart):
                print("| " + " | ".join(labels + cells(part(full, apart), part(without, apart))) + " |", flush=True)


if __name__ == "__main__":
    main()
