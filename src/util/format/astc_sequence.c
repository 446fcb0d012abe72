/* Reading ASTC's integer sequences (KHR_texture_compression_astc_hdr, sections C.2.12, C.2.13 and C.2.17). */
#include "util/format/astc_sequence.h"

/* Spreading a value with a digit adds the digit times a step to a pattern of its bits, in which `b` is bit 1. */
struct spread {
    uint8_t step;
    const char *pattern;
};

static const struct range {
    uint8_t bits, base;
    struct spread color, weight;
} ranges[ASTC_RANGES] = {
    { 1 },
    { 0, 3 },
    { 2 },
    { 0, 5 },
    { 1, 3, { 204, "000000000" }, { 50, "0000000" } },
    { 3 },
    { 1, 5, { 113, "000000000" }, { 28, "0000000" } },
    { 2, 3, { 93, "b000b0bb0" }, { 23, "b000b0b" } },
    { 4 },
    { 2, 5, { 54, "b0000bb00" }, { 13, "b0000b0" } },
    { 3, 3, { 44, "cb000cbcb" }, { 11, "cb000cb" } },
    { 5 },
    { 3, 5, { 26, "cb0000cbc" } },
    { 4, 3, { 22, "dcb000dcb" } },
    { 6 },
    { 4, 5, { 13, "dcb0000dc" } },
    { 5, 3, { 11, "edcb000ed" } },
    { 7 },
    { 5, 5, { 6, "edcb0000e" } },
    { 6, 3, { 5, "fedcb000f" } },
    { 8 },
};

/* Five digits of base 3 take 8 bits, and three of base 5 take 7. */
static unsigned
digit_bits(unsigned base, unsigned count)
{
    return base == 3 ? DIV_ROUND_UP(8 * count, 5) : base == 5 ? DIV_ROUND_UP(7 * count, 3) : 0;
}

unsigned
astc_sequence_bits(unsigned range, unsigned count)
{
    return count * ranges[range].bits + digit_bits(ranges[range].base, count);
}

/* A digit from two bits, of which 3 stands for 2. */
static unsigned
clamped_trit(unsigned pair)
{
    return MIN(pair & 3, 2);
}

static void
unpack_trits(unsigned packed, uint8_t digits[5])
{
    unsigned low = packed & 31, middle = packed >> 5 & 3, top = packed >> 7;

    if ((packed >> 2 & 7) == 7) {
        low = packed >> 5 << 2 | (packed & 3);
        digits[3] = digits[4] = 2;
    } else {
        digits[3] = middle == 3 ? top : middle;
        digits[4] = middle == 3 ? 2 : top;
    }
    if ((low & 3) == 3)
        memcpy(digits, (uint8_t[]){ clamped_trit(low >> 2), low >> 4, 2 }, 3);
    else if ((low >> 2 & 3) == 3)
        memcpy(digits, (uint8_t[]){ low & 3, 2, 2 }, 3);
    else
        memcpy(digits, (uint8_t[]){ low & 3, low >> 2 & 3, low >> 4 }, 3);
}

static void
unpack_quints(unsigned packed, uint8_t digits[3])
{
    unsigned low = packed & 31, top = packed >> 5;

    if ((packed & 6) == 6 && !top) {
        memcpy(digits, (uint8_t[]){ 4, 4, packed & 1 ? 4 : packed >> 3 }, 3);
        return;
    }
    if ((packed & 6) == 6) {
        low = (packed & 0x19) | (~top & 3) << 1;
        top = 4;
    }
    if ((low & 7) == 5)
        memcpy(digits, (uint8_t[]){ low >> 3, 4, top }, 3);
    else
        memcpy(digits, (uint8_t[]){ low & 7, low >> 3, top }, 3);
}

/* Each value comes out with its digit above its plain bits. */
static void
read_sequence(const uint8_t *block, unsigned place, const struct range *range, unsigned count, uint8_t *values)
{
    unsigned group = range->base == 3 ? 5 : range->base == 5 ? 3 : 1;

    for (unsigned start = 0; start < count; start += group) {
        unsigned length = MIN(group, count - start), packed = 0;
        uint8_t digits[5] = { 0 };

        for (unsigned i = 0; i < length; i++) {
            unsigned before = digit_bits(range->base, i);

            values[start + i] = take_bits(block, &place, range->bits);
            packed |= take_bits(block, &place, digit_bits(range->base, i + 1) - before) << before;
        }
        if (range->base)
            (range->base == 3 ? unpack_trits : unpack_quints)(packed, digits);
        for (unsigned i = 0; i < length; i++)
            values[start + i] |= digits[i] << range->bits;
    }
}

/* The lowest bit mirrors the result in the range. */
static unsigned
spread_value(unsigned value, const struct range *range, struct spread spread, unsigned bits)
{
    unsigned mirror = value & 1 ? BIT_MASK(bits + 1) : 0, pattern = 0;

    if (!range->base)
        return repeat_bits(value, range->bits, bits);
    if (!range->bits)
        return value * 64 / (range->base - 1) - (value > range->base / 2u);
    for (const char *letter = spread.pattern; *letter; letter++)
        pattern = pattern << 1 | (*letter == '0' ? 0 : value >> (*letter - 'a') & 1);
    return (mirror & BIT(bits - 1)) | (((value >> range->bits) * spread.step + pattern) ^ mirror) >> 2;
}

void
astc_read_colors(const uint8_t *block, unsigned first, unsigned range, unsigned count, uint8_t *values)
{
    read_sequence(block, first, &ranges[range], count, values);
    for (unsigned i = 0; i < count; i++)
        values[i] = spread_value(values[i], &ranges[range], ranges[range].color, 8);
}

/* Weights run from the block's last bit downwards. */
void
astc_read_weights(const uint8_t *block, unsigned range, unsigned count, uint8_t *values)
{
    uint8_t reversed[16];

    for (unsigned i = 0; i < 16; i++) {
        unsigned byte = block[15 - i];

        byte = (byte & 0x55) << 1 | (byte >> 1 & 0x55);
        byte = (byte & 0x33) << 2 | (byte >> 2 & 0x33);
        reversed[i] = byte << 4 | byte >> 4;
    }
    read_sequence(reversed, 0, &ranges[range], count, values);
    for (unsigned i = 0; i < count; i++) {
        values[i] = spread_value(values[i], &ranges[range], ranges[range].weight, 6);
        values[i] += values[i] > 32;
    }
}
