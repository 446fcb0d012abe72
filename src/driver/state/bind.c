/* Binding state. Nothing is sent here: a change only marks what the next draw must look at. */
#include "driver/context.h"

void
ivy_bind_pipeline(struct ivy_context *context, struct ivy_pipeline *pipeline)
{
    if (pipeline == context->pipeline)
        return;
    if (unlikely(context->present_stages & GS) && context->pipeline->has_streams)
        context->dirty |= DIRTY_CAPTURE;
    foreach_bit (stage, context->present_stages) {
        if (context->stages[stage].variant)
            context->dirty |= (DIRTY_KERNEL | DIRTY_CONSTANTS) << stage;
        context->stages[stage].variant = NULL;
    }
    REBIND(context, context->pipeline, pipeline);
    context->present_stages = pipeline ? pipeline->present_stages : 0;
    context->stages_copying_blocks = context->stages_needing_memory = 0;
    context->patch_size = context->present_stages & TES ? context->system[IR_SYS_PATCH_VERTICES][0] : 0;
    note_vertex_order(context);
    context->dirty |= IN_ALL_STAGES(DIRTY_KEY);
}

void
ivy_bind_blend(struct ivy_context *context, struct ivy_blend_state *state)
{
    const struct ivy_blend_state *old = context->blend;

    state = state ? state : context->default_blend;
    if (state == old)
        return;
    context->dirty |= DIRTY_BLEND;
    if (state->advanced != old->advanced || state->dual_source != old->dual_source ||
        state->alpha_test != old->alpha_test || state->alpha_to_coverage != old->alpha_to_coverage ||
        state->written_targets != old->written_targets)
        context->dirty |= IN_FRAGMENT(DIRTY_KEY | DIRTY_KERNEL);
    REBIND(context, context->blend, state);
}

void
ivy_bind_depth_stencil(struct ivy_context *context, struct ivy_depth_stencil_state *state)
{
    state = state ? state : context->default_depth_stencil;
    if (state == context->depth_stencil)
        return;
    REBIND(context, context->depth_stencil, state);
    context->dirty |= DIRTY_DEPTH_STENCIL | DIRTY_WRITES;
}

void
ivy_bind_rasterizer(struct ivy_context *context, struct ivy_rasterizer_state *state)
{
    const struct ivy_rasterizer_desc *old = &context->rasterizer->desc;

    state = state ? state : context->default_rasterizer;
    if (state == context->rasterizer)
        return;
    context->dirty |= DIRTY_RASTERIZER | IN_ALL_STAGES(DIRTY_KEY);
    if (state->desc.scissor != old->scissor || state->desc.depth_clamp != old->depth_clamp ||
        state->desc.clip_y_down != old->clip_y_down || state->desc.clip_z_from_zero != old->clip_z_from_zero)
        context->dirty |= DIRTY_VIEWPORT;
    if (state->desc.polygon_stipple && !old->polygon_stipple)
        context->dirty |= DIRTY_STIPPLE;
    if (state->desc.fill_front != old->fill_front || state->desc.fill_back != old->fill_back)
        context->dirty |= DIRTY_VERTEX_LAYOUT;
    if (state->desc.provoke_first != old->provoke_first)
        context->dirty |= DIRTY_CAPTURE;
    if (state->desc.multisample != old->multisample)
        context->dirty |= DIRTY_BLEND | DIRTY_SAMPLE_MASK;
    REBIND(context, context->rasterizer, state);
    note_vertex_order(context);
}

void
ivy_bind_vertex_layout(struct ivy_context *context, struct ivy_vertex_layout *layout)
{
    layout = layout ? layout : context->default_layout;
    if (layout == context->layout)
        return;
    context->dirty |= DIRTY_VERTEX_LAYOUT | (layout->fixed || context->layout->fixed ? DIRTY_KEY : 0);
    REBIND(context, context->layout, layout);
}

