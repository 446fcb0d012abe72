#!/usr/bin/env python3
"""Run a folder of piglit shader tests on GT1 and GT2, with bit-6 swizzling on and off.

usage: cases_test.py BUILD_FOLDER CASES_FOLDER
"""
import itertools
import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

PROGRAMS = Path(f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/piglit/bin")
ENV = {**os.environ, "PIGLIT_PLATFORM": "surfaceless_egl", "PIGLIT_NO_WINDOW": "1", "IVY_CACHE": "0"}


def passes(build, case, gt, swizzle):
    es = re.search(r"^GL ES >= (\d)", case.read_text(), re.MULTILINE)
    done = subprocess.run([build / "ivy-run", "--device", "model", "--strict", "--gt", gt, "--swizzle", swizzle,
                           PROGRAMS / (f"shader_runner_gles{es[1]}" if es else "shader_runner"), case, "-auto"],
                          env=ENV, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    passed = done.returncode == 0 and '"result": "pass"' in done.stdout
    if not passed:
        print(f"{case.name} fails on GT{gt} with swizzling {swizzle}:\n{done.stdout}")
    return passed


def main():
    build, folder = map(Path, sys.argv[1:])
    runs = itertools.product(sorted(folder.glob("*.shader_test")), "12", ("on", "off"))
    results = [passes(build, *run) for run in runs]
    print(f"{sum(results)} of {len(results)} runs passed")
    return not (results and all(results))


if __name__ == "__main__":
    sys.exit(main())
