/* Clears, blits, resolves and mipmaps. */
#include "rig.h"

static const char green[] = "out vec4 c; void main() { c = vec4(0, 1, 0, 1); }";

static void
clears_obey_masks_and_rectangles(void **state)
{
    struct ivy_resource *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 200, 100, 1);

    bind_targets(target, NULL);
    clear_color(1, 0, 0, 1);
    ivy_clear(context, &(struct ivy_clear){ .color_masks = { 0x6 },
                                            .color.f = { 0, 0.5f, 0.25f, 0 },
                                            .rect = &(struct ivy_rect){ 10, -5, 3, 10 } });
    assert_pixel(target, 12, 4, 1, 0.5f, 0.25f, 1);
    assert_pixel(target, 13, 4, 1, 0, 0, 1);
    assert_pixel(target, 12, 5, 1, 0, 0, 1);
    assert_pixel(target, 199, 99, 1, 0, 0, 1);
}

static void
blits_mirror_scale_and_clip(void **state)
{
    struct ivy_resource *from = make_texture(IVY_FORMAT_R8_UNORM, 2, 1, 1),
                        *to = make_texture(IVY_FORMAT_R32_FLOAT, 8, 1, 1);

    write_box(from, 0, (struct ivy_box){ 0, 0, 0, 2, 1, 1 }, (uint8_t[]){ 0, 255 });
    bind_targets(to, NULL);
    clear_color(7, 0, 0, 0);
    ivy_blit(context,
             &(struct ivy_blit){ { from }, { to }, 3, 0, -1, 1, 0, 0, 8, 1, IVY_ASPECT_COLOR, IVY_FILTER_LINEAR });

    static const float expected[] = { 7, 7, 1, 0.75f, 0.25f, 0, 7, 7 };
    for (int x = 0; x < 8; x++)
        assert_pixel(to, x, 0, expected[x], 0, 0, 1);
}

static void
samples_survive_copies_and_average_in_resolves(void **state)
{
    use_program(NULL, green, NULL);
    for (unsigned samples = 4; samples <= 8; samples += 4) {
        struct ivy_resource *drawn = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 33, 9, samples);
        struct ivy_resource *copy = make_texture(IVY_FORMAT_R16G16B16A16_FLOAT, 33, 9, samples);
        struct ivy_resource *resolved = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 33, 9, 1);

        bind_targets(drawn, NULL);
        clear_color(1, 0, 0, 1);
        ivy_set_sample_mask(context, 0xa);
        draw_quad(-1, -1, 0, 1, 0);
        blit_whole(copy, drawn, IVY_ASPECT_COLOR);
        blit_whole(resolved, copy, IVY_ASPECT_COLOR);
        assert_pixel(resolved, 3, 3, 1 - 2.0f / samples, 2.0f / samples, 0, 1);
        assert_pixel(resolved, 32, 8, 1, 0, 0, 1);
    }
}

static void
depth_and_stencil_pass_through_multisampling(void **state)
{
    enum { WIDTH = 37, HEIGHT = 21, BOTH = IVY_ASPECT_DEPTH | IVY_ASPECT_STENCIL };
    const enum ivy_format format = IVY_FORMAT_Z24_UNORM_S8_UINT;
    struct ivy_box box = { 0, 0, 0, WIDTH, HEIGHT, 1 };
    struct ivy_resource *first = make_texture(format, WIDTH, HEIGHT, 1), *last = make_texture(format, WIDTH, HEIGHT, 1);
    struct ivy_resource *four = make_texture(format, WIDTH, HEIGHT, 4), *eight = make_texture(format, WIDTH, HEIGHT, 8);
    uint32_t sent[HEIGHT][WIDTH], received[HEIGHT][WIDTH];

    fill_with_noise(sent, sizeof sent, 3);
    write_box(first, 0, box, sent);
    blit_whole(eight, first, BOTH);
    blit_whole(last, eight, BOTH);
    blit_whole(four, last, BOTH);
    bind_targets(NULL, four);
    ivy_clear(context, &(struct ivy_clear){ .clear_depth = true,
                                            .depth = 1,
                                            .stencil_mask = 0x0f,
                                            .stencil = 0x55,
                                            .rect = &(struct ivy_rect){ 1, 2, 1, 1 } });
    sent[2][1] = (sent[2][1] & 0xf0000000) | 0x05ffffff;
    blit_whole(last, four, BOTH);
    read_box(last, 0, box, received);
    assert_memory_equal(received, sent, sizeof sent);
}

