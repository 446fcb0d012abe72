/* Vertex fetch: elements, vertex buffers and the index buffer. */
#include "driver/emit/emit.h"
#include "hw/surface_format.h"

/* Three small integers are fetched as four, and an element that crosses the end reads as zero. */
enum { FETCH_OVERREAD = 2 };

/* The chip has one more vertex buffer than programs may bind. */
enum { FIRST_VERTEX_BUFFER = IVY_MAX_VERTEX_BUFFERS };

static bool
draws_edge_flags(const struct ivy_context *context)
{
    const struct ivy_rasterizer_desc *rasterizer = &context->rasterizer->desc;

    return context->layout->used & BIT(IVY_EDGE_FLAG_ELEMENT) && (rasterizer->fill_front || rasterizer->fill_back);
}

static uint32_t *
append_element(struct ivy_context *context, uint32_t *next, const uint32_t *element)
{
    struct hw_vertex_element fields = hw_unpack_vertex_element(element);

    context->fetched_buffers |= (uint32_t)(fields.x == HW_STORE_SOURCE) << fields.buffer;
    return mempcpy(next, element, HW_DWORDS_vertex_element * 4);
}

/* Two words of a buffer, and the ids that the chip counts. */
static uint32_t *
append_parameters(uint32_t *next, unsigned buffer, bool fetches)
{
    enum hw_component source = fetches ? HW_STORE_SOURCE : HW_STORE_0;

    return HW_PACK(vertex_element, next, .valid = true, .buffer = fetches ? buffer : 0,
                   .format = fetches ? hw_formats[IVY_FORMAT_R32G32_UINT].number : 0, .x = source, .y = source,
                   .z = HW_STORE_VERTEX_ID, .w = HW_STORE_INSTANCE_ID);
}

static NOINLINE void
emit_elements(struct ivy_context *context)
{
    const struct gen7_kernel *kernel = stage_kernel(context, IVY_STAGE_VERTEX);
    uint32_t *header = context->batch.next, *next = header + 1;

    context->fetched_buffers = 0;
    foreach_bit (attribute, kernel->vertex.attributes)
        next = append_element(context, next, context->layout->elements[attribute]);
    if (kernel->vertex.ids || (!kernel->vertex.attributes && !kernel->vertex.draw) /* W25 */)
        next = append_parameters(next, FIRST_VERTEX_BUFFER, kernel->vertex.first_vertex);

    uint32_t *draw_element = next;
    next += kernel->vertex.draw ? HW_DWORDS_vertex_element : 0;
    if (unlikely(draws_edge_flags(context)))
        next = append_element(context, next, context->layout->edge_flag);

    /* Some attributes are ones that no shader can read, so a buffer is always free. */
    if (unlikely(kernel->vertex.draw)) {
        context->draw_id_buffer = __builtin_ctz(~context->fetched_buffers);
        append_parameters(draw_element, context->draw_id_buffer, true);
    }
    context->reads_draw_parameters = kernel->vertex.first_vertex || kernel->vertex.draw;
    context->sent.has_parameters = false;
    *header = HW_HEADER(vertex_elements, next - header);
    context->batch.next = next;
}

/* The second and third dwords of a buffer's state are its first and last bytes. */
static ALWAYS_INLINE void
relocate_range(struct ivy_context *context, uint32_t *words, struct bo *bo)
{
    struct batch *batch = &context->batch;
    const struct batch_entry *entry = batch_use(batch, bo);

    batch_relocate_to(batch, &batch->commands, &words[1], entry, false);
    batch_relocate_to(batch, &batch->commands, &words[2], entry, false);
}

/* An address before a buffer can wrap around the address space, and no manual says what the chip then fetches. */
static uint32_t
vertices_to_skip(const struct ivy_context *context)
{
    int64_t most = 0;

    foreach_bit (index, context->fetched_buffers) {
        const struct ivy_vertex_buffer *buffer = &context->vertex_buffers[index];

        if (buffer->offset < 0 && buffer->stride && !buffer->divisor)
            most = MAX(most, DIV_ROUND_UP(-(int64_t)buffer->offset, buffer->stride));
    }
    return most;
}

