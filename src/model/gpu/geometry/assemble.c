/* Topologies: which vertices make each object [SNB 2.1 §4.4.1], and which primitives each object [§6.2]. */
#include "model/gpu/pipeline.h"

enum { PIXELS_PER_VERTEX = 64 }; /* for the watchdog */

/* An object has `count` vertices, and the next starts `step` later. */
static const struct {
    uint8_t count, step;
} topologies[64] = {
    [HW_POINTS] = { 1, 1 },
    [HW_LINES] = { 2, 2 },
    [HW_LINE_STRIP] = { 2, 1 },
    [HW_LINE_LOOP] = { 2, 1 },
    [HW_TRIANGLES] = { 3, 3 },
    [HW_RECTANGLES] = { 3, 3 },
    [HW_TRIANGLE_STRIP] = { 3, 1 },
    [HW_TRIANGLE_STRIP_REVERSE] = { 3, 1 },
    [HW_TRIANGLE_FAN] = { 3, 1 },
    [HW_POLYGON] = { 3, 1 },
    [HW_QUADS] = { 4, 4 },
    [HW_QUAD_STRIP] = { 4, 2 },
    [HW_LINES_ADJACENCY] = { 4, 4 },
    [HW_LINE_STRIP_ADJACENCY] = { 4, 1 },
    [HW_TRIANGLES_ADJACENCY] = { 6, 6 },
    [HW_TRIANGLE_STRIP_ADJACENCY] = { 6, 2 },
#define PATCH(n) [HW_PATCHES + (n)] = { n, n }
#define PATCHES(n) PATCH(n), PATCH((n) + 1), PATCH((n) + 2), PATCH((n) + 3)
    PATCHES(1),
    PATCHES(5),
    PATCHES(9),
    PATCHES(13),
    PATCHES(17),
    PATCHES(21),
    PATCHES(25),
    PATCHES(29),
};

uint32_t
topology_object_count(enum hw_topology topology, uint32_t vertices)
{
    if (!topologies[topology].count || vertices < topologies[topology].count)
        return 0;
    return (vertices - topologies[topology].count) / topologies[topology].step + 1 + (topology == HW_LINE_LOOP);
}

static void
number_adjacent_strip(const struct object *object, uint32_t at, uint32_t *numbers)
{
    uint32_t behind = object->first ? 1 : at - 2, ahead = object->last ? at + 5 : at + 6;
    const uint32_t even[] = { at, behind, at + 2, ahead, at + 4, at + 3 };
    const uint32_t odd[] = { at, at + 3, at + 4, ahead, at + 2, behind };

    memcpy(numbers, object->odd ? odd : even, sizeof even);
}

/* Leaves the object's id and vertices to the caller. */
void
topology_object(struct object *object, enum hw_topology topology, uint32_t index, uint32_t vertices, uint32_t *numbers)
{
    uint32_t at = index * topologies[topology].step;

    object->topology = topology;
    object->count = topologies[topology].count;
    object->odd = (index & 1) != (topology == HW_TRIANGLE_STRIP_REVERSE);
    object->first = index == 0;
    object->last = (uint64_t)at + topologies[topology].step + topologies[topology].count > vertices;
    object->edge_flags = UINT8_MAX;
#pragma GCC unroll 6
    for (unsigned i = 0; i < MAX_OBJECT_VERTICES; i++)
        numbers[i] = at + i;
    switch (topology) {
    case HW_LINE_LOOP: numbers[1] %= vertices; break;
    case HW_TRIANGLE_FAN:
    case HW_POLYGON: numbers[0] = 0; break;
    case HW_QUAD_STRIP: SWAP(numbers[2], numbers[3]); break;
    case HW_TRIANGLE_STRIP_REVERSE: object->topology = HW_TRIANGLE_STRIP; break;
    case HW_TRIANGLE_STRIP_ADJACENCY: number_adjacent_strip(object, at, numbers); break;
    default: break;
    }
}

