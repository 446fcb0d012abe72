/* The rules about what a PIPE_CONTROL may hold, and which must come before or after other commands. */
#include "model/gpu/command/streamer.h"

enum {
    FLUSHES = HW_PC_RT_FLUSH | HW_PC_DEPTH_FLUSH | HW_PC_DC_FLUSH,
    READ_INVALIDATIONS = HW_PC_TEXTURE_INVALIDATE | HW_PC_CONSTANT_INVALIDATE | HW_PC_STATE_INVALIDATE |
                         HW_PC_INSTRUCTION_INVALIDATE | HW_PC_VF_INVALIDATE,
    ALL_STAGES = (1 << GPU_STAGES) - 1,
};

static bool
has_all(uint32_t flags, uint32_t wanted)
{
    return (flags & wanted) == wanted;
}

static void
check_pipe_control(struct gpu *gpu, uint32_t flags)
{
    struct batch_rules *rules = &gpu->streamer->rules;
    uint32_t post_sync = flags & HW_PC_POST_SYNC_MASK;
    bool stall = flags & HW_PC_CS_STALL;

    REQUIRE(gpu, !stall || post_sync || flags & (FLUSHES | HW_PC_SCOREBOARD_STALL | HW_PC_DEPTH_STALL), "W1",
            "CS Stall comes without a flush, another stall or a write");
    if (flags & ~READ_INVALIDATIONS)
        rules->without_stall = stall ? 0 : rules->without_stall + 1;
    REQUIRE(gpu, rules->without_stall < 4, "W2", "four PIPE_CONTROLs in a row lack CS Stall");
    REQUIRE(gpu, !(flags & HW_PC_DEPTH_STALL && flags & (HW_PC_DEPTH_FLUSH | HW_PC_RT_FLUSH)), "W3",
            "Depth Stall comes with a depth or render target flush");
    REQUIRE(gpu, !(flags & HW_PC_SCOREBOARD_STALL && flags & (HW_PC_DEPTH_STALL | HW_PC_RT_FLUSH)), "W4",
            "the scoreboard stall comes with Depth Stall or a render target flush");
    REQUIRE(gpu, post_sync <= HW_PC_WRITE_IMMEDIATE || !(flags & (HW_PC_RT_FLUSH | HW_PC_SCOREBOARD_STALL)), "W5",
            "a depth count or timestamp is written with a render target flush or scoreboard stall");
    REQUIRE(gpu, post_sync != HW_PC_WRITE_DEPTH_COUNT || flags & HW_PC_DEPTH_STALL, "W5",
            "a depth count is written without Depth Stall");
    REQUIRE(gpu, !(flags & HW_PC_STATE_INVALIDATE) || stall || !rules->needs_stall, "W6",
            "the state cache is invalidated with no stall since the last draw");
    REQUIRE(gpu, !(flags & HW_PC_TLB_INVALIDATE) || (stall && post_sync), "W7",
            "the TLB is invalidated without CS Stall and a write");
    REQUIRE(gpu, !(flags & (HW_PC_MEDIA_CLEAR | HW_PC_POINTERS_DISABLE)) || stall, "W7",
            "Media State Clear or Indirect State Pointers Disable lacks CS Stall");
    REQUIRE(gpu, !(flags & HW_PC_SNAPSHOT_RESET), "W7", "Global Snapshot Count Reset is set");
}

/* A sequence is listed last step first, so that the number of steps left indexes it. */
static void
advance(uint8_t *steps_left, const uint32_t *steps, uint32_t flags)
{
    if (*steps_left && has_all(flags, steps[*steps_left - 1]))
        --*steps_left;
}

