/* What passes into and between the tessellation stages. It may be indexed, so slots stay where the linker put them:
 * stores that nothing reads go, and the stages agree on which slots take room. */
#include "compiler/opt/internal.h"

static bool
is_level(const struct ir_instr *access)
{
    return access->patch.slot == IR_SLOT_TESS_OUTER || access->patch.slot == IR_SLOT_TESS_INNER;
}

/* The components of each slot that are read: of the whole patch, and of its vertices. */
typedef uint8_t patch_masks[2][IR_SLOT_COUNT];

static void
note_reads(patch_masks read, const struct ir_shader *shader, enum ir_op op)
{
    for (const struct ir_instr *instr = shader->instrs; instr < shader->instrs + shader->count; instr++) {
        foreach_bit (slot, instr->op == op ? ir_patch_slots(instr) : 0)
            read[instr->src[IR_PATCH_VERTEX] != IR_NONE][slot] |= instr->read_mask;
    }
}

bool
opt_trim_patch_outputs(struct ir_shader *control, const struct ir_shader *evaluation)
{
    patch_masks read = { 0 };
    bool trimmed = false;

    note_reads(read, control, IR_LOAD_OUTPUT);
    note_reads(read, evaluation, IR_PATCH_INPUT);
    for (struct ir_instr *instr = control->instrs; instr < control->instrs + control->count; instr++) {
        unsigned needed = 0;

        if (instr->op != IR_STORE_OUTPUT || is_level(instr))
            continue;
        foreach_bit (slot, ir_patch_slots(instr))
            needed |= read[instr->src[IR_PATCH_VERTEX] != IR_NONE][slot];
        trimmed |= (instr->patch.mask & ~needed) != 0;
        instr->patch.mask &= needed;
    }
    return trimmed;
}

void
opt_lay_out_patch(struct ir_shader *producer, struct ir_shader *consumer)
{
    if (producer->stage == IVY_STAGE_TESS_CONTROL) {
        /* The levels take room anyway, so their bits say whether the evaluation stage reads them. */
        ir_add_patch_slots(producer, &consumer->info.patch);
        consumer->info.patch.slots &= ~(BIT64(IR_SLOT_TESS_OUTER) | BIT64(IR_SLOT_TESS_INNER));
        ir_add_patch_slots(consumer, &consumer->info.patch);
        producer->info.patch = consumer->info.patch;
        return;
    }
    for (const struct ir_instr *instr = consumer->instrs; instr < consumer->instrs + consumer->count; instr++) {
        if (instr->op == IR_PATCH_INPUT && instr->src[IR_PATCH_OFFSET] && consumer->stage == IVY_STAGE_TESS_CONTROL)
            producer->info.indexed_outputs |= ir_patch_slots(instr);
    }
}
