/* A pool of threads that take a job's items one by one. The caller takes part, so a busy machine
 * that never schedules the others costs nothing. */
#include "model/gpu/workers.h"

#include <unistd.h>

static void
worker_release(struct worker *worker)
{
    if (worker->thread)
        eu_thread_destroy(worker->thread);
    if (worker->backend)
        pixel_backend_destroy(worker->backend);
    *worker = (struct worker){ 0 };
}

static bool
worker_prepare(struct worker_pool *pool, unsigned index)
{
    struct worker *worker = &pool->workers[index];

    worker->pool = pool;
    worker->thread = eu_thread_create(pool->gpu, index, &worker->counters);
    worker->backend = pixel_backend_create(pool->gpu);
    if (!worker->thread || !worker->backend)
        worker_release(worker);
    return worker->pool;
}

bool
workers_init(struct worker_pool *pool, struct gpu *gpu)
{
    *pool = (struct worker_pool){
        .gpu = gpu,
        .count = 1,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .work_ready = PTHREAD_COND_INITIALIZER,
        .work_done = PTHREAD_COND_INITIALIZER,
    };
    return worker_prepare(pool, 0);
}

/* Called with the lock held. */
static void
take_items(struct worker *worker)
{
    struct worker_pool *pool = worker->pool;

    pool->running++;
    while (pool->next_item < pool->item_count) {
        unsigned item = pool->next_item++;

        pthread_mutex_unlock(&pool->lock);
        pool->job(worker, pool->data, item);
        pthread_mutex_lock(&pool->lock);
    }
    pool->running--;
}

static void *
worker_main(void *argument)
{
    struct worker *worker = argument;
    struct worker_pool *pool = worker->pool;

    pthread_mutex_lock(&pool->lock);
    do {
        take_items(worker);
        pthread_cond_signal(&pool->work_done);
    } while (!pool->stopping && thread_wait_for_work(&pool->work_ready, &pool->lock));
    worker->host.running = false;
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

/* Called with the lock held. */
static void
start_threads(struct worker_pool *pool)
{
    while (pool->count < pool->gpu->options.workers && worker_prepare(pool, pool->count))
        pool->count++;
    for (struct worker *worker = pool->workers + 1; worker < pool->workers + pool->count; worker++) {
        if (!worker->host.running)
            thread_start(&worker->host, worker_main, worker);
    }
}

void
workers_run(struct worker_pool *pool, worker_job *job, void *data, unsigned item_count, bool worth_sharing)
{
    worth_sharing &= item_count > 1 && pool->gpu->options.workers > 1 && !pool->gpu->traffic;
    if (worth_sharing && !pool->process)
        pool->process = getpid();

    /* A forked child has no threads but its own. */
    if (!worth_sharing || pool->process != getpid()) {
        for (unsigned item = 0; item < item_count; item++)
            job(&pool->workers[0], data, item);
        return;
    }

    pthread_mutex_lock(&pool->lock);
    start_threads(pool);
    pool->job = job;
    pool->data = data;
    pool->next_item = 0;
    pool->item_count = item_count;
    pthread_cond_broadcast(&pool->work_ready);
    take_items(&pool->workers[0]);
    while (pool->running)
        pthread_cond_wait(&pool->work_done, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void
workers_destroy(struct worker_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work_ready);
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 0; i < pool->count; i++) {
        thread_join(&pool->workers[i].host);
        worker_release(&pool->workers[i]);
    }
}
