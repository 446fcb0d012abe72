/* The inside of the builder, and what a pass may ask of the shader that is being built.
 *
 * The builder is made of parts that know nothing of each other: numbering.h, facts.h, the variables and control flow
 * of build_flow.c, and a rewriter that the optimizer may attach.
 *
 * While a shader is being built, constants and phis stand wherever they were first needed, and a phi
 * that proved trivial is a mov. The sweep puts that in order.
 */
#pragma once

#include "compiler/ir/builder.h"
#include "compiler/ir/facts.h"
#include "compiler/ir/numbering.h"
#include "compiler/ir/passes.h"
#include "compiler/ir/strictness.h"

struct ir_rewriter {
    /* Gives a better value than the operation as written, or IR_NONE. */
    ir_value (*rewrite)(struct ir_builder *b, enum ir_op op, const ir_value *sources);
    /* Told that the builder begins another shader. */
    void (*restart)(struct ir_builder *b);
};

/* What the builder knows about an instruction besides its contents. */
struct ir_note {
    uint32_t uses;    /* as far as the shader being copied tells; 0 for a value that a rule made */
    ir_value simpler; /* what the rewriter made of this operation */
};

struct ir_builder {
    struct arena *arena;
    struct ir_shader shader;
    struct ir_note *notes;
    uint32_t capacity, phi_source_capacity, array_capacity;

    /* How the next instruction is built. */
    uint32_t passes, line;
    uint8_t strictness; /* flags of IR_STRICTNESS */
    bool defers_math, reachable;

    struct ir_numbering numbering;
    struct ir_facts facts;
    struct ir_flow *flow;
    const struct ir_rewriter *rewriter; /* may be NULL */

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

static inline void
ir_count_uses(struct ir_builder *b, ir_value value, uint32_t uses)
{
    b->notes[ir_index(value)].uses += uses;
}

/* States that a scalar is a constant, until the current branch ends. */
static inline void
ir_add_fact(struct ir_builder *b, ir_value scalar, ir_value constant)
{
    ir_facts_add(&b->facts, b->arena, scalar, constant);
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
void ir_restart_flow(struct ir_builder *b);
uint32_t ir_pending_edges(const struct ir_builder *b); /* values that jumps carry to phis not yet made */
uint32_t ir_phi_count(const struct ir_builder *b);
ir_value ir_emit_access(struct ir_builder *b, struct ir_instr instr); /* its index is in range already */
void ir_flush_outputs(struct ir_builder *b);

/* Moves what is built and needed to `result`, whose own memory is reused if it is large enough. */
void ir_sweep(struct ir_builder *b, struct ir_shader *result);

/* The same for a finished shader, whose outputs have been cut down. */
void ir_sweep_again(struct ir_builder *b, struct ir_shader *shader, uint32_t passes);

void ir_derive_info(struct ir_shader *shader);
uint8_t ir_derive_flags(const struct ir_shader *shader, const struct ir_instr *instr);

/* ir_validate, with the place apart from the complaint. */
const char *ir_find_fault(struct arena *scratch, const struct ir_shader *shader, uint32_t *index);

/* Folds a constant offset into the slot. */
ir_value ir_emit_patch_access(struct ir_builder *b, struct ir_instr instr);
