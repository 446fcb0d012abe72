/* Runs a shader as it is written: the reference that the optimizer is tested against. */
#pragma once

#include "compiler/ir/ir.h"

enum { IR_QUAD = 4, IR_MOST_INPUT_VERTICES = 6 };

struct ir_invocation {
    uint32_t inputs[IR_MOST_INPUT_VERTICES][IR_SLOT_COUNT][4]; /* the first, outside geometry shaders */
    uint32_t system[IR_SYS_COUNT][4];
    uint32_t outputs[IR_SLOT_COUNT][4];
    uint32_t group_place[4];
    bool discarded;
};

struct ir_patch_data {
    uint32_t whole[IR_SLOT_COUNT][4], vertices[IR_MAX_PATCH_VERTICES][IR_SLOT_COUNT][4];
};

/* Reads past the end of the uniforms or a block give 0. */
struct ir_environment {
    struct ir_memory {
        const uint32_t *words;
        size_t count;
    } uniforms, blocks[IR_MAX_BINDINGS];

    /* Each is needed only by a shader that does such a thing. */
    void (*texture)(const struct ir_instr *instr, uint32_t sources[IR_MAX_SOURCES][4], uint32_t result[4], void *data);
    void (*emit)(const struct ir_invocation *invocation, enum ir_op op, void *data);
    /* The words that an access to a buffer, an image or shared memory starts at. An image has one word to a texel. */
    uint32_t *(*memory)(const struct ir_instr *instr, uint32_t sources[IR_MAX_SOURCES][4], void *data);
    void *data;
    struct ir_patch_data *patch_inputs, *patch_outputs;

    uint64_t most_steps;
};

/* Runs up to four invocations in step; a fragment shader's are a 2x2 block, row by row. Undefined values,
 * and components that a read mask leaves out, are junk. Gives false if the steps run out. */
bool ir_interpret(struct arena *scratch, const struct ir_shader *shader, const struct ir_environment *environment,
                  struct ir_invocation *invocations, unsigned count);

/* Runs a work group, four invocations at a time. With an `order` of 0 each four run on to their next barrier; any other
 * is a seed, by which they take turns at random. */
bool ir_interpret_group(struct arena *scratch, const struct ir_shader *shader, const struct ir_environment *environment,
                        struct ir_invocation *invocations, unsigned count, uint32_t order);
