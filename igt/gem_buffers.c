/* Buffers: creation, mappings, purging, tiling and the swizzle, and PRIME. */
#include <fcntl.h>
#include <unistd.h>

#include "hw/tiling.h"
#include "lib/gem.h"

enum { PAGE = 4096, PITCH = 1024, ROWS = 64 };

static void
create_is_zeroed_pages(void)
{
    struct buffer buffer = gem_create(PAGE + 1);

    check_equal(buffer.size, 2 * PAGE);
    for (unsigned i = 0; i < buffer.size / 4; i++)
        check_equal(buffer.map[i], 0);
    check_equal(gem_ioctl(DRM_IOCTL_I915_GEM_CREATE, &(struct drm_i915_gem_create){ .size = 0 }), EINVAL);
}

static void
close_once(void)
{
    struct drm_gem_close close = { gem_create(PAGE).handle };

    gem_call(DRM_IOCTL_GEM_CLOSE, &close);
    check_equal(gem_ioctl(DRM_IOCTL_GEM_CLOSE, &close), EINVAL);
}

/* The driver never flushes the CPU's caches. */
static void
write_back_is_coherent(void)
{
    struct buffer buffer = gem_create(PAGE);

    for (uint32_t value = 1; value < 4; value++) {
        struct batch batch = {};

        buffer.map[0] = 0; /* leaves a dirty line in the CPU's cache */
        buffer.map[2] = value;
        batch_begin(&batch);
        batch_store(&batch, buffer, 0, value);
        batch_run(&batch);
        check_equal(buffer.map[0], value);
        check_equal(buffer.map[2], value);
    }
}

static void
madvise_tells_the_truth(void)
{
    struct buffer buffer = gem_create(PAGE);
    struct drm_i915_gem_madvise advice = { buffer.handle, I915_MADV_DONTNEED };

    buffer.map[5] = 5;
    gem_call(DRM_IOCTL_I915_GEM_MADVISE, &advice);
    advice.madv = I915_MADV_WILLNEED;
    gem_call(DRM_IOCTL_I915_GEM_MADVISE, &advice);
    require(advice.retained);
    check_equal(buffer.map[5], 5);
}

/* What goes in through the kernel's detiling mapping must lie where ivy's formula says. */
static void
check_tiling(enum hw_tiling tiling)
{
    struct buffer buffer = gem_create(PITCH * ROWS);
    struct drm_i915_gem_get_tiling get = { buffer.handle };
    struct drm_i915_gem_set_domain domain = { buffer.handle, I915_GEM_DOMAIN_GTT, I915_GEM_DOMAIN_GTT };

    gem_call(DRM_IOCTL_I915_GEM_SET_TILING, (&(struct drm_i915_gem_set_tiling){ buffer.handle, tiling, PITCH }));
    gem_call(DRM_IOCTL_I915_GEM_GET_TILING, &get);
    check_equal(get.tiling_mode, tiling);
    check(get.swizzle_mode == I915_BIT_6_SWIZZLE_NONE ||
          get.swizzle_mode == (tiling == HW_TILING_X ? I915_BIT_6_SWIZZLE_9_10 : I915_BIT_6_SWIZZLE_9));

    uint32_t *linear = gem_map(buffer.handle, buffer.size, I915_MMAP_OFFSET_GTT);
    gem_call(DRM_IOCTL_I915_GEM_SET_DOMAIN, &domain);
    for (uint32_t i = 0; i < PITCH * ROWS / 4; i++)
        linear[i] = i;
    domain = (struct drm_i915_gem_set_domain){ buffer.handle, I915_GEM_DOMAIN_CPU };
    gem_call(DRM_IOCTL_I915_GEM_SET_DOMAIN, &domain);

    for (uint32_t i = 0; i < PITCH * ROWS / 4; i++)
        check_equal(buffer.map[hw_tiled_offset(tiling, get.swizzle_mode, PITCH, i * 4 % PITCH, i * 4 / PITCH) / 4], i);
}

static void
tiling_x(void)
{
    check_tiling(HW_TILING_X);
}

static void
tiling_y(void)
{
    check_tiling(HW_TILING_Y);
}

static void
tiling_needs_whole_tiles(void)
{
    struct drm_i915_gem_set_tiling set = { gem_create(PITCH * ROWS).handle, I915_TILING_X, 384 };

    check_equal(gem_ioctl(DRM_IOCTL_I915_GEM_SET_TILING, &set), EINVAL);
}

static int export(struct buffer buffer)
{
    struct drm_prime_handle prime = { .handle = buffer.handle, .flags = DRM_CLOEXEC | DRM_RDWR };

    gem_call(DRM_IOCTL_PRIME_HANDLE_TO_FD, &prime);
    return prime.fd;
}

static uint32_t
import(int fd)
{
    struct drm_prime_handle prime = { .fd = fd };

    gem_call(DRM_IOCTL_PRIME_FD_TO_HANDLE, &prime);
    return prime.handle;
}

static void
prime_gives_the_same_handle(void)
{
    struct buffer buffer = gem_create(3 * PAGE);
    int fd = export(buffer);

    check_equal(import(fd), buffer.handle);
    check_equal(lseek(fd, 0, SEEK_END), 3 * PAGE);
}

static void
prime_reaches_another_client(void)
{
    struct buffer buffer = gem_create(PAGE);
    struct batch batch = {};
    int fd = export(buffer);

    gem_open();
    batch_begin(&batch);
    batch_store(&batch, (struct buffer){ import(fd) }, 8, 0xfeed);
    batch_run(&batch);
    check_equal(buffer.map[2], 0xfeed);
}

SUBTESTS({ "create", create_is_zeroed_pages }, { "close", close_once }, { "coherent", write_back_is_coherent },
         { "madvise", madvise_tells_the_truth }, { "tiling-x", tiling_x }, { "tiling-y", tiling_y },
         { "tiling-bad-pitch", tiling_needs_whole_tiles }, { "prime-self", prime_gives_the_same_handle },
         { "prime-other-client", prime_reaches_another_client })
