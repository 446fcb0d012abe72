/* The application's mappings of buffer objects. */
#include "gl/context.h"
#include "gl/object_calls.h"
#include "util/options.h"

enum {
    READ_WRITE = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT,
    NEEDS_STORAGE_FLAG = READ_WRITE | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT,
    WRITE_ONLY_BITS = GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_UNSYNCHRONIZED_BIT,
    ACCESS_BITS = NEEDS_STORAGE_FLAG | WRITE_ONLY_BITS | GL_MAP_FLUSH_EXPLICIT_BIT,
};

static bool
check_access(struct gl_context *ctx, const struct gl_buffer *buffer, GLbitfield access)
{
    if (access & ~ACCESS_BITS)
        return gl_error(ctx, GL_INVALID_VALUE, "unknown access bits in %#x", access);
    if (!(access & READ_WRITE) || (access & GL_MAP_READ_BIT && access & WRITE_ONLY_BITS) ||
        (access & GL_MAP_FLUSH_EXPLICIT_BIT && !(access & GL_MAP_WRITE_BIT)))
        return gl_error(ctx, GL_INVALID_OPERATION, "access bits %#x do not go together", access);
    if (buffer->size && access & NEEDS_STORAGE_FLAG & ~buffer->storage_flags)
        return gl_error(ctx, GL_INVALID_OPERATION, "the buffer's storage flags do not allow access %#x", access);
    if (buffer->map.pointer)
        return gl_error(ctx, GL_INVALID_OPERATION, "the buffer is already mapped");
    return true;
}

static uint32_t
pipe_flags(const struct gl_buffer *buffer, GLsizeiptr length, GLbitfield access)
{
    uint32_t flags = (access & GL_MAP_READ_BIT ? IVY_MAP_READ : 0) | (access & GL_MAP_WRITE_BIT ? IVY_MAP_WRITE : 0) |
                     (access & GL_MAP_UNSYNCHRONIZED_BIT ? IVY_MAP_UNSYNCHRONIZED : 0) |
                     (access & GL_MAP_PERSISTENT_BIT ? IVY_MAP_PERSISTENT : 0);
    bool invalidates = access & (GL_MAP_INVALIDATE_BUFFER_BIT | GL_MAP_INVALIDATE_RANGE_BIT);

    if (options()->force_gl_map_buffer_synchronized || (invalidates && options()->ignore_map_unsynchronized))
        flags &= ~IVY_MAP_UNSYNCHRONIZED;
    if (access & GL_MAP_INVALIDATE_BUFFER_BIT || (access & GL_MAP_INVALIDATE_RANGE_BIT && length == buffer->size))
        return flags | IVY_MAP_DISCARD_ALL;
    return access & GL_MAP_INVALIDATE_RANGE_BIT ? flags | IVY_MAP_DISCARD_RANGE : flags;
}

static void *
map_range(struct gl_context *ctx, struct gl_buffer *buffer, GLintptr offset, GLsizeiptr length, GLbitfield access)
{
    if (!check_access(ctx, buffer, access))
        return NULL;
    if (!length) {
        gl_error(ctx, GL_OUT_OF_MEMORY, "the buffer has no storage");
        return NULL;
    }
    buffer->map.mapping = gl_buffer_map(ctx, buffer, offset, length, pipe_flags(buffer, length, access));
    if (!buffer->map.mapping)
        return NULL;
    buffer->map.pointer = buffer->map.mapping->data;
    buffer->map.offset = offset;
    buffer->map.length = length;
    buffer->map.access = access;

    return buffer->map.pointer;
}

void *
gl_do_MapBufferRange(struct gl_context *ctx, struct gl_buffer *buffer, GLintptr offset, GLsizeiptr length,
                     GLbitfield access)
{
    if (!gl_check_buffer_range(ctx, buffer, offset, length))
        return NULL;
    if (!length) {
        gl_error(ctx, GL_INVALID_OPERATION, "the length is 0");
        return NULL;
    }
    return map_range(ctx, buffer, offset, length, access);
}

void *
gl_do_MapBuffer(struct gl_context *ctx, struct gl_buffer *buffer, GLenum access)
{
    if (access != GL_WRITE_ONLY && (ctx->api == GL_API_ES || (access != GL_READ_ONLY && access != GL_READ_WRITE))) {
        gl_bad_enum(ctx, "access", access);
        return NULL;
    }

    GLbitfield bits = access == GL_READ_ONLY    ? GL_MAP_READ_BIT
                      : access == GL_WRITE_ONLY ? GL_MAP_WRITE_BIT
                                                : READ_WRITE;
    return map_range(ctx, buffer, 0, buffer->size, bits);
}

void
gl_buffer_unmap(struct gl_context *ctx, struct gl_buffer *buffer)
{
    if (buffer->map.mapping) {
        ivy_unmap(ctx->pipe, buffer->map.mapping);
        memset(&buffer->map, 0, sizeof buffer->map);
    }
}

static bool
check_mapped(struct gl_context *ctx, const struct gl_buffer *buffer)
{
    return buffer->map.pointer || gl_error(ctx, GL_INVALID_OPERATION, "the buffer is not mapped");
}

GLboolean
gl_do_UnmapBuffer(struct gl_context *ctx, struct gl_buffer *buffer)
{
    if (!check_mapped(ctx, buffer))
        return GL_FALSE;
    gl_buffer_unmap(ctx, buffer);
    return GL_TRUE;
}

/* Persistent mappings are coherent and the others are written back whole, so there is only checking to do. */
void
gl_do_FlushMappedBufferRange(struct gl_context *ctx, struct gl_buffer *buffer, GLintptr offset, GLsizeiptr length)
{
    if (offset < 0 || length < 0) {
        gl_error(ctx, GL_INVALID_VALUE, "negative offset or length");
        return;
    }

    if (!check_mapped(ctx, buffer))
        return;
    if (!(buffer->map.access & GL_MAP_FLUSH_EXPLICIT_BIT))
        gl_error(ctx, GL_INVALID_OPERATION, "the mapping lacks GL_MAP_FLUSH_EXPLICIT_BIT");
    else if (length > buffer->map.length - offset)
        gl_error(ctx, GL_INVALID_VALUE, "the range leaves the mapping");
}

void
gl_do_GetBufferPointerv(struct gl_context *ctx, struct gl_buffer *buffer, GLenum pname, void **pointer)
{
    if (pname == GL_BUFFER_MAP_POINTER)
        *pointer = buffer->map.pointer;
    else
        gl_bad_enum(ctx, "pname", pname);
}
