/* Random expression trees, rich in min and max, must compute the same after optimization: invariant ones and bare
 * min/max trees on every input, infinities and NaN too, and the others on ordinary numbers. Every value in a tree must
 * also lie in the range that the optimizer finds for it. */
#include <math.h>

#include "check.h"
#include "compiler/ir/builder.h"
#include "compiler/opt/internal.h"
#include "compiler/opt/opt.h"
#include "util/float_mode.h"

enum { TREES = 1500 };

static const uint32_t floats[] = {
    0,          0x3e800000, 0x3f000000, 0x3f800000, 0x3f800000, 0x40000000, 0x40400000, 0xbf000000,
    0xbf800000, 0xc0400000, 0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0x7f7fffff,
};
static const uint32_t integers[] = { 0, 1, 2, 3, 7, 16, 31, 255, 0xffff, -1, -2, -16, 0x7fffffff, 0x80000000 };
enum { ORDINARY_FLOATS = 10 };

static const uint8_t float_ops[] = { IR_FMIN, IR_FMAX, IR_FMIN, IR_FMAX, IR_FMIN,   IR_FMAX,   IR_FSAT, IR_FNEG,
                                     IR_FABS, IR_FADD, IR_FMUL, IR_FLT,  IR_FFRACT, IR_FFLOOR, IR_FGE,  IR_FNE };
static const uint8_t minmax_ops[] = { IR_FMIN, IR_FMAX, IR_FMIN, IR_FMAX, IR_FSAT, IR_FNEG, IR_FABS };
static const uint8_t integer_ops[] = { IR_IMIN, IR_IMAX, IR_UMIN, IR_UMAX, IR_IMIN, IR_IMAX, IR_UMIN, IR_UMAX, IR_INEG,
                                       IR_IABS, IR_IADD, IR_IMUL, IR_AND,  IR_OR,   IR_XOR,  IR_NOT,  IR_SHL,  IR_USHR,
                                       IR_ISHR, IR_UREM, IR_IREM, IR_IDIV, IR_UBFE, IR_ILT,  IR_UGE,  IR_IEQ };

struct grove {
    struct ir_builder *b;
    const uint8_t *ops;
    const uint32_t *pool;
    unsigned op_count, pool_size, width;
};

static ir_value
grow(const struct grove *g, unsigned depth)
{
    ir_value in[3] = { IR_NONE };
    uint32_t bits[2];

    if (!depth && test_random() % 2)
        return ir_swizzle(ir_input(g->b, 0, 0), g->width, test_random() & 0xff);
    if (!depth) {
        for (unsigned i = 0; i < g->width; i++)
            bits[i] = g->pool[test_random() % g->pool_size];
        return ir_const(g->b, g->width, bits);
    }

    enum ir_op op = g->ops[test_random() % g->op_count];

    for (unsigned s = 0; s < ir_ops[op].sources; s++)
        in[s] = s && test_random() % 8 == 0 ? in[0] : grow(g, s && test_random() % 2 ? 0 : depth - 1);

    ir_value value = ir_alu3(g->b, op, in[0], in[1], in[2]);

    return ir_op_has(op, IR_IS_COMPARISON) ? ir_alu3(g->b, IR_SELECT, value, in[0], grow(g, 0)) : value;
}

static void
check_trees(struct grove g, bool invariant)
{
    for (unsigned i = 0; i < TREES; i++) {
        g.b = ir_builder_new_with(&test_arena, IVY_STAGE_VERTEX, 0);
        g.width = 1 + (i % 4 == 0);
        ir_builder_info(g.b)->invariant_outputs = (uint64_t)invariant << IR_SLOT_GENERIC0;
        ir_write_output(g.b, IR_SLOT_GENERIC0, 0, grow(&g, 2 + i % 4));

        struct ir_shader *before = ir_finish(g.b), *after = ir_clone(&test_arena, before);

        opt_variant_with(&test_arena, after, IR_ALL_PASSES);
        if (!same_results(before, after, g.pool, g.pool_size))
            fail_msg("%s\nbecame\n%s", ir_text(before), ir_text(after));
        arena_reset(&test_arena);
    }
}

static void
invariant_floats(void **state)
{
    check_trees((struct grove){ NULL, float_ops, floats, ARRAY_SIZE(float_ops), ARRAY_SIZE(floats) }, true);
}

static void
ordinary_floats(void **state)
{
    check_trees((struct grove){ NULL, float_ops, floats, ARRAY_SIZE(float_ops), ORDINARY_FLOATS }, false);
}

static void
min_and_max_stay_guards_against_nan(void **state)
{
    check_trees((struct grove){ NULL, minmax_ops, floats, ARRAY_SIZE(minmax_ops), ARRAY_SIZE(floats) }, false);
}

/* Few leaves, so that terms share them: vectors and scalars, each varying or uniform. */
static ir_value
grow_polynomial(struct ir_builder *b, unsigned depth)
{
    static const uint8_t swizzles[] = { IR_SWIZZLE(0, 1, 2, 2), IR_SWIZZLE(0, 1, 2, 2), IR_SWIZZLE(2, 0, 1, 1), 0,
                                        0xff };
    static const uint8_t ops[] = { IR_FADD, IR_FADD, IR_FADD, IR_FMUL, IR_FMUL, IR_FMUL, IR_FMUL, IR_FNEG, IR_FMAD };
    ir_value in[3] = { IR_NONE };

    if (!depth && test_random() % 12 == 0)
        return ir_splat(ir_float(b, (float)(test_random() % 3)), 0, 3);
    if (!depth)
        return ir_swizzle(test_random() % 3 ? ir_input(b, 0, 0) : ir_uniform(b, 0, IR_NONE, 1), 3,
                          swizzles[test_random() % ARRAY_SIZE(swizzles)]);

    enum ir_op op = ops[test_random() % ARRAY_SIZE(ops)];

    for (unsigned s = 0; s < ir_ops[op].sources; s++)
        in[s] = grow_polynomial(b, s && op != IR_FADD ? 0 : depth - 1);
    return ir_alu3(b, op, in[0], in[1], in[2]);
}

