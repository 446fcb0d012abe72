#!/usr/bin/env python3
"""Fail each of ivy's own allocations and ioctls in the demo, in turn: alone, and with every one after it.

usage: sweep_test.py BUILD_FOLDER INJECTOR [STRIDE]

Each run must give the right picture or a GL or EGL error, and neither crash nor leak. The sweep is made with the disk
cache off, empty and full. A STRIDE takes only every so many calls.
"""
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD, INJECTOR = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve()
STRIDE = int(sys.argv[3]) if sys.argv[3:] else 1
FOR_EVER = 1 << 30
# Only Mesa's loader closes the screen. Behind ivy's own doors it lasts as long as the process, with its spare buffers.
CLOSES_SCREEN = (BUILD / "dri/ivy_dri.so").exists()


def run_demo(cache, first=0, last=0, warm=None):
    with tempfile.TemporaryDirectory() as folder:
        picture, cache_folder = Path(folder, "demo.png"), Path(folder, "cache")
        if cache == "full":
            shutil.copytree(warm, cache_folder)
        env = {**os.environ, "FAIL_FROM": str(first), "FAIL_TO": str(last), "IVY_CACHE": str(int(cache != "off")),
               "IVY_CACHE_DIR": str(warm if cache == "filling" else cache_folder), "LD_PRELOAD": INJECTOR.name,
               "LD_LIBRARY_PATH": str(INJECTOR.parent)}
        done = subprocess.run([BUILD / "ivy-run", "--device", "model", "--strict", "--model", "defer,workers=1",
                               BUILD / "ivy-demo", "--size", "96x60", picture], env=env, capture_output=True, text=True,
                              timeout=120)
        return done, picture.read_bytes() if picture.exists() else None


def verdict(done, picture, right):
    if done.returncode not in (0, 1):
        return "crash"
    if CLOSES_SCREEN and not re.search(r"calls, 0 leaks", done.stderr):
        return "leak"
    if done.returncode:
        return "error" if re.search(r"GL error 0x(?!0000|3000)", done.stderr) else "failure without an error"
    return "picture" if picture == right else "wrong picture"


def sweep(cache, warm):
    done, right = run_demo(cache, warm=warm)
    assert right and verdict(done, right, right) == "picture", done.stderr
    calls = int(re.search(r"(\d+) calls", done.stderr)[1])
    assert calls > 50, done.stderr

    spans = [(first, last) for first in range(STRIDE, calls + 1, STRIDE) for last in (first, FOR_EVER)]
    verdicts = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for (first, last), (done, picture) in zip(spans, pool.map(lambda span: run_demo(cache, *span, warm), spans)):
            verdicts[result := verdict(done, picture, right)] += 1
            if result not in ("picture", "error"):
                lines = done.stderr.splitlines()
                print(f"{result} with FAIL_FROM={first} FAIL_TO={last}, cache {cache}:", *lines[:2], *lines[2:][-4:],
                      sep="\n    ")
    print(f"cache {cache}: {calls} calls, {dict(verdicts)}", flush=True)
    return verdicts


def main():
    imported = subprocess.check_output(["nm", "--dynamic", "--undefined-only", BUILD / "libivy-gl.so"], text=True)
    unseen = re.findall(r"\b(posix_memalign|_*v?asprintf\w*|open_memstream|getline|mmap)@", imported)
    assert not unseen, f"the injector does not know {unseen}"

    with tempfile.TemporaryDirectory() as warm:
        run_demo("filling", warm=warm)
        verdicts = sum((sweep(cache, warm) for cache in ("off", "empty", "full")), Counter())
    return set(verdicts) != {"picture", "error"}


if __name__ == "__main__":
    sys.exit(main())
