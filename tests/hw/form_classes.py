"""What ivy may emit though crocus does not, and on whose word.

Each row is one freedom. In the forms that `applies_to` matches, `pattern` is replaced, in ivy's forms and crocus's
alike, and ivy's must then be among crocus's. A row with no pattern allows its forms outright.
`source` is a section of Ivy Bridge's volume 4 part 3 unless it names another volume. `subtest` asks a real chip.

Add a row only for what you have read. Where the manuals are silent, change ivy.
"""
from collections import namedtuple

Class = namedtuple("Class", "name source subtest applies_to pattern replacement", defaults=(".+", ""))

FLOAT_OPS = r"mov|sel|add|mul|mad|dp[234h]|pln|rnd[deuz]|math\.(?!int)\w+"
LOGIC_OPS = r"and|or|xor|not"
ALU_OPS = rf"{FLOAT_OPS}|{LOGIC_OPS}|cmp|frc|lrp|mach|sh[lr]|asr|math\.\w+|bf\w+|fb[hl]|cbit|f\d\dto\d\d"
SAMPLER = r"send .* unit=sampler "
INVALIDATION = r"(state|constant|vf|texture|instruction|scoreboard-stall)\b"


def ops(names):
    return rf"({names}) "


def switch(names, *flushes):
    return rf"switch ({names})\S* before=(idle|" + "".join(rf"(?=\S*\b{flush}[, ])" for flush in flushes) + ")"


INSTRUCTIONS = [
    Class("a result that only sets a flag or waits for a reply", "§3.3.3.3", "gen7_forms@null-destination",
          ops(r"dp[234h]") + r".*dst=null|mov \(1\) align1 nomask dst=null<1>:UD src0=g<0,1,0>:UD$"),
    Class("source modifiers", "§5.6, §6.41", "gen7_forms@modifiers",
          ops(rf"{FLOAT_OPS}|cmp|frc|lrp"), r"(src\d=)[-|]+", r"\1"),
    Class("saturation of floats", "§5.6", "gen7_forms@saturation",
          ops(FLOAT_OPS) + r".*dst=\S+:F ", r" sat"),
    Class("predicates", "§3.4, §5.6", "gen7_forms@predicates",
          ops(rf"{ALU_OPS}|if|while|break|halt"), r" pred=[-+](\.\w+h)?"),
    Class("any of the four flags", "§3.3.3.6, §5.2.4.2", "gen7_forms@flag-registers", "", r" flag=other"),
    Class("conditions", "§3.6, §5.6", "gen7_forms@conditions",
          ops(r"cmp|sel|add|mul|mad|dp[234h]") + rf"|({LOGIC_OPS}) .*cond=equality", r" cond=(equality|order)"),
    Class("swizzles and write masks", "§3.3.7", "gen7_forms@swizzles",
          ops(ALU_OPS) + r"(?!.*:DF)", r"(?<!acc<4>)\.(swizzle|mask)"),
    Class("dependency control", "§3.7", "gen7_eu@dependency-chain", ops(ALU_OPS), r" nodd(clr|chk)"),
    Class("one or two integers, in registers, flags or the address", "§3.3.3, §3.3.5", "gen7_forms@scalars",
          ops(rf"mov|add|mul|fbl|sh[lr]|{LOGIC_OPS}") + r"\([12]\) align1 nomask( \w+=(imm|[gfa]<\S+):U?[DW])+$"),
    Class("packed, scalar and immediate dwords", "§3.3.6, §3.3.9", "gen7_forms@operands", ops(ALU_OPS),
          r"(src\d=[-|]*)(g<8,8,1>|g(?:\[a\])?<0,1,0>|g<[04]>\+?|imm)(?=:(F|D|UD)\b)|(src\d=)imm(?=:VF)",
          r"\1\4dwords"),
    Class("signed and unsigned dwords", "§3.3.8, §6.28, §6.41.9", "gen7_forms@signedness",
          ops(rf"mov|sel|add|mul|cmp|sh[lr]|asr|fbh|math\.int\w+|{LOGIC_OPS}"), r":UD\b", ":D"),
    Class("NoMask", "§3.4, §5.2.3", "gen7_forms@no-mask", ops(rf"mov|add|mul|sh[lr]|{LOGIC_OPS}"), r" nomask"),
    Class("eight or sixteen lanes, in any quarter or half", "§3.3.9, §5.2.3", "gen7_forms@halves",
          ops(ALU_OPS) + r"(?!.*(:DF|acc))", r"\((16|8)\) (align16?)( group=(8|16|24))?", r"(8) \2"),
    Class("doubles: unmasked, from any pair of dwords", "§3.3.9", "gen7_forms@doubles",
          ops(r"mov|sel|add|mul|mad|cmp") + r"\(8\).*:DF",
          r" nomask|(?<=\d=)g<((8,8,1|4,4,1|0,2,1|0|4)>\+?(\.swizzle)?(?=:DF)|[12],2,0>\+?)"),
    Class("the words of any four doubles", "§3.3.9, §5.2.3", "gen7_forms@doubles", r"mov \(4\) ", r" group=\d+"),
    Class("words from a scalar, or from the middle of a register", "§3.3.6, §3.3.9", "gen7_forms@words",
          r"mov \((8|16)\) align1 (group=\d+ )?dst=g<1>:(D|UW) src0=g<(0,1,0|8,8,1)>\+?:UW$"),
    Class("words that are each read twice", "§3.3.6, §3.3.9", "gen7_forms@words",
          r"add \((8|16)\) align1 (nomask )?dst=g<1>:UW src0=g<1,2,0>\+:UW src1=imm:V$"),
    Class("halves from signed words", "§6.26", "gen7_eu@conversions", ops("f16to32"), r"\+?:U?W$", ":W"),
    Class("jumps and padding", "§6.34, §6.44", "gen7_forms@jumps", r"nop$|jmpi \(1\) align1 nomask .*src1=imm:D$"),
]

