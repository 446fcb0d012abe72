/* Finding the device and learning what it and its kernel can do. */
#include <errno.h>
#include <fcntl.h>
#include <i915_drm.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <xf86drm.h>

#include "hw/packet_values.h"
#include "winsys/winsys.h"

int
winsys_ioctl(const struct winsys *winsys, unsigned long request, void *argument)
{
    return drmIoctl(winsys->fd, request, argument) ? errno : 0;
}

/* Even when it is interrupted, the kernel writes the buffer's present tiling over the request, so repeating the call
 * as it stands would succeed and change nothing. */
int
winsys_set_tiling(const struct winsys *winsys, uint32_t handle, enum hw_tiling tiling, uint32_t pitch, bool *swizzle)
{
    struct drm_i915_gem_set_tiling set;
    int error;

    do {
        set = (struct drm_i915_gem_set_tiling){ .handle = handle, .tiling_mode = tiling, .stride = pitch };
        error = ioctl(winsys->fd, DRM_IOCTL_I915_GEM_SET_TILING, &set) ? errno : 0;
    } while (error == EINTR || error == EAGAIN);
    if (swizzle)
        *swizzle = set.swizzle_mode != I915_BIT_6_SWIZZLE_NONE;

    /* A kernel that does not know the swizzle leaves the buffer linear, and calls that success. */
    return error || set.tiling_mode == tiling ? error : ENODEV;
}

/* 0 if the kernel does not know it. */
static int
parameter(const struct winsys *winsys, int which)
{
    int value = 0;

    winsys_ioctl(winsys, DRM_IOCTL_I915_GETPARAM, &(struct drm_i915_getparam){ which, &value });
    return value;
}

static bool
is_i915(const struct winsys *winsys)
{
    char name[8] = "";
    struct drm_version version = { .name = name, .name_len = sizeof name - 1 };

    return !winsys_ioctl(winsys, DRM_IOCTL_VERSION, &version) && !strcmp(name, "i915");
}

/* It depends on the machine's memory channels, and only a tiled buffer tells. */
static bool
find_swizzle(struct winsys *winsys)
{
    struct drm_i915_gem_create create = { .size = BO_PAGE };

    if (winsys_ioctl(winsys, DRM_IOCTL_I915_GEM_CREATE, &create))
        return false;

    bool known = !winsys_set_tiling(winsys, create.handle, HW_TILING_X, hw_tile_width(HW_TILING_X), &winsys->swizzle);
    winsys_ioctl(winsys, DRM_IOCTL_GEM_CLOSE, &(struct drm_gem_close){ .handle = create.handle });
    return known;
}

static const char *
probe(struct winsys *winsys)
{
    struct drm_i915_gem_get_aperture aperture = { 0 };

    if (!is_i915(winsys))
        return "the device is not driven by i915";
    winsys->device = hw_find_device(parameter(winsys, I915_PARAM_CHIPSET_ID));
    if (!winsys->device)
        return "the device is not an Ivy Bridge";
    if (!parameter(winsys, I915_PARAM_HAS_EXEC_FENCE_ARRAY))
        return "the kernel is older than Linux 4.14";
    /* Without it the chip skips the loads and stores of registers that stream output and queries need. */
    if (parameter(winsys, I915_PARAM_CMD_PARSER_VERSION) < 2)
        return "i915's command parser is off; boot without i915.enable_ppgtt=0 and i915.enable_cmd_parser=0";
    if (winsys_ioctl(winsys, DRM_IOCTL_I915_GEM_GET_APERTURE, &aperture) || !find_swizzle(winsys))
        return "the kernel does not say how the GPU's memory is arranged";
    winsys->aperture = aperture.aper_size;
    winsys->has_mmap_offset = parameter(winsys, I915_PARAM_MMAP_GTT_VERSION) >= 4;
    return NULL;
}

/* Owns `fd`, which may be the result of a call that failed. */
static const char *
adopt(struct winsys *winsys, int fd)
{
    if (fd < 0)
        return errno == EACCES || errno == EPERM ? "no permission to open the device" : "the device cannot be opened";

    *winsys = (struct winsys){ .fd = fd, .lock = PTHREAD_MUTEX_INITIALIZER };
    const char *why = probe(winsys);
    if (why)
        close(fd);
    return why;
}

static const char *
open_first_usable(struct winsys *winsys)
{
    drmDevicePtr devices[16];
    int count = drmGetDevices2(0, devices, ARRAY_SIZE(devices));
    const char *why = "there is no render node of an Intel GPU";

    count = CLAMP(count, 0, (int)ARRAY_SIZE(devices));
    for (int i = 0; i < count && why; i++) {
        if (devices[i]->bustype == DRM_BUS_PCI && devices[i]->deviceinfo.pci->vendor_id == HW_VENDOR_INTEL &&
            devices[i]->available_nodes & BIT(DRM_NODE_RENDER))
            why = adopt(winsys, open(devices[i]->nodes[DRM_NODE_RENDER], O_RDWR | O_CLOEXEC));
    }
    drmFreeDevices(devices, count);
    return why;
}

const char *
winsys_open(struct winsys *winsys, int fd)
{
    return fd < 0 ? open_first_usable(winsys) : adopt(winsys, fcntl(fd, F_DUPFD_CLOEXEC, 3));
}

void
winsys_close(struct winsys *winsys)
{
    bo_empty_cache(winsys);
    close(winsys->fd);
}

uint64_t
winsys_timestamp(const struct winsys *winsys)
{
    struct drm_i915_reg_read read = { .offset = HW_REG_TIMESTAMP | I915_REG_READ_8B_WA };

    winsys_ioctl(winsys, DRM_IOCTL_I915_REG_READ, &read);
    return read.val & (BIT64(HW_TIMESTAMP_BITS) - 1);
}
