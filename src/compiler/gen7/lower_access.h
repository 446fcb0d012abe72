/* What the chip leaves to a shader that uses images or, in a robust context, buffers. */
#pragma once

#include "compiler/ir/access.h"

/* Gives an optimized copy, or the shader itself if it needs nothing. Sets `texel_bytes` as struct gen7_bindings has it.
 */
const struct ir_shader *gen7_lower_accesses(struct arena *arena, const struct ir_shader *shader, bool robust,
                                            uint8_t texel_bytes[IR_MAX_IMAGES]);
