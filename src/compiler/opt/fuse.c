/* Plans multiply-adds. The chip may round a multiply-add once, where a product and a sum round twice.
 *
 * A repeatable sum is fused in the first round, and only with a product that the source wrote in the same expression,
 * so that nothing around the expression can change its bits:
 *
 *     a * b + c            mad, whoever else uses a * b
 *     t = a * b; t + c     mul and add, as it would be for any other t
 *
 * Free sums are left to the [fuse] rules of the late round, which fuse wherever it saves an instruction.
 */
#include "compiler/opt/internal.h"

/* A product of uniforms is cheaper on the CPU. */
static bool
is_varying_product(const struct ir_shader *shader, ir_value value)
{
    const struct ir_instr *instr = ir_def(shader, value);

    if (instr->op == IR_FNEG)
        instr = ir_def(shader, instr->src[0]);
    return instr->op == IR_FMUL && !(instr->flags & IR_FROM_UNIFORMS);
}

/* The source that is fused, or the count of its products if none is. */
static unsigned
fused_source(const struct ir_shader *shader, const struct ir_instr *sum)
{
    unsigned s = 0;

    while (s < MIN(sum->contracts, 2) && !is_varying_product(shader, sum->src[s]))
        s++;
    return s;
}

static ir_value
contract(struct ir_edit *edit, const struct ir_instr *sum, unsigned lanes)
{
    unsigned fused = fused_source(edit->old, sum);
    ir_value product = sum->src[fused];
    bool negated = ir_def(edit->old, product)->op == IR_FNEG;

    if (negated)
        product = ir_through(ir_def(edit->old, product)->src[0], product);

    const ir_value *factors = ir_def(edit->old, product)->src;
    ir_value x = ir_edit_value(edit, ir_pick_lanes(ir_through(factors[0], product), lanes));
    ir_value y = ir_edit_value(edit, ir_pick_lanes(ir_through(factors[1], product), lanes));
    ir_value addend = ir_edit_value(edit, ir_pick_lanes(sum->src[!fused], lanes));

    return ir_alu3(edit->b, IR_FMAD, negated ? ir_alu1(edit->b, IR_FNEG, x) : x, y, addend);
}

static void
copy_contracted(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    const struct ir_instr *sum = &edit->old->instrs[index];
    unsigned components = ir_edit_components(edit, sum);

    if (!edit->scalarize) {
        ir_edit_define(edit, index, components, contract(edit, sum, components));
        return;
    }
    foreach_bit (lane, components)
        ir_edit_define_lane(edit, index, lane, contract(edit, sum, BIT(lane)));
}

void
opt_plan_contraction(struct ir_edit *edit)
{
    static const struct ir_handler handler = { copy_contracted };

    for (uint32_t i = 1; i < edit->old->count; i++) {
        const struct ir_instr *instr = &edit->old->instrs[i];

        if (instr->op == IR_FADD && (instr->flags & IR_STRICTNESS) == IR_REPEATABLE &&
            fused_source(edit->old, instr) < MIN(instr->contracts, 2))
            edit->plans[i].handler = &handler;
    }
}

/* A product that only sums use is worth fusing into each of them, so it counts as used once. Not so a square with many
 * uses, whose factors would share a bank in each. */
void
opt_plan_fusion(struct ir_edit *edit)
{
    const struct ir_shader *old = edit->old;
    bool *needed = ir_temporary_array(edit->b, bool, old->count);

    for (uint32_t i = old->count - 1; i; i--) {
        const struct ir_instr *instr = &old->instrs[i];
        const ir_value *sources = ir_sources(old, instr);

        bool is_shared_square = edit->scalarize && instr->src[0] == instr->src[1] && edit->plans[i].uses > 2;

        if (instr->op == IR_FMUL && !needed[i] && !is_shared_square) {
            edit->plans[i].uses = 1;
            memset(edit->plans[i].lane_uses, 1, sizeof edit->plans[i].lane_uses);
        }
        if (instr->op == IR_FADD || (instr->op == IR_FNEG && !needed[i]))
            continue;
        for (uint32_t s = 0, count = ir_source_count(instr); s < count; s++)
            needed[ir_index(sources[s])] = true;
    }
}
