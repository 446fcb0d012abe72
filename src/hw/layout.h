/* Where the levels, layers and samples of a surface lie in its one big two-dimensional image [IVB 1.1 §6.18]. */
#pragma once

#include "hw/device.h"
#include "hw/tiling.h"

struct hw_point {
    uint32_t x, y;
};

/* What the chip is told, from which it works the rest out. */
struct hw_shape {
    uint32_t width, height; /* of level 0, in pixels */
    uint32_t depth;         /* slices if `is_3d`, else layers; a cube has six */
    uint8_t levels, samples;
    uint8_t block_bytes, block_width, block_height; /* 1 x 1 unless compressed */
    uint8_t align_x, align_y;                       /* of each level, in pixels; one block if compressed */
    bool is_3d;
    bool compact_layers; /* a layer is just level 0 high */
    bool interleaved;    /* samples lie side by side, as in depth and stencil; else each is a layer */
    enum hw_tiling tiling;
};

/* Positions and sizes count blocks. */
struct hw_layout {
    struct hw_shape shape;
    struct hw_point origin[HW_MAX_LEVELS]; /* of each level's first layer */
    struct hw_point extent[HW_MAX_LEVELS]; /* of one layer of each level, aligned */
    uint32_t layer_rows;
    struct hw_point total;
    uint32_t pitch; /* the least, in bytes; a user may put a larger one here */
};

void hw_layout_init(struct hw_layout *, const struct hw_shape *);

/* The bytes that the surface covers at its pitch. */
uint64_t hw_layout_bytes(const struct hw_layout *);

/* The block at which an image starts. Where samples are layers, pass layer x samples + sample. */
static inline struct hw_point
hw_image_origin(const struct hw_layout *layout, unsigned level, uint32_t layer)
{
    struct hw_point at = layout->origin[level], cell = layout->extent[level];

    if (layout->shape.is_3d)
        return (struct hw_point){ at.x + (layer & BIT_MASK(level)) * cell.x, at.y + (layer >> level) * cell.y };
    return (struct hw_point){ at.x, at.y + layer * layout->layer_rows };
}

/* Where a sample of a pixel lies in an interleaved image [IVB 1.1 §6.18.4.8]. */
static inline struct hw_point
hw_interleave_sample(uint32_t x, uint32_t y, unsigned sample, unsigned samples)
{
    if (samples <= 1)
        return (struct hw_point){ x, y };
    return (struct hw_point){ (x & ~1u) * (samples / 2) | (sample & 4) | (sample & 1) << 1 | (x & 1),
                              (y & ~1u) * 2 | (sample & 2) | (y & 1) };
}

/* The HiZ buffer of a depth surface: a block is 16 bytes and covers 8 x 4 samples. */
void hw_hiz_layout(struct hw_layout *hiz, const struct hw_shape *depth);

/* The MCS of a colour surface. Multisampled, a block is one pixel's byte or dword. Single-sampled, it is a byte of
 * which each bit covers hw_fast_clear_block(). */
void hw_mcs_layout(struct hw_layout *mcs, const struct hw_shape *color);

/* The pixels under one bit of a single-sampled MCS. */
static inline struct hw_point
hw_fast_clear_block(enum hw_tiling tiling, unsigned pixel_bytes)
{
    return tiling == HW_TILING_X ? (struct hw_point){ 64 / pixel_bytes, 2 } : (struct hw_point){ 32 / pixel_bytes, 4 };
}

/* The pixels that one pixel of a fast-clear rectangle, or of a resolve rectangle, stands for. */
struct hw_point hw_fast_clear_scale(enum hw_tiling, unsigned pixel_bytes, unsigned samples);
struct hw_point hw_resolve_scale(enum hw_tiling, unsigned pixel_bytes);
