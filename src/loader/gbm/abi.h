/* Version 1 of the binary interface between libgbm and a back end. Few systems ship a header for it.
 * libgbm checks some arguments, reads these structures' fields, and passes every other call on. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { GBM_ABI_VERSION = 1, GBM_PLANES = 4 };

enum gbm_usage {
    GBM_USE_SCANOUT = 1 << 0,
    GBM_USE_CURSOR = 1 << 1,
    GBM_USE_RENDERING = 1 << 2,
    GBM_USE_WRITE = 1 << 3,
    GBM_USE_LINEAR = 1 << 4,
    GBM_USE_PROTECTED = 1 << 5,
};

enum gbm_transfer { GBM_TRANSFER_READ = 1 << 0, GBM_TRANSFER_WRITE = 1 << 1 };

enum gbm_import { GBM_IMPORT_FD = 0x5503, GBM_IMPORT_FD_MODIFIER };

struct gbm_import_fd {
    int fd;
    uint32_t width, height, stride, fourcc;
};

struct gbm_import_fd_modifier {
    uint32_t width, height, fourcc, count;
    int fds[GBM_PLANES], strides[GBM_PLANES], offsets[GBM_PLANES];
    uint64_t modifier;
};

union gbm_handle {
    uint64_t wide;
    uint32_t gem;
    int32_t failure; /* -1 */
};

struct gbm_bo {
    struct gbm_device *device;
    uint32_t width, height, stride, fourcc;
    union gbm_handle handle;
    void *user_data;
    void (*destroy_user_data)(struct gbm_bo *bo, void *user_data);
};

struct gbm_surface {
    struct gbm_device *device;
    uint32_t width, height, fourcc, usage;
    uint64_t *modifiers;
    unsigned modifier_count;
};

struct gbm_device {
    void *libgbm[2];
    uint32_t version;
    int fd;
    const char *name;

    void (*destroy)(struct gbm_device *device);
    int (*supports_format)(struct gbm_device *device, uint32_t format, uint32_t usage);
    int (*count_planes)(struct gbm_device *device, uint32_t format, uint64_t modifier);

    struct gbm_bo *(*bo_create)(struct gbm_device *device, uint32_t width, uint32_t height, uint32_t format,
                                uint32_t usage, const uint64_t *modifiers, unsigned count);
    struct gbm_bo *(*bo_import)(struct gbm_device *device, uint32_t type, void *source, uint32_t usage);
    void *(*bo_map)(struct gbm_bo *bo, uint32_t x, uint32_t y, uint32_t width, uint32_t height, uint32_t transfer,
                    uint32_t *stride, void **mapping);
    void (*bo_unmap)(struct gbm_bo *bo, void *mapping);
    int (*bo_write)(struct gbm_bo *bo, const void *data, size_t size);
    int (*bo_fd)(struct gbm_bo *bo);
    int (*bo_planes)(struct gbm_bo *bo);
    union gbm_handle (*plane_handle)(struct gbm_bo *bo, int plane);
    int (*plane_fd)(struct gbm_bo *bo, int plane);
    uint32_t (*plane_stride)(struct gbm_bo *bo, int plane);
    uint32_t (*plane_offset)(struct gbm_bo *bo, int plane);
    uint64_t (*bo_modifier)(struct gbm_bo *bo);
    void (*bo_destroy)(struct gbm_bo *bo);

    struct gbm_surface *(*surface_create)(struct gbm_device *device, uint32_t width, uint32_t height, uint32_t format,
                                          uint32_t usage, const uint64_t *modifiers, unsigned count);
    struct gbm_bo *(*surface_lock_front)(struct gbm_surface *surface);
    void (*surface_release)(struct gbm_surface *surface, struct gbm_bo *bo);
    int (*surface_has_free_buffers)(struct gbm_surface *surface);
    void (*surface_destroy)(struct gbm_surface *surface);
};

struct gbm_backend {
    uint32_t version;
    const char *name;
    struct gbm_device *(*create_device)(int fd, uint32_t version);
};
