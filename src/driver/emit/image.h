/* Images: a way of looking at a resource, as a surface state that lacks only its addresses. */
#pragma once

#include "driver/resource/resource.h"
#include "hw/packets.h"

struct image {
    struct ivy_resource *resource; /* NULL in a null surface; not counted */
    uint32_t words[HW_DWORDS_surface_state];
};

/* Each format here is one that the chip has. */

struct image buffer_image(struct ivy_resource *, enum ivy_format, uint32_t offset, uint32_t size);
/* The same texture of two 32-bit channels, in the only format in which gather4 reads it rightly. */
struct image gather_image(struct image);
struct image null_image(uint32_t width, uint32_t height, uint32_t layers);

/* The levels and layers of a description that lies within the resource. The sampler cannot start a multisampled
 * surface past layer 0, so there the shader adds the first layer. */
struct image texture_image(struct ivy_resource *, enum ivy_format, const struct ivy_view_desc *);

/* Some layers of a level, to draw to. */
struct image target_image(const struct ivy_surface *, enum ivy_format);

/* All layers of a level, to be read at (x, y, layer) whatever the resource's target. */
struct image source_image(struct ivy_resource *, enum ivy_format, uint32_t level);

/* One layer of a level as plain single-sampled colour, block for pixel. This is how to reach what cannot be drawn to:
 * compressed blocks, depth and, as if it were Y-tiled, stencil. The image has the block `corner`, a multiple of 8, at
 * *origin, and holds flat_reach() blocks beyond it in each direction. */
struct image flat_image(const struct ivy_surface *, enum ivy_format, struct hw_point corner, struct hw_point *origin);
uint32_t flat_reach(const struct ivy_resource *);

/* A level to load from and store to: the surface's layers, or one slice of a volume as a 2D image. */
struct image stored_image(const struct ivy_surface *, enum ivy_format, bool is_1d_array);
struct image slice_image(const struct ivy_surface *, enum ivy_format);

/* Part of a buffer as rows of pixels. */
struct image rows_image(struct ivy_resource *, enum ivy_format, uint32_t offset, uint32_t width, uint32_t height);

struct ivy_context;

/* Writes the surface state into the batch and gives its offset. */
uint32_t emit_image(struct ivy_context *, const struct image *, bool written);

/* Likewise for bytes of a buffer object, a multiple of 4, that untyped messages address. */
uint32_t emit_raw_image(struct ivy_context *, struct bo *, uint32_t offset, uint32_t size, bool written);

/* Likewise for part of the batch's state, read as a uniform block. */
uint32_t emit_state_block(struct ivy_context *, uint32_t offset, uint32_t size);

/* A texture whose every texel is (0, 0, 0, 1). */
uint32_t emit_black_image(struct ivy_context *, enum ivy_target, bool integer);

/* W61: multisampled signed integers take no colour mask, so they are drawn as unsigned ones with the same bits. */
static inline bool
needs_unsigned_view(const struct ivy_surface *target, enum ivy_format format)
{
    return target->resource->desc.samples > 1 && format_desc(format)->type == FORMAT_SINT;
}

static inline enum ivy_format
unsigned_format(enum ivy_format format)
{
    return format_array(FORMAT_UINT, format_desc(format)->bits[0], format_desc(format)->channels);
}