/* No grouping rounds these numbers. */
static void
polynomials_of_vectors(void **state)
{
    static const uint32_t exact[] = { 0, 0x3f000000, 0x3f800000, 0x40000000, 0x40400000, 0xbf800000, 0xc0000000 };

    for (unsigned i = 0; i < TREES; i++) {
        struct ir_builder *b = ir_builder_new_with(&test_arena, IVY_STAGE_FRAGMENT, BIT(IR_PASS_GVN));
        ir_value vector = grow_polynomial(b, 2 + i % 4);

        ir_write_output(b, IR_OUT_COLOR0, 0, i % 3 ? vector : ir_alu2(b, IR_FDOT, vector, grow_polynomial(b, 1)));

        struct ir_shader *before = ir_finish(b), *after = ir_clone(&test_arena, before);

        opt_variant_with(&test_arena, after, IR_ALL_PASSES);
        if (!same_results(before, after, exact, ARRAY_SIZE(exact)))
            fail_msg("%s\nbecame\n%s", ir_text(before), ir_text(after));
        arena_reset(&test_arena);
    }
}

static uint32_t
any_bits(void)
{
    static const uint32_t tiny[] = { 1, 0x80000001, 0x007fffff, 0x00800000, 0x80800000, 0x1f800000, 0xb3000000 };

    switch (test_random() % 4) {
    case 0: return floats[test_random() % ARRAY_SIZE(floats)];
    case 1: return integers[test_random() % ARRAY_SIZE(integers)];
    case 2: return tiny[test_random() % ARRAY_SIZE(tiny)];
    default: return test_random();
    }
}

static bool
is_in_range(uint32_t bits, enum ir_type type, struct ir_range range)
{
    double value = type == IR_TYPE_FLOAT ? (double)bits_float(bits)
                   : type == IR_TYPE_INT ? (double)(int32_t)bits
                                         : bits;

    if (isnan(value))
        return range.maybe_nan;
    return value >= range.low && value <= range.high && (!range.whole || value == trunc(value));
}

static enum ir_op
any_scalar_op(void)
{
    for (;;) {
        enum ir_op op = test_random() % IR_OP_COUNT;

        if (ir_op_has(op, IR_IS_ARITHMETIC) && !ir_op_has(op, IR_REDUCES) && ir_ops[op].sources <= 3)
            return op;
    }
}

/* Each step applies any operation to earlier values, whatever their types, and computes it alongside. */
static void
values_lie_in_their_ranges(void **state)
{
    enum { STEPS = 24, RUNS = 4000 };

    for (unsigned run = 0; run < RUNS; run++) {
        struct ir_builder *b = ir_builder_new_with(&test_arena, IVY_STAGE_VERTEX, 0);
        ir_value values[STEPS];
        uint32_t bits[STEPS];

        opt_attach_rewriter(b);
        for (unsigned i = 0; i < 4; i++) {
            bits[i] = any_bits();
            values[i] = i % 2 ? ir_uint(b, bits[i]) : ir_lane(ir_input(b, 0, 0), i);
        }
        for (unsigned i = 4; i < STEPS; i++) {
            enum ir_op op = any_scalar_op();
            ir_value in[3] = { IR_NONE };
            uint32_t known[3] = { 0 };

            for (unsigned s = 0; s < ir_ops[op].sources; s++) {
                unsigned from = test_random() % i;

                in[s] = values[from];
                known[s] = bits[from];
            }
            if (op == IR_B2F || op == IR_SELECT) {
                in[0] = ir_alu2(b, IR_ILT, in[0], values[0]);
                known[0] = ir_fold(IR_ILT, known[0], bits[0], 0);
            }
            values[i] = ir_alu3(b, op, in[0], in[1], in[2]);
            bits[i] = ir_fold(op, known[0], known[1], known[2]);
            for (enum ir_type type = IR_TYPE_FLOAT; type <= IR_TYPE_UINT; type++) {
                if (!is_in_range(bits[i], type, opt_range(b, values[i], 0, type)))
                    fail_msg("%s of %#x, %#x, %#x is %#x, outside its range as type %d", ir_ops[op].name, known[0],
                             known[1], known[2], bits[i], type);
            }
        }
        arena_reset(&test_arena);
    }
}

static void
all_integers(void **state)
{
    check_trees((struct grove){ NULL, integer_ops, integers, ARRAY_SIZE(integer_ops), ARRAY_SIZE(integers) }, false);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(invariant_floats),
        cmocka_unit_test(ordinary_floats),
        cmocka_unit_test(min_and_max_stay_guards_against_nan),
        cmocka_unit_test(polynomials_of_vectors),
        cmocka_unit_test(all_integers),
        cmocka_unit_test(values_lie_in_their_ranges),
    };

    float_mode_enter(&(fenv_t){ 0 });
    return cmocka_run_group_tests(tests, NULL, free_test_arena);
}
