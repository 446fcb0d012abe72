/* Query and sync objects. */
#pragma once

#include "gl/context.h"

struct gl_query {
    struct gl_object object;
    GLenum target;
    GLuint stream;
    struct ivy_query *query;
    bool active;
};

/* A GLsync is the address of one. The share group's tree of them holds a reference. */
struct gl_sync {
    struct gl_object object;
    struct ivy_fence *fence;
};

void gl_queries_finish(struct gl_context *ctx);
void gl_syncs_finish(struct gl_context *ctx);

/* False while it is not ready. A query that never ran has 0. */
bool gl_query_result(struct gl_context *ctx, struct gl_query *query, bool wait, uint64_t *result);

/* A new reference, or NULL after raising GL_INVALID_VALUE. */
struct gl_sync *gl_acquire_sync(struct gl_context *ctx, const void *handle);

/* Tells the driver the condition, if there is one, or lifts it for a while. */
void gl_apply_condition(struct gl_context *ctx, bool applies);

/* False if conditional rendering discards what the CPU is about to draw. Waits for the query. */
bool gl_condition_holds(struct gl_context *ctx);
