/* Buffer objects and their names. */
#include "gl/context.h"

static void
destroy_buffer(struct gl_context *ctx, struct gl_object *object)
{
    struct gl_buffer *buffer = (struct gl_buffer *)object;

    gl_buffer_drop_storage(ctx, buffer);
}

struct gl_buffer *
gl_buffer_new(struct gl_context *ctx, GLuint name)
{
    struct gl_buffer *buffer = gl_object_create(ctx, sizeof *buffer, name, destroy_buffer);

    if (buffer)
        buffer->usage = GL_STATIC_DRAW;
    return buffer;
}

static void *
create_named(struct gl_context *ctx, GLuint name)
{
    return gl_buffer_new(ctx, name);
}

bool
gl_buffer_for_binding(struct gl_context *ctx, GLuint name, struct gl_buffer **buffer)
{
    *buffer = name ? gl_find_or_create(ctx, &ctx->shared->buffers, name, create_named) : NULL;
    return *buffer || !name;
}

struct gl_buffer *
gl_any_buffer(struct gl_context *ctx, GLuint name)
{
    return name ? gl_find_or_create(ctx, &ctx->shared->buffers, name, create_named) : gl_named_buffer(ctx, name);
}

void
gl_GenBuffers(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_generate_names(ctx, &ctx->shared->buffers, count, names);
}

void
gl_CreateBuffers(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_create_objects(ctx, &ctx->shared->buffers, count, names, create_named);
}

GLboolean
gl_IsBuffer(struct gl_context *ctx, GLuint name)
{
    return gl_lookup(&ctx->shared->buffers, name) != NULL;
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

struct gl_buffer *
gl_named_buffer(struct gl_context *ctx, GLuint name)
{
    return gl_find_named(ctx, &ctx->shared->buffers, name, "buffer");
}

void
gl_set_buffer_binding(struct gl_context *ctx, struct gl_buffer_binding *binding, struct gl_buffer *buffer,
                      GLintptr offset, GLsizeiptr size)
{
    gl_rebind(ctx, &binding->buffer, buffer);
    binding->offset = buffer ? offset : 0;
    binding->size = buffer ? size : 0;
}
