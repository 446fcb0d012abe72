/* Instruction selection: one walk over the middle IR that appends machine instructions.
 *
 * A value gets a *place*, the operand that its users read, so negation, swizzles and constants cost nothing.
 * Two kinds of value wait for their users: what the CPU can compute, and booleans, which most users want in a flag.
 */
#pragma once

#include "compiler/gen7/constants.h"
#include "compiler/ir/passes.h"
#include "compiler/ir/strictness.h"

enum { SELECT_DISCARD_FLAG = 3, SELECT_CACHED_LINES = 16 };

struct select_value {
    struct mir_operand places[4]; /* of each component; vec4 code has them all in the first, with a swizzle */
    uint32_t uses, last_use;
    uint32_t producer;    /* one more than the index of the only machine instruction that makes it, or 0 */
    uint32_t valid_until; /* a lazy value's place is good before this IR index */
    uint8_t read, shared; /* the components that are used at all, and more than once */
    bool on_cpu;
    uint8_t tests;   /* not 0 for a lazy boolean: how many comparisons it takes */
    bool is_boolean; /* known to be 0 or ~0 */
};

struct select_condition {
    uint8_t flag, predicate;
    bool inverse;
};

struct select_flag {
    ir_value holds;
    struct select_condition condition;
    uint32_t valid_until; /* an IR index */
    uint32_t last_access; /* one more than the index of a machine instruction */
};

/* 64 bytes of a buffer that are in registers. */
struct select_line {
    uint32_t surface, line, unit, valid_until;
};

struct select_array {
    constant_term *table; /* its contents, if they never change */
    bool changes, placed;
    uint32_t base; /* a slot of the pulled constants, or a dword of scratch */
};

struct select_scope {
    uint32_t outer_end, outer_loop_end;
};

struct selector {
    struct arena *arena;
    const struct ir_shader *ir;
    const struct gen7_key *key;
    struct gen7_kernel *kernel;
    struct mir_program *program;
    uint32_t passes;
    bool vec4;

    struct select_value *values;
    struct constant_layout constants;
    unsigned most_pushed; /* registers; a stage may lower it */
    uint32_t index, line; /* of the IR instruction at hand */
    uint32_t block_end, scope_end, loop_end;
    uint32_t block_start; /* in machine instructions */
    ARRAY(struct select_scope) scopes;

    struct select_flag flags[MIR_FLAGS];
    struct select_line lines[SELECT_CACHED_LINES];
    uint32_t next_line;
    struct select_array *arrays;
    struct mir_operand lane_numbers;
    bool has_touched_images;
    uint32_t first_waiting_store; /* the IR index of one that goes out with a later one, or 0 */

    ir_value outputs[IR_SLOT_COUNT];
    uint8_t output_masks[IR_SLOT_COUNT];

    struct {
        uint8_t attributes[IR_SLOT_COUNT];
        struct mir_operand weights[6][3];                    /* IR_SYS_PERSPECTIVE_WEIGHTS and the five after it */
        uint32_t first_discard, last_loop_end, last_texture; /* IR indices, or 0 */
        struct mir_operand patience;                         /* the trips that each pixel may still ask of loops */
        uint32_t first_doubt; /* the first discard or atomic: after it, loops may not end in pixels without effects */
        bool has_effect_mask, halts;
    } fragment;

    struct {
        struct gen7_vue_map inputs;
        bool branches; /* some emit or cut is inside control flow, so registers count them */
        struct mir_operand vertex_count, control_bits[4];
        uint32_t known_count, known_bits[16];
    } geometry;

    struct select_patch *patch;
};

/* Fills the program, and all that the kernel says but its code. */
void select_instructions(struct mir_program *program, const struct ir_shader *ir, const struct gen7_key *key,
                         uint32_t passes, struct gen7_kernel *kernel);

/* select_operands.c. `mask` names the lanes of the value that are read; fragment code reads one scalar, with 1. */
enum select_accepts {
    ACCEPTS_IMMEDIATE = 1 << 0,
    ACCEPTS_MODIFIERS = 1 << 1,
    ACCEPTS_ANY_TYPE = 1 << 2, /* the operand takes the type that its modifiers need */
    ACCEPTS_NO_HALF = 1 << 3,  /* a three-source instruction */
    ACCEPTS_SWIZZLE = 1 << 4,  /* within a subspan, in scalar code: the instruction can be Align16 */
    ACCEPTS_ANYTHING = ACCEPTS_IMMEDIATE | ACCEPTS_MODIFIERS | ACCEPTS_ANY_TYPE,
};

