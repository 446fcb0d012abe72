/* Pushed constants: each draw must see what the uniforms and their blocks hold at its turn. */
#include "driver/program/pipeline.h"
#include "rig.h"

enum { BEYOND_CPU_COPIES = 128 << 10 };

static const struct ivy_box first_slot = { .width = 16 };
static struct ivy_resource *target;

static struct ivy_resource *
show_block(const char *declarations_and_main, struct ivy_resource *buffer, uint32_t size)
{
    target = make_texture(IVY_FORMAT_R32G32B32A32_FLOAT, 4, 1, 1);
    use_program(NULL, declarations_and_main, NULL);
    bind_targets(target, NULL);
    ivy_set_uniform_block(context, 0, &(struct ivy_buffer_range){ buffer, 0, size });
    stalls = recompiles = 0;
    return buffer;
}

static struct ivy_resource *
show_doubled(struct ivy_resource *buffer)
{
    return show_block("uniform B { vec4 value; }; out vec4 c; void main() { c = value + value; }", buffer, 16);
}

static void
draw_pixel(int x)
{
    draw_quad((float)x / 2 - 1, -1, (float)x / 2 - 0.5f, 1, 0);
}

static void
writes_and_new_ranges_are_seen(void **state)
{
    struct ivy_resource *buffer = show_doubled(make_buffer((float[]){ 1, 2, 3, 4, 5, 6, 7, 8 }, 32));

    draw_pixel(0);
    assert_true(ivy_write(context, buffer, 0, &first_slot, (float[]){ 4, 3, 2, 1 }, 0, 0));
    draw_pixel(1);

    struct ivy_mapping *mapping = ivy_map(context, buffer, 0, &first_slot, IVY_MAP_WRITE);
    *(float *)mapping->data = 9;
    ivy_unmap(context, mapping);
    draw_pixel(2);
    ivy_set_uniform_block(context, 0, &(struct ivy_buffer_range){ buffer, 16, 16 });
    draw_pixel(3);

    assert_int_equal(stalls + recompiles, 0);
    assert_pixel(target, 0, 0, 2, 4, 6, 8);
    assert_pixel(target, 1, 0, 8, 6, 4, 2);
    assert_pixel(target, 2, 0, 18, 6, 4, 2);
    assert_pixel(target, 3, 0, 10, 12, 14, 16);
}

static void
a_persistent_mapping_is_read_at_every_draw(void **state)
{
    struct ivy_resource *buffer = show_doubled(make_buffer((float[4]){ 0 }, 16));
    struct ivy_mapping *mapping = ivy_map(context, buffer, 0, &first_slot, IVY_MAP_WRITE | IVY_MAP_PERSISTENT);

    for (int x = 0; x < 4; x++) {
        *(float *)mapping->data = (float)x + 1;
        if (x == 3)
            ivy_unmap(context, mapping);
        draw_pixel(x);
    }
    for (int x = 0; x < 4; x++)
        assert_pixel(target, x, 0, 2 * (float)x + 2, 0, 0, 0);
}

static void
the_applications_own_memory_is_read_at_every_draw(void **state)
{
    static _Alignas(4096) float page[1024];

    show_doubled(keep(ivy_buffer_from_memory(screen, page, sizeof page)));
    for (int x = 0; x < 2; x++) {
        page[0] = (float)x + 1;
        draw_pixel(x);
    }
    assert_pixel(target, 0, 0, 2, 0, 0, 0);
    assert_pixel(target, 1, 0, 4, 0, 0, 0);
}

static void
what_the_gpu_has_yet_to_write_is_pulled(void **state)
{
    static const float zeros[BEYOND_CPU_COPIES / 4], numbers[BEYOND_CPU_COPIES / 4] = { 1, 2, 3, 4 };
    struct ivy_resource *buffer = show_doubled(make_buffer(zeros, sizeof zeros));

    draw_pixel(0);
    ivy_copy(context, buffer, 0, 0, 0, 0, make_buffer(numbers, sizeof numbers), 0,
             &(struct ivy_box){ .width = sizeof numbers });
    draw_pixel(1);
    ivy_flush(context, NULL);
    draw_pixel(2);
    assert_int_equal(stalls, 0);
    assert_pixel(target, 0, 0, 0, 0, 0, 0);
    assert_pixel(target, 1, 0, 2, 4, 6, 8);
    assert_pixel(target, 2, 0, 2, 4, 6, 8);

    assert_true(ivy_write(context, buffer, 0, &first_slot, (float[]){ 4, 3, 2, 1 }, 0, 0));
    draw_pixel(3);
    assert_pixel(target, 3, 0, 8, 6, 4, 2);
}

