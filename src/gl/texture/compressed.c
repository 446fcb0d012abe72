/* glCompressedTexImage and glCompressedTexSubImage. */
#include "gl/texture/arguments.h"
#include "gl/object_calls.h"

struct client_blocks {
    unsigned dimensions;
    GLenum format;
    GLsizei size;
    const void *pointer;
};

/* NULL after raising an error. */
static const struct gl_format *
compressed_format(struct gl_context *ctx, GLenum name)
{
    const struct gl_format *format = gl_find_format(gl_texture_apis(ctx), name);

    if (format && format_is_compressed(format->ideal))
        return format;
    if (gl_is_paletted(ctx, name))
        gl_error(ctx, GL_INVALID_OPERATION, "a paletted image can only be replaced whole");
    else
        gl_bad_enum(ctx, "compressed format", name);
    return NULL;
}

static bool
open_blocks(struct gl_context *ctx, struct gl_pixels *blocks, const struct gl_format *format, struct gl_extent extent,
            const struct client_blocks *client)
{
    size_t size = gl_blocks_size(format->ideal, extent.width, extent.height, extent.depth);

    if (client->size >= 0 && (size_t)client->size == size)
        return gl_open_blocks(ctx, blocks, false, client->dimensions, format->ideal, extent, client->pointer, SIZE_MAX);
    gl_error(ctx, GL_INVALID_VALUE, "the image has %zu bytes, not %d", size, client->size);
    return false;
}

static void
store(struct gl_context *ctx, const struct gl_level *where, struct ivy_box whole, struct gl_pixels blocks)
{
    for (GLsizei i = 0; blocks.data && i < gl_part_count(where, &whole); i++, gl_pixels_skip(&blocks, 0, 0, 1)) {
        struct ivy_box box = whole;
        struct gl_level part = gl_part(where, i, &box);

        if (gl_to_pipe_box(&part, &box, NULL))
            gl_image_store_blocks(ctx, part.image, &box, &blocks);
    }
    if (blocks.data)
        gl_texture_level_written(ctx, where->texture, where->level);
}

static void
define_image(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, struct gl_extent size, GLint border,
             struct client_blocks client)
{
    struct gl_level where;
    struct gl_pixels blocks;
    if (!gl_find_level(ctx, ref, level, client.dimensions, GL_TAKES_PROXY, &where))
        return;

    struct gl_image shape = { compressed_format(ctx, client.format), client.format };
    if (!shape.format || !gl_check_shape(ctx, &where, &shape, size, border))
        return;

    if (where.texture->is_proxy) {
        *where.image = shape;
    } else if (open_blocks(ctx, &blocks, shape.format, size, &client)) {
        if (gl_texture_define(ctx, where.texture, where.face, where.level, &shape))
            store(ctx, &where, gl_whole_box(where.texture->target, &shape), blocks);
        gl_pixels_close(ctx, &blocks);
    }
}

static void
replace_box(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, struct ivy_box box,
            struct client_blocks client)
{
    struct gl_level where;
    struct gl_pixels blocks;
    if (!gl_find_level(ctx, ref, level, client.dimensions, GL_TAKES_CUBE, &where))
        return;

    /* ES only asks that it be the image's. */
    const struct gl_format *format = ctx->api == GL_API_ES ? gl_find_format(GL_API_ES, client.format) : NULL;
    format = format ?: compressed_format(ctx, client.format);
    if (!format || !gl_check_target_format(ctx, where.texture->target, format) || !gl_check_box(ctx, &where, &box))
        return;

    if (format != where.image->format || !format_is_compressed(format->ideal)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the image's format is %s", gl_enum_name(where.image->format->name));
    } else if (open_blocks(ctx, &blocks, format, gl_box_extent(&box), &client)) {
        store(ctx, &where, box, blocks);
        gl_pixels_close(ctx, &blocks);
    }
}

void
gl_do_CompressedTexImage1D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLenum format, GLsizei width,
                           GLint border, GLsizei size, const void *data)
{
    define_image(ctx, ref, level, (struct gl_extent){ width, 1, 1 }, border,
                 (struct client_blocks){ 1, format, size, data });
}

void
gl_do_CompressedTexImage2D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLenum format, GLsizei width,
                           GLsizei height, GLint border, GLsizei size, const void *data)
{
    if (gl_is_paletted(ctx, format))
        gl_define_paletted(ctx, ref, level, format, width, height, border, size, data);
    else
        define_image(ctx, ref, level, (struct gl_extent){ width, height, 1 }, border,
                     (struct client_blocks){ 2, format, size, data });
}

void
gl_do_CompressedTexImage3D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLenum format, GLsizei width,
                           GLsizei height, GLsizei depth, GLint border, GLsizei size, const void *data)
{
    define_image(ctx, ref, level, (struct gl_extent){ width, height, depth }, border,
                 (struct client_blocks){ 3, format, size, data });
}

void
gl_do_CompressedTexSubImage1D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLint x, GLsizei width,
                              GLenum format, GLsizei size, const void *data)
{
    replace_box(ctx, ref, level, (struct ivy_box){ x, 0, 0, width, 1, 1 },
                (struct client_blocks){ 1, format, size, data });
}

void
gl_do_CompressedTexSubImage2D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLint x, GLint y,
                              GLsizei width, GLsizei height, GLenum format, GLsizei size, const void *data)
{
    replace_box(ctx, ref, level, (struct ivy_box){ x, y, 0, width, height, 1 },
                (struct client_blocks){ 2, format, size, data });
}

void
gl_do_CompressedTexSubImage3D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLint x, GLint y, GLint z,
                              GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLsizei size,
                              const void *data)
{
    replace_box(ctx, ref, level, (struct ivy_box){ x, y, z, width, height, depth },
                (struct client_blocks){ 3, format, size, data });
}
