/* FXT1 [IVB 1.1 §6.3.1]. A block is two squares of 4x4 side by side: indices first, then colours, and the mode last. */
#include "util/format/blocks.h"

enum { COLORS = 64, ALPHAS = 109, ALPHA_FLAG = 124, GREEN_LOW_BITS = 125, MODE = 125 };
enum { MODE_CHROMA = 2, MODE_ALPHA = 3, MODE_MIXED = 4 }; /* below these, the mode of 8 colours */

struct color {
    unsigned rgba[4];
};

static unsigned
widen(unsigned value, unsigned bits)
{
    return (value * 255 + BIT_MASK(bits) / 2) / BIT_MASK(bits);
}

static struct color
color_at(const uint8_t *block, unsigned first)
{
    return (struct color){ { widen(block_bits(block, first + 10, 5), 5), widen(block_bits(block, first + 5, 5), 5),
                             widen(block_bits(block, first, 5), 5), 255 } };
}

static struct color
color_with_alpha(const uint8_t *block, unsigned number)
{
    struct color color = color_at(block, COLORS + 15 * number);

    color.rgba[3] = widen(block_bits(block, ALPHAS + 5 * number, 5), 5);
    return color;
}

static struct color
color_with_low_green(const uint8_t *block, unsigned number, unsigned low_bit)
{
    struct color color = color_at(block, COLORS + 15 * number);

    color.rgba[1] = widen(block_bits(block, COLORS + 15 * number + 5, 5) << 1 | low_bit, 6);
    return color;
}

static struct color
between(struct color from, struct color to, unsigned step, unsigned steps)
{
    for (unsigned c = 0; c < 4; c++)
        from.rgba[c] = (from.rgba[c] * (steps - step) + to.rgba[c] * step + (steps - 1) / 2 + (steps == 6)) / steps;
    return from;
}

/* Each square has its own two colours. The first texel's index lends a bit to the green of the first. */
static struct color
mixed_color(const uint8_t *block, unsigned square, unsigned index)
{
    unsigned low_bit = block_bits(block, GREEN_LOW_BITS + square, 1);
    struct color second = color_with_low_green(block, 2 * square + 1, low_bit);

    if (!block_bits(block, ALPHA_FLAG, 1))
        return between(color_with_low_green(block, 2 * square, low_bit ^ block_bits(block, 32 * square + 1, 1)), second,
                       index, 3);
    return index == 3 ? (struct color){ 0 } : between(color_at(block, COLORS + 30 * square), second, index, 2);
}

static struct color
palette_color(const uint8_t *block, unsigned square, unsigned index)
{
    unsigned mode = block_bits(block, MODE, 3);

    if (mode >= MODE_MIXED)
        return mixed_color(block, square, index);
    if (mode == MODE_CHROMA)
        return color_at(block, COLORS + 15 * index);
    if (mode < MODE_CHROMA)
        return index == 7 ? (struct color){ 0 } : between(color_at(block, 96), color_at(block, 111), index, 6);
    if (block_bits(block, ALPHA_FLAG, 1))
        return between(color_with_alpha(block, 2 * square), color_with_alpha(block, 1), index, 3);
    return index == 3 ? (struct color){ 0 } : color_with_alpha(block, index);
}

static void
to_floats(float rgba[4], struct color color)
{
    for (unsigned c = 0; c < 4; c++)
        rgba[c] = unorm_to_float(color.rgba[c], 8);
}

/* Where the nth index's texel lies among rows of eight. */
static unsigned
texel_of(unsigned n)
{
    return n % 16 / 4 * 8 + n / 16 * 4 + n % 4;
}

void
fxt1_decode(const struct format_desc *desc, float (*rgba)[4], const uint8_t *block)
{
    unsigned bits = block_bits(block, MODE, 3) < MODE_CHROMA ? 3 : 2;

    for (unsigned n = 0; n < 32; n++) {
        to_floats(rgba[texel_of(n)], palette_color(block, n / 16, block_bits(block, n * bits, bits)));
        if (desc->swizzle[3] == FORMAT_ONE)
            rgba[texel_of(n)][3] = 1;
    }
}

static void
put_color(uint8_t *block, unsigned *place, const float rgba[4])
{
    put_bits(block, place, 15,
             float_to_unorm(rgba[0], 5) << 10 | float_to_unorm(rgba[1], 5) << 5 | float_to_unorm(rgba[2], 5));
}

/* Each square gets a line of its own. */
static void
choose_opaque_colors(uint8_t *block, float (*rgba)[4])
{
    unsigned place = COLORS, low_bits = 0;

    for (unsigned square = 0; square < 2; square++) {
        struct block_ends ends = farthest_texels(rgba, 0x0f0f0f0fu << 4 * square, 3);

        put_color(block, &place, rgba[ends.first]);
        put_color(block, &place, rgba[ends.second]);
        low_bits |= (rgba[ends.second][1] > 0.5f) << square;
    }
    place = MODE;
    put_bits(block, &place, 3, MODE_MIXED | low_bits);
}

/* Three colours far apart, beside transparent black. */
static void
choose_alpha_colors(uint8_t *block, float (*rgba)[4])
{
    struct block_ends ends = farthest_texels(rgba, UINT32_MAX, 4);
    unsigned chosen[3] = { ends.first, ends.second }, place = COLORS;
    float widest = 0;

    for (unsigned i = 0; i < 32; i++) {
        float width = MIN(texel_distance(rgba[i], rgba[ends.first], 4), texel_distance(rgba[i], rgba[ends.second], 4));

        if (width > widest) {
            widest = width;
            chosen[2] = i;
        }
    }
    for (unsigned i = 0; i < 3; i++)
        put_color(block, &place, rgba[chosen[i]]);
    for (unsigned i = 0; i < 3; i++)
        put_bits(block, &place, 5, float_to_unorm(rgba[chosen[i]][3], 5));
    place = MODE;
    put_bits(block, &place, 3, MODE_ALPHA);
}

void
fxt1_encode(const struct format_desc *desc, uint8_t *block, float (*rgba)[4])
{
    float palettes[2][4][4];
    bool opaque = true;

    for (unsigned i = 0; desc->swizzle[3] < 4 && i < 32; i++)
        opaque &= float_to_unorm(rgba[i][3], 5) == 31;
    if (opaque)
        choose_opaque_colors(block, rgba);
    else
        choose_alpha_colors(block, rgba);
    for (unsigned i = 0; i < 8; i++)
        to_floats(palettes[i / 4][i % 4], palette_color(block, i / 4, i % 4));
    for (unsigned n = 0, place = 0; n < 32; n++)
        put_bits(block, &place, 2, nearest_color(palettes[n / 16], 4, rgba[texel_of(n)], opaque ? 3 : 4));
}
