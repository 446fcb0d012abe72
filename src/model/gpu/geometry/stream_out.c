/* Stream output: writes whole primitives to the buffers, as the declarations say. */
#include "model/gpu/command/streamer.h"
#include "model/gpu/pipeline.h"

void
stream_out_begin(struct gpu_pipeline *pipeline)
{
    struct gpu *gpu = pipeline->gpu;
    struct stream_out *stage = &pipeline->stream_out;

    *stage = (struct stream_out){ .state = hw_unpack_streamout(gpu->state.streamout) };
    foreach_bit (i, stage->state.enable ? stage->state.buffers : 0) {
        struct hw_so_buffer buffer = hw_unpack_so_buffer(gpu->state.so_buffer[i]);
        struct so_target *target = &stage->targets[i];

        target->stride = buffer.stride;
        if (buffer.end > buffer.address)
            target->data = gpu_memory(gpu, buffer.address, buffer.end - buffer.address, "a stream output buffer");
        if (target->data) {
            target->size = buffer.end - buffer.address;
            target->stream = traffic_stream(gpu, TRAFFIC_STREAM_OUT, buffer.address, buffer.mocs);
            gpu_use(gpu, buffer.address, target->size, GPU_PATH_STREAM_OUT, true, 0);
        }
    }
}

static uint32_t *
write_offset(struct gpu *gpu, unsigned buffer)
{
    return gpu_register(gpu, HW_REG_SO_WRITE_OFFSET + 4 * buffer);
}

static void
write_vertex(struct gpu_pipeline *pipeline, const vue_slot *vertex, unsigned stream, unsigned buffers)
{
    struct gpu *gpu = pipeline->gpu;
    const uint32_t *list = gpu->state.so_decl_list;
    uint32_t read_range = gpu->state.streamout[2] >> 8 * stream;
    struct hw_streamout read = hw_unpack_streamout((const uint32_t[]){ 0, 0, read_range });
    unsigned count = MIN(list[2] >> 8 * stream & 0xff, GPU_SO_DECLS);
    uint64_t at[GPU_SO_BUFFERS];

    foreach_bit (i, buffers) {
        at[i] = *write_offset(gpu, i);
        *write_offset(gpu, i) += pipeline->stream_out.targets[i].stride;
    }
    for (unsigned i = 0; i < count; i++) {
        uint32_t bits = list[3 + 2 * i + stream / 2] >> stream % 2 * 16;
        struct hw_so_decl decl = hw_unpack_so_decl(&bits);
        const struct so_target *target = &pipeline->stream_out.targets[decl.buffer];

        if (!(buffers & BIT(decl.buffer)))
            continue;
        REQUIRE(gpu, decl.hole || decl.slot < 2 * read.read_length, "state",
                "stream output declares slot %u, which it does not read", decl.slot);
        foreach_bit (c, decl.components) {
            if (!decl.hole && at[decl.buffer] + 4 <= target->size) {
                traffic_count(&target->stream, at[decl.buffer], 4, TRAFFIC_WRITE);
                memcpy(target->data + at[decl.buffer], &vertex[2 * read.read_offset + decl.slot][c], 4);
            }
            at[decl.buffer] += 4;
        }
    }
}

void
stream_out_primitive(struct gpu_pipeline *pipeline, const struct primitive *primitive, unsigned stream)
{
    struct gpu *gpu = pipeline->gpu;
    const struct stream_out *stage = &pipeline->stream_out;
    unsigned buffers = gpu->state.so_decl_list[1] >> 4 * stream & stage->state.buffers;
    const vue_slot *vertices[3] = { primitive->vertices[0], primitive->vertices[1], primitive->vertices[2] };
    bool fits = true;

    foreach_bit (i, buffers)
        fits &= (uint64_t)*write_offset(gpu, i) + primitive->count * stage->targets[i].stride <= stage->targets[i].size;
    if (stage->state.statistics) {
        gpu_register_add(gpu, HW_REG_SO_STORAGE_NEEDED + 8 * stream, 1);
        gpu_register_add(gpu, HW_REG_SO_PRIMITIVES_WRITTEN + 8 * stream, fits);
    }

    /* Turning a strip's odd triangles round leaves either the trailing or the leading vertex in place. */
    if (primitive->reversed)
        SWAP(vertices[1], vertices[stage->state.reorder_trailing ? 0 : 2]);
    for (unsigned v = 0; fits && v < primitive->count; v++)
        write_vertex(pipeline, vertices[v], stream, buffers);
}
