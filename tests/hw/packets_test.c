/* Packing, unpacking and naming commands, against dwords that are known from the manuals and from crocus's batches. */
#include <setjmp.h>
#include <stdarg.h>

#include "hw/packets.h"
#include "hw/surface_format.h"
#include "util/text.h"

#include <cmocka.h>

static void
packs_known_commands(void **state)
{
    uint32_t words[16];

    assert_ptr_equal(
        HW_PACK(primitive, words, .topology = HW_RECTANGLES, .count = 3, .instance_count = 1, .base_vertex = -1),
        words + 7);
    assert_memory_equal(words, ((uint32_t[]){ 0x7b000005, 0xf, 3, 0, 1, 0, ~0u }), 28);
    HW_PACK(urb_vs, words, .start_8k = 2, .entry_size_64b = 2, .entries = 704);
    assert_memory_equal(words, ((uint32_t[]){ 0x78300000, 0x040102c0 }), 8);
    HW_PACK(load_register, words, .reg = HW_REG_L3_SQ, .value = 5);
    assert_memory_equal(words, ((uint32_t[]){ 0x11000001, 0xb010, 5 }), 12);
    HW_PACK(vf_statistics, words, .enable = 1);
    assert_int_equal(words[0], 0x680b0001);
}

static void
fixed_point_rounds_and_clamps(void **state)
{
    uint32_t words[HW_DWORDS_sampler_state];

    HW_PACK(sampler_state, words, .lod_bias = -1.5f, .min_lod = -1000, .max_lod = 1000);
    assert_int_equal(words[0], 0x1e80 << 1);
    assert_int_equal(words[1], 0xfff << 8);
    assert_true(hw_unpack_sampler_state(words).lod_bias == -1.5f);
    HW_PACK(sampler_state, words, .lod_bias = 100);
    assert_true(hw_unpack_sampler_state(words).lod_bias == 16 - 1 / 256.0f);
}

#define CLAIM(name, dword, high, low, kind)                           \
    assert_int_equal(claimed[dword] & hw_get_RAW(~0u, high, low), 0); \
    claimed[dword] |= hw_get_RAW(~0u, high, low);
#define CHECK_LAYOUT(name, NAME, header, dwords, FIELDS)                    \
    {                                                                       \
        uint32_t claimed[dwords] = { header };                              \
        FIELDS(CLAIM)                                                       \
        for (unsigned i = 0; i < (dwords); i++)                             \
            assert_int_equal(hw_unknown_bits(HW_ID_##name, claimed, i), 0); \
    }

static void
fields_do_not_overlap(void **state)
{
    HW_LAYOUTS(CHECK_LAYOUT)
}

#define CHECK_HEADER(name, NAME, header, dwords, FIELDS)     \
    hw_pack_##name(words, &(struct hw_##name){});            \
    assert_int_equal(hw_command_id(words[0]), HW_ID_##name); \
    assert_true((dwords) == 1 || hw_command_dwords(words[0]) == (dwords));

static void
recognises_every_command(void **state)
{
    uint32_t words[16];

    HW_COMMANDS(CHECK_HEADER)
    assert_int_equal(hw_command_dwords(HW_HEADER_pipeline_select | 2), 1);
    assert_int_equal(hw_command_dwords(HW_HEADER(so_decl_list, 259)), 259);
    assert_int_equal(hw_command_dwords(0xe0000000), 0);
    assert_int_equal(hw_command_id(0x7fff0000), HW_ID_UNKNOWN);
    assert_int_equal(hw_unknown_bits(HW_ID_sample_mask, (uint32_t[]){ 0x78180000, 0x1ff }, 1), 0x100);
}

static void
prints_fields_by_name(void **state)
{
    uint32_t words[HW_DWORDS_sf];
    struct text text = { 0 };

    HW_PACK(sf, words, .cull = HW_CULL_BACK, .line_width = 2.5f, .offset_units = -3);
    hw_print_fields(&text, HW_ID_sf, words);
    assert_string_equal(text_string(&text), " cull=3 line_width=2.5 offset_units=-3");
    text_free(&text);
}

static void
buffer_sizes_survive_their_split(void **state)
{
    for (uint32_t elements = 1; elements <= BIT(27); elements += elements / 3 + 1) {
        struct hw_surface_state surface = { 0 };
        uint32_t words[HW_DWORDS_surface_state];

        hw_set_buffer_elements(&surface, elements);
        hw_pack_surface_state(words, &surface);
        surface = hw_unpack_surface_state(words);
        assert_int_equal(hw_buffer_elements(&surface), elements);
    }
}

static void
format_numbers_are_distinct(void **state)
{
    for (enum ivy_format format = 1; format < IVY_FORMAT_COUNT; format++) {
        if (hw_formats[format].uses)
            assert_int_equal(hw_format_from_number(hw_formats[format].number), format);
    }
    assert_int_equal(hw_format_from_number(0x0c0), IVY_FORMAT_B8G8R8A8_UNORM);
    assert_int_equal(hw_format_from_number(HW_FORMAT_RAW), IVY_FORMAT_NONE);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packs_known_commands),        cmocka_unit_test(fixed_point_rounds_and_clamps),
        cmocka_unit_test(fields_do_not_overlap),       cmocka_unit_test(recognises_every_command),
        cmocka_unit_test(prints_fields_by_name),       cmocka_unit_test(buffer_sizes_survive_their_split),
        cmocka_unit_test(format_numbers_are_distinct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
