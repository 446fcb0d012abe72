/* The shader stages: their order in a draw, and what sets each apart. A stage's number says nothing of either. */
#pragma once

#include "ivy/compiler.h"
#include "util/macros.h"

/* The stages that draws use are numbered below this. */
enum { DRAW_STAGES = IVY_STAGE_COMPUTE };

/* Sets of stages. */
enum {
    VS = 1 << IVY_STAGE_VERTEX,
    TCS = 1 << IVY_STAGE_TESS_CONTROL,
    TES = 1 << IVY_STAGE_TESS_EVALUATION,
    GS = 1 << IVY_STAGE_GEOMETRY,
    FS = 1 << IVY_STAGE_FRAGMENT,
    CS = 1 << IVY_STAGE_COMPUTE,
    VERTEX_STAGES = VS | TCS | TES | GS,
    ALL_STAGES = VERTEX_STAGES | FS | CS,
};

struct stage_traits {
    const char *short_name; /* in statistics, as shader-db has it */
    const char *ir_name;    /* in the IR's text */
    const char *suffix;     /* of a file that holds one such shader */
    uint16_t gl_type;       /* GL_VERTEX_SHADER and so on */
    bool arrayed_inputs;    /* it sees several vertices, so each input is an array of them */
    bool arrayed_outputs;
    bool vec4; /* a thread runs two invocations, with a vector in each half of a register */
};

extern const struct stage_traits stage_traits[IVY_STAGES];
extern const char *const stage_names[IVY_STAGES]; /* in messages and .shader_test headings */

/* The order in which vertices pass through the stages, with compute at the end. */
extern const uint8_t stage_order[IVY_STAGES];

#define foreach_stage_in_order(stage)                                                                                 \
    for (unsigned stage##_place = 0, stage; stage##_place < IVY_STAGES && (stage = stage_order[stage##_place], true); \
         stage##_place++)

/* The nearest member of a set before or after a stage in a draw, or -1. */
int stage_before(unsigned stages, enum ivy_stage stage);
int stage_after(unsigned stages, enum ivy_stage stage);

/* The stage of an OpenGL shader type, or -1. */
int stage_of_gl_type(uint32_t gl_type);