static void
emit_buffers(struct ivy_context *context)
{
    foreach_bit (index, context->fetched_buffers) {
        if (context->vertex_buffers[index].resource)
            before_reading(context, context->vertex_buffers[index].resource->bo);
    }

    uint32_t *header = emit_dwords(context, 1);
    foreach_bit (index, context->fetched_buffers) {
        const struct ivy_vertex_buffer *buffer = &context->vertex_buffers[index];
        uint32_t *words = emit_dwords(context, HW_DWORDS_vertex_buffer);
        int64_t offset = buffer->offset + (buffer->divisor ? 0 : (int64_t)context->skipped_vertices * buffer->stride);

        if (!buffer->resource || offset < 0 || offset >= buffer->resource->desc.width) {
            HW_PACK(vertex_buffer, words, .index = index, .set_address = true, .null = true);
            continue;
        }
        HW_PACK(vertex_buffer, words, .index = index, .per_instance = buffer->divisor > 0, .mocs = HW_MOCS_L3,
                .set_address = true, .stride = buffer->stride, .address = offset,
                .last_byte = MIN(buffer->resource->desc.width + FETCH_OVERREAD, buffer->resource->bo->size) - 1,
                .step_rate = buffer->divisor);
        relocate_range(context, words, buffer->resource->bo);
    }
    *header = HW_HEADER(vertex_buffers, context->batch.next - header);
}

static void
emit_parameter_buffer(struct ivy_context *context, unsigned index, struct bo *bo, uint32_t offset)
{
    *emit_dwords(context, 1) = HW_HEADER(vertex_buffers, 1 + HW_DWORDS_vertex_buffer);

    uint32_t *words = EMIT(context, vertex_buffer, .index = index, .mocs = HW_MOCS_L3, .set_address = true,
                           .address = offset, .last_byte = offset + 2 * sizeof(uint32_t) - 1);
    relocate_range(context, words, bo);
}

/* They are fetched rather than pushed, since new constants would cost a stall, and an indirect draw's are in a buffer.
 */
void
emit_draw_parameters(struct ivy_context *context, const struct ivy_draw *draw, struct bo *commands, uint32_t offset)
{
    const struct gen7_kernel *kernel = stage_kernel(context, IVY_STAGE_VERTEX);
    struct draw_parameters parameters = { draw->indices ? (uint32_t)draw->base_vertex : draw->first,
                                          draw->first_instance, draw->draw_id,
                                          draw->indices && !context->indices_are_made_up ? ~0u : 0 };
    struct batch *batch = &context->batch;

    if (!commands && context->sent.has_parameters && !memcmp(&context->sent.parameters, &parameters, sizeof parameters))
        return;
    context->sent.has_parameters = !commands;
    context->sent.parameters = parameters;

    uint32_t at =
        batch_state_offset(batch, memcpy(batch_state(batch, sizeof parameters, 16), &parameters, sizeof parameters));
    if (kernel->vertex.first_vertex)
        emit_parameter_buffer(context, FIRST_VERTEX_BUFFER, commands ? commands : batch->state.bo,
                              commands ? offset : at);
    if (kernel->vertex.draw)
        emit_parameter_buffer(context, context->draw_id_buffer, batch->state.bo,
                              at + offsetof(struct draw_parameters, id));
}

/* Draws fold their offset into the first index, so that this holds for the whole buffer. */
static void
emit_indices(struct ivy_context *context)
{
    const struct index_state *indices = &context->indices;

    before_reading(context, indices->resource->bo);

    uint32_t *words = EMIT(context, index_buffer, .mocs = HW_MOCS_L3, .cut_enable = indices->restart,
                           .size_log2 = indices->size / 2, .last_byte = MAX(indices->resource->desc.width, 1) - 1);
    relocate_range(context, words, indices->resource->bo);
}

void
emit_vertex_fetch(struct ivy_context *context, uint64_t dirty)
{
    uint32_t sent = dirty & DIRTY_VERTEX_BUFFERS || context->skipped_vertices ? 0 : context->fetched_buffers;

    if (dirty & (DIRTY_VERTEX_LAYOUT | DIRTY_KERNEL))
        emit_elements(context);
    if (!sent || context->fetched_buffers & ~sent)
        context->skipped_vertices = vertices_to_skip(context);
    if (context->fetched_buffers & ~sent)
        emit_buffers(context);
    if (dirty & DIRTY_INDICES && context->indices.resource)
        emit_indices(context);
}
