/* A draw: bring what is dirty up to date, then send one 3DPRIMITIVE. With nothing dirty, that is all that it costs. */
#include "driver/emit/emit.h"

static const struct primitive_info {
    uint8_t topology, class;
    bool cuts; /* the chip can restart it */
} primitives[] = {
    [IVY_POINTS] = { HW_POINTS, CLASS_POINTS, true },
    [IVY_LINES] = { HW_LINES, CLASS_LINES, true },
    [IVY_LINE_LOOP] = { HW_LINE_LOOP, CLASS_LINES, false },
    [IVY_LINE_STRIP] = { HW_LINE_STRIP, CLASS_LINES, true },
    [IVY_TRIANGLES] = { HW_TRIANGLES, CLASS_TRIANGLES, true },
    [IVY_TRIANGLE_STRIP] = { HW_TRIANGLE_STRIP, CLASS_TRIANGLES, true },
    [IVY_TRIANGLE_FAN] = { HW_TRIANGLE_FAN, CLASS_TRIANGLES, false },
    [IVY_QUADS] = { HW_QUADS, CLASS_TRIANGLES, false },
    [IVY_QUAD_STRIP] = { HW_QUAD_STRIP, CLASS_TRIANGLES, false },
    [IVY_POLYGON] = { HW_POLYGON, CLASS_TRIANGLES, false },
    [IVY_LINES_ADJACENCY] = { HW_LINES_ADJACENCY, CLASS_LINES, true },
    [IVY_LINE_STRIP_ADJACENCY] = { HW_LINE_STRIP_ADJACENCY, CLASS_LINES, true },
    [IVY_TRIANGLES_ADJACENCY] = { HW_TRIANGLES_ADJACENCY, CLASS_TRIANGLES, true },
    [IVY_TRIANGLE_STRIP_ADJACENCY] = { HW_TRIANGLE_STRIP_ADJACENCY, CLASS_TRIANGLES, true },
    [IVY_PATCHES] = { HW_PATCHES, CLASS_TRIANGLES, false },
};

enum hw_topology
primitive_topology(enum ivy_primitive primitive)
{
    return primitives[primitive].topology;
}

enum primitive_class
primitive_class(enum ivy_primitive primitive)
{
    return primitives[primitive].class;
}

void
resolve_stage_inputs(struct ivy_context *context, enum ivy_stage which)
{
    const struct stage_state *stage = &context->stages[which];
    const struct pipeline_stage *program = &context->pipeline->stages[which];

    foreach_bit (slot, program->samplers) {
        if (stage->views[slot] && stage->views[slot]->image.resource)
            resolve(context, stage->views[slot]->image.resource);
    }
    for (unsigned slot = 0; slot < program->program->image_count; slot++) {
        if (stage->images[slot].surface.resource)
            resolve(context, stage->images[slot].surface.resource); /* W56 */
    }
}

/* Resolves are rectangles, which disturb all state: they come before any is sent. */
static ALWAYS_INLINE void
resolve_inputs(struct ivy_context *context, uint64_t dirty)
{
    foreach_bit (which, dirty_stages(dirty, DIRTY_BINDINGS) & context->present_stages)
        resolve_stage_inputs(context, which);
    foreach_bit (target, read_targets(context))
        resolve(context, context->targets[target].image.resource);
    if (dirty & DIRTY_FRAMEBUFFER) {
        foreach_bit (i, context->bound_targets)
            prepare_color(context, &context->framebuffer.colors[i]);
        prepare_depth(context, &context->framebuffer.depth);
    }
}

static NOINLINE bool
place_stage_kernels(struct ivy_context *context)
{
    const struct shader *shaders[DRAW_STAGES];
    uint32_t offsets[DRAW_STAGES];
    unsigned count = 0;

    foreach_bit (which, context->present_stages)
        shaders[count++] = &context->stages[which].variant->shader;
    if (!place_kernels(context, shaders, count, offsets))
        return false;
    count = 0;
    foreach_bit (which, context->present_stages)
        context->stages[which].kernel_offset = offsets[count++];
    return true;
}

/* Uniform blocks change without a word, and a shader that blends reads its target, so it must see earlier draws. */
static uint64_t
dirty_at_every_draw(const struct ivy_context *context)
{
    return (context->stages_copying_blocks ? DIRTY_BLOCKS : 0) |
           (context->blend->advanced ? IN_FRAGMENT(DIRTY_BINDINGS) : 0);
}

