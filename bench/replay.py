#!/usr/bin/env python3
"""Replay glmark2-es2's default scenes on ivy and crocus, and compare what the model's GPU executed.

Cycles are the model's estimate. Replay time is compared with Mesa's softpipe, in the same run.
"""
import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from traces import LLVMPIPE, REPLAY, Command, frames, glmark2, glmark2_scenes, recording, share_within, x_server

TOTALS = ("instructions", "cycles", "sends", "stalls")
TOLERANCE = 3
MOST_CYCLES, MOST_SCENE_CYCLES, LEAST_PIXELS = 0.95, 1.02, 0.995
SOFTPIPE: Command = ["env", "LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=softpipe"]


def record(folder: Path) -> dict[str, Path]:
    """A folder that already holds the traces keeps them."""
    listing = folder / "scenes.txt"
    if not listing.exists():
        with x_server():
            output = subprocess.check_output([*LLVMPIPE, *glmark2("glmark2-es2", "")], text=True)
            scenes = glmark2_scenes(output)
            for number, scene in enumerate(scenes):
                subprocess.run(recording(folder / f"{number}.trace", glmark2("glmark2-es2", scene)),
                               check=True, capture_output=True)
        listing.write_text("\n".join(scenes))
    return {scene: folder / f"{number}.trace" for number, scene in enumerate(listing.read_text().splitlines())}


def seconds(prefix: Command, trace: Path) -> Counter[str]:
    def clocks() -> Counter[str]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Counter(wall=round(time.monotonic() * 1e3), cpu=round((usage.ru_utime + usage.ru_stime) * 1e3))

    before = clocks()
    subprocess.run([*prefix, *REPLAY, "--benchmark", trace], check=True, capture_output=True)
    return clocks() - before


def compare(build: Path, traces: dict[str, Path], scratch: Path, timed: bool) -> bool:
    """Prints the figures, and says whether those that do not depend on the clock reach their targets."""
    model: Command = ["env", "IVY_CACHE=0", "MESA_SHADER_CACHE_DISABLE=true", build / "ivy-run", "--device", "model"]
    drivers: dict[str, Command] = {"ivy": [*model, "--strict"], "crocus": [*model, "--driver", "crocus"]}
    sums: dict[str, Counter[str]] = {name: Counter() for name in ("ivy", "crocus", "ivy time", "softpipe time")}
    worst_cycles, worst_pixels = 0.0, 1.0

    print(f"{'scene':44}" + "".join(f"{name:>13}" for name in TOTALS) + f"{'pixels':>9}")
    for scene, trace in traces.items():
        pictures, counts = {}, {}
        for driver, prefix in drivers.items():
            counters = scratch / f"{driver}.json"
            pictures[driver] = frames(prefix, trace)
            subprocess.run([*prefix, "--counters", counters, *REPLAY, "--benchmark", trace],
                           check=True, capture_output=True)
            counts[driver] = {name: json.loads(counters.read_text())[name] for name in TOTALS}
            sums[driver].update(counts[driver])
        if timed:
            sums["ivy time"] += seconds(model, trace)
            sums["softpipe time"] += seconds(SOFTPIPE, trace)
        pixels = min(share_within(a, b, TOLERANCE) for a, b in zip(pictures["ivy"], pictures["crocus"], strict=True))
        ratios = {name: counts["ivy"][name] / counts["crocus"][name] for name in TOTALS}
        worst_cycles, worst_pixels = max(worst_cycles, ratios["cycles"]), min(worst_pixels, pixels)
        blank = all(len(set(picture.rgb)) == 1 for picture in pictures["crocus"])
        print(f"{scene[:43]:44}" + "".join(f"{each:13.3f}" for each in ratios.values()) + f"{pixels:9.2%}"
              + " (blank)" * blank, flush=True)

    print("ivy / crocus: " + ", ".join(f"{name} {sums['ivy'][name] / sums['crocus'][name]:.3f}" for name in TOTALS)
          + f"; worst scene's cycles {worst_cycles:.3f}; worst frame {worst_pixels:.2%} within {TOLERANCE} of 255")
    if timed:
        print("ivy on the model / softpipe: " + ", ".join(
            f"{clock} time {sums['ivy time'][clock] / sums['softpipe time'][clock]:.2f}" for clock in ("wall", "cpu")))
    return (sums["ivy"]["cycles"] <= MOST_CYCLES * sums["crocus"]["cycles"] and worst_cycles <= MOST_SCENE_CYCLES
            and worst_pixels >= LEAST_PIXELS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--traces", type=Path, help="a folder that keeps the recordings between runs")
    parser.add_argument("--match", default="", help="only scenes whose name holds this text")
    parser.add_argument("--untimed", action="store_true", help="leave out the comparison with softpipe")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.traces or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        traces = {scene: trace for scene, trace in record(folder).items() if args.match in scene}
        if not traces:
            sys.exit(f"no scene matches {args.match}")
        if not compare(args.build.resolve(), traces, Path(scratch), not args.untimed):
            sys.exit(f"missed a target: {MOST_CYCLES} of crocus's cycles, {MOST_SCENE_CYCLES} in each scene, "
                     f"or {LEAST_PIXELS:.1%} of each frame's pixels")


if __name__ == "__main__":
    main()