void
ivy_bind_texture(struct ivy_context *context, enum ivy_stage which, uint32_t slot, struct ivy_view *view,
                 struct ivy_sampler *sampler)
{
    struct stage_state *stage = &context->stages[which];
    const struct ivy_view *old = stage->views[slot];
    uint64_t dirty = 0;

    if (view != old) {
        dirty |= DIRTY_BINDINGS;
        if (!view || !old || view->image.words[0] != old->image.words[0] || (sampler && sampler->has_border))
            dirty |= DIRTY_SAMPLERS | DIRTY_KEY;
        claim(context, view ? view->image.resource : NULL);
        REBIND(context, stage->views[slot], view);
    }
    if (!samplers_are_alike(sampler, stage->samplers[slot])) {
        dirty |= DIRTY_SAMPLERS | (view && view->integer ? DIRTY_KEY : 0);
        REBIND(context, stage->samplers[slot], sampler);
    }

    bool fixed_up = view && (view->fixup || view->shadow_fixup || view->rg32 || view->skipped_layers ||
                             (sampler && sampler->fixup));
    if (dirty && (fixed_up || stage->fixed_up & BIT(slot)))
        dirty |= DIRTY_KEY;
    stage->fixed_up = (stage->fixed_up & ~BIT(slot)) | fixed_up << slot;
    context->dirty |= dirty << which;
}

void
ivy_set_uniforms(struct ivy_context *context, const uint32_t *words)
{
    context->uniforms = words;
    ivy_update_uniforms(context, UINT64_MAX);
}

void
ivy_update_uniforms(struct ivy_context *context, uint64_t slots)
{
    foreach_bit (stage, context->present_stages) {
        if (context->stages[stage].uniform_slots & slots)
            context->dirty |= DIRTY_CONSTANTS << stage;
    }
}

void
set_system_values(struct ivy_context *context, unsigned first, unsigned count, const void *values)
{
    if (!memcmp(context->system[first], values, count * sizeof context->system[0]))
        return;
    memcpy(context->system[first], values, count * sizeof context->system[0]);
    foreach_bit (stage, context->present_stages) {
        const struct gen7_kernel *kernel = stage_kernel(context, stage);

        if (kernel && kernel->constants.system_values >> first & BIT_MASK(count))
            context->dirty |= DIRTY_CONSTANTS << stage;
    }
}

void
ivy_set_clip_planes(struct ivy_context *context, const float planes[IVY_MAX_CLIP_PLANES][4])
{
    set_system_values(context, IR_SYS_CLIP_PLANE0, IVY_MAX_CLIP_PLANES, planes);
}

/* Gives whether that is a change. */
static ALWAYS_INLINE bool
assign_range(struct ivy_context *context, struct ivy_buffer_range *bound, const struct ivy_buffer_range *range)
{
    struct ivy_buffer_range wanted = range ? *range : (struct ivy_buffer_range){ 0 };

    if (!memcmp(bound, &wanted, sizeof wanted))
        return false;
    claim(context, wanted.resource);
    REBIND(context, bound->resource, wanted.resource);
    *bound = wanted;
    return true;
}

void
ivy_set_storage_block(struct ivy_context *context, uint32_t block, const struct ivy_buffer_range *range)
{
    if (assign_range(context, &context->storage_blocks[block], range))
        context->dirty |= IN_ALL_STAGES(DIRTY_BINDINGS);
}

void
ivy_set_counter_buffer(struct ivy_context *context, uint32_t buffer, const struct ivy_buffer_range *range)
{
    if (assign_range(context, &context->counter_buffers[buffer], range))
        context->dirty |= IN_ALL_STAGES(DIRTY_BINDINGS);
}

void
ivy_bind_image(struct ivy_context *context, enum ivy_stage which, uint32_t slot, const struct ivy_image *image)
{
    struct ivy_image *bound = &context->stages[which].images[slot], wanted = image ? *image : (struct ivy_image){ 0 };

    if (!memcmp(bound, &wanted, sizeof wanted))
        return;
    claim(context, wanted.surface.resource);
    REBIND(context, bound->surface.resource, wanted.surface.resource);
    *bound = wanted;
    context->dirty |= DIRTY_BINDINGS << which;
}