/* `corners` has a hexadecimal digit for each of the object's vertices that is used, the first highest. */
static void
emit(struct gpu_pipeline *pipeline, const struct object *object, unsigned stream, unsigned count, unsigned corners,
     unsigned provoking, unsigned edges)
{
    const struct hw_streamout *streamout = &pipeline->stream_out.state;
    struct primitive primitive = {
        .topology = object->topology,
        .count = count,
        .reversed = object->topology == HW_TRIANGLE_STRIP && object->odd,
        .restart_stipple = object->first || topologies[object->topology].step == object->count,
        .id = object->id,
        .provoking = object->vertices[MIN(provoking, object->count - 1u)],
    };

    for (unsigned i = 0; i < count; i++) {
        unsigned corner = corners >> 4 * (count - 1 - i) & 0xf;

        primitive.vertices[i] = object->vertices[corner];
        primitive.edges |= (edges >> i & object->edge_flags >> corner & 1) << i;
    }
    if (streamout->enable)
        stream_out_primitive(pipeline, &primitive, stream);
    if (!streamout->no_rendering && stream == streamout->render_stream)
        clip_primitive(pipeline, &primitive);
}

/* The last vertex provokes, whatever the state says. Both halves hold it, and the diagonal is not an edge. */
static void
emit_quad(struct gpu_pipeline *pipeline, const struct object *object, unsigned stream)
{
    if (object->topology == HW_QUADS) {
        emit(pipeline, object, stream, 3, 0x013, 3, 5);
        emit(pipeline, object, stream, 3, 0x123, 3, 3);
    } else {
        emit(pipeline, object, stream, 3, 0x012, 2, 3);
        emit(pipeline, object, stream, 3, 0x302, 2, 5);
    }
}

void
decompose_object(struct gpu_pipeline *pipeline, const struct object *object, unsigned stream)
{
    const struct hw_sf *sf = &pipeline->clipper.sf;
    unsigned line = MIN(sf->provoke_line, 1), triangle = MIN(sf->provoke_triangle, 2);

    switch (object->topology) {
    case HW_POINTS: emit(pipeline, object, stream, 1, 0x0, 0, 0); break;
    case HW_LINES:
    case HW_LINE_STRIP:
    case HW_LINE_LOOP: emit(pipeline, object, stream, 2, 0x01, line, 0); break;
    case HW_LINES_ADJACENCY:
    case HW_LINE_STRIP_ADJACENCY: emit(pipeline, object, stream, 2, 0x12, 1 + line, 0); break;
    case HW_TRIANGLES_ADJACENCY: emit(pipeline, object, stream, 3, 0x024, 2 * triangle, 7); break;
    case HW_TRIANGLE_STRIP_ADJACENCY:
        if (object->odd && triangle)
            emit(pipeline, object, stream, 3, 0x402, triangle == 2 ? 2 : 4, 7);
        else
            emit(pipeline, object, stream, 3, 0x024, 2 * triangle, 7);
        break;
    case HW_TRIANGLE_FAN: emit(pipeline, object, stream, 3, 0x012, sf->provoke_fan, 7); break;
    case HW_POLYGON: emit(pipeline, object, stream, 3, 0x012, 0, object->first | 2 | object->last << 2); break;
    case HW_QUADS:
    case HW_QUAD_STRIP: emit_quad(pipeline, object, stream); break;
    default: emit(pipeline, object, stream, 3, 0x012, triangle, 7);
    }
}

struct index_reader {
    const uint8_t *data; /* NULL for a sequential draw */
    uint64_t first, count;
    unsigned size_log2;
    bool cuts;
    uint64_t bytes; /* that an instance reads */
    struct traffic_stream stream;
};

