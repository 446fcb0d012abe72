/* Applies algebra.rules to an operation that is about to be built.
 *
 * The sources are already simplified, and a result is built through the builder again, so one pass
 * over a shader is enough. The operations behind the sources pick the few rules worth trying.
 */
#include <math.h>

#include "compiler/opt/internal.h"
#include "compiler/opt/rules.h"

struct match {
    struct ir_builder *b;
    const struct rule_node *node;
    ir_value variables[RULE_MAX_VARIABLES];
    uint8_t opaque; /* flags of instructions that a pattern may not look into */
};

static bool
ends_in_product(const struct ir_builder *b, ir_value value)
{
    for (unsigned depth = 0; depth < 4; depth++) {
        const struct ir_instr *instr = ir_built(b, value);

        if (!ir_used_once(b, value) || instr->flags & (IR_FROM_UNIFORMS | IR_STRICTNESS))
            return false;
        if (instr->op != IR_FMAD)
            return instr->op == IR_FMUL;
        value = instr->src[2];
    }
    return false;
}

static bool
constant_holds(enum rule_condition condition, uint32_t bits)
{
    switch (condition) {
    case RULE_POWER_OF_TWO: return is_power_of_two(bits) && !(bits >> 31);
    case RULE_LOW_BITS: return bits && is_power_of_two(bits + 1);
    case RULE_BELOW_16: return bits < 16;
    case RULE_FLOAT_CONSTANT: return !isnan(bits_float(bits));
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
    case RULE_UNDEFINED: return instr->op == IR_UNDEF;
    case RULE_FLIP: return instr->op == IR_SYSTEM && instr->io.slot == IR_SYS_FLIP && ir_components_read(value) == 1;
    case RULE_ABSORBS_SATURATE: return opt_absorbs_saturate(instr) && ir_used_once(b, value);
    case RULE_ENDS_IN_PRODUCT: return ends_in_product(b, value);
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

static ALWAYS_INLINE void
narrow(uint64_t possible[2], const struct ir_builder *b, const struct rule_root *root, unsigned place, ir_value value,
       bool open)
{
    const struct ir_instr *instr = ir_built(b, value);
    unsigned state = instr->flags & IR_FROM_UNIFORMS ? RULE_OPAQUE_UNIFORM + open : !ir_used_once(b, value);
    const struct rule_set *by_op = &rule_filters[root->first_filter + root->filter_of[instr->op]][place];

    /* A match may look through a vec, to anything. */
    if (place >= 3 && instr->op == IR_VEC)
        return;
    for (unsigned word = 0; word < 2; word++)
        possible[word] &= by_op->words[word] & root->by_state[place][state].words[word];
}

ir_value
opt_algebra(struct ir_builder *b, enum ir_op op, const ir_value *sources)
{
    if (!rule_root_of[op])
        return IR_NONE;

    const struct rule_root *root = &rule_roots[rule_root_of[op]];
    uint64_t possible[2] = { UINT64_MAX, UINT64_MAX };
    unsigned count = ir_ops[op].sources, uniform = IR_FROM_UNIFORMS;
    struct match m;

    for (unsigned s = 0; s < count; s++)
        uniform &= ir_built(b, sources[s])->flags;
    for (unsigned s = 0; s < count; s++)
        narrow(possible, b, root, s, sources[s], uniform);
    for (unsigned s = 0; s < MIN(count, 2) && (possible[0] | possible[1]); s++) {
        const struct ir_instr *source = ir_built(b, sources[s]);

        if (ir_op_has(source->op, IR_IS_ARITHMETIC)) {
            narrow(possible, b, root, 3 + 2 * s, source->src[0], uniform);
            narrow(possible, b, root, 4 + 2 * s, source->src[1], uniform);
        }
    }
    m.b = b;
    for (unsigned word = 0; word < 2; word++) {
        foreach_bit (n, possible[word]) {
            const struct rule *rule = &rules[root->first_rule + 64 * word + n];
            unsigned matched = 0;

            /* The CPU gains nothing from instruction selection. */
            if (!ir_pass_on(b, rule->pass) || b->strictness & rule->barred_by ||
                (uniform && rule->pass != IR_PASS_ALGEBRA))
                continue;
            if (rule->early && ir_pass_on(b, IR_PASS_ALGEBRA_LATE))
                continue;
            m.node = &rule_nodes[rule->pattern + 1];
            m.opaque = (uniform ^ IR_FROM_UNIFORMS) | (rule->barred_by & IR_EXACT);
            while (matched < count && match_node(&m, sources[matched]))
                matched++;
            if (matched == count) {
                m.node = &rule_nodes[rule->result];
                return build_node(&m, ir_width(sources[0]));
            }
        }
    }
    return IR_NONE;
}
