/* The kernel's side of the GPU: the device, buffer objects and fences. Any thread may call these. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "hw/device.h"
#include "hw/tiling.h"

enum { BO_PAGE = 4096, BO_BUCKETS = 52 };

/* A buffer object. */
struct bo {
    struct winsys *winsys;
    atomic_uint references;
    uint32_t handle, size;
    atomic_uint address; /* where the kernel last put it */
    _Atomic(void *) map;
    atomic_bool shared; /* with another process or the display, so never recycled, and never mapped */
    atomic_uint owner;  /* the only one whose data it has held since it was zeroed, or 0 */
    bool borrowed;      /* its pages are the application's */
    const char *name;

    atomic_uint open_batches;     /* that use it and are not yet submitted */
    atomic_uint uses, last_write; /* a count of submissions, and that count at the last one that wrote */
    atomic_uint finished;         /* how many of them are known to be done */

    struct bo *next; /* in a bucket, or among the shared */
    int64_t freed_at;
};

struct winsys {
    int fd;
    const struct hw_device *device;
    uint64_t aperture;
    bool swizzle; /* of address bit 6 in tiled memory */
    bool has_mmap_offset;
    _Atomic uint64_t allocated_bytes;

    pthread_mutex_t lock; /* over the rest */
    struct bucket {
        struct bo *oldest, *newest;
    } buckets[BO_BUCKETS];
    struct bo *shared;
    int64_t trimmed_at;
};

/* Takes a copy of `fd`, or with -1 the first usable render node. Gives NULL, or why it failed. */
const char *winsys_open(struct winsys *, int fd);
void winsys_close(struct winsys *);

/* What one batch's buffers may take of the address space, beside what others have pinned there. */
static inline uint64_t
winsys_budget(const struct winsys *winsys)
{
    return winsys->aperture * 3 / 4;
}

/* Repeats after EINTR and EAGAIN. Gives 0 or the error number. */
int winsys_ioctl(const struct winsys *, unsigned long request, void *argument);

/* Gives 0 or the error number. `swizzle` may be NULL. */
int winsys_set_tiling(const struct winsys *, uint32_t handle, enum hw_tiling, uint32_t pitch, bool *swizzle);

uint64_t winsys_timestamp(const struct winsys *); /* in the GPU's ticks */

/* --- Buffers --- */

/* Idle, with any contents. NULL when memory runs out. */
struct bo *bo_create(struct winsys *, uint64_t size, const char *name);

/* The same for memory that an application can read: it holds zeros, or else what `owner`, if not 0, left there. */
struct bo *bo_create_private(struct winsys *, uint64_t size, const char *name, unsigned owner);

/* The caller's own pages, from the start of one. NULL if the kernel will not take them. */
struct bo *bo_borrow(struct winsys *, void *memory, uint32_t size);

void bo_release(struct bo *);

static inline struct bo *
bo_retain(struct bo *bo)
{
    atomic_fetch_add_explicit(&bo->references, 1, memory_order_relaxed);
    return bo;
}

/* Frees what is kept for recycling. */
void bo_empty_cache(struct winsys *);

/* Cached, coherent with the GPU, raw, and good until the buffer is freed or shared. It waits for nothing. NULL on
 * failure. */
void *bo_map(struct bo *);

/* A new buffer whose `map` is set, or NULL. */
struct bo *bo_create_mapped(struct winsys *, uint64_t size, const char *name);

/* Whether our submitted batches would disturb, or be disturbed by, the CPU's reading or `writing`. */
bool bo_busy(struct bo *, bool writing);
bool bo_wait(struct bo *); /* false if the kernel would not */

/* PRIME. An export gives a new descriptor or -1, and tells the kernel the tiling for those who ask it. */
int bo_export(struct bo *, enum hw_tiling, uint32_t pitch);
struct bo *bo_import(struct winsys *, int fd, enum hw_tiling *kernel_tiling);

/* Bracket the CPU's reading of a mapped dma-buf. False, with no wait, if a device is still writing to it. */
bool dmabuf_begin_read(int fd);
void dmabuf_end_read(int fd);

/* --- Fences, which are the kernel's sync objects; 0 is none --- */

uint32_t sync_create(const struct winsys *);
void sync_destroy(const struct winsys *, uint32_t sync);
bool sync_wait(const struct winsys *, uint32_t sync, uint64_t timeout_ns);
int sync_export(const struct winsys *, uint32_t sync);
uint32_t sync_import(const struct winsys *, int fd);
