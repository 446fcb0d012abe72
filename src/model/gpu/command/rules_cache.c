/* W35 and W36: data may pass from one unit to another only through a flush and an invalidation.
 *
 * The model has no caches, so a missing flush would go unseen. Instead each written range is
 * remembered until the commands that make it visible have come.
 */
#include "model/gpu/command/streamer.h"

static const struct {
    const char *name;
    uint32_t flush, invalidate;
} paths[GPU_PATHS] = {
    [GPU_PATH_COMMAND] = { "the command streamer" },
    [GPU_PATH_VERTEX] = { "vertex fetch", 0, HW_PC_VF_INVALIDATE },
    [GPU_PATH_SAMPLER] = { "the sampler", 0, HW_PC_TEXTURE_INVALIDATE },
    [GPU_PATH_CONSTANT] = { "the constant cache", 0, HW_PC_CONSTANT_INVALIDATE },
    [GPU_PATH_RENDER] = { "the render cache", HW_PC_RT_FLUSH },
    [GPU_PATH_DEPTH] = { "the depth cache", HW_PC_DEPTH_FLUSH },
    [GPU_PATH_DATA] = { "the data cache", HW_PC_DC_FLUSH },
    [GPU_PATH_STREAM_OUT] = { "stream output", HW_PC_CS_STALL },
};

void
rules_flush_caches(struct gpu *gpu, uint32_t flags)
{
    struct cache_tracker *tracker = &gpu->streamer->caches;

    for (unsigned i = tracker->count; i--;) {
        struct pending_write *write = &tracker->writes[i];

        /* W8: an invalidation comes too early for a flush in the same PIPE_CONTROL. */
        if (write->flushed)
            write->invalidations_due &= ~flags;
        else
            write->flushed = flags & HW_PC_CS_STALL && flags & paths[write->path].flush;
        if (!write->invalidations_due)
            *write = tracker->writes[--tracker->count];
    }
}

static bool
conflicts(const struct pending_write *write, const struct pending_write *use)
{
    if (write->draw == use->draw || write->address >= (uint64_t)use->address + use->size ||
        use->address >= (uint64_t)write->address + write->size)
        return false;
    if (write->flushed)
        return write->invalidations_due & paths[use->path].invalidate;
    return write->path != use->path || write->view != use->view;
}

static void
remember(struct cache_tracker *tracker, const struct pending_write *use)
{
    struct pending_write *write = tracker->writes;

    while (write < tracker->writes + tracker->count &&
           (write->address != use->address || write->size != use->size || write->path != use->path || write->flushed))
        write++;
    if (write == tracker->writes + tracker->count && tracker->count < TRACKED_WRITES)
        tracker->writes[tracker->count++] = *use;
}

void
gpu_use(struct gpu *gpu, uint32_t address, uint32_t size, enum gpu_path path, bool write, uint32_t view)
{
    struct cache_tracker *tracker = &gpu->streamer->caches;
    const struct gpu_binding *binding = gpu_binding_at(gpu, address);
    struct pending_write use = {
        .address = address,
        .size = size,
        .view = view,
        .path = path,
        .draw = gpu->draw_serial,
        .invalidations_due = HW_PC_VF_INVALIDATE | HW_PC_TEXTURE_INVALIDATE | HW_PC_CONSTANT_INVALIDATE,
    };
    struct pending_write conflict = { 0 };

    if (!binding)
        return;
    use.size = MIN(size, binding->address + binding->size - address);
    REQUIRE(gpu, !write || binding->writable, "write", "%s writes buffer %u, which the batch did not mark as written",
            paths[path].name, binding->handle);
    if (path == GPU_PATH_COMMAND && write)
        return;

    pthread_mutex_lock(&gpu->streamer->lock);
    for (unsigned i = 0; i < tracker->count; i++) {
        if (conflicts(&tracker->writes[i], &use))
            conflict = tracker->writes[i];
    }
    if (write)
        remember(tracker, &use);
    pthread_mutex_unlock(&gpu->streamer->lock);

    if (conflict.size && conflict.path == path)
        gpu_report(gpu, "W36", "buffer %u is still in %s with another format or MCS mode", binding->handle,
                   paths[path].name);
    else if (conflict.size)
        gpu_report(gpu, write ? "W36" : "W35", "%s uses what %s wrote to buffer %u with no %s between",
                   paths[path].name, paths[conflict.path].name, binding->handle,
                   conflict.flushed ? "invalidation" : "stalling flush");
}
