/* Looks for the chip, for Mesa's loader and for ivy's own files. */
#include "tools/run/system.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <pciaccess.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "hw/device.h"

static bool
render_node_is_usable(const struct pci_device *device)
{
    char path[PATH_MAX];
    glob_t nodes;

    snprintf(path, sizeof path, "/sys/bus/pci/devices/%04x:%02x:%02x.%u/drm/renderD*", device->domain, device->bus,
             device->dev, device->func);
    if (glob(path, 0, NULL, &nodes))
        return false;
    snprintf(path, sizeof path, "/dev/dri/%s", basename(nodes.gl_pathv[0]));
    globfree(&nodes);
    return !access(path, R_OK | W_OK);
}

bool
system_has_ivy_bridge(void)
{
    bool found = false;

    if (pci_system_init())
        return false;
    struct pci_device_iterator *devices = pci_slot_match_iterator_create(NULL);
    for (struct pci_device *device; !found && (device = pci_device_next(devices));)
        found =
            device->vendor_id == HW_VENDOR_INTEL && hw_find_device(device->device_id) && render_node_is_usable(device);
    pci_iterator_destroy(devices);
    pci_system_cleanup();
    return found;
}

static bool
contains(const void *data, size_t size, const char *text)
{
    return memmem(data, size, text, strlen(text) + 1);
}

/* Mesa has no call that tells its version before a driver is loaded. From 23.0 on its loader names the
 * interface that ties it to its own build, and later it lost the search path. */
bool
system_loads_outside_drivers(void)
{
    void *library = dlopen("libEGL_mesa.so.0", RTLD_LAZY);
    struct link_map *map;
    int fd = library && !dlinfo(library, RTLD_DI_LINKMAP, &map) ? open(map->l_name, O_RDONLY | O_CLOEXEC) : -1;

    if (fd < 0)
        return false;
    off_t size = lseek(fd, 0, SEEK_END);
    void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    return data != MAP_FAILED && contains(data, size, "LIBGL_DRIVERS_PATH") && !contains(data, size, "DRI_Mesa");
}

char *
system_private_folder(void)
{
    static const char *const places[] = { ".", BIN_TO_PRIVATE };
    char program[PATH_MAX], path[PATH_MAX];

    if (!realpath("/proc/self/exe", program))
        return NULL;
    const char *folder = dirname(program);
    for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
        if (snprintf(path, sizeof path, "%s/%s/libivy-model.so", folder, places[i]) < sizeof path &&
            !access(path, F_OK))
            return realpath(dirname(path), NULL);
    }
    return NULL;
}

char *
system_32_bit_folder(const char *private_folder)
{
    static const char *const places[] = { "i386", "../../i386-linux-gnu/ivy", "../../lib32/ivy" };
    char path[PATH_MAX];

    for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
        if (snprintf(path, sizeof path, "%s/%s/libivy-gl.so", private_folder, places[i]) < sizeof path &&
            !access(path, F_OK))
            return realpath(dirname(path), NULL);
    }
    return NULL;
}
