#!/usr/bin/env python3
"""Builds and runs ivy's hardware tests and writes a report for a bug tracker, in Markdown.

On a machine with an Ivy Bridge, after ./dev build:   igt/report.py > report.md
On the model:                                         build/ivy-run --device model igt/report.py
"""
import argparse
import os
import platform
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

STATUS_SKIP = 77
SUBTEST = re.compile(r"^Starting subtest: (\S+)\n(.*?)^Subtest \1: (\w+) ", re.M | re.S)


class Result(NamedTuple):
    name: str
    outcome: str
    log: str


def output_of(*command: str | Path) -> str:
    try:
        return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              errors="replace").stdout
    except OSError as error:
        return f"{error}\n"


def run_program(program: Path, options: list[str]) -> list[Result]:
    output = output_of(program, *options)
    results = [Result(f"{program.name}@{name}", outcome, log) for name, log, outcome in SUBTEST.findall(output)]
    if not results or len(results) != len(output_of(program, "--list-subtests").split()):
        results.append(Result(program.name, "CRASH", output))
    return results


def indented(text: str) -> str:
    return "".join(f"    {line}\n" for line in text.splitlines())


def write_report(results: list[Result], build: Path) -> None:
    counts = Counter(result.outcome for result in results)
    device = "the software model" if "libivy-model" in os.environ.get("LD_PRELOAD", "") else "hardware"
    print("# ivy hardware tests\n")
    print(", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()), end="")
    print(f" on {device}, Linux {platform.release()}.\n")
    print(indented(output_of(build / "ivy-info")))
    print("| Test | Result |\n|---|---|")
    for result in results:
        print(f"| {result.name} | {result.outcome} |")
    for result in results:
        if result.outcome != "SUCCESS":
            print(f"\n## {result.name}: {result.outcome}\n\n{indented(result.log)}", end="")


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
    programs = sorted(path for path in (arguments.build / "igt").glob("ge[mn]*") if path.is_file())

    results = []
    for program in programs:
        print(f"running {program.name}", file=sys.stderr)
        results += run_program(program, ["--allow-hangs"] if arguments.allow_hangs else [])
    write_report(results, arguments.build)

    outcomes = {result.outcome for result in results}
    return 1 if outcomes - {"SUCCESS", "SKIP"} else 0 if "SUCCESS" in outcomes else STATUS_SKIP


if __name__ == "__main__":
    sys.exit(main())