void
rules_pipe_control(struct gpu *gpu, uint32_t flags, uint32_t address)
{
    static const uint32_t depth_steps[] = { HW_PC_DEPTH_STALL, HW_PC_DEPTH_FLUSH, HW_PC_DEPTH_STALL };
    static const uint32_t hiz_steps[] = { HW_PC_DEPTH_STALL, HW_PC_CS_STALL | HW_PC_DEPTH_FLUSH };
    static const uint32_t l3_steps[] = {
        HW_PC_CS_STALL | HW_PC_DC_FLUSH,
        HW_PC_TEXTURE_INVALIDATE | HW_PC_CONSTANT_INVALIDATE,
        HW_PC_CS_STALL | HW_PC_DC_FLUSH,
    };
    struct batch_rules *rules = &gpu->streamer->rules;
    uint32_t post_sync = flags & HW_PC_POST_SYNC_MASK;

    check_pipe_control(gpu, flags);
    rules_flush_caches(gpu, flags);
    advance(&rules->depth_steps_left, depth_steps, flags);
    advance(&rules->hiz_steps_left, hiz_steps, flags);
    advance(&rules->l3_steps_left, l3_steps, flags);

    if (flags & HW_PC_TEXTURE_INVALIDATE) {
        rules->base_needs_invalidate = false;
        rules->needs_invalidate &= rules->unflushed != 0;
    }
    if (flags & HW_PC_DEPTH_STALL && post_sync == HW_PC_WRITE_IMMEDIATE)
        rules->needs_vs_flush = false;
    if (flags & HW_PC_CS_STALL) {
        rules->needs_stall = rules->allocation_needs_stall = false;
        rules->scratch_count = 0;
        rules->unflushed &= ~flags;
        if (post_sync)
            rules->unsynced &= ~flags;
        if (post_sync && flags & HW_PC_RT_FLUSH)
            rules->color_mode = COLOR_MODE_ANY;
        if (post_sync && rules->select_steps_left == 2)
            rules->select_steps_left = 1;
        if (flags & HW_PC_DEPTH_FLUSH)
            rules->depth_steps_left = 0;
    }
    if (flags & HW_PC_POINTERS_DISABLE)
        gpu->streamer->context->rules.constants_disabled = ALL_STAGES;
    if (flags & HW_PC_VF_INVALIDATE)
        rules->media_load_count = 0;
    if (flags & HW_PC_FLUSH_ENABLE)
        rules->post_sync_count = 0;
    if (post_sync)
        rules->post_syncs[rules->post_sync_count++ % TRACKED_POST_SYNCS] = address;
}

static void
change_base_addresses(struct gpu *gpu, struct hw_base_address bases)
{
    static const enum hw_layout_id dynamic[] = {
        HW_ID_blend_pointer,    HW_ID_color_calc_pointer, HW_ID_depth_stencil_pointer, HW_ID_depth_range_pointer,
        HW_ID_viewport_pointer, HW_ID_scissor_pointer,    HW_ID_samplers_vs,           HW_ID_samplers_gs,
        HW_ID_samplers_ps,      HW_ID_samplers_hs,        HW_ID_samplers_ds,
    };
    struct batch_rules *rules = &gpu->streamer->rules;
    bool *stale = gpu->streamer->context->rules.stale;

    REQUIRE(gpu, !rules->unsynced, "W17", "base addresses change before all three write caches were synchronized");
    rules->base_needs_invalidate = rules->drew;
    for (unsigned stage = 0; stage <= GPU_PS; stage++)
        stale[HW_ID_binding_table_vs + stage] |= bases.set_surface && bases.surface != gpu->state.surface_base;
    for (unsigned i = 0; i < ARRAY_SIZE(dynamic); i++)
        stale[dynamic[i]] |= bases.set_dynamic && bases.dynamic != gpu->state.dynamic_base;
}

static void
send_constants(struct gpu *gpu, enum gpu_stage stage)
{
    struct context_rules *lasting = &gpu->streamer->context->rules;

    lasting->constants_lost &= ~BIT(stage);
    lasting->constants_disabled &= ~BIT(stage);
    gpu->streamer->rules.constants_sent |= BIT(stage);
}

static void
send_depth_packet(struct gpu *gpu, unsigned which)
{
    REQUIRE(gpu, !gpu->streamer->rules.depth_steps_left, "W10",
            "depth state changes without Depth Stall, a depth flush and Depth Stall before it");
    gpu->streamer->context->rules.depth_packets |= BIT(which);
}

static enum color_mode
color_mode_of(struct hw_ps ps)
{
    return ps.fast_clear ? COLOR_MODE_FAST_CLEAR : ps.resolve ? COLOR_MODE_RESOLVE : COLOR_MODE_DRAW;
}

static bool
is_hiz_operation(struct hw_wm wm)
{
    return wm.depth_clear || wm.depth_resolve || wm.hiz_resolve;
}

/* Nothing says that the pipe holds these modes apart for draws still in it, so the flushes precede the packet. */
static void
switch_color_mode(struct gpu *gpu, enum color_mode mode)
{
    const struct batch_rules *rules = &gpu->streamer->rules;

    REQUIRE(gpu, !rules->color_mode || rules->color_mode == mode, "W32",
            "the state switches between fast clear, resolve and drawing with no synchronizing flush before it");
}

