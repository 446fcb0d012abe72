#!/usr/bin/env python3
"""Large applications on ivy, each against the picture that it shows on llvmpipe.

usage: applications_test.py BUILD_FOLDER NAME

NAME is a function below. Screenshots stay in BUILD_FOLDER/screenshots.
"""
import contextlib
import os
import re
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True
from desktop import (BUILD, EXACT_LLVMPIPE, IVY, eventually, keep, output, running, traces,  # noqa: E402
                     weston_picture, weston_server, window_picture)
from programs_test import assert_replay_matches  # noqa: E402

HERE = Path(__file__).resolve().parent


@contextlib.contextmanager
def fresh_home():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ.update(HOME=folder, XDG_RUNTIME_DIR=folder, SDL_AUDIODRIVER="dummy", ALSOFT_DRIVERS="null")
        yield Path(folder)


@contextlib.contextmanager
def x11():
    with traces.x_server():
        yield lambda: window_picture("root")


@contextlib.contextmanager
def wayland():
    """weston puts a window anywhere on its black desktop, so the black is cut away."""
    def window():
        picture = weston_picture(folder)
        if not any(picture.rgb):
            return picture
        pnm = f"P6 {picture.width} {picture.height} 255\n".encode() + picture.rgb
        return traces.read_pictures(subprocess.check_output(["pnmcrop", "-quiet", "-black"], input=pnm))[0]

    os.environ["GDK_BACKEND"] = "wayland"
    with weston_server(IVY, 560, 760) as folder:
        yield window


def settled(screenshot, is_drawn):
    """The picture once it has stayed the same for some seconds."""
    pictures = []

    def same_thrice():
        time.sleep(2)
        pictures.append(screenshot())
        return is_drawn(pictures[-1]) and pictures[-3:] == [pictures[-1]] * 3

    eventually("a still picture", same_thrice, 500)
    return pictures[-1]


def is_rich(picture):
    return len(set(picture.rgb)) > 200


def maps_ivy(session):
    """Toolkits fall back to drawing without GL, and would then show the right picture too."""
    return any("libivy-model" in (maps := Path(f"/proc/{pid}/maps").read_text()) and "memfd:" in maps
               and re.search(r"ivy_dri|libivy-gl", maps) for pid in output("pgrep", "-s", str(session)).split())


def assert_shows_the_same(name, command, display=x11, is_drawn=is_rich):
    """Gives what the program printed on ivy."""
    with fresh_home(), display() as screenshot:
        with running(*EXACT_LLVMPIPE, *command, stderr=subprocess.DEVNULL):
            theirs = settled(screenshot, is_drawn)
    keep(f"{name}-llvmpipe", theirs)

    with fresh_home() as home, display() as screenshot, open(home / "printed", "w") as printed:
        def matches():
            assert process.poll() is None, (home / "printed").read_text()
            time.sleep(2)
            keep(name, ours := screenshot())
            return (share := traces.share_within(ours, theirs, 16)) >= 0.99 and share

        with running(*IVY, "sh", "-c", 'exec "$@" >&2', "sh", *command, stderr=printed) as process:
            print(f"{name}: {eventually('the picture', matches, 500):.2%} of pixels within 16 of 255")
            assert maps_ivy(process.pid)
        return (home / "printed").read_text()


def blender():
    script = "import bpy, gpu; bpy.context.preferences.view.show_splash = False; " \
             "print('seen as', gpu.platform.device_type_get(), flush=True)"
    printed = assert_shows_the_same("blender", ["blender", "--factory-startup", "--window-geometry", "0", "0", "800",
                                                "600", "--python-expr", script])
    assert "seen as INTEL" in printed, printed


def gtk():
    printed = assert_shows_the_same("gtk4", ["env", "GSK_RENDERER=gl", "GTK_A11Y=none",
                                             "gtk4-demo", "--run=glarea"], wayland)
    assert "Failed to realize" not in printed, printed


def chromium():
    command = ["chromium", *["--no-sandbox"] * (os.geteuid() == 0), "--test-type", "--no-first-run", "--disable-quic",
               "--disable-background-networking", "--disable-component-update", "--disable-sync",
               "--host-resolver-rules=MAP * ~NOTFOUND", "--ignore-gpu-blocklist", "--use-angle=gl",
               "--disable-gpu-watchdog", "--enable-logging=stderr", "--window-position=0,0", "--window-size=800,600",
               f"--app={(HERE / 'webgl.html').as_uri()}"]
    printed = assert_shows_the_same("chromium", command)
    assert re.search(r"WebGL is drawn by .*IVB GT", printed) and "GPU process exited" not in printed, printed


