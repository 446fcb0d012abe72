"""ivyc as its users meet it. The first argument is the program."""
import csv
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

IVYC = os.path.abspath(sys.argv.pop(1))
VERTEX = "attribute vec4 p;\nvarying vec4 v;\nvoid main() {\n    gl_Position = v = p;\n}\n"
FRAGMENT = "varying vec4 v;\nuniform float u;\nvoid main() {\n    gl_FragColor = v * sqrt(u);\n}\n"
PROGRAM = f"[require]\nGLSL >= 1.20\n\n[vertex shader]\n{VERTEX}\n[fragment shader]\n{FRAGMENT}"


class Ivyc(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        for name, text in {"a.vert": VERTEX, "a.frag": FRAGMENT, "db/a.shader_test": PROGRAM}.items():
            self.write(name, text)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(text.encode())

    def ivyc(self, *arguments, status=0, **environment):
        done = subprocess.run([IVYC, *arguments], cwd=self.folder, env={**os.environ, **environment},
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def binary(self, *files):
        self.ivyc("-o", "out.bin", *files)
        return (self.folder / "out.bin").read_bytes()

    def test_assembly_programs_link_with_glsl(self):
        self.write("a.vp", "!!ARBvp1.0 OPTION ARB_position_invariant; LIT result.color, vertex.normal; END")
        self.write("b.frag", "void main() { gl_FragColor = gl_Color; }")
        self.assertRegex(self.ivyc("a.vp", "b.frag").stdout, r"(?s)VS vec4.*FS SIMD8")
        self.ivyc("a.vp", "b.frag", IVY_DUMP_DIR="dumps")
        dump = next((self.folder / "dumps").glob("*.shader_test"))
        self.assertEqual(self.binary(dump), self.binary("a.vp", "b.frag"))

    def test_every_form_of_input_gives_the_same_code(self):
        self.write("saved.shader_test", "\ufeff" + PROGRAM.replace("\n", "\r\n") + "// é")
        self.write("OLD.SHADER_TEST", PROGRAM.replace("\n", "\r"))
        self.write("a.ir", self.ivyc("--ir", "a.vert", "a.frag").stdout)
        expected = self.binary("a.vert", "a.frag")
        self.assertGreater(len(expected), 64)
        for name in ("db/a.shader_test", "saved.shader_test", "OLD.SHADER_TEST", "a.ir"):
            self.assertEqual(self.binary(name), expected, name)

    def test_a_dump_gives_the_same_code_whatever_its_sources_look_like(self):
        # The vertex shader is valid only as GLSL 1.10, and the fragment shader's version is hard to see.
        self.write("b.vert", "\ufefffloat centroid = 1.0;\n" + VERTEX.replace("= p;", "= p.xyzw * p\n[0] * centroid;"))
        self.write("b.frag", "/* Ours. */ #version 120\n" + FRAGMENT)
        self.ivyc("b.vert", "b.frag", IVY_DUMP_DIR="dump")
        dump, = self.folder.glob("dump/*.shader_test")
        self.assertEqual(self.binary(dump), self.binary("b.vert", "b.frag"))

    def test_a_group_too_large_for_simd8_spills_its_texels(self):
        loads = "".join(f"uint v{i} = imageLoad(image, ivec2(x, {i})).x;\n" for i in range(70))
        stores = "".join(f"imageStore(image, ivec2(x, {69 - i}), uvec4(v{i} + {i % 2}u));\n" for i in range(70))
        self.write("a.comp", "#version 330\n#extension GL_ARB_compute_shader : require\n"
                   "#extension GL_ARB_shader_image_load_store : require\n"
                   "layout(local_size_x = 1024) in;\nlayout(r32ui) uniform uimage2D image;\n"
                   f"void main() {{\nint x = int(gl_LocalInvocationIndex);\n{loads}barrier();\n{stores}}}\n")
        self.assertGreater(len(self.binary("a.comp")), 64)

    def test_a_fragment_shader_alone_keeps_its_inputs(self):
        self.assertTrue(self.ivyc("a.vert", "a.frag").stdout.endswith(self.ivyc("a.frag").stdout))

    def test_assembly_stands_under_its_source_line(self):
        self.assertRegex(self.ivyc("-S", "a.vert", "a.frag").stdout, r"gl_FragColor = v \* sqrt\(u\);\n.*(pln|mul)")

    def test_an_error_names_the_line_of_the_file(self):
        self.write("bad.shader_test", PROGRAM.replace("sqrt(u)", "nothing"))
        self.assertRegex(self.ivyc("bad.shader_test", status=1).stderr, r"^bad.shader_test:15:24: error: .*nothing")

    def test_wrong_commands_are_told_from_wrong_shaders(self):
        for arguments in ([], ["missing.frag"], ["db"], ["--profile", "x", "a.vert"], ["--compare", "a.vert", "a.frag"],
                          ["-o", "no/such/file", "a.vert"], ["--stats", "missing"], ["-o", "a.vert", "a.frag"]):
            self.assertNotEqual(self.ivyc(*arguments, status=2).stderr, "")

    def test_time_is_shown_by_phase(self):
        self.assertRegex(self.ivyc("--time", "a.vert", "a.frag").stderr, r"(?s)parse .*select .*encode .*total")

    def test_surveys_compare(self):
        odd_name = 'db/with, "quotes".shader_test'
        self.write(odd_name, PROGRAM)
        self.ivyc("--stats", "db", "-o", "old.csv")
        self.ivyc("--stats", "db", "-o", "new.csv", IVY_SKIP_PASSES="precompute", IVY_DEBUG="no16")
        with open(self.folder / "old.csv", newline="") as file:
            programs = [row["program"] for row in csv.DictReader(file)]
        self.assertEqual(programs, ["db/a.shader_test"] * 3 + [odd_name] * 3)
        report = self.ivyc("--compare", "old.csv", "new.csv").stdout
        self.assertIn("instructions HURT: db/a.shader_test FS SIMD8: 9 -> 10", report)
        self.assertIn("SIMD16 LOST: 2\nSIMD16 GAINED: 0", report)

    def test_a_survey_goes_on_past_a_refused_program(self):
        self.write("db/0.shader_test", "[fragment shader]\nvoid main() { x; }\n")
        done = self.ivyc("--stats", "db", status=1)
        self.assertIn("db/a.shader_test", done.stdout)
        self.assertIn("1 programs compiled, 1 failed", done.stderr)


unittest.main()
