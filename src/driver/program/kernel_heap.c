/* The buffer that a context runs its kernels from.
 *
 * Kernels are addressed from one base, so they share a buffer. It is only appended to, which needs no wait and no
 * cache invalidation. When it is full a larger one takes its place, and the kernels still in use are copied again.
 */
#include "driver/context.h"

enum { FIRST_BYTES = 64 << 10, MOST_GROWTH_BYTES = 16 << 20, PREFETCH_BYTES = 128 /* E21 */ };

static struct kernel_place *
find_place(struct kernel_heap *heap, uint32_t id)
{
    unsigned slot = id;

    while (heap->places[slot %= ARRAY_SIZE(heap->places)].id && heap->places[slot].id != id)
        slot++;
    return &heap->places[slot];
}

static bool
replace_heap(struct ivy_context *context, uint32_t needed)
{
    struct kernel_heap *heap = &context->kernels;
    uint32_t grown = heap->bo ? MIN(2 * heap->used, MOST_GROWTH_BYTES) : 0;

    flush_batch(context);

    struct bo *bo = create_mapped_bo(context, MAX(MAX(grown, FIRST_BYTES), 2 * needed), "kernels");
    if (!bo)
        return false;
    bo_release(heap->bo);
    if (heap->count)
        memset(heap->places, 0, sizeof heap->places);
    heap->bo = bo;
    heap->used = heap->count = 0;
    context->dirty = DIRTY_ALL;
    return true;
}

static bool
place_kernel(struct kernel_heap *heap, const struct shader *shader, uint32_t *offset)
{
    struct kernel_place *place = find_place(heap, shader->id);
    uint32_t size = shader->kernel->code_size;

    if (unlikely(!place->id)) {
        if (!heap->bo || heap->used + size + PREFETCH_BYTES > heap->bo->size ||
            heap->count >= ARRAY_SIZE(heap->places) * 3 / 4)
            return false;
        memcpy((char *)heap->bo->map + heap->used, shader->kernel->code, size);
        *place = (struct kernel_place){ shader->id, heap->used };
        heap->used += ALIGN_UP(size, 64);
        heap->count++;
    }
    *offset = place->offset;
    return true;
}

bool
place_kernels(struct ivy_context *context, const struct shader *const *shaders, unsigned count, uint32_t *offsets)
{
    uint32_t needed = PREFETCH_BYTES;
    bool placed = true;

    for (unsigned i = 0; i < count; i++) {
        if (shaders[i]) {
            needed += ALIGN_UP(shaders[i]->kernel->code_size, 64);
            placed &= place_kernel(&context->kernels, shaders[i], &offsets[i]);
        }
    }
    return placed || (replace_heap(context, needed) && place_kernels(context, shaders, count, offsets));
}
