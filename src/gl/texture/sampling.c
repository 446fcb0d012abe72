/* What a draw samples: completeness (OpenGL 3.3, section 3.8.14), and the driver's views and samplers. */
#include "gl/texture/texture.h"
#include "util/options.h"

void
gl_texture_check(struct gl_texture *texture)
{
    if (texture->is_checked)
        return;

    GLint base = texture->params.base_level, max = texture->params.max_level;
    GLint levels = texture->immutable_levels ? texture->immutable_levels : gl_targets[texture->target].levels;
    if (texture->immutable_levels) {
        base = MIN(base, levels - 1);
        max = MAX(max, base);
    }

    texture->is_checked = true;
    texture->base_level = texture->last_level = MIN(base, levels - 1);
    texture->base_complete = base < levels && gl_level_is_consistent(texture, base, base);
    texture->mipmap_complete = texture->base_complete && base <= max;
    if (!texture->mipmap_complete)
        return;

    GLint end = base + gl_full_level_count(texture->target, &texture->images[0][base]);
    texture->last_level = MIN(MIN(end, levels) - 1, max);
    for (unsigned level = base + 1; level <= texture->last_level; level++)
        texture->mipmap_complete &= gl_level_is_consistent(texture, base, level);
}

static const struct gl_image *
base_image(const struct gl_texture *texture)
{
    return &texture->images[0][texture->base_level];
}

/* ES 2.0's depth textures, which have unsized formats, read as luminance. */
static bool
is_unsized(const struct gl_image *image)
{
    return image->internal_format == image->format->base;
}

static bool
holds_integers(struct gl_texture *texture)
{
    return format_is_integer(base_image(texture)->storage) || gl_samples_stencil(texture);
}

bool
gl_texture_is_complete(const struct gl_context *ctx, struct gl_texture *texture,
                       const struct gl_sampler_params *sampler)
{
    gl_texture_check(texture);
    if (!texture->base_complete || gl_targets[texture->target].is_multisample)
        return texture->base_complete;

    GLenum min = sampler->min_filter;
    if (min != GL_NEAREST && min != GL_LINEAR && !texture->mipmap_complete)
        return false;
    if (sampler->mag_filter == GL_NEAREST && (min == GL_NEAREST || min == GL_NEAREST_MIPMAP_NEAREST))
        return true;

    /* ES calls a filtered depth texture incomplete, but other drivers sample it and programs rely on that. */
    return !holds_integers(texture) || options()->force_integer_tex_nearest;
}

static struct gl_sampler_params *
sampler_params(const struct gl_texture_unit *unit, struct gl_texture *texture)
{
    return unit->sampler ? &unit->sampler->params : &texture->params.sampler;
}

bool
gl_lock_textures(struct gl_context *ctx)
{
    return ctx->shared->references > 1 && pthread_mutex_lock(&ctx->shared->lock) == 0;
}

void
gl_unlock_textures(struct gl_context *ctx, bool locked)
{
    if (locked)
        pthread_mutex_unlock(&ctx->shared->lock);
}

bool
gl_fixed_function_texture(struct gl_context *ctx, unsigned index, struct gl_fixed_texture *result)
{
    static const uint8_t by_priority[] = { SAMPLER_EXTERNAL, SAMPLER_CUBE, SAMPLER_3D,
                                           SAMPLER_RECT,     SAMPLER_2D,   SAMPLER_1D };
    const struct gl_texture_unit *unit = &ctx->texture.units[index];
    bool found = false, locked = unit->enabled && gl_lock_textures(ctx);

    for (unsigned i = 0; !found && i < ARRAY_SIZE(by_priority); i++) {
        struct gl_texture *texture = unit->textures[by_priority[i]];
        const struct gl_sampler_params *sampler = sampler_params(unit, texture);
        if (!(unit->enabled & BIT(by_priority[i])))
            continue;
        if (!gl_texture_is_complete(ctx, texture, sampler))
            break;

        bool is_depth = format_has_depth(base_image(texture)->storage);
        result->target = texture->target;
        result->base_format = is_depth ? texture->params.depth_mode : base_image(texture)->format->base;
        result->shadow = is_depth && sampler->compare_mode != GL_NONE;
        found = true;
    }
    gl_unlock_textures(ctx, locked);
    return found;
}

