/* The one path that all drawing takes. */
#pragma once

#include "gl/vertex/vertex_array.h"

struct gl_draw {
    GLenum mode;
    GLint first; /* without indices */
    GLsizei count, instances;
    GLenum index_type;   /* 0 for none */
    const void *indices; /* an offset if the vertex array has an element buffer */
    GLint base_vertex;
    GLuint base_instance, id; /* the second is gl_DrawID */
};

static inline unsigned
gl_index_size(GLenum type)
{
    return 1 << (type - GL_UNSIGNED_BYTE) / 2;
}

/* A whole draw from the bound vertex array, and its part that raises errors and gives the driver all state. */
void gl_draw_application_arrays(struct gl_context *ctx, const struct gl_draw *draw);
bool gl_prepare_application_arrays(struct gl_context *ctx, GLenum mode);

/* Raises an error while a display list is being compiled. */
bool gl_check_not_listed(struct gl_context *ctx);

/* Raises the errors of a draw in this mode and gives the driver all state but the vertices. For glBegin. */
bool gl_prepare_draw(struct gl_context *ctx, GLenum mode);

/* Draws from GL's own vertex array, such as batched vertices or those of a display list. Attributes that it
 * does not enable take their current values. Primitive restart does not apply. */
void gl_draw_from(struct gl_context *ctx, struct gl_vertex_array *array, const struct gl_draw *draw);

/* Whether the arguments are valid, whatever the state. Raises the error if not. */
bool gl_check_draw(struct gl_context *ctx, const struct gl_draw *draw);

/* The index that restarts a primitive, if one does. */
bool gl_restart_index(const struct gl_context *ctx, GLenum index_type, uint32_t *index);

/* Writes the context's state into the built-in uniforms among `words`, which are laid out as the executable's. */
struct gl_executable;
void gl_fill_builtin_uniforms(struct gl_context *ctx, struct gl_executable *executable, uint32_t *words);