/* The first draw comes between the other context's recording of the write and its submission. */
static void
another_contexts_write_is_seen_after_its_fence(void **state)
{
    static const float zeros[BEYOND_CPU_COPIES / 4], numbers[BEYOND_CPU_COPIES / 4] = { 1, 2, 3, 4 };
    struct ivy_resource *buffer = show_doubled(make_buffer(zeros, sizeof zeros));
    struct ivy_context *other = ivy_context_create(screen);
    struct ivy_fence *fence;

    ivy_copy(other, buffer, 0, 0, 0, 0, make_buffer(numbers, sizeof numbers), 0,
             &(struct ivy_box){ .width = sizeof numbers });
    draw_pixel(0);
    ivy_flush(other, &fence);
    ivy_wait_on_gpu(context, keep(fence));
    draw_pixel(1);
    ivy_context_destroy(other);
    assert_pixel(target, 1, 0, 2, 4, 6, 8);
}

static void
words_past_the_range_are_zero(void **state)
{
    static const float words[] = { 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 };

    show_block("uniform B { vec4 v[3]; }; out vec4 c;"
               "void main() { c = vec4(v[1].x, v[2].x, v[int(v[0].x)].y, v[int(v[0].y)].y); }",
               make_buffer(words, sizeof words), 32);
    draw_pixel(0);
    ivy_set_uniform_block(context, 0, NULL);
    draw_pixel(1);
    assert_pixel(target, 0, 0, 5, 0, 6, 0);
    assert_pixel(target, 1, 0, 0, 0, 0, 0);
}

static void
runs_of_uniforms_wrap_round_the_set(void **state)
{
    assert_int_equal(ivy_uniform_slots(4, 0), 0);
    assert_int_equal(ivy_uniform_slots(7, 2), 6);
    assert_int_equal(ivy_uniform_slots(4 * 127, 12), BIT64(63) | 3);
    assert_int_equal(ivy_uniform_slots(8, 4 * 64), UINT64_MAX);
}

static void
each_stage_sees_the_uniforms_that_changed(void **state)
{
    static uint32_t words[4 * 200];
    struct ivy_pipeline *pipeline = make_pipeline("layout(location = 0) in vec4 p; uniform vec4 a; out vec4 v;"
                                                  "void main() { gl_Position = p; v = a * p.w; }",
                                                  "uniform vec4 b[150]; uniform int i; in vec4 v; out vec4 c;"
                                                  "void main() { c = vec4(v.x, b[i].x, 0, 1); }",
                                                  NULL);
    const int changed[] = { ivy_program_uniform(pipeline->program, "a"),
                            ivy_program_uniform(pipeline->program, "b[0]") };

    target = make_texture(IVY_FORMAT_R32G32B32A32_FLOAT, 4, 1, 1);
    bind_targets(target, NULL);
    ivy_bind_pipeline(context, pipeline);
    ivy_set_uniforms(context, words);
    draw_pixel(0);
    for (int i = 0; i < 2; i++) {
        assert_in_range(changed[i], 0, ARRAY_SIZE(words) - 1);
        words[changed[i]] = float_bits(3);
        ivy_update_uniforms(context, ivy_uniform_slots(changed[i], 1));
        draw_pixel(i + 1);
    }
    assert_pixel(target, 0, 0, 0, 0, 0, 1);
    assert_pixel(target, 1, 0, 3, 0, 0, 1);
    assert_pixel(target, 2, 0, 3, 3, 0, 1);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(writes_and_new_ranges_are_seen),
        RIG_TEST(a_persistent_mapping_is_read_at_every_draw),
        RIG_TEST(the_applications_own_memory_is_read_at_every_draw),
        RIG_TEST(what_the_gpu_has_yet_to_write_is_pulled),
        RIG_TEST(another_contexts_write_is_seen_after_its_fence),
        RIG_TEST(words_past_the_range_are_zero),
        cmocka_unit_test(runs_of_uniforms_wrap_round_the_set),
        RIG_TEST(each_stage_sees_the_uniforms_that_changed),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
