#!/usr/bin/env python3
"""Link a folder of programs on ivy and on crocus, with no cache, and compare code size and CPU time by application.

Instructions are ivy / crocus; the speed-up is crocus / ivy. Each program's best time over the rounds counts.
A kernel is compared only with one of the same width.
"""
import argparse
import math
import os
import random
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from statistics import geometric_mean

KERNELS = ["VS vec4", "FS SIMD8", "FS SIMD16"]
FEWEST_PROGRAMS = 15  # applications with fewer are counted together
STATISTICS = re.compile(r"(\w+ \w+) shader: (\d+) inst,.*? (\d+):(\d+) spills:fills")
SETTINGS = {"IVY_CACHE": "0", "MESA_SHADER_CACHE_DISABLE": "true", "GALLIUM_THREAD": "0"}
# crocus compiles more than the versions that it offers on this chip.
CROCUS_SETTINGS = {"MESA_GL_VERSION_OVERRIDE": "4.6", "MESA_GLSL_VERSION_OVERRIDE": "460",
                   "MESA_GLES_VERSION_OVERRIDE": "3.2"}


@dataclass
class Link:
    instructions: dict[str, int] = field(default_factory=dict)
    spills: int = 0
    microseconds: float = math.inf

    def kernels(self, *names: str) -> set[str]:
        """A name is a stage, perhaps with a width."""
        return {kernel for kernel in self.instructions if kernel.startswith(names)}


@dataclass
class Row:
    name: str
    programs: int
    sizes: list[float]
    ivy_ms: float
    crocus_ms: float


def find_applications(folder: Path, most: int | None) -> dict[str, list[Path]]:
    folders: dict[str, list[Path]] = defaultdict(list)
    for path in sorted(folder.rglob("*.shader_test")):
        folders[path.parent.name].append(path)
    applications: dict[str, list[Path]] = defaultdict(list)
    for name, paths in folders.items():
        applications[name if len(paths) >= FEWEST_PROGRAMS else "other"] += paths
    return {name: random.Random(1).sample(paths, min(len(paths), most or len(paths)))
            for name, paths in sorted(applications.items())}


def link_command(build: Path, driver: str) -> list[str]:
    return [str(build / "ivy-run"), "--device", "model", "--driver", driver, str(build / "bench/link-time")]


def link_all(command: list[str], driver: str, paths: list[Path], warm_up: list[Path]) -> dict[Path, Link]:
    settings = {**os.environ, **SETTINGS, **(CROCUS_SETTINGS if driver == "crocus" else {})}
    texts = b"".join(path.read_bytes().partition(b"\0")[0] + b"\0" for path in warm_up + paths)
    output = subprocess.check_output(command, env=settings, input=texts).decode(errors="replace")
    links = [Link()]
    for line in output.splitlines():
        if match := STATISTICS.match(line):
            links[-1].instructions[match[1]] = int(match[2])
            links[-1].spills += int(match[3]) + int(match[4])
        elif line.startswith(("linked ", "failed")):
            links[-1].microseconds = math.inf if line == "failed" else float(line.split()[1])
            links.append(Link())
    return dict(zip(paths, links[len(warm_up):-1], strict=True))


def measure(commands: dict[str, list[str]], applications: dict[str, list[Path]],
            rounds: int) -> dict[str, dict[Path, Link]]:
    """Each application's shortest program is linked once beforehand, to keep start-up off the clock."""
    paths = [path for paths in applications.values() for path in paths]
    warm_up = [min(paths, key=lambda path: path.stat().st_size) for paths in applications.values()]
    best: dict[str, dict[Path, Link]] = {}
    for driver in ("crocus", "ivy") * rounds:
        links = link_all(commands[driver], driver, paths, warm_up)
        for path, link in best.get(driver, {}).items():
            links[path].microseconds = min(links[path].microseconds, link.microseconds)
        best[driver] = links
    return best


def summarize(name: str, pairs: list[tuple[Link, Link]], columns: list[str]) -> Row:
    sizes = []
    for column in columns:
        counts = [(a.instructions[kernel], b.instructions[kernel]) for a, b in pairs
                  for kernel in a.kernels(column) & b.kernels(column)]
        sizes.append(sum(a for a, _ in counts) / sum(b for _, b in counts) if counts else math.nan)
    ivy, crocus = (sum(pair[side].microseconds for pair in pairs) / len(pairs) / 1000 for side in (0, 1))
    return Row(name, len(pairs), sizes, ivy, crocus)


