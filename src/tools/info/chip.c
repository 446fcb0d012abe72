/* Follows the way to the GPU, from the PCI bus to an open render node, and reports where it ends. */
#include "tools/info/chip.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pciaccess.h>
#include <stdio.h>
#include <unistd.h>

#include "winsys/winsys.h"

enum { DISPLAY_CLASS = 0x030000, CLASS_MASK = 0xff0000 };

static bool
bound_to_i915(const char *slot)
{
    char path[PATH_MAX], driver[PATH_MAX] = "";

    snprintf(path, sizeof path, "/sys/bus/pci/devices/%s/driver", slot);
    return readlink(path, driver, sizeof driver - 1) > 0 && !strcmp(basename(driver), "i915");
}

static bool
find_render_node(const char *slot, char node[PATH_MAX])
{
    bool found = false;

    snprintf(node, PATH_MAX, "/sys/bus/pci/devices/%s/drm", slot);

    DIR *folder = opendir(node);
    if (!folder)
        return false;
    for (struct dirent *entry; !found && (entry = readdir(folder));) {
        found = !strncmp(entry->d_name, "renderD", strlen("renderD"));
        snprintf(node, PATH_MAX, "/dev/dri/%s", entry->d_name);
    }
    closedir(folder);
    return found;
}

static bool
describe_node(const char *node)
{
    int fd = open(node, O_RDWR | O_CLOEXEC);
    struct winsys winsys;

    if (fd < 0) {
        if (errno == EACCES || errno == EPERM)
            printf("  not usable: no permission to open %s; join the group that owns it, usually \"render\"\n", node);
        else
            printf("  not usable: %s: %s\n", node, strerror(errno));
        return false;
    }

    const char *why = winsys_open(&winsys, fd);
    close(fd);
    if (why) {
        printf("  not usable: %s\n", why);
        return false;
    }
    printf("  render node:     %s\n", node);
    printf("  execution units: %u, of %u threads each\n", winsys.device->eus, winsys.device->threads_per_eu);
    printf("  URB:             %u KB\n", winsys.device->urb_kb);
    printf("  address space:   %u MB\n", (unsigned)(winsys.aperture >> 20));
    printf("  bit-6 swizzling: %s\n", winsys.swizzle ? "on" : "off");
    winsys_close(&winsys);
    return true;
}

static bool
describe_gpu(const struct pci_device *pci)
{
    const struct hw_device *device = hw_find_device(pci->device_id);
    char slot[32], node[PATH_MAX];

    snprintf(slot, sizeof slot, "%04x:%02x:%02x.%u", pci->domain, pci->bus, pci->dev, pci->func);
    printf("%s, PCI id %04x:%04x at %s\n", device ? device->name : "An Intel GPU", pci->vendor_id, pci->device_id,
           slot);
    if (!device)
        puts("  not usable: it is of another generation, and ivy drives only Ivy Bridge");
    else if (!bound_to_i915(slot))
        puts("  not usable: the kernel's i915 driver is not bound to it; load it, and boot without \"nomodeset\"");
    else if (!find_render_node(slot, node))
        puts("  not usable: the kernel offers no render node for it");
    else
        return describe_node(node);
    return false;
}

bool
describe_chip(void)
{
    const struct pci_id_match intel_display = { HW_VENDOR_INTEL, PCI_MATCH_ANY, PCI_MATCH_ANY,
                                                PCI_MATCH_ANY,   DISPLAY_CLASS, CLASS_MASK };
    bool present = false, usable = false;

    if (!pci_system_init()) {
        struct pci_device_iterator *devices = pci_id_match_iterator_create(&intel_display);

        for (struct pci_device *device; (device = pci_device_next(devices)); present = true)
            usable |= describe_gpu(device);
        pci_iterator_destroy(devices);
        pci_system_cleanup();
    }
    if (!present)
        puts("No Intel GPU is present. ivy-run can still run programs, on ivy's model of the chip.");
    return usable;
}
