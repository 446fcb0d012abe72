/* A surface's memory as one two-dimensional image of blocks, read and written four at a time. */
#pragma once

#include "hw/tiling.h"
#include "model/gpu/gpu.h"
#include "model/gpu/lanes.h"
#include "model/gpu/traffic.h"

struct image {
    uint8_t *data;  /* NULL if there is none */
    uint32_t last;  /* the last offset at which a block fits in the buffer */
    uint32_t bytes; /* of a block */
    uint32_t pitch;
    /* Linear, X and Y tiling as one formula: the bits within the masks stay in the tile's row or column. */
    uint32_t x_mask, x_shift, y_mask, y_shift;
    uint32_t fold_bit_9, fold_bit_10; /* 64 where the bit is swizzled into bit 6 */
    struct gpu *gpu;
    struct traffic_stream stream; /* the caller of image_init sets it */
};

/* False, after a report that names `what`, if the address is in no buffer. */
bool image_init(struct image *image, struct gpu *gpu, uint32_t address, uint32_t pitch, unsigned bytes,
                enum hw_tiling tiling, const char *what);
/* Gives 64 bytes that can stand in for those that are missing. */
uint8_t *image_report_overrun(const struct image *image);
void image_touch(const struct image *image, uint4 at, unsigned lanes, enum traffic_access access);

/* An offset is a part for the column plus a part for the row, then swizzled. */
static ALWAYS_INLINE int4
image_columns(const struct image *image, int4 x)
{
    uint4 bytes = (uint4)x * image->bytes;
    return (int4)((bytes & image->x_mask) + ((bytes & ~image->x_mask) << image->x_shift));
}

static ALWAYS_INLINE int4
image_rows(const struct image *image, int4 y)
{
    return (int4)((((uint4)y & image->y_mask) << image->y_shift) + ((uint4)y & ~image->y_mask) * image->pitch);
}

/* Lanes that are not `wanted`, or that leave the buffer, get offset 0. */
static ALWAYS_INLINE uint4
image_combine(const struct image *image, int4 columns, int4 rows, int4 wanted)
{
    uint4 at = ((uint4)columns + (uint4)rows) & (uint4)wanted;

    at ^= (at >> 3 & image->fold_bit_9) ^ (at >> 4 & image->fold_bit_10);
    int4 inside = at <= image->last;
    if (unlikely(bits_of(inside) != 0xf)) {
        image_report_overrun(image);
        at &= (uint4)inside;
    }
    return at;
}

static ALWAYS_INLINE uint4
image_offsets(const struct image *image, int4 x, int4 y, int4 wanted)
{
    return image_combine(image, image_columns(image, x), image_rows(image, y), wanted);
}

/* The same for one place, with `column` in bytes. `size` bytes from there may be used. */
static ALWAYS_INLINE uint8_t *
image_bytes(const struct image *image, uint32_t column, uint32_t y, unsigned size)
{
    uint32_t at = (column & image->x_mask) + ((column & ~image->x_mask) << image->x_shift) +
                  ((y & image->y_mask) << image->y_shift) + (y & ~image->y_mask) * image->pitch;

    at ^= (at >> 3 & image->fold_bit_9) ^ (at >> 4 & image->fold_bit_10);
    if (unlikely((uint64_t)at + size > image->last + image->bytes))
        return image_report_overrun(image);
    return image->data + at;
}

/* Counts the traffic for the blocks of some lanes. */
static ALWAYS_INLINE void
image_count(const struct image *image, uint4 at, unsigned lanes, enum traffic_access access)
{
    if (unlikely(image->stream.traffic))
        image_touch(image, at, lanes, access);
}

/* The same for what image_bytes gave. */
static ALWAYS_INLINE void
image_count_bytes(const struct image *image, const void *bytes, unsigned size, enum traffic_access access)
{
    traffic_count(&image->stream, (uint32_t)((uintptr_t)bytes - (uintptr_t)image->data), size, access);
}

/* A walk along a row of a Y or W tile takes steps of 512 bytes, which the host does not foresee. */
static ALWAYS_INLINE void
image_look_ahead(const uint8_t *bytes)
{
    __builtin_prefetch(bytes + 4 * 512);
}

typedef uint16_t unaligned_u16 __attribute__((aligned(1)));
typedef uint32_t unaligned_u32 __attribute__((aligned(1)));

/* These two are for blocks of 1, 2 or 4 bytes. */
static ALWAYS_INLINE int4
image_gather(const struct image *image, uint4 at)
{
    const uint8_t *data = image->data;

#define GATHER(type)                                                                                       \
    (int4)                                                                                                 \
    {                                                                                                      \
        *(type *)(data + at[0]), *(type *)(data + at[1]), *(type *)(data + at[2]), *(type *)(data + at[3]) \
    }
    return image->bytes == 4   ? GATHER(const unaligned_u32)
           : image->bytes == 2 ? GATHER(const unaligned_u16)
                               : GATHER(const uint8_t);
#undef GATHER
}

static ALWAYS_INLINE void
image_scatter(const struct image *image, uint4 at, int4 values, unsigned lanes)
{
    uint8_t *data = image->data;
    unsigned bytes = image->bytes;

#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++) {
        if (!(lanes & BIT(i)))
            continue;
        if (likely(bytes == 4))
            *(unaligned_u32 *)(data + at[i]) = values[i];
        else if (bytes == 2)
            *(unaligned_u16 *)(data + at[i]) = values[i];
        else
            data[at[i]] = values[i];
    }
}
