#!/usr/bin/env python3
"""ivy-check, with a model in the chip's place: a sound one, and ones with a defect.

usage: check_test.py BUILD_FOLDER [TEST]...
"""
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()


class Check(unittest.TestCase):
    def report(self, status, model, *programs):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="ivy é ")))
        done = subprocess.run([BUILD / "ivy-run", "--device", "model", "--model", model, sys.executable,
                               BUILD / "ivy-check", *(f"--only={each}" for each in programs)],
                              cwd=folder, text=True, capture_output=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return (folder / "ivy-report.md").read_text()

    def test_a_sound_chip_shows_no_difference(self):
        report = self.report(0, "gt=1,swizzle", "igt/gem_buffers", "demo", "gl/query", "driver/transfer")
        self.assertIn("HD Graphics 2500", report)
        self.assertIn("## Differences: 0", report)
        for program in "igt/gem_buffers", "demo", "gl/query", "driver/transfer":
            self.assertRegex(report, rf"\| {program}@\S+ \| SUCCESS \|")

    def test_a_wrong_picture_is_named_with_its_cure(self):
        self.assertIn("| demo@picture | FAIL | SUCCESS | IVY_DEBUG=no16 |", self.report(1, "defect=simd16", "demo"))

    def test_hangs_do_not_end_the_run(self):
        report = self.report(1, "defect=hiz", "gl/query", "driver/transfer")
        self.assertRegex(report, r"\| gl/query@\w+ \| HANG \| SUCCESS \| IVY_DEBUG=nohiz \|")
        self.assertRegex(report, r"\| driver/transfer@\w+ \| SUCCESS \|")
        self.assertIn("3DPRIMITIVE", Path(re.search("decoded in (.*)", report)[1]).read_text())

    def test_a_hardware_test_that_fails_is_named(self):
        report = self.report(1, "hang=1,quiet", "igt/gem_batches")
        self.assertIn("| igt/gem_batches@relocation | FAIL | SUCCESS |", report)

    def test_without_a_chip_it_says_why(self):
        self.assertIn("another generation", self.report(77, "pci=haswell"))


if __name__ == "__main__":
    unittest.main()
