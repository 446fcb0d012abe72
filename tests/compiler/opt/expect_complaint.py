#!/usr/bin/env python3
"""Pass only if a test fails with a given complaint, and not by a crash.  Usage: expect_complaint.py REGEX COMMAND..."""
import re
import subprocess
import sys

complaint, *command = sys.argv[1:]
result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
if result.returncode <= 0 or not re.search(complaint, result.stdout):
    sys.exit(f"{result.stdout}\nstatus {result.returncode}; expected a failure that says: {complaint}")
