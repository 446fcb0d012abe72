/* The format table, and conversions against values worked out from the specifications. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "util/format.h"

#include <cmocka.h>

static void
assert_color(const float got[4], const float expected[4], float tolerance)
{
    for (unsigned c = 0; c < 4; c++) {
        if (!(fabsf(got[c] - expected[c]) <= tolerance))
            fail_msg("component %u is %g, not %g", c, got[c], expected[c]);
    }
}

static void
every_format_is_described(void **state)
{
    for (enum ivy_format format = 1; format < IVY_FORMAT_COUNT; format++) {
        const struct format_desc *desc = format_desc(format);
        assert_non_null(desc->name);
        assert_int_equal(format_desc(format_linear(format))->srgb, false);
        if (desc->srgb)
            assert_int_equal(format_srgb(format_linear(format)), format);
        if (!desc->compression && !desc->depth_bits && desc->type != FORMAT_SHARED_EXPONENT)
            assert_true(desc->shift[desc->channels - 1] + desc->bits[desc->channels - 1] <= 8 * desc->bytes);
    }
}

static void
pixels_have_known_values(void **state)
{
    static const struct {
        enum ivy_format format;
        uint64_t bits;
        float color[4];
    } cases[] = {
        { IVY_FORMAT_B8G8R8A8_UNORM, 0x33ff6600, { 1, 0.4f, 0, 0.2f } },
        { IVY_FORMAT_B5G6R5_UNORM, 0xf800 | 21 << 5, { 1, 1.0f / 3, 0, 1 } },
        { IVY_FORMAT_B5G5R5A1_UNORM, 0x801f, { 0, 0, 1, 1 } },
        { IVY_FORMAT_B4G4R4A4_UNORM, 0x3f50, { 1, 1.0f / 3, 0, 0.2f } },
        { IVY_FORMAT_R10G10B10A2_UNORM, 1u << 30 | 341 << 10 | 1023, { 1, 1.0f / 3, 0, 1.0f / 3 } },
        { IVY_FORMAT_R8G8_SNORM, 0x817f, { 1, -1, 0, 1 } },
        { IVY_FORMAT_L8A8_UNORM, 0x66ff, { 1, 1, 1, 0.4f } },
        { IVY_FORMAT_A16_UNORM, 0x3333, { 0, 0, 0, 0.2f } },
        { IVY_FORMAT_R16G16_FLOAT, 0xc1003800, { 0.5f, -2.5f, 0, 1 } },
        { IVY_FORMAT_R11G11B10_FLOAT, 0x1c0u << 22 | 0x400 << 11 | 0x3e0, { 1.5f, 2, 0.5f, 1 } },
        { IVY_FORMAT_R9G9B9E5_SHAREDEXP, 16u << 27 | 128 << 9 | 256, { 1, 0.5f, 0, 1 } },
        { IVY_FORMAT_R8G8B8A8_UNORM_SRGB, 0x33ff0abc, { 0.502886f, 0.003035f, 1, 0.2f } },
        { IVY_FORMAT_R32_SFIXED, 0xfffe8000, { -1.5f, 0, 0, 1 } },
        { IVY_FORMAT_R8G8_SSCALED, 0x05fd, { -3, 5, 0, 1 } },
        { IVY_FORMAT_R64_FLOAT, 0x4004000000000000, { 2.5f, 0, 0, 1 } },
    };

    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
        uint64_t packed = 0;
        float color[4];
        format_unpack(format_desc(cases[i].format), color, &cases[i].bits, 1);
        assert_color(color, cases[i].color, 1e-6f);
        format_pack(format_desc(cases[i].format), &packed, cases[i].color, 1);
        assert_int_equal(packed, cases[i].bits);
    }
}

static void
packing_keeps_what_was_unpacked(void **state)
{
    unsigned seed = 1;

    for (enum ivy_format format = 1; format < IVY_FORMAT_COUNT; format++) {
        const struct format_desc *desc = format_desc(format);
        for (unsigned round = 0; !desc->compression && round < 50; round++) {
            union format_rgba first, second;
            uint8_t pixel[32];
            for (unsigned i = 0; i < sizeof pixel; i++)
                pixel[i] = (uint8_t)rand_r(&seed);
            format_unpack(desc, &first, pixel, 1);
            format_pack(desc, pixel, &first, 1);
            format_unpack(desc, &second, pixel, 1);
            for (unsigned c = 0; c < 4; c++) {
                if (first.u[c] != second.u[c] && (format_is_integer(format) || !isnan(first.f[c])))
                    fail_msg("%s changes %#x to %#x", desc->name, first.u[c], second.u[c]);
            }
        }
    }
}

static void
packing_clamps(void **state)
{
    uint32_t word = 0;

    format_pack(format_desc(IVY_FORMAT_R8G8B8A8_UNORM), &word, (float[]){ -1, 2, NAN, INFINITY }, 1);
    assert_int_equal(word, 0xff00ff00);
    format_pack(format_desc(IVY_FORMAT_R8G8B8A8_SINT), &word, (int32_t[]){ -200, 200, -1, 5 }, 1);
    assert_int_equal(word, 0x05ff7f80);
    format_pack(format_desc(IVY_FORMAT_R11G11B10_FLOAT), &word, (float[]){ 1e9f, -1, 0, 0 }, 1);
    assert_int_equal(word, 0x7bf);
}

static void
halves_round_to_nearest_even(void **state)
{
    for (uint16_t half = 0; half < 0x7bff; half++) {
        float middle = (half_to_float(half) + half_to_float(half + 1)) / 2;
        assert_int_equal(float_to_half(half_to_float(half)), half);
        assert_int_equal(float_to_half(-middle), 0x8000 | (half + half % 2));
    }
    assert_int_equal(float_to_half(65520), 0x7c00);
}

static void
depth_keeps_the_stencil(void **state)
{
    const struct format_desc *desc = format_desc(IVY_FORMAT_Z24_UNORM_S8_UINT);
    uint32_t word = 0x12345678;

    format_pack_depth(desc, &word, (float[]){ 1 }, 1);
    assert_int_equal(word, 0x12ffffff);
}

static void
blocks_have_known_values(void **state)
{
    static const struct {
        enum ivy_format format;
        uint8_t block[16];
        unsigned texel;
        float bytes[4];
    } cases[] = {
        /* From red to blue, and with the end points exchanged, which makes index 3 a hole. */
        { IVY_FORMAT_BC1_UNORM, { 0, 0xf8, 0x1f, 0, 0xe4 }, 2, { 170, 0, 85, 255 } },
        { IVY_FORMAT_BC1_UNORM, { 0x1f, 0, 0, 0xf8, 0xe4 }, 3, { 0, 0, 0, 0 } },
        { IVY_FORMAT_BC1_RGB_UNORM, { 0x1f, 0, 0, 0xf8, 0xe4 }, 3, { 0, 0, 0, 255 } },
        { IVY_FORMAT_BC2_UNORM, { 0x50, [8] = 0x1f, 0, 0, 0xf8, 0x0c }, 1, { 170, 0, 85, 85 } },
        { IVY_FORMAT_BC3_UNORM, { 210, 0, 2, [8] = 0xe0, 0x07 }, 0, { 0, 255, 0, 180 } },
        { IVY_FORMAT_BC4_UNORM, { 0, 100, 7 << 3 | 2 }, 0, { 20, 0, 0, 255 } },
        { IVY_FORMAT_BC4_UNORM, { 0, 100, 7 << 3 | 2 }, 1, { 255, 0, 0, 255 } },
        { IVY_FORMAT_BC5_SNORM, { 0x7f, 0x81, [8] = 0x7f, 0x81, 1 }, 0, { 255, -255, 0, 255 } },
        /* Individual mode: the left half is 0x88, 0x44, 0x22 with table 0, the right 0x11 with table 7. */
        { IVY_FORMAT_ETC1_RGB8, { 0x81, 0x41, 0x21, 7 << 2 }, 0, { 138, 70, 36, 255 } },
        { IVY_FORMAT_ETC2_RGB8, { 0x81, 0x41, 0x21, 7 << 2 }, 3, { 64, 64, 64, 255 } },
        /* Base 100, multiplier 2, and the first modifier of table 0, which is -3. */
        { IVY_FORMAT_ETC2_RGBA8, { 100, 0x20, [8] = 0x81, 0x41, 0x21 }, 0, { 138, 70, 36, 94 } },
        { IVY_FORMAT_EAC_R11_UNORM, { 100, 0x20 }, 0, { 756 * 255.0f / 2047, 0, 0, 255 } },
        /* Mode 6: the first end point has a red of 127 and its shared bit set, and every index is 0. */
        { IVY_FORMAT_BC7_UNORM, { 0xc0, 0x3f, [7] = 0x80 }, 5, { 255, 1, 1, 1 } },
        /* No mode bit at all is transparent black. */
        { IVY_FORMAT_BC7_UNORM, { 0, 0xff }, 0, { 0, 0, 0, 0 } },
        /* A block of one colour, and a reserved block mode, which is magenta. */
        { IVY_FORMAT_ASTC_4X4,
          { 0xfc, 0xfd, 255, 255, 255, 255, 255, 255, 0x33, 0x33, 0, 0, 0x66, 0x66, 255, 255 },
          9,
          { 51, 0, 102, 255 } },
        { IVY_FORMAT_ASTC_4X4, { 0 }, 0, { 255, 0, 255, 255 } },
    };

    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
        const struct format_desc *desc = format_desc(cases[i].format);
        float texels[16][4], one[4], expected[4];
        for (unsigned c = 0; c < 4; c++)
            expected[c] = cases[i].bytes[c] / 255;
        format_decode_block(desc, texels, cases[i].block);
        format_decode_texel(desc, one, cases[i].block, cases[i].texel % 4, cases[i].texel / 4);
        assert_color(texels[cases[i].texel], expected, 1e-3f);
        assert_color(one, expected, 1e-3f);
    }
}

