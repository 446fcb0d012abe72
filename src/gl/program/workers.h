/* The threads of a share group that link programs for KHR_parallel_shader_compile. */
#pragma once

#include "gl/context.h"

struct gl_job {
    void (*run)(struct gl_job *job);
    struct gl_job *next;
    atomic_bool done;
};

/* False if no thread could take it. */
bool gl_workers_submit(struct gl_context *ctx, struct gl_job *job);

/* Runs the job here if no thread has begun it. */
void gl_workers_wait(struct gl_workers *workers, struct gl_job *job);

/* No job may be waiting. Accepts NULL. */
void gl_workers_destroy(struct gl_workers *workers);
