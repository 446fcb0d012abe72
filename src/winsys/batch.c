/* Submitting batches, and keeping a hardware context that works. */
#include "winsys/batch.h"

#include <errno.h>
#include <stdlib.h>

#include "hw/packets.h"

enum { PREFETCH_BYTES = 512 }; /* the command streamer reads this far ahead */

struct batch_entry *
batch_add(struct batch *batch, struct bo *bo)
{
    unsigned index = batch->buffer_count++, slot = bo->handle;

    while (batch->by_handle[slot % ARRAY_SIZE(batch->by_handle)])
        slot++;
    batch->by_handle[slot % ARRAY_SIZE(batch->by_handle)] = index + 1;
    batch->entries[index] = (struct batch_entry){ bo_retain(bo) };
    batch->objects[index] = (struct drm_i915_gem_exec_object2){ .handle = bo->handle, .offset = bo->address };
    bo->open_batches++;

    batch->aperture_bytes += bo->size;
    if (batch->aperture_bytes > batch->winsys->aperture / 2 || index >= BATCH_MAX_BUFFERS - OPERATION_RELOCATIONS)
        batch->limit = batch->commands.map;
    return &batch->entries[index];
}

static void
drop_buffers(struct batch *batch)
{
    for (unsigned i = 0; i < batch->buffer_count; i++) {
        batch->entries[i].bo->open_batches--;
        bo_release(batch->entries[i].bo);
    }
    memset(batch->by_handle, 0, sizeof batch->by_handle);
    batch->buffer_count = 0;
    batch->aperture_bytes = 0;
}

/* Gives the area an idle buffer. With no memory for another, it waits for the one that it has. */
static void
renew_area(struct batch *batch, struct batch_area *area, uint32_t bytes, const char *name)
{
    area->relocation_count = 0;
    if (area->bo && !bo_busy(area->bo, true))
        return;

    struct bo *fresh = bo_create_mapped(batch->winsys, bytes, name);
    if (fresh) {
        SWAP(area->bo, fresh);
        area->map = area->bo->map;
    } else if (area->bo) {
        bo_wait(area->bo);
    }
    bo_release(fresh);
}

bool
batch_restart(struct batch *batch)
{
    drop_buffers(batch);
    renew_area(batch, &batch->commands, BATCH_COMMAND_BYTES, "commands");
    renew_area(batch, &batch->state, BATCH_STATE_BYTES, "state");
    if (!batch->commands.bo || !batch->state.bo)
        return false;

    batch->next = batch->commands.map;
    batch->limit = batch->next + (BATCH_COMMAND_BYTES - OPERATION_COMMAND_BYTES - PREFETCH_BYTES) / 4;
    batch->table_bytes = 0;
    batch->state_bytes = BATCH_TABLE_BYTES;
    batch_add(batch, batch->commands.bo);
    batch_add(batch, batch->state.bo);
    return true;
}

static void
destroy_context(struct batch *batch)
{
    struct drm_i915_gem_context_destroy destroy = { .ctx_id = batch->context };

    if (batch->context)
        winsys_ioctl(batch->winsys, DRM_IOCTL_I915_GEM_CONTEXT_DESTROY, &destroy);
}

/* Contexts are recoverable unless told otherwise: a hang then costs its own batch, and not those queued behind it. */
static bool
replace_context(struct batch *batch)
{
    struct drm_i915_gem_context_create create = { 0 };

    if (winsys_ioctl(batch->winsys, DRM_IOCTL_I915_GEM_CONTEXT_CREATE, &create))
        return false;
    destroy_context(batch);
    batch->context = create.ctx_id;
    batch->hangs_caused = batch->hangs_suffered = 0;
    return true;
}

bool
batch_init(struct batch *batch, struct winsys *winsys)
{
    *batch = (struct batch){
        .winsys = winsys,
        .commands.relocations = malloc(BATCH_MAX_RELOCATIONS * sizeof *batch->commands.relocations),
        .state.relocations = malloc(BATCH_MAX_RELOCATIONS * sizeof *batch->state.relocations),
        .entries = malloc(BATCH_MAX_BUFFERS * sizeof *batch->entries),
        .objects = malloc(BATCH_MAX_BUFFERS * sizeof *batch->objects),
    };
    if (batch->commands.relocations && batch->state.relocations && batch->entries && batch->objects &&
        replace_context(batch) && batch_restart(batch))
        return true;
    batch_destroy(batch);
    return false;
}

