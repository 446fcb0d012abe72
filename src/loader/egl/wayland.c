/* Wayland windows, whose buffers reach the compositor as dma-bufs. */
#include <stdlib.h>
#include <unistd.h>
#include <wayland-client.h>
#include <wayland-egl-backend.h>

#include "loader/egl/egl.h"
#include "loader/linux-dmabuf.h"

/* One being drawn, one queued, one on screen, and one that the compositor is slow to release. */
enum { SLOT_COUNT = 4, FORMAT_LIMIT = 4 };

struct wayland_display {
    struct wl_display *wl;
    struct wl_event_queue *queue;
    struct zwp_linux_dmabuf_v1 *dmabuf;
    struct wayland_format {
        uint32_t fourcc;
        bool offered;
        unsigned modifier_count;
        uint64_t modifiers[IMAGE_MODIFIERS];
    } formats[FORMAT_LIMIT];
};

struct slot {
    struct image image;
    struct wl_buffer *buffer;
    bool busy;
    EGLint age;
};

struct wayland_window {
    struct wl_egl_window *native; /* NULL once the application has destroyed it */
    struct wl_event_queue *queue; /* its own, so that each window can wait on its own thread */
    struct wl_surface *surface;
    struct zwp_linux_dmabuf_v1 *dmabuf;
    struct wl_callback *frame;
    struct slot slots[SLOT_COUNT], *back;
};

static struct wayland_format *
find_format(struct wayland_display *wayland, uint32_t fourcc)
{
    for (unsigned i = 0; i < FORMAT_LIMIT; i++) {
        if (wayland->formats[i].fourcc == fourcc)
            return &wayland->formats[i];
    }
    return NULL;
}

static void
on_format(void *data, struct zwp_linux_dmabuf_v1 *dmabuf, uint32_t fourcc)
{
}

static void
on_modifier(void *data, struct zwp_linux_dmabuf_v1 *dmabuf, uint32_t fourcc, uint32_t high, uint32_t low)
{
    struct wayland_format *format = find_format(data, fourcc);
    uint64_t modifier = (uint64_t)high << 32 | low;

    for (unsigned i = 0; format && i < IMAGE_MODIFIERS && format->modifier_count < IMAGE_MODIFIERS; i++) {
        if (image_modifiers[i] == modifier)
            format->modifiers[format->modifier_count++] = modifier;
    }
    if (format)
        format->offered |= format->modifier_count || modifier == DRM_FORMAT_MOD_INVALID;
}

static void
on_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface, uint32_t version)
{
    static const struct zwp_linux_dmabuf_v1_listener listener = { on_format, on_modifier };
    struct wayland_display *wayland = data;

    if (!strcmp(interface, zwp_linux_dmabuf_v1_interface.name) && version >= 3 && !wayland->dmabuf &&
        (wayland->dmabuf = wl_registry_bind(registry, name, &zwp_linux_dmabuf_v1_interface, 3)))
        zwp_linux_dmabuf_v1_add_listener(wayland->dmabuf, &listener, wayland);
}

static void
on_global_gone(void *data, struct wl_registry *registry, uint32_t name)
{
}

/* A stand-in for a proxy, whose new objects deliver their events to `queue`. */
static void *
wrap(void *proxy, struct wl_event_queue *queue)
{
    void *wrapper = queue ? wl_proxy_create_wrapper(proxy) : NULL;

    if (wrapper)
        wl_proxy_set_queue(wrapper, queue);
    return wrapper;
}