static void
switch_hiz_mode(struct gpu *gpu, bool hiz_operation)
{
    const struct batch_rules *rules = &gpu->streamer->rules;

    REQUIRE(gpu, !hiz_operation || !rules->hiz_steps_left || rules->after_hiz_operation, "W34",
            "the state of a HiZ operation lacks a stalling depth flush and then Depth Stall before it");
}

void
rules_packet(struct gpu *gpu, enum hw_layout_id id, const uint32_t *command)
{
    struct batch_rules *rules = &gpu->streamer->rules;
    struct context_rules *lasting = &gpu->streamer->context->rules;

    lasting->stale[id] = false;
    if (id == HW_ID_vs || id == HW_ID_urb_vs || id == HW_ID_constant_vs || id == HW_ID_binding_table_vs ||
        id == HW_ID_samplers_vs)
        REQUIRE(gpu, !rules->needs_vs_flush, "W9", "vertex shader state changes without a Depth Stall that writes");

    switch (id) {
    case HW_ID_ps: switch_color_mode(gpu, color_mode_of(hw_unpack_ps(command))); break;
    case HW_ID_wm: switch_hiz_mode(gpu, is_hiz_operation(hw_unpack_wm(command))); break;
    case HW_ID_depth_buffer: send_depth_packet(gpu, 0); break;
    case HW_ID_stencil_buffer: send_depth_packet(gpu, 1); break;
    case HW_ID_hiz_buffer: send_depth_packet(gpu, 2); break;
    case HW_ID_clear_params: send_depth_packet(gpu, 3); break;
    case HW_ID_urb_vs: lasting->urb_packets |= BIT(GPU_VS); break;
    case HW_ID_urb_hs: lasting->urb_packets |= BIT(GPU_HS); break;
    case HW_ID_urb_ds: lasting->urb_packets |= BIT(GPU_DS); break;
    case HW_ID_urb_gs: lasting->urb_packets |= BIT(GPU_GS); break;
    case HW_ID_constant_vs: send_constants(gpu, GPU_VS); break;
    case HW_ID_constant_hs: send_constants(gpu, GPU_HS); break;
    case HW_ID_constant_ds: send_constants(gpu, GPU_DS); break;
    case HW_ID_constant_gs: send_constants(gpu, GPU_GS); break;
    case HW_ID_constant_ps: send_constants(gpu, GPU_PS); break;
    case HW_ID_push_alloc_vs: lasting->constants_lost |= BIT(GPU_VS); break;
    case HW_ID_push_alloc_hs: lasting->constants_lost |= BIT(GPU_HS); break;
    case HW_ID_push_alloc_ds: lasting->constants_lost |= BIT(GPU_DS); break;
    case HW_ID_push_alloc_gs: lasting->constants_lost |= BIT(GPU_GS); break;
    case HW_ID_push_alloc_ps:
        lasting->constants_lost |= BIT(GPU_PS);
        rules->allocation_needs_stall = true;
        break;
    case HW_ID_base_address: change_base_addresses(gpu, hw_unpack_base_address(command)); break;
    case HW_ID_pipeline_select:
        REQUIRE(gpu, !rules->unflushed && !rules->needs_invalidate, "W20",
                "a pipeline is selected before all caches were flushed and invalidated");
        lasting->pipeline = hw_unpack_pipeline_select(command).pipeline;
        rules->select_steps_left = lasting->pipeline == HW_PIPELINE_3D ? 2 : 0;
        break;
    case HW_ID_gs:
        REQUIRE(gpu,
                !gpu->options.gt2 || !rules->needs_stall ||
                    hw_unpack_gs(command).enable == hw_unpack_gs(gpu->state.gs).enable,
                "W23", "the geometry shader is switched on or off with no stall since the last draw");
        break;
    default: break;
    }
}

void
rules_register_write(struct gpu *gpu, uint32_t offset)
{
    if (offset == HW_REG_L3_SQ || offset == HW_REG_L3_CONTROL_2 || offset == HW_REG_L3_CONTROL_3)
        REQUIRE(gpu, !gpu->streamer->rules.l3_steps_left, "W22",
                "L3 is partitioned without flush, invalidation and flush");
    if (offset - HW_REG_SO_WRITE_OFFSET < 4 * GPU_SO_BUFFERS)
        gpu->streamer->context->rules.so_offsets_loaded |= BIT((offset - HW_REG_SO_WRITE_OFFSET) / 4);
}

