/* A batch being written for one hardware context: its commands, the state that they point to, and their buffers.
 *
 * Nothing grows, so writing cannot fail: ask batch_has_room() before an operation, and submit if it says no.
 * No batch may count on state that an earlier one set: after a hang the kernel runs those queued behind from scratch.
 * State has a buffer of its own because the kernel copies and scans every dword of the commands.
 */
#pragma once

#include <i915_drm.h>

#include "winsys/winsys.h"

enum {
    BATCH_COMMAND_BYTES = 64 << 10,
    BATCH_TABLE_BYTES = 16 << 10, /* binding tables come first, to lie within 64 KB of the base (W18) */
    BATCH_STATE_BYTES = 160 << 10,
    BATCH_MAX_RELOCATIONS = 4096, /* in each of the two buffers */
    BATCH_MAX_BUFFERS = 1024,

    /* The most that one operation, and the end of the batch after it, may add. */
    OPERATION_COMMAND_BYTES = 6 << 10,
    OPERATION_TABLE_BYTES = 2 << 10,
    OPERATION_STATE_BYTES = 48 << 10,
    OPERATION_RELOCATIONS = 512,
};

/* A buffer in the batch. */
struct batch_entry {
    struct bo *bo;
    uint32_t written_in, written_as, sampled_as; /* for the driver's tracking of the GPU's caches; they start as 0 */
};

struct batch_area {
    struct bo *bo;
    uint32_t *map;
    uint32_t relocation_count;
    struct drm_i915_gem_relocation_entry *relocations;
};

enum batch_result { BATCH_OK, BATCH_NO_MEMORY, BATCH_REFUSED, BATCH_DEVICE_LOST };
enum reset { RESET_NONE, RESET_INNOCENT, RESET_GUILTY };

struct batch {
    uint32_t *next, *limit; /* the next command, and where room for an operation ends */
    uint32_t table_bytes, state_bytes;
    struct batch_area commands, state;

    uint32_t buffer_count;
    uint64_t aperture_bytes;
    struct batch_entry *entries;
    struct drm_i915_gem_exec_object2 *objects;
    uint16_t by_handle[2 * BATCH_MAX_BUFFERS]; /* a hash table of index + 1 */

    struct winsys *winsys;
    uint32_t context;
    uint32_t hangs_caused, hangs_suffered; /* as the kernel last counted them for that context */
    enum reset unreported;
};

bool batch_init(struct batch *, struct winsys *);
void batch_destroy(struct batch *);

/* Ends the commands and submits them. The batch waits for one sync object and signals another; either may be 0.
 * After a failure the work is lost. It can be read until batch_restart(), which must follow. */
enum batch_result batch_submit(struct batch *, uint32_t wait, uint32_t signal);
bool batch_restart(struct batch *);

/* The context's part in the resets of the GPU since the last call. */
enum reset batch_take_reset(struct batch *);

static inline bool
batch_is_empty(const struct batch *batch)
{
    return batch->next == batch->commands.map;
}

static inline bool
batch_has_room(const struct batch *batch)
{
    return batch->next < batch->limit && batch->state_bytes < BATCH_STATE_BYTES - OPERATION_STATE_BYTES &&
           batch->table_bytes < BATCH_TABLE_BYTES - OPERATION_TABLE_BYTES &&
           MAX(batch->commands.relocation_count, batch->state.relocation_count) <
               BATCH_MAX_RELOCATIONS - OPERATION_RELOCATIONS;
}

/* NULL if the batch does not use the buffer. */
static inline struct batch_entry *
batch_find(struct batch *batch, const struct bo *bo)
{
    for (unsigned slot = bo->handle, index; (index = batch->by_handle[slot % ARRAY_SIZE(batch->by_handle)]); slot++) {
        if (batch->entries[index - 1].bo == bo)
            return &batch->entries[index - 1];
    }
    return NULL;
}

struct batch_entry *batch_add(struct batch *, struct bo *);

static inline struct batch_entry *
batch_use(struct batch *batch, struct bo *bo)
{
    struct batch_entry *entry = batch_find(batch, bo);

    return entry ? entry : batch_add(batch, bo);
}

static inline bool
batch_writes(struct batch *batch, const struct bo *bo)
{
    struct batch_entry *entry = batch_find(batch, bo);

    return entry && batch->objects[entry - batch->entries].flags & EXEC_OBJECT_WRITE;
}

/* Adds the buffer's address to a dword of the area, which holds an offset and perhaps flag bits. */
static inline void
batch_relocate_to(struct batch *batch, struct batch_area *area, uint32_t *dword, const struct batch_entry *entry,
                  bool written)
{
    uint32_t index = entry - batch->entries;
    struct drm_i915_gem_exec_object2 *object = &batch->objects[index];

    area->relocations[area->relocation_count++] = (struct drm_i915_gem_relocation_entry){
        .target_handle = index,
        .delta = *dword,
        .offset = (dword - area->map) * sizeof *dword,
        .presumed_offset = object->offset,
    };
    *dword += object->offset;
    if (written)
        object->flags |= EXEC_OBJECT_WRITE;
}

static inline void
batch_relocate(struct batch *batch, struct batch_area *area, uint32_t *dword, struct bo *bo, bool written)
{
    batch_relocate_to(batch, area, dword, batch_use(batch, bo), written);
}

/* Room in the state buffer; `alignment` is a power of two. */
static inline uint32_t *
batch_state(struct batch *batch, uint32_t bytes, uint32_t alignment)
{
    uint32_t offset = (batch->state_bytes + alignment - 1) & -alignment;

    batch->state_bytes = offset + bytes;
    return batch->state.map + offset / 4;
}

static inline uint32_t *
batch_binding_table(struct batch *batch, uint32_t entries)
{
    uint32_t *table = batch->state.map + batch->table_bytes / 4;

    batch->table_bytes += ALIGN_UP(entries * 4, 32);
    return table;
}

static inline uint32_t
batch_state_offset(const struct batch *batch, const uint32_t *state)
{
    return (state - batch->state.map) * sizeof *state;
}
