/* One patch through the hull shader, the tessellator and the domain shader. */
#include "model/gpu/pipeline.h"

enum {
    PATCH_HANDLE = 3, /* not 0, so that a kernel which ignores it fails */
    PATCH_SLOT = PATCH_HANDLE * URB_ROW_SLOTS,
    HANDLE_REGISTERS = HW_MAX_PATCH_VERTICES / 8,
    INSTANCE_SHIFT = 16,
    BARRIER_SHIFT = 12,
    LARGEST_ENTRY_SLOTS = 2048,
    POINTS_PER_ITEM = 64,
    POINTS_WORTH_SHARING = 256,
    PIXELS_PER_POINT = 64, /* for the watchdog */
};

static bool
check_state(struct gpu_pipeline *pipeline)
{
    const struct tessellation_stages *stages = &pipeline->tessellation;
    const struct hw_te *te = &stages->te;
    bool patches = pipeline->draw.topology > HW_PATCHES;
    struct gpu *gpu = pipeline->gpu;

    if (stages->hs.enable != patches || te->enable != patches || stages->ds.enable != patches) {
        gpu_report(gpu, "W44", "HS, TE and DS must all be on for patches, and all off otherwise");
        return false;
    }
    if (!patches)
        return true;
    if (te->domain > HW_DOMAIN_ISOLINES || te->spacing > HW_SPACING_EVEN ||
        (te->output != HW_TESS_POINTS && (te->output == HW_TESS_LINES) != (te->domain == HW_DOMAIN_ISOLINES))) {
        gpu_report(gpu, "state", "the tessellator's domain, spacing and output do not go together");
        return false;
    }
    if (!stages->hs.include_handles || stages->hs.read_length || stages->hs.grf_start <= HANDLE_REGISTERS ||
        pipeline->vertex.capacity < HW_MAX_PATCH_VERTICES ||
        stages->first_slot + MAX_DOMAIN_POINTS * stages->entry_slots > DOMAIN_SLOTS) {
        gpu_report(gpu, "unmodelled", "a hull shader that has its inputs pushed, or vertices of this size in patches");
        return false;
    }
    return pipeline_payload_fits(gpu, GPU_HS, stages->hs.grf_start, 0) &&
           pipeline_payload_fits(gpu, GPU_DS, stages->ds.grf_start, stages->ds.read_length);
}

bool
tessellation_begin(struct gpu_pipeline *pipeline)
{
    struct gpu *gpu = pipeline->gpu;
    struct tessellation_stages *stages = &pipeline->tessellation;

    stages->hs = hw_unpack_hs(gpu->state.hs);
    stages->te = hw_unpack_te(gpu->state.te);
    stages->ds = hw_unpack_ds(gpu->state.ds);
    stages->patch_slots = hw_unpack_urb_hs(gpu->state.urb[GPU_HS]).entry_size_64b * URB_ROW_SLOTS;
    stages->entry_slots = hw_unpack_urb_ds(gpu->state.urb[GPU_DS]).entry_size_64b * URB_ROW_SLOTS;
    stages->first_slot = PATCH_SLOT + LARGEST_ENTRY_SLOTS + HW_MAX_PATCH_VERTICES * pipeline->vertex.entry_slots;
    stages->used_slots = stages->first_slot;
    stages->hull = stages->domain = NULL;
    if (!check_state(pipeline))
        return false;
    if (!stages->te.enable)
        return true;
    stages->hull = eu_kernel_at(pipeline->kernels, gpu, stages->hs.kernel);
    stages->domain = eu_kernel_at(pipeline->kernels, gpu, stages->ds.kernel);
    return stages->hull && stages->domain;
}

/* Each input is a copy with a handle of its own, so that it shows which of them were freed. */
static bool
run_hull_threads(struct gpu_pipeline *pipeline, const struct object *patch, const uint16_t *numbers)
{
    struct tessellation_stages *stages = &pipeline->tessellation;
    unsigned slots = pipeline->vertex.entry_slots, barrier_id = (patch->id + 1) % 16;
    struct eu_patch_inputs inputs = { PATCH_HANDLE + LARGEST_ENTRY_SLOTS / URB_ROW_SLOTS, slots / URB_ROW_SLOTS,
                                      BIT_MASK(patch->count) };
    struct eu_dispatch dispatches[16];

    poison_slots(stages->urb + PATCH_SLOT, stages->patch_slots);
    for (unsigned v = 0; v < patch->count; v++)
        memcpy(stages->urb[inputs.first_handle * URB_ROW_SLOTS + v * slots],
               pipeline->vertex.entries[numbers[v] * slots], slots * sizeof(vue_slot));

    for (unsigned instance = 0; instance < stages->hs.instances; instance++) {
        struct eu_thread *thread = eu_group_thread(&pipeline->group, instance);
        if (!thread)
            return false;

        eu_register *registers = eu_begin(thread, stages->hull, GPU_HS);
        registers[0][0] = PATCH_HANDLE;
        registers[0][1] = patch->id;
        registers[0][2] = instance << INSTANCE_SHIFT | barrier_id << BARRIER_SHIFT;
        for (unsigned v = 0; v < patch->count; v++)
            registers[1 + v / 8][v % 8] = inputs.first_handle + v * inputs.rows;
        pipeline_push_constants(pipeline->gpu, GPU_HS, registers + stages->hs.grf_start);
        dispatches[instance] = (struct eu_dispatch){
            .mask = 0xff,
            .urb = (uint8_t *)stages->urb,
            .urb_own = PATCH_SLOT * sizeof(vue_slot),
            .urb_size = (PATCH_SLOT + stages->patch_slots) * sizeof(vue_slot),
            .urb_readable = stages->first_slot * sizeof(vue_slot),
            .patch_inputs = &inputs,
        };
    }
    pipeline->pool.workers[0].counters.hs_threads += stages->hs.instances;
    pipeline->statistics.hs_invocations++;
    if (!eu_run_group(&pipeline->group, dispatches, stages->hs.instances, barrier_id,
                      patch->id + pipeline->gpu->draw_serial))
        return false;
    if (inputs.held)
        gpu_report(pipeline->gpu, "E24", "the HS never frees input %d of its patch", __builtin_ctz(inputs.held));
    return true;
}

