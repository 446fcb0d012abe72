/* A context's life, and its batches' way to the kernel. */
#include <stdio.h>
#include <stdlib.h>

#include "driver/emit/emit.h"
#include "util/debug.h"

struct ivy_fence {
    struct object object;
    const struct winsys *winsys;
    uint32_t sync;
};

static bool
create_defaults(struct ivy_context *context)
{
    struct ivy_screen *screen = context->screen;
    struct ivy_blend_desc blend = { 0 };

    for (unsigned i = 0; i < IVY_MAX_COLOR_TARGETS; i++)
        blend.targets[i].write_mask = 0xf;
    context->default_blend = ivy_blend_state_create(screen, &blend);
    context->default_depth_stencil = ivy_depth_stencil_state_create(screen, &(struct ivy_depth_stencil_desc){ 0 });
    context->default_rasterizer = ivy_rasterizer_state_create(
        screen, &(struct ivy_rasterizer_desc){ .multisample = true, .point_size = 1, .line_width = 1 });
    context->default_layout = ivy_vertex_layout_create(screen, &(struct ivy_vertex_layout_desc){ 0 });

    context->blend = ivy_retain(context->default_blend);
    context->depth_stencil = ivy_retain(context->default_depth_stencil);
    context->rasterizer = ivy_retain(context->default_rasterizer);
    context->layout = ivy_retain(context->default_layout);
    return context->blend && context->depth_stencil && context->rasterizer && context->layout;
}

struct ivy_context *
ivy_context_create(struct ivy_screen *screen)
{
    struct ivy_context *context = calloc(1, sizeof *context);

    if (!context || !batch_init(&context->batch, &screen->winsys)) {
        free(context);
        return NULL;
    }
    context->screen = screen;
    context->id = ++screen->last_context_id;
    TAILQ_INIT(&context->queries.ended);
    TAILQ_INIT(&context->queries.overflows);
    context->dirty = DIRTY_ALL;
    context->sample_mask = ~0u;
    context->color_calc.alpha_is_float = true;
    context->only_simd16 = debug_enabled(DEBUG_NO8);
    ivy_set_framebuffer(context, &(struct ivy_framebuffer){ 0 });
    ivy_set_patch_vertices(context, 3);
    ivy_set_group_size(context, (uint32_t[]){ 1, 1, 1 });
    ivy_set_default_levels(context, (float[]){ 1, 1, 1, 1 }, (float[]){ 1, 1 });
    context->spare = bo_create(&screen->winsys, BO_PAGE, "workarounds");
    if (context->spare && create_defaults(context))
        return context;
    ivy_context_destroy(context);
    return NULL;
}

static void
release_bindings(struct ivy_context *context)
{
    void *objects[] = {
        context->pipeline,
        context->blend,
        context->default_blend,
        context->layout,
        context->default_layout,
        context->depth_stencil,
        context->default_depth_stencil,
        context->rasterizer,
        context->default_rasterizer,
        context->indices.resource,
        context->capture,
        context->condition,
        context->stream.buffer,
        context->awaited,
    };

    ivy_set_framebuffer(context, &(struct ivy_framebuffer){ 0 });
    settle_holds(&context->holds);
    for (unsigned i = 0; i < ARRAY_SIZE(objects); i++)
        ivy_release(objects[i]);
    for (unsigned i = 0; i < IVY_MAX_UNIFORM_BLOCKS; i++)
        ivy_release(context->blocks[i].resource);
    for (unsigned i = 0; i < IVY_MAX_STORAGE_BLOCKS; i++)
        ivy_release(context->storage_blocks[i].resource);
    for (unsigned i = 0; i < IVY_MAX_COUNTER_BUFFERS; i++)
        ivy_release(context->counter_buffers[i].resource);
    for (unsigned i = 0; i < IVY_MAX_VERTEX_BUFFERS; i++)
        ivy_release(context->vertex_buffers[i].resource);
    for (struct stage_state *stage = context->stages; stage < context->stages + IVY_STAGES; stage++) {
        for (unsigned slot = 0; slot < IVY_MAX_SAMPLERS; slot++) {
            ivy_release(stage->views[slot]);
            ivy_release(stage->samplers[slot]);
        }
        for (unsigned slot = 0; slot < IVY_MAX_IMAGES; slot++)
            ivy_release(stage->images[slot].surface.resource);
        ivy_release(stage->pulled.resource);
        bo_release(stage->scratch);
    }
}