/* As colour, these rows are wider than any surface may be. */
static void
wide_depth_and_stencil_move_whole(void **state)
{
    enum { WIDTH = 4200, BOTH = IVY_ASPECT_DEPTH | IVY_ASPECT_STENCIL };
    const enum ivy_format format = IVY_FORMAT_Z24_UNORM_S8_UINT;
    struct ivy_box box = { 0, 0, 0, WIDTH, 1, 1 };
    struct ivy_resource *first = make_texture(format, WIDTH, 1, 1), *last = make_texture(format, WIDTH, 1, 1);
    struct ivy_resource *eight = make_texture(format, WIDTH, 1, 8);
    uint32_t sent[WIDTH], received[WIDTH];

    fill_with_noise(sent, sizeof sent, 5);
    write_box(first, 0, box, sent);
    blit_whole(eight, first, BOTH);
    ivy_blit(context, &(struct ivy_blit){ { eight }, { last }, WIDTH, 0, 0, 1, 0, 0, WIDTH, 1, BOTH });
    read_box(last, 0, box, received);
    for (int x = 0; x < WIDTH; x++)
        assert_int_equal(received[x], sent[WIDTH - 1 - x]);
}

/* The depth is cleared through HiZ, drawn to, changed behind HiZ's back, tested against and read. */
static void
hiz_agrees_with_every_other_path(void **state)
{
    static const enum ivy_format formats[] = { IVY_FORMAT_Z16_UNORM, IVY_FORMAT_Z24X8_UNORM, IVY_FORMAT_Z32_FLOAT };
    struct ivy_resource *color = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 90, 82, 1),
                        *near = make_texture(IVY_FORMAT_Z32_FLOAT, 1, 1, 1);

    write_box(near, 0, (struct ivy_box){ 0, 0, 0, 1, 1, 1 }, &(float){ 0.125f });
    use_program(NULL, green, NULL);
    ivy_bind_depth_stencil(context, keep(ivy_depth_stencil_state_create(
                                        screen, &(struct ivy_depth_stencil_desc){ true, true, IVY_LESS })));
    for (unsigned i = 0; i < ARRAY_SIZE(formats); i++) {
        struct ivy_resource *depth = make_texture(formats[i], 90, 82, 1);

        bind_targets(color, depth);
        ivy_clear(context, &(struct ivy_clear){ .color_masks = { 0xf }, .clear_depth = true, .depth = 0.75f });
        ivy_blit(context, &(struct ivy_blit){ { near }, { depth }, 0, 0, 1, 1, 0, 0, 10, 10, IVY_ASPECT_DEPTH });
        draw_quad(-1, -1, 0, 1, 0);
        assert_pixel(color, 5, 5, 0, 0, 0, 0);
        assert_pixel(color, 15, 5, 0, 1, 0, 1);
        assert_pixel(depth, 5, 5, 0.125f, 0, 0, 1);
        assert_pixel(depth, 15, 5, 0.5f, 0, 0, 1);
        assert_pixel(depth, 89, 81, 0.75f, 0, 0, 1);
    }
}

/* The first context resolves the clear, as a source, and never flushes. */
static void
two_contexts_read_one_fast_clear(void **state)
{
    struct ivy_resource *cleared = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 80, 80, 1);
    struct ivy_context *other = ivy_context_create(screen);

    bind_targets(cleared, NULL);
    clear_color(1, 0, 1, 1);
    ivy_flush(context, NULL);
    blit_whole(make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 1, 1, 1), cleared, IVY_ASPECT_COLOR);
    SWAP(context, other);
    assert_pixel(cleared, 40, 40, 1, 0, 1, 1);
    ivy_context_destroy(other);
}

static void
mipmaps_average_in_three_dimensions(void **state)
{
    struct ivy_resource *volume = keep(
        ivy_resource_create(screen, &(struct ivy_resource_desc){ IVY_TARGET_3D, IVY_FORMAT_L8_UNORM, 4, 4, 4, 3 }));
    uint8_t texels[64], halved[8];

    for (unsigned i = 0; i < 64; i++)
        texels[i] = i % 4 * 2 + i / 4 % 4 * 10 + i / 16 * 60;
    write_box(volume, 0, (struct ivy_box){ 0, 0, 0, 4, 4, 4 }, texels);
    assert_true(ivy_generate_mipmaps(context, volume, IVY_FORMAT_L8_UNORM, 0, 2));
    read_box(volume, 1, (struct ivy_box){ 0, 0, 0, 2, 2, 2 }, halved);
    assert_memory_equal(halved, ((uint8_t[]){ 36, 40, 56, 60, 156, 160, 176, 180 }), 8);
    read_box(volume, 2, (struct ivy_box){ 0, 0, 0, 1, 1, 1 }, halved);
    assert_int_equal(halved[0], 108);
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(clears_obey_masks_and_rectangles),
        RIG_TEST(blits_mirror_scale_and_clip),
        RIG_TEST(samples_survive_copies_and_average_in_resolves),
        RIG_TEST(depth_and_stencil_pass_through_multisampling),
        RIG_TEST(wide_depth_and_stencil_move_whole),
        RIG_TEST(hiz_agrees_with_every_other_path),
        RIG_TEST(two_contexts_read_one_fast_clear),
        RIG_TEST(mipmaps_average_in_three_dimensions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
