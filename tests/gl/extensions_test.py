#!/usr/bin/env python3
"""Compare ivy's extensions with those of crocus 22.3 in each API. What ivy lacks must be exactly what is listed here.

usage: extensions_test.py IVY_RUN
"""
import os
import re
import subprocess
import sys

SKIP = 77
CONTEXTS = {"compatibility": ["gl"], "core": ["gl", "-V", "3.3", "--profile", "core"], "ES 1": ["gles1"],
            "ES 2": ["gles2"]}
LEFT_OUT = {"AMD_performance_monitor", "INTEL_performance_query", "INTEL_blackhole_render", "EXT_memory_object",
            "EXT_memory_object_fd", "EXT_semaphore", "EXT_semaphore_fd"}


def describe(driver, context):
    return subprocess.check_output([sys.argv[1], "--device", "model", "--driver", driver, "wflinfo", "-v",
                                    "-p", "surfaceless_egl", "-a", *context], text=True)


def extensions(driver, context):
    return set(re.findall(r"GL_(\w+)", describe(driver, context).partition("extensions:")[2]))


def main():
    if "Mesa 22.3" not in describe("crocus", ["gl"]):
        return SKIP
    os.environ["MESA_GLES_VERSION_OVERRIDE"] = "3.2"  # crocus has more than its ES 3.0 shows
    missing = {name: extensions("crocus", context) - extensions("ivy", context) for name, context in CONTEXTS.items()}
    found = set().union(*missing.values())
    assert found == LEFT_OUT, ({name: each - LEFT_OUT for name, each in missing.items()}, LEFT_OUT - found)
    return 0


if __name__ == "__main__":
    sys.exit(main())
