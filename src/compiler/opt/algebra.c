/* Applies algebra.rules and algebra_late.rules to an operation that is about to be built.
 *
 * The sources are already simplified, and a result is built through the builder again, so one pass
 * over a shader is enough. The operations behind the sources pick the few rules worth trying.
 */
#include <math.h>

#include "compiler/opt/internal.h"
#include "compiler/opt/rules.h"

struct match {
    /* The operation. */
    struct ir_builder *b;
    const struct rule_root *root;
    const ir_value *sources;
    unsigned source_count;
    bool from_uniforms;

    /* The rule that is being tried. */
    const struct rule_node *node; /* the next to match or build */
    ir_value variables[RULE_MAX_VARIABLES];
    uint8_t opaque; /* flags of instructions that a pattern may not look into */
};

static bool
may_rebuild(const struct ir_builder *b, ir_value value, enum ir_op op)
{
    const struct ir_instr *instr = ir_built(b, value);

    return instr->op == op && ir_used_once(b, value) && !(instr->flags & (IR_FROM_UNIFORMS | IR_STRICTNESS));
}

static ir_value
innermost_addend(const struct ir_builder *b, ir_value value)
{
    for (unsigned depth = 0; depth < 3 && may_rebuild(b, value, IR_FMAD); depth++)
        value = ir_built(b, value)->src[2];
    return value;
}

static bool
constant_holds(enum rule_condition condition, uint32_t bits)
{
    switch (condition) {
    case RULE_POWER_OF_TWO: return is_power_of_two(bits) && !(bits >> 31);
    case RULE_LOW_BITS: return bits && is_power_of_two(bits + 1);
    case RULE_BELOW_16: return bits < 16;
    case RULE_FLOAT_CONSTANT: return !isnan(bits_float(bits));
    case RULE_MODEST_CONSTANT: return fabsf(bits_float(bits)) <= 0x1p24f;
    default: return bits_float(bits) > 0x1p-30f && bits_float(bits) < 0x1p30f;
    }
}

static bool
range_holds(enum rule_condition condition, struct ir_range range)
{
    switch (condition) {
    case RULE_NUMBER: return !range.maybe_nan;
    case RULE_UNIT: return !range.maybe_nan && range.low >= 0 && range.high <= 1;
    case RULE_WHOLE: return range.whole;
    case RULE_BOOL: return range.low >= -1 && range.high <= 0;
    case RULE_BYTE_OR_SHORT: return range.low >= 0 && range.high <= UINT16_MAX;
    case RULE_NEGATIVE_SHORT: return range.low >= -UINT16_MAX && range.high <= 0;
    default: return range.low >= 0;
    }
}

static bool
holds(struct ir_builder *b, enum rule_condition condition, ir_value value)
{
    const struct ir_instr *instr = ir_built(b, value);

    switch (condition) {
    case RULE_ONCE: return ir_used_once(b, value);
    case RULE_CONSTANT: return instr->op == IR_CONST;
    case RULE_UNIFORM: return instr->flags & IR_FROM_UNIFORMS;
    case RULE_VARYING: return !(instr->flags & IR_FROM_UNIFORMS);
    case RULE_COMPUTED: return !(instr->flags & IR_FROM_UNIFORMS) && ir_is_computed_float(&b->shader, value);
    case RULE_UNIFORM_BOOL: return instr->flags & IR_FROM_UNIFORMS && holds(b, RULE_BOOL, value);
    case RULE_UNDEFINED: return instr->op == IR_UNDEF;
    case RULE_FLIP: return ir_is_flip(&b->shader, value);
    case RULE_NEGATABLE: return instr->op != IR_FLT && instr->op != IR_FGE;
    case RULE_ABSORBS_SATURATE: return opt_absorbs_saturate(instr) && ir_used_once(b, value);
    case RULE_ENDS_IN_PRODUCT: return may_rebuild(b, innermost_addend(b, value), IR_FMUL);
    case RULE_ENDS_IN_UNIFORM: return opt_from_uniforms(&b->shader, innermost_addend(b, value));
    default: break;
    }
    for (unsigned lane = 0; lane < ir_width(value); lane++) {
        if (condition < RULE_NUMBER
                ? instr->op != IR_CONST || !constant_holds(condition, ir_const_bits(&b->shader, value, lane))
                : !range_holds(condition,
                               opt_range(b, value, lane, condition < RULE_BOOL ? IR_TYPE_FLOAT : IR_TYPE_INT)))
            return false;
    }
    return true;
}

/* Where floats are read, either zero will do. */
static bool
equals_literal(const struct ir_instr *instr, ir_value value, const struct rule_node *node)
{
    uint32_t significant = node->kind == RULE_FLOAT && !node->operand ? 0x7fffffff : ~0u;

    if (instr->op != IR_CONST)
        return false;
    for (unsigned lane = 0; lane < ir_width(value); lane++) {
        if ((instr->bits[ir_component(value, lane)] & significant) != node->operand)
            return false;
    }
    return true;
}

static bool
match_node(struct match *m, ir_value value)
{
    const struct rule_node *node = m->node++;
    const struct ir_instr *instr = ir_built(m->b, value);

    if (node->kind >= RULE_BITS)
        return equals_literal(instr, value, node);
    if (node->kind == RULE_OP ? instr->op != node->operand || instr->flags & m->opaque
                              : node->kind == RULE_BOUND && m->variables[node->operand] != value)
        return false;
    if (node->condition && !holds(m->b, node->condition, value))
        return false;
    if (node->kind != RULE_OP) {
        m->variables[node->operand] = value;
        return true;
    }
    for (unsigned s = 0; s < ir_ops[node->operand].sources; s++) {
        if (!match_node(m, ir_resolve(m->b, ir_through(ir_built(m->b, value)->src[s], value))))
            return false;
    }
    return true;
}

