/* Noticing that a shared resource has new pixels. The kernel does not tell when another process writes, so a checksum
 * does. */
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include "driver/resource/resource.h"

struct ivy_watch {
    struct object object;
    struct ivy_resource *resource;
    int fd;
    const char *memory; /* NULL if the exporter allows no mapping */
    bool has_checksum;
    uint64_t checksum;
};

static void
finish_watch(void *object)
{
    struct ivy_watch *watch = object;

    if (watch->memory)
        munmap((void *)watch->memory, watch->resource->bo->size);
    if (watch->fd >= 0)
        close(watch->fd);
    ivy_release(watch->resource);
}

struct ivy_watch *
ivy_watch_create(struct ivy_resource *resource)
{
    struct ivy_watch *watch = object_create(sizeof *watch, finish_watch);
    struct ivy_shared_layout layout;

    if (!watch)
        return NULL;
    watch->resource = ivy_retain(resource);
    watch->fd = ivy_resource_export(resource, &layout) ? layout.fd : -1;

    void *memory = mmap(NULL, resource->bo->size, PROT_READ, MAP_SHARED, watch->fd, 0);
    watch->memory = memory == MAP_FAILED ? NULL : memory;
    return watch;
}

bool
ivy_watch_changed(struct ivy_watch *watch)
{
    const struct ivy_resource *resource = watch->resource;
    bool had_checksum = watch->has_checksum;
    uint64_t before = watch->checksum;

    watch->has_checksum = watch->memory && !resource->bo->open_batches && dmabuf_begin_read(watch->fd);
    if (!watch->has_checksum)
        return true;
    watch->checksum = XXH3_64bits(watch->memory + resource->offset,
                                  MIN(hw_layout_bytes(&resource->layout), resource->bo->size - resource->offset));
    dmabuf_end_read(watch->fd);
    return !had_checksum || watch->checksum != before;
}
