/* Binding points that reach across the folders below. */
#pragma once

#include "gl/context.h"
#include "gl/draw/feedback.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/texture/texture.h"

/* The finders of object_calls.txt. Each gives NULL after raising an error. */
struct gl_buffer *gl_bound_buffer(struct gl_context *ctx, GLenum target);
struct gl_buffer *gl_buffer_to_clear(struct gl_context *ctx, GLenum target); /* differs only in its error */

/* For a name such as GL_UNIFORM_BUFFER_START: the binding's buffer, start or size. */
GLint64 gl_indexed_buffer_value(struct gl_context *ctx, GLenum pname, GLuint index);

/* Drops the context's buffer bindings. */
void gl_buffers_finish(struct gl_context *ctx);
