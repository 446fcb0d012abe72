/* Clearing the framebuffer: through a side buffer where a whole surface is cleared, else by drawing. */
#include "driver/context.h"
#include "driver/blit/rect.h"

static bool
covers(const struct rect *rect, const struct ivy_surface *surface)
{
    const struct ivy_resource_desc *desc = &surface->resource->desc;

    return !rect->conditional && rect->x0 == 0 && rect->y0 == 0 && rect->x1 >= minify(desc->width, surface->level) &&
           rect->y1 >= minify(desc->height, surface->level);
}

static struct ivy_surface
one_layer(struct ivy_surface surface, uint32_t layer)
{
    if (layer >= surface.layers)
        return (struct ivy_surface){ 0 };
    surface.first_layer += layer;
    surface.layers = 1;
    return surface;
}

static void
clear_color(struct ivy_context *context, struct rect rect, const struct ivy_surface *surface, unsigned channels,
            const union ivy_color *color)
{
    enum ivy_format format = surface_format(surface);
    unsigned stored = 0;

    for (unsigned c = 0; c < 4; c++)
        stored |= (format_component_bits(format, c) > 0) << c;
    if (!(channels & stored))
        return;
    rect.unwritten_channels = stored & ~channels;
    if (!rect.unwritten_channels && covers(&rect, surface) && fast_clear_color(context, surface, color))
        return;

    prepare_color(context, surface);
    rect.uniforms.color = *color;
    if (!format_has_alpha(format))
        rect.uniforms.color.u[3] = format_is_integer(format) ? 1 : float_bits(1);

    format = format_for_rendering(format);
    if (rect.unwritten_channels && needs_unsigned_view(surface, format)) {
        int32_t most = BIT_MASK(format_desc(format)->bits[0] - 1);

        for (unsigned c = 0; c < 4; c++)
            rect.uniforms.color.u[c] = CLAMP(rect.uniforms.color.i[c], -most - 1, most) & (2u * most + 1);
        format = unsigned_format(format);
    }

    /* A replicated write ignores the channel mask, and needs tiles [SNB 4.1 §3.9.9]. */
    rect.key.replicate = !rect.unwritten_channels && surface->resource->layout.shape.tiling != HW_TILING_LINEAR;
    for (uint32_t i = 0; i < surface->layers; i++) {
        struct ivy_surface layer = one_layer(*surface, i);

        rect.target = target_image(&layer, format);
        draw_rect(context, &rect);
    }
}

static void
clear_depth_stencil(struct ivy_context *context, struct rect rect, const struct ivy_clear *clear)
{
    struct ivy_surface depth = { 0 }, stencil = { 0 };

    if (clear->clear_depth && context->framebuffer.depth.resource)
        depth = context->framebuffer.depth;
    if (clear->stencil_mask && context->framebuffer.stencil.resource)
        stencil = context->framebuffer.stencil;
    if (depth.resource && covers(&rect, &depth) && fast_clear_depth(context, &depth, clear->depth))
        depth = (struct ivy_surface){ 0 };
    prepare_depth(context, &depth);

    note_stencil_written(stencil.resource);
    rect.depth_value = clear->depth;
    rect.stencil_value = clear->stencil;
    rect.stencil_mask = clear->stencil_mask;
    for (uint32_t i = 0; i < MAX(depth.layers, stencil.layers); i++) {
        rect.depth = one_layer(depth, i);
        rect.stencil = one_layer(stencil, i);
        draw_rect(context, &rect);
    }
    if (has_hiz(&depth))
        note_hiz_written(&depth);
}

void
ivy_clear(struct ivy_context *context, const struct ivy_clear *clear)
{
    const struct ivy_framebuffer *framebuffer = &context->framebuffer;
    const struct ivy_rect *area =
        clear->rect ? clear->rect : &(struct ivy_rect){ 0, 0, framebuffer->width, framebuffer->height };
    int64_t x0 = MAX(area->x, 0), x1 = MIN((int64_t)area->x + area->width, framebuffer->width);
    int64_t y0 = MAX(area->y, 0), y1 = MIN((int64_t)area->y + area->height, framebuffer->height);
    struct rect rect = {
        .x0 = x0,
        .y0 = framebuffer->flip_y ? framebuffer->height - y1 : y0,
        .x1 = x1,
        .y1 = framebuffer->flip_y ? framebuffer->height - y0 : y1,
        .samples = framebuffer->samples,
        .conditional = context->condition && !clear->unconditional,
    };

    if (x0 >= x1 || y0 >= y1)
        return;
    foreach_bit (i, context->bound_targets)
        clear_color(context, rect, &framebuffer->colors[i], clear->color_masks[i], &clear->color);
    clear_depth_stencil(context, rect, clear);
}
