#!/usr/bin/env python3
"""Debian's own programs on ivy, in windows, against the same programs on llvmpipe.

usage: programs_test.py BUILD_FOLDER CASE [ARGUMENT]...

Screenshots stay in BUILD_FOLDER/screenshots.
"""
import contextlib
import math
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))
import traces  # noqa: E402

BUILD = Path(sys.argv[1]).resolve()
IVY = [BUILD / "ivy-run", "--device", "model", "--strict"]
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


def blobs(picture):
    """For red, green and blue: the share of the picture where it dominates, and the centre of that part."""
    found = [[], [], []]
    for y in range(0, picture.height, 3):
        for x in range(0, picture.width, 3):
            pixel = picture.rgb[3 * (y * picture.width + x):][:3]
            if max(pixel) > 2 * sorted(pixel)[1] + 20:
                found[pixel.index(max(pixel))].append((x / picture.width, y / picture.height))
    return [(9 * len(places) / picture.width / picture.height, *(sum(axis) / len(places) for axis in zip(*places)))
            for places in found if places]


def alike(ours, theirs):
    """The gears turn with the clock, so pictures agree only in where each gear is and how large."""
    return len(ours) == len(theirs) == 3 and all(
        abs(a[0] / b[0] - 1) < 0.1 and math.dist(a[1:], b[1:]) < 0.03 for a, b in zip(ours, theirs))


def find_window():
    found = subprocess.run(["xdotool", "search", "--onlyvisible", "--name", "."], capture_output=True, text=True)
    return found.stdout.split()[-1:]


def window_picture(window):
    dump = subprocess.check_output(["xwd", "-silent", *(["-root"] if window == "root" else ["-id", window])])
    pnm = subprocess.check_output(["xwdtopnm", "-quiet"], input=dump)
    return traces.read_pictures(subprocess.check_output(["pamdepth", "255"], input=pnm))[0]


def gears_at_sizes(sizes, command, accept):
    with running(*command):
        window = eventually("a window", find_window)[0]
        for size in sizes:
            output("xdotool", "windowsize", "--sync", window, *map(str, size))
            eventually(f"the gears at {size}", lambda: accept(size, window_picture(window)), 30)
    eventually("the window close", lambda: not find_window())


@contextlib.contextmanager
def xwayland():
    """An X server that offers DRI3: Xwayland under cage, both drawing with ivy. cage will not run as root."""
    as_user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory() as folder:
        output("cp", "--archive", BUILD / "ivy-run", BUILD / "libivy-model.so", BUILD / "dri", folder)
        if as_user:
            output("chown", "--recursive", "65534", folder)
        display = Path(folder, "display")
        with running(*as_user, "env", f"XDG_RUNTIME_DIR={folder}", "IVY_CACHE=0", "WLR_BACKENDS=headless",
                     "WLR_LIBINPUT_NO_DEVICES=1", "WLR_RENDERER=gles2", f"{folder}/ivy-run", *IVY[1:], "cage", "--",
                     "sh", "-c", f"xhost +si:localuser:#{os.geteuid()}; echo $DISPLAY > display; exec sleep 1000",
                     cwd=folder):
            eventually("the compositor", lambda: display.exists() and display.read_text())
            os.environ["DISPLAY"] = display.read_text().strip()
            assert "Using DRI3" in output(*IVY, "sh", "-c", "LIBGL_DEBUG=verbose glxinfo -B 2>&1")
            yield


def gears(program, loader):
    """The loader `dri3` is Mesa's, on a server with DRI3. There cage enlarges the window to its own 16:9."""
    sizes = [(640, 360)] if loader == "dri3" else [(300, 300), (480, 360)]
    reference = {}

    def settle(size, picture):
        before, reference[size] = reference.get(size, []), blobs(picture)
        return alike(before, reference[size])

    def check(size, picture):
        keep(f"{program}-{loader}-{size[0]}", picture)
        return alike(blobs(picture), reference[size])

    with traces.x_server():
        gears_at_sizes(sizes, [*traces.LLVMPIPE, program], settle)
    with xwayland() if loader == "dri3" else traces.x_server():
        gears_at_sizes(sizes, [*IVY, "--loader", loader[:3], program], check)


