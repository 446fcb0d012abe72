/* glTexImage and glTexSubImage. */
#include "gl/texture/arguments.h"
#include "gl/object_calls.h"

struct client_image {
    unsigned dimensions;
    GLenum format, type;
    const void *pointer;
};

/* ES names the few conversions that it has. NULL after raising an error. */
static const struct gl_format *
es_format(struct gl_context *ctx, GLenum internal_format, const struct client_image *client)
{
    const struct gl_format *format = gl_es_effective_format(internal_format, client->format, client->type);
    const struct gl_format *named = gl_find_format(gl_texture_apis(ctx), internal_format);
    bool known = gl_es_knows_format(client->format) && gl_es_knows_type(client->type);

    if (format)
        return format;
    /* EXT_texture_compression_s3tc and _rgtc let the driver compress. */
    if (known && named && format_is_compressed(named->ideal))
        return named;
    if (!gl_es_knows_format(client->format))
        gl_bad_enum(ctx, "format", client->format);
    else if (!gl_es_knows_type(client->type))
        gl_bad_enum(ctx, "type", client->type);
    else
        gl_error(ctx, GL_INVALID_OPERATION, "%s cannot be made from %s and %s", gl_enum_name(internal_format),
                 gl_enum_name(client->format), gl_enum_name(client->type));
    return NULL;
}

static bool
check_client(struct gl_context *ctx, const struct gl_format *format, const struct client_image *client,
             struct gl_pixels *pixels)
{
    if (!gl_pixels_check(ctx, pixels, client->format, client->type) || !gl_check_pixel_kind(ctx, format, pixels))
        return false;
    return !gl_format_lacks_encoder(format) ||
           gl_error(ctx, GL_INVALID_OPERATION, "%s takes only compressed data", gl_enum_name(format->name));
}

static void
store(struct gl_context *ctx, const struct gl_level *where, struct ivy_box whole, struct gl_pixels layers)
{
    for (GLsizei i = 0; layers.data && i < gl_part_count(where, &whole); i++, gl_pixels_skip(&layers, 0, 0, 1)) {
        struct ivy_box box = whole;
        struct gl_pixels pixels = layers;
        struct gl_level part = gl_part(where, i, &box);

        if (gl_to_pipe_box(&part, &box, &pixels))
            gl_image_store(ctx, part.image, &box, &pixels, GL_STEP_TRANSFER);
    }
    gl_texture_level_written(ctx, where->texture, where->level);
}

/* OpenGL 1.0 gave a number of components. */
static GLenum
named_format(const struct gl_context *ctx, GLenum internal_format)
{
    static const GLenum by_count[] = { 0, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RGB, GL_RGBA };

    return ctx->api == GL_API_COMPAT && internal_format <= 4 ? by_count[internal_format] : internal_format;
}

static void
define_image(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLenum internal_format,
             struct gl_extent size, GLint border, struct client_image client)
{
    struct gl_image shape = { gl_texture_format(ctx, named_format(ctx, internal_format)), internal_format };
    struct gl_level where;
    struct gl_pixels pixels;

    if (!gl_find_level(ctx, ref, level, client.dimensions, GL_TAKES_PROXY, &where))
        return;
    if (!shape.format || (gl_is_es(ctx) && gl_format_lacks_encoder(shape.format))) {
        gl_error(ctx, GL_INVALID_VALUE, "%s is not an internal format for plain pixels", gl_enum_name(internal_format));
        return;
    }
    if (ctx->api == GL_API_ES)
        shape.format = es_format(ctx, internal_format, &client);
    if (!shape.format || !check_client(ctx, shape.format, &client, &pixels) ||
        !gl_check_shape(ctx, &where, &shape, size, border))
        return;

    if (where.texture->is_proxy) {
        *where.image = shape;
    } else if (gl_open_unpack(ctx, &pixels, client.dimensions, size, client.pointer)) {
        if (gl_texture_define(ctx, where.texture, where.face, where.level, &shape))
            store(ctx, &where, gl_whole_box(where.texture->target, &shape), pixels);
        gl_pixels_close(ctx, &pixels);
    }
}

static void
replace_box(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, struct ivy_box box,
            struct client_image client)
{
    struct gl_level where;
    struct gl_pixels pixels;

    if (!gl_find_level(ctx, ref, level, client.dimensions, GL_TAKES_CUBE, &where) || !gl_check_box(ctx, &where, &box))
        return;

    const struct gl_image *image = where.image;
    if (ctx->api == GL_API_ES && !gl_es_effective_format(image->format->name, client.format, client.type) &&
        !es_format(ctx, image->internal_format, &client))
        return;
    if (check_client(ctx, image->format, &client, &pixels) &&
        gl_open_unpack(ctx, &pixels, client.dimensions, gl_box_extent(&box), client.pointer)) {
        store(ctx, &where, box, pixels);
        gl_pixels_close(ctx, &pixels);
    }
}

void
gl_do_TexImage1D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLint internal_format, GLsizei width,
                 GLint border, GLenum format, GLenum type, const void *pixels)
{
    define_image(ctx, ref, level, internal_format, (struct gl_extent){ width, 1, 1 }, border,
                 (struct client_image){ 1, format, type, pixels });
}

void
gl_do_TexImage2D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLint internal_format, GLsizei width,
                 GLsizei height, GLint border, GLenum format, GLenum type, const void *pixels)
{
    define_image(ctx, ref, level, internal_format, (struct gl_extent){ width, height, 1 }, border,
                 (struct client_image){ 2, format, type, pixels });
}

void
gl_do_TexImage3D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLint internal_format, GLsizei width,
                 GLsizei height, GLsizei depth, GLint border, GLenum format, GLenum type, const void *pixels)
{
    define_image(ctx, ref, level, internal_format, (struct gl_extent){ width, height, depth }, border,
                 (struct client_image){ 3, format, type, pixels });
}

void
gl_do_TexSubImage1D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLint x, GLsizei width,
                    GLenum format, GLenum type, const void *pixels)
{
    replace_box(ctx, ref, level, (struct ivy_box){ x, 0, 0, width, 1, 1 },
                (struct client_image){ 1, format, type, pixels });
}

void
gl_do_TexSubImage2D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLint x, GLint y, GLsizei width,
                    GLsizei height, GLenum format, GLenum type, const void *pixels)
{
    replace_box(ctx, ref, level, (struct ivy_box){ x, y, 0, width, height, 1 },
                (struct client_image){ 2, format, type, pixels });
}

void
gl_do_TexSubImage3D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLint x, GLint y, GLint z,
                    GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum type, const void *pixels)
{
    replace_box(ctx, ref, level, (struct ivy_box){ x, y, z, width, height, depth },
                (struct client_image){ 3, format, type, pixels });
}
