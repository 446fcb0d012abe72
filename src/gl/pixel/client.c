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
open_image(struct gl_context *ctx, struct gl_pixels *pixels, bool pack, const struct gl_packing *modes,
           unsigned dimensions, struct gl_extent extent, const void *pointer, size_t room)
{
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
    return open_image(ctx, pixels, false, &ctx->pixel.unpack, dimensions, extent, pointer, SIZE_MAX);
}

bool
gl_open_pack(struct gl_context *ctx, struct gl_pixels *pixels, unsigned dimensions, struct gl_extent extent,
             void *pointer, size_t room)
{
    return open_image(ctx, pixels, true, &ctx->pixel.pack, dimensions, extent, pointer, room);
}

/* OpenGL 4.6, section 8.7: the modes apply along each axis for which the application has described the blocks. */
static struct gl_packing
modes_in_blocks(const struct gl_packing *modes, const struct format_desc *desc, unsigned dimensions)
{
    struct gl_packing result = { .alignment = 1 };

    if (modes->block_bytes && modes->block_width) {
        result.row_length = (GLint)DIV_ROUND_UP((int64_t)modes->row_length, desc->block_width);
        result.skip_pixels = modes->skip_pixels / desc->block_width;
    }
    if (modes->block_bytes && modes->block_height && dimensions > 1) {
        result.image_height = (GLint)DIV_ROUND_UP((int64_t)modes->image_height, desc->block_height);
        result.skip_rows = modes->skip_rows / desc->block_height;
    }
    result.skip_images = modes->block_bytes && modes->block_depth ? modes->skip_images : 0;
    return result;
}

static bool
skips_whole_blocks(GLint skip, GLint block)
{
    return !block || skip % block == 0;
}

bool
gl_open_blocks(struct gl_context *ctx, struct gl_pixels *blocks, bool pack, unsigned dimensions, enum ivy_format format,
               struct gl_extent extent, const void *pointer, size_t room)
{
    const struct gl_packing *modes = pack ? &ctx->pixel.pack : &ctx->pixel.unpack;
    struct gl_packing scaled = modes_in_blocks(modes, format_desc(format), dimensions);

    if (modes->block_bytes && (!skips_whole_blocks(modes->skip_pixels, modes->block_width) ||
                               (dimensions > 1 && !skips_whole_blocks(modes->skip_rows, modes->block_height)) ||
                               (dimensions > 2 && !skips_whole_blocks(modes->skip_images, modes->block_depth))))
        return gl_error(ctx, GL_INVALID_OPERATION, "the storage modes skip part of a block");
    gl_pixels_describe_storage(blocks, format);
    return open_image(ctx, blocks, pack, &scaled, dimensions, gl_extent_in_blocks(format, extent), pointer, room);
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

void
gl_repeat_bytes(void *out, size_t size, const void *pattern, size_t pattern_size)
{
    memcpy(out, pattern, pattern_size);
    for (size_t done = pattern_size; done < size; done *= 2)
        memcpy((char *)out + done, out, MIN(done, size - done));
}
