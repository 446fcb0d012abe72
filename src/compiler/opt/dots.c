/* What is known of whole vectors in a dot product, which the rules lose when they see one component at a time.
 *
 *     dot(v * s, w)                              dot(v, w) * s         so a normalize that only feeds dots shrinks
 *     max(dot(normalize(v), normalize(w)), 0)    saturate(dot(...))    which costs nothing
 *     normalize(t * 2 - 1)                       normalize(t - 0.5)    which SIMD16 need not split
 */
#include "compiler/opt/internal.h"

enum { MOST_FACTORS = 8, DEEPEST_REFLECTION = 2 };

struct product {
    struct ir_handler handler;
    ir_value factors[MOST_FACTORS];
    unsigned count;
};

enum { COMMON = 1, FROM_UNIFORMS = 2, FACTOR_KINDS = 4 };

static unsigned
kind_of(const struct ir_shader *shader, ir_value factor)
{
    return (is_power_of_two(ir_components_read(factor)) ? COMMON : 0) |
           (opt_from_uniforms(shader, factor) ? FROM_UNIFORMS : 0);
}

static ir_value
source_of(const struct ir_shader *shader, ir_value value, unsigned s)
{
    return ir_through(ir_def(shader, value)->src[s], value);
}

/* A product that several dots read goes only if they all open it, and each then pays for its common factor. */
static bool
can_open(const struct ir_edit *edit, ir_value factor, const uint32_t *dots)
{
    const struct ir_shader *shader = edit->old;
    const struct ir_instr *instr = ir_def(shader, factor);
    uint32_t uses = edit->plans[ir_index(factor)].uses;

    if (instr->op != IR_FMUL || instr->flags & IR_STRICTNESS || kind_of(shader, factor))
        return false;
    return uses == 1 ||
           (uses == dots[ir_index(factor)] && uses < ir_width(factor) &&
            (kind_of(shader, source_of(shader, factor, 0)) | kind_of(shader, source_of(shader, factor, 1))) & COMMON);
}

/* Gives whether the new grouping takes fewer multiplications. */
static bool
collect_factors(const struct ir_edit *edit, struct product *p, const uint32_t *dots)
{
    unsigned counts[FACTOR_KINDS] = { 0 };

    for (unsigned i = 0; i < p->count;) {
        ir_value factor = p->factors[i];

        if (p->count == MOST_FACTORS || !can_open(edit, factor, dots)) {
            counts[kind_of(edit->old, p->factors[i++])]++;
            continue;
        }
        p->factors[i] = source_of(edit->old, factor, 0);
        p->factors[p->count++] = source_of(edit->old, factor, 1);
    }
    return p->count > 2 && (counts[COMMON] || counts[COMMON | FROM_UNIFORMS] || counts[FROM_UNIFORMS] > 1);
}

static ir_value
times(struct ir_builder *b, ir_value x, ir_value y)
{
    return x && y ? ir_alu2(b, IR_FMUL, x, y) : x | y;
}

static ir_value
multiply_kind(struct ir_edit *edit, const struct product *p, unsigned kind, unsigned lane)
{
    ir_value result = IR_NONE;

    for (unsigned i = 0; i < p->count; i++) {
        if (kind_of(edit->old, p->factors[i]) == kind)
            result = times(edit->b, result, ir_edit_value(edit, ir_lane(p->factors[i], lane)));
    }
    return result;
}

/* A common uniform costs nothing if the CPU can fold it into a uniform vector. */
static void
copy_dot(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    const struct product *p = CONTAINER_OF(self, struct product, handler);
    struct ir_builder *b = edit->b;
    ir_value common = multiply_kind(edit, p, COMMON, 0), sum = IR_NONE;
    ir_value scale = multiply_kind(edit, p, COMMON | FROM_UNIFORMS, 0);

    if (!multiply_kind(edit, p, FROM_UNIFORMS, 0)) {
        common = times(b, common, scale);
        scale = IR_NONE;
    }
    if (common)
        ir_count_uses(b, common, 2);
    for (unsigned lane = 0; lane < ir_width(p->factors[0]); lane++) {
        ir_value own = multiply_kind(edit, p, 0, lane);
        ir_value uniform = times(b, multiply_kind(edit, p, FROM_UNIFORMS, lane), scale);
        ir_value term = own || uniform ? times(b, own, uniform) : ir_float(b, 1);

        sum = sum ? ir_alu2(b, IR_FADD, sum, term) : term;
    }
    ir_edit_define_lane(edit, index, 0, times(b, sum, common));
}

static bool
is_dot_of(const struct ir_shader *shader, ir_value value, ir_value x, ir_value y)
{
    const struct ir_instr *dot = ir_def(shader, value);

    return dot->op == IR_FDOT && ((dot->src[0] == x && dot->src[1] == y) || (dot->src[0] == y && dot->src[1] == x));
}

static bool
is_constant(const struct ir_shader *shader, ir_value value, float number)
{
    return ir_is_const(shader, value) && is_power_of_two(ir_components_read(value)) &&
           bits_float(ir_const_bits(shader, value, 0)) == number;
}

/* What a vector is the normalize() of, or IR_NONE. */
static ir_value
direction_of(const struct ir_shader *shader, ir_value vector)
{
    const struct ir_instr *instr = ir_def(shader, vector);

    for (unsigned s = 0; s < 2 && instr->op == IR_FMUL; s++) {
        ir_value direction = source_of(shader, vector, s);
        const struct ir_instr *scale = ir_def(shader, instr->src[!s]);

        if (scale->op == IR_FRSQ && is_dot_of(shader, scale->src[0], direction, direction))
            return direction;
    }
    return IR_NONE;
}

