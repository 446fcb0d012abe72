#!/usr/bin/env python3
"""Copy a source file with one deliberate fault.  Usage: mutate.py SOURCE OUTPUT OLD NEW"""
import sys
from pathlib import Path

source, output, old, new = sys.argv[1:]
text = Path(source).read_text()
if text.count(old) != 1:
    sys.exit(f"{source}: expected `{old}` exactly once; update the mutation in tests/compiler/opt/meson.build")
Path(output).write_text(text.replace(old, new))