void
ivy_context_destroy(struct ivy_context *context)
{
    if (!context)
        return;
    ivy_flush(context, NULL);
    release_bindings(context);
    release_queries(context);
    batch_destroy(&context->batch);
    bo_release(context->kernels.bo);
    bo_release(context->spare);
    free(context);
}

/* --- Messages and failures --- */

void
ivy_context_listen(struct ivy_context *context, const struct ivy_listener *listener)
{
    context->listener = listener ? *listener : (struct ivy_listener){ 0 };
}

void
report_error(struct ivy_context *context, const char *line)
{
    if (debug_enabled(DEBUG_ERRORS))
        debug_printf("ivy: %s\n", line);
    if (context->listener.receive)
        context->listener.receive(context->listener.user, IVY_MESSAGE_ERROR, line);
}

void
report_slow(struct ivy_context *context, const char *format, ...)
{
    char line[200];
    va_list args;

    if (!context->listener.receive && !debug_enabled(DEBUG_PERF))
        return;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    if (debug_enabled(DEBUG_PERF))
        debug_printf("ivy: perf: %s\n", line);
    if (context->listener.receive)
        context->listener.receive(context->listener.user, IVY_MESSAGE_PERFORMANCE, line);
}

bool
out_of_memory(struct ivy_context *context)
{
    context->status |= IVY_OUT_OF_MEMORY;
    context->failures++;
    return false;
}

static void
note_result(struct ivy_context *context, enum batch_result result)
{
    static const struct {
        enum ivy_status status;
        const char *message;
    } failures[] = {
        [BATCH_NO_MEMORY] = { IVY_OUT_OF_MEMORY, "the kernel had no room for a batch, and its work is lost" },
        [BATCH_REFUSED] = { IVY_OUT_OF_MEMORY, "the kernel refused a batch as invalid, and its work is lost" },
        [BATCH_DEVICE_LOST] = { IVY_DEVICE_LOST, "the kernel takes no more work for the GPU" },
    };

    context->status |= failures[result].status;
    context->failures += result != BATCH_OK;
    if (result != BATCH_OK)
        report_error(context, failures[result].message);
}

/* Whoever asked for any dump or switch hears of a hang. */
static void
report_hang(struct ivy_context *context, bool of_this_batch)
{
    static const char news[] = "this context hung the GPU, which was reset";
    struct text path = { 0 };

    if (of_this_batch && settings()->dump_dir && save_hung_batch(&context->batch, &path))
        debug_printf("ivy: %s; the batch is decoded in %s\n", news, text_string(&path));
    else if (settings()->debug || settings()->dump_dir)
        debug_printf("ivy: %s; with IVY_DUMP_DIR set to a folder, the batch is saved there\n", news);
    text_free(&path);
    if (context->listener.receive)
        context->listener.receive(context->listener.user, IVY_MESSAGE_ERROR, news);
}

static void
check_for_reset(struct ivy_context *context, bool waited_for_this_batch)
{
    enum reset reset = batch_take_reset(&context->batch);

    context->failures += reset != RESET_NONE;
    if (reset == RESET_GUILTY) {
        context->status |= IVY_RESET_GUILTY;
        report_hang(context, waited_for_this_batch);
    } else if (reset == RESET_INNOCENT) {
        context->status |= IVY_RESET_INNOCENT;
        report_error(context, "the GPU was reset after another context hung it");
    }
}

uint32_t
ivy_context_status(struct ivy_context *context, bool ask_kernel)
{
    if (ask_kernel)
        check_for_reset(context, false);

    uint32_t status = context->status;
    context->status = 0;
    return status;
}

/* --- Batches --- */

static void
submit(struct ivy_context *context, uint32_t signal)
{
    bool waits = debug_enabled(DEBUG_SYNC) || settings()->dump_dir;

    suspend_capture(context);
    if (context->sent.drawn)
        emit_batch_end(context);
    if (debug_enabled(DEBUG_BATCH))
        print_batch(&context->batch);

    enum batch_result result = batch_submit(&context->batch, context->awaited ? context->awaited->sync : 0, signal);
    if (waits)
        bo_wait(context->batch.commands.bo);
    check_for_reset(context, waits);
    batch_restart(&context->batch);

    ASSIGN(context->awaited, NULL);
    settle_holds(&context->holds);
    context->batch_number++;
    context->hardware = (struct hardware_state){ 0 };
    context->sent = (struct sent_state){ 0 };
    context->dirty = DIRTY_ALL;
    note_result(context, result);
}

