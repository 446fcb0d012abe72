/* PIPE_CONTROL and its rules, and the tracking that says when the GPU's caches must be flushed.
 *
 * The kernel cleans every cache between batches. Within one, a buffer's entry notes the stretch between barriers in
 * which it was last written, and how. Using it in another way during the same stretch takes a barrier (W35, W36).
 */
#include "driver/emit/emit.h"

enum {
    INVALIDATIONS = HW_PC_STATE_INVALIDATE | HW_PC_CONSTANT_INVALIDATE | HW_PC_VF_INVALIDATE |
                    HW_PC_TEXTURE_INVALIDATE | HW_PC_INSTRUCTION_INVALIDATE,
    STALL_COMPANIONS =
        HW_PC_RT_FLUSH | HW_PC_DEPTH_FLUSH | HW_PC_SCOREBOARD_STALL | HW_PC_DEPTH_STALL | HW_PC_POST_SYNC_MASK,
};

void
pipe_control_write(struct ivy_context *context, uint32_t flags, struct bo *bo, uint32_t offset)
{
    if (flags & ~INVALIDATIONS && ++context->sent.commands_without_stall == 4)
        flags |= HW_PC_CS_STALL; /* W2 */
    if (flags & HW_PC_CS_STALL) {
        context->sent.commands_without_stall = 0;
        if (!(flags & STALL_COMPANIONS))
            flags |= HW_PC_SCOREBOARD_STALL; /* W1 */
    }

    uint32_t *words = EMIT(context, pipe_control, .flags = flags, .address = offset);
    if (bo)
        relocate(context, &words[2], bo, true);
}

void
pipe_control(struct ivy_context *context, uint32_t flags)
{
    pipe_control_write(context, flags, NULL, 0);
}

void
sync_pipe(struct ivy_context *context, uint32_t flushes)
{
    pipe_control_write(context, flushes | HW_PC_CS_STALL | HW_PC_WRITE_IMMEDIATE, context->spare, 0);
}

/* Invalidation acts when it is parsed, so it cannot share a command with the flush (W8). */
void
cache_barrier(struct ivy_context *context)
{
    sync_pipe(context, HW_PC_RT_FLUSH | HW_PC_DEPTH_FLUSH | (context->sent.shaders_wrote ? HW_PC_DC_FLUSH : 0));
    pipe_control(context, HW_PC_TEXTURE_INVALIDATE | HW_PC_CONSTANT_INVALIDATE | HW_PC_VF_INVALIDATE);
    context->sent.barriers++;
    context->sent.texels_cached = context->sent.shaders_wrote = false;
    context->dirty |= DIRTY_WRITES;
}

/* W10. The last has a write, as crocus has one there, and so serves W9 too. */
void
stall_depth(struct ivy_context *context)
{
    pipe_control(context, HW_PC_DEPTH_STALL);
    pipe_control(context, HW_PC_DEPTH_FLUSH);
    pipe_control_write(context, HW_PC_DEPTH_STALL | HW_PC_WRITE_IMMEDIATE, context->spare, 0);
    context->sent.vs_stalled = true;
}

/* W9 */
void
before_vs_state(struct ivy_context *context)
{
    if (!context->sent.vs_stalled)
        pipe_control_write(context, HW_PC_DEPTH_STALL | HW_PC_WRITE_IMMEDIATE, context->spare, 0);
    context->sent.vs_stalled = true;
}

void
before_access(struct ivy_context *context, struct bo *bo, uint32_t way, bool writes)
{
    struct batch_entry *entry = batch_use(&context->batch, bo);

    if (entry->written_in == context->sent.barriers && entry->written_as != way)
        cache_barrier(context);
    if (writes) {
        entry->written_in = context->sent.barriers;
        entry->written_as = way;
    }
}

/* W60. The format is remembered past barriers, since a bound texture goes on being read without a word to anyone. */
void
before_sampling(struct ivy_context *context, const struct image *image)
{
    struct batch_entry *entry = batch_use(&context->batch, image->resource->bo);
    uint32_t format = 1 + hw_unpack_surface_state(image->words).format;

    if (entry->written_in == context->sent.barriers) {
        cache_barrier(context);
    } else if (entry->sampled_as && entry->sampled_as != format && context->sent.texels_cached) {
        pipe_control(context, HW_PC_CS_STALL);
        pipe_control(context, HW_PC_TEXTURE_INVALIDATE);
        context->sent.texels_cached = false;
    }
    entry->sampled_as = format;
}

void
before_drawing_to(struct ivy_context *context, const struct image *image)
{
    uint32_t way = hw_unpack_surface_state(image->words).format << 1 | uses_mcs(image->resource);

    before_access(context, image->resource->bo, way, true);
}

/* The next draw then finds its textures written, and adds the barrier and resolves itself. */
void
ivy_texture_barrier(struct ivy_context *context)
{
    context->dirty |= IN_ALL_STAGES(DIRTY_BINDINGS);
}

void
ivy_memory_barrier(struct ivy_context *context)
{
    if (!batch_has_room(&context->batch))
        flush_batch(context);
    if (context->sent.texels_cached || context->sent.shaders_wrote)
        cache_barrier(context);
}
