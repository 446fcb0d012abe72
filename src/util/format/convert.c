/* Packing and unpacking of uncompressed pixels, driven by their description.
 *
 * Bytes of UNORM and arrays of 32-bit words make up nearly all traffic, and have loops of their own.
 */
#include "util/format.h"

/* A field fills whole bytes or lies within the pixel's first word. */
static ALWAYS_INLINE uint32_t
load_field(const struct format_desc *desc, const uint8_t *pixel, unsigned channel)
{
    unsigned shift = desc->shift[channel], bits = desc->bits[channel];
    uint32_t word;
    uint16_t half;

    if (shift % 8 + bits <= 8)
        return pixel[shift / 8] >> shift % 8 & BIT_MASK(bits);
    if (desc->bytes == 2 || bits == 16) {
        memcpy(&half, pixel + shift / 16 * 2, sizeof half);
        return half >> shift % 16 & BIT_MASK(bits);
    }
    memcpy(&word, pixel + shift / 32 * 4, sizeof word);
    return word >> shift % 32 & BIT_MASK(bits);
}

static ALWAYS_INLINE uint32_t
decode_field(enum format_type type, uint32_t field, unsigned bits)
{
    int32_t extended = (int32_t)(field << (32 - bits)) >> (32 - bits);

    switch (type) {
    case FORMAT_UNORM: return float_bits(unorm_to_float(field, bits));
    case FORMAT_SNORM: return float_bits(snorm_to_float(extended, bits));
    case FORMAT_SINT: return extended;
    case FORMAT_USCALED: return float_bits((float)field);
    case FORMAT_SSCALED: return float_bits((float)extended);
    case FORMAT_SFIXED: return float_bits((float)extended / 65536);
    case FORMAT_FLOAT:
        return bits == 32 ? field
                          : float_bits(bits == 16 ? half_to_float(field) : small_float_to_float(field, bits - 5));
    default: return field;
    }
}

static uint32_t
round_into(double value, double low, double high)
{
    return isnan(value) ? 0 : (uint32_t)llrint(CLAMP(value, low, high));
}

static ALWAYS_INLINE uint32_t
encode_field(enum format_type type, uint32_t word, unsigned bits)
{
    float value = bits_float(word);
    int32_t high = (int32_t)BIT_MASK(bits - 1);

    switch (type) {
    case FORMAT_UNORM: return float_to_unorm(value, bits);
    case FORMAT_SNORM: return float_to_snorm(value, bits);
    case FORMAT_UINT: return MIN(word, BIT_MASK(bits));
    case FORMAT_SINT: return CLAMP((int32_t)word, -high - 1, high);
    case FORMAT_USCALED: return round_into(value, 0, BIT_MASK(bits));
    case FORMAT_SSCALED: return round_into(value, -high - 1, high);
    case FORMAT_SFIXED: return round_into(value * 65536.0, INT32_MIN, INT32_MAX);
    default: return bits == 32 ? word : bits == 16 ? float_to_half(value) : float_to_small_float(value, bits - 5);
    }
}

static uint32_t
one_of(const struct format_desc *desc)
{
    return desc->type == FORMAT_UINT || desc->type == FORMAT_SINT ? 1 : float_bits(1);
}

static bool
is_unorm8_array(const struct format_desc *desc)
{
    return desc->type == FORMAT_UNORM && desc->bytes == desc->channels && desc->bits[0] == 8;
}

static bool
is_word_array(const struct format_desc *desc)
{
    return desc->bits[0] == 32 && desc->type >= FORMAT_UINT && desc->type <= FORMAT_FLOAT;
}

static void
unpack_unorm8(const struct format_desc *desc, float *rgba, const uint8_t *pixel, unsigned count)
{
    const uint8_t *from = desc->swizzle;

    for (; count; count--, pixel += desc->bytes, rgba += 4) {
#pragma GCC unroll 4
        for (unsigned c = 0; c < 4; c++) {
            if (from[c] >= 4)
                rgba[c] = (float)(from[c] - FORMAT_ZERO);
            else
                rgba[c] = c < 3 && desc->srgb ? srgb8_to_linear[pixel[from[c]]] : (float)pixel[from[c]] / 255.0f;
        }
    }
}

static void
decode_channels(const struct format_desc *desc, uint32_t channel[4], const uint8_t *pixel)
{
    if (is_word_array(desc)) {
        for (unsigned i = 0; i < desc->channels; i++)
            memcpy(&channel[i], pixel + 4 * i, 4);
    } else if (desc->type == FORMAT_SHARED_EXPONENT) {
        uint32_t word;
        memcpy(&word, pixel, sizeof word);
        rgb9e5_to_floats((float *)channel, word);
    } else if (desc->bits[0] == 64) {
        for (unsigned i = 0; i < desc->channels; i++) {
            double value;
            memcpy(&value, pixel + 8 * i, sizeof value);
            channel[i] = float_bits((float)value);
        }
    } else {
        for (unsigned i = 0; i < desc->channels; i++)
            channel[i] = decode_field(desc->type, load_field(desc, pixel, i), desc->bits[i]);
    }
}

