/* The table of stages. */
#include "compiler/stage.h"

#include <GL/gl.h>
#include <GL/glext.h>

/* In the order of a draw. X(stage, name, the members of struct stage_traits) */
#define STAGES(X)                                                                                                \
    X(VERTEX, "vertex", "VS", "vertex", ".vert", GL_VERTEX_SHADER, .vec4 = true)                                 \
    X(TESS_CONTROL, "tessellation control", "TCS", "tess_control", ".tesc", GL_TESS_CONTROL_SHADER,              \
      .arrayed_inputs = true, .arrayed_outputs = true, .vec4 = true)                                             \
    X(TESS_EVALUATION, "tessellation evaluation", "TES", "tess_evaluation", ".tese", GL_TESS_EVALUATION_SHADER,  \
      .arrayed_inputs = true, .vec4 = true)                                                                      \
    X(GEOMETRY, "geometry", "GS", "geometry", ".geom", GL_GEOMETRY_SHADER, .arrayed_inputs = true, .vec4 = true) \
    X(FRAGMENT, "fragment", "FS", "fragment", ".frag", GL_FRAGMENT_SHADER)                                       \
    X(COMPUTE, "compute", "CS", "compute", ".comp", GL_COMPUTE_SHADER)

#define TRAITS(stage, name, ...) [IVY_STAGE_##stage] = { __VA_ARGS__ },
#define NAME(stage, name, ...) [IVY_STAGE_##stage] = name,
#define NUMBER(stage, ...) IVY_STAGE_##stage,

const struct stage_traits stage_traits[IVY_STAGES] = { STAGES(TRAITS) };
const char *const stage_names[IVY_STAGES] = { STAGES(NAME) };
const uint8_t stage_order[IVY_STAGES] = { STAGES(NUMBER) };

int
stage_before(unsigned stages, enum ivy_stage stage)
{
    int found = -1;

    for (unsigned place = 0; place < DRAW_STAGES; place++) {
        if (stage_order[place] == stage)
            return found;
        if (stages & BIT(stage_order[place]))
            found = stage_order[place];
    }
    return -1;
}

int
stage_after(unsigned stages, enum ivy_stage stage)
{
    int found = -1;

    for (unsigned place = DRAW_STAGES; place--;) {
        if (stage_order[place] == stage)
            return found;
        if (stages & BIT(stage_order[place]))
            found = stage_order[place];
    }
    return -1;
}

int
stage_of_gl_type(uint32_t gl_type)
{
    for (unsigned stage = 0; stage < IVY_STAGES; stage++) {
        if (stage_traits[stage].gl_type == gl_type)
            return stage;
    }
    return -1;
}
