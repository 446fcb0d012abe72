/* Vertex fetch: from vertex buffers into a vertex's URB entry [SNB 2.1 §2.6]. */
#include "hw/surface_format.h"
#include "model/gpu/lanes.h"
#include "model/gpu/pipeline.h"
#include "util/format.h"

static void
bind_source(struct gpu *gpu, const struct hw_vertex_element *element, struct element_fetch *fetch)
{
    fetch->unsigned_w = element->format == HW_FORMAT_RGB10_SNORM_A2_UNORM;

    enum ivy_format format = fetch->unsigned_w ? IVY_FORMAT_R10G10B10A2_SNORM : hw_format_from_number(element->format);
    if (!(fetch->unsigned_w || (format && hw_format_can(format, HW_CAN_FETCH))) ||
        element->buffer >= GPU_VERTEX_BUFFERS) {
        gpu_report(gpu, "state", "a vertex element cannot fetch format 0x%x from buffer %u", element->format,
                   element->buffer);
        return;
    }

    const struct format_desc *desc = format_desc(format);
    struct hw_vertex_buffer buffer = hw_unpack_vertex_buffer(gpu->state.vertex_buffer[element->buffer]);
    bool copied = desc->bits[0] == 32 && (desc->type == FORMAT_FLOAT || format_is_integer(format)) &&
                  (desc->channels == 4 || element->w != HW_STORE_SOURCE);

    fetch->format = copied ? NULL : desc;
    fetch->bytes = desc->bytes;
    fetch->stride = buffer.stride;
    fetch->step_rate = buffer.step_rate;
    fetch->per_instance = buffer.per_instance;
    if (buffer.null || buffer.last_byte < (uint64_t)buffer.address + element->offset)
        return;

    /* The start may lie outside any buffer, as long as the vertices that are fetched do not. */
    fetch->address = buffer.address + element->offset;
    fetch->size = buffer.last_byte - fetch->address + UINT64_C(1);
    fetch->stream = traffic_stream(gpu, TRAFFIC_VERTICES, fetch->address, buffer.mocs);
    gpu_use(gpu, fetch->address, fetch->size, GPU_PATH_VERTEX, false, 0);

    uint32_t available;
    fetch->data = gpu_span(gpu, fetch->address, &available);
    if (copied && available >= sizeof(vue_slot) && fetch->size >= fetch->bytes)
        fetch->copy_end = MIN(available - sizeof(vue_slot), fetch->size - fetch->bytes) + 1;
    store4(fetch->in_format, lanes_of(BIT_MASK(fetch->bytes / 4)));
}

void
fetch_begin(struct gpu_pipeline *pipeline)
{
    static const uint32_t constants[8] = {
        [HW_STORE_NOTHING] = GPU_POISON,
        [HW_STORE_1_FLOAT] = 0x3f800000,
        [HW_STORE_1_INT] = 1,
    };
    struct gpu *gpu = pipeline->gpu;
    struct vertex_stage *stage = &pipeline->vertex;

    stage->element_count = 0;
    for (unsigned i = 0; i < gpu->state.vertex_element_count; i++) {
        struct hw_vertex_element element = hw_unpack_vertex_element(gpu->state.vertex_element[i]);
        struct element_fetch fetch = {
            .edge_flag = element.edge_flag,
            .controls = { element.x, element.y, element.z, element.w },
        };
        bool reads = false;

        if (!element.valid)
            break;
        for (unsigned c = 0; c < 4; c++) {
            fetch.constant[c] = constants[fetch.controls[c]];
            fetch.from_source[c] = fetch.controls[c] == HW_STORE_SOURCE ? ~0u : 0;
            fetch.stores_id |= fetch.controls[c] >= HW_STORE_VERTEX_ID;
            reads |= fetch.controls[c] == HW_STORE_SOURCE;
        }
        if (reads)
            bind_source(gpu, &element, &fetch);
        if (i >= stage->entry_slots && !element.edge_flag) {
            gpu_report(gpu, "W16", "the vertex elements do not fit a URB entry of %u slots", stage->entry_slots);
            break;
        }
        stage->elements[stage->element_count++] = fetch;
    }
}

/* An element that is not wholly inside its buffer reads as zeros. */
static NOINLINE int4
convert_source(struct gpu *gpu, const struct element_fetch *fetch, uint64_t at)
{
    vue_slot source = { 0 };
    const uint8_t *data = fetch->size && at + fetch->bytes <= fetch->size
                              ? gpu_memory(gpu, fetch->address + at, fetch->bytes, "a vertex element")
                              : NULL;

    if (data && fetch->format)
        format_unpack(fetch->format, source, data, 1);
    else if (data)
        memcpy(source, data, MIN(fetch->bytes, sizeof source));
    if (data && fetch->unsigned_w)
        source[3] = float_bits((float)(data[3] >> 6) / 3);
    return load4(source);
}

static ALWAYS_INLINE int4
read_source(struct gpu *gpu, const struct element_fetch *fetch, uint32_t index)
{
    uint64_t at = (uint64_t)index * fetch->stride;

    traffic_count(&fetch->stream, at, at < fetch->size ? fetch->bytes : 0, TRAFFIC_READ);
    if (at < fetch->copy_end)
        return load4(fetch->data + at) & load4(fetch->in_format);
    return fetch->size ? convert_source(gpu, fetch, at) : splat_int(0);
}

void
fetch_vertex(const struct gpu_pipeline *pipeline, struct chunk_vertex *vertex, vue_slot *entry)
{
    const struct vertex_stage *stage = &pipeline->vertex;
    const struct hw_primitive *draw = &pipeline->draw;
    uint32_t vertex_index = vertex->id + (draw->indexed ? (uint32_t)draw->base_vertex : draw->first);

    poison_slots(entry, stage->entry_slots);
    vertex->edge_flag = true;
    for (unsigned i = 0; i < stage->element_count; i++) {
        const struct element_fetch *fetch = &stage->elements[i];
        uint32_t index = vertex_index;

        if (fetch->per_instance)
            index = draw->first_instance + (fetch->step_rate ? vertex->instance / fetch->step_rate : 0);

        int4 source = read_source(pipeline->gpu, fetch, index);
        if (fetch->edge_flag) {
            vertex->edge_flag = source[0];
            continue;
        }
        store4(entry[i], (source & load4(fetch->from_source)) | load4(fetch->constant));
        for (unsigned c = 0; fetch->stores_id && c < 4; c++) {
            const uint32_t ids[] = { vertex->id, vertex->instance, vertex->primitive };

            if (fetch->controls[c] >= HW_STORE_VERTEX_ID)
                entry[i][c] = ids[fetch->controls[c] - HW_STORE_VERTEX_ID];
        }
    }
}
