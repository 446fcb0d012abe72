/* Which samples the model lights, and with what values. */
#include <stdlib.h>

#include "rig_test.h"

static float
random_float(float low, float high)
{
    return low + (high - low) * rig_random(1 << 16) / (1 << 16);
}

static void
assert_lit_box(unsigned x0, unsigned y0, unsigned x1, unsigned y1)
{
    for (unsigned y = 0; y < RIG_SIZE; y++) {
        for (unsigned x = 0; x < RIG_SIZE; x++)
            assert_int_equal(rig_hits(x, y), x >= x0 && x < x1 && y >= y0 && y < y1);
    }
}

static void
top_and_left_edges_count(void **state)
{
    DRAW(HW_TRIANGLE_STRIP, AT(2.5f, 3.5f), AT(6.5f, 3.5f), AT(2.5f, 7.5f), AT(6.5f, 7.5f));
    run_cleanly();
    assert_lit_box(2, 3, 6, 7);
}

static void
rectangles_have_a_fourth_corner(void **state)
{
    DRAW(HW_RECTANGLES, AT(40, 30), AT(3, 30), AT(3, 5));
    run_cleanly();
    assert_lit_box(3, 5, 40, 30);
}

/* A fan around any point, under any perspective and cut by any planes, covers each pixel once. */
static void
meshes_are_watertight(void **state)
{
    for (unsigned round = 0; round < 200; round++) {
        float w = random_float(0.1f, 4), reach = round % 2 ? 3 : 3000;
        struct rig_vertex fan[18] = { VERTEX(rig_random(64) / 64.0f * w, -(rig_random(64) / 64.0f * w), 0, w) };

        for (unsigned i = 0; i < 16; i++) {
            float angle = (i + random_float(0, 0.5f)) * (float)M_PI / 8;

            w = random_float(0.1f, 4);
            fan[1 + i] = VERTEX(cosf(angle) * reach * w, sinf(angle) * reach * w, 0, w);
        }
        fan[17] = fan[1];
        rig_restart();
        rig_clip((struct hw_clip){ .test_xy = true, .test_z = true, .test_guardband = round % 4 < 2 });
        rig_draw(HW_TRIANGLE_FAN, fan, ARRAY_SIZE(fan));
        run_cleanly();
        assert_lit_box(0, 0, RIG_SIZE, RIG_SIZE);
    }
}

static void
near_and_user_planes_cut(void **state)
{
    struct rig_vertex quad[] = { VERTEX(-1, -1, -2, 1), VERTEX(1, -1, 0, 1), VERTEX(-1, 1, -2, 1), VERTEX(1, 1, 0, 1) };

    for (unsigned i = 0; i < 4; i++)
        quad[i].extra[1][2] = 0.5f - quad[i].position[1];
    rig_clip((struct hw_clip){ .test_z = true, .clip_distances = BIT(6) });
    rig_draw(HW_TRIANGLE_STRIP, quad, 4);
    run_cleanly();
    assert_lit_box(32, 0, 64, 48);
    assert_float_equal(rig_depth(47, 0), 15.5 / 64, 1e-6);
}

static void
culling_follows_the_winding_of_a_strip(void **state)
{
    for (unsigned front_ccw = 0; front_ccw < 2; front_ccw++) {
        rig_restart();
        EMIT(sf, .depth_format = HW_DEPTH_32F, .cull = HW_CULL_BACK, .front_ccw = front_ccw);
        DRAW(HW_TRIANGLE_STRIP, AT(0, 0), AT(0, 4), AT(4, 0), AT(4, 4));
        run_cleanly();
        assert_int_equal(rig_total_hits(), front_ccw ? 16 : 0);
    }
}

static void
scissor_maxima_are_inclusive(void **state)
{
    HW_PACK(scissor, rig.memory.scissor, .min_x = 3, .min_y = 17, .max_x = 8, .max_y = 17);
    EMIT_SF(.scissor = true);
    DRAW(HW_RECTANGLES, AT(64, 64), AT(0, 64), AT(0, 0));
    run_cleanly();
    assert_lit_box(3, 17, 9, 18);
}

