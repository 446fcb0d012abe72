#!/usr/bin/env python3
"""Builds ivy's hardware tests, runs them through ivy-check, and prints its report.

On a machine with an Ivy Bridge, after ./dev build:   igt/report.py > report.md
On the model:                                         build/ivy-run --device model igt/report.py
"""
import argparse
import subprocess
import sys
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parent.parent / "build",
                        help="the build folder")
    parser.add_argument("--no-build", action="store_true", help="run the test programs as they are")
    parser.add_argument("--allow-hangs", action="store_true",
                        help="also hang the GPU on purpose; the desktop freezes for some seconds")
    arguments = parser.parse_args()
    if not (arguments.build / "build.ninja").exists():
        parser.error(f"{arguments.build} is no build folder; run ./dev build first")
    build = ["ninja", "-C", str(arguments.build), "hardware-tests"]
    if not arguments.no_build and subprocess.call(build, stdout=sys.stderr):
        parser.error("the tests cannot be built")
    return subprocess.call([sys.executable, str(arguments.build / "ivy-check"), "--only", "igt/*", "--output", "-",
                            *["--allow-hangs"] * arguments.allow_hangs])


if __name__ == "__main__":
    sys.exit(main())
