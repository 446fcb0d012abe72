#!/usr/bin/env python3
"""Debian's own programs on ivy, in windows, against the same programs on llvmpipe.

usage: programs_test.py BUILD_FOLDER CASE [ARGUMENT]...

Screenshots stay in BUILD_FOLDER/screenshots.
"""
import contextlib
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
from desktop import (BUILD, EXACT_LLVMPIPE, HAS_DRI, IVY, SERVERS, eventually, keep, on_ivy, output,  # noqa: E402
                     running, traces, weston_picture, weston_server, window_picture)

SDL_PROGRAM = [sys.executable, Path(__file__).with_name("sdl_program.py")]
os.environ["WAFFLE_GBM_DEVICE"] = "/dev/dri/renderD128"
os.environ["SDL_VIDEO_X11_NODIRECTCOLOR"] = "1"  # xwd cannot read such a window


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
    """xdotool cannot read the names that SDL gives."""
    searches = (subprocess.run(["xdotool", "search", "--onlyvisible", key, "."], capture_output=True, text=True)
                for key in ("--name", "--class"))
    return "".join(search.stdout for search in searches).split()[-1:]


def shared_buffers(process):
    """The model's dma-bufs that a process has open."""
    found = set()
    for descriptor in Path(f"/proc/{process}/fd").iterdir():
        with contextlib.suppress(FileNotFoundError):
            if "dma-buf" in os.readlink(descriptor):
                found.add(descriptor.stat().st_ino)
    return found


def assert_no_copy(server, program):
    if server == "xwayland":
        pid = output("pgrep", "--newest", "--full", f"^Xwayland {os.environ['DISPLAY']} ")
        assert shared_buffers(program.pid) & shared_buffers(int(pid)), "the frames do not go through DRI3"


def pictures_at_sizes(sizes, command, accept, server="xvfb"):
    with running(*command) as program:
        window = eventually("a window", find_window)[0]
        for size in sizes:
            output("xdotool", "windowsize", "--sync", window, *map(str, size))
            eventually(f"the picture at {size}", lambda: accept(size, window_picture(window)), 60)
        assert_no_copy(server, program)
    eventually("the window close", lambda: not find_window())


def three_colors(name, loader, server):
    """Gears, or SDL's bars through GLX or EGL. cage gives a window its own 16:9."""
    program = {"sdl-glx": SDL_PROGRAM, "sdl-egl": ["env", "SDL_VIDEO_X11_FORCE_EGL=1", *SDL_PROGRAM]}.get(name, [name])
    sizes = [(640, 360)] if server == "xwayland" else [(300, 300), (480, 360)]
    reference = {}

    def settle(size, picture):
        before, reference[size] = reference.get(size, []), blobs(picture)
        return alike(before, reference[size])

    def check(size, picture):
        keep(f"{name}-{loader}-{server}-{size[0]}", picture)
        return alike(blobs(picture), reference[size])

    os.environ["SDL_VIDEODRIVER"] = "x11"
    with traces.x_server():
        pictures_at_sizes(sizes, [*traces.LLVMPIPE, *program], settle)
    with SERVERS[server](), on_ivy(loader) as prefix:
        pictures_at_sizes(sizes, [*prefix, *program], check, server)


def info(loader, server):
    with SERVERS[server](), on_ivy(loader) as prefix:
        glx = output(*prefix, "glxinfo")
        assert re.search(r"core profile version string: [34]\..*ivy", glx) and "direct rendering: Yes" in glx, glx
        assert re.search(r"GL_VERSION: OpenGL ES 3\..*ivy", output(*prefix, "es2_info"))


def windows(loader, server, *test):
    """Runs a test program on an X server, or on weston with that renderer."""
    with on_ivy(loader) as prefix, SERVERS[server]() if server in SERVERS else weston_server(prefix, renderer=server):
        subprocess.run([*prefix, *test], check=True)


def yuv_is_converted_once(test):
    with tempfile.NamedTemporaryFile("r") as counters:
        output(*IVY, "--loader", "egl", "--counters", counters.name, test, "an_unchanged_yuv*")
        assert 2 <= (draws := json.load(counters)["draws"]) < 50, f"{draws} draws for 50 binds"


def assert_mesa_serves(*prefix):
    assert "llvmpipe" in output(*prefix, "xvfb-run", "-a", "glxinfo", "-B")
    printed = subprocess.run([*prefix, "eglinfo"], capture_output=True, text=True).stdout
    assert "EGL vendor string: Mesa" in printed and "ivy" not in printed, printed


