/* The process's screen, its nodes, and a spare context. */
#include "loader/device.h"

#include <stdlib.h>
#include <strings.h>
#include <xf86drm.h>

#include "util/debug.h"

enum { VENDOR_INTEL = 0x8086 };

static pthread_mutex_t screen_lock = PTHREAD_MUTEX_INITIALIZER, context_lock = PTHREAD_MUTEX_INITIALIZER;

struct ivy_screen *
device_screen(void)
{
    static struct ivy_screen *screen;
    const char *why;

    pthread_mutex_lock(&screen_lock);
    if (!screen && !(screen = ivy_screen_create(-1, &why)) && debug_enabled(DEBUG_ERRORS))
        debug_printf("ivy: no device: %s\n", why);
    struct ivy_screen *opened = screen;
    pthread_mutex_unlock(&screen_lock);
    return opened;
}

static bool
is_switched_on(const char *variable)
{
    const char *value = secure_getenv(variable);

    return value && *value && strcmp(value, "0") != 0 && strcasecmp(value, "false") != 0;
}

bool
device_is_wanted(void)
{
    return !is_switched_on("DRI_PRIME") && !is_switched_on("LIBGL_ALWAYS_SOFTWARE") && device_screen();
}

/* The GPU is part of the processor, so a machine has one at most. */
static bool
is_ours(const drmDevice *device)
{
    const struct ivy_screen *screen = device_screen();

    return screen && device->bustype == DRM_BUS_PCI && device->deviceinfo.pci->vendor_id == VENDOR_INTEL &&
           device->deviceinfo.pci->device_id == ivy_screen_info(screen)->pci_id;
}

bool
device_owns_node(int fd)
{
    drmDevice *device = NULL;
    bool owned = !drmGetDevice2(fd, 0, &device) && is_ours(device);

    drmFreeDevice(&device);
    return owned;
}

static drmDevice *description;

static void
find_description(void)
{
    drmDevice *devices[16];
    int count = drmGetDevices2(0, devices, ARRAY_SIZE(devices));

    for (int i = 0; i < MIN(count, (int)ARRAY_SIZE(devices)); i++) {
        if (!description && is_ours(devices[i]))
            description = devices[i];
        else
            drmFreeDevice(&devices[i]);
    }
}

const char *
device_node_path(int type)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, find_description);
    return description && description->available_nodes & BIT(type) ? description->nodes[type] : NULL;
}

struct gl_context *
device_borrow_context(void)
{
    static struct gl_context *spare;
    enum gl_create_error why;

    pthread_mutex_lock(&context_lock);
    if (spare || (spare = gl_context_create(device_screen(), &(struct gl_context_desc){ GL_API_ES, 2 }, &why)))
        return spare;
    pthread_mutex_unlock(&context_lock);
    return NULL;
}

void
device_return_context(struct gl_context *ctx)
{
    gl_context_flush(ctx, NULL);
    pthread_mutex_unlock(&context_lock);
}
