/* Compressed images. One whose format the chip lacks is decoded on the way in, and its blocks are kept beside it. */
#include "gl/context.h"
#include "gl/texture/image.h"

size_t
gl_blocks_size(enum ivy_format format, GLsizei width, GLsizei height, GLsizei depth)
{
    return format_row_bytes(format, width) * format_block_rows(format, height) * depth;
}

static uint8_t *
pixel_at(const struct gl_pixels *pixels, ptrdiff_t x, ptrdiff_t y, ptrdiff_t z)
{
    return pixels->data + z * pixels->layer_stride + y * pixels->row_stride + x * pixels->desc.bytes;
}

void
gl_copy_blocks(const struct gl_pixels *to, const struct gl_pixels *from, struct gl_extent blocks)
{
    for (GLsizei z = 0; z < blocks.depth; z++) {
        for (GLsizei y = 0; y < blocks.height; y++)
            memmove(pixel_at(to, 0, y, z), pixel_at(from, 0, y, z), (size_t)blocks.width * from->desc.bytes);
    }
}

/* sRGB values stay encoded. */
static void
decode_blocks(const struct gl_pixels *to, const struct gl_pixels *from, enum ivy_format format, struct gl_extent extent)
{
    const struct format_desc *desc = format_desc(format);
    GLsizei width = desc->block_width, height = desc->block_height;

    for (GLsizei z = 0; z < extent.depth; z++) {
        for (GLsizei y = 0; y < extent.height; y += height) {
            for (GLsizei x = 0; x < extent.width; x += width) {
                float texels[FORMAT_MOST_BLOCK_TEXELS][4];

                format_decode_block_keeping_srgb(desc, texels, pixel_at(from, x / width, y / height, z));
                for (GLsizei row = 0; row < MIN(height, extent.height - y); row++)
                    format_pack(&to->desc, pixel_at(to, x, y + row, z), texels[width * row],
                                MIN(width, extent.width - x));
            }
        }
    }
}

/* `from` holds RGBA floats. A block that overhangs repeats the edge. */
static void
encode_blocks(const struct gl_pixels *to, const struct gl_pixels *from, struct gl_extent extent)
{
    GLsizei width = to->desc.block_width, height = to->desc.block_height;

    for (GLsizei z = 0; z < extent.depth; z++) {
        for (GLsizei y = 0; y < extent.height; y += height) {
            for (GLsizei x = 0; x < extent.width; x += width) {
                float texels[FORMAT_MOST_BLOCK_TEXELS][4];

                for (GLsizei i = 0; i < width * height; i++) {
                    GLsizei column = MIN(x + i % width, extent.width - 1), row = MIN(y + i / width, extent.height - 1);

                    memcpy(texels[i], pixel_at(from, column, row, z), sizeof texels[i]);
                }
                format_encode_block(&to->desc, pixel_at(to, x / width, y / height, z), texels);
            }
        }
    }
}

bool
gl_image_keep_blocks(struct gl_context *ctx, struct gl_image *image)
{
    if (!image->blocks)
        image->blocks =
            gl_calloc(ctx, 1, gl_blocks_size(image->format->ideal, image->width, image->height, image->depth));
    return image->blocks;
}

bool
gl_image_load_blocks(struct gl_context *ctx, struct gl_image *image, const struct ivy_box *box,
                     struct gl_pixels *blocks)
{
    enum ivy_format format = image->format->ideal;

    if (!gl_image_is_decoded(image))
        return gl_image_map(ctx, image, box, IVY_MAP_READ, blocks);
    if (!gl_image_keep_blocks(ctx, image))
        return false;
    gl_pixels_describe_storage(blocks, format);
    blocks->data = image->blocks;
    blocks->row_stride = (ptrdiff_t)format_row_bytes(format, image->width);
    blocks->layer_stride = (ptrdiff_t)gl_blocks_size(format, image->width, image->height, 1);
    gl_pixels_skip(blocks, box->x / blocks->desc.block_width, box->y / blocks->desc.block_height, box->z);
    return true;
}

