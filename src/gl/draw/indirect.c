/* The draws that take their numbers from commands in a buffer or, in the compatibility profile, in client memory. */
#include "gl/draw/bound.h"
#include "gl/draw/feedback.h"

enum { NO_COUNT = -1 };

struct commands {
    GLenum mode, index_type;
    const void *start;
    GLsizei count, stride;
    GLintptr count_offset; /* in the parameter buffer, or NO_COUNT */
};

static GLsizei
command_size(GLenum index_type)
{
    return (index_type ? 5 : 4) * sizeof(GLuint);
}

static bool
check_source(struct gl_context *ctx, const struct gl_buffer *buffer, uint64_t offset, uint64_t size, const char *what)
{
    if (offset % 4)
        return gl_error(ctx, GL_INVALID_VALUE, "the offset in the %s buffer is no multiple of 4", what);
    if (!buffer || gl_buffer_is_mapped(buffer))
        return gl_error(ctx, GL_INVALID_OPERATION, "the %s buffer is missing or mapped", what);
    if (offset > (uint64_t)buffer->size || size > buffer->size - offset)
        return gl_error(ctx, GL_INVALID_OPERATION, "the %s buffer is too small", what);
    return true;
}

static bool
arrays_are_in_buffers(const struct gl_vertex_array *array)
{
    foreach_bit (attribute, array->enabled) {
        if (!gl_binding_of(array, attribute)->buffer)
            return false;
    }
    return gl_name_of(array);
}

static bool
check_commands(struct gl_context *ctx, const struct commands *c)
{
    const struct gl_buffer *buffer = ctx->buffer.bound[GL_BUFFER_SLOT_DRAW_INDIRECT],
                           *elements = ctx->vertex.array->elements;
    uint64_t size = c->count > 0 ? (uint64_t)(c->count - 1) * c->stride + command_size(c->index_type) : 0;
    bool in_client_memory = !buffer && ctx->api == GL_API_COMPAT && c->count_offset == NO_COUNT;

    if (!gl_check_draw(ctx, &(struct gl_draw){ c->mode, .instances = c->count, .index_type = c->index_type }))
        return false;
    if (c->stride < 0 || c->stride % 4)
        return gl_error(ctx, GL_INVALID_VALUE, "the stride is no multiple of 4");
    if (c->index_type && (!elements || gl_buffer_is_mapped(elements)))
        return gl_error(ctx, GL_INVALID_OPERATION, "the index buffer is missing or mapped");
    if (ctx->api == GL_API_ES && !arrays_are_in_buffers(ctx->vertex.array))
        return gl_error(ctx, GL_INVALID_OPERATION,
                        "an indirect draw needs a vertex array object whose arrays are in buffers");
    return gl_check_not_listed(ctx) &&
           (in_client_memory || check_source(ctx, buffer, (uintptr_t)c->start, size, "indirect")) &&
           (c->count_offset == NO_COUNT || check_source(ctx, ctx->buffer.bound[GL_BUFFER_SLOT_PARAMETER],
                                                        c->count_offset, sizeof(GLuint), "parameter"));
}

static bool
read_words(struct gl_context *ctx, struct gl_buffer *buffer, const void *at, void *out, size_t size)
{
    struct ivy_mapping *mapping = buffer ? gl_buffer_map(ctx, buffer, (GLintptr)at, size, IVY_MAP_READ) : NULL;

    if (buffer ? !mapping : !at)
        return false;
    memcpy(out, mapping ? mapping->data : at, size);
    if (mapping)
        ivy_unmap(ctx->pipe, mapping);
    return true;
}

