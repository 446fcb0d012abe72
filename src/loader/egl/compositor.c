/* EGL_WL_bind_wayland_display: a compositor has the driver serve wl_drm, by which Xwayland before 23.1 and libva find
 * the GPU and send their buffers. */
#include <stdlib.h>
#include <unistd.h>
#include <wayland-server.h>
#include <xf86drm.h>

#include "loader/device.h"
#include "loader/egl/egl.h"

/* No package ships the protocol's XML. */
static const struct wl_interface *new_buffer[11] = { &wl_buffer_interface }, *no_objects[1];
static const struct wl_message requests[] = {
    { "authenticate", "u", no_objects },
    { "create_buffer", "nuiiuu", new_buffer },
    { "create_planar_buffer", "nuiiuiiiiii", new_buffer },
    { "create_prime_buffer", "2nhiiuiiiiii", new_buffer },
};
static const struct wl_message events[] = {
    { "device", "s", no_objects },
    { "format", "u", no_objects },
    { "authenticated", "", no_objects },
    { "capabilities", "u", no_objects },
};
static const struct wl_interface drm_interface = { "wl_drm",           2,     ARRAY_SIZE(requests), requests,
                                                   ARRAY_SIZE(events), events };

enum { AUTHENTICATE, CREATE_PRIME_BUFFER = 3 };
enum { EVENT_DEVICE, EVENT_FORMAT, EVENT_AUTHENTICATED, EVENT_CAPABILITIES };
enum { ERROR_INVALID_FORMAT = 1, ERROR_INVALID_NAME };
enum { CAPABILITY_PRIME = 1 };

static void
on_destroy_request(struct wl_client *client, struct wl_resource *buffer)
{
    wl_resource_destroy(buffer);
}

static const struct wl_buffer_interface buffer_requests = { on_destroy_request };

static void
free_buffer(struct wl_resource *buffer)
{
    image_finish(wl_resource_get_user_data(buffer));
    free(wl_resource_get_user_data(buffer));
}

/* The arguments are the buffer's number, a dma-buf, width, height and format, and each plane's offset and stride. */
static void
create_prime_buffer(struct wl_resource *drm, const union wl_argument *arguments)
{
    const struct image_format *format = image_format_of_fourcc(arguments[4].u);
    struct ivy_shared_layout layouts[IMAGE_PLANES];
    struct image *image = malloc(sizeof *image);

    for (unsigned i = 0; i < IMAGE_PLANES; i++)
        layouts[i] = (struct ivy_shared_layout){ arguments[1].h, arguments[5 + 2 * i].i, arguments[6 + 2 * i].i,
                                                 .modifier = DRM_FORMAT_MOD_INVALID };

    bool imported =
        image && format &&
        !image_import(image, device_screen(), format->fourcc, arguments[2].i, arguments[3].i, layouts, format->buffers);
    struct wl_resource *buffer =
        imported ? wl_resource_create(wl_resource_get_client(drm), &wl_buffer_interface, 1, arguments[0].n) : NULL;

    close(arguments[1].h);
    if (buffer) {
        wl_resource_set_implementation(buffer, &buffer_requests, image, free_buffer);
        return;
    }
    if (imported)
        image_finish(image);
    free(image);
    wl_resource_post_error(drm, format ? ERROR_INVALID_NAME : ERROR_INVALID_FORMAT, "the buffer cannot be imported");
}

/* A render node needs no authentication, and knows no global names. */
static int
dispatch(const void *unused, void *drm, uint32_t opcode, const struct wl_message *message, union wl_argument *arguments)
{
    if (opcode == AUTHENTICATE)
        wl_resource_post_event(drm, EVENT_AUTHENTICATED);
    else if (opcode == CREATE_PRIME_BUFFER)
        create_prime_buffer(drm, arguments);
    else
        wl_resource_post_error(drm, ERROR_INVALID_NAME, "only dma-bufs are taken");
    return 0;
}