struct mir_operand select_source(struct selector *s, ir_value value, unsigned mask, enum isa_type type,
                                 unsigned accepts);
struct mir_operand select_constant(struct selector *s, const constant_term terms[4], unsigned mask, enum isa_type type,
                                   unsigned accepts);
struct mir_operand select_literal_register(struct selector *s, enum isa_type type, uint32_t bits);
struct mir_operand select_copy(struct selector *s, struct mir_operand source, unsigned mask);
void select_move(struct selector *s, struct mir_operand dst, unsigned mask, struct mir_operand source);
/* Makes the latest instruction Align16 if a source needs that. */
void select_align_to_swizzles(struct selector *s);
/* True if every lane in the mask is the same literal. */
bool select_is_literal(const struct selector *s, ir_value value, unsigned mask, uint32_t *bits);
void select_vec(struct selector *s, const struct ir_instr *instr);

/* One more than the index of the only machine instruction that makes a scalar or a vector, or 0. */
uint32_t select_producer(const struct selector *s, ir_value value);

/* True if the one instruction that makes a scalar may stand here instead, at its only use. The first then dies. */
bool select_can_defer(const struct selector *s, ir_value scalar);

/* select_alu.c */
void select_arithmetic(struct selector *s, const struct ir_instr *instr);
struct mir_instr *select_choice(struct selector *s, struct mir_operand dst, unsigned mask, ir_value condition,
                                struct mir_operand a, struct mir_operand b);

/* select_double.c */
void select_double(struct selector *s, const struct ir_instr *instr);

/* select_flags.c */
bool select_defer_boolean(struct selector *s, const struct ir_instr *instr);
void select_boolean_register(struct selector *s, uint32_t index);
struct select_condition select_condition(struct selector *s, ir_value value);
/* Clears the bits of the running lanes in which the value is true. */
void select_clear_flag_where(struct selector *s, unsigned flag, ir_value value);
void select_vote(struct selector *s, const struct ir_instr *instr);
/* A flag for the next instruction to overwrite. */
struct select_condition select_fresh_flag(struct selector *s);
void select_set_flag(struct selector *s, unsigned flag, struct mir_operand bits);
/* Predicates the latest instruction. */
struct mir_instr *select_predicate(struct selector *s, struct select_condition condition);

/* select_short_circuit.c. At an else: true if the phi of this if is left in a flag, and needs no copy. */
bool select_short_circuit(struct selector *s, const struct ir_instr *otherwise);

/* select_arrays.c */
void select_survey_store(struct selector *s, const struct ir_instr *instr);
void select_array_or_block(struct selector *s, const struct ir_instr *instr);
struct mir_operand select_pulled_word(struct selector *s, unsigned surface, uint32_t word);

/* select_pixel_inputs.c: what a fragment shader reads from its payload. */
void select_begin_pixel_inputs(struct selector *s);
void select_interpolation(struct selector *s, const struct ir_instr *instr);
void select_pixel_value(struct selector *s, const struct ir_instr *instr);
void select_derivative(struct selector *s, const struct ir_instr *instr);

/* select_texture.c */
/* A scalar to add to a message's descriptor: the index in the first lane that runs, times `step`. */
struct mir_operand select_descriptor_offset(struct selector *s, ir_value index, uint32_t step);
void select_texture(struct selector *s, const struct ir_instr *instr);
/* Gives the four components of a message's response to the value at hand. */
void select_place_response(struct selector *s, struct mir_operand response);
/* Sends a payload to the sampler, and gives the response. The send is the latest instruction. */
struct mir_operand select_sample(struct selector *s, struct mir_operand payload, enum isa_sampler_type type,
                                 unsigned surface, unsigned sampler);

/* select_vertex.c: what the stages that write vertices share. The last writes those VUE positions from `first` on that
 * fit one message, and gives its payload with the header still to write. */
enum { SELECT_SLOTS_PER_MESSAGE = 14 };
void select_map_outputs(struct selector *s);
void select_write_vertex(struct selector *s);
void select_urb_header(struct selector *s, struct mir_operand header, bool may_push);
void select_send_to_urb(struct selector *s, struct mir_operand payload, uint32_t descriptor, bool ends_thread);
struct select_condition select_compare_below(struct selector *s, struct mir_operand value, uint32_t limit);
struct mir_operand select_gather_outputs(struct selector *s, unsigned first);

/* select_vertex.c, select_patch.c, select_geometry.c and select_fragment.c: what differs between stages. */
struct select_stage {
    void (*begin)(struct selector *s);
    void (*instruction)(struct selector *s, const struct ir_instr *instr);
    void (*end)(struct selector *s);
};

