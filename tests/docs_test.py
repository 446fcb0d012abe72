#!/usr/bin/env python3
"""Keep the manual true: its links lead somewhere, and its `console` blocks show what their commands print.

usage: docs_test.py BUILD_FOLDER [update]
"""
import difflib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)


def with_fresh_output(page, folder):
    """One shell runs all of a page's commands, so that a variable lasts to the end of the page."""
    commands = COMMAND.findall("".join(BLOCK.findall(page)))
    script = "".join(f"{command}\nprintf '\\0'\n" for command in commands)
    printed = subprocess.run(["bash", "-c", script], cwd=folder, env={**os.environ, "IVY_CACHE": "0"}, text=True,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
    outputs = iter(printed.split("\0"))
    return BLOCK.sub(lambda block: "```console\n" + "".join(f"$ {command}\n{next(outputs)}"
                                                            for command in COMMAND.findall(block[1])) + "```", page)


def dead_references(path, page):
    links = [path.parent / target for target in re.findall(r"\]\((?!http)([^)#]+)", page)]
    files = [ROOT / name for name in re.findall(r"`((?:src|tests|bench|examples|include)/[\w./-]*)`", page)]
    return [f"{path.name} names {each}, which does not exist\n" for each in links + files if not each.exists()]


def main():
    faults = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "build").symlink_to(Path(sys.argv[1]).resolve())
        Path(folder, "examples").symlink_to(ROOT / "examples")
        for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
            page = path.read_text()
            fresh = with_fresh_output(page, folder)
            faults += dead_references(path, page)
            if sys.argv[2:] == ["update"]:
                path.write_text(fresh)
            else:
                faults += difflib.unified_diff(page.splitlines(True), fresh.splitlines(True), path.name,
                                               "as `tests/docs_test.py build update` would make it")
    return "".join(faults) or 0


if __name__ == "__main__":
    sys.exit(main())
