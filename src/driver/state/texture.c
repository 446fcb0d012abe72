/* Views and samplers. */
#include "driver/state/texture.h"

#include "driver/context.h"

static const uint8_t identity[4] = { IVY_SWIZZLE_R, IVY_SWIZZLE_G, IVY_SWIZZLE_B, IVY_SWIZZLE_A };

static void
finish_view(void *object)
{
    ivy_release(((struct ivy_view *)object)->resource);
}

static struct image
view_image(struct ivy_resource *resource, enum ivy_format format, const struct ivy_view_desc *desc)
{
    if (is_buffer(resource)) {
        uint32_t offset = MIN(desc->offset, resource->desc.width);

        return buffer_image(resource, format, offset, MIN(desc->size, resource->desc.width - offset));
    }

    struct ivy_view_desc part = { .target = desc->layers ? desc->target : resource->desc.target };

    part.first_level = MIN(desc->first_level, resource->desc.levels - 1);
    part.levels = CLAMP(desc->levels, 1, resource->desc.levels - part.first_level);
    part.first_layer = MIN(desc->first_layer, resource->desc.depth - 1);
    part.layers = MIN(desc->layers ? desc->layers : UINT32_MAX, resource->desc.depth - part.first_layer);
    return texture_image(resource, format, &part);
}

struct ivy_view *
ivy_view_create(struct ivy_resource *resource, const struct ivy_view_desc *desc)
{
    enum ivy_format asked = desc->format ? desc->format : resource->desc.format;
    struct ivy_resource *owner = resource;

    if (asked == IVY_FORMAT_S8_UINT) {
        asked = IVY_FORMAT_R8_UINT;
        resource = stencil_of(resource) ? sampled_copy_of(stencil_of(resource)) : NULL;
    }

    enum ivy_format format = format_for_sampling(asked);
    struct ivy_view *view = format && resource ? object_create(sizeof *view, finish_view) : NULL;
    uint8_t swizzle[4];

    if (!view)
        return NULL;
    memcpy(swizzle, desc->swizzled ? desc->swizzle : identity, sizeof swizzle);
    view->shadow_fixup = fixup_from_swizzle(swizzle);
    view->shadow_image = view_image(resource, format, desc);
    view->resource = ivy_retain(owner);
    view->skipped_layers = resource->desc.samples > 1 ? MIN(desc->first_layer, resource->desc.depth - 1) : 0;

    for (unsigned c = 0; c < 4; c++) {
        if (swizzle[c] == IVY_SWIZZLE_A && !format_has_alpha(asked))
            swizzle[c] = IVY_SWIZZLE_1;
    }
    /* The chip has no swizzle, so try a format that amounts to it before asking for a variant. */
    enum ivy_format swizzled = format_with_swizzle(format, swizzle);
    view->image = view_image(resource, swizzled ? swizzled : format, desc);
    view->fixup = swizzled ? 0 : fixup_from_swizzle(swizzle);
    memcpy(view->format_swizzle, swizzled ? swizzle : identity, sizeof swizzle);
    view->rg32 = format_desc(format)->channels == 2 && format_desc(format)->bytes == 8 &&
                 (!swizzled || swizzled == format) && !format_is_compressed(format);
    view->integer = format_is_integer(format);
    return view;
}

static enum hw_wrap
choose_wrap(enum ivy_wrap wrap, bool filters, bool unnormalized)
{
    static const uint8_t wraps[] = {
        [IVY_WRAP_REPEAT] = HW_WRAP_REPEAT,       [IVY_WRAP_MIRROR] = HW_WRAP_MIRROR,
        [IVY_WRAP_CLAMP_TO_EDGE] = HW_WRAP_CLAMP, [IVY_WRAP_CLAMP_TO_BORDER] = HW_WRAP_BORDER,
        [IVY_WRAP_CLAMP] = HW_WRAP_BORDER,        [IVY_WRAP_MIRROR_CLAMP_TO_EDGE] = HW_WRAP_MIRROR_ONCE,
    };

    if ((wrap == IVY_WRAP_CLAMP && !filters) || (unnormalized && wraps[wrap] != HW_WRAP_BORDER))
        return HW_WRAP_CLAMP;
    return wraps[wrap];
}

