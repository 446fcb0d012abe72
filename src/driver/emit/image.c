/* Surface states. */
#include "driver/emit/image.h"

#include "driver/context.h"

enum { MAX_BUFFER_ELEMENTS = 1 << 27, MAX_RAW_BYTES = 1 << 30 };

static const uint8_t surface_types[] = {
    [IVY_TARGET_BUFFER] = HW_SURFACE_BUFFER, [IVY_TARGET_1D] = HW_SURFACE_1D,
    [IVY_TARGET_2D] = HW_SURFACE_2D,         [IVY_TARGET_3D] = HW_SURFACE_3D,
    [IVY_TARGET_CUBE] = HW_SURFACE_CUBE,     [IVY_TARGET_1D_ARRAY] = HW_SURFACE_1D,
    [IVY_TARGET_2D_ARRAY] = HW_SURFACE_2D,   [IVY_TARGET_CUBE_ARRAY] = HW_SURFACE_CUBE,
};

static struct image
pack_image(struct ivy_resource *resource, enum ivy_format format, struct hw_surface_state *state)
{
    struct image image = { resource };

    state->format = hw_formats[format].number;
    state->mocs = HW_MOCS_L3;
    hw_pack_surface_state(image.words, state);
    return image;
}

/* A 3D surface, or else a 2D array: the other targets are laid out as one. */
static struct hw_surface_state
whole_surface(const struct ivy_resource *resource)
{
    const struct hw_shape *shape = &resource->layout.shape;

    return (struct hw_surface_state){
        .type = shape->is_3d ? HW_SURFACE_3D : HW_SURFACE_2D,
        .array = !shape->is_3d,
        .valign_4 = true,
        .halign_8 = shape->align_x == 8,
        .tiled = shape->tiling != HW_TILING_LINEAR,
        .y_major = shape->tiling >= HW_TILING_Y,
        .compact_layers = shape->compact_layers,
        .address = resource->offset,
        .width = shape->width,
        .height = shape->height,
        .depth = shape->depth,
        .pitch = resource->layout.pitch,
        .interleaved = shape->interleaved && shape->samples > 1,
        .samples_log2 = log2_floor(shape->samples),
    };
}

struct image
texture_image(struct ivy_resource *resource, enum ivy_format format, const struct ivy_view_desc *part)
{
    struct hw_surface_state state = whole_surface(resource);

    state.type = surface_types[part->target];
    if (resource->desc.samples > 1) {
        state.depth = part->first_layer + part->layers;
    } else if (state.type != HW_SURFACE_3D) {
        state.first_layer = part->first_layer;
        state.depth = state.type == HW_SURFACE_CUBE ? MAX(part->layers / 6, 1) : part->layers;
    }
    state.cube_faces = state.type == HW_SURFACE_CUBE ? BIT_MASK(6) : 0;
    state.min_level = part->first_level;
    state.mip_count = part->levels - 1;
    return pack_image(resource, format, &state);
}

struct image
source_image(struct ivy_resource *resource, enum ivy_format format, uint32_t level)
{
    struct hw_surface_state state = whole_surface(resource);

    state.min_level = level;
    return pack_image(resource, format, &state);
}

struct image
target_image(const struct ivy_surface *surface, enum ivy_format format)
{
    struct hw_surface_state state = whole_surface(surface->resource);

    state.mip_count = surface->level;
    state.first_layer = surface->first_layer;
    state.view_layers = surface->layers;
    if (state.type != HW_SURFACE_3D)
        state.depth = surface->layers;
    return pack_image(surface->resource, format, &state);
}

struct image
gather_image(struct image image)
{
    struct hw_surface_state state = hw_unpack_surface_state(image.words);

    state.format = HW_FORMAT_RG32_GATHER;
    hw_pack_surface_state(image.words, &state);
    return image;
}

/* W27 */
struct image
null_image(uint32_t width, uint32_t height, uint32_t layers)
{
    struct hw_surface_state state = { .type = HW_SURFACE_NULL,
                                      .valign_4 = true,
                                      .tiled = true,
                                      .y_major = true,
                                      .width = width,
                                      .height = height,
                                      .depth = layers,
                                      .view_layers = layers };

    return pack_image(NULL, IVY_FORMAT_R32_UINT, &state);
}

