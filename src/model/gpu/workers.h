/* The host threads among which a large draw is shared. */
#pragma once

#include <pthread.h>

#include "model/gpu/eu/eu.h"
#include "util/thread.h"

struct worker {
    struct worker_pool *pool;
    struct thread host;
    struct eu_thread *thread;
    struct pixel_backend *backend;
    struct gpu_counters counters;
    uint64_t ps_invocations;
} __attribute__((aligned(64)));

typedef void worker_job(struct worker *worker, void *data, unsigned item);

/* Worker 0 is the submitting thread. The others start when a job is first worth sharing. */
struct worker_pool {
    struct gpu *gpu;
    struct worker workers[GPU_MAX_WORKERS];
    unsigned count;
    int process; /* in which the threads were started */

    pthread_mutex_t lock;
    pthread_cond_t work_ready, work_done;
    worker_job *job;
    void *data;
    unsigned next_item, item_count, running;
    bool stopping;
};

bool workers_init(struct worker_pool *pool, struct gpu *gpu);
void workers_destroy(struct worker_pool *pool);

/* Runs the job once for each item, in any order. Results must not depend on who takes which. */
void workers_run(struct worker_pool *pool, worker_job *job, void *data, unsigned item_count, bool worth_sharing);
