/* Fast clears: a mark in the HiZ buffer or the MCS stands for a block's contents, and the surface is left alone.
 *
 * No manual gives the contents of HiZ or of a single-sampled MCS, so the marks are the model's own, kept in the
 * buffers' bytes. A marked block is filled when it is drawn to or resolved. A missing resolve thus leaves stale
 * pixels, as on the chip.
 */
#include "model/gpu/pixel/backend.h"

#define HIZ_CLEARED 0xc1ea2ed0u

/* A cache line is 16 bytes of four rows in Y tiling, and 64 bytes of one row in X tiling. */
static ALWAYS_INLINE void
fill_line(const struct image *image, unsigned column, unsigned row, int4 pattern)
{
    uint8_t *line = image_bytes(image, column, row, 64);

    image_look_ahead(line);

#pragma GCC unroll 4
    for (unsigned i = 0; i < 64; i += 16)
        store4(line + i, pattern);
}

static ALWAYS_INLINE unaligned_u32 *
hiz_mark(const struct depth_buffers *buffers, unsigned x, unsigned y)
{
    struct hw_point origin = buffers->hiz_origin;

    return (unaligned_u32 *)image_bytes(&buffers->hiz, (origin.x + x / HIZ_BLOCK_WIDTH) * 8,
                                        (origin.y + y / HIZ_BLOCK_HEIGHT) * 2, 4);
}

static NOINLINE void
fill_depth_block(const struct depth_buffers *buffers, unsigned left, unsigned top)
{
    unsigned bytes = buffers->depth.bytes;
    unsigned width = MIN(HIZ_BLOCK_WIDTH, buffers->depth_layout.extent[buffers->level].x - left);

    int4 pattern = splat_int(bytes == 2 ? (buffers->clear_value & 0xffff) * 0x10001 : buffers->clear_value);

    for (unsigned x = 0; x < width * bytes; x += 16)
        fill_line(&buffers->depth, (buffers->depth_origin.x + left) * bytes + x, buffers->depth_origin.y + top,
                  pattern);
}

void
hiz_settle(const struct depth_buffers *buffers, unsigned x, unsigned y)
{
    unaligned_u32 *mark = hiz_mark(buffers, x, y);

    image_look_ahead((uint8_t *)mark);
    if (unlikely(*mark == HIZ_CLEARED)) {
        *mark = 0;
        fill_depth_block(buffers, x - x % HIZ_BLOCK_WIDTH, y - y % HIZ_BLOCK_HEIGHT);
    }
}

void
hiz_operate(const struct depth_buffers *buffers, enum hiz_operation operation, struct pixel_rectangle area)
{
    struct hw_point extent = buffers->depth_layout.extent[buffers->level];
    unsigned across = MAX(buffers->samples / 2, 1), down = MIN(buffers->samples, 2);
    unsigned left = area.x0 * across, right = MIN(area.x1 * across, extent.x);
    unsigned top = area.y0 * down, bottom = MIN(area.y1 * down, extent.y);

    if (left % HIZ_BLOCK_WIDTH || top % HIZ_BLOCK_HEIGHT || (right % HIZ_BLOCK_WIDTH && area.x1 < buffers->width) ||
        (bottom % HIZ_BLOCK_HEIGHT && area.y1 < buffers->height))
        gpu_report(buffers->hiz.gpu, "W34", "a HiZ operation covers part of a block of 8x4 samples");

    for (unsigned y = top - top % HIZ_BLOCK_HEIGHT; y < bottom; y += HIZ_BLOCK_HEIGHT) {
        for (unsigned x = left - left % HIZ_BLOCK_WIDTH; x < right; x += HIZ_BLOCK_WIDTH) {
            unaligned_u32 *mark = hiz_mark(buffers, x, y), before = *mark;

            if (operation == HIZ_RESOLVE_DEPTH)
                hiz_settle(buffers, x, y);
            /* A depth resolve leaves the HiZ buffer as it was. */
            *mark = operation == HIZ_CLEAR ? HIZ_CLEARED : operation == HIZ_RESOLVE_DEPTH ? before : 0;
        }
    }
}

