/* A fragment thread's two masks, and discard.
 *
 * The execution mask has the pixels that *run*. A flag has those that *may have effects*: lit, and not discarded.
 * A discard clears only the flag, so the pixel runs on as a helper, and its neighbours' derivatives survive.
 * It stops running when its whole quad is out of the flag, or when it keeps a loop going that only discarded
 * pixels are in: see IR_DISCARD_PATIENCE.
 */
#include "compiler/gen7/select.h"

enum {
    WORTH_HALTING = 40,     /* IR instructions after a discard */
    SOON = 12,              /* IR instructions within which the next discard halts for both */
    LONGEST_HALTING = 4096, /* IR instructions; in a longer shader a jump might not reach the end */
    PIXEL_MASK_BYTE = 28,
};

struct mir_operand
select_pixel_mask_of(struct mir_operand reg)
{
    return mir_view(reg, MIR_SCALAR, ISA_UW, PIXEL_MASK_BYTE);
}

static bool
loop_follows(const struct selector *s, uint32_t index)
{
    return s->fragment.last_loop_end > index;
}

void
select_begin_pixel_masks(struct selector *s)
{
    struct mir_operand lit = select_pixel_mask_of(mir_payload(MIR_AREA_THREAD, 1));

    s->fragment.has_effect_mask = s->fragment.first_discard || s->ir->info.writes_memory;
    if (s->fragment.has_effect_mask)
        select_set_flag(s, SELECT_DISCARD_FLAG, lit);
    if (s->fragment.first_doubt && loop_follows(s, s->fragment.first_doubt)) {
        s->fragment.patience = select_new_unit(s, ISA_D);
        array_last(&s->program->units).variable = true;
        select_emit(s, ISA_MOV, s->fragment.patience, 1, mir_immediate(ISA_D, INT32_MAX), MIR_NONE);
    }
}

void
select_copy_effect_mask(struct selector *s, struct mir_operand word)
{
    select_emit_unmasked(s, ISA_MOV, 1, word, mir_flag(SELECT_DISCARD_FLAG), MIR_NONE)->flag = SELECT_DISCARD_FLAG;
}

static void
cut_patience(struct selector *s, struct select_condition where)
{
    struct mir_operand trips = mir_immediate(ISA_D, s->loop_end ? 0 : IR_DISCARD_PATIENCE);

    select_emit(s, ISA_MOV, s->fragment.patience, 1, trips, MIR_NONE);
    select_predicate(s, where);
}

void
select_doubt_helpers(struct selector *s)
{
    if (loop_follows(s, s->index))
        cut_patience(s, (struct select_condition){ SELECT_DISCARD_FLAG, ISA_PRED_NORMAL, true });
}

static bool
another_follows_soon(const struct selector *s)
{
    for (uint32_t i = s->index + 1; i < MIN(s->block_end, s->index + SOON); i++) {
        if (s->ir->instrs[i].op == IR_DISCARD || ir_op_has(s->ir->instrs[i].op, IR_IS_TEXTURE))
            return s->ir->instrs[i].op == IR_DISCARD;
    }
    return false;
}

void
select_discard(struct selector *s, const struct ir_instr *instr)
{
    bool before_loop = loop_follows(s, s->index);

    /* The flag cannot say whose patience to cut: unlit pixels are not in it either, and must finish their loops. */
    if (before_loop)
        cut_patience(s, select_condition(s, instr->src[0]));
    select_clear_flag_where(s, SELECT_DISCARD_FLAG, instr->src[0]);
    if (s->ir->count < LONGEST_HALTING && !another_follows_soon(s) &&
        (before_loop || s->fragment.last_texture > s->index || s->index + WORTH_HALTING < s->ir->count)) {
        select_emit_control(s, ISA_HALT);
        select_predicate(s, (struct select_condition){ SELECT_DISCARD_FLAG, ISA_PRED_ANY4H, true });
        s->fragment.halts = true;
    }
}

/* A quad leaves the loop when none of its running pixels has patience left. The loop's results are then junk in
 * those pixels, none of which has effects. */
void
select_leave_loop_of_discarded(struct selector *s)
{
    unsigned flag = select_fresh_flag(s).flag;

    select_set_flag(s, flag, mir_immediate(ISA_UW, 0));

    struct mir_instr *count =
        select_emit(s, ISA_ADD, s->fragment.patience, 1, s->fragment.patience, mir_immediate(ISA_D, -1u));
    count->condition = ISA_COND_GE;
    count->flag = flag;
    select_emit_control(s, ISA_BREAK);
    select_predicate(s, (struct select_condition){ flag, ISA_PRED_ANY4H, true });
}
