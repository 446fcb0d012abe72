/* The binding points of buffer objects. */
#include "gl/binding/binding.h"
#include "gl/draw/feedback.h"
#include "gl/object_calls.h"
#include <limits.h>

/* The first version of ES that has each; 0 for none. */
static const struct {
    uint16_t name;
    uint8_t es_version;
} targets[GL_BUFFER_SLOTS] = {
    [GL_BUFFER_SLOT_ARRAY] = { GL_ARRAY_BUFFER, 20 },
    [GL_BUFFER_SLOT_PIXEL_PACK] = { GL_PIXEL_PACK_BUFFER, 20 },
    [GL_BUFFER_SLOT_PIXEL_UNPACK] = { GL_PIXEL_UNPACK_BUFFER, 20 },
    [GL_BUFFER_SLOT_COPY_READ] = { GL_COPY_READ_BUFFER, 20 },
    [GL_BUFFER_SLOT_COPY_WRITE] = { GL_COPY_WRITE_BUFFER, 20 },
    [GL_BUFFER_SLOT_TEXTURE] = { GL_TEXTURE_BUFFER, 31 },
    [GL_BUFFER_SLOT_UNIFORM] = { GL_UNIFORM_BUFFER, 20 },
    [GL_BUFFER_SLOT_FEEDBACK] = { GL_TRANSFORM_FEEDBACK_BUFFER, 20 },
    [GL_BUFFER_SLOT_COUNTER] = { GL_ATOMIC_COUNTER_BUFFER, 31 },
    [GL_BUFFER_SLOT_STORAGE] = { GL_SHADER_STORAGE_BUFFER, 31 },
    [GL_BUFFER_SLOT_DRAW_INDIRECT] = { GL_DRAW_INDIRECT_BUFFER, 31 },
    [GL_BUFFER_SLOT_DISPATCH_INDIRECT] = { GL_DISPATCH_INDIRECT_BUFFER, 31 },
    [GL_BUFFER_SLOT_PARAMETER] = { GL_PARAMETER_BUFFER },
    [GL_BUFFER_SLOT_QUERY] = { GL_QUERY_BUFFER },
    [GL_BUFFER_SLOT_PINNED] = { GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD },
};

/* The targets that also have an array of ranges. */
struct indexed_target {
    uint16_t name, binding, start, size;
    uint8_t count, offset_alignment, size_alignment;
    uint32_t dirty;
};

/* clang-format off */
#define NAMES(target) GL_##target, GL_##target##_BINDING, GL_##target##_START, GL_##target##_SIZE
static const struct indexed_target indexed_targets[] = {
    { NAMES(UNIFORM_BUFFER),            MAX_COMBINED_BLOCKS, GL_UNIFORM_BUFFER_ALIGNMENT, 1, GL_DIRTY_UNIFORM_BLOCKS },
    { NAMES(SHADER_STORAGE_BUFFER),     GL_STORAGE_BINDINGS, GL_STORAGE_BUFFER_ALIGNMENT, 1, GL_DIRTY_STORAGE },
    { NAMES(ATOMIC_COUNTER_BUFFER),     GL_COUNTER_BINDINGS, 4,                           1, GL_DIRTY_STORAGE },
    { NAMES(TRANSFORM_FEEDBACK_BUFFER), MAX_CAPTURE_BUFFERS, 4,                           4 },
};
/* clang-format on */

#define foreach_indexed_target(each)                                                                                \
    for (const struct indexed_target *each = indexed_targets; each < indexed_targets + ARRAY_SIZE(indexed_targets); \
         each++)

static struct gl_buffer_binding *
ranges_of(struct gl_context *ctx, const struct indexed_target *target)
{
    switch (target->name) {
    case GL_UNIFORM_BUFFER: return ctx->buffer.uniform;
    case GL_SHADER_STORAGE_BUFFER: return ctx->buffer.storage;
    case GL_ATOMIC_COUNTER_BUFFER: return ctx->buffer.counter;
    default: return ctx->feedback.bound->bindings;
    }
}