void
format_unpack(const struct format_desc *desc, void *rgba, const void *pixels, unsigned count)
{
    assert(desc->compression == FORMAT_PLAIN);
    if (is_unorm8_array(desc)) {
        unpack_unorm8(desc, rgba, pixels, count);
        return;
    }

    uint32_t channel[6] = { [FORMAT_ONE] = one_of(desc) }, *out = rgba;
    for (const uint8_t *pixel = pixels; count; count--, pixel += desc->bytes, out += 4) {
        decode_channels(desc, channel, pixel);
#pragma GCC unroll 4
        for (unsigned c = 0; c < 4; c++)
            out[c] = channel[desc->swizzle[c]];
    }
}

/* The component that a stored channel takes; 4 for padding. */
static ALWAYS_INLINE unsigned
source_of(const struct format_desc *desc, unsigned channel)
{
    const uint8_t *from = desc->swizzle;
    return from[0] == channel ? 0 : from[1] == channel ? 1 : from[2] == channel ? 2 : from[3] == channel ? 3 : 4;
}

static void
pack_unorm8(const struct format_desc *desc, uint8_t *pixels, const float *rgba, unsigned count)
{
    size_t step = desc->bytes;

    for (unsigned i = 0; i < step; i++) {
        size_t c = source_of(desc, i);
        bool srgb = desc->srgb && c < 3;
        for (size_t x = 0; x < count; x++)
            pixels[x * step + i] = c == 4 ? 255
                                   : srgb ? linear_to_srgb8(rgba[4 * x + c])
                                          : float_to_unorm(rgba[4 * x + c], 8);
    }
}

static void
pack_pixel(const struct format_desc *desc, uint8_t *pixel, const uint32_t *rgba)
{
    if (desc->type == FORMAT_SHARED_EXPONENT) {
        uint32_t word = floats_to_rgb9e5((const float *)rgba);
        memcpy(pixel, &word, sizeof word);
        return;
    }

    uint64_t words[4] = { 0 };
    for (unsigned i = 0; i < desc->channels; i++) {
        unsigned c = source_of(desc, i), bits = desc->bits[i];
        uint32_t word = c < 4 ? rgba[c] : one_of(desc);
        if (bits == 64) {
            double value = bits_float(word);
            memcpy(&words[i], &value, sizeof value);
        } else {
            uint64_t field = encode_field(desc->type, word, bits) & BIT_MASK(bits);
            words[desc->shift[i] / 64] |= field << desc->shift[i] % 64;
        }
    }
    memcpy(pixel, words, desc->depth_bits && desc->stencil_bits ? desc->depth_bits / 8 : desc->bytes);
}

static bool
is_unorm_word(const struct format_desc *desc)
{
    return desc->type == FORMAT_UNORM && desc->bytes == 4 && !desc->depth_bits;
}

static void
pack_unorm_words(const struct format_desc *desc, uint8_t *pixels, const float *rgba, unsigned count)
{
    memset(pixels, 0, 4 * (size_t)count);
    for (unsigned i = 0; i < desc->channels; i++) {
        unsigned c = source_of(desc, i), bits = desc->bits[i], shift = desc->shift[i];

        for (size_t x = 0; x < count; x++) {
            uint32_t word;

            memcpy(&word, pixels + 4 * x, sizeof word);
            word |= float_to_unorm(c < 4 ? rgba[4 * x + c] : 1, bits) << shift;
            memcpy(pixels + 4 * x, &word, sizeof word);
        }
    }
}

void
format_pack(const struct format_desc *desc, void *pixels, const void *rgba, unsigned count)
{
    assert(desc->compression == FORMAT_PLAIN);
    if (is_unorm8_array(desc)) {
        pack_unorm8(desc, pixels, rgba, count);
        return;
    }
    if (is_unorm_word(desc)) {
        pack_unorm_words(desc, pixels, rgba, count);
        return;
    }
    for (size_t x = 0; x < count; x++)
        pack_pixel(desc, (uint8_t *)pixels + x * desc->bytes, (const uint32_t *)rgba + 4 * x);
}

void
format_unpack_depth(const struct format_desc *desc, float *depth, const void *pixels, unsigned count)
{
    const uint8_t *pixel = pixels;
    for (unsigned x = 0; x < count; x++, pixel += desc->bytes)
        depth[x] = bits_float(decode_field(desc->type, load_field(desc, pixel, 0), desc->bits[0]));
}

void
format_pack_depth(const struct format_desc *desc, void *pixels, const float *depth, unsigned count)
{
    uint8_t *pixel = pixels;
    for (unsigned x = 0; x < count; x++, pixel += desc->bytes) {
        uint32_t field = encode_field(desc->type, float_bits(depth[x]), desc->bits[0]);
        memcpy(pixel + desc->shift[0] / 8, &field, desc->bits[0] / 8);
    }
}

void
format_unpack_stencil(const struct format_desc *desc, uint8_t *stencil, const void *pixels, unsigned count)
{
    for (size_t x = 0; x < count; x++)
        stencil[x] = ((const uint8_t *)pixels)[x * desc->bytes + desc->depth_bits / 8];
}
