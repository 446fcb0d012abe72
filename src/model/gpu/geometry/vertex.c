/* Gathers a chunk of objects and shades their distinct vertices, two to a thread [SNB 2.1 §3]. */
#include "model/gpu/pipeline.h"

enum { VERTICES_PER_ITEM = 64, VERTICES_WORTH_SHARING = 256 };

bool
vertex_begin(struct gpu_pipeline *pipeline)
{
    struct gpu *gpu = pipeline->gpu;
    struct vertex_stage *stage = &pipeline->vertex;

    stage->vs = hw_unpack_vs(gpu->state.vs);
    stage->entry_slots = hw_unpack_urb_vs(gpu->state.urb[GPU_VS]).entry_size_64b * URB_ROW_SLOTS;
    stage->capacity = MIN(CHUNK_VERTICES, CHUNK_SLOTS / stage->entry_slots);
    stage->vertex_count = stage->object_count = stage->number_count = 0;
    stage->kernel = NULL;
    memset(stage->cache, 0,
           MIN(pipeline->draw.indexed ? VERTEX_CACHE_SIZE : pipeline->draw.count, VERTEX_CACHE_SIZE) *
               sizeof *stage->cache);
    fetch_begin(pipeline);
    if (!stage->vs.enable)
        return true;
    if (!pipeline_payload_fits(gpu, GPU_VS, stage->vs.grf_start, 2 * stage->vs.read_length))
        return false;
    stage->kernel = eu_kernel_at(pipeline->kernels, gpu, stage->vs.kernel);
    return stage->kernel;
}

static void
run_thread(struct gpu_pipeline *pipeline, struct worker *worker, unsigned first, unsigned count)
{
    struct vertex_stage *stage = &pipeline->vertex;
    const struct gpu_trace *trace = &pipeline->gpu->options.trace;
    vue_slot *entries = stage->entries + first * stage->entry_slots;
    eu_register *registers = eu_begin(worker->thread, stage->kernel, GPU_VS);
    eu_register *inputs = pipeline_push_constants(pipeline->gpu, GPU_VS, registers + stage->vs.grf_start);
    struct eu_dispatch dispatch = {
        .mask = BIT_MASK(4 * count),
        .urb = (uint8_t *)entries,
        .urb_size = count * stage->entry_slots * sizeof(vue_slot),
    };

    registers[0][1] = (count - 1) * stage->entry_slots / URB_ROW_SLOTS;
    for (unsigned v = 0; v < count; v++) {
        const vue_slot *entry = entries + v * stage->entry_slots;
        unsigned skipped = 2 * stage->vs.read_offset;

        for (unsigned slot = 0; slot < 2 * stage->vs.read_length && skipped + slot < stage->entry_slots; slot++)
            memcpy(&inputs[slot][4 * v], entry[skipped + slot], sizeof(vue_slot));
        if (unlikely(trace->vertex) && stage->vertices[first + v].id == trace->vertex_id) {
            gpu_trace_heading(pipeline->gpu, "vertex %u of instance %u is lanes %u to %u of a VS thread",
                              trace->vertex_id, stage->vertices[first + v].instance, 4 * v, 4 * v + 3);
            dispatch.trace = true;
        }
    }
    worker->counters.vs_threads++;
    eu_run(worker->thread, &dispatch);
}

static void
shade_vertices(struct worker *worker, void *data, unsigned item)
{
    struct gpu_pipeline *pipeline = data;
    struct vertex_stage *stage = &pipeline->vertex;
    unsigned first = item * VERTICES_PER_ITEM, end = MIN(first + VERTICES_PER_ITEM, stage->vertex_count);
    unsigned per_thread = stage->vs.single_flow ? 1 : 2;

    for (unsigned i = first; i < end; i++)
        fetch_vertex(pipeline, &stage->vertices[i], stage->entries + i * stage->entry_slots);
    for (unsigned i = first; stage->kernel && i < end && !pipeline->gpu->hung; i += per_thread)
        run_thread(pipeline, worker, i, MIN(per_thread, end - i));
}

void
vertex_flush(struct gpu_pipeline *pipeline)
{
    struct vertex_stage *stage = &pipeline->vertex;

    workers_run(&pipeline->pool, shade_vertices, pipeline, DIV_ROUND_UP(stage->vertex_count, VERTICES_PER_ITEM),
                stage->vertex_count >= VERTICES_WORTH_SHARING);
    pipeline->statistics.vs_invocations += stage->vertex_count;

    const uint16_t *numbers = stage->numbers;
    for (unsigned i = 0; i < stage->object_count && !pipeline->gpu->hung; numbers += stage->objects[i++].count) {
        struct object *object = &stage->objects[i];

        if (pipeline->tessellation.hull) {
            tessellation_add_patch(pipeline, object, numbers);
            continue;
        }
        for (unsigned v = 0; v < object->count; v++) {
            object->vertices[v] = stage->entries + numbers[v] * stage->entry_slots;
            object->edge_flags &= ~(!stage->vertices[numbers[v]].edge_flag << v);
        }
        geometry_add_object(pipeline, object);
    }
    geometry_flush(pipeline);
    raster_flush(pipeline);
    stage->vertex_count = stage->object_count = stage->number_count = 0;
}

struct object *
vertex_next_object(struct gpu_pipeline *pipeline)
{
    struct vertex_stage *stage = &pipeline->vertex;
    unsigned most = pipeline->tessellation.hull ? pipeline->draw.topology - HW_PATCHES : MAX_OBJECT_VERTICES;

    if (stage->object_count == CHUNK_OBJECTS || stage->vertex_count + most > stage->capacity ||
        stage->number_count + most > ARRAY_SIZE(stage->numbers))
        vertex_flush(pipeline);
    return &stage->objects[stage->object_count];
}

void
vertex_add_object(struct gpu_pipeline *pipeline, const uint32_t *ids, uint32_t instance)
{
    struct vertex_stage *stage = &pipeline->vertex;
    const struct object *object = &stage->objects[stage->object_count++];

    for (unsigned v = 0; v < object->count; v++) {
        uint16_t *guess = &stage->cache[ids[v] % VERTEX_CACHE_SIZE];

        if (*guess >= stage->vertex_count || stage->vertices[*guess].id != ids[v] ||
            stage->vertices[*guess].instance != instance) {
            *guess = stage->vertex_count++;
            stage->vertices[*guess] = (struct chunk_vertex){ ids[v], instance, object->id };
        }
        stage->numbers[stage->number_count++] = *guess;
    }
}
