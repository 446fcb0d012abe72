#!/usr/bin/env python3
"""The census of forms: ivy may give the chip only what crocus gives it, or what a row of form_classes.py allows.

It gathers ivy's forms from shaders and from files that `ivy-run --forms` wrote.
With --record-crocus it gathers crocus's in the same way, and adds them to crocus.forms.
"""
import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from form_classes import CLASSES
from isa_witnesses import HEX_LINE, programs_in

HERE = Path(__file__).resolve().parent
CROCUS_FORMS = HERE / "crocus.forms"
SWITCH = re.compile(r"switch (\S+) before=(\S*) after=(\S*)")


def forms_of_code(build, code):
    return subprocess.run([build / "tests/hw/isa-list", "--forms"], input=code + "\n", text=True, capture_output=True,
                          check=True).stdout.splitlines()


def compile_with_ivy(build, programs):
    """A program that needs what ivy lacks gives no code."""
    with tempfile.NamedTemporaryFile() as binary:
        done = subprocess.run([build / "ivyc", "-o", binary.name, *programs], capture_output=True)
        assert done.returncode >= 0, done
        return Path(binary.name).read_bytes().hex()


def compile_with_crocus(build, programs):
    environment = {**os.environ, "INTEL_DEBUG": "vs,tcs,tes,gs,fs,cs,hex", "MESA_SHADER_CACHE_DISABLE": "true"}
    dump = subprocess.run([build / "ivy-run", "--device", "model", "--driver", "crocus", build / "bench/link-time",
                           *programs], env=environment, text=True, errors="replace", capture_output=True).stderr
    return "".join(code for code, _ in HEX_LINE.findall(dump)).replace(" ", "")


def gather(args, driver):
    parts = [path.read_text().splitlines() for path in args.forms]
    programs = programs_in(args.shaders)[::args.step]
    compile_all = compile_with_ivy if driver == "ivy" else compile_with_crocus
    for start in range(0, len(programs), 100):
        parts.append(forms_of_code(args.build, compile_all(args.build, programs[start:start + 100])))
    if not parts or not all(parts):
        sys.exit(f"a source of {driver}'s forms gave none")
    return set().union(*parts)


def flushes_no_less(form, witnesses):
    """Whether crocus makes this switch with some of the same flushes on each side, and no others."""
    def covers(ours, theirs):
        return ours == "idle" or set(theirs.split(",")) - {""} <= set(ours.split(","))

    ours = SWITCH.fullmatch(form)
    return ours and any(theirs and theirs[1] == ours[1] and covers(ours[2], theirs[2]) and covers(ours[3], theirs[3])
                        for theirs in map(SWITCH.fullmatch, witnesses))


def generalize(form):
    """The form without the freedoms that the classes allow, and the classes that took one away."""
    used = []
    for row in CLASSES:
        if re.match(row.applies_to, form) and (reduced := re.sub(row.pattern, row.replacement, form)) != form:
            form = reduced
            used.append(row)
    return form, used


def classify(forms, crocus):
    """The forms that crocus lacks, by class, and those that no class accounts for."""
    witnessed = {generalize(form)[0] for form in crocus} | {""}
    by_class, unknown = defaultdict(list), []
    for form in sorted(forms - crocus):
        reduced, used = generalize(form)
        if flushes_no_less(form, crocus):
            by_class["more flushes round a switch than crocus's"].append(form)
        elif reduced in witnessed:
            for name in [f"{row.name} [{row.source}]" for row in used] or ["plainer than one of crocus's"]:
                by_class[name].append(form)
        else:
            unknown.append((form, reduced))
    return by_class, unknown


def missing_subtests(build):
    wanted = {row.subtest for row in CLASSES}
    for program in {subtest.split("@")[0] for subtest in wanted}:
        listed = subprocess.check_output([build / "igt" / program, "--list-subtests"], text=True).split()
        wanted -= {f"{program}@{name}" for name in listed}
    return sorted(wanted)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=lambda path: Path(path).resolve(), default="build")
    parser.add_argument("--shaders", nargs="+", default=[], help=".shader_test files, or folders of them")
    parser.add_argument("--step", type=int, default=1, help="take every Nth of the shaders")
    parser.add_argument("--forms", nargs="+", type=Path, default=[], help="files from ivy-run --forms")
    parser.add_argument("--record-crocus", action="store_true")
    parser.add_argument("--verbose", action="store_true", help="list each form under its classes")
    args = parser.parse_args()

    crocus = set(CROCUS_FORMS.read_text().splitlines())
    if args.record_crocus:
        CROCUS_FORMS.write_text("".join(form + "\n" for form in sorted(crocus | gather(args, "crocus"))))
        return 0

    forms = gather(args, "ivy")
    by_class, unknown = classify(forms, crocus)
    for name, members in sorted(by_class.items()):
        print(f"{len(members):5} {name}", *members if args.verbose else [], sep="\n        ")
    for form, reduced in unknown:
        print(f"unknown: {form}\n    crocus has nothing like: {reduced}")
    missing = missing_subtests(args.build)
    for subtest in missing:
        print(f"igt has no subtest {subtest}")
    print(f"{len(forms)} forms, {len(forms - crocus)} that crocus does not emit, {len(unknown)} unknown")
    return bool(unknown or missing)


if __name__ == "__main__":
    sys.exit(main())
