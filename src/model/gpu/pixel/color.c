/* Blending, logic operations and the store to a render target, multisampled or not [SNB 2.1 §8.1]. */
#include "model/gpu/pixel/backend.h"

static bool
is_second_source(unsigned factor)
{
    factor &= ~HW_FACTOR_INVERSE;
    return factor == HW_FACTOR_SRC1_COLOR || factor == HW_FACTOR_SRC1_ALPHA;
}

/* A cache line has a mask of the bytes that were written, so only a channel that shares a byte needs the old pixel. */
static bool
masks_part_of_byte(const struct pixel_target *target)
{
    const struct format_desc *format = target->surface.codec.format;

    return target->components && ~target->components & BIT_MASK(format->channels) && format->bits[0] % 8;
}

void
color_target_init(struct pixel_target *target, const struct hw_color_calc_state *color_calc)
{
    const struct hw_blend_state *blend = &target->blend;
    const struct surface *surface = &target->surface;
    bool drawn = surface->type < HW_SURFACE_BUFFER, is_integer = drawn && surface->codec.is_integer;
    unsigned type = drawn ? surface->codec.format->type : FORMAT_UNORM;
    unsigned off = blend->write_disables;

    /* The state has blue in bit 0. */
    target->components = drawn ? ~((off & 0xa) | (off >> 2 & 1) | (off & 1) << 2) & 0xf : 0;
    if (drawn && type == FORMAT_SINT && surface->samples > 1 && target->components &&
        ~target->components & BIT_MASK(surface->codec.format->channels))
        gpu_report(surface->image.gpu, "W61", "a multisampled target of signed integers has a channel's writes off");
    target->uses_alpha = (blend->alpha_test || blend->alpha_to_coverage || blend->alpha_to_one) && !is_integer;
    target->blends = blend->blend && !is_integer && !blend->logic_op_enable;

    target->uses_second =
        drawn && target->blends &&
        (is_second_source(blend->rgb_src) || is_second_source(blend->rgb_dst) ||
         (blend->separate_alpha && (is_second_source(blend->alpha_src) || is_second_source(blend->alpha_dst))));
    target->access =
        target->blends || blend->logic_op_enable || masks_part_of_byte(target) ? TRAFFIC_MODIFY : TRAFFIC_WRITE;
    target->settled = ~0u;

    bool by_format = blend->clamp_range == HW_CLAMP_FORMAT;
    target->clamps = blend->clamp_before && !is_integer && (!by_format || type == FORMAT_UNORM || type == FORMAT_SNORM);
    target->least = (by_format ? type == FORMAT_SNORM : blend->clamp_range == HW_CLAMP_SNORM) ? -1 : 0;
    target->most = 1;

    const float constant[4] = { color_calc->red, color_calc->green, color_calc->blue, color_calc->alpha };
    for (unsigned c = 0; c < 4; c++)
        target->constant[c] = splat(target->clamps ? CLAMP(constant[c], target->least, target->most) : constant[c]);
}

static ALWAYS_INLINE float4
weigh(float4 value, const struct pixel_target *target, unsigned factor, unsigned c, const struct pixel_output *source,
      const float4 destination[4])
{
    float4 weight;

    switch (factor & ~HW_FACTOR_INVERSE) {
    case HW_FACTOR_SRC_COLOR: weight = source->color[c]; break;
    case HW_FACTOR_SRC_ALPHA: weight = source->color[3]; break;
    case HW_FACTOR_DST_COLOR: weight = destination[c]; break;
    case HW_FACTOR_DST_ALPHA: weight = destination[3]; break;
    case HW_FACTOR_CONST_COLOR: weight = target->constant[c]; break;
    case HW_FACTOR_CONST_ALPHA: weight = target->constant[3]; break;
    case HW_FACTOR_SRC1_COLOR: weight = source->second[c]; break;
    case HW_FACTOR_SRC1_ALPHA: weight = source->second[3]; break;
    case HW_FACTOR_SRC_ALPHA_SATURATE:
        weight = c == 3 ? splat(1) : min4(source->color[3], 1.0f - destination[3]);
        break;
    default: return factor & HW_FACTOR_INVERSE ? splat(0) : value;
    }
    return value * (factor & HW_FACTOR_INVERSE ? 1.0f - weight : weight);
}

