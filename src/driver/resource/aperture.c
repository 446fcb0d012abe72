/* All the buffers of a batch must be in the GPU's address space at once. Writing an operation cannot be undone, so
 * its resources are weighed beforehand, and it starts a new batch if they would not fit beside the earlier ones. */
#include "driver/context.h"

static uint64_t
weigh_bo(struct ivy_context *context, const struct bo *bo)
{
    return bo && !batch_find(&context->batch, bo) ? bo->size : 0;
}

/* What it would add to the batch. One that is bound twice counts twice, which at worst submits early. */
static uint64_t
weigh(struct ivy_context *context, const struct ivy_resource *resource)
{
    if (!resource)
        return 0;
    return weigh_bo(context, resource->bo) + weigh_bo(context, resource->aux.bo) + weigh(context, resource->stencil);
}

static uint64_t
weigh_ranges(struct ivy_context *context, const struct ivy_buffer_range *ranges, unsigned count)
{
    uint64_t bytes = 0;

    for (unsigned i = 0; i < count; i++)
        bytes += weigh(context, ranges[i].resource);
    return bytes;
}

static uint64_t
weigh_stage(struct ivy_context *context, enum ivy_stage which)
{
    const struct stage_state *stage = &context->stages[which];
    uint64_t bytes = weigh_bo(context, stage->scratch) + weigh(context, stage->pulled.resource);

    foreach_bit (slot, context->pipeline->stages[which].samplers)
        bytes += stage->views[slot] ? weigh(context, stage->views[slot]->image.resource) : 0;
    for (enum ir_table table = 0; table < IR_TABLES; table++) {
        foreach_bit (number, stage_kernel(context, which)->bindings.used[table])
            bytes += weigh(context, stored_resource(context, which, table, number));
    }
    return bytes;
}

static void
make_room(struct ivy_context *context, uint64_t bytes)
{
    if (bytes && context->batch.aperture_bytes + bytes > winsys_budget(&context->screen->winsys))
        flush_batch(context);
}

void
make_room_for(struct ivy_context *context, struct ivy_resource *const *resources, unsigned count)
{
    uint64_t bytes = 0;

    for (unsigned i = 0; i < count; i++)
        bytes += weigh(context, resources[i]);
    make_room(context, bytes);
}

void
make_room_for_draw(struct ivy_context *context)
{
    const struct ivy_framebuffer *framebuffer = &context->framebuffer;
    uint64_t bytes = weigh(context, framebuffer->depth.resource) + weigh(context, framebuffer->stencil.resource) +
                     weigh(context, context->indices.resource) +
                     weigh_ranges(context, context->blocks, ARRAY_SIZE(context->blocks));

    foreach_bit (stage, context->present_stages)
        bytes += weigh_stage(context, stage);
    foreach_bit (i, context->bound_targets)
        bytes += weigh(context, framebuffer->colors[i].resource);
    for (unsigned i = 0; i < IVY_MAX_VERTEX_BUFFERS; i++)
        bytes += weigh(context, context->vertex_buffers[i].resource);
    if (context->capture)
        bytes += weigh_ranges(context, capture_ranges(context->capture), IVY_MAX_CAPTURE_BUFFERS);
    make_room(context, bytes);
}

void
make_room_for_dispatch(struct ivy_context *context, struct ivy_resource *counts)
{
    make_room(context, weigh_stage(context, IVY_STAGE_COMPUTE) + weigh(context, counts) +
                           weigh_ranges(context, context->blocks, ARRAY_SIZE(context->blocks)));
}
