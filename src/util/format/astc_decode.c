/* Decoding of ASTC's low dynamic range profile (KHR_texture_compression_astc_hdr, appendix C.2).
 *
 * A block has up to four partitions, each a line between two colours, and a grid of weights that is stretched over its
 * texels. One channel may have a second plane of weights. What is illegal or needs a high dynamic range is magenta.
 */
#include "util/format/astc_sequence.h"

enum { MOST_WEIGHTS = 64, MOST_COLOR_VALUES = 18, NO_CHANNEL = 4 };

struct layout {
    unsigned grid_width, grid_height, planes, weight_range;
    unsigned partitions, seed, second_channel;
    unsigned color_modes[4], color_start, color_count, color_range;
};

/* Table C.2.8. */
static bool
read_grid(unsigned mode, struct layout *layout)
{
    unsigned a = mode >> 5 & 3, b = mode >> 7 & 3, high = mode >> 9;
    const unsigned usual[4][2] = {
        { b + 4, a + 2 }, { b + 8, a + 2 }, { a + 2, b + 8 }, { b & 2 ? b : a + 2, b & 2 ? a + 2 : b + 6 }
    };
    const unsigned large[4][2] = { { 12, a + 2 }, { a + 2, 12 }, { a + 6, high + 6 }, { a ? 10 : 6, a ? 6 : 10 } };
    const unsigned *size = mode & 3 ? usual[mode >> 2 & 3] : large[b];
    unsigned range = (mode & 3 ? mode & 3 : mode >> 2 & 3) << 1 | (mode >> 4 & 1);

    if (range < 2 || (size == large[3] && a > 1))
        return false;
    if (size == large[2])
        high = 0;
    *layout = (struct layout){ size[0], size[1], 1 + (high >> 1), range - 2 + 6 * (high & 1) };
    return true;
}

/* Modes that differ between partitions keep their high bits below the weights. Gives where those begin. */
static unsigned
read_color_modes(const uint8_t *block, struct layout *layout, unsigned end)
{
    unsigned count = layout->partitions, field = count == 1 ? block_bits(block, 13, 4) << 2 : block_bits(block, 23, 6);

    if (field & 3) {
        end -= 3 * count - 4;
        field |= block_bits(block, end, 3 * count - 4) << 6;
    }
    for (unsigned i = 0; i < count; i++) {
        unsigned class = (field & 3) - 1 + (field >> (2 + i) & 1);

        layout->color_modes[i] = field & 3 ? class << 2 | (field >> (2 + count + 2 * i) & 3) : field >> 2;
        layout->color_count += 2 * (layout->color_modes[i] / 4 + 1);
    }
    layout->color_start = count == 1 ? 17 : 29;
    return end;
}

static bool
read_layout(const struct format_desc *desc, const uint8_t *block, struct layout *layout)
{
    if (!read_grid(block_bits(block, 0, 11), layout))
        return false;

    unsigned weights = layout->grid_width * layout->grid_height * layout->planes;
    unsigned weight_bits = astc_sequence_bits(layout->weight_range, weights);

    layout->partitions = block_bits(block, 11, 2) + 1;
    layout->seed = block_bits(block, 13, 10);
    if (weights > MOST_WEIGHTS || weight_bits < 24 || weight_bits > 96 || layout->grid_width > desc->block_width ||
        layout->grid_height > desc->block_height || layout->partitions + layout->planes > 5)
        return false;

    unsigned end = read_color_modes(block, layout, 128 - weight_bits) - 2 * (layout->planes - 1);

    layout->second_channel = layout->planes == 2 ? block_bits(block, end, 2) : NO_CHANNEL;

    /* Colours take the largest range that fits, which must have six values at least. */
    for (layout->color_range = ASTC_RANGES - 1; layout->color_range >= 4; layout->color_range--) {
        if (layout->color_start + astc_sequence_bits(layout->color_range, layout->color_count) <= end)
            return layout->color_count <= MOST_COLOR_VALUES;
    }
    return false;
}

