/* Textures that are given storage and no texels: glTexStorage and multisample textures. */
#include "gl/texture/arguments.h"
#include "gl/object_calls.h"

/* Level 0 of a whole texture, or of a proxy. */
static bool
find_texture(struct gl_context *ctx, struct gl_texture_ref ref, unsigned dimensions, bool multisample,
             struct gl_level *found)
{
    const struct gl_target_info *info = &gl_targets[ref.texture->target];

    *found = (struct gl_level){ ref.texture, .image = &ref.texture->images[0][0] };
    return (!ref.is_face && info->is_multisample == multisample &&
            dimensions == (multisample ? 2u + info->is_array : info->dimensions)) ||
           gl_refuse_texture(ctx, ref);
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
make_storage(struct gl_context *ctx, unsigned dimensions, struct gl_texture_ref ref, GLsizei levels,
             GLenum internal_format, struct gl_extent size)
{
    struct gl_image shape = { gl_texture_format(ctx, internal_format), internal_format };
    struct gl_level where;

    if (!find_texture(ctx, ref, dimensions, false, &where) || !check_storage(ctx, &where, levels, &shape, size))
        return;

    struct gl_texture *texture = where.texture;
    gl_texture_release_images(ctx, texture);
    for (unsigned face = 0; face < gl_face_count(texture); face++)
        texture->images[face][0] = shape;
    if (gl_texture_extend(ctx, texture, 0, levels - 1))
        texture->immutable_levels = levels;
}

void
gl_do_TexStorage1D(struct gl_context *ctx, struct gl_texture_ref ref, GLsizei levels, GLenum internal_format,
                   GLsizei width)
{
    make_storage(ctx, 1, ref, levels, internal_format, (struct gl_extent){ width, 1, 1 });
}

void
gl_do_TexStorage2D(struct gl_context *ctx, struct gl_texture_ref ref, GLsizei levels, GLenum internal_format,
                   GLsizei width, GLsizei height)
{
    make_storage(ctx, 2, ref, levels, internal_format, (struct gl_extent){ width, height, 1 });
}

void
gl_do_TexStorage3D(struct gl_context *ctx, struct gl_texture_ref ref, GLsizei levels, GLenum internal_format,
                   GLsizei width, GLsizei height, GLsizei depth)
{
    make_storage(ctx, 3, ref, levels, internal_format, (struct gl_extent){ width, height, depth });
}

struct sampling {
    GLsizei count;
    bool fixed_locations;
};

static void
define_multisampled(struct gl_context *ctx, struct gl_texture *texture, const struct gl_image *shape, bool immutable)
{
    gl_texture_release_images(ctx, texture);
    texture->immutable_levels = immutable;
    if (!gl_texture_define(ctx, texture, 0, 0, shape))
        texture->immutable_levels = 0;
}

static void
make_multisampled(struct gl_context *ctx, unsigned dimensions, struct gl_texture_ref ref, struct sampling samples,
                  GLenum internal_format, struct gl_extent size, bool immutable)
{
    struct gl_image shape = { gl_find_format(ctx->api, internal_format), internal_format };
    struct gl_level where;

    if (!find_texture(ctx, ref, dimensions, true, &where))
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
        define_multisampled(ctx, where.texture, &shape, immutable);
}

void
gl_do_TexImage2DMultisample(struct gl_context *ctx, struct gl_texture_ref ref, GLsizei samples, GLenum internal_format,
                            GLsizei width, GLsizei height, GLboolean fixed_locations)
{
    make_multisampled(ctx, 2, ref, (struct sampling){ samples, fixed_locations }, internal_format,
                      (struct gl_extent){ width, height, 1 }, false);
}

void
gl_do_TexImage3DMultisample(struct gl_context *ctx, struct gl_texture_ref ref, GLsizei samples, GLenum internal_format,
                            GLsizei width, GLsizei height, GLsizei depth, GLboolean fixed_locations)
{
    make_multisampled(ctx, 3, ref, (struct sampling){ samples, fixed_locations }, internal_format,
                      (struct gl_extent){ width, height, depth }, false);
}

void
gl_do_TexStorage2DMultisample(struct gl_context *ctx, struct gl_texture_ref ref, GLsizei samples,
                              GLenum internal_format, GLsizei width, GLsizei height, GLboolean fixed_locations)
{
    make_multisampled(ctx, 2, ref, (struct sampling){ samples, fixed_locations }, internal_format,
                      (struct gl_extent){ width, height, 1 }, true);
}

void
gl_do_TexStorage3DMultisample(struct gl_context *ctx, struct gl_texture_ref ref, GLsizei samples,
                              GLenum internal_format, GLsizei width, GLsizei height, GLsizei depth,
                              GLboolean fixed_locations)
{
    make_multisampled(ctx, 3, ref, (struct sampling){ samples, fixed_locations }, internal_format,
                      (struct gl_extent){ width, height, depth }, true);
}
