/* Surface layout. */
#include "hw/layout.h"

/* The size of level 0 in samples. */
static struct hw_point
physical_size(const struct hw_shape *shape)
{
    if (!shape->interleaved || shape->samples <= 1)
        return (struct hw_point){ shape->width, shape->height };
    return (struct hw_point){ ALIGN_UP(shape->width, 2) * (shape->samples / 2), ALIGN_UP(shape->height, 2) * 2 };
}

static struct hw_point
level_extent(const struct hw_shape *shape, unsigned level)
{
    struct hw_point size = physical_size(shape);

    return (struct hw_point){ ALIGN_UP(minify(size.x, level), shape->align_x) / shape->block_width,
                              ALIGN_UP(minify(size.y, level), shape->align_y) / shape->block_height };
}

/* Levels stack downward, and level n has 2^n slices in a row. */
static void
place_slices(struct hw_layout *layout)
{
    for (unsigned level = 0; level < layout->shape.levels; level++) {
        uint32_t slices = minify(layout->shape.depth, level);

        layout->origin[level] = (struct hw_point){ 0, layout->total.y };
        layout->total.x = MAX(layout->total.x, MIN(slices, BIT(level)) * layout->extent[level].x);
        layout->total.y += DIV_ROUND_UP(slices, BIT(level)) * layout->extent[level].y;
    }
}

/* Level 1 is under level 0, level 2 beside it, and the rest under that. */
static void
place_layers(struct hw_layout *layout)
{
    const struct hw_shape *shape = &layout->shape;
    uint32_t layers = shape->depth * (shape->interleaved ? 1 : MAX(shape->samples, 1));
    struct hw_point at = { 0, 0 };

    for (unsigned level = 0; level < shape->levels; level++) {
        layout->origin[level] = at;
        layout->total.x = MAX(layout->total.x, at.x + layout->extent[level].x);
        layout->total.y = MAX(layout->total.y, at.y + layout->extent[level].y);
        if (level == 1)
            at.x += layout->extent[level].x;
        else
            at.y += layout->extent[level].y;
    }
    layout->layer_rows = layout->extent[0].y;
    if (!shape->compact_layers)
        layout->layer_rows += level_extent(shape, 1).y + 12 * shape->align_y / shape->block_height;
    layout->total.y += (layers - 1) * layout->layer_rows;
}

void
hw_layout_init(struct hw_layout *layout, const struct hw_shape *shape)
{
    *layout = (struct hw_layout){ .shape = *shape };
    layout->shape.levels = CLAMP(shape->levels, 1, HW_MAX_LEVELS);
    for (unsigned level = 0; level < layout->shape.levels; level++)
        layout->extent[level] = level_extent(shape, level);
    if (shape->is_3d)
        place_slices(layout);
    else
        place_layers(layout);
    layout->pitch = ALIGN_UP(layout->total.x * shape->block_bytes, MAX(hw_tile_width(shape->tiling), 64));
}

uint64_t
hw_layout_bytes(const struct hw_layout *layout)
{
    return (uint64_t)layout->pitch * ALIGN_UP(layout->total.y, hw_tile_height(layout->shape.tiling));
}

void
hw_hiz_layout(struct hw_layout *hiz, const struct hw_shape *depth)
{
    struct hw_shape shape = *depth;

    shape.block_bytes = 16;
    shape.block_width = 8;
    shape.block_height = 4;
    shape.align_x = 16;
    shape.align_y = 8;
    hw_layout_init(hiz, &shape);

    /* In memory a block is 8 bytes by 2 rows, so the image is twice as high as its blocks. */
    hiz->pitch = ALIGN_UP(hiz->total.x * 8, hw_tile_width(HW_TILING_Y));
    hiz->total.y *= 2;
}

void
hw_mcs_layout(struct hw_layout *mcs, const struct hw_shape *color)
{
    struct hw_shape shape = *color;

    shape.samples = shape.levels = 1;
    shape.tiling = HW_TILING_Y;
    shape.block_bytes = color->samples == 8 ? 4 : 1;
    if (color->samples <= 1) {
        struct hw_point block = hw_fast_clear_block(color->tiling, color->block_bytes);

        /* A tile holds 128 x 256 bits. */
        shape.width = DIV_ROUND_UP(color->width, block.x);
        shape.height = DIV_ROUND_UP(color->height, block.y * 8);
    }
    hw_layout_init(mcs, &shape);
}

struct hw_point
hw_fast_clear_scale(enum hw_tiling tiling, unsigned pixel_bytes, unsigned samples)
{
    if (samples > 1)
        return (struct hw_point){ samples == 8 ? 2 : 8, 2 };

    struct hw_point block = hw_fast_clear_block(tiling, pixel_bytes);
    return (struct hw_point){ block.x * 8, block.y * 16 };
}

struct hw_point
hw_resolve_scale(enum hw_tiling tiling, unsigned pixel_bytes)
{
    struct hw_point block = hw_fast_clear_block(tiling, pixel_bytes);

    return (struct hw_point){ block.x / 2, block.y / 2 };
}
