/* The state that seldom changes: the ends of a batch and the sample pattern. */
#include "driver/emit/emit.h"

enum {
    ALL_FLUSHES = HW_PC_RT_FLUSH | HW_PC_DEPTH_FLUSH | HW_PC_DC_FLUSH,
    NO_BOUND = 0xfffff,
};

void
emit_register_load(struct ivy_context *context, uint32_t reg, struct bo *bo, uint32_t offset)
{
    relocate(context, EMIT(context, load_register_mem, .reg = reg, .address = offset) + 2, bo, false);
}

void
emit_register_store(struct ivy_context *context, uint32_t reg, struct bo *bo, uint32_t offset)
{
    relocate(context, EMIT(context, store_register_mem, .reg = reg, .address = offset) + 2, bo, true);
}

/* W20 */
static void
select_pipeline(struct ivy_context *context, enum hw_pipeline pipeline)
{
    sync_pipe(context, ALL_FLUSHES);
    pipe_control(context, READ_CACHES);
    EMIT(context, pipeline_select, .pipeline = pipeline);
}

static void
set_up_hardware(struct ivy_context *context)
{
    select_pipeline(context, HW_PIPELINE_3D);

    /* W21 */
    sync_pipe(context, 0);
    EMIT(context, primitive, .topology = HW_POINTS);

    /* No stage pushes more than 2 KB, so one split serves every program. */
    EMIT(context, push_alloc_vs, .offset_kb = 0, .size_kb = 4);
    EMIT(context, push_alloc_hs, .offset_kb = 4, .size_kb = 2);
    EMIT(context, push_alloc_ds, .offset_kb = 6, .size_kb = 2);
    EMIT(context, push_alloc_gs, .offset_kb = 8, .size_kb = 2);
    EMIT(context, push_alloc_ps, .offset_kb = 10, .size_kb = 6);
    sync_pipe(context, 0); /* W13 */

    EMIT(context, sip);
    switch_tessellation_off(context);
    EMIT(context, aa_line);
    EMIT(context, vf_statistics, .enable = true);
}

/* General state is addressed from 0, so that each stage's scratch can be a buffer of its own. */
static void
emit_base_addresses(struct ivy_context *context)
{
    sync_pipe(context, ALL_FLUSHES); /* W17 */

    uint32_t *words =
        EMIT(context, base_address, .set_general = true, .general_mocs = HW_MOCS_L3, .stateless_mocs = HW_MOCS_L3,
             .set_surface = true, .surface_mocs = HW_MOCS_L3, .set_dynamic = true, .dynamic_mocs = HW_MOCS_L3,
             .set_indirect = true, .set_instruction = true, .instruction_mocs = HW_MOCS_L3, .set_general_bound = true,
             .set_dynamic_bound = true, .dynamic_bound = (uint32_t)NO_BOUND << 12 /* W19 */, .set_indirect_bound = true,
             .set_instruction_bound = true);
    relocate(context, &words[2], context->batch.state.bo, false);
    relocate(context, &words[3], context->batch.state.bo, false);
    if (context->kernels.bo)
        relocate(context, &words[5], context->kernels.bo, false);
    pipe_control(context, READ_CACHES);
}

void
emit_batch_start(struct ivy_context *context)
{
    context->sent.begun = true;
    context->sent.barriers = 1;
    set_up_hardware(context);
    emit_l3_partition(context);
    emit_base_addresses(context);

    /* W14, W40 */
    EMIT(context, constant_hs);
    EMIT(context, constant_ds);
}

void
emit_compute_pipeline(struct ivy_context *context)
{
    if (!context->hardware.computes)
        select_pipeline(context, HW_PIPELINE_COMPUTE);
    context->hardware.computes = true;
    context->dirty = DIRTY_ALL;
}

/* W50 */
void
emit_3d_pipeline(struct ivy_context *context)
{
    context->hardware = (struct hardware_state){ 0 };
    memset(context->sent.pushed, 0, sizeof context->sent.pushed);
    context->sent.vs_stalled = false;
    context->dirty = DIRTY_ALL;
    set_up_hardware(context);
    EMIT(context, constant_hs);
    EMIT(context, constant_ds);
}

/* W40: restoring the context must not fetch constants from a buffer that has since gone. */
void
emit_batch_end(struct ivy_context *context)
{
    if (context->hardware.computes)
        emit_3d_pipeline(context);
    pipe_control(context, HW_PC_CS_STALL);
    pipe_control(context, HW_PC_CS_STALL | HW_PC_POINTERS_DISABLE);
}

/* W23 */
void
before_gs_state(struct ivy_context *context, bool enable)
{
    if (enable != context->hardware.gs_enabled)
        sync_pipe(context, 0);
}

/* crocus never draws with a new geometry stage before these. */
void
after_gs_state(struct ivy_context *context, bool enable)
{
    if (enable && !context->hardware.gs_enabled)
        stall_depth(context);
    context->hardware.gs_enabled = enable;
}

/* Direct3D's standard patterns, a byte for each sample: x above y, in sixteenths. At 8 samples the chip wants them
 * ordered by distance from the centre. */
uint64_t
sample_pattern(uint32_t samples)
{
    return samples == 8 ? 0xf1bf173d53d97b95 : samples == 4 ? 0xae2ae662 : 0x8888888888888888;
}

void
ivy_sample_position(const struct ivy_screen *screen, uint32_t samples, uint32_t index, float position[2])
{
    uint8_t place = sample_pattern(samples) >> 8 * (index % 8);

    position[0] = (float)(place >> 4) / 16;
    position[1] = (float)(place & 15) / 16;
}

void
emit_multisample(struct ivy_context *context, uint32_t samples)
{
    if (samples == context->hardware.samples)
        return;
    context->hardware.samples = samples;
    pipe_control(context, HW_PC_CS_STALL | HW_PC_DEPTH_FLUSH); /* W42 */

    uint64_t positions = samples > 1 ? sample_pattern(samples) : (uint8_t)sample_pattern(samples);
    EMIT(context, multisample, .samples_log2 = log2_floor(samples), .positions_0_3 = (uint32_t)positions,
         .positions_4_7 = positions >> 32);
}
