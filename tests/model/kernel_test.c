/* What the modelled kernel does on purpose and a real one only by chance. igt/ has what they share. */
#include <errno.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <linux/sync_file.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xf86drm.h>

#include "hw/packets.h"
#include "hw/tiling.h"

#include <cmocka.h>

enum { PAGE = 4096, MEGABYTE = 1 << 20 };

static int device;

/* 0 or the error. */
#define CALL(request, argument) (drmIoctl(device, DRM_IOCTL_##request, argument) ? errno : 0)

static int
open_device(void **state)
{
    device = open("/dev/dri/renderD128", O_RDWR | O_CLOEXEC);
    return device < 0;
}

static int
close_device(void **state)
{
    return close(device);
}

static uint32_t
create(uint64_t size)
{
    struct drm_i915_gem_create call = { .size = size };

    assert_int_equal(CALL(I915_GEM_CREATE, &call), 0);
    return call.handle;
}

static uint32_t *
map(uint32_t handle, size_t size, unsigned kind)
{
    struct drm_i915_gem_mmap_offset call = { .handle = handle, .flags = kind };

    assert_int_equal(CALL(I915_GEM_MMAP_OFFSET, &call), 0);
    void *data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, device, call.offset);
    assert_ptr_not_equal(data, MAP_FAILED);
    return data;
}

struct store {
    uint32_t target, value, context;
    uint64_t flags;
    uint64_t address; /* out */
    int fence;        /* out */
};

/* Submits a batch that writes the first dword of a buffer. */
static int
submit(struct store *store)
{
    uint32_t batch = create(PAGE), *dwords = map(batch, PAGE, I915_MMAP_OFFSET_WB);
    struct drm_i915_gem_relocation_entry relocation = { .target_handle = store->target, .offset = 8 };
    struct drm_i915_gem_exec_object2 objects[] = {
        { .handle = store->target, .flags = EXEC_OBJECT_WRITE },
        { .handle = batch, .relocation_count = 1, .relocs_ptr = (uintptr_t)&relocation },
    };
    struct drm_i915_gem_execbuffer2 call = {
        .buffers_ptr = (uintptr_t)objects,
        .buffer_count = 2,
        .batch_len = 24,
        .flags = store->flags,
        .rsvd1 = store->context,
    };

    hw_pack_batch_end(HW_PACK(store_data, dwords, .value = store->value), NULL);
    int result = CALL(I915_GEM_EXECBUFFER2_WR, &call);
    store->address = objects[0].offset;
    store->fence = call.rsvd2 >> 32;
    munmap(dwords, PAGE);
    assert_int_equal(drmCloseBufferHandle(device, batch), 0);
    return result;
}

static void
plain_libdrm_finds_the_device(void **state)
{
    drmDevicePtr found[4], opened;

    assert_int_equal(drmGetDevices2(0, found, 4), 1);
    assert_int_equal(found[0]->deviceinfo.pci->device_id, 0x0166);
    assert_int_equal(drmGetDevice2(dup(device), 0, &opened), 0);
    assert_true(drmDevicesEqual(found[0], opened));
    assert_string_equal(opened->nodes[DRM_NODE_PRIMARY], "/dev/dri/card0");
    assert_int_equal(drmGetNodeTypeFromFd(device), DRM_NODE_RENDER);
    drmFreeDevice(&opened);
    drmFreeDevices(found, 1);
}

static void
plain_every_kind_of_stat_sees_a_device(void **state)
{
    struct statx by_name, by_descriptor;
    struct stat info;

    assert_int_equal(statx(AT_FDCWD, "/dev/dri/renderD128", 0, STATX_BASIC_STATS, &by_name), 0);
    assert_int_equal(statx(device, "", AT_EMPTY_PATH, STATX_BASIC_STATS, &by_descriptor), 0);
    assert_int_equal(fstatat(device, "", &info, AT_EMPTY_PATH), 0);
    assert_true(S_ISCHR(by_name.stx_mode) && S_ISCHR(info.st_mode));
    assert_int_equal(by_name.stx_rdev_minor, 128);
    assert_memory_equal(&by_name, &by_descriptor, sizeof by_name);
    assert_int_equal(faccessat(AT_FDCWD, "/dev/dri/card0", R_OK | W_OK, 0), 0);
    assert_int_equal(statx(AT_FDCWD, "/dev/dri/card1", 0, STATX_BASIC_STATS, &by_name), -1);
    assert_int_equal(errno, ENOENT);
}

