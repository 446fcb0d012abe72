/* Pixels that the CPU can address, whether the application's or a mapped image's, and the one conversion between
 * them that every upload, read-back and copy on the CPU goes through. */
#pragma once

#include "gl/api.h"
#include "ivy/pipe.h"
#include "util/format.h"

struct gl_pixels {
    struct format_desc desc; /* of the colour or the depth; `bytes` covers the whole pixel */
    unsigned aspects;        /* enum ivy_aspect */
    GLenum index_type;       /* of stencil or colour indices, else 0 */
    uint8_t index_offset;    /* within the pixel */
    uint8_t word_size;       /* of the application's type */
    uint8_t first_bit;       /* for GL_BITMAP, which has no bytes per pixel */
    bool swap_bytes, lsb_first;

    uint8_t *data; /* NULL if the application gave none */
    ptrdiff_t row_stride, layer_stride;

    /* What gl_pixels_close() ends. */
    struct ivy_mapping *mapping;
    struct ivy_resource *resource;
    void *memory;
};

struct gl_extent {
    GLsizei width, height, depth;
};

static inline struct gl_extent
gl_box_extent(const struct ivy_box *box)
{
    return (struct gl_extent){ box->width, box->height, box->depth };
}

static inline struct gl_extent
gl_extent_in_blocks(enum ivy_format format, struct gl_extent extent)
{
    return (struct gl_extent){ format_blocks(format, extent.width), format_block_rows(format, extent.height),
                               extent.depth };
}

/* The error that a format and type deserve, or GL_NO_ERROR after describing them in `pixels`. */
GLenum gl_pixels_describe(const struct gl_context *ctx, struct gl_pixels *pixels, GLenum format, GLenum type);

/* The same, raising the error. */
bool gl_pixels_check(struct gl_context *ctx, struct gl_pixels *pixels, GLenum format, GLenum type);

void gl_pixels_describe_storage(struct gl_pixels *pixels, enum ivy_format format);

/* The format and type that spell a colour format exactly; false if none do. */
bool gl_pixels_name(const struct gl_context *ctx, enum ivy_format storage, GLenum *format, GLenum *type);

static inline unsigned
gl_aspects_of(enum ivy_format format)
{
    unsigned aspects =
        (format_has_depth(format) ? IVY_ASPECT_DEPTH : 0) | (format_has_stencil(format) ? IVY_ASPECT_STENCIL : 0);
    return aspects ? aspects : IVY_ASPECT_COLOR;
}

/* Tightly packed, zeroed memory. False after raising GL_OUT_OF_MEMORY. */
bool gl_pixels_allocate(struct gl_context *ctx, struct gl_pixels *pixels, enum ivy_format format,
                        struct gl_extent extent);

/* Locate described pixels in the application's memory or the bound pixel buffer, by the storage modes. Those for
 * images apply when `dimensions` is 3. `room` is the size of the application's memory. False after raising an error. */
bool gl_open_unpack(struct gl_context *ctx, struct gl_pixels *pixels, unsigned dimensions, struct gl_extent extent,
                    const void *pointer);
bool gl_open_pack(struct gl_context *ctx, struct gl_pixels *pixels, unsigned dimensions, struct gl_extent extent,
                  void *pointer, size_t room);

/* The same for compressed texels. The result's "pixels" are blocks. */
bool gl_open_blocks(struct gl_context *ctx, struct gl_pixels *blocks, bool pack, unsigned dimensions,
                    enum ivy_format format, struct gl_extent extent, const void *pointer, size_t room);

/* The same for plain bytes, to which no storage mode applies. */
bool gl_open_bytes(struct gl_context *ctx, struct gl_pixels *pixels, bool pack, size_t size, const void *pointer,
                   size_t room);

void gl_pixels_close(struct gl_context *ctx, struct gl_pixels *pixels);

/* Fills memory with one or more whole copies of a pattern. */
void gl_repeat_bytes(void *out, size_t size, const void *pattern, size_t pattern_size);

/* Moves the first pixel. */
void gl_pixels_skip(struct gl_pixels *pixels, ptrdiff_t x, ptrdiff_t y, ptrdiff_t z);

/* Turns them upside down. */
void gl_pixels_flip(struct gl_pixels *pixels, GLsizei height);

static inline bool
gl_pixels_are_integers(const struct gl_pixels *pixels)
{
    return pixels->aspects == IVY_ASPECT_COLOR && !pixels->index_type &&
           (pixels->desc.type == FORMAT_UINT || pixels->desc.type == FORMAT_SINT);
}

enum gl_conversion_step {
    GL_STEP_TRANSFER = 1 << 0, /* scale, bias, shift and maps */
    GL_STEP_CLAMP = 1 << 1,    /* colours and depths, to [0, 1] */
    GL_STEP_SUM = 1 << 2,      /* luminance is red + green + blue */
};

/* Converts the aspects that both have. `swizzle` (may be NULL) applies to colours, after the transfer. */
void gl_convert_pixels(const struct gl_context *ctx, const struct gl_pixels *to, const struct gl_pixels *from,
                       struct gl_extent extent, unsigned steps, const uint8_t *swizzle);

/* One row's stencil or colour indices, as they are stored. */
void gl_load_indices(const struct gl_pixels *pixels, uint32_t *indices, unsigned count);
void gl_store_indices(const struct gl_pixels *pixels, const uint32_t *indices, unsigned count);

/* Whether that conversion would copy the bytes as they are. */
bool gl_conversion_is_copy(const struct gl_context *ctx, const struct gl_pixels *to, const struct gl_pixels *from,
                           unsigned steps, const uint8_t *swizzle);

/* For display lists: the application's pixels in memory from malloc, to be read again with an alignment of 1 and no
 * other storage mode. NULL if there are none, if the arguments are bad (no error is raised for those), or after
 * raising an error. */
void *gl_copy_client_pixels(struct gl_context *ctx, unsigned dimensions, struct gl_extent extent, GLenum format,
                            GLenum type, const void *pointer);
void *gl_copy_client_bytes(struct gl_context *ctx, size_t size, const void *pointer);

/* --- Pixel transfer --- */

/* The aspects that the transfer modes change. */
unsigned gl_transfer_aspects(const struct gl_context *ctx);

void gl_transfer_colors(const struct gl_context *ctx, union format_rgba *colors, unsigned count);
void gl_transfer_depths(const struct gl_context *ctx, float *depths, unsigned count);
void gl_transfer_stencils(const struct gl_context *ctx, uint32_t *indices, unsigned count);
void gl_colors_of_indices(const struct gl_context *ctx, union format_rgba *colors, const uint32_t *indices,
                          unsigned count);

/* --- For the context --- */

void gl_pixel_init(struct gl_context *ctx);
