/* Small floats, shared exponents and sRGB. */
#include "util/format/scalar.h"

enum { FLOAT_INFINITY = 0x7f800000 };

static uint32_t
shift_to_nearest_even(uint32_t value, unsigned shift)
{
    return shift > 25 ? 0 : (value + BIT_MASK(shift - 1) + (value >> shift & 1)) >> shift;
}

/* Narrows a finite magnitude to five bits of exponent. The result may lie beyond infinity's encoding. */
static uint32_t
narrow(uint32_t magnitude, unsigned mantissa_bits)
{
    int exponent = (int)(magnitude >> 23) - (127 - 15);
    if (exponent > 0)
        return shift_to_nearest_even(magnitude - ((127u - 15) << 23), 23 - mantissa_bits);
    return shift_to_nearest_even((magnitude & BIT_MASK(23)) | BIT(23), 24 - mantissa_bits - exponent);
}

uint16_t
float_to_half(float value)
{
    uint32_t sign = float_bits(value) >> 16 & 0x8000, magnitude = float_bits(value) & INT32_MAX;
    if (magnitude > FLOAT_INFINITY)
        return sign | 0x7e00;
    uint32_t half = narrow(magnitude, 10);
    return sign | MIN(half, 0x7c00);
}

uint32_t
float_to_small_float(float value, unsigned mantissa_bits)
{
    uint32_t infinity = 31u << mantissa_bits;
    if (isnan(value))
        return infinity | BIT(mantissa_bits - 1);
    if (value <= 0)
        return 0;
    if (isinf(value))
        return infinity;
    uint32_t small = narrow(float_bits(value), mantissa_bits);
    return MIN(small, infinity - 1);
}

void
rgb9e5_to_floats(float rgb[3], uint32_t packed)
{
    float scale = bits_float(((packed >> 27) + 127 - 24) << 23);
    for (unsigned c = 0; c < 3; c++)
        rgb[c] = (float)(packed >> 9 * c & 511) * scale;
}

/* OpenGL 3.3, section 3.8.3, "Encoding of Special Internal Formats". */
uint32_t
floats_to_rgb9e5(const float rgb[3])
{
    float clamped[3], largest = 0;
    for (unsigned c = 0; c < 3; c++) {
        clamped[c] = CLAMP(rgb[c], 0.0f, 65408.0f);
        largest = MAX(largest, clamped[c]);
    }

    int exponent = MAX((int)(float_bits(largest) >> 23) - 127, -16) + 16;
    if (ldexp(largest, 24 - exponent) + 0.5 >= 512)
        exponent++;

    uint32_t packed = (uint32_t)exponent << 27;
    for (unsigned c = 0; c < 3; c++)
        packed |= (uint32_t)(ldexp(clamped[c], 24 - exponent) + 0.5) << 9 * c;
    return packed;
}

float
srgb_to_linear(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

float
linear_to_srgb(float value)
{
    if (value >= 1)
        return 1;
    return value >= 0.0031308f ? 1.055f * powf(value, 1 / 2.4f) - 0.055f : 12.92f * MAX(value, 0.0f);
}

float srgb8_to_linear[256];

/* The least linear value that encodes as each code. */
static float srgb8_threshold[256];

__attribute__((constructor)) static void
fill_srgb_tables(void)
{
    for (unsigned code = 0; code < 256; code++) {
        srgb8_to_linear[code] = srgb_to_linear(code / 255.0f);
        srgb8_threshold[code] = srgb_to_linear((code - 0.5f) / 255.0f);
    }
}

uint8_t
linear_to_srgb8(float value)
{
    unsigned code = 0;
    for (unsigned step = 128; step; step /= 2)
        code += value >= srgb8_threshold[code + step] ? step : 0;
    return code;
}