static void
plain_device_is_found_by_its_number(void **state)
{
    drmDevicePtr found;
    struct stat info;

    assert_int_equal(fstat(device, &info), 0);
    assert_int_equal(drmGetDeviceFromDevId(info.st_rdev, 0, &found), 0);
    assert_string_equal(found->nodes[DRM_NODE_RENDER], "/dev/dri/renderD128");
    drmFreeDevice(&found);
}

static void
plain_buffers_move_before_most_batches(void **state)
{
    struct store store = { .target = create(PAGE) };
    const uint32_t *data = map(store.target, PAGE, I915_MMAP_OFFSET_WB);
    unsigned moves = 0;

    assert_int_equal(submit(&store), 0);
    for (store.value = 1; store.value <= 8; store.value++) {
        uint64_t before = store.address;

        assert_int_equal(submit(&store), 0);
        assert_int_equal(*data, store.value);
        moves += store.address != before;
    }
    assert_int_equal(moves, 6);
}

static void
plain_gtt_mappings_detile(void **state)
{
    enum { PITCH = 256, SIZE = PITCH * 64, X = 132, Y = 37 };
    struct drm_i915_gem_set_tiling tiling = { .handle = create(SIZE), .tiling_mode = I915_TILING_Y, .stride = PITCH };

    assert_int_equal(CALL(I915_GEM_SET_TILING, &tiling), 0);
    assert_int_equal(tiling.swizzle_mode, I915_BIT_6_SWIZZLE_9);
    uint32_t *raw = map(tiling.handle, SIZE, I915_MMAP_OFFSET_WB),
             *linear = map(tiling.handle, SIZE, I915_MMAP_OFFSET_GTT);

    linear[(Y * PITCH + X) / 4] = 5;
    raw[512 / 4] = 6;
    assert_int_equal(submit(&(struct store){ .target = tiling.handle, .value = 7 }), 0);
    assert_int_equal(raw[hw_tiled_offset(HW_TILING_Y, true, PITCH, X, Y) / 4], 5);
    assert_int_equal(linear[(4 * PITCH + 16) / 4], 6);
    assert_int_equal(linear[0], 7);
}

static void
plain_dma_bufs_cross_processes_with_their_tiling(void **state)
{
    struct drm_i915_gem_set_tiling tiling = { .handle = create(PAGE), .tiling_mode = I915_TILING_X, .stride = 512 };
    const uint32_t *data = map(tiling.handle, PAGE, I915_MMAP_OFFSET_WB);
    char number[16];
    int shared, status;

    assert_int_equal(drmPrimeHandleToFD(device, tiling.handle, DRM_RDWR, &shared), 0);
    assert_int_equal(CALL(I915_GEM_SET_TILING, &tiling), 0);
    assert_int_equal(lseek(shared, 0, SEEK_END), PAGE);
    snprintf(number, sizeof number, "%d", shared);
    if (!fork()) {
        execl("/proc/self/exe", "kernel_test", "import", number, NULL);
        _exit(1);
    }
    assert_true(wait(&status) > 0 && status == 0);
    assert_int_equal(*data, 100 + I915_TILING_X);
}

static int
import_and_write_tiling(int shared)
{
    struct drm_i915_gem_get_tiling tiling = { 0 };

    return open_device(NULL) || drmPrimeFDToHandle(device, shared, &tiling.handle) ||
           CALL(I915_GEM_GET_TILING, &tiling) ||
           submit(&(struct store){ .target = tiling.handle, .value = 100 + tiling.tiling_mode });
}

static void
deferred_batches_run_when_waited_for(void **state)
{
    struct store store = { .target = create(PAGE), .value = 1 };
    const uint32_t *data = map(store.target, PAGE, I915_MMAP_OFFSET_WB);
    struct drm_i915_gem_busy busy = { .handle = store.target };

    assert_int_equal(submit(&store), 0);
    assert_int_equal(CALL(I915_GEM_BUSY, &busy), 0);
    assert_true(busy.busy && *data == 0);
    assert_int_equal(CALL(I915_GEM_WAIT, (&(struct drm_i915_gem_wait){ .bo_handle = store.target, .timeout_ns = -1 })),
                     0);
    assert_int_equal(*data, 1);

    store.value = 2;
    assert_int_equal(submit(&store), 0);
    for (unsigned polls = 0; polls < 10 && busy.busy; polls++)
        assert_int_equal(CALL(I915_GEM_BUSY, &busy), 0);
    assert_true(!busy.busy && *data == 2);
}

