/* What the `format` and `type` arguments of a pixel call mean, as a format description. */
#include "gl/context.h"
#include "gl/pixel/pixels.h"

enum { Z = FORMAT_ZERO, O = FORMAT_ONE, DEPTH_STENCIL = IVY_ASPECT_DEPTH | IVY_ASPECT_STENCIL };

struct client_format {
    uint16_t name, integer_name;
    uint8_t apis, aspects, components;
    uint8_t swizzle[4];
};

struct client_type {
    uint16_t name;
    uint8_t bytes, type;
    uint8_t fields;  /* of a packed type, else 0 */
    uint8_t bits[4]; /* from the lowest bit */
    bool first_is_highest;
};

static const struct client_format formats[] = {
    { GL_RGBA, GL_RGBA_INTEGER, GL_API_ALL, IVY_ASPECT_COLOR, 4, { 0, 1, 2, 3 } },
    { GL_BGRA, GL_BGRA_INTEGER, GL_API_ALL, IVY_ASPECT_COLOR, 4, { 2, 1, 0, 3 } },
    { GL_ABGR_EXT, 0, GL_API_DESKTOP, IVY_ASPECT_COLOR, 4, { 3, 2, 1, 0 } },
    { GL_RGB, GL_RGB_INTEGER, GL_API_ALL, IVY_ASPECT_COLOR, 3, { 0, 1, 2, O } },
    { GL_BGR, GL_BGR_INTEGER, GL_API_ALL, IVY_ASPECT_COLOR, 3, { 2, 1, 0, O } },
    { GL_RG, GL_RG_INTEGER, GL_API_ALL, IVY_ASPECT_COLOR, 2, { 0, 1, Z, O } },
    { GL_RED, GL_RED_INTEGER, GL_API_ALL, IVY_ASPECT_COLOR, 1, { 0, Z, Z, O } },
    { GL_GREEN, GL_GREEN_INTEGER, GL_API_DESKTOP, IVY_ASPECT_COLOR, 1, { Z, 0, Z, O } },
    { GL_BLUE, GL_BLUE_INTEGER, GL_API_DESKTOP, IVY_ASPECT_COLOR, 1, { Z, Z, 0, O } },
    { GL_ALPHA, GL_ALPHA_INTEGER, GL_API_ALL, IVY_ASPECT_COLOR, 1, { Z, Z, Z, 0 } },
    { GL_LUMINANCE, GL_LUMINANCE_INTEGER_EXT, GL_API_ALL, IVY_ASPECT_COLOR, 1, { 0, 0, 0, O } },
    { GL_LUMINANCE_ALPHA, GL_LUMINANCE_ALPHA_INTEGER_EXT, GL_API_ALL, IVY_ASPECT_COLOR, 2, { 0, 0, 0, 1 } },
    { GL_COLOR_INDEX, 0, GL_API_COMPAT, IVY_ASPECT_COLOR, 1, { 0, Z, Z, O } },
    { GL_STENCIL_INDEX, 0, GL_API_ALL, IVY_ASPECT_STENCIL, 1, { 0, Z, Z, O } },
    { GL_DEPTH_COMPONENT, 0, GL_API_ALL, IVY_ASPECT_DEPTH, 1, { 0, Z, Z, O } },
    { GL_DEPTH_STENCIL, 0, GL_API_ALL, DEPTH_STENCIL, 2, { 0, Z, Z, O } },
};

