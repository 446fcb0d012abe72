/* Encoding, compaction, disassembly and the checker, without outside data. isa_witnesses.py has the rest. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include "hw/isa.h"
#include "hw/isa_message.h"
#include "util/text.h"

#include <cmocka.h>

#define F(nr) isa_grf(nr, ISA_F)
#define D(nr) isa_grf(nr, ISA_D)
#define V(nr) isa_vec4(nr, ISA_F, ISA_SWIZZLE_XYZW)
#define XYZW(nr) isa_vec4(nr, ISA_F, 0xf)
#define REGION(nr, type, v, w, h) ((struct isa_operand){ ISA_GRF, type, nr, 0, v, w, h })
#define ACC(type) ((struct isa_operand){ ISA_ARF, type, ISA_ARF_ACC, 0, 8, 8, 1 })
#define OP(name, lanes, ...) ((struct isa_inst){ ISA_##name, lanes, __VA_ARGS__ })
#define END_FROM(nr)                                                                  \
    OP(SENDC, 8, .sfid = ISA_SFID_RENDER_CACHE, .eot = true, .dst = isa_null(ISA_UW), \
       .src = { F(nr), isa_imm(ISA_UD, isa_desc_lengths(4, 0, false) | isa_desc_rt_write(0, ISA_RT_SIMD8, true)) })

static uint64_t
next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state ^ *state >> 29;
}

static void
assert_text(struct isa_inst inst, const char *expected)
{
    struct text text = {};
    struct isa_inst decoded;
    size_t length = 0;

    assert_true(isa_decode(isa_encode(&inst), &decoded));
    isa_print(&text, &decoded);
    for (const char *c = text.data; *c; c++) {
        if (*c != ' ' || c[1] != ' ')
            text.data[length++] = *c;
    }
    text.data[length] = 0;
    assert_string_equal(text.data, expected);
    text_free(&text);
}

static void
prints_what_was_encoded(void **state)
{
    struct isa_operand scalar = isa_scalar(3, 12, ISA_F);

    scalar.negate = true;
    assert_text(
        OP(ADD, 16, .condition = ISA_COND_GE, .flag = 3, .saturate = true, .dst = F(8), .src = { scalar, F(4) }),
        "add.sat.ge.f1.1(16) g8<1>F -g3.3<0,1,0>F g4<8,8,1>F { align1 1H }");
    assert_text(
        OP(MAD, 8, 8, .align16 = true, .dst = isa_vec4(9, ISA_F, 5), .src = { V(1), scalar, isa_vec4(2, ISA_F, 0x1b) }),
        "mad(8) g9<1>.xzF g1<4,4,1>F -g3.3<0,1,0>F g2<4,4,1>.wzyxF { align16 2Q }");
    assert_text(OP(IF, 8, .predicate = ISA_PRED_ANY4H, .predicate_inverse = true, .jip = 6, .uip = 9),
                "(-f0.0.any4h) if(8) JIP: 6 UIP: 9 { align1 1Q }");
    assert_text(END_FROM(124), "sendc(8) null<1>UW g124<8,8,1>F 0x88031400 render MsgDesc: RT write SIMD8 LastRT "
                               "Surface = 0 mlen 4 rlen 0 { align1 1Q EOT }");
}

static void
reserved_bits_are_refused(void **state)
{
    struct isa_inst inst = OP(ADD, 8, .dst = F(8), .src = { F(2), F(4) });
    struct isa_bits good = isa_encode(&inst);

    assert_true(isa_decode(good, &inst));
    assert_false(isa_decode((struct isa_bits){ good.low | BIT64(7), good.high }, &inst));
    assert_false(isa_decode((struct isa_bits){ good.low, good.high | BIT64(28) }, &inst));
    assert_false(isa_decode((struct isa_bits){ good.low, good.high | BIT64(60) }, &inst));
    assert_false(isa_decode((struct isa_bits){ good.low & ~BIT64(6), good.high }, &inst));
}

static void
compact_forms_come_back(void **state)
{
    uint64_t seed = 1, again;

    for (unsigned i = 0; i < 20000; i++) {
        uint64_t compact = (next_random(&seed) & ~(BIT64(28) | 0x7f)) | ISA_COMPACT_BIT | ISA_ADD;
        struct isa_bits full = isa_uncompact(compact);

        if ((compact >> 18 & 31) == 10) /* the entry that is never chosen */
            continue;
        if (!isa_compact(full, &again)) {
            assert_true((full.low >> 37 & 3) == ISA_IMM || (full.low >> 42 & 3) == ISA_IMM);
            continue;
        }
        struct isa_bits back = isa_uncompact(again);
        assert_memory_equal(&back, &full, sizeof full);
    }
}

