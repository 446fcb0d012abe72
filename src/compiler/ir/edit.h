/* The one way to change a shader: describe the edits, then copy the shader through the builder.
 *
 * The copy carries phis in the builder's variables, so whatever is removed, the result is valid SSA:
 * a value that went becomes undefined, and each phi gets the sources of the edges that remain.
 */
#pragma once

#include "compiler/ir/build_state.h"

struct ir_edit;

/* Copies an instruction in its own way. It gives the result to ir_edit_define, or calls ir_edit_copy. */
struct ir_handler {
    void (*copy)(struct ir_edit *edit, uint32_t index, const struct ir_handler *self);
};

enum ir_action {
    IR_KEEP,
    IR_REMOVE,
    IR_REPLACE,    /* by .operand */
    IR_MOVED,      /* it is in another instruction's .before list */
    IR_ONLY_THEN,  /* for an if */
    IR_ONLY_ELSE,  /* for an if */
    IR_FLATTEN,    /* for an if: run both branches, and select */
    IR_STRAIGHTEN, /* for a loop: its body runs at most .operand times */
};

struct ir_plan {
    const struct ir_handler *handler; /* for a phi, it runs after the phi has been defined */
    uint32_t before;                  /* the first of the instructions to copy early, just before this one */
    uint32_t next_before;
    uint32_t operand;
    uint32_t uses;
    uint8_t lane_uses[4]; /* when scalarizing; they stop at 2 */
    ir_variable variable; /* of a phi */
    uint8_t action;       /* enum ir_action */
    bool else_first;      /* for an if */
};

struct ir_edit {
    struct ir_builder *b;
    const struct ir_shader *old;
    struct ir_plan *plans;
    ir_value (*map)[4]; /* each component of an old result, as a new scalar */
    bool scalarize;
    bool contracts;     /* a repeatable dot product is split into multiply-adds */
    ir_value predicate; /* of the flattened branches around this point, or IR_NONE */
    bool discarded;     /* the current branch has discarded all its lanes */

    /* Told that a condition has this value for the rest of the branch. May be NULL. */
    void (*learn)(struct ir_builder *b, ir_value condition, bool value);

    /* How often to copy a loop's body so that no loop remains, or 0. May be NULL. */
    uint32_t (*count_trips)(struct ir_edit *edit, uint32_t loop);
    uint64_t unrolling_work; /* its own tally, which bounds growth */
};

/* Restarts the builder, with only the given passes. */
void ir_edit_begin(struct ir_edit *edit, struct ir_builder *b, const struct ir_shader *shader, uint32_t passes,
                   bool scalarize);

/* Copies the shader into the builder; ir_sweep or ir_finish takes it from there. */
void ir_edit_apply(struct ir_edit *edit);

/* Removes an instruction, a phi, a break, or an if or loop with all that is in it. */
void ir_edit_remove(struct ir_edit *edit, uint32_t index);

/* The value is of the old shader, is in scope there, and is as wide as the instruction. */
void ir_edit_replace(struct ir_edit *edit, uint32_t index, ir_value value);

/* Replaces an if by one of its branches. */
void ir_edit_keep_branch(struct ir_edit *edit, uint32_t index, bool then);

/* Replaces a loop by that many copies of its body, and its breaks by branches. */
void ir_edit_straighten(struct ir_edit *edit, uint32_t loop, uint32_t trips);

/* Computes a pure value just before another instruction instead. Later calls come first there. */
void ir_edit_move(struct ir_edit *edit, uint32_t index, uint32_t before);

/* For handlers: an old value in the new shader, the plain copy of an instruction, and a result's new value. */
ir_value ir_edit_value(struct ir_edit *edit, ir_value old);
void ir_edit_copy(struct ir_edit *edit, uint32_t index);
void ir_edit_define(struct ir_edit *edit, uint32_t index, unsigned components, ir_value value);

/* The same for one lane of scalar code, which keeps count of that lane's own uses. */
void ir_edit_define_lane(struct ir_edit *edit, uint32_t index, unsigned lane, ir_value value);

/* The components of a result that the copy computes. */
static inline unsigned
ir_edit_components(const struct ir_edit *edit, const struct ir_instr *instr)
{
    return edit->scalarize || ir_pass_on(edit->b, IR_PASS_COMPONENTS) ? instr->read_mask : BIT_MASK(instr->width);
}

/* The lanes of a value that a mask names, closed up. */
static inline ir_value
ir_pick_lanes(ir_value value, unsigned mask)
{
    unsigned swizzle = 0, width = 0;

    if (mask == BIT_MASK(ir_width(value)))
        return value;
    foreach_bit (lane, mask)
        swizzle |= ir_component(value, lane) << 2 * width++;
    return ir_make_value(ir_index(value), width, swizzle);
}

static inline uint32_t
ir_endif_of(const struct ir_shader *shader, uint32_t index)
{
    return shader->instrs[shader->instrs[index].partner].partner;
}

/* The index after the phis that follow a marker. */
static inline uint32_t
ir_skip_phis(const struct ir_shader *shader, uint32_t marker)
{
    do
        marker++;
    while (marker < shader->count && shader->instrs[marker].op == IR_PHI);
    return marker;
}
