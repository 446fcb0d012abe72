/* Keeps the result of `a && b` in a flag where b needs a branch, as it does if it reads memory:
 *
 *     if %a                         (+f0) if
 *         %b = flt ...                  cmp.l.f0 ...
 *     else                          endif
 *     endif                         (+f0) if
 *     %c = phi %b, false
 *     if %c
 *
 * The lanes that skip the branch have a clear bit, and nothing that obeys the execution mask sets it.
 */
#include "compiler/gen7/select.h"

/* True for the only phi of an if with no else, which is false there and serves only the if that follows. */
static bool
joins_conjunction(const struct selector *s, uint32_t phi)
{
    const struct ir_instr *instrs = s->ir->instrs;
    uint32_t otherwise;

    return phi == s->index + 2 && phi + 1 < s->ir->count && instrs[phi].op == IR_PHI && instrs[phi].width == 1 &&
           instrs[phi + 1].op == IR_IF && ir_index(instrs[phi + 1].src[0]) == phi && s->values[phi].uses == 1 &&
           select_is_literal(s, ir_sources(s->ir, &instrs[phi])[1], 1, &otherwise) && !otherwise;
}

static bool
is_plainly_in(struct select_condition condition, unsigned flag)
{
    return condition.flag == flag && condition.predicate == ISA_PRED_NORMAL && !condition.inverse;
}

static bool
block_sets_idle_lanes(const struct selector *s, unsigned flag)
{
    for (uint32_t i = s->block_start; i < s->program->instrs.count; i++) {
        const struct mir_instr *instr = &s->program->instrs.items[i];

        if (mir_writes_flag(instr) && instr->flag == flag && (instr->lanes || instr->op == MIR_FIRST_ACTIVE))
            return true;
    }
    return false;
}

bool
select_short_circuit(struct selector *s, const struct ir_instr *otherwise)
{
    uint32_t phi = otherwise->partner + 1;
    const struct mir_instr *branch = &s->program->instrs.items[s->block_start - 1];
    struct select_condition taken = { branch->flag, branch->predicate, branch->inverse };

    if (branch->op != ISA_IF || !is_plainly_in(taken, taken.flag) || !select_enabled(s, IR_PASS_FLAGS) ||
        !joins_conjunction(s, phi))
        return false;

    /* A comparison takes the flag that has rested longest. */
    for (unsigned flag = 0; flag < MIR_FLAGS; flag++) {
        if (flag != taken.flag)
            s->flags[flag].last_access = s->program->instrs.count;
    }
    if (!is_plainly_in(select_condition(s, ir_sources(s->ir, &s->ir->instrs[phi])[0]), taken.flag) ||
        block_sets_idle_lanes(s, taken.flag))
        return false;

    s->flags[taken.flag].holds = ir_make_value(phi, 4, 0);
    s->flags[taken.flag].condition = taken;
    s->flags[taken.flag].valid_until = phi + 2;
    s->program->units.items[s->values[phi].places[0].index].variable = false; /* so the copy of false is dead */
    return true;
}
