/* Sync objects: fences, and fences that are sync files. */
#include <stdlib.h>
#include <unistd.h>

#include "loader/device.h"
#include "loader/egl/egl.h"

struct egl_sync {
    struct egl_object object;
    struct ivy_fence *fence;
    EGLenum type, condition;
};

static void
destroy_sync(struct egl_object *object)
{
    ivy_release(((struct egl_sync *)object)->fence);
    free(object);
}

static EGLSync
create_sync(EGLDisplay handle, EGLenum type, struct egl_attributes attributes, EGLint bad_type)
{
    EGL_LOCKED;
    struct egl_display *display = egl_find_display(handle);
    EGLAttrib fd = EGL_NO_NATIVE_FENCE_FD_ANDROID;
    struct egl_sync *sync;

    if (!display)
        return EGL_NO_SYNC;
    if (type != EGL_SYNC_FENCE && type != EGL_SYNC_NATIVE_FENCE_ANDROID)
        return egl_fail(bad_type);
    for (EGLAttrib name; egl_next_attribute(&attributes, &name, &fd);) {
        if (name != EGL_SYNC_NATIVE_FENCE_FD_ANDROID || type == EGL_SYNC_FENCE)
            return egl_fail(EGL_BAD_ATTRIBUTE);
    }
    if (!egl_thread.context || egl_thread.context->object.display != display)
        return egl_fail(EGL_BAD_MATCH);
    if (!(sync = egl_create_object(display, sizeof *sync, EGL_KIND_SYNC, destroy_sync)))
        return EGL_NO_SYNC;

    sync->type = type;
    sync->condition = fd < 0 ? EGL_SYNC_PRIOR_COMMANDS_COMPLETE : EGL_SYNC_NATIVE_FENCE_SIGNALED_ANDROID;
    if (fd < 0)
        gl_context_flush(egl_thread.context->gl, &sync->fence);
    else if ((sync->fence = ivy_fence_import(device_screen(), fd)))
        close(fd);
    if (sync->fence)
        return sync;
    egl_unlist(&sync->object);
    return egl_fail(fd < 0 ? EGL_BAD_ALLOC : EGL_BAD_ATTRIBUTE);
}

EGLSync
egl_CreateSync(EGLDisplay display, EGLenum type, const EGLAttrib *attributes)
{
    return create_sync(display, type, (struct egl_attributes){ .wide = attributes }, EGL_BAD_PARAMETER);
}

EGLSync
egl_CreateSyncKHR(EGLDisplay display, EGLenum type, const EGLint *attributes)
{
    return create_sync(display, type, (struct egl_attributes){ attributes }, EGL_BAD_ATTRIBUTE);
}

EGLBoolean
egl_DestroySync(EGLDisplay display, EGLSync sync)
{
    return egl_destroy_object(display, sync, EGL_KIND_SYNC);
}

/* A new reference, for use without the lock. */
static struct ivy_fence *
retain_fence(EGLDisplay display, EGLSync handle)
{
    EGL_LOCKED;
    struct egl_sync *sync = egl_find_object(display, handle, EGL_KIND_SYNC);

    return sync ? ivy_retain(sync->fence) : NULL;
}

EGLint
egl_ClientWaitSync(EGLDisplay display, EGLSync sync, EGLint flags, EGLTime timeout)
{
    struct ivy_fence *fence = retain_fence(display, sync);
    EGLint result = !fence ? EGL_FALSE : ivy_fence_wait(fence, timeout) ? EGL_CONDITION_SATISFIED : EGL_TIMEOUT_EXPIRED;

    ivy_release(fence);
    return result;
}

EGLBoolean
egl_WaitSync(EGLDisplay display, EGLSync sync, EGLint flags)
{
    struct ivy_fence *fence = retain_fence(display, sync);
    bool ok = fence && egl_result(flags ? EGL_BAD_PARAMETER : egl_thread.context ? EGL_SUCCESS : EGL_BAD_MATCH);

    if (ok)
        ivy_wait_on_gpu(gl_context_pipe(egl_thread.context->gl), fence);
    ivy_release(fence);
    return ok;
}

EGLBoolean
egl_GetSyncAttrib(EGLDisplay display, EGLSync handle, EGLint name, EGLAttrib *value)
{
    EGL_LOCKED;
    struct egl_sync *sync = egl_find_object(display, handle, EGL_KIND_SYNC);

    if (!sync || !value)
        return sync && egl_result(EGL_BAD_PARAMETER);
    switch (name) {
    case EGL_SYNC_TYPE: *value = sync->type; return EGL_TRUE;
    case EGL_SYNC_CONDITION: *value = sync->condition; return EGL_TRUE;
    case EGL_SYNC_STATUS: *value = ivy_fence_wait(sync->fence, 0) ? EGL_SIGNALED : EGL_UNSIGNALED; return EGL_TRUE;
    default: return egl_result(EGL_BAD_ATTRIBUTE);
    }
}

EGLBoolean
egl_GetSyncAttribKHR(EGLDisplay display, EGLSync sync, EGLint name, EGLint *value)
{
    EGLAttrib wide = 0;

    if (!egl_GetSyncAttrib(display, sync, name, value ? &wide : NULL))
        return EGL_FALSE;
    *value = wide;
    return EGL_TRUE;
}

EGLint
egl_DupNativeFenceFDANDROID(EGLDisplay display, EGLSync handle)
{
    EGL_LOCKED;
    struct egl_sync *sync = egl_find_object(display, handle, EGL_KIND_SYNC);
    int fd = sync && sync->type == EGL_SYNC_NATIVE_FENCE_ANDROID ? ivy_fence_export(sync->fence) : -1;

    if (sync && fd < 0)
        egl_result(EGL_BAD_PARAMETER);
    return fd;
}
