/* Copying between linear and tiled memory, in the longest runs that a tiling keeps together. */
#include "hw/tiling.h"

struct rectangle {
    uint32_t x, y, width, height;
    uint8_t *linear;
    size_t stride;
};

static ALWAYS_INLINE void
move(uint8_t *tiled, uint8_t *linear, size_t bytes, bool to_tiled)
{
    memcpy(to_tiled ? tiled : linear, to_tiled ? linear : tiled, bytes);
}

/* Inlined with constant `tiling` and `run`, so that a whole run is a few vector moves. */
static ALWAYS_INLINE void
copy_runs(struct hw_tiled_memory memory, enum hw_tiling tiling, uint32_t run, struct rectangle r, bool to_tiled)
{
    for (uint32_t y = r.y, end = r.x + r.width; y < r.y + r.height; y++, r.linear += r.stride) {
        for (uint32_t x = r.x, bytes; x < end; x += bytes) {
            uint8_t *tiled = memory.base + hw_tiled_offset(tiling, memory.swizzle, memory.pitch, x, y);

            bytes = MIN(run - x % run, end - x);
            if (bytes == run)
                move(tiled, r.linear + (x - r.x), run, to_tiled);
            else
                move(tiled, r.linear + (x - r.x), bytes, to_tiled);
        }
    }
}

static ALWAYS_INLINE void
copy(const struct hw_tiled_memory *memory, struct rectangle r, bool to_tiled)
{
    switch (memory->tiling) {
    case HW_TILING_LINEAR: copy_runs(*memory, HW_TILING_LINEAR, BIT(24), r, to_tiled); break;
    case HW_TILING_X: copy_runs(*memory, HW_TILING_X, 64, r, to_tiled); break;
    case HW_TILING_Y: copy_runs(*memory, HW_TILING_Y, 16, r, to_tiled); break;
    case HW_TILING_W: copy_runs(*memory, HW_TILING_W, 2, r, to_tiled); break;
    }
}

void
hw_tile(const struct hw_tiled_memory *memory, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
        const void *linear, size_t stride)
{
    copy(memory, (struct rectangle){ x, y, width, height, (uint8_t *)linear, stride }, true);
}

void
hw_untile(const struct hw_tiled_memory *memory, uint32_t x, uint32_t y, uint32_t width, uint32_t height, void *linear,
          size_t stride)
{
    copy(memory, (struct rectangle){ x, y, width, height, linear, stride }, false);
}