/* True for a vector that is no longer than 1, but for rounding: as normalize() and reflect() make them. */
static bool
is_unit(const struct ir_shader *shader, ir_value vector, unsigned depth)
{
    const struct ir_instr *instr = ir_def(shader, vector);

    if (instr->op == IR_CONST) {
        float square = 0;

        for (unsigned lane = 0; lane < ir_width(vector); lane++)
            square += bits_float(ir_const_bits(shader, vector, lane)) * bits_float(ir_const_bits(shader, vector, lane));
        return square <= 1 + 0x1p-22f;
    }
    if (depth > DEEPEST_REFLECTION)
        return false;
    if (instr->op == IR_FNEG)
        return is_unit(shader, source_of(shader, vector, 0), depth + 1);
    if (instr->op == IR_FADD && ir_def(shader, instr->src[0])->op == IR_FMUL) {
        ir_value incident = source_of(shader, vector, 1), product = source_of(shader, vector, 0);

        for (unsigned s = 0; s < 2; s++) {
            ir_value normal = source_of(shader, product, s);
            const struct ir_instr *scale = ir_def(shader, source_of(shader, product, !s));

            if (scale->op == IR_FMUL && is_constant(shader, scale->src[1], -2) &&
                is_dot_of(shader, scale->src[0], normal, incident))
                return is_unit(shader, normal, depth + 1) && is_unit(shader, incident, depth + 1);
        }
    }
    return direction_of(shader, vector);
}

static bool
is_positive_cosine(const struct ir_shader *shader, const struct ir_instr *instr)
{
    if (instr->op != IR_FMAX)
        return false;

    const struct ir_instr *dot = ir_def(shader, instr->src[0]);

    return instr->width == 1 && dot->op == IR_FDOT && is_constant(shader, instr->src[1], 0) &&
           is_unit(shader, dot->src[0], 0) && is_unit(shader, dot->src[1], 0);
}

static void
copy_saturated(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    ir_edit_define(edit, index, 1, ir_alu1(edit->b, IR_FSAT, ir_edit_value(edit, edit->old->instrs[index].src[0])));
}

/* True if nothing sees the length of `t * 2 + c` that this product normalizes. */
static bool
normalizes_doubled(const struct ir_edit *edit, const struct ir_instr *product, ir_value direction)
{
    const struct ir_shader *shader = edit->old;
    const struct ir_instr *sum = ir_def(shader, direction);

    if (sum->op != IR_FADD || sum->flags & IR_STRICTNESS)
        return false;

    const struct ir_instr *doubled = ir_def(shader, sum->src[0]);
    ir_value scale = product->src[ir_index(product->src[0]) == ir_index(direction)];

    return opt_from_uniforms(shader, sum->src[1]) && doubled->op == IR_FMUL &&
           is_constant(shader, doubled->src[1], 2) && edit->plans[ir_index(direction)].uses == 3 &&
           edit->plans[ir_index(scale)].uses == 1 && edit->plans[ir_index(ir_def(shader, scale)->src[0])].uses == 1;
}

static void
copy_halved(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    const struct ir_instr *sum = &edit->old->instrs[index];
    struct ir_builder *b = edit->b;

    foreach_bit (lane, sum->read_mask) {
        ir_value t = ir_edit_value(edit, source_of(edit->old, ir_lane(sum->src[0], lane), 0));
        ir_value offset = times(b, ir_edit_value(edit, ir_lane(sum->src[1], lane)), ir_float(b, 0.5f));

        ir_edit_define_lane(edit, index, lane, ir_alu2(b, IR_FADD, t, offset));
    }
}

/* The products that a dot takes in are left for the sweep, since the phi pass may have given them to a phi. */
void
opt_plan_dots(struct ir_edit *edit)
{
    static const struct ir_handler saturate = { copy_saturated }, halve = { copy_halved };
    const struct ir_shader *shader = edit->old;
    uint32_t *dots = ir_temporary_array(edit->b, uint32_t, shader->count);

    for (const struct ir_instr *instr = shader->instrs; instr < shader->instrs + shader->count; instr++) {
        for (unsigned s = 0; s < 2 && instr->op == IR_FDOT; s++)
            dots[ir_index(instr->src[s])]++;
    }
    for (uint32_t i = 1; i < shader->count; i++) {
        const struct ir_instr *instr = &shader->instrs[i];

        if (instr->flags & (IR_STRICTNESS | IR_FROM_UNIFORMS))
            continue;
        if (is_positive_cosine(shader, instr)) {
            edit->plans[i].handler = &saturate;
        } else if (instr->op == IR_FMUL && edit->scalarize) {
            ir_value direction = direction_of(shader, ir_whole(i, instr->width));

            if (direction && normalizes_doubled(edit, instr, direction))
                edit->plans[ir_index(direction)].handler = &halve;
        } else if (instr->op == IR_FDOT && edit->scalarize) {
            struct product p = { { copy_dot }, { instr->src[0], instr->src[1] }, 2 };

            if (collect_factors(edit, &p, dots))
                edit->plans[i].handler = &((struct product *)arena_copy(edit->b->arena, &p, sizeof p))->handler;
        }
    }
}