static struct index_reader
open_indices(struct gpu *gpu, const struct hw_primitive *draw)
{
    struct hw_index_buffer buffer = hw_unpack_index_buffer(gpu->state.index_buffer);
    struct index_reader reader = { .first = draw->first, .size_log2 = MIN(buffer.size_log2, 2) };
    uint32_t size;

    if (!draw->indexed)
        return reader;
    reader.data = (const uint8_t *)gpu_structure(gpu, buffer.address, 1, "the index buffer");
    gpu_span(gpu, buffer.address, &size);
    size = buffer.last_byte < buffer.address ? 0 : MIN(size, buffer.last_byte - buffer.address + UINT64_C(1));
    reader.count = size >> reader.size_log2;
    reader.cuts = buffer.cut_enable;
    if (reader.first < reader.count) {
        uint32_t address = buffer.address + (reader.first << reader.size_log2);

        reader.bytes = MIN(draw->count, reader.count - reader.first) << reader.size_log2;
        reader.stream = traffic_stream(gpu, TRAFFIC_VERTICES, address, buffer.mocs);
        gpu_use(gpu, address, reader.bytes, GPU_PATH_VERTEX, false, 0);
    }
    return reader;
}

/* An index beyond the buffer's end reads as 0. */
static uint32_t
read_index(const struct index_reader *reader, uint32_t position)
{
    uint64_t at = reader->first + position;
    uint16_t word;
    uint32_t dword;

    if (!reader->data)
        return position;
    if (at >= reader->count)
        return 0;
    if (reader->size_log2 == 0)
        return reader->data[at];
    if (reader->size_log2 == 1)
        return memcpy(&word, reader->data + 2 * at, sizeof word), word;
    return memcpy(&dword, reader->data + 4 * at, sizeof dword), dword;
}

static uint32_t
run_length(const struct index_reader *reader, uint32_t start, uint32_t end)
{
    uint32_t at = reader->cuts ? start : end;

    while (at < end && read_index(reader, at) != BIT_MASK(8 << reader->size_log2))
        at++;
    return at - start;
}

static void
assemble_instance(struct gpu_pipeline *pipeline, const struct index_reader *reader, uint32_t instance)
{
    const struct hw_primitive *draw = &pipeline->draw;
    uint32_t id = 0;

    traffic_count(&reader->stream, 0, reader->bytes, TRAFFIC_READ);
    for (uint64_t start = 0; start < draw->count;) {
        uint32_t length = run_length(reader, start, draw->count), count = topology_object_count(draw->topology, length);

        for (uint32_t i = 0; i < count && !pipeline->gpu->hung; i++) {
            uint32_t ids[HW_MAX_PATCH_VERTICES];
            struct object *object = vertex_next_object(pipeline);

            topology_object(object, draw->topology, i, length, ids);
            for (unsigned v = 0; v < object->count; v++)
                ids[v] = read_index(reader, start + (v < MAX_OBJECT_VERTICES ? ids[v] : i * object->count + v));
            object->id = id;
            id += draw->topology != HW_POLYGON || object->last;
            vertex_add_object(pipeline, ids, instance);
        }
        pipeline->statistics.vertices += length;
        start += length + UINT64_C(1);
    }
    pipeline->statistics.primitives += id;
}

void
assemble_draw(struct gpu_pipeline *pipeline)
{
    const struct hw_primitive *draw = &pipeline->draw;
    struct index_reader reader = open_indices(pipeline->gpu, draw);
    uint64_t vertices = (uint64_t)draw->count * draw->instance_count;

    if (!topologies[draw->topology].count) {
        gpu_report(pipeline->gpu, "state", "the model has no topology %u", draw->topology);
        return;
    }
    if (reader.cuts && (draw->topology == HW_LINE_LOOP || draw->topology == HW_POLYGON ||
                        (draw->topology >= HW_TRIANGLE_FAN && draw->topology <= HW_QUAD_STRIP)))
        gpu_report(pipeline->gpu, "state", "the cut index does not work for loops, fans, quads or polygons");
    if (!pipeline_spend(pipeline, MIN(vertices, UINT64_MAX / PIXELS_PER_VERTEX) * PIXELS_PER_VERTEX))
        return;
    for (uint32_t instance = 0; instance < draw->instance_count && !pipeline->gpu->hung; instance++)
        assemble_instance(pipeline, &reader, instance);
    vertex_flush(pipeline);
}
