/* The passes, as pipeline.c calls them. Some rewrite a value as the builder makes it; the others
 * study a shader and plan the edits for its next copy. */
#pragma once

#include "compiler/ir/edit.h"

/* Bounds of one component, read as a float, an int or a uint. */
struct ir_range {
    double low, high;
    bool maybe_nan, whole;
};

/* Each instruction that has been asked about has a range for each component, of which some may still be empty. */
struct opt_range_cache {
    ARRAY(uint32_t) first_of; /* for each instruction, one more than the index of its first range, or 0 */
    ARRAY(struct ir_range) all;
};

struct opt_rewriter {
    struct ir_rewriter hooks;
    unsigned depth; /* of rules within rules */
    struct opt_range_cache ranges;
};

/* The functions below that take a builder need this. */
void opt_attach_rewriter(struct ir_builder *b);

static inline struct opt_rewriter *
opt_rewriter_of(const struct ir_builder *b)
{
    return CONTAINER_OF(b->rewriter, struct opt_rewriter, hooks);
}

struct ir_range opt_range(struct ir_builder *b, ir_value value, unsigned lane, enum ir_type type);

/* Each gives a better value than the operation as written, or IR_NONE. */
ir_value opt_algebra(struct ir_builder *b, enum ir_op op, const ir_value *sources);
ir_value opt_divide(struct ir_builder *b, enum ir_op op, const ir_value *sources);
ir_value opt_minmax(struct ir_builder *b, enum ir_op op, const ir_value *sources);
ir_value opt_decide_by_range(struct ir_builder *b, enum ir_op op, const ir_value *sources);
ir_value opt_vectorize(struct ir_builder *b, const ir_value *lanes);
ir_value opt_use_whole_vectors(struct ir_builder *b, enum ir_op op, const ir_value *sources);
ir_value opt_simplify_reduction(struct ir_builder *b, enum ir_op op, const ir_value *sources);

void opt_learn_condition(struct ir_builder *b, ir_value condition, bool value);
uint32_t opt_count_trips(struct ir_edit *edit, uint32_t loop);

void opt_plan_phis(struct ir_edit *edit);
void opt_plan_dead_cf(struct ir_edit *edit);
void opt_plan_if_conversion(struct ir_edit *edit);
void opt_plan_nested_ifs(struct ir_edit *edit); /* after all other plans for control flow */
void opt_plan_arrays(struct ir_edit *edit, bool may_select);
void opt_plan_code_motion(struct ir_edit *edit);
void opt_plan_dots(struct ir_edit *edit);
void opt_plan_factors(struct ir_edit *edit);
void opt_plan_position(struct ir_edit *edit);
void opt_plan_contraction(struct ir_edit *edit);
void opt_plan_fusion(struct ir_edit *edit);

/* A value of a fragment shader that the stage before computes instead. A place is 4 * slot + component. */
struct opt_interpolant {
    uint32_t index;
    uint8_t place, interpolation;
};

enum { OPT_MOST_INTERPOLANTS = 16 };

/* The generic varyings between two stages. */
struct opt_interface {
    const struct ir_shader *consumer;
    uint8_t masks[IR_SLOT_COUNT];     /* the components that pass */
    uint8_t places[IR_SLOT_COUNT][4]; /* where each goes when they are packed */
    bool moves;
    struct opt_interpolant interpolants[OPT_MOST_INTERPOLANTS];
    unsigned interpolant_count;
};

/* interpolants.c. The second builds one in the producer, whose outputs it is given. */
void opt_find_interpolants(struct ir_builder *b, struct opt_interface *interface, const struct ir_shader *fragment);
ir_value opt_compute_interpolant(struct ir_builder *b, const struct ir_shader *fragment, ir_value value,
                                 ir_value outputs[][4]);

/* With no consumer, or a fragment shader, the producer feeds the rasterizer. Gives whether anything went. */
bool opt_trim_outputs(struct ir_shader *producer, const struct ir_shader *consumer, uint64_t captured);
bool opt_mark_repeatable_outputs(struct ir_shader *producer, const struct ir_shader *consumer);
void opt_plan_forwarding(struct ir_edit *consumer, const struct ir_shader *producer);
void opt_choose_packing(struct ir_builder *b, struct opt_interface *packing, const struct ir_shader *producer,
                        const struct ir_shader *consumer, uint64_t captured);
void opt_plan_packed_inputs(struct ir_edit *edit, const struct opt_interface *packing);
void opt_plan_packed_outputs(struct ir_edit *edit, const struct opt_interface *packing);

static inline bool
opt_from_uniforms(const struct ir_shader *shader, ir_value value)
{
    return ir_def(shader, value)->flags & IR_FROM_UNIFORMS;
}

/* Roughly the machine instructions that an instruction of the old shader becomes. */
static inline unsigned
opt_cost(const struct ir_edit *edit, const struct ir_instr *instr)
{
    enum ir_op op = instr->op;

    if (instr->flags & IR_FROM_UNIFORMS || ir_op_has(op, IR_IS_FREE))
        return 0;
    if (ir_op_has(op, IR_IS_DOUBLE) && edit->scalarize)
        return 4;
    if (!ir_op_has(op, IR_IS_ALU) || !edit->scalarize)
        return 1;
    return ir_op_has(op, IR_REDUCES) ? ir_width(instr->src[0]) : count_bits(instr->read_mask);
}

/* The price of running an instruction where its result is not wanted: huge if that must not happen. */
uint32_t opt_cost_of_running(const struct ir_edit *edit, const struct ir_instr *instr);

/* Whether Gen7 would saturate this value's own instruction rather than add a move. */
static inline bool
opt_absorbs_saturate(const struct ir_instr *instr)
{
    const struct ir_op_info *info = &ir_ops[instr->op];

    return (info->properties & (IR_IS_ARITHMETIC | IR_IS_FREE)) == IR_IS_ARITHMETIC &&
           info->source_type == IR_TYPE_FLOAT && info->result_type == IR_TYPE_FLOAT &&
           !(instr->flags & IR_FROM_UNIFORMS);
}

struct opt_round {
    const char *name;
    bool first, late, may_unroll;
    bool feeds_rasterizer;            /* and nothing else sees its position */
    const struct ir_shader *producer; /* to take constants and uniforms from */
    const struct opt_interface *inputs, *outputs;
};

typedef void opt_round_runner(struct ir_builder *b, struct ir_shader *shader, const struct opt_round *round,
                              uint32_t passes);

/* Runs a round, with the dump that IVY_DEBUG asks for and, in a debug build, the validator. */
void opt_watch(opt_round_runner *run, struct ir_builder *b, struct ir_shader *shader, const struct opt_round *round,
               uint32_t passes);
void opt_show(struct arena *arena, const struct ir_shader *shader, const char *when);

/* The passes without which a round that breaks this shader leaves it valid. */
uint32_t opt_find_culprits(opt_round_runner *run, struct ir_builder *b, const struct ir_shader *shader,
                           const struct opt_round *round, uint32_t passes);

/* patch.c. The first gives true if it changed a mask; the second takes a tessellation stage as the consumer. */
bool opt_trim_patch_outputs(struct ir_shader *control, const struct ir_shader *evaluation);
void opt_lay_out_patch(struct ir_shader *producer, struct ir_shader *consumer);
