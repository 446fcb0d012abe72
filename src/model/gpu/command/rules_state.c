/* The rules about what the state must hold when a draw starts. */
#include "hw/device.h"
#include "hw/surface_format.h"
#include "model/gpu/command/streamer.h"

enum { PCI_ID_GT1 = 0x0156, PCI_ID_GT2 = 0x0166, URB_UNIT = 8192, SMALL_ENTRY = 9 };

static void
check_depth_buffers(struct gpu *gpu)
{
    struct hw_depth_buffer depth = hw_unpack_depth_buffer(gpu->state.depth_buffer);
    struct hw_sf sf = hw_unpack_sf(gpu->state.sf);

    REQUIRE(gpu, depth.format == HW_DEPTH_32F || depth.format == HW_DEPTH_24X8 || depth.format == HW_DEPTH_16, "W12",
            "depth format %u is not legal", depth.format);
    if (depth.type == HW_SURFACE_NULL) {
        REQUIRE(gpu,
                !depth.depth_write && !depth.stencil_write && !gpu->state.stencil_buffer[2] &&
                    !gpu->state.hier_depth_buffer[2],
                "W12", "a null depth buffer has writes on, or a stencil or HiZ address");
    }
    REQUIRE(gpu, !depth.address || depth.address != gpu->state.stencil_buffer[2], "W12",
            "depth and stencil share their memory");
    if (depth.type == HW_SURFACE_NULL || !depth.address)
        REQUIRE(gpu, depth.format == HW_DEPTH_32F, "W12", "an absent depth buffer is not D32_FLOAT");
    else
        REQUIRE(gpu, sf.depth_format == depth.format, "W30", "3DSTATE_SF has depth format %u, the buffer %u",
                sf.depth_format, depth.format);
}

static bool
overlap(uint32_t a, uint32_t a_size, uint32_t b, uint32_t b_size)
{
    return a_size && b_size && a < b + b_size && b < a + a_size;
}

static void
check_push_allocations(struct gpu *gpu)
{
    for (unsigned stage = 0; stage < GPU_STAGES; stage++) {
        struct hw_push_alloc_vs range = hw_unpack_push_alloc_vs(gpu->state.push_alloc[stage]);

        REQUIRE(gpu, range.offset_kb + range.size_kb <= HW_PUSH_CONSTANT_KB, "W13",
                "the push constants of the %s end beyond 16 KB", gpu_stage_names[stage]);
        for (unsigned other = 0; other < stage; other++) {
            struct hw_push_alloc_vs before = hw_unpack_push_alloc_vs(gpu->state.push_alloc[other]);

            REQUIRE(gpu, !overlap(range.offset_kb, range.size_kb, before.offset_kb, before.size_kb), "W13",
                    "the push constants of the %s and %s overlap", gpu_stage_names[other], gpu_stage_names[stage]);
        }
    }
}

/* The device's figure is for the 32 ways of L3 that a new context has. */
static uint32_t
urb_bytes(struct gpu *gpu, const struct hw_device *device)
{
    uint32_t control = *gpu_register(gpu, HW_REG_L3_CONTROL_2);

    return device->urb_kb * 1024u / 32 * (control ? control >> 1 & 63 : 32);
}

static void
check_urb_region(struct gpu *gpu, const struct hw_device *device, enum gpu_stage stage, unsigned least, unsigned most)
{
    struct hw_urb_vs urb = hw_unpack_urb_vs(gpu->state.urb[stage]);
    uint32_t start = urb.start_8k * URB_UNIT, size = urb.entries * urb.entry_size_64b * 64;

    REQUIRE(gpu,
            urb.entries >= least && urb.entries <= most && (urb.entry_size_64b >= SMALL_ENTRY || urb.entries % 8 == 0),
            "W16", "the %s cannot have %u URB entries of %u bytes", gpu_stage_names[stage], urb.entries,
            urb.entry_size_64b * 64);
    REQUIRE(gpu, !size || (start >= HW_PUSH_CONSTANT_KB * 1024 && start + size <= urb_bytes(gpu, device)), "W16",
            "the entries of the %s lie over the constants or outside the URB", gpu_stage_names[stage]);
    for (unsigned other = 0; other < stage; other++) {
        struct hw_urb_vs before = hw_unpack_urb_vs(gpu->state.urb[other]);

        REQUIRE(gpu, !overlap(start, size, before.start_8k * URB_UNIT, before.entries * before.entry_size_64b * 64),
                "W16", "the URB entries of the %s and %s overlap", gpu_stage_names[other], gpu_stage_names[stage]);
    }
}

static void
check_pointer(struct gpu *gpu, enum hw_layout_id id)
{
    REQUIRE(gpu, !gpu->streamer->context->rules.stale[id], "W18", "%s was not sent again after its base changed",
            hw_layout_name(id));
}