/* An end point in reverse order is stored with its distance from blue doubled. */
static void
order_ends(int ends[2][4])
{
    if (ends[1][0] + ends[1][1] + ends[1][2] >= ends[0][0] + ends[0][1] + ends[0][2])
        return;
    for (unsigned c = 0; c < 4; c++)
        SWAP(ends[0][c], ends[1][c]);
    for (unsigned i = 0; i < 4; i++)
        ends[i / 2][i % 2] = (ends[i / 2][i % 2] + ends[i / 2][2]) >> 1;
}

/* Pairs of values give a channel of both ends: as they are, or as a base and a signed offset that lends it a bit. */
static void
read_pairs(const uint8_t *values, unsigned pairs, bool offsets, int ends[2][4])
{
    for (unsigned i = 0; i < pairs; i++) {
        int first = values[2 * i], second = values[2 * i + 1];

        if (offsets) {
            first = first >> 1 | (second & 0x80);
            second = first + ((second >> 1 & 0x3f) ^ 0x20) - 0x20;
        }
        for (unsigned c = 0; c < 4; c++) {
            if (pairs > 2 ? c == i : (c == 3) == i) {
                ends[0][c] = first;
                ends[1][c] = second;
            }
        }
    }
}

/* Section C.2.14. False for a mode of high dynamic range. */
static bool
read_ends(unsigned mode, const uint8_t *values, int ends[2][4])
{
    ends[0][3] = mode == 10 ? values[4] : 255;
    ends[1][3] = mode == 10 ? values[5] : 255;
    if (mode == 1) {
        for (unsigned c = 0; c < 3; c++) {
            ends[0][c] = values[0] >> 2 | (values[1] & 0xc0);
            ends[1][c] = ends[0][c] + (values[1] & 0x3f);
        }
    } else if (mode == 6 || mode == 10) {
        for (unsigned c = 0; c < 3; c++) {
            ends[0][c] = values[c] * values[3] >> 8;
            ends[1][c] = values[c];
        }
    } else if (mode % 4 < 2) {
        read_pairs(values, mode / 4 + 1, mode % 4, ends);
        if (mode >= 8)
            order_ends(ends);
    } else {
        return false;
    }
    for (unsigned i = 0; i < 8; i++)
        ends[i / 4][i % 4] = CLAMP(ends[i / 4][i % 4], 0, 255);
    return true;
}

static uint32_t
hash(uint32_t value)
{
    value ^= value >> 15;
    value *= 0xeede0891;
    value ^= value >> 5;
    value += value << 16;
    value ^= value >> 7;
    value ^= value >> 3;
    value ^= value << 6;
    return value ^ value >> 17;
}

/* Section C.2.21: each partition has a saw-tooth over the block, and the highest wins the texel. */
static unsigned
partition_of(const struct layout *layout, unsigned x, unsigned y)
{
    unsigned seed = layout->seed + (layout->partitions - 1) * 1024, best = 0, highest = 0;
    unsigned shifts[2] = { layout->partitions == 3 ? 6 : 5, seed & 2 ? 4 : 5 };
    uint32_t random = hash(seed);

    for (unsigned i = 0; i < layout->partitions; i++) {
        unsigned across = random >> 8 * i & 15, down = random >> (8 * i + 4) & 15;
        unsigned height = ((across * across >> shifts[seed & 1]) * x + (down * down >> shifts[~seed & 1]) * y +
                           (random >> (14 - 4 * i))) &
                          63;

        if (height > highest) {
            highest = height;
            best = i;
        }
    }
    return best;
}

/* Section C.2.18: a texel's place on the grid, in sixteenths. */
static unsigned
grid_place(unsigned texel, unsigned block_size, unsigned grid_size)
{
    return ((1024 + block_size / 2) / (block_size - 1) * texel * (grid_size - 1) + 32) >> 6;
}

