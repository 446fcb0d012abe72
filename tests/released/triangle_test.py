#!/usr/bin/env python3
"""Run a command that draws the example's triangle, and check the picture that it prints."""
import subprocess
import sys

SIZE = 256

pixels = subprocess.run(sys.argv[1:], check=True, stdout=subprocess.PIPE).stdout[-3 * SIZE * SIZE:]
assert pixels[:3] == bytes([255, 255, 255]), "the corner is not the background"
assert pixels[3 * (128 * SIZE + 128):][:3] == bytes([128, 127, 204]), "the centre is not the triangle's colour"
