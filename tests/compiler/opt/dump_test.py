#!/usr/bin/env python3
"""IVY_DEBUG=passes names the passes that changed a shader, and only those.  Usage: dump_test.py IVYC"""
import os
import re
import subprocess
import sys
import tempfile

SHADER = """stage fragment
%in = input slot=32
%k = const 1.0, 2.0, 5.0
%a = fmul %in.x, %k.x
%b = fmin %a, %k.y
%c = fmin %b, %k.z
%d = fmul %c, %in.y
%e = fadd %d, %in.z
output %e.xxxx mask=15
"""


def compile_ir(text, **settings):
    with tempfile.NamedTemporaryFile("w", suffix=".ir") as file:
        file.write(text)
        file.flush()
        return subprocess.run([sys.argv[1], "--ir", file.name], env={**os.environ, **settings}, text=True,
                              capture_output=True, check=True)


def dumps(result):
    return dict(re.findall(r"^# after ([\w-]+), in the \w+ round\n(.*?)\n\n", result.stderr, re.M | re.S))


watched = compile_ir(SHADER, IVY_DEBUG="passes")
after = dumps(watched)
assert [name for name in after if name != "fold"] == ["algebra", "minmax", "fuse"], list(after)
assert [after[name].count("fmul") for name in ("algebra", "minmax", "fuse")] == [1, 1, 0]
assert [after[name].count("fmin") for name in ("algebra", "minmax")] == [2, 1]
assert watched.stdout == compile_ir(SHADER).stdout
assert "minmax" not in dumps(compile_ir(SHADER, IVY_DEBUG="passes", IVY_SKIP_PASSES="minmax"))
for text in after.values():
    compile_ir(text)
