/* Clearing the framebuffer: through a side buffer where a whole surface is cleared, else by drawing.
 *
 * Programs clear buffers that they never draw to, so a resource remembers its last clear, and a repeat is left out.
 */
#include "driver/context.h"
#include "driver/blit/rect.h"

static bool
covers(const struct rect *rect, const struct ivy_surface *surface)
{
    const struct ivy_resource_desc *desc = &surface->resource->desc;

    return !rect->conditional && rect->x0 == 0 && rect->y0 == 0 && rect->x1 >= minify(desc->width, surface->level) &&
           rect->y1 >= minify(desc->height, surface->level);
}

/* Another context's or process's writes would go unnoticed. */
static bool
remembers_clears(const struct ivy_context *context, const struct ivy_surface *surface)
{
    const struct ivy_resource *resource = surface->resource;

    return resource->user == context && !resource->bo->shared && !surface->level && resource->desc.depth == 1 &&
           !reinterprets(surface);
}

/* What a surface is known to hold, and what a clear does to that. */
struct contents {
    unsigned known; /* channels */
    union ivy_color value;
    uint32_t failures;
};

static struct contents
recall(const struct ivy_context *context, const struct ivy_surface *surface)
{
    const struct ivy_resource *resource = surface->resource;

    if (!remembers_clears(context, surface) || resource->cleared.format != surface_format(surface) ||
        resource->cleared.failures != context->failures)
        return (struct contents){ .failures = context->failures };
    return (struct contents){ resource->cleared.channels, resource->cleared.value, context->failures };
}

/* False if the clear would change nothing. */
static bool
apply_clear(struct contents *contents, unsigned channels, const union ivy_color *value, bool covered)
{
    unsigned changed = channels & ~contents->known;

    foreach_bit (c, channels) {
        changed |= (contents->value.u[c] != value->u[c]) << c;
        contents->value.u[c] = value->u[c];
    }
    contents->known = covered ? contents->known | channels : contents->known & ~changed;
    return changed;
}

static void
remember(const struct ivy_context *context, const struct ivy_surface *surface, const struct contents *contents)
{
    struct ivy_resource *resource = surface->resource;

    if (!resource || !remembers_clears(context, surface)) {
        note_channels_written(resource, ALL_CHANNELS);
        return;
    }
    resource->cleared.channels = contents->known;
    resource->cleared.format = surface_format(surface);
    resource->cleared.value = contents->value;
    resource->cleared.failures = contents->failures;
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
draw_color(struct ivy_context *context, struct rect rect, const struct ivy_surface *surface,
           const union ivy_color *color)
{
    enum ivy_format format = surface_format(surface);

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
clear_color(struct ivy_context *context, struct rect rect, const struct ivy_surface *surface, unsigned channels,
            const union ivy_color *color)
{
    struct contents contents = recall(context, surface);
    bool covered = covers(&rect, surface);
    unsigned stored = 0;

    for (unsigned c = 0; c < 4; c++)
        stored |= (format_component_bits(surface_format(surface), c) > 0) << c;
    if (!apply_clear(&contents, channels & stored, color, covered))
        return;

    /* A masked channel whose value is known may as well be written, which allows a fast clear. */
    rect.unwritten_channels = stored & ~channels & ~contents.known;
    if (rect.unwritten_channels || !covered || !fast_clear_color(context, surface, &contents.value))
        draw_color(context, rect, surface, &contents.value);
    remember(context, surface, &contents);
}

static void
draw_depth_stencil(struct ivy_context *context, struct rect rect, struct ivy_surface depth, struct ivy_surface stencil,
                   const struct ivy_clear *clear)
{
    bool covered = depth.resource && covers(&rect, &depth);
    bool is_large = depth.resource && (rect.x1 - rect.x0) * (rect.y1 - rect.y0) > SMALL_PICTURE;

    if (covered || is_large)
        offer_hiz(&depth);
    if (covered && has_hiz(&depth) && fast_clear_depth(context, &depth, clear->depth))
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

/* The surface, or none if it needs no clear. */
static struct ivy_surface
surface_to_clear(const struct ivy_context *context, const struct ivy_surface *surface, uint32_t value, bool covered,
                 struct contents *contents)
{
    *contents = recall(context, surface);
    return apply_clear(contents, 1, &(union ivy_color){ .u = { value } }, covered) ? *surface
                                                                                   : (struct ivy_surface){ 0 };
}

static void
clear_depth_stencil(struct ivy_context *context, struct rect rect, const struct ivy_clear *clear)
{
    const struct ivy_framebuffer *bound = &context->framebuffer;
    struct ivy_surface depth = { 0 }, stencil = { 0 };
    struct contents depths = { 0 }, stencils = { 0 };

    if (clear->clear_depth && bound->depth.resource)
        depth =
            surface_to_clear(context, &bound->depth, float_bits(clear->depth), covers(&rect, &bound->depth), &depths);
    if (clear->stencil_mask && bound->stencil.resource)
        stencil = surface_to_clear(context, &bound->stencil, clear->stencil,
                                   clear->stencil_mask == 0xff && covers(&rect, &bound->stencil), &stencils);
    draw_depth_stencil(context, rect, depth, stencil, clear);
    remember(context, &depth, &depths);
    remember(context, &stencil, &stencils);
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
