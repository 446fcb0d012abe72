#!/usr/bin/env python3
"""The shader benchmark compares the kernels that it is asked for, with the rival that it is given.

usage: shaders_test.py BUILD_FOLDER
"""
import math
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
import shaders  # noqa: E402

COMPUTE = """[require]
GLSL >= 4.30
[compute shader]
#version 430
layout(local_size_x = 16) in;
buffer Words { float words[]; };
void main() { words[gl_GlobalInvocationID.x] = words[0] * words[1] + words[2]; }
"""
BROKEN = COMPUTE.replace("words[2]", "missing")


def row_against(build: Path, rival: list[str]) -> shaders.Row:
    with tempfile.TemporaryDirectory() as folder:
        good, broken = Path(folder, "good.shader_test"), Path(folder, "broken.shader_test")
        good.write_text(COMPUTE)
        broken.write_text(BROKEN)
        commands = {"ivy": shaders.link_command(build, "ivy"), "crocus": rival}
        links = shaders.measure(commands, shaders.find_applications(Path(folder), None), 1)
    assert [links[side][broken].microseconds for side in commands] == [math.inf] * 2
    return shaders.summarize("other", [(links["ivy"][good], links["crocus"][good])], ["CS", "TES"])


def main() -> None:
    build = Path(sys.argv[1])
    itself = shaders.link_command(build, "ivy")
    same, none = row_against(build, itself).sizes
    assert same == 1 and math.isnan(none), (same, none)
    assert row_against(build, ["env", "IVY_DEBUG=noopt", *itself]).sizes[0] < 1


if __name__ == "__main__":
    main()