def info():
    with traces.x_server():
        glx = output(*IVY, "glxinfo")
        assert re.search(r"core profile version string: 3\.3.*ivy", glx) and "direct rendering: Yes" in glx, glx
        for loader in ("dri", "egl"):
            assert re.search(r"GL_VERSION: OpenGL ES 3\.0.*ivy", output(*IVY, "--loader", loader, "es2_info"))


def declines():
    """With no Ivy Bridge, the vendor after ivy's answers."""
    vendors = f"{BUILD}/ivy_egl.json:/usr/share/glvnd/egl_vendor.d/50_mesa.json"
    probe = ["env", "-u", "LIBGL_DRIVERS_PATH", "-u", "GALLIUM_DRIVER",
             "-u", "MESA_LOADER_DRIVER_OVERRIDE", "LIBGL_ALWAYS_SOFTWARE=1",
             f"__EGL_VENDOR_LIBRARY_FILENAMES={vendors}", "wflinfo", "-p", "surfaceless_egl", "-a", "gles2"]
    for chip, expected in (("ivb", "ivy"), ("none", "llvmpipe"), ("haswell", "llvmpipe")):
        assert expected in output(*IVY, "--loader", "egl", "--model", f"pci={chip}", *probe), chip


def demo():
    pictures = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, prefix in (("llvmpipe", traces.LLVMPIPE), ("dri", IVY), ("egl", [*IVY, "--loader", "egl"])):
            printed = output(*prefix, BUILD / "ivy-demo", f"{folder}/a b.png")
            assert name == "llvmpipe" or printed.count("VS vec4 shader") == 2, printed
            pictures[name] = traces.read_pictures(subprocess.check_output(["pngtopnm", f"{folder}/a b.png"]))[0]
    keep("demo", pictures["dri"])
    assert pictures["dri"] == pictures["egl"]
    assert (share := traces.share_within(pictures["dri"], pictures["llvmpipe"], 12)) > 0.98, share


def exports():
    for library, expected in (("dri/ivy_dri.so", r"__driDriverGetExtensions_(ivy|swrast)"),
                              ("libEGL_ivy.so.0", "__egl_Main"), ("libivy.so.0", r"ivy_\w+")):
        names = output("nm", "--dynamic", "--defined-only", "--format=just-symbols", BUILD / library).split()
        assert names and all(re.fullmatch(expected, name) for name in names), names
        used = output("nm", "--dynamic", "--undefined-only", "--format=just-symbols", BUILD / library)
        assert not re.search(r"^(_?exit|abort)@", used, re.MULTILINE), used


def weston_picture(folder):
    output("weston-screenshooter", cwd=folder)
    shot = next(Path(folder).glob("wayland-screenshot*.png"))
    picture = traces.read_pictures(subprocess.check_output(["pngtopnm", shot]))[0]
    shot.unlink()
    return picture


def weston(client, loader):
    """The desktop is black and the clients draw the only saturated colours."""
    def drawn():
        picture = weston_picture(folder)
        keep(f"weston-{client}-{loader}", picture)
        return len(found := blobs(picture)) == 3 and all(share > 0.005 for share, _, _ in found)

    arguments = ["--size", "320x240", "--benchmark", "pulsar:duration=600"] if "glmark2" in client else []
    with tempfile.TemporaryDirectory() as folder, open(f"{folder}/protocol", "w+") as protocol:
        os.environ.update(XDG_RUNTIME_DIR=folder, WAYLAND_DISPLAY="ivy")
        Path(folder, "weston.ini").write_text("[shell]\nbackground-color=0xff000000\npanel-position=none\n"
                                              "startup-animation=none\n")
        with running(*IVY, "weston", "--backend=headless-backend.so", "--use-gl", "--width=400", "--height=320",
                     "--socket=ivy", "--debug", f"--config={folder}/weston.ini", f"--log={folder}/log"):
            eventually("the compositor", Path(folder, "ivy").exists)
            with running("env", "WAYLAND_DEBUG=client", *IVY, "--loader", loader, client, *arguments, stderr=protocol):
                eventually("three frames", lambda: Path(protocol.name).read_text().count(".attach(wl_buffer") > 2)
                eventually("the client's picture", drawn)
        assert re.search("GL version: .*ivy", Path(folder, "log").read_text())
        requests = Path(protocol.name).read_text()
    dmabufs = set(re.findall(r"create_immed\(new id (wl_buffer@\d+)", requests))
    attached = set(re.findall(r"\.attach\((wl_buffer@\d+)", requests))
    assert attached and attached <= dmabufs, "the client fell back to shared memory"


