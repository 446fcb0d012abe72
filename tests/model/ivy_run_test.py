"""ivy-run as a user meets it, with crocus as the driver so that only the model is on trial."""
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

IVY_RUN = Path(sys.argv.pop(1)).resolve()
CROCUS = ["--device", "model", "--driver", "crocus"]
INFO = ["wflinfo", "-p", "surfaceless_egl", "-a", "gles2"]
SHADER_RUNNER = "/usr/lib/x86_64-linux-gnu/piglit/bin/shader_runner"
GREEN = """[require]
GLSL >= 1.10
[vertex shader passthrough]
[fragment shader]
void main() { gl_FragColor = vec4(0.0, 1.0, 0.0, 1.0); }
[test]
clear
draw rect -1 -1 1 2
probe rgba 10 10 0 1 0 1
probe rgba 200 10 0 0 0 0
"""


def run(*arguments, program=IVY_RUN, **variables):
    env = {**os.environ, "PIGLIT_PLATFORM": "surfaceless_egl", "MESA_SHADER_CACHE_DISABLE": "true", **variables}
    return subprocess.run([program, *arguments], capture_output=True, text=True, env=env)


class IvyRun(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="ivy run, é "))
        self.addCleanup(shutil.rmtree, self.folder)

    def test_exits_as_the_command_does(self):
        self.assertEqual(run(*CROCUS, "sh", "-c", "exit 7").returncode, 7)
        self.assertEqual(run(*CROCUS, "sh", "-c", "kill -TERM $$").returncode, -signal.SIGTERM)
        self.assertEqual(run(*CROCUS, self.folder / "absent").returncode, 127)

    def test_refusals_name_their_cause(self):
        for arguments, cause in [
            ([], "no command"),
            (["--gt", "3", "true"], "1|2"),
            (["--model", "defer,colour=blue", "true"], "colour=blue"),
            (["--model", "workers=-1", "true"], "workers=-1"),
            (["--model", "trace-x=3", "true"], "without trace-y"),
            (["--device", "hardware", "--strict", "true"], "need the model"),
            (["--driver", "crocus", "--loader", "egl", "true"], "cannot load crocus"),
            ([*CROCUS, "--counters", self.folder / "absent" / "file", "true"], "cannot write"),
        ]:
            done = run(*arguments)
            self.assertEqual(done.returncode, 125)
            self.assertIn(cause, done.stderr)

    def test_says_once_that_it_chose_the_model(self):
        self.assertEqual(run("--strict", IVY_RUN, "true").stderr.count("software model"), 1)

    def test_takes_the_egl_vendor_when_mesa_cannot_load_ivy(self):
        (self.folder / "libEGL_mesa.so.0").symlink_to(IVY_RUN.parent / "libivy-model.so")
        done = run("--device", "model", "printenv", "__EGL_VENDOR_LIBRARY_FILENAMES", LD_LIBRARY_PATH=str(self.folder))
        self.assertIn("ivy_egl.json", done.stdout)
        self.assertEqual(run("--loader", "dri", "true", LD_LIBRARY_PATH=str(self.folder)).returncode, 125)

    def test_chooses_the_chip(self):
        self.assertIn("Mesa Intel(R) HD Graphics 2500 (IVB GT1)", run(*CROCUS, "--gt", "1", *INFO).stdout)

    def test_never_falls_back_to_software(self):
        self.assertIn("4000 (IVB GT2)", run(*CROCUS, *INFO, LIBGL_ALWAYS_SOFTWARE="1").stdout)
        for driver in "crocus", "ivy":
            self.assertNotEqual(run("--driver", driver, "--model", "pci=none", *INFO).returncode, 0)

    def test_a_loader_that_ignores_the_path_finds_no_software_driver_either(self):
        ignoring = ["--model", "pci=none", "env", "-u", "LIBGL_DRIVERS_PATH", "-u", "MESA_LOADER_DRIVER_OVERRIDE"]
        self.assertNotEqual(run(*ignoring, *INFO).returncode, 0)
        self.assertIn("llvmpipe", run(*ignoring, "-u", "GALLIUM_DRIVER", *INFO).stdout)

    def shade_green(self, *options):
        test = self.folder / "green.shader_test"
        test.write_text(GREEN)
        return run(*CROCUS, *options, SHADER_RUNNER, test, "-auto", "-fbo")

    def test_traces_one_pixel_or_vertex(self):
        trace = self.shade_green("--model", "trace-x=11,trace-y=20").stderr
        self.assertRegex(trace, r"trace: pixel 11,20 of primitive \d is lane \d+ of a SIMD\d+ PS thread \(batch")
        self.assertIn("sendc", trace)
        trace = self.shade_green("--model", "trace-vertex=3").stderr
        self.assertIn("trace: vertex 3 of instance 0 is lanes 4 to 7 of a VS thread", trace)
        self.assertIn(" 0 1 0 1\n", trace)

    def test_strict_ends_the_program_at_a_report(self):
        self.assertIn('"pass"', self.shade_green("--model", "whitelist=on").stdout)
        done = self.shade_green("--model", "whitelist=on", "--strict")
        self.assertEqual(done.returncode, -signal.SIGABRT)
        self.assertIn("ivy-model: privilege", done.stderr)

    def test_works_from_any_folder(self):
        for name in "ivy-run", "libivy-model.so":
            shutil.copy(IVY_RUN.parent / name, self.folder)
        if (IVY_RUN.parent / "crocus").exists():  # only with Mesa's DRI loader
            shutil.copytree(IVY_RUN.parent / "crocus", self.folder / "crocus", symlinks=True)
        self.assertIn("4000 (IVB GT2)", run(*CROCUS, *INFO, program=self.folder / "ivy-run").stdout)

    def test_crocus_draws_and_children_share_the_counters(self):
        counters = self.folder / "counters.json"
        totals = []
        for script in '"$@"', '"$@" && "$@"':
            done = self.shade_green("--counters", counters, "sh", "-c", script, "sh")
            self.assertIn('"pass"', done.stdout)
            totals.append(json.loads(counters.read_text()))
        for key in "instructions", "cycles", "sends", "stalls", "traffic", "traffic_render_target":
            self.assertGreater(totals[0][key], 0)
            self.assertEqual(totals[1][key], 2 * totals[0][key])


if __name__ == "__main__":
    unittest.main()