void
flush_batch(struct ivy_context *context)
{
    if (!batch_is_empty(&context->batch))
        submit(context, 0);
    else
        settle_holds(&context->holds);
}

void
begin_commands(struct ivy_context *context)
{
    if (unlikely(!batch_has_room(&context->batch)))
        flush_batch(context);
    if (unlikely(!context->sent.begun))
        emit_batch_start(context);
}

void
begin_operation(struct ivy_context *context)
{
    if (unlikely(context->l3.partition == L3_WITH_SHARED_MEMORY))
        give_l3_back_to_drawing(context);
    begin_commands(context);
    if (unlikely(context->hardware.computes))
        emit_3d_pipeline(context);
}

bool
in_use(struct ivy_context *context, struct bo *bo, bool writing)
{
    return (writing ? bo->open_batches > 0 : batch_writes(&context->batch, bo)) || bo_busy(bo, writing);
}

void
wait_for(struct ivy_context *context, struct bo *bo, bool writing, const char *cause)
{
    if (!in_use(context, bo, writing))
        return;
    report_slow(context, "waiting for the GPU %s", cause);
    if (batch_find(&context->batch, bo))
        flush_batch(context);
    if (!bo_wait(bo))
        out_of_memory(context);
}

/* --- Memory --- */

/* Buffers that were released live on until the work that uses them is done. */
static void
reclaim_memory(struct ivy_context *context)
{
    report_slow(context, "waiting for the GPU to let go of memory");
    flush_batch(context);
    bo_wait(context->spare); /* every batch that draws writes it */
}

struct ivy_resource *
ivy_context_create_resource(struct ivy_context *context, const struct ivy_resource_desc *desc)
{
    struct ivy_resource *resource = create_resource(context->screen, desc, context->id);

    if (resource)
        return resource;
    reclaim_memory(context);
    return create_resource(context->screen, desc, context->id);
}

struct bo *
create_mapped_bo(struct ivy_context *context, uint64_t size, const char *name)
{
    for (unsigned tries = 0; tries < 2; tries++) {
        if (tries)
            reclaim_memory(context);

        struct bo *bo = bo_create_private(&context->screen->winsys, size, name, context->id);
        if (bo && bo_map(bo))
            return bo;
        bo_release(bo);
    }
    out_of_memory(context);
    return NULL;
}

/* --- Fences --- */

static void
finish_fence(void *object)
{
    struct ivy_fence *fence = object;

    sync_destroy(fence->winsys, fence->sync);
}

/* Owns the sync object, which may be 0 after a failure. */
static struct ivy_fence *
wrap_sync(const struct winsys *winsys, uint32_t sync)
{
    struct ivy_fence *fence = sync ? object_create(sizeof *fence, finish_fence) : NULL;

    if (fence) {
        fence->winsys = winsys;
        fence->sync = sync;
    } else if (sync) {
        sync_destroy(winsys, sync);
    }
    return fence;
}

void
ivy_flush(struct ivy_context *context, struct ivy_fence **fence)
{
    const struct winsys *winsys = &context->screen->winsys;

    resolve_cleared_shared(context);
    if (fence)
        *fence = wrap_sync(winsys, sync_create(winsys));
    if (fence && *fence)
        submit(context, (*fence)->sync);
    else
        flush_batch(context);
    if (fence && !*fence)
        out_of_memory(context);
    release_retired_streams(context);
}

bool
ivy_fence_wait(struct ivy_fence *fence, uint64_t timeout_ns)
{
    return sync_wait(fence->winsys, fence->sync, timeout_ns);
}

void
ivy_wait_on_gpu(struct ivy_context *context, struct ivy_fence *fence)
{
    if (context->awaited)
        submit(context, 0);
    context->awaited = ivy_retain(fence);
}

int
ivy_fence_export(struct ivy_fence *fence)
{
    return sync_export(fence->winsys, fence->sync);
}

struct ivy_fence *
ivy_fence_import(struct ivy_screen *screen, int fd)
{
    return wrap_sync(&screen->winsys, sync_import(&screen->winsys, fd));
}
