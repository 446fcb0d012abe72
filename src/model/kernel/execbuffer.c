/* Turns an execbuffer call into a request: checks it, places its buffers and works out relocations.
 *
 * Buffers move before three batches out of four, so that an address kept from an earlier batch is
 * stray. In the fourth they stay, which exercises the path that skips relocations.
 */
#include "model/kernel/kernel.h"

enum {
    GPU_DOMAINS = I915_GEM_DOMAIN_RENDER | I915_GEM_DOMAIN_SAMPLER | I915_GEM_DOMAIN_COMMAND |
                  I915_GEM_DOMAIN_INSTRUCTION | I915_GEM_DOMAIN_VERTEX,
    OBJECT_FLAGS = EXEC_OBJECT_NEEDS_FENCE | EXEC_OBJECT_NEEDS_GTT | EXEC_OBJECT_WRITE |
                   EXEC_OBJECT_SUPPORTS_48B_ADDRESS | EXEC_OBJECT_ASYNC | EXEC_OBJECT_CAPTURE,
    CALL_FLAGS = I915_EXEC_RING_MASK | I915_EXEC_GEN7_SOL_RESET | I915_EXEC_NO_RELOC | I915_EXEC_HANDLE_LUT |
                 I915_EXEC_FENCE_IN | I915_EXEC_FENCE_OUT | I915_EXEC_BATCH_FIRST | I915_EXEC_FENCE_ARRAY,
    LOWEST_ADDRESS = MEGABYTE, /* so that an offset used as an address is stray */
    GUARD_SIZE = GPU_PAGE_SIZE,
    BATCHES_PER_STAY = 4,
    MAX_BUFFERS = UINT16_MAX,
};

#define ADDRESS_SPACE (UINT64_C(2048) * MEGABYTE)

struct submission {
    struct client *client;
    struct drm_i915_gem_execbuffer2 *call;
    struct drm_i915_gem_exec_object2 *objects;
    struct request *request;
    unsigned batch_index;
    bool shares; /* some buffer is visible outside this process */
};

static uint64_t call_number, placement = 1, next_address = LOWEST_ADDRESS;

uint64_t
aperture_size(void)
{
    return MIN((uint64_t)model_options()->aperture * MEGABYTE, ADDRESS_SPACE);
}

static int
check_call(const struct drm_i915_gem_execbuffer2 *call)
{
    unsigned ring = call->flags & I915_EXEC_RING_MASK;

    if (call->flags & ~(uint64_t)CALL_FLAGS || !call->buffer_count || call->buffer_count > MAX_BUFFERS ||
        (call->batch_start_offset | call->batch_len) % 8 || call->DR1 || call->DR4 ||
        (!(call->flags & I915_EXEC_FENCE_ARRAY) && (call->num_cliprects || call->cliprects_ptr)) ||
        (ring != I915_EXEC_DEFAULT && ring != I915_EXEC_RENDER && ring != I915_EXEC_BLT) ||
        (ring == I915_EXEC_BLT && call->flags & I915_EXEC_GEN7_SOL_RESET) ||
        (call->flags & I915_EXEC_FENCE_IN && !sync_file_valid((int)call->rsvd2)))
        return -EINVAL;
    return call->buffers_ptr ? 0 : -EFAULT;
}

static int
check_fences(const struct submission *submission)
{
    const struct drm_i915_gem_exec_fence *fences = (void *)(uintptr_t)submission->call->cliprects_ptr;

    for (uint32_t i = 0; i < submission->call->num_cliprects; i++) {
        const struct fence *fence = syncobj_fence(submission->client, fences[i].handle);

        if (!fence)
            return -ENOENT;
        if (fences[i].flags & ~(I915_EXEC_FENCE_WAIT | I915_EXEC_FENCE_SIGNAL) ||
            (fences[i].flags & I915_EXEC_FENCE_WAIT && !fence->present))
            return -EINVAL;
    }
    return 0;
}

static int
look_up_buffers(struct submission *submission)
{
    struct request *request = submission->request;

    for (uint32_t i = 0; i < submission->call->buffer_count; i++) {
        const struct drm_i915_gem_exec_object2 *object = &submission->objects[i];
        struct buffer *buffer = id_find(&submission->client->buffers, object->handle);

        if (!buffer)
            return -ENOENT;
        if (buffer->listed_in == call_number || object->flags & ~(uint64_t)OBJECT_FLAGS ||
            (object->alignment && !is_power_of_two(object->alignment)))
            return -EINVAL;
        if (buffer->purged || buffer->purgeable)
            return -EFAULT;
        buffer->listed_in = call_number;
        buffer->list_index = i;
        buffer->references++;
        submission->shares |= buffer->inode;
        request->buffers[i] = buffer;
        request->batch.bindings[request->batch.binding_count++] = (struct gpu_binding){
            .data = buffer->data,
            .size = buffer->size,
            .handle = object->handle,
            .writable = object->flags & EXEC_OBJECT_WRITE,
        };
    }
    return 0;
}

