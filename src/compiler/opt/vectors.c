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

/* One instruction converts or rounds a whole vector, so the scalars that come from one share it. */
static ir_value
widen(struct ir_builder *b, enum ir_op op, ir_value source)
{
    unsigned width = ir_built(b, source)->width;

    if (ir_width(source) > 1 || width == 1 || opt_from_uniforms(&b->shader, source))
        return IR_NONE;
    return ir_lane(ir_alu1(b, op, ir_whole(ir_index(source), width)), source & 3);
}

/* dph takes three components and a 1. So a dot with uniforms can take in a uniform addend, and the lanes of its other
 * vector that are uniform too:
 *
 *     dot(vec3(v.xy, 2), u) + w        dot(vec4(v.xyx, 1), vec4(u.xy, 0, 2 * u.z + w))
 */
static ir_value
dot_with_point(struct ir_builder *b, ir_value point, ir_value weights, ir_value addend)
{
    ir_value lanes[2][4], varying[4];
    unsigned width = ir_width(point), count = 0, kept = 0;

    if (opt_from_uniforms(&b->shader, point))
        SWAP(point, weights);
    if (b->strictness || opt_from_uniforms(&b->shader, point) || !opt_from_uniforms(&b->shader, weights))
        return IR_NONE;
    for (unsigned i = 0; i < width; i++) {
        varying[count] = ir_resolve(b, ir_lane(point, i));
        kept |= !opt_from_uniforms(&b->shader, varying[count]) << i;
        count = count_bits(kept);
    }
    if (!count || count == 4 || (count == width && !addend))
        return IR_NONE;
    foreach_bit (i, BIT_MASK(width) & ~kept) {
        ir_value term = ir_alu2(b, IR_FMUL, ir_lane(point, i), ir_lane(weights, i));
        addend = addend ? ir_alu2(b, IR_FADD, addend, term) : term;
    }
    for (unsigned i = 0; i < 3; i++) {
        lanes[0][i] = varying[i < count ? i : 0];
        lanes[1][i] = i < count ? ir_lane(ir_pick_lanes(weights, kept), i) : ir_float(b, 0);
    }
    lanes[0][3] = ir_float(b, 1);
    lanes[1][3] = addend;

    struct ir_instr dot = { .op = IR_FDOT,
                            .width = 1,
                            .src = { ir_gather(b, lanes[0], 4), ir_gather(b, lanes[1], 4) } };

    return ir_emit(b, &dot);
}

static ir_value
add_to_dot(struct ir_builder *b, ir_value product, ir_value addend)
{
    const struct ir_instr *dot = ir_built(b, product);

    if (dot->op != IR_FDOT || ir_width(product) > 1 || !is_joinable(b, product) ||
        !opt_from_uniforms(&b->shader, addend))
        return IR_NONE;
    return dot_with_point(b, dot->src[0], dot->src[1], addend);
}

ir_value
opt_use_whole_vectors(struct ir_builder *b, enum ir_op op, const ir_value *sources)
{
    if (op == IR_FDOT)
        return dot_with_point(b, sources[0], sources[1], IR_NONE);
    if (op == IR_FADD)
        return add_to_dot(b, sources[0], sources[1]) ?: add_to_dot(b, sources[1], sources[0]);
    if (ir_ops[op].sources == 1 && ir_op_has(op, IR_IS_ARITHMETIC) &&
        !ir_op_has(op, IR_IS_FREE | IR_IS_MATH | IR_IS_BITWISE))
        return widen(b, op, sources[0]);
    return IR_NONE;
}

/* vec4(p * scale + bias, 0, 1) is one multiply-add, with no scale in z and w. An infinite p would make them NaN, so
 * this is only for a position, which is then lost anyway. */
static void
copy_position(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    struct ir_builder *b = edit->b;
    struct ir_instr output = edit->old->instrs[index];
    const struct ir_instr *vec = ir_def(edit->old, output.src[0]), *mad = ir_def(edit->old, vec->src[0]);
    unsigned point = opt_from_uniforms(edit->old, mad->src[0]);
    ir_value lanes[3][4];

    for (unsigned i = 0; i < 4; i++) {
        bool fixed = opt_from_uniforms(edit->old, vec->src[i]);
        ir_value lane = vec->src[fixed ? 0 : i];

        lanes[0][i] = ir_edit_value(edit, ir_through(mad->src[point], lane));
        lanes[1][i] = fixed ? ir_float(b, 0) : ir_edit_value(edit, ir_through(mad->src[!point], lane));
        lanes[2][i] = ir_edit_value(edit, fixed ? vec->src[i] : ir_through(mad->src[2], lane));
    }
    b->strictness = IR_REPEATABLE;
    output.src[0] =
        ir_alu3(b, IR_FMAD, ir_gather(b, lanes[0], 4), ir_gather(b, lanes[1], 4), ir_gather(b, lanes[2], 4));
    ir_emit(b, &output);
}

static bool
is_scaled_point(const struct ir_edit *edit, ir_value position)
{
    const struct ir_shader *shader = edit->old;
    const struct ir_instr *vec = ir_def(shader, position);

    if (vec->op != IR_VEC || position != ir_whole(ir_index(position), 4) || vec->flags & (IR_EXACT | IR_FROM_UNIFORMS))
        return false;

    const struct ir_instr *mad = ir_def(shader, vec->src[0]);

    for (unsigned i = 1; i < 4; i++) {
        if (ir_def(shader, vec->src[i]) != mad && !opt_from_uniforms(shader, vec->src[i]))
            return false;
    }
    return mad->op == IR_FMAD && edit->plans[ir_index(vec->src[0])].uses == 1 && !(mad->flags & IR_FROM_UNIFORMS) &&
           opt_from_uniforms(shader, mad->src[2]) &&
           (opt_from_uniforms(shader, mad->src[0]) || opt_from_uniforms(shader, mad->src[1]));
}

void
opt_plan_position(struct ir_edit *edit)
{
    static const struct ir_handler handler = { copy_position };
    const struct ir_instr *instrs = edit->old->instrs;

    for (uint32_t i = edit->old->count - 1; instrs[i].op == IR_OUTPUT || instrs[i].op == IR_VEC; i--) {
        if (instrs[i].op == IR_OUTPUT && instrs[i].io.slot == IR_SLOT_POSITION && instrs[i].io.mask == 0xf &&
            is_scaled_point(edit, instrs[i].src[0]))
            edit->plans[i].handler = &handler;
    }
}
