/* What ivy emits on the manual's word alone: a subtest for each class of tests/hw/form_classes.py that needs one.
 *
 * Most try one freedom on every operation that takes it, and compare the result with that of plain instructions.
 */
#include "lib/lanes.h"

static const struct operation {
    uint8_t opcode, math, sources;
    bool align16, saturates;
} float_operations[] = {
    { ISA_MOV, 0, 1, false, true },
    { ISA_ADD, 0, 2, false, true },
    { ISA_MUL, 0, 2, false, true },
    { ISA_SEL, ISA_COND_GE, 2, false, true },
    { ISA_RNDD, 0, 1, false, true },
    { ISA_RNDE, 0, 1, false, true },
    { ISA_RNDZ, 0, 1, false, true },
    { ISA_FRC, 0, 1, false, false },
    { ISA_DP2, 0, 2, true, true },
    { ISA_DP3, 0, 2, true, true },
    { ISA_DP4, 0, 2, true, true },
    { ISA_DPH, 0, 2, true, true },
    { ISA_MAD, 0, 3, true, true },
    { ISA_MATH, ISA_MATH_INV, 1, false, true },
    { ISA_MATH, ISA_MATH_EXP, 1, false, true },
    { ISA_MATH, ISA_MATH_SIN, 1, false, true },
    { ISA_MATH, ISA_MATH_COS, 1, false, true },
};

#define foreach_operation(op) \
    for (const struct operation *op = float_operations; op < float_operations + ARRAY_SIZE(float_operations); op++)

/* From g2, g3 and g4. */
static struct isa_inst
apply(const struct operation *op, unsigned to)
{
    struct isa_inst inst = { op->opcode, 8, .math = op->math, .align16 = op->align16 };

    inst.dst = op->align16 ? isa_vec4(to, ISA_F, 0xf) : F(to);
    for (unsigned i = 0; i < op->sources; i++)
        inst.src[i] = op->align16 ? VEC4(2 + i, ISA_F) : F(2 + i);
    return inst;
}

static struct operation
in_align16(const struct operation *op)
{
    return (struct operation){ op->opcode, op->math, op->sources, true };
}

/* The code must leave the same bits in g10 and g11. Lanes 1 and 2 have the larger value in g2. */
#define AGREE(...)                                                    \
    TRY(CODE(MOV(F(10), IMM_F(9)), MOV(F(11), IMM_F(9)), __VA_ARGS__, \
             OP(XOR, 8, .dst = UD(124), .src = { UD(10), UD(11) })),  \
        { FLOATS(-1.25f, 0.375f, 2.5f, -0.5f), FLOATS(0.75f, -2, 0.25f, 3), FLOATS(0.5f, -1, 4, -0.125f) })
#define G2_IS_LARGER(...) OP(CMP, 8, .condition = ISA_COND_G, .dst = F(12), .src = { F(2), F(3) }, __VA_ARGS__)

static void
modifiers(void)
{
    foreach_operation(op)
    {
        for (unsigned i = 0; i < 3 * op->sources; i++) {
            struct isa_inst direct = apply(op, 10), plain = apply(op, 11);
            unsigned s = i / 3, how = 1 + i % 3;

            direct.src[s].negate = how & 1;
            direct.src[s].abs = how & 2;
            plain.src[s].nr = 12;
            AGREE(direct, OP(AND, 8, .dst = UD(12), .src = { UD(2 + s), isa_imm(ISA_UD, ~0u >> (how >> 1)) }),
                  OP(XOR, 8, .dst = UD(12), .src = { UD(12), isa_imm(ISA_UD, how << 31) }), plain);
        }
    }
}

static void
saturation(void)
{
    foreach_operation(op)
    {
        struct isa_inst direct = apply(op, 10);

        direct.saturate = true;
        if (op->saturates)
            AGREE(direct, apply(op, 12), OP(MOV, 8, .saturate = true, .dst = F(11), .src = { F(12) }));
    }
}

static void
predicates(void)
{
    foreach_operation(op)
    {
        for (unsigned inverse = 0; inverse < 2 && op->opcode != ISA_SEL; inverse++) {
            struct isa_inst direct = apply(op, 10);

            direct.predicate = ISA_PRED_NORMAL;
            direct.predicate_inverse = inverse;
            AGREE(G2_IS_LARGER(), direct, apply(op, 12),
                  OP(SEL, 8, WHEN, .predicate_inverse = inverse, .dst = F(11), .src = { F(12), F(11) }));
        }
    }
}

