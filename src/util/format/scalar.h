/* Conversions of one number: normalized integers, small floats and sRGB. */
#pragma once

#include <math.h>

#include "util/macros.h"

static inline float
unorm_to_float(uint32_t value, unsigned bits)
{
    return bits <= 24 ? (float)value / (float)BIT_MASK(bits) : (float)((double)value / BIT_MASK(bits));
}

static inline float
snorm_to_float(int32_t value, unsigned bits)
{
    float result = (float)((double)value / BIT_MASK(bits - 1));
    return MAX(result, -1.0f);
}

static inline uint32_t
float_to_unorm(float value, unsigned bits)
{
    return (uint32_t)llrint((double)CLAMP(value, 0.0f, 1.0f) * BIT_MASK(bits));
}

static inline int32_t
float_to_snorm(float value, unsigned bits)
{
    return isnan(value) ? 0 : (int32_t)llrint((double)CLAMP(value, -1.0f, 1.0f) * BIT_MASK(bits - 1));
}

/* A float with five bits of exponent and no sign: 10 bits of mantissa in a half, 6 or 5 in R11G11B10. */
static inline float
small_float_to_float(uint32_t value, unsigned mantissa_bits)
{
    uint32_t exponent = value >> mantissa_bits;
    if (exponent == 0)
        return (float)value * bits_float((127 - 14 - mantissa_bits) << 23);
    return bits_float((value << (23 - mantissa_bits)) + ((exponent == 31 ? 255u - 31 : 127u - 15) << 23));
}

static inline float
half_to_float(uint16_t half)
{
    return bits_float(float_bits(small_float_to_float(half & 0x7fff, 10)) | (uint32_t)(half & 0x8000) << 16);
}

/* Both round to nearest even. Too large a value makes a half infinite, and a small float its largest finite value. */
uint16_t float_to_half(float value);
uint32_t float_to_small_float(float value, unsigned mantissa_bits);

void rgb9e5_to_floats(float rgb[3], uint32_t packed);
uint32_t floats_to_rgb9e5(const float rgb[3]);

float srgb_to_linear(float value);
float linear_to_srgb(float value);
uint8_t linear_to_srgb8(float value);
extern float srgb8_to_linear[256];
