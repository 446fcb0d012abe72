/* CPU mappings of buffers.
 *
 * Write-back and write-combined mappings share the buffer's pages. A GTT mapping of a tiled buffer
 * shows it detiled, so it is a copy; a second copy tells which side changed a byte, and the two
 * sides are reconciled whenever the kernel touches the buffer.
 *
 * What is written through a write-back mapping of a buffer on the display stays in the CPU's caches, so under the
 * `scanout` option such a mapping is a private one.
 */
#include "hw/tiling.h"
#include "model/kernel/kernel.h"

/* A fake offset is the handle, then the kind of mapping, then a byte offset. */
enum { OFFSET_KIND_SHIFT = 32, OFFSET_HANDLE_SHIFT = 34, GTT_WINDOW = 256 * MEGABYTE, TILE_RUN = 16 };

struct mapping {
    LIST_ENTRY(mapping) link;
    struct buffer *buffer;
    uint8_t *address;
    uint8_t *reconciled; /* what a detiled mapping held last time; else NULL */
    uint64_t offset, size;
    int protection;
    unsigned kind; /* I915_MMAP_OFFSET_WB and the like */
};

/* munmap() must not wait for a batch unless it concerns a buffer, so the list has its own lock. It
 * changes only under both. */
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, mapping) mappings;

static void
lock_list(void)
{
    pthread_mutex_lock(&list_lock);
}

static void
unlock_list(void)
{
    pthread_mutex_unlock(&list_lock);
}

/* Any program may call munmap() in a child, even one that never uses the GPU. */
static __attribute__((constructor)) void
keep_lock_across_fork(void)
{
    pthread_atfork(lock_list, unlock_list, unlock_list);
}

static uint64_t
tiled_position(const struct buffer *buffer, uint64_t linear)
{
    if (buffer->tiling == I915_TILING_NONE || !buffer->stride)
        return linear;
    return hw_tiled_offset(buffer->tiling, model_options()->swizzle, buffer->stride, linear % buffer->stride,
                           linear / buffer->stride);
}

static void
reconcile(struct mapping *mapping)
{
    struct buffer *buffer = mapping->buffer;

    for (uint64_t at = 0; at < mapping->size; at += TILE_RUN) {
        uint64_t position = tiled_position(buffer, mapping->offset + at);
        uint8_t *seen = mapping->address + at, *old = mapping->reconciled + at;

        if (position >= buffer->size)
            continue;
        uint8_t *stored = buffer->data + position;
        if (memcmp(seen, old, TILE_RUN)) {
            for (unsigned i = 0; i < TILE_RUN; i++)
                stored[i] = seen[i] != old[i] ? seen[i] : stored[i];
        }
        if (memcmp(stored, old, TILE_RUN)) {
            memcpy(seen, stored, TILE_RUN);
            memcpy(old, stored, TILE_RUN);
        }
    }
}

void
mappings_reconcile(struct buffer *buffer)
{
    for (struct mapping *m = LIST_FIRST(&mappings); buffer->fenced_mappings && m; m = LIST_NEXT(m, link)) {
        if (m->buffer == buffer && m->reconciled)
            reconcile(m);
    }
}

static int
sharing_of(const struct mapping *mapping)
{
    return mapping->kind == I915_MMAP_OFFSET_WB && mapping->buffer->inode && model_options()->scanout ? MAP_PRIVATE
                                                                                                      : MAP_SHARED;
}

/* Points every mapping at the file to which the buffer has moved. */
void
mappings_follow(struct buffer *buffer)
{
    for (struct mapping *m = LIST_FIRST(&mappings); m; m = LIST_NEXT(m, link)) {
        if (m->buffer == buffer && !m->reconciled)
            host_mmap(m->address, m->size, m->protection, sharing_of(m) | MAP_FIXED, buffer->fd, m->offset);
    }
}