/* A block of two colours needs no interpolation, so only the end points' precision is lost. */
static void
encoding_keeps_two_colors(void **state)
{
    unsigned seed = 2;

    for (enum ivy_format format = IVY_FORMAT_BC1_RGB_UNORM; format <= IVY_FORMAT_BC5_SNORM; format++) {
        const struct format_desc *desc = format_desc(format_linear(format));
        for (unsigned round = 0; round < 50; round++) {
            float colors[2][4], texels[16][4], decoded[16][4];
            uint8_t block[16];
            for (unsigned i = 0; i < 8; i++) {
                unsigned source = desc->swizzle[i % 4];
                bool is_free = source < 4 && (i % 4 < 3 || desc->compression != FORMAT_BC1);
                colors[i / 4][i % 4] = is_free ? (float)(rand_r(&seed) % 256) / 255 : (float)(source != FORMAT_ZERO);
            }
            for (unsigned i = 0; i < 16; i++)
                memcpy(texels[i], colors[rand_r(&seed) % 2], sizeof texels[i]);
            format_encode_block(desc, block, texels);
            format_decode_block(desc, decoded, block);
            for (unsigned i = 0; i < 16; i++)
                assert_color(decoded[i], texels[i], 1.0f / 29);
        }
    }
}

/* Whatever the bits are, a block decodes inside its bounds, and to the same texel alone as with the rest. */
static void
any_block_decodes(void **state)
{
    unsigned seed = 3;

    for (enum ivy_format format = 1; format < IVY_FORMAT_COUNT; format++) {
        const struct format_desc *desc = format_desc(format);
        for (unsigned round = 0; desc->compression && round < 300; round++) {
            unsigned texel = rand_r(&seed) % (desc->block_width * desc->block_height);
            float texels[12 * 12][4], one[4];
            uint8_t block[16];
            for (unsigned i = 0; i < sizeof block; i++)
                block[i] = (uint8_t)rand_r(&seed);
            format_decode_block(desc, texels, block);
            format_decode_texel(desc, one, block, texel % desc->block_width, texel / desc->block_width);
            assert_color(one, texels[texel], 0);
        }
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_is_described),
        cmocka_unit_test(pixels_have_known_values),
        cmocka_unit_test(packing_keeps_what_was_unpacked),
        cmocka_unit_test(packing_clamps),
        cmocka_unit_test(halves_round_to_nearest_even),
        cmocka_unit_test(depth_keeps_the_stencil),
        cmocka_unit_test(blocks_have_known_values),
        cmocka_unit_test(encoding_keeps_two_colors),
        cmocka_unit_test(any_block_decodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
