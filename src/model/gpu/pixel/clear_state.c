/* Fast clears: a mark in the HiZ buffer or the MCS stands for a block's contents, and the surface is left alone.
 *
 * No manual gives the contents of HiZ or of a single-sampled MCS, so the marks are the model's own, kept in the
 * buffers' bytes. A marked block is filled when it is drawn to or resolved. A missing resolve thus leaves stale
 * pixels, as on the chip.
 */
#include "model/gpu/pixel/backend.h"

#define HIZ_CLEARED 0xc1ea2ed0u

/* A cache line is 16 bytes of four rows in Y tiling, and 64 bytes of one row in X tiling. */
static ALWAYS_INLINE uint8_t *
fill_line(const struct image *image, unsigned column, unsigned row, int4 pattern)
{
    uint8_t *line = image_bytes(image, column, row, 64);

    image_look_ahead(line);

#pragma GCC unroll 4
    for (unsigned i = 0; i < 64; i += 16)
        store4(line + i, pattern);
    return line;
}

/* The dword after the mark is the block's enum hiz_state. */
static ALWAYS_INLINE unaligned_u32 *
hiz_mark(const struct depth_buffers *buffers, unsigned x, unsigned y)
{
    struct hw_point origin = buffers->hiz_origin;

    return (unaligned_u32 *)image_bytes(&buffers->hiz, (origin.x + x / HIZ_BLOCK_WIDTH) * 8,
                                        (origin.y + y / HIZ_BLOCK_HEIGHT) * 2, 8);
}

/* The bytes of a row of the block from `left`, which may end with its level. */
static unsigned
block_row_bytes(const struct depth_buffers *buffers, unsigned left)
{
    return MIN(HIZ_BLOCK_WIDTH, buffers->depth_layout.extent[buffers->level].x - left) * buffers->depth.bytes;
}

static NOINLINE void
fill_depth_block(const struct depth_buffers *buffers, unsigned left, unsigned top)
{
    unsigned bytes = buffers->depth.bytes;
    int4 pattern = splat_int(bytes == 2 ? (buffers->clear_value & 0xffff) * 0x10001 : buffers->clear_value);

    for (unsigned x = 0; x < block_row_bytes(buffers, left); x += 16)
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

/* The model fills a block when it is first tested, and the chip only when it is written or resolved. */
static void
count_depth_fill(const struct depth_buffers *buffers, unsigned left, unsigned top)
{
    const struct image *image = &buffers->depth;

    for (unsigned x = 0; image->stream.traffic && x < block_row_bytes(buffers, left); x += 16)
        image_count_bytes(
            image,
            image_bytes(image, (buffers->depth_origin.x + left) * image->bytes + x, buffers->depth_origin.y + top, 64),
            64, TRAFFIC_WRITE);
}

enum hiz_state
hiz_read_state(const struct depth_buffers *buffers, unsigned x, unsigned y)
{
    unaligned_u32 *mark = hiz_mark(buffers, x, y);

    image_count_bytes(&buffers->hiz, mark, 8, TRAFFIC_READ);
    return mark[1];
}

void
hiz_note_write(const struct depth_buffers *buffers, unsigned x, unsigned y)
{
    unaligned_u32 *mark = hiz_mark(buffers, x, y);

    image_count_bytes(&buffers->hiz, mark, 8, TRAFFIC_MODIFY);
    if (mark[1] == HIZ_STATE_CLEARED)
        count_depth_fill(buffers, x - x % HIZ_BLOCK_WIDTH, y - y % HIZ_BLOCK_HEIGHT);
    mark[1] = HIZ_STATE_DRAWN;
}

/* A depth resolve leaves the HiZ buffer as it was. */
static void
resolve_depth_block(const struct depth_buffers *buffers, unsigned left, unsigned top)
{
    if (*hiz_mark(buffers, left, top) == HIZ_CLEARED)
        fill_depth_block(buffers, left, top);
    if (hiz_read_state(buffers, left, top) == HIZ_STATE_CLEARED)
        count_depth_fill(buffers, left, top);
}

static void
mark_block(const struct depth_buffers *buffers, unsigned left, unsigned top, bool cleared)
{
    unaligned_u32 *mark = hiz_mark(buffers, left, top);

    image_count_bytes(&buffers->hiz, mark, 8, TRAFFIC_WRITE);
    mark[0] = cleared ? HIZ_CLEARED : 0;
    mark[1] = cleared ? HIZ_STATE_CLEARED : HIZ_STATE_VAGUE;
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
            if (operation == HIZ_RESOLVE_DEPTH)
                resolve_depth_block(buffers, x, y);
            else
                mark_block(buffers, x, y, operation == HIZ_CLEAR);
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

    for (unsigned i = 0; i < 2; i++) {
        uint8_t *line =
            fill_line(&surface->image, x + (y_major ? 16 * i : 0), y + (y_major ? 0 : i), surface->clear_bytes);

        image_count_bytes(&surface->image, line, 64, TRAFFIC_WRITE);
    }
}

void
fast_clear_settle(const struct surface *surface, unsigned x, unsigned y)
{
    unsigned column = x >> surface->block_shift.x, row = y >> surface->block_shift.y;
    uint8_t bit, *byte = fast_clear_byte(surface, column, row, &bit);

    image_count_bytes(&surface->mcs, byte, 1, *byte & bit ? TRAFFIC_MODIFY : TRAFFIC_READ);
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
                uint4 at = mcs_offsets(surface, columns, splat_int(y), splat_int(layer), inside);

                image_count(&surface->mcs, at, bits_of(inside), TRAFFIC_WRITE);
                image_scatter(&surface->mcs, at, splat_int(-1), bits_of(inside));
            }
        }
        return;
    }

    struct hw_point block = fast_clear_block(surface);
    for (unsigned y = area.y0; y < area.y1; y += block.y) {
        for (unsigned x = area.x0; x < area.x1; x += block.x) {
            uint8_t bit, *byte = fast_clear_byte(surface, x / block.x, y / block.y, &bit);

            image_count_bytes(&surface->mcs, byte, 1, TRAFFIC_WRITE);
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