static void
blend(const struct pixel_target *target, const struct pixel_output *source, const float4 destination[4], float4 out[4])
{
    const struct hw_blend_state *state = &target->blend;

#pragma GCC unroll 4
    for (unsigned c = 0; c < 4; c++) {
        bool apart = c == 3 && state->separate_alpha;
        float4 a = weigh(source->color[c], target, apart ? state->alpha_src : state->rgb_src, c, source, destination);
        float4 b = weigh(destination[c], target, apart ? state->alpha_dst : state->rgb_dst, c, source, destination);

        /* Unlike GL's, the chip's minimum and maximum apply the factors. */
        switch (apart ? state->alpha_op : state->rgb_op) {
        case HW_BLEND_ADD: out[c] = a + b; break;
        case HW_BLEND_SUBTRACT: out[c] = a - b; break;
        case HW_BLEND_REVERSE_SUBTRACT: out[c] = b - a; break;
        case HW_BLEND_MIN: out[c] = min4(a, b); break;
        default: out[c] = max4(a, b); break;
        }
    }
}

/* On the stored bits. The operation is its own truth table. */
static void
write_logically(const struct pixel_target *target, uint4 at, const float4 color[4], unsigned lanes)
{
    const struct image *image = &target->surface.image;
    unsigned table = target->blend.logic_op;

    foreach_bit (i, lanes) {
        uint8_t *pixel = image->data + at[i], before[32];

        memcpy(before, pixel, image->bytes);
        codec_write(&target->surface.codec, image, at, color, BIT(i), 0xf);
        for (unsigned byte = 0; byte < image->bytes; byte++) {
            uint8_t s = pixel[byte], d = before[byte];
            pixel[byte] = (table & 1 ? ~s & ~d : 0) | (table & 2 ? ~s & d : 0) | (table & 4 ? s & ~d : 0) |
                          (table & 8 ? s & d : 0);
        }
        codec_keep_components(target->surface.codec.format, pixel, before, target->components);
    }
}

static ALWAYS_INLINE uint4
plane_offsets(const struct surface *surface, int4 x, int4 y, unsigned layer, unsigned plane, unsigned lanes)
{
    struct hw_point origin = surface_origin(surface, 0, layer, plane);
    return image_offsets(&surface->image, x + (int)origin.x, y + (int)origin.y, lanes_of(lanes));
}

static ALWAYS_INLINE void
write_pixels(const struct pixel_target *target, uint4 at, const struct pixel_output *source, unsigned lanes)
{
    const struct surface *surface = &target->surface;
    const float4 *color = source->color;
    float4 destination[4], blended[4];

    image_count(&surface->image, at, lanes, target->access);
    if (unlikely(target->blend.logic_op_enable)) {
        write_logically(target, at, color, lanes);
        return;
    }
    if (target->blends) {
        codec_read(&surface->codec, &surface->image, at, destination);
        blend(target, source, destination, blended);
        color = blended;
    }
    codec_write(&surface->codec, &surface->image, at, color, lanes, target->components);
}

/* Gives each sample of the pixels in `lanes` its own plane. */
static void
spread_samples(const struct surface *surface, int4 x, int4 y, unsigned layer, int4 mcs, unsigned lanes)
{
    uint8_t colors[PIXEL_MAX_SAMPLES][32];
    uint4 at[PIXEL_MAX_SAMPLES];

    for (unsigned plane = 0; plane < surface->samples; plane++) {
        at[plane] = plane_offsets(surface, x, y, layer, plane, lanes);
        image_count(&surface->image, at[plane], lanes, plane ? TRAFFIC_WRITE : TRAFFIC_READ);
    }
    foreach_bit (i, lanes) {
        for (unsigned plane = 0; plane < surface->samples; plane++)
            memcpy(colors[plane], surface->image.data + at[plane][i], surface->image.bytes);
        for (unsigned sample = 0; sample < surface->samples; sample++)
            memcpy(surface->image.data + at[sample][i], colors[mcs_plane(mcs[i], sample, surface->samples)],
                   surface->image.bytes);
    }
}

/* A pixel whose samples all agree keeps its colour in plane 0 alone. Writes those pixels, makes the others ready for
 * writes to single samples, and returns the coverage that is left. */