static bool
wayland_connect(struct egl_display *display)
{
    static const struct wl_registry_listener listener = { on_global, on_global_gone };
    struct wayland_display *wayland = display->connection = malloc(sizeof *wayland);

    if (!wayland)
        return false;
    *wayland = (struct wayland_display){
        display->native ? display->native : wl_display_connect(NULL),
        .formats = { { DRM_FORMAT_ARGB8888 }, { DRM_FORMAT_XRGB8888 }, { DRM_FORMAT_RGB565 }, { DRM_FORMAT_ABGR8888 } }
    };
    struct wl_display *wrapper =
        wayland->wl ? wrap(wayland->wl, wayland->queue = wl_display_create_queue(wayland->wl)) : NULL;
    if (!wrapper)
        return false;
    struct wl_registry *registry = wl_display_get_registry(wrapper);
    wl_proxy_wrapper_destroy(wrapper);
    if (!registry)
        return false;

    /* One round trip for the globals, and one for the formats. */
    wl_registry_add_listener(registry, &listener, wayland);
    bool ok = wl_display_roundtrip_queue(wayland->wl, wayland->queue) >= 0 && wayland->dmabuf &&
              wl_display_roundtrip_queue(wayland->wl, wayland->queue) >= 0;
    wl_registry_destroy(registry);
    return ok;
}

static void
wayland_disconnect(struct egl_display *display)
{
    struct wayland_display *wayland = display->connection;

    if (wayland->dmabuf)
        zwp_linux_dmabuf_v1_destroy(wayland->dmabuf);
    if (wayland->queue)
        wl_event_queue_destroy(wayland->queue);
    if (wayland->wl && !display->native)
        wl_display_disconnect(wayland->wl);
    free(wayland);
}

static bool
wayland_supports_windows(struct egl_display *display, struct egl_config *config)
{
    const struct wayland_format *format = find_format(display->connection, config->linear.fourcc);

    return format && format->offered;
}

static void
on_resize(struct wl_egl_window *native, void *data)
{
    struct egl_surface *surface = data;

    /* A frame that has begun keeps its size. */
    if (!((struct wayland_window *)surface->native)->back) {
        surface->width = native->width;
        surface->height = native->height;
    }
}

static void
on_native_destroyed(void *data)
{
    ((struct wayland_window *)((struct egl_surface *)data)->native)->native = NULL;
}

static EGLint
wayland_create_window(struct egl_surface *surface, void *pointer)
{
    struct wayland_display *wayland = surface->object.display->connection;
    struct wl_egl_window *native = pointer;
    struct wayland_window *window;

    if (native->driver_private || !(window = surface->native = calloc(1, sizeof *window)))
        return EGL_BAD_ALLOC;
    window->native = native;
    window->queue = wl_display_create_queue(wayland->wl);
    window->surface = wrap(native->surface, window->queue);
    window->dmabuf = wrap(wayland->dmabuf, window->queue);
    native->driver_private = surface;
    native->resize_callback = on_resize;
    native->destroy_window_callback = on_native_destroyed;
    on_resize(native, surface);
    return window->surface && window->dmabuf ? EGL_SUCCESS : EGL_BAD_ALLOC;
}

static void
empty_slot(struct slot *slot)
{
    if (slot->buffer)
        wl_buffer_destroy(slot->buffer);
    image_finish(&slot->image);
    *slot = (struct slot){ 0 };
}

static void
wayland_destroy_window(struct egl_surface *surface)
{
    struct wayland_window *window = surface->native;

    for (unsigned i = 0; i < SLOT_COUNT; i++)
        empty_slot(&window->slots[i]);
    if (window->native) {
        window->native->driver_private = NULL;
        window->native->resize_callback = NULL;
        window->native->destroy_window_callback = NULL;
    }
    if (window->frame)
        wl_callback_destroy(window->frame);
    if (window->surface)
        wl_proxy_wrapper_destroy(window->surface);
    if (window->dmabuf)
        wl_proxy_wrapper_destroy(window->dmabuf);
    if (window->queue)
        wl_event_queue_destroy(window->queue);
    free(window);
}

static void
on_release(void *data, struct wl_buffer *buffer)
{
    ((struct slot *)data)->busy = false;
}

