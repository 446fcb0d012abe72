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
struct eu_thread;

/* NULL when out of memory. Only the submitting thread uses the cache. */
struct eu_cache *eu_cache_create(void);
void eu_cache_destroy(struct eu_cache *cache);

/* The kernel at an offset from Instruction Base, valid for the current draw; NULL after a report. */
const struct eu_kernel *eu_kernel_at(struct eu_cache *cache, struct gpu *gpu, uint32_t offset);

/* NULL when out of memory. The thread adds to `counters`: instructions, cycles (per stage too) and sends. */
struct eu_thread *eu_thread_create(struct gpu *gpu, unsigned worker, struct gpu_counters *counters);
void eu_thread_destroy(struct eu_thread *thread);

struct eu_dispatch {
    uint32_t mask; /* the lanes that run */
    bool trace;    /* print each instruction and its result */

    uint8_t *urb; /* handles count 64 bytes from here */
    uint32_t urb_size;
    uint32_t final_header[8]; /* out: the header of the URB write that ended the thread */

    struct pixel_backend *backend; /* fragment threads: where render target writes go */
    struct pixel_batch *pixels;
};

typedef uint32_t eu_register[8];

/* Returns the 128 registers, for the payload. They hold poison, but for g0: that is zero with the stage's sampler,
 * binding table and scratch pointers in dwords 3 to 5. */
eu_register *eu_begin(struct eu_thread *thread, const struct eu_kernel *kernel, enum gpu_stage stage);

/* Runs the thread that eu_begin set up. False if it did not reach its end; the GPU has then hung. */
bool eu_run(struct eu_thread *thread, struct eu_dispatch *dispatch);
