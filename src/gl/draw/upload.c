/* Copies the arrays that the chip cannot fetch where they lie: those in client memory, and those of too wide a stride.
 *
 * As a rule the range from the lowest index to the highest is copied. Where few indices span many vertices, the
 * vertices are gathered in the order of their use instead, and get new indices that count up.
 */
#include "compiler/ir/ir.h"
#include "gl/draw/bound.h"

enum { SPARSE_RATIO = 8, SMALL_RANGE = 1024, FAR_VERTEX = INT32_MAX / sizeof(double[4]), MOST_SPARSE_BYTES = 16 << 20 };

/* The elements first to last of an array or, with `indices`, the elements that those name. */
struct selection {
    int64_t first, last;
    const void *indices;
    const struct ivy_draw *draw;
};

/* Negative for the restart index, and for a vertex before the start of its array. */
static int64_t
vertex_at(const void *indices, const struct ivy_draw *draw, size_t i)
{
    uint32_t index = 0;

    if (draw->index_size == 2)
        memcpy(&index, (const uint16_t *)indices + i, 2);
    else if (draw->index_size == 4)
        memcpy(&index, (const uint32_t *)indices + i, 4);
    else
        index = ((const uint8_t *)indices)[i];
    return draw->restart && index == draw->restart_index ? INT64_MIN : (int64_t)index + draw->base_vertex;
}

/* The range that glDrawRangeElements promises is often wrong, so the indices themselves are read. */
static struct selection
range_of(const void *indices, const struct ivy_draw *draw)
{
    struct selection range = { INT64_MAX, -1 };

    for (uint32_t i = 0; i < draw->count; i++) {
        int64_t vertex = vertex_at(indices, draw, i);

        if (vertex >= 0)
            range = (struct selection){ MIN(range.first, vertex), MAX(range.last, vertex) };
    }
    return range;
}

/* `data` holds `readable` elements; any others become zeros. */
static bool
copy_elements(struct gl_context *ctx, unsigned slot, const struct selection *chosen, const char *data, int64_t readable)
{
    const struct gl_bound *bound = ctx->bound;
    const struct gl_vertex_binding *binding = gl_binding_of(bound->array, bound->sources[slot]);
    size_t size = bound->array->arrays[bound->sources[slot]].element_bytes, stride = ALIGN_UP(size, 4);
    int64_t count = chosen->last - chosen->first + 1;
    struct ivy_buffer_range range;
    char *out = (chosen->last + 1) * stride < INT32_MAX ? ivy_stream(ctx->pipe, count * stride, &range) : NULL;

    if (!out)
        return gl_out_of_memory(ctx);
    if (!chosen->indices && (size_t)binding->stride == size && stride == size && chosen->last < readable) {
        memcpy(out, data + chosen->first * size, count * size);
    } else {
        for (int64_t i = 0; i < count; i++, out += stride) {
            int64_t element = chosen->indices ? vertex_at(chosen->indices, chosen->draw, i) : chosen->first + i;

            if (element >= 0 && element < readable)
                memcpy(out, data + element * binding->stride, size);
            else
                memset(out, 0, size);
        }
    }
    ivy_set_vertex_buffer(
        ctx->pipe, slot,
        &(struct ivy_vertex_buffer){ range.resource, range.offset - chosen->first * stride, stride, binding->divisor });
    return true;
}

static bool
copy_source(struct gl_context *ctx, unsigned slot, const struct selection *chosen)
{
    const struct gl_vertex_array *array = ctx->bound->array;
    unsigned attribute = ctx->bound->sources[slot];
    const struct gl_vertex_binding *binding = gl_binding_of(array, attribute);
    struct gl_buffer *buffer = binding->buffer;
    GLintptr start = (GLintptr)gl_array_start(array, attribute);

    if (!buffer)
        return copy_elements(ctx, slot, chosen, (const char *)start, INT64_MAX);

    GLsizeiptr last_start = buffer->size - array->arrays[attribute].element_bytes;

    if (start < 0 || start > last_start)
        return copy_elements(ctx, slot, chosen, NULL, 0);
    if (!chosen->indices)
        gl_slow_path(ctx, "repacking an array whose stride is above %d", GL_STRIDE_LIMIT);

    struct ivy_mapping *mapping = gl_buffer_map(ctx, buffer, start, buffer->size - start, IVY_MAP_READ);
    int64_t readable = binding->stride ? (last_start - start) / binding->stride + 1 : INT64_MAX;
    bool done = mapping && copy_elements(ctx, slot, chosen, mapping->data, readable);

    ivy_unmap(ctx->pipe, mapping);
    return done;
}

