/* HiZ and fast clears: clearing only a side buffer, and the resolves that bring the surface up to date from it.
 *
 * HiZ and a single-sampled MCS are added when a surface is first cleared, so textures never pay for them.
 */
#include <math.h>

#include "driver/context.h"
#include "driver/blit/rect.h"
#include "util/debug.h"

static void
set_state(struct ivy_resource *resource, enum aux_state state)
{
    resource->aux.state = state;
    storage_changed(resource);
}

static uint64_t
open_batch(const struct ivy_context *context)
{
    return (uint64_t)context->id << 32 | context->batch_number;
}

static bool
hiz_operation(struct ivy_context *context, struct ivy_resource *resource, enum rect_mode mode, uint64_t slices)
{
    const struct ivy_resource_desc *desc = &resource->desc;

    foreach_bit (slice, slices) {
        uint32_t level = slice / desc->depth;
        struct rect rect = {
            .mode = mode,
            .x1 = ALIGN_UP(minify(desc->width, level), 8), /* W34 */
            .y1 = ALIGN_UP(minify(desc->height, level), 4),
            .samples = desc->samples,
            .depth = { .resource = resource, .level = level, .first_layer = slice % desc->depth, .layers = 1 }
        };

        if (!draw_rect(context, &rect))
            return false;
    }
    return true;
}

/* One pixel of the rectangle stands for `scale` of the surface; a clear covers them in pairs. */
static bool
mcs_operation(struct ivy_context *context, const struct ivy_surface *surface, enum rect_mode mode,
              struct hw_point scale)
{
    const struct ivy_resource_desc *desc = &surface->resource->desc;
    unsigned group = mode == RECT_FAST_CLEAR ? 2 : 1;
    struct rect rect = {
        .mode = mode,
        .x1 = DIV_ROUND_UP(desc->width, scale.x * group) * group,
        .y1 = DIV_ROUND_UP(desc->height, scale.y * group) * group,
        .samples = desc->samples,
        .target = target_image(surface, format_for_rendering(format_linear(desc->format))),
        .key.replicate = true,
        .uniforms.color.u = { ~0u, ~0u, ~0u, ~0u }, /* these bits are what a clear writes to the MCS */
    };

    return draw_rect(context, &rect);
}

static bool
draw_resolve(struct ivy_context *context, struct ivy_resource *resource)
{
    const struct hw_shape *shape = &resource->layout.shape;

    if (format_has_depth(resource->desc.format))
        return hiz_operation(context, resource, RECT_DEPTH_RESOLVE, resource->aux.pending_slices);
    return mcs_operation(context, &(struct ivy_surface){ .resource = resource }, RECT_COLOR_RESOLVE,
                         hw_resolve_scale(shape->tiling, shape->block_bytes));
}

/* Any context, even one yet to be made, may read a picture that was submitted. Only one of them may resolve it, and
 * the rest will trust the new state, so the resolve must be submitted first. A picture that the open batch has
 * cleared is nobody else's to read. */
static void
publish_resolve(struct ivy_context *context, struct ivy_resource *resource)
{
    if (resource->aux.private_to != open_batch(context))
        flush_batch(context);
    resource->aux.private_to = open_batch(context);
}

void
reconcile(struct ivy_context *context, struct ivy_resource *resource)
{
    if (resource->copied_stencil) {
        refresh_stencil_copy(context, resource);
        return;
    }
    pthread_mutex_lock(&context->screen->storage_lock);
    if (resource->aux.state == AUX_PENDING && draw_resolve(context, resource)) {
        publish_resolve(context, resource);
        resource->aux.pending_slices = 0;
        set_state(resource, AUX_AGREES);
    }
    pthread_mutex_unlock(&context->screen->storage_lock);
}

void
abandon_picture(struct ivy_context *context, const struct ivy_surface *surface)
{
    struct ivy_resource *resource = surface->resource;

    if (surface->level || surface->first_layer >= MOST_HIZ_SLICES || !resource->aux.bo ||
        resource->aux.state != AUX_PENDING)
        return;
    pthread_mutex_lock(&context->screen->storage_lock);
    resource->aux.pending_slices &= ~BIT64(surface->first_layer);
    if (!resource->aux.pending_slices)
        set_state(resource, AUX_AGREES);
    pthread_mutex_unlock(&context->screen->storage_lock);
}

void
before_plain_write(struct ivy_context *context, struct ivy_resource *resource)
{
    resolve(context, resource);
    note_channels_written(resource, ALL_CHANNELS);
    note_stencil_written(stencil_of(resource));
    if (resource->aux.bo && format_has_depth(resource->desc.format)) {
        resource->aux.stale_slices = UINT64_MAX;
        storage_changed(resource);
    }
}

/* What is pending in an MCS is a colour of level 0, whose bits depend on the format. */
void
prepare_color(struct ivy_context *context, const struct ivy_surface *surface)
{
    if (surface->resource->aux.state == AUX_PENDING && (surface->level || reinterprets(surface)))
        resolve(context, surface->resource);
}

void
prepare_depth(struct ivy_context *context, const struct ivy_surface *surface)
{
    struct ivy_resource *resource = surface->resource;

    if (!has_hiz(surface) || !(resource->aux.stale_slices & hiz_slices(surface)))
        return;
    pthread_mutex_lock(&context->screen->storage_lock);
    if (hiz_operation(context, resource, RECT_HIZ_RESOLVE, resource->aux.stale_slices & hiz_slices(surface))) {
        publish_resolve(context, resource);
        resource->aux.stale_slices &= ~hiz_slices(surface);
        storage_changed(resource);
    }
    pthread_mutex_unlock(&context->screen->storage_lock);
}

