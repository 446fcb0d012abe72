/* The control shader of a program that has only an evaluation shader, since the chip runs both stages or neither.
 * It passes each vertex on, and writes the levels that ivy_set_default_levels() gave. */
#include "compiler/ir/builder.h"
#include "compiler/opt/opt.h"
#include "driver/program/pipeline.h"

/* Apart from the setjmp, which could clobber its variables. */
static NOINLINE struct ir_shader *
pass_patch_on(struct arena *arena, const struct ir_shader *evaluation)
{
    struct ir_builder *b = ir_builder_new(arena, IVY_STAGE_TESS_CONTROL);
    struct ir_patch *patch = &ir_builder_info(b)->patch;
    ir_value own = ir_lane(ir_system(b, IR_SYS_INVOCATION_ID), 0);

    *patch = evaluation->info.patch;
    ir_add_patch_slots(evaluation, patch);
    foreach_bit (slot, evaluation->info.inputs_read) {
        struct ir_patch_place place = { slot, own };

        ir_store_output(b, place, ir_patch_input(b, place), evaluation->info.input_masks[slot]);
    }
    ir_store_output(b, (struct ir_patch_place){ IR_SLOT_TESS_OUTER }, ir_system(b, IR_SYS_OUTER_LEVELS), 0xf);
    ir_store_output(b, (struct ir_patch_place){ IR_SLOT_TESS_INNER }, ir_system(b, IR_SYS_INNER_LEVELS), 0x3);

    struct ir_shader *shader = ir_finish(b);
    opt_variant(arena, shader);
    return shader;
}

struct ir_shader *
build_default_control(struct arena *arena, const struct ir_shader *evaluation)
{
    jmp_buf out_of_memory;

    arena->on_failure = &out_of_memory;
    if (setjmp(out_of_memory))
        return NULL;

    struct ir_shader *shader = pass_patch_on(arena, evaluation);
    arena->on_failure = NULL;
    return shader;
}