def print_table(rows: list[Row], columns: list[str]) -> None:
    def sizes(values: list[float]) -> str:
        return " | ".join("-" if math.isnan(value) else f"{value:.3f}" for value in values)

    print(f"| Application | Programs | {' | '.join(columns)} | crocus, ms | ivy, ms | Speed-up |")
    print(f"|---{'|--:' * (len(columns) + 4)}|")
    for row in rows:
        print(f"| {row.name} | {row.programs} | {sizes(row.sizes)} | {row.crocus_ms:.1f} | {row.ivy_ms:.2f} "
              f"| {row.crocus_ms / row.ivy_ms:.0f}x |")
    means = [geometric_mean([size for size in column if not math.isnan(size)] or [math.nan])
             for column in zip(*(row.sizes for row in rows))]
    speed_up = geometric_mean(row.crocus_ms / row.ivy_ms for row in rows)
    print(f"| geometric mean | | {sizes(means)} | | | {speed_up:.0f}x |")


def chart(rows: list[Row], columns: list[str]) -> str:
    """Two panels of bars as SVG: the speed-up, and instructions against crocus's."""
    colours, fastest = ("#2a7f3f", "#3b6ea5", "#d08a1d"), max(row.crocus_ms / row.ivy_ms for row in rows)
    bottom = 50 + 44 * len(rows)

    def text(x: float, y: float, words: str, more: str = "") -> str:
        return f'<text x="{x:.0f}" y="{y}" {more}>{escape(words)}</text>'

    def bar(x: int, y: int, length: float, height: int, colour: str, label: str) -> str:
        return (f'<rect x="{x}" y="{y}" width="{length:.0f}" height="{height}" fill="{colour}"/>'
                + text(x + length + 4, y + height // 2 + 4, label, 'font-size="11"'))

    parts = [text(100, 20, "Link speed, times crocus's"), text(420, 20, "Instructions, as a share of crocus's"),
             f'<path d="M700 44V{bottom}" stroke="#999" stroke-dasharray="3"/>']
    parts += [text(420 + 85 * i, 38, kernel, f'fill="{colours[i]}"') for i, kernel in enumerate(columns)]
    for y, row in zip(range(50, bottom, 44), rows):
        speed_up = row.crocus_ms / row.ivy_ms
        parts += [text(8, y + 22, row.name), bar(100, y + 6, 260 * speed_up / fastest, 24, "#555", f"{speed_up:.0f}x")]
        parts += [bar(420, y + 12 * i, 280 * size, 11, colours[i], f"{size:.2f}")
                  for i, size in enumerate(row.sizes) if not math.isnan(size)]
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{bottom}" font-family="sans-serif" '
                      'font-size="13">', '<rect width="100%" height="100%" fill="white"/>', *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=".shader_test files, in a folder for each application")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--sample", type=int, help="at most this many programs of each application")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--kernels", nargs="+", default=KERNELS, metavar="STAGE",
                        help="the columns, such as TCS TES CS or 'FS SIMD8'; a program with none of them is left out")
    parser.add_argument("--rival", type=shlex.split, metavar="COMMAND",
                        help="runs bench/link-time on another system's crocus, as in a chroot")
    parser.add_argument("--chart", type=Path, help="write an SVG chart here")
    args = parser.parse_args()
    if args.chart and len(args.kernels) > 3:
        parser.error("a chart has room for three kinds of kernel")
    applications = find_applications(args.folder, args.sample)
    if not applications:
        sys.exit(f"no .shader_test file below {args.folder}")
    subprocess.check_call(["ninja", "--quiet", "-C", args.build, "product", "bench/link-time"], stdout=sys.stderr)

    build = args.build.resolve()
    commands = {"ivy": link_command(build, "ivy"), "crocus": args.rival or link_command(build, "crocus")}
    links = measure(commands, applications, args.rounds)
    ours, theirs = links["ivy"], links["crocus"]
    linked = {path for path, link in theirs.items() if link.microseconds < math.inf and link.kernels(*args.kernels)}
    failed = {path for path in linked if ours[path].microseconds == math.inf}
    linked -= failed
    rows = [summarize(name, pairs, args.kernels) for name, paths in applications.items()
            if (pairs := [(ours[path], theirs[path]) for path in paths if path in linked])]
    if not rows:
        sys.exit("no program linked on both drivers")
    print_table(rows, args.kernels)
    simd16 = [len(ours[path].kernels("FS SIMD16", "CS SIMD16")) - len(theirs[path].kernels("FS SIMD16", "CS SIMD16"))
              for path in linked]
    print(f"\nPrograms that only crocus links: {len(failed)}. SIMD16 kernels gained: {simd16.count(1)}, lost: "
          f"{simd16.count(-1)}. Spills and fills: {sum(ours[path].spills for path in linked)} "
          f"(crocus {sum(theirs[path].spills for path in linked)}).")
    if args.sample:
        print(f"At most {args.sample} programs of each application were linked, drawn at random.")
    if args.chart:
        args.chart.write_text(chart(rows, args.kernels))


if __name__ == "__main__":
    main()