static ir_value
build_node(struct match *m, unsigned width)
{
    const struct rule_node *node = m->node++;
    ir_value sources[3] = { IR_NONE };

    if (node->kind >= RULE_BITS)
        return ir_splat(ir_uint(m->b, node->operand), 0, width);
    if (node->kind != RULE_OP)
        return m->variables[node->operand];

    uint8_t strictness = m->b->strictness;

    m->b->strictness |= ir_op_has(node->operand, IR_SHOWS_LAST_BIT) ? IR_REPEATABLE : 0;
    for (unsigned s = 0; s < ir_ops[node->operand].sources; s++)
        sources[s] = build_node(m, width);
    m->b->strictness = strictness;
    return ir_alu3(m->b, node->operand, sources[0], sources[1], sources[2]);
}

/* Takes out the rules whose pattern does not fit the value at one position. */
static ALWAYS_INLINE void
narrow(struct rule_set *candidates, const struct match *m, unsigned position, ir_value value)
{
    const struct ir_instr *instr = ir_built(m->b, value);
    enum rule_state state = !(instr->flags & IR_FROM_UNIFORMS)
                                ? (ir_used_once(m->b, value) ? RULE_USED_ONCE : RULE_SHARED)
                            : m->from_uniforms ? RULE_OPEN_UNIFORM
                                               : RULE_OPAQUE_UNIFORM;
    uint32_t magnitude = instr->bits[0] & INT32_MAX;
    bool is_plain = (instr->op == IR_CONST) & (instr->width == 1) & (magnitude != 0) & (magnitude != float_bits(1));
    const struct rule_set *by_op =
        &rule_filters[m->root->first_filter + m->root->filter_of[is_plain ? IR_NOP : instr->op]][position];
    const struct rule_set *by_state = &m->root->by_state[position][state];

    /* A match may look through a vec, to anything. */
    if (position >= RULE_FIRST_INNER_POSITION && instr->op == IR_VEC)
        return;
    for (unsigned word = 0; word < ARRAY_SIZE(candidates->words); word++)
        candidates->words[word] &= by_op->words[word] & by_state->words[word];
}

/* For fadd(fmul(x, 2.0), y), the tables leave only the rules for fadd that allow an fmul at position 0, a constant at
 * position 4, and so on: seldom more than one or two of its dozens. */
static ALWAYS_INLINE struct rule_set
find_candidates(const struct match *m)
{
    struct rule_set candidates = { { UINT64_MAX, UINT64_MAX } };

    for (unsigned s = 0; s < m->source_count; s++)
        narrow(&candidates, m, s, m->sources[s]);
    for (unsigned s = 0; s < MIN(m->source_count, 2) && (candidates.words[0] | candidates.words[1]); s++) {
        const struct ir_instr *source = ir_built(m->b, m->sources[s]);

        for (unsigned inner = 0; inner < 2 && ir_op_has(source->op, IR_IS_ARITHMETIC); inner++)
            narrow(&candidates, m, RULE_FIRST_INNER_POSITION + 2 * s + inner, source->src[inner]);
    }
    return candidates;
}

/* The CPU gains nothing from instruction selection, so what it computes gets only the main rules. */
static bool
is_enabled(const struct match *m, const struct rule *rule)
{
    return ir_pass_on(m->b, rule->pass) && !(m->b->strictness & rule->barred_by) &&
           !(m->from_uniforms && rule->pass != IR_PASS_ALGEBRA) &&
           !(rule->early && ir_pass_on(m->b, IR_PASS_ALGEBRA_LATE));
}

static const struct ir_instr *
instruction_at(const struct match *m, unsigned position)
{
    unsigned inner = position - RULE_FIRST_INNER_POSITION;

    return ir_built(m->b, position < RULE_FIRST_INNER_POSITION ? m->sources[position]
                                                               : ir_built(m->b, m->sources[inner / 2])->src[inner % 2]);
}

/* Most candidates fail here. Behind a vec, or among the lanes of a constant, anything may still be equal. */
static bool
twins_may_agree(const struct match *m, const struct rule *rule)
{
    const struct ir_instr *a = instruction_at(m, rule->twins[0]), *b = instruction_at(m, rule->twins[1]);

    return a == b || a->op == IR_VEC || b->op == IR_VEC || (a->op == IR_CONST && b->op == IR_CONST);
}

static bool
matches(struct match *m, const struct rule *rule)
{
    m->node = &rule_nodes[rule->pattern + 1];
    m->opaque = (m->from_uniforms ? 0 : IR_FROM_UNIFORMS) | (rule->barred_by & IR_EXACT);
    for (unsigned s = 0; s < m->source_count; s++) {
        if (!match_node(m, m->sources[s]))
            return false;
    }
    return true;
}

ir_value
opt_algebra(struct ir_builder *b, enum ir_op op, const ir_value *sources)
{
    if (!rule_root_of[op])
        return IR_NONE;

    struct match m = { b, &rule_roots[rule_root_of[op]], sources, ir_ops[op].sources, .from_uniforms = true };

    for (unsigned s = 0; s < m.source_count; s++)
        m.from_uniforms &= opt_from_uniforms(&b->shader, sources[s]);

    struct rule_set candidates = find_candidates(&m);

    for (unsigned word = 0; word < ARRAY_SIZE(candidates.words); word++) {
        foreach_bit (bit, candidates.words[word]) {
            const struct rule *rule = &rules[m.root->first_rule + 64 * word + bit];

            if (twins_may_agree(&m, rule) && is_enabled(&m, rule) && matches(&m, rule)) {
                m.node = &rule_nodes[rule->result];
                return build_node(&m, ir_width(sources[0]));
            }
        }
    }
    return IR_NONE;
}
