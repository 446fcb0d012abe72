#!/usr/bin/env python3
"""The hardware tests speak as IGT's do, and skip where there is no chip or no leave to hang it.

usage: igt_conventions_test.py BUILD_FOLDER
"""
import subprocess
import sys
import unittest
from pathlib import Path

BUILD = Path(sys.argv.pop(1)).resolve()
REPORT = Path(__file__).resolve().parents[2] / "igt/report.py"


class Conventions(unittest.TestCase):
    def output(self, status, model, *command):
        done = subprocess.run([BUILD / "ivy-run", "--device", "model", "--model", model, *command], text=True,
                              capture_output=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def batches(self, status, *options, model="strict"):
        return self.output(status, model, BUILD / "igt/gem_batches", *options)

    def test_subtests_are_listed_without_a_chip(self):
        self.assertIn("relocation", self.batches(0, "--list-subtests", model="pci=none").splitlines())

    def test_one_subtest_runs(self):
        self.assertRegex(self.batches(0, "--run-subtest", "relocation"),
                         r"^Starting subtest: relocation\nSubtest relocation: SUCCESS \([\d.]+s\)\n$")

    def test_wrong_requests_are_refused(self):
        self.assertIn("Unknown subtest", self.batches(79, "--run-subtest", "reloc"))
        self.assertIn("Usage", self.batches(79, "--run"))

    def test_hangs_need_leave(self):
        self.assertIn("Subtest hang-recovery: SKIP", self.batches(77, "--run-subtest", "hang-*"))

    def test_a_wrong_result_fails(self):
        self.assertIn("Subtest relocation: FAIL", self.batches(98, "--run-subtest", "relocation", model="hang=1,quiet"))

    def test_the_report_says_why_everything_was_skipped(self):
        report = self.output(77, "pci=haswell", sys.executable, REPORT, "--no-build", "--build", BUILD)
        self.assertIn("another generation", report)
        self.assertNotIn("SUCCESS", report)


if __name__ == "__main__":
    unittest.main()
