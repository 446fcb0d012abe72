/* Moving pixels into and out of an image's resource. */
#include "gl/texture/image.h"

#include <stdlib.h>

#include "gl/context.h"

void
gl_image_release(struct gl_image *image)
{
    ivy_release(image->resource);
    if (!image->borrows_blocks)
        free(image->blocks);
    *image = (struct gl_image){ 0 };
}

bool
gl_image_wrap(struct gl_image *image, struct ivy_resource *resource, enum ivy_format format, unsigned level,
              unsigned layer)
{
    const struct ivy_resource_desc *desc = ivy_resource_desc(resource);
    struct gl_image wrapped = {
        .storage = format ? format : desc->format,
        .width = minify(desc->width, level),
        .height = minify(desc->height, level),
        .depth = 1,
        .samples = desc->samples > 1 ? desc->samples : 0,
        .fixed_sample_locations = true,
        .is_foreign = true,
        .level = level,
        .layer = layer,
    };

    wrapped.format = gl_format_of_storage(wrapped.storage);
    if (!wrapped.format)
        return false;
    wrapped.internal_format = wrapped.format->name;
    wrapped.resource = ivy_retain(resource);
    gl_image_release(image);
    *image = wrapped;
    return true;
}

struct ivy_surface
gl_image_surface(const struct gl_image *image, unsigned layer)
{
    return (struct ivy_surface){ image->resource, image->storage, image->level, image->layer + layer, 1 };
}

/* In a stand-in with four channels, blending would take the stored alpha for that of luminance or intensity. */
bool
gl_image_can_be_drawn(const struct gl_image *image)
{
    bool grey = image->format->base == GL_LUMINANCE || image->format->base == GL_INTENSITY;

    return image->resource && ivy_resource_desc(image->resource)->usage & IVY_USE_RENDER &&
           (!grey || format_desc(image->storage)->channels == 1 || format_is_integer(image->storage));
}

bool
gl_format_can_be_drawn(const struct ivy_screen *screen, const struct gl_format *format)
{
    return ivy_format_supported(screen, gl_choose_storage(screen, format), IVY_USE_RENDER, 1) &&
           format->base != GL_LUMINANCE && format->base != GL_INTENSITY;
}

unsigned
gl_choose_samples(const struct ivy_screen *screen, enum ivy_format storage, unsigned samples)
{
    for (unsigned count = MAX(samples, 2); count <= GL_SAMPLE_LIMIT; count++) {
        if (is_power_of_two(count) && ivy_format_supported(screen, storage, IVY_USE_RENDER, count))
            return count;
    }
    return 0;
}

unsigned
gl_sample_limit(const struct ivy_screen *screen, const struct gl_format *format)
{
    unsigned count = GL_SAMPLE_LIMIT;

    while (count > 1 && !ivy_format_supported(screen, gl_choose_storage(screen, format), IVY_USE_RENDER, count))
        count /= 2;
    return count > 1 ? count : 0;
}

static struct ivy_box
in_resource(const struct gl_image *image, const struct ivy_box *box)
{
    struct ivy_box moved = *box;
    moved.z += image->layer;
    return moved;
}

bool
gl_image_map(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box, uint32_t flags,
             struct gl_pixels *pixels)
{
    struct ivy_box where = in_resource(image, box);

    gl_pixels_describe_storage(pixels, image->storage);
    pixels->mapping = ivy_map(ctx->pipe, image->resource, image->level, &where, flags);
    if (!pixels->mapping)
        return gl_out_of_memory(ctx);
    pixels->data = pixels->mapping->data;
    pixels->row_stride = pixels->mapping->row_stride;
    pixels->layer_stride = pixels->mapping->layer_stride;
    return true;
}

bool
gl_image_resolve(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box, bool srgb,
                 struct gl_image *resolved)
{
    struct ivy_resource_desc desc = { IVY_TARGET_2D, srgb ? image->storage : format_linear(image->storage), box->width,
                                      box->height, .usage = IVY_USE_RENDER };

    *resolved = (struct gl_image){ image->format, .storage = desc.format,
                                   .resource = ivy_context_create_resource(ctx->pipe, &desc) };
    if (!resolved->resource)
        return gl_out_of_memory(ctx);

    struct ivy_blit blit = { gl_image_surface(image, box->z),
                             gl_image_surface(resolved, 0),
                             box->x,
                             box->y,
                             box->x + box->width,
                             box->y + box->height,
                             .dst_x1 = box->width,
                             .dst_y1 = box->height,
                             .aspects = gl_aspects_of(image->storage) };

    blit.src.format = desc.format;
    ivy_blit(ctx->pipe, &blit);
    return true;
}

static bool
load_resolved(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box, struct gl_pixels *pixels)
{
    struct gl_image resolved;

    if (!gl_image_resolve(ctx, image, box, false, &resolved))
        return false;
    if (!gl_image_map(ctx, &resolved, &(struct ivy_box){ 0, 0, 0, box->width, box->height, 1 }, IVY_MAP_READ, pixels)) {
        ivy_release(resolved.resource);
        return false;
    }
    pixels->resource = resolved.resource;
    return true;
}

bool
gl_image_load(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box, struct gl_pixels *pixels)
{
    if (image->samples)
        return load_resolved(ctx, image, box, pixels);
    return format_is_compressed(image->storage) ? gl_image_decode(ctx, image, box, pixels)
                                                : gl_image_map(ctx, image, box, IVY_MAP_READ, pixels);
}

void
gl_image_write(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box,
               const struct gl_pixels *stored)
{
    struct ivy_box where = in_resource(image, box);

    if (!ivy_write(ctx->pipe, image->resource, image->level, &where, stored->data, stored->row_stride,
                   stored->layer_stride))
        gl_out_of_memory(ctx);
}

void
gl_image_store(struct gl_context *ctx, struct gl_image *image, const struct ivy_box *box,
               const struct gl_pixels *pixels, unsigned steps)
{
    const uint8_t *swizzle = gl_base_swizzle(image->format->base);
    struct gl_pixels stored;

    if (format_is_compressed(image->format->ideal) && !gl_format_lacks_encoder(image->format)) {
        gl_image_encode(ctx, image, box, pixels, steps);
        return;
    }

    steps |= format_has_depth(image->storage) ? GL_STEP_CLAMP : 0;
    gl_pixels_describe_storage(&stored, image->storage);
    if (pixels->row_stride > 0 && gl_conversion_is_copy(ctx, &stored, pixels, steps, swizzle)) {
        gl_image_write(ctx, image, box, pixels);
        return;
    }

    uint32_t old_contents = stored.aspects & ~pixels->aspects ? IVY_MAP_READ : IVY_MAP_DISCARD_RANGE;
    if (gl_image_map(ctx, image, box, IVY_MAP_WRITE | old_contents, &stored)) {
        gl_convert_pixels(ctx, &stored, pixels, gl_box_extent(box), steps, swizzle);
        gl_pixels_close(ctx, &stored);
    }
}
