/* Storage blocks, counter buffers and images: their surfaces, and the descriptors that tell a shader about them. */
#include "driver/emit/emit.h"

enum { DUMMY_OFFSET = BO_PAGE / 2, DUMMY_BYTES = 16 }; /* in the context's spare page */

static const struct ivy_buffer_range *
stored_range(const struct ivy_context *context, enum ivy_stage which, enum ir_table table, unsigned number)
{
    const struct program_stage *program = context->pipeline->stages[which].program;

    return table == IR_TABLE_STORAGE ? &context->storage_blocks[program->storage_blocks[number]]
                                     : &context->counter_buffers[program->counter_buffers[number]];
}

struct ivy_resource *
stored_resource(const struct ivy_context *context, enum ivy_stage which, enum ir_table table, unsigned number)
{
    return table == IR_TABLE_IMAGES ? context->stages[which].images[number].surface.resource
                                    : stored_range(context, which, table, number)->resource;
}

static uint32_t
bytes_in_buffer(const struct ivy_resource *buffer, uint32_t offset, uint32_t size)
{
    return buffer && offset < buffer->desc.width ? MIN(size, buffer->desc.width - offset) : 0;
}

/* W31: an untyped message to a null surface hangs. */
static uint32_t
emit_dummy(struct ivy_context *context)
{
    return emit_raw_image(context, context->spare, DUMMY_OFFSET, DUMMY_BYTES, true);
}

static uint32_t
emit_buffer(struct ivy_context *context, const struct ivy_buffer_range *range, uint32_t size, bool written)
{
    if (!size)
        return emit_dummy(context);
    before_access(context, range->resource->bo, THROUGH_DATA_PORT, false);
    if (written)
        note_written(range->resource, range->offset + size);
    return emit_raw_image(context, range->resource->bo, range->offset, ALIGN_UP(size, 4), written);
}

/* --- Images --- */

/* One of a stage's images, as its kernel wants it. */
struct image_use {
    struct ivy_image image;
    enum sampler_target target;
    unsigned texel_bytes; /* as in struct gen7_bindings */
    bool written;
};

static bool
suits_shader(const struct image_use *use)
{
    const struct ivy_surface *surface = &use->image.surface;

    return surface->resource && is_buffer(surface->resource) == (use->target == SAMPLER_BUFFER) &&
           surface->resource->desc.samples <= 1 &&
           (!use->texel_bytes || use->texel_bytes == format_desc(surface_format(surface))->bytes);
}

static void
describe_size(const struct image_use *use, uint32_t size[3])
{
    const struct ivy_surface *surface = &use->image.surface;
    const struct ivy_resource *resource = surface->resource;

    if (is_buffer(resource)) {
        size[0] =
            bytes_in_buffer(resource, use->image.offset, use->image.size) / format_desc(surface_format(surface))->bytes;
        return;
    }
    size[0] = minify(resource->desc.width, surface->level);
    size[2] = MAX(surface->layers, 1);
    size[1] = use->target == SAMPLER_1D_ARRAY ? size[2] : minify(resource->desc.height, surface->level);
}

static void
describe_layout(const struct ivy_surface *surface, struct ir_image_descriptor *descriptor)
{
    static const struct {
        uint32_t x_mask, y_mask, x_shift, y_shift, fold_bit_9, fold_bit_10;
    } tilings[] = {
        [HW_TILING_LINEAR] = { ~0u },
        [HW_TILING_X] = { 511, 7, 3, 9, 64, 64 },
        [HW_TILING_Y] = { 15, 31, 5, 4, 64 },
        [HW_TILING_W] = { 0 },
    };
    const struct hw_layout *layout = &surface->resource->layout;
    struct hw_point origin = hw_image_origin(layout, surface->level, surface->first_layer);
    enum hw_tiling tiling = layout->shape.tiling;
    bool swizzled = surface->resource->screen->winsys.swizzle;

    descriptor->level = surface->level;
    descriptor->origin[0] = origin.x;
    descriptor->origin[1] = origin.y;
    descriptor->cell[0] = layout->extent[surface->level].x;
    descriptor->cell[1] = layout->shape.is_3d ? layout->extent[surface->level].y : layout->layer_rows;
    descriptor->x_mask = tilings[tiling].x_mask;
    descriptor->y_mask = tilings[tiling].y_mask;
    descriptor->x_shift = tilings[tiling].x_shift;
    descriptor->y_shift = tilings[tiling].y_shift;
    descriptor->pitch = layout->pitch;
    descriptor->fold_bit_9 = swizzled ? tilings[tiling].fold_bit_9 : 0;
    descriptor->fold_bit_10 = swizzled ? tilings[tiling].fold_bit_10 : 0;
}

static uint32_t
emit_untyped_image(struct ivy_context *context, const struct image_use *use, struct ir_image_descriptor *descriptor)
{
    const struct ivy_resource *resource = use->image.surface.resource;

    if (!descriptor->size[0])
        return emit_dummy(context);
    if (is_buffer(resource))
        return emit_raw_image(context, resource->bo, use->image.offset, descriptor->size[0] * use->texel_bytes,
                              use->written);
    describe_layout(&use->image.surface, descriptor);
    return emit_raw_image(context, resource->bo, resource->offset, hw_layout_bytes(&resource->layout), use->written);
}

