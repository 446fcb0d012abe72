/* State objects, packed when they are made. A draw ors in the few bits that depend on other state. */
#pragma once

#include "driver/screen.h"
#include "hw/packets.h"

/* What a colour target allows. */
enum target_kind { TARGET_UNORM, TARGET_FLOAT, TARGET_INTEGER, TARGET_KINDS };

struct ivy_blend_state {
    struct object object;
    uint32_t entries[IVY_MAX_COLOR_TARGETS][TARGET_KINDS][2][HW_DWORDS_blend_state]; /* without and with alpha */
    uint8_t advanced;
    uint8_t written_targets, write_masks[IVY_MAX_COLOR_TARGETS];
    bool dual_source, alpha_test, alpha_to_coverage;
    bool ignores_transparent[2]; /* an alpha of 0 leaves the first target as it is; without and with alpha */
};

struct ivy_depth_stencil_state {
    struct object object;
    uint32_t words[HW_DWORDS_depth_stencil_state];
    bool writes_depth, writes_stencil, tests_stencil;
};

struct ivy_rasterizer_state {
    struct object object;
    uint32_t id;
    struct ivy_rasterizer_desc desc;
    uint32_t clip[HW_DWORDS_clip], sf[HW_DWORDS_sf], wm[HW_DWORDS_wm];
};

struct ivy_vertex_layout {
    struct object object;
    uint32_t used, fixed; /* a bit for each element */
    uint32_t elements[IVY_MAX_VERTEX_ELEMENTS][HW_DWORDS_vertex_element];
    uint8_t fixes[IVY_MAX_VERTEX_ELEMENTS]; /* enum attribute_fix */
    uint32_t edge_flag[HW_DWORDS_vertex_element];
};

/* The chip's order is ours, with ALWAYS first. */
static inline enum hw_compare
hw_compare(enum ivy_compare compare)
{
    return (compare + 1) % 8;
}

/* From a mask of the channels to write, red lowest. */
uint32_t hw_write_disables(unsigned mask);
