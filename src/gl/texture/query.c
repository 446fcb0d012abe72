/* Questions about a texture's levels. */
#include "gl/texture/arguments.h"
#include "gl/object_calls.h"

static const struct {
    uint16_t size, type, component;
    uint8_t apis;
} components[] = {
    { GL_TEXTURE_RED_SIZE, GL_TEXTURE_RED_TYPE, GL_RED, GL_API_ALL },
    { GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_GREEN_TYPE, GL_GREEN, GL_API_ALL },
    { GL_TEXTURE_BLUE_SIZE, GL_TEXTURE_BLUE_TYPE, GL_BLUE, GL_API_ALL },
    { GL_TEXTURE_ALPHA_SIZE, GL_TEXTURE_ALPHA_TYPE, GL_ALPHA, GL_API_ALL },
    { GL_TEXTURE_LUMINANCE_SIZE, GL_TEXTURE_LUMINANCE_TYPE, GL_LUMINANCE, GL_API_COMPAT },
    { GL_TEXTURE_INTENSITY_SIZE, GL_TEXTURE_INTENSITY_TYPE, GL_INTENSITY, GL_API_COMPAT },
    { GL_TEXTURE_DEPTH_SIZE, GL_TEXTURE_DEPTH_TYPE, GL_DEPTH, GL_API_ALL },
    { GL_TEXTURE_STENCIL_SIZE, GL_TEXTURE_STENCIL_SIZE, GL_STENCIL, GL_API_ALL },
};

static bool
get_component(struct gl_context *ctx, const struct gl_format *format, GLenum pname, GLint *value)
{
    for (unsigned i = 0; i < ARRAY_SIZE(components); i++) {
        if ((components[i].size == pname || components[i].type == pname) && components[i].apis & ctx->api) {
            *value = format ? (GLint)gl_format_component_bits(format, components[i].component) : 0;
            if (*value && pname != components[i].size)
                *value = (GLint)gl_format_component_type(format);
            return true;
        }
    }
    return gl_bad_enum(ctx, "pname", pname);
}

static struct ivy_box
reported_box(const struct gl_level *where)
{
    if (!where->texture->buffer.buffer)
        return gl_whole_box(where->texture->target, where->image);

    uint32_t texels = gl_texel_buffer_range(where->texture).size / gl_format_texel_bytes(where->image->format);

    return (struct ivy_box){ .width = (int32_t)texels, .height = 1, .depth = 1 };
}

/* A request to compress in some way has been declined, which shows as the base format. */
static GLenum
reported_format(const struct gl_image *image)
{
    if (image->format && image->format->flags & GL_FORMAT_GENERIC)
        return image->format->base;
    return image->internal_format ? image->internal_format : GL_RGBA;
}

static bool
get_level_parameter(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLenum pname, GLint *value)
{
    struct gl_level where;
    if (!gl_find_level(ctx, ref, level, 0, GL_TAKES_PROXY | GL_TAKES_OPAQUE | GL_TAKES_CUBE, &where))
        return false;

    const struct gl_image *image = where.image;
    const struct gl_buffer_binding *range = &where.texture->buffer;
    enum ivy_format ideal = image->format ? image->format->ideal : IVY_FORMAT_NONE;
    switch (pname) {
    case GL_TEXTURE_WIDTH: *value = reported_box(&where).width; break;
    case GL_TEXTURE_HEIGHT: *value = reported_box(&where).height; break;
    case GL_TEXTURE_DEPTH: *value = reported_box(&where).depth; break;
    case GL_TEXTURE_BORDER:
        if (ctx->api != GL_API_COMPAT)
            return gl_bad_enum(ctx, "pname", pname);
        *value = image->border;
        break;
    case GL_TEXTURE_INTERNAL_FORMAT: *value = (GLint)reported_format(image); break;
    case GL_TEXTURE_SHARED_SIZE: *value = ideal == IVY_FORMAT_R9G9B9E5_SHAREDEXP ? 5 : 0; break;
    case GL_TEXTURE_SAMPLES: *value = image->samples; break;
    case GL_TEXTURE_FIXED_SAMPLE_LOCATIONS: *value = !image->samples || image->fixed_sample_locations; break;
    case GL_TEXTURE_BUFFER_DATA_STORE_BINDING: *value = (GLint)gl_name_of(range->buffer); break;
    case GL_TEXTURE_BUFFER_OFFSET: *value = (GLint)range->offset; break;
    case GL_TEXTURE_BUFFER_SIZE:
        *value = (GLint)(range->size || !range->buffer ? range->size : range->buffer->size);
        break;
    case GL_TEXTURE_COMPRESSED: *value = format_is_compressed(ideal); break;
    case GL_TEXTURE_COMPRESSED_IMAGE_SIZE:
        if (!format_is_compressed(ideal) || where.texture->is_proxy)
            return gl_error(ctx, GL_INVALID_OPERATION, "the image holds no compressed data");
        *value = (GLint)gl_blocks_size(ideal, image->width, image->height, image->depth);
        break;
    default: return get_component(ctx, image->format, pname, value);
    }
    return true;
}

void
gl_do_GetTexLevelParameteriv(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLenum pname, GLint *out)
{
    get_level_parameter(ctx, ref, level, pname, out);
}

void
gl_do_GetTexLevelParameterfv(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLenum pname, GLfloat *out)
{
    GLint value = 0;

    if (get_level_parameter(ctx, ref, level, pname, &value))
        *out = (GLfloat)value;
}