/* Four conditions are live at once, and one is turned over as a register. */
static void
flag_registers(void)
{
#define IS(lane) OP(CMP, 8, .condition = ISA_COND_Z, .flag = lane, .dst = D(10), .src = { D(2), INT(lane) })
#define MARK(lane) OP(MOV, 8, WHEN, .flag = lane, .dst = D(124 + lane), .src = { INT(1) })
    struct isa_operand source = { ISA_ARF, ISA_UW, ISA_ARF_FLAG + 1, 2, 0, 1, 0 }, target = source;

    target.hstride = 1;
    TRY(CODE(IS(0), IS(1), IS(2), IS(3), OP(NOT, 1, .no_mask = true, .dst = target, .src = { source }), MARK(0),
             MARK(1), MARK(2), MARK(3)),
        { INTS(0, 1, 2, 3) }, { INTS(1, 0, 0, 0), INTS(0, 1, 0, 0), INTS(0, 0, 1, 0), INTS(1, 1, 1, 0) });
}

static void
conditions(void)
{
    foreach_operation(op)
    {
        for (unsigned condition = ISA_COND_Z; condition <= ISA_COND_LE && !op->math; condition++) {
            struct isa_inst direct = apply(op, 12);

            direct.condition = condition;
            AGREE(direct, OP(MOV, 8, WHEN, .dst = F(10), .src = { IMM_F(1) }),
                  OP(CMP, 8, .condition = condition, .dst = F(13), .src = { F(12), IMM_F(0) }),
                  OP(MOV, 8, WHEN, .dst = F(11), .src = { IMM_F(1) }));
        }
    }
}

/* The flag is the same whether or not the result is kept. */
static void
null_destination(void)
{
    foreach_operation(op)
    {
        struct isa_inst kept = apply(op, 12), dropped = kept;

        if (op->math || op->sources == 3 || op->opcode == ISA_SEL)
            continue;
        kept.condition = dropped.condition = ISA_COND_G;
        dropped.dst.file = ISA_ARF;
        dropped.dst.nr = ISA_ARF_NULL;
        AGREE(dropped, OP(MOV, 8, WHEN, .dst = F(10), .src = { IMM_F(1) }), kept,
              OP(MOV, 8, WHEN, .dst = F(11), .src = { IMM_F(1) }));
    }
}

#define MOVE4(to, mask, from, swizzle) \
    OP(MOV, 8, .align16 = true, .dst = isa_vec4(to, ISA_F, mask), .src = { isa_vec4(from, ISA_F, swizzle) })

static void
swizzles(void)
{
    foreach_operation(any)
    {
        struct operation op = in_align16(any);

        for (unsigned s = 0; s < op.sources; s++) {
            struct isa_inst direct = apply(&op, 10), plain = apply(&op, 13);

            direct.dst.writemask = 0xd;
            direct.src[s].swizzle = ISA_SWIZZLE(3, 0, 1, 1);
            plain.src[s].nr = 12;
            AGREE(direct, MOVE4(12, 0xf, 2 + s, direct.src[s].swizzle), plain, MOVE4(11, 0xd, 13, ISA_SWIZZLE_XYZW));
        }
    }
}

/* A scalar in each place, and an immediate in the last. */
static void
operands(void)
{
    foreach_operation(op)
    {
        for (unsigned s = 0; s < op->sources; s++) {
            struct isa_inst direct = apply(op, 10), plain = apply(op, 11);

            plain.src[s].nr = 12;
            direct.src[s] = isa_scalar(2 + s, 8, ISA_F);
            if (!op->align16 || op->sources == 3)
                AGREE(direct, MOV(F(12), direct.src[s]), plain);
            direct.src[s] = IMM_F(-1.75f);
            if (s == op->sources - 1u && op->sources < 3 && op->opcode != ISA_MATH)
                AGREE(direct, MOV(F(12), direct.src[s]), plain);
        }
    }
}

/* The bits of most results do not depend on any operand's sign. A remainder has the numerator's. */
static void
signedness(void)
{
    static const uint8_t opcodes[] = { ISA_ADD, ISA_MUL, ISA_SHL, ISA_AND, ISA_OR, ISA_XOR };

    for (unsigned i = 0; i < 8 * ARRAY_SIZE(opcodes); i++) {
        struct isa_inst plain = { opcodes[i / 8], 8, .dst = D(11), .src = { D(2), D(12) } }, mixed = plain;

        mixed.dst = i & 1 ? UD(10) : D(10);
        mixed.src[0].type = i & 2 ? ISA_UD : ISA_D;
        mixed.src[1].type = i & 4 ? ISA_UD : ISA_D;
        AGREE(OP(SHR, 8, .dst = UD(12), .src = { UD(3), isa_imm(ISA_UD, 22) }), mixed, plain);
    }
    TRY(CODE(BINARY(MATH, D, .math = ISA_MATH_INTMOD)), { INTS(7, 7, -7, -7), INTS(4, -4, 4, -4) },
        { INTS(3, 3, -3, -3) });
}