/* NULL after raising an error. */
static struct gl_buffer **
binding_point(struct gl_context *ctx, GLenum target)
{
    if (target == GL_ELEMENT_ARRAY_BUFFER)
        return &ctx->vertex.array->elements;
    for (unsigned slot = 0; slot < GL_BUFFER_SLOTS; slot++) {
        unsigned since = targets[slot].es_version;

        if (targets[slot].name == target && gl_has_es(ctx, since ? since : UINT_MAX))
            return &ctx->buffer.bound[slot];
    }
    gl_bad_enum(ctx, "target", target);
    return NULL;
}

static struct gl_buffer *
find_bound(struct gl_context *ctx, GLenum target, GLenum error)
{
    struct gl_buffer **point = binding_point(ctx, target);

    if (point && !*point)
        gl_error(ctx, error, "no buffer is bound to %s", gl_enum_name(target));
    return point ? *point : NULL;
}

struct gl_buffer *
gl_bound_buffer(struct gl_context *ctx, GLenum target)
{
    return find_bound(ctx, target, GL_INVALID_OPERATION);
}

struct gl_buffer *
gl_buffer_to_clear(struct gl_context *ctx, GLenum target)
{
    return find_bound(ctx, target, GL_INVALID_VALUE);
}

void
gl_BindBuffer(struct gl_context *ctx, GLenum target, GLuint name)
{
    struct gl_buffer **point = binding_point(ctx, target), *buffer;

    if (point && gl_buffer_for_binding(ctx, name, &buffer))
        gl_rebind(ctx, point, buffer);
}

void
gl_BufferData(struct gl_context *ctx, GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
    struct gl_buffer *buffer = gl_bound_buffer(ctx, target);

    if (buffer && target == GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD)
        gl_buffer_pin(ctx, buffer, size, data, usage);
    else if (buffer)
        gl_do_NamedBufferData(ctx, buffer, size, data, usage);
}

/* With NULL, empties every binding point. */
static void
unbind(struct gl_context *ctx, const struct gl_buffer *buffer)
{
    for (unsigned i = 0; i < GL_BUFFER_SLOTS; i++) {
        if (!buffer || ctx->buffer.bound[i] == buffer)
            gl_reference(ctx, &ctx->buffer.bound[i], NULL);
    }
    foreach_indexed_target(target)
    {
        if (!buffer && target->name == GL_TRANSFORM_FEEDBACK_BUFFER)
            continue;

        struct gl_buffer_binding *ranges = ranges_of(ctx, target);

        for (unsigned i = 0; i < target->count; i++) {
            if (!buffer || ranges[i].buffer == buffer)
                gl_set_buffer_binding(ctx, &ranges[i], NULL, 0, 0);
        }
        ctx->dirty |= target->dirty;
    }
}

static void
unbind_everywhere(struct gl_context *ctx, void *buffer)
{
    gl_buffer_unmap(ctx, buffer);
    gl_vertex_array_drop_buffer(ctx, ctx->vertex.array, buffer);
    unbind(ctx, buffer);
}

void
gl_DeleteBuffers(struct gl_context *ctx, GLsizei count, const GLuint *names)
{
    gl_delete_names(ctx, &ctx->shared->buffers, count, names, unbind_everywhere);
}

void
gl_buffers_finish(struct gl_context *ctx)
{
    unbind(ctx, NULL);
}

/* The target, if it has `count` ranges from `first` that may change now. NULL after raising an error. */
static const struct indexed_target *
find_ranges(struct gl_context *ctx, GLenum name, GLuint first, GLuint count, GLenum range_error)
{
    foreach_indexed_target(target)
    {
        if (target->name != name)
            continue;
        if (!binding_point(ctx, name))
            return NULL;
        if (name == GL_TRANSFORM_FEEDBACK_BUFFER && ctx->feedback.bound->active)
            gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is active");
        else if ((uint64_t)first + count > target->count)
            gl_error(ctx, range_error, "%s has %u binding points", gl_enum_name(name), target->count);
        else
            return target;
        return NULL;
    }
    gl_bad_enum(ctx, "target", name);
    return NULL;
}

