/* BC6H: half floats, interpolated by their bits. The encoder uses mode 3 alone: one line, with ends of 10 bits. */
#include <stdlib.h>

#include "util/format/bptc.h"

/* A mode scatters the bits of its end points. Each word of a layout is a channel, an end point, and the bit that comes
 * first and last, in hexadecimal. Where `rest` is less than `first`, the later end points are offsets from the first.
 */
static const struct mode {
    uint8_t first, rest[3];
    const char *layout;
} modes[32] = {
    [0] = { 10,
            { 5, 5, 5 },
            "g244 b244 b344 r009 g009 b009 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 b333" },
    [1] = { 7,
            { 6, 6, 6 },
            "g255 g345 r006 b301 b244 g006 b255 b322 g244 b006 b333 b354 r105 g203 g105 g303 b105 b203 r205 r305" },
    [2] = { 11,
            { 5, 4, 4 },
            "r009 g009 b009 r104 r0aa g203 g103 g0aa b300 g303 b103 b0aa b311 b203 r204 b322 r304 b333" },
    [6] = { 11,
            { 4, 5, 4 },
            "r009 g009 b009 r103 r0aa g344 g203 g104 g0aa g303 b103 b0aa b311 b203 r203 b300 b322 r303 g244 b333" },
    [10] = { 11,
             { 4, 4, 5 },
             "r009 g009 b009 r103 r0aa b244 g203 g103 g0aa b300 g303 b104 b0aa b203 r203 b312 r303 b343" },
    [14] = { 9,
             { 5, 5, 5 },
             "r008 b244 g008 g244 b008 b344 r104 g344 g203 g104 b300 g303 b104 b311 b203 r204 b322 r304 b333" },
    [18] = { 8,
             { 6, 5, 5 },
             "r007 g344 b244 g007 b322 g244 b007 b334 r105 g203 g104 b300 g303 b104 b311 b203 r205 r305" },
    [22] = { 8,
             { 5, 6, 5 },
             "r007 b300 b244 g007 g254 b007 g355 b344 r104 g344 g203 g105 g303 b104 b311 b203 r204 b322 r304 b333" },
    [26] = { 8,
             { 5, 5, 6 },
             "r007 b311 b244 g007 b255 g244 b007 b354 r104 g344 g203 g104 b300 g303 b105 b203 r204 b322 r304 b333" },
    [30] = { 6,
             { 6, 6, 6 },
             "r005 g344 b301 b244 g005 g255 b255 b322 g244 b005 g355 b333 b354 r105 g203 g105 g303 b105 b203 r205 "
             "r305" },
    [3] = { 10, { 10, 10, 10 }, "r009 g009 b009 r109 g109 b109" },
    [7] = { 11, { 9, 9, 9 }, "r009 g009 b009 r108 r0aa g108 g0aa b108 b0aa" },
    [11] = { 12, { 8, 8, 8 }, "r009 g009 b009 r107 r0ba g107 g0ba b107 b0ba" },
    [15] = { 16, { 4, 4, 4 }, "r009 g009 b009 r103 r0fa g103 g0fa b103 b0fa" },
};

static int
sign_extend(int value, unsigned bits)
{
    int sign = 1 << (bits - 1);

    return ((value & (2 * sign - 1)) ^ sign) - sign;
}

static int
hex_digit(char digit)
{
    return digit <= '9' ? digit - '0' : digit - 'a' + 10;
}

static void
gather_ends(const uint8_t *block, unsigned *place, const char *layout, int ends[4][3])
{
    for (const char *word = layout; *word; word += word[4] ? 5 : 4) {
        int *value = &ends[word[1] - '0'][word[0] == 'r' ? 0 : word[0] == 'g' ? 1 : 2];
        int first = hex_digit(word[2]), last = hex_digit(word[3]);

        for (int i = 0; i <= abs(last - first); i++)
            *value |= (int)take_bits(block, place, 1) << (first < last ? first + i : first - i);
    }
}

