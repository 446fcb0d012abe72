/* The formats that are not `packed`. Where no channel crosses a dword, four pixels are held as planes of dwords. */
#include "model/gpu/sampler/codec.h"

static bool
has_vector_path(const struct format_desc *format)
{
    if (format->compression != FORMAT_PLAIN || !is_power_of_two(format->bytes) || format->bytes > 16)
        return false;
    if (format->type == FORMAT_FLOAT)
        return format->bits[0] == 16 || format->bits[0] == 32;
    return (format->type == FORMAT_UNORM && format->bits[0] <= 24) || format->type == FORMAT_UINT ||
           format->type == FORMAT_SINT;
}

void
codec_init(struct codec *codec, enum ivy_format format)
{
    const struct format_desc *desc = format_desc(format);

    *codec = (struct codec){
        .format = desc,
        .is_integer = format_is_integer(format),
        .by_dwords = has_vector_path(desc),
        .padding = ~0u,
    };
    codec->packed =
        codec->by_dwords && desc->type == FORMAT_UNORM && !desc->srgb && desc->bytes <= 4 && desc->bits[0] <= 16;

    for (unsigned c = 0; codec->by_dwords && c < 4; c++) {
        struct codec_component *component = &codec->components[c];
        unsigned channel = desc->swizzle[c];

        component->most = splat(1);
        component->constant =
            codec->is_integer ? (float4)splat_int(channel == FORMAT_ONE) : splat(channel == FORMAT_ONE);
        if (channel < 4) {
            component->dword = desc->shift[channel] / 32;
            component->shift = desc->shift[channel] % 32;
            component->mask = BIT_MASK(desc->bits[channel]);
            component->most = splat(component->mask);
            codec->padding &= ~(component->mask << component->shift);
        }
    }
}

static ALWAYS_INLINE void
gather_dwords(const struct image *image, uint4 at, float4 dwords[4])
{
    if (image->bytes <= 4) {
        dwords[0] = (float4)image_gather(image, at);
        return;
    }
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        dwords[i] =
            image->bytes == 8 ? (float4)_mm_loadu_si64(image->data + at[i]) : (float4)load4(image->data + at[i]);
    transpose4(dwords);
}

static ALWAYS_INLINE void
scatter_dwords(const struct image *image, uint4 at, float4 dwords[4], unsigned lanes)
{
    if (image->bytes <= 4) {
        image_scatter(image, at, (int4)dwords[0], lanes);
        return;
    }
    transpose4(dwords);
    foreach_bit (i, lanes) {
        if (image->bytes == 8)
            _mm_storeu_si64(image->data + at[i], (__m128i)dwords[i]);
        else
            store4(image->data + at[i], (int4)dwords[i]);
    }
}

static ALWAYS_INLINE float4
from_halves(int4 halves)
{
    int4 magnitude = halves & 0x7fff;
    int4 normal = (magnitude << 13) + select_int(magnitude >= 0x7c00, splat_int(224 << 23), splat_int(112 << 23));
    int4 value = select_int(magnitude < 0x400, (int4)(to_float(magnitude) * 0x1p-24f), normal);

    return (float4)((uint4)value | (uint4)(halves & 0x8000) << 16);
}

#define EACH_LANE(function, value)                                                             \
    {                                                                                          \
        function((value)[0]), function((value)[1]), function((value)[2]), function((value)[3]) \
    }
#define FROM_SRGB(code) srgb8_to_linear[code]
#define TO_UNORM24(value) float_to_unorm(value, 24)

static ALWAYS_INLINE float4
decode(const struct codec *codec, unsigned c, int4 code)
{
    const struct codec_component *component = &codec->components[c];
    uint32_t sign = component->mask / 2 + 1;

    switch (codec->format->type) {
    case FORMAT_UINT: return (float4)code;
    case FORMAT_SINT: return (float4)(((uint4)code ^ sign) - sign);
    case FORMAT_FLOAT: return component->mask == UINT32_MAX ? (float4)code : from_halves(code);
    default:
        return codec->format->srgb && c < 3 ? (float4)EACH_LANE(FROM_SRGB, code) : to_float(code) / component->most;
    }
}

static ALWAYS_INLINE int4
encode(const struct codec *codec, unsigned c, float4 value)
{
    const struct codec_component *component = &codec->components[c];
    int32_t most_signed = component->mask / 2;

    switch (codec->format->type) {
    case FORMAT_UINT: return (int4)_mm_min_epu32((__m128i)value, (__m128i)splat_int(component->mask));
    case FORMAT_SINT: return min_int(max_int((int4)value, splat_int(-most_signed - 1)), splat_int(most_signed));
    case FORMAT_FLOAT: return component->mask == UINT32_MAX ? (int4)value : (int4)EACH_LANE(float_to_half, value);
    default: break;
    }
    if (codec->format->srgb && c < 3)
        return (int4)EACH_LANE(linear_to_srgb8, value);
    /* A product of 24 bits would be rounded before its fraction could count, so it is taken in doubles. */
    if (component->mask > 0xffff)
        return (int4)EACH_LANE(TO_UNORM24, value);
    return round4(clamp4(value, 0, 1) * component->most);
}

void
codec_read_any(const struct codec *codec, const struct image *image, uint4 at, float4 rgba[4])
{
    float4 dwords[4];

    if (!codec->by_dwords) {
        for (unsigned i = 0; i < 4; i++)
            format_unpack(codec->format, &rgba[i], image->data + at[i], 1);
        transpose4(rgba);
        return;
    }
    gather_dwords(image, at, dwords);
#pragma GCC unroll 4
    for (unsigned c = 0; c < 4; c++) {
        const struct codec_component *component = &codec->components[c];

        rgba[c] = component->mask ? decode(codec, c, codec_extract(component, (int4)dwords[component->dword]))
                                  : component->constant;
    }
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

static void
write_each(const struct codec *codec, const struct image *image, uint4 at, const float4 rgba[4], unsigned lanes,
           unsigned components)
{
    float4 pixels[4] = { rgba[0], rgba[1], rgba[2], rgba[3] };

    transpose4(pixels);
    foreach_bit (i, lanes) {
        uint8_t pixel[32] = {};

        format_pack(codec->format, pixel, &pixels[i], 1);
        codec_keep_components(codec->format, pixel, image->data + at[i], components);
        memcpy(image->data + at[i], pixel, image->bytes);
    }
}

void
codec_write_any(const struct codec *codec, const struct image *image, uint4 at, const float4 rgba[4], unsigned lanes,
                unsigned components)
{
    float4 dwords[4] = { (float4)splat_int(codec->padding) };

    if (!codec->by_dwords) {
        write_each(codec, image, at, rgba, lanes, components);
        return;
    }
    if (components != 0xf)
        gather_dwords(image, at, dwords);
    foreach_bit (c, components) {
        const struct codec_component *component = &codec->components[c];
        uint4 old = (uint4)dwords[component->dword];

        if (component->mask)
            dwords[component->dword] = (float4)(old ^ ((old ^ (uint4)encode(codec, c, rgba[c]) << component->shift) &
                                                       component->mask << component->shift));
    }
    scatter_dwords(image, at, dwords, lanes);
}
