/* Dispatches geometry threads, and cuts what they wrote into objects. */
#include "model/gpu/pipeline.h"

enum { DISPATCH_SINGLE, DISPATCH_DUAL_INSTANCE, DISPATCH_DUAL_OBJECT, INSTANCE_SHIFT = 27 };

bool
geometry_begin(struct gpu_pipeline *pipeline)
{
    struct gpu *gpu = pipeline->gpu;
    struct geometry_stage *stage = &pipeline->geometry;

    stage->gs = hw_unpack_gs(gpu->state.gs);
    stage->entry_slots = hw_unpack_urb_gs(gpu->state.urb[GPU_GS]).entry_size_64b * URB_ROW_SLOTS;
    stage->input_slots =
        pipeline->tessellation.domain ? pipeline->tessellation.entry_slots : pipeline->vertex.entry_slots;
    stage->used_slots = 0;
    stage->waiting = false;
    stage->kernel = NULL;
    if (!stage->gs.enable)
        return true;
    if (stage->gs.include_handles)
        gpu_report(gpu, "unmodelled", "a GS that asks for vertex handles");
    if (stage->gs.dispatch_mode == DISPATCH_DUAL_OBJECT && stage->gs.instances > 1)
        gpu_report(gpu, "W45", "a GS with several instances is dispatched with dual objects");
    if (stage->gs.topology > HW_PATCHES) {
        gpu_report(gpu, "state", "a GS cannot emit patches");
        return false;
    }
    stage->kernel = eu_kernel_at(pipeline->kernels, gpu, stage->gs.kernel);
    return stage->kernel;
}

static unsigned
control_bits(const struct hw_gs *gs, const vue_slot *entry, unsigned vertex)
{
    unsigned width = gs->control_is_stream_id ? 2 : 1, bit = vertex * width;

    if (bit >= gs->control_size_32b * 256)
        return gs->control_is_stream_id ? gs->default_stream : 0;
    return entry[bit / 128][bit / 32 % 4] >> bit % 32 & BIT_MASK(width);
}

static void
emit_strip(struct gpu_pipeline *pipeline, const vue_slot *vertices, unsigned length, unsigned stream, uint32_t id)
{
    const struct hw_gs *gs = &pipeline->geometry.gs;

    for (unsigned i = 0; i < topology_object_count(gs->topology, length); i++) {
        uint32_t numbers[MAX_OBJECT_VERTICES];
        struct object object;

        topology_object(&object, gs->topology, i, length, numbers);

        for (unsigned v = 0; v < object.count; v++)
            object.vertices[v] = vertices + numbers[v] * gs->vertex_slots;
        object.id = id;
        pipeline->statistics.gs_primitives++;
        decompose_object(pipeline, &object, stream);
    }
}

/* An entry is a header of control bits and then the vertices. */
static void
emit_entry(struct gpu_pipeline *pipeline, const vue_slot *entry, unsigned count, uint32_t id)
{
    const struct geometry_stage *stage = &pipeline->geometry;
    const struct hw_gs *gs = &stage->gs;
    const vue_slot *vertices = entry + 2 * gs->control_size_32b;

    if (2 * gs->control_size_32b + count * gs->vertex_slots > stage->entry_slots) {
        gpu_report(pipeline->gpu, "W16", "the %u vertices that a GS thread counted do not fit its URB entry", count);
        return;
    }
    for (unsigned start = 0, v = 0; v < count; v++) {
        unsigned bits = control_bits(gs, entry, v);
        bool ends = gs->control_is_stream_id ? v + 1 < count && control_bits(gs, entry, v + 1) != bits : bits;

        if (ends || v + 1 == count) {
            emit_strip(pipeline, vertices + start * gs->vertex_slots, v + 1 - start,
                       gs->control_is_stream_id ? bits : gs->default_stream, id);
            start = v + 1;
        }
    }
}

/* Dual objects take half of each register; otherwise a register holds two slots of the one object. */
static void
load_inputs(const struct gpu_pipeline *pipeline, const struct object *object, eu_register *inputs, unsigned half)
{
    const struct hw_gs *gs = &pipeline->geometry.gs;
    unsigned slots = 2 * gs->read_length, skipped = 2 * gs->read_offset;

    for (unsigned v = 0; v < object->count; v++) {
        for (unsigned slot = 0; slot < slots && skipped + slot < pipeline->geometry.input_slots; slot++) {
            unsigned at = v * slots + slot;
            uint32_t *to =
                gs->dispatch_mode == DISPATCH_DUAL_OBJECT ? &inputs[at][4 * half] : &inputs[at / 2][at % 2 * 4];

            memcpy(to, object->vertices[v][skipped + slot], sizeof(vue_slot));
        }
    }
}

