/* A double's bits, whole and as the two words in which shaders hold it, low word first. */
#pragma once

#include <float.h>
#include <math.h>

#include "util/macros.h"

static inline uint64_t
double_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double
bits_double(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double
words_double(const uint32_t words[2])
{
    return bits_double((uint64_t)words[1] << 32 | words[0]);
}

static inline void
double_words(double value, uint32_t words[2])
{
    memcpy(words, &value, sizeof value);
}

/* This and the next convert as the chip does [IVB 4.3 §2.4.5]: they keep a denormal float, whatever the host's mode. */
static inline double
widen_float_bits(uint32_t bits)
{
    return bits & 0x7f800000 ? (double)bits_float(bits) : (bits & 0x7fffff) * (bits >> 31 ? -0x1p-149 : 0x1p-149);
}

/* Towards zero, so a finite double never becomes infinite. */
static inline uint32_t
narrow_to_float_bits(double value)
{
    uint32_t nearest = float_bits((float)value);

    if (fabs(value) < (double)FLT_MIN)
        return (nearest & 0x80000000) | (uint32_t)(fabs(value) * 0x1p149);
    return nearest - (fabs((double)bits_float(nearest)) > fabs(value));
}
