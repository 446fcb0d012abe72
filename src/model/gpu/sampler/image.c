/* Tiled addressing, and the conversion of four pixels at a time. */
#include "model/gpu/sampler/image.h"

bool
image_init(struct image *image, struct gpu *gpu, uint32_t address, uint32_t pitch, unsigned bytes,
           enum hw_tiling tiling, const char *what)
{
    uint32_t available, fold = gpu->options.swizzle ? 64 : 0;
    uint8_t *data = gpu_span(gpu, address, &available);

    *image = (struct image){ .bytes = bytes, .pitch = pitch, .x_mask = ~0u, .gpu = gpu };
    if (available < bytes) {
        gpu_report(gpu, "address", "%s at 0x%08x lies in no buffer of this batch", what, address);
        return false;
    }
    if (tiling != HW_TILING_LINEAR && (address % HW_TILE_BYTES || pitch % hw_tile_width(tiling)))
        gpu_report(gpu, "surface", "%s at 0x%08x with pitch %u is not made of whole tiles", what, address, pitch);

    image->data = data;
    image->last = available - bytes;
    if (tiling == HW_TILING_X) {
        image->x_mask = 511;
        image->x_shift = 3;
        image->y_mask = 7;
        image->y_shift = 9;
        image->fold_bit_9 = image->fold_bit_10 = fold;
    } else if (tiling == HW_TILING_Y) {
        image->x_mask = 15;
        image->x_shift = 5;
        image->y_mask = 31;
        image->y_shift = 4;
        image->fold_bit_9 = fold;
    }
    return true;
}

uint8_t *
image_report_overrun(const struct image *image)
{
    static _Thread_local int4 spare[2];

    gpu_report(image->gpu, "address", "a surface with pitch %u runs past the %u bytes that its buffer has left",
               image->pitch, image->last + image->bytes);
    return (uint8_t *)spare;
}

void
codec_init(struct codec *codec, enum ivy_format format)
{
    const struct format_desc *desc = format_desc(format);

    *codec = (struct codec){
        .format = desc,
        .is_integer = format_is_integer(format),
        .packed = desc->type == FORMAT_UNORM && desc->compression == FORMAT_PLAIN && desc->bytes <= 4 &&
                  desc->bytes != 3 && desc->bits[0] <= 24,
        .padding = ~0u,
    };
    for (unsigned c = 0; codec->packed && c < 4; c++) {
        struct codec_component *component = &codec->components[c];
        unsigned channel = desc->swizzle[c];

        component->most = splat(1);
        component->constant = splat(channel == FORMAT_ONE);
        if (channel < 4) {
            component->shift = desc->shift[channel];
            component->mask = BIT_MASK(desc->bits[channel]);
            component->most = splat(component->mask);
            codec->padding &= ~(component->mask << component->shift);
        }
    }
}

void
codec_read_any(const struct codec *codec, const struct image *image, uint4 at, float4 rgba[4])
{
    const struct format_desc *format = codec->format;

    for (unsigned i = 0; i < 4; i++) {
        if (format->bytes == 16 && format->bits[0] == 32 && format->swizzle[3] == 3)
            rgba[i] = (float4)load4(image->data + at[i]);
        else
            format_unpack(format, &rgba[i], image->data + at[i], 1);
    }
    transpose4(rgba);
}

/* A product of 24 bits would be rounded before its fraction could count, so it is taken in doubles. */
static ALWAYS_INLINE int4
to_unorm(float4 value, const struct codec_component *component)
{
    value = clamp4(value, 0, 1);
    if (unlikely(component->mask > 0xffff))
        return (int4){ float_to_unorm(value[0], 24), float_to_unorm(value[1], 24), float_to_unorm(value[2], 24),
                       float_to_unorm(value[3], 24) };
    return round4(value * component->most);
}

static ALWAYS_INLINE int4
codec_pack(const struct codec *codec, const float4 rgba[4])
{
    uint4 pixels = (uint4)splat_int(codec->padding);

#pragma GCC unroll 4
    for (unsigned c = 0; c < 4; c++) {
        const struct codec_component *component = &codec->components[c];
        int4 code = to_unorm(rgba[c], component);

        if (unlikely(codec->format->srgb) && c < 3)
            code = (int4){ linear_to_srgb8(rgba[c][0]), linear_to_srgb8(rgba[c][1]), linear_to_srgb8(rgba[c][2]),
                           linear_to_srgb8(rgba[c][3]) };
        pixels |= ((uint4)code & component->mask) << component->shift;
    }
    return (int4)pixels;
}

void
codec_keep_components(const struct format_desc *format, uint8_t *pixel, const uint8_t *old, unsigned components)
{
    foreach_bit (c, ~components & 0xf) {
        unsigned channel = format->swizzle[c];

        for (unsigned i = 0; channel < 4 && i < format->bits[channel]; i++) {
            unsigned bit = format->shift[channel] + i;
            pixel[bit / 8] ^= (pixel[bit / 8] ^ old[bit / 8]) & BIT(bit % 8);
        }
    }
}

void
codec_write(const struct codec *codec, const struct image *image, uint4 at, const float4 rgba[4], unsigned lanes,
            unsigned components)
{
    if (likely(codec->packed)) {
        int4 pixels = codec_pack(codec, rgba);

        if (unlikely(components != 0xf)) {
            uint32_t kept = 0;

            foreach_bit (c, ~components & 0xf)
                kept |= codec->components[c].mask << codec->components[c].shift;
            pixels ^= (pixels ^ image_gather(image, at)) & (int32_t)kept;
        }
        image_scatter(image, at, pixels, lanes);
        return;
    }

    float4 pixels[4] = { rgba[0], rgba[1], rgba[2], rgba[3] };
    transpose4(pixels);
    foreach_bit (i, lanes) {
        uint8_t pixel[32] = {};

        format_pack(codec->format, pixel, &pixels[i], 1);
        codec_keep_components(codec->format, pixel, image->data + at[i], components);
        memcpy(image->data + at[i], pixel, image->bytes);
    }
}
