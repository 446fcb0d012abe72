/* The glDraw* functions. With no dirty state, one is a few tests and a call of the driver. */
#include "gl/draw/bound.h"
#include "gl/draw/feedback.h"
#include "gl/framebuffer/framebuffer.h"

/* The rare paths get a copy, so that the common one can keep its draw in registers. */
#define COPY_OF(draw) ((struct gl_draw[]){ *(draw) })

static ALWAYS_INLINE bool
check_draw(struct gl_context *ctx, const struct gl_draw *draw)
{
    GLenum type = draw->index_type;

    if (unlikely((draw->first | draw->count | draw->instances) < 0))
        return gl_error(ctx, GL_INVALID_VALUE, "negative first vertex or count");
    if (unlikely(draw->mode > GL_TRIANGLE_FAN) && !(draw->mode < 32 && gl_api_modes(ctx) & BIT(draw->mode)))
        return gl_bad_enum(ctx, "mode", draw->mode);
    if (type && type != GL_UNSIGNED_BYTE && type != GL_UNSIGNED_SHORT && type != GL_UNSIGNED_INT)
        return gl_bad_enum(ctx, "type", type);
    return true;
}

bool
gl_check_draw(struct gl_context *ctx, const struct gl_draw *draw)
{
    return check_draw(ctx, draw);
}

static ALWAYS_INLINE bool
prepare(struct gl_context *ctx, struct gl_vertex_array *array, GLenum mode)
{
    struct gl_bound *bound = ctx->bound;

    gl_poll_drawable(ctx);
    if (unlikely(bound->array != array)) {
        bound->array = array;
        ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT;
    }
    if (ctx->dirty && !gl_update_state(ctx))
        return false;
    if (unlikely(!(bound->drawable_modes & BIT(mode))))
        return gl_error(ctx, GL_INVALID_OPERATION, "the program or transform feedback takes another mode");
    return true;
}

bool
gl_prepare_draw(struct gl_context *ctx, GLenum mode)
{
    return check_draw(ctx, &(struct gl_draw){ mode }) && prepare(ctx, NULL, mode);
}

bool
gl_restart_index(const struct gl_context *ctx, GLenum index_type, uint32_t *index)
{
    uint32_t largest = BIT_MASK(8 * gl_index_size(index_type));

    *index = ctx->vertex.restart_fixed_index ? largest : ctx->vertex.restart_index;
    return ctx->vertex.restart_fixed_index || (ctx->vertex.restart && *index <= largest);
}

static bool
stream_indices(struct gl_context *ctx, const void *indices, uint64_t size, struct ivy_draw *pipe_draw)
{
    struct ivy_buffer_range range;
    void *out = size < INT32_MAX ? ivy_stream(ctx->pipe, size, &range) : NULL;

    if (!out)
        return gl_out_of_memory(ctx);
    memcpy(out, indices, size);
    pipe_draw->indices = range.resource;
    pipe_draw->index_offset = range.offset;
    return true;
}

static bool
realign_indices(struct gl_context *ctx, struct gl_buffer *buffer, size_t offset, size_t size,
                struct ivy_draw *pipe_draw)
{
    gl_slow_path(ctx, "copying indices whose offset is not a multiple of their size");

    struct ivy_mapping *mapping = gl_buffer_map(ctx, buffer, offset, size, IVY_MAP_READ);
    if (!mapping)
        return false;
    bool done = stream_indices(ctx, mapping->data, size, pipe_draw);
    ivy_unmap(ctx->pipe, mapping);
    return done;
}

static ALWAYS_INLINE void
submit_indexed(struct gl_context *ctx, const struct gl_draw *draw, struct ivy_draw *pipe_draw)
{
    struct gl_buffer *buffer = ctx->bound->array->elements;
    size_t offset = (uintptr_t)draw->indices;
    uint64_t size = (uint64_t)draw->count * pipe_draw->index_size;

    /* What indices outside their buffer draw is undefined; here it is nothing. */
    if (buffer && unlikely(offset >= (size_t)buffer->size || size > buffer->size - offset)) {
        pipe_draw->count = offset < (size_t)buffer->size ? (buffer->size - offset) / pipe_draw->index_size : 0;
        size = (size_t)pipe_draw->count * pipe_draw->index_size;
    }
    if (!size || (!buffer && !draw->indices))
        return;
    if (ctx->bound->uploads && !gl_upload_arrays(ctx, COPY_OF(draw), pipe_draw))
        return;

    if (unlikely(pipe_draw->indices)) {
        /* The upload has brought its own. */
    } else if (buffer && !(offset & (pipe_draw->index_size - 1))) {
        pipe_draw->indices = buffer->resource;
        pipe_draw->index_offset = offset;
    } else if (buffer ? !realign_indices(ctx, buffer, offset, size, pipe_draw)
                      : !stream_indices(ctx, draw->indices, size, pipe_draw)) {
        return;
    }
    ivy_draw(ctx->pipe, pipe_draw);
}

