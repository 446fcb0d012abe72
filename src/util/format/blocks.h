/* The codecs behind format_decode_block and format_encode_block. They leave sRGB encoded. */
#pragma once

#include "util/format.h"

/* Decodes texels `first` to `first + count - 1`, numbered in rows. */
void bc_decode(const struct format_desc *desc, float (*rgba)[4], const uint8_t *block, unsigned first, unsigned count);
void bc6h_decode(const struct format_desc *desc, float (*rgba)[4], const uint8_t *block, unsigned first,
                 unsigned count);
void bc7_decode(float (*rgba)[4], const uint8_t *block, unsigned first, unsigned count);

/* These decode all texels. */
void etc_decode(const struct format_desc *desc, float rgba[16][4], const uint8_t *block);
void fxt1_decode(const struct format_desc *desc, float (*rgba)[4], const uint8_t *block);
void astc_decode(const struct format_desc *desc, float (*rgba)[4], const uint8_t *block);

/* The texels are within the format's range, and the block is zeroed. */
void bc_encode(const struct format_desc *desc, uint8_t *block, float (*rgba)[4]);
void bc6h_encode(const struct format_desc *desc, uint8_t *block, float (*rgba)[4]);
void bc7_encode(uint8_t *block, float (*rgba)[4]);
void fxt1_encode(const struct format_desc *desc, uint8_t *block, float (*rgba)[4]);

/* Fields of up to 32 bits in a block of 128, counted from the lowest bit of its first byte. */
static inline uint32_t
block_bits(const uint8_t *block, unsigned first, unsigned count)
{
    uint64_t word = 0;

    memcpy(&word, block + first / 8, MIN(sizeof word, 16 - first / 8));
    return word >> first % 8 & (BIT64(count) - 1);
}

static inline uint32_t
take_bits(const uint8_t *block, unsigned *place, unsigned count)
{
    *place += count;
    return block_bits(block, *place - count, count);
}

static inline void
put_bits(uint8_t *block, unsigned *place, unsigned count, uint32_t value)
{
    for (unsigned i = 0; i < count; i++, ++*place)
        block[*place / 8] |= (value >> i & 1) << *place % 8;
}

/* Widens a value by repeating its bits below it. */
static inline unsigned
repeat_bits(unsigned value, unsigned from, unsigned to)
{
    for (; from < to; from *= 2)
        value |= value << from;
    return value >> (from - to);
}

/* For encoders: the square of the distance over the first channels, and the two farthest apart of a set of texels. */
struct block_ends {
    unsigned first, second;
};

float texel_distance(const float a[4], const float b[4], unsigned channels);
struct block_ends farthest_texels(float (*rgba)[4], uint32_t texels, unsigned channels);
unsigned nearest_color(float (*palette)[4], unsigned count, const float texel[4], unsigned channels);

/* The values that the indices of a BC block choose from. */
void bc_color_palette(float palette[4][4], unsigned first, unsigned second, bool allow_three_colors);
void bc_ramp_palette(float palette[8], uint8_t first, uint8_t second, bool is_signed);
