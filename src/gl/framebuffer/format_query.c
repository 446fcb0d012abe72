/* glGetInternalformativ: what a context can do with a format in a target (OpenGL 4.6, section 22.3). */
#include "gl/framebuffer/framebuffer.h"
#include "gl/state/table.h"
#include "gl/texture/arguments.h"

/* What can hold for a format in a target. Most answers are a constant if some of these hold, and else 0. */
enum fact {
    BUFFERED = 1 << 0, /* the target is a buffer texture */
    EXISTS = 1 << 1,   /* the format in this target */
    TEXTURE = 1 << 2,
    COLOR = 1 << 3,
    DEPTH = 1 << 4,
    STENCIL = 1 << 5,
    ATTACHES = 1 << 6,
    DRAWN = 1 << 7,
    LAYERED = 1 << 8,
    FRACTIONS = 1 << 9, /* neither integers nor stencil alone */
    FILTERED = 1 << 10, /* the target has a sampler's state */
    MIPMAPPED = 1 << 11,
    COMPRESSED = 1 << 12,
    PLAIN = 1 << 13,
    SRGB = 1 << 14,
    GATHERED = 1 << 15,
    COMPARED = 1 << 16,
    IMAGE = 1 << 17,
    ATOMIC = 1 << 18,
    STORED = 1 << 19,  /* it has storage of its own: it is no buffer texture */
    ENCODED = 1 << 20, /* it can be made from plain pixels */
    OLD_PROFILE = 1 << 21,
    ONE_SAMPLE = 1 << 22,
    NEVER = 1 << 23,
};

enum { FULL = GL_FULL_SUPPORT, SAMPLED = EXISTS | TEXTURE };

static const struct {
    uint16_t pname, answer;
    uint32_t needs;
} constants[] = {
    { GL_INTERNALFORMAT_SUPPORTED, GL_TRUE, EXISTS },
    { GL_COLOR_COMPONENTS, GL_TRUE, EXISTS | COLOR },
    { GL_DEPTH_COMPONENTS, GL_TRUE, EXISTS | DEPTH },
    { GL_STENCIL_COMPONENTS, GL_TRUE, EXISTS | STENCIL },
    { GL_COLOR_RENDERABLE, GL_TRUE, ATTACHES | COLOR },
    { GL_DEPTH_RENDERABLE, GL_TRUE, ATTACHES | DEPTH },
    { GL_STENCIL_RENDERABLE, GL_TRUE, ATTACHES | STENCIL },
    { GL_FRAMEBUFFER_RENDERABLE, FULL, DRAWN },
    { GL_FRAMEBUFFER_RENDERABLE_LAYERED, FULL, DRAWN | LAYERED },
    { GL_FRAMEBUFFER_BLEND, FULL, DRAWN | COLOR | FRACTIONS },
    { GL_READ_PIXELS, FULL, DRAWN },
    { GL_MIPMAP, GL_TRUE, EXISTS | MIPMAPPED },
    { GL_MANUAL_GENERATE_MIPMAP, FULL, EXISTS | MIPMAPPED | FRACTIONS | ENCODED },
    { GL_AUTO_GENERATE_MIPMAP, FULL, EXISTS | MIPMAPPED | FRACTIONS | ENCODED | OLD_PROFILE },
    { GL_SRGB_READ, FULL, SAMPLED | SRGB },
    { GL_SRGB_WRITE, FULL, DRAWN | SRGB },
    { GL_SRGB_DECODE_ARB, FULL, SAMPLED | SRGB },
    { GL_FILTER, FULL, EXISTS | FILTERED | FRACTIONS },
    { GL_VERTEX_TEXTURE, FULL, SAMPLED },
    { GL_TESS_CONTROL_TEXTURE, FULL, SAMPLED },
    { GL_TESS_EVALUATION_TEXTURE, FULL, SAMPLED },
    { GL_GEOMETRY_TEXTURE, FULL, SAMPLED },
    { GL_FRAGMENT_TEXTURE, FULL, SAMPLED },
    { GL_COMPUTE_TEXTURE, FULL, SAMPLED },
    { GL_TEXTURE_SHADOW, FULL, EXISTS | DEPTH | COMPARED },
    { GL_TEXTURE_GATHER, FULL, EXISTS | GATHERED },
    { GL_TEXTURE_GATHER_SHADOW, FULL, EXISTS | DEPTH | GATHERED },
    { GL_SHADER_IMAGE_LOAD, FULL, IMAGE | ONE_SAMPLE },
    { GL_SHADER_IMAGE_STORE, FULL, IMAGE | ONE_SAMPLE },
    { GL_SHADER_IMAGE_ATOMIC, FULL, IMAGE | ONE_SAMPLE | ATOMIC },
    { GL_IMAGE_FORMAT_COMPATIBILITY_TYPE, GL_IMAGE_FORMAT_COMPATIBILITY_BY_SIZE, SAMPLED | STORED },
    { GL_SIMULTANEOUS_TEXTURE_AND_DEPTH_TEST, FULL, SAMPLED | DEPTH },
    { GL_SIMULTANEOUS_TEXTURE_AND_STENCIL_TEST, FULL, SAMPLED | STENCIL },
    { GL_SIMULTANEOUS_TEXTURE_AND_DEPTH_WRITE, FULL, NEVER },
    { GL_SIMULTANEOUS_TEXTURE_AND_STENCIL_WRITE, FULL, NEVER },
    { GL_TEXTURE_COMPRESSED, GL_TRUE, EXISTS | COMPRESSED },
    { GL_CLEAR_BUFFER, FULL, SAMPLED | BUFFERED },
    { GL_CLEAR_TEXTURE, FULL, SAMPLED | STORED | PLAIN },
    { GL_TEXTURE_VIEW, FULL, SAMPLED | STORED },
};

