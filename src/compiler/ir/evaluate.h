/* Computes on the CPU the values that depend only on uniforms, so that a kernel gets them as push constants.
 *
 * A recipe is plain words with no pointers: copy it and store it as it is.
 */
#pragma once

#include "compiler/ir/ir.h"

struct ir_recipe {
    uint32_t *words;
    uint32_t size;      /* in words; 0 if nothing is computed */
    uint32_t registers; /* the words that ir_evaluate writes: the results in order, then its temporaries */
};

/* Each value is a scalar whose instruction has IR_FROM_UNIFORMS. */
struct ir_recipe ir_make_recipe(struct arena *arena, const struct ir_shader *shader, const ir_value *values,
                                uint32_t count);

/* `uniforms` is the program's array of words. Result n is left in registers[n]. */
void ir_evaluate(const struct ir_recipe *recipe, const uint32_t *uniforms, uint32_t *registers);
