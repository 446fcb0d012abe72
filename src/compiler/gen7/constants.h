/* Lays out a stage's block of constants as selection asks for them, and plans how the CPU fills it. */
#pragma once

#include "compiler/gen7/mir.h"

/* What one word of the block holds: a kind, and a number that the kind explains. */
typedef uint64_t constant_term;

enum constant_kind {
    CONSTANT_FREE,
    CONSTANT_LITERAL,  /* its bits */
    CONSTANT_COMPUTED, /* an IR index, times four, plus a component */
    CONSTANT_COPIED,   /* plus an enum gen7_source: a word of that */
    CONSTANT_UNIFORM = CONSTANT_COPIED + GEN7_UNIFORMS,
    CONSTANT_SYSTEM = CONSTANT_COPIED + GEN7_SYSTEM,
    CONSTANT_BLOCK0 = CONSTANT_COPIED + GEN7_BLOCK0,
};

static inline constant_term
constant_make(enum constant_kind kind, uint32_t number)
{
    return (uint64_t)kind << 32 | number;
}

struct constant_range {
    uint32_t uniform_slot, count, pulled_slot;
};

struct constant_layout {
    struct arena *arena;
    const struct ir_shader *ir;
    unsigned budget;   /* registers that may be pushed */
    uint64_t mirrored; /* a bit for each pushed register whose upper half repeats the lower */
    ARRAY(constant_term) pushed, pulled;
    ARRAY(struct constant_range) ranges;
};

struct constant_place {
    bool pulled, mirrored;
    uint8_t swizzle;
    uint32_t word; /* in the pushed or the pulled part */
};

/* The term for a scalar that the CPU can compute. */
constant_term constants_term(const struct ir_shader *ir, ir_value scalar);

struct constant_place constants_place_scalar(struct constant_layout *layout, constant_term term);

/* Puts the terms of the lanes in `mask` into one slot. `mirror` asks for a copy in each half of a register. */
struct constant_place constants_place_vector(struct constant_layout *layout, const constant_term terms[4],
                                             unsigned mask, bool mirror);

/* Pushes the terms in order from a multiple of `alignment` words, beyond the budget if need be. Gives the word. */
uint32_t constants_push_run(struct constant_layout *layout, const constant_term *terms, unsigned count,
                            unsigned alignment);

/* Pushes two terms from an even word, unless the budget is spent. */
bool constants_push_pair(struct constant_layout *layout, const constant_term terms[2], uint32_t *word);

/* Exchanges two pushed registers. The caller renumbers the operands that read them. */
void constants_exchange_registers(struct constant_layout *layout, unsigned one, unsigned other);

/* Both give the first slot in the pulled part. */
uint32_t constants_pull_uniforms(struct constant_layout *layout, uint32_t slot, uint32_t count);
uint32_t constants_pull_table(struct constant_layout *layout, const constant_term *terms, uint32_t slots);

struct gen7_constants constants_plan(struct constant_layout *layout);

/* Follows vec and mov to the instruction that makes one lane of a value. */
static inline ir_value
constants_origin(const struct ir_shader *ir, ir_value value, unsigned lane)
{
    for (value = ir_lane(value, lane);;) {
        const struct ir_instr *def = ir_def(ir, value);
        if (def->op == IR_VEC && def->src[value & 3])
            value = def->src[value & 3];
        else if (def->op == IR_MOV)
            value = ir_lane(def->src[0], value & 3);
        else
            return value;
    }
}
