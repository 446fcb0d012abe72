/* Fences, behind EGL sync objects. */
#include "loader/dri/dri.h"

static void *
create_fence(__DRIcontext *context)
{
    struct ivy_fence *fence = NULL;

    gl_context_flush(context->gl, &fence);
    return fence;
}

static void *
create_fence_fd(__DRIcontext *context, int fd)
{
    return fd < 0 ? create_fence(context) : ivy_fence_import(context->screen->pipe, fd);
}

static void
destroy_fence(__DRIscreen *screen, void *fence)
{
    ivy_release(fence);
}

static unsigned char
client_wait(__DRIcontext *context, void *fence, unsigned flags, uint64_t timeout)
{
    return fence && ivy_fence_wait(fence, timeout);
}

static void
server_wait(__DRIcontext *context, void *fence, unsigned flags)
{
    if (fence)
        ivy_wait_on_gpu(gl_context_pipe(context->gl), fence);
}

static unsigned
get_capabilities(__DRIscreen *screen)
{
    return __DRI_FENCE_CAP_NATIVE_FD;
}

static int
get_fence_fd(__DRIscreen *screen, void *fence)
{
    return fence ? ivy_fence_export(fence) : -1;
}

/* The loader offers EGL 1.5 only with this hook. ivy shares objects with no OpenCL, so no event is a valid one. */
static void *
refuse_cl_event(__DRIscreen *screen, intptr_t event)
{
    return NULL;
}

const __DRI2fenceExtension dri_fence_extension = {
    .base = { __DRI2_FENCE, 2 },
    .create_fence = create_fence,
    .get_fence_from_cl_event = refuse_cl_event,
    .destroy_fence = destroy_fence,
    .client_wait_sync = client_wait,
    .server_wait_sync = server_wait,
    .get_capabilities = get_capabilities,
    .create_fence_fd = create_fence_fd,
    .get_fence_fd = get_fence_fd,
};