static void
set_swizzle(struct ivy_view_desc *desc, const GLenum wanted[4], const uint8_t texel[4])
{
    for (unsigned c = 0; c < 4; c++) {
        desc->swizzle[c] = wanted[c] == GL_ZERO  ? IVY_SWIZZLE_0
                           : wanted[c] == GL_ONE ? IVY_SWIZZLE_1
                                                 : texel[wanted[c] - GL_RED];
        desc->swizzled |= desc->swizzle[c] != c;
    }
}

/* How a format of one or two channels reads when they are fetched as red and green. */
static const uint8_t *
spread_swizzle(GLenum base)
{
    static const uint8_t alpha[4] = { IVY_SWIZZLE_0, IVY_SWIZZLE_0, IVY_SWIZZLE_0, IVY_SWIZZLE_R };
    static const uint8_t luminance_alpha[4] = { IVY_SWIZZLE_R, IVY_SWIZZLE_R, IVY_SWIZZLE_R, IVY_SWIZZLE_G };

    if (base == GL_ALPHA || base == GL_LUMINANCE_ALPHA)
        return base == GL_ALPHA ? alpha : luminance_alpha;
    return gl_base_swizzle(base == GL_LUMINANCE || base == GL_INTENSITY ? base : GL_RGBA);
}

static void
replace_view(struct gl_context *ctx, struct gl_texture *texture, struct ivy_resource *resource,
             const struct ivy_view_desc *desc)
{
    ivy_release(texture->view);
    texture->view = ivy_view_create(resource, desc);
    texture->viewed_resource = resource;
    if (!texture->view)
        gl_out_of_memory(ctx);
}

static struct ivy_view *
buffer_view(struct gl_context *ctx, struct gl_texture *texture)
{
    struct ivy_buffer_range range = gl_texel_buffer_range(texture);

    if (!range.size)
        return NULL;
    if (texture->view && texture->viewed_resource == range.resource)
        return texture->view;

    const struct gl_format *format = texture->images[0][0].format;
    struct ivy_view_desc desc = { gl_texel_buffer_format(format), .levels = 1, .offset = range.offset,
                                  .size = range.size };

    set_swizzle(&desc, texture->params.swizzle, spread_swizzle(format->base));
    replace_view(ctx, texture, range.resource, &desc);
    return texture->view;
}

/* From GLSL 1.30 on a comparison is one float, which GL_ALPHA would make 0. */
static GLenum
depth_mode(const struct gl_context *ctx, const struct gl_texture *texture, bool scalar_result)
{
    if (ctx->api == GL_API_ES && is_unsized(base_image(texture)))
        return GL_LUMINANCE;
    return scalar_result && texture->params.depth_mode == GL_ALPHA ? GL_INTENSITY : texture->params.depth_mode;
}

static const uint8_t *
texel_swizzle(const struct gl_image *image, GLenum depth_mode)
{
    const struct gl_format *format = image->format;

    if (format_has_depth(image->storage))
        return spread_swizzle(depth_mode);

    /* Drawing to a stand-in with four channels writes those that the format lacks. */
    bool is_wider = format_desc(image->storage)->channels > format_desc(format->ideal)->channels;
    return gl_base_swizzle(is_wider || format->base == GL_RED ? format->base : GL_RGBA);
}

