/* Buffer objects. Freed ones wait a second in buckets by size, since a new one costs zeroed pages and a mapping. */
#include <fcntl.h>
#include <i915_drm.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "util/debug.h"
#include "winsys/winsys.h"

static void
trace(const struct bo *bo, const char *event)
{
    if (debug_enabled(DEBUG_BUFFERS))
        debug_printf("ivy: buffer %u %s: %u bytes, %s\n", bo->handle, event, bo->size, bo->name);
}

/* Rounds the pages up to a bucket's: 1, 2, 3, 4, then four steps to each doubling. */
static unsigned
find_bucket(uint64_t *pages)
{
    unsigned step_log2 = *pages <= 8 ? 0 : log2_ceil(*pages) - 3;
    unsigned steps = DIV_ROUND_UP(*pages, BIT64(step_log2)), index = 4 * step_log2 + steps - 1;

    if (index < BO_BUCKETS)
        *pages = (uint64_t)steps << step_log2;
    return index;
}

static void
close_handle(struct winsys *winsys, uint32_t handle)
{
    winsys_ioctl(winsys, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){ .handle = handle });
}

static void
destroy(struct bo *bo)
{
    trace(bo, "freed");
    if (bo->map && !bo->borrowed)
        munmap(bo->map, bo->size);
    close_handle(bo->winsys, bo->handle);
    bo->winsys->allocated_bytes -= bo->size;
    free(bo);
}

/* False if the kernel has dropped the pages, which is for good. */
static bool
advise(struct bo *bo, uint32_t advice)
{
    struct drm_i915_gem_madvise request = { .handle = bo->handle, .madv = advice };

    return !winsys_ioctl(bo->winsys, DRM_IOCTL_I915_GEM_MADVISE, &request) && request.retained;
}

static struct bo *
take_oldest(struct bucket *bucket)
{
    struct bo *bo = bucket->oldest;

    bucket->oldest = bo->next;
    return bo;
}

/* Batches finish in order, so if the oldest is busy the others are too. */
static struct bo *
recycle(struct winsys *winsys, struct bucket *bucket)
{
    struct bo *bo = NULL;

    pthread_mutex_lock(&winsys->lock);
    while (!bo && bucket->oldest && !bo_busy(bucket->oldest, true)) {
        bo = take_oldest(bucket);
        if (!advise(bo, I915_MADV_WILLNEED)) {
            destroy(bo);
            bo = NULL;
        }
    }
    pthread_mutex_unlock(&winsys->lock);
    return bo;
}

static void
free_older_than(struct winsys *winsys, int64_t second)
{
    for (struct bucket *bucket = winsys->buckets; bucket < winsys->buckets + BO_BUCKETS; bucket++) {
        while (bucket->oldest && bucket->oldest->freed_at < second)
            destroy(take_oldest(bucket));
    }
}

void
bo_empty_cache(struct winsys *winsys)
{
    pthread_mutex_lock(&winsys->lock);
    free_older_than(winsys, INT64_MAX);
    pthread_mutex_unlock(&winsys->lock);
}

/* Closes the handle if it fails. */
static struct bo *
wrap(struct winsys *winsys, uint32_t handle, uint32_t size, const char *name)
{
    struct bo *bo = malloc(sizeof *bo);

    if (!bo) {
        close_handle(winsys, handle);
        return NULL;
    }
    *bo = (struct bo){ .winsys = winsys, .references = 1, .handle = handle, .size = size, .name = name };
    winsys->allocated_bytes += size;
    return bo;
}

static struct bo *
allocate(struct winsys *winsys, uint32_t size, const char *name)
{
    struct drm_i915_gem_create create = { .size = size };

    if (winsys_ioctl(winsys, DRM_IOCTL_I915_GEM_CREATE, &create)) {
        bo_empty_cache(winsys);
        if (winsys_ioctl(winsys, DRM_IOCTL_I915_GEM_CREATE, &create))
            return NULL;
    }

    struct bo *bo = wrap(winsys, create.handle, size, name);
    if (bo)
        trace(bo, "allocated");
    return bo;
}

/* False if there is no mapping to do it through: the kernel's own zeroed pages then cost no more. */
static bool
wipe(struct bo *bo)
{
    return bo->map && memset(bo->map, 0, bo->size);
}

