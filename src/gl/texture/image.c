/* Moving pixels into and out of an image's resource. */
#include "gl/texture/image.h"

#include <stdlib.h>

#include "gl/context.h"

void
gl_image_release(struct gl_image *image)
{
    ivy_release(image->resource);
    free(image->blocks);
    *image = (struct gl_image){ 0 };
}

bool
gl_image_wrap(struct gl_image *image, struct ivy_resource *resource, enum ivy_format format, unsigned level,
              unsigned layer)
{
    const struct ivy_resource_desc *desc = ivy_resource_desc(resource);
    struct gl_image wrapped = {
        .storage = format ? format : desc->format,
        .width = minify(desc->width, level),
        .height = minify(desc->height, level),
        .depth = 1,
        .samples = desc->samples > 1 ? desc->samples : 0,
        .fixed_sample_locations = true,
        .is_foreign = true,
        .level = level,
        .layer = layer,
    };

    wrapped.format = gl_format_of_storage(wrapped.storage);
    if (!wrapped.format)
        return false;
    wrapped.internal_format = wrapped.format->name;
    wrapped.resource = ivy_retain(resource);
    gl_image_release(image);
    *image = wrapped;
    return true;
}

struct ivy_surface
gl_image_surface(const struct gl_image *image, unsigned layer)
{
    return (struct ivy_surface){ image->resource, image->storage, image->level, image->layer + layer, 1 };
}

/* In a stand-in with four channels, blending would take the stored alpha for that of luminance or intensity. */
bool
gl_image_can_be_drawn(const struct gl_image *image)
{
    return image->resource && ivy_resource_desc(image->resource)->usage & IVY_USE_RENDER &&
           image->format->base != GL_LUMINANCE && image->format->base != GL_INTENSITY;
}

unsigned
gl_choose_samples(const struct ivy_screen *screen, enum ivy_format storage, unsigned samples)
{
    for (unsigned count = MAX(samples, 2); count <= GL_SAMPLE_LIMIT; count++) {
        if (is_power_of_two(count) && ivy_format_supported(screen, storage, IVY_USE_RENDER, count))
            return count;
    }
    return 0;
}

unsigned
gl_sample_limit(const struct ivy_screen *screen, const struct gl_format *format)
{
    unsigned count = GL_SAMPLE_LIMIT;

    while (count > 1 && !ivy_format_supported(screen, gl_choose_storage(screen, format), IVY_USE_RENDER, count))
        count /= 2;
    return count > 1 ? count : 0;
}

size_t
gl_blocks_size(enum ivy_format format, GLsizei width, GLsizei height, GLsizei depth)
{
    return format_row_bytes(format, width) * format_blocks(format, height) * depth;
}

static struct ivy_box
in_resource(const struct gl_image *image, const struct ivy_box *box)
{
    struct ivy_box moved = *box;
    moved.z += image->layer;
    return moved;
}

bool
gl_image_map(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box, uint32_t flags,
             struct gl_pixels *pixels)
{
    struct ivy_box where = in_resource(image, box);

    gl_pixels_describe_storage(pixels, image->storage);
    pixels->mapping = ivy_map(ctx->pipe, image->resource, image->level, &where, flags);
    if (!pixels->mapping)
        return gl_out_of_memory(ctx);
    pixels->data = pixels->mapping->data;
    pixels->row_stride = pixels->mapping->row_stride;
    pixels->layer_stride = pixels->mapping->layer_stride;
    return true;
}

static bool
load_resolved(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box, struct gl_pixels *pixels)
{
    struct ivy_resource_desc desc = { IVY_TARGET_2D, format_linear(image->storage), box->width, box->height,
                                      .usage = IVY_USE_RENDER };
    struct gl_image resolved = { .storage = desc.format, .resource = ivy_context_create_resource(ctx->pipe, &desc) };
    if (!resolved.resource)
        return gl_out_of_memory(ctx);

    struct ivy_blit blit = {
        gl_image_surface(image, box->z),
        gl_image_surface(&resolved, 0),
        box->x,
        box->y,
        box->x + box->width,
        box->y + box->height,
        0,
        0,
        box->width,
        box->height,
        gl_aspects_of(image->storage),
    };
    blit.src.format = desc.format;
    ivy_blit(ctx->pipe, &blit);

    if (!gl_image_map(ctx, &resolved, &(struct ivy_box){ 0, 0, 0, box->width, box->height, 1 }, IVY_MAP_READ, pixels)) {
        ivy_release(resolved.resource);
        return false;
    }
    pixels->resource = resolved.resource;
    return true;
}

