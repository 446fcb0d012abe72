/* The names of buffer objects, and their binding points. */
#include "gl/context.h"
#include "gl/draw/feedback.h"

static void
destroy_buffer(struct gl_context *ctx, struct gl_object *object)
{
    struct gl_buffer *buffer = (struct gl_buffer *)object;

    gl_buffer_unmap(ctx, buffer);
    ivy_release(buffer->resource);
}

struct gl_buffer *
gl_buffer_new(struct gl_context *ctx, GLuint name)
{
    struct gl_buffer *buffer = gl_object_create(ctx, sizeof *buffer, name, destroy_buffer);

    if (buffer)
        buffer->usage = GL_STATIC_DRAW;
    return buffer;
}

bool
gl_buffer_for_binding(struct gl_context *ctx, GLuint name, struct gl_buffer **buffer)
{
    struct gl_names *names = &ctx->shared->buffers;

    *buffer = gl_lookup(names, name);
    if (likely(*buffer || !name))
        return true;
    if (ctx->api == GL_API_CORE && !gl_name_in_use(names, name))
        return gl_error(ctx, GL_INVALID_OPERATION, "%u did not come from glGenBuffers", name);
    *buffer = gl_insert(ctx, names, gl_buffer_new(ctx, name));
    return *buffer;
}

static struct gl_buffer **
binding_point(struct gl_context *ctx, GLenum target)
{
    switch (target) {
    case GL_ARRAY_BUFFER: return &ctx->buffers[GL_BUFFER_SLOT_ARRAY];
    case GL_ELEMENT_ARRAY_BUFFER: return &ctx->vertex.array->elements;
    case GL_PIXEL_PACK_BUFFER: return &ctx->buffers[GL_BUFFER_SLOT_PIXEL_PACK];
    case GL_PIXEL_UNPACK_BUFFER: return &ctx->buffers[GL_BUFFER_SLOT_PIXEL_UNPACK];
    case GL_COPY_READ_BUFFER: return &ctx->buffers[GL_BUFFER_SLOT_COPY_READ];
    case GL_COPY_WRITE_BUFFER: return &ctx->buffers[GL_BUFFER_SLOT_COPY_WRITE];
    case GL_UNIFORM_BUFFER: return &ctx->buffers[GL_BUFFER_SLOT_UNIFORM];
    case GL_TRANSFORM_FEEDBACK_BUFFER: return &ctx->buffers[GL_BUFFER_SLOT_FEEDBACK];
    case GL_TEXTURE_BUFFER:
        if (ctx->api != GL_API_ES)
            return &ctx->buffers[GL_BUFFER_SLOT_TEXTURE];
        FALLTHROUGH;
    default: gl_bad_enum(ctx, "target", target); return NULL;
    }
}

struct gl_buffer *
gl_bound_buffer(struct gl_context *ctx, GLenum target)
{
    struct gl_buffer **point = binding_point(ctx, target);

    if (point && !*point)
        gl_error(ctx, GL_INVALID_OPERATION, "no buffer is bound to %s", gl_enum_name(target));
    return point ? *point : NULL;
}

void
gl_GenBuffers(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_generate_names(ctx, &ctx->shared->buffers, count, names);
}

GLboolean
gl_IsBuffer(struct gl_context *ctx, GLuint name)
{
    return gl_lookup(&ctx->shared->buffers, name) != NULL;
}

void
gl_BindBuffer(struct gl_context *ctx, GLenum target, GLuint name)
{
    struct gl_buffer **point = binding_point(ctx, target), *buffer;

    if (point && gl_buffer_for_binding(ctx, name, &buffer))
        gl_reference(ctx, point, buffer);
}

static void
unbind_from(struct gl_context *ctx, struct gl_buffer **point, const struct gl_buffer *buffer)
{
    if (*point == buffer)
        gl_reference(ctx, point, NULL);
}

static void
unbind_ranges(struct gl_context *ctx, struct gl_buffer_binding *bindings, unsigned count, struct gl_buffer *buffer)
{
    for (unsigned i = 0; i < count; i++) {
        if (bindings[i].buffer == buffer) {
            gl_release(ctx, buffer);
            bindings[i] = (struct gl_buffer_binding){ 0 };
        }
    }
}

