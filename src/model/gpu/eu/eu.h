/* The execution units, as the pipeline that dispatches threads sees them.
 *
 * A kernel is decoded and checked once. Each worker owns an eu_thread, in which it runs one thread at a time to
 * its end, messages included. Surfaces and samplers are read from gpu->state when a draw first uses them.
 */
#pragma once

#include "model/gpu/gpu.h"
#include "model/gpu/pixel/pixel.h"

struct eu_cache;
struct eu_kernel;
struct eu_message;
struct eu_thread;

/* NULL when out of memory. Only the submitting thread uses the cache. */
struct eu_cache *eu_cache_create(void);
void eu_cache_destroy(struct eu_cache *cache);

/* The kernel at an offset from Instruction Base, valid for the current draw; NULL after a report. */
const struct eu_kernel *eu_kernel_at(struct eu_cache *cache, struct gpu *gpu, uint32_t offset);

/* NULL when out of memory. The thread adds to `counters`: instructions, cycles (per stage too) and sends. */
struct eu_thread *eu_thread_create(struct gpu *gpu, unsigned worker, struct gpu_counters *counters);
void eu_thread_destroy(struct eu_thread *thread);

/* The vertices that a hull shader reads, in consecutive entries. */
struct eu_patch_inputs {
    uint32_t first_handle, rows;
    uint32_t held; /* a bit for each that is not freed yet */
};

struct eu_dispatch {
    uint32_t mask; /* the lanes that run */
    bool trace;    /* print each instruction and its result */

    uint8_t *urb;               /* handles count 64 bytes from here */
    uint32_t urb_own, urb_size; /* where the entries that it may write begin and end */
    uint32_t urb_readable;      /* it may read up to here too */
    struct eu_patch_inputs *patch_inputs;
    uint32_t final_header[8]; /* out: the header of the URB write that ended the thread */

    uint8_t *shared; /* compute threads: the work group's memory */
    uint32_t shared_size;

    struct pixel_backend *backend; /* fragment threads: where render target writes go */
    struct pixel_batch *pixels;
    const struct fragment_thread *fragments; /* and who answers the pixel interpolator's messages */
    void (*interpolate)(const struct fragment_thread *, const struct eu_message *);
};

typedef uint32_t eu_register[8];

/* Returns the 128 registers, for the payload. They hold poison, but for g0: that is zero with the stage's sampler,
 * binding table and scratch pointers in dwords 3 to 5. */
eu_register *eu_begin(struct eu_thread *thread, const struct eu_kernel *kernel, enum gpu_stage stage);

/* Runs the thread that eu_begin set up. False if it did not reach its end; the GPU has then hung. */
bool eu_run(struct eu_thread *thread, struct eu_dispatch *dispatch);

enum { EU_GROUP_THREADS = 64 };

/* Threads that share a barrier. Its owner sets the first two members and zeroes the rest. */
struct eu_group {
    struct gpu *gpu;
    struct gpu_counters *counters;
    struct eu_thread *threads[EU_GROUP_THREADS];
    unsigned count, barrier_id, arrived;
};

void eu_group_free(struct eu_group *group);

/* The index is also that of its share of scratch. NULL, with the GPU hung, when out of memory. */
struct eu_thread *eu_group_thread(struct eu_group *group, unsigned index);

/* As eu_run, for the group's first `count` threads. The seed decides the order in which they take turns. */
bool eu_run_group(struct eu_group *group, struct eu_dispatch *dispatches, unsigned count, unsigned barrier_id,
                  uint32_t seed);
