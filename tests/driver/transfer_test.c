/* Writing, mapping, copying and sharing resources. */
#include <drm_fourcc.h>
#include <malloc.h>
#include <unistd.h>

#include "rig.h"

static const enum ivy_format formats[] = {
    IVY_FORMAT_R8_UNORM,           IVY_FORMAT_B5G6R5_UNORM, IVY_FORMAT_R8G8B8A8_UNORM,
    IVY_FORMAT_R32G32B32A32_FLOAT, IVY_FORMAT_BC1_UNORM,    IVY_FORMAT_BC3_UNORM,
    IVY_FORMAT_Z24_UNORM_S8_UINT,  IVY_FORMAT_Z16_UNORM,    IVY_FORMAT_S8_UINT,
};

static uint8_t sent[256 << 10], received[256 << 10];

static size_t
box_bytes(enum ivy_format format, struct ivy_box box)
{
    return format_row_bytes(format, box.width) * format_blocks(format, box.height) * box.depth;
}

static void
copies_between_levels_and_layers(void **state)
{
    for (unsigned i = 0; i < ARRAY_SIZE(formats); i++) {
        struct ivy_resource_desc desc = { IVY_TARGET_2D_ARRAY, formats[i], 160, 72, 3, 3 };
        struct ivy_resource *from = keep(ivy_resource_create(screen, &desc)),
                            *to = keep(ivy_resource_create(screen, &desc));
        struct ivy_box source = { 4, 4, 1, 28, 12, 2 }, target = { 44, 20, 0, 28, 12, 2 },
                       beside = { 40, 20, 0, 4, 12, 2 };

        fill_with_noise(sent, sizeof sent, i);
        write_box(from, 2, source, sent);
        write_box(to, 1, beside, sent);
        ivy_copy(context, to, 1, target.x, target.y, target.z, from, 2, &source);
        read_box(to, 1, target, received);
        assert_memory_equal(received, sent, box_bytes(formats[i], target));
        read_box(to, 1, beside, received);
        assert_memory_equal(received, sent, box_bytes(formats[i], beside));
    }
}

static void
padding_beside_stencil_reads_as_zero(void **state)
{
    struct ivy_resource *texture = make_texture(IVY_FORMAT_Z32_FLOAT_S8X24_UINT, 1, 1, 1);
    const struct ivy_box box = { 0, 0, 0, 1, 1, 1 };
    uint32_t pixel[] = { float_bits(0.5f), 0xabcdef07 };

    write_box(texture, 0, box, pixel);
    mallopt(M_PERTURB, 0x55);
    read_box(texture, 0, box, pixel);
    mallopt(M_PERTURB, 0);
    assert_int_equal(pixel[0], float_bits(0.5f));
    assert_int_equal(pixel[1], 7);
}

static void
copies_buffers_at_any_alignment(void **state)
{
    static const uint32_t cases[][3] = { { 0, 0, 131072 }, { 4, 8, 70004 }, { 1, 6, 66001 } };

    fill_with_noise(sent, sizeof sent, 1);
    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
        struct ivy_resource *from = make_buffer(sent, sizeof sent), *to = make_buffer(sent, sizeof sent);
        uint32_t at = cases[i][0], source = cases[i][1] + 64, size = cases[i][2];

        ivy_copy(context, to, 0, at, 0, 0, from, 0, &(struct ivy_box){ .x = source, .width = size });
        read_box(to, 0, (struct ivy_box){ .width = sizeof sent }, received);
        assert_memory_equal(received + at, sent + source, size);
        assert_memory_equal(received + at + size, sent + at + size, sizeof sent - at - size);
    }
}

/* Each stripe is drawn from what was written just before it, all within one batch. */
static void
draw_stripes(struct ivy_resource *resource, struct ivy_box box)
{
    struct ivy_resource *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 4, 1, 1);

    bind_targets(target, NULL);
    stalls = 0;
    for (int i = 0; i < 4; i++) {
        assert_true(ivy_write(context, resource, 0, &box, (float[]){ i / 4.0f, 1, 0, 1 }, 16, 16));
        draw_quad(i / 2.0f - 1, -1, i / 2.0f - 0.5f, 1, 0);
    }
    assert_int_equal(stalls, 0);
    for (int i = 0; i < 4; i++)
        assert_pixel(target, i, 0, i / 4.0f, 1, 0, 1);
}

