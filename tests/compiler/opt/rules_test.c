/* Evaluates both sides of every rule as the chip would: an exact one on NaNs, infinities, denormals, integer patterns
 * and random bits, one that keeps the number on any finite floats, and the others on short fractions. */
#include <math.h>

#include "check.h"
#include "compiler/opt/rules.h"
#include "util/float_mode.h"

enum { SAMPLES = 3000, FEWEST_THAT_APPLY = 50 };

struct sample {
    const struct rule_node *node;
    uint32_t variables[RULE_MAX_VARIABLES], zero;
    unsigned barred_by;
    bool applies, picks_a_zero;
    bool computed; /* the latest value came out of float arithmetic, and was not just handed on */
};

static bool
satisfies(enum rule_condition condition, uint32_t bits)
{
    float value = bits_float(bits);

    switch (condition) {
    case RULE_COMPUTED:
        return bits == ir_fold(IR_FMUL, bits, float_bits(1), 0) && (!isnan(value) || bits == 0x7fc00000);
    case RULE_FLIP: return fabsf(value) == 1;
    case RULE_POWER_OF_TWO: return count_bits(bits) == 1 && (int32_t)bits > 0;
    case RULE_LOW_BITS: return bits && count_bits(bits + 1) == 1;
    case RULE_BELOW_16: return bits < 16;
    case RULE_MODEST_CONSTANT: return fabsf(value) <= 0x1p24f;
    case RULE_POSITIVE_CONSTANT: return value > 1e-9f && value < 1e9f;
    case RULE_FLOAT_CONSTANT:
    case RULE_NUMBER: return !isnan(value);
    case RULE_NONNEGATIVE: return !(value < 0);
    case RULE_UNIT: return value >= 0 && value <= 1;
    case RULE_WHOLE: return isnan(value) || value == truncf(value);
    case RULE_UNIFORM_BOOL:
    case RULE_BOOL: return bits + 1 <= 1;
    case RULE_NATURAL: return !(bits >> 31);
    case RULE_BYTE_OR_SHORT: return bits <= UINT16_MAX;
    case RULE_NEGATIVE_SHORT: return -bits <= UINT16_MAX;
    default: return true;
    }
}

static uint32_t
draw(unsigned barred_by)
{
    static const uint32_t edges[] = {
        0,          0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0x7fffffff, 0xffffffff, 0x7f7fffff,
        0x00800000, 0x3f800000, 0xbf800000, 0x3f7fffff, 0x4f000000, 0xffff,     0x10000,    0xffff0001,
        0x40000000, 0x80000001, 0x007fffff, 0x807fffff, 0x7f800001, 0xff800123, 0x80800000,
    };

    if (barred_by == IR_EXACT && test_random() % 2)
        return float_bits(ldexpf((float)(int32_t)test_random(), -24 - (int)(test_random() % 12)));
    switch (test_random() % (barred_by ? 3 : 6)) {
    case 0: return -(test_random() % 2);
    case 1: return float_bits((float)((int)(test_random() % 33) - 16) / 4);
    case 2: return float_bits((float)((int)(test_random() % 3) - 1));
    case 3: return edges[test_random() % ARRAY_SIZE(edges)];
    case 4: return test_random() % 34;
    default: return test_random();
    }
}

static uint32_t
evaluate(struct sample *s)
{
    const struct rule_node *node = s->node++;
    uint32_t in[3] = { 0 }, value = node->operand;

    if (node->kind == RULE_FLOAT && !value)
        value = s->zero;
    for (unsigned tries = 0; node->kind == RULE_BIND && tries < 100; tries++) {
        if (satisfies(node->condition, s->variables[node->operand] = draw(s->barred_by)))
            break;
    }
    if (node->kind == RULE_BIND || node->kind == RULE_BOUND)
        value = s->variables[node->operand];
    s->computed = false;
    if (node->kind == RULE_OP) {
        const struct ir_op_info *info = &ir_ops[node->operand];
        bool computed[3] = { false };

        for (unsigned i = 0; i < info->sources; i++) {
            in[i] = evaluate(s);
            computed[i] = s->computed;
            s->applies &= !s->barred_by || info->source_type != IR_TYPE_FLOAT || isfinite(bits_float(in[i]));
        }
        value = ir_fold(node->operand, in[0], in[1], in[2]);
        s->applies &= (node->operand != IR_SELECT && node->operand != IR_B2F) || satisfies(RULE_BOOL, in[0]);
        s->applies &= !s->barred_by || info->result_type != IR_TYPE_FLOAT || isfinite(bits_float(value));
        s->picks_a_zero |= node->operand == IR_FMIN || node->operand == IR_FMAX || node->operand == IR_FSAT;
        s->computed = node->operand == IR_SELECT ? computed[in[0] ? 1 : 2] : info->result_type == IR_TYPE_FLOAT;
    }
    s->applies &= satisfies(node->condition, value);
    return value;
}

/* A comparison takes a denormal for zero here, as on the chip. */
static bool
agree(const struct sample *s, bool computed, uint32_t before, uint32_t after)
{
    float x = bits_float(before), y = bits_float(after);

    if (before == after || (computed && isnan(x) && isnan(y)))
        return true;
    if (!s->barred_by)
        return computed && x == y && (s->picks_a_zero || before == (after & 0x80000000));
    if (s->barred_by == IR_EXACT)
        return x == y;
    return fabsf(x - y) <= 1e-5f * (1 + fabsf(x));
}

/* An undefined operand may be given whichever value makes the rule hold. */
static bool
has_undefined_operand(const struct rule *rule)
{
    for (unsigned i = rule->pattern; i < rule->result; i++) {
        if (rule_nodes[i].condition == RULE_UNDEFINED)
            return true;
    }
    return false;
}

static const char *
file_of(const struct rule *rule)
{
    return rule->pass == IR_PASS_FUSE || rule->pass == IR_PASS_ALGEBRA_LATE ? "algebra_late.rules" : "algebra.rules";
}

static bool
check_rule(const struct rule *rule)
{
    unsigned applied = 0, agreed = 0;

    for (unsigned i = 0; i < SAMPLES; i++) {
        struct sample s = { &rule_nodes[rule->pattern], .barred_by = rule->barred_by, .applies = true };

        /* A zero in a pattern matches either zero. */
        s.zero = test_random() & 0x80000000;

        uint32_t before = evaluate(&s);

        if (!s.applies)
            continue;
        s.zero = 0;
        s.node = &rule_nodes[rule->result];

        bool computed = s.computed;
        uint32_t after = evaluate(&s);

        applied++;
        if (agree(&s, computed, before, after)) {
            agreed++;
        } else if (!has_undefined_operand(rule)) {
            print_error("%s:%u: %#x became %#x, with %#x, %#x, %#x\n", file_of(rule), rule->line, before, after,
                        s.variables[0], s.variables[1], s.variables[2]);
            return false;
        }
    }
    if (agreed < FEWEST_THAT_APPLY)
        print_error("%s:%u: only %u of the %u samples that apply agree\n", file_of(rule), rule->line, agreed, applied);
    return agreed >= FEWEST_THAT_APPLY;
}

static void
both_sides_of_every_rule_agree(void **state)
{
    unsigned failures = 0;

    for (unsigned i = 0; i < rule_count; i++)
        failures += !check_rule(&rules[i]);
    assert_int_equal(failures, 0);
}

int
main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(both_sides_of_every_rule_agree) };

    float_mode_enter(&(fenv_t){ 0 });
    return cmocka_run_group_tests(tests, NULL, NULL);
}
