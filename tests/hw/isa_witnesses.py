#!/usr/bin/env python3
"""Checks ivy's instruction set tables against other people's.

  isa_witnesses.py ISA_LIST encodings FOLDER      Mesa's assembler tests: NAME.asm beside NAME.expected
  isa_witnesses.py ISA_LIST crocus IVY_RUN PATH... crocus's kernels for these programs, as it prints them
  isa_witnesses.py ISA_LIST igt IVYC PATH...       ivy's kernels for these programs, read by intel-gen4disasm

A table that both the compiler and the model read would share its errors; these sources do not share it.
"""
import os
import re
import struct
import subprocess
import sys
import sysconfig
import tempfile
from collections import namedtuple
from pathlib import Path

Instruction = namedtuple("Instruction", "full again compact text")
BRANCHES = re.compile(r"\b(if|else|endif|while|break|cont|halt)\(")
HEX_LINE = re.compile(r"\b((?:[0-9a-f]{2} ){8,16}) *(.*)")
RUNNER = f"/usr/lib/{sysconfig.get_config_var('MULTIARCH')}/piglit/bin/shader_runner"
problems = []


def expect(holds, *details):
    if not holds:
        problems.append("\n    ".join(details))


def list_kernels(tool, kernels):
    """Each kernel's instructions and faults. A kernel is a list of hexadecimal strings."""
    output = subprocess.run([tool], input="".join("".join(kernel) + "\n" for kernel in kernels),
                            text=True, capture_output=True, check=True).stdout
    for part in output.split("\nend\n")[:-1]:
        lines = part.splitlines()
        yield ([Instruction(*line.split("\t")) for line in lines if "\t" in line],
               [line for line in lines if line.startswith("fault")])


def words(text):
    """An instruction's words, less what the two disassemblers are free to put differently."""
    text = re.sub(r"/\*.*?\*/|;| compacted", "", text)
    text = re.sub(r"([JU]IP:) +\S+", r"\1", text)
    text = re.sub(r"(data|const|gateway) MsgDesc: .*?mlen|typed .*?mlen", r"\1 mlen", text)
    text = re.sub(r"(a0<0,1,0>UD) +0x\w+ +(?=\w+ MsgDesc)", r"\1 ", text)  # the same bits again, as a number
    return text.replace("MsgDesc: offset", "MsgDesc:").split()


def jumps(lines):
    """The distances that the labels of an assembly file stand for, by instruction."""
    labels, count = {}, 0
    for line in lines:
        if line.endswith(":"):
            labels[line[:-1]] = count
        else:
            count += 1
    instructions = [line for line in lines if not line.endswith(":")]
    return [[2 * (labels[name] - i) for name in re.findall(r"LABEL\d+", line)] for i, line in enumerate(instructions)]


def check_encodings(tool, folder):
    count = 0
    for source in sorted(Path(folder).glob("*.asm")):
        lines = [line.strip() for line in re.sub(r"\n +(?=\w+ MsgDesc)", " ", source.read_text()).splitlines()]
        lines = [line for line in lines if line]
        encodings = source.with_suffix(".expected").read_text().replace(" ", "").split()
        [(listed, _)] = list_kernels(tool, [encodings])
        texts = [line for line in lines if not line.endswith(":")]
        expect(len(texts) == len(listed) == len(encodings), f"{source.name}: the counts differ")
        for text, distances, encoding, ours in zip(texts, jumps(lines), encodings, listed):
            expect(words(text) == words(ours.text), "the text differs", text, ours.text)
            expect(distances == [int(n) for n in re.findall(r"IP: (-?\d+)", ours.text)], "jumps", text, ours.text)
            expect(ours.again == encoding, "the bytes differ", text, encoding, ours.again)
            count += 1
    return count


def programs_in(paths):
    return [program for path in map(Path, paths)
            for program in (sorted(path.rglob("*.shader_test")) if path.is_dir() else [path])]


