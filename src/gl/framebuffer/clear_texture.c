/* glClearTexImage and glClearTexSubImage: the GPU's clear where it can draw to the texture, else a fill by the CPU. */
#include "gl/framebuffer/framebuffer.h"
#include "gl/texture/arguments.h"

static bool
find_level(struct gl_context *ctx, GLuint name, GLint level, struct gl_level *where)
{
    struct gl_texture_ref ref = gl_named_texture(ctx, name);

    if (!ref.texture || !gl_find_level(ctx, ref, level, 0, GL_TAKES_OPAQUE | GL_TAKES_CUBE, where))
        return false;
    if (ref.texture->target == SAMPLER_BUFFER || !where->image->format ||
        format_is_compressed(where->image->format->ideal) || where->image->format->flags & GL_FORMAT_GENERIC)
        return gl_error(ctx, GL_INVALID_OPERATION, "the image is a buffer's, undefined or compressed");
    return gl_check_faces(ctx, where);
}

/* Converts the application's one pixel, or with NULL zeros, to a texel as the image stores it. */
static bool
make_texel(struct gl_context *ctx, void *texel, const struct gl_image *image, GLenum format, GLenum type,
           const void *data)
{
    static const union ivy_color zeros;
    struct gl_pixels from, to;

    if (format == GL_DEPTH_STENCIL && image->format->base != GL_DEPTH_STENCIL)
        return gl_error(ctx, GL_INVALID_OPERATION, "the texture does not hold depth and stencil");
    if (!gl_pixels_check(ctx, &from, format, type) || !gl_check_pixel_kind(ctx, image->format, &from))
        return false;
    gl_pixels_describe_storage(&to, image->storage);
    if (from.aspects != to.aspects || format == GL_COLOR_INDEX)
        return gl_error(ctx, GL_INVALID_OPERATION, "%s does not suit the texture", gl_enum_name(format));
    if (!data)
        from = to;
    from.data = (uint8_t *)(data ? data : &zeros);
    to.data = texel;
    gl_convert_pixels(ctx, &to, &from, (struct gl_extent){ 1, 1, 1 }, to.aspects & IVY_ASPECT_DEPTH ? GL_STEP_CLAMP : 0,
                      gl_base_swizzle(image->format->base));
    return true;
}

static void
clear_on_gpu(struct gl_context *ctx, struct gl_image *image, const struct ivy_box *box, const void *texel)
{
    const struct format_desc *desc = format_desc(format_linear(image->storage));
    struct ivy_surface surface = gl_pipe_surface(&(struct gl_surface){ image, box->z, box->depth }, false);
    struct ivy_framebuffer framebuffer = { image->width, image->height, image->samples, box->depth };
    struct ivy_clear clear = { .rect = &(struct ivy_rect){ box->x, box->y, box->width, box->height },
                               .unconditional = true };

    if (desc->depth_bits) {
        framebuffer.depth = surface;
        clear.clear_depth = true;
        format_unpack_depth(desc, &clear.depth, texel, 1);
    }
    if (desc->stencil_bits) {
        framebuffer.stencil = surface;
        clear.stencil_mask = UINT8_MAX;
        format_unpack_stencil(desc, &clear.stencil, texel, 1);
    }
    if (gl_format_is_color(image->format)) {
        framebuffer.colors[framebuffer.color_count++] = surface;
        clear.color_masks[0] = 0xf;
        format_unpack(desc, &clear.color, texel, 1);
    }
    ivy_set_framebuffer(ctx->pipe, &framebuffer);
    ivy_clear(ctx->pipe, &clear);
    ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
}

static void
clear_on_cpu(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box, const void *texel)
{
    struct gl_pixels stored;

    if (gl_image_map(ctx, image, box, IVY_MAP_WRITE | IVY_MAP_DISCARD_RANGE, &stored)) {
        gl_repeat_bytes(stored.data, stored.layer_stride * box->depth, texel, stored.desc.bytes);
        gl_pixels_close(ctx, &stored);
    }
}

static void
clear_box(struct gl_context *ctx, const struct gl_level *where, struct ivy_box whole, GLenum format, GLenum type,
          const void *data)
{
    union ivy_color texel = { 0 };

    if (!make_texel(ctx, &texel, where->image, format, type, data))
        return;
    for (GLsizei i = 0; i < gl_part_count(where, &whole); i++) {
        struct ivy_box box = whole;
        struct gl_level part = gl_part(where, i, &box);

        if (!gl_to_pipe_box(&part, &box, NULL))
            continue;
        if (ivy_format_supported(ctx->screen, part.image->storage, IVY_USE_RENDER, part.image->samples))
            clear_on_gpu(ctx, part.image, &box, &texel);
        else
            clear_on_cpu(ctx, part.image, &box, &texel);
    }
}

void
gl_ClearTexImage(struct gl_context *ctx, GLuint name, GLint level, GLenum format, GLenum type, const void *data)
{
    struct gl_level where;

    if (find_level(ctx, name, level, &where))
        clear_box(ctx, &where, gl_level_box(&where), format, type, data);
}

void
gl_ClearTexSubImage(struct gl_context *ctx, GLuint name, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                    GLsizei height, GLsizei depth, GLenum format, GLenum type, const void *data)
{
    struct ivy_box box = { x, y, z, width, height, depth };
    struct gl_level where;

    if (!find_level(ctx, name, level, &where))
        return;

    struct ivy_box whole = gl_level_box(&where);

    if (width < 0 || height < 0 || depth < 0)
        gl_error(ctx, GL_INVALID_VALUE, "a size is negative");
    else if (gl_box_is_inside(&box, &whole))
        clear_box(ctx, &where, box, format, type, data);
    else
        gl_error(ctx, GL_INVALID_OPERATION, "the region does not lie inside the image");
}
