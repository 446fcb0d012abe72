#!/usr/bin/env python3
"""piglit's tests of GLX, EGL and dma-bufs: what crocus passes through Mesa's loader, ivy passes through its own doors.

usage: piglit_test.py BUILD_FOLDER [REGEX]

Each driver runs on an Xwayland that draws with it and has no window manager to resize the tests.
ivy also runs on Xvfb, where it may skip but not fail.
"""
import os
import re
import subprocess
import sys
import sysconfig

sys.dont_write_bytecode = True
from desktop import IVY, output, rootful, traces  # noqa: E402

GROUPS = r"glx@|spec@egl|spec@ext_image_dma_buf_import@"
TIMED = r"sync_control@timing"
# Extensions that ivy lacks, and that none of the programs tested here asks for.
NOT_OFFERED = {
    "GLX_EXT_import_context": r"glx_ext_import_context",
    "GLX_INTEL_swap_event": r"glx-swap-event",
    "EGL_ANDROID_blob_cache": r"egl-blob-cache",
    "EGL_EXT_surface_compression": r"egl_ext_surface_compression",
    "EGL_IMG_context_priority": r"egl-context-priority",
    "EGL_MESA_device_software": r"egl_mesa_device_software",
    "EGL_NOK_texture_from_pixmap": r"egl_nok_texture_from_pixmap",
}
os.environ.update(PIGLIT_SOURCE_DIR=f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/piglit",
                  PIGLIT_PLATFORM="mixed_glx_egl")


def result_of(prefix, name, command):
    variables = re.findall(r"vblank_mode=\d", name) + ["PIGLIT_PLATFORM=x11_egl"] * ("dma_buf" in name)
    if not os.path.exists(os.path.join("/tmp", command.split()[0])):
        return "skip"
    try:
        done = subprocess.run([*prefix, "env", *variables, *command.split()], cwd="/tmp", timeout=120,
                              capture_output=True, text=True, errors="replace")
    except subprocess.TimeoutExpired:
        return "timeout"
    results = re.findall(r'PIGLIT: \{"result": "(\w+)"', done.stdout)
    return results[-1] if results and done.returncode >= 0 else "crash"


def main():
    listing = output("piglit", "print-cmd", "--format", "{name}\t{command}", "-t", GROUPS, "quick_gl", cwd="/tmp")
    commands = {name: command for name, command in (line.split("\t") for line in listing.splitlines())
                if re.match(GROUPS, name) and not re.search(TIMED, name) and re.search("".join(sys.argv[2:]), name)}
    doors = [*IVY, "--loader", "egl"]
    results = {}
    for run, server, prefix in (("crocus", rootful("crocus"), [*IVY[:-1], "--driver", "crocus"]),
                                ("ivy", rootful(), doors), ("ivy on Xvfb", traces.x_server(), doors)):
        with server:
            results[run] = {name: result_of(prefix, name, command) for name, command in commands.items()}
        print(f"{run}: {list(results[run].values()).count('pass')} of {len(commands)} pass", flush=True)

    lost = 0
    for name in commands:
        crocus, ivy, on_xvfb = (result[name] for result in results.values())
        excused = ivy == "skip" and any(re.search(pattern, name) for pattern in NOT_OFFERED.values())
        worse = crocus == "pass" and not excused and (ivy != "pass" or on_xvfb not in ("pass", "skip"))
        lost += worse
        if worse or {crocus, ivy, on_xvfb} - {"pass", "skip"}:
            print(f"{'LOST' if worse else 'note'}: {name}: crocus {crocus}, ivy {ivy}, on Xvfb {on_xvfb}")
    return lost > 0 or "pass" not in results["crocus"].values()


if __name__ == "__main__":
    sys.exit(main())
