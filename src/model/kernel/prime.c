/* Buffers shared as dma-bufs. A dma-buf is a sealed memfd, so it can be mapped, measured with
 * lseek() and sent to another process as a real one can.
 *
 * A batch that names a shared buffer runs at once, so a dma-buf is never busy.
 */
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "model/kernel/kernel.h"

enum { SEALS = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL };

static LIST_HEAD(, buffer) shared_buffers;

bool
prime_is_buffer(int fd)
{
    return fcntl(fd, F_GET_SEALS) == SEALS;
}

/* Tiling belongs to the buffer and must reach every importer. The file's contents are all pixels,
 * so it travels as the access time, which O_NOATIME keeps still. */
void
prime_store_tiling(const struct buffer *buffer)
{
    const struct timespec times[2] = { { buffer->stride, buffer->tiling }, { .tv_nsec = UTIME_OMIT } };

    if (buffer->inode)
        futimens(buffer->fd, times);
}

/* A file that the model did not make is another device's buffer. */
static bool
has_tiling(const struct stat *info)
{
    return info->st_atim.tv_nsec <= I915_TILING_Y;
}

void
prime_load_tiling(struct buffer *buffer)
{
    struct stat info;

    if (buffer->inode && !host_fstat(buffer->fd, &info) && has_tiling(&info)) {
        buffer->tiling = info.st_atim.tv_nsec;
        buffer->stride = info.st_atim.tv_sec;
    }
}

static void
mark_shared(struct buffer *buffer, ino_t inode)
{
    buffer->inode = inode;
    LIST_INSERT_HEAD(&shared_buffers, buffer, shared_link);
}

static bool
move_to_own_file(struct buffer *buffer)
{
    int fd = memfd_create("ivy-model-dma-buf", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    struct stat info;

    if (fd < 0)
        return false;
    if (pwrite(fd, buffer->data, buffer->size, 0) != buffer->size || fcntl(fd, F_ADD_SEALS, SEALS) ||
        fcntl(fd, F_SETFL, O_NOATIME) || host_fstat(fd, &info) ||
        host_mmap(buffer->data, buffer->size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, fd, 0) == MAP_FAILED) {
        close(fd);
        return false;
    }

    struct buffer before = *buffer;
    buffer->fd = fd;
    buffer->file_offset = 0;
    mark_shared(buffer, info.st_ino);
    mappings_follow(buffer);
    buffer_drop_pages(&before);
    prime_store_tiling(buffer);
    return true;
}

int
prime_export(struct client *client, void *argument)
{
    struct drm_prime_handle *prime = argument;
    struct buffer *buffer = id_find(&client->buffers, prime->handle);

    if (!buffer)
        return -ENOENT;
    if (prime->flags & ~(DRM_CLOEXEC | DRM_RDWR) || buffer->fd < 0)
        return -EINVAL;
    requests_wait(buffer->last_use);
    mappings_reconcile(buffer);
    if (!buffer->inode && !move_to_own_file(buffer))
        return -ENOMEM;
    prime->fd = fcntl(buffer->fd, prime->flags & DRM_CLOEXEC ? F_DUPFD_CLOEXEC : F_DUPFD, 0);
    return prime->fd < 0 ? -errno : 0;
}

static struct buffer *
adopt(int fd, const struct stat *info)
{
    int own = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    struct buffer *buffer = own < 0 ? NULL : buffer_wrap(own, 0, info->st_size);

    if (buffer) {
        mark_shared(buffer, info->st_ino);
        buffer->foreign = buffer->foreign_fence = !has_tiling(info);
        prime_load_tiling(buffer);
    } else if (own >= 0) {
        close(own);
    }
    return buffer;
}

int
prime_import(struct client *client, void *argument)
{
    struct drm_prime_handle *prime = argument;
    struct buffer *buffer = LIST_FIRST(&shared_buffers);
    struct stat info;

    if (host_fstat(prime->fd, &info))
        return -EBADF;
    if (!prime_is_buffer(prime->fd) || !info.st_size || info.st_size % GPU_PAGE_SIZE || info.st_size > UINT32_MAX)
        return -EINVAL;
    while (buffer && buffer->inode != info.st_ino)
        buffer = LIST_NEXT(buffer, shared_link);
    if (!buffer)
        return buffer_publish(client, adopt(prime->fd, &info), &prime->handle);

    /* A client that has the buffer gets the same handle again, with no count. */
    for (prime->handle = 1; prime->handle <= client->buffers.capacity; prime->handle++) {
        if (id_find(&client->buffers, prime->handle) == buffer)
            return 0;
    }
    buffer->references++;
    return buffer_publish(client, buffer, &prime->handle);
}

int
dma_buf_ioctl(uint32_t request, void *argument)
{
    switch (request) {
    case DMA_BUF_IOCTL_SYNC: return 0;
    case DMA_BUF_IOCTL_IMPORT_SYNC_FILE:
        return sync_file_valid(((struct dma_buf_import_sync_file *)argument)->fd) ? 0 : -EINVAL;
    case DMA_BUF_IOCTL_EXPORT_SYNC_FILE: {
        struct dma_buf_export_sync_file *export = argument;
        export->fd = token_create(TOKEN_FENCE, true);
        return export->fd < 0 ? -errno : 0;
    }
    default: return -ENOTTY;
    }
}
