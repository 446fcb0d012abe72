/* Where each channel of a unit is live, as one lane sees it, and which value it holds there. */
#pragma once

#include "compiler/gen7/mir.h"

/* Instruction n reads at 2n and writes at 2n + 1. The end is exclusive. */
struct mir_range {
    uint32_t start, end;
    uint32_t value; /* equal for ranges that are known to hold the same bits */
};

/* Last first. */
typedef ARRAY(struct mir_range) mir_ranges;

/* A channel's number is its unit's times this, plus its place in the unit. */
static inline unsigned
mir_channels_per_unit(const struct mir_program *program)
{
    return program->vec4 ? 4 : 1;
}

/* True for a move that would do nothing if its operands were one unit. */
bool mir_is_copy(const struct mir_program *program, const struct mir_instr *instr);

/* For each channel of the units that are `wanted`. */
mir_ranges *mir_find_ranges(const struct mir_program *program, const bool *wanted);
