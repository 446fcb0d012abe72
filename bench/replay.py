#!/usr/bin/env python3
"""Replay frames of glmark2 and of games on ivy and crocus, and compare what the model's GPU did.

Prints a Markdown table of ivy's counts over crocus's, and fails if a target is missed. Cycles are the model's estimate.
"""
import argparse
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

from games import GAMES
from measure import crocus_version, draw_time_compiles, kept_crocus_replay, on_model, replay
from record import traces_of
from traces import REPLAY, Command, share_within

PROGRAMS = sorted(["glmark2", *GAMES])
COLUMNS = ["instructions", "cycles", "traffic"]
MOST_IN_A_PROGRAM = {"cycles": 1.0, "traffic": 1.0}
MOST_IN_A_SCENE = {"cycles": 1.02}
MOST_IN_THE_MEAN = {"cycles": 0.75, "traffic": 0.90}
TOLERANCE, LEAST_PIXELS = 3, 0.995
MOST_AFFECTED = 0.05
SOFTPIPE: Command = ["env", "LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=softpipe"]


@dataclass
class Row:
    name: str
    ivy: Counter[str] = field(default_factory=Counter)
    crocus: Counter[str] = field(default_factory=Counter)
    pixels: float = 1  # the share that agree, in the worst frame
    kernels: int = 0  # compiled at draw time
    affected: int = 0
    drawn_with: int = 0

    def ratio(self, counter: str) -> float:
        return self.ivy[counter] / self.crocus[counter] if self.crocus[counter] else float("nan")


def measure(trace: Path, args: argparse.Namespace) -> Row:
    ivy = replay(args.build, "ivy", trace)
    crocus = kept_crocus_replay(args.build, trace) if args.keep_crocus else replay(args.build, "crocus", trace)
    if any(len(set(picture.rgb)) == 1 for picture in crocus.pictures):
        sys.exit(f"{trace} shows nothing")
    if args.pictures:
        for driver, (*_, picture) in ("ivy", ivy.pictures), ("crocus", crocus.pictures):
            header = f"P6 {picture.width} {picture.height} 255\n".encode()
            (args.pictures / f"{trace.stem}-{driver}.ppm").write_bytes(header + picture.rgb)
    pixels = min(share_within(a, b, TOLERANCE) for a, b in zip(ivy.pictures, crocus.pictures, strict=True))
    compiles = draw_time_compiles(args.build, trace)
    return Row(trace.stem, ivy.counters, crocus.counters, pixels, compiles.kernels, len(compiles.affected),
               len(compiles.drawn_with))


def total(name: str, rows: list[Row]) -> Row:
    return Row(name, sum((row.ivy for row in rows), Counter()), sum((row.crocus for row in rows), Counter()),
               min(row.pixels for row in rows), sum(row.kernels for row in rows), sum(row.affected for row in rows),
               sum(row.drawn_with for row in rows))


def print_row(row: Row, ratios: list[float]) -> None:
    print(f"| {row.name} | " + "".join(f"{ratio:.3f} | " for ratio in ratios)
          + f"{row.pixels:.2%} | {row.kernels} | {row.affected} of {row.drawn_with} |", flush=True)


def print_counters(row: Row) -> None:
    for counter in sorted(row.ivy | row.crocus):
        print(f"    {counter:24}{row.ivy[counter]:14,}{row.crocus[counter]:14,}{row.ratio(counter):8.3f}")


def misses(scenes: list[Row], programs: list[Row], means: dict[str, float]) -> list[str]:
    """A ratio that is no number misses too. The means are given only if they cover every program."""
    found = [f"{row.name}'s {counter} above {most} of crocus's"
             for rows, limits in ((scenes, MOST_IN_A_SCENE), (programs, MOST_IN_A_PROGRAM))
             for row in rows for counter, most in limits.items() if not row.ratio(counter) <= most]
    found += [f"mean {counter} above {most}" for counter, most in MOST_IN_THE_MEAN.items()
              if counter in means and not means[counter] <= most]
    found += [f"{row.name}'s pictures differ" for row in scenes if row.pixels < LEAST_PIXELS]
    everything = total("", programs)
    if everything.affected > MOST_AFFECTED * everything.drawn_with:
        found.append(f"more than {MOST_AFFECTED:.0%} of GL programs compile at draw time")
    return found


def milliseconds(prefix: Command, traces: list[Path]) -> Counter[str]:
    def clocks() -> Counter[str]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Counter(wall=round(time.monotonic() * 1e3), CPU=round((usage.ru_utime + usage.ru_stime) * 1e3))

    before = clocks()
    for trace in traces:
        subprocess.run([*prefix, *REPLAY, "--benchmark", trace], check=True, capture_output=True)
    return clocks() - before


def print_model_speed(build: Path, traces: list[Path]) -> None:
    model, softpipe = milliseconds(on_model(build, "ivy"), traces), milliseconds(SOFTPIPE, traces)
    print("\nglmark2 on ivy and the model takes "
          + " and ".join(f"{model[clock] / softpipe[clock]:.2f} of softpipe's {clock} time" for clock in model) + ".")


def compare(folder: Path, args: argparse.Namespace) -> list[str]:
    """Prints the figures, and gives the targets that they miss."""
    print(f"| ivy / crocus {crocus_version(args.build)} | " + "".join(f"{name.title()} | " for name in COLUMNS)
          + "Pixels that agree | Kernels compiled at a draw | GL programs affected |")
    print("|---|" + "--:|" * (len(COLUMNS) + 3))
    scenes, programs = [], []
    for name in args.programs:
        rows = [measure(trace, args) for trace in traces_of(name, folder, args.build)]
        scenes += rows
        programs.append(total(name, rows))
        for row in [*rows * (args.verbose and len(rows) > 1), programs[-1]]:
            print_row(row, [row.ratio(counter) for counter in COLUMNS])
        if args.verbose:
            print_counters(programs[-1])
    means = {counter: geometric_mean(row.ratio(counter) for row in programs) for counter in COLUMNS}
    print_row(total("geometric mean; worst; sums", programs), list(means.values()))
    if "glmark2" in args.programs and not args.untimed:
        print_model_speed(args.build, traces_of("glmark2", folder, args.build))
    return misses(scenes, programs, means if len(programs) == len(PROGRAMS) else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=lambda text: Path(text).resolve(), default="build", help="the build folder")
    parser.add_argument("--traces", type=Path, help="a folder that keeps the recordings between runs")
    parser.add_argument("--match", default="", help=f"only programs whose name holds this text: {', '.join(PROGRAMS)}")
    parser.add_argument("--keep-crocus", action="store_true", help="keep crocus's results with the traces, for tuning")
    parser.add_argument("--untimed", action="store_true", help="leave out the comparison with softpipe")
    parser.add_argument("--verbose", action="store_true", help="also print glmark2's scenes, and every counter")
    parser.add_argument("--pictures", type=Path, help="a folder that gets each trace's last frame from both drivers")
    args = parser.parse_args()
    args.programs = [name for name in PROGRAMS if args.match in name]
    if not args.programs:
        sys.exit(f"no program matches {args.match}")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a game being recorded ends too
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.traces or Path(scratch)
        for each in filter(None, (folder, args.pictures)):
            each.mkdir(parents=True, exist_ok=True)
        try:
            missed = compare(folder, args)
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error}\n{os.fsdecode(error.stderr or error.stdout or '')[-2000:]}")
    if missed:
        sys.exit("missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
