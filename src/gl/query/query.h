/* Query and sync objects. */
#pragma once

#include "gl/context.h"

struct gl_query {
    struct gl_object object;
    GLenum target;
    struct ivy_query *query;
    bool active, ready;
    uint64_t result;
};

/* A GLsync is the address of one. */
struct gl_sync {
    struct gl_object object;
    struct gl_sync *next; /* in the share group's list, which holds a reference */
    struct ivy_fence *fence;
};

void gl_queries_finish(struct gl_context *ctx);
void gl_syncs_finish(struct gl_context *ctx);

/* A new reference, or NULL after raising GL_INVALID_VALUE. */
struct gl_sync *gl_acquire_sync(struct gl_context *ctx, const void *handle);

/* False if conditional rendering discards what the CPU is about to draw. Waits for the query. */
bool gl_condition_holds(struct gl_context *ctx);