static uint64_t
alignment_of(const struct drm_i915_gem_exec_object2 *object)
{
    return MIN(MAX(object->alignment, GPU_PAGE_SIZE), ADDRESS_SPACE);
}

/* Addresses go round the space, and are handed out anew whenever `placement` changes. */
static int
place_buffers(struct submission *submission)
{
    struct request *request = submission->request;
    uint64_t needed = 0;

    for (unsigned i = 0; i < request->batch.binding_count; i++)
        needed += request->buffers[i]->size + alignment_of(&submission->objects[i]) - GPU_PAGE_SIZE;
    if (needed > aperture_size())
        return -ENOSPC;
    needed += (uint64_t)GUARD_SIZE * request->batch.binding_count;
    if (LOWEST_ADDRESS + needed > ADDRESS_SPACE)
        return -ENOSPC;

    bool wraps = next_address + needed > ADDRESS_SPACE;
    placement += wraps || call_number % BATCHES_PER_STAY;
    if (wraps)
        next_address = LOWEST_ADDRESS;

    for (unsigned i = 0; i < request->batch.binding_count; i++) {
        struct buffer *buffer = request->buffers[i];
        uint64_t alignment = alignment_of(&submission->objects[i]);

        if (buffer->placement != placement || buffer->address % alignment) {
            buffer->placement = placement;
            buffer->address = ALIGN_UP(next_address, alignment);
            next_address = buffer->address + buffer->size + GUARD_SIZE;
        }
        request->batch.bindings[i].address = buffer->address;
    }
    return 0;
}

static struct gpu_binding *
find_target(const struct submission *submission, uint32_t handle)
{
    const struct gpu_batch *batch = &submission->request->batch;

    if (submission->call->flags & I915_EXEC_HANDLE_LUT)
        return handle < batch->binding_count ? &batch->bindings[handle] : NULL;

    const struct buffer *buffer = id_find(&submission->client->buffers, handle);
    return buffer && buffer->listed_in == call_number ? &batch->bindings[buffer->list_index] : NULL;
}

static int
relocate(struct submission *submission, struct buffer *buffer, const struct drm_i915_gem_relocation_entry *entry)
{
    struct request *request = submission->request;
    struct gpu_binding *target = find_target(submission, entry->target_handle);

    if (!target)
        return -ENOENT;
    if (entry->write_domain & (entry->write_domain - 1) || (entry->write_domain | entry->read_domains) & ~GPU_DOMAINS)
        return -EINVAL;

    /* Under NO_RELOC the kernel may never see the entry, so only the object's flag counts. */
    target->writable |= entry->write_domain && !(submission->call->flags & I915_EXEC_NO_RELOC);
    if (entry->presumed_offset == target->address)
        return 0;
    if (entry->offset > buffer->size - 4 || entry->offset % 4 || buffer->tiling != I915_TILING_NONE)
        return -EINVAL;
    request->patches[request->patch_count++] =
        (struct patch){ (uint32_t *)(buffer->data + entry->offset), target->address + entry->delta };
    return 0;
}

static bool
needs_relocation(const struct submission *submission)
{
    bool moved = !(submission->call->flags & I915_EXEC_NO_RELOC);

    for (uint32_t i = 0; i < submission->call->buffer_count; i++)
        moved |= submission->objects[i].offset != submission->request->buffers[i]->address;
    return moved;
}

static int
collect_patches(struct submission *submission)
{
    struct request *request = submission->request;
    size_t count = 0;

    for (uint32_t i = 0; i < submission->call->buffer_count; i++)
        count += submission->objects[i].relocation_count;
    if (!(request->patches = reallocarray(NULL, count + 1, sizeof *request->patches)))
        return -ENOMEM;

    for (uint32_t i = 0; i < submission->call->buffer_count; i++) {
        const struct drm_i915_gem_relocation_entry *entries = (void *)(uintptr_t)submission->objects[i].relocs_ptr;

        for (uint32_t n = 0; n < submission->objects[i].relocation_count; n++) {
            int result = entries ? relocate(submission, request->buffers[i], &entries[n]) : -EFAULT;
            if (result)
                return result;
        }
    }
    return 0;
}

