/*
 * Fixed-function state is reached through selectors. EXT_direct_state_access names their values in each call, so its
 * calls set them, do the older call, and put them back. generate/selector_calls.py writes most of those.
 */
#pragma once

#include "gl/get/rows.h"
#include "gl/legacy/legacy.h"

/* It holds no references: nothing can be deleted between saving and restoring. */
struct selectors {
    GLenum matrix_mode;
    unsigned unit, client_unit;
    struct gl_vertex_array *array;
    struct gl_buffer *array_buffer;
};

struct selectors selectors_save(const struct gl_context *ctx);
void selectors_restore(struct gl_context *ctx, const struct selectors *saved);

/* Each gives false after raising an error. */
bool select_matrix(struct gl_context *ctx, GLenum mode);
bool select_unit(struct gl_context *ctx, GLenum unit);
bool select_client_unit(struct gl_context *ctx, GLenum unit);
bool select_client_index(struct gl_context *ctx, GLuint index);
bool select_array(struct gl_context *ctx, GLuint name);
bool select_array_buffer(struct gl_context *ctx, GLuint name);