void
rules_register_store(struct gpu *gpu, uint32_t offset)
{
    bool counter = (offset >= HW_REG_HS_INVOCATIONS && offset < HW_REG_TIMESTAMP) ||
                   (offset >= HW_REG_SO_PRIMITIVES_WRITTEN && offset < HW_REG_SO_WRITE_OFFSET + 4 * GPU_SO_BUFFERS);

    REQUIRE(gpu, !counter || !gpu->streamer->rules.needs_stall, "W37",
            "register 0x%x is stored with no stall since the last draw", offset);
}

void
rules_register_load(struct gpu *gpu, uint32_t address)
{
    const struct batch_rules *rules = &gpu->streamer->rules;

    for (unsigned i = 0; i < MIN(rules->post_sync_count, TRACKED_POST_SYNCS); i++)
        REQUIRE(gpu, address - rules->post_syncs[i] >= 8, "W38",
                "a PIPE_CONTROL's write is loaded with no Pipe Control Flush Enable between");
    gpu_use(gpu, address, 4, GPU_PATH_COMMAND, false, 0);
}

void
rules_scratch(struct gpu *gpu, uint32_t address, uint32_t thread_size)
{
    struct batch_rules *rules = &gpu->streamer->rules;
    struct scratch_use *use = rules->scratches;

    while (use < rules->scratches + rules->scratch_count && use->address != address)
        use++;
    if (use < rules->scratches + rules->scratch_count)
        REQUIRE(gpu, use->thread_size == thread_size, "W43",
                "a scratch buffer goes from %u to %u bytes for each thread with no stall", use->thread_size,
                thread_size);
    else if (rules->scratch_count < TRACKED_SCRATCHES)
        rules->scratches[rules->scratch_count++] = (struct scratch_use){ address, thread_size };
}

static void
note_modes(struct gpu *gpu)
{
    struct batch_rules *rules = &gpu->streamer->rules;
    struct hw_wm wm = hw_unpack_wm(gpu->state.wm);

    REQUIRE(gpu, is_hiz_operation(wm) || !rules->after_hiz_operation || !rules->depth_steps_left, "W34",
            "drawing follows a HiZ operation without Depth Stall, a depth flush and Depth Stall");
    rules->after_hiz_operation = is_hiz_operation(wm);
    if (wm.dispatch && !rules->after_hiz_operation)
        rules->color_mode = color_mode_of(hw_unpack_ps(gpu->state.ps));
}

void
rules_draw(struct gpu *gpu, const struct hw_primitive *primitive)
{
    struct batch_rules *rules = &gpu->streamer->rules;
    struct context_rules *lasting = &gpu->streamer->context->rules;
    bool empty = !primitive->count && !primitive->indirect;

    REQUIRE(gpu,
            !rules->select_steps_left || (rules->select_steps_left == 1 && empty && primitive->topology == HW_POINTS),
            "W21", "selecting the 3D pipeline is not followed by a stall that writes and an empty point list");
    rules->select_steps_left = 0;
    REQUIRE(gpu, lasting->pipeline == HW_PIPELINE_3D, "command", "the 3D pipeline is not selected");
    if (empty)
        return;

    REQUIRE(gpu, !lasting->depth_packets || lasting->depth_packets == 0xf, "W11",
            "only some of the four depth packets were sent");
    REQUIRE(gpu, !lasting->urb_packets || lasting->urb_packets == 0xf, "W15",
            "only some of the four URB packets were sent");
    REQUIRE(gpu, !lasting->urb_overlaid || lasting->urb_packets, "W50", "the URB was not set up again after compute");
    REQUIRE(gpu, !rules->allocation_needs_stall, "W13", "no stall follows the allocation of push constants");
    REQUIRE(gpu, !rules->base_needs_invalidate, "W17", "no invalidation follows the change of base addresses");
    note_modes(gpu);
    rules->rectangles = primitive->topology == HW_RECTANGLES;
    rules_draw_state(gpu);

    lasting->depth_packets = lasting->urb_packets = 0;
    lasting->urb_overlaid = rules->allocation_needs_stall = false;
    rules_work_began(gpu);
}

void
rules_work_began(struct gpu *gpu)
{
    struct batch_rules *rules = &gpu->streamer->rules;

    rules->base_needs_invalidate = false;
    rules->drew = rules->needs_stall = rules->needs_vs_flush = rules->needs_invalidate = true;
    rules->unflushed = rules->unsynced = FLUSHES;
    rules->depth_steps_left = rules->l3_steps_left = 3;
    rules->hiz_steps_left = 2;
}
