/* What one context, process or device may see of another's memory, and what it must. */
#include <drm_fourcc.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rig.h"

enum { SIDE = 128, BYTES = SIDE * SIDE * 4 };

static const struct ivy_resource_desc picture = { IVY_TARGET_2D, IVY_FORMAT_R8G8B8A8_UNORM, SIDE, SIDE, 1 };
static const struct ivy_resource_desc buffer = { IVY_TARGET_BUFFER, .width = BYTES, .height = 1, .depth = 1 };
static uint8_t noise[BYTES], seen[BYTES];
static const uint8_t zeros[BYTES];

static struct ivy_box
whole(const struct ivy_resource_desc *desc)
{
    return (struct ivy_box){ 0, 0, 0, desc->width, desc->height, 1 };
}

static void
finish(void)
{
    struct ivy_fence *fence;

    ivy_flush(context, &fence);
    assert_true(ivy_fence_wait(fence, UINT64_MAX));
    ivy_release(fence);
}

static void
fill_and_release(struct ivy_resource *resource)
{
    const struct ivy_resource_desc *desc = ivy_resource_desc(resource);

    fill_with_noise(noise, sizeof noise, 1);
    assert_true(ivy_write(context, resource, 0, (struct ivy_box[]){ whole(desc) }, noise, SIDE * 4, 0));
    ivy_release(resource);
}

static void
assert_blank(struct ivy_resource *resource)
{
    struct ivy_box box = whole(ivy_resource_desc(resource));
    struct ivy_mapping *mapping = ivy_map(context, resource, 0, &box, IVY_MAP_READ);

    assert_memory_equal(mapping->data, zeros, BYTES);
    ivy_unmap(context, mapping);
    ivy_release(resource);
}

static void
recycled_memory_holds_nothing_of_another_context(void **state)
{
    struct ivy_context *first = context, *second = ivy_context_create(screen);

    for (unsigned round = 0; round < 8; round++) {
        const struct ivy_resource_desc *desc = round & 1 ? &buffer : &picture;
        struct ivy_resource *old = ivy_context_create_resource(round & 2 ? first : second, desc);

        context = second;
        fill_and_release(old);
        context = first;
        assert_blank(round & 4 ? ivy_resource_create(screen, desc) : ivy_context_create_resource(first, desc));
    }
    ivy_context_destroy(second);
}

static void
nor_does_memory_that_only_the_gpu_wrote(void **state)
{
    struct ivy_context *other = ivy_context_create(screen);
    struct ivy_resource *old = ivy_context_create_resource(other, &picture);

    SWAP(context, other);
    bind_targets(old, NULL);
    clear_color(0.5f, 0.5f, 0.5f, 1);
    finish();
    SWAP(context, other);
    ivy_context_destroy(other);
    ivy_release(old);
    assert_blank(ivy_context_create_resource(context, &picture));
}

static void
nor_does_an_orphans_new_memory(void **state)
{
    struct ivy_context *other = ivy_context_create(screen);
    struct ivy_resource *orphan = ivy_context_create_resource(context, &buffer);
    struct ivy_buffer_range range = { orphan, 0, BYTES };

    use_program(NULL, "void main() {}",
                &(struct ivy_link_options){ .captured = (const char *[]){ "gl_Position" }, .captured_count = 1 });
    bind_targets(make_texture(picture.format, 1, 1, 1), NULL);
    ivy_bind_capture(context, keep(ivy_capture_create(context, &range, 1)));
    draw_everywhere();
    ivy_bind_capture(context, NULL);

    SWAP(context, other);
    fill_and_release(ivy_context_create_resource(context, &buffer));
    SWAP(context, other);
    ivy_invalidate(context, orphan);
    assert_blank(orphan);
    ivy_context_destroy(other);
}

