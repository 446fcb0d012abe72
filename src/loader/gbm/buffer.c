/* GBM's buffer objects. */
#include <linux/kcmp.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <xf86drm.h>

#include "loader/device.h"
#include "loader/gbm/gbm.h"

struct buffer {
    struct gbm_bo bo;
    struct image image;
    int node;
    struct ivy_shared_layout planes[IMAGE_PLANES]; /* without descriptors, and with handles on `node` */
    LIST_ENTRY(buffer) link;
};

/* The kernel gives an open node one handle for a dma-buf however often it is imported, so its last user closes it. */
static pthread_mutex_t handles_lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, buffer) buffers;

static bool
is_same_open_file(int a, int b)
{
    return a == b || !syscall(SYS_kcmp, getpid(), getpid(), KCMP_FILE, a, b);
}

static bool
handle_is_used(int node, uint32_t handle)
{
    for (const struct buffer *each = LIST_FIRST(&buffers); each; each = LIST_NEXT(each, link)) {
        for (unsigned i = 0; i < IMAGE_PLANES; i++) {
            if (each->planes[i].handle == handle && is_same_open_file(each->node, node))
                return true;
        }
    }
    return false;
}

static void
destroy(struct gbm_bo *bo)
{
    struct buffer *buffer = (struct buffer *)bo;

    pthread_mutex_lock(&handles_lock);
    for (unsigned i = 0; i < IMAGE_PLANES; i++) {
        uint32_t handle = buffer->planes[i].handle;

        buffer->planes[i].handle = 0;
        if (handle && !handle_is_used(buffer->node, handle))
            drmCloseBufferHandle(buffer->node, handle);
    }
    LIST_REMOVE(buffer, link);
    pthread_mutex_unlock(&handles_lock);
    image_finish(&buffer->image);
    free(buffer);
}

static bool
make_handles(struct buffer *buffer)
{
    for (unsigned i = 0; i < buffer->image.format->buffers; i++) {
        struct ivy_shared_layout layout;

        if (!ivy_resource_export(buffer->image.planes[i], &layout))
            return false;
        int failed = drmPrimeFDToHandle(buffer->node, layout.fd, &layout.handle);
        close(layout.fd);
        if (failed)
            return false;
        buffer->planes[i] = layout;
    }
    return true;
}

/* Takes over the image, which is empty after an error. */
static struct gbm_bo *
wrap(struct gbm_device *device, struct image *image, enum image_error error)
{
    struct buffer *buffer = error ? NULL : malloc(sizeof *buffer);

    if (!buffer) {
        image_finish(image);
        return gbm_fail(error && error != IMAGE_BAD_ALLOC ? EINVAL : ENOMEM);
    }
    *buffer = (struct buffer){ .image = *image, device->fd };
    pthread_mutex_lock(&handles_lock);
    LIST_INSERT_HEAD(&buffers, buffer, link);
    bool made = make_handles(buffer);
    pthread_mutex_unlock(&handles_lock);
    if (!made) {
        destroy(&buffer->bo);
        return gbm_fail(ENOMEM);
    }
    buffer->bo = (struct gbm_bo){ device,
                                  image->width,
                                  image->height,
                                  buffer->planes[0].stride,
                                  image->format->fourcc,
                                  { buffer->planes[0].handle } };
    return &buffer->bo;
}

static struct gbm_bo *
create(struct gbm_device *device, uint32_t width, uint32_t height, uint32_t format, uint32_t usage,
       const uint64_t *modifiers, unsigned count)
{
    uint32_t linear = usage & (GBM_USE_LINEAR | GBM_USE_CURSOR | GBM_USE_WRITE) ? IVY_USE_LINEAR : 0;
    uint32_t scanout = usage & GBM_USE_SCANOUT ? IVY_USE_SCANOUT : 0;
    struct image image;

    if (!device->supports_format(device, format, usage))
        return gbm_fail(EINVAL);

    /* libgbm adds the scan-out flag to every list of modifiers, also to one that names only Y tiles. */
    enum image_error error =
        image_create(&image, device_screen(), gbm_fourcc(format), width, height, linear | scanout, modifiers, count);
    if (error && count && scanout)
        error = image_create(&image, device_screen(), gbm_fourcc(format), width, height, linear, modifiers, count);
    return wrap(device, &image, error);
}

