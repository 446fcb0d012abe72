/* What the context and the draw path ask of the texture, framebuffer, pixel and legacy folders. */
#pragma once

#include "gl/context.h"
#include "gl/draw/draw.h"

/* Each `finish` also runs after a failed or skipped `init`, on zeroed state. */
bool gl_texture_init(struct gl_context *ctx);
void gl_texture_finish(struct gl_context *ctx);
bool gl_framebuffer_init(struct gl_context *ctx);
void gl_framebuffer_finish(struct gl_context *ctx);
void gl_pixel_init(struct gl_context *ctx);

/* Binds the view and sampler of each sampler in each stage of the executable. Called for GL_DIRTY_TEXTURES. */
void gl_update_textures(struct gl_context *ctx, const struct gl_executable *executable);

/* Gives the driver the draw framebuffer, fills ctx->target, and trades GL_DIRTY_FRAMEBUFFER for GL_DIRTY_TARGET.
 * If the framebuffer is incomplete it raises the error, leaves the bit set and gives false. */
bool gl_update_framebuffer(struct gl_context *ctx);

/* Either may be NULL. Calls gl_offer_viewport() with the size of `draw`. */
bool gl_bind_drawables(struct gl_context *ctx, struct gl_drawable *draw, struct gl_drawable *read);

/* Shows what was drawn to a window's front buffer, if anything was. Called by glFlush and glFinish. */
void gl_flush_front_buffer(struct gl_context *ctx);

/* --- Only in a compatibility context --- */

bool gl_legacy_init(struct gl_context *ctx); /* sets ctx->legacy */
void gl_legacy_finish(struct gl_context *ctx);

/* Draws the batched vertices and clears GL_GATE_VERTICES_PENDING. */
void gl_legacy_flush_vertices(struct gl_context *ctx);

/* Takes every glVertex, glColor, glVertexAttrib and so on, even while a list is compiled. Generic attribute 0
 * arrives as itself. Ends in gl_set_current_attrib(). */
void gl_legacy_attrib(struct gl_context *ctx, enum vertex_attribute attribute, const struct gl_attrib_value *value);

/* Called for GL_DIRTY_PROGRAM and GL_DIRTY_FIXED_FUNCTION. Gives `current` (which may be NULL) or something from
 * gl_executable_extend() to draw with instead, without a new reference; NULL after raising an error. */
struct gl_executable *gl_legacy_executable(struct gl_context *ctx, struct gl_executable *current);

/* Fills the built-in uniforms, all but gl_DepthRange. Called for GL_DIRTY_LEGACY_UNIFORMS and when the executable
 * changes, if it has any. */
void gl_legacy_fill_uniforms(struct gl_context *ctx, struct gl_executable *executable);

/* Gives the driver the user clip planes. Called at the same times as gl_legacy_fill_uniforms(), while any plane is
 * enabled. */
void gl_legacy_set_clip_planes(struct gl_context *ctx);

/* Takes each checked draw from the application's arrays in place of the GPU, while ctx->divert_draws is set. */
void gl_legacy_draw(struct gl_context *ctx, const struct gl_draw *draw);

/* GL_FEEDBACK_BUFFER_POINTER or GL_SELECTION_BUFFER_POINTER. */
void *gl_legacy_pointer(struct gl_context *ctx, GLenum pname);
