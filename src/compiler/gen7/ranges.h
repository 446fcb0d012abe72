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

/* A channel's ranges, with the array's spare room moved to where the last one was added. The next is usually its
 * neighbour, as when a loop's breaks join their phi one after another. */
struct mir_web {
    mir_ranges ranges;
    uint32_t after_gap; /* how many lie at the array's far end */
};

/* For each channel of the units that are `wanted`. */
struct mir_web *mir_find_webs(const struct mir_program *program, const bool *wanted);

/* True if the two hold different values at some point. */
bool mir_webs_conflict(const struct mir_web *few, const struct mir_web *many);
void mir_merge_webs(struct arena *arena, struct mir_web *from, struct mir_web *into);
