/* Flattens an if whose branches are short and harmless: both run, and its phis become selects.
 *
 * An if, an else and an endif are three instructions, and lanes that disagree run both branches anyway.
 */
#include "compiler/opt/internal.h"

/* A uniform condition skips a branch in every lane, often for a whole game, so hardly more is worth running for nothing
 * than the if and the endif cost. They weigh half as much in SIMD16. */
enum { MOST_FOR_VARYING = 24, MOST_FOR_UNIFORM = 4, MOST_FOR_UNIFORM_IN_SCALARS = 2, NEVER = 1 << 20 };
enum { MOST_SELECTS_ADDED = 4 };

uint32_t
opt_cost_of_running(const struct ir_edit *edit, const struct ir_instr *instr)
{
    if (instr->op == IR_DISCARD)
        return 1;
    if (instr->op == IR_BLOCK || instr->op == IR_UNIFORM)
        return instr->src[0] || instr->src[1] ? NEVER : 0;
    if (!ir_op_has(instr->op, IR_IS_PURE) || ir_op_has(instr->op, IR_IS_TEXTURE))
        return NEVER;
    return opt_cost(edit, instr) << ir_op_has(instr->op, IR_IS_MATH);
}

/* A select that the CPU does not do. */
static uint32_t
cost_of_phi(const struct ir_edit *edit, const struct ir_instr *phi)
{
    const struct ir_instr *branch = &edit->old->instrs[edit->old->instrs[phi->phi.marker].partner];
    const ir_value *sources = ir_sources(edit->old, phi);

    if (edit->old->instrs[phi->phi.marker].op != IR_ENDIF)
        return NEVER;
    if (opt_from_uniforms(edit->old, branch->src[0]) && opt_from_uniforms(edit->old, sources[0]) &&
        opt_from_uniforms(edit->old, sources[1]))
        return 0;
    return edit->scalarize ? count_bits(phi->read_mask) : 1;
}

/* A phi whose sources are both made in the branches costs nothing as long as the if stays. */
static uint32_t
selects_added(const struct ir_edit *edit, uint32_t endif)
{
    const struct ir_shader *shader = edit->old;
    uint32_t count = 0, begin = shader->instrs[endif].partner;

    for (uint32_t i = endif + 1, end = ir_skip_phis(shader, endif); i < end; i++) {
        const ir_value *sources = ir_sources(shader, &shader->instrs[i]);
        bool made_inside = true;

        for (unsigned s = 0; s < 2; s++)
            made_inside &= ir_index(sources[s]) > begin && !opt_from_uniforms(shader, sources[s]);
        count += made_inside ? cost_of_phi(edit, &shader->instrs[i]) : 0;
    }
    return count;
}

void
opt_plan_if_conversion(struct ir_edit *edit)
{
    const struct ir_shader *shader = edit->old;
    uint64_t *total_before = ir_temporary_array(edit->b, uint64_t, shader->info.max_depth), total = 0;
    uint32_t depth = 0, most_for_uniform = edit->scalarize ? MOST_FOR_UNIFORM_IN_SCALARS : MOST_FOR_UNIFORM;

    for (uint32_t i = 1; i < shader->count; i++) {
        const struct ir_instr *instr = &shader->instrs[i];

        if (instr->op == IR_IF) {
            total_before[depth++] = total;
        } else if (instr->op == IR_ENDIF) {
            bool uniform = ir_def(shader, shader->instrs[instr->partner].src[0])->flags & IR_SAME_IN_ALL_LANES;

            if (total - total_before[--depth] > (uniform ? most_for_uniform : MOST_FOR_VARYING) ||
                selects_added(edit, i) > MOST_SELECTS_ADDED)
                total += NEVER;
            else if (edit->plans[instr->partner].action == IR_KEEP)
                edit->plans[instr->partner].action = IR_FLATTEN;
        } else if (depth && instr->op != IR_ELSE) {
            total += instr->op == IR_PHI ? cost_of_phi(edit, instr) : opt_cost_of_running(edit, instr);
        }
    }
}