@contextlib.contextmanager
def dumps():
    """Gives a function that reads every program that ivy has linked."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["IVY_DUMP_DIR"] = folder
        yield lambda: "".join(path.read_text() for path in Path(folder).glob("*.shader_test"))


def stripes(width, height):
    return b"".join(bytes([x * 256 // width, y * 256 // height, x * 20 // width % 2 * 200])
                    for y in range(height) for x in range(width))


def assert_mpv_shows_the_same(name, width, height, *options):
    with tempfile.TemporaryDirectory() as folder:
        image = Path(folder, "image.ppm")
        image.write_bytes(f"P6 {width} {height} 255\n".encode() + stripes(width, height))
        assert_shows_the_same(name, ["mpv", "--no-config", "--vo=gpu", "--gpu-api=opengl", "--gpu-sw", "--no-osc",
                                     "--keepaspect=no", "--geometry=800x600+0+0", "--image-display-duration=inf",
                                     *options, image])


def mpv():
    """The image is wider than 8192 pixels."""
    assert_mpv_shows_the_same("mpv", 10000, 40)


def mpv_compute():
    with dumps() as programs:
        assert_mpv_shows_the_same("mpv-compute", 200, 150, "--scale=ewa_lanczos", "--fbo-format=rgba16f")
        assert re.search(r"\[compute shader\][^\0]*shared [^\0]*imageStore", programs())


def mplayer():
    """An ARB fragment program converts the video's colours."""
    with tempfile.TemporaryDirectory() as folder, dumps() as programs:
        video, rgb = Path(folder, "video.y4m"), stripes(320, 240)
        video.write_bytes(b"YUV4MPEG2 W320 H240 F1:1 Ip C420\n" + (b"FRAME\n" + rgb[::3] + rgb[1::12] + rgb[2::12]) * 2)
        assert_shows_the_same("mplayer", ["mplayer", "-noconfig", "all", "-nosound", "-noconsolecontrols", "-fixed-vo",
                                          "-loop", "0", "-vo", "gl:yuv=3:lscale=1", "-geometry", "640x480+0+0", video])
        assert "!!ARBfp1.0" in programs()


def es1():
    assert_shows_the_same("es1", [BUILD / "tests/loader/es1_scene"])


def dolphin():
    """The emulator checks the driver and builds its shaders once a program runs. This one only branches to itself."""
    start = 0x80003100
    header = bytearray(0x100)
    for offset, value in {0x00: len(header), 0x48: start, 0x90: 32, 0xe0: start}.items():
        struct.pack_into(">I", header, offset, value)
    settings = ["Logger.Options.WriteToConsole=True", "Logger.Options.Verbosity=4", "Logger.Logs.Video=True",
                "Dolphin.DSP.Backend=No Audio Output", "Dolphin.Analytics.Enabled=False",
                "Dolphin.Interface.UsePanicHandlers=False"]
    with fresh_home() as home, traces.x_server(), dumps() as programs, open(home / "printed", "w") as printed:
        (home / "idle.dol").write_bytes(header + struct.pack(">I", 0x48000000) * 8)
        with running(*IVY, "/usr/games/dolphin-emu-nogui", "--platform=x11", "--video_backend=OGL",
                     *(f"--config={each}" for each in settings), f"--exec={home}/idle.dol", stderr=printed):
            eventually("shaders of GLSL 4.30 or later", lambda: re.search(r"#version 4[3-6]0", programs()))
            time.sleep(5)
        log = (home / "printed").read_text()
    assert re.search(r"Missing OGL Extensions: *(\x1b|$)", log, re.M), log
    assert not re.search("Failed to (compile|link)", log), log


def supertuxkart():
    """A race is recorded on ivy, so that the game makes its own choices there, with a model that draws nothing.

    llvmpipe's anisotropic filter takes many minutes over this scene.
    """
    with fresh_home() as home, traces.x_server():
        trace = home / "race.trace"
        printed = output(*IVY, "--model", "execute=off", "apitrace", "trace", "--api", "gl", "--output", trace,
                         "/usr/games/supertuxkart", "--screensize=320x240", "--windowed", "--no-sound", "--race-now",
                         "--track=sandtrack", "--numkarts=2", "--profile-time=1", "--log=1", "--anisotropic=0")
        for feature in ("Geometry Shaders", "EXT Texture Compression S3TC"):
            assert f"{feature} Present" in printed, printed
        # Replaying is slow, so it ends at the third frame that shows the track.
        calls = output("apitrace", "dump", "--grep=glXSwapBuffers|glDrawElementsInstanced.*", trace)
        swaps = re.findall(r"^(\d+) glXSwapBuffers", calls.partition("glDrawElements")[2], re.M)
        assert is_rich(assert_replay_matches("supertuxkart", trace, f"--snapshot={swaps[2]}"))


if __name__ == "__main__":
    globals()[sys.argv[2]]()
