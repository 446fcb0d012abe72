/* Finding the application's pixels, in its memory or in a pixel buffer, by the storage modes. */
#include <stdlib.h>

#include "gl/context.h"
#include "gl/pixel/pixels.h"

static bool
open_range(struct gl_context *ctx, struct gl_pixels *pixels, bool pack, size_t size, const void *pointer, size_t room)
{
    struct gl_buffer *buffer = ctx->buffer.bound[pack ? GL_BUFFER_SLOT_PIXEL_PACK : GL_BUFFER_SLOT_PIXEL_UNPACK];
    size_t offset = (uintptr_t)pointer;

    if (!buffer) {
        pixels->data = size ? (uint8_t *)pointer : NULL;
        return size <= room || gl_error(ctx, GL_INVALID_OPERATION, "the pixels need %zu bytes, not %zu", size, room);
    }
    if (gl_buffer_is_mapped(buffer))
        return gl_error(ctx, GL_INVALID_OPERATION, "the pixel buffer is mapped");
    if (pixels->word_size && offset % pixels->word_size)
        return gl_error(ctx, GL_INVALID_OPERATION, "the offset is not a multiple of the type's size");
    if (!size)
        return true;
    if (offset > (size_t)buffer->size || size > buffer->size - offset)
        return gl_error(ctx, GL_INVALID_OPERATION, "the pixels reach past the end of the pixel buffer");

    pixels->mapping = gl_buffer_map(ctx, buffer, offset, size, IVY_MAP_READ | (pack ? IVY_MAP_WRITE : 0));
    pixels->data = pixels->mapping ? pixels->mapping->data : NULL;
    return pixels->mapping;
}

static uint64_t
row_bytes(const struct gl_pixels *pixels, uint64_t width)
{
    return pixels->index_type == GL_BITMAP ? DIV_ROUND_UP(width, 8) : width * pixels->desc.bytes;
}

static bool
open_image(struct gl_context *ctx, struct gl_pixels *pixels, bool pack, unsigned dimensions, struct gl_extent extent,
           const void *pointer, size_t room)
{
    const struct gl_packing *modes = pack ? &ctx->pixel.pack : &ctx->pixel.unpack;
    GLint skip_images = dimensions == 3 ? modes->skip_images : 0;
    GLint rows = dimensions == 3 && modes->image_height ? modes->image_height : extent.height;
    uint64_t length = row_bytes(pixels, modes->row_length ? modes->row_length : extent.width);
    uint64_t stride = ALIGN_UP(length, modes->alignment);

    /* In doubles, which cannot overflow, and are exact for anything that fits in memory. */
    double last_row = ((double)skip_images + extent.depth - 1) * rows + modes->skip_rows + extent.height - 1;
    double size = last_row * (double)stride + (double)row_bytes(pixels, (uint64_t)modes->skip_pixels + extent.width);
    if (!extent.width || !extent.height || !extent.depth)
        return open_range(ctx, pixels, pack, 0, pointer, room);
    if (MAX(size, (double)stride * rows) >= (double)PTRDIFF_MAX)
        return gl_error(ctx, GL_INVALID_OPERATION, "the storage modes describe more than all of memory");
    if (!open_range(ctx, pixels, pack, (size_t)size, pointer, room))
        return false;

    pixels->row_stride = (ptrdiff_t)stride;
    pixels->layer_stride = pixels->row_stride * rows;
    pixels->swap_bytes = modes->swap_bytes && pixels->word_size > 1;
    pixels->lsb_first = modes->lsb_first;
    gl_pixels_skip(pixels, modes->skip_pixels, modes->skip_rows, skip_images);
    return true;
}

bool
gl_open_unpack(struct gl_context *ctx, struct gl_pixels *pixels, unsigned dimensions, struct gl_extent extent,
               const void *pointer)
{
    return open_image(ctx, pixels, false, dimensions, extent, pointer, SIZE_MAX);
}

bool
gl_open_pack(struct gl_context *ctx, struct gl_pixels *pixels, unsigned dimensions, struct gl_extent extent,
             void *pointer, size_t room)
{
    return open_image(ctx, pixels, true, dimensions, extent, pointer, room);
}

bool
gl_open_bytes(struct gl_context *ctx, struct gl_pixels *pixels, bool pack, size_t size, const void *pointer,
              size_t room)
{
    *pixels = (struct gl_pixels){ 0 };
    return open_range(ctx, pixels, pack, size, pointer, room);
}

static bool
allocate(struct gl_context *ctx, struct gl_pixels *pixels, struct gl_extent extent)
{
    pixels->row_stride = (ptrdiff_t)row_bytes(pixels, extent.width);
    pixels->layer_stride = pixels->row_stride * extent.height;
    pixels->data = pixels->memory = gl_calloc(ctx, (size_t)extent.height * extent.depth, pixels->row_stride);
    return pixels->data;
}

bool
gl_pixels_allocate(struct gl_context *ctx, struct gl_pixels *pixels, enum ivy_format format, struct gl_extent extent)
{
    gl_pixels_describe_storage(pixels, format);
    return allocate(ctx, pixels, extent);
}

void
gl_pixels_close(struct gl_context *ctx, struct gl_pixels *pixels)
{
    if (pixels->mapping)
        ivy_unmap(ctx->pipe, pixels->mapping);
    ivy_release(pixels->resource);
    free(pixels->memory);
}

void
gl_pixels_skip(struct gl_pixels *pixels, ptrdiff_t x, ptrdiff_t y, ptrdiff_t z)
{
    if (!pixels->data)
        return;
    pixels->data += x * pixels->desc.bytes + y * pixels->row_stride + z * pixels->layer_stride;
    if (pixels->index_type == GL_BITMAP) {
        pixels->data += (pixels->first_bit + x) / 8;
        pixels->first_bit = (pixels->first_bit + x) % 8;
    }
}

void
gl_pixels_flip(struct gl_pixels *pixels, GLsizei height)
{
    gl_pixels_skip(pixels, 0, height - 1, 0);
    pixels->row_stride = -pixels->row_stride;
}

void *
gl_copy_client_pixels(struct gl_context *ctx, unsigned dimensions, struct gl_extent extent, GLenum format, GLenum type,
                      const void *pointer)
{
    struct gl_pixels from;

    if (extent.width <= 0 || extent.height <= 0 || extent.depth <= 0 || gl_pixels_describe(ctx, &from, format, type))
        return NULL;

    struct gl_pixels copy = from;
    if (!gl_open_unpack(ctx, &from, dimensions, extent, pointer))
        return NULL;
    if (from.data && allocate(ctx, &copy, extent))
        gl_convert_pixels(ctx, &copy, &from, extent, 0, NULL);
    gl_pixels_close(ctx, &from);
    return copy.memory;
}

void *
gl_copy_client_bytes(struct gl_context *ctx, size_t size, const void *pointer)
{
    struct gl_pixels from;

    if (!gl_open_bytes(ctx, &from, false, size, pointer, SIZE_MAX))
        return NULL;

    void *copy = from.data ? gl_calloc(ctx, 1, size) : NULL;
    if (copy)
        memcpy(copy, from.data, size);
    gl_pixels_close(ctx, &from);
    return copy;
}