static void
thin_lines_leave_out_their_last_pixel(void **state)
{
    DRAW(HW_LINES, AT(9.5f, 4.5f), AT(2.5f, 4.5f));
    run_cleanly();
    assert_lit_box(3, 4, 10, 5);

    rig_restart();
    EMIT_SF(.last_pixel = true);
    DRAW(HW_LINES, AT(4.5f, 2.5f), AT(4.5f, 9.5f));
    run_cleanly();
    assert_lit_box(4, 2, 5, 10);
}

static void
thin_strips_neither_skip_nor_repeat(void **state)
{
    for (unsigned round = 0; round < 100; round++) {
        struct rig_vertex strip[6] = { AT(1.5f, 30.5f), [5] = AT(60.5f, 30.5f) };

        for (unsigned i = 1; i < 5; i++)
            strip[i] = AT(12 * i + rig_random(8) / 8.0f, 28 + rig_random(32) / 8.0f);
        rig_restart();
        rig_draw(HW_LINE_STRIP, strip, ARRAY_SIZE(strip));
        run_cleanly();
        for (unsigned x = 0; x < RIG_SIZE; x++) {
            unsigned column = 0;

            for (unsigned y = 0; y < RIG_SIZE; y++)
                column += rig_hits(x, y);
            assert_int_equal(column, x >= 1 && x < 60);
        }
    }
}

static void
wide_lines_and_points(void **state)
{
    EMIT_SF(.line_width = 3);
    DRAW(HW_LINES, AT(2, 10.5f), AT(12, 10.5f));
    run_cleanly();
    assert_lit_box(2, 9, 12, 12);

    rig_restart();
    EMIT(clip, .min_point_size = 1, .max_point_size = 4);
    DRAW(HW_POINTS, { .header[3] = float_bits(100), .position = { 10, 20, 0, 1 } });
    run_cleanly();
    assert_lit_box(8, 18, 12, 22);
}

static void
line_stipple_runs_on_through_a_strip(void **state)
{
    EMIT(line_stipple, .pattern = 0x0013, .repeat = 2);
    EMIT(wm, .line_stipple = true);
    DRAW(HW_LINE_STRIP, AT(0.5f, 0.5f), AT(3.5f, 0.5f), AT(40.5f, 0.5f));
    run_cleanly();
    for (unsigned x = 0; x < 40; x++)
        assert_int_equal(rig_hits(x, 0), 0x0013 >> x / 2 % 16 & 1);
}

static void
wireframe_quads_have_no_diagonal(void **state)
{
    EMIT_SF(.fill_front = HW_FILL_LINES, .fill_back = HW_FILL_LINES);
    DRAW(HW_QUADS, AT(1.5f, 1.5f), AT(9.5f, 1.5f), AT(9.5f, 9.5f), AT(1.5f, 9.5f));
    run_cleanly();
    assert_int_equal(rig_total_hits(), 32);
}

static void
depth_offset_scales_with_slope(void **state)
{
    EMIT_SF(.offset_solid = true, .offset_scale = 2);
    DRAW(HW_TRIANGLES, VERTEX(0, 0, 0, 1), VERTEX(64, 0, 0.5f, 1), VERTEX(0, 64, 0, 1));
    run_cleanly();
    assert_float_equal(rig_depth(10, 10), (10.5 + 2) / 128, 1e-7);
}

static void
samples_lie_where_the_pattern_says(void **state)
{
    EMIT(multisample, .samples_log2 = 2, .positions_0_3 = 0xae2ae662);
    EMIT(sample_mask, .mask = 0xb);
    EMIT_SF(.raster_mode = HW_RASTER_ON_PATTERN);
    EMIT(wm, .raster_mode = HW_RASTER_ON_PATTERN, .per_pixel = true);

    /* The samples' x are 6, 14, 2 and 10 sixteenths: this takes the first and the masked third. */
    DRAW(HW_RECTANGLES, AT(0.5f, 5), AT(0, 5), AT(0, 0));
    run_cleanly();
    assert_int_equal(rig_total_hits(), 5);
}