void
gl_image_store_blocks(struct gl_context *ctx, struct gl_image *image, const struct ivy_box *box,
                      const struct gl_pixels *blocks)
{
    struct gl_pixels kept, stored;

    if (!gl_image_is_decoded(image)) {
        gl_image_write(ctx, image, box, blocks);
    } else if (gl_image_load_blocks(ctx, image, box, &kept) &&
               gl_image_map(ctx, image, box, IVY_MAP_WRITE | IVY_MAP_DISCARD_RANGE, &stored)) {
        gl_slow_path(ctx, "the CPU decodes %s, which the chip lacks", gl_enum_name(image->format->name));
        gl_copy_blocks(&kept, blocks, gl_extent_in_blocks(image->format->ideal, gl_box_extent(box)));
        decode_blocks(&stored, &kept, image->format->ideal, gl_box_extent(box));
        gl_pixels_close(ctx, &stored);
    }
}

static struct ivy_box
covering_blocks(const struct gl_image *image, const struct ivy_box *box)
{
    const struct format_desc *desc = format_desc(image->format->ideal);
    int32_t width = desc->block_width, height = desc->block_height;
    int32_t x = box->x / width * width, right = MIN(DIV_ROUND_UP(box->x + box->width, width) * width, image->width);
    int32_t y = box->y / height * height, top = MIN(DIV_ROUND_UP(box->y + box->height, height) * height, image->height);

    return (struct ivy_box){ x, y, box->z, right - x, top - y, box->depth };
}

bool
gl_image_decode(struct gl_context *ctx, const struct gl_image *image, const struct ivy_box *box,
                struct gl_pixels *pixels)
{
    struct ivy_box whole = covering_blocks(image, box);
    struct gl_image copy = *image;
    struct gl_pixels blocks;

    if (!gl_image_load_blocks(ctx, &copy, &whole, &blocks))
        return false;

    bool allocated = gl_pixels_allocate(ctx, pixels, IVY_FORMAT_R32G32B32A32_FLOAT, gl_box_extent(&whole));

    if (allocated) {
        decode_blocks(pixels, &blocks, image->format->ideal, gl_box_extent(&whole));
        gl_pixels_skip(pixels, box->x - whole.x, box->y - whole.y, 0);
    }
    gl_pixels_close(ctx, &blocks);
    return allocated;
}

/* A copy that was clipped may cover parts of blocks, whose other texels stay. */
void
gl_image_encode(struct gl_context *ctx, struct gl_image *image, const struct ivy_box *box,
                const struct gl_pixels *pixels, unsigned steps)
{
    struct ivy_box whole = covering_blocks(image, box);
    struct gl_extent size = gl_box_extent(&whole);
    struct gl_pixels floats, blocks;

    if (gl_image_is_decoded(image) && !gl_image_keep_blocks(ctx, image))
        return;
    if (memcmp(&whole, box, sizeof whole) != 0 ? !gl_image_decode(ctx, image, &whole, &floats)
                                               : !gl_pixels_allocate(ctx, &floats, IVY_FORMAT_R32G32B32A32_FLOAT, size))
        return;
    if (gl_pixels_allocate(ctx, &blocks, image->format->ideal, gl_extent_in_blocks(image->format->ideal, size))) {
        struct gl_pixels part = floats;

        gl_pixels_skip(&part, box->x - whole.x, box->y - whole.y, 0);
        gl_convert_pixels(ctx, &part, pixels, gl_box_extent(box), steps, gl_base_swizzle(image->format->base));
        encode_blocks(&blocks, &floats, size);
        gl_image_store_blocks(ctx, image, &whole, &blocks);
        gl_pixels_close(ctx, &blocks);
    }
    gl_pixels_close(ctx, &floats);
}