static void
scarce_memory_and_aperture_run_out(void **state)
{
    struct store store = { .target = create(3 * MEGABYTE) };
    struct drm_i915_gem_create more = { .size = 2 * MEGABYTE };
    struct drm_i915_gem_madvise advice = { .handle = store.target, .madv = I915_MADV_DONTNEED };

    assert_int_equal(submit(&store), ENOSPC);
    assert_int_equal(CALL(I915_GEM_CREATE, &more), ENOMEM);
    assert_int_equal(CALL(I915_GEM_MADVISE, &advice), 0);
    assert_int_equal(CALL(I915_GEM_CREATE, &more), 0);
    advice.madv = I915_MADV_WILLNEED;
    assert_int_equal(CALL(I915_GEM_MADVISE, &advice), 0);
    assert_false(advice.retained);
    assert_int_equal(submit(&store), EFAULT);
}

static void
interrupted_calls_fail_as_asked(void **state)
{
    static const int errors[] = { 0, EINTR, 0, EAGAIN, ENOSPC, EINTR, 0 };
    struct drm_i915_gem_get_aperture aperture;

    for (size_t i = 0; i < ARRAY_SIZE(errors); i++)
        assert_int_equal(ioctl(device, DRM_IOCTL_I915_GEM_GET_APERTURE, &aperture) ? errno : 0, errors[i]);
}

static void
hanging_bans_the_context_alone(void **state)
{
    struct drm_i915_gem_context_create context = { 0 };
    struct sync_file_info fence = { 0 };

    assert_int_equal(CALL(I915_GEM_CONTEXT_CREATE, &context), 0);
    struct drm_i915_gem_context_param unrecoverable = { .ctx_id = context.ctx_id,
                                                        .param = I915_CONTEXT_PARAM_RECOVERABLE };
    struct drm_i915_reset_stats resets = { .ctx_id = context.ctx_id };
    struct store store = {
        .target = create(PAGE), .value = 1, .context = context.ctx_id, .flags = I915_EXEC_FENCE_OUT
    };
    const uint32_t *data = map(store.target, PAGE, I915_MMAP_OFFSET_WB);

    assert_int_equal(CALL(I915_GEM_CONTEXT_SETPARAM, &unrecoverable), 0);
    assert_int_equal(submit(&store), 0);
    assert_int_equal(ioctl(store.fence, SYNC_IOC_FILE_INFO, &fence), 0);
    assert_int_equal(fence.status, -EIO);
    assert_int_equal(CALL(I915_GET_RESET_STATS, &resets), 0);
    assert_int_equal(resets.batch_active, 1);
    assert_int_equal(submit(&store), EIO);
    assert_int_equal(*data, 0);

    store.context = 0;
    assert_int_equal(submit(&store), 0);
    assert_int_equal(*data, 1);
}

static void
wedged_gpu_takes_no_more_work(void **state)
{
    struct drm_i915_gem_context_create context = { 0 };
    struct store store = { .target = create(PAGE), .value = 1 };
    const uint32_t *data = map(store.target, PAGE, I915_MMAP_OFFSET_WB);

    assert_int_equal(submit(&store), 0);
    store.value = 2;
    assert_int_equal(submit(&store), 0);
    assert_int_equal(submit(&store), EIO);
    assert_int_equal(CALL(I915_GEM_CONTEXT_CREATE, &context), EIO);
    assert_int_equal(*data, 1);
}

/* A batch that jumps to address 0, where no buffer lies. */
static int
submit_stray_jump(uint32_t context)
{
    struct drm_i915_gem_exec_object2 batch = { .handle = create(PAGE) };
    struct drm_i915_gem_execbuffer2 call = {
        .buffers_ptr = (uintptr_t)&batch, .buffer_count = 1, .batch_len = 8, .rsvd1 = context
    };

    HW_PACK(batch_start, map(batch.handle, PAGE, I915_MMAP_OFFSET_WB));
    return CALL(I915_GEM_EXECBUFFER2, &call);
}

