/* Dispatches ioctls, answers those that only describe the device, and injects failures. */
#include <linux/dma-buf.h>
#include <linux/sync_file.h>
#include <sys/ioctl.h>

#include "model/kernel/kernel.h"

static const struct {
    int parameter, value;
} parameters[] = {
    { I915_PARAM_REVISION, MODEL_REVISION },
    { I915_PARAM_CMD_PARSER_VERSION, PARSER_VERSION },
    { I915_PARAM_CS_TIMESTAMP_FREQUENCY, GPU_TIMESTAMP_HZ },
    { I915_PARAM_NUM_FENCES_AVAIL, 32 },
    { I915_PARAM_MMAP_VERSION, 1 },
    { I915_PARAM_MMAP_GTT_VERSION, 4 },
    { I915_PARAM_MMAP_GTT_COHERENT, 1 },
    { I915_PARAM_HAS_GEM, 1 },
    { I915_PARAM_HAS_EXECBUF2, 1 },
    { I915_PARAM_HAS_BLT, 1 },
    { I915_PARAM_HAS_LLC, 1 },
    { I915_PARAM_HAS_ALIASING_PPGTT, 1 },
    { I915_PARAM_HAS_COHERENT_RINGS, 1 },
    { I915_PARAM_HAS_RELAXED_FENCING, 1 },
    { I915_PARAM_HAS_RELAXED_DELTA, 1 },
    { I915_PARAM_HAS_GEN7_SOL_RESET, 1 },
    { I915_PARAM_HAS_WAIT_TIMEOUT, 1 },
    { I915_PARAM_HAS_GPU_RESET, 1 },
    { I915_PARAM_HAS_CONTEXT_ISOLATION, 1 },
    { I915_PARAM_HAS_EXEC_NO_RELOC, 1 },
    { I915_PARAM_HAS_EXEC_HANDLE_LUT, 1 },
    { I915_PARAM_HAS_EXEC_BATCH_FIRST, 1 },
    { I915_PARAM_HAS_EXEC_ASYNC, 1 },
    { I915_PARAM_HAS_EXEC_CAPTURE, 1 },
    { I915_PARAM_HAS_EXEC_FENCE, 1 },
    { I915_PARAM_HAS_EXEC_FENCE_ARRAY, 1 },
    { I915_PARAM_HAS_EXEC_SOFTPIN, 0 },
    { I915_PARAM_HAS_BSD, 0 },
    { I915_PARAM_HAS_BSD2, 0 },
    { I915_PARAM_HAS_VEBOX, 0 },
    { I915_PARAM_HAS_WT, 0 },
    { I915_PARAM_HAS_SEMAPHORES, 0 },
    { I915_PARAM_HAS_SCHEDULER, 0 },
    { I915_PARAM_HAS_RESOURCE_STREAMER, 0 },
};

static int
get_parameter(struct client *client, void *argument)
{
    struct drm_i915_getparam *get = argument;

    switch (get->param) {
    case I915_PARAM_CHIPSET_ID: *get->value = model_pci_id(); return 0;
    case I915_PARAM_EU_TOTAL:
    case I915_PARAM_SUBSLICE_TOTAL:
    case I915_PARAM_SLICE_MASK:
    case I915_PARAM_SUBSLICE_MASK: return -ENODEV;
    default: break;
    }
    for (size_t i = 0; i < ARRAY_SIZE(parameters); i++) {
        if (parameters[i].parameter == get->param) {
            *get->value = parameters[i].value;
            return 0;
        }
    }
    return -EINVAL;
}

static void
copy_string(char *out, __kernel_size_t *length, const char *text)
{
    size_t room = *length;

    /* As in the kernel, the copy has no terminator. */
    *length = strlen(text);
    if (out)
        memcpy(out, text, MIN(room, *length));
}

static int
get_version(struct client *client, void *argument)
{
    struct drm_version *version = argument;

    version->version_major = 1;
    version->version_minor = 6;
    version->version_patchlevel = 0;
    copy_string(version->name, &version->name_len, "i915");
    copy_string(version->date, &version->date_len, "20201103");
    copy_string(version->desc, &version->desc_len, "Intel Graphics (ivy's model)");
    return 0;
}

static int
get_capability(struct client *client, void *argument)
{
    struct drm_get_cap *get = argument;

    switch (get->capability) {
    case DRM_CAP_PRIME: get->value = DRM_PRIME_CAP_IMPORT | DRM_PRIME_CAP_EXPORT; return 0;
    case DRM_CAP_SYNCOBJ:
    case DRM_CAP_TIMESTAMP_MONOTONIC: get->value = 1; return 0;
    case DRM_CAP_SYNCOBJ_TIMELINE: get->value = 0; return 0;
    default: return -EOPNOTSUPP;
    }
}

static int
get_aperture(struct client *client, void *argument)
{
    struct drm_i915_gem_get_aperture *get = argument;

    get->aper_size = get->aper_available_size = aperture_size();
    return 0;
}

static int
read_register(struct client *client, void *argument)
{
    struct drm_i915_reg_read *read = argument;

    if ((read->offset & ~(uint64_t)I915_REG_READ_8B_WA) != GPU_TIMESTAMP_REGISTER)
        return -EINVAL;
    read->val = gpu_timestamp();
    return 0;
}

/* Every client counts as authenticated, so any magic number will do. */
static int
authenticate(struct client *client, void *argument)
{
    ((struct drm_auth *)argument)->magic = 1;
    return client->render_node ? -EACCES : 0;
}

static int
throttle(struct client *client, void *argument)
{
    requests_wait(UINT64_MAX);
    return gpu_is_wedged() ? -EIO : 0;
}