/* `weights` has a spare row, since a texel on the grid's edge looks past it with a factor of 0. */
static unsigned
filter_weight(const struct layout *layout, const uint8_t *weights, unsigned s, unsigned t)
{
    size_t right = layout->planes, below = right * layout->grid_width;
    const uint8_t *corner = weights + s / 16 * right + t / 16 * below;
    unsigned both = (s % 16 * (t % 16) + 8) >> 4;

    return (corner[0] * (16 - s % 16 - t % 16 + both) + corner[right] * (s % 16 - both) +
            corner[below] * (t % 16 - both) + corner[below + right] * both + 8) >>
           4;
}

static float
to_float(const struct format_desc *desc, unsigned value)
{
    return desc->srgb ? unorm_to_float(value >> 8, 8) : unorm_to_float(value, 16);
}

static const float magenta[4] = { 1, 0, 1, 1 };

static void
interpolate(const struct format_desc *desc, float rgba[4], int ends[2][4], const unsigned weights[2],
            unsigned second_channel)
{
    for (unsigned c = 0; c < 4; c++) {
        unsigned weight = weights[c == second_channel], blend = ends[0][c] * (64 - weight) + ends[1][c] * weight;

        /* The ends are widened to 16 bits: by repeating them or, for sRGB, with a half. */
        rgba[c] = to_float(desc, (blend * 256 + (desc->srgb ? 0x80 * 64 : blend) + 32) / 64);
    }
}

static void
decode_texels(const struct format_desc *desc, float (*rgba)[4], const uint8_t *block, const struct layout *layout)
{
    uint8_t values[MOST_COLOR_VALUES], weights[MOST_WEIGHTS + 2 * 14] = { 0 };
    unsigned scale = desc->block_width * desc->block_height < 31 ? 2 : 1;
    int ends[4][2][4];
    bool legal[4];

    astc_read_colors(block, layout->color_start, layout->color_range, layout->color_count, values);
    astc_read_weights(block, layout->weight_range, layout->grid_width * layout->grid_height * layout->planes, weights);
    for (unsigned i = 0, used = 0; i < layout->partitions; used += 2 * (layout->color_modes[i++] / 4 + 1))
        legal[i] = read_ends(layout->color_modes[i], values + used, ends[i]);

    for (unsigned y = 0; y < desc->block_height; y++) {
        for (unsigned x = 0; x < desc->block_width; x++, rgba++) {
            unsigned s = grid_place(x, desc->block_width, layout->grid_width),
                     t = grid_place(y, desc->block_height, layout->grid_height);
            unsigned part = layout->partitions > 1 ? partition_of(layout, x * scale, y * scale) : 0, here[2] = { 0 };

            for (unsigned plane = 0; plane < layout->planes; plane++)
                here[plane] = filter_weight(layout, weights + plane, s, t);
            if (legal[part])
                interpolate(desc, *rgba, ends[part], here, layout->second_channel);
            else
                memcpy(*rgba, magenta, sizeof magenta);
        }
    }
}

/* Section C.2.23: a block of one colour, with a hint of how far that colour goes on. */
static bool
read_constant(const struct format_desc *desc, const uint8_t *block, float rgba[4])
{
    bool no_hint = block_bits(block, 12, 26) == BIT_MASK(26) && block_bits(block, 38, 26) == BIT_MASK(26);

    for (unsigned c = 0; c < 4; c++)
        rgba[c] = to_float(desc, block_bits(block, 64 + 16 * c, 16));
    return block_bits(block, 0, 10) == 0x1fc && (no_hint || (block_bits(block, 12, 13) < block_bits(block, 25, 13) &&
                                                             block_bits(block, 38, 13) < block_bits(block, 51, 13)));
}

void
astc_decode(const struct format_desc *desc, float (*rgba)[4], const uint8_t *block)
{
    struct layout layout;
    float constant[4];

    if (read_layout(desc, block, &layout)) {
        decode_texels(desc, rgba, block, &layout);
        return;
    }

    const float *color = read_constant(desc, block, constant) ? constant : magenta;

    for (unsigned i = 0; i < desc->block_width * desc->block_height; i++)
        memcpy(rgba[i], color, sizeof rgba[i]);
}