static void
run_thread(struct gpu_pipeline *pipeline, const struct gs_invocation *invocations, unsigned count)
{
    struct geometry_stage *stage = &pipeline->geometry;
    const struct hw_gs *gs = &stage->gs;
    struct worker *worker = &pipeline->pool.workers[0];
    unsigned input_count =
        invocations->object.count * gs->read_length * (gs->dispatch_mode == DISPATCH_DUAL_OBJECT ? 2 : 1);

    if (!pipeline_payload_fits(pipeline->gpu, GPU_GS, gs->grf_start, input_count) ||
        !pipeline_spend(pipeline, count * stage->entry_slots))
        return;
    if (stage->used_slots + count * stage->entry_slots > CHUNK_SLOTS) {
        raster_flush(pipeline);
        stage->used_slots = 0;
    }

    vue_slot *entries = stage->entries + stage->used_slots;
    eu_register *registers = eu_begin(worker->thread, stage->kernel, GPU_GS);
    eu_register *inputs = pipeline_push_constants(pipeline->gpu, GPU_GS, registers + gs->grf_start);
    struct eu_dispatch dispatch = {
        .mask = BIT_MASK(4 * count),
        .urb = (uint8_t *)entries,
        .urb_size = count * stage->entry_slots * sizeof(vue_slot),
    };

    stage->used_slots += count * stage->entry_slots;
    poison_slots(entries, count * stage->entry_slots);
    registers[0][2] = invocations->object.topology;
    for (unsigned i = 0; i < count; i++) {
        registers[0][i] = i * stage->entry_slots / URB_ROW_SLOTS | invocations[i].instance << INSTANCE_SHIFT;
        if (gs->include_primitive_id)
            registers[1][4 * i] = invocations[i].object.id;
        load_inputs(pipeline, &invocations[i].object, inputs, i);
    }
    worker->counters.gs_threads++;
    pipeline->statistics.gs_invocations += count;
    if (!eu_run(worker->thread, &dispatch))
        return;
    for (unsigned i = 0; i < count; i++)
        emit_entry(pipeline, entries + i * stage->entry_slots, (uint16_t)(dispatch.final_header[2] >> 16 * i),
                   invocations[i].object.id);
}

void
geometry_flush(struct gpu_pipeline *pipeline)
{
    if (pipeline->geometry.waiting)
        run_thread(pipeline, &pipeline->geometry.first, 1);
    pipeline->geometry.waiting = false;
}

static struct object
as_delivered(const struct hw_gs *gs, struct object object)
{
    if (object.topology == HW_TRIANGLE_STRIP && object.odd) {
        object.topology = HW_TRIANGLE_STRIP_REVERSE;
        if (gs->reorder_trailing)
            SWAP(object.vertices[1], object.vertices[2]);
    }
    if (gs->discard_adjacency && object.topology >= HW_LINES_ADJACENCY &&
        object.topology <= HW_TRIANGLE_STRIP_ADJACENCY) {
        object.count /= 2;
        for (unsigned v = 0; v < object.count; v++)
            object.vertices[v] = object.vertices[object.count == 2 ? v + 1 : 2 * v];
    }
    return object;
}

void
geometry_add_object(struct gpu_pipeline *pipeline, const struct object *object)
{
    struct geometry_stage *stage = &pipeline->geometry;

    if (!stage->kernel) {
        decompose_object(pipeline, object, 0);
        return;
    }
    for (unsigned instance = 0; instance < stage->gs.instances; instance++) {
        struct gs_invocation invocation = { as_delivered(&stage->gs, *object), instance };

        if (stage->waiting)
            run_thread(pipeline, (struct gs_invocation[]){ stage->first, invocation }, 2);
        stage->first = invocation;
        stage->waiting = !stage->waiting;
        if (stage->gs.dispatch_mode == DISPATCH_SINGLE)
            geometry_flush(pipeline);
    }
    if (stage->gs.dispatch_mode != DISPATCH_DUAL_OBJECT)
        geometry_flush(pipeline);
}
