/* The state that seldom changes: the ends of a batch and the sample pattern. */
#include "driver/emit/emit.h"

enum {
    ALL_FLUSHES = HW_PC_RT_FLUSH | HW_PC_DEPTH_FLUSH | HW_PC_DC_FLUSH,
    READ_CACHES =
        HW_PC_TEXTURE_INVALIDATE | HW_PC_CONSTANT_INVALIDATE | HW_PC_STATE_INVALIDATE | HW_PC_INSTRUCTION_INVALIDATE,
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

/* How the 64 ways of L3 are shared out. Only splits that Intel has validated will do. */
struct l3_partition {
    uint8_t urb, read_only, data;
    bool shared_memory; /* in 16 ways, which leaves the URB half its bandwidth */
};

static const struct l3_partition plain_l3 = { .urb = 32, .read_only = 32 };
static const struct l3_partition data_l3 = { .urb = 32, .read_only = 16, .data = 16 };
static const struct l3_partition shared_l3 = { .urb = 16, .read_only = 16, .data = 16, .shared_memory = true };

/* Fields of L3SQCREG1 and L3CNTLREG2. The third register splits the read-only ways further, which nothing needs. */
enum {
    L3_DEFAULT_CREDITS = 7 << 20 | 3 << 16, /* general and high priority */
    L3_DATA_IS_UNCACHED = 1 << 24,
    L3_SHARED_MEMORY = 1 << 0 | 1 << 7, /* and the URB's low bandwidth */
    L3_URB_SHIFT = 1,
    L3_READ_ONLY_SHIFT = 14,
    L3_DATA_SHIFT = 21,
};

static void
emit_l3_partition(struct ivy_context *context, const struct l3_partition *ways)
{
    /* W22 */
    pipe_control(context, HW_PC_CS_STALL | HW_PC_DC_FLUSH);
    pipe_control(context, READ_CACHES);
    pipe_control(context, HW_PC_CS_STALL | HW_PC_DC_FLUSH);
    EMIT(context, load_register, .reg = HW_REG_L3_SQ,
         .value = L3_DEFAULT_CREDITS | (ways->data ? 0 : L3_DATA_IS_UNCACHED));
    EMIT(context, load_register, .reg = HW_REG_L3_CONTROL_2,
         .value = ways->urb << L3_URB_SHIFT | ways->read_only << L3_READ_ONLY_SHIFT | ways->data << L3_DATA_SHIFT |
                  (ways->shared_memory ? L3_SHARED_MEMORY : 0));
    EMIT(context, load_register, .reg = HW_REG_L3_CONTROL_3, .value = 0);
    context->hardware.has_data_cache = ways->data;
    context->hardware.has_shared_memory = ways->shared_memory;
}

void
emit_data_cache(struct ivy_context *context)
{
    if (!context->hardware.has_data_cache)
        emit_l3_partition(context, &data_l3);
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

    emit_l3_partition(context, &plain_l3);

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
    emit_base_addresses(context);

    /* W14, W40 */
    EMIT(context, constant_hs);
    EMIT(context, constant_ds);
}

void
emit_compute_pipeline(struct ivy_context *context, bool shared_memory)
{
    if (!context->hardware.computes)
        select_pipeline(context, HW_PIPELINE_COMPUTE);
    context->hardware.computes = true;
    context->dirty = DIRTY_ALL;
    if (shared_memory && !context->hardware.has_shared_memory)
        emit_l3_partition(context, &shared_l3);
    emit_data_cache(context);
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

/* Drivers that never set L3 up expect the URB to be whole. W40: restoring the context must not fetch constants from a
 * buffer that has since gone. */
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
    if (enable != context->hardware.gs_enabled && context->screen->info.gt == 2)
        sync_pipe(context, 0);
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
