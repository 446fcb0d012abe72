#!/usr/bin/env python3
"""The settings that players have for Mesa: drirc files, options as variables, and the overrides.

usage: settings_test.py BUILD_FOLDER
"""
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
WFLINFO = Path(shutil.which("wflinfo"))


def drirc(application, device="", vendor="Other"):
    return f"""<?xml version="1.0"?>
<!-- für ein Spiel -->
<driconf><device {device}><application name="A game" {application}>
<option name="radeonsi_zerovram" value="true"/><option name="force_gl_vendor" value="{vendor}"/>
</application></device></driconf>"""


class Settings(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.home / "drirc.d").mkdir()

    def run_on_ivy(self, *command, **variables):
        return subprocess.run([BUILD / "ivy-run", "--device", "model", *command], text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              env={**os.environ, "HOME": self.home, "DRIRC_CONFIGDIR": self.home / "drirc.d",
                                   **variables}).stdout

    def info(self, *options, program=WFLINFO, api="gl", **variables):
        return self.run_on_ivy(program, "-p", "surfaceless_egl", "-a", api, "-v", *options, **variables)

    def vendor(self, text, **more):
        (self.home / ".drirc").write_bytes(text.encode())
        return re.search("vendor string: (.*)", self.info(**more))[1]

    def extensions(self, **variables):
        return re.search("extensions: (.*)", self.info(**variables))[1].split()

    def compile(self, fragment, **variables):
        (self.home / "a.frag").write_text(fragment)
        return self.run_on_ivy(BUILD / "ivyc", "-S", self.home / "a.frag", **variables)

    def test_an_entry_reaches_the_program_that_it_names_and_no_other(self):
        game = shutil.copy(WFLINFO, self.home / "game")
        for application in ('executable="game"', 'executable_regexp="^g.m"'):
            self.assertEqual(self.vendor(drirc(application), program=game), "Other")
            self.assertEqual(self.vendor(drirc(application)), "Intel")
        self.assertEqual(self.vendor(drirc(f'sha1="{hashlib.sha1(WFLINFO.read_bytes()).hexdigest()}"')), "Other")
        self.assertEqual(self.vendor(drirc(f'executable="wflinfo" sha1="{"0" * 40}"')), "Intel")

    def test_entries_for_other_chips_do_not_apply(self):
        self.assertEqual(self.vendor(drirc("", 'driver="crocus" screen="0"')), "Other")
        self.assertEqual(self.vendor(drirc("", 'driver="radeonsi"')), "Intel")

    def test_the_users_file_beats_the_systems_and_a_variable_beats_both(self):
        for name in ("20-b.conf", "10-a.conf", "30-c.conf.old"):
            (self.home / "drirc.d" / name).write_text(drirc("", vendor=name))
        self.assertEqual(self.vendor("<driconf/>"), "20-b.conf")
        self.assertEqual(self.vendor(drirc("")), "Other")
        self.assertEqual(self.vendor(drirc(""), force_gl_vendor="Mine"), "Mine")

    def test_a_file_from_windows_is_read(self):
        self.assertEqual(self.vendor("\ufeff" + drirc("").replace("\n", "\r\n")), "Other")

    def test_a_malformed_file_is_skipped_whole_and_named_on_request(self):
        self.assertEqual(self.vendor(drirc("").replace("</device>", "")), "Intel")
        self.assertNotIn("drirc", self.info())
        self.assertIn(".drirc:5: the file is skipped: mismatched tag", self.info(IVY_DEBUG="errors"))

    def test_options_admit_what_is_refused_without_them(self):
        for option, source in {
            "allow_extra_pp_tokens": "#version 330\n#define A 1 2\n#if A\n#endif A\nvoid main() {}",
            "allow_glsl_120_subset_in_110": "uniform float a = 1; void main() {}",
            "allow_glsl_builtin_const_expression": "const float a = sqrt(4.0); void main() {}",
            "allow_glsl_builtin_variable_redeclaration": "#version 330\nin bool gl_FrontFacing; void main() {}",
            "allow_glsl_extension_directive_midshader": "#version 100\nvoid main() {}\n#extension all : warn",
            "allow_glsl_relaxed_es": "#version 100\nuniform int u; int a = u; void main() {}",
            "disable_glsl_line_continuations": "// C:\\\nfloat a; void main() { a = 1.0; }\nfloat b = a;",
            "force_compat_shaders": "#version 330\nvoid main() { gl_FragColor = gl_Color; }",
            "force_glsl_extensions_warn": "uniform sampler2D s; void main() { texture2DLod(s, vec2(0), 1.0); }",
            "glsl_ignore_write_to_readonly_var": "uniform float u; void main() { u = 1.0; }",
        }.items():
            with self.subTest(option):
                self.assertIn("error", self.compile(source))
                self.assertIn("FS SIMD8", self.compile(source, **{option: "true"}))
        self.assertIn("FS SIMD8", self.compile("void main() { uint a = 1u; }", force_glsl_version="130"))

    def test_options_change_the_code(self):
        source = "varying float v; void main() { gl_FragColor = vec4(sqrt(v), sin(v), 0, 0); }"
        for option, sign in (("force_glsl_abs_sqrt", "(abs)"), ("limit_trig_input_range", "frc")):
            self.assertNotIn(sign, self.compile(source))
            self.assertIn(sign, self.compile(source, **{option: "true"}))

    def test_versions_can_be_overridden(self):
        self.assertIn("version string: 2.1 ", self.info(MESA_GL_VERSION_OVERRIDE="2.1"))
        self.assertIn("ERROR", self.info("-V", "3.3", "--profile", "core", MESA_GL_VERSION_OVERRIDE="2.1"))
        self.assertIn("4.6 (Compatibility", self.info("-V", "4.6", "--profile", "core",
                                                      MESA_GL_VERSION_OVERRIDE="4.6COMPAT"))
        self.assertIn("language version string: 1.30", self.info(MESA_GLSL_VERSION_OVERRIDE="130"))
        self.assertIn("OpenGL ES 3.2 ", self.info(api="gles2", MESA_GLES_VERSION_OVERRIDE="3.2"))
        self.assertIn("MESA_GL_VERSION_OVERRIDE=four is ignored", self.info(MESA_GL_VERSION_OVERRIDE="four"))

    def test_extensions_can_be_overridden_and_the_oldest_come_first(self):
        names = self.extensions()
        self.assertEqual(self.extensions(MESA_EXTENSION_OVERRIDE="-GL_EXT_abgr +GL_X_y GL_ARB_sync"),
                         [name for name in names if name != "GL_EXT_abgr"] + ["GL_X_y"])
        old = self.extensions(MESA_EXTENSION_MAX_YEAR="2001")
        self.assertEqual(old, names[:len(old)])
        self.assertTrue("GL_ARB_multitexture" in old and "GL_ARB_sync" not in old)
        self.assertIn("error", self.compile("#extension GL_ARB_draw_buffers : require\nvoid main() {}",
                                            MESA_EXTENSION_OVERRIDE="-GL_ARB_draw_buffers"))


if __name__ == "__main__":
    unittest.main()
