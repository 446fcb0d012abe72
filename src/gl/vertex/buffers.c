/* The buffer bindings of a vertex array, and which of them each attribute reads. */
#include "gl/context.h"
#include "gl/object_calls.h"

enum { DEFAULT_STRIDE = 16 };

void
gl_set_vertex_binding(struct gl_context *ctx, struct gl_vertex_binding *binding, struct gl_buffer *buffer,
                      uintptr_t offset, GLsizei stride)
{
    /* Whether there is an array at all is part of the layout. */
    ctx->dirty |= buffer && binding->buffer ? GL_DIRTY_VERTEX_BUFFERS : GL_DIRTY_VERTEX_LAYOUT;
    gl_rebind(ctx, &binding->buffer, buffer);
    binding->offset = offset;
    binding->stride = stride;
    binding->in_client_memory = false;
}

static bool
check_index(struct gl_context *ctx, GLuint index)
{
    return index < MAX_GENERIC_ATTRIBUTES || gl_error(ctx, GL_INVALID_VALUE, "there is no vertex binding %u", index);
}

static bool
check_spacing(struct gl_context *ctx, GLintptr offset, GLsizei stride)
{
    return (offset >= 0 && stride >= 0 && stride <= GL_STRIDE_LIMIT) ||
           gl_error(ctx, GL_INVALID_VALUE, "the offset %td or the stride %d is out of range", offset, stride);
}

void
gl_do_BindVertexBuffer(struct gl_context *ctx, struct gl_vertex_array *array, GLuint index, GLuint name,
                       GLintptr offset, GLsizei stride)
{
    struct gl_buffer *buffer;

    if (!check_index(ctx, index) || !check_spacing(ctx, offset, stride))
        return;
    if (name && ctx->api == GL_API_ES && !gl_name_in_use(&ctx->shared->buffers, name))
        gl_error(ctx, GL_INVALID_OPERATION, "%u did not come from glGenBuffers", name);
    else if (gl_buffer_for_binding(ctx, name, &buffer))
        gl_set_vertex_binding(ctx, &array->bindings[index], buffer, offset, stride);
}

/* An error in one binding leaves that one alone; the others are still made. */
void
gl_do_BindVertexBuffers(struct gl_context *ctx, struct gl_vertex_array *array, GLuint first, GLsizei count,
                        const GLuint *names, const GLintptr *offsets, const GLsizei *strides)
{
    if (!gl_check_count(ctx, count))
        return;
    if ((uint64_t)first + count > MAX_GENERIC_ATTRIBUTES) {
        gl_error(ctx, GL_INVALID_OPERATION, "there are %d vertex bindings", MAX_GENERIC_ATTRIBUTES);
        return;
    }
    for (GLsizei i = 0; i < count; i++) {
        struct gl_buffer *buffer = NULL;

        if (!names)
            gl_set_vertex_binding(ctx, &array->bindings[first + i], NULL, 0, DEFAULT_STRIDE);
        else if (check_spacing(ctx, offsets[i], strides[i]) && (!names[i] || (buffer = gl_named_buffer(ctx, names[i]))))
            gl_set_vertex_binding(ctx, &array->bindings[first + i], buffer, offsets[i], strides[i]);
    }
}

void
gl_do_VertexAttribBinding(struct gl_context *ctx, struct gl_vertex_array *array, GLuint attribute, GLuint index)
{
    if (!gl_check_attrib_index(ctx, attribute) || !check_index(ctx, index))
        return;
    if (array->arrays[attribute].binding != index)
        ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT;
    array->arrays[attribute].binding = index;
}

void
gl_do_VertexBindingDivisor(struct gl_context *ctx, struct gl_vertex_array *array, GLuint index, GLuint divisor)
{
    if (!check_index(ctx, index))
        return;
    array->bindings[index].divisor = divisor;
    ctx->dirty |= GL_DIRTY_VERTEX_BUFFERS;
}

void
gl_VertexAttribDivisor(struct gl_context *ctx, GLuint index, GLuint divisor)
{
    if (!gl_check_attrib_index(ctx, index))
        return;
    gl_do_VertexAttribBinding(ctx, ctx->vertex.array, index, index);
    gl_do_VertexBindingDivisor(ctx, ctx->vertex.array, index, divisor);
}

void
gl_VertexArrayElementBuffer(struct gl_context *ctx, GLuint array_name, GLuint name)
{
    struct gl_vertex_array *array = gl_named_vertex_array(ctx, array_name);
    struct gl_buffer *buffer = array && name ? gl_named_buffer(ctx, name) : NULL;

    if (array && (buffer || !name))
        gl_reference(ctx, &array->elements, buffer);
}

void
gl_vertex_array_drop_buffer(struct gl_context *ctx, struct gl_vertex_array *array, const struct gl_buffer *buffer)
{
    for (unsigned i = 0; i < ATTRIBUTE_COUNT; i++) {
        if (array->bindings[i].buffer == buffer)
            gl_reference(ctx, &array->bindings[i].buffer, NULL);
    }
    if (array->elements == buffer)
        gl_reference(ctx, &array->elements, NULL);
    ctx->dirty |= GL_DIRTY_VERTEX_LAYOUT;
}
