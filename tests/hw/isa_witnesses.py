#!/usr/bin/env python3
"""Checks ivy's instruction set tables against other people's.

  isa_witnesses.py ISA_LIST encodings FOLDER      Mesa's assembler tests: NAME.asm beside NAME.expected
  isa_witnesses.py ISA_LIST crocus COMMAND...     the kernels that COMMAND makes crocus print
  isa_witnesses.py ISA_LIST igt COMMAND...        the kernels that COMMAND prints, read by intel-gen4disasm

A table that both the compiler and the model read would share its errors; these sources do not share it.
"""
import os
import re
import subprocess
import sys
import tempfile
from collections import namedtuple
from pathlib import Path

Instruction = namedtuple("Instruction", "full again compact text")
BRANCHES = re.compile(r"\b(if|else|endif|while|break|cont|halt)\(")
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


def check_crocus(tool, *command):
    environment = {**os.environ, "INTEL_DEBUG": "vs,gs,fs,hex", "MESA_SHADER_CACHE_DISABLE": "true"}
    dump = subprocess.run(command, env=environment, text=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          check=True).stderr
    kernels = [[(code.replace(" ", ""), text) for code, text in re.findall(r"^((?:[0-9a-f]{2} ){8,16}) *(.*)", part, re.M)]
               for part in re.sub(r"\n +(?=\w+ MsgDesc)", " ", dump).split("Native code for")[1:]]
    for kernel, (listed, faults) in zip(kernels, list_kernels(tool, [[code for code, _ in k] for k in kernels])):
        problems.extend(faults)
        for (code, text), ours in zip(kernel, listed):
            expect(words(text) == words(ours.text), "the text differs", text, ours.text)
            # crocus judges a branch by its distances from before compaction.
            if len(code) == 16 or not BRANCHES.search(text):
                expect(ours.compact == (code if len(code) == 16 else "-"), "compaction differs", text, code, ours.compact)
    return sum(map(len, kernels))


def main():
    tool, witness, *arguments = sys.argv[1:]
    count = {"encodings": check_encodings, "crocus": check_crocus}[witness](tool, *arguments)
    print(*problems[:50], f"{count} instructions, {len(problems)} disagreements", sep="\n")
    return bool(problems) or not count


if __name__ == "__main__":
    sys.exit(main())