/* A SIMD16 thread whose lanes each have a value of their own works whole, and then by halves. */
static void
halves(void)
{
    foreach_operation(op)
    {
        struct isa_inst whole = apply(op, 10), half = apply(op, 12);
        struct kernel kernel =
            CODE(OP(MOV, 8, .no_mask = true, .dst = isa_grf(20, ISA_UW), .src = { isa_imm(ISA_V, 0x76543210) }),
                 OP(MOV, 8, .no_mask = true, .dst = F(2), .src = { isa_grf(20, ISA_UW) }));
        struct draw draw = { &kernel, .simd16 = true, .target = view_create(IVY_FORMAT_R32_UINT, 4, 4) };

        if (op->align16)
            continue;
        for (unsigned nr = 3; nr < 5; nr++)
            kernel_add(&kernel, OP(ADD, 8, .no_mask = true, .dst = F(nr), .src = { F(nr - 1), IMM_F(-2.25f) }));
        whole.exec_size = 16;
        kernel_add(&kernel, whole);
        for (; half.group<16; half.group += 8, half.dst.nr++, half.src[0].nr++, half.src[1].nr += op->sources> 1)
            kernel_add(&kernel, half);
        kernel_add(&kernel, OP(CMP, 16, .condition = ISA_COND_Z, .thread_control = ISA_THREAD_SWITCH,
                               .dst = isa_null(ISA_D), .src = { D(10), D(12) }));
        kernel_add(&kernel, OP(MOV, 16, .dst = D(120), .src = { INT(0) }));
        kernel_add(&kernel, OP(MOV, 16, WHEN, .dst = D(120), .src = { INT(1) }));
        kernel_end(&kernel, 16);
        render(&draw);
        for (unsigned i = 0; i < 16; i++)
            check_equal(draw.target.buffer.map[i / 4 * draw.target.state.pitch / 4 + i % 4], 1);
    }
}

/* Lanes that a branch has turned off are written all the same. */
static void
no_mask(void)
{
    TRY(CODE(TEST(Z, D(2), INT(1)), OP(IF, 8, WHEN, .jip = 6, .uip = 6), BINARY(OR, UD, .no_mask = true),
             OP(ADD, 8, .no_mask = true, .dst = D(125), .src = { D(2), D(3) }), OP(ENDIF, 8, .jip = 2)),
        { INTS(1, 2, 3, 4), INTS(8, 2, 4, 4) }, { INTS(9, 2, 7, 4), INTS(9, 4, 7, 8) });
}

/* One lane with a flag for a source and for a destination; then two lanes, and a scalar found by its address. */
static void
scalars(void)
{
#define ONE(name, to, ...) OP(name, 1, .no_mask = true, .dst = to, .src = { __VA_ARGS__ })
    struct isa_operand flag = { ISA_ARF, ISA_UW, ISA_ARF_FLAG, .width = 1 }, to_flag = flag;
    struct isa_operand word = isa_scalar(10, 0, ISA_UD), to_word = UD(10);

    to_flag.hstride = 1;
    TRY(CODE(ONE(MOV, to_flag, isa_imm(ISA_UW, 12)), OP(MOV, 8, WHEN, .dst = D(124), .src = { INT(1) }),
             ONE(MOV, to_word, flag), MOV(UD(125), word), ONE(FBL, to_word, flag), MOV(UD(126), word),
             ONE(MUL, to_word, word, isa_imm(ISA_UW, 257)), MOV(UD(127), word)),
        .out = { INTS(0, 0, 1, 1), INTS(12, 12, 12, 12), INTS(2, 2, 2, 2), INTS(514, 514, 514, 514) });

    struct isa_operand address = { ISA_ARF, ISA_UW, ISA_ARF_ADDRESS, .hstride = 1 };
    struct isa_operand addressed = { ISA_GRF, ISA_UD, .width = 1, .indirect = true };
    struct isa_operand to_pair = { ISA_GRF, ISA_UD, 124, 4, .hstride = 1 },
                       every_other = { ISA_GRF, ISA_UD, 2, 0, 2, 1, 0 };

    TRY(CODE(OP(MUL, 2, .no_mask = true, .dst = to_pair, .src = { every_other, isa_imm(ISA_UW, 3) }),
             ONE(MOV, address, isa_imm(ISA_UW, 2 * ISA_GRF_SIZE + 12)),
             OP(MOV, 8, .no_mask = true, .dst = UD(125), .src = { addressed })),
        { INTS(1, 2, 3, 4) }, { INTS(0, 3, 9, 0), INTS(4, 4, 4, 4) });
}