def assert_replay_matches(name, trace, *options):
    ours, theirs = (traces.frames(prefix, trace, *options) for prefix in (IVY, EXACT_LLVMPIPE))
    ours, theirs = (frames[::len(theirs) // 10 + 1] for frames in (ours, theirs))
    richest = max(range(len(theirs)), key=lambda frame: len(set(theirs[frame].rgb)))
    keep(name, ours[richest])
    keep(f"{name}-llvmpipe", theirs[richest])
    assert len(set(theirs[richest].rgb)) > 2, "the reference is blank"
    worst = min(traces.share_within(a, b, 16) for a, b in zip(ours, theirs, strict=True))
    print(f"{name}: {worst:.2%} of pixels within 16 of 255")
    assert worst >= 0.99
    return theirs[richest]


def glmark2(program):
    with traces.x_server(), tempfile.TemporaryDirectory() as folder:
        report = output(*IVY, program, "--validate")
        verdicts = [len(traces.glmark2_scenes(report, verdict)) for verdict in ("Success", "Failure", "Unknown")]
        assert "ivy" in report and verdicts == [27, 0, 6], report
        for scene in traces.glmark2_scenes(report, "Unknown"):
            trace = Path(folder, "scene.trace")
            command = traces.glmark2(program, scene)
            if scene.startswith("ideas"):  # its first frames are black
                command = [*command[:-1], f"{scene}:duration=3"]
            output(*traces.recording(trace, command, "egl" if "es2" in program else "gl"))
            assert_replay_matches(f"{program}-{scene.split(':')[0]}", trace)


GAMES = {
    "neverball": ["/usr/games/neverball", "--replay", "/usr/share/games/neverball/gui/demo1.nbr"],
    # Once the game has locked arrays, apitrace reads that far into every later one, even those on the stack.
    # A large environment, which lies above the stack, gives it something to read.
    "extremetuxracer": ["env", *(f"PADDING{i}={'x' * 100000}" for i in range(6)), "/usr/games/etr"],
}
MENU_BLUE = bytes([102, 153, 204])


def game(name):
    seen = set()

    def playing():
        rgb = window_picture("root").rgb
        if rgb.count(MENU_BLUE) > len(rgb) / 30:
            output("xdotool", "mousemove", "5", "5", "key", "--delay", "300", "Return")
        elif len(set(rgb)) > 200:
            seen.add(rgb)
        return len(seen) > 6

    with traces.x_server(), tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, SDL_AUDIODRIVER="dummy", ALSOFT_DRIVERS="null")
        trace = Path(folder, "game.trace")
        with running(*traces.recording(trace, GAMES[name], "gl"), stderr=subprocess.DEVNULL) as recorder:
            eventually("the game", playing, 400)
            output("pkill", "--parent", str(recorder.pid))
            recorder.wait(60)
        # The whole trace is replayed, since apitrace's trimmer loses the fixed-function matrices.
        swaps = re.findall(r"^(\d+) glXSwapBuffers", output("apitrace", "dump", "--grep=glXSwapBuffers", trace), re.M)
        reference = assert_replay_matches(name, trace, f"--snapshot={swaps[-3]}").rgb
        assert reference.count(MENU_BLUE) < len(reference) / 30, "that frame is a menu"


if __name__ == "__main__":
    globals()[sys.argv[2]](*sys.argv[3:])
