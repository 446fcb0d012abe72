/* The swap chain's back end for Wayland. A buffer's handle is its wl_buffer. */
#include "loader/wsi/wayland.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wayland-client.h>
#include <wayland-egl-backend.h>

#include "loader/linux-dmabuf.h"

static const uint32_t fourccs[] = { DRM_FORMAT_ARGB8888, DRM_FORMAT_XRGB8888, DRM_FORMAT_ABGR8888, DRM_FORMAT_XBGR8888,
                                    DRM_FORMAT_RGB565 };

struct wayland_display {
    struct wl_display *wl;
    bool owns_wl;
    struct wl_event_queue *queue;
    struct zwp_linux_dmabuf_v1 *dmabuf;
    struct wl_shm *shm;
    struct wayland_format {
        bool as_dmabuf, as_shm;
        unsigned modifier_count;
        uint64_t modifiers[IMAGE_MODIFIERS];
    } formats[ARRAY_SIZE(fourccs)];
};

struct wayland_chain {
    struct swap_chain chain;
    struct wl_display *wl;
    struct wl_egl_window *window;
    uint32_t fourcc; /* as the compositor is told */
    const struct wayland_format *format;

    /* Its own queue, so that each window can wait on its own thread, and wrappers that deliver to it. */
    struct wl_event_queue *queue;
    struct wl_surface *surface;
    struct zwp_linux_dmabuf_v1 *dmabuf;
    struct wl_shm *shm; /* in place of `dmabuf` */

    struct wl_callback *frame;
    int shm_files[CHAIN_LENGTH];
};

/* --- The compositor's formats --- */

static struct wayland_format *
find_format(struct wayland_display *display, uint32_t fourcc)
{
    for (size_t i = 0; i < ARRAY_SIZE(fourccs); i++) {
        if (fourccs[i] == fourcc)
            return &display->formats[i];
    }
    return NULL;
}

/* wl_shm has numbers of its own for two formats. */
static uint32_t
shm_code(uint32_t fourcc)
{
    return fourcc == DRM_FORMAT_ARGB8888   ? WL_SHM_FORMAT_ARGB8888
           : fourcc == DRM_FORMAT_XRGB8888 ? WL_SHM_FORMAT_XRGB8888
                                           : fourcc;
}

static void
on_shm_format(void *data, struct wl_shm *shm, uint32_t code)
{
    struct wayland_display *display = data;

    for (size_t i = 0; i < ARRAY_SIZE(fourccs); i++)
        display->formats[i].as_shm |= shm_code(fourccs[i]) == code;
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
        format->as_dmabuf |= format->modifier_count || modifier == DRM_FORMAT_MOD_INVALID;
}