def check_crocus(tool, ivy_run, *paths):
    environment = {**os.environ, "INTEL_DEBUG": "vs,gs,fs,hex", "MESA_SHADER_CACHE_DISABLE": "true",
                   "PIGLIT_PLATFORM": "surfaceless_egl"}
    dump = subprocess.run([ivy_run, "--device", "model", "--driver", "crocus", RUNNER, *programs_in(paths), "-auto",
                           "-fbo"], env=environment, text=True, errors="replace", capture_output=True).stderr
    parts = re.sub(r"\n +(?=\w+ MsgDesc)", " ", dump).split("Native code for")[1:]
    kernels = [[(code.replace(" ", ""), text) for code, text in HEX_LINE.findall(part)] for part in parts]
    for kernel, (listed, faults) in zip(kernels, list_kernels(tool, [[code for code, _ in k] for k in kernels])):
        problems.extend(faults)
        for (code, text), ours in zip(kernel, listed):
            expect(words(text) == words(ours.text), "the text differs", text, ours.text)
            # crocus judges a branch by its distances from before compaction, and Mesa 25's leaves a float 0 long.
            if len(code) == 16 or not (BRANCHES.search(text) or " 0x0F " in text):
                expect(ours.compact == (code if len(code) == 16 else "-"), "compaction", text, code, ours.compact)
    return sum(map(len, kernels))


def igt_words(text):
    """What intel-gen4disasm can say of an instruction, from its text or from ours."""
    operation, operands, options = re.match(r"(.*?\(\d+\))(.*)\{(.*)\}", re.sub(r"/\*.*?\*/", "", text)).groups()
    operation = re.sub(r"(f\d)\.0", r"\1", operation).replace(".z.", ".e.").replace(".nz.", ".ne.")
    operands = re.sub(r"null\S*", "null", operands).replace("Vector Float", "VF")
    operands = re.sub(r"<([04])>(?=[.A-Z])", r"<\1,4,1>", operands) if "align16" in options else operands
    found = re.sub(r"0x\w+VF", "VF", operands).split()
    if BRANCHES.search(operation):
        found = re.findall(r"-?\d+", operands)[:1 if re.search("else|endif|while", operation) else 2]
        found = found if "JIP" in operands else found[::-1]  # it prints UIP first
    elif "send" in operation:
        found = found[:2] + re.findall(r"[mr]len \d+", operands)
    elif "mad" in operation:  # it prints every source with one region, and replication as a swizzle
        operation = re.sub(r"f[01](\.1)?", "f", operation)  # it looks for the flag where two sources have it
        found = found[:1] + [re.sub(r"\.0$", "", source.split("<")[0]) for source in found[1:]]
    found = [re.sub(r"^0x(\w+)F$", lambda bits: "%gF" % struct.unpack("f", struct.pack("I", int(bits[1], 16))), word)
             for word in found]
    return operation.split(), found, set(options.replace(",", " ").split()) - {"WE_normal", "1N"}


def compile_programs(ivyc, paths):
    with tempfile.NamedTemporaryFile() as binary:
        for program in programs_in(paths):
            subprocess.run([ivyc, "-o", binary.name, program], check=True, stdout=subprocess.DEVNULL)
            yield [Path(binary.name).read_bytes().hex()]


def check_igt(tool, ivyc, *paths):
    kernels = list_kernels(tool, compile_programs(ivyc, paths))
    listed = list({ours.full: ours for code, _ in kernels for ours in code if ours.text != "nop"}.values())
    with tempfile.NamedTemporaryFile("w") as file:
        for ours in listed:
            print("{ 0x%08x, 0x%08x, 0x%08x, 0x%08x }," % struct.unpack("<4I", bytes.fromhex(ours.full)), file=file)
        file.flush()
        output = subprocess.check_output(["intel-gen4disasm", "-g", "7", file.name], text=True)
    theirs = [" ".join(text.split()) for text in output.split(";")[:-1]]
    expect(len(theirs) == len(listed), "the counts differ")
    known = [(ours, text) for ours, text in zip(listed, theirs) if "invalid opcode" not in text]
    for ours, text in known:
        expect(igt_words(text) == igt_words(ours.text), "the text differs", text, ours.text)
    return len(known)


def main():
    tool, witness, *arguments = sys.argv[1:]
    count = {"encodings": check_encodings, "crocus": check_crocus, "igt": check_igt}[witness](tool, *arguments)
    print(*problems[:50], f"{count} instructions, {len(problems)} disagreements", sep="\n")
    return bool(problems) or not count


if __name__ == "__main__":
    sys.exit(main())
