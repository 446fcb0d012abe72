/* Converts four pixels at a time. Colours travel as four planes: floats, or the bits of integers. */
#pragma once

#include "model/gpu/sampler/image.h"
#include "util/format.h"

struct codec {
    const struct format_desc *format;
    bool is_integer;
    bool packed;    /* linear UNORM channels of up to 16 bits, in 1, 2 or 4 bytes: the commonest formats */
    bool by_dwords; /* any format that has a vector path; the rest go through util/format.h */
    struct codec_component {
        uint32_t dword, shift, mask; /* a mask of 0 for a constant */
        float4 most, constant;
    } components[4];
    uint32_t padding; /* the bits of a packed pixel that no component has */
};

void codec_init(struct codec *codec, enum ivy_format format);
void codec_read_any(const struct codec *codec, const struct image *image, uint4 at, float4 rgba[4]);
void codec_write_any(const struct codec *codec, const struct image *image, uint4 at, const float4 rgba[4],
                     unsigned lanes, unsigned components);
/* Copies back from `old` the stored bits of the components that are not written. */
void codec_keep_components(const struct format_desc *format, uint8_t *pixel, const uint8_t *old, unsigned components);

static ALWAYS_INLINE int4
codec_extract(const struct codec_component *component, int4 dwords)
{
    return (int4)((uint4)dwords >> component->shift & component->mask);
}

static ALWAYS_INLINE void
codec_read(const struct codec *codec, const struct image *image, uint4 at, float4 rgba[4])
{
    if (unlikely(!codec->packed)) {
        codec_read_any(codec, image, at, rgba);
        return;
    }

    int4 pixels = image_gather(image, at);
#pragma GCC unroll 4
    for (unsigned c = 0; c < 4; c++) {
        const struct codec_component *component = &codec->components[c];
        rgba[c] = to_float(codec_extract(component, pixels)) / component->most + component->constant;
    }
}

static ALWAYS_INLINE void
codec_write(const struct codec *codec, const struct image *image, uint4 at, const float4 rgba[4], unsigned lanes,
            unsigned components)
{
    if (unlikely(!codec->packed || components != 0xf)) {
        codec_write_any(codec, image, at, rgba, lanes, components);
        return;
    }

    uint4 pixels = (uint4)splat_int(codec->padding);
#pragma GCC unroll 4
    for (unsigned c = 0; c < 4; c++) {
        const struct codec_component *component = &codec->components[c];
        pixels |= ((uint4)round4(clamp4(rgba[c], 0, 1) * component->most) & component->mask) << component->shift;
    }
    image_scatter(image, at, (int4)pixels, lanes);
}