static const struct client_type types[] = {
    { GL_UNSIGNED_BYTE, 1, FORMAT_UNORM },
    { GL_FLOAT, 4, FORMAT_FLOAT },
    { GL_BYTE, 1, FORMAT_SNORM },
    { GL_UNSIGNED_SHORT, 2, FORMAT_UNORM },
    { GL_SHORT, 2, FORMAT_SNORM },
    { GL_UNSIGNED_INT, 4, FORMAT_UNORM },
    { GL_INT, 4, FORMAT_SNORM },
    { GL_HALF_FLOAT, 2, FORMAT_FLOAT },
    { GL_BITMAP, 0, FORMAT_UNORM },
    { GL_UNSIGNED_BYTE_3_3_2, 1, FORMAT_UNORM, 3, { 2, 3, 3 }, true },
    { GL_UNSIGNED_BYTE_2_3_3_REV, 1, FORMAT_UNORM, 3, { 3, 3, 2 } },
    { GL_UNSIGNED_SHORT_5_6_5, 2, FORMAT_UNORM, 3, { 5, 6, 5 }, true },
    { GL_UNSIGNED_SHORT_5_6_5_REV, 2, FORMAT_UNORM, 3, { 5, 6, 5 } },
    { GL_UNSIGNED_SHORT_4_4_4_4, 2, FORMAT_UNORM, 4, { 4, 4, 4, 4 }, true },
    { GL_UNSIGNED_SHORT_4_4_4_4_REV, 2, FORMAT_UNORM, 4, { 4, 4, 4, 4 } },
    { GL_UNSIGNED_SHORT_5_5_5_1, 2, FORMAT_UNORM, 4, { 1, 5, 5, 5 }, true },
    { GL_UNSIGNED_SHORT_1_5_5_5_REV, 2, FORMAT_UNORM, 4, { 5, 5, 5, 1 } },
    { GL_UNSIGNED_INT_8_8_8_8, 4, FORMAT_UNORM, 4, { 8, 8, 8, 8 }, true },
    { GL_UNSIGNED_INT_8_8_8_8_REV, 4, FORMAT_UNORM, 4, { 8, 8, 8, 8 } },
    { GL_UNSIGNED_INT_10_10_10_2, 4, FORMAT_UNORM, 4, { 2, 10, 10, 10 }, true },
    { GL_UNSIGNED_INT_2_10_10_10_REV, 4, FORMAT_UNORM, 4, { 10, 10, 10, 2 } },
    { GL_UNSIGNED_INT_10F_11F_11F_REV, 4, FORMAT_FLOAT, 3, { 11, 11, 10 } },
    { GL_UNSIGNED_INT_5_9_9_9_REV, 4, FORMAT_SHARED_EXPONENT, 3, { 9, 9, 9 } },
    { GL_UNSIGNED_INT_24_8, 4, FORMAT_UNORM, 2 },
    { GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 8, FORMAT_FLOAT, 2 },
};

static const struct client_format *
find_format(const struct gl_context *ctx, GLenum name)
{
    for (const struct client_format *format = formats; name && format < formats + ARRAY_SIZE(formats); format++) {
        if (format->name == name || format->integer_name == name)
            return format->apis & ctx->api ? format : NULL;
    }
    return NULL;
}

static const struct client_type *
find_type(const struct gl_context *ctx, GLenum name)
{
    if (name == GL_HALF_FLOAT_OES && ctx->api == GL_API_ES)
        name = GL_HALF_FLOAT;
    for (const struct client_type *type = types; type < types + ARRAY_SIZE(types); type++) {
        if (type->name == name)
            return name != GL_BITMAP || ctx->api == GL_API_COMPAT ? type : NULL;
    }
    return NULL;
}

static bool
holds_indices(const struct client_format *format)
{
    return format->name == GL_COLOR_INDEX || format->name == GL_STENCIL_INDEX;
}

static GLenum
pair_error(const struct gl_context *ctx, const struct client_format *format, const struct client_type *type,
           bool integer)
{
    bool drops_alpha = ctx->api == GL_API_ES && format->name == GL_RGB && type->name == GL_UNSIGNED_INT_2_10_10_10_REV;

    if (type->name == GL_BITMAP)
        return holds_indices(format) ? GL_NO_ERROR : GL_INVALID_ENUM;
    if (format->name == GL_DEPTH_STENCIL)
        return type->fields == 2 ? GL_NO_ERROR : GL_INVALID_ENUM;
    if (!type->fields)
        return integer && type->type == FORMAT_FLOAT ? GL_INVALID_ENUM : GL_NO_ERROR;
    if (type->fields == 2 || format->name == GL_BGR || (integer && type->type != FORMAT_UNORM))
        return GL_INVALID_OPERATION;
    return type->fields == format->components || drops_alpha ? GL_NO_ERROR : GL_INVALID_OPERATION;
}