/* Four dwords hold two doubles. Those here have a low word of 0, but for 1 + 2^-52. */
static void
doubles(void)
{
#define DF(nr) isa_grf(nr, ISA_DF)
#define PAIR(nr, which) isa_vec4(nr, ISA_DF, (which) ? ISA_SWIZZLE(2, 3, 2, 3) : ISA_SWIZZLE(0, 1, 0, 1))
    enum { ONE = 0x3ff00000, TWO = 0x40000000, THREE = 0x40080000, FOUR = 0x40100000, SEVEN = 0x401c0000 };
    struct lanes a = INTS(1, ONE, 0, THREE), b = INTS(0, ONE, 0, TWO);
    struct isa_operand minus_second = { ISA_GRF, ISA_DF, 3, 8, 0, 2, 1, .negate = true };
    struct isa_operand even_floats = { ISA_GRF, ISA_F, 2, 0, 2, 2, 0 }, packed = { ISA_GRF, ISA_UD, 2, 0, 4, 4, 1 };
    struct isa_operand high_words = { ISA_GRF, ISA_UD, 124, 4, .hstride = 2 };

    TRY(CODE(OP(ADD, 8, .no_mask = true, .dst = DF(124), .src = { DF(3), minus_second }),
             OP(MUL, 8, .no_mask = true, .align16 = true, .dst = isa_vec4(125, ISA_DF, 0xf),
                .src = { PAIR(2, 0), PAIR(3, 1) }),
             OP(MAD, 8, .no_mask = true, .align16 = true, .dst = isa_vec4(126, ISA_DF, 0xf),
                .src = { PAIR(3, 0), PAIR(2, 1), PAIR(3, 1) }),
             OP(CMP, 8, .no_mask = true, .condition = ISA_COND_G, .dst = DF(127), .src = { DF(2), DF(3) })),
        { a, b },
        { INTS(0, ONE | 1u << 31, 0, 0), INTS(1, TWO, 1, TWO), INTS(0, SEVEN, 0, SEVEN), INTS(~0u, ~0u, ~0u, ~0u) });
    TRY(CODE(OP(MOV, 8, .no_mask = true, .dst = DF(124), .src = { even_floats })), { FLOATS(4, 9, 7, 9) },
        { INTS(0, FOUR, 0, SEVEN) });
    TRY(CODE(OP(MOV, 4, .no_mask = true, .dst = high_words, .src = { packed })), { INTS(5, 6, 7, 8) },
        { INTS(0, 5, 0, 6) });
}

/* Forward, back and forward again. The distance is from the next instruction, in units of 8 bytes. */
static void
jumps(void)
{
#define JUMP(instructions)                                                             \
    OP(JMPI, 1, .no_mask = true, .dst = { ISA_ARF, ISA_UD, ISA_ARF_IP, .hstride = 1 }, \
       .src = { { ISA_ARF, ISA_UD, ISA_ARF_IP, .width = 1 }, INT(2 * (instructions)) })
    TRY(CODE(JUMP(3), ADD_TO(124, 100), ADD_TO(124, 1), JUMP(2), ADD_TO(124, 10), JUMP(-4), OP(NOP, 1)),
        .out = { INTS(11, 11, 11, 11) });
}

static void
words(void)
{
    struct isa_operand upper = { ISA_GRF, ISA_UW, 10, 16, 8, 8, 1 };

    TRY(CODE(MOV(isa_grf(11, ISA_UW), isa_scalar(2, 4, ISA_UW)), MOV(UD(124), isa_grf(11, ISA_UW)),
             SET_DWORD(10, 4, 0x20001), SET_DWORD(10, 5, 0x40003), MOV(UD(125), upper)),
        { INTS(5, 6, 7, 8) }, { INTS(6, 6, 6, 6), INTS(1, 2, 3, 4) });

    struct isa_operand twice = { ISA_GRF, ISA_UW, 10, 8, 1, 2, 0 };

    TRY(CODE(SET_DWORD(10, 2, 0x200010), SET_DWORD(10, 3, 0x200010), SET_DWORD(10, 4, 0x400030),
             SET_DWORD(10, 5, 0x400030),
             OP(ADD, 16, .no_mask = true, .dst = isa_grf(11, ISA_UW), .src = { twice, isa_imm(ISA_V, 0x10101010) }),
             OP(MOV, 16, .no_mask = true, .dst = UD(124), .src = { isa_grf(11, ISA_UW) })),
        { INTS(0, 0, 0, 0) }, { INTS(0x10, 0x11, 0x20, 0x21), INTS(0x30, 0x31, 0x40, 0x41) });
}

SUBTESTS({ "words", words }, { "modifiers", modifiers }, { "saturation", saturation }, { "predicates", predicates },
         { "flag-registers", flag_registers }, { "conditions", conditions }, { "swizzles", swizzles },
         { "operands", operands }, { "signedness", signedness }, { "halves", halves }, { "no-mask", no_mask },
         { "scalars", scalars }, { "doubles", doubles }, { "jumps", jumps }, { "null-destination", null_destination })
