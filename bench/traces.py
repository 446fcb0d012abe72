"""Record programs with apitrace on llvmpipe, replay them on any driver, and compare the frames."""
import contextlib
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Sequence

Command = Sequence[str | Path]
PNM_HEADER = re.compile(rb"P6\s+(?:#.*\n)*(\d+)\s+(\d+)\s+255\n")
REPLAY: Command = ["env", "WAFFLE_PLATFORM=surfaceless_egl", "eglretrace", "--headless"]
LLVMPIPE: Command = ["env", "LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=llvmpipe"]


@dataclass
class Picture:
    width: int
    height: int
    rgb: bytes


def read_pictures(pnm: bytes) -> list[Picture]:
    pictures, at = [], 0
    while header := PNM_HEADER.search(pnm, at):
        width, height = int(header[1]), int(header[2])
        at = header.end() + 3 * width * height
        pictures.append(Picture(width, height, pnm[header.end():at]))
    return pictures


def share_within(a: Picture, b: Picture, tolerance: int) -> float:
    """The share of pixels in which no channel differs by more than the tolerance."""
    if (a.width, a.height) != (b.width, b.height):
        return 0.0
    differing = {i // 3 for i, (x, y) in enumerate(zip(a.rgb, b.rgb)) if x != y and abs(x - y) > tolerance}
    return 1 - len(differing) / (a.width * a.height)


@contextlib.contextmanager
def x_server(size: str = "800x600") -> Iterator[None]:
    """Xvfb is started outside ivy-run, so that the server itself keeps its own driver."""
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{size}x24"],
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        os.environ["DISPLAY"] = ":" + server.stdout.readline().strip()
        try:
            yield
        finally:
            del os.environ["DISPLAY"]
            server.terminate()


def recording(trace: Path, command: Command, api: str = "egl") -> Command:
    return [*LLVMPIPE, "apitrace", "trace", "--api", api, "--output", trace, *command]


def frames(prefix: Command, trace: Path, *options: str) -> list[Picture]:
    return read_pictures(subprocess.run([*prefix, *REPLAY, "--snapshot-prefix=-", *options, trace],
                                        check=True, capture_output=True).stdout)


def glmark2_scenes(output: str, verdict: str = "") -> list[str]:
    """Turns lines such as `[build] use-vbo=false: ...` into what --benchmark takes."""
    found = re.findall(rf"^\[(\w+)\] (.*?): (?:FPS|Validation): {verdict}", output, re.MULTILINE)
    return [name if options == "<default>" else f"{name}:{options}" for name, options in found]


def glmark2(program: str, scene: str) -> Command:
    return [program, "--size", "320x240", "--benchmark", f"{scene}:nframes=3"]
