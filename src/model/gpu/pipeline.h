/* The 3D pipeline, from a draw command to fragment threads.
 *
 * A draw is cut into chunks. For each: assemble objects from indices, shade their distinct vertices
 * (in parallel), pass the objects in order through tessellation, GS, stream output, clipper and setup
 * into a queue of shapes, then rasterize the queue (in parallel, by bands of rows). What a thread is given
 * depends on the chunk and the band, never on the number of workers, so results and counters do not either.
 */
#pragma once

#include "hw/device.h"
#include "hw/packets.h"
#include "model/gpu/geometry/geometry.h"
#include "model/gpu/raster/raster.h"
#include "model/gpu/workers.h"

/* What a draw adds to the statistics registers. */
struct statistics {
    uint64_t vertices, primitives, vs_invocations, hs_invocations, ds_invocations, gs_invocations, gs_primitives;
    uint64_t clipper_in, clipper_out;
};

struct gpu_pipeline {
    struct worker_pool pool;
    struct gpu *gpu;
    struct eu_cache *kernels;
    struct eu_group group; /* run by the submitting thread */
    uint64_t work_left;    /* in this batch, before the watchdog fires */

    struct hw_primitive draw;
    struct statistics statistics;
    struct vertex_stage vertex;
    struct tessellation_stages tessellation;
    struct geometry_stage geometry;
    struct stream_out stream_out;
    struct clipper clipper;
    struct rasterizer raster;
    struct fragment_stage fragment;
    uint32_t shared_memory[HW_MAX_SHARED_KB * 256];
};

struct gpu_pipeline *pipeline_create(struct gpu *gpu);
void pipeline_destroy(struct gpu_pipeline *pipeline);
void pipeline_begin_batch(struct gpu_pipeline *pipeline);
void pipeline_draw(struct gpu_pipeline *pipeline, const struct hw_primitive *draw);
void pipeline_walk(struct gpu_pipeline *pipeline, const struct hw_walker *walker);

/* Adds what the workers have counted to the GPU's counters and registers. */
void pipeline_collect_workers(struct gpu_pipeline *pipeline);

/* Charges work, in pixels, to the batch. False, with the GPU hung, once the batch has taken too long. */
bool pipeline_spend(struct gpu_pipeline *pipeline, uint64_t work);

/* Whether a stage's constants and `count` more registers fit from `first` on; reports it if not. */
bool pipeline_payload_fits(struct gpu *gpu, enum gpu_stage stage, unsigned first, unsigned count);

/* Copies a stage's push constants into a payload and returns the register after them. */
eu_register *pipeline_push_constants(const struct gpu *gpu, enum gpu_stage stage, eu_register *to);