/* Blocks that are being walked beside the pixels that they cover. */
struct blocks {
    const struct format_desc *desc;
    uint8_t *data;
    size_t row_stride, layer_stride;
};

static struct blocks
tight_blocks(enum ivy_format format, const void *data, GLsizei width, GLsizei height)
{
    return (struct blocks){ format_desc(format_linear(format)), (uint8_t *)data, format_row_bytes(format, width),
                            gl_blocks_size(format, width, height, 1) };
}

static uint8_t *
block_at(const struct blocks *blocks, size_t x, size_t y, size_t z)
{
    return blocks->data + z * blocks->layer_stride + y / 4 * blocks->row_stride + x / 4 * blocks->desc->bytes;
}

static uint8_t *
pixel_at(const struct gl_pixels *pixels, ptrdiff_t x, ptrdiff_t y, ptrdiff_t z)
{
    return pixels->data + z * pixels->layer_stride + y * pixels->row_stride + x * pixels->desc.bytes;
}

static void
decode_blocks(const struct gl_pixels *to, const struct blocks *from, struct gl_extent extent)
{
    for (GLsizei z = 0; z < extent.depth; z++) {
        for (GLsizei y = 0; y < extent.height; y += 4) {
            for (GLsizei x = 0; x < extent.width; x += 4) {
                float texels[16][4];
                format_decode_block(from->desc, texels, block_at(from, x, y, z));
                for (GLsizei row = 0; row < MIN(4, extent.height - y); row++)
                    format_pack(&to->desc, pixel_at(to, x, y + row, z), texels[4 * row], MIN(4, extent.width - x));
            }
        }
    }
}

/* `from` holds RGBA floats. A block that overhangs repeats the edge. */
static void
encode_blocks(const struct blocks *to, const struct gl_pixels *from, struct gl_extent extent)
{
    for (GLsizei z = 0; z < extent.depth; z++) {
        for (GLsizei y = 0; y < extent.height; y += 4) {
            for (GLsizei x = 0; x < extent.width; x += 4) {
                float texels[16][4];
                for (GLsizei i = 0; i < 16; i++) {
                    GLsizei column = MIN(x + i % 4, extent.width - 1), row = MIN(y + i / 4, extent.height - 1);
                    memcpy(texels[i], pixel_at(from, column, row, z), sizeof texels[i]);
                }
                format_encode_block(to->desc, block_at(to, x, y, z), texels);
            }
        }
    }
}

bool
gl_image_load(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box, struct gl_pixels *pixels)
{
    if (image->samples)
        return load_resolved(ctx, image, box, pixels);
    if (!format_is_compressed(image->storage))
        return gl_image_map(ctx, image, box, IVY_MAP_READ, pixels);

    struct gl_pixels mapped;
    if (!gl_image_map(ctx, image, box, IVY_MAP_READ, &mapped))
        return false;

    struct blocks blocks = { &mapped.desc, mapped.data, mapped.row_stride, mapped.layer_stride };
    bool allocated = gl_pixels_allocate(ctx, pixels, IVY_FORMAT_R32G32B32A32_FLOAT, gl_box_extent(box));
    if (allocated)
        decode_blocks(pixels, &blocks, gl_box_extent(box));
    gl_pixels_close(ctx, &mapped);
    return allocated;
}

static void
write_box(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box, const void *data,
          size_t row_stride, size_t layer_stride)
{
    struct ivy_box where = in_resource(image, box);

    if (!ivy_write(ctx->pipe, image->resource, image->level, &where, data, row_stride, layer_stride))
        gl_out_of_memory(ctx);
}

static struct ivy_box
covering_blocks(const struct gl_image *image, const struct ivy_box *box)
{
    int32_t x = box->x & ~3, right = MIN(ALIGN_UP(box->x + box->width, 4), image->width);
    int32_t y = box->y & ~3, top = MIN(ALIGN_UP(box->y + box->height, 4), image->height);

    return (struct ivy_box){ x, y, box->z, right - x, top - y, box->depth };
}