/* A byte has the bits of two blocks across and four down, so that a tile holds 128 x 256 of them. */
static ALWAYS_INLINE uint8_t *
fast_clear_byte(const struct surface *surface, unsigned column, unsigned row, uint8_t *bit)
{
    unsigned x = column / 2, y = row / 4;

    *bit = BIT(column % 2 + row % 4 * 2);
    return image_bytes(&surface->mcs, x * 2 + y % 2, y / 2, 1);
}

static struct hw_point
fast_clear_block(const struct surface *surface)
{
    return (struct hw_point){ BIT(surface->block_shift.x), BIT(surface->block_shift.y) };
}

/* A block is two cache lines of one tile, so it may be filled past the surface's edge. */
static NOINLINE void
fill_color_block(const struct surface *surface, unsigned column, unsigned row)
{
    struct hw_point block = fast_clear_block(surface);
    unsigned x = column * block.x * surface->image.bytes, y = row * block.y;
    bool y_major = surface->state.y_major;

    fill_line(&surface->image, x, y, surface->clear_bytes);
    fill_line(&surface->image, x + (y_major ? 16 : 0), y + !y_major, surface->clear_bytes);
}

void
fast_clear_settle(const struct surface *surface, unsigned x, unsigned y)
{
    unsigned column = x >> surface->block_shift.x, row = y >> surface->block_shift.y;
    uint8_t bit, *byte = fast_clear_byte(surface, column, row, &bit);

    if (unlikely(*byte & bit)) {
        *byte &= ~bit;
        fill_color_block(surface, column, row);
    }
}

/* From the rectangle that was drawn to the pixels that it stands for. */
static struct pixel_rectangle
scale_up(const struct surface *surface, struct pixel_rectangle area, struct hw_point scale)
{
    int4 size = surface->level_table[0];

    return (struct pixel_rectangle){ area.x0 * scale.x, area.y0 * scale.y, MIN(area.x1 * scale.x, (unsigned)size[0]),
                                     MIN(area.y1 * scale.y, (unsigned)size[1]) };
}

void
fast_clear(const struct surface *surface, struct pixel_rectangle area, unsigned layer)
{
    area = scale_up(surface, area,
                    hw_fast_clear_scale(surface->layout.shape.tiling, surface->image.bytes, surface->samples));

    if (surface->samples > 1) {
        for (unsigned y = area.y0; y < area.y1; y++) {
            for (unsigned x = area.x0; x < area.x1; x += 4) {
                int4 columns = (int4){ 0, 1, 2, 3 } + (int)x, inside = columns < (int)area.x1;

                image_scatter(&surface->mcs, mcs_offsets(surface, columns, splat_int(y), splat_int(layer), inside),
                              splat_int(-1), bits_of(inside));
            }
        }
        return;
    }

    struct hw_point block = fast_clear_block(surface);
    for (unsigned y = area.y0; y < area.y1; y += block.y) {
        for (unsigned x = area.x0; x < area.x1; x += block.x) {
            uint8_t bit, *byte = fast_clear_byte(surface, x / block.x, y / block.y, &bit);
            *byte |= bit;
        }
    }
}

void
fast_clear_resolve(const struct surface *surface, struct pixel_rectangle area)
{
    struct hw_point block = fast_clear_block(surface);

    area = scale_up(surface, area, hw_resolve_scale(surface->layout.shape.tiling, surface->image.bytes));
    for (unsigned y = area.y0 - area.y0 % block.y; y < area.y1; y += block.y) {
        for (unsigned x = area.x0 - area.x0 % block.x; x < area.x1; x += block.x)
            fast_clear_settle(surface, x, y);
    }
}
