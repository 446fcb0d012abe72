/* Makes a changed copy of a shader: how the driver builds a variant. */
#pragma once

#include "compiler/ir/builder.h"

/* Either hook may be NULL. */
struct ir_lowering {
    /* Sees each input, system value and texture instruction, with its sources already in the new shader.
     * Gives the four components that replace it, or IR_NONE to keep it. */
    ir_value (*load)(struct ir_builder *b, const struct ir_instr *instr, void *data);

    /* Runs before each emit, and at the end of any other stage: it may read, write and drop outputs, and discard. */
    void (*outputs)(struct ir_builder *b, void *data);

    void *data;
};

/* Emits a load as it is, for a hook that changes its sources or wraps its result. */
ir_value ir_copy_load(struct ir_builder *b, const struct ir_instr *instr);

/* The shader is only read, so threads may share it. Give the copy to opt_variant. */
struct ir_shader *ir_lower(struct arena *arena, const struct ir_shader *shader, const struct ir_lowering *lowering);