static ALWAYS_INLINE void
submit(struct gl_context *ctx, const struct gl_draw *draw, bool may_restart)
{
    struct ivy_draw pipe_draw = { draw->mode,      draw->first,         draw->count,
                                  draw->instances, draw->base_instance, .draw_id = draw->id };

    if (unlikely(!draw->count || !draw->instances))
        return;
    if (draw->index_type) {
        pipe_draw.base_vertex = draw->base_vertex;
        pipe_draw.index_size = gl_index_size(draw->index_type);
        pipe_draw.restart = may_restart && gl_restart_index(ctx, draw->index_type, &pipe_draw.restart_index);
        submit_indexed(ctx, draw, &pipe_draw);
    } else if (likely(!ctx->bound->uploads) || gl_upload_arrays(ctx, COPY_OF(draw), &pipe_draw)) {
        ivy_draw(ctx->pipe, &pipe_draw);
    }
}

void
gl_draw_from(struct gl_context *ctx, struct gl_vertex_array *array, const struct gl_draw *draw)
{
    /* Its owner changes such an array freely, and may free it afterwards. */
    ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT;
    if (prepare(ctx, array, draw->mode))
        submit(ctx, draw, false);
    ctx->bound->array = NULL;
}

static ALWAYS_INLINE void
draw_application_arrays(struct gl_context *ctx, const struct gl_draw *draw)
{
    if (!check_draw(ctx, draw))
        return;
    if (unlikely(ctx->divert_draws))
        ctx->hooks->draw(ctx, COPY_OF(draw));
    else if (prepare(ctx, ctx->vertex.array, draw->mode) &&
             (likely(!ctx->feedback.bound->active) || gl_feedback_admit(ctx, COPY_OF(draw))))
        submit(ctx, draw, true);
}

void
gl_draw_application_arrays(struct gl_context *ctx, const struct gl_draw *draw)
{
    draw_application_arrays(ctx, draw);
}

bool
gl_prepare_application_arrays(struct gl_context *ctx, GLenum mode)
{
    return prepare(ctx, ctx->vertex.array, mode);
}

void
gl_DrawArrays(struct gl_context *ctx, GLenum mode, GLint first, GLsizei count)
{
    draw_application_arrays(ctx, &(struct gl_draw){ mode, first, count, 1 });
}

/* OpenGL 3.3 compatibility, section 5.5.1. */
bool
gl_check_not_listed(struct gl_context *ctx)
{
    return !(ctx->gate & GL_GATE_COMPILING) ||
           gl_error(ctx, GL_INVALID_OPERATION, "a display list cannot hold an instanced or indirect draw");
}

void
gl_DrawArraysInstancedBaseInstance(struct gl_context *ctx, GLenum mode, GLint first, GLsizei count, GLsizei instances,
                                   GLuint base_instance)
{
    if (gl_check_not_listed(ctx))
        draw_application_arrays(ctx,
                                &(struct gl_draw){ mode, first, count, instances, .base_instance = base_instance });
}

void
gl_DrawArraysInstanced(struct gl_context *ctx, GLenum mode, GLint first, GLsizei count, GLsizei instances)
{
    gl_DrawArraysInstancedBaseInstance(ctx, mode, first, count, instances, 0);
}

static void
draw_elements(struct gl_context *ctx, const struct gl_draw *draw)
{
    if (draw->index_type)
        draw_application_arrays(ctx, draw);
    else
        gl_bad_enum(ctx, "type", draw->index_type);
}