extern const struct select_stage select_control_stage, select_evaluation_stage;
extern const struct select_stage select_vertex_stage, select_geometry_stage, select_fragment_stage;

/* select_access.c */
void select_access(struct selector *s, const struct ir_instr *instr);
void select_fence(struct selector *s, unsigned spaces);
/* Sends a narrow unit to the gateway, and waits for the other threads. */
void select_barrier(struct selector *s, struct mir_operand message);

/* select_banks.c */
void select_spread_constants(struct selector *s);

/* select_compute.c */
extern const struct select_stage select_compute_stage;

/* select_discard.c */
void select_doubt_helpers(struct selector *s); /* after a result that is junk in pixels that have no effects */
void select_begin_pixel_masks(struct selector *s);
void select_discard(struct selector *s, const struct ir_instr *instr);
void select_leave_loop_of_discarded(struct selector *s); /* at the head of the loop that has just begun */
void select_copy_effect_mask(struct selector *s, struct mir_operand word);
/* Where g1, or a header's copy of it, has its pixel mask. */
struct mir_operand select_pixel_mask_of(struct mir_operand reg);

static inline bool
select_enabled(const struct selector *s, enum ir_pass pass)
{
    return s->passes & BIT(pass);
}

static inline struct select_value *
select_value(const struct selector *s, ir_value value)
{
    return &s->values[ir_index(value)];
}

/* The mask that writes a whole unit. */
static inline unsigned
select_all_lanes(const struct selector *s)
{
    return s->vec4 ? 0xf : 1;
}

static inline struct mir_operand
select_new_unit(struct selector *s, enum isa_type type)
{
    return mir_typed(mir_new_group(s->program, 0, 1), type);
}

/* The pointer is good until the next instruction is added. */
static inline struct mir_instr *
select_emit(struct selector *s, unsigned op, struct mir_operand dst, unsigned mask, struct mir_operand a,
            struct mir_operand b)
{
    struct mir_instr *instr = mir_append(s->program, op, dst, a, b);

    instr->mask = mask;
    instr->align16 = s->vec4;
    instr->line = s->line;
    return instr;
}

/* An Align1 instruction that ignores the execution mask. With one lane it changes a part of its destination. */
static inline struct mir_instr *
select_emit_unmasked(struct selector *s, unsigned op, unsigned lanes, struct mir_operand dst, struct mir_operand a,
                     struct mir_operand b)
{
    struct mir_instr *instr = mir_append(s->program, op, dst, a, b);

    instr->lanes = lanes;
    instr->partial = lanes < 8;
    instr->line = s->line;
    return instr;
}

static inline struct mir_instr *
select_emit_control(struct selector *s, unsigned op)
{
    struct mir_instr *instr = mir_append(s->program, op, MIR_NONE, MIR_NONE, MIR_NONE);

    instr->line = s->line;
    s->block_start = s->program->instrs.count;
    return instr;
}

static inline struct mir_instr *
select_emit_send(struct selector *s, enum isa_sfid sfid, struct mir_operand response, struct mir_operand payload,
                 uint32_t descriptor, uint32_t descriptor16)
{
    struct mir_instr *send = select_emit(s, ISA_SEND, response, select_all_lanes(s), payload, MIR_NONE);

    mir_set_layout(s->program, payload, MIR_PAIRED);
    mir_set_layout(s->program, response, MIR_PAIRED);
    send->function = sfid;
    send->header = payload.file == MIR_PAYLOAD || s->program->units.items[payload.index].narrow;
    send->descriptor[GEN7_SIMD8] = descriptor;
    send->descriptor[GEN7_SIMD16] = descriptor16;
    return send;
}

/* The latest instruction acts for the thread rather than for its lanes, and no access to memory passes it. */
static inline void
select_once_for_thread(struct selector *s, unsigned lanes)
{
    struct mir_instr *instr = &array_last(&s->program->instrs);

    instr->lanes = lanes;
    instr->align16 = false;
    instr->once = true;
    instr->writes = IR_ALL_SPACES;
}

/* The latest instruction is a message that SIMD16 sends as two of SIMD8. */
static inline void
select_send_in_halves(struct selector *s)
{
    const struct mir_instr *send = &array_last(&s->program->instrs);

    mir_set_layout(s->program, send->src[0], MIR_HALVED);
    mir_set_layout(s->program, send->dst, MIR_HALVED);
}

/* Makes the latest instruction's destination the value at hand. */
static inline void
select_place_result(struct selector *s)
{
    s->values[s->index].places[0] = array_last(&s->program->instrs).dst;
    s->values[s->index].producer = s->program->instrs.count;
}