static struct bo *
create(struct winsys *winsys, uint64_t size, const char *name, bool private, unsigned owner)
{
    if (size > winsys_budget(winsys))
        return NULL;

    uint64_t pages = MAX(DIV_ROUND_UP(size, BO_PAGE), 1);
    unsigned bucket = find_bucket(&pages);
    struct bo *bo = bucket < BO_BUCKETS ? recycle(winsys, &winsys->buckets[bucket]) : NULL;

    if (bo && private && (!owner || bo->owner != owner) && !wipe(bo)) {
        destroy(bo);
        bo = NULL;
    }
    if (bo) {
        bo->references = 1;
        bo->name = name;
        trace(bo, "reused");
    }
    if (bo || (bo = allocate(winsys, pages * BO_PAGE, name)))
        bo->owner = owner;
    return bo;
}

struct bo *
bo_create(struct winsys *winsys, uint64_t size, const char *name)
{
    return create(winsys, size, name, false, 0);
}

struct bo *
bo_create_private(struct winsys *winsys, uint64_t size, const char *name, unsigned owner)
{
    return create(winsys, size, name, true, owner);
}

/* The kernel looks at the pages only when it first needs them, and a batch must not be what finds them missing. */
struct bo *
bo_borrow(struct winsys *winsys, void *memory, uint32_t size)
{
    struct drm_i915_gem_userptr user = { .user_ptr = (uintptr_t)memory,
                                         .user_size = ALIGN_UP((uint64_t)size, BO_PAGE) };

    if (user.user_size > winsys_budget(winsys) || winsys_ioctl(winsys, DRM_IOCTL_I915_GEM_USERPTR, &user))
        return NULL;

    struct drm_i915_gem_set_domain touch = { user.handle, I915_GEM_DOMAIN_CPU };
    if (winsys_ioctl(winsys, DRM_IOCTL_I915_GEM_SET_DOMAIN, &touch)) {
        close_handle(winsys, user.handle);
        return NULL;
    }

    struct bo *bo = wrap(winsys, user.handle, user.user_size, "application's memory");
    if (bo) {
        bo->map = memory;
        bo->borrowed = true;
        trace(bo, "borrowed");
    }
    return bo;
}

static void
retire(struct winsys *winsys, struct bo *bo)
{
    uint64_t pages = bo->size / BO_PAGE;
    unsigned index = find_bucket(&pages);
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (bo->shared) {
        struct bo **link = &winsys->shared;

        while (*link != bo)
            link = &(*link)->next;
        *link = bo->next;
        destroy(bo);
    } else if (index < BO_BUCKETS && !bo->borrowed && advise(bo, I915_MADV_DONTNEED)) {
        struct bucket *bucket = &winsys->buckets[index];

        bo->next = NULL;
        bo->freed_at = now.tv_sec;
        *(bucket->oldest ? &bucket->newest->next : &bucket->oldest) = bo;
        bucket->newest = bo;
    } else {
        destroy(bo);
    }
    if (winsys->trimmed_at != now.tv_sec)
        free_older_than(winsys, now.tv_sec - 1);
    winsys->trimmed_at = now.tv_sec;
}

/* The last reference goes under the lock, because an import can find a shared buffer and revive it. */
void
bo_release(struct bo *bo)
{
    if (!bo)
        return;

    for (unsigned seen = bo->references; seen > 1;) {
        if (atomic_compare_exchange_weak(&bo->references, &seen, seen - 1))
            return;
    }

    struct winsys *winsys = bo->winsys;
    pthread_mutex_lock(&winsys->lock);
    if (--bo->references == 0)
        retire(winsys, bo);
    pthread_mutex_unlock(&winsys->lock);
}

static void *
create_mapping(struct bo *bo)
{
    if (!bo->winsys->has_mmap_offset) {
        struct drm_i915_gem_mmap map = { .handle = bo->handle, .size = bo->size };

        return winsys_ioctl(bo->winsys, DRM_IOCTL_I915_GEM_MMAP, &map) ? NULL : (void *)(uintptr_t)map.addr_ptr;
    }

    struct drm_i915_gem_mmap_offset where = { .handle = bo->handle, .flags = I915_MMAP_OFFSET_WB };
    if (winsys_ioctl(bo->winsys, DRM_IOCTL_I915_GEM_MMAP_OFFSET, &where))
        return NULL;

    void *map = mmap(NULL, bo->size, PROT_READ | PROT_WRITE, MAP_SHARED, bo->winsys->fd, where.offset);
    return map == MAP_FAILED ? NULL : map;
}

