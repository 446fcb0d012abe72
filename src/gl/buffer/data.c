/* The storage of buffer objects: making, writing, reading and copying it. */
#include "gl/context.h"
#include "gl/object_calls.h"

enum {
    MUTABLE_FLAGS = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_DYNAMIC_STORAGE_BIT,
    STORAGE_FLAGS = MUTABLE_FLAGS | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT | GL_CLIENT_STORAGE_BIT,
};

static struct ivy_box
byte_box(GLintptr offset, GLsizeiptr size)
{
    return (struct ivy_box){ .x = offset, .width = size, .height = 1, .depth = 1 };
}

static bool
write_range(struct gl_context *ctx, struct gl_buffer *buffer, GLintptr offset, GLsizeiptr size, const void *data)
{
    struct ivy_box box = byte_box(offset, size);
    return !size || !data || ivy_write(ctx->pipe, buffer->resource, 0, &box, data, 0, 0) || gl_out_of_memory(ctx);
}

void
gl_buffer_drop_storage(struct gl_context *ctx, struct gl_buffer *buffer)
{
    gl_buffer_unmap(ctx, buffer);
    if (buffer->is_pinned)
        ivy_invalidate(ctx->pipe, buffer->resource);
    ivy_release(buffer->resource);
    buffer->resource = NULL;
    buffer->is_pinned = false;
}

static void
take_storage(struct gl_context *ctx, struct gl_buffer *buffer, struct ivy_resource *resource, GLsizeiptr size)
{
    buffer->resource = resource;
    buffer->size = resource ? size : 0;
    ctx->dirty |= GL_DIRTY_VERTEX_BUFFERS | GL_DIRTY_UNIFORM_BLOCKS | GL_DIRTY_STORAGE | GL_DIRTY_TEXTURES;
}

static bool
allocate(struct gl_context *ctx, struct gl_buffer *buffer, GLsizeiptr size, const void *data)
{
    if (size && size == buffer->size && !buffer->is_pinned) {
        gl_buffer_unmap(ctx, buffer);
        ivy_invalidate(ctx->pipe, buffer->resource);
        return write_range(ctx, buffer, 0, size, data);
    }

    struct ivy_resource_desc desc = { IVY_TARGET_BUFFER, .width = size,
                                      .usage = IVY_USE_VERTEX | IVY_USE_TEXEL_BUFFER };
    gl_buffer_drop_storage(ctx, buffer);
    take_storage(ctx, buffer, size && size <= INT32_MAX ? ivy_context_create_resource(ctx->pipe, &desc) : NULL, size);
    return buffer->size == size ? write_range(ctx, buffer, 0, size, data) : gl_out_of_memory(ctx);
}

struct gl_buffer *
gl_buffer_create(struct gl_context *ctx, GLsizeiptr size, const void *data)
{
    struct gl_buffer *buffer = gl_buffer_new(ctx, 0);

    if (buffer && allocate(ctx, buffer, size, data))
        return buffer;
    gl_release(ctx, buffer);
    return NULL;
}

struct ivy_mapping *
gl_buffer_map(struct gl_context *ctx, struct gl_buffer *buffer, GLintptr offset, GLsizeiptr length, uint32_t flags)
{
    struct ivy_box box = byte_box(offset, length);
    struct ivy_mapping *mapping = ivy_map(ctx->pipe, buffer->resource, 0, &box, flags);

    if (!mapping)
        gl_out_of_memory(ctx);
    return mapping;
}

/* The nine hints lie in three groups of four numbers. */
static bool
is_usage(GLenum usage)
{
    return usage >= GL_STREAM_DRAW && usage <= GL_DYNAMIC_COPY && (usage - GL_STREAM_DRAW) % 4 != 3;
}

