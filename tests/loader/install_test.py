#!/usr/bin/env python3
"""Install ivy from a clone of the committed tree, move it, and use it from outside the checkout.

usage: install_test.py prefix|debian
"""
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, **options).stdout


def install_prefix(work):
    run("meson", "setup", "build", "-Dtests=false", f"--prefix={work}/first", cwd=work / "ivy")
    run("meson", "install", "-C", "build", cwd=work / "ivy")
    return (work / "first").rename(work / "moved")


def install_debian(work):
    run("dpkg-buildpackage", "--build=binary", "--no-sign", cwd=work / "ivy")
    run("dpkg-buildpackage", "--build=any", "--no-sign", "--host-arch=i386", cwd=work / "ivy")
    packages = sorted(work.glob("ivy_*.deb")) + sorted(work.glob("ivy-drivers_*.deb"))
    coinstallable = [run("dpkg-deb", "--field", each, "Multi-Arch").strip() == b"same" for each in packages]
    assert coinstallable == [False, True, True], packages
    for package in packages:
        run("dpkg-deb", "--extract", package, work / "root")
    assert b"ivy 0." in run("xvfb-run", "-a", work / "root/usr/bin/ivy-run", "--device", "model", "--loader", "egl",
                            "glxinfo.i386-linux-gnu", "-B")
    assert not list(work.glob("root/**/glvnd")) + list(work.glob("root/usr/lib/*/dri")), "it would take over unasked"
    return work / "root/usr"


def main():
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        run("git", "clone", "--quiet", ROOT.as_uri(), work / "ivy")
        prefix = globals()[f"install_{sys.argv[1]}"](work)
        (work / "ivy/examples/triangle.c").rename(work / "triangle.c")
        run("rm", "-rf", work / "ivy")
        os.chdir(work)

        ivy_run = [prefix / "bin/ivy-run", "--device", "model", "--strict"]
        for loader in ["dri", "egl"] if list(prefix.glob("**/ivy_dri.so")) else ["egl"]:
            assert b"ivy 0." in run(*ivy_run, "--loader", loader, prefix / "bin/ivy-demo", f"{loader}.png")
            assert len(set(run("pngtopnm", f"{loader}.png"))) > 200
        run(*ivy_run, prefix / "bin/ivy-check")
        assert Path("ivy-report.md").read_text().count("| SUCCESS |") > 200
        assert len(list(prefix.glob("share/man/man1/*"))) == len(list(prefix.glob("bin/*")))

        package = next(prefix.glob("**/pkgconfig/ivy.pc"))
        flags = run("pkg-config", "--cflags", "--libs", package, text=True).split()
        run("cc", "triangle.c", *flags, f"-Wl,-rpath,{package.parents[1]}", "-o", "triangle")
        pixels = run(*ivy_run, "./triangle")[-3 * 256 * 256:]
        assert pixels[:3] == bytes([255, 255, 255]) and pixels[3 * (128 * 256 + 128):][:3] == bytes([128, 127, 204])


if __name__ == "__main__":
    main()
