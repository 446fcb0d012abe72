/* W35, W36 and W60: data may pass from one unit to another only through a flush and an invalidation.
 *
 * The model has no caches, so a missing flush would go unseen. Instead each written range is
 * remembered until the commands that make it visible have come.
 *
 * A draw may sample one part of a surface while it writes another, which ranges cannot tell from a fault. There the
 * sampler is given a stale copy until the flush and invalidation come, so a missing barrier shows in the picture.
 */
#include <stdlib.h>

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
    [GPU_PATH_TYPED] = { "a typed message", HW_PC_RT_FLUSH }, /* W54 */
    [GPU_PATH_DEPTH] = { "the depth cache", HW_PC_DEPTH_FLUSH },
    [GPU_PATH_DATA] = { "the data cache", HW_PC_DC_FLUSH },
    [GPU_PATH_STREAM_OUT] = { "stream output", HW_PC_CS_STALL },
};

static void
finish_shader_writes(struct gpu *gpu)
{
    if (gpu->has_replaced)
        memset((void *)gpu->replaced, 0, sizeof gpu->replaced);
    gpu->has_replaced = false;
}

void
rules_flush_caches(struct gpu *gpu, uint32_t flags)
{
    struct cache_tracker *tracker = &gpu->streamer->caches;

    if (flags & HW_PC_CS_STALL)
        finish_shader_writes(gpu);
    for (unsigned i = tracker->count; i--;) {
        struct pending_write *write = &tracker->writes[i];

        /* W8: an invalidation comes too early for a flush in the same PIPE_CONTROL. */
        if (write->flushed)
            write->invalidations_due &= ~flags;
        else
            write->flushed = flags & HW_PC_CS_STALL && flags & paths[write->path].flush;
        if (!write->invalidations_due) {
            free(write->stale);
            *write = tracker->writes[--tracker->count];
        }
    }
    if (flags & HW_PC_TEXTURE_INVALIDATE && (flags & HW_PC_CS_STALL || !gpu->streamer->rules.needs_stall))
        tracker->read_count = 0;
}

void
rules_clean_caches(struct gpu *gpu)
{
    struct cache_tracker *tracker = &gpu->streamer->caches;

    finish_shader_writes(gpu);
    while (tracker->count)
        free(tracker->writes[--tracker->count].stale);
    tracker->read_count = 0;
}

#define OVERLAP(a, b) \
    ((a)->address < (uint64_t)(b)->address + (b)->size && (b)->address < (uint64_t)(a)->address + (a)->size)

static bool
conflicts(const struct pending_write *write, const struct pending_write *use)
{
    if (write->draw == use->draw || !OVERLAP(write, use))
        return false;
    if (write->flushed)
        return write->invalidations_due & paths[use->path].invalidate;
    return write->path != use->path || write->view != use->view;
}

/* A driver's own rectangles get no copy: they have no reason to go without a barrier. */
static void
keep_stale_copy(struct gpu *gpu, struct pending_write *write, const struct cached_read *read)
{
    const struct gpu_binding *binding = gpu_binding_at(gpu, write->address);

    if (write->stale || write->draw != read->last_draw || !OVERLAP(write, read) || gpu->streamer->rules.rectangles)
        return;
    write->stale = malloc(binding->size);
    if (write->stale)
        memcpy(write->stale, binding->data, binding->size);
}

static void
remember(struct gpu *gpu, const struct pending_write *use)
{
    struct cache_tracker *tracker = &gpu->streamer->caches;
    struct pending_write *write = tracker->writes;

    while (write < tracker->writes + tracker->count &&
           (write->address != use->address || write->size != use->size || write->path != use->path || write->flushed))
        write++;
    if (write < tracker->writes + tracker->count || tracker->count == TRACKED_WRITES)
        return;
    tracker->writes[tracker->count++] = *use;
    for (unsigned i = 0; i < tracker->read_count; i++)
        keep_stale_copy(gpu, write, &tracker->reads[i]);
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
        if (conflicts(&tracker->writes[i], &use) && !(path == GPU_PATH_SAMPLER && tracker->writes[i].stale))
            conflict = tracker->writes[i];
    }
    if (write)
        remember(gpu, &use);
    pthread_mutex_unlock(&gpu->streamer->lock);

    if (conflict.size && conflict.path == path)
        gpu_report(gpu, "W36", "buffer %u is still in %s with another format or MCS mode", binding->handle,
                   paths[path].name);
    else if (conflict.size)
        gpu_report(gpu, write ? "W36" : "W35", "%s uses what %s wrote to buffer %u with no %s between",
                   paths[path].name, paths[conflict.path].name, binding->handle,
                   conflict.flushed ? "invalidation" : "stalling flush");
}

/* True if the read is the first in its format, and an earlier draw has cached the same memory in another. */
static bool
note_read(struct cache_tracker *tracker, const struct cached_read *read)
{
    bool redescribed = false;

    for (struct cached_read *cached = tracker->reads; cached < tracker->reads + tracker->read_count; cached++) {
        if (cached->address == read->address && cached->size == read->size && cached->format == read->format) {
            cached->last_draw = read->last_draw;
            return false;
        }
        redescribed |=
            OVERLAP(cached, read) && cached->format != read->format && cached->first_draw != read->first_draw;
    }
    if (tracker->read_count < TRACKED_READS)
        tracker->reads[tracker->read_count++] = *read;
    return redescribed;
}

uint8_t *
gpu_sample(struct gpu *gpu, uint32_t address, uint32_t size, unsigned format)
{
    struct cache_tracker *tracker = &gpu->streamer->caches;
    const struct gpu_binding *binding = gpu_binding_at(gpu, address);
    struct cached_read read = { address, size, format, gpu->draw_serial, gpu->draw_serial };
    struct pending_write use = { address, size, .path = GPU_PATH_SAMPLER, .draw = gpu->draw_serial };
    uint8_t *stale = NULL;

    pthread_mutex_lock(&gpu->streamer->lock);
    bool redescribed = note_read(tracker, &read);
    for (struct pending_write *write = tracker->writes; write < tracker->writes + tracker->count; write++) {
        keep_stale_copy(gpu, write, &read);
        if (write->stale && conflicts(write, &use))
            stale = write->stale + (address - binding->address);
    }
    pthread_mutex_unlock(&gpu->streamer->lock);

    REQUIRE(gpu, !redescribed, "W60", "buffer %u is sampled in a second format with no stall and invalidation between",
            binding->handle);
    gpu_use(gpu, address, size, GPU_PATH_SAMPLER, false, 0);
    return stale;
}