static struct image
typed_image(const struct image_use *use, uint32_t width)
{
    struct ivy_surface surface = use->image.surface;

    if (!width)
        return null_image(1, 1, 1);

    enum ivy_format format =
        use->texel_bytes ? format_array(FORMAT_UINT, 8 * use->texel_bytes, 1) : surface_format(&surface);

    surface.layers = MAX(surface.layers, 1);
    if (is_buffer(surface.resource))
        return buffer_image(surface.resource, format, use->image.offset, width * format_desc(format)->bytes);
    if (surface.resource->desc.target == IVY_TARGET_3D && use->target != SAMPLER_3D)
        return slice_image(&surface, format);
    return stored_image(&surface, format, use->target == SAMPLER_1D_ARRAY);
}

/* One that the shader cannot use is left with a size of zero, which keeps atomics from its null surface (W53). */
static uint32_t
emit_stored_image(struct ivy_context *context, const struct image_use *use, struct ir_image_descriptor *descriptor)
{
    struct ivy_resource *resource = use->image.surface.resource;

    if (descriptor->size[0]) {
        before_access(context, resource->bo, THROUGH_DATA_PORT, false);
        if (use->written && is_buffer(resource))
            note_written(resource, use->image.offset + bytes_in_buffer(resource, use->image.offset, use->image.size));
    }
    if (use->texel_bytes > 4)
        return emit_untyped_image(context, use, descriptor);

    struct image image = typed_image(use, descriptor->size[0]);
    return emit_image(context, &image, true);
}

/* --- A stage's --- */

static struct ir_descriptors *
emit_descriptors(struct ivy_context *context, const struct ir_descriptors *descriptors, size_t size, uint32_t *entry)
{
    struct ir_descriptors *copy = memcpy(batch_state(&context->batch, size, 64), descriptors, size);

    *entry = emit_state_block(context, batch_state_offset(&context->batch, (uint32_t *)copy), size);
    return copy;
}

static void
emit_buffers(struct ivy_context *context, enum ivy_stage which, enum ir_table kind, uint32_t *table,
             uint32_t sizes[][4])
{
    const struct gen7_bindings *bindings = &stage_kernel(context, which)->bindings;
    const struct program_stage *program = context->pipeline->stages[which].program;
    unsigned count = kind == IR_TABLE_STORAGE ? program->storage_block_count : program->counter_buffer_count;

    for (unsigned i = 0; i < count; i++) {
        const struct ivy_buffer_range *range = stored_range(context, which, kind, i);

        sizes[i][0] = bytes_in_buffer(range->resource, range->offset, range->size);
        if (bindings->used[kind] & BIT(i))
            table[bindings->first[kind] + i] =
                emit_buffer(context, range, sizes[i][0], bindings->written[kind] & BIT(i));
    }
}

static void
emit_images(struct ivy_context *context, enum ivy_stage which, uint32_t *table, struct ir_image_descriptor *descriptors)
{
    const struct gen7_bindings *bindings = &stage_kernel(context, which)->bindings;
    const struct program_stage *program = context->pipeline->stages[which].program;

    for (unsigned slot = 0; slot < program->image_count; slot++) {
        struct image_use use = { context->stages[which].images[slot], program->images[slot].target,
                                 bindings->texel_bytes[slot], bindings->written[IR_TABLE_IMAGES] & BIT(slot) };

        if (suits_shader(&use))
            describe_size(&use, descriptors[slot].size);
        if (bindings->used[IR_TABLE_IMAGES] & BIT(slot))
            table[bindings->first[IR_TABLE_IMAGES] + slot] = emit_stored_image(context, &use, &descriptors[slot]);
    }
}

struct ir_descriptors *
emit_storage(struct ivy_context *context, enum ivy_stage which, uint32_t *table)
{
    unsigned entry = stage_kernel(context, which)->bindings.descriptors;
    struct ir_descriptors descriptors;
    size_t size = offsetof(struct ir_descriptors, images[context->pipeline->stages[which].program->image_count]);

    memset(&descriptors, 0, size);
    emit_buffers(context, which, IR_TABLE_STORAGE, table, descriptors.buffer_sizes[IR_TABLE_STORAGE]);
    emit_buffers(context, which, IR_TABLE_COUNTERS, table, descriptors.buffer_sizes[IR_TABLE_COUNTERS]);
    emit_images(context, which, table, descriptors.images);
    context->dirty |= DIRTY_WRITES;
    return entry == GEN7_NONE ? NULL : emit_descriptors(context, &descriptors, size, &table[entry]);
}

/* It adds no barrier: a draw that also reaches such memory in another way would never be satisfied. */
void
note_storage_writes(struct ivy_context *context, enum ivy_stage which)
{
    const struct gen7_bindings *bindings = &stage_kernel(context, which)->bindings;

    for (enum ir_table table = 0; table < IR_TABLES; table++) {
        foreach_bit (number, bindings->written[table]) {
            struct ivy_resource *resource = stored_resource(context, which, table, number);
            struct batch_entry *entry = batch_use(&context->batch, resource ? resource->bo : context->spare);

            note_channels_written(resource, ALL_CHANNELS);
            entry->written_in = context->sent.barriers;
            entry->written_as = THROUGH_DATA_PORT;
            context->sent.shaders_wrote = true;
        }
    }
}
