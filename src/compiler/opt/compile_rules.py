#!/usr/bin/env python3
"""Compile files of rules into the tables of rules.h.  Usage: compile_rules.py OPS_H RULES... OUTPUT_C"""
import itertools
import re
import struct
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

MAX_RULES_OF_ONE_OP = 128
MAX_VARIABLES = 6
POSITIONS = ((0,), (1,), (2,), (0, 0), (0, 1), (1, 0), (1, 1))
STATES = ("once", "shared", "opaque", "open")
BARRED_BY = {"->": "0", "=>": "IR_EXACT", "~>": "IR_STRICTNESS"}
CONSTANT_CONDITIONS = {"constant", "power_of_two", "low_bits", "below_16", "float_constant", "positive_constant"}


@dataclass(frozen=True)
class Op:
    sources: int
    commutes: bool
    reads_floats: bool


@dataclass(frozen=True)
class Node:
    name: str
    condition: str = "always"
    children: tuple["Node", ...] = ()

    @property
    def is_literal(self) -> bool:
        return not self.name[0].isalpha()

    @property
    def needs_op(self) -> str | None:
        """The only operation that can stand behind a value that matches."""
        if self.children:
            return self.name
        if self.is_literal or self.condition in CONSTANT_CONDITIONS:
            return "const"
        return {"undefined": "undef", "flip": "system"}.get(self.condition)


@dataclass(frozen=True)
class Rule:
    pattern: Node
    result: Node
    line: int
    section: str
    arrow: str


def read_ops(header: str) -> dict[str, Op]:
    rows = re.findall(r'X\(\w+, "(\w+)", (\d), (\w+), \w+, ([^)]*)\)', header)
    return {name: Op(int(count), bool(re.search("SWAP|EQUAL|COMMUTES|MINMAX", properties)), kind == "FLOAT")
            for name, count, kind, properties in rows}


def parse_node(tokens: list[str], ops: dict[str, Op]) -> Node:
    name, _, condition = tokens.pop(0).partition(":")
    children = []
    if tokens and tokens[0] == "(":
        while tokens.pop(0) != ")":
            children.append(parse_node(tokens, ops))
        if name not in ops or ops[name].sources != len(children):
            raise ValueError(f"{name} is no operation of {len(children)} sources")
    return Node(name, condition or "always", tuple(children))


def parse(text: str, ops: dict[str, Op]) -> Node:
    tokens = re.findall(r"[(),]|[^(),\s]+", text)
    node = parse_node(tokens, ops)
    if tokens:
        raise ValueError(f"unexpected {tokens[0]}")
    return node


def expand_braces(line: str) -> Iterator[str]:
    pieces = re.split(r"[{}]", line)
    for choices in zip(*(piece.split(",") for piece in pieces[1::2]), strict=True) if len(pieces) > 1 else [()]:
        yield "".join(text + choice for text, choice in zip(pieces[::2], (*choices, "")))


def orders(node: Node, ops: dict[str, Op]) -> Iterator[Node]:
    for children in itertools.product(*(orders(child, ops) for child in node.children)):
        yield replace(node, children=children)
        if children and ops[node.name].commutes:
            yield replace(node, children=(children[1], children[0], *children[2:]))


def can_occur(node: Node, ops: dict[str, Op]) -> bool:
    """The builder puts the constant of a commutative operation last."""
    if node.children and ops[node.name].commutes and node.children[0].needs_op == "const":
        return node.children[1].needs_op == "const"
    return all(can_occur(child, ops) for child in node.children)


def encode(node: Node, ops: dict[str, Op], variables: list[str], in_float: bool = False) -> list[str]:
    condition = "RULE_" + node.condition.upper()
    if node.children:
        rows = [f"{{ RULE_OP, {condition}, IR_{node.name.upper()} }}"]
        for child in node.children:
            rows += encode(child, ops, variables, ops[node.name].reads_floats)
        return rows
    if node.is_literal:
        bits = struct.unpack("I", struct.pack("f", float(node.name)))[0] if "." in node.name else int(node.name, 0)
        return [f"{{ {'RULE_FLOAT' if in_float else 'RULE_BITS'}, {condition}, {bits & 0xffffffff:#x} }}"]
    kind = "RULE_BOUND" if node.name in variables else "RULE_BIND"
    if node.name not in variables:
        variables.append(node.name)
    return [f"{{ {kind}, {condition}, {variables.index(node.name)} }}"]


def rules_of_line(text: str, number: int, section: str, ops: dict[str, Op]) -> Iterator[Rule]:
    left, arrow, right = re.split(r" ([-=~]>) ", text)
    result = parse(right, ops)
    seen = set()
    for pattern in orders(parse(left, ops), ops):
        variables: list[str] = []
        shape = tuple(encode(pattern, ops, variables))
        if len(variables) > MAX_VARIABLES or any("RULE_BIND" in row for row in encode(result, ops, variables)):
            raise ValueError("too many variables, or one that the pattern lacks")
        if shape not in seen and can_occur(pattern, ops):
            seen.add(shape)
            yield Rule(pattern, result, number, section, arrow)


