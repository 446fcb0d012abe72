/* GEM buffers: their pages, tiling and waits. */
#include <fcntl.h>
#include <unistd.h>

#include "model/kernel/kernel.h"

enum { MAX_FENCE_STRIDE = 256 * 1024 };

/* One sparse file holds all private buffers, so that they cost no descriptors. Offsets are never
 * reused, and a forked child starts a file of its own. */
static struct {
    int fd;
    pid_t owner;
    uint64_t end;
} pool;

static uint64_t bytes_in_use;

static bool
pool_reserve(uint64_t size)
{
    if (pool.owner != getpid()) {
        pool.fd = memfd_create("ivy-model-buffers", MFD_CLOEXEC);
        if (pool.fd < 0)
            return false;
        pool.owner = getpid();
        pool.end = 0;
    }
    if (ftruncate(pool.fd, pool.end + size))
        return false;
    pool.end += size;
    return true;
}

struct buffer *
buffer_wrap(int fd, uint64_t file_offset, uint64_t size)
{
    struct buffer *buffer = malloc(sizeof *buffer);

    if (!buffer)
        return NULL;
    *buffer = (struct buffer){
        .references = 1,
        .size = size,
        .fd = fd,
        .file_offset = file_offset,
        .caching = I915_CACHING_CACHED,
    };
    if (fd >= 0 &&
        (buffer->data = host_mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, file_offset)) == MAP_FAILED) {
        free(buffer);
        return NULL;
    }
    bytes_in_use += size;
    return buffer;
}

void
buffer_drop_pages(struct buffer *buffer)
{
    if (buffer->fd == pool.fd && pool.owner == getpid())
        fallocate(buffer->fd, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, buffer->file_offset, buffer->size);
}

void
buffer_release(struct buffer *buffer)
{
    if (!buffer || --buffer->references)
        return;
    if (buffer->fd >= 0)
        host_munmap(buffer->data, buffer->size);
    if (buffer->inode) {
        LIST_REMOVE(buffer, shared_link);
        close(buffer->fd);
    } else {
        buffer_drop_pages(buffer);
    }
    bytes_in_use -= buffer->purged ? 0 : buffer->size;
    free(buffer);
}

/* Takes over the caller's reference. */
int
buffer_publish(struct client *client, struct buffer *buffer, uint32_t *handle)
{
    if (buffer && (*handle = id_add(&client->buffers, buffer)))
        return 0;
    buffer_release(buffer);
    return -ENOMEM;
}

int
gem_create(struct client *client, void *argument)
{
    struct drm_i915_gem_create *create = argument;

    if (!create->size)
        return -EINVAL;
    if (create->size > UINT32_MAX)
        return -E2BIG;
    create->size = ALIGN_UP(create->size, GPU_PAGE_SIZE);
    if (bytes_in_use + create->size > (uint64_t)model_options()->memory * MEGABYTE || !pool_reserve(create->size))
        return -ENOMEM;
    return buffer_publish(client, buffer_wrap(pool.fd, pool.end - create->size, create->size), &create->handle);
}

int
gem_userptr(struct client *client, void *argument)
{
    struct drm_i915_gem_userptr *user = argument;

    if (!user->user_size || user->user_size > UINT32_MAX || (user->user_ptr | user->user_size) % GPU_PAGE_SIZE)
        return -EINVAL;
    if (msync((void *)(uintptr_t)user->user_ptr, user->user_size, MS_ASYNC))
        return -EFAULT;

    struct buffer *buffer = buffer_wrap(-1, 0, user->user_size);
    if (buffer)
        buffer->data = (uint8_t *)(uintptr_t)user->user_ptr;
    return buffer_publish(client, buffer, &user->handle);
}

int
gem_close(struct client *client, void *argument)
{
    struct buffer *buffer = id_remove(&client->buffers, ((struct drm_gem_close *)argument)->handle);

    buffer_release(buffer);
    return buffer ? 0 : -EINVAL;
}

static int
transfer(struct client *client, uint32_t handle, uint64_t offset, uint64_t size, uint64_t user, bool write)
{
    struct buffer *buffer = id_find(&client->buffers, handle);

    if (!buffer)
        return -ENOENT;
    if (offset > buffer->size || size > buffer->size - offset)
        return -EINVAL;
    if (buffer->purged || (size && !user))
        return -EFAULT;
    requests_wait(write ? buffer->last_use : buffer->last_write);
    mappings_reconcile(buffer);
    if (size && write)
        memcpy(buffer->data + offset, (void *)(uintptr_t)user, size);
    else if (size)
        memcpy((void *)(uintptr_t)user, buffer->data + offset, size);
    mappings_reconcile(buffer);
    return 0;
}

int
gem_pread(struct client *client, void *argument)
{
    struct drm_i915_gem_pread *read = argument;
    return transfer(client, read->handle, read->offset, read->size, read->data_ptr, false);
}

int
gem_pwrite(struct client *client, void *argument)
{
    struct drm_i915_gem_pwrite *write = argument;
    return transfer(client, write->handle, write->offset, write->size, write->data_ptr, true);
}

static uint32_t
swizzle_mode(const struct buffer *buffer)
{
    if (!model_options()->swizzle || buffer->tiling == I915_TILING_NONE)
        return I915_BIT_6_SWIZZLE_NONE;
    return buffer->tiling == I915_TILING_X ? I915_BIT_6_SWIZZLE_9_10 : I915_BIT_6_SWIZZLE_9;
}

