"""What the tests of whole programs share: servers, screenshots, and proof of who drew. The first argument of the
program that imports this is the build folder."""
import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))
import traces  # noqa: E402

BUILD = Path(sys.argv[1]).resolve()
IVY = [BUILD / "ivy-run", "--device", "model", "--strict"]
HAS_DRI = (BUILD / "dri/ivy_dri.so").exists()
# By default llvmpipe computes mediump in 16 bits, which changes noise functions, and approximates levels of detail.
EXACT_LLVMPIPE = [*traces.LLVMPIPE, "GALLIUM_OVERRIDE_CPU_CAPS=sse4.1",
                  "GALLIVM_PERF=no_quad_lod,no_rho_approx,no_aos_sampling"]


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
    return done.stdout


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=True, **options) as process:
        try:
            yield process
            assert process.returncode is not None or process.poll() is None, f"{command} ended early"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def eventually(what, attempt, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := attempt()):
        assert time.monotonic() < deadline, f"never saw {what}"
        time.sleep(0.2)
    return result


def keep(name, picture):
    folder = BUILD / "screenshots"
    folder.mkdir(exist_ok=True)
    pnm = f"P6 {picture.width} {picture.height} 255\n".encode() + picture.rgb
    (folder / f"{name}.png").write_bytes(subprocess.check_output(["pnmtopng", "-quiet"], input=pnm))


def window_picture(window):
    dump = subprocess.check_output(["xwd", "-silent", *(["-root"] if window == "root" else ["-id", window])])
    pnm = subprocess.check_output(["xwdtopnm", "-quiet"], input=dump)
    return traces.read_pictures(subprocess.check_output(["pamdepth", "255"], input=pnm))[0]


def weston_picture(folder):
    output("weston-screenshooter", cwd=folder)
    shot = next(Path(folder).glob("wayland-screenshot*.png"))
    picture = traces.read_pictures(subprocess.check_output(["pngtopnm", shot]))[0]
    shot.unlink()
    return picture


@contextlib.contextmanager
def on_ivy(loader, ivy_run=IVY):
    """Gives the start of a command. Through ivy's own doors, none of its processes may load a driver of Mesa's."""
    if loader == "dri":
        yield [*ivy_run, "--loader", loader]
        return
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chmod(folder, 0o777)
        yield [*ivy_run, "--loader", loader, "env", "LD_DEBUG=files", f"LD_DEBUG_OUTPUT={folder}/loaded"]
        loaded = set(re.findall(r"calling init: \S*/(\S+)", "".join(map(Path.read_text, Path(folder).iterdir()))))
    mesa = [name for name in loaded if re.search(r"_mesa|_dri\.|dri_gbm|gallium|glapi|LLVM", name)]
    assert "libivy-gl.so" in loaded and not mesa, mesa or loaded


@contextlib.contextmanager
def last_words():
    """A file for a talkative server, whose end is printed if the test fails."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            yield log
        except Exception:
            log.seek(0)
            print(log.read()[-3000:], file=sys.stderr)
            raise


@contextlib.contextmanager
def xwayland():
    """An X server that offers DRI3: Xwayland under cage, both drawing with ivy. cage will not run as root."""
    as_user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        files = [path for pattern in ("ivy-run", "ivy_*", "lib*.so*") for path in BUILD.glob(pattern)]
        output("cp", "--archive", *(path for path in files if path.suffix != ".p"), folder)
        if as_user:
            output("chown", "--recursive", "--no-dereference", "65534", folder)
        display, ivy_run = Path(folder, "display"), [f"{folder}/ivy-run", *IVY[1:]]
        script = f"xhost +si:localuser:#{os.geteuid()}; echo $DISPLAY > display; exec sleep 100000"
        with on_ivy("egl", ivy_run) as prefix, last_words() as log, running(
                *as_user, "env", f"XDG_RUNTIME_DIR={folder}", f"HOME={folder}", "IVY_CACHE=0", "WLR_BACKENDS=headless",
                "WLR_LIBINPUT_NO_DEVICES=1", "WLR_RENDERER=gles2", *prefix, "cage", "--", "sh", "-c", script,
                cwd=folder, stderr=log):
            eventually("the compositor", lambda: display.exists() and display.read_text())
            os.environ["DISPLAY"] = display.read_text().strip()
            assert "DRI3" in output("xdpyinfo"), "Xwayland does not draw with the GPU"
            yield


@contextlib.contextmanager
def weston_server(prefix, width=400, height=320, renderer="gl"):
    """A black desktop. Gives its folder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(XDG_RUNTIME_DIR=folder, WAYLAND_DISPLAY="ivy")
        Path(folder, "weston.ini").write_text("[shell]\nbackground-color=0xff000000\npanel-position=none\n"
                                              "startup-animation=none\n")
        with running(*prefix, "weston", "--backend=headless-backend.so", f"--use-{renderer}", f"--width={width}",
                     f"--height={height}", "--socket=ivy", "--debug", f"--config={folder}/weston.ini",
                     f"--log={folder}/log"):
            eventually("the compositor", Path(folder, "ivy").exists)
            yield folder
        assert renderer != "gl" or re.search("GL renderer: .*IVB", Path(folder, "log").read_text())


@contextlib.contextmanager
def rootful(driver="ivy"):
    """Xwayland as one window of weston's, with no window manager. Before 23.1 it finds the GPU only through wl_drm."""
    crocus = contextlib.nullcontext([*IVY[:-1], "--driver", "crocus", "--model", "quiet"])
    with on_ivy("egl") if driver == "ivy" else crocus as prefix, weston_server(prefix, 640, 480) as folder:
        with open(f"{folder}/display", "w") as number, last_words() as log, running(
                *prefix, "Xwayland", "-noreset", "-displayfd", str(number.fileno()), pass_fds=[number.fileno()],
                stderr=log):
            os.environ["DISPLAY"] = ":" + eventually("Xwayland", Path(number.name).read_text).strip()
            assert "DRI3" in output("xdpyinfo"), "Xwayland does not draw with the GPU"
            yield


SERVERS = {"xvfb": traces.x_server, "xwayland": xwayland, "rootful": rootful}
