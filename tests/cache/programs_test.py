#!/usr/bin/env python3
"""The cache as a GL program meets it.

usage: programs_test.py BUILD_FOLDER [TEST]...
"""
import os
import subprocess
import sys
import sysconfig
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
RUNNER = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/piglit/bin/shader_runner"
SCENE = """[require]
GLSL >= 1.20

[vertex shader]
void main() {{ gl_Position = gl_Vertex; }}

[fragment shader]
uniform float green = {0};
void main() {{ gl_FragColor = vec4(0, green, 0, 1); }}

[test]
draw rect -1 -1 0.1 0.1
probe rgba 1 1 0 {0} 0 1
"""


class Programs(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="ivy é ")))

    def draw(self, green=1.0, **variables):
        """Gives the cache's trace."""
        scene = self.folder / "scene.shader_test"
        scene.write_text(SCENE.format(green))
        env = {name: value for name, value in os.environ.items() if not name.startswith("IVY_")}
        env.update(PIGLIT_PLATFORM="surfaceless_egl", XDG_CACHE_HOME=str(self.folder), IVY_DEBUG="cache")
        done = subprocess.run([BUILD / "ivy-run", "--device", "model", "--strict", RUNNER, scene, "-auto", "-fbo"],
                              env={**env, **variables}, text=True, capture_output=True)
        self.assertIn('"result": "pass"', done.stdout, done.stderr)
        return done.stderr

    def entries(self):
        return {path: path.read_bytes() for path in sorted((self.folder / "ivy").glob("*.ivy"))}

    def test_damaged_entries_are_replaced_by_the_same_bytes(self):
        self.draw()
        entries = self.entries()
        self.assertGreaterEqual(len(entries), 5)
        for half in (0, 1):
            damaged = list(entries)[half::2]
            for path in damaged:
                path.write_bytes(entries[path][:-1] if half else entries[path].swapcase())
            self.assertEqual(self.draw().count(": damaged"), len(damaged))
            self.assertEqual(self.entries(), entries)
        self.assertNotRegex(self.draw(), "miss|damaged|written")

    def test_another_source_or_switch_misses(self):
        self.draw()
        self.assertIn(": miss", self.draw(green=0.5))
        self.assertNotIn(": hit", self.draw(IVY_DEBUG="cache,no16"))
        self.assertNotIn(": hit", self.draw(IVY_SKIP_PASSES="algebra"))

    def test_it_can_be_off_or_unusable(self):
        self.assertEqual(self.draw(IVY_CACHE="0"), "")
        self.assertEqual(self.entries(), {})
        self.assertIn("the cache is off", self.draw(IVY_CACHE_DIR=str(self.folder / "scene.shader_test")))


if __name__ == "__main__":
    unittest.main()
