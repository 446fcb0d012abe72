/* Rules for code that stays in vectors, where one instruction does up to four components. */
#include "compiler/opt/internal.h"

static bool
is_joinable(const struct ir_builder *b, ir_value lane)
{
    const struct ir_instr *instr = ir_built(b, lane);

    return ir_op_has(instr->op, IR_IS_ARITHMETIC) && !(instr->flags & IR_FROM_UNIFORMS) && ir_as_strict_as(b, instr) &&
           ir_used_once(b, lane);
}

/* Whether these scalars can be one vector without moves: they are one already, or the CPU gathers them,
 * or each can be computed into its place. */
static bool
gathers_freely(const struct ir_builder *b, const ir_value *lanes, unsigned count)
{
    bool same = true, uniform = true, computed = true;

    for (unsigned i = 0; i < count; i++) {
        enum ir_op op = ir_built(b, lanes[i])->op;

        same &= ir_index(lanes[i]) == ir_index(lanes[0]);
        uniform &= opt_from_uniforms(&b->shader, lanes[i]);
        computed &= is_joinable(b, lanes[i]) && op != IR_FNEG && op != IR_FABS;
    }
    return same || uniform || computed;
}

/* Swaps a lane's commutative sources if that makes them more like the first lane's. */
static void
align_sources(const struct ir_builder *b, ir_value sources[3][4], unsigned lane)
{
    int straight = 0, swapped = 0;

    for (unsigned s = 0; s < 2; s++) {
        for (unsigned t = 0; t < 2; t++) {
            const ir_value pair[] = { sources[s][0], sources[t][lane] };

            *(s == t ? &straight : &swapped) += gathers_freely(b, pair, 2);
        }
    }
    if (swapped > straight)
        SWAP(sources[0][lane], sources[1][lane]);
}

static ir_value
join(struct ir_builder *b, enum ir_op op, const ir_value *lanes, unsigned count)
{
    ir_value sources[3][4], joined[3] = { IR_NONE };

    for (unsigned i = 0; i < count; i++) {
        for (unsigned s = 0; s < ir_ops[op].sources; s++)
            sources[s][i] = ir_resolve(b, ir_through(ir_built(b, lanes[i])->src[s], lanes[i]));
        if (i && ir_op_has(op, IR_COMMUTES))
            align_sources(b, sources, i);
    }
    for (unsigned s = 0; s < ir_ops[op].sources; s++) {
        if (!gathers_freely(b, sources[s], count))
            return IR_NONE;
    }
    for (unsigned s = 0; s < ir_ops[op].sources; s++)
        joined[s] = ir_gather(b, sources[s], count);
    return ir_alu3(b, op, joined[0], joined[1], joined[2]);
}

/* vec(a.x * u, a.y * v) becomes a.xy * vec(u, v). */
ir_value
opt_vectorize(struct ir_builder *b, const ir_value *sources)
{
    unsigned width = sources[3] ? 4 : sources[2] ? 3 : 2;

    for (unsigned first = 0; first + 1 < width; first++) {
        enum ir_op op = ir_built(b, sources[first])->op;
        ir_value group[4], lanes[4], joined;
        unsigned count = 0, members = 0;
        bool several = false;

        for (unsigned i = first; i < width && !ir_op_has(op, IR_REDUCES); i++) {
            if (ir_built(b, sources[i])->op == op && is_joinable(b, sources[i])) {
                group[count++] = sources[i];
                members |= BIT(i);
                several |= ir_index(sources[i]) != ir_index(group[0]);
            }
        }
        if (!several || !(joined = join(b, op, group, count)))
            continue;
        count = 0;
        for (unsigned i = 0; i < width; i++)
            lanes[i] = members & BIT(i) ? ir_lane(joined, count++) : sources[i];
        return ir_gather(b, lanes, width);
    }
    return IR_NONE;
}

/* Drops the components that add nothing: zero products, and the neutral or repeated ones of all and any. */
ir_value
opt_simplify_reduction(struct ir_builder *b, enum ir_op op, const ir_value *sources)
{
    unsigned width = ir_width(sources[0]), kept = 0, seen = 0;
    uint32_t bits[4];

    for (unsigned i = 0; i < width; i++) {
        bool neutral = false;

        for (unsigned s = 0; s < ir_ops[op].sources; s++) {
            if (ir_as_const(b, ir_lane(sources[s], i), bits))
                neutral |= op == IR_FDOT ? bits_float(bits[0]) == 0 && !(b->strictness & IR_EXACT)
                                         : !bits[0] == (op == IR_ANY);
        }
        neutral |= op != IR_FDOT && seen & BIT(ir_component(sources[0], i));
        seen |= BIT(ir_component(sources[0], i));
        kept |= !neutral << i;
    }
    if (kept == BIT_MASK(width))
        return IR_NONE;
    if (!kept)
        return ir_uint(b, op == IR_ALL ? ~0u : 0);
    return ir_alu2(b, op, ir_pick_lanes(sources[0], kept), sources[1] ? ir_pick_lanes(sources[1], kept) : IR_NONE);
}