static struct format_desc
describe_components(const struct client_format *format, const struct client_type *type)
{
    struct format_desc desc = { .block_width = 1, .block_height = 1, .type = type->type };

    desc.channels = type->fields ? type->fields : format->components;
    desc.bytes = type->fields ? type->bytes : type->bytes * format->components;
    for (unsigned i = 0, shift = 0; i < desc.channels; shift += desc.bits[i++]) {
        desc.bits[i] = type->fields ? type->bits[i] : 8 * type->bytes;
        desc.shift[i] = shift;
    }
    for (unsigned c = 0; c < 4; c++) {
        unsigned component = format->swizzle[c];
        desc.swizzle[c] = component < 4 && type->first_is_highest ? desc.channels - 1 - component : component;
    }
    if (format->aspects == IVY_ASPECT_DEPTH)
        desc.depth_bits = desc.bits[0];
    return desc;
}

GLenum
gl_pixels_describe(const struct gl_context *ctx, struct gl_pixels *pixels, GLenum format_name, GLenum type_name)
{
    const struct client_format *format = find_format(ctx, format_name);
    const struct client_type *type = find_type(ctx, type_name);
    if (!format || !type)
        return GL_INVALID_ENUM;

    bool integer = format_name == format->integer_name;
    GLenum error = pair_error(ctx, format, type, integer);
    if (error)
        return error;

    if (type_name == GL_FLOAT_32_UNSIGNED_INT_24_8_REV) {
        gl_pixels_describe_storage(pixels, IVY_FORMAT_Z32_FLOAT_S8X24_UINT);
    } else if (type_name == GL_UNSIGNED_INT_24_8) {
        gl_pixels_describe_storage(pixels, IVY_FORMAT_Z24_UNORM_S8_UINT);
        pixels->desc.shift[0] = 8;
        pixels->index_offset = 0;
    } else {
        *pixels = (struct gl_pixels){ describe_components(format, type), format->aspects };
        pixels->index_type = holds_indices(format) ? type->name : 0;
        if (integer)
            pixels->desc.type = type->type == FORMAT_UNORM ? FORMAT_UINT : FORMAT_SINT;
    }
    pixels->word_size = MIN(type->bytes, 4);
    return GL_NO_ERROR;
}

bool
gl_pixels_check(struct gl_context *ctx, struct gl_pixels *pixels, GLenum format, GLenum type)
{
    GLenum error = gl_pixels_describe(ctx, pixels, format, type);

    if (!error)
        return true;
    if (!find_format(ctx, format))
        return gl_bad_enum(ctx, "format", format);
    if (!find_type(ctx, type))
        return gl_bad_enum(ctx, "type", type);
    return gl_error(ctx, error, "type %s does not go with format %s", gl_enum_name(type), gl_enum_name(format));
}

void
gl_pixels_describe_storage(struct gl_pixels *pixels, enum ivy_format format)
{
    *pixels = (struct gl_pixels){ *format_desc(format_linear(format)), gl_aspects_of(format) };
    if (format_has_stencil(format)) {
        pixels->index_type = GL_UNSIGNED_BYTE;
        pixels->index_offset = pixels->desc.depth_bits / 8;
    }
}

bool
gl_pixels_name(const struct gl_context *ctx, enum ivy_format storage, GLenum *format_name, GLenum *type_name)
{
    for (const struct client_type *type = types; type < types + ARRAY_SIZE(types); type++) {
        for (const struct client_format *format = formats; format < formats + ARRAY_SIZE(formats); format++) {
            GLenum name = format_is_integer(storage) ? format->integer_name : format->name;
            struct gl_pixels pixels;
            if (format->aspects == IVY_ASPECT_COLOR && !gl_pixels_describe(ctx, &pixels, name, type->name) &&
                !pixels.index_type && format_same_layout(&pixels.desc, format_desc(storage))) {
                *format_name = name;
                *type_name = type->name;
                return true;
            }
        }
    }
    return false;
}