/* A renderbuffer has the shape of a rectangle texture. */
struct question {
    enum sampler_target target;
    const struct gl_format *format;
    uint32_t facts;
};

static bool
texture_takes(const struct gl_context *ctx, enum sampler_target target, const struct gl_format *format)
{
    if (target == SAMPLER_BUFFER)
        return format->flags & GL_FORMAT_BUFFER;
    if (gl_targets[target].is_multisample)
        return !(format->flags & GL_FORMAT_GENERIC) && gl_format_is_renderable(ctx, format) &&
               gl_sample_limit(ctx->screen, format);
    return gl_texture_format(ctx, format->name) && !gl_target_format_error(target, format);
}

static uint32_t
target_facts(enum sampler_target target)
{
    const struct gl_target_info *info = &gl_targets[target];
    bool flat = info->pipe_target != IVY_TARGET_1D && info->pipe_target != IVY_TARGET_1D_ARRAY;
    bool compared = info->dimensions && target != SAMPLER_3D;

    return TEXTURE | (target != SAMPLER_BUFFER ? STORED : BUFFERED) |
           (info->is_array || target == SAMPLER_3D || target == SAMPLER_CUBE ? LAYERED : 0) |
           (info->dimensions ? FILTERED : 0) | (info->levels > 1 ? MIPMAPPED : 0) | (compared ? COMPARED : 0) |
           (compared && flat ? GATHERED : 0) | (info->is_multisample ? 0 : ONE_SAMPLE);
}

/* OpenGL 4.6, table 8.26. */
static bool
suits_images(const struct gl_format *format)
{
    return gl_view_class(format) && !(format->flags & GL_FORMAT_UNSIZED) && !format_is_compressed(format->ideal) &&
           !format_desc(format->ideal)->srgb && (format->base != GL_RGB || format->name == GL_R11F_G11F_B10F);
}

static uint32_t
format_facts(const struct gl_context *ctx, const struct gl_format *format)
{
    const struct format_desc *desc = format_desc(format->ideal);

    return (gl_format_is_color(format) ? COLOR : 0) | (desc->depth_bits ? DEPTH : 0) |
           (desc->stencil_bits ? STENCIL : 0) | (format_is_integer(format->ideal) ? 0 : FRACTIONS) |
           (desc->compression ? COMPRESSED : PLAIN) | (desc->srgb ? SRGB : 0) |
           (format->name == GL_R32I || format->name == GL_R32UI ? ATOMIC : 0) |
           (gl_format_lacks_encoder(format) || desc->stencil_bits ? 0 : ENCODED) |
           (ctx->api == GL_API_COMPAT ? OLD_PROFILE : 0);
}

static bool
pose(struct gl_context *ctx, GLenum target, GLenum name, struct question *question)
{
    struct gl_target_use use = { SAMPLER_RECT };
    const struct gl_format *format = gl_find_format(ctx->api, name);
    bool is_texture = target != GL_RENDERBUFFER;

    if (is_texture && (!gl_parse_target(ctx, target, &use) || use.is_face || use.is_proxy ||
                       (ctx->api == GL_API_ES && !gl_targets[use.target].is_multisample)))
        return gl_bad_enum(ctx, "target", target);
    if (ctx->api == GL_API_ES && !gl_renderbuffer_format(ctx, name))
        return gl_bad_enum(ctx, "internal format", name);
    *question = (struct question){ use.target, format, is_texture ? target_facts(use.target) : STORED };
    if (!format || (is_texture ? !texture_takes(ctx, use.target, format) : !gl_renderbuffer_format(ctx, name)))
        return true;

    uint32_t facts = question->facts | EXISTS | format_facts(ctx, format);

    if (facts & STORED && gl_format_is_renderable(ctx, format))
        facts |= ATTACHES | (gl_format_can_be_drawn(ctx->screen, format) ? DRAWN : 0);
    question->facts = facts | (is_texture && suits_images(format) ? IMAGE : 0);
    return true;
}

