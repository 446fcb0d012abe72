/* Textures that are given storage and no texels: glTexStorage, multisample textures and buffer textures. */
#include "gl/texture/arguments.h"

/* Level 0 of the texture that a whole target, or its proxy, names. */
static bool
find_texture(struct gl_context *ctx, GLenum target, unsigned dimensions, bool multisample, struct gl_level *found)
{
    struct gl_target_use use;
    bool known = gl_parse_target(ctx, target, &use) && !use.is_face;
    const struct gl_target_info *info = known ? &gl_targets[use.target] : NULL;

    if (!info || info->is_multisample != multisample ||
        dimensions != (multisample ? 2u + info->is_array : info->dimensions)) {
        gl_bad_enum(ctx, "target", target);
        return false;
    }

    struct gl_texture *texture = gl_texture_for(ctx, &use);
    if (texture)
        *found = (struct gl_level){ texture, .image = &texture->images[0][0] };
    return texture;
}

static bool
check_storage(struct gl_context *ctx, const struct gl_level *where, GLsizei levels, struct gl_image *shape,
              struct gl_extent size)
{
    struct gl_texture *texture = where->texture;

    if (!shape->format || shape->format->flags & GL_FORMAT_UNSIZED || shape->format->name == GL_ETC1_RGB8_OES)
        return gl_bad_enum(ctx, "internal format", shape->internal_format);
    if (levels < 1 || size.width < 1 || size.height < 1 || size.depth < 1)
        return gl_error(ctx, GL_INVALID_VALUE, "the sizes and the number of levels must be at least 1");
    if (!texture->is_proxy && !texture->object.name)
        return gl_error(ctx, GL_INVALID_OPERATION, "the default texture cannot be made immutable");
    if (texture->is_proxy)
        gl_texture_release_images(ctx, texture);
    if (!gl_check_shape(ctx, where, shape, size, 0))
        return false;
    return (unsigned)levels <= gl_full_level_count(texture->target, shape) ||
           gl_error(ctx, GL_INVALID_OPERATION, "a texture of this size cannot have %d levels", levels);
}

static void
make_storage(struct gl_context *ctx, unsigned dimensions, GLenum target, GLsizei levels, GLenum internal_format,
             struct gl_extent size)
{
    struct gl_image shape = { gl_texture_format(ctx, internal_format), internal_format };
    struct gl_level where;

    if (!find_texture(ctx, target, dimensions, false, &where) || !check_storage(ctx, &where, levels, &shape, size))
        return;

    struct gl_texture *texture = where.texture;
    gl_texture_release_images(ctx, texture);
    for (unsigned face = 0; face < gl_face_count(texture); face++)
        texture->images[face][0] = shape;
    if (gl_texture_extend(ctx, texture, 0, levels - 1))
        texture->immutable_levels = levels;
}

void
gl_TexStorage1D(struct gl_context *ctx, GLenum target, GLsizei levels, GLenum internal_format, GLsizei width)
{
    make_storage(ctx, 1, target, levels, internal_format, (struct gl_extent){ width, 1, 1 });
}

void
gl_TexStorage2D(struct gl_context *ctx, GLenum target, GLsizei levels, GLenum internal_format, GLsizei width,
                GLsizei height)
{
    make_storage(ctx, 2, target, levels, internal_format, (struct gl_extent){ width, height, 1 });
}

void
gl_TexStorage3D(struct gl_context *ctx, GLenum target, GLsizei levels, GLenum internal_format, GLsizei width,
                GLsizei height, GLsizei depth)
{
    make_storage(ctx, 3, target, levels, internal_format, (struct gl_extent){ width, height, depth });
}

struct sampling {
    GLsizei count;
    bool fixed_locations;
};

static void
make_multisampled(struct gl_context *ctx, unsigned dimensions, GLenum target, struct sampling samples,
                  GLenum internal_format, struct gl_extent size, bool immutable)
{
    struct gl_image shape = { gl_find_format(ctx->api, internal_format), internal_format };
    struct gl_level where;

    if (!find_texture(ctx, target, dimensions, true, &where))
        return;
    if (samples.count < 1) {
        gl_error(ctx, GL_INVALID_VALUE, "the number of samples must be at least 1");
        return;
    }
    if (!shape.format || !gl_format_is_renderable(ctx, shape.format) || !gl_sample_limit(ctx->screen, shape.format)) {
        gl_bad_enum(ctx, "internal format", internal_format);
        return;
    }

    shape.samples = gl_choose_samples(ctx->screen, gl_choose_storage(ctx->screen, shape.format), samples.count);
    shape.fixed_sample_locations = samples.fixed_locations;
    if (!shape.samples && where.texture->is_proxy)
        gl_image_release(where.image);
    else if (!shape.samples)
        gl_error(ctx, GL_INVALID_OPERATION, "%s cannot have %d samples", gl_enum_name(internal_format), samples.count);
    else if (immutable ? check_storage(ctx, &where, 1, &shape, size) : gl_check_shape(ctx, &where, &shape, size, 0))
        where.texture->immutable_levels = gl_texture_define(ctx, where.texture, 0, 0, &shape) && immutable;
}

void
gl_TexImage2DMultisample(struct gl_context *ctx, GLenum target, GLsizei samples, GLenum internal_format, GLsizei width,
                         GLsizei height, GLboolean fixed_locations)
{
    make_multisampled(ctx, 2, target, (struct sampling){ samples, fixed_locations }, internal_format,
                      (struct gl_extent){ width, height, 1 }, false);
}

void
gl_TexImage3DMultisample(struct gl_context *ctx, GLenum target, GLsizei samples, GLenum internal_format, GLsizei width,
                         GLsizei height, GLsizei depth, GLboolean fixed_locations)
{
    make_multisampled(ctx, 3, target, (struct sampling){ samples, fixed_locations }, internal_format,
                      (struct gl_extent){ width, height, depth }, false);
}

void
gl_TexStorage2DMultisample(struct gl_context *ctx, GLenum target, GLsizei samples, GLenum internal_format,
                           GLsizei width, GLsizei height, GLboolean fixed_locations)
{
    make_multisampled(ctx, 2, target, (struct sampling){ samples, fixed_locations }, internal_format,
                      (struct gl_extent){ width, height, 1 }, true);
}

void
gl_TexStorage3DMultisample(struct gl_context *ctx, GLenum target, GLsizei samples, GLenum internal_format,
                           GLsizei width, GLsizei height, GLsizei depth, GLboolean fixed_locations)
{
    make_multisampled(ctx, 3, target, (struct sampling){ samples, fixed_locations }, internal_format,
                      (struct gl_extent){ width, height, depth }, true);
}

void
gl_TexBuffer(struct gl_context *ctx, GLenum target, GLenum internal_format, GLuint name)
{
    const struct gl_format *format = gl_find_format(ctx->api, internal_format);
    struct gl_buffer *buffer = gl_lookup(&ctx->shared->buffers, name);
    struct gl_texture *texture = ctx->texture.units[ctx->texture.active].textures[SAMPLER_BUFFER];

    if (target != GL_TEXTURE_BUFFER) {
        gl_bad_enum(ctx, "target", target);
    } else if (!format || !(format->flags & GL_FORMAT_BUFFER)) {
        gl_bad_enum(ctx, "internal format", internal_format);
    } else if (name && !buffer) {
        gl_error(ctx, GL_INVALID_OPERATION, "%u is not a buffer", name);
    } else {
        gl_reference(ctx, &texture->buffer, buffer);
        texture->images[0][0] = (struct gl_image){ format, internal_format };
        gl_texture_changed(ctx, texture);
    }
}