void
batch_destroy(struct batch *batch)
{
    drop_buffers(batch);
    bo_release(batch->commands.bo);
    bo_release(batch->state.bo);
    destroy_context(batch);
    free(batch->commands.relocations);
    free(batch->state.relocations);
    free(batch->entries);
    free(batch->objects);
}

static void
count_resets(struct batch *batch)
{
    struct drm_i915_reset_stats stats = { .ctx_id = batch->context };

    if (winsys_ioctl(batch->winsys, DRM_IOCTL_I915_GET_RESET_STATS, &stats))
        return;
    if (stats.batch_active > batch->hangs_caused)
        batch->unreported = RESET_GUILTY;
    else if (stats.batch_pending > batch->hangs_suffered)
        batch->unreported = MAX(batch->unreported, RESET_INNOCENT);
    batch->hangs_caused = stats.batch_active;
    batch->hangs_suffered = stats.batch_pending;
}

enum reset
batch_take_reset(struct batch *batch)
{
    count_resets(batch);

    enum reset reset = batch->unreported;
    batch->unreported = RESET_NONE;
    return reset;
}

static int
execute(struct batch *batch, uint32_t wait, uint32_t signal)
{
    struct drm_i915_gem_exec_fence fences[] = { { wait, I915_EXEC_FENCE_WAIT }, { signal, I915_EXEC_FENCE_SIGNAL } };
    struct drm_i915_gem_execbuffer2 request = {
        .buffers_ptr = (uintptr_t)batch->objects,
        .buffer_count = batch->buffer_count,
        .batch_len = (batch->next - batch->commands.map) * 4,
        .flags = I915_EXEC_RENDER | I915_EXEC_NO_RELOC | I915_EXEC_HANDLE_LUT | I915_EXEC_BATCH_FIRST,
        .rsvd1 = batch->context,
    };

    if (wait || signal) {
        request.flags |= I915_EXEC_FENCE_ARRAY;
        request.cliprects_ptr = (uintptr_t)(fences + !wait);
        request.num_cliprects = !!wait + !!signal;
    }
    batch->objects[0].relocs_ptr = (uintptr_t)batch->commands.relocations;
    batch->objects[0].relocation_count = batch->commands.relocation_count;
    batch->objects[1].relocs_ptr = (uintptr_t)batch->state.relocations;
    batch->objects[1].relocation_count = batch->state.relocation_count;
    return winsys_ioctl(batch->winsys, DRM_IOCTL_I915_GEM_EXECBUFFER2, &request);
}

static void
note_submission(struct batch *batch)
{
    for (unsigned i = 0; i < batch->buffer_count; i++) {
        struct bo *bo = batch->entries[i].bo;
        unsigned use = ++bo->uses;

        atomic_store_explicit(&bo->address, batch->objects[i].offset, memory_order_relaxed);
        if (batch->objects[i].flags & EXEC_OBJECT_WRITE)
            bo->last_write = use;
    }
}

enum batch_result
batch_submit(struct batch *batch, uint32_t wait, uint32_t signal)
{
    *batch->next++ = HW_HEADER_batch_end;
    if ((batch->next - batch->commands.map) % 2)
        *batch->next++ = HW_HEADER_noop;

    int error = execute(batch, wait, signal);
    if (error == ENOMEM || error == ENOSPC) {
        bo_empty_cache(batch->winsys);
        error = execute(batch, wait, signal);
    }

    /* The context is banned, at its third hang in two minutes. */
    if (error == EIO) {
        count_resets(batch);
        if (replace_context(batch))
            error = execute(batch, wait, signal);
    }
    switch (error) {
    case 0: note_submission(batch); return BATCH_OK;
    case EIO: return BATCH_DEVICE_LOST;
    case ENOMEM:
    case ENOSPC: return BATCH_NO_MEMORY;
    default: return BATCH_REFUSED;
    }
}