static bool
respecify(struct gl_context *ctx, struct gl_buffer *buffer, GLsizeiptr size, GLenum usage)
{
    if (size < 0)
        return gl_error(ctx, GL_INVALID_VALUE, "negative size");
    if (!is_usage(usage))
        return gl_bad_enum(ctx, "usage", usage);
    if (buffer->immutable)
        return gl_error(ctx, GL_INVALID_OPERATION, "the buffer's storage is immutable");
    buffer->usage = usage;
    buffer->storage_flags = MUTABLE_FLAGS;
    return true;
}

void
gl_do_NamedBufferData(struct gl_context *ctx, struct gl_buffer *buffer, GLsizeiptr size, const void *data, GLenum usage)
{
    if (respecify(ctx, buffer, size, usage))
        allocate(ctx, buffer, size, data);
}

void
gl_buffer_pin(struct gl_context *ctx, struct gl_buffer *buffer, GLsizeiptr size, const void *memory, GLenum usage)
{
    if (!respecify(ctx, buffer, size, usage))
        return;
    gl_buffer_drop_storage(ctx, buffer);
    take_storage(ctx, buffer, size <= INT32_MAX ? ivy_buffer_from_memory(ctx->screen, (void *)memory, size) : NULL,
                 size);
    buffer->is_pinned = buffer->resource;
    if (!buffer->is_pinned)
        gl_error(ctx, GL_INVALID_OPERATION, "the memory cannot be pinned; it must be writable, and start on a page");
}

void
gl_do_BufferStorage(struct gl_context *ctx, struct gl_buffer *buffer, GLsizeiptr size, const void *data,
                    GLbitfield flags)
{
    if (size <= 0) {
        gl_error(ctx, GL_INVALID_VALUE, "the size must be positive");
    } else if (flags & ~STORAGE_FLAGS || (flags & GL_MAP_COHERENT_BIT && !(flags & GL_MAP_PERSISTENT_BIT)) ||
               (flags & GL_MAP_PERSISTENT_BIT && !(flags & (GL_MAP_READ_BIT | GL_MAP_WRITE_BIT)))) {
        gl_error(ctx, GL_INVALID_VALUE, "flags %#x do not go together", flags);
    } else if (buffer->immutable) {
        gl_error(ctx, GL_INVALID_OPERATION, "the buffer's storage is immutable");
    } else if (allocate(ctx, buffer, size, data)) {
        buffer->usage = GL_DYNAMIC_DRAW;
        buffer->storage_flags = flags;
        buffer->immutable = true;
    }
}

bool
gl_check_buffer_range(struct gl_context *ctx, const struct gl_buffer *buffer, GLintptr offset, GLsizeiptr size)
{
    if (offset < 0 || size < 0 || size > buffer->size - offset)
        return gl_error(ctx, GL_INVALID_VALUE, "%td bytes at %td do not lie in a buffer of %td", size, offset,
                        buffer->size);
    return true;
}

bool
gl_check_buffer_access(struct gl_context *ctx, const struct gl_buffer *buffer, GLintptr offset, GLsizeiptr size)
{
    if (!gl_check_buffer_range(ctx, buffer, offset, size))
        return false;
    if (gl_buffer_is_mapped(buffer) && offset < buffer->map.offset + buffer->map.length &&
        buffer->map.offset < offset + size)
        return gl_error(ctx, GL_INVALID_OPERATION, "the range is mapped");
    return true;
}

void
gl_do_BufferSubData(struct gl_context *ctx, struct gl_buffer *buffer, GLintptr offset, GLsizeiptr size,
                    const void *data)
{
    if (!gl_check_buffer_access(ctx, buffer, offset, size))
        return;
    if (buffer->immutable && !(buffer->storage_flags & GL_DYNAMIC_STORAGE_BIT))
        gl_error(ctx, GL_INVALID_OPERATION, "the buffer lacks GL_DYNAMIC_STORAGE_BIT");
    else
        write_range(ctx, buffer, offset, size, data);
}

