/* Decoding of ETC1, ETC2 and EAC (OpenGL ES 3.0, appendix C.1).
 *
 * A block is a big-endian 64-bit word that numbers its texels in columns. ETC2 contains ETC1: its three further modes
 * hide in the encodings where ETC1's differential colour would overflow.
 */
#include <endian.h>

#include "util/format/blocks.h"

static uint64_t
load_word(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return be64toh(word);
}

static int
field(uint64_t word, unsigned high, unsigned low)
{
    return (int)(word >> low & BIT_MASK(high - low + 1));
}

static int
widen(int value, unsigned bits)
{
    return value << (8 - bits) | value >> (2 * bits - 8);
}

static unsigned
column_order(unsigned texel)
{
    return texel % 4 * 4 + texel / 4;
}

static unsigned
color_index(uint64_t word, unsigned texel)
{
    unsigned bit = column_order(texel);
    return (word >> (16 + bit) & 1) << 1 | (word >> bit & 1);
}

static void
paint(float rgba[4], const int base[3], int offset, bool hole)
{
    for (unsigned c = 0; c < 3; c++)
        rgba[c] = hole ? 0 : unorm_to_float(CLAMP(base[c] + offset, 0, 255), 8);
    rgba[3] = !hole;
}

/* Individual and differential modes: each half of the block has a colour and a table of brightness steps. */
static void
decode_halves(float rgba[16][4], uint64_t word, int base[2][3], bool has_holes)
{
    static const uint8_t steps[8][2] = { { 2, 8 },   { 5, 17 },  { 9, 29 },   { 13, 42 },
                                         { 18, 60 }, { 24, 80 }, { 33, 106 }, { 47, 183 } };

    for (unsigned texel = 0; texel < 16; texel++) {
        unsigned half = (field(word, 32, 32) ? texel / 4 : texel % 4) / 2, index = color_index(word, texel);
        int step = has_holes && index == 0 ? 0 : steps[half ? field(word, 36, 34) : field(word, 39, 37)][index & 1];
        paint(rgba[texel], base[half], index & 2 ? -step : step, has_holes && index == 2);
    }
}

/* T and H modes: four paints made from two colours and a distance. */
static void
decode_paints(float rgba[16][4], uint64_t word, bool is_t, bool has_holes)
{
    static const uint8_t distances[8] = { 3, 6, 11, 16, 23, 32, 41, 64 };
    int first, second, distance; /* the colours as 0xRGB */

    if (is_t) {
        first = field(word, 60, 59) << 10 | field(word, 57, 48);
        second = field(word, 47, 36);
        distance = distances[field(word, 35, 34) << 1 | field(word, 32, 32)];
    } else {
        first = field(word, 62, 56) << 5 | field(word, 52, 51) << 3 | field(word, 49, 47);
        second = field(word, 46, 35);
        distance = distances[field(word, 34, 34) << 2 | field(word, 32, 32) << 1 | (first >= second)];
    }

    for (unsigned texel = 0; texel < 16; texel++) {
        int index = color_index(word, texel);
        int color = (is_t ? index == 0 : index < 2) ? first : second;
        int sign = is_t ? (index & 1) * (2 - index) : 1 - 2 * (index & 1);
        int base[3] = { (color >> 8) * 17, (color >> 4 & 15) * 17, (color & 15) * 17 };
        paint(rgba[texel], base, sign * distance, has_holes && index == 2);
    }
}

static void
decode_planar(float rgba[16][4], uint64_t word)
{
    int origin[3] = { widen(field(word, 62, 57), 6), widen(field(word, 56, 56) << 6 | field(word, 54, 49), 7),
                      widen(field(word, 48, 48) << 5 | field(word, 44, 43) << 3 | field(word, 41, 39), 6) };
    int right[3] = { widen(field(word, 38, 34) << 1 | field(word, 32, 32), 6), widen(field(word, 31, 25), 7),
                     widen(field(word, 24, 19), 6) };
    int below[3] = { widen(field(word, 18, 13), 6), widen(field(word, 12, 6), 7), widen(field(word, 5, 0), 6) };

    for (int texel = 0; texel < 16; texel++) {
        int color[3];
        for (unsigned c = 0; c < 3; c++)
            color[c] =
                (texel % 4 * (right[c] - origin[c]) + texel / 4 * (below[c] - origin[c]) + 4 * origin[c] + 2) >> 2;
        paint(rgba[texel], color, 0, false);
    }
}

