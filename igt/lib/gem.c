/* Buffers and batches, as plainly as the kernel allows. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xf86drm.h>

#include "gem.h"

enum { FIRST_RENDER_NODE = 128, RENDER_NODES = 16, COMMAND_BYTES = 4096, STATE_BYTES = 16384 };

int gem_fd;
const struct hw_device *gem_device;

static const struct hw_device *
identify(void)
{
    drmVersionPtr version = drmGetVersion(gem_fd);
    bool is_i915 = version && strcmp(version->name, "i915") == 0;
    int id = 0;

    drmFreeVersion(version);
    if (is_i915)
        gem_call(DRM_IOCTL_I915_GETPARAM, (&(struct drm_i915_getparam){ I915_PARAM_CHIPSET_ID, &id }));
    return hw_find_device(id);
}

void
gem_open(void)
{
    for (int node = FIRST_RENDER_NODE; node < FIRST_RENDER_NODE + RENDER_NODES; node++) {
        char path[32];

        snprintf(path, sizeof path, "/dev/dri/renderD%d", node);
        gem_fd = open(path, O_RDWR | O_CLOEXEC);
        if (gem_fd >= 0 && (gem_device = identify()))
            return;
        if (gem_fd >= 0)
            close(gem_fd);
    }
    harness_skip("no Ivy Bridge render node can be opened; ivy-info says why");
}

int
gem_ioctl(unsigned long request, void *argument)
{
    return drmIoctl(gem_fd, request, argument) ? errno : 0;
}

void *
gem_map(uint32_t handle, uint32_t size, unsigned kind)
{
    struct drm_i915_gem_mmap_offset offset = { .handle = handle, .flags = kind };

    gem_call(DRM_IOCTL_I915_GEM_MMAP_OFFSET, &offset);
    void *map = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, gem_fd, (off_t)offset.offset);
    check(map != MAP_FAILED);
    return map;
}

struct buffer
gem_create(uint32_t size)
{
    struct drm_i915_gem_create create = { .size = size };

    gem_call(DRM_IOCTL_I915_GEM_CREATE, &create);
    return (struct buffer){ create.handle, create.size, gem_map(create.handle, create.size, I915_MMAP_OFFSET_WB) };
}

void
gem_wait(struct buffer buffer)
{
    gem_call(DRM_IOCTL_I915_GEM_WAIT, (&(struct drm_i915_gem_wait){ .bo_handle = buffer.handle, .timeout_ns = -1 }));
}

uint32_t
gem_context_create(void)
{
    struct drm_i915_gem_context_create create = {};

    gem_call(DRM_IOCTL_I915_GEM_CONTEXT_CREATE, &create);
    return create.ctx_id;
}

void
batch_begin(struct batch *batch)
{
    batch->commands = gem_create(COMMAND_BYTES);
    batch->state = gem_create(STATE_BYTES);
    batch->next = batch->commands.map;
    batch->state_bytes = 64; /* so that no offset is 0 */
    batch->call.buffer_count = 2;
    batch->objects[0].handle = batch->commands.handle;
    batch->objects[1].handle = batch->state.handle;
    for (unsigned i = 0; i < 2; i++)
        batch->objects[i].relocs_ptr = (uintptr_t)batch->relocations[i];
}

void
batch_relocate(struct batch *batch, uint32_t *dword, struct buffer target, bool written)
{
    bool in_state = (uintptr_t)dword - (uintptr_t)batch->state.map < STATE_BYTES;
    uint32_t *count = &batch->objects[in_state].relocation_count, index = 0;

    while (index < batch->call.buffer_count && batch->objects[index].handle != target.handle)
        index++;
    check(index < BATCH_BUFFERS && *count < BATCH_RELOCATIONS);
    batch->call.buffer_count = MAX(batch->call.buffer_count, index + 1);
    batch->objects[index].handle = target.handle;
    batch->objects[index].flags |= written ? EXEC_OBJECT_WRITE : 0;

    batch->relocations[in_state][(*count)++] = (struct drm_i915_gem_relocation_entry){
        .target_handle = target.handle,
        .delta = *dword,
        .offset = (dword - (in_state ? batch->state.map : batch->commands.map)) * sizeof *dword,
        .presumed_offset = ~(uint64_t)0,
    };
}

uint32_t
batch_state(struct batch *batch, const void *data, uint32_t size)
{
    uint32_t offset = batch->state_bytes;

    batch->state_bytes += ALIGN_UP(size, 64);
    check(batch->state_bytes + 128 <= STATE_BYTES); /* E21 */
    memcpy(batch->state.map + offset / 4, data, size);
    return offset;
}

void
batch_store(struct batch *batch, struct buffer target, uint32_t offset, uint32_t value)
{
    EMIT(batch, pipe_control, .flags = HW_PC_CS_STALL | HW_PC_WRITE_IMMEDIATE, .address = offset, .value = value);
    batch_relocate(batch, batch->next - 3, target, true);
}

void
batch_end(struct batch *batch)
{
    *batch->next++ = HW_HEADER_batch_end;
    batch->call.buffers_ptr = (uintptr_t)batch->objects;
    batch->call.batch_len = ALIGN_UP((batch->next - batch->commands.map) * 4, 8);
    batch->call.flags = batch->flags | I915_EXEC_BATCH_FIRST;
    batch->call.rsvd1 = batch->context;
}

int
batch_submit(struct batch *batch)
{
    return gem_ioctl(DRM_IOCTL_I915_GEM_EXECBUFFER2_WR, &batch->call);
}

void
batch_run(struct batch *batch)
{
    batch_end(batch);
    check_equal(batch_submit(batch), 0);
    gem_wait(batch->commands);
}