void
gl_do_GetBufferSubData(struct gl_context *ctx, struct gl_buffer *buffer, GLintptr offset, GLsizeiptr size, void *data)
{
    if (!gl_check_buffer_access(ctx, buffer, offset, size) || !size)
        return;

    struct ivy_mapping *mapping = gl_buffer_map(ctx, buffer, offset, size, IVY_MAP_READ);
    if (mapping) {
        memcpy(data, mapping->data, size);
        ivy_unmap(ctx->pipe, mapping);
    }
}

void
gl_buffer_copy(struct gl_context *ctx, struct gl_buffer *from, struct gl_buffer *to, GLintptr read_offset,
               GLintptr write_offset, GLsizeiptr size)
{

    struct ivy_box box = byte_box(read_offset, size);

    if (gl_buffer_is_mapped(from) || gl_buffer_is_mapped(to))
        gl_error(ctx, GL_INVALID_OPERATION, "a buffer is mapped");
    else if (!gl_check_buffer_range(ctx, from, read_offset, size) ||
             !gl_check_buffer_range(ctx, to, write_offset, size))
        return;
    else if (from == to && read_offset < write_offset + size && write_offset < read_offset + size)
        gl_error(ctx, GL_INVALID_VALUE, "the ranges overlap");
    else if (size)
        ivy_copy(ctx->pipe, to->resource, 0, write_offset, 0, 0, from->resource, 0, &box);
}

void
gl_InvalidateBufferSubData(struct gl_context *ctx, GLuint name, GLintptr offset, GLsizeiptr size)
{
    struct gl_buffer *buffer = gl_lookup(&ctx->shared->buffers, name);

    if (!buffer)
        gl_error(ctx, GL_INVALID_VALUE, "%u names no buffer", name);
    else if (gl_check_buffer_access(ctx, buffer, offset, size) && size && size == buffer->size && !buffer->map.pointer)
        ivy_invalidate(ctx->pipe, buffer->resource);
}

void
gl_InvalidateBufferData(struct gl_context *ctx, GLuint name)
{
    const struct gl_buffer *buffer = gl_lookup(&ctx->shared->buffers, name);
    gl_InvalidateBufferSubData(ctx, name, 0, buffer ? buffer->size : 0);
}

static bool
get_parameter(struct gl_context *ctx, const struct gl_buffer *buffer, GLenum pname, GLint64 *value)
{
    static const GLenum accesses[] = { GL_READ_WRITE, GL_READ_ONLY, GL_WRITE_ONLY, GL_READ_WRITE };

    switch (pname) {
    case GL_BUFFER_SIZE: *value = buffer->size; break;
    case GL_BUFFER_USAGE: *value = buffer->usage; break;
    case GL_BUFFER_ACCESS: *value = ctx->api == GL_API_ES ? GL_WRITE_ONLY : accesses[buffer->map.access & 3]; break;
    case GL_BUFFER_ACCESS_FLAGS: *value = buffer->map.access; break;
    case GL_BUFFER_MAPPED: *value = buffer->map.pointer != NULL; break;
    case GL_BUFFER_MAP_OFFSET: *value = buffer->map.offset; break;
    case GL_BUFFER_MAP_LENGTH: *value = buffer->map.length; break;
    case GL_BUFFER_IMMUTABLE_STORAGE: *value = buffer->immutable; break;
    case GL_BUFFER_STORAGE_FLAGS: *value = buffer->storage_flags; break;
    default: return gl_bad_enum(ctx, "pname", pname);
    }
    return true;
}

void
gl_do_GetBufferParameteriv(struct gl_context *ctx, struct gl_buffer *buffer, GLenum pname, GLint *out)
{
    GLint64 value = 0;

    if (get_parameter(ctx, buffer, pname, &value))
        *out = value;
}

void
gl_do_GetBufferParameteri64v(struct gl_context *ctx, struct gl_buffer *buffer, GLenum pname, GLint64 *out)
{
    get_parameter(ctx, buffer, pname, out);
}
