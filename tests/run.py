#!/usr/bin/env python3
"""Run the Meson suites and piglit, and end with the totals. ./dev test calls this."""
import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

HERE = Path(__file__).resolve().parent
FORMS = "piglit.forms"
LISTS = {"ivy": ["glsl", "gl33", "legacy", "gl42", "gl46", "extensions"],
         "crocus": ["glsl", "gl33", "gl42", "extensions"]}
SANITIZERS = {"UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1"}


def targets_of(folder, suites):
    """Only what the suites need gets built, which keeps the sanitized build short."""
    tests = json.loads((folder / "meson-info/intro-tests.json").read_text())
    wanted = {target for test in tests if {f"ivy:{suite}" for suite in suites} & set(test["suite"])
              for target in test["depends"]}
    targets = json.loads((folder / "meson-info/intro-targets.json").read_text())
    return [os.path.relpath(file, folder) for target in targets if target["id"] in wanted
            for file in target["filename"]]


def run_suites(folder, suites):
    """A passing cmocka program counts once for each of its cases."""
    subprocess.run(["ninja", "-C", folder, "build.ninja"], check=True)
    subprocess.run(["ninja", "-C", folder, *targets_of(folder.resolve(), suites)], check=True)
    log = folder / "meson-logs/testlog.json"
    log.unlink(missing_ok=True)
    subprocess.run(["meson", "test", "-C", folder, "--no-rebuild", "--print-errorlogs", "--timeout-multiplier", "5",
                    *(f"--suite={suite}" for suite in suites)], env={**os.environ, **SANITIZERS})
    totals = Counter()
    for result in map(json.loads, log.read_text().splitlines()):
        cases = len(re.findall(r"^\[ +OK \]", result["stdout"], re.MULTILINE))
        kind = {"OK": "passed", "EXPECTEDFAIL": "passed", "SKIP": "skipped"}.get(result["result"], "failed")
        totals[kind] += max(cases, 1) if result["result"] == "OK" else 1
    return totals


def run_piglit(folder, driver, arguments, loader=None):
    loader = loader or ("dri" if (folder / "dri/ivy_dri.so").exists() else "egl")
    options = ["--strict", "--loader", loader, "--forms", folder / FORMS] if driver == "ivy" else []
    done = subprocess.run([folder / "ivy-run", "--device", "model", "--driver", driver, *options, sys.executable,
                           HERE / "piglit/run.py", "--driver", driver, "--commands", folder / "piglit-commands.tsv",
                           *arguments], stdout=subprocess.PIPE, text=True)
    print(done.stdout, end="", flush=True)
    figures = re.search(r"(\d+) as expected \((\d+) known failures\), (\d+) not$", done.stdout)
    if not figures:
        return Counter(failed=1)
    expected, known, unexpected = map(int, figures.groups())
    return Counter(passed=expected - known, skipped=known, failed=unexpected)


def run_census(folder, shaders):
    """Judges the forms of the piglit runs before it, and those of the shaders."""
    done = subprocess.run([sys.executable, "-B", HERE / "hw/forms.py", "--build", folder, "--forms", folder / FORMS,
                           "--shaders", shaders])
    return Counter(failed=1) if done.returncode else Counter(passed=1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("optimized", type=Path)
    parser.add_argument("sanitized", type=Path)
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--data", default="")
    args = parser.parse_args()
    os.environ["IVY_CACHE_DIR"] = str(args.optimized.resolve() / "test-cache")
    os.environ["MESA_SHADER_CACHE_DISABLE"] = "true"

    totals = run_suites(args.optimized, ["unit", "gl", "full"] if args.full else ["unit", "gl"])
    totals += run_suites(args.sanitized, ["unit"])
    (args.optimized / FORMS).unlink(missing_ok=True)
    if args.full and args.data:
        ours, theirs = ([Path(args.data, "piglit", f"{name}.txt") for name in LISTS[each]] for each in LISTS)
        totals += run_piglit(args.optimized, "ivy", [*ours, HERE / "piglit/ivy.txt"])
        totals += run_piglit(args.optimized, "ivy", ["--sample=1000", *ours], loader="egl")
        totals += run_piglit(args.optimized, "crocus", theirs)
    else:
        if args.full:
            print("Without --data, only the short piglit lists run.")
        totals += run_piglit(args.optimized, "ivy", [HERE / "piglit/ivy.txt"])
        totals += run_piglit(args.optimized, "crocus", [HERE / "piglit/crocus.txt"])
    if args.full:
        totals += run_census(args.optimized, Path(args.data, "shader-db/shaders") if args.data else HERE / "hw")

    skipped = f", {totals['skipped']} skipped" if totals["skipped"] else ""
    print(f"{totals['passed']} passed, {totals['failed']} failed{skipped}")
    return totals["failed"] > 0


if __name__ == "__main__":
    sys.exit(main())