/* The model's few threads would never reach the end of it, but the chip gives each of its threads a part. */
static void
check_scratch(struct gpu *gpu, const uint32_t *packet, unsigned threads)
{
    struct hw_vs controls = hw_unpack_vs(packet);
    uint64_t size = (uint64_t)threads << (10 + controls.scratch_log2_kb);

    if (!controls.scratch)
        return;
    gpu_memory(gpu, gpu->state.general_base + controls.scratch, MIN(size, UINT32_MAX),
               "the scratch space of all threads");
    rules_scratch(gpu, gpu->state.general_base + controls.scratch, 1024 << controls.scratch_log2_kb);
}

/* `packet` is the stage's own, whose first dwords are alike in all stages. */
static void
check_stage(struct gpu *gpu, enum gpu_stage stage, const uint32_t *packet, enum hw_layout_id binding_table,
            enum hw_layout_id samplers)
{
    const struct gpu_context *context = gpu->streamer->context;
    unsigned bytes = context->constants[stage].count * sizeof(uint32_t[8]);
    const char *name = gpu_stage_names[stage];

    if (hw_unpack_vs(packet).binding_count || stage == GPU_PS)
        check_pointer(gpu, binding_table);
    if (hw_unpack_vs(packet).sampler_groups)
        check_pointer(gpu, samplers);
    REQUIRE(gpu, gpu->state.binding_table[stage][1] <= UINT16_MAX, "W18",
            "the binding table of the %s lies beyond 64 KB", name);
    if (!bytes)
        return;
    REQUIRE(gpu, !(context->rules.constants_lost & BIT(stage)), "W14",
            "the constants of the %s were not sent after their allocation", name);
    REQUIRE(gpu, bytes <= hw_unpack_push_alloc_vs(gpu->state.push_alloc[stage]).size_kb * 1024, "W14",
            "the constants of the %s do not fit their allocation", name);
    REQUIRE(gpu, !(context->rules.constants_disabled & BIT(stage)), "W40",
            "the constants of the %s were not sent after their pointers were disabled", name);
    REQUIRE(gpu, gpu->streamer->rules.constants_sent & BIT(stage), "W41",
            "the constants of the %s come from an earlier batch", name);
}

static void
check_tessellation(struct gpu *gpu, const struct hw_device *device)
{
    struct hw_hs hs = hw_unpack_hs(gpu->state.hs);
    struct hw_ds ds = hw_unpack_ds(gpu->state.ds);
    uint32_t hull[HW_DWORDS_vs];

    check_urb_region(gpu, device, GPU_HS, hs.enable ? HW_MIN_HS_ENTRIES : 0, device->max_hs_entries);
    check_urb_region(gpu, device, GPU_DS, ds.enable ? HW_MIN_DS_ENTRIES : 0, device->max_ds_entries);
    if (!hs.enable || !ds.enable)
        return;
    REQUIRE(gpu, MAX(hs.max_threads, ds.max_threads) <= device->max_geometry_threads && hs.instances <= hs.max_threads,
            "state", "the HS or DS has more threads than the chip, or the HS fewer than one patch needs");
    hw_hs_as_vs(gpu->state.hs, hull);
    check_stage(gpu, GPU_HS, hull, HW_ID_binding_table_hs, HW_ID_samplers_hs);
    check_scratch(gpu, hull, hs.max_threads);
    check_stage(gpu, GPU_DS, gpu->state.ds, HW_ID_binding_table_ds, HW_ID_samplers_ds);
    check_scratch(gpu, gpu->state.ds, ds.max_threads);
}

static void
check_geometry(struct gpu *gpu, const struct hw_device *device)
{
    const struct gpu_state *state = &gpu->state;
    struct hw_vs vs = hw_unpack_vs(state->vs);
    struct hw_gs gs = hw_unpack_gs(state->gs);
    struct hw_streamout streamout = hw_unpack_streamout(state->streamout);

    check_urb_region(gpu, device, GPU_VS, HW_MIN_VS_ENTRIES, device->max_vs_entries);
    check_urb_region(gpu, device, GPU_GS, gs.enable ? HW_MIN_GS_ENTRIES : 0, device->max_gs_entries);
    REQUIRE(gpu, state->vertex_element_count && hw_unpack_vertex_element(state->vertex_element[0]).valid, "W25",
            "no vertex element is valid");
    REQUIRE(gpu, !vs.enable || vs.read_length, "W25", "the VS reads nothing from the URB");
    REQUIRE(gpu,
            (!vs.enable || vs.max_threads <= device->max_geometry_threads) &&
                (!gs.enable || gs.max_threads <= device->max_geometry_threads),
            "state", "the VS or GS has more threads than the chip");
    check_tessellation(gpu, device);
    if (vs.enable) {
        check_stage(gpu, GPU_VS, state->vs, HW_ID_binding_table_vs, HW_ID_samplers_vs);
        check_scratch(gpu, state->vs, vs.max_threads);
    }
    if (gs.enable) {
        check_stage(gpu, GPU_GS, state->gs, HW_ID_binding_table_gs, HW_ID_samplers_gs);
        check_scratch(gpu, state->gs, gs.max_threads);
    }
    REQUIRE(gpu, !streamout.enable || !(streamout.buffers & ~gpu->streamer->context->rules.so_offsets_loaded), "W39",
            "a stream output buffer's write offset was never loaded");
}

