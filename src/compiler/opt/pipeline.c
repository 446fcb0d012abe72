/* The order of the passes. */
#include "compiler/ir/edit.h"
#include "compiler/opt/opt.h"

void
opt_variant_with(struct arena *arena, struct ir_shader *shader, uint32_t passes)
{
    struct ir_builder *b = ir_builder_new(arena, shader->stage);
    struct ir_edit edit;

    ir_edit_begin(&edit, b, shader, passes);
    edit.scalarize = shader->stage == IVY_STAGE_FRAGMENT;
    ir_edit_apply(&edit);
    ir_sweep(b, shader);
}

void
opt_link_with(struct arena *arena, struct ir_shader *const stages[IVY_STAGES], uint64_t captured, uint32_t passes)
{
    for (unsigned i = 0; i < IVY_STAGES; i++) {
        if (stages[i])
            opt_variant_with(arena, stages[i], passes);
    }
}

void
opt_link(struct arena *arena, struct ir_shader *const stages[IVY_STAGES], uint64_t captured)
{
    opt_link_with(arena, stages, captured, ir_enabled_passes());
}

void
opt_variant(struct arena *arena, struct ir_shader *shader)
{
    opt_variant_with(arena, shader, ir_enabled_passes());
}
