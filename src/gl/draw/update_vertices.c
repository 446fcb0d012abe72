/* Turns vertex arrays and current values into the driver's vertex layout and buffers.
 * Each array gets a vertex buffer of its own, so that moving one leaves the layout alone. */
#include "gl/draw/bound.h"

enum { POSITION_ALIASES = BIT(ATTRIBUTE_GENERIC0) | BIT(ATTRIBUTE_POSITION) };

uint32_t
gl_fetched_attributes(const struct gl_context *ctx)
{
    const struct gl_bound *bound = ctx->bound;
    uint32_t attributes = bound->executable->program->attributes_read;
    bool outlined = ctx->polygon.modes[0] != GL_FILL || ctx->polygon.modes[1] != GL_FILL;

    if (outlined &&
        (bound->array->enabled & BIT(ATTRIBUTE_EDGE_FLAG) || ctx->vertex.current[ATTRIBUTE_EDGE_FLAG].value.f[0] == 0))
        attributes |= BIT(ATTRIBUTE_EDGE_FLAG);
    return attributes;
}

/* NULL if the attribute takes its current value. So does an enabled array that points at nothing. */
static const struct gl_array *
source_of(const struct gl_context *ctx, const struct gl_vertex_array *array, unsigned attribute)
{
    if (BIT(attribute) & POSITION_ALIASES && array->enabled & POSITION_ALIASES)
        attribute = __builtin_ctz(array->enabled & POSITION_ALIASES);

    const struct gl_array *source = &array->arrays[attribute];
    bool in_client_memory = source->pointer && !source->lost_buffer && ctx->api != GL_API_CORE && !gl_name_of(array);
    return array->enabled & BIT(attribute) && (source->buffer || in_client_memory) ? source : NULL;
}

static void *
create_layout(struct ivy_screen *screen, const void *desc)
{
    return ivy_vertex_layout_create(screen, desc);
}

bool
gl_update_vertex_layout(struct gl_context *ctx)
{
    static const uint16_t constant_formats[] = { [VALUE_FLOAT] = IVY_FORMAT_R32G32B32A32_FLOAT,
                                                 [VALUE_INT] = IVY_FORMAT_R32G32B32A32_SINT,
                                                 [VALUE_UINT] = IVY_FORMAT_R32G32B32A32_UINT };
    struct gl_bound *bound = ctx->bound;
    struct ivy_vertex_layout_desc desc = { .used = bound->attributes };

    if (ctx->api == GL_API_CORE && bound->array == ctx->vertex.default_array)
        return gl_error(ctx, GL_INVALID_OPERATION, "no vertex array object is bound");

    bound->source_count = bound->constants = 0;
    foreach_bit (i, desc.used) {
        const struct gl_array *source = source_of(ctx, bound->array, i);
        if (source) {
            desc.elements[i] = (struct ivy_vertex_element){ source->format, .buffer = bound->source_count };
            bound->sources[bound->source_count++] = source;
        } else {
            bound->constants |= BIT(i);
        }
    }

    unsigned offset = 0;
    foreach_bit (i, bound->constants) {
        desc.elements[i] =
            (struct ivy_vertex_element){ constant_formats[ctx->vertex.current[i].kind], offset, bound->source_count };
        offset += sizeof(union ivy_color);
    }

    struct ivy_vertex_layout *layout = gl_cached_state(ctx, &bound->layouts, &desc, sizeof desc, create_layout);
    ivy_bind_vertex_layout(ctx->pipe, layout);
    return layout;
}

static bool
upload_constants(struct gl_context *ctx)
{
    struct ivy_buffer_range range;
    union ivy_color *values = ivy_stream(ctx->pipe, count_bits(ctx->bound->constants) * sizeof *values, &range);

    if (!values)
        return gl_out_of_memory(ctx);
    foreach_bit (i, ctx->bound->constants)
        *values++ = ctx->vertex.current[i].value;
    ivy_set_vertex_buffer(ctx->pipe, ctx->bound->source_count,
                          &(struct ivy_vertex_buffer){ range.resource, range.offset });
    return true;
}

bool
gl_update_vertex_buffers(struct gl_context *ctx)
{
    struct gl_bound *bound = ctx->bound;

    bound->uploads = 0;
    for (unsigned i = 0; i < bound->source_count; i++) {
        const struct gl_array *source = bound->sources[i];
        const struct gl_buffer *buffer = source->buffer;
        /* A negative offset, too, lies past the end of any buffer, where the chip reads zeros. */
        int32_t offset = (int32_t)MIN((uintptr_t)source->pointer, INT32_MAX);

        if (gl_buffer_is_mapped(buffer))
            return gl_error(ctx, GL_INVALID_OPERATION, "vertex buffer %u is mapped", buffer->object.name);
        if (!buffer || source->step > GL_STRIDE_LIMIT)
            bound->uploads |= BIT(i);
        else
            ivy_set_vertex_buffer(
                ctx->pipe, i, &(struct ivy_vertex_buffer){ buffer->resource, offset, source->step, source->divisor });
    }
    return !bound->constants || upload_constants(ctx);
}