static void
writes_to_busy_buffers_do_not_wait(void **state)
{
    static const uint32_t sizes[] = { 16, 4096, sizeof sent }; /* replaced, carried over, and staged */

    use_program(NULL, PULLS_ITS_BLOCK, NULL);
    for (unsigned i = 0; i < ARRAY_SIZE(sizes); i++) {
        struct ivy_resource *buffer = make_buffer(sent, sizes[i]);

        ivy_set_uniform_block(context, 0, &(struct ivy_buffer_range){ buffer, 0, 16 });
        draw_stripes(buffer, (struct ivy_box){ .width = 16 });
        read_box(buffer, 0, (struct ivy_box){ .width = sizes[i] }, received);
        assert_memory_equal(received + 16, sent + 16, sizes[i] - 16);
    }
}

static void
writes_to_busy_textures_do_not_wait(void **state)
{
    use_program(NULL, "uniform sampler2D t; out vec4 c; void main() { c = texelFetch(t, ivec2(0), 0); }", NULL);
    for (uint32_t size = 1; size <= 256; size *= 16) {
        struct ivy_resource *texture = make_texture(IVY_FORMAT_R32G32B32A32_FLOAT, size, size, 1);

        ivy_bind_texture(context, IVY_STAGE_FRAGMENT, 0, keep(ivy_view_create(texture, &(struct ivy_view_desc){ 0 })),
                         NULL);
        draw_stripes(texture, (struct ivy_box){ 0, 0, 0, 1, 1, 1 });
    }
}

/* A second mapping keeps it from moving. */
static void
an_orphan_that_cannot_move_keeps_its_data_for_earlier_draws(void **state)
{
    struct ivy_resource *buffer = make_buffer((float[]){ 1, 0, 0, 1 }, 16);
    struct ivy_resource *target = make_texture(IVY_FORMAT_R8G8B8A8_UNORM, 1, 1, 1);
    struct ivy_box all = { .width = 16 };
    struct ivy_mapping *held = ivy_map(context, buffer, 0, &all, IVY_MAP_READ | IVY_MAP_PERSISTENT);

    use_program(NULL, PULLS_ITS_BLOCK, NULL);
    bind_targets(target, NULL);
    ivy_set_uniform_block(context, 0, &(struct ivy_buffer_range){ buffer, 0, 16 });
    draw_everywhere();
    ivy_invalidate(context, buffer);

    struct ivy_mapping *mapping = ivy_map(context, buffer, 0, &all, IVY_MAP_WRITE | IVY_MAP_UNSYNCHRONIZED);
    memset(mapping->data, 0, 16);
    ivy_unmap(context, mapping);
    ivy_unmap(context, held);
    assert_pixel(target, 0, 0, 1, 0, 0, 1);
}

static void
shares_a_picture_with_another_screen(void **state)
{
    static const uint64_t modifiers[] = { DRM_FORMAT_MOD_LINEAR, I915_FORMAT_MOD_X_TILED, I915_FORMAT_MOD_Y_TILED };
    struct ivy_resource_desc desc = { IVY_TARGET_2D, IVY_FORMAT_B8G8R8A8_UNORM, 150, 70, .usage = IVY_USE_SHARED };
    struct ivy_screen *other = ivy_screen_create(-1, NULL);
    struct ivy_context *reader = ivy_context_create(other);

    for (unsigned i = 0; i < ARRAY_SIZE(modifiers); i++) {
        struct ivy_resource *picture = keep(ivy_resource_create_shared(screen, &desc, &modifiers[i], 1));
        struct ivy_shared_layout layout;

        bind_targets(picture, NULL);
        clear_color(1, 0, 1, 1);
        ivy_resolve_for_sharing(context, picture);
        ivy_flush(context, NULL);
        assert_true(ivy_resource_export(picture, &layout));
        assert_int_equal(layout.modifier, modifiers[i]);

        layout.modifier = DRM_FORMAT_MOD_INVALID;
        struct ivy_resource *imported = ivy_resource_import(other, &desc, &layout);
        SWAP(context, reader);
        assert_pixel(imported, 149, 69, 1, 0, 1, 1);
        SWAP(context, reader);

        layout.stride *= 4;
        assert_null(ivy_resource_import(other, &desc, &layout));
        ivy_release(imported);
        close(layout.fd);
    }
    ivy_context_destroy(reader);
    ivy_screen_destroy(other);
}