static void
on_global(void *data, struct wl_registry *registry, uint32_t name, const char *interface, uint32_t version)
{
    static const struct zwp_linux_dmabuf_v1_listener dmabuf_listener = { on_format, on_modifier };
    static const struct wl_shm_listener shm_listener = { on_shm_format };
    struct wayland_display *display = data;

    if (!strcmp(interface, zwp_linux_dmabuf_v1_interface.name) && version >= 3 && !display->dmabuf &&
        (display->dmabuf = wl_registry_bind(registry, name, &zwp_linux_dmabuf_v1_interface, 3)))
        zwp_linux_dmabuf_v1_add_listener(display->dmabuf, &dmabuf_listener, display);
    if (!strcmp(interface, wl_shm_interface.name) && !display->shm &&
        (display->shm = wl_registry_bind(registry, name, &wl_shm_interface, 1)))
        wl_shm_add_listener(display->shm, &shm_listener, display);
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
read_globals(struct wayland_display *display)
{
    static const struct wl_registry_listener listener = { on_global, on_global_gone };
    struct wl_display *wrapper = wrap(display->wl, display->queue = wl_display_create_queue(display->wl));

    if (!wrapper)
        return false;
    struct wl_registry *registry = wl_display_get_registry(wrapper);
    wl_proxy_wrapper_destroy(wrapper);
    if (!registry)
        return false;

    /* One round trip for the globals, and one for the formats. */
    bool alive = !wl_registry_add_listener(registry, &listener, display);
    for (int i = 0; i < 2 && alive; i++)
        alive = wl_display_roundtrip_queue(display->wl, display->queue) >= 0;
    wl_registry_destroy(registry);
    return alive;
}

struct wayland_display *
wayland_open(struct wl_display *wl)
{
    struct wayland_display *display = malloc(sizeof *display);

    if (!display)
        return NULL;
    *display = (struct wayland_display){ wl ? wl : wl_display_connect(NULL), .owns_wl = !wl };
    if (display->wl && read_globals(display))
        return display;
    wayland_close(display);
    return NULL;
}

void
wayland_close(struct wayland_display *display)
{
    if (display->dmabuf)
        zwp_linux_dmabuf_v1_destroy(display->dmabuf);
    if (display->shm)
        wl_shm_destroy(display->shm);
    if (display->queue)
        wl_event_queue_destroy(display->queue);
    if (display->wl && display->owns_wl)
        wl_display_disconnect(display->wl);
    free(display);
}

bool
wayland_shows_format(struct wayland_display *display, uint32_t fourcc)
{
    const struct wayland_format *format = find_format(display, fourcc);

    /* A format that needs the copy is not offered beside others that do not. */
    return format && (find_format(display, DRM_FORMAT_XRGB8888)->as_dmabuf ? format->as_dmabuf : format->as_shm);
}

/* --- Buffers --- */

static bool
measure(struct swap_chain *base, bool ask, uint32_t *width, uint32_t *height)
{
    struct wayland_chain *chain = (struct wayland_chain *)base;

    *width = chain->window->width;
    *height = chain->window->height;
    return wl_display_dispatch_queue_pending(chain->wl, chain->queue) >= 0;
}

static struct wl_buffer *
create_dmabuf_buffer(struct wayland_chain *chain, struct chain_buffer *buffer)
{
    const struct wayland_format *format = chain->format;
    struct ivy_shared_layout layout;
    struct wl_buffer *made = NULL;

    if (!swap_chain_allocate_shared(&chain->chain, buffer, 0, format->modifiers, format->modifier_count) ||
        !ivy_resource_export(buffer->resource, &layout))
        return NULL;

    uint64_t modifier = format->modifier_count ? layout.modifier : DRM_FORMAT_MOD_INVALID;
    struct zwp_linux_buffer_params_v1 *params = zwp_linux_dmabuf_v1_create_params(chain->dmabuf);
    if (params) {
        zwp_linux_buffer_params_v1_add(params, layout.fd, 0, layout.offset, layout.stride, modifier >> 32, modifier);
        made =
            zwp_linux_buffer_params_v1_create_immed(params, chain->chain.width, chain->chain.height, chain->fourcc, 0);
        zwp_linux_buffer_params_v1_destroy(params);
    }
    close(layout.fd);
    return made;
}

static struct wl_buffer *
create_shm_buffer(struct wayland_chain *chain, struct chain_buffer *buffer)
{
    const struct swap_chain *base = &chain->chain;
    uint64_t stride = present_x_stride(&base->config, base->width), size = stride * base->height;
    int fd = size <= INT32_MAX ? memfd_create("ivy-window", MFD_CLOEXEC) : -1;
    struct wl_shm_pool *pool = fd >= 0 && !ftruncate(fd, size) ? wl_shm_create_pool(chain->shm, fd, size) : NULL;
    struct wl_buffer *made =
        pool ? wl_shm_pool_create_buffer(pool, 0, base->width, base->height, stride, shm_code(chain->fourcc)) : NULL;

    if (pool)
        wl_shm_pool_destroy(pool);
    if (made)
        chain->shm_files[buffer - base->buffers] = fd;
    else if (fd >= 0)
        close(fd);
    return made;
}

static void
on_release(void *data, struct wl_buffer *buffer)
{
    ((struct chain_buffer *)data)->busy = false;
}

static bool
share(struct swap_chain *base, struct chain_buffer *buffer)
{
    static const struct wl_buffer_listener listener = { on_release };
    struct wayland_chain *chain = (struct wayland_chain *)base;
    struct wl_buffer *made = (chain->shm ? create_shm_buffer : create_dmabuf_buffer)(chain, buffer);

    buffer->handle = (uintptr_t)made;
    return made && !wl_buffer_add_listener(made, &listener, buffer);
}

static void
forget(struct swap_chain *base, struct chain_buffer *buffer)
{
    struct wayland_chain *chain = (struct wayland_chain *)base;

    wl_buffer_destroy((struct wl_buffer *)buffer->handle);
    if (chain->shm)
        close(chain->shm_files[buffer - base->buffers]);
}

/* A round trip, since a compositor may queue a release without sending it. */
static enum chain_status
wait_for_release(struct swap_chain *base)
{
    struct wayland_chain *chain = (struct wayland_chain *)base;

    if (wl_display_roundtrip_queue(chain->wl, chain->queue) < 0)
        return CHAIN_GONE;
    for (unsigned i = 0; i < CHAIN_LENGTH; i++) {
        if (!base->buffers[i].busy)
            return CHAIN_OK;
    }
    poll(&(struct pollfd){ wl_display_get_fd(chain->wl), POLLIN }, 1, 2);
    return CHAIN_OK;
}

/* --- Swaps --- */

static bool
copy_to_shm(struct wayland_chain *chain, struct gl_context *ctx, const struct chain_buffer *buffer)
{
    const struct swap_chain *base = &chain->chain;
    ssize_t size = present_x_stride(&base->config, base->width) * base->height;
    char *pixels = present_read(ctx, &base->config, buffer->resource, NULL);
    bool copied = pixels && pwrite(chain->shm_files[buffer - base->buffers], pixels, size, 0) == size;

    free(pixels);
    return copied;
}

static void
send_damage(struct wayland_chain *chain, const struct chain_buffer *buffer, const struct chain_frame *frame)
{
    /* The older request is in the surface's units, whose scale only the application knows. */
    if (wl_surface_get_version(chain->surface) < WL_SURFACE_DAMAGE_BUFFER_SINCE_VERSION || !frame->damage_count) {
        wl_surface_damage(chain->surface, 0, 0, INT32_MAX, INT32_MAX);
        return;
    }
    for (size_t i = 0; i < frame->damage_count; i++) {
        struct ivy_rect rect = swap_chain_damage(buffer, frame, i);
        wl_surface_damage_buffer(chain->surface, rect.x, rect.y, rect.width, rect.height);
    }
}

static void
on_frame(void *data, struct wl_callback *callback, uint32_t time)
{
    ((struct wayland_chain *)data)->frame = NULL;
    wl_callback_destroy(callback);
}

static enum chain_status
present(struct swap_chain *base, struct gl_context *ctx, struct chain_buffer *buffer, const struct chain_frame *frame)
{
    static const struct wl_callback_listener listener = { on_frame };
    struct wayland_chain *chain = (struct wayland_chain *)base;
    struct wl_egl_window *window = chain->window;

    /* A hidden window gets no callback, and a program sets the interval to 0 so as not to wait for it. */
    while (chain->frame && base->interval) {
        if (wl_display_dispatch_queue(chain->wl, chain->queue) < 0)
            return CHAIN_GONE;
    }
    if (chain->shm && !copy_to_shm(chain, ctx, buffer))
        return CHAIN_NO_MEMORY;
    if (base->interval && (chain->frame = wl_surface_frame(chain->surface)))
        wl_callback_add_listener(chain->frame, &listener, chain);

    /* From version 5 on, an offset in the attach request is a protocol error. */
    bool apart = wl_surface_get_version(chain->surface) >= WL_SURFACE_OFFSET_SINCE_VERSION;
    if (apart && (window->dx || window->dy))
        wl_surface_offset(chain->surface, window->dx, window->dy);
    wl_surface_attach(chain->surface, (struct wl_buffer *)buffer->handle, apart ? 0 : window->dx,
                      apart ? 0 : window->dy);
    send_damage(chain, buffer, frame);
    wl_surface_commit(chain->surface);
    buffer->busy = true;
    window->attached_width = base->width;
    window->attached_height = base->height;
    window->dx = window->dy = 0;
    return wl_display_flush(chain->wl) >= 0 || errno == EAGAIN ? CHAIN_OK : CHAIN_GONE;
}

static void
close_chain(struct swap_chain *base)
{
    struct wayland_chain *chain = (struct wayland_chain *)base;
    void *wrappers[] = { chain->surface, chain->dmabuf, chain->shm };

    chain->window->driver_private = NULL;
    chain->window->destroy_window_callback = NULL;
    if (chain->frame)
        wl_callback_destroy(chain->frame);
    for (size_t i = 0; i < ARRAY_SIZE(wrappers); i++) {
        if (wrappers[i])
            wl_proxy_wrapper_destroy(wrappers[i]);
    }
    if (chain->queue)
        wl_event_queue_destroy(chain->queue);
}

static void
on_window_destroyed(void *chain)
{
    swap_chain_close(chain);
}

enum chain_status
wayland_create_chain(struct wayland_display *display, const struct loader_config *config, struct wl_egl_window *window,
                     bool opaque, struct swap_chain **made)
{
    static const struct chain_backend backend = {
        .holds_size = true,
        .measure = measure,
        .share = share,
        .forget = forget,
        .wait_for_release = wait_for_release,
        .present = present,
        .close = close_chain,
    };
    uint32_t fourcc = opaque ? image_opaque_fourcc(config->fourcc) : config->fourcc;

    if (window->driver_private)
        return CHAIN_TAKEN;
    if (!wayland_shows_format(display, fourcc))
        return CHAIN_MISMATCH;
    if (wl_display_get_error(display->wl))
        return CHAIN_GONE;

    struct wayland_chain *chain = swap_chain_create(sizeof *chain, &backend, config, CHAIN_WINDOW);
    if (!chain)
        return CHAIN_NO_MEMORY;
    chain->chain.width = window->width;
    chain->chain.height = window->height;
    chain->wl = display->wl;
    chain->window = window;
    chain->fourcc = fourcc;
    chain->format = find_format(display, fourcc);
    chain->queue = wl_display_create_queue(display->wl);
    chain->surface = wrap(window->surface, chain->queue);
    if (chain->format->as_dmabuf)
        chain->dmabuf = wrap(display->dmabuf, chain->queue);
    else
        chain->shm = wrap(display->shm, chain->queue);
    window->driver_private = chain;
    window->destroy_window_callback = on_window_destroyed;
    if (!chain->surface || (!chain->dmabuf && !chain->shm)) {
        swap_chain_destroy(&chain->chain);
        return CHAIN_NO_MEMORY;
    }
    *made = &chain->chain;
    return CHAIN_OK;
}
