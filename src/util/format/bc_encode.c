/* A quick encoder for BC1 to BC5: the two texels farthest apart become a block's end points. */
#include "util/format/blocks.h"

static unsigned
to_565(const float rgb[3])
{
    return float_to_unorm(rgb[0], 5) << 11 | float_to_unorm(rgb[1], 6) << 5 | float_to_unorm(rgb[2], 5);
}

/* `holes` marks the texels that BC1 makes transparent. */
static uint64_t
encode_colors(float (*rgba)[4], unsigned holes, bool is_bc1)
{
    struct block_ends ends = farthest_texels(rgba, 0xffff & ~holes, 3);
    unsigned first = to_565(rgba[ends.first]), second = to_565(rgba[ends.second]);

    /* The order of the end points selects between four colours and three with a hole. */
    if (holes ? first > second : first < second)
        SWAP(first, second);

    float palette[4][4];
    bc_color_palette(palette, first, second, is_bc1);
    uint64_t word = first | second << 16;
    for (unsigned i = 0; i < 16; i++) {
        uint64_t best = 0;
        for (unsigned p = 1; p < 4; p++) {
            if (palette[p][3] && texel_distance(rgba[i], palette[p], 3) < texel_distance(rgba[i], palette[best], 3))
                best = p;
        }
        word |= (holes & BIT(i) ? 3 : best) << (32 + 2 * i);
    }
    return word;
}

static uint64_t
encode_ramp(float (*rgba)[4], unsigned c, bool is_signed)
{
    float low = rgba[0][c], high = low, palette[8];
    for (unsigned i = 1; i < 16; i++) {
        low = MIN(low, rgba[i][c]);
        high = MAX(high, rgba[i][c]);
    }

    uint8_t first = is_signed ? (uint32_t)float_to_snorm(high, 8) : float_to_unorm(high, 8);
    uint8_t second = is_signed ? (uint32_t)float_to_snorm(low, 8) : float_to_unorm(low, 8);
    bc_ramp_palette(palette, first, second, is_signed);

    uint64_t word = first | second << 8;
    for (unsigned i = 0; i < 16; i++) {
        uint64_t best = 0;
        for (unsigned p = 1; p < 8; p++) {
            if (fabsf(rgba[i][c] - palette[p]) < fabsf(rgba[i][c] - palette[best]))
                best = p;
        }
        word |= best << (16 + 3 * i);
    }
    return word;
}

void
bc_encode(const struct format_desc *desc, uint8_t *block, float (*rgba)[4])
{
    uint64_t words[2] = { 0 };
    unsigned holes = 0;

    for (unsigned i = 0; i < 16; i++) {
        if (desc->compression == FORMAT_BC1 && desc->swizzle[3] < 4 && rgba[i][3] < 0.5f)
            holes |= BIT(i);
        if (desc->compression == FORMAT_BC2)
            words[0] |= (uint64_t)float_to_unorm(rgba[i][3], 4) << 4 * i;
    }

    if (desc->compression == FORMAT_BC4) {
        for (unsigned c = 0; c < desc->bytes / 8; c++)
            words[c] = encode_ramp(rgba, desc->swizzle[3] == c ? 3 : c, desc->type == FORMAT_SNORM);
    } else {
        if (desc->compression == FORMAT_BC3)
            words[0] = encode_ramp(rgba, 3, false);
        words[desc->bytes / 16] = encode_colors(rgba, holes, desc->compression == FORMAT_BC1);
    }
    memcpy(block, words, desc->bytes);
}