static struct hw_sampler_state
filtering_state(const struct ivy_sampler_desc *desc)
{
    /* The chip's function says when the result is 0, and has the texel on its left. */
    static const uint8_t shadow_compares[] = {
        [IVY_NEVER] = HW_ALWAYS,   [IVY_LESS] = HW_LEQUAL,    [IVY_EQUAL] = HW_NOTEQUAL, [IVY_LEQUAL] = HW_LESS,
        [IVY_GREATER] = HW_GEQUAL, [IVY_NOTEQUAL] = HW_EQUAL, [IVY_GEQUAL] = HW_GREATER, [IVY_ALWAYS] = HW_NEVER,
    };
    struct hw_sampler_state state = {
        .lod_preclamp = true,
        .mip_filter = desc->mip_filter == IVY_MIP_LINEAR ? HW_MIP_LINEAR : desc->mip_filter,
        .min_filter = desc->min_filter,
        .mag_filter = desc->mag_filter,
        .lod_bias = desc->lod_bias,
        .min_lod = MIN(desc->min_lod, HW_MAX_LEVELS - 1),
        .max_lod = MIN(desc->max_lod, HW_MAX_LEVELS - 1),
        .shadow_compare = shadow_compares[desc->compare],
        .unnormalized = desc->unnormalized,
    };

    /* The least LOD picks a level even without mipmapping, where it should only force minification. */
    if (desc->mip_filter == IVY_MIP_NONE && desc->min_lod > 0) {
        state.min_lod = 0;
        state.mag_filter = state.min_filter;
    }
    state.rounding = (state.min_filter ? 0x15 : 0) | (state.mag_filter ? 0x2a : 0);
    if (desc->max_anisotropy >= 2 && !desc->unnormalized) {
        state.anisotropy = MIN(desc->max_anisotropy, 16) / 2 - 1;
        state.ewa = state.min_filter == HW_FILTER_LINEAR;
        state.min_filter = state.min_filter ? HW_FILTER_ANISOTROPIC : HW_FILTER_NEAREST;
        state.mag_filter = state.mag_filter ? HW_FILTER_ANISOTROPIC : HW_FILTER_NEAREST;
    }
    return state;
}

struct ivy_sampler *
ivy_sampler_create(struct ivy_screen *screen, const struct ivy_sampler_desc *desc)
{
    struct ivy_sampler *sampler = object_create(sizeof *sampler, NULL);
    struct hw_sampler_state state = filtering_state(desc);
    uint32_t *wraps[] = { &state.wrap_s, &state.wrap_t, &state.wrap_r };

    if (!sampler)
        return NULL;
    /* With one filter nearest, a coordinate clamped to 1 would pick the border: keep to the edge then. */
    for (unsigned axis = 0; axis < 3; axis++) {
        *wraps[axis] = choose_wrap(desc->wrap[axis], state.min_filter && state.mag_filter, desc->unnormalized);
        if (*wraps[axis] == HW_WRAP_BORDER) {
            sampler->has_border = true;
            sampler->fixup |= (desc->wrap[axis] == IVY_WRAP_CLAMP) << (FIXUP_CLAMP_SHIFT + axis);
        }
    }
    sampler->border = desc->border;
    hw_pack_sampler_state(sampler->words, &state);

    sampler->seamless = desc->seamless_cube;
    state.wrap_s = state.wrap_t = state.wrap_r = sampler->seamless ? HW_WRAP_CUBE : HW_WRAP_CLAMP;
    hw_pack_sampler_state(sampler->cube_words, &state);
    return sampler;
}

/* A format that does the swizzle does not do it to the border. */
static uint32_t
emit_border(struct batch *batch, const struct ivy_sampler *sampler, const struct ivy_view *view, bool shadow)
{
    const uint32_t *color = sampler->border.u;
    const uint32_t choices[] = { color[0], color[1], color[2], color[3], 0, view->integer ? 1 : float_bits(1) };
    uint32_t *border = batch_state(batch, sizeof sampler->border, 32);

    for (unsigned c = 0; c < 4; c++)
        border[c] = choices[shadow ? IVY_SWIZZLE_R : view->format_swizzle[c]];
    return batch_state_offset(batch, border);
}

/* The chip's seamless mode goes wrong on integers. They are not filtered, so only gathers miss it: see lower.c. */
static void
clamp_to_faces(uint32_t *words)
{
    struct hw_sampler_state state = hw_unpack_sampler_state(words);

    state.wrap_s = state.wrap_t = state.wrap_r = HW_WRAP_CLAMP;
    hw_pack_sampler_state(words, &state);
}

void
emit_sampler(struct ivy_context *context, uint32_t *words, const struct ivy_sampler *sampler,
             const struct ivy_view *view, bool shadow)
{
    enum { BORDER_DWORD = 2, WRAP_DWORD = 3, WRAP_T_BITS = 7 << 3 };

    if (!sampler || !view) {
        HW_PACK(sampler_state, words, .wrap_s = HW_WRAP_CLAMP, .wrap_t = HW_WRAP_CLAMP, .wrap_r = HW_WRAP_CLAMP);
        return;
    }

    enum hw_surface_type type = hw_unpack_surface_state(view->image.words).type;
    memcpy(words, type == HW_SURFACE_CUBE ? sampler->cube_words : sampler->words, sizeof sampler->words);
    if (type == HW_SURFACE_CUBE && view->integer)
        clamp_to_faces(words);
    if (type == HW_SURFACE_1D)
        words[WRAP_DWORD] &= ~WRAP_T_BITS; /* repeat, or the border would bleed in from above and below */
    if (sampler->has_border)
        words[BORDER_DWORD] = emit_border(&context->batch, sampler, view, shadow);
}

uint32_t *
new_sampler_table(struct ivy_context *context, unsigned count)
{
    uint32_t *table = batch_state(&context->batch, ALIGN_UP(count, 4) * HW_DWORDS_sampler_state * 4, 32);

    for (; count % 4; count++)
        HW_PACK(sampler_state, table + count * HW_DWORDS_sampler_state, .disable = true);
    return table;
}