static bool
fill_slot(struct egl_surface *surface, struct slot *slot)
{
    static const struct wl_buffer_listener listener = { on_release };
    struct egl_display *display = surface->object.display;
    const struct wayland_format *format = find_format(display->connection, surface->config.fourcc);
    struct ivy_shared_layout layout;

    empty_slot(slot);
    if (image_create(&slot->image, display->screen, format->fourcc, surface->width, surface->height, 0,
                     format->modifiers, format->modifier_count) ||
        !ivy_resource_export(slot->image.planes[0], &layout))
        return false;

    uint64_t modifier = format->modifier_count ? layout.modifier : DRM_FORMAT_MOD_INVALID;
    struct zwp_linux_buffer_params_v1 *params =
        zwp_linux_dmabuf_v1_create_params(((struct wayland_window *)surface->native)->dmabuf);
    if (params) {
        zwp_linux_buffer_params_v1_add(params, layout.fd, 0, layout.offset, layout.stride, modifier >> 32, modifier);
        slot->buffer =
            zwp_linux_buffer_params_v1_create_immed(params, surface->width, surface->height, format->fourcc, 0);
        zwp_linux_buffer_params_v1_destroy(params);
    }
    close(layout.fd);
    return slot->buffer && !wl_buffer_add_listener(slot->buffer, &listener, slot);
}

/* The free slot with the most recent picture, so that spare ones are never allocated. */
static struct slot *
free_slot(struct wayland_window *window)
{
    struct slot *best = NULL;

    for (struct slot *slot = window->slots; slot < window->slots + SLOT_COUNT; slot++) {
        if (!slot->busy && (!best || (slot->age && (!best->age || slot->age < best->age))))
            best = slot;
    }
    return best;
}

static struct ivy_resource *
wayland_back_buffer(struct egl_surface *surface)
{
    struct wl_display *wl = ((struct wayland_display *)surface->object.display->connection)->wl;
    struct wayland_window *window = surface->native;
    struct slot *slot = window->back;

    if (slot)
        return slot->image.planes[0];
    if (window->native)
        on_resize(window->native, surface);
    wl_display_dispatch_queue_pending(wl, window->queue);
    /* A round trip, since a compositor may queue a release without sending it. */
    while (!(slot = free_slot(window))) {
        if (wl_display_roundtrip_queue(wl, window->queue) < 0)
            return NULL;
    }
    bool fits =
        slot->buffer && (EGLint)slot->image.width == surface->width && (EGLint)slot->image.height == surface->height;
    if (!fits && !fill_slot(surface, slot))
        return NULL;
    surface->age = slot->age;
    window->back = slot;
    return slot->image.planes[0];
}

static void
on_frame(void *data, struct wl_callback *callback, uint32_t time)
{
    ((struct wayland_window *)data)->frame = NULL;
    wl_callback_destroy(callback);
}

static EGLint
wayland_present(struct egl_surface *surface, struct gl_context *ctx)
{
    static const struct wl_callback_listener listener = { on_frame };
    struct wl_display *wl = ((struct wayland_display *)surface->object.display->connection)->wl;
    struct wayland_window *window = surface->native;
    struct wl_egl_window *native = window->native;

    while (window->frame) {
        if (wl_display_dispatch_queue(wl, window->queue) < 0)
            return EGL_BAD_NATIVE_WINDOW;
    }
    if (!native || !window->back)
        return EGL_BAD_NATIVE_WINDOW;
    if (surface->swap_interval && (window->frame = wl_surface_frame(window->surface)))
        wl_callback_add_listener(window->frame, &listener, window);

    for (unsigned i = 0; i < SLOT_COUNT; i++)
        window->slots[i].age += window->slots[i].age > 0;
    window->back->age = 1;
    window->back->busy = true;
    wl_surface_attach(window->surface, window->back->buffer, native->dx, native->dy);
    wl_surface_damage(window->surface, 0, 0, INT32_MAX, INT32_MAX);
    wl_surface_commit(window->surface);
    native->attached_width = surface->width;
    native->attached_height = surface->height;
    native->dx = native->dy = 0;
    window->back = NULL;
    wl_display_flush(wl);
    return EGL_SUCCESS;
}

const struct egl_platform egl_wayland_platform = {
    EGL_PLATFORM_WAYLAND_KHR, wayland_connect,        wayland_disconnect,  wayland_supports_windows,
    wayland_create_window,    wayland_destroy_window, wayland_back_buffer, wayland_present,
};