static void
check_attributes(struct gpu *gpu)
{
    struct hw_sbe sbe = hw_unpack_sbe(gpu->state.sbe);
    unsigned needed = 1;

    for (unsigned i = 0; i < sbe.attribute_count; i++) {
        uint32_t detail =
            sbe.swizzle && i / 16 == sbe.swizzle_upper_16 ? gpu->state.sbe[2 + i % 16 / 2] >> i % 2 * 16 : i;
        struct hw_attribute attribute = hw_unpack_attribute(&detail);

        needed = MAX(needed, (attribute.source + attribute.two_sided) / 2 + 1);
    }
    REQUIRE(gpu, sbe.read_length && sbe.read_length <= needed, "W26",
            "the SBE reads %u slot pairs, but its attributes need %u", sbe.read_length, needed);
    REQUIRE(gpu, hw_unpack_ps(gpu->state.ps).attributes == (sbe.attribute_count > 0), "W28",
            "Attribute Enable disagrees with the SBE's %u attributes", sbe.attribute_count);
}

static void
check_first_target(struct gpu *gpu)
{
    const struct gpu_state *state = &gpu->state;
    uint32_t table = state->surface_base + hw_unpack_binding_table_ps(state->binding_table[GPU_PS]).offset;
    uint32_t entry = *gpu_structure(gpu, table, 4, "the binding table") & ~31u;
    struct hw_surface_state target =
        hw_unpack_surface_state(gpu_structure(gpu, state->surface_base + entry, 32, "a surface state"));

    struct hw_drawing_rectangle drawn = hw_unpack_drawing_rectangle(state->drawing_rectangle);

    if (target.type != HW_SURFACE_NULL)
        return;
    REQUIRE(gpu,
            target.tiled && target.y_major && target.valign_4 &&
                target.format == hw_formats[IVY_FORMAT_R32_UINT].number,
            "W27", "the null render target is not Y-tiled R32_UINT with a vertical alignment of 4");
    REQUIRE(gpu, target.width > drawn.max_x && target.height > drawn.max_y, "W27",
            "the null render target, %ux%u, is smaller than the drawing rectangle", target.width, target.height);
}

static void
check_fragment(struct gpu *gpu, const struct hw_device *device)
{
    const struct gpu_state *state = &gpu->state;
    struct hw_wm wm = hw_unpack_wm(state->wm);
    struct hw_ps ps = hw_unpack_ps(state->ps);

    REQUIRE(gpu, ps.max_threads > 1, "W24", "3DSTATE_PS allows no threads");
    REQUIRE(gpu, ps.max_threads <= device->max_ps_threads, "state", "the PS has more threads than the chip");
    REQUIRE(gpu, wm.dispatch || (!wm.kills && !wm.computed_depth), "W29",
            "the PS kills pixels or writes depth, but is not dispatched");
    REQUIRE(gpu, wm.raster_mode == hw_unpack_sf(state->sf).raster_mode, "W30",
            "SF and WM disagree on the rasterization mode");
    check_pointer(gpu, HW_ID_depth_stencil_pointer);
    check_pointer(gpu, HW_ID_depth_range_pointer);
    if (!wm.dispatch)
        return;

    struct hw_blend_state blend = hw_unpack_blend_state(gpu_structure(
        gpu, state->dynamic_base + hw_unpack_blend_pointer(state->blend_pointers).offset, 8, "the blend state"));
    check_stage(gpu, GPU_PS, state->ps, HW_ID_binding_table_ps, HW_ID_samplers_ps);
    check_scratch(gpu, state->ps, ps.max_threads);
    check_pointer(gpu, HW_ID_blend_pointer);
    check_pointer(gpu, HW_ID_color_calc_pointer);
    check_attributes(gpu);
    check_first_target(gpu);
    REQUIRE(gpu, ps.push_constants == (gpu->streamer->context->constants[GPU_PS].count > 0), "W28",
            "Push Constant Enable disagrees with 3DSTATE_CONSTANT_PS");
    REQUIRE(gpu, wm.kills || !(blend.alpha_test || (blend.alpha_to_coverage && gpu_sample_count(gpu) > 1) || ps.omask),
            "W29", "Kills Pixel is off under the alpha test, alpha to coverage or an output mask");
}

void
rules_draw_state(struct gpu *gpu)
{
    const struct hw_device *device = hw_find_device(gpu->options.gt2 ? PCI_ID_GT2 : PCI_ID_GT1);
    struct hw_sf sf = hw_unpack_sf(gpu->state.sf);

    REQUIRE(gpu, gpu->state.dynamic_bound, "W19", "Dynamic State has no upper bound");
    check_push_allocations(gpu);
    check_geometry(gpu, device);
    check_depth_buffers(gpu);
    check_fragment(gpu, device);
    if (sf.viewport_transform)
        check_pointer(gpu, HW_ID_viewport_pointer);
    if (sf.scissor)
        check_pointer(gpu, HW_ID_scissor_pointer);
}
