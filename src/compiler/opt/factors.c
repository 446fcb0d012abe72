/* Regroups products of vectors as they are split into scalars, so that a factor common to all the components
 * is multiplied once.
 *
 *     v * s * t                 v * (s * t)           4 multiplications for a vec3, not 6
 *     dot(v * s, w)             dot(v, w) * s         so a normalize that only feeds a dot shrinks
 *
 * The rules cannot do this: they see one component at a time, and not what its neighbours share.
 */
#include "compiler/opt/internal.h"

enum { MOST_FACTORS = 8 };

struct product {
    struct ir_handler handler;
    ir_value factors[MOST_FACTORS];
    uint32_t inner[MOST_FACTORS]; /* the instructions that it takes in, besides its root */
    unsigned count, inner_count, lanes;
};

enum { COMMON = 1, FROM_UNIFORMS = 2, FACTOR_KINDS = 4 };

static unsigned
kind_of(const struct ir_shader *shader, ir_value factor, unsigned lanes)
{
    bool common = count_bits(ir_components_read(ir_pick_lanes(factor, lanes))) == 1;

    return (common ? COMMON : 0) | (opt_from_uniforms(shader, factor) ? FROM_UNIFORMS : 0);
}

/* A product that several dots read goes only if they all open it, and each then pays for its common factor. */
static bool
can_open(const struct ir_edit *edit, const struct product *p, ir_value factor, const uint32_t *dots)
{
    const struct ir_instr *instr = ir_def(edit->old, factor);
    uint32_t uses = edit->plans[ir_index(factor)].uses;

    if (instr->op != IR_FMUL || instr->flags & IR_STRICTNESS || kind_of(edit->old, factor, p->lanes))
        return false;
    if (uses == 1)
        return true;
    return uses == dots[ir_index(factor)] && uses < count_bits(p->lanes) &&
           (kind_of(edit->old, instr->src[0], instr->read_mask) | kind_of(edit->old, instr->src[1], instr->read_mask)) &
               COMMON;
}

/* Gives whether the new grouping takes fewer multiplications. */
static bool
collect_factors(const struct ir_edit *edit, const struct ir_instr *root, struct product *p, const uint32_t *dots)
{
    unsigned counts[FACTOR_KINDS] = { 0 };

    for (unsigned i = 0; i < p->count;) {
        ir_value factor = p->factors[i];

        if (p->count == MOST_FACTORS || !can_open(edit, p, factor, dots)) {
            counts[kind_of(edit->old, p->factors[i++], p->lanes)]++;
            continue;
        }
        p->inner[p->inner_count++] = ir_index(factor);
        p->factors[i] = ir_through(ir_def(edit->old, factor)->src[0], factor);
        p->factors[p->count++] = ir_through(ir_def(edit->old, factor)->src[1], factor);
    }

    unsigned common = counts[COMMON] + counts[COMMON | FROM_UNIFORMS];
    unsigned uniform = counts[FROM_UNIFORMS] + counts[COMMON | FROM_UNIFORMS];

    return p->inner_count && (common > (root->op == IR_FMUL) || uniform > 1);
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
        if (kind_of(edit->old, p->factors[i], p->lanes) == kind)
            result = times(edit->b, result, ir_edit_value(edit, ir_lane(p->factors[i], lane)));
    }
    return result;
}

/* A common uniform costs nothing if the CPU can fold it into a uniform vector. */
static void
copy_product(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    const struct product *p = CONTAINER_OF(self, struct product, handler);
    struct ir_builder *b = edit->b;
    unsigned first = __builtin_ctz(p->lanes);
    ir_value common = multiply_kind(edit, p, COMMON, first), sum = IR_NONE;
    ir_value scale = multiply_kind(edit, p, COMMON | FROM_UNIFORMS, first);

    if (!multiply_kind(edit, p, FROM_UNIFORMS, first)) {
        common = times(b, common, scale);
        scale = IR_NONE;
    }
    if (common)
        ir_count_uses(b, common, 2);
    foreach_bit (lane, p->lanes) {
        ir_value own = multiply_kind(edit, p, 0, lane);
        ir_value uniform = times(b, multiply_kind(edit, p, FROM_UNIFORMS, lane), scale);

        if (edit->old->instrs[index].op == IR_FMUL) {
            ir_edit_define_lane(edit, index, lane, times(b, times(b, own, common), uniform));
        } else {
            ir_value term = own || uniform ? times(b, own, uniform) : ir_float(b, 1);

            sum = sum ? ir_alu2(b, IR_FADD, sum, term) : term;
        }
    }
    if (sum)
        ir_edit_define_lane(edit, index, 0, times(b, sum, common));
}

/* Backwards, so that a product is taken whole, from its root. The inner ones are left for the sweep, since the
 * phi pass may have given them to a phi. */
void
opt_plan_factors(struct ir_edit *edit)
{
    bool *taken = ir_temporary_array(edit->b, bool, edit->old->count);
    uint32_t *dots = ir_temporary_array(edit->b, uint32_t, edit->old->count);

    for (const struct ir_instr *instr = edit->old->instrs; instr < edit->old->instrs + edit->old->count; instr++) {
        for (unsigned s = 0; s < 2 && instr->op == IR_FDOT; s++)
            dots[ir_index(instr->src[s])]++;
    }
    for (uint32_t i = edit->old->count - 1; i; i--) {
        const struct ir_instr *root = &edit->old->instrs[i];

        if ((root->op != IR_FDOT && (root->op != IR_FMUL || count_bits(root->read_mask) < 2)) ||
            root->flags & (IR_STRICTNESS | IR_FROM_UNIFORMS) || taken[i])
            continue;

        struct product p = { { copy_product }, { root->src[0], root->src[1] }, .count = 2 };

        p.lanes = root->op == IR_FDOT ? BIT_MASK(ir_width(root->src[0])) : root->read_mask;
        if (!collect_factors(edit, root, &p, dots))
            continue;
        for (unsigned n = 0; n < p.inner_count; n++)
            taken[p.inner[n]] = true;
        edit->plans[i].handler = &((struct product *)arena_copy(edit->b->arena, &p, sizeof p))->handler;
    }
}