/* As a compositor does, which draws to a scanout buffer through a framebuffer object and never swaps. */
static void
a_flush_shows_a_clear_to_the_display(void **state)
{
    struct ivy_resource_desc desc = { IVY_TARGET_2D, IVY_FORMAT_B8G8R8A8_UNORM, 150, 70, .usage = IVY_USE_SCANOUT };
    struct ivy_resource *pictures[2], *shown[2];

    for (unsigned i = 0; i < 2; i++) {
        struct ivy_shared_layout layout;

        pictures[i] = keep(ivy_resource_create(screen, &desc));
        assert_true(ivy_resource_export(pictures[i], &layout));
        shown[i] = keep(ivy_resource_import(screen, &desc, &layout));
        close(layout.fd);
        bind_targets(pictures[i], NULL);
        clear_color(1, 0, 1, 1);
    }
    ivy_flush(context, NULL);
    assert_pixel(shown[0], 149, 69, 1, 0, 1, 1);
    assert_pixel(shown[1], 149, 69, 1, 0, 1, 1);
}

static void
fences_pass_through_sync_files(void **state)
{
    struct ivy_fence *fence;

    bind_targets(make_texture(IVY_FORMAT_R8_UNORM, 8, 8, 1), NULL);
    clear_color(1, 0, 0, 0);
    ivy_flush(context, &fence);

    int fd = ivy_fence_export(keep(fence));
    struct ivy_fence *imported = keep(ivy_fence_import(screen, fd));
    close(fd);
    ivy_wait_on_gpu(context, imported);
    ivy_flush(context, &fence);
    assert_true(ivy_fence_wait(keep(fence), UINT64_MAX));
    assert_true(ivy_fence_wait(imported, 0));
}

static void
refuses_what_the_chip_cannot_hold(void **state)
{
    assert_null(
        ivy_resource_create(screen, &(struct ivy_resource_desc){ IVY_TARGET_2D, IVY_FORMAT_R8_UNORM, 16385, 1 }));
    assert_null(ivy_resource_create(
        screen, &(struct ivy_resource_desc){ IVY_TARGET_2D, IVY_FORMAT_R8_UNORM, 4, 4, .samples = 2 }));
    assert_null(ivy_resource_create(
        screen, &(struct ivy_resource_desc){ IVY_TARGET_3D, IVY_FORMAT_R32_UINT, 2048, 2048, 2048 }));
    assert_null(ivy_resource_create(screen, &(struct ivy_resource_desc){ .width = UINT32_MAX }));
    assert_null(ivy_resource_create(
        screen, &(struct ivy_resource_desc){ IVY_TARGET_2D, IVY_FORMAT_R8_UNORM, 4, 4, .levels = 2, .samples = 4 }));
    assert_null(ivy_resource_create(
        screen, &(struct ivy_resource_desc){ IVY_TARGET_2D, IVY_FORMAT_Z16_UNORM, 8193, 1, .samples = 8 }));
    assert_null(ivy_resource_create_shared(screen,
                                           &(struct ivy_resource_desc){ IVY_TARGET_2D, IVY_FORMAT_Z16_UNORM, 4, 4 },
                                           &(uint64_t){ DRM_FORMAT_MOD_LINEAR }, 1));
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(copies_between_levels_and_layers),
        RIG_TEST(padding_beside_stencil_reads_as_zero),
        RIG_TEST(copies_buffers_at_any_alignment),
        RIG_TEST(writes_to_busy_buffers_do_not_wait),
        RIG_TEST(writes_to_busy_textures_do_not_wait),
        RIG_TEST(shares_a_picture_with_another_screen),
        RIG_TEST(fences_pass_through_sync_files),
        RIG_TEST(refuses_what_the_chip_cannot_hold),
        RIG_TEST(a_flush_shows_a_clear_to_the_display),
        RIG_TEST(an_orphan_that_cannot_move_keeps_its_data_for_earlier_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
