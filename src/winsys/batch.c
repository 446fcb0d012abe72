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

    /* The buffers must fit in the address space together, beside what others have pinned there. */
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

static bool
restart(struct batch *batch)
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

/* A recoverable context would carry on from default state after a hang, without our knowing. */
static bool
replace_context(struct batch *batch)
{
    struct drm_i915_gem_context_create create = { 0 };

    if (winsys_ioctl(batch->winsys, DRM_IOCTL_I915_GEM_CONTEXT_CREATE, &create))
        return false;

    struct drm_i915_gem_context_param param = { .ctx_id = create.ctx_id, .param = I915_CONTEXT_PARAM_RECOVERABLE };
    winsys_ioctl(batch->winsys, DRM_IOCTL_I915_GEM_CONTEXT_SETPARAM, &param);
    destroy_context(batch);
    batch->context = create.ctx_id;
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
        replace_context(batch) && restart(batch))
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

static enum batch_result
recover_from_reset(struct batch *batch)
{
    struct drm_i915_reset_stats stats = { .ctx_id = batch->context };

    winsys_ioctl(batch->winsys, DRM_IOCTL_I915_GET_RESET_STATS, &stats);
    if (!stats.batch_active && !stats.batch_pending)
        return BATCH_OK;
    if (!replace_context(batch))
        return BATCH_DEVICE_LOST;
    return stats.batch_active ? BATCH_GUILTY : BATCH_INNOCENT;
}

enum batch_result
batch_check_reset(struct batch *batch)
{
    enum batch_result result = recover_from_reset(batch);

    if (result != BATCH_OK)
        restart(batch);
    return result;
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
    enum batch_result result = BATCH_OK;

    *batch->next++ = HW_HEADER_batch_end;
    if ((batch->next - batch->commands.map) % 2)
        *batch->next++ = HW_HEADER_noop;

    int error = execute(batch, wait, signal);
    if (error == ENOMEM || error == ENOSPC) {
        bo_empty_cache(batch->winsys);
        error = execute(batch, wait, signal);
    }
    if (!error)
        note_submission(batch);
    else if (error != EIO)
        result = error == ENOMEM || error == ENOSPC ? BATCH_NO_MEMORY : BATCH_REFUSED;
    else if ((result = recover_from_reset(batch)) == BATCH_OK)
        result = BATCH_DEVICE_LOST;
    restart(batch);
    return result;
}