/* A copy that was clipped may cover parts of blocks, whose other texels stay. */
static void
store_encoded(struct gl_context *ctx, struct gl_image *image, const struct ivy_box *box, const struct gl_pixels *pixels,
              unsigned steps)
{
    struct ivy_box whole = covering_blocks(image, box);
    struct gl_pixels floats;
    if (memcmp(&whole, box, sizeof whole) != 0
            ? !gl_image_load(ctx, image, &whole, &floats)
            : !gl_pixels_allocate(ctx, &floats, IVY_FORMAT_R32G32B32A32_FLOAT, gl_box_extent(box)))
        return;

    void *memory = gl_calloc(ctx, 1, gl_blocks_size(image->storage, whole.width, whole.height, whole.depth));
    if (memory) {
        struct blocks blocks = tight_blocks(image->storage, memory, whole.width, whole.height);
        struct gl_pixels part = floats;
        gl_pixels_skip(&part, box->x - whole.x, box->y - whole.y, 0);
        gl_convert_pixels(ctx, &part, pixels, gl_box_extent(box), steps, gl_base_swizzle(image->format->base));
        encode_blocks(&blocks, &floats, gl_box_extent(&whole));
        write_box(ctx, image, &whole, memory, blocks.row_stride, blocks.layer_stride);
        free(memory);
    }
    gl_pixels_close(ctx, &floats);
}

void
gl_image_store(struct gl_context *ctx, struct gl_image *image, const struct ivy_box *box,
               const struct gl_pixels *pixels, unsigned steps)
{
    const uint8_t *swizzle = gl_base_swizzle(image->format->base);
    struct gl_pixels stored;

    if (format_is_compressed(image->storage)) {
        store_encoded(ctx, image, box, pixels, steps);
        return;
    }

    steps |= format_has_depth(image->storage) ? GL_STEP_CLAMP : 0;
    gl_pixels_describe_storage(&stored, image->storage);
    if (pixels->row_stride > 0 && gl_conversion_is_copy(ctx, &stored, pixels, steps, swizzle)) {
        write_box(ctx, image, box, pixels->data, pixels->row_stride, pixels->layer_stride);
        return;
    }

    uint32_t old_contents = stored.aspects & ~pixels->aspects ? IVY_MAP_READ : IVY_MAP_DISCARD_RANGE;
    if (gl_image_map(ctx, image, box, IVY_MAP_WRITE | old_contents, &stored)) {
        gl_convert_pixels(ctx, &stored, pixels, gl_box_extent(box), steps, swizzle);
        gl_pixels_close(ctx, &stored);
    }
}

/* Keeps the blocks of a decoded image for glGetCompressedTexImage. */
static void
keep_blocks(struct gl_context *ctx, struct gl_image *image, const struct ivy_box *box, const struct blocks *from)
{
    enum ivy_format format = image->format->ideal;

    if (!image->blocks)
        image->blocks = gl_calloc(ctx, 1, gl_blocks_size(format, image->width, image->height, image->depth));

    struct blocks kept = tight_blocks(format, image->blocks, image->width, image->height);
    for (GLsizei z = 0; kept.data && z < box->depth; z++) {
        for (GLsizei y = 0; y < box->height; y += 4)
            memcpy(block_at(&kept, box->x, box->y + y, box->z + z), block_at(from, 0, y, z), from->row_stride);
    }
}

void
gl_image_store_blocks(struct gl_context *ctx, struct gl_image *image, const struct ivy_box *box, const void *data)
{
    struct blocks blocks = tight_blocks(image->format->ideal, data, box->width, box->height);
    struct gl_pixels stored;

    if (format_is_compressed(image->storage)) {
        write_box(ctx, image, box, data, blocks.row_stride, blocks.layer_stride);
    } else if (gl_image_map(ctx, image, box, IVY_MAP_WRITE | IVY_MAP_DISCARD_RANGE, &stored)) {
        decode_blocks(&stored, &blocks, gl_box_extent(box));
        gl_pixels_close(ctx, &stored);
        if (ctx->api != GL_API_ES)
            keep_blocks(ctx, image, box, &blocks);
    }
}

void
gl_image_load_blocks(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box, void *data)
{
    struct blocks to = tight_blocks(image->format->ideal, data, box->width, box->height);
    struct blocks from = tight_blocks(image->format->ideal, image->blocks, image->width, image->height);
    struct gl_pixels mapped = { 0 };

    if (image->blocks)
        from.data = block_at(&from, box->x, box->y, box->z);
    else if (format_is_compressed(image->storage) && gl_image_map(ctx, image, box, IVY_MAP_READ, &mapped))
        from = (struct blocks){ to.desc, mapped.data, mapped.row_stride, mapped.layer_stride };
    for (GLsizei z = 0; from.data && z < box->depth; z++) {
        for (GLsizei y = 0; y < box->height; y += 4)
            memcpy(block_at(&to, 0, y, z), block_at(&from, 0, y, z), to.row_stride);
    }
    gl_pixels_close(ctx, &mapped);
}