static bool
compacts(struct isa_inst inst)
{
    uint64_t compact;
    return isa_compact(isa_encode(&inst), &compact);
}

static void
compaction_knows_its_limits(void **state)
{
    assert_true(compacts(OP(ADD, 8, .dst = D(8), .src = { D(2), isa_imm(ISA_D, -4096) })));
    assert_false(compacts(OP(ADD, 8, .dst = D(8), .src = { D(2), isa_imm(ISA_D, 4096) })));
    assert_true(compacts(OP(MOV, 8, .dst = F(8), .src = { isa_imm(ISA_F, 0) })));
    assert_false(compacts(OP(MOV, 8, .dst = F(8), .src = { isa_imm(ISA_F, 1) })));
    assert_true(compacts(OP(MOV, 8, .dst = D(8), .src = { isa_imm(ISA_D, -1) })));
    assert_false(compacts(OP(MOV, 8, .condition = ISA_COND_L, .dst = D(8), .src = { isa_imm(ISA_D, -1) })));
    assert_false(compacts(OP(ADD, 4, 4, .dst = F(8), .src = { isa_scalar(2, 0, ISA_F), isa_scalar(3, 0, ISA_F) })));
    assert_false(compacts(END_FROM(124)));
}

static void
packed_floats_are_exact(void **state)
{
    for (unsigned vf = 0; vf < 256; vf++)
        assert_int_equal(isa_vf_encode(isa_vf_value(vf)), vf);
    assert_true(isa_vf_value(0x30) == 1.0f && isa_vf_value(0xff) == -31.0f);
    assert_int_equal(isa_vf_encode(0.125f), -1);
    assert_int_equal(isa_vf_encode(1.1f), -1);
    assert_int_equal(isa_vf_encode(32.0f), -1);
}

static void
note_rule(void *rules, uint32_t offset, const char *rule, const char *message)
{
    if (!strstr(text_string(rules), rule))
        text_puts(rules, rule);
}

static void
assert_rules(const char *expected, const struct isa_inst *insts, size_t count)
{
    struct isa_bits code[16];
    struct isa_inst end = insts[count - 1].eot ? insts[--count] : END_FROM(124);
    struct text rules = {};

    for (size_t i = 0; i <= count; i++)
        code[i] = isa_encode(i < count ? &insts[i] : &end);
    unsigned faults = isa_check(code, (count + 1) * sizeof code[0], note_rule, &rules);
    assert_string_equal(text_string(&rules), expected);
    assert_int_equal(faults > 0, expected[0] != 0);
    text_free(&rules);
}

#define BREAKS(rule, ...) \
    assert_rules(rule, (struct isa_inst[]){ __VA_ARGS__ }, ARRAY_SIZE(((struct isa_inst[]){ __VA_ARGS__ })))

