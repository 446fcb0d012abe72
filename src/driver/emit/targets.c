/* Where fragments go: depth and stencil buffers and their tests, colour targets and blending. */
#include "driver/emit/emit.h"

enum hw_depth_format
depth_format(const struct ivy_surface *depth)
{
    unsigned bits = depth->resource ? format_desc(depth->resource->desc.format)->depth_bits : 32;

    return bits == 16 ? HW_DEPTH_16 : bits == 24 ? HW_DEPTH_24X8 : HW_DEPTH_32F;
}

/* W11, W12 */
static void
pack_depth_buffers(struct depth_packets *packets, const struct ivy_surface *depth, const struct ivy_surface *stencil,
                   bool whole_blocks)
{
    const struct ivy_surface *either = depth->resource ? depth : stencil;
    const struct ivy_resource *resource = either->resource;
    struct hw_depth_buffer state = { .type = HW_SURFACE_NULL, .format = depth_format(depth), .mocs = HW_MOCS_L3 };

    *packets = (struct depth_packets){
        .depth = depth->resource ? depth->resource->bo : NULL,
        .stencil = stencil->resource ? stencil->resource->bo : NULL,
        .hiz = has_hiz(depth) ? depth->resource->aux.bo : NULL,
    };
    if (resource) {
        state.type = HW_SURFACE_2D;
        state.depth_write = packets->depth != NULL;
        state.stencil_write = packets->stencil != NULL;
        state.hiz = packets->hiz != NULL;
        state.pitch = packets->depth ? resource->layout.pitch : 0;
        state.width = ALIGN_UP(resource->desc.width, whole_blocks ? 8 : 1);
        state.height = ALIGN_UP(resource->desc.height, whole_blocks ? 4 : 1);
        state.level = either->level;
        state.first_layer = either->first_layer;
        state.depth = state.view_layers = either->layers;
    }

    uint32_t *next = hw_pack_depth_buffer(packets->words, &state);
    next = HW_PACK(stencil_buffer, next, .mocs = HW_MOCS_L3,
                   .pitch = packets->stencil ? 2 * stencil->resource->layout.pitch : 0);
    next = HW_PACK(hiz_buffer, next, .mocs = HW_MOCS_L3, .pitch = packets->hiz ? resource->aux.pitch : 0);
    HW_PACK(clear_params, next, .depth = packets->hiz ? resource->aux.clear_value : 0, .valid = packets->hiz != NULL);
}

void
emit_depth_buffers(struct ivy_context *context, const struct ivy_surface *depth, const struct ivy_surface *stencil,
                   bool whole_blocks)
{
    enum {
        DEPTH_ADDRESS = 2,
        STENCIL_ADDRESS = HW_DWORDS_depth_buffer + 2,
        HIZ_ADDRESS = STENCIL_ADDRESS + HW_DWORDS_stencil_buffer
    };
    struct depth_packets packets;

    pack_depth_buffers(&packets, depth, stencil, whole_blocks);
    if (!memcmp(&packets, &context->sent.depth, sizeof packets))
        return;
    context->sent.depth = packets;
    stall_depth(context);

    uint32_t *words = memcpy(emit_dwords(context, DEPTH_PACKET_DWORDS), packets.words, sizeof packets.words);
    if (packets.depth)
        relocate(context, &words[DEPTH_ADDRESS], packets.depth, true);
    if (packets.stencil)
        relocate(context, &words[STENCIL_ADDRESS], packets.stencil, true);
    if (packets.hiz)
        relocate(context, &words[HIZ_ADDRESS], packets.hiz, true);
}

uint32_t
emit_target(struct ivy_context *context, unsigned index)
{
    const struct ivy_framebuffer *framebuffer = &context->framebuffer;
    bool bound = context->bound_targets & BIT(index);
    uint32_t *offset = &context->sent.targets[bound ? index : IVY_MAX_COLOR_TARGETS];

    if (!*offset && bound) {
        *offset = emit_image(context, &context->targets[index].image, true);
    } else if (!*offset) {
        struct image none = null_image(framebuffer->width, framebuffer->height, framebuffer->layers);

        *offset = emit_image(context, &none, false);
    }
    return *offset;
}

/* Blending reads and writes a pixel even to leave it as it is. Where the pixel has no other effect, the alpha test
 * can drop it first. */
void
choose_transparency_test(struct ivy_context *context)
{
    const struct ivy_framebuffer *framebuffer = &context->framebuffer;
    bool skips = context->blend->ignores_transparent[context->targets[0].has_alpha] && context->bound_targets == 1 &&
                 context->targets[0].kind != TARGET_INTEGER && !context->queries.counting_samples &&
                 !(framebuffer->depth.resource && context->depth_stencil->writes_depth) &&
                 /* The stencil test would move behind the shader. */
                 !(framebuffer->stencil.resource && context->depth_stencil->tests_stencil);

    if (skips != context->skips_transparent)
        context->dirty |= DIRTY_BLEND | DIRTY_PRIMITIVE | (context->color_calc.alpha_reference ? DIRTY_COLOR_CALC : 0);
    context->skips_transparent = skips;
}

/* Every clear makes the framebuffer dirty. After that, only another blend state can write more channels. */
static NOINLINE void
note_colors_written(struct ivy_context *context)
{
    context->has_cleared_target = false;
    foreach_bit (i, context->bound_targets) {
        const struct ivy_surface *surface = &context->framebuffer.colors[i];

        if (!surface->resource->cleared.channels)
            continue;
        note_channels_written(surface->resource, reinterprets(surface) ? ALL_CHANNELS : context->blend->write_masks[i]);
        context->has_cleared_target |= surface->resource->cleared.channels != 0;
    }
}