static void
on_bind(struct wl_client *client, void *unused, uint32_t version, uint32_t id)
{
    struct wl_resource *drm = wl_resource_create(client, &drm_interface, version, id);
    int fourccs[64], count;

    if (!drm) {
        wl_client_post_no_memory(client);
        return;
    }
    wl_resource_set_dispatcher(drm, dispatch, NULL, NULL, NULL);
    wl_resource_post_event(drm, EVENT_DEVICE, device_node_path(DRM_NODE_RENDER));
    image_list_formats(ARRAY_SIZE(fourccs), fourccs, &count);
    for (int i = 0; i < count; i++)
        wl_resource_post_event(drm, EVENT_FORMAT, fourccs[i]);
    if (version >= 2)
        wl_resource_post_event(drm, EVENT_CAPABILITIES, CAPABILITY_PRIME);
}

/* A compositor may destroy its display before it terminates EGL's, and the global goes with it. */
struct egl_compositor {
    struct wl_listener on_destroyed;
    struct wl_global *global;
    struct egl_display *display;
};

void
egl_unbind_compositor(struct egl_display *display)
{
    struct egl_compositor *compositor = display->compositor;

    if (!compositor)
        return;
    wl_list_remove(&compositor->on_destroyed.link);
    wl_global_destroy(compositor->global);
    free(compositor);
    display->compositor = NULL;
}

static void
on_display_destroyed(struct wl_listener *listener, void *wl)
{
    egl_unbind_compositor(((struct egl_compositor *)listener)->display);
}

EGLBoolean
egl_BindWaylandDisplayWL(EGLDisplay handle, struct wl_display *wl)
{
    EGL_LOCKED;
    struct egl_display *display = egl_find_display(handle);

    if (!display || !wl || display->compositor)
        return display && egl_result(wl ? EGL_BAD_ACCESS : EGL_BAD_PARAMETER);

    struct egl_compositor *compositor = device_node_path(DRM_NODE_RENDER) ? malloc(sizeof *compositor) : NULL;
    struct wl_global *global =
        compositor ? wl_global_create(wl, &drm_interface, drm_interface.version, NULL, on_bind) : NULL;
    if (!global) {
        free(compositor);
        return egl_result(EGL_BAD_ALLOC);
    }
    *compositor = (struct egl_compositor){ { .notify = on_display_destroyed }, global, display };
    wl_display_add_destroy_listener(wl, &compositor->on_destroyed);
    display->compositor = compositor;
    return EGL_TRUE;
}

EGLBoolean
egl_UnbindWaylandDisplayWL(EGLDisplay handle, struct wl_display *wl)
{
    EGL_LOCKED;
    struct egl_display *display = egl_find_display(handle);
    bool was_bound = display && display->compositor;

    if (was_bound)
        egl_unbind_compositor(display);
    return was_bound;
}

const struct image *
egl_wayland_buffer_image(struct wl_resource *buffer)
{
    return buffer && wl_resource_instance_of(buffer, &wl_buffer_interface, &buffer_requests)
               ? wl_resource_get_user_data(buffer)
               : NULL;
}

/* Compositors ask this of every buffer to learn its kind, so one of another kind is no error. */
EGLBoolean
egl_QueryWaylandBufferWL(EGLDisplay display, struct wl_resource *buffer, EGLint name, EGLint *value)
{
    EGL_LOCKED;
    const struct image *image = egl_find_display(display) ? egl_wayland_buffer_image(buffer) : NULL;

    if (!image)
        return EGL_FALSE;

    bool has_alpha = image_opaque_fourcc(image->format->fourcc) != image->format->fourcc;
    switch (name) {
    case EGL_WIDTH: *value = image->width; return EGL_TRUE;
    case EGL_HEIGHT: *value = image->height; return EGL_TRUE;
    case EGL_WAYLAND_Y_INVERTED_WL: *value = EGL_TRUE; return EGL_TRUE;
    case EGL_TEXTURE_FORMAT:
        *value = image->format->yuv ? EGL_TEXTURE_EXTERNAL_WL : has_alpha ? EGL_TEXTURE_RGBA : EGL_TEXTURE_RGB;
        return EGL_TRUE;
    default: return egl_result(EGL_BAD_ATTRIBUTE);
    }
}