static void
checker_names_rules_of_one_instruction(void **state)
{
    BREAKS("", OP(ADD, 16, .dst = F(8), .src = { F(8), isa_scalar(2, 0, ISA_F) }));
    BREAKS("E1", END_FROM(100));
    BREAKS("E2", OP(MAD, 16, .align16 = true, .dst = XYZW(8), .src = { V(2), V(4), V(6) }));
    BREAKS("E3", OP(ADD, 16, .dst = F(8), .src = { F(2), isa_scalar(8, 0, ISA_F) }));
    BREAKS("E3", OP(MOV, 16, .dst = F(8), .src = { F(7) }));
    BREAKS("E4", OP(MOV, 16, .dst = F(8), .src = { REGION(2, ISA_F, 4, 4, 0) }));
    BREAKS("E5", OP(MUL, 8, .saturate = true, .dst = D(8), .src = { D(2), D(3) }));
    BREAKS("E6", OP(MUL, 16, .dst = ACC(ISA_D), .src = { D(2), D(4) }));
    BREAKS("E6", OP(MACH, 8, 8, .acc_write = true, .dst = D(8), .src = { D(2), D(4) }));
    BREAKS("E7", OP(CMP, 8, .condition = ISA_COND_L, .dst = isa_null(ISA_F), .src = { F(2), F(3) }));
    BREAKS("E8", OP(CMP, 16, .condition = ISA_COND_L, .dst = F(8), .src = { F(2), F(4) }));
    BREAKS("E8", OP(CMP, 16, .condition = ISA_COND_L, .thread_control = ISA_THREAD_SWITCH, .dst = isa_null(ISA_F),
                    .src = { F(2), F(4) }));
    BREAKS("E10", OP(MATH, 8, .math = ISA_MATH_POW, .dst = F(8), .src = { F(2), isa_imm(ISA_F, 0) }));
    BREAKS("E10", OP(MATH, 16, .math = ISA_MATH_INTDIV, .dst = D(8), .src = { D(2), D(4) }));
    BREAKS("E13",
           OP(SEL, 8, .condition = ISA_COND_L, .predicate = ISA_PRED_NORMAL, .dst = F(8), .src = { F(2), F(3) }));
    BREAKS("E15", OP(MOV, 16, .dst = F(8),
                     .src = { { ISA_GRF, ISA_F, .vstride = ISA_VSTRIDE_PER_ROW, .width = 1, .indirect = true } }));
    BREAKS("E19", OP(MOV, 16, .dst = isa_grf(8, ISA_DF), .src = { isa_grf(2, ISA_DF) }));
    BREAKS("E17", OP(F32TO16, 8, .dst = D(8), .src = { F(2) }));
    BREAKS("E34", OP(CMP, 8, .condition = ISA_COND_L, .predicate = ISA_PRED_NORMAL, .predicate_inverse = true,
                     .dst = F(8), .src = { F(2), F(3) }));
    BREAKS("E35", OP(MOV, 8, .dst = F(1), .src = { F(2) }),
           OP(SENDC, 8, .sfid = ISA_SFID_RENDER_CACHE, .eot = true,
              .src = { F(120),
                       isa_imm(ISA_UD, isa_desc_lengths(4, 0, false) | isa_desc_rt_write(0, ISA_RT_SIMD8, true)) }));
    BREAKS("E36", OP(FRC, 8, .saturate = true, .dst = F(8), .src = { F(2) }));
    BREAKS(
        "E37",
        OP(CMP, 4, .condition = ISA_COND_L, .no_dd_clear = true, .dst = F(8),
           .src = { isa_scalar(2, 0, ISA_F), isa_imm(ISA_F, 0) }),
        OP(MOV, 1, .no_dd_check = true, .dst = { ISA_GRF, ISA_F, 8, 16, .hstride = 1 }, .src = { isa_imm(ISA_F, 0) }));
    BREAKS("E18region", OP(ADD, 8, .dst = isa_grf(8, ISA_UB), .src = { isa_grf(2, ISA_UB), isa_grf(3, ISA_UB) }));
    BREAKS("type", OP(ADD, 8, .dst = F(8), .src = { F(2), D(3) }));
    BREAKS("type", OP(AND, 8, .dst = F(8), .src = { F(2), F(3) }));
    BREAKS("region", OP(MOV, 4, .dst = F(8), .src = { F(2) }));
    BREAKS("region", OP(MOV, 8, .dst = isa_grf(8, ISA_W), .src = { D(2) }));
    BREAKS("region", OP(MOV, 8, .dst = F(8), .src = { REGION(2, ISA_F, 16, 8, 2) }));
    BREAKS("", OP(MOV, 4, .dst = { ISA_GRF, ISA_F, 8, 16, .hstride = 1 }, .src = { REGION(2, ISA_F, 4, 1, 0) }));
    BREAKS("region", OP(MOV, 4, .dst = { ISA_GRF, ISA_F, 8, 4, .hstride = 1 }, .src = { REGION(2, ISA_F, 4, 1, 0) }));
    BREAKS("region",
           OP(MOV, 16, .dst = { ISA_GRF, ISA_W, 8, .hstride = 2 }, .src = { { ISA_GRF, ISA_W, 2, 8, 4, 4, 1 } }));
    BREAKS("region", OP(MOV, 16, .dst = F(127), .src = { F(2) }));
}