static void
repeated_hangs_ban_the_context_and_then_the_client(void **state)
{
    struct drm_i915_gem_context_create context = { 0 };

    for (unsigned banned = 0; banned < 2; banned++) {
        assert_int_equal(CALL(I915_GEM_CONTEXT_CREATE, &context), 0);
        for (unsigned hangs = 0; hangs < 4; hangs++)
            assert_int_equal(submit_stray_jump(context.ctx_id), hangs < 3 ? 0 : EIO);
    }
    assert_int_equal(CALL(I915_GEM_CONTEXT_CREATE, &context), EIO);
}

static uint32_t *
map_as(uint32_t handle, uint64_t kind)
{
    struct drm_i915_gem_mmap_offset where = { .handle = handle, .flags = kind };

    assert_int_equal(CALL(I915_GEM_MMAP_OFFSET, &where), 0);
    return mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, device, where.offset);
}

static void
scanout_does_not_see_cached_writes(void **state)
{
    struct drm_prime_handle prime = { .handle = create(PAGE), .flags = DRM_RDWR };
    uint32_t *cached = map_as(prime.handle, I915_MMAP_OFFSET_WB), *combined = map_as(prime.handle, I915_MMAP_OFFSET_WC),
             shown[3];

    cached[0] = 1;
    assert_int_equal(CALL(PRIME_HANDLE_TO_FD, &prime), 0);
    cached[1] = 2;
    combined[2] = 3;
    assert_int_equal(pread(prime.fd, shown, sizeof shown, 0), sizeof shown);
    assert_memory_equal(shown, ((uint32_t[]){ 1, 0, 3 }), sizeof shown);
    close(prime.fd);
}

static void
plain_foreign_buffers_hide_their_pages_and_fences(void **state)
{
    struct drm_prime_handle prime = { .fd = memfd_create("camera", MFD_ALLOW_SEALING) };

    assert_int_equal(
        ftruncate(prime.fd, PAGE) | fcntl(prime.fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL), 0);
    assert_int_equal(CALL(PRIME_FD_TO_HANDLE, &prime), 0);

    struct drm_i915_gem_mmap_offset where = { .handle = prime.handle, .flags = I915_MMAP_OFFSET_WC };
    struct drm_i915_gem_mmap old_way = { .handle = prime.handle, .size = PAGE };
    struct drm_i915_gem_busy busy = { .handle = prime.handle };
    struct drm_i915_gem_wait poll = { .bo_handle = prime.handle };
    assert_int_equal(CALL(I915_GEM_MMAP_OFFSET, &where), ENODEV);
    assert_int_equal(CALL(I915_GEM_MMAP, &old_way), ENXIO);
    assert_int_equal(CALL(I915_GEM_BUSY, &busy) | busy.busy, 0);
    assert_int_equal(CALL(I915_GEM_WAIT, &poll), ETIME);
    close(prime.fd);
}

static void
restarted_tiling_call_has_lost_its_request(void **state)
{
    struct drm_i915_gem_set_tiling set = { .handle = create(PAGE), .tiling_mode = I915_TILING_X, .stride = 512 };

    assert_int_equal(CALL(I915_GEM_SET_TILING, &set), 0);
    assert_int_equal(set.tiling_mode, I915_TILING_NONE);
}

int
main(int argc, char **argv)
{
#define TEST(test) cmocka_unit_test_setup_teardown(test, open_device, close_device)
    const struct CMUnitTest tests[] = {
        TEST(plain_libdrm_finds_the_device),
        TEST(plain_device_is_found_by_its_number),
        TEST(plain_every_kind_of_stat_sees_a_device),
        TEST(plain_buffers_move_before_most_batches),
        TEST(plain_gtt_mappings_detile),
        TEST(plain_dma_bufs_cross_processes_with_their_tiling),
        TEST(plain_foreign_buffers_hide_their_pages_and_fences),
        TEST(scanout_does_not_see_cached_writes),
        TEST(restarted_tiling_call_has_lost_its_request),
        TEST(deferred_batches_run_when_waited_for),
        TEST(scarce_memory_and_aperture_run_out),
        TEST(interrupted_calls_fail_as_asked),
        TEST(hanging_bans_the_context_alone),
        TEST(wedged_gpu_takes_no_more_work),
        TEST(repeated_hangs_ban_the_context_and_then_the_client),
    };

    if (argc == 3)
        return import_and_write_tiling(strtol(argv[2], NULL, 10));
    cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
