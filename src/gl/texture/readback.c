/* glGetTexImage and glGetCompressedTexImage (OpenGL 3.3, section 6.1.4). */
#include "gl/texture/arguments.h"

/* Luminance and intensity come back as red alone. */
static const uint8_t *
returned_swizzle(GLenum base)
{
    static const uint8_t red_alpha[4] = { IVY_SWIZZLE_R, IVY_SWIZZLE_0, IVY_SWIZZLE_0, IVY_SWIZZLE_A };

    if (base == GL_LUMINANCE_ALPHA)
        return red_alpha;
    return gl_base_swizzle(base == GL_LUMINANCE || base == GL_INTENSITY ? GL_RED : base);
}

static void
read_image(struct gl_context *ctx, const struct gl_level *where, struct ivy_box box, struct gl_pixels to)
{
    struct gl_pixels from;

    if (to.data && gl_to_pipe_box(where, &box, &to) && gl_image_load(ctx, where->image, &box, &from)) {
        gl_convert_pixels(ctx, &to, &from, gl_box_extent(&box), 0, returned_swizzle(where->image->format->base));
        gl_pixels_close(ctx, &from);
    }
}

static void
get_image(struct gl_context *ctx, GLenum target, GLint level, GLenum format, GLenum type, size_t room, void *pointer)
{
    struct gl_level where;
    struct gl_pixels to;

    if (!gl_find_level(ctx, target, level, 0, 0, &where) || !gl_pixels_check(ctx, &to, format, type))
        return;
    if (format == GL_COLOR_INDEX || format == GL_STENCIL_INDEX) {
        gl_bad_enum(ctx, "format", format);
        return;
    }
    if (!where.image->format || !gl_check_pixel_kind(ctx, where.image->format, &to))
        return;

    enum sampler_target kind = where.texture->target;
    struct ivy_box box = gl_whole_box(kind, where.image);
    if (to.aspects & ~gl_aspects_of(where.image->storage)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the texture has no stencil");
    } else if (gl_open_pack(ctx, &to, gl_targets[kind].dimensions, gl_box_extent(&box), pointer, room)) {
        read_image(ctx, &where, box, to);
        gl_pixels_close(ctx, &to);
    }
}

void
gl_GetTexImage(struct gl_context *ctx, GLenum target, GLint level, GLenum format, GLenum type, void *pixels)
{
    get_image(ctx, target, level, format, type, SIZE_MAX, pixels);
}

void
gl_GetnTexImageARB(struct gl_context *ctx, GLenum target, GLint level, GLenum format, GLenum type, GLsizei room,
                   void *pixels)
{
    get_image(ctx, target, level, format, type, MAX(room, 0), pixels);
}

void
gl_GetnCompressedTexImageARB(struct gl_context *ctx, GLenum target, GLint level, GLsizei room, void *pointer)
{
    struct gl_level where;
    struct gl_pixels to;
    if (!gl_find_level(ctx, target, level, 0, 0, &where))
        return;

    const struct gl_image *image = where.image;
    if (!image->format || !format_is_compressed(image->format->ideal)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the image is not compressed");
        return;
    }

    size_t size = gl_blocks_size(image->format->ideal, image->width, image->height, image->depth);
    if (gl_open_bytes(ctx, &to, true, size, pointer, MAX(room, 0)) && to.data) {
        gl_image_load_blocks(ctx, image, to.data);
        gl_pixels_close(ctx, &to);
    }
}

void
gl_GetCompressedTexImage(struct gl_context *ctx, GLenum target, GLint level, void *pointer)
{
    gl_GetnCompressedTexImageARB(ctx, target, level, INT32_MAX, pointer);
}
