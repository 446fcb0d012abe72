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
            (["--device", "hardware", "--strict", "true"], "need the model"),
            (["--driver", "crocus", "--loader", "egl", "true"], "cannot load crocus"),
            ([*CROCUS, "--counters", self.folder / "absent" / "file", "true"], "cannot write"),
        ]:
            done = run(*arguments)
            self.assertEqual(done.returncode, 125)
            self.assertIn(cause, done.stderr)

    def test_says_once_that_it_chose_the_model(self):
        self.assertEqual(run("--strict", IVY_RUN, "true").stderr.count("software model"), 1)

    def test_chooses_the_chip(self):
        self.assertIn("IVB GT1", run(*CROCUS, "--gt", "1", *INFO).stdout)

    def test_never_falls_back_to_software(self):
        self.assertIn("IVB GT2", run(*CROCUS, *INFO, LIBGL_ALWAYS_SOFTWARE="1").stdout)
        for driver in "crocus", "ivy":
            self.assertNotEqual(run("--driver", driver, "--model", "pci=none", *INFO).returncode, 0)

    def test_works_from_any_folder(self):
        for name in "ivy-run", "libivy-model.so":
            shutil.copy(IVY_RUN.parent / name, self.folder)
        shutil.copytree(IVY_RUN.parent / "crocus", self.folder / "crocus", symlinks=True)
        self.assertIn("IVB GT2", run(*CROCUS, *INFO, program=self.folder / "ivy-run").stdout)

    def test_crocus_draws_and_children_share_the_counters(self):
        test, counters = self.folder / "green.shader_test", self.folder / "counters.json"
        test.write_text(GREEN)
        totals = []
        for script in '"$@"', '"$@" && "$@"':
            done = run(*CROCUS, "--counters", counters, "sh", "-c", script, "sh", SHADER_RUNNER, test, "-auto", "-fbo")
            self.assertIn('"pass"', done.stdout)
            totals.append(json.loads(counters.read_text()))
        for key in "instructions", "cycles", "sends", "stalls":
            self.assertGreater(totals[0][key], 0)
            self.assertEqual(totals[1][key], 2 * totals[0][key])


if __name__ == "__main__":
    unittest.main()