static void
list_sample_counts(const struct gl_context *ctx, const struct question *question, struct gl_value *value)
{
    bool takes_samples =
        question->facts & DRAWN && (!(question->facts & TEXTURE) || gl_targets[question->target].is_multisample);

    value->count = 0;
    for (unsigned count = takes_samples ? gl_renderbuffer_sample_limit(ctx, question->format) : 0; count > 1;
         count /= 2) {
        if (gl_choose_samples(ctx->screen, gl_choose_storage(ctx->screen, question->format), count) == count)
            value->i64[value->count++] = count;
    }
}

/* Along x, y and z. Layers count as the last. */
static GLint64
size_limit(enum sampler_target target, unsigned axis)
{
    const struct gl_target_info *info = &gl_targets[target];
    unsigned axes = info->is_multisample ? 2u + info->is_array : MAX(info->dimensions, 1);

    if (axis >= axes)
        return 0;
    if (info->is_array && axis == axes - 1)
        return GL_LAYER_LIMIT;
    return target == SAMPLER_BUFFER ? GL_BUFFER_TEXEL_LIMIT : target == SAMPLER_3D ? GL_3D_SIZE_LIMIT : GL_SIZE_LIMIT;
}

static GLint64
combined_limit(enum sampler_target target)
{
    GLint64 limit = sampler_is_cube(target) ? 6 : gl_targets[target].is_multisample ? GL_SAMPLE_LIMIT : 1;

    for (unsigned axis = 0; axis < 3; axis++)
        limit *= MAX(size_limit(target, axis), 1);
    return limit;
}

/* The format and type that move its texels with the least conversion. */
static GLenum
best_pixels(const struct gl_context *ctx, const struct gl_format *format, bool wants_type)
{
    const struct format_desc *desc = format_desc(format->ideal);
    bool integer = format_is_integer(format->ideal) && gl_format_is_color(format);
    enum ivy_format packed =
        gl_format_texel_bytes(format) == desc->bytes ? format_linear(format->ideal) : gl_texel_buffer_format(format);
    GLenum name = integer ? GL_RGBA_INTEGER : format->base == GL_INTENSITY ? GL_RED : format->base, type = GL_FLOAT;

    if (desc->stencil_bits)
        type = desc->depth_bits == 32 ? GL_FLOAT_32_UNSIGNED_INT_24_8_REV
               : desc->depth_bits     ? GL_UNSIGNED_INT_24_8
                                      : GL_UNSIGNED_BYTE;
    else if (desc->depth_bits || desc->compression || !gl_pixels_name(ctx, packed, &name, &type))
        type = integer ? GL_INT : desc->compression && desc->type == FORMAT_UNORM ? GL_UNSIGNED_BYTE : GL_FLOAT;
    return wants_type ? type : name;
}

static GLenum
image_class(const struct gl_format *format)
{
    static const GLenum by_bits[] = { [8] = GL_IMAGE_CLASS_1_X_8,
                                      [10] = GL_IMAGE_CLASS_10_10_10_2,
                                      [11] = GL_IMAGE_CLASS_11_11_10,
                                      [16] = GL_IMAGE_CLASS_1_X_16,
                                      [32] = GL_IMAGE_CLASS_1_X_32 };
    const struct format_desc *desc = format_desc(format->ideal);

    return by_bits[desc->bits[0]] - (desc->bits[0] % 8 ? 0 : desc->channels / 2);
}

