/* The Ivy Bridge graphics devices and their sizes. */
#pragma once

#include "util/macros.h"

enum {
    HW_VENDOR_INTEL = 0x8086,
    HW_PUSH_CONSTANT_KB = 16, /* the first part of the URB */
    HW_MIN_VS_ENTRIES = 32,
    HW_MIN_HS_ENTRIES = 1,
    HW_MIN_DS_ENTRIES = 10,
    HW_MIN_GS_ENTRIES = 2,
    HW_MAX_PATCH_VERTICES = 32,
    HW_MAX_SIZE_2D = 16384,
    HW_MAX_SIZE_3D = 2048,
    HW_MAX_LAYERS = 2048,
    HW_MAX_LEVELS = 15,
    HW_MAX_GROUP_THREADS = 64,
    HW_MAX_SHARED_KB = 64,
    HW_MAX_COMPUTE_SCRATCH_KB = 12, /* for each thread */
    HW_GUARDBAND = 16384,           /* pixels to either side of the origin */
};

struct hw_device {
    uint16_t pci_id;
    uint8_t gt;
    uint8_t eus, threads_per_eu;
    uint16_t max_geometry_threads; /* of each of VS, HS, DS and GS, and of compute */
    uint16_t max_ps_threads;
    uint16_t urb_kb;
    uint16_t max_vs_entries, max_hs_entries, max_ds_entries, max_gs_entries;
    const char *name;
};

/* NULL for any other chip. */
const struct hw_device *hw_find_device(uint32_t pci_id);