static struct gbm_bo *
import(struct gbm_device *device, uint32_t type, void *source, uint32_t usage)
{
    const struct gbm_import_fd *plain = source;
    struct gbm_import_fd_modifier full;
    struct ivy_shared_layout layouts[IMAGE_PLANES];
    struct image image;

    if (type == GBM_IMPORT_FD)
        full = (struct gbm_import_fd_modifier){ plain->width,
                                                plain->height,
                                                plain->fourcc,
                                                1,
                                                { plain->fd },
                                                { plain->stride },
                                                .modifier = DRM_FORMAT_MOD_INVALID };
    else if (type == GBM_IMPORT_FD_MODIFIER)
        full = *(const struct gbm_import_fd_modifier *)source;
    else
        return gbm_fail(ENOSYS);
    for (unsigned i = 0; i < IMAGE_PLANES; i++)
        layouts[i] =
            (struct ivy_shared_layout){ full.fds[i], full.offsets[i], full.strides[i], .modifier = full.modifier };

    struct gbm_bo *bo = wrap(
        device, &image,
        image_import(&image, device_screen(), gbm_fourcc(full.fourcc), full.width, full.height, layouts, full.count));
    if (bo && usage & GBM_USE_SCANOUT && device->bo_modifier(bo) == I915_FORMAT_MOD_Y_TILED) {
        destroy(bo);
        return gbm_fail(EINVAL);
    }
    return bo;
}

const struct image *
gbm_buffer_image(const struct gbm_bo *bo)
{
    return &((const struct buffer *)bo)->image;
}

/* --- Pixels --- */

static void *
map(struct gbm_bo *bo, uint32_t x, uint32_t y, uint32_t width, uint32_t height, uint32_t transfer, uint32_t *stride,
    void **handle)
{
    if ((uint64_t)x + width > bo->width || (uint64_t)y + height > bo->height || !width || !height)
        return gbm_fail(EINVAL);

    uint32_t access =
        (transfer & GBM_TRANSFER_READ ? IVY_MAP_READ : 0) | (transfer & GBM_TRANSFER_WRITE ? IVY_MAP_WRITE : 0);
    struct gl_context *ctx = device_borrow_context();
    if (!ctx)
        return gbm_fail(ENOMEM);
    struct ivy_mapping *mapping = *handle =
        ivy_map(ctx->pipe, gbm_buffer_image(bo)->planes[0], 0, &(struct ivy_box){ x, y, 0, width, height, 1 }, access);
    device_return_context(ctx);
    if (!mapping)
        return gbm_fail(ENOMEM);
    *stride = mapping->row_stride;
    return mapping->data;
}

static void
unmap(struct gbm_bo *bo, void *mapping)
{
    struct gl_context *ctx = device_borrow_context();

    ivy_unmap(ctx->pipe, mapping);
    device_return_context(ctx);
}

/* The data has the buffer's own stride. */
static int
write_rows(struct gbm_bo *bo, const void *data, size_t size)
{
    uint32_t stride;
    void *mapping;
    char *rows = size <= (size_t)bo->stride * bo->height
                     ? map(bo, 0, 0, bo->width, bo->height, GBM_TRANSFER_READ | GBM_TRANSFER_WRITE, &stride, &mapping)
                     : gbm_fail(EINVAL);

    if (!rows)
        return -1;
    for (size_t done = 0; done < size; done += bo->stride, rows += stride)
        memcpy(rows, (const char *)data + done, MIN(size - done, MIN(stride, bo->stride)));
    unmap(bo, mapping);
    return 0;
}

/* --- Planes --- */

static int
count_planes(struct gbm_bo *bo)
{
    return gbm_buffer_image(bo)->format->buffers;
}

static const struct ivy_shared_layout *
find_plane(struct gbm_bo *bo, int plane)
{
    return plane >= 0 && plane < count_planes(bo) ? &((struct buffer *)bo)->planes[plane] : gbm_fail(EINVAL);
}

static union gbm_handle
plane_handle(struct gbm_bo *bo, int plane)
{
    return find_plane(bo, plane) ? (union gbm_handle){ find_plane(bo, plane)->handle }
                                 : (union gbm_handle){ .failure = -1 };
}

static int
plane_fd(struct gbm_bo *bo, int plane)
{
    struct ivy_shared_layout layout;

    return find_plane(bo, plane) && ivy_resource_export(gbm_buffer_image(bo)->planes[plane], &layout) ? layout.fd : -1;
}

static int
first_plane_fd(struct gbm_bo *bo)
{
    return plane_fd(bo, 0);
}

static uint32_t
plane_stride(struct gbm_bo *bo, int plane)
{
    return find_plane(bo, plane) ? find_plane(bo, plane)->stride : 0;
}

static uint32_t
plane_offset(struct gbm_bo *bo, int plane)
{
    return find_plane(bo, plane) ? find_plane(bo, plane)->offset : 0;
}

static uint64_t
modifier(struct gbm_bo *bo)
{
    return find_plane(bo, 0)->modifier;
}

void
gbm_set_buffer_functions(struct gbm_device *device)
{
    device->bo_create = create;
    device->bo_import = import;
    device->bo_map = map;
    device->bo_unmap = unmap;
    device->bo_write = write_rows;
    device->bo_fd = first_plane_fd;
    device->bo_planes = count_planes;
    device->plane_handle = plane_handle;
    device->plane_fd = plane_fd;
    device->plane_stride = plane_stride;
    device->plane_offset = plane_offset;
    device->bo_modifier = modifier;
    device->bo_destroy = destroy;
}
