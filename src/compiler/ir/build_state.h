/* The inside of the builder, for its own files and for the optimizer's rules.
 *
 * While a shader is being built, constants and phis stand wherever they were first needed, and a phi
 * that proved trivial is a mov. The sweep puts that in order.
 */
#pragma once

#include "compiler/ir/builder.h"
#include "compiler/ir/passes.h"
#include "compiler/ir/strictness.h"
#include "util/array.h"

/* What the builder knows about an instruction besides its contents. */
struct ir_note {
    uint32_t next;    /* in its hash chain */
    uint32_t fact;    /* one more than the index of the newest fact about it */
    uint32_t range;   /* one more than the index of its first cached range */
    uint32_t uses;    /* as far as the shader being copied tells; 0 for a value that a rule made */
    ir_value simpler; /* what the rules made of this operation */
};

/* A component that is constant for the rest of the current branch. */
struct ir_fact {
    ir_value component, constant;
    uint32_t older;
};

struct ir_builder_variable {
    ir_value value;
    uint32_t depth;   /* of the construct that it belongs to */
    uint32_t loops;   /* how many of the open loops `value` already takes into account */
    uint32_t segment; /* where its old value was last saved */
    uint32_t sources; /* during a merge, one more than the index of its phi's first source */
    uint32_t width;
};

struct ir_binding {
    ir_variable variable;
    ir_value value;
    uint32_t extra; /* in the undo log the old segment, on an edge the edge's number */
};

typedef ARRAY(struct ir_binding) ir_bindings;

/* An open if, loop or block. */
struct ir_construct {
    enum { IR_OPEN_IF, IR_OPEN_LOOP, IR_OPEN_BLOCK } kind;
    uint32_t marker; /* 0 if it emits nothing, being constant or unreachable */
    uint32_t depth, loops, outer_segment, outer_target;
    uint32_t log_mark, numbered_mark, fact_mark, edge_mark, escape_mark;
    bool in_else, then_falls, else_runs;
    uint32_t breaks, last_break; /* the latter only if it stands directly in a block */
    ir_variable leaving;         /* true while a jump from a nested loop is on its way here; or 0 */
    ir_bindings header_phis;
};

struct ir_builder {
    struct arena *arena;
    struct ir_shader shader;
    struct ir_note *notes;
    uint32_t capacity, phi_source_capacity, array_capacity;
    uint32_t passes, line;
    uint8_t strictness; /* the flags of IR_STRICTNESS for what is built now */
    bool defers_math, reachable;

    /* Gives a better value than the operation as written, or IR_NONE. */
    ir_value (*simplify)(struct ir_builder *b, enum ir_op op, const ir_value *sources);
    unsigned rule_depth;
    ARRAY(struct ir_range) ranges;

    /* Chains hold the newest first, so that leaving a scope unlinks its values in order. */
    uint32_t *buckets, bucket_mask;
    ARRAY(uint32_t) numbered;
    uint32_t *constant_buckets;
    ARRAY(struct ir_fact) facts;

    ARRAY(struct ir_builder_variable) variables;
    ARRAY(struct ir_construct) constructs;
    ARRAY(uint32_t) open_loops; /* indices of constructs */
    ARRAY(ir_label) escapes;    /* the far targets of jumps that have only left the innermost loop so far */
    ir_bindings log, if_edges, break_edges;
    uint32_t depth, segment, segments;
    uint32_t target; /* one more than the index of the innermost loop or block */

    ir_variable outputs[IR_SLOT_COUNT];
    uint8_t output_masks[IR_SLOT_COUNT];
    uint64_t output_slots;

    char *temporary;
    size_t temporary_used, temporary_size;
};

enum { IR_UNDEF_INDEX = 1 };

static inline bool
ir_pass_on(const struct ir_builder *b, enum ir_pass pass)
{
    return b->passes & BIT(pass);
}

/* Stale after the next instruction is made. */
static inline const struct ir_instr *
ir_built(const struct ir_builder *b, ir_value value)
{
    return &b->shader.instrs[ir_index(value)];
}

/* True if an instruction may be built again as a part of what is built now. */
static inline bool
ir_as_strict_as(const struct ir_builder *b, const struct ir_instr *instr)
{
    return !(instr->flags & IR_STRICTNESS & ~b->strictness);
}

static inline bool
ir_used_once(const struct ir_builder *b, ir_value value)
{
    return b->notes[ir_index(value)].uses <= 1;
}

/* The source of an operation on components, as seen through a value that names its result. */
static inline ir_value
ir_through(ir_value source, ir_value value)
{
    return ir_width(value) == 1 ? ir_lane(source, value & 3) : ir_swizzle(source, ir_width(value), value & 0xff);
}

ir_value ir_resolve_vector(struct ir_builder *b, ir_value value);

/* The plainest name for a value: it looks through a vec, and gives each constant one spelling. */
static inline ir_value
ir_resolve(struct ir_builder *b, ir_value value)
{
    const struct ir_instr *instr = ir_built(b, value);

    return instr->width > 1 && (instr->op == IR_VEC || instr->op == IR_CONST) ? ir_resolve_vector(b, value) : value;
}

/* Starts a new shader with the stage, info and arrays of another, in the memory of the last. */
void ir_builder_restart(struct ir_builder *b, const struct ir_shader *like, uint32_t passes);

/* Zeroed memory that lasts until ir_release_temporaries. */
void *ir_temporary(struct ir_builder *b, size_t count, size_t size);
#define ir_temporary_array(b, type, count) ((type *)ir_temporary(b, count, sizeof(type)))

static inline void
ir_release_temporaries(struct ir_builder *b)
{
    b->temporary_used = 0;
}

void ir_reserve_instructions(struct ir_builder *b, uint32_t count);
uint32_t ir_append(struct ir_builder *b, const struct ir_instr *instr);
ir_value ir_emit(struct ir_builder *b, struct ir_instr *instr); /* numbers it, if it is pure */
uint32_t ir_add_phi_sources(struct ir_builder *b, uint32_t count);
ir_value ir_gather(struct ir_builder *b, const ir_value *lanes, unsigned width); /* ir_vec for scalars */
void ir_forget_values(struct ir_builder *b, uint32_t numbered_mark);
void ir_add_fact(struct ir_builder *b, ir_value component, ir_value constant);
void ir_forget_facts(struct ir_builder *b, uint32_t fact_mark);
void ir_flush_outputs(struct ir_builder *b);

/* Moves what is built and needed to `result`, whose own memory is reused if it is large enough. */
void ir_sweep(struct ir_builder *b, struct ir_shader *result);

/* The same for a finished shader, whose outputs have been cut down. */
void ir_sweep_again(struct ir_builder *b, struct ir_shader *shader, uint32_t passes);

void ir_derive_info(struct ir_shader *shader);
uint8_t ir_derive_flags(const struct ir_shader *shader, const struct ir_instr *instr);

/* ir_validate, with the place apart from the complaint. */
const char *ir_find_fault(struct arena *scratch, const struct ir_shader *shader, uint32_t *index);
