/* Where a byte of a tiled surface lies [IVB 1.2 §4.5]. Tiles are 4 KB, in row-major order; x counts bytes. */
#pragma once

#include "util/macros.h"

/* The first three are the kernel's numbers. */
enum hw_tiling { HW_TILING_LINEAR, HW_TILING_X, HW_TILING_Y, HW_TILING_W };

enum { HW_TILE_BYTES = 4096 };

static inline uint32_t
hw_tile_width(enum hw_tiling tiling)
{
    return tiling == HW_TILING_X ? 512 : tiling == HW_TILING_Y ? 128 : tiling == HW_TILING_W ? 64 : 1;
}

static inline uint32_t
hw_tile_height(enum hw_tiling tiling)
{
    return tiling == HW_TILING_LINEAR ? 1 : HW_TILE_BYTES / hw_tile_width(tiling);
}

/* `pitch` is the bytes in a row, a whole number of tiles; for W that is half of what the stencil packet says.
 * `swizzle` says whether the machine's memory controller folds bits 9 and 10 into bit 6 [IVB 1.2 §4.5.4]. */
static ALWAYS_INLINE size_t
hw_tiled_offset(enum hw_tiling tiling, bool swizzle, uint32_t pitch, uint32_t x, uint32_t y)
{
    size_t at;

    switch (tiling) {
    case HW_TILING_X:
        at = (size_t)(y & ~7u) * pitch + (x >> 9 << 12) + ((y & 7) << 9) + (x & 511);
        return swizzle ? at ^ (((at >> 3) ^ (at >> 4)) & 64) : at;
    case HW_TILING_Y: at = (size_t)(y & ~31u) * pitch + (x >> 4 << 9) + ((y & 31) << 4) + (x & 15); break;
    case HW_TILING_W:
        at = (size_t)(y & ~63u) * pitch + (x >> 3 << 9) + ((y & 60) << 3) + ((x & 4) << 2) + ((y & 2) << 2) +
             ((x & 2) << 1) + ((y & 1) << 1) + (x & 1);
        break;
    default: return (size_t)y * pitch + x;
    }
    return swizzle ? at ^ ((at >> 3) & 64) : at;
}

struct hw_tiled_memory {
    uint8_t *base;
    uint32_t pitch;
    enum hw_tiling tiling;
    bool swizzle;
};

/* These copy a rectangle of `width` bytes by `height` rows at (x, y). */
void hw_tile(const struct hw_tiled_memory *, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
             const void *linear, size_t stride);
void hw_untile(const struct hw_tiled_memory *, uint32_t x, uint32_t y, uint32_t width, uint32_t height, void *linear,
               size_t stride);