void
ivy_set_robust_access(struct ivy_context *context, bool robust)
{
    context->robust = robust;
    context->dirty |= IN_ALL_STAGES(DIRTY_KEY);
}

void
ivy_set_uniform_block(struct ivy_context *context, uint32_t block, const struct ivy_buffer_range *range)
{
    if (!assign_range(context, &context->blocks[block], range))
        return;
    foreach_bit (stage, context->present_stages) {
        const struct gen7_kernel *kernel = stage_kernel(context, stage);

        if (context->stages_copying_blocks & BIT(stage))
            context->dirty |= (DIRTY_KEY | DIRTY_CONSTANTS) << stage;
        if (kernel && kernel->bindings.blocks_used)
            context->dirty |= DIRTY_BINDINGS << stage;
    }
}

void
ivy_set_vertex_buffer(struct ivy_context *context, uint32_t index, const struct ivy_vertex_buffer *buffer)
{
    static const struct ivy_vertex_buffer none;
    struct ivy_vertex_buffer *bound = &context->vertex_buffers[index];

    buffer = buffer ? buffer : &none;
    claim(context, buffer->resource);
    if (buffer->resource != bound->resource)
        REBIND(context, bound->resource, buffer->resource);
    else if (buffer->offset == bound->offset && buffer->stride == bound->stride && buffer->divisor == bound->divisor)
        return;
    *bound = *buffer;
    context->dirty |= DIRTY_VERTEX_BUFFERS;
}

static void
assign_surface(struct ivy_context *context, struct ivy_surface *bound, const struct ivy_surface *surface)
{
    claim(context, surface->resource);
    ASSIGN(bound->resource, surface->resource);
    *bound = *surface;
    bound->layers = MAX(surface->layers, 1);
}

static void
bind_color_target(struct ivy_context *context, unsigned index, const struct ivy_surface *surface)
{
    struct color_target *target = &context->targets[index];
    enum ivy_format format = surface ? surface_format(surface) : IVY_FORMAT_NONE;
    enum ivy_format stored = surface ? format_for_rendering(format) : IVY_FORMAT_NONE;

    assign_surface(context, &context->framebuffer.colors[index], stored ? surface : &(struct ivy_surface){ 0 });
    *target = (struct color_target){ .kind = TARGET_UNORM };
    if (!stored)
        return;
    if (unlikely(needs_unsigned_view(surface, stored))) {
        context->narrow_signed_targets |= (format_desc(stored)->bits[0] / 8 & 3) << 2 * index;
        stored = unsigned_format(stored);
    }
    target->image = target_image(&context->framebuffer.colors[index], stored);
    target->has_alpha = format_has_alpha(format);
    if (format_desc(format)->type != FORMAT_UNORM)
        target->kind = format_is_integer(format) ? TARGET_INTEGER : TARGET_FLOAT;
    context->bound_targets |= BIT(index);
    context->unclamped_targets |= (target->kind == TARGET_FLOAT) << index;
}