/* The triangle crosses the near plane, so the values must survive clipping. */
static void
every_width_gets_perspective_values(void **state)
{
    const struct rig_vertex corners[] = { VERTEX(-1, -1, -2, 1), VERTEX(3, -3, 0, 3), VERTEX(-2, 2, 1, 2) };

    foreach_bit (widths, BIT(1) | BIT(2) | BIT(3) | BIT(4) | BIT(6) | BIT(7)) {
        rig_restart();
        rig_clip((struct hw_clip){ .test_z = true });
        rig_fragment_shader(widths);
        rig_draw(HW_TRIANGLES, corners, 3);
        run_cleanly();
        assert_in_range(rig_total_hits(), 1600, 1700);

        for (unsigned i = 0; i < RIG_SIZE * RIG_SIZE; i++) {
            unsigned x = i % RIG_SIZE, y = i / RIG_SIZE;
            double u = (x + 0.5) / RIG_SIZE, v = (y + 0.5) / RIG_SIZE, w = 1 / ((1 - u - v) + u / 3 + v / 2);
            const double expected[] = { u / 3 * w, v / 2 * w, (1 - u - v) * -1 + v / 4 + 0.5, w };

            for (unsigned c = 0; c < 4; c++)
                assert_float_equal(rig.memory.color[y][x][c], (rig_hits(x, y) ? expected[c] : 0), 1e-3);
        }
    }
    assert_true(rig.gpu->counters.ps8_threads && rig.gpu->counters.ps16_threads && rig.gpu->counters.ps32_threads);
}

static void
draw_soup(const struct rig_vertex soup[RIG_MAX_VERTICES])
{
    rig_vertex_shader();
    rig_fragment_shader(3);
    rig_draw(HW_TRIANGLES, soup, RIG_MAX_VERTICES);
    run_cleanly();
}

static void
results_do_not_depend_on_workers(void **state)
{
    static struct rig_vertex soup[RIG_MAX_VERTICES];
    static struct rig_memory alone;
    struct gpu_counters counted = { 0 };

    for (unsigned i = 0; i < ARRAY_SIZE(soup); i++)
        soup[i] = VERTEX(random_float(0, 64), random_float(0, 64), random_float(0, 1), 1);
    for (unsigned workers = 1; workers < 5; workers += 3) {
        rig_start(workers);
        draw_soup(soup);
        if (workers == 1) {
            alone = rig.memory;
            counted = rig.gpu->counters;
        }
    }
    assert_true(counted.cycles > 0);
    assert_memory_equal(&counted, &rig.gpu->counters, sizeof counted);
    assert_memory_equal(&alone, &rig.memory, sizeof alone);

    rig_start_counting_traffic();
    draw_soup(soup);
    assert_int_equal(counted.cycles, rig.gpu->counters.cycles);
    assert_memory_equal(&alone, &rig.memory, sizeof alone);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(top_and_left_edges_count),
        RIG_TEST(rectangles_have_a_fourth_corner),
        RIG_TEST(meshes_are_watertight),
        RIG_TEST(near_and_user_planes_cut),
        RIG_TEST(culling_follows_the_winding_of_a_strip),
        RIG_TEST(scissor_maxima_are_inclusive),
        RIG_TEST(thin_lines_leave_out_their_last_pixel),
        RIG_TEST(thin_strips_neither_skip_nor_repeat),
        RIG_TEST(wide_lines_and_points),
        RIG_TEST(line_stipple_runs_on_through_a_strip),
        RIG_TEST(wireframe_quads_have_no_diagonal),
        RIG_TEST(depth_offset_scales_with_slope),
        RIG_TEST(samples_lie_where_the_pattern_says),
        RIG_TEST(every_width_gets_perspective_values),
        RIG_TEST(results_do_not_depend_on_workers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