/* The first context resolves the picture for a copy that it never submits. */
static void
a_later_context_sees_a_finished_clear(void **state)
{
    for (unsigned round = 0; round < 4; round++) {
        enum ivy_format format = round & 1 ? IVY_FORMAT_Z32_FLOAT : picture.format;
        struct ivy_resource *cleared = make_texture(format, SIDE, SIDE, 1);
        uint32_t pixel;

        bind_targets(round & 1 ? NULL : cleared, round & 1 ? cleared : NULL);
        ivy_clear(context,
                  &(struct ivy_clear){ { 0xf }, .color.f = { 0, 1, 0, 1 }, .clear_depth = true, .depth = 0.5f });
        finish();
        if (round & 2) {
            use_program(NULL, "out vec4 c; void main() { c = vec4(1); }", NULL);
            draw_quad(2, 2, 3, 3, 0);
        }
        ivy_copy(context, make_texture(format, 1, 1, 1), 0, 0, 0, 0, cleared, 0, &(struct ivy_box){ 0, 0, 0, 1, 1, 1 });

        struct ivy_context *later = ivy_context_create(screen);
        SWAP(context, later);
        read_box(cleared, 0, (struct ivy_box){ 70, 70, 0, 1, 1, 1 }, &pixel);
        SWAP(context, later);
        ivy_context_destroy(later);
        assert_int_equal(pixel, round & 1 ? float_bits(0.5f) : 0xff00ff00);
    }
}

/* The memory had a cached mapping, in its former life and in this one. */
static void
the_display_sees_what_the_cpu_writes(void **state)
{
    struct ivy_shared_layout layout;

    fill_and_release(ivy_resource_create_shared(screen, &picture, &(uint64_t){ DRM_FORMAT_MOD_LINEAR }, 1));

    struct ivy_resource *shown =
        keep(ivy_resource_create_shared(screen, &picture, &(uint64_t){ DRM_FORMAT_MOD_LINEAR }, 1));
    write_box(shown, 0, whole(&picture), zeros);
    assert_true(ivy_resource_export(shown, &layout));
    write_box(shown, 0, whole(&picture), noise);
    assert_int_equal(pread(layout.fd, seen, BYTES, 0), BYTES);
    assert_memory_equal(seen, noise, BYTES);
    close(layout.fd);
}

static void
another_devices_buffer_is_read_and_written(void **state)
{
    int fd = memfd_create("camera", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    uint32_t pixel = 0x11223344;

    fill_with_noise(noise, sizeof noise, 2);
    assert_int_equal(write(fd, noise, BYTES), BYTES);
    assert_int_equal(fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL), 0);

    struct ivy_resource *frame =
        keep(ivy_resource_import(screen, &picture, &(struct ivy_shared_layout){ fd, .stride = SIDE * 4 }));
    read_box(frame, 0, whole(&picture), seen);
    assert_memory_equal(seen, noise, BYTES);

    write_box(frame, 0, (struct ivy_box){ 3, 5, 0, 1, 1, 1 }, &pixel);
    memcpy(noise + (5 * SIDE + 3) * sizeof pixel, &pixel, sizeof pixel);
    assert_int_equal(pread(fd, seen, BYTES, 0), BYTES);
    assert_memory_equal(seen, noise, BYTES);
    close(fd);
}

/* With the model's `interrupt` option, some of these meet an interrupted SET_TILING. */
static void
every_export_tells_the_kernel_its_tiling(void **state)
{
    for (unsigned i = 0; i < 12; i++) {
        struct ivy_resource *tiled =
            keep(ivy_resource_create_shared(screen, &picture, &(uint64_t){ I915_FORMAT_MOD_X_TILED }, 1));
        struct ivy_shared_layout layout;

        for (unsigned calls = 0; calls < i; calls++)
            ivy_screen_timestamp(screen);
        assert_true(ivy_resource_export(tiled, &layout));
        layout.modifier = DRM_FORMAT_MOD_INVALID;

        struct ivy_resource *imported = keep(ivy_resource_import(screen, &picture, &layout));
        close(layout.fd);
        assert_true(ivy_resource_export(imported, &layout));
        assert_int_equal(layout.modifier, I915_FORMAT_MOD_X_TILED);
        close(layout.fd);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(recycled_memory_holds_nothing_of_another_context),
        RIG_TEST(nor_does_memory_that_only_the_gpu_wrote),
        RIG_TEST(nor_does_an_orphans_new_memory),
        RIG_TEST(a_later_context_sees_a_finished_clear),
        RIG_TEST(the_display_sees_what_the_cpu_writes),
        RIG_TEST(another_devices_buffer_is_read_and_written),
        RIG_TEST(every_export_tells_the_kernel_its_tiling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
