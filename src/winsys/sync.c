/* Sync objects, and the sync files that carry them between processes. */
#include <drm.h>
#include <time.h>

#include "winsys/winsys.h"

/* It starts signalled, so that nobody waits for ever on a batch that the kernel refused. */
uint32_t
sync_create(const struct winsys *winsys)
{
    struct drm_syncobj_create create = { .flags = DRM_SYNCOBJ_CREATE_SIGNALED };

    return winsys_ioctl(winsys, DRM_IOCTL_SYNCOBJ_CREATE, &create) ? 0 : create.handle;
}

void
sync_destroy(const struct winsys *winsys, uint32_t sync)
{
    winsys_ioctl(winsys, DRM_IOCTL_SYNCOBJ_DESTROY, &(struct drm_syncobj_destroy){ .handle = sync });
}

bool
sync_wait(const struct winsys *winsys, uint32_t sync, uint64_t timeout_ns)
{
    struct drm_syncobj_wait wait = { .handles = (uintptr_t)&sync, .count_handles = 1 };
    struct timespec now;

    if (timeout_ns) {
        clock_gettime(CLOCK_MONOTONIC, &now);
        wait.timeout_nsec = now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
        wait.timeout_nsec += MIN(timeout_ns, (uint64_t)(INT64_MAX - wait.timeout_nsec));
    }
    return !winsys_ioctl(winsys, DRM_IOCTL_SYNCOBJ_WAIT, &wait);
}

int
sync_export(const struct winsys *winsys, uint32_t sync)
{
    struct drm_syncobj_handle file = { .handle = sync, .flags = DRM_SYNCOBJ_HANDLE_TO_FD_FLAGS_EXPORT_SYNC_FILE };

    return winsys_ioctl(winsys, DRM_IOCTL_SYNCOBJ_HANDLE_TO_FD, &file) ? -1 : file.fd;
}

uint32_t
sync_import(const struct winsys *winsys, int fd)
{
    struct drm_syncobj_handle file = { sync_create(winsys), DRM_SYNCOBJ_FD_TO_HANDLE_FLAGS_IMPORT_SYNC_FILE, fd };

    if (file.handle && winsys_ioctl(winsys, DRM_IOCTL_SYNCOBJ_FD_TO_HANDLE, &file)) {
        sync_destroy(winsys, file.handle);
        return 0;
    }
    return file.handle;
}
