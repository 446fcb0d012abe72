/* Copies a shader with the hooks of whoever is changing its interface. */
#include "compiler/ir/lower.h"

#include "compiler/ir/edit.h"

struct lowering_handler {
    struct ir_handler handler;
    const struct ir_lowering *lowering;
};

static void
lower_load(struct ir_edit *edit, uint32_t index, const struct ir_lowering *lowering)
{
    struct ir_instr instr = edit->old->instrs[index];

    for (unsigned s = 0; s < ir_ops[instr.op].sources; s++)
        instr.src[s] = ir_edit_value(edit, instr.src[s]);

    ir_value value = lowering->load(edit->b, &instr, lowering->data);

    ir_edit_define(edit, index, 0xf, value ? value : ir_copy_load(edit->b, &instr));
}

static void
hold_output(struct ir_edit *edit, const struct ir_instr *instr)
{
    struct ir_builder *b = edit->b;
    ir_value lanes[4];

    for (unsigned i = 0; i < 4; i++)
        lanes[i] = instr->io.mask & BIT(i) ? ir_edit_value(edit, ir_lane(instr->src[0], i)) : ir_undef(b, 1);
    ir_write_output(b, instr->io.slot, 0, ir_gather(b, lanes, 4));
    b->output_masks[instr->io.slot] = instr->io.mask;
}

static void
lower_instruction(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    const struct ir_lowering *lowering = CONTAINER_OF(self, struct lowering_handler, handler)->lowering;
    const struct ir_instr *instr = &edit->old->instrs[index];

    if (instr->op == IR_OUTPUT) {
        hold_output(edit, instr);
    } else if (instr->op == IR_EMIT) {
        lowering->outputs(edit->b, lowering->data);
        ir_emit_vertex(edit->b, instr->stream);
        foreach_bit (slot, edit->b->output_slots)
            ir_drop_output(edit->b, slot);
    } else {
        lower_load(edit, index, lowering);
    }
}

struct ir_shader *
ir_lower(struct arena *arena, const struct ir_shader *shader, const struct ir_lowering *lowering)
{
    struct lowering_handler hooks = { { lower_instruction }, lowering };
    struct ir_builder *b = ir_builder_new(arena, shader->stage);
    struct ir_edit edit;

    ir_edit_begin(&edit, b, shader, b->passes, false);
    for (uint32_t i = 1; i < shader->count; i++) {
        enum ir_op op = shader->instrs[i].op;
        bool is_load = op == IR_INPUT || op == IR_SYSTEM || ir_op_has(op, IR_IS_TEXTURE);

        if (is_load ? lowering->load != NULL : (op == IR_OUTPUT || op == IR_EMIT) && lowering->outputs)
            edit.plans[i].handler = &hooks.handler;
    }
    ir_edit_apply(&edit);
    if (lowering->outputs && shader->stage != IVY_STAGE_GEOMETRY)
        lowering->outputs(b, lowering->data);
    return ir_finish(b);
}