def declines():
    """With the variables set and no Ivy Bridge, programs and the X server get Mesa."""
    doors = [IVY[0], "--loader", "egl", "--model", "quiet,execute=off"]
    assert_mesa_serves(*doors, "env", "-u", "LD_PRELOAD")
    for choice in ("LIBGL_ALWAYS_SOFTWARE=1", "DRI_PRIME=1"):
        assert "ivy" not in output(*doors, "env", choice, "IVY_MODEL=quiet,execute=off,whitelist=off",
                                   "wflinfo", "-p", "surfaceless_egl", "-a", "gles2"), choice
    for chip, platform, expected in (("ivb", "gbm", "ivy"), ("none", "surfaceless_egl", "llvmpipe"),
                                     ("haswell", "surfaceless_egl", "HSW"), ("haswell", "gbm", "HSW")):
        assert expected in output(*doors, "--model", f"pci={chip}", "wflinfo", "-p", platform, "-a", "gles2"), chip


def x_server_lives():
    """Under the variables of Mesa's loader it opens ivy too, with or without the chip."""
    variables = ["env", f"LIBGL_DRIVERS_PATH={BUILD}/dri", "MESA_LOADER_DRIVER_OVERRIDE=ivy"]
    assert "ivy" in output(*variables, "xvfb-run", "-a", *IVY, "glxinfo", "-B")
    assert "ivy" in output(*IVY, "xvfb-run", "-a", "glxinfo", "-B")


def opts_in():
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, XDG_CONFIG_HOME=f"{home}/a b")
        session = ["sh", "-c", '. ~/.xsessionrc; exec "$@"', "sh"]
        Path(home, ".xsessionrc").write_text("export MINE=kept")
        for _ in range(2):
            output(IVY[0], "--opt-in")
        assert Path(home, ".xsessionrc").read_text().count("opt-in") == 1
        assert_mesa_serves(*session)
        with traces.x_server():
            for platform in ("glx", "x11_egl", "gbm"):
                on_model = ["env", f"LD_PRELOAD={BUILD}/libivy-model.so"]
                assert "ivy" in output(*session, *on_model, "wflinfo", "-p", platform, "-a", "gl")
        output(IVY[0], "--opt-out")
        variables = output(*session, "env")
        assert "MINE=kept" in variables and "GBM_BACKEND" not in variables


def demo():
    pictures = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, prefix in (("llvmpipe", traces.LLVMPIPE), ("auto", IVY), ("egl", [*IVY, "--loader", "egl"])):
            printed = output(*prefix, BUILD / "ivy-demo", f"{folder}/a b.png")
            assert name == "llvmpipe" or printed.count("VS vec4 shader") == 2, printed
            pictures[name] = traces.read_pictures(subprocess.check_output(["pngtopnm", f"{folder}/a b.png"]))[0]
    keep("demo", pictures["auto"])
    assert pictures["auto"] == pictures["egl"]
    assert (share := traces.share_within(pictures["auto"], pictures["llvmpipe"], 12)) > 0.98, share


def exports():
    libraries = {"libEGL_ivy.so.0": "__egl_Main", "libGLX_ivy.so.0": "__glx_Main", "ivy_gbm.so": "gbmint_get_backend",
                 "libivy-gl.so": r"ivy_(egl|glx|gbm)_door", "libivy.so.0": r"ivy_\w+"}
    if HAS_DRI:
        libraries["dri/ivy_dri.so"] = r"__driDriverGetExtensions_(ivy|swrast)"
    for library, expected in libraries.items():
        names = output("nm", "--dynamic", "--defined-only", "--format=just-symbols", BUILD / library).split()
        assert names and all(re.fullmatch(expected, name) for name in names), names
        used = output("nm", "--dynamic", "--undefined-only", "--format=just-symbols", BUILD / library)
        assert not re.search(r"^(_?exit|abort)@", used, re.MULTILINE), used


def weston(client, loader, renderer="gl"):
    """The desktop is black and the clients draw the only saturated colours. Without GL, weston takes no dma-bufs."""
    def drawn():
        picture = weston_picture(folder)
        keep(f"weston-{client}-{loader}-{renderer}", picture)
        return len(found := blobs(picture)) == 3 and all(share > 0.005 for share, _, _ in found)

    arguments = ["--size", "320x240", "--benchmark", "pulsar:duration=600"] if "glmark2" in client else []
    with on_ivy(loader) as prefix, weston_server(prefix, renderer=renderer) as folder:
        protocol = Path(folder, "protocol")
        with running("env", "WAYLAND_DEBUG=client", *prefix, client, *arguments, stderr=protocol.open("w")):
            eventually("three frames", lambda: protocol.read_text().count(".attach(wl_buffer") > 2)
            eventually("the client's picture", drawn)
        requests = protocol.read_text()
    dmabufs = set(re.findall(r"create_immed\(new id (wl_buffer.\d+)", requests))
    attached = set(re.findall(r"\.attach\((wl_buffer.\d+)", requests))
    assert attached and (attached <= dmabufs) == (renderer == "gl"), "the client's frames went the wrong way"