static int
map_buffer(struct mapping wanted, int flags, void **address)
{
    struct buffer *buffer = wanted.buffer;
    bool through_gtt = wanted.kind == I915_MMAP_OFFSET_GTT;

    if (!buffer)
        return -ENOENT;
    if (buffer->fd < 0 || (buffer->foreign && !through_gtt))
        return -ENXIO;
    if (!wanted.size || wanted.offset % GPU_PAGE_SIZE || wanted.offset > buffer->size ||
        wanted.size > buffer->size - wanted.offset)
        return -EINVAL;
    wanted.size = ALIGN_UP(wanted.size, GPU_PAGE_SIZE);

    bool detiled = through_gtt && buffer->tiling != I915_TILING_NONE;
    struct mapping *mapping = calloc(1, sizeof *mapping + (detiled ? wanted.size : 0));
    if (!mapping)
        return -ENOMEM;
    *mapping = wanted;
    flags &= MAP_FIXED;
    if (detiled)
        *address = host_mmap(*address, wanted.size, PROT_READ | PROT_WRITE, flags | MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    else
        *address = host_mmap(*address, wanted.size, wanted.protection, flags | sharing_of(&wanted), buffer->fd,
                             buffer->file_offset + wanted.offset);
    if (*address == MAP_FAILED) {
        free(mapping);
        return -ENOMEM;
    }

    mapping->address = *address;
    mapping->reconciled = detiled ? (uint8_t *)(mapping + 1) : NULL;
    buffer->references++;
    buffer->fenced_mappings += detiled;
    if (wanted.kind != I915_MMAP_OFFSET_WB && wanted.protection & PROT_READ && kernel_gpu())
        kernel_gpu()->counters.uncached_mappings++;
    lock_list();
    LIST_INSERT_HEAD(&mappings, mapping, link);
    unlock_list();

    /* A fault on the GTT waits for the GPU. */
    if (through_gtt)
        requests_wait(buffer->last_use);
    mappings_reconcile(buffer);
    return 0;
}

void *
mapping_from_offset(const struct stat *device, void *address, size_t size, int protection, int flags, uint64_t offset)
{
    pthread_mutex_lock(&kernel_lock);
    struct client *client = client_find(device);
    struct mapping wanted = {
        .buffer = client ? id_find(&client->buffers, offset >> OFFSET_HANDLE_SHIFT) : NULL,
        .offset = (uint32_t)offset,
        .size = size,
        .protection = protection,
        .kind = offset >> OFFSET_KIND_SHIFT & 3,
    };
    int result = map_buffer(wanted, flags, &address);
    pthread_mutex_unlock(&kernel_lock);

    if (result)
        errno = result == -ENOENT ? EINVAL : -result;
    return result ? MAP_FAILED : address;
}

static struct mapping *
find_overlap(const uint8_t *address, size_t size)
{
    struct mapping *mapping = LIST_FIRST(&mappings);

    while (mapping && (mapping->address >= address + size || mapping->address + mapping->size <= address))
        mapping = LIST_NEXT(mapping, link);
    return mapping;
}

void
mappings_forget(void *address, size_t size)
{
    lock_list();
    bool concerned = find_overlap(address, size);
    unlock_list();
    if (!concerned)
        return;

    pthread_mutex_lock(&kernel_lock);
    for (struct mapping *mapping; (mapping = find_overlap(address, size));) {
        if (mapping->reconciled) {
            reconcile(mapping);
            mapping->buffer->fenced_mappings--;
        }
        lock_list();
        LIST_REMOVE(mapping, link);
        unlock_list();
        buffer_release(mapping->buffer);
        free(mapping);
    }
    pthread_mutex_unlock(&kernel_lock);
}

int
gem_mmap(struct client *client, void *argument)
{
    struct drm_i915_gem_mmap *map = argument;
    struct mapping wanted = {
        .buffer = id_find(&client->buffers, map->handle),
        .offset = map->offset,
        .size = map->size,
        .protection = PROT_READ | PROT_WRITE,
        .kind = map->flags ? I915_MMAP_OFFSET_WC : I915_MMAP_OFFSET_WB,
    };
    void *address = NULL;
    int result = map->flags & ~(uint64_t)I915_MMAP_WC ? -EINVAL : map_buffer(wanted, 0, &address);

    map->addr_ptr = (uintptr_t)address;
    return result;
}

/* Also GEM_MMAP_GTT, which is the same call without the flags. */
int
gem_mmap_offset(struct client *client, void *argument)
{
    struct drm_i915_gem_mmap_offset *map = argument;
    struct buffer *buffer = id_find(&client->buffers, map->handle);
    bool through_gtt = map->flags == I915_MMAP_OFFSET_GTT;

    if (map->extensions || map->flags > I915_MMAP_OFFSET_UC)
        return -EINVAL;
    if (!buffer)
        return -ENOENT;
    if (buffer->foreign && !through_gtt)
        return -ENODEV;
    if (through_gtt && buffer->size > GTT_WINDOW)
        return -E2BIG;
    map->offset = (uint64_t)map->handle << OFFSET_HANDLE_SHIFT | map->flags << OFFSET_KIND_SHIFT;
    return 0;
}
