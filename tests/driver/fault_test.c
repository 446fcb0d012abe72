/* Scarce memory and GPU hangs. Each test needs options of the model, so meson.build runs them one at a time, by name.
 */
#include "rig.h"

enum { SIDE = 1024 }; /* of a texture of 4 MB */

static const char first_texel[] = "uniform sampler2D t; out vec4 c; void main() { c = texelFetch(t, ivec2(0), 0); }";
static const char green[] = "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }";
static const struct ivy_resource_desc large = { IVY_TARGET_2D, IVY_FORMAT_R8G8B8A8_UNORM, SIDE, SIDE };

/* Draws one pixel from a large texture, which only the batch and the binding hold afterwards. */
static void
draw_from_new_texture(int x)
{
    struct ivy_resource *texture = ivy_context_create_resource(context, &large);

    assert_non_null(texture);
    write_box(texture, 0, (struct ivy_box){ 0, 0, 0, 1, 1, 1 }, (uint8_t[]){ x * 5, 0, 0, 255 });

    struct ivy_view *view = ivy_view_create(texture, &(struct ivy_view_desc){ 0 });
    ivy_bind_texture(context, IVY_STAGE_FRAGMENT, 0, view, NULL);
    ivy_set_viewport(context, &(struct ivy_viewport){ x, 0, 1, 1, 0, 1 });
    draw_everywhere();
    ivy_release(view);
    ivy_release(texture);
}

static void
a_frame_may_use_more_than_fits_at_once(void **state)
{
    enum { DRAWS = 40 };
    struct ivy_resource *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, DRAWS, 1, 1);

    use_program(NULL, first_texel, NULL);
    bind_targets(target, NULL);
    for (int x = 0; x < DRAWS; x++)
        draw_from_new_texture(x);
    for (int x = 0; x < DRAWS; x++)
        assert_pixel(target, x, 0, x / 51.0f, 0, 0, 1);
}

static void
full_memory_is_refused_until_some_is_released(void **state)
{
    struct ivy_resource *hoard[16], *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 2, 1, 1);
    unsigned count = 0;

    while (count < ARRAY_SIZE(hoard) && (hoard[count] = ivy_context_create_resource(context, &large)))
        count++;
    assert_in_range(count, 2, ARRAY_SIZE(hoard) - 1);
    while (count)
        ivy_release(hoard[--count]);

    /* Another size, so that what is kept for recycling must be freed. */
    make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 2 * SIDE, SIDE, 1);
    use_program(NULL, first_texel, NULL);
    bind_targets(target, NULL);
    draw_from_new_texture(1);
    assert_pixel(target, 1, 0, 1 / 51.0f, 0, 0, 1);
}

static void
a_draw_too_large_for_the_aperture_is_dropped(void **state)
{
    struct ivy_resource *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 1, 1, 1);

    use_program(NULL, first_texel, NULL);
    ivy_bind_texture(context, IVY_STAGE_FRAGMENT, 0,
                     keep(ivy_view_create(make_texture(large.format, 5 * SIDE, SIDE, 1), &(struct ivy_view_desc){ 0 })),
                     NULL);
    bind_targets(make_texture(large.format, 5 * SIDE, SIDE, 1), NULL);
    ivy_set_viewport(context, &(struct ivy_viewport){ 0, 0, 1, 1, 0, 1 });
    draw_everywhere();
    ivy_flush(context, NULL);
    assert_int_equal(ivy_context_status(context, true), IVY_OUT_OF_MEMORY);

    use_program(NULL, green, NULL);
    bind_targets(target, NULL);
    draw_everywhere();
    assert_pixel(target, 0, 0, 0, 1, 0, 1);
}