def assert_replay_matches(name, trace, *options):
    """A program that was recorded on ivy may ask for GLSL 4.60, which llvmpipe compiles but does not offer."""
    reference = [*EXACT_LLVMPIPE, "MESA_GLSL_VERSION_OVERRIDE=460"]
    ours, theirs = (traces.frames(prefix, trace, *options) for prefix in (IVY, reference))
    ours, theirs = (frames[::len(theirs) // 10 + 1] for frames in (ours, theirs))
    richest = max(range(len(theirs)), key=lambda frame: len(set(theirs[frame].rgb)))
    keep(name, ours[richest])
    keep(f"{name}-llvmpipe", theirs[richest])
    assert len(set(theirs[richest].rgb)) > 2, "the reference is blank"
    worst = min(traces.share_within(a, b, 16) for a, b in zip(ours, theirs, strict=True))
    print(f"{name}: {worst:.2%} of pixels within 16 of 255")
    assert worst >= 0.99
    return theirs[richest]


def validate(prefix, program):
    report = output(*prefix, program, "--validate")
    verdicts = [len(traces.glmark2_scenes(report, verdict)) for verdict in ("Success", "Failure", "Unknown")]
    assert "ivy" in report and verdicts == [27, 0, 6], report
    return report


def glmark2_validates(server):
    with SERVERS[server](), on_ivy("egl") as prefix:
        validate(prefix, "glmark2")


def glmark2(program):
    """The scenes that it cannot validate itself are replayed."""
    with traces.x_server(), tempfile.TemporaryDirectory() as folder:
        for scene in traces.glmark2_scenes(validate(IVY, program), "Unknown"):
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


def color_shares(picture):
    coarse = picture.rgb.translate(bytes(value // 64 for value in range(256)))
    colors = Counter(zip(*(coarse[channel::3] for channel in range(3))))
    return Counter({color: count / picture.width / picture.height for color, count in colors.items()})


def neverball(server):
    """The game itself, at its title screen. The camera flies by the clock, so only the menu's lettering stays in place;
    the rest must have the colours that llvmpipe showed at some moment."""
    def pictures(prefix, server, enough):
        seen = []

        def watch():
            picture = window_picture(window)
            has_faded_in = picture.rgb.count(bytes(3)) < picture.width * picture.height / 2
            if has_faded_in and picture not in seen:
                seen.append(picture)
            return enough(seen)

        with running(*prefix, "/usr/games/neverball", stderr=subprocess.DEVNULL) as program:
            window = eventually("a window", find_window)[0]
            eventually("the title screen", watch, 400)
            assert_no_copy(server, program)
        return seen

    def lettering(picture):
        pixels = zip(*(picture.rgb[channel::3] for channel in range(3)))
        return {i: pixel for i, pixel in enumerate(pixels) if pixel[0] == 255 and pixel[2] < 200}

    def matches(seen):
        if not seen:
            return False
        keep(f"neverball-{server}", seen[-1])
        ours, shares = lettering(seen[-1]), color_shares(seen[-1])
        same = sum(i in ours and math.dist(ours[i], pixel) < 8 for i, pixel in menu)
        return same > 0.95 * len(menu) and any((shares & color_shares(each)).total() > 0.85 for each in reference)

    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, SDL_AUDIODRIVER="dummy", SDL_VIDEODRIVER="x11")
        # cage fills its screen with the window.
        width, height = (1280, 720) if server == "xwayland" else (640, 480)
        Path(home, ".neverball").mkdir()
        Path(home, ".neverball/neverballrc").write_text(f"width {width}\nheight {height}\n")
        with traces.x_server(f"{width}x{height}"):
            reference = pictures(traces.LLVMPIPE, "xvfb", lambda seen: len(seen) > 15)[5:]
        menu = set.intersection(*(set(lettering(each).items()) for each in reference))
        assert len(menu) > 1000, "llvmpipe shows no menu"
        with SERVERS[server](), on_ivy("egl") as prefix:
            pictures(prefix, server, matches)


if __name__ == "__main__":
    globals()[sys.argv[2]](*sys.argv[3:])
