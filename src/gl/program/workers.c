/* The threads of a share group that link programs. They start when work waits, and end when none does. */
#include "gl/program/workers.h"

#include <stdlib.h>
#include <unistd.h>

#include "util/thread.h"

enum { THREAD_LIMIT = 16 };

struct gl_workers {
    pthread_mutex_t lock;
    pthread_cond_t submitted, finished;
    struct gl_job *queue;
    unsigned unfinished; /* jobs that are queued or running */
    bool closing;
    unsigned thread_count; /* of those that run */
    struct worker {
        struct thread thread;
        struct gl_workers *workers;
    } threads[THREAD_LIMIT];
};

/* Takes the job at `link` off the queue and runs it. The lock is held before and after. */
static void
run_queued(struct gl_workers *workers, struct gl_job **link)
{
    struct gl_job *job = *link;

    *link = job->next;
    pthread_mutex_unlock(&workers->lock);
    job->run(job);
    pthread_mutex_lock(&workers->lock);
    workers->unfinished--;
    job->done = true;
    pthread_cond_broadcast(&workers->finished);
}

static void *
work(void *argument)
{
    struct worker *worker = argument;
    struct gl_workers *workers = worker->workers;

    pthread_mutex_lock(&workers->lock);
    while (!workers->closing) {
        if (workers->queue)
            run_queued(workers, &workers->queue);
        else if (!thread_wait_for_work(&workers->submitted, &workers->lock) && !workers->queue)
            break;
    }
    worker->thread.running = false;
    workers->thread_count--;
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

static void
start_thread(struct gl_workers *workers)
{
    struct worker *worker = workers->threads;

    while (worker->thread.running)
        worker++;
    worker->workers = workers;
    workers->thread_count += thread_start(&worker->thread, work, worker);
}

static struct gl_job **
find_link(struct gl_workers *workers, const struct gl_job *job)
{
    struct gl_job **link = &workers->queue;

    while (*link && *link != job)
        link = &(*link)->next;
    return link;
}

bool
gl_workers_submit(struct gl_context *ctx, struct gl_job *job)
{
    pthread_mutex_lock(&ctx->shared->lock);
    if (!ctx->shared->workers)
        ctx->shared->workers = calloc(1, sizeof *ctx->shared->workers);
    struct gl_workers *workers = ctx->shared->workers;
    pthread_mutex_unlock(&ctx->shared->lock);
    if (!workers)
        return false;

    pthread_mutex_lock(&workers->lock);
    unsigned count = workers->thread_count;
    if (count <= workers->unfinished && count < MIN(ctx->compiler_threads, THREAD_LIMIT) &&
        count < sysconf(_SC_NPROCESSORS_ONLN))
        start_thread(workers);

    bool taken = workers->thread_count > 0;
    if (taken) {
        *find_link(workers, NULL) = job;
        workers->unfinished++;
        pthread_cond_signal(&workers->submitted);
    }
    pthread_mutex_unlock(&workers->lock);
    return taken;
}

void
gl_workers_wait(struct gl_workers *workers, struct gl_job *job)
{
    pthread_mutex_lock(&workers->lock);
    struct gl_job **link = find_link(workers, job);
    if (*link)
        run_queued(workers, link);
    while (!job->done)
        pthread_cond_wait(&workers->finished, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
}

void
gl_workers_destroy(struct gl_workers *workers)
{
    if (!workers)
        return;
    pthread_mutex_lock(&workers->lock);
    workers->closing = true;
    pthread_cond_broadcast(&workers->submitted);
    pthread_mutex_unlock(&workers->lock);
    for (unsigned i = 0; i < THREAD_LIMIT; i++)
        thread_join(&workers->threads[i].thread);
    free(workers);
}

void
gl_MaxShaderCompilerThreadsKHR(struct gl_context *ctx, GLuint count)
{
    ctx->compiler_threads = count;
    ctx->links_in_parallel = true;
}
