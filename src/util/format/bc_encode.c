/* A quick encoder for BC1 to BC5: the two texels farthest apart become a block's end points. */
#include "util/format/blocks.h"

static float
distance(const float a[3], const float b[3])
{
    float r = a[0] - b[0], g = a[1] - b[1], blue = a[2] - b[2];
    return r * r + g * g + blue * blue;
}

static unsigned
to_565(const float rgb[3])
{
    return float_to_unorm(rgb[0], 5) << 11 | float_to_unorm(rgb[1], 6) << 5 | float_to_unorm(rgb[2], 5);
}

/* `holes` marks the texels that BC1 makes transparent. */
static uint64_t
encode_colors(float rgba[16][4], unsigned holes, bool is_bc1)
{
    unsigned first = 0, second = 0;
    float widest = -1;

    foreach_bit (i, 0xffff & ~holes) {
        foreach_bit (j, BIT_MASK(i + 1) & ~holes) {
            float width = distance(rgba[i], rgba[j]);
            if (width > widest) {
                widest = width;
                first = to_565(rgba[i]);
                second = to_565(rgba[j]);
            }
        }
    }
    /* The order of the end points selects between four colours and three with a hole. */
    if (holes ? first > second : first < second)
        SWAP(first, second);

    float palette[4][4];
    bc_color_palette(palette, first, second, is_bc1);
    uint64_t word = first | second << 16;
    for (unsigned i = 0; i < 16; i++) {
        uint64_t best = 0;
        for (unsigned p = 1; p < 4; p++) {
            if (palette[p][3] && distance(rgba[i], palette[p]) < distance(rgba[i], palette[best]))
                best = p;
        }
        word |= (holes & BIT(i) ? 3 : best) << (32 + 2 * i);
    }
    return word;
}

static uint64_t
encode_ramp(float rgba[16][4], unsigned c, bool is_signed)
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
format_encode_block(const struct format_desc *desc, void *block, const float (*rgba)[4])
{
    bool is_signed = desc->type == FORMAT_SNORM;
    float texels[16][4], low = is_signed ? -1 : 0;
    uint64_t words[2] = { 0 };
    unsigned holes = 0;

    assert(desc->compression >= FORMAT_BC1 && desc->compression <= FORMAT_BC4);
    for (unsigned i = 0; i < 16; i++) {
        for (unsigned c = 0; c < 4; c++)
            texels[i][c] = desc->srgb && c < 3 ? linear_to_srgb(rgba[i][c]) : CLAMP(rgba[i][c], low, 1.0f);
        if (desc->compression == FORMAT_BC1 && desc->swizzle[3] < 4 && texels[i][3] < 0.5f)
            holes |= BIT(i);
        if (desc->compression == FORMAT_BC2)
            words[0] |= (uint64_t)float_to_unorm(texels[i][3], 4) << 4 * i;
    }

    if (desc->compression == FORMAT_BC4) {
        for (unsigned c = 0; c < desc->bytes / 8; c++)
            words[c] = encode_ramp(texels, c, is_signed);
    } else {
        if (desc->compression == FORMAT_BC3)
            words[0] = encode_ramp(texels, 3, false);
        words[desc->bytes / 16] = encode_colors(texels, holes, desc->compression == FORMAT_BC1);
    }
    memcpy(block, words, desc->bytes);
}
