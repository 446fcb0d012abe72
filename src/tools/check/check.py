#!/usr/bin/env python3
"""Runs ivy's tests on an Ivy Bridge and on the software model, and reports where the two differ.

It needs no root and no display. A fault in ivy can hang the GPU, which freezes the desktop for some seconds:
save your work first.
"""
import argparse
import os
import platform
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple, TextIO

# The build fills these in.
PROGRAMS = "@PROGRAMS@".split()
BIN_TO_PRIVATE = "@BIN_TO_PRIVATE@"

BIN = Path(__file__).resolve().parent
PRIVATE = BIN if (BIN / "libivy-model.so").exists() else BIN / BIN_TO_PRIVATE
IS_STAND_IN = "libivy-model" in os.environ.get("LD_PRELOAD", "")

STATUS_SAME, STATUS_DIFFERENT, STATUS_NO_CHIP = 0, 1, 77
SWITCHES = ["nohiz", "nofastclear", "no16", "no8", "nocompact", "sync", "noopt"]
# Each try may hang the GPU again, so later differences get only the cures that have worked.
FULL_SEARCHES = 10

DEMO_SIZE = "400x250"
# The chip filters and rounds a little differently, and may put an edge on another pixel.
DEMO_TOLERANCE, DEMO_STRAY_PIXELS = 12, 0.01

IGT_CASE = re.compile(r"^Starting subtest: (\S+)\n(.*?)(?:^Subtest \1: (\w+) |\Z)", re.M | re.S)
CMOCKA_CASE = re.compile(r"^test: (\S+)\n(.*?)(?=^test: |\Z)", re.M | re.S)
CMOCKA_OUTCOMES = {"success": "SUCCESS", "skip": "SKIP", "failure": "FAIL", "error": "FAIL"}
HANG = re.compile(r"^ivy: this context hung the GPU", re.M)
GOOD = ("SUCCESS", "SKIP")


class Result(NamedTuple):
    outcome: str
    log: str


class Ending(NamedTuple):
    output: str
    status: int | None  # None if it had to be stopped

    def unfinished(self) -> str:
        return "TIMEOUT" if self.status is None else "CRASH"


@dataclass
class Device:
    """The chip or the model, with the settings of one try."""
    options: list[str]
    environment: dict[str, str]
    seconds: float

    def with_settings(self, **variables: str) -> "Device":
        return Device(self.options, self.environment | variables, self.seconds)

    def run(self, *command: str | Path) -> Ending:
        """Output goes through a file, which a process that the kernel will not let go of cannot keep us waiting on."""
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            process = subprocess.Popen([BIN / "ivy-run", *self.options, *command], env=self.environment,
                                       stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True)
            try:
                process.wait(self.seconds)
            except subprocess.TimeoutExpired:
                pass
            finally:
                if process.returncode is None:
                    os.killpg(process.pid, signal.SIGKILL)
            output.seek(0)
            return Ending(re.sub(r"^ivy-run: .*Mesa.*\n", "", output.read(), flags=re.M), process.returncode)


class Suite:
    """A program with named cases."""
    uses_driver = True

    def __init__(self, name: str) -> None:
        self.name = name

    def run(self, device: Device, case: str = "*") -> dict[str, Result]:
        raise NotImplementedError


class HardwareSuite(Suite):
    uses_driver = False

    def __init__(self, program: str, allow_hangs: bool) -> None:
        super().__init__(program)
        self.command = [str(PRIVATE / program)] + ["--allow-hangs"] * allow_hangs

    def run(self, device: Device, case: str = "*") -> dict[str, Result]:
        ending = device.run(*self.command, "--run-subtest", case)
        return {name: Result(outcome or ending.unfinished(), log)
                for name, log, outcome in IGT_CASE.findall(ending.output)}


class DriverSuite(Suite):
    def __init__(self, program: str) -> None:
        super().__init__(program.removeprefix("tests/").removesuffix("_test"))
        self.path = PRIVATE / program

    def run(self, device: Device, case: str = "*") -> dict[str, Result]:
        ending = device.with_settings(CMOCKA_MESSAGE_OUTPUT="subunit", CMOCKA_TEST_FILTER=case).run(self.path)
        results: dict[str, Result] = {}
        for name, log in CMOCKA_CASE.findall(ending.output):
            verdict = re.search(rf"^(success|skip|failure|error): {re.escape(name)}\b", log, re.M)
            outcome = "HANG" if HANG.search(log) else CMOCKA_OUTCOMES[verdict[1]] if verdict else ending.unfinished()
            # One function may run in several kinds of context.
            if name not in results or results[name].outcome in GOOD:
                results[name] = Result(outcome, log)
        return results


