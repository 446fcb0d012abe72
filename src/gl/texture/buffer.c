/* Buffer textures, and filling a buffer with one texel. */
#include "gl/object_calls.h"
#include "gl/texture/arguments.h"

enum ivy_format
gl_texel_buffer_format(const struct gl_format *format)
{
    const struct format_desc *ideal = format_desc(format->ideal);

    return format_array(ideal->type, ideal->bits[0], gl_format_texel_bytes(format) * 8 / ideal->bits[0]);
}

struct ivy_buffer_range
gl_texel_buffer_range(const struct gl_texture *texture)
{
    struct ivy_buffer_range range = gl_binding_range(&texture->buffer);
    unsigned bytes = range.size ? gl_format_texel_bytes(texture->images[0][0].format) : 1;

    range.size = MIN(range.size / bytes, GL_BUFFER_TEXEL_LIMIT) * bytes;
    return range;
}

/* NULL after raising an error. */
static const struct gl_format *
find_format(struct gl_context *ctx, GLenum name)
{
    const struct gl_format *format = gl_find_format(ctx->api, name);

    if (format && format->flags & GL_FORMAT_BUFFER)
        return format;
    gl_bad_enum(ctx, "internal format", name);
    return NULL;
}

static void
attach(struct gl_context *ctx, struct gl_texture_ref ref, GLenum internal_format, GLuint name,
       const struct gl_buffer_binding *range)
{
    struct gl_texture *texture = ref.texture;
    struct gl_buffer *buffer = NULL;
    const struct gl_format *format;

    if (texture->target != SAMPLER_BUFFER) {
        gl_refuse_texture(ctx, ref);
        return;
    }
    if (!(format = find_format(ctx, internal_format)) || (name && !(buffer = gl_named_buffer(ctx, name))))
        return;
    if (buffer && range && !gl_check_buffer_range(ctx, buffer, range->offset, range->size))
        return;
    if (buffer && range && (!range->size || range->offset % GL_TEXTURE_BUFFER_ALIGNMENT)) {
        gl_error(ctx, GL_INVALID_VALUE, "the range is empty or not aligned");
        return;
    }
    gl_set_buffer_binding(ctx, &texture->buffer, buffer, range ? range->offset : 0, range ? range->size : 0);
    texture->images[0][0] = (struct gl_image){ format, internal_format };
    gl_texture_changed(ctx, texture);
}

void
gl_do_TexBuffer(struct gl_context *ctx, struct gl_texture_ref ref, GLenum internal_format, GLuint name)
{
    attach(ctx, ref, internal_format, name, NULL);
}

void
gl_do_TexBufferRange(struct gl_context *ctx, struct gl_texture_ref ref, GLenum internal_format, GLuint name,
                     GLintptr offset, GLsizeiptr size)
{
    attach(ctx, ref, internal_format, name, &(struct gl_buffer_binding){ .offset = offset, .size = size });
}

/* Converts the application's one pixel, or with NULL none, to a zeroed texel. */
static bool
make_texel(struct gl_context *ctx, void *texel, const struct gl_format *internal, GLenum format, GLenum type,
           const void *data)
{
    struct gl_pixels from, to;

    if (gl_pixels_describe(ctx, &from, format, type) || from.aspects != IVY_ASPECT_COLOR || from.index_type)
        return gl_error(ctx, GL_INVALID_VALUE, "%s and %s describe no colour", gl_enum_name(format),
                        gl_enum_name(type));
    if (!gl_check_pixel_kind(ctx, internal, &from))
        return false;
    gl_pixels_describe_storage(&to, internal->ideal);
    from.data = (uint8_t *)data;
    to.data = texel;
    if (data)
        gl_convert_pixels(ctx, &to, &from, (struct gl_extent){ 1, 1, 1 }, 0, NULL);
    return true;
}

void
gl_do_ClearBufferSubData(struct gl_context *ctx, struct gl_buffer *buffer, GLenum internal_format, GLintptr offset,
                         GLsizeiptr size, GLenum format, GLenum type, const void *data)
{
    const struct gl_format *internal =
        gl_check_buffer_access(ctx, buffer, offset, size) ? find_format(ctx, internal_format) : NULL;
    union ivy_color texel = { 0 };

    if (!internal || !make_texel(ctx, &texel, internal, format, type, data))
        return;

    GLsizeiptr bytes = gl_format_texel_bytes(internal);

    if (offset % bytes || size % bytes) {
        gl_error(ctx, GL_INVALID_VALUE, "the range is not whole texels of %td bytes", bytes);
        return;
    }

    struct ivy_mapping *mapping =
        size ? gl_buffer_map(ctx, buffer, offset, size, IVY_MAP_WRITE | IVY_MAP_DISCARD_RANGE) : NULL;

    if (mapping)
        gl_repeat_bytes(mapping->data, size, &texel, bytes);
    ivy_unmap(ctx->pipe, mapping);
}

void
gl_do_ClearBufferData(struct gl_context *ctx, struct gl_buffer *buffer, GLenum internal_format, GLenum format,
                      GLenum type, const void *data)
{
    gl_do_ClearBufferSubData(ctx, buffer, internal_format, 0, buffer->size, format, type, data);
}
