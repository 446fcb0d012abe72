/* The table of devices. */
#include "hw/device.h"

#define GT1 1, 6, 6, 36, 48, 128, 512, 32, 288, 192
#define GT2 2, 16, 8, 128, 172, 256, 704, 64, 448, 320

/* Programs tell the generation from GL_RENDERER by "IVB GT". */
static const struct hw_device devices[] = {
    { 0x0152, GT1, "Intel(R) HD Graphics 2500 (Ivy Bridge, IVB GT1)" },
    { 0x0156, GT1, "Intel(R) HD Graphics 2500 (Ivy Bridge, IVB GT1, mobile)" },
    { 0x015a, GT1, "Intel(R) HD Graphics (Ivy Bridge, IVB GT1, server)" },
    { 0x0162, GT2, "Intel(R) HD Graphics 4000 (Ivy Bridge, IVB GT2)" },
    { 0x0166, GT2, "Intel(R) HD Graphics 4000 (Ivy Bridge, IVB GT2, mobile)" },
    { 0x016a, GT2, "Intel(R) HD Graphics P4000 (Ivy Bridge, IVB GT2, server)" },
};

const struct hw_device *
hw_find_device(uint32_t pci_id)
{
    for (unsigned i = 0; i < ARRAY_SIZE(devices); i++) {
        if (devices[i].pci_id == pci_id)
            return &devices[i];
    }
    return NULL;
}