static void
checker_names_rules_of_several(void **state)
{
    struct isa_inst nop = OP(NOP, 1, 0), predicated_if = OP(IF, 8, .predicate = ISA_PRED_NORMAL, .jip = 4, .uip = 6);
    struct isa_inst set_x =
        OP(MOV, 8, .align16 = true, .no_dd_clear = true, .dst = isa_vec4(8, ISA_F, 1), .src = { V(2) });
    struct isa_inst set_y =
        OP(MOV, 8, .align16 = true, .no_dd_check = true, .dst = isa_vec4(8, ISA_F, 2), .src = { V(3) });

    BREAKS("", predicated_if, OP(ELSE, 8, .jip = 4), nop, OP(ENDIF, 8, .jip = 2));
    BREAKS("E14", predicated_if, OP(ELSE, 16, .jip = 4), nop, OP(ENDIF, 8, .jip = 2));
    BREAKS("jump", predicated_if, nop, nop, OP(ENDIF, 8, .jip = 2));
    BREAKS("jump", OP(WHILE, 8, .jip = 2));
    BREAKS("", OP(BREAK, 8, .jip = 2, .uip = 2), OP(WHILE, 8, .jip = -2));
    BREAKS("jump", OP(BREAK, 8, .jip = 2, .uip = 4), OP(WHILE, 8, .jip = -2));
    BREAKS("jump", OP(IF, 8, .jip = 4, .uip = 4), OP(BREAK, 8, .jip = 4, .uip = 4), OP(ENDIF, 8, .jip = 2),
           OP(WHILE, 8, .jip = -6));
    BREAKS("", OP(HALT, 8, .predicate = ISA_PRED_NORMAL, .jip = 2, .uip = 4), OP(HALT, 8, .jip = 2, .uip = 2));
    BREAKS("E11", OP(HALT, 8, .predicate = ISA_PRED_NORMAL, .jip = 4, .uip = 4), nop);
    BREAKS("", set_x, set_y);
    BREAKS("E12", set_x);
    BREAKS("E12", set_x, OP(MOV, 8, .no_dd_check = true, .dst = F(8), .src = { F(3) }));
    BREAKS("E12", set_x, OP(MOV, 8, .dst = F(9), .src = { F(8) }), set_y);
}

static void
ignore_fault(void *context, uint32_t offset, const char *rule, const char *message)
{
}

/* Chiefly for the sanitizers. */
static void
damaged_kernels_are_survived(void **state)
{
    struct isa_inst insts[] = { OP(IF, 8, .jip = 4, .uip = 4), OP(ADD, 16, .dst = F(8), .src = { F(2), F(4) }),
                                OP(ENDIF, 8, .jip = 2), END_FROM(124) };
    uint64_t seed = 2;
    unsigned refused = 0;

    for (unsigned round = 0; round < 3000; round++) {
        struct isa_bits code[ARRAY_SIZE(insts)];
        struct text text = {};

        for (unsigned i = 0; i < ARRAY_SIZE(insts); i++)
            code[i] = isa_encode(&insts[i]);
        for (unsigned flips = 0; flips <= round % 8; flips++)
            ((uint8_t *)code)[next_random(&seed) % sizeof code] ^= BIT(next_random(&seed) % 8);
        refused += isa_check(code, sizeof code, ignore_fault, NULL) > 0;
        isa_disassemble(&text, code, sizeof code, true);
        text_free(&text);
    }
    assert_in_range(refused, 1500, 2999);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_what_was_encoded),        cmocka_unit_test(reserved_bits_are_refused),
        cmocka_unit_test(compact_forms_come_back),        cmocka_unit_test(compaction_knows_its_limits),
        cmocka_unit_test(packed_floats_are_exact),        cmocka_unit_test(checker_names_rules_of_one_instruction),
        cmocka_unit_test(checker_names_rules_of_several), cmocka_unit_test(damaged_kernels_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
