#!/usr/bin/env python3
"""Measure ivy beside crocus: shader-db's code size and link time, the cost of draws, and replayed frames.

Prints the figures as Markdown. With --update they replace those in docs/performance.md, and its chart is drawn again.
"""
import argparse
import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
PAGE = HERE.parent / "docs/performance.md"
CHART = PAGE.with_suffix(".svg")
PARTS = ("shaders", "draws", "replay")


def measure(part: str, args: argparse.Namespace) -> subprocess.CompletedProcess[str]:
    options: list[str | Path] = ["--build", args.build]
    if part == "shaders":
        options += [args.folder, "--rounds", str(args.rounds)]
        if args.sample:
            options += ["--sample", str(args.sample)]
        if args.update:
            options += ["--chart", CHART]
    if part == "replay" and args.traces:
        options += ["--traces", args.traces]
    return subprocess.run([sys.executable, "-B", HERE / f"{part}.py", *options], stdout=subprocess.PIPE, text=True)


def update_page(part: str, figures: str) -> None:
    between = re.compile(rf"(?<=<!-- {part} -->\n).*(?=<!-- /{part} -->)", re.DOTALL)
    PAGE.write_text(between.sub(lambda _: f"\n{figures}\n", PAGE.read_text(encoding="utf-8")), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="shader-db's shaders, a folder for each application")
    parser.add_argument("--build", type=Path, default=Path("build"), help="an optimized build's folder")
    parser.add_argument("--only", choices=PARTS, action="append", help="just this part; may be repeated")
    parser.add_argument("--rounds", type=int, default=1, help="how often each driver links each program")
    parser.add_argument("--sample", type=int, help="link at most this many programs of each application")
    parser.add_argument("--traces", type=Path, help="a folder that keeps the replay's recordings between runs")
    parser.add_argument("--update", action="store_true", help="write the figures into docs/performance.md")
    args = parser.parse_args()

    failed = []
    for part in args.only or PARTS:
        done = measure(part, args)
        print(f"## {part}\n\n{done.stdout}", flush=True)
        if done.returncode:
            failed.append(part)
        # A replay that only misses a target has its whole table.
        if args.update and (not done.returncode or (part == "replay" and "geometric mean" in done.stdout)):
            update_page(part, done.stdout)
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