/* With 32 MB of aperture: 12 MB for a draw, then 21 MB for another, and the same with a blit in second place. */
static void
operations_that_fit_singly_all_run(void **state)
{
    struct ivy_resource *target = make_texture(large.format, 4, 1, 1);
    struct ivy_resource *textures[] = { make_texture(large.format, 3 * SIDE, SIDE, 1),
                                        make_texture(large.format, 5 * SIDE + 256, SIDE, 1) };

    use_program(NULL, first_texel, NULL);
    bind_targets(target, NULL);
    for (unsigned i = 0; i < 2; i++)
        write_box(textures[i], 0, (struct ivy_box){ 0, 0, 0, 1, 1, 1 }, (uint8_t[]){ 255, 255 * i, 0, 255 });
    for (int x = 0; x < 3; x++) {
        ivy_bind_texture(context, IVY_STAGE_FRAGMENT, 0,
                         keep(ivy_view_create(textures[x % 2], &(struct ivy_view_desc){ 0 })), NULL);
        ivy_set_viewport(context, &(struct ivy_viewport){ x, 0, 1, 1, 0, 1 });
        draw_everywhere();
    }
    ivy_copy(context, target, 0, 3, 0, 0, textures[1], 0, &(struct ivy_box){ 0, 0, 0, 1, 1, 1 });
    for (int x = 0; x < 4; x++)
        assert_pixel(target, x, 0, 1, x % 2, 0, 1);
}

/* More than there is memory for, were each to keep a page: whether they share a batch or not. */
static void
queries_need_no_page_each(void **state)
{
    enum { QUERIES = 3000 };
    static struct ivy_query *queries[QUERIES];

    use_program(NULL, green, NULL);
    bind_targets(make_texture(large.format, 2, 2, 1), NULL);
    for (unsigned i = 0; i < QUERIES; i++) {
        queries[i] = ivy_query_create(context, IVY_QUERY_SAMPLES_PASSED);
        ivy_query_begin(context, queries[i]);
        if (i % 100 == 0)
            draw_everywhere();
        if (i < QUERIES / 2)
            ivy_flush(context, NULL);
        ivy_query_end(context, queries[i]);
    }
    for (unsigned i = 0; i < QUERIES; i++) {
        uint64_t samples;

        assert_true(ivy_query_result(context, queries[i], true, &samples));
        assert_int_equal(samples, i % 100 ? 0 : 4);
        ivy_release(queries[i]);
    }
}

static void
draw_and_wait(void)
{
    struct ivy_fence *fence;

    draw_everywhere();
    ivy_flush(context, &fence);
    assert_true(ivy_fence_wait(keep(fence), UINT64_MAX));
}

static struct ivy_resource *
hang_in_the_second_batch(void)
{
    struct ivy_resource *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 1, 1, 1);

    use_program(NULL, green, NULL);
    bind_targets(target, NULL);
    draw_and_wait();
    assert_int_equal(ivy_context_status(context, true), 0);
    draw_and_wait();
    write_box(target, 0, (struct ivy_box){ 0, 0, 0, 1, 1, 1 }, (uint8_t[4]){ 0 });
    return target;
}

static void
bound_state_outlives_a_hang(void **state)
{
    struct ivy_resource *target = hang_in_the_second_batch();

    assert_int_equal(ivy_context_status(context, true), IVY_RESET_GUILTY);
    draw_everywhere();
    assert_pixel(target, 0, 0, 0, 1, 0, 1);
}

static void
the_next_batch_finds_a_hang_that_nobody_asked_about(void **state)
{
    struct ivy_resource *target = hang_in_the_second_batch();

    draw_and_wait();
    assert_int_equal(ivy_context_status(context, false), IVY_RESET_GUILTY);
    assert_pixel(target, 0, 0, 0, 1, 0, 1);
}

static void
a_clear_that_a_hang_lost_is_not_taken_for_done(void **state)
{
    struct ivy_resource *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 1, 1, 1);

    use_program(NULL, green, NULL);
    bind_targets(target, NULL);
    draw_and_wait();
    clear_color(1, 0, 0, 1);
    assert_pixel(target, 0, 0, 0, 1, 0, 1);
    assert_int_equal(ivy_context_status(context, true), IVY_RESET_GUILTY);
    clear_color(1, 0, 0, 1);
    assert_pixel(target, 0, 0, 1, 0, 0, 1);
}