static void
return_addresses(const struct submission *submission)
{
    for (uint32_t i = 0; i < submission->call->buffer_count; i++) {
        struct drm_i915_gem_exec_object2 *object = &submission->objects[i];
        struct drm_i915_gem_relocation_entry *entries = (void *)(uintptr_t)object->relocs_ptr;

        object->offset = submission->request->buffers[i]->address;
        for (uint32_t n = 0; n < object->relocation_count; n++)
            entries[n].presumed_offset = find_target(submission, entries[n].target_handle)->address;
    }
}

/* The parser works on a copy, so the process cannot change a batch after it was approved. */
static int
copy_and_parse(struct submission *submission)
{
    const struct drm_i915_gem_execbuffer2 *call = submission->call;
    struct request *request = submission->request;
    const struct gpu_binding *source = &request->batch.bindings[submission->batch_index];

    if (source->writable || call->batch_start_offset >= source->size ||
        call->batch_len > source->size - call->batch_start_offset)
        return -EINVAL;

    const uint32_t *dwords = (uint32_t *)(source->data + call->batch_start_offset);
    uint32_t count = (call->batch_len ? call->batch_len : source->size - call->batch_start_offset) / 4;
    if (!(request->copy = malloc(count * sizeof *dwords)))
        return -ENOMEM;
    memcpy(request->copy, dwords, count * sizeof *dwords);
    for (const struct patch *patch = request->patches; patch < request->patches + request->patch_count; patch++) {
        if (patch->place >= dwords && patch->place < dwords + count)
            request->copy[patch->place - dwords] = patch->value;
    }
    request->batch.dwords = request->copy;
    request->batch.dword_count = count;

    switch (parse_batch(request->batch.engine, request->copy, count, request->forbidden)) {
    case PARSER_MALFORMED: return -EINVAL;
    case PARSER_FORBIDDEN: request->batch.forbidden = model_options()->whitelist ? request->forbidden : NULL; return 0;
    default: return 0;
    }
}

static int
build_request(struct submission *submission)
{
    int result = check_fences(submission);

    if (result || (result = look_up_buffers(submission)) || (result = place_buffers(submission)))
        return result;

    bool relocating = needs_relocation(submission);
    if ((relocating && (result = collect_patches(submission))) || (result = copy_and_parse(submission)))
        return result;
    if (relocating)
        return_addresses(submission);
    return 0;
}

static int
signal_fences(const struct submission *submission, uint64_t number)
{
    struct drm_i915_gem_execbuffer2 *call = submission->call;
    const struct drm_i915_gem_exec_fence *fences = (void *)(uintptr_t)call->cliprects_ptr;

    for (uint32_t i = 0; i < call->num_cliprects; i++) {
        if (fences[i].flags & I915_EXEC_FENCE_SIGNAL)
            *syncobj_fence(submission->client, fences[i].handle) = (struct fence){ true, number };
    }
    syncobjs_changed();
    if (!(call->flags & I915_EXEC_FENCE_OUT))
        return 0;

    int fd = sync_file_create(number);
    call->rsvd2 = (uint32_t)call->rsvd2 | (uint64_t)fd << 32;
    return fd < 0 ? -errno : 0;
}

static struct request *
new_request(const struct drm_i915_gem_execbuffer2 *call, struct context *context)
{
    struct request *request = calloc(1, sizeof *request);

    if (!request)
        return NULL;
    request->context = context;
    context->references++;
    request->buffers = calloc(call->buffer_count, sizeof *request->buffers);
    request->batch = (struct gpu_batch){
        .engine = (call->flags & I915_EXEC_RING_MASK) == I915_EXEC_BLT ? GPU_ENGINE_BLITTER : GPU_ENGINE_RENDER,
        .bindings = calloc(call->buffer_count, sizeof(struct gpu_binding)),
        .reset_so_offsets = call->flags & I915_EXEC_GEN7_SOL_RESET,
    };
    if (request->buffers && request->batch.bindings)
        return request;
    request_free(request);
    return NULL;
}

int
gem_execbuffer(struct client *client, void *argument)
{
    struct drm_i915_gem_execbuffer2 *call = argument;
    struct context *context = context_find(client, i915_execbuffer2_get_context_id(*call));
    int result = check_call(call);

    if (result)
        return result;
    if (!context)
        return -ENOENT;
    if (context->banned || gpu_is_wedged())
        return -EIO;

    struct submission submission = {
        .client = client,
        .call = call,
        .objects = (void *)(uintptr_t)call->buffers_ptr,
        .request = kernel_gpu() ? new_request(call, context) : NULL,
        .batch_index = call->flags & I915_EXEC_BATCH_FIRST ? 0 : call->buffer_count - 1,
    };
    if (!submission.request)
        return -ENOMEM;
    call_number++;
    if ((result = build_request(&submission))) {
        request_free(submission.request);
        return result;
    }
    return signal_fences(&submission, request_submit(submission.request, submission.shares));
}