void
ivy_resolve_for_sharing(struct ivy_context *context, struct ivy_resource *resource)
{
    resolve(context, resource);
}

void
resolve_cleared_shared(struct ivy_context *context)
{
    if (context->cleared_shared)
        resolve(context, context->cleared_shared);
    ASSIGN(context->cleared_shared, NULL);
}

/* An operation covers whole blocks (W34), which in a later level could reach the next. For level 0 it rounds the
 * surface's size up instead, which must not move the layers: they lie apart by the heights of levels 0 and 1. */
static bool
suits_hiz(const struct ivy_surface *surface)
{
    const struct ivy_resource_desc *desc = &surface->resource->desc;

    if ((surface->level + 1) * desc->depth > MOST_HIZ_SLICES)
        return false;
    if (surface->level)
        return minify(desc->width, surface->level) % 8 == 0 && minify(desc->height, surface->level) % 4 == 0;
    return desc->depth == 1 || (desc->samples > 1 ? desc->height % 4 == 0 : desc->height % 8 != 1);
}

void
offer_hiz(const struct ivy_surface *surface)
{
    if (!has_hiz(surface) && suits_hiz(surface) && !debug_enabled(DEBUG_NOHIZ) && add_aux_buffer(surface->resource))
        surface->resource->aux.hiz_levels |= BIT(surface->level);
}

bool
fast_clear_depth(struct ivy_context *context, const struct ivy_surface *surface, float depth)
{
    struct ivy_resource *resource = surface->resource;
    unsigned bits = format_desc(resource->desc.format)->depth_bits;
    uint32_t value = bits == 32 ? float_bits(depth) : lrint(CLAMP(depth, 0.0, 1.0) * BIT_MASK(bits));

    /* All slices share the value, so the others must first let go of the old one. */
    if (value != resource->aux.clear_value && ~resource->aux.stale_slices & ~hiz_slices(surface))
        before_plain_write(context, resource);
    if (!(resource->aux.pending_slices & ~hiz_slices(surface)))
        resource->aux.private_to = open_batch(context);
    resource->aux.clear_value = value;
    resource->aux.stale_slices &= ~hiz_slices(surface);
    note_hiz_written(surface);
    storage_changed(resource);
    return hiz_operation(context, resource, RECT_HIZ_CLEAR, hiz_slices(surface));
}

/* The colour as the surface state has it, a bit for each channel; negative unless each is 0 or 1. */
static int
clear_bits(enum ivy_format format, const union ivy_color *color)
{
    int bits = 0;

    for (unsigned c = 0; c < 4; c++) {
        float value = format_component_bits(format, c) ? color->f[c] : c == 3;

        if (format_desc(format)->type == FORMAT_UNORM)
            value = CLAMP(value, 0, 1);
        if (float_bits(value) != 0 && value != 1)
            return -1;
        bits |= (value == 1) << (3 - c);
    }
    return bits;
}

/* The chip has no MCS for mipmaps, but a render target's state cannot tell level 0 from a surface that has no other.
 * Levels are padded to four rows, so a resolve's last blocks end before level 1 begins. */
static bool
suits_single_sampled_mcs(const struct ivy_surface *surface)
{
    const struct ivy_resource *resource = surface->resource;
    const struct hw_shape *shape = &resource->layout.shape;

    return resource->desc.target == IVY_TARGET_2D && surface->level == 0 && shape->tiling != HW_TILING_LINEAR &&
           shape->block_bytes >= 4 && shape->width * shape->height > SMALL_PICTURE &&
           (!resource->bo->shared || resource->desc.usage & IVY_USE_SCANOUT);
}

bool
fast_clear_color(struct ivy_context *context, const struct ivy_surface *surface, const union ivy_color *color)
{
    struct ivy_resource *resource = surface->resource;
    const struct hw_shape *shape = &resource->layout.shape;
    int bits = format_is_integer(resource->desc.format) ? -1 : clear_bits(surface_format(surface), color);

    /* Only zeros are the same bits in every format, and cleared samples are never resolved. */
    if (reinterprets(surface) || (bits && shape->samples > 1 && resource->desc.usage & IVY_USE_OTHER_FORMATS))
        return false;

    /* The colour is the whole resource's, so other layers must not be left cleared to another. */
    if (bits < 0 || debug_enabled(DEBUG_NOFASTCLEAR) ||
        (surface->layers < shape->depth && bits != resource->aux.clear_value))
        return false;
    if (shape->samples == 1 && !(suits_single_sampled_mcs(surface) && add_aux_buffer(resource)))
        return false;
    if (resource->desc.usage & (IVY_USE_SHARED | IVY_USE_SCANOUT) && resource != context->cleared_shared) {
        resolve_cleared_shared(context);
        context->cleared_shared = ivy_retain(resource);
    }
    resource->aux.clear_value = bits;
    resource->aux.private_to = open_batch(context);
    set_state(resource, shape->samples == 1 ? AUX_PENDING : AUX_AGREES);

    struct ivy_surface layer = *surface;
    for (layer.layers = 1; layer.first_layer < surface->first_layer + surface->layers; layer.first_layer++)
        mcs_operation(context, &layer, RECT_FAST_CLEAR,
                      hw_fast_clear_scale(shape->tiling, shape->block_bytes, shape->samples));
    return true;
}
