"""Keep the table of versions and extensions in the manual equal to the driver's own list.

usage: offered.py update|check EXTENSIONS_C MANUAL_PAGE
"""
import re
import sys
from collections import defaultdict
from pathlib import Path

from entries import offered_extensions
from registry import VERSIONS

COLUMNS = {"COMPAT": "Compatibility", "CORE": "Core", "ES": "ES", "ES1": "ES 1"}
TABLE = re.compile(r"^\| Offered \|.*\n(\|.*\n)*", re.MULTILINE)


def table(extensions: dict[str, set[str]]) -> str:
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for name in sorted(extensions, key=str.lower):
        groups[tuple("yes" if api in extensions[name] else "" for api in COLUMNS)].append(name.removeprefix("GL_"))

    rows = [("Offered", *COLUMNS.values()), ("---",) * 5,
            ("Version", *(str(VERSIONS[{"ES": "gles2", "ES1": "gles1"}.get(api, "gl")]) for api in COLUMNS))]
    rows += [(", ".join(groups[marks]), *marks) for marks in sorted(groups, reverse=True)]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def main(action: str, source: str, page: str) -> None:
    text, wanted = Path(page).read_text(), table(offered_extensions(Path(source)))
    if action == "update":
        Path(page).write_text(TABLE.sub(wanted, text))
    elif wanted not in text:
        sys.exit(f"{page} is out of date; run: python3 {sys.argv[0]} update {source} {page}")


if __name__ == "__main__":
    main(*sys.argv[1:])