/* With one-bit alpha, the bit that would select differential mode says that the block is opaque. */
static void
decode_colors(float rgba[16][4], uint64_t word, bool one_bit_alpha)
{
    bool differential = one_bit_alpha || field(word, 33, 33), has_holes = one_bit_alpha && !field(word, 33, 33);
    int base[2][3];

    for (unsigned c = 0; c < 3; c++) {
        int byte = field(word, 63 - 8 * c, 56 - 8 * c), second = (byte >> 3) + (byte & 3) - (byte & 4);
        if (differential && (second < 0 || second > 31)) {
            if (c == 2)
                decode_planar(rgba, word);
            else
                decode_paints(rgba, word, c == 0, has_holes);
            return;
        }
        base[0][c] = differential ? widen(byte >> 3, 5) : (byte >> 4) * 17;
        base[1][c] = differential ? widen(second, 5) : (byte & 15) * 17;
    }
    decode_halves(rgba, word, base, has_holes);
}

static void
decode_channel(const struct format_desc *desc, float rgba[16][4], unsigned c, uint64_t word)
{
    /* Indices 4 to 7 are these less one; indices 0 to 3 are their negatives. */
    static const uint8_t magnitudes[16][4] = {
        { 3, 6, 9, 15 }, { 3, 7, 10, 13 }, { 2, 5, 8, 13 }, { 2, 4, 6, 13 }, { 3, 6, 8, 12 }, { 3, 7, 9, 11 },
        { 4, 7, 8, 11 }, { 3, 5, 8, 11 },  { 2, 6, 8, 10 }, { 2, 5, 8, 10 }, { 2, 4, 8, 10 }, { 2, 5, 7, 10 },
        { 3, 4, 7, 10 }, { 1, 2, 3, 10 },  { 4, 6, 8, 9 },  { 3, 5, 7, 9 },
    };
    int base = field(word, 63, 56), multiplier = field(word, 55, 52);

    for (unsigned texel = 0; texel < 16; texel++) {
        unsigned index = word >> (45 - 3 * column_order(texel)) & 7;
        int magnitude = magnitudes[field(word, 51, 48)][index & 3], step = index & 4 ? magnitude - 1 : -magnitude;
        int step11 = multiplier ? step * multiplier * 8 : step;

        if (desc->compression == FORMAT_ETC2)
            rgba[texel][c] = unorm_to_float(CLAMP(base + step * multiplier, 0, 255), 8);
        else if (desc->type == FORMAT_SNORM)
            rgba[texel][c] = snorm_to_float(CLAMP(MAX((int8_t)base, -127) * 8 + step11, -1023, 1023), 11);
        else
            rgba[texel][c] = unorm_to_float(CLAMP(base * 8 + 4 + step11, 0, 2047), 11);
    }
}

void
etc_decode(const struct format_desc *desc, float rgba[16][4], const uint8_t *block)
{
    if (desc->compression == FORMAT_EAC) {
        for (unsigned texel = 0; texel < 16; texel++)
            memcpy(rgba[texel], (float[4]){ 0, 0, 0, 1 }, sizeof rgba[texel]);
        for (unsigned c = 0; c < desc->bytes / 8; c++)
            decode_channel(desc, rgba, c, load_word(block + 8 * c));
        return;
    }
    decode_colors(rgba, load_word(block + desc->bytes - 8), desc->bytes == 8 && desc->swizzle[3] < 4);
    if (desc->bytes == 16)
        decode_channel(desc, rgba, 3, load_word(block));
}