struct span {
    int64_t first, last;
};

static struct span
scan_indices(const void *indices, const struct ivy_draw *draw)
{
    struct span span = { INT64_MAX, -1 };

    for (uint32_t i = 0; i < draw->count; i++) {
        uint32_t index = draw->index_size == 2   ? ((const uint16_t *)indices)[i]
                         : draw->index_size == 4 ? ((const uint32_t *)indices)[i]
                                                 : ((const uint8_t *)indices)[i];
        if (!draw->restart || index != draw->restart_index)
            span = (struct span){ MIN(span.first, index), MAX(span.last, index) };
    }
    return span.last < 0 ? span : (struct span){ span.first + draw->base_vertex, span.last + draw->base_vertex };
}

/* The range that glDrawRangeElements promises is often wrong, so the indices themselves are read. */
static struct span
vertices_used(struct gl_context *ctx, const struct gl_draw *draw, const struct ivy_draw *pipe_draw)
{
    struct gl_buffer *elements = ctx->bound->array->elements;
    struct span span = { 0, -1 };

    if (!draw->index_type)
        return (struct span){ draw->first, (int64_t)draw->first + draw->count - 1 };
    if (!elements)
        return scan_indices(draw->indices, pipe_draw);

    gl_slow_path(ctx, "reading an index buffer back to find the range of client arrays");
    struct ivy_mapping *mapping = gl_buffer_map(ctx, elements, (GLintptr)draw->indices,
                                                (GLsizeiptr)pipe_draw->count * pipe_draw->index_size, IVY_MAP_READ);
    if (mapping) {
        span = scan_indices(mapping->data, pipe_draw);
        ivy_unmap(ctx->pipe, mapping);
    }
    return span;
}

/* Elements at or past `readable` become zeros. */
static bool
upload_elements(struct gl_context *ctx, unsigned slot, const char *data, struct span span, int64_t readable)
{
    const struct gl_array *source = ctx->bound->sources[slot];
    size_t size = source->element_bytes, stride = ALIGN_UP(size, 4);
    int64_t count = span.last - span.first + 1, copied = CLAMP(readable - span.first, 0, count);
    struct ivy_buffer_range range;
    char *out = (span.last + 1) * stride < INT32_MAX ? ivy_stream(ctx->pipe, count * stride, &range) : NULL;

    if (!out)
        return gl_out_of_memory(ctx);
    if (source->step == size && stride == size && copied) {
        memcpy(out, data + span.first * size, copied * size);
    } else {
        for (int64_t i = 0; i < copied; i++)
            memcpy(out + i * stride, data + (span.first + i) * source->step, size);
    }
    memset(out + copied * stride, 0, (count - copied) * stride);
    ivy_set_vertex_buffer(
        ctx->pipe, slot,
        &(struct ivy_vertex_buffer){ range.resource, range.offset - span.first * stride, stride, source->divisor });
    return true;
}

static bool
upload_source(struct gl_context *ctx, unsigned slot, struct span span)
{
    const struct gl_array *source = ctx->bound->sources[slot];
    struct gl_buffer *buffer = source->buffer;

    if (!buffer)
        return upload_elements(ctx, slot, source->pointer, span, INT64_MAX);

    GLintptr offset = (GLintptr)source->pointer;
    if (offset < 0 || offset > buffer->size - source->element_bytes)
        return upload_elements(ctx, slot, NULL, span, 0);

    gl_slow_path(ctx, "repacking an array whose stride is above %d", GL_STRIDE_LIMIT);
    struct ivy_mapping *mapping = gl_buffer_map(ctx, buffer, offset, buffer->size - offset, IVY_MAP_READ);
    if (!mapping)
        return false;
    bool done = upload_elements(ctx, slot, mapping->data, span,
                                (buffer->size - offset - source->element_bytes) / source->step + 1);
    ivy_unmap(ctx->pipe, mapping);
    return done;
}

bool
gl_upload_arrays(struct gl_context *ctx, const struct gl_draw *draw, const struct ivy_draw *pipe_draw)
{
    struct span vertices = vertices_used(ctx, draw, pipe_draw);

    vertices.first = MAX(vertices.first, 0);
    if (vertices.last < vertices.first)
        return false;
    foreach_bit (i, ctx->bound->uploads) {
        GLuint divisor = ctx->bound->sources[i]->divisor;
        if (!upload_source(ctx, i, divisor ? (struct span){ 0, (draw->instances - 1) / divisor } : vertices))
            return false;
    }
    return true;
}
