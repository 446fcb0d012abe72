/* Where the compatibility profile steps into the folders below it. legacy/ fills this in; other contexts have none. */
#pragma once

#include "gl/vertex/vertex_array.h"

struct gl_draw;
struct gl_executable;

struct gl_hooks {
    /* Draws the batched vertices and clears GL_GATE_VERTICES_PENDING. */
    void (*flush_vertices)(struct gl_context *ctx);

    /* Takes every glVertex, glColor, glVertexAttrib and so on, even while a list is compiled. Generic attribute 0
     * arrives as itself. Ends in gl_set_current_attrib(). */
    void (*attrib)(struct gl_context *ctx, enum vertex_attribute attribute, const struct gl_attrib_value *value);
    void (*attrib_doubles)(struct gl_context *ctx, unsigned index, const struct gl_attrib_value *lower,
                           const union ivy_color *upper);

    /* Called for GL_DIRTY_PROGRAM and GL_DIRTY_FIXED_FUNCTION. Gives `current` (which may be NULL) or something from
     * gl_executable_extend() to draw with instead, without a new reference; NULL after raising an error. */
    struct gl_executable *(*executable)(struct gl_context *ctx, struct gl_executable *current);

    /* Fills the built-in uniforms, all but gl_DepthRange. Called for GL_DIRTY_LEGACY_UNIFORMS and when the executable
     * changes, if it has any. */
    void (*fill_uniforms)(struct gl_context *ctx, struct gl_executable *executable, uint32_t *words);

    /* Gives the driver the user clip planes. Called at the same times, while any plane is enabled. */
    void (*set_clip_planes)(struct gl_context *ctx);

    /* Takes each checked draw from the application's arrays in place of the GPU, while ctx->divert_draws is set. */
    void (*draw)(struct gl_context *ctx, const struct gl_draw *draw);

    /* GL_PROGRAM_ERROR_STRING_ARB. */
    const char *(*program_error)(struct gl_context *ctx);

    /* GL_FEEDBACK_BUFFER_POINTER or GL_SELECTION_BUFFER_POINTER. */
    void *(*pointer)(struct gl_context *ctx, GLenum pname);

    /* Whether GL_CLAMP_FRAGMENT_COLOR makes a query clamp the colours that it returns. */
    bool (*clamps_queries)(struct gl_context *ctx);

    const struct gl_state_row *rows; /* of members of *ctx->legacy */
};