static void
unbind_everywhere(struct gl_context *ctx, void *buffer)
{
    gl_buffer_unmap(ctx, buffer);
    for (unsigned i = 0; i < GL_BUFFER_SLOTS; i++)
        unbind_from(ctx, &ctx->buffers[i], buffer);
    for (unsigned i = 0; i < ATTRIBUTE_COUNT; i++) {
        struct gl_array *array = &ctx->vertex.array->arrays[i];

        array->lost_buffer |= array->buffer == buffer;
        unbind_from(ctx, &array->buffer, buffer);
    }
    unbind_from(ctx, &ctx->vertex.array->elements, buffer);
    unbind_ranges(ctx, ctx->uniform_buffers, MAX_COMBINED_BLOCKS, buffer);
    unbind_ranges(ctx, ctx->feedback->bindings, MAX_CAPTURE_BUFFERS, buffer);
    ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT | GL_DIRTY_UNIFORM_BLOCKS;
}

void
gl_DeleteBuffers(struct gl_context *ctx, GLsizei count, const GLuint *names)
{
    gl_delete_names(ctx, &ctx->shared->buffers, count, names, unbind_everywhere);
}

void
gl_buffers_finish(struct gl_context *ctx)
{
    for (unsigned i = 0; i < GL_BUFFER_SLOTS; i++)
        gl_reference(ctx, &ctx->buffers[i], NULL);
    for (unsigned i = 0; i < MAX_COMBINED_BLOCKS; i++)
        gl_reference(ctx, &ctx->uniform_buffers[i].buffer, NULL);
}

static bool
check_indexed(struct gl_context *ctx, GLenum target, GLuint index, GLintptr offset, GLsizeiptr size)
{
    bool uniform = target == GL_UNIFORM_BUFFER;

    if (!uniform && target != GL_TRANSFORM_FEEDBACK_BUFFER)
        return gl_bad_enum(ctx, "target", target);
    if (!uniform && ctx->feedback->active)
        return gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is active");
    if (index >= (uniform ? MAX_COMBINED_BLOCKS : MAX_CAPTURE_BUFFERS))
        return gl_error(ctx, GL_INVALID_VALUE, "there is no binding point %u", index);
    if (offset < 0 || (uniform ? offset % GL_UNIFORM_BUFFER_ALIGNMENT : (offset | size) % 4))
        return gl_error(ctx, GL_INVALID_VALUE, "the range is negative or not aligned");
    return true;
}

static void
bind_indexed(struct gl_context *ctx, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size)
{
    struct gl_buffer *buffer;

    if (!name)
        offset = size = 0;
    if (!check_indexed(ctx, target, index, offset, size) || !gl_buffer_for_binding(ctx, name, &buffer))
        return;

    struct gl_buffer_binding *binding =
        target == GL_UNIFORM_BUFFER ? &ctx->uniform_buffers[index] : &ctx->feedback->bindings[index];
    struct gl_buffer **general = binding_point(ctx, target);
    gl_reference(ctx, general, buffer);
    gl_reference(ctx, &binding->buffer, buffer);
    binding->offset = offset;
    binding->size = size;
    ctx->dirty |= GL_DIRTY_UNIFORM_BLOCKS;
}

void
gl_BindBufferRange(struct gl_context *ctx, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size)
{
    if (name && size <= 0)
        gl_error(ctx, GL_INVALID_VALUE, "the size must be positive");
    else
        bind_indexed(ctx, target, index, name, offset, size);
}

void
gl_BindBufferBase(struct gl_context *ctx, GLenum target, GLuint index, GLuint name)
{
    bind_indexed(ctx, target, index, name, 0, 0);
}

void
gl_BindBufferOffsetEXT(struct gl_context *ctx, GLenum target, GLuint index, GLuint name, GLintptr offset)
{
    if (target == GL_TRANSFORM_FEEDBACK_BUFFER)
        bind_indexed(ctx, target, index, name, offset, 0);
    else
        gl_bad_enum(ctx, "target", target);
}

struct ivy_buffer_range
gl_binding_range(const struct gl_buffer_binding *binding)
{
    const struct gl_buffer *buffer = binding->buffer;

    if (!buffer || binding->offset >= buffer->size)
        return (struct ivy_buffer_range){ 0 };

    GLsizeiptr rest = buffer->size - binding->offset;
    return (struct ivy_buffer_range){ buffer->resource, binding->offset,
                                      binding->size ? MIN(binding->size, rest) : rest };
}
