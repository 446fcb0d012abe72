/* Image units, through which shaders load from and store to textures (OpenGL 4.6, section 8.26). */
#include "compiler/image_formats.h"
#include "gl/texture/texture.h"

static const struct {
    uint16_t name, format;
} formats[] = {
#define X(glsl, name, format, in_es) { GL_##name, IVY_FORMAT_##format },
    IMAGE_FORMATS(X)
#undef X
};

enum ivy_format
gl_image_unit_format(GLenum internal_format)
{
    for (unsigned i = 0; i < ARRAY_SIZE(formats); i++) {
        if (formats[i].name == internal_format)
            return formats[i].format;
    }
    return IVY_FORMAT_NONE;
}

static void
bind(struct gl_context *ctx, unsigned index, struct gl_image_unit wanted)
{
    struct gl_image_unit *unit = &ctx->texture.images[index];

    gl_reference(ctx, &unit->texture, wanted.texture);
    *unit = wanted;
    ctx->dirty |= GL_DIRTY_TEXTURES;
}

static void
reset(struct gl_context *ctx, unsigned index)
{
    bind(ctx, index,
         (struct gl_image_unit){ .access = GL_READ_ONLY, .format = ctx->api == GL_API_ES ? GL_R32UI : GL_R8 });
}

void
gl_unbind_images(struct gl_context *ctx, const struct gl_texture *texture)
{
    for (unsigned index = 0; index < MAX_IMAGE_UNITS; index++) {
        if (!texture || ctx->texture.images[index].texture == texture)
            reset(ctx, index);
    }
}

static bool
has_layers(enum sampler_target target)
{
    return gl_targets[target].is_array || target == SAMPLER_3D || target == SAMPLER_CUBE;
}

void
gl_BindImageTexture(struct gl_context *ctx, GLuint unit, GLuint name, GLint level, GLboolean layered, GLint layer,
                    GLenum access, GLenum format)
{
    struct gl_texture *texture = name ? gl_lookup(&ctx->shared->textures, name) : NULL;

    if (unit >= MAX_IMAGE_UNITS || (name && !texture))
        gl_error(ctx, GL_INVALID_VALUE, "there is no image unit %u, or no texture %u", unit, name);
    else if (level < 0 || layer < 0)
        gl_error(ctx, GL_INVALID_VALUE, "the level or the layer is negative");
    else if (access != GL_READ_ONLY && access != GL_WRITE_ONLY && access != GL_READ_WRITE)
        gl_bad_enum(ctx, "access", access);
    else if (!gl_image_unit_format(format))
        gl_error(ctx, GL_INVALID_VALUE, "an image cannot have the format %s", gl_enum_name(format));
    else if (ctx->api == GL_API_ES && texture && !texture->immutable_levels && texture->target != SAMPLER_BUFFER &&
             texture->target != SAMPLER_EXTERNAL)
        gl_error(ctx, GL_INVALID_OPERATION, "the texture's storage is not immutable");
    else
        bind(ctx, unit, (struct gl_image_unit){ texture, level, layer, access, format, layered });
}

static void
bind_whole(struct gl_context *ctx, unsigned unit, GLuint name)
{
    struct gl_texture *texture = gl_lookup(&ctx->shared->textures, name);
    const struct gl_image *image = texture ? &texture->images[0][0] : NULL;

    if (!image || !image->format || (!image->resource && texture->target != SAMPLER_BUFFER))
        gl_error(ctx, GL_INVALID_OPERATION, "there is no texture %u, or its first level is empty", name);
    else if (!gl_image_unit_format(image->format->name))
        gl_error(ctx, GL_INVALID_OPERATION, "an image cannot have the format %s", gl_enum_name(image->format->name));
    else
        bind(ctx, unit,
             (struct gl_image_unit){ texture, .access = GL_READ_WRITE, .format = image->format->name,
                                     .layered = has_layers(texture->target) });
}

void
gl_BindImageTextures(struct gl_context *ctx, GLuint first, GLsizei count, const GLuint *names)
{
    if (!gl_check_count(ctx, count))
        return;
    if ((uint64_t)first + count > MAX_IMAGE_UNITS) {
        gl_error(ctx, GL_INVALID_OPERATION, "there are %d image units", MAX_IMAGE_UNITS);
        return;
    }
    for (GLsizei i = 0; i < count; i++) {
        if (names && names[i])
            bind_whole(ctx, first + i, names[i]);
        else
            reset(ctx, first + i);
    }
}

/* --- For draws --- */

static bool
is_compatible(const struct gl_image *image, enum ivy_format format)
{
    for (unsigned i = 0; image->format && i < ARRAY_SIZE(formats); i++) {
        if (formats[i].format == format_linear(image->format->ideal))
            return format_desc(formats[i].format)->bytes == format_desc(format)->bytes;
    }
    return false;
}

/* The same levels are gathered as for sampling, so that neither use moves them away from the other. Filters
 * play no part in completeness here: programs leave them at their defaults on integer textures. */
static bool
prepare_level(struct gl_context *ctx, struct gl_texture *texture, unsigned level)
{
    gl_texture_check(texture);

    unsigned last = texture->mipmap_complete ? texture->last_level : texture->base_level;

    return texture->base_complete && level >= texture->base_level && level <= last &&
           gl_texture_gather(ctx, texture, texture->base_level, last);
}

struct ivy_image
gl_unit_image(struct gl_context *ctx, unsigned index)
{
    const struct gl_image_unit *unit = &ctx->texture.images[index];
    struct gl_texture *texture = unit->texture;
    enum ivy_format format = gl_image_unit_format(unit->format);

    if (texture && texture->target == SAMPLER_BUFFER && is_compatible(&texture->images[0][0], format)) {
        struct ivy_buffer_range range = gl_texel_buffer_range(texture);

        return (struct ivy_image){ { range.resource, format }, range.offset, range.size };
    }
    if (!texture || texture->target == SAMPLER_BUFFER || !prepare_level(ctx, texture, unit->level))
        return (struct ivy_image){ 0 };

    const struct gl_image *image = &texture->images[0][unit->level];
    unsigned layers = image->depth * gl_face_count(texture);
    unsigned layer = has_layers(texture->target) && !unit->layered ? unit->layer : 0;

    if (!is_compatible(image, format) || image->border || layer >= layers)
        return (struct ivy_image){ 0 };
    return (struct ivy_image){ { image->resource, format, image->level, image->layer + layer,
                                 unit->layered ? layers : 1 } };
}
