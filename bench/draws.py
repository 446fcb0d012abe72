#!/usr/bin/env python3
"""Compare the CPU cost of a draw, of start-up, and memory on ivy and on crocus, with a model that executes nothing.

The drivers take turns, and each figure's best over the rounds counts. Speed-ups are crocus / ivy.
"""
import argparse
import os
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

from shaders import SETTINGS

DRIVERS = ("crocus", "ivy")
AT_FIRST_DRAW = {"start": "Up to the first draw, µs", "memory": "Peak memory by then, KB"}


def measure(build: Path, driver: str) -> dict[str, float]:
    command: list[str | Path] = [build / "ivy-run", "--device", "model", "--driver", driver, "--model", "execute=off",
                                 build / "bench/draw-cost"]
    output = subprocess.check_output(command, env={**os.environ, **SETTINGS}, text=True)
    return {name: float(number) for name, number in map(str.split, output.splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    subprocess.check_call(["ninja", "--quiet", "-C", args.build, "product", "bench/draw-cost"], stdout=sys.stderr)

    rounds = [[measure(args.build.resolve(), driver) for driver in DRIVERS] for _ in range(max(args.rounds, 1))]
    theirs, ours = ({name: min(run[name] for run in runs) for name in runs[0]} for runs in zip(*rounds))
    changes = [name for name in ours if name not in AT_FIRST_DRAW]

    def row(title: str, name: str) -> str:
        return f"| {title} | {theirs[name]:.0f} | {ours[name]:.0f} | {theirs[name] / ours[name]:.1f}x |"

    print("| | crocus | ivy | Ratio |\n|---|--:|--:|--:|")
    print(*(row(f"A draw after changing {name}, ns", name) for name in changes), sep="\n")
    print(f"| geometric mean | | | {geometric_mean(theirs[name] / ours[name] for name in changes):.1f}x |")
    print(*(row(title, name) for name, title in AT_FIRST_DRAW.items()), sep="\n")


if __name__ == "__main__":
    main()
