/* Runs one draw through the stages and collects its statistics. */
#include "model/gpu/pipeline.h"

#include <stdlib.h>

#include "model/gpu/command/streamer.h"

enum { REGISTER_COUNT = 128, PIXELS_PER_WATCHDOG_STEP = 1024 };

struct gpu_pipeline *
pipeline_create(struct gpu *gpu)
{
    /* Most of it is storage that small draws never touch, so it is not cleared. */
    struct gpu_pipeline *pipeline = aligned_alloc(_Alignof(struct gpu_pipeline), sizeof *pipeline);

    if (!pipeline)
        return NULL;
    pipeline->gpu = gpu;
    pipeline->group = (struct eu_group){ gpu, &pipeline->pool.workers[0].counters };
    pipeline->kernels = eu_cache_create();
    if (!workers_init(&pipeline->pool, gpu) || !pipeline->kernels) {
        pipeline_destroy(pipeline);
        return NULL;
    }
    return pipeline;
}

void
pipeline_destroy(struct gpu_pipeline *pipeline)
{
    if (!pipeline)
        return;
    eu_group_free(&pipeline->group);
    workers_destroy(&pipeline->pool);
    if (pipeline->kernels)
        eu_cache_destroy(pipeline->kernels);
    free(pipeline);
}

void
pipeline_begin_batch(struct gpu_pipeline *pipeline)
{
    pipeline->work_left = pipeline->gpu->options.watchdog * PIXELS_PER_WATCHDOG_STEP;
}

bool
pipeline_spend(struct gpu_pipeline *pipeline, uint64_t work)
{
    if (work > pipeline->work_left)
        gpu_hang(pipeline->gpu, "the batch draws for too long");
    pipeline->work_left -= MIN(work, pipeline->work_left);
    return !pipeline->gpu->hung;
}

bool
pipeline_payload_fits(struct gpu *gpu, enum gpu_stage stage, unsigned first, unsigned count)
{
    unsigned end = first + gpu->streamer->context->constants[stage].count + count;

    REQUIRE(gpu, end <= REGISTER_COUNT, "state", "a thread's payload needs %u registers", end);
    return end <= REGISTER_COUNT;
}

eu_register *
pipeline_push_constants(const struct gpu *gpu, enum gpu_stage stage, eu_register *to)
{
    const struct push_constants *constants = &gpu->streamer->context->constants[stage];

    memcpy(to, constants->registers, constants->count * sizeof *to);
    return to + constants->count;
}

void
pipeline_collect_workers(struct gpu_pipeline *pipeline)
{
    struct gpu *gpu = pipeline->gpu;

    for (struct worker *worker = pipeline->pool.workers; worker < pipeline->pool.workers + pipeline->pool.count;
         worker++) {
        uint64_t passed = pixel_take_depth_count(worker->backend);

        if (hw_unpack_wm(gpu->state.wm).statistics) {
            gpu_register_add(gpu, HW_REG_DEPTH_COUNT, passed);
            gpu_register_add(gpu, HW_REG_PS_INVOCATIONS, worker->ps_invocations);
        }
#define X(field, meaning) gpu->counters.field += worker->counters.field;
        GPU_COUNTERS(X)
#undef X
        worker->counters = (struct gpu_counters){ 0 };
        worker->ps_invocations = 0;
    }
}

static void
collect_statistics(struct gpu *gpu, const struct statistics *counted)
{
    const struct gpu_state *state = &gpu->state;

    if (hw_unpack_vf_statistics(state->vf_statistics).enable) {
        gpu_register_add(gpu, HW_REG_IA_VERTICES, counted->vertices);
        gpu_register_add(gpu, HW_REG_IA_PRIMITIVES, counted->primitives);
    }
    if (hw_unpack_vs(state->vs).statistics)
        gpu_register_add(gpu, HW_REG_VS_INVOCATIONS, counted->vs_invocations);
    if (hw_unpack_hs(state->hs).statistics)
        gpu_register_add(gpu, HW_REG_HS_INVOCATIONS, counted->hs_invocations);
    if (hw_unpack_ds(state->ds).statistics)
        gpu_register_add(gpu, HW_REG_DS_INVOCATIONS, counted->ds_invocations);
    if (hw_unpack_gs(state->gs).statistics) {
        gpu_register_add(gpu, HW_REG_GS_INVOCATIONS, counted->gs_invocations);
        gpu_register_add(gpu, HW_REG_GS_PRIMITIVES, counted->gs_primitives);
    }
    if (hw_unpack_clip(state->clip).statistics)
        gpu_register_add(gpu, HW_REG_CLIPPER_INVOCATIONS, counted->clipper_in);
    if (hw_unpack_sf(state->sf).statistics)
        gpu_register_add(gpu, HW_REG_CLIPPER_PRIMITIVES, counted->clipper_out);
}

void
pipeline_draw(struct gpu_pipeline *pipeline, const struct hw_primitive *draw)
{
    struct gpu *gpu = pipeline->gpu;

    pipeline->draw = *draw;
    pipeline->statistics = (struct statistics){ 0 };
    if (!vertex_begin(pipeline) || !tessellation_begin(pipeline) || !geometry_begin(pipeline) ||
        !fragment_begin(pipeline))
        return;
    stream_out_begin(pipeline);
    clipper_begin(pipeline);
    raster_begin(pipeline);
    gpu->counters.hiz_draws +=
        hw_unpack_depth_buffer(gpu->state.depth_buffer).hiz && !pixel_is_rectangle_operation(gpu);

    assemble_draw(pipeline);
    pipeline_collect_workers(pipeline);
    collect_statistics(gpu, &pipeline->statistics);
}