static struct ivy_view *
image_view(struct gl_context *ctx, struct gl_texture *texture, bool decodes, GLenum mode)
{
    if (texture->view && texture->view_decodes_srgb == decodes && texture->view_depth_mode == mode)
        return texture->view;

    unsigned first = texture->base_level, last = texture->mipmap_complete ? texture->last_level : first;
    const struct gl_image *image = base_image(texture);
    if (!gl_texture_gather(ctx, texture, first, last))
        return NULL;

    struct ivy_view_desc desc = { decodes ? image->storage : format_linear(image->storage), image->level,
                                  last - first + 1 };
    desc.format = gl_samples_stencil(texture) ? IVY_FORMAT_S8_UINT : desc.format;
    desc.target = gl_targets[texture->target].pipe_target;
    desc.first_layer = image->layer;
    desc.layers = gl_layer_count(texture, first);
    set_swizzle(&desc, texture->params.swizzle,
                gl_samples_stencil(texture) ? gl_base_swizzle(GL_RED) : texel_swizzle(image, mode));
    replace_view(ctx, texture, image->resource, &desc);
    texture->view_decodes_srgb = decodes;
    texture->view_depth_mode = mode;
    return texture->view;
}

static enum ivy_wrap
pipe_wrap(GLenum wrap)
{
    switch (wrap) {
    case GL_MIRRORED_REPEAT: return IVY_WRAP_MIRROR;
    case GL_CLAMP_TO_EDGE: return IVY_WRAP_CLAMP_TO_EDGE;
    case GL_CLAMP_TO_BORDER: return IVY_WRAP_CLAMP_TO_BORDER;
    case GL_MIRROR_CLAMP_TO_EDGE: return IVY_WRAP_MIRROR_CLAMP_TO_EDGE;
    case GL_CLAMP: return IVY_WRAP_CLAMP;
    default: return IVY_WRAP_REPEAT;
    }
}

/* The border is a texel: it has the format's components and range. */
static union ivy_color
border_texel(const union ivy_color *color, const struct gl_format *format)
{
    const uint8_t *swizzle = gl_base_swizzle(format->base);
    const struct format_desc *desc = format_desc(format->ideal);
    enum format_type type = desc->type;
    union ivy_color texel;

    for (unsigned c = 0; c < 4; c++) {
        uint32_t one = format_is_integer(format->ideal) ? 1 : float_bits(1);
        unsigned bits = desc->bits[MIN(c, desc->channels - 1u)];

        texel.u[c] = swizzle[c] < 4 ? color->u[swizzle[c]] : swizzle[c] == IVY_SWIZZLE_1 ? one : 0;
        if (type == FORMAT_UNORM || type == FORMAT_SNORM)
            texel.f[c] = CLAMP(texel.f[c], type == FORMAT_SNORM ? -1.0f : 0.0f, 1.0f);
        if (type == FORMAT_UINT && bits < 32)
            texel.u[c] = MIN(texel.u[c], BIT_MASK(bits));
        if (type == FORMAT_SINT && bits < 32)
            texel.i[c] = CLAMP(texel.i[c], -(int32_t)BIT(bits - 1), (int32_t)BIT_MASK(bits - 1));
    }
    return texel;
}

static struct ivy_sampler_desc
describe_sampler(const struct gl_sampler_params *params, GLfloat unit_bias)
{
    GLenum min = params->min_filter;
    bool linear = min == GL_LINEAR || min == GL_LINEAR_MIPMAP_NEAREST || min == GL_LINEAR_MIPMAP_LINEAR;
    GLfloat bias = params->lod_bias + unit_bias;

    return (struct ivy_sampler_desc){
        .wrap = { pipe_wrap(params->wrap[0]), pipe_wrap(params->wrap[1]), pipe_wrap(params->wrap[2]) },
        .min_filter = linear ? IVY_FILTER_LINEAR : IVY_FILTER_NEAREST,
        .mag_filter = params->mag_filter == GL_LINEAR ? IVY_FILTER_LINEAR : IVY_FILTER_NEAREST,
        .mip_filter = min <= GL_LINEAR                  ? IVY_MIP_NONE
                      : min <= GL_LINEAR_MIPMAP_NEAREST ? IVY_MIP_NEAREST
                                                        : IVY_MIP_LINEAR,
        .compare = params->compare_func - GL_NEVER,
        .lod_bias = CLAMP(bias, -GL_LOD_BIAS_LIMIT, GL_LOD_BIAS_LIMIT),
        .min_lod = params->min_lod,
        .max_lod = params->max_lod,
        .max_anisotropy = MIN(params->max_anisotropy, GL_ANISOTROPY_LIMIT),
    };
}