/* Everything that can fail, or start a new batch, comes before the first command. */
static NOINLINE bool
update_state(struct ivy_context *context)
{
    if (context->dirty & DIRTY_BLOCKS)
        notice_block_writes(context);
    if (context->dirty & IN_ALL_STAGES(DIRTY_KEY) && !select_variants(context))
        return false;
    if (context->dirty & IN_ALL_STAGES(DIRTY_BINDINGS))
        resolve_inputs(context, context->dirty);
    if (context->dirty & IN_ALL_STAGES(DIRTY_KERNEL) && !place_stage_kernels(context))
        return false;
    if (unlikely(context->stages_needing_memory | context->patch_size) && !prepare_stages(context, context->dirty))
        return false;
    if (aperture_is_short(context))
        make_room_for_draw(context);
    if (unlikely(!is_ready_for_drawing(context)))
        begin_operation(context);
    if (context->dirty & (DIRTY_FRAMEBUFFER | DIRTY_BLEND | DIRTY_DEPTH_STENCIL) &&
        (context->blend->ignores_transparent[false] || context->skips_transparent))
        choose_transparency_test(context);

    uint64_t dirty = context->dirty;
    context->dirty &= DIRTY_WRITES;
    if (dirty & DIRTY_FRAMEBUFFER)
        memset(context->sent.targets, 0, sizeof context->sent.targets);
    if (dirty & DIRTY_KERNEL * VERTEX_STAGES)
        emit_stage_setup(context);
    if (dirty & IN_ALL_STAGES(DIRTY_CONSTANTS))
        emit_constants(context, dirty);
    if (dirty & IN_ALL_STAGES(DIRTY_BINDINGS | DIRTY_SAMPLERS))
        emit_tables(context, dirty);
    if (dirty & IN_ALL_STAGES(DIRTY_KERNEL))
        emit_kernels(context, dirty);
    if (dirty & (DIRTY_VERTEX_BUFFERS | DIRTY_VERTEX_LAYOUT | DIRTY_INDICES | DIRTY_KERNEL))
        emit_vertex_fetch(context, dirty);
    if (dirty & (DIRTY_FRAMEBUFFER | DIRTY_VIEWPORT | DIRTY_RASTERIZER | DIRTY_PRIMITIVE | DIRTY_STIPPLE |
                 IN_ALL_STAGES(DIRTY_KERNEL)))
        emit_raster_state(context, dirty);
    if (dirty & (DIRTY_FRAMEBUFFER | DIRTY_BLEND | DIRTY_DEPTH_STENCIL | DIRTY_COLOR_CALC | DIRTY_SAMPLE_MASK |
                 IN_FRAGMENT(DIRTY_KERNEL)))
        emit_output_state(context, dirty);
    if (dirty & DIRTY_CAPTURE ||
        (dirty & IN_ALL_STAGES(DIRTY_KERNEL) && (context->capture || context->pipeline->has_streams)))
        emit_capture(context);
    if (dirty & DIRTY_PREDICATE)
        emit_predicate(context);
    while (context->dirty & DIRTY_WRITES) {
        context->dirty = 0;
        note_writes(context);
    }
    if (dirty & DIRTY_STREAM)
        release_retired_streams(context);
    context->dirty |= dirty_at_every_draw(context);
    return true;
}

static ALWAYS_INLINE void
note_indices(struct ivy_context *context, const struct ivy_draw *draw, bool restart)
{
    struct index_state *indices = &context->indices;

    if (indices->resource == draw->indices && indices->size == draw->index_size && indices->restart == restart)
        return;
    claim(context, draw->indices);
    REBIND(context, indices->resource, draw->indices);
    indices->size = draw->index_size;
    indices->restart = restart;
    context->dirty |= DIRTY_INDICES;
}

static ALWAYS_INLINE bool
bring_up_to_date(struct ivy_context *context, const struct ivy_draw *draw, bool restart)
{
    const struct primitive_info *primitive = &primitives[draw->primitive];
    uint64_t epoch = atomic_load_explicit(&context->screen->storage_epoch, memory_order_relaxed);

    if (draw->indices)
        note_indices(context, draw, restart);
    if (primitive->class != context->primitive_class) {
        context->primitive_class = primitive->class;
        context->dirty |= DIRTY_PRIMITIVE | (context->rasterizer->desc.smooth_points ? IN_ALL_STAGES(DIRTY_KEY) : 0);
    }
    if (unlikely(epoch != context->storage_epoch)) {
        context->dirty |= (epoch ^ context->storage_epoch) >> 32 ? DIRTY_STORAGE : DIRTY_BUFFER_STORAGE;
        context->storage_epoch = epoch;
    }
    if (unlikely(context->batch.next >= context->batch.limit))
        flush_batch(context);
    return !context->dirty || update_state(context);
}

bool
prepare_draw(struct ivy_context *context, const struct ivy_draw *draw, bool restart)
{
    if (!batch_has_room(&context->batch))
        flush_batch(context);
    return bring_up_to_date(context, draw, restart);
}

static ALWAYS_INLINE void
send_draw(struct ivy_context *context, const struct ivy_draw *draw, bool restart)
{
    if (unlikely(context->reads_draw_parameters) && !batch_has_room(&context->batch))
        flush_batch(context);
    if (!bring_up_to_date(context, draw, restart))
        return;
    if (unlikely(context->reads_draw_parameters))
        emit_draw_parameters(context, draw, NULL, 0);

    uint32_t first_index = draw->first + (draw->index_offset >> draw->index_size / 2);
    uint32_t start = (draw->indices ? (uint32_t)draw->base_vertex : draw->first) - context->skipped_vertices;
    EMIT(context, primitive, .predicated = context->condition != NULL, .indexed = draw->indices != NULL,
         .topology = primitives[draw->primitive].topology + context->patch_size, .count = draw->count,
         .first = draw->indices ? first_index : start, .instance_count = draw->instance_count,
         .first_instance = draw->first_instance, .base_vertex = draw->indices ? start : 0);
    after_primitive(context);
}

static ALWAYS_INLINE bool
is_beyond_chip(const struct ivy_context *context, const struct ivy_draw *draw, bool *restart)
{
    if (draw->restart && draw->indices && draw->primitive != IVY_PATCHES) {
        uint32_t largest = BIT_MASK(8 * draw->index_size);

        *restart = draw->restart_index <= largest;
        if (*restart && (draw->restart_index != largest || !primitives[draw->primitive].cuts))
            return true;
    }
    return context->reordered_primitives & BIT(draw->primitive);
}

bool
needs_rewriting(const struct ivy_context *context, const struct ivy_draw *draw, bool *restart)
{
    return is_beyond_chip(context, draw, restart);
}

void
ivy_draw(struct ivy_context *context, const struct ivy_draw *draw)
{
    bool restart = false;

    if (unlikely(!draw->count || !draw->instance_count))
        return;
    if (unlikely(is_beyond_chip(context, draw, &restart)))
        draw_rewritten(context, draw);
    else
        send_draw(context, draw, restart);
}
