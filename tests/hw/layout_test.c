/* Tiling against the manual's tables of address bits, and surface layout against worked examples. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "hw/layout.h"

#include <cmocka.h>

/* The source of each bit of an offset in a tile, from bit 11 down. */
static const char *const tile_bits[] = {
    [HW_TILING_X] = "y2y1y0x8x7x6x5x4x3x2x1x0",
    [HW_TILING_Y] = "x6x5x4y4y3y2y1y0x3x2x1x0",
    [HW_TILING_W] = "x5x4x3y5y4y3y2x2y1x1y0x0",
};

static size_t
offset_by_table(enum hw_tiling tiling, bool swizzle, uint32_t pitch, uint32_t x, uint32_t y)
{
    size_t at = y / hw_tile_height(tiling) * (pitch / hw_tile_width(tiling)) + x / hw_tile_width(tiling);

    for (const char *bit = tile_bits[tiling]; *bit; bit += 2)
        at = at << 1 | ((bit[0] == 'x' ? x : y) >> (bit[1] - '0') & 1);
    return at ^ (swizzle & (at >> 9 ^ (tiling == HW_TILING_X ? at >> 10 : 0)) & 1) << 6;
}

static void
tiled_copies_follow_the_table(void **state)
{
    enum { PITCH = 1024, ROWS = 128, X = 3, Y = 5, WIDTH = 700, HEIGHT = 100 };
    static uint8_t tiled[PITCH * ROWS], pixels[HEIGHT][WIDTH], back[HEIGHT][WIDTH];

    for (unsigned i = 0; i < sizeof pixels; i++)
        pixels[i / WIDTH][i % WIDTH] = i * 2654435761u >> 24;
    for (unsigned variant = 2; variant < 8; variant++) {
        struct hw_tiled_memory memory = { tiled, PITCH, variant / 2, variant % 2 };

        hw_tile(&memory, X, Y, WIDTH, HEIGHT, pixels, WIDTH);
        for (unsigned y = 0; y < HEIGHT; y++) {
            for (unsigned x = 0; x < WIDTH; x++)
                assert_int_equal(tiled[offset_by_table(memory.tiling, memory.swizzle, PITCH, X + x, Y + y)],
                                 pixels[y][x]);
        }
        memset(back, 0, sizeof back);
        hw_untile(&memory, X, Y, WIDTH, HEIGHT, back, WIDTH);
        assert_memory_equal(back, pixels, sizeof pixels);
    }
}

static struct hw_shape
color_shape(uint32_t width, uint32_t height, uint32_t depth, unsigned levels)
{
    return (struct hw_shape){ width, height, depth, levels, 1, 4, 1, 1, 4, 4, .tiling = HW_TILING_Y };
}

static void
assert_origin(const struct hw_layout *layout, unsigned level, unsigned layer, uint32_t x, uint32_t y)
{
    assert_int_equal(hw_image_origin(layout, level, layer).x, x);
    assert_int_equal(hw_image_origin(layout, level, layer).y, y);
}

static void
places_worked_examples(void **state)
{
    struct hw_shape shape = color_shape(30, 18, 3, 5);
    struct hw_layout layout;

    hw_layout_init(&layout, &shape);
    assert_origin(&layout, 1, 0, 0, 20);
    assert_origin(&layout, 2, 0, 16, 20);
    assert_origin(&layout, 4, 0, 16, 28);
    assert_origin(&layout, 0, 1, 0, 20 + 12 + 48);
    assert_int_equal(layout.pitch, 128);

    shape = color_shape(16, 8, 8, 3);
    shape.is_3d = true;
    hw_layout_init(&layout, &shape);
    assert_origin(&layout, 1, 3, 8, 64 + 4);
    assert_origin(&layout, 2, 1, 4, 64 + 8);

    shape = color_shape(5, 3, 1, 1);
    shape.samples = 8;
    shape.interleaved = true;
    hw_layout_init(&layout, &shape);
    assert_int_equal(layout.total.x, 24);
    assert_int_equal(layout.total.y, 8);
}

static void
images_never_overlap(void **state)
{
    unsigned seed = 1;

    for (unsigned round = 0; round < 200; round++) {
        struct hw_shape shape = color_shape(1 + rand_r(&seed) % 70, 1 + rand_r(&seed) % 70, 1 + rand_r(&seed) % 9, 1);
        struct hw_layout layout;

        shape.is_3d = round % 2;
        shape.levels = 1 + log2_floor(MAX(shape.width, shape.height));
        hw_layout_init(&layout, &shape);

        bool *taken = calloc(layout.total.x, layout.total.y);
        for (unsigned level = 0; level < shape.levels; level++) {
            uint32_t width = minify(shape.width, level), pixels = width * minify(shape.height, level);

            for (unsigned i = 0; i < pixels * minify(shape.depth, shape.is_3d ? level : 0); i++) {
                struct hw_point at = hw_image_origin(&layout, level, i / pixels);
                uint32_t x = at.x + i % width, y = at.y + i % pixels / width;

                assert_true(x < layout.total.x && y < layout.total.y && !taken[y * layout.total.x + x]);
                taken[y * layout.total.x + x] = true;
            }
        }
        free(taken);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiled_copies_follow_the_table),
        cmocka_unit_test(places_worked_examples),
        cmocka_unit_test(images_never_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
