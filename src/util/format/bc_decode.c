/* Decoding of BC1 to BC5 (S3TC and RGTC) [IVB 1.1 §6.3.2]. */
#include "util/format/blocks.h"

void
bc_color_palette(float palette[4][4], unsigned first, unsigned second, bool allow_three_colors)
{
    static const uint8_t shift[3] = { 11, 5, 0 }, bits[3] = { 5, 6, 5 };
    bool three = allow_three_colors && first <= second;

    for (unsigned c = 0; c < 3; c++) {
        unsigned a = first >> shift[c] & BIT_MASK(bits[c]), b = second >> shift[c] & BIT_MASK(bits[c]);
        a = a << (8 - bits[c]) | a >> (2 * bits[c] - 8);
        b = b << (8 - bits[c]) | b >> (2 * bits[c] - 8);
        palette[0][c] = unorm_to_float(a, 8);
        palette[1][c] = unorm_to_float(b, 8);
        palette[2][c] = unorm_to_float(three ? (a + b) / 2 : (2 * a + b + 1) / 3, 8);
        palette[3][c] = unorm_to_float(three ? 0 : (a + 2 * b + 1) / 3, 8);
    }
    palette[0][3] = palette[1][3] = palette[2][3] = 1;
    palette[3][3] = !three;
}

void
bc_ramp_palette(float palette[8], uint8_t first, uint8_t second, bool is_signed)
{
    int a = is_signed ? MAX((int8_t)first, -127) : first, b = is_signed ? MAX((int8_t)second, -127) : second;
    int steps = (is_signed ? (int8_t)first > (int8_t)second : first > second) ? 7 : 5;
    float range = is_signed ? 127 : 255;

    palette[0] = a / range;
    palette[1] = b / range;
    palette[6] = is_signed ? -1 : 0;
    palette[7] = 1;
    for (int i = 1; i < steps; i++)
        palette[i + 1] = ((steps - i) * a + i * b) / (steps * range);
}

static void
decode_ramp(float (*rgba)[4], unsigned c, const uint8_t *block, bool is_signed, unsigned first, unsigned count)
{
    float palette[8];
    uint64_t word;

    memcpy(&word, block, sizeof word);
    bc_ramp_palette(palette, block[0], block[1], is_signed);
    for (unsigned i = 0; i < count; i++)
        rgba[i][c] = palette[word >> (16 + 3 * (first + i)) & 7];
}

void
bc_decode(const struct format_desc *desc, float (*rgba)[4], const uint8_t *block, unsigned first, unsigned count)
{
    if (desc->compression == FORMAT_BC4) {
        for (unsigned i = 0; i < count; i++)
            memcpy(rgba[i], (float[4]){ 0, 0, 0, 1 }, sizeof rgba[i]);
        for (unsigned c = 0; c < desc->bytes / 8; c++)
            decode_ramp(rgba, c, block + 8 * c, desc->type == FORMAT_SNORM, first, count);
        for (unsigned i = 0; desc->swizzle[3] < 4 && i < count; i++)
            memcpy(rgba[i], (float[4]){ rgba[i][0], rgba[i][0], rgba[i][0], rgba[i][1] }, sizeof rgba[i]);
        return;
    }

    float palette[4][4];
    uint64_t word;
    memcpy(&word, block + desc->bytes - 8, sizeof word);
    bc_color_palette(palette, word & 0xffff, word >> 16 & 0xffff, desc->compression == FORMAT_BC1);
    if (desc->swizzle[3] == FORMAT_ONE)
        palette[3][3] = 1;
    for (unsigned i = 0, texel = first; i < count; i++, texel++) {
        memcpy(rgba[i], palette[word >> (32 + 2 * texel) & 3], sizeof rgba[i]);
        if (desc->compression == FORMAT_BC2)
            rgba[i][3] = unorm_to_float(block[texel / 2] >> texel % 2 * 4 & 15, 4);
    }
    if (desc->compression == FORMAT_BC3)
        decode_ramp(rgba, 3, block, false, first, count);
}
