"""Replaying one trace on the model: what its frames cost and show, and what ivy compiles while they are drawn."""
import hashlib
import json
import pickle
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from calls import CALL, DRAWS, read_frames
from traces import REPLAY, Command, Picture, frames

MODEL_SOURCE = Path(__file__).resolve().parents[1] / "src/model"
KERNEL = re.compile(r"\w+ \w+ shader: \d+ inst")


@dataclass
class Replay:
    counters: Counter[str]
    pictures: list[Picture]


@dataclass
class Compiles:
    """GL programs go by name. All of fixed function is program 0."""
    kernels: int
    affected: set[int]
    drawn_with: set[int]


def on_model(build: Path, driver: str, *options: str | Path) -> Command:
    return ["env", "IVY_CACHE=0", build / "ivy-run", "--device", "model", "--driver", driver,
            *["--strict"] * (driver == "ivy"), *options]


def replay(build: Path, driver: str, trace: Path) -> Replay:
    """A replay ends at its last snapshot. Taking away one that ends after the first frame leaves the later frames
    alone, without the loading and without the snapshot itself."""
    counters, pictures = [], []
    first, *_, last = read_frames(trace)
    for frame in first, last:
        with tempfile.NamedTemporaryFile() as file:
            pictures += frames(on_model(build, driver, "--counters", file.name), trace, f"--snapshot={frame.swap}")
            counters.append(Counter(json.loads(Path(file.name).read_text())))
    return Replay(counters[1] - counters[0], pictures)


def crocus_version(build: Path) -> str:
    listing = subprocess.check_output([*on_model(build, "crocus"), "wflinfo", "--platform=surfaceless_egl", "--api=gl"])
    return str(re.findall(r"Mesa (\d[\d.]*)", listing.decode())[0])


def kept_crocus_replay(build: Path, trace: Path) -> Replay:
    """The result is kept beside the trace, and serves until the trace, crocus or the model's source changes."""
    key = hashlib.sha256(f"{trace.stat().st_mtime_ns} {crocus_version(build)}".encode())
    for source in sorted(MODEL_SOURCE.rglob("*.[ch]")):
        key.update(source.read_bytes())
    kept = trace.with_suffix(f".{key.hexdigest()[:12]}.crocus")
    if not kept.exists():
        kept.write_bytes(pickle.dumps(replay(build, "crocus", trace)))
    result: Replay = pickle.loads(kept.read_bytes())
    return result


def draw_time_compiles(build: Path, trace: Path) -> Compiles:
    """The replayer prints each call before it makes it, and ivy each kernel that it compiles and each error."""
    printed = subprocess.run(
        ["env", "IVY_DEBUG=stats,errors", *on_model(build, "ivy", "--model", "execute=off"), "stdbuf", "--output=L",
         *REPLAY, "--verbose", trace],
        check=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace").stdout
    compiles, program, drawing = Compiles(0, set(), set()), 0, False
    for line in printed.splitlines():
        if call := CALL.match(line):
            if call[2].startswith("glUseProgram"):
                program = int(call[3].split()[-1])
            if drawing := bool(re.fullmatch(DRAWS, call[2])):
                compiles.drawn_with.add(program)
        elif line.startswith("ivy: GL_"):
            raise SystemExit(f"{trace}: {line}")
        elif drawing and KERNEL.match(line):
            compiles.kernels += 1
            compiles.affected.add(program)
    return compiles
