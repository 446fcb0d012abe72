/* Evaluates both sides of every rule, on edge values and random ones. */
#include <math.h>

#include "check.h"
#include "compiler/opt/rules.h"

enum { SAMPLES = 3000, FEWEST_THAT_APPLY = 50 };

struct sample {
    const struct rule_node *node;
    uint32_t variables[RULE_MAX_VARIABLES], zero;
    bool exact, applies, picks_a_zero, gives_float;
};

static bool
satisfies(enum rule_condition condition, uint32_t bits)
{
    float value = bits_float(bits);

    switch (condition) {
    case RULE_FLIP: return fabsf(value) == 1;
    case RULE_POWER_OF_TWO: return count_bits(bits) == 1 && (int32_t)bits > 0;
    case RULE_LOW_BITS: return bits && count_bits(bits + 1) == 1;
    case RULE_BELOW_16: return bits < 16;
    case RULE_POSITIVE_CONSTANT: return value > 1e-9f && value < 1e9f;
    case RULE_NUMBER: return !isnan(value);
    case RULE_NONNEGATIVE: return !(value < 0);
    case RULE_UNIT: return value >= 0 && value <= 1;
    case RULE_WHOLE: return isnan(value) || value == truncf(value);
    case RULE_BOOL: return bits + 1 <= 1;
    case RULE_NATURAL: return !(bits >> 31);
    case RULE_BYTE_OR_SHORT: return bits <= UINT16_MAX;
    case RULE_NEGATIVE_SHORT: return -bits <= UINT16_MAX;
    default: return true;
    }
}

/* An inexact rule has to hold for ordinary numbers; short fractions keep rounding out of its comparisons. */
static uint32_t
draw(bool exact)
{
    static const uint32_t edges[] = {
        0,          0x80000000, 0x7f800000, 0xff800000, 0x7fc00000, 0x7fffffff, 0xffffffff, 0x7f7fffff, 0x00800000,
        0x3f800000, 0xbf800000, 0x3f7fffff, 0x4f000000, 0xffff,     0x10000,    0xffff0001, 0x40000000, 0x80000001,
    };

    switch (test_random() % (exact ? 6 : 3)) {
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
        if (satisfies(node->condition, s->variables[node->operand] = draw(s->exact)))
            break;
    }
    if (node->kind == RULE_BIND || node->kind == RULE_BOUND)
        value = s->variables[node->operand];
    if (node->kind == RULE_OP) {
        const struct ir_op_info *info = &ir_ops[node->operand];

        for (unsigned i = 0; i < info->sources; i++) {
            in[i] = evaluate(s);
            s->applies &= s->exact || info->source_type != IR_TYPE_FLOAT || isfinite(bits_float(in[i]));
        }
        value = ir_fold(node->operand, in[0], in[1], in[2]);
        s->applies &= (node->operand != IR_SELECT && node->operand != IR_B2F) || satisfies(RULE_BOOL, in[0]);
        s->applies &= s->exact || info->result_type != IR_TYPE_FLOAT || isfinite(bits_float(value));
        s->picks_a_zero |= node->operand == IR_FMIN || node->operand == IR_FMAX || node->operand == IR_FSAT;
        s->gives_float = info->result_type == IR_TYPE_FLOAT || (node->operand == IR_SELECT && s->gives_float);
    }
    s->applies &= satisfies(node->condition, value);
    return value;
}

static bool
agree(const struct sample *s, uint32_t before, uint32_t after)
{
    float x = bits_float(before), y = bits_float(after);

    if (before == after || (s->gives_float && isnan(x) && isnan(y)))
        return true;
    if (s->exact)
        return s->picks_a_zero && x == y;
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

static bool
check_rule(const struct rule *rule)
{
    unsigned applied = 0, agreed = 0;

    for (unsigned i = 0; i < SAMPLES; i++) {
        struct sample s = { &rule_nodes[rule->pattern], .exact = rule->exact, .applies = true };

        /* A zero in a pattern matches either zero. */
        s.zero = test_random() & 0x80000000;

        uint32_t before = evaluate(&s);

        if (!s.applies)
            continue;
        s.zero = 0;
        s.node = &rule_nodes[rule->result];

        bool gives_float = s.gives_float;
        uint32_t after = evaluate(&s);

        s.gives_float |= gives_float;
        applied++;
        if (agree(&s, before, after)) {
            agreed++;
        } else if (!has_undefined_operand(rule)) {
            print_error("algebra.rules:%u: %#x became %#x, with %#x, %#x, %#x\n", rule->line, before, after,
                        s.variables[0], s.variables[1], s.variables[2]);
            return false;
        }
    }
    if (agreed < FEWEST_THAT_APPLY)
        print_error("algebra.rules:%u: only %u of the %u samples that apply agree\n", rule->line, agreed, applied);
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

    return cmocka_run_group_tests(tests, NULL, NULL);
}