int
gem_set_tiling(struct client *client, void *argument)
{
    struct drm_i915_gem_set_tiling *set = argument;
    struct buffer *buffer = id_find(&client->buffers, set->handle);
    uint32_t tile_width = set->tiling_mode == I915_TILING_X ? 512 : 128;

    if (!buffer)
        return -ENOENT;
    if (set->tiling_mode == I915_TILING_NONE)
        set->stride = 0;
    else if (set->tiling_mode > I915_TILING_Y || !set->stride || set->stride % tile_width ||
             set->stride > MAX_FENCE_STRIDE)
        return -EINVAL;
    mappings_reconcile(buffer);
    buffer->tiling = set->tiling_mode;
    buffer->stride = set->stride;
    mappings_reconcile(buffer);
    prime_store_tiling(buffer);
    set->swizzle_mode = swizzle_mode(buffer);
    return 0;
}

/* SET_TILING answers with the tiling that the buffer has, even when it fails or is interrupted. */
void
gem_report_tiling(struct client *client, void *argument)
{
    struct drm_i915_gem_set_tiling *set = argument;
    const struct buffer *buffer = id_find(&client->buffers, set->handle);

    if (buffer) {
        set->tiling_mode = buffer->tiling;
        set->stride = buffer->stride;
    }
}

int
gem_get_tiling(struct client *client, void *argument)
{
    struct drm_i915_gem_get_tiling *get = argument;
    struct buffer *buffer = id_find(&client->buffers, get->handle);

    if (!buffer)
        return -ENOENT;
    prime_load_tiling(buffer);
    get->tiling_mode = buffer->tiling;
    get->swizzle_mode = get->phys_swizzle_mode = swizzle_mode(buffer);
    return 0;
}

int
gem_set_caching(struct client *client, void *argument)
{
    struct drm_i915_gem_caching *set = argument;
    struct buffer *buffer = id_find(&client->buffers, set->handle);

    if (!buffer)
        return -ENOENT;
    if (set->caching > I915_CACHING_DISPLAY)
        return -EINVAL;
    buffer->caching = set->caching == I915_CACHING_CACHED ? I915_CACHING_CACHED : I915_CACHING_NONE;
    return 0;
}

int
gem_get_caching(struct client *client, void *argument)
{
    struct drm_i915_gem_caching *get = argument;
    struct buffer *buffer = id_find(&client->buffers, get->handle);

    if (buffer)
        get->caching = buffer->caching;
    return buffer ? 0 : -ENOENT;
}

int
gem_set_domain(struct client *client, void *argument)
{
    struct drm_i915_gem_set_domain *set = argument;
    struct buffer *buffer = id_find(&client->buffers, set->handle);

    if ((set->read_domains | set->write_domain) & ~(I915_GEM_DOMAIN_CPU | I915_GEM_DOMAIN_GTT | I915_GEM_DOMAIN_WC) ||
        (set->write_domain && set->write_domain != set->read_domains))
        return -EINVAL;
    if (!buffer)
        return -ENOENT;
    buffer->foreign_fence = false;
    requests_wait(set->write_domain ? buffer->last_use : buffer->last_write);
    mappings_reconcile(buffer);
    return buffer->purged ? -EFAULT : 0;
}

int
gem_sw_finish(struct client *client, void *argument)
{
    return id_find(&client->buffers, ((struct drm_i915_gem_sw_finish *)argument)->handle) ? 0 : -ENOENT;
}

int
gem_madvise(struct client *client, void *argument)
{
    struct drm_i915_gem_madvise *advise = argument;
    struct buffer *buffer = id_find(&client->buffers, advise->handle);

    if (advise->madv != I915_MADV_WILLNEED && advise->madv != I915_MADV_DONTNEED)
        return -EINVAL;
    if (!buffer)
        return -ENOENT;
    advise->retained = !buffer->purged;
    buffer->purgeable = advise->madv == I915_MADV_DONTNEED;
    if (buffer->purgeable && !buffer->purged && !buffer->inode && model_options()->purge) {
        requests_wait(buffer->last_use);
        buffer_drop_pages(buffer);
        buffer->purged = true;
        bytes_in_use -= buffer->size;
    }
    return 0;
}

int
gem_busy(struct client *client, void *argument)
{
    struct drm_i915_gem_busy *ask = argument;
    struct buffer *buffer = id_find(&client->buffers, ask->handle);

    if (!buffer)
        return -ENOENT;
    /* The high half has a bit for each reading engine, the low half the writing engine's number. Other
     * devices' fences do not show. */
    ask->busy = requests_poll(buffer->last_use) ? 0 : BIT(16) | (buffer->last_write == buffer->last_use);
    return 0;
}

int
gem_wait(struct client *client, void *argument)
{
    struct drm_i915_gem_wait *wait = argument;
    struct buffer *buffer = id_find(&client->buffers, wait->bo_handle);

    if (wait->flags)
        return -EINVAL;
    if (!buffer)
        return -ENOENT;
    if (!wait->timeout_ns)
        return requests_poll(buffer->last_use) && !buffer->foreign_fence ? 0 : -ETIME;
    buffer->foreign_fence = false;
    requests_wait(buffer->last_use);
    mappings_reconcile(buffer);
    return 0;
}
