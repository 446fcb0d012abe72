#!/usr/bin/env python3
"""Has IGT's intel_dump_decode read the batches that ivy submits for the demo.

usage: batch_witness.py IVY_RUN [OPTION]... IVY_DEMO [OPTION]...

It must find the same packets at the same offsets as ivy's own decoder, and object to none.
"""
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

OUR_NAMES = {"3DSTATE_PIPELINE_SELECT": "PIPELINE_SELECT",
             "3DSTATE_SCISSOR_POINTERS": "3DSTATE_SCISSOR_STATE_POINTERS"}


def main():
    with tempfile.TemporaryDirectory() as folder:
        dump = subprocess.run([*sys.argv[1:], f"{folder}/picture.png"], check=True,
                              env={**os.environ, "IVY_DEBUG": "batch", "IVY_DUMP_DIR": folder},
                              capture_output=True, text=True).stderr
        files = sorted(Path(folder).glob("*.batch"))
        theirs = [subprocess.check_output(["intel_dump_decode", "--devid=0x0166", "--binary", file], text=True)
                  for file in files]
    ours = [re.findall(r"^  0x(\w+)  (\w+)", batch, re.M) for batch in dump.split("ivy: batch of")[1:]]
    assert ours and len(ours) == len(theirs), f"{len(ours)} batches were printed and {len(theirs)} saved"

    problems = []
    for packets, text in zip(ours, theirs):
        found = re.findall(r"^0x0000(\w{4}): +(?:HEAD|TAIL)? *0x\w{8}: (\w+)", text, re.M)
        found = [(offset, OUR_NAMES.get(name, name)) for offset, name in found]
        problems += [f"only one decoder finds {name} at 0x{offset}" for offset, name in set(found) ^ set(packets)]
        problems += re.findall(r".*(?:Bad (?:length|count)|UNKNOWN|too small).*", text)
    print(*problems[:50], f"{sum(map(len, ours))} packets, {len(problems)} disagreements", sep="\n")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
