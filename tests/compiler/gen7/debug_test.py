"""The back end's statistics and debug switches, against what the model's GPU really runs. The argument is ivy-run."""
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import unittest

IVY_RUN = os.path.abspath(sys.argv.pop(1))
RUNNER = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/piglit/bin/shader_runner"
# No branch, so a thread runs every instruction once. Some are compacted, and some are two in SIMD16.
SCENE = """[require]
GLSL >= 1.10

[vertex shader]
varying vec4 v;
void main() { gl_Position = gl_ModelViewProjectionMatrix * gl_Vertex; v = abs(gl_Vertex) * 0.5; }

[fragment shader]
varying vec4 v;
void main() { gl_FragColor = sqrt(v * v.yxwz + v.w * v.x * v.z) + dFdx(v.x); }

[test]
draw rect -1 -1 2 2
relative probe rgba (0.5, 0.5) (0.5, 0.5, 0, 0)
"""
STATISTICS = re.compile(r"(\w+ \w+) shader: (\d+) inst,.*? (\d+):(\d+) spills:fills")


def draw(debug, model="simd=16"):
    """What is printed, and the instructions and spills of each kernel."""
    with tempfile.NamedTemporaryFile("w", suffix=".shader_test") as scene:
        print(SCENE, file=scene, flush=True)
        env = {**os.environ, "PIGLIT_PLATFORM": "surfaceless_egl", "PIGLIT_NO_WINDOW": "1", "IVY_CACHE": "0",
               "IVY_DEBUG": debug}
        command = [IVY_RUN, "--device", "model", "--strict", "--model", model, RUNNER, scene.name, "-auto"]
        printed = subprocess.check_output(command, env=env, text=True, stderr=subprocess.STDOUT)
    kernels = {}
    for name, instructions, spills, _ in STATISTICS.findall(printed):
        kernels.setdefault(name, (int(instructions), int(spills)))
    return printed, kernels


class Switches(unittest.TestCase):
    def test_inst_counts_the_kernel_that_was_uploaded(self):
        pixel = "trace-x=40,trace-y=100"
        for kernel, model in (("VS vec4", "trace-vertex=0"), ("FS SIMD8", f"simd=8,{pixel}"),
                              ("FS SIMD16", f"simd=16,{pixel}")):
            printed, kernels = draw("stats", model)
            executed = set(re.findall(r"([0-9a-f]{5}) lanes ", printed))
            self.assertEqual(len(executed), kernels[kernel][0], printed)

    def test_no16_leaves_simd8(self):
        self.assertEqual(list(draw("stats,no16")[1]), ["VS vec4", "FS SIMD8"])

    def test_spill_spills_at_every_width_and_draws_the_same(self):
        for model in ("simd=8", "simd=16"):
            self.assertEqual([spills > 0 for _, spills in draw("stats,spill", model)[1].values()], [True] * 3)


unittest.main()
