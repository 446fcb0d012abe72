/* Transform feedback objects, and the primitive modes that they and geometry shaders allow. */
#pragma once

#include "gl/context.h"
#include "gl/draw/draw.h"

struct gl_feedback {
    struct gl_object object;
    struct gl_buffer_binding bindings[MAX_CAPTURE_BUFFERS];
    bool active, paused;
    GLenum mode;
    struct gl_program *program; /* while it is active */
    struct ivy_capture *capture, *finished_capture;
    uint64_t room; /* in vertices; ES makes an overflow an error */
};

/* NULL after raising an error. */
struct gl_feedback *gl_named_feedback(struct gl_context *ctx, GLuint name);

bool gl_feedback_init(struct gl_context *ctx);
void gl_feedback_finish(struct gl_context *ctx);

/* ES 3.0's rules, which OES_geometry_shader lifts, for a draw while feedback is active. False after raising an error.
 */
bool gl_feedback_admit(struct gl_context *ctx, const struct gl_draw *draw);

/* Sets of primitive modes, a bit for each. */
uint32_t gl_api_modes(const struct gl_context *ctx);
uint32_t gl_drawable_modes(const struct gl_context *ctx, const struct ivy_program *program);
