/* BC7. The number of zeros at a block's start is its mode. The encoder uses mode 6 alone: one line through RGBA. */
#include "util/format/bptc.h"

/* The widths of the fields, in the order that they come. */
static const struct mode {
    uint8_t subsets, partition, rotation, selection, color, alpha;
    uint8_t ends_per_low_bit; /* end points get one more bit each (1), or one for the two of a subset (2) */
    uint8_t index, second_index;
} modes[8] = {
    { 3, 4, 0, 0, 4, 0, 1, 3 }, { 2, 6, 0, 0, 6, 0, 2, 3 },    { 3, 6, 0, 0, 5, 0, 0, 2 },
    { 2, 6, 0, 0, 7, 0, 1, 2 }, { 1, 0, 2, 1, 5, 6, 0, 2, 3 }, { 1, 0, 2, 0, 7, 8, 0, 2, 2 },
    { 1, 0, 0, 0, 7, 7, 1, 4 }, { 2, 6, 0, 0, 5, 5, 1, 2 },
};

static void
read_ends(const uint8_t *block, unsigned *place, const struct mode *mode, uint8_t ends[6][4])
{
    unsigned count = 2 * mode->subsets, sharing = mode->ends_per_low_bit;
    unsigned low_bits = *place + count * (3 * mode->color + mode->alpha);

    for (unsigned c = 0; c < 4; c++) {
        unsigned bits = c < 3 ? mode->color : mode->alpha;

        for (unsigned i = 0; i < count; i++) {
            unsigned value = take_bits(block, place, bits);

            if (sharing)
                value = value << 1 | block_bits(block, low_bits + i / sharing, 1);
            ends[i][c] = bits ? repeat_bits(value, bits + !!sharing, 8) : 255;
        }
    }
    *place += sharing ? count / sharing : 0;
}

void
bc7_decode(float (*rgba)[4], const uint8_t *block, unsigned first, unsigned count)
{
    if (!block[0]) {
        memset(rgba, 0, count * sizeof *rgba);
        return;
    }

    unsigned place = __builtin_ctz(block[0]) + 1;
    const struct mode *mode = &modes[place - 1];
    struct bptc_shape shape = { mode->subsets, take_bits(block, &place, mode->partition) };
    unsigned rotation = take_bits(block, &place, mode->rotation), selection = take_bits(block, &place, mode->selection);
    uint8_t ends[6][4];

    read_ends(block, &place, mode, ends);

    const unsigned starts[] = { place, place + 16 * mode->index - 1 }, widths[] = { mode->index, mode->second_index };

    for (unsigned i = 0; i < count; i++) {
        unsigned end = 2 * bptc_subset(shape, first + i);

        for (unsigned c = 0; c < 4; c++) {
            unsigned set = mode->second_index ? (c == 3) ^ selection : 0;
            unsigned index = bptc_index(block, shape, starts[set], widths[set], first + i);

            rgba[i][c] = unorm_to_float(bptc_interpolate(ends[end][c], ends[end + 1][c], index, widths[set]), 8);
        }
        if (rotation)
            SWAP(rgba[i][rotation - 1], rgba[i][3]);
    }
}

/* The four channels of an end point share their lowest bit. Alpha's is kept, so that opaque stays opaque. */
static void
round_end(const float rgba[4], uint8_t end[4])
{
    for (unsigned c = 0; c < 4; c++)
        end[c] = (float_to_unorm(rgba[c], 8) & ~1u) | (float_to_unorm(rgba[3], 8) & 1);
}

void
bc7_encode(uint8_t *block, float (*rgba)[4])
{
    struct block_ends pair = farthest_texels(rgba, 0xffff, 4);
    uint8_t ends[2][4], indices[16];
    float palette[16][4];
    unsigned place = 0;

    round_end(rgba[pair.first], ends[0]);
    round_end(rgba[pair.second], ends[1]);
    for (unsigned i = 0; i < 16; i++) {
        for (unsigned c = 0; c < 4; c++)
            palette[i][c] = unorm_to_float(bptc_interpolate(ends[0][c], ends[1][c], i, 4), 8);
    }

    bool reversed = bptc_choose_indices(palette, rgba, 4, indices);

    put_bits(block, &place, 7, BIT(6));
    for (unsigned i = 0; i < 8; i++)
        put_bits(block, &place, 7, ends[i % 2 ^ reversed][i / 2] >> 1);
    for (unsigned i = 0; i < 2; i++)
        put_bits(block, &place, 1, ends[i ^ reversed][0]);
    for (unsigned i = 0; i < 16; i++)
        put_bits(block, &place, i ? 4 : 3, indices[i]);
}
