/* Screens and counted objects. */
#include "driver/screen.h"

#include <stdlib.h>

#include "driver/blit/rect.h"
#include "hw/packet_values.h"

void *
object_create(size_t size, void (*finish)(void *object))
{
    struct object *object = calloc(1, size);

    if (object)
        *object = (struct object){ 1, finish };
    return object;
}

void *
ivy_retain(void *pointer)
{
    struct object *object = pointer;

    if (object)
        atomic_fetch_add_explicit(&object->references, 1, memory_order_relaxed);
    return object;
}

void
ivy_release(void *pointer)
{
    struct object *object = pointer;

    if (!object || atomic_fetch_sub_explicit(&object->references, 1, memory_order_acq_rel) != 1)
        return;
    if (object->finish)
        object->finish(object);
    free(object);
}

struct ivy_screen *
ivy_screen_create(int fd, const char **why)
{
    struct ivy_screen *screen = calloc(1, sizeof *screen);
    const char *cause = screen ? winsys_open(&screen->winsys, fd) : "out of memory";

    if (cause) {
        if (why)
            *why = cause;
        free(screen);
        return NULL;
    }

    const struct hw_device *device = screen->winsys.device;
    screen->info = (struct ivy_screen_info){ device->name, device->pci_id, device->gt, screen->winsys.aperture };
    pthread_mutex_init(&screen->lock, NULL);
    pthread_mutex_init(&screen->storage_lock, NULL);
    return screen;
}

void
ivy_screen_destroy(struct ivy_screen *screen)
{
    if (!screen)
        return;
    free_rect_shaders(screen);
    winsys_close(&screen->winsys);
    free(screen);
}

const struct ivy_screen_info *
ivy_screen_info(const struct ivy_screen *screen)
{
    return &screen->info;
}

uint64_t
ivy_screen_timestamp(struct ivy_screen *screen)
{
    return winsys_timestamp(&screen->winsys) * HW_TIMESTAMP_NS;
}