/* For arrays that must be copied, and for selection and feedback. */
static void
draw_one_by_one(struct gl_context *ctx, const struct commands *c)
{
    GLuint count = c->count, words[5];

    if (c->count_offset != NO_COUNT && !read_words(ctx, ctx->buffer.bound[GL_BUFFER_SLOT_PARAMETER],
                                                   (const void *)c->count_offset, &count, sizeof count))
        return;
    for (GLuint i = 0; i < MIN(count, (GLuint)c->count); i++) {
        if (!read_words(ctx, ctx->buffer.bound[GL_BUFFER_SLOT_DRAW_INDIRECT],
                        (const void *)((uintptr_t)c->start + (size_t)i * c->stride), words,
                        command_size(c->index_type)))
            return;

        struct gl_draw draw = { c->mode, words[2], words[0], words[1], .base_instance = words[3], .id = i };
        if (c->index_type)
            draw = (struct gl_draw){ c->mode,
                                     0,
                                     words[0],
                                     words[1],
                                     c->index_type,
                                     (const void *)((uintptr_t)words[2] * gl_index_size(c->index_type)),
                                     words[3],
                                     words[4],
                                     i };
        gl_draw_application_arrays(ctx, &draw);
    }
}

static void
draw_commands(struct gl_context *ctx, struct commands c)
{
    struct gl_buffer *buffer = ctx->buffer.bound[GL_BUFFER_SLOT_DRAW_INDIRECT];
    struct ivy_draw draw = { c.mode };

    c.stride = c.stride ? c.stride : command_size(c.index_type);
    if (!check_commands(ctx, &c) || (!ctx->divert_draws && !gl_prepare_application_arrays(ctx, c.mode)) || !c.count)
        return;
    if (!buffer || ctx->divert_draws || ctx->bound->uploads) {
        if (buffer)
            gl_slow_path(ctx, "reading an indirect draw's commands back, since the CPU needs its vertices");
        draw_one_by_one(ctx, &c);
        return;
    }
    if (c.index_type) {
        draw.indices = ctx->vertex.array->elements->resource;
        draw.index_size = gl_index_size(c.index_type);
        draw.restart = gl_restart_index(ctx, c.index_type, &draw.restart_index);
        if (!draw.indices)
            return;
    }

    struct ivy_indirect indirect = { buffer->resource, (uintptr_t)c.start, c.stride, c.count };
    if (c.count_offset != NO_COUNT) {
        indirect.count_buffer = ctx->buffer.bound[GL_BUFFER_SLOT_PARAMETER]->resource;
        indirect.count_offset = c.count_offset;
    }
    ivy_draw_indirect(ctx->pipe, &draw, &indirect);
}

static void
draw_indexed_commands(struct gl_context *ctx, struct commands c)
{
    if (c.index_type)
        draw_commands(ctx, c);
    else
        gl_bad_enum(ctx, "type", c.index_type);
}

/* A negative offset lies outside any buffer. */
static GLintptr
given_offset(GLintptr offset)
{
    return offset == NO_COUNT ? INTPTR_MAX : offset;
}

void
gl_DrawArraysIndirect(struct gl_context *ctx, GLenum mode, const void *command)
{
    draw_commands(ctx, (struct commands){ mode, 0, command, 1, 0, NO_COUNT });
}

void
gl_DrawElementsIndirect(struct gl_context *ctx, GLenum mode, GLenum type, const void *command)
{
    draw_indexed_commands(ctx, (struct commands){ mode, type, command, 1, 0, NO_COUNT });
}

void
gl_MultiDrawArraysIndirect(struct gl_context *ctx, GLenum mode, const void *commands, GLsizei count, GLsizei stride)
{
    draw_commands(ctx, (struct commands){ mode, 0, commands, count, stride, NO_COUNT });
}

void
gl_MultiDrawElementsIndirect(struct gl_context *ctx, GLenum mode, GLenum type, const void *commands, GLsizei count,
                             GLsizei stride)
{
    draw_indexed_commands(ctx, (struct commands){ mode, type, commands, count, stride, NO_COUNT });
}

void
gl_MultiDrawArraysIndirectCount(struct gl_context *ctx, GLenum mode, const void *commands, GLintptr count_offset,
                                GLsizei most, GLsizei stride)
{
    draw_commands(ctx, (struct commands){ mode, 0, commands, most, stride, given_offset(count_offset) });
}

void
gl_MultiDrawElementsIndirectCount(struct gl_context *ctx, GLenum mode, GLenum type, const void *commands,
                                  GLintptr count_offset, GLsizei most, GLsizei stride)
{
    draw_indexed_commands(ctx, (struct commands){ mode, type, commands, most, stride, given_offset(count_offset) });
}