void
ivy_set_framebuffer(struct ivy_context *context, const struct ivy_framebuffer *framebuffer)
{
    struct ivy_framebuffer *bound = &context->framebuffer;
    struct ivy_surface stencil = framebuffer->stencil;
    uint32_t first_layers[IVY_MAX_COLOR_TARGETS];

    bound->width = MIN(framebuffer->width, HW_MAX_SIZE_2D);
    bound->height = MIN(framebuffer->height, HW_MAX_SIZE_2D);
    bound->samples = MAX(framebuffer->samples, 1);
    bound->layers = MAX(framebuffer->layers, 1);
    bound->color_count = framebuffer->color_count;
    bound->flip_y = framebuffer->flip_y;

    context->bound_targets = context->unclamped_targets = context->narrow_signed_targets = 0;
    for (unsigned i = 0; i < IVY_MAX_COLOR_TARGETS; i++) {
        bool present = i < framebuffer->color_count && framebuffer->colors[i].resource;

        bind_color_target(context, i, present ? &framebuffer->colors[i] : NULL);
        first_layers[i] = bound->colors[i].first_layer;
    }
    set_system_values(context, SYS_FIRST_LAYERS, IVY_MAX_COLOR_TARGETS / 4, first_layers);
    assign_surface(context, &bound->depth, &framebuffer->depth);
    stencil.resource = stencil.resource ? stencil_of(stencil.resource) : NULL;
    assign_surface(context, &bound->stencil, &stencil);

    float last_row = bound->height - 0.5f;
    set_system_values(context, IR_SYS_FLIP, 1,
                      bound->flip_y ? (float[]){ -1, last_row, 1, 0.5f } : (float[]){ 1, 0.5f, -1, last_row });

    /* What was drawn to may be bound as a texture already. */
    context->dirty |= DIRTY_FRAMEBUFFER | DIRTY_WRITES | IN_ALL_STAGES(DIRTY_BINDINGS) | IN_FRAGMENT(DIRTY_KEY);
}

void
ivy_set_viewport(struct ivy_context *context, const struct ivy_viewport *viewport)
{
    ivy_set_viewports(context, 0, 1, viewport);
}

void
ivy_set_viewports(struct ivy_context *context, uint32_t first, uint32_t count, const struct ivy_viewport *viewports)
{
    memcpy(context->viewports + first, viewports, count * sizeof *viewports);
    context->dirty |= DIRTY_VIEWPORT;
}

void
ivy_set_scissor(struct ivy_context *context, const struct ivy_rect *scissor)
{
    ivy_set_scissors(context, 0, 1, scissor);
}

void
ivy_set_scissors(struct ivy_context *context, uint32_t first, uint32_t count, const struct ivy_rect *scissors)
{
    memcpy(context->scissors + first, scissors, count * sizeof *scissors);
    context->dirty |= DIRTY_VIEWPORT;
}

void
ivy_set_patch_vertices(struct ivy_context *context, uint32_t count)
{
    set_system_values(context, IR_SYS_PATCH_VERTICES, 1, (uint32_t[4]){ count });
    if (context->patch_size && context->patch_size != count) {
        context->patch_size = count;
        context->dirty |= DIRTY_KEY << IVY_STAGE_TESS_CONTROL;
    }
}

void
ivy_set_default_levels(struct ivy_context *context, const float outer[4], const float inner[2])
{
    set_system_values(context, IR_SYS_OUTER_LEVELS, 1, outer);
    set_system_values(context, IR_SYS_INNER_LEVELS, 1, (float[4]){ inner[0], inner[1] });
}

void
ivy_set_blend_color(struct ivy_context *context, const float color[4])
{
    context->color_calc.red = color[0];
    context->color_calc.green = color[1];
    context->color_calc.blue = color[2];
    context->color_calc.alpha = color[3];
    context->dirty |= DIRTY_COLOR_CALC;
}

void
ivy_set_alpha_reference(struct ivy_context *context, float reference)
{
    context->color_calc.alpha_reference = float_bits(reference);
    context->dirty |= DIRTY_COLOR_CALC;
}

void
ivy_set_stencil_reference(struct ivy_context *context, uint8_t front, uint8_t back)
{
    context->color_calc.front_reference = front;
    context->color_calc.back_reference = back;
    context->dirty |= DIRTY_COLOR_CALC;
}

void
ivy_set_sample_mask(struct ivy_context *context, uint32_t mask)
{
    context->sample_mask = mask;
    context->dirty |= DIRTY_SAMPLE_MASK;
}

void
ivy_set_polygon_stipple(struct ivy_context *context, const uint32_t rows[32])
{
    memcpy(context->stipple, rows, sizeof context->stipple);
    context->dirty |= DIRTY_STIPPLE;
}