/* The answers that are more than a constant, for a format that exists. False for any other name. */
static bool
work_out(const struct gl_context *ctx, const struct question *question, GLenum pname, GLint64 *answer)
{
    static const GLenum components[] = { GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_DEPTH, GL_STENCIL };
    const struct gl_format *format = question->format;
    const struct format_desc *desc = format_desc(format->ideal);
    uint32_t facts = question->facts;
    enum sampler_target target = question->target;

    switch (pname) {
    case GL_INTERNALFORMAT_PREFERRED: *answer = format->name; break;
    case GL_INTERNALFORMAT_RED_SIZE ... GL_INTERNALFORMAT_STENCIL_SIZE:
        *answer = gl_format_component_bits(format, components[pname - GL_INTERNALFORMAT_RED_SIZE]);
        break;
    case GL_INTERNALFORMAT_SHARED_SIZE: *answer = format->name == GL_RGB9_E5 ? 5 : 0; break;
    case GL_INTERNALFORMAT_RED_TYPE ... GL_INTERNALFORMAT_STENCIL_TYPE:
        if (gl_format_component_bits(format, components[pname - GL_INTERNALFORMAT_RED_TYPE]))
            *answer = pname == GL_INTERNALFORMAT_STENCIL_TYPE ? GL_UNSIGNED_INT : gl_format_component_type(format);
        break;
    case GL_MAX_WIDTH ... GL_MAX_DEPTH: *answer = size_limit(target, pname - GL_MAX_WIDTH); break;
    case GL_MAX_LAYERS: *answer = gl_targets[target].is_array ? GL_LAYER_LIMIT : 0; break;
    case GL_MAX_COMBINED_DIMENSIONS: *answer = combined_limit(target); break;
    case GL_READ_PIXELS_FORMAT:
    case GL_READ_PIXELS_TYPE:
        *answer = facts & DRAWN ? best_pixels(ctx, format, pname == GL_READ_PIXELS_TYPE) : 0;
        break;
    case GL_TEXTURE_IMAGE_FORMAT:
    case GL_GET_TEXTURE_IMAGE_FORMAT: *answer = best_pixels(ctx, format, false); break;
    case GL_TEXTURE_IMAGE_TYPE:
    case GL_GET_TEXTURE_IMAGE_TYPE: *answer = best_pixels(ctx, format, true); break;
    case GL_COLOR_ENCODING: *answer = facts & SRGB ? GL_SRGB : facts & COLOR ? GL_LINEAR : GL_NONE; break;
    case GL_IMAGE_TEXEL_SIZE: *answer = facts & IMAGE ? 8 * desc->bytes : 0; break;
    case GL_IMAGE_COMPATIBILITY_CLASS: *answer = facts & IMAGE ? image_class(format) : 0; break;
    case GL_IMAGE_PIXEL_FORMAT:
    case GL_IMAGE_PIXEL_TYPE:
        *answer = facts & IMAGE ? best_pixels(ctx, format, pname == GL_IMAGE_PIXEL_TYPE) : 0;
        break;
    case GL_TEXTURE_COMPRESSED_BLOCK_WIDTH: *answer = desc->compression ? desc->block_width : 0; break;
    case GL_TEXTURE_COMPRESSED_BLOCK_HEIGHT: *answer = desc->compression ? desc->block_height : 0; break;
    case GL_TEXTURE_COMPRESSED_BLOCK_SIZE: *answer = desc->compression ? desc->bytes : 0; break;
    case GL_VIEW_COMPATIBILITY_CLASS:
        *answer = facts & TEXTURE && facts & STORED && !(format->flags & GL_FORMAT_UNSIZED) ? gl_view_class(format) : 0;
        break;
    default: return false;
    }
    return true;
}

static bool
answer(const struct gl_context *ctx, struct question question, GLenum pname, struct gl_value *value)
{
    if (pname == GL_SAMPLES || pname == GL_NUM_SAMPLE_COUNTS) {
        list_sample_counts(ctx, &question, value);
        if (pname == GL_NUM_SAMPLE_COUNTS)
            *value = (struct gl_value){ GL_VALUE_INT64, 1, .i64[0] = value->count };
        return true;
    }
    if (ctx->api == GL_API_ES)
        return false;
    for (unsigned i = 0; i < ARRAY_SIZE(constants); i++) {
        if (constants[i].pname == pname) {
            value->i64[0] = constants[i].needs & ~question.facts ? 0 : constants[i].answer;
            return true;
        }
    }

    /* Any format tells whether the name is known. */
    GLint64 ignored;

    if (question.facts & EXISTS)
        return work_out(ctx, &question, pname, value->i64);
    question.format = gl_formats;
    return work_out(ctx, &question, pname, &ignored);
}

/* After an error the value is empty. */
static struct gl_value
ask(struct gl_context *ctx, GLenum target, GLenum format, GLenum pname, GLsizei room)
{
    struct gl_value value = { GL_VALUE_INT64, 1 };
    struct question question = { 0 };
    bool answered = pose(ctx, target, format, &question) &&
                    (answer(ctx, question, pname, &value) || gl_bad_enum(ctx, "pname", pname)) &&
                    gl_check_count(ctx, room);

    value.count = answered ? MIN(value.count, (unsigned)room) : 0;
    return value;
}

void
gl_GetInternalformativ(struct gl_context *ctx, GLenum target, GLenum format, GLenum pname, GLsizei room, GLint *out)
{
    struct gl_value value = ask(ctx, target, format, pname, room);

    gl_value_to_ints(&value, out);
}

void
gl_GetInternalformati64v(struct gl_context *ctx, GLenum target, GLenum format, GLenum pname, GLsizei room, GLint64 *out)
{
    struct gl_value value = ask(ctx, target, format, pname, room);

    gl_value_to_int64s(&value, out);
}
