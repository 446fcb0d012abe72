/* Sync objects. Making one submits the work before it, so any thread can wait without flushing. */
#include <search.h>

#include "gl/query/query.h"

static int
compare_addresses(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

/* The handle is the application's, so it is only compared until the tree proves it. */
static struct gl_sync *
find_sync(struct gl_shared *shared, const void *handle, bool unlink)
{
    pthread_mutex_lock(&shared->lock);
    struct gl_sync **node = tfind(handle, &shared->syncs, compare_addresses), *sync = node ? *node : NULL;

    if (sync && unlink)
        tdelete(sync, &shared->syncs, compare_addresses);
    else
        gl_retain(sync);
    pthread_mutex_unlock(&shared->lock);
    return sync;
}

struct gl_sync *
gl_acquire_sync(struct gl_context *ctx, const void *handle)
{
    struct gl_sync *sync = find_sync(ctx->shared, handle, false);

    if (!sync)
        gl_error(ctx, GL_INVALID_VALUE, "not a sync object");
    return sync;
}

void
gl_syncs_finish(struct gl_context *ctx)
{
    while (ctx->shared->syncs)
        gl_release(ctx, find_sync(ctx->shared, *(void **)ctx->shared->syncs, true));
}

static void
destroy_sync(struct gl_context *ctx, struct gl_object *object)
{
    ivy_release(((struct gl_sync *)object)->fence);
}

static bool
wait_for(const struct gl_sync *sync, uint64_t timeout)
{
    return !sync->fence || ivy_fence_wait(sync->fence, timeout);
}

GLsync
gl_FenceSync(struct gl_context *ctx, GLenum condition, GLbitfield flags)
{
    struct gl_sync *sync = NULL;

    if (condition != GL_SYNC_GPU_COMMANDS_COMPLETE)
        gl_bad_enum(ctx, "condition", condition);
    else if (flags)
        gl_error(ctx, GL_INVALID_VALUE, "flags must be 0");
    else
        sync = gl_object_create(ctx, sizeof *sync, 0, destroy_sync);
    if (!sync)
        return NULL;

    ivy_flush(ctx->pipe, &sync->fence);
    pthread_mutex_lock(&ctx->shared->lock);
    bool entered = tsearch(sync, &ctx->shared->syncs, compare_addresses);
    pthread_mutex_unlock(&ctx->shared->lock);
    if (entered)
        return (GLsync)sync;
    gl_release(ctx, sync);
    gl_out_of_memory(ctx);
    return NULL;
}

GLboolean
gl_IsSync(struct gl_context *ctx, GLsync handle)
{
    struct gl_sync *sync = find_sync(ctx->shared, handle, false);
    bool found = sync != NULL;

    gl_release(ctx, sync);
    return found;
}

void
gl_DeleteSync(struct gl_context *ctx, GLsync handle)
{
    struct gl_sync *sync = find_sync(ctx->shared, handle, true);

    if (handle && !sync)
        gl_error(ctx, GL_INVALID_VALUE, "not a sync object");
    gl_release(ctx, sync);
}

GLenum
gl_ClientWaitSync(struct gl_context *ctx, GLsync handle, GLbitfield flags, GLuint64 timeout)
{
    if (flags & ~GL_SYNC_FLUSH_COMMANDS_BIT) {
        gl_error(ctx, GL_INVALID_VALUE, "unknown flags %#x", flags);
        return GL_WAIT_FAILED;
    }

    struct gl_sync *sync = gl_acquire_sync(ctx, handle);
    GLenum result = !sync                                ? GL_WAIT_FAILED
                    : wait_for(sync, 0)                  ? GL_ALREADY_SIGNALED
                    : timeout && wait_for(sync, timeout) ? GL_CONDITION_SATISFIED
                                                         : GL_TIMEOUT_EXPIRED;
    gl_release(ctx, sync);
    return result;
}

void
gl_WaitSync(struct gl_context *ctx, GLsync handle, GLbitfield flags, GLuint64 timeout)
{
    if (flags || timeout != GL_TIMEOUT_IGNORED) {
        gl_error(ctx, GL_INVALID_VALUE, "flags must be 0 and the timeout GL_TIMEOUT_IGNORED");
        return;
    }

    struct gl_sync *sync = gl_acquire_sync(ctx, handle);
    if (sync && sync->fence)
        ivy_wait_on_gpu(ctx->pipe, sync->fence);
    gl_release(ctx, sync);
}

static bool
sync_property(struct gl_context *ctx, const struct gl_sync *sync, GLenum pname, GLint *value)
{
    switch (pname) {
    case GL_OBJECT_TYPE: *value = GL_SYNC_FENCE; return true;
    case GL_SYNC_CONDITION: *value = GL_SYNC_GPU_COMMANDS_COMPLETE; return true;
    case GL_SYNC_FLAGS: *value = 0; return true;
    case GL_SYNC_STATUS:
        *value = ctx->gate & GL_GATE_LOST || wait_for(sync, 0) ? GL_SIGNALED : GL_UNSIGNALED;
        return true;
    default: return gl_bad_enum(ctx, "pname", pname);
    }
}

void
gl_GetSynciv(struct gl_context *ctx, GLsync handle, GLenum pname, GLsizei room, GLsizei *length, GLint *values)
{
    struct gl_sync *sync = gl_acquire_sync(ctx, handle);
    GLint value = 0;

    if (sync && room < 0) {
        gl_error(ctx, GL_INVALID_VALUE, "negative count");
    } else if (sync && sync_property(ctx, sync, pname, &value)) {
        if (room)
            *values = value;
        if (length)
            *length = room > 0;
    }
    gl_release(ctx, sync);
}