/* Gathered vertices have new numbers, so the arrays in buffers must be gathered with them. */
static bool
copy_sources(struct gl_context *ctx, const struct selection *vertices, const struct ivy_draw *draw)
{
    const struct gl_bound *bound = ctx->bound;

    for (unsigned slot = 0; slot < bound->source_count; slot++) {
        GLuint divisor = gl_binding_of(bound->array, bound->sources[slot])->divisor;
        struct selection instances = { 0,
                                       (int64_t)draw->first_instance + (draw->instance_count - 1) / MAX(divisor, 1) };

        if ((bound->uploads & BIT(slot) || (vertices->indices && !divisor)) &&
            !copy_source(ctx, slot, divisor ? &instances : vertices))
            return false;
    }
    return true;
}

static bool
gather(struct gl_context *ctx, const void *indices, struct ivy_draw *draw)
{
    struct ivy_buffer_range range;

    gl_slow_path(ctx, "gathering the vertices of sparse indices into client arrays");
    ctx->dirty |= GL_DIRTY_VERTEX_BUFFERS;
    if (!copy_sources(ctx, &(struct selection){ 0, draw->count - 1, indices, draw }, draw))
        return false;

    uint32_t *out =
        draw->count < INT32_MAX / sizeof *out ? ivy_stream(ctx->pipe, draw->count * sizeof *out, &range) : NULL;

    if (!out)
        return gl_out_of_memory(ctx);
    for (uint32_t i = 0; i < draw->count; i++)
        out[i] = vertex_at(indices, draw, i) == INT64_MIN ? UINT32_MAX : i;
    draw->indices = range.resource;
    draw->index_offset = range.offset;
    draw->index_size = sizeof *out;
    draw->restart_index = UINT32_MAX;
    draw->base_vertex = 0;
    return true;
}

/* A shader that knows its vertex's number needs the whole range. Waiting now and then keeps such copies from piling up.
 */
static void
limit_sparse_copies(struct gl_context *ctx, int64_t vertices)
{
    struct ivy_fence *fence = NULL;

    ctx->bound->sparse_bytes += vertices * count_bits(ctx->bound->uploads) * sizeof(float[4]);
    if (ctx->bound->sparse_bytes < MOST_SPARSE_BYTES)
        return;
    ctx->bound->sparse_bytes = 0;
    ivy_flush(ctx->pipe, &fence);
    if (fence)
        ivy_fence_wait(fence, UINT64_MAX);
    ivy_release(fence);
}

static bool
upload_indexed(struct gl_context *ctx, const void *indices, struct ivy_draw *draw)
{
    const struct ir_info *shader = &ctx->bound->executable->program->stages[IVY_STAGE_VERTEX].ir->info;
    struct selection range = range_of(indices, draw);

    if (range.last < range.first)
        return false;
    if (range.last - range.first > MAX(SPARSE_RATIO * (int64_t)draw->count, SMALL_RANGE) || range.last > FAR_VERTEX) {
        if (!(shader->system_values & ~BIT64(IR_SYS_INSTANCE_ID)))
            return gather(ctx, indices, draw);
        limit_sparse_copies(ctx, range.last - range.first);
    }
    return copy_sources(ctx, &range, draw);
}

bool
gl_upload_arrays(struct gl_context *ctx, const struct gl_draw *draw, struct ivy_draw *pipe_draw)
{
    struct gl_buffer *elements = ctx->bound->array->elements;

    if (!draw->index_type)
        return copy_sources(ctx, &(struct selection){ draw->first, (int64_t)draw->first + draw->count - 1 }, pipe_draw);
    if (!elements)
        return upload_indexed(ctx, draw->indices, pipe_draw);

    gl_slow_path(ctx, "reading an index buffer back to find the range of client arrays");

    struct ivy_mapping *mapping = gl_buffer_map(ctx, elements, (GLintptr)draw->indices,
                                                (GLsizeiptr)pipe_draw->count * pipe_draw->index_size, IVY_MAP_READ);
    bool done = mapping && upload_indexed(ctx, mapping->data, pipe_draw);

    ivy_unmap(ctx->pipe, mapping);
    return done;
}