/* To 16 bits, or 15 and a sign. */
static int
widen(int value, unsigned bits, bool is_signed)
{
    int magnitude = abs(value), width = (int)bits - is_signed, largest = 0xffff >> is_signed;

    if (bits == 16 || !magnitude)
        return value;
    magnitude = magnitude >= (1 << width) - 1 ? largest : (2 * magnitude + 1) * (largest / 2 + 1) >> width;
    return value < 0 ? -magnitude : magnitude;
}

/* 31/64 of the range ends at the largest finite half. */
static float
to_float(int value, bool is_signed)
{
    return half_to_float(MIN(abs(value) * 31 >> (6 - is_signed), 0x7fff) | (value < 0 ? 0x8000 : 0));
}

void
bc6h_decode(const struct format_desc *desc, float (*rgba)[4], const uint8_t *block, unsigned first, unsigned count)
{
    bool is_signed = desc->compression == FORMAT_BC6H_SIGNED;
    unsigned place = 0, number = take_bits(block, &place, block[0] & 2 ? 5 : 2);
    const struct mode *mode = &modes[number];
    struct bptc_shape shape = { number % 4 == 3 ? 1 : 2 };
    unsigned index_bits = shape.subsets == 1 ? 4 : 3;
    int ends[4][3] = { 0 };

    gather_ends(block, &place, mode->layout ? mode->layout : "", ends);
    shape.partition = shape.subsets == 2 ? take_bits(block, &place, 5) : 0;
    for (unsigned i = 2 * shape.subsets; mode->layout && i-- > 0;) {
        for (unsigned c = 0; c < 3; c++) {
            int value =
                i && mode->rest[c] < mode->first ? ends[0][c] + sign_extend(ends[i][c], mode->rest[c]) : ends[i][c];

            ends[i][c] = widen(is_signed ? sign_extend(value, mode->first) : value & (int)BIT_MASK(mode->first),
                               mode->first, is_signed);
        }
    }

    for (unsigned i = 0; i < count; i++) {
        unsigned end = 2 * bptc_subset(shape, first + i),
                 index = bptc_index(block, shape, place, index_bits, first + i);

        for (unsigned c = 0; c < 3; c++)
            rgba[i][c] = to_float(bptc_interpolate(ends[end][c], ends[end + 1][c], index, index_bits), is_signed);
        rgba[i][3] = 1;
    }
}

static int
narrow(float value, bool is_signed)
{
    int magnitude = (float_to_half(value) & 0x7fff) / (is_signed ? 62 : 31);

    magnitude = MIN(magnitude, 1023 >> is_signed);
    return value < 0 ? -magnitude : magnitude;
}

void
bc6h_encode(const struct format_desc *desc, uint8_t *block, float (*rgba)[4])
{
    bool is_signed = desc->compression == FORMAT_BC6H_SIGNED;
    struct block_ends pair = farthest_texels(rgba, 0xffff, 3);
    float palette[16][4];
    uint8_t indices[16];
    unsigned place = 0;
    int ends[2][3];

    for (unsigned c = 0; c < 3; c++) {
        ends[0][c] = narrow(rgba[pair.first][c], is_signed);
        ends[1][c] = narrow(rgba[pair.second][c], is_signed);
        for (unsigned i = 0; i < 16; i++)
            palette[i][c] = to_float(
                bptc_interpolate(widen(ends[0][c], 10, is_signed), widen(ends[1][c], 10, is_signed), i, 4), is_signed);
    }

    bool reversed = bptc_choose_indices(palette, rgba, 3, indices);

    put_bits(block, &place, 5, 3);
    for (unsigned i = 0; i < 6; i++)
        put_bits(block, &place, 10, ends[i / 3 ^ reversed][i % 3]);
    for (unsigned i = 0; i < 16; i++)
        put_bits(block, &place, i ? 4 : 3, indices[i]);
}