void *
bo_map(struct bo *bo)
{
    void *map = bo->map, *none = NULL;

    if (map)
        return map;
    map = create_mapping(bo);
    if (!map) {
        bo_empty_cache(bo->winsys);
        map = create_mapping(bo);
    }
    if (map && !atomic_compare_exchange_strong(&bo->map, &none, map))
        munmap(map, bo->size);
    return bo->map;
}

struct bo *
bo_create_mapped(struct winsys *winsys, uint64_t size, const char *name)
{
    struct bo *bo = bo_create(winsys, size, name);

    if (bo && bo_map(bo))
        return bo;
    bo_release(bo);
    return NULL;
}

bool
bo_busy(struct bo *bo, bool writing)
{
    unsigned uses = bo->uses;
    struct drm_i915_gem_busy query = { .handle = bo->handle };

    if ((int)((writing ? uses : bo->last_write) - bo->finished) <= 0)
        return false;
    if (winsys_ioctl(bo->winsys, DRM_IOCTL_I915_GEM_BUSY, &query))
        return true;
    if (!query.busy)
        bo->finished = uses;
    return writing ? query.busy : query.busy & 0xffff; /* the low half names a writer */
}

bool
bo_wait(struct bo *bo)
{
    unsigned uses = bo->uses;
    struct drm_i915_gem_wait wait = { .bo_handle = bo->handle, .timeout_ns = -1 };
    struct drm_i915_gem_set_domain domain = { bo->handle, I915_GEM_DOMAIN_CPU, I915_GEM_DOMAIN_CPU };

    /* Taking the buffer for the CPU waits too, should the first call fail for want of memory. */
    if (winsys_ioctl(bo->winsys, DRM_IOCTL_I915_GEM_WAIT, &wait) &&
        winsys_ioctl(bo->winsys, DRM_IOCTL_I915_GEM_SET_DOMAIN, &domain))
        return false;
    bo->finished = uses;
    return true;
}

static void
mark_shared(struct bo *bo)
{
    if (bo->shared)
        return;
    bo->shared = true;
    bo->next = bo->winsys->shared;
    bo->winsys->shared = bo;
}

int
bo_export(struct bo *bo, enum hw_tiling tiling, uint32_t pitch)
{
    struct drm_prime_handle prime = { .handle = bo->handle, .flags = DRM_CLOEXEC | DRM_RDWR };

    if (!bo->shared && tiling != HW_TILING_LINEAR && winsys_set_tiling(bo->winsys, bo->handle, tiling, pitch, NULL))
        return -1;
    pthread_mutex_lock(&bo->winsys->lock);
    mark_shared(bo);
    pthread_mutex_unlock(&bo->winsys->lock);
    return winsys_ioctl(bo->winsys, DRM_IOCTL_PRIME_HANDLE_TO_FD, &prime) ? -1 : prime.fd;
}

/* The kernel gives the same handle for a buffer that we have, and does not count it. */
static struct bo *
find_or_wrap(struct winsys *winsys, int fd)
{
    struct drm_prime_handle prime = { .fd = fd };
    off_t size = lseek(fd, 0, SEEK_END);
    struct bo *bo;

    if (size <= 0 || size > INT32_MAX || winsys_ioctl(winsys, DRM_IOCTL_PRIME_FD_TO_HANDLE, &prime))
        return NULL;
    for (bo = winsys->shared; bo; bo = bo->next) {
        if (bo->handle == prime.handle)
            return bo_retain(bo);
    }
    bo = wrap(winsys, prime.handle, size, "dma-buf");
    if (bo) {
        mark_shared(bo);
        trace(bo, "imported");
    }
    return bo;
}

struct bo *
bo_import(struct winsys *winsys, int fd, enum hw_tiling *kernel_tiling)
{
    pthread_mutex_lock(&winsys->lock);
    struct bo *bo = find_or_wrap(winsys, fd);
    pthread_mutex_unlock(&winsys->lock);
    if (!bo)
        return NULL;

    struct drm_i915_gem_get_tiling get = { .handle = bo->handle };
    if (winsys_ioctl(winsys, DRM_IOCTL_I915_GEM_GET_TILING, &get)) {
        bo_release(bo);
        return NULL;
    }
    *kernel_tiling = get.tiling_mode;
    return bo;
}