static bool
check_alignment(struct gl_context *ctx, const struct indexed_target *target, GLintptr offset, GLsizeiptr size)
{
    return (offset >= 0 && offset % target->offset_alignment == 0 && size % target->size_alignment == 0) ||
           gl_error(ctx, GL_INVALID_VALUE, "the range is negative or not aligned");
}

static bool
check_size(struct gl_context *ctx, GLsizeiptr size)
{
    return size > 0 || gl_error(ctx, GL_INVALID_VALUE, "the size must be positive");
}

static void
bind_indexed(struct gl_context *ctx, GLenum target_name, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size)
{
    const struct indexed_target *target = find_ranges(ctx, target_name, index, 1, GL_INVALID_VALUE);
    struct gl_buffer *buffer;

    if (!target || ((name || target_name == GL_SHADER_STORAGE_BUFFER) && !check_alignment(ctx, target, offset, size)) ||
        !gl_buffer_for_binding(ctx, name, &buffer))
        return;

    struct gl_buffer **general = binding_point(ctx, target_name);

    gl_rebind(ctx, general, buffer);
    gl_set_buffer_binding(ctx, &ranges_of(ctx, target)[index], buffer, offset, size);
    ctx->dirty |= target->dirty;
}

void
gl_BindBufferRange(struct gl_context *ctx, GLenum target, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size)
{
    if (!name || check_size(ctx, size))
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

/* An error in one binding leaves that one alone; the others are still made. */
void
gl_BindBuffersRange(struct gl_context *ctx, GLenum target_name, GLuint first, GLsizei count, const GLuint *names,
                    const GLintptr *offsets, const GLsizeiptr *sizes)
{
    const struct indexed_target *target =
        gl_check_count(ctx, count) ? find_ranges(ctx, target_name, first, count, GL_INVALID_OPERATION) : NULL;

    for (GLsizei i = 0; target && i < count; i++) {
        GLuint name = names ? names[i] : 0;
        GLintptr offset = name && offsets ? offsets[i] : 0;
        GLsizeiptr size = name && sizes ? sizes[i] : 0;
        struct gl_buffer *buffer = NULL;

        if (name && ((sizes && !check_size(ctx, size)) || !check_alignment(ctx, target, offset, size) ||
                     !(buffer = gl_named_buffer(ctx, name))))
            continue;
        gl_set_buffer_binding(ctx, &ranges_of(ctx, target)[first + i], buffer, offset, size);
        ctx->dirty |= target->dirty;
    }
}

void
gl_BindBuffersBase(struct gl_context *ctx, GLenum target, GLuint first, GLsizei count, const GLuint *names)
{
    gl_BindBuffersRange(ctx, target, first, count, names, NULL, NULL);
}

GLint64
gl_indexed_buffer_value(struct gl_context *ctx, GLenum pname, GLuint index)
{
    const struct indexed_target *target = indexed_targets;

    while (pname != target->binding && pname != target->start && pname != target->size)
        target++;

    const struct gl_buffer_binding *range = &ranges_of(ctx, target)[index];

    return pname == target->binding ? gl_name_of(range->buffer) : pname == target->start ? range->offset : range->size;
}

void
gl_CopyBufferSubData(struct gl_context *ctx, GLenum read_target, GLenum write_target, GLintptr read_offset,
                     GLintptr write_offset, GLsizeiptr size)
{
    struct gl_buffer *from = gl_bound_buffer(ctx, read_target), *to = from ? gl_bound_buffer(ctx, write_target) : NULL;

    if (to)
        gl_buffer_copy(ctx, from, to, read_offset, write_offset, size);
}

void
gl_CopyNamedBufferSubData(struct gl_context *ctx, GLuint read_name, GLuint write_name, GLintptr read_offset,
                          GLintptr write_offset, GLsizeiptr size)
{
    struct gl_buffer *from = gl_named_buffer(ctx, read_name), *to = from ? gl_named_buffer(ctx, write_name) : NULL;

    if (to)
        gl_buffer_copy(ctx, from, to, read_offset, write_offset, size);
}