def read_rules(path: Path, ops: dict[str, Op]) -> list[Rule]:
    rules: list[Rule] = []
    section = ""
    for number, line in enumerate(path.read_text().splitlines(), 1):
        line = line.partition("#")[0].strip()
        try:
            if line.startswith("["):
                section = line.strip("[]").replace("-", "_").upper()
            elif line:
                for text in expand_braces(line):
                    rules += rules_of_line(text, number, section, ops)
        except (ValueError, IndexError) as error:
            sys.exit(f"{path}:{number}: error: {error}")
    return rules


def node_at(pattern: Node, position: tuple[int, ...]) -> Node | None:
    for child in position:
        if child >= len(pattern.children):
            return None
        pattern = pattern.children[child]
    return pattern


def fits_state(node: Node, state: str) -> bool:
    if state in ("once", "shared"):
        wants_once = node.condition in ("once", "absorbs_saturate", "ends_in_product")
        return node.condition != "uniform" and node.needs_op != "const" and not (wants_once and state == "shared")
    return node.condition not in ("varying", "computed") and (state == "open" or not node.children)


def rule_set(nodes: list[Node | None], fits: Callable[[Node, str], bool], what: str) -> str:
    mask = sum(1 << n for n, node in enumerate(nodes) if node is None or fits(node, what))
    return f"{{ {{ {mask & (1 << 64) - 1:#x}, {mask >> 64:#x} }} }}"


def fits_op(node: Node, op: str) -> bool:
    if op == "nop":
        return fits_op(node, "const") and node.name not in ("0", "0.0", "-0.0", "1.0", "-1.0")
    return node.needs_op in (None, op)


def find_twins(pattern: Node) -> tuple[int, int]:
    nodes = [node_at(pattern, position) for position in POSITIONS]
    for (i, a), (j, b) in itertools.combinations(enumerate(nodes), 2):
        if a and b and a.name == b.name and not a.children and not a.is_literal:
            return i, j
    return 0, 0


def braced(rows: Iterable[str]) -> str:
    return "{ " + ", ".join(rows) + " }"


def tables(all_rules: list[Rule], ops: dict[str, Op]) -> dict[str, list[str]]:
    nodes: list[str] = []
    rules: list[str] = []
    filters: list[str] = []
    roots, root_of = ["{ 0 }"], []
    for root in dict.fromkeys(rule.pattern.name for rule in all_rules):
        group = [rule for rule in all_rules if rule.pattern.name == root]
        if len(group) > MAX_RULES_OF_ONE_OP:
            sys.exit(f"error: {root} has {len(group)} rules, counting each order")
        positions = [[node_at(rule.pattern, position) for rule in group] for position in POSITIONS]
        named = sorted({node.needs_op for position in positions for node in position if node and node.needs_op})
        named += ["nop"] if "const" in named else []
        columns = ", ".join(f"[IR_{op.upper()}] = {n + 1}" for n, op in enumerate(named)) or "0"
        by_state = braced(braced(rule_set(position, fits_state, state) for state in STATES) for position in positions)
        root_of.append(f"[IR_{root.upper()}] = {len(roots)}")
        roots.append(f"{{ {len(rules)}, {len(filters)}, {{ {columns} }}, {by_state} }}")
        filters += [braced(rule_set(position, fits_op, op) for position in positions) for op in ("", *named)]
        for rule in group:
            variables: list[str] = []
            pattern = encode(rule.pattern, ops, variables)
            owner = rule.section.removesuffix("_EARLY")
            rules.append(f"{{ {len(nodes)}, {len(nodes) + len(pattern)}, {rule.line}, IR_PASS_{owner}, "
                         f"{BARRED_BY[rule.arrow]}, {int(owner != rule.section)}, "
                         f"{braced(map(str, find_twins(rule.pattern)))} }}")
            nodes += pattern + encode(rule.result, ops, variables)
    return {"struct rule_node rule_nodes[]": nodes, "struct rule rules[]": rules,
            "struct rule_root rule_roots[]": roots, "uint8_t rule_root_of[IR_OP_COUNT]": root_of,
            "struct rule_set rule_filters[][RULE_POSITIONS]": filters}


def main() -> None:
    header, *sources, output = map(Path, sys.argv[1:])
    ops = read_ops(header.read_text())
    lines = ["/* Generated by compile_rules.py. */", '#include "compiler/opt/rules.h"']
    for declaration, rows in tables([rule for path in sources for rule in read_rules(path, ops)], ops).items():
        lines += ["", f"const {declaration} = {{", *(f"    {row}," for row in rows), "};"]
    output.write_text("\n".join([*lines, "", "const unsigned rule_count = ARRAY_SIZE(rules);", ""]))


if __name__ == "__main__":
    main()