static void
run_domain_thread(struct gpu_pipeline *pipeline, struct worker *worker, unsigned first, unsigned count)
{
    struct tessellation_stages *stages = &pipeline->tessellation;
    unsigned slot = stages->used_slots + first * stages->entry_slots;
    eu_register *registers = eu_begin(worker->thread, stages->domain, GPU_DS);
    eu_register *inputs = pipeline_push_constants(pipeline->gpu, GPU_DS, registers + stages->ds.grf_start);
    struct eu_dispatch dispatch = {
        .mask = BIT_MASK(4 * count),
        .urb = (uint8_t *)stages->urb,
        .urb_own = slot * sizeof(vue_slot),
        .urb_size = (slot + count * stages->entry_slots) * sizeof(vue_slot),
        .urb_readable = stages->first_slot * sizeof(vue_slot),
    };

    poison_slots(stages->urb + slot, count * stages->entry_slots);
    registers[0][0] = slot / URB_ROW_SLOTS;
    registers[0][1] = (slot + (count - 1) * stages->entry_slots) / URB_ROW_SLOTS;
    for (unsigned i = 0; i < count; i++) {
        struct domain_point point = stages->pattern.points[first + i];

        registers[1][4 * i] = float_bits(point.u);
        registers[1][4 * i + 1] = float_bits(point.v);
        registers[1][4 * i + 2] = stages->ds.compute_w ? float_bits(1 - point.u - point.v) : 0;
    }
    registers[1][3] = PATCH_HANDLE;
    registers[1][7] = stages->patch_id;
    memcpy(inputs, stages->urb[PATCH_SLOT + 2 * stages->ds.read_offset], stages->ds.read_length * sizeof *inputs);
    worker->counters.ds_threads++;
    eu_run(worker->thread, &dispatch);
}

static void
shade_points(struct worker *worker, void *data, unsigned item)
{
    struct gpu_pipeline *pipeline = data;
    const struct tessellation_stages *stages = &pipeline->tessellation;
    unsigned end = MIN((item + 1) * POINTS_PER_ITEM, stages->pattern.point_count);
    unsigned per_thread = stages->ds.single_flow ? 1 : 2;

    for (unsigned i = item * POINTS_PER_ITEM; i < end && !pipeline->gpu->hung; i += per_thread)
        run_domain_thread(pipeline, worker, i, MIN(per_thread, end - i));
}

static void
pass_on_objects(struct gpu_pipeline *pipeline)
{
    static const uint8_t topologies[] = { 0, HW_POINTS, HW_LINES, HW_TRIANGLES };
    const struct tessellation_stages *stages = &pipeline->tessellation;
    unsigned count = MIN(stages->te.output + 1, 3);
    struct object object = { topologies[count], count, .edge_flags = UINT8_MAX, .id = stages->patch_id };

    for (unsigned i = 0; i < stages->pattern.corner_count && !pipeline->gpu->hung; i += count) {
        for (unsigned v = 0; v < count; v++)
            object.vertices[v] =
                stages->urb + stages->used_slots + stages->pattern.corners[i + v] * stages->entry_slots;
        geometry_add_object(pipeline, &object);
    }
}

void
tessellation_add_patch(struct gpu_pipeline *pipeline, const struct object *patch, const uint16_t *numbers)
{
    struct tessellation_stages *stages = &pipeline->tessellation;
    float header[8];

    if (!run_hull_threads(pipeline, patch, numbers))
        return;
    tessellate(&stages->te, memcpy(header, stages->urb[PATCH_SLOT], sizeof header), &stages->pattern);

    unsigned points = stages->pattern.point_count;
    if (!pipeline_spend(pipeline, (uint64_t)points * PIXELS_PER_POINT))
        return;
    if (stages->used_slots + points * stages->entry_slots > DOMAIN_SLOTS) {
        geometry_flush(pipeline);
        raster_flush(pipeline);
        stages->used_slots = stages->first_slot;
    }
    stages->patch_id = patch->id;
    workers_run(&pipeline->pool, shade_points, pipeline, DIV_ROUND_UP(points, POINTS_PER_ITEM),
                points >= POINTS_WORTH_SHARING);
    pipeline->statistics.ds_invocations += points;
    pass_on_objects(pipeline);
    stages->used_slots += points * stages->entry_slots;
}