static bool
uses_border(const struct gl_sampler_params *params)
{
    bool uses = false;

    for (unsigned axis = 0; axis < 3; axis++)
        uses |= params->wrap[axis] == GL_CLAMP || params->wrap[axis] == GL_CLAMP_TO_BORDER;
    return uses;
}

static struct ivy_sampler *
pipe_sampler(struct gl_context *ctx, const struct gl_texture_unit *unit, struct gl_texture *texture)
{
    struct gl_sampler_cache *cache = unit->sampler ? &unit->sampler->cache : &texture->cache;
    const struct gl_sampler_params *params = sampler_params(unit, texture);
    const struct gl_format *border_format = !uses_border(params)          ? gl_formats
                                            : gl_samples_stencil(texture) ? gl_find_format(GL_API_ALL, GL_R8UI)
                                                                          : base_image(texture)->format;
    bool unnormalized = texture->target == SAMPLER_RECT;
    bool unfiltered = holds_integers(texture) && options()->force_integer_tex_nearest;
    uint64_t key = (uint64_t)float_bits(unit->lod_bias) << 32 | border_format->name << 3 | unfiltered << 2 |
                   unnormalized << 1 | ctx->texture.seamless;

    if (!cache->sampler || cache->key != key) {
        struct ivy_sampler_desc desc = describe_sampler(params, unit->lod_bias);
        if (unfiltered) {
            desc.min_filter = desc.mag_filter = IVY_FILTER_NEAREST;
            desc.mip_filter = desc.mip_filter == IVY_MIP_NONE ? IVY_MIP_NONE : IVY_MIP_NEAREST;
        }
        desc.unnormalized = unnormalized;
        desc.seamless_cube = ctx->texture.seamless || params->seamless;
        desc.border = border_texel(&params->border, border_format);
        gl_sampler_cache_clear(cache);
        *cache = (struct gl_sampler_cache){ ivy_sampler_create(ctx->screen, &desc), key };
        if (!cache->sampler)
            gl_out_of_memory(ctx);
    }
    return cache->sampler;
}

static NOINLINE struct gl_sampling
derive_sampling(struct gl_context *ctx, const struct gl_texture_unit *unit, struct gl_texture *texture,
                bool scalar_result, bool is_fetched)
{
    const struct gl_sampler_params *params = sampler_params(unit, texture);
    struct gl_sampling sampling = { 0 };

    if (texture->target == SAMPLER_BUFFER) {
        sampling.view = buffer_view(ctx, texture);
    } else if (gl_texture_is_complete(ctx, texture, params)) {
        sampling.view = image_view(ctx, texture, is_fetched || params->srgb_decode == GL_DECODE_EXT,
                                   depth_mode(ctx, texture, scalar_result));
        sampling.sampler = pipe_sampler(ctx, unit, texture);
    }
    return sampling;
}

/* Any change to a texture drops its sampler, so while that is there the same use has the same answer. */
struct gl_sampling
gl_unit_sampling(struct gl_context *ctx, unsigned index, enum sampler_target target, bool scalar_result,
                 bool is_fetched)
{
    const struct gl_texture_unit *unit = &ctx->texture.units[index];
    struct gl_texture *texture = unit->textures[target];
    uint64_t use = (uint64_t)float_bits(unit->lod_bias) << 32 | ctx->api << 3 | ctx->texture.seamless << 2 |
                   scalar_result << 1 | is_fetched;

    if (likely(texture->last_use == use && texture->cache.sampler && texture->view && !unit->sampler))
        return (struct gl_sampling){ .view = texture->view, .sampler = texture->cache.sampler };
    texture->last_use = unit->sampler ? 0 : use;
    return derive_sampling(ctx, unit, texture, scalar_result, is_fetched);
}