class Demo(Suite):
    """The first picture, which is the model's, is the one that the others must match."""
    reference = b""

    def run(self, device: Device, case: str = "*") -> dict[str, Result]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "demo.pam")
            ending = device.run(BIN / "ivy-demo", "--size", DEMO_SIZE, path)
            if HANG.search(ending.output):
                return {"picture": Result("HANG", ending.output)}
            if ending.status != 0:
                return {"picture": Result("FAIL" if ending.status == 1 else ending.unfinished(), ending.output)}
            picture = path.read_bytes().partition(b"ENDHDR\n")[2]
        self.reference = self.reference or picture
        strays = {i // 4 for i, (a, b) in enumerate(zip(picture, self.reference)) if abs(a - b) > DEMO_TOLERANCE}
        pixels = len(picture) // 4
        return {"picture": Result("SUCCESS" if len(strays) <= DEMO_STRAY_PIXELS * pixels else "FAIL",
                                  f"{len(strays)} of {pixels} pixels differ by over {DEMO_TOLERANCE} of 255\n")}


@dataclass
class Case:
    name: str
    model: Result
    chip: Result
    notes: list[str] = field(default_factory=list)
    cure: str = ""

    def differs(self) -> bool:
        """A test may skip on either side, for what the machine lacks."""
        return self.chip.outcome not in GOOD or self.model.outcome not in GOOD


class Check:
    def __init__(self, chip: Device, model: Device, dumps: Path) -> None:
        self.chip, self.model, self.dumps = chip, model, dumps
        self.cases: list[Case] = []
        self.cures: list[tuple[str, str]] = []
        self.searches = 0

    def run(self, suite: Suite) -> None:
        expected, found = suite.run(self.model), suite.run(self.chip)
        if not expected:
            nothing = Result("CRASH", "The program ran no test.\n")
            self.cases.append(Case(suite.name, nothing, next(iter(found.values()), nothing)))
        for name, on_model in expected.items():
            case = Case(f"{suite.name}@{name}", on_model, found.get(name, Result("NOT RUN", "")))
            self.cases.append(case)
            if case.chip.outcome not in GOOD:
                self.look_into(suite, name, case)

    def alone(self, suite: Suite, name: str, **variables: str) -> Result:
        return suite.run(self.chip.with_settings(**variables), name).get(name, Result("CRASH", ""))

    def look_into(self, suite: Suite, name: str, case: Case) -> None:
        """An earlier case of its program may have crashed, or got the process banned from the GPU."""
        first, again = case.chip, self.alone(suite, name)
        if again.outcome in GOOD and first.outcome != "NOT RUN":
            case.notes.append("It passes when run alone, so it depends on timing or on an earlier test.")
            return
        case.chip = again
        if again.outcome in GOOD or case.model.outcome not in GOOD:
            return
        if not suite.uses_driver:
            case.notes.append("This test asks the chip without the driver, so no switch applies: "
                              "the model, and whatever ivy builds on that answer, is wrong.")
            return
        print(f"  {case.name}: {again.outcome}; looking for a cure", file=sys.stderr)
        self.searches += 1
        if again.outcome == "HANG" and self.searches <= FULL_SEARCHES:
            log = self.alone(suite, name, IVY_DUMP_DIR=str(self.dumps)).log
            case.notes += [f"The batch that hung is {place}" for place in re.findall("decoded in .*", log)[:1]]
        case.cure = self.find_cure(suite, name)

    def find_cure(self, suite: Suite, name: str) -> str:
        def cures(setting: tuple[str, str]) -> bool:
            variable, value = setting
            words = f"errors,{value}" if variable == "IVY_DEBUG" else value
            return self.alone(suite, name, **{variable: words}).outcome == "SUCCESS"

        tries = list(self.cures)
        if self.searches <= FULL_SEARCHES:
            together = ",".join(switch for switch in SWITCHES if switch != "no8")
            tries += [("IVY_DEBUG", words) for words in [*SWITCHES, together] if ("IVY_DEBUG", words) not in tries]
        cure = next((each for each in tries if cures(each)), None)
        if cure == ("IVY_DEBUG", "noopt") and cure not in self.cures:
            skips = [("IVY_SKIP_PASSES", each) for each in pass_names()]
            cure = next((each for each in skips if cures(each)), cure)
        if cure and cure not in self.cures:
            self.cures.append(cure)
        return "=".join(cure) if cure else "none found"


def pass_names() -> list[str]:
    """The compiler lists them when it is given an unknown one."""
    with tempfile.NamedTemporaryFile("w", suffix=".frag") as shader:
        print("void main() {}", file=shader, flush=True)
        answer = subprocess.run([BIN / "ivyc", shader.name], env=os.environ | {"IVY_SKIP_PASSES": "?"}, text=True,
                                capture_output=True)
    return "".join(re.findall("there are(.*)", answer.stderr)).split()


def indented(text: str) -> str:
    return "".join(f"    {line}\n" for line in text.splitlines()[-40:])


def write_report(out: TextIO, cases: list[Case], machine: str) -> None:
    different = [case for case in cases if case.differs()]
    counts = Counter(case.chip.outcome for case in cases)
    device = "a model that stands in for the chip" if IS_STAND_IN else "the chip"
    print(f"# ivy's check\n\n{len(cases)} tests on {device}, Linux {platform.release()}: "
          f"{', '.join(f'{count} {outcome}' for outcome, count in counts.most_common())}.\n", file=out)
    print(indented(machine), file=out)
    print(f"## Differences: {len(different)}\n", file=out)
    print("| Test | Chip | Model | Cured by |\n|---|---|---|---|" if different else "None.", file=out)
    for case in different:
        print(f"| {case.name} | {case.chip.outcome} | {case.model.outcome} | {case.cure} |", file=out)
    for case in different:
        print(f"\n### {case.name}\n", *(f"{note}\n" for note in case.notes), sep="\n", file=out)
        print(indented(case.chip.log if case.chip.outcome not in GOOD else case.model.log), end="", file=out)
    print("\n## The rest\n\n| Test | Chip |\n|---|---|", file=out)
    for case in cases:
        if not case.differs():
            print(f"| {case.name} | {case.chip.outcome} |", file=out)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("-o", "--output", type=argparse.FileType("w", errors="replace"), default="ivy-report.md",
                        metavar="FILE", help="the report, in Markdown; ivy-report.md by default, - for standard output")
    parser.add_argument("--only", action="append", metavar="PATTERN",
                        help="run only the programs that match, such as 'igt/*', demo or gl/draw; may be repeated")
    parser.add_argument("--allow-hangs", action="store_true", help="also hang the GPU on purpose, to test recovery")
    parser.add_argument("--timeout", type=float, default=300, metavar="SECONDS",
                        help="after which a program is stopped; 300 by default")
    arguments = parser.parse_args()
    suites: list[Suite] = [HardwareSuite(each, arguments.allow_hangs) for each in PROGRAMS if each.startswith("igt/")]
    suites += [Demo("demo"), *(DriverSuite(each) for each in PROGRAMS if not each.startswith("igt/"))]
    arguments.suites = [suite for suite in suites
                        if any(fnmatchcase(suite.name, pattern) for pattern in arguments.only or ["*"])]
    if not arguments.suites:
        parser.error(f"--only matches none of {', '.join(suite.name for suite in suites)}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    # Both sides compile afresh, with no switches but the one that makes a hang heard.
    environment = {name: value for name, value in os.environ.items()
                   if name == "IVY_MODEL" or not name.startswith(("IVY_", "MESA_"))}
    environment |= {"IVY_CACHE": "0", "IVY_DEBUG": "errors"}
    chip = Device(["--device", "model" if IS_STAND_IN else "hardware"], environment, arguments.timeout)

    info = subprocess.run([BIN / "ivy-info"], env=environment, text=True, errors="replace", stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    machine = info.stdout.partition("Disk cache")[0]
    if info.returncode:
        print(f"# ivy's check\n\nThere is no usable Ivy Bridge.\n\n{indented(machine)}", file=arguments.output)
        print(f"{machine}ivy-check: there is no usable Ivy Bridge; to try this command on the model, run it under "
              "ivy-run --device model", file=sys.stderr)
        return STATUS_NO_CHIP

    like_the_chip = f"gt={1 if 'GT1' in machine else 2},swizzle={'on' if 'swizzling: on' in machine else 'off'}"
    model = Device(["--device", "model"], environment | {"IVY_MODEL": like_the_chip}, arguments.timeout)
    beside = Path.cwd() if arguments.output is sys.stdout else Path(arguments.output.name).resolve().parent
    check = Check(chip, model, beside / "ivy-report-dumps")
    try:
        for suite in arguments.suites:
            print(f"running {suite.name}", file=sys.stderr)
            check.run(suite)
    finally:
        write_report(arguments.output, check.cases, machine)
    different = sum(case.differs() for case in check.cases)
    print(f"{len(check.cases)} tests, {different} differences: see {arguments.output.name}", file=sys.stderr)
    return STATUS_DIFFERENT if different else STATUS_SAME


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