#define CALL(request, handler) [_IOC_NR(DRM_IOCTL_##request)] = { handler, #request }

static const struct call {
    int (*handler)(struct client *client, void *argument);
    const char *name;
} calls[1 << _IOC_NRBITS] = {
    CALL(VERSION, get_version),
    CALL(GET_CAP, get_capability),
    CALL(GET_MAGIC, authenticate),
    CALL(AUTH_MAGIC, authenticate),
    CALL(GEM_CLOSE, gem_close),
    CALL(PRIME_HANDLE_TO_FD, prime_export),
    CALL(PRIME_FD_TO_HANDLE, prime_import),
    CALL(SYNCOBJ_CREATE, syncobj_create),
    CALL(SYNCOBJ_DESTROY, syncobj_destroy),
    CALL(SYNCOBJ_HANDLE_TO_FD, syncobj_export),
    CALL(SYNCOBJ_FD_TO_HANDLE, syncobj_import),
    CALL(SYNCOBJ_WAIT, syncobj_wait),
    CALL(SYNCOBJ_RESET, syncobj_reset),
    CALL(SYNCOBJ_SIGNAL, syncobj_signal),
    CALL(I915_GETPARAM, get_parameter),
    CALL(I915_REG_READ, read_register),
    CALL(I915_GET_RESET_STATS, context_reset_stats),
    CALL(I915_GEM_GET_APERTURE, get_aperture),
    CALL(I915_GEM_THROTTLE, throttle),
    CALL(I915_GEM_CREATE, gem_create),
    CALL(I915_GEM_USERPTR, gem_userptr),
    CALL(I915_GEM_PREAD, gem_pread),
    CALL(I915_GEM_PWRITE, gem_pwrite),
    CALL(I915_GEM_MMAP, gem_mmap),
    CALL(I915_GEM_MMAP_OFFSET, gem_mmap_offset),
    CALL(I915_GEM_SET_DOMAIN, gem_set_domain),
    CALL(I915_GEM_SW_FINISH, gem_sw_finish),
    CALL(I915_GEM_SET_TILING, gem_set_tiling),
    CALL(I915_GEM_GET_TILING, gem_get_tiling),
    CALL(I915_GEM_SET_CACHING, gem_set_caching),
    CALL(I915_GEM_GET_CACHING, gem_get_caching),
    CALL(I915_GEM_MADVISE, gem_madvise),
    CALL(I915_GEM_BUSY, gem_busy),
    CALL(I915_GEM_WAIT, gem_wait),
    CALL(I915_GEM_EXECBUFFER2, gem_execbuffer),
    CALL(I915_GEM_CONTEXT_CREATE, context_create),
    CALL(I915_GEM_CONTEXT_DESTROY, context_destroy),
    CALL(I915_GEM_CONTEXT_GETPARAM, context_getparam),
    CALL(I915_GEM_CONTEXT_SETPARAM, context_setparam),
};

static int
injected_failure(const struct call *call)
{
    static const int errors[] = {
        [INJECT_ENOMEM] = ENOMEM,
        [INJECT_ENOSPC] = ENOSPC,
        [INJECT_EIO] = EIO,
        [INJECT_EINVAL] = EINVAL,
    };
    static uint64_t count;
    const struct model_options *options = model_options();

    count++;
    if (options->interrupt && count % options->interrupt == 0)
        return count / options->interrupt % 2 ? -EINTR : -EAGAIN;
    if (!options->fail || count < options->fail || count - options->fail >= options->fail_count)
        return 0;
    if (count == options->fail)
        fprintf(stderr, "ivy-model: failing ioctl %u, %s\n", options->fail, call->name);
    return -errors[options->fail_error];
}

/* As in the kernel, a structure that is shorter than today's is extended with zeros. */
static int
device_ioctl(const struct stat *device, uint32_t request, void *argument)
{
    const struct call *call = &calls[_IOC_NR(request)];
    uint64_t copy[32] = { 0 };
    size_t size = MIN(_IOC_SIZE(request), sizeof copy);

    if (!call->handler)
        return -EINVAL;
    if (size && !argument)
        return -EFAULT;
    if (_IOC_DIR(request) & _IOC_WRITE)
        memcpy(copy, argument, size);

    pthread_mutex_lock(&kernel_lock);
    struct client *client = client_find(device);
    int result = client ? injected_failure(call) : -ENOMEM;
    if (!result)
        result = call->handler(client, copy);
    else if (client && call->handler == gem_set_tiling)
        gem_report_tiling(client, copy);
    pthread_mutex_unlock(&kernel_lock);

    if (_IOC_DIR(request) & _IOC_READ)
        memcpy(argument, copy, size);
    return result;
}

bool
kernel_ioctl(int fd, uint32_t request, void *argument, int *result)
{
    unsigned type = _IOC_TYPE(request);
    struct stat info;

    if (type != DRM_IOCTL_BASE && type != SYNC_IOC_MAGIC && type != DMA_BUF_BASE)
        return false;

    enum token token = token_from_fd(fd, &info);
    if (type == DRM_IOCTL_BASE && (token == TOKEN_CARD || token == TOKEN_RENDER))
        *result = device_ioctl(&info, request, argument);
    else if (type == SYNC_IOC_MAGIC && (token == TOKEN_FENCE || token == TOKEN_FAILED_FENCE))
        *result = sync_file_ioctl(token, request, argument);
    else if (type == DMA_BUF_BASE && prime_is_buffer(fd))
        *result = dma_buf_ioctl(request, argument);
    else
        return false;
    return true;
}
