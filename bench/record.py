"""Recording a few frames of each program on llvmpipe, which offers only what crocus does."""
import os
import pwd
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import textwrap
import time
from pathlib import Path

from calls import Frame, read_frames
from games import GAMES, Game
from traces import LLVMPIPE, Command, glmark2, glmark2_scenes, recording, x_server

KEPT_FRAMES = 2
PATIENCE = 600  # seconds
# A network of its own, with nothing but a loopback device: Minetest talks to its own server there.
OFFLINE: Command = ["unshare", "--net", "--map-current-user", "--keep-caps",
                    "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def extensions(prefix: Command) -> set[str]:
    listing = subprocess.check_output([*prefix, "wflinfo", "--platform=surfaceless_egl", "--api=gl", "--verbose"])
    return set(re.findall(r"GL_\w+", listing.decode()))


def like_crocus(build: Path) -> dict[str, str]:
    lacking = extensions(LLVMPIPE) - extensions([build / "ivy-run", "--device", "model", "--driver", "crocus"])
    return {"MESA_GL_VERSION_OVERRIDE": "4.2", "MESA_GLSL_VERSION_OVERRIDE": "420",
            "MESA_EXTENSION_OVERRIDE": " ".join(f"-{name}" for name in sorted(lacking))}


def play(game: Game, home: Path, overrides: dict[str, str]) -> tuple[list[Frame], list[Frame]]:
    """Runs the game until it has shown enough of its scene. Gives the frames before the kept ones, and those."""
    for name, text in game.files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(textwrap.dedent(text))
    user = pwd.getpwnam("nobody") if os.geteuid() == 0 else None  # games are not for root
    for path in [home, *home.rglob("*")] if user else []:
        shutil.chown(path, "nobody")
    # Nobody looks at the screen, so llvmpipe need not rasterize.
    environment = {"PATH": os.environ["PATH"] + ":/usr/sbin", "DISPLAY": os.environ["DISPLAY"], "HOME": str(home),
                   "XDG_RUNTIME_DIR": str(home), "SDL_AUDIODRIVER": "dummy", "ALSOFT_DRIVERS": "null",
                   "LP_NO_RAST": "1", **overrides}
    trace, log = home / "whole.trace", home / "log"
    deadline = time.monotonic() + PATIENCE
    with log.open("w") as printed, subprocess.Popen(
            [*OFFLINE, *recording(trace, shlex.split(game.command), game.api)], env=environment, cwd=home,
            stdin=subprocess.DEVNULL, stdout=printed, stderr=printed, start_new_session=True,
            user=user and user.pw_uid, group=user and user.pw_gid) as process:
        try:
            while process.poll() is None and time.monotonic() < deadline:
                time.sleep(4)
                os.killpg(process.pid, signal.SIGSTOP)  # or it may write faster than the trace is read
                frames = read_frames(trace)
                os.killpg(process.pid, signal.SIGCONT)
                scene = [i for i, frame in enumerate(frames) if len(frame.draws()) >= game.least_draws]
                if len(scene) >= game.settling_frames + KEPT_FRAMES:
                    first = scene[game.settling_frames]
                    return frames[:first], frames[first:first + KEPT_FRAMES]
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
    raise SystemExit(f"{game.command} never showed its scene:\n{log.read_text(errors='replace')[-2000:]}")


def trim(whole: Path, trace: Path, earlier: list[Frame], kept: list[Frame], keeps_loading_draws: bool = True) -> None:
    """Earlier frames keep their state and uploads, and what they render into framebuffers that the kept frames leave
    alone, such as a map or a filtered sky."""
    redrawn = {each.framebuffer for frame in kept for each in frame.renderings}
    dropped = [each.call for frame in earlier for each in frame.renderings
               if each.framebuffer in redrawn or (each.program is not None and not keeps_loading_draws)]
    dropped = sorted(dropped + [call for frame in earlier for call in (frame.swap, *frame.refused_contexts)])
    runs = zip([-1, *dropped], [*dropped, kept[-1].swap + 1])
    listing = whole.with_suffix(".calls")
    listing.write_text("".join(f"{before + 1}-{after - 1}\n" for before, after in runs if after - before > 1))
    subprocess.run(["apitrace", "trim", f"--calls=@{listing}", "--output", trace, whole], check=True,
                   capture_output=True)


def record_game(game: Game, trace: Path, build: Path) -> None:
    with x_server(), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        trim(Path(home, "whole.trace"), trace, *play(game, Path(home), like_crocus(build)),
             game.keeps_loading_draws)


def record_glmark2(folder: Path) -> None:
    """A trace for each default scene."""
    with x_server(), tempfile.TemporaryDirectory() as scratch:
        whole, traces = Path(scratch, "whole.trace"), Path(scratch, "traces")
        traces.mkdir()
        scenes = glmark2_scenes(subprocess.check_output([*LLVMPIPE, *glmark2("glmark2-es2", "")], text=True))
        for number, scene in enumerate(scenes):
            name, command = scene.partition(":")[0], glmark2("glmark2-es2", scene)
            if name == "ideas":  # its first frames are black
                command = [*command[:-1], f"{scene}:duration=1"]
            # The jellyfish takes sines of the time since boot. After some hours, a last bit moves it visibly.
            just_booted = ["unshare", "--map-current-user", "--time", f"--monotonic={1 - int(time.monotonic())}"]
            subprocess.run([*just_booted, "--fork", *recording(whole, command)], check=True, capture_output=True)
            frames = read_frames(whole)
            first = len(frames) // 2
            trim(whole, traces / f"{number:02}-{name}.trace", frames[:first], frames[first:first + KEPT_FRAMES])
        shutil.move(traces, folder)


def traces_of(name: str, folder: Path, build: Path) -> list[Path]:
    """Records what the folder lacks."""
    if name in GAMES:
        if not (trace := folder / f"{name}.trace").exists():
            record_game(GAMES[name], trace, build)
        return [trace]
    if not (folder / name).exists():
        record_glmark2(folder / name)
    return sorted((folder / name).glob("*.trace"))
