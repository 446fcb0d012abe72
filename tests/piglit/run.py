#!/usr/bin/env python3
"""Run lists of Debian's piglit tests and compare each result with DRIVER.expected. Start it through ivy-run.

An expectations file has a line for each test that does not pass: its name, its result and the cause, with tabs
between them. Under it, each subtest that does not pass has a line that starts with a tab. A listed test or subtest
that passes is a difference too.
"""
import argparse
import os
import random
import re
import subprocess
import sys
import sysconfig
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ENV = {**os.environ, "PIGLIT_PLATFORM": "surfaceless_egl", "PIGLIT_NO_WINDOW": "1", "IVY_CACHE": "0",
       "PIGLIT_SOURCE_DIR": f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/piglit"}
SIGNATURES = {"ivy": r"version string: .*ivy", "crocus": r"renderer string: Mesa .*IVB"}
Outcome = namedtuple("Outcome", "result subtests")  # the subtests that did not pass
PASS = Outcome("pass", set())


def commands(cache):
    """Listing takes piglit longer than a short run, so the list is kept."""
    if not cache.exists():
        cache.write_text(subprocess.check_output(["piglit", "print-cmd", "--format", "{name}\t{command}", "quick"],
                                                 cwd="/tmp", env=ENV, text=True))
    return dict(line.split("\t") for line in cache.read_text().splitlines())


def expectations(path):
    expected = {}
    for line in path.read_text().splitlines():
        if line.startswith("\t"):
            next(reversed(expected.values())).subtests.add(line[1:])
        elif line and not line.startswith("#"):
            name, result, _ = line.split("\t")
            expected[name] = Outcome(result, set())
    return expected


def outcome_of(command):
    try:
        done = subprocess.run(command.split(), cwd="/tmp", env=ENV, timeout=300, capture_output=True, text=True,
                              errors="replace")
    except subprocess.TimeoutExpired:
        return Outcome("timeout", set())
    results = re.findall(r'PIGLIT: \{"result": "(\w+)"', done.stdout)
    subtests = re.findall(r'PIGLIT: \{"subtest": \{"(.*)" *: *"(?!pass|skip)\w+"', done.stdout)
    return Outcome(results[-1] if results and done.returncode >= 0 else "crash", set(subtests))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="+", type=Path)
    parser.add_argument("--driver", choices=SIGNATURES, default="ivy")
    parser.add_argument("--commands", type=Path, required=True, help="where to keep piglit's list of commands")
    parser.add_argument("--sample", type=int, help="only this many tests, drawn with a fixed seed")
    args = parser.parse_args()

    info = subprocess.run(["wflinfo", "-p", "surfaceless_egl", "-a", "gles2"], capture_output=True, text=True)
    if not re.search(SIGNATURES[args.driver], info.stdout):
        sys.exit(f"{info.stdout}{info.stderr}EGL does not load {args.driver}")

    expected = expectations(HERE / f"{args.driver}.expected")
    names = [name for path in args.lists for name in path.read_text().splitlines()]
    if args.sample:
        names = random.Random(1).sample(names, args.sample)
    command = commands(args.commands)
    known = different = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for name, outcome in zip(names, pool.map(lambda name: outcome_of(command[name]), names)):
            if outcome != (wanted := expected.get(name, PASS)):
                different += 1
                print(f"{outcome.result}, expected {wanted.result}: {name}", f"    {command[name]}",
                      *(f"    newly fails: {each}" for each in sorted(outcome.subtests - wanted.subtests)),
                      *(f"    no longer fails: {each}" for each in sorted(wanted.subtests - outcome.subtests)),
                      sep="\n", flush=True)
            elif outcome != PASS:
                known += 1
    print(f"piglit on {args.driver}: {len(names) - different} as expected ({known} known failures), {different} not")
    return different > 0


if __name__ == "__main__":
    sys.exit(main())