/* All five batches are queued before the second hangs. Each draws a pixel, and captures six vertices. */
static void
batches_queued_behind_a_hang_still_run(void **state)
{
    enum { BATCHES = 5 };
    struct ivy_resource *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, BATCHES, 1, 1);
    struct ivy_buffer_range range = { keep(ivy_resource_create(screen, &(struct ivy_resource_desc){ .width = 4096 })),
                                      0, 4096 };
    struct ivy_capture *capture = keep(ivy_capture_create(context, &range, 1));

    use_program(NULL, green,
                &(struct ivy_link_options){ .captured = (const char *[]){ "gl_Position" }, .captured_count = 1 });
    bind_targets(target, NULL);
    ivy_bind_capture(context, capture);
    for (int x = 0; x < BATCHES; x++) {
        ivy_set_viewport(context, &(struct ivy_viewport){ x, 0, 1, 1, 0, 1 });
        draw_everywhere();
        ivy_flush(context, NULL);
    }
    for (int x = 0; x < BATCHES; x++)
        assert_pixel(target, x, 0, 0, x != 1, 0, x != 1);
    assert_int_equal(ivy_capture_vertices(context, capture), 6 * (BATCHES - 1));
    assert_int_equal(ivy_context_status(context, true), IVY_RESET_GUILTY);
}

/* The third hang bans the hardware context, and the kernel refuses the batch that was written meanwhile. */
static void
a_batch_that_meets_a_ban_runs_on_a_new_context(void **state)
{
    struct ivy_resource *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 1, 1, 1);

    bind_targets(target, NULL);
    use_program(NULL, "out vec4 c; void main() { for (c = vec4(0); c.x < 1.0;) c += floor(gl_FragCoord.x); }", NULL);
    for (unsigned i = 0; i < 3; i++)
        draw_and_wait();
    use_program(NULL, green, NULL);
    draw_everywhere();
    assert_pixel(target, 0, 0, 0, 1, 0, 1);
    assert_int_equal(ivy_context_status(context, true), IVY_RESET_GUILTY);
}

/* With IVY_DEBUG=sync. */
static void
a_batch_that_is_waited_for_finds_its_own_hang(void **state)
{
    hang_in_the_second_batch();
    assert_int_equal(ivy_context_status(context, false), IVY_RESET_GUILTY);
}

static void
nothing_waits_for_a_gpu_that_cannot_be_reset(void **state)
{
    struct ivy_resource *target = hang_in_the_second_batch();
    struct ivy_query *query = keep(ivy_query_create(context, IVY_QUERY_SAMPLES_PASSED));
    uint64_t samples = 1;

    ivy_query_begin(context, query);
    draw_and_wait();
    ivy_query_end(context, query);
    assert_true(ivy_query_result(context, query, true, &samples));
    assert_int_equal(samples, 0);
    assert_pixel(target, 0, 0, 0, 0, 0, 0);
    assert_true(ivy_context_status(context, true) & IVY_DEVICE_LOST);
    ivy_context_destroy(context);
    context = NULL;
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_frame_may_use_more_than_fits_at_once),
        RIG_TEST(full_memory_is_refused_until_some_is_released),
        RIG_TEST(a_draw_too_large_for_the_aperture_is_dropped),
        RIG_TEST(operations_that_fit_singly_all_run),
        RIG_TEST(queries_need_no_page_each),
        RIG_TEST(batches_queued_behind_a_hang_still_run),
        RIG_TEST(a_batch_that_meets_a_ban_runs_on_a_new_context),
        RIG_TEST(bound_state_outlives_a_hang),
        RIG_TEST(a_clear_that_a_hang_lost_is_not_taken_for_done),
        RIG_TEST(the_next_batch_finds_a_hang_that_nobody_asked_about),
        RIG_TEST(a_batch_that_is_waited_for_finds_its_own_hang),
        RIG_TEST(nothing_waits_for_a_gpu_that_cannot_be_reset),
    };

    for (unsigned i = 0; argc == 2 && i < ARRAY_SIZE(tests); i++) {
        if (!strcmp(argv[1], tests[i].name))
            return cmocka_run_group_tests(((struct CMUnitTest[]){ tests[i] }), NULL, NULL);
    }
    return EXIT_FAILURE;
}