MESSAGES = [
    Class("any type of dword for a response, masked or whole", "§6.56", "gen7_draw@vertex-texture",
          r"send \(8\) align16 ", r"(dst=\S+>)(\.mask)?:(U?D|F) ", r"\1:F "),
    Class("a sampler's header and last parameters are optional", "SNB 4.1 §2.12.1.3", "gen7_messages@sample-indirect",
          SAMPLER, r"( group=(?:8|16))?( dst=.*?)( header)? mlen=([1-9]|1[01]) ", r"\2 "),
    Class("a descriptor in the address register", "§6.56", "gen7_messages@sample-indirect",
          r"send .* unit=(sampler|data|render) indirect$"),
    Class("interleaved URB messages of any length and offset", "IVB 4.2 §2.4.2, §2.4.3", "gen7_draw@geometry-kernel",
          r"send .* unit=urb .*interleave ", r"per-slot |mlen=([3579]|1[135]) "),
    Class("spills by OWord block messages, masked or not", "SNB 4.1 §3.9.3", "gen7_messages@scratch-blocks",
          r"send .* unit=data type=[08] control=[23] stateless header "),
    Class("scratch by dword-scattered messages", "SNB 4.1 §3.9.2, §3.9.7", "gen7_messages@scratch-scattered",
          r"send .* unit=data type=(3|11) control=[23] stateless header "),
    Class("a target's header, extra planes and predicate are optional", "§6.56; SNB 4.1 §3.9.9.3",
          "gen7_messages@target-pair",
          r"sendc .* unit=render .*type=12 ", r"( header)? mlen=\d+| pred=\+(?= )"),
]

COMMANDS = [
    Class("any topology with any kind of draw", "SNB 2.1 §2.5.1", "gen7_switches@topologies",
          r"3DPRIMITIVE topology=\d+ \w", r" topology=\d+"),
    Class("any caches in one PIPE_CONTROL, within W1 to W8", "SNB 2.1 §1.7.3.3, §1.7.4", "gen7_switches@pipe-controls",
          r"PIPE_CONTROL ", rf"(?<==)({INVALIDATION},?)+|,{INVALIDATION}|(?<==)(\w+-flush,)+(?=write,cs-stall)"),
    Class("pipelined state needs no flush", "IVB 1.1 §5.1.5, §5.2.3", "gen7_switches@stream-output",
          switch("stream-output|tessellation")),
    Class("pipelines change within a batch, after the flushes of W20", "IVB 1.1 §3.8.1", "gen7_switches@pipelines",
          switch("pipeline|push-allocation", "depth-flush", "dc-flush", "rt-flush", "cs-stall")),
    Class("a predicate from an immediate, or plainly false", "IVB 1.3 §1.1.16.1, §1.2.26", "gen7_draw@indirect",
          r"MI_LOAD_REGISTER_IMM register=0x2400$|MI_PREDICATE operation=0x81$"),
    Class("the counters of the tessellation stages", "IVB 1.3 §1.1.15.4, §1.1.15.5", "gen7_draw@tessellation-counters",
          r"MI_STORE_REGISTER_MEM register=0x230[048c]$"),
    Class("the size of a dispatch reads back", "IVB 1.3 §1.1.18.1", "gen7_switches@dispatch-size",
          r"MI_STORE_REGISTER_MEM register=0x250[048]$"),
    Class("the offsets of all four stream buffers", "IVB 1.3 §1.1.15.15", "gen7_switches@stream-offsets",
          r"MI_(LOAD|STORE)_REGISTER_\w+ register=0x528[48c]$"),
]

CLASSES = INSTRUCTIONS + MESSAGES + COMMANDS