static uint32_t
write_compressed(const struct pixel_target *target, int4 x, int4 y, unsigned layer, uint32_t coverage,
                 const struct pixel_output *source)
{
    const struct surface *surface = &target->surface;
    unsigned lanes = pixel_lanes(coverage), whole = lanes & ~pixel_lanes(~coverage & BIT_MASK(4 * surface->samples));
    uint4 mcs_at = mcs_offsets(surface, x, y, splat_int(layer), lanes_of(lanes));
    uint4 first_plane = plane_offsets(surface, x, y, layer, 0, lanes);
    int4 mcs = image_gather(&surface->mcs, mcs_at), apart = splat_int(mcs_all_apart(surface->samples));
    int4 cleared = mcs == (int)mcs_cleared(surface->samples), before = mcs;

    image_count(&surface->mcs, mcs_at, lanes, TRAFFIC_READ);
    if (bits_of(cleared) & lanes) {
        image_count(&surface->image, first_plane, bits_of(cleared) & lanes, TRAFFIC_WRITE);
        codec_write(&surface->codec, &surface->image, first_plane, surface->clear_color, bits_of(cleared) & lanes, 0xf);
    }
    mcs &= ~cleared;
    if (unlikely(bits_of((mcs != 0) & (mcs != apart)) & lanes))
        gpu_report(surface->mcs.gpu, "W33", "a draw meets an MCS that was never cleared");

    if (target->blends || target->blend.logic_op_enable || target->components != 0xf)
        whole &= bits_of(mcs == 0);
    write_pixels(target, first_plane, source, whole);

    unsigned to_spread = lanes & ~whole & bits_of(mcs != apart);
    if (to_spread)
        spread_samples(surface, x, y, layer, mcs, to_spread);
    mcs = apart & ~lanes_of(whole);
    image_count(&surface->mcs, mcs_at, lanes & bits_of(mcs != before), TRAFFIC_WRITE);
    image_scatter(&surface->mcs, mcs_at, mcs, lanes);
    return coverage & ~(whole * 0x11111111);
}

static NOINLINE void
write_samples(const struct pixel_target *target, const struct pixel_quad *quad, uint32_t coverage, unsigned layer,
              const struct pixel_output *source)
{
    const struct surface *surface = &target->surface;
    bool interleaved = surface->state.interleaved;

    if (surface->mcs.data)
        coverage = write_compressed(target, QUAD_X + quad->x, QUAD_Y + quad->y, layer, coverage, source);

    for (unsigned sample = 0; sample < surface->samples; sample++) {
        struct hw_point at = hw_interleave_sample(quad->x, quad->y, sample, interleaved ? surface->samples : 1);
        unsigned lanes = coverage >> 4 * sample & 0xf;

        if (lanes)
            write_pixels(
                target,
                plane_offsets(surface, QUAD_X + (int)at.x, QUAD_Y + (int)at.y, layer, interleaved ? 0 : sample, lanes),
                source, lanes);
    }
}

void
color_write(struct pixel_target *target, const struct pixel_quad *quad, uint32_t coverage, unsigned layer,
            struct pixel_output *output)
{
    const struct surface *surface = &target->surface;
    int4 x = QUAD_X + quad->x, y = QUAD_Y + quad->y, size = surface->level_table[0];
    unsigned inside = bits_of((x < size[0]) & (y < size[1]));

    /* Pixels outside the surface are dropped, but a layer outside it becomes the first [SNB 4.1 §3.9.9]. */
    layer = layer < surface->layers ? layer : 0;
    coverage &= inside * 0x11111111 & BIT_MASK(4 * surface->samples);
    if (!coverage)
        return;

    for (unsigned c = 0; target->clamps && (target->blends || !surface->codec.packed) && c < 4; c++) {
        output->color[c] = clamp4(output->color[c], target->least, target->most);
        output->second[c] = clamp4(output->second[c], target->least, target->most);
    }
    if (unlikely(surface->samples > 1)) {
        write_samples(target, quad, coverage, layer, output);
        return;
    }
    uint32_t block = quad->x >> surface->block_shift.x | (uint32_t)quad->y >> surface->block_shift.y << 16;
    if (surface->mcs.data && block != target->settled) {
        target->settled = block;
        fast_clear_settle(surface, quad->x, quad->y);
    }
    uint4 at = plane_offsets(surface, x, y, layer, 0, coverage);
    image_look_ahead(surface->image.data + at[0]);
    write_pixels(target, at, output, coverage);
}