void
gl_DrawElementsInstancedBaseVertexBaseInstance(struct gl_context *ctx, GLenum mode, GLsizei count, GLenum type,
                                               const void *indices, GLsizei instances, GLint base_vertex,
                                               GLuint base_instance)
{
    if (gl_check_not_listed(ctx))
        draw_elements(ctx, &(struct gl_draw){ mode, 0, count, instances, type, indices, base_vertex, base_instance });
}

void
gl_DrawElementsInstancedBaseInstance(struct gl_context *ctx, GLenum mode, GLsizei count, GLenum type,
                                     const void *indices, GLsizei instances, GLuint base_instance)
{
    gl_DrawElementsInstancedBaseVertexBaseInstance(ctx, mode, count, type, indices, instances, 0, base_instance);
}

void
gl_DrawElementsInstancedBaseVertex(struct gl_context *ctx, GLenum mode, GLsizei count, GLenum type, const void *indices,
                                   GLsizei instances, GLint base_vertex)
{
    gl_DrawElementsInstancedBaseVertexBaseInstance(ctx, mode, count, type, indices, instances, base_vertex, 0);
}

void
gl_DrawElementsInstanced(struct gl_context *ctx, GLenum mode, GLsizei count, GLenum type, const void *indices,
                         GLsizei instances)
{
    gl_DrawElementsInstancedBaseVertex(ctx, mode, count, type, indices, instances, 0);
}

void
gl_DrawElementsBaseVertex(struct gl_context *ctx, GLenum mode, GLsizei count, GLenum type, const void *indices,
                          GLint base_vertex)
{
    draw_elements(ctx, &(struct gl_draw){ mode, 0, count, 1, type, indices, base_vertex });
}

void
gl_DrawElements(struct gl_context *ctx, GLenum mode, GLsizei count, GLenum type, const void *indices)
{
    gl_DrawElementsBaseVertex(ctx, mode, count, type, indices, 0);
}

void
gl_DrawRangeElementsBaseVertex(struct gl_context *ctx, GLenum mode, GLuint start, GLuint end, GLsizei count,
                               GLenum type, const void *indices, GLint base_vertex)
{
    if (end < start)
        gl_error(ctx, GL_INVALID_VALUE, "the range ends before it starts");
    else
        gl_DrawElementsBaseVertex(ctx, mode, count, type, indices, base_vertex);
}

void
gl_DrawRangeElements(struct gl_context *ctx, GLenum mode, GLuint start, GLuint end, GLsizei count, GLenum type,
                     const void *indices)
{
    gl_DrawRangeElementsBaseVertex(ctx, mode, start, end, count, type, indices, 0);
}

/* An error in any of the draws prevents them all. */
static bool
check_multi_draw(struct gl_context *ctx, GLenum mode, GLenum type, const GLsizei *counts, GLsizei draws)
{
    struct gl_draw worst = { mode, .instances = draws, .index_type = type };

    for (GLsizei i = 0; i < draws; i++)
        worst.count = MIN(worst.count, counts[i]);
    return check_draw(ctx, &worst);
}

void
gl_MultiDrawArrays(struct gl_context *ctx, GLenum mode, const GLint *firsts, const GLsizei *counts, GLsizei draws)
{
    if (!check_multi_draw(ctx, mode, 0, counts, draws))
        return;
    for (GLsizei i = 0; i < draws; i++)
        gl_draw_application_arrays(ctx, &(struct gl_draw){ mode, firsts[i], counts[i], 1, .id = i });
}

void
gl_MultiDrawElementsBaseVertex(struct gl_context *ctx, GLenum mode, const GLsizei *counts, GLenum type,
                               const void *const *indices, GLsizei draws, const GLint *base_vertices)
{
    if (!check_multi_draw(ctx, mode, type, counts, draws))
        return;
    for (GLsizei i = 0; i < draws; i++)
        draw_elements(ctx, &(struct gl_draw){ mode, 0, counts[i], 1, type, indices[i],
                                              base_vertices ? base_vertices[i] : 0, .id = i });
}

void
gl_MultiDrawElements(struct gl_context *ctx, GLenum mode, const GLsizei *counts, GLenum type,
                     const void *const *indices, GLsizei draws)
{
    gl_MultiDrawElementsBaseVertex(ctx, mode, counts, type, indices, draws, NULL);
}
