#!/usr/bin/env python3
"""What users see of the driver from outside: ivy-info, the dumps, cached variants and the model's counters.

usage: tools_test.py BUILD_FOLDER [TEST]...
"""
import json
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
RUNNER = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/piglit/bin/shader_runner"
# The clip plane calls for a second vertex kernel at the draw.
SCENE = """[require]
GLSL >= 1.10
depthbuffer

[vertex shader]
void main() { gl_ClipVertex = gl_Position = gl_Vertex; gl_FrontColor = gl_Vertex.wwww * 2.0; }

[fragment shader]
uniform vec4 tint;
void main() { gl_FragColor = gl_Color * tint; }

[test]
clear color 0 0 1 1
clear depth 1
clear
enable GL_DEPTH_TEST
uniform vec4 tint 0 0.625 0 1
clip plane 0 1 0 0 0
enable GL_CLIP_PLANE0
draw rect -1 -1 2 2
relative probe rgba (0.25, 0.5) (0, 0, 1, 1)
relative probe rgba (0.75, 0.5) (0, 0.625, 0, 1)
probe depth 10 10 1
"""


class Tools(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="ivy é ")))
        self.cache = self.folder / "cache"

    def run_on_model(self, *command, status=0, **variables):
        env = {**os.environ, "PIGLIT_PLATFORM": "surfaceless_egl", "PIGLIT_NO_WINDOW": "1", "IVY_CACHE": "1",
               "IVY_CACHE_DIR": str(self.cache), **variables}
        done = subprocess.run([BUILD / "ivy-run", "--device", "model", "--strict", *command], env=env, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def info(self, *options, **more):
        return self.run_on_model(BUILD / "ivy-info", *options, **more)

    def draw(self, *options, **variables):
        (self.folder / "scene.shader_test").write_text(SCENE)
        printed = self.run_on_model(*options, RUNNER, self.folder / "scene.shader_test", "-auto", **variables)
        self.assertIn('"result": "pass"', printed)
        return printed

    def counters(self, **variables):
        self.draw("--counters", self.folder / "counters.json", **variables)
        return json.loads((self.folder / "counters.json").read_text())

    def test_each_variable_understands_its_value_or_says_so(self):
        (self.folder / "file").touch()
        for name, value in [("IVY_CACHE", "maybe"), ("IVY_CACHE_MAX_SIZE", "5Kx"),
                            ("IVY_CACHE_MAX_SIZE", "1.5G"), ("IVY_SKIP_PASSES", "unrol"), ("IVY_DEBUG", "nosuch"),
                            ("IVY_DUMP_DIR", str(self.folder / "file")), ("IVY_CACHE_DIR", str(self.folder / "file"))]:
            self.assertRegex(self.draw(**{name: value}), f"ivy: {name}.*{re.escape(value)}")
        self.cache = self.folder / "unused"
        for value in "0", "OFF", "False", "no":
            self.assertNotIn("ivy:", self.draw(IVY_CACHE=value, IVY_CACHE_MAX_SIZE="20GB"))
        self.assertFalse(self.cache.exists())

    def test_a_hang_names_the_file_with_its_batch(self):
        demo = ["--model", "defer,hang=1", BUILD / "ivy-demo", "--size", "32x32", self.folder / "demo.png"]
        self.assertNotIn("hung", self.run_on_model(*demo))
        named = re.findall(r"ivy: this context hung the GPU.*decoded in (.*)",
                           self.run_on_model(*demo, IVY_DUMP_DIR=str(self.folder)))
        self.assertEqual(len(named), 1)
        self.assertIn("3DPRIMITIVE", Path(named[0]).read_text())

    def test_info_names_each_chip(self):
        self.assertRegex(self.info(IVY_MODEL="gt=2"), r"(?s)HD Graphics 4000.*renderD128.*units: 16.*swizzling: off")
        self.assertRegex(self.info(IVY_MODEL="gt=1,swizzle"), r"(?s)HD Graphics 2500.*units: 6.*swizzling: on")

    def test_info_says_why_a_chip_cannot_be_used(self):
        causes = {"none": "No Intel GPU", "haswell": "another generation", "unbound": "i915 driver is not bound",
                  "denied": "no permission to open /dev/dri/renderD128"}
        for case, cause in causes.items():
            self.assertIn(cause, self.info(status=1, IVY_MODEL=f"pci={case}"))

    def test_info_refuses_wrong_options(self):
        for options in (["--cash"], ["cache"], ["--clear-cache", "now"]):
            self.assertIn("Usage", self.info(*options, status=2))

    def test_info_describes_and_clears_the_cache(self):
        self.draw()
        (self.cache / "notes.txt").write_text("not an entry")
        entries = len(list(self.cache.glob("*.ivy")))
        self.assertGreater(entries, 3)
        self.assertRegex(self.info("--cache", IVY_CACHE_MAX_SIZE="2M"),
                         rf"{re.escape(str(self.cache))}\n *entries: +{entries}\n *size: +[1-9]\d* KB.* 2048 KB")
        self.assertRegex(self.info("--clear-cache"), r"entries: +0\n")
        self.assertEqual(list(self.cache.glob("*.ivy")), [])
        self.assertTrue((self.cache / "notes.txt").exists())
        self.assertIn("off", self.info("--cache", IVY_CACHE="0"))
        self.assertIn("no cache to clear", self.info("--clear-cache", status=1, IVY_CACHE="0"))

    def test_variants_come_from_the_cache_of_their_own_chip(self):
        cold, warm = (self.draw(IVY_DEBUG="cache,perf") for _ in range(2))
        self.assertIn("vertex shader again for user clip planes", cold)
        self.assertEqual(warm.count(": hit"), cold.count(": written"))
        self.assertNotRegex(warm, "miss|written|compiled")
        self.assertIn("user clip planes", self.draw("--gt", "1", IVY_DEBUG="perf"))

    def test_hiz_and_fast_clears_are_used(self):
        uses = ("hiz_clears", "hiz_draws", "depth_resolves", "fast_clears", "color_resolves")
        used, unused = self.counters(), self.counters(IVY_DEBUG="nohiz,nofastclear")
        self.assertEqual([name for name in uses if used[name] and not unused[name]], list(uses), used)

    def test_batches_are_decoded_with_their_state(self):
        printed = self.draw(IVY_DEBUG="batch")
        for expected in (r"3DPRIMITIVE .*count=4", r"3DSTATE_CONSTANT_PS.*\n.* 0\.625 ",
                         r"SURFACE_STATE\[0\].*width=250", r"DEPTH_STENCIL_STATE\[0\].*depth_test=1"):
            self.assertRegex(printed, expected)

    def test_assembly_stands_under_its_source(self):
        self.assertRegex(self.draw(IVY_DEBUG="asm"), r"gl_Color \* tint.*\n(.*\n)*?.*\bmul")

    def test_buffers_are_traced(self):
        self.assertRegex(self.draw(IVY_DEBUG="buffers"), r"buffer \d+ allocated: \d+ bytes, HiZ")

    def test_stalls_are_reported_only_when_asked(self):
        self.assertIn("waiting for the GPU to read a texture", self.draw(IVY_DEBUG="perf"))
        self.assertNotIn("ivy:", self.draw())

    def test_a_dumped_program_compiles_to_its_binary(self):
        self.draw(IVY_DUMP_DIR=str(self.folder / "dump"))
        programs = list((self.folder / "dump").glob("*.shader_test"))
        self.assertTrue(programs)
        for program in programs:
            subprocess.run([BUILD / "ivyc", "-o", self.folder / "again.bin", program], check=True, capture_output=True)
            self.assertEqual((self.folder / "again.bin").read_bytes(), program.with_suffix(".bin").read_bytes())


if __name__ == "__main__":
    unittest.main()