struct image
buffer_image(struct ivy_resource *resource, enum ivy_format format, uint32_t offset, uint32_t size)
{
    struct hw_surface_state state = { .type = HW_SURFACE_BUFFER,
                                      .address = offset,
                                      .pitch = format_desc(format)->bytes };

    if (size < state.pitch)
        return null_image(1, 1, 1);
    hw_set_buffer_elements(&state, MIN(size / state.pitch, MAX_BUFFER_ELEMENTS));
    return pack_image(resource, format, &state);
}

struct image
rows_image(struct ivy_resource *resource, enum ivy_format format, uint32_t offset, uint32_t width, uint32_t height)
{
    struct hw_surface_state state = { .type = HW_SURFACE_2D,
                                      .address = offset,
                                      .width = width,
                                      .height = height,
                                      .pitch = ALIGN_UP(width * format_desc(format)->bytes, 64) };

    return pack_image(resource, format, &state);
}

struct image
stored_image(const struct ivy_surface *surface, enum ivy_format format, bool is_1d_array)
{
    struct image image = target_image(surface, format);
    struct hw_surface_state state = hw_unpack_surface_state(image.words);

    /* Typed messages name their level as the sampler does. */
    state.min_level = surface->level;
    state.mip_count = 0;
    if (is_1d_array && state.type == HW_SURFACE_2D && state.height == 1)
        state.type = HW_SURFACE_1D;
    return pack_image(surface->resource, format, &state);
}

/* Messages ignore a 3D surface's first layer. */
struct image
slice_image(const struct ivy_surface *surface, enum ivy_format format)
{
    struct hw_point origin;
    struct image image = flat_image(surface, format, (struct hw_point){ 0 }, &origin);
    struct hw_surface_state state = hw_unpack_surface_state(image.words);

    state.x_offset_4 = origin.x / 4;
    state.y_offset_2 = origin.y / 2;
    state.width = minify(surface->resource->desc.width, surface->level);
    state.height = minify(surface->resource->desc.height, surface->level);
    return pack_image(surface->resource, format, &state);
}

/* Samples side by side, and W tiles taken for Y tiles, make the image wider than its pixels. */
uint32_t
flat_reach(const struct ivy_resource *resource)
{
    const struct hw_shape *shape = &resource->layout.shape;

    return (HW_MAX_SIZE_2D - hw_tile_width(HW_TILING_X)) / MAX(shape->samples / 2, 1) /
           (shape->tiling == HW_TILING_W ? 2 : 1);
}

struct image
flat_image(const struct ivy_surface *surface, enum ivy_format format, struct hw_point corner, struct hw_point *origin)
{
    struct ivy_resource *resource = surface->resource;
    const struct hw_layout *layout = &resource->layout;
    enum hw_tiling tiling = layout->shape.tiling;
    uint32_t bytes = layout->shape.block_bytes;
    struct hw_point start = hw_image_origin(layout, surface->level, surface->first_layer),
                    extent = layout->extent[surface->level];
    struct hw_point skipped = hw_interleave_sample(corner.x, corner.y, 0, layout->shape.samples);
    struct hw_point at = { start.x + skipped.x, start.y + skipped.y };
    struct hw_surface_state state = { .type = HW_SURFACE_2D,
                                      .valign_4 = true,
                                      .pitch = layout->pitch,
                                      .tiled = tiling != HW_TILING_LINEAR,
                                      .y_major = tiling >= HW_TILING_Y };

    /* The address skips whole tiles, and the origin is what remains. */
    *origin = (struct hw_point){ at.x * bytes % hw_tile_width(tiling) / bytes, at.y % hw_tile_height(tiling) };
    state.address =
        resource->offset + hw_tiled_offset(tiling, false, layout->pitch, (at.x - origin->x) * bytes, at.y - origin->y);
    state.width = MIN(origin->x + extent.x - skipped.x, layout->pitch / bytes);
    state.height = origin->y + extent.y - skipped.y;
    if (tiling == HW_TILING_W) {
        state.width *= 2;
        state.height /= 2;
        state.pitch *= 2;
    }
    state.width = MIN(state.width, HW_MAX_SIZE_2D);
    state.height = MIN(state.height, HW_MAX_SIZE_2D);
    return pack_image(resource, format, &state);
}

