/* Seeded random shaders in IR, made to strain the back end: many live values, odd swizzles, chained conditions. */
#pragma once

#include "compiler/ir/ir.h"

enum {
    RANDOM_INPUTS = 3,          /* from IR_SLOT_GENERIC0, or attribute 0; floats */
    RANDOM_UNIFORM_SLOTS = 256, /* floats */
    RANDOM_BLOCK_SLOTS = 64,    /* floats, in block 0 */
    RANDOM_OUTPUTS = 4,         /* from IR_SLOT_GENERIC0, or colour 0; floats in the even ones, else integers */
};

uint32_t random_below(uint64_t *state, uint32_t limit);

/* Every operation in it has one right result, but for the sign of a zero. It samples texture 0 with gradients. */
struct ir_shader *random_shader(struct arena *arena, enum ivy_stage stage, uint64_t seed);
