/* A double's bits, whole and as the two words in which shaders hold it, low word first. */
#pragma once

#include <stdint.h>
#include <string.h>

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