static uint32_t *
new_surface_state(struct batch *batch)
{
    return batch_state(batch, HW_DWORDS_surface_state * 4, 32);
}

enum { ADDRESS_DWORD = 1, MCS_DWORD = 6, CLEAR_DWORD = 7 };

uint32_t
emit_image(struct ivy_context *context, const struct image *image, bool written)
{
    struct batch *batch = &context->batch;
    struct ivy_resource *resource = image->resource;
    uint32_t *words = memcpy(new_surface_state(batch), image->words, sizeof image->words);

    if (!resource)
        return batch_state_offset(batch, words);
    if (!written)
        before_sampling(context, image);
    batch_relocate(batch, &batch->state, &words[ADDRESS_DWORD], resource->bo, written);
    if (uses_mcs(resource)) {
        uint32_t mcs[HW_DWORDS_surface_state];

        HW_PACK(surface_state, mcs, .mcs = true, .mcs_pitch_tiles = resource->aux.pitch / hw_tile_width(HW_TILING_Y),
                .clear_color = resource->aux.clear_value);
        words[MCS_DWORD] = mcs[MCS_DWORD];
        words[CLEAR_DWORD] = mcs[CLEAR_DWORD];
        batch_relocate(batch, &batch->state, &words[MCS_DWORD], resource->aux.bo, written);
    }
    return batch_state_offset(batch, words);
}

uint32_t
emit_raw_image(struct ivy_context *context, struct bo *bo, uint32_t offset, uint32_t size, bool written)
{
    struct hw_surface_state state = {
        .type = HW_SURFACE_BUFFER, .format = HW_FORMAT_RAW, .address = offset, .pitch = 1, .mocs = HW_MOCS_L3
    };
    struct batch *batch = &context->batch;
    uint32_t *words = new_surface_state(batch);

    hw_set_buffer_elements(&state, MIN(size, MAX_RAW_BYTES));
    hw_pack_surface_state(words, &state);
    batch_relocate(batch, &batch->state, &words[ADDRESS_DWORD], bo, written);
    return batch_state_offset(batch, words);
}

uint32_t
emit_state_block(struct ivy_context *context, uint32_t offset, uint32_t size)
{
    struct batch *batch = &context->batch;
    struct image image = buffer_image(NULL, IVY_FORMAT_R32G32B32A32_FLOAT, offset, size);
    uint32_t *words = memcpy(new_surface_state(batch), image.words, sizeof image.words);

    batch_relocate(batch, &batch->state, &words[ADDRESS_DWORD], batch->state.bo, false);
    return batch_state_offset(batch, words);
}

uint32_t
emit_black_image(struct ivy_context *context, enum ivy_target target, bool integer)
{
    enum { PITCH = 64, BYTES = PITCH * (6 * 2 + 2) }; /* a cube's faces are two rows each, and it is padded */
    struct batch *batch = &context->batch;

    if (!context->sent.zeros)
        context->sent.zeros = batch_state_offset(batch, memset(batch_state(batch, BYTES, 64), 0, BYTES));

    uint32_t *words = new_surface_state(batch);
    HW_PACK(surface_state, words, .type = surface_types[target], .compact_layers = true,
            .format = hw_formats[integer ? IVY_FORMAT_R32_UINT : IVY_FORMAT_R32_FLOAT].number,
            .cube_faces = target == IVY_TARGET_CUBE ? BIT_MASK(6) : 0, .pitch = PITCH, .address = context->sent.zeros);
    batch_relocate(batch, &batch->state, &words[ADDRESS_DWORD], batch->state.bo, false);
    return batch_state_offset(batch, words);
}
