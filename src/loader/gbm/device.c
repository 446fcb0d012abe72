/* The GBM back end's devices. One is only the application's descriptor, on which it wants GEM handles; the memory
 * comes from the process's one screen. */
#include <stdlib.h>

#include "loader/device.h"
#include "loader/doors/doors.h"
#include "loader/gbm/gbm.h"

uint32_t
gbm_fourcc(uint32_t format)
{
    return format == 0 ? DRM_FORMAT_XRGB8888 : format == 1 ? DRM_FORMAT_ARGB8888 : format;
}

static int
supports_format(struct gbm_device *device, uint32_t code, uint32_t usage)
{
    const struct image_format *format = image_format_of_fourcc(gbm_fourcc(code));

    return format && !format->yuv && !(usage & GBM_USE_PROTECTED) &&
           (!(usage & GBM_USE_RENDERING) ||
            ivy_format_supported(device_screen(), format->planes[0].format, IVY_USE_RENDER, 1));
}

static int
count_planes(struct gbm_device *device, uint32_t code, uint64_t modifier)
{
    const struct image_format *format = image_format_of_fourcc(gbm_fourcc(code));

    for (unsigned i = 0; format && i < IMAGE_MODIFIERS; i++) {
        if (image_modifiers[i] == modifier)
            return format->buffers;
    }
    return -1;
}

static void
destroy_device(struct gbm_device *device)
{
    free(device);
}

bool
gbm_is_ours(const struct gbm_device *device)
{
    return device->destroy == destroy_device;
}

/* When it declines, libgbm goes on to Mesa's back end. Xwayland gives the name to its clients as their GLX vendor. */
static struct gbm_device *
create_device(int fd, uint32_t version)
{
    struct gbm_device *device = device_is_wanted() && device_owns_node(fd) ? malloc(sizeof *device) : gbm_fail(ENODEV);

    if (!device)
        return NULL;
    *device = (struct gbm_device){ .version = version, fd, "ivy", destroy_device, supports_format, count_planes };
    gbm_set_buffer_functions(device);
    gbm_set_surface_functions(device);
    return device;
}

const void *
ivy_gbm_door(void)
{
    static const struct gbm_backend backend = { GBM_ABI_VERSION, "ivy", create_device };

    return &backend;
}