static void
emit_blend(struct ivy_context *context)
{
    const struct gen7_kernel *kernel = stage_kernel(context, IVY_STAGE_FRAGMENT);
    unsigned count = last_bit(context->bound_targets | (kernel ? kernel->fragment.targets : 0) | 1);
    uint32_t *entries = batch_state(&context->batch, count * HW_DWORDS_blend_state * 4, 64);
    bool multisampled = context->framebuffer.samples > 1 && context->rasterizer->desc.multisample;
    bool lacks_second_source = context->blend->dual_source && !(kernel && kernel->fragment.dual_source); /* W28 */
    bool ignores_alpha = context->targets[0].kind == TARGET_INTEGER;
    uint32_t off[HW_DWORDS_blend_state];

    HW_PACK(blend_state, off, .blend = lacks_second_source, .alpha_test = ignores_alpha,
            .alpha_to_coverage = !multisampled || ignores_alpha, .alpha_to_one = !multisampled || ignores_alpha);
    for (unsigned i = 0; i < count; i++) {
        const struct color_target *target = &context->targets[i];
        const uint32_t *packed = context->blend->entries[i][target->kind][target->has_alpha];

        for (unsigned dword = 0; dword < HW_DWORDS_blend_state; dword++)
            entries[i * HW_DWORDS_blend_state + dword] = packed[dword] & ~off[dword];
    }
    if (context->skips_transparent) {
        uint32_t test[HW_DWORDS_blend_state];

        HW_PACK(blend_state, test, .alpha_test = true, .alpha_compare = HW_NOTEQUAL);
        entries[1] |= test[1];
    }
    EMIT(context, blend_pointer, .offset = batch_state_offset(&context->batch, entries), .must_be_one = true);
}

static void
emit_depth_stencil(struct ivy_context *context)
{
    const uint32_t *packed = context->depth_stencil->words;
    uint32_t *words = batch_state(&context->batch, HW_DWORDS_depth_stencil_state * 4, 64);

    /* Two dwords are about stencil, and the last about depth. */
    words[0] = context->framebuffer.stencil.resource ? packed[0] : 0;
    words[1] = packed[1];
    words[2] = context->framebuffer.depth.resource ? packed[2] : 0;
    EMIT(context, depth_stencil_pointer, .offset = batch_state_offset(&context->batch, words), .must_be_one = true);
}

static void
emit_color_calc(struct ivy_context *context)
{
    uint32_t *words = batch_state(&context->batch, HW_DWORDS_color_calc_state * 4, 64);
    struct hw_color_calc_state state = context->color_calc;

    state.alpha_reference = context->skips_transparent ? 0 : state.alpha_reference;
    hw_pack_color_calc_state(words, &state);
    EMIT(context, color_calc_pointer, .offset = batch_state_offset(&context->batch, words), .must_be_one = true);
}

void
emit_output_state(struct ivy_context *context, uint64_t dirty)
{
    const struct ivy_framebuffer *framebuffer = &context->framebuffer;

    if (dirty & DIRTY_FRAMEBUFFER) {
        emit_multisample(context, framebuffer->samples);
        emit_depth_buffers(context, &framebuffer->depth, &framebuffer->stencil, false);
        EMIT(context, drawing_rectangle, .max_x = MAX(framebuffer->width, 1) - 1,
             .max_y = MAX(framebuffer->height, 1) - 1);
    }
    if (dirty & DIRTY_FRAMEBUFFER || unlikely(context->has_cleared_target))
        note_colors_written(context);
    if (dirty & (DIRTY_FRAMEBUFFER | DIRTY_BLEND | IN_FRAGMENT(DIRTY_KERNEL)))
        emit_blend(context);
    if (dirty & (DIRTY_FRAMEBUFFER | DIRTY_DEPTH_STENCIL))
        emit_depth_stencil(context);
    if (dirty & DIRTY_COLOR_CALC)
        emit_color_calc(context);
    if (dirty & (DIRTY_FRAMEBUFFER | DIRTY_SAMPLE_MASK)) {
        bool masked = framebuffer->samples > 1 && context->rasterizer->desc.multisample;

        EMIT(context, sample_mask, .mask = (masked ? context->sample_mask : ~0u) & BIT_MASK(framebuffer->samples));
    }
}

void
note_writes(struct ivy_context *context)
{
    const struct ivy_framebuffer *framebuffer = &context->framebuffer;
    const struct ivy_depth_stencil_state *tests = context->depth_stencil;

    foreach_bit (i, context->bound_targets)
        before_drawing_to(context, &context->targets[i].image);
    if (framebuffer->depth.resource)
        before_access(context, framebuffer->depth.resource->bo, THROUGH_DEPTH_CACHE, tests->writes_depth);
    if (tests->writes_depth)
        note_channels_written(framebuffer->depth.resource, ALL_CHANNELS);
    if (has_hiz(&framebuffer->depth) && tests->writes_depth)
        note_hiz_written(&framebuffer->depth);
    if (tests->writes_stencil)
        note_stencil_written(framebuffer->stencil.resource);
    if (framebuffer->stencil.resource)
        before_access(context, framebuffer->stencil.resource->bo, THROUGH_DEPTH_CACHE, tests->writes_stencil);
    if (context->capture)
        note_capture_writes(context);
    foreach_bit (which, context->pipeline->storing_stages)
        note_storage_writes(context, which);
}
