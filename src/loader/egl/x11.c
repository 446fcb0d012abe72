/* X11 windows, presented by copy, which every X server takes. */
#include <X11/Xlib-xcb.h>
#include <stdlib.h>

#include "loader/egl/egl.h"

struct x11_display {
    xcb_connection_t *xcb;
    xcb_screen_t *screen;
};

struct x11_window {
    xcb_window_t window;
    xcb_gcontext_t gc;
    uint8_t depth;
};

static bool
x11_connect(struct egl_display *display)
{
    struct x11_display *x11 = display->connection = calloc(1, sizeof *x11);
    int number = display->native ? DefaultScreen((Display *)display->native) : 0;

    if (!x11)
        return false;
    x11->xcb = display->native ? XGetXCBConnection(display->native) : xcb_connect(NULL, &number);
    if (xcb_connection_has_error(x11->xcb))
        return false;
    number = display->x11_screen < 0 ? number : display->x11_screen;
    for (xcb_screen_iterator_t each = xcb_setup_roots_iterator(xcb_get_setup(x11->xcb)); each.rem;
         xcb_screen_next(&each))
        x11->screen = number-- ? x11->screen : each.data;
    return x11->screen;
}

static void
x11_disconnect(struct egl_display *display)
{
    struct x11_display *x11 = display->connection;

    if (!display->native)
        xcb_disconnect(x11->xcb);
    free(x11);
}

/* An alpha channel gets the opaque visual too, so that asking for one does not make the window translucent. */
static bool
x11_supports_windows(struct egl_display *display, struct egl_config *egl_config)
{
    const struct loader_config *config = &egl_config->linear;
    xcb_depth_iterator_t depth =
        xcb_screen_allowed_depths_iterator(((struct x11_display *)display->connection)->screen);

    for (; depth.rem; xcb_depth_next(&depth)) {
        xcb_visualtype_iterator_t visual = xcb_depth_visuals_iterator(depth.data);
        for (; visual.rem && depth.data->depth == loader_config_bits(config) - config->sizes[3];
             xcb_visualtype_next(&visual)) {
            if (visual.data->_class == XCB_VISUAL_CLASS_TRUE_COLOR &&
                visual.data->red_mask == BIT_MASK(config->sizes[0]) << config->shifts[0]) {
                egl_config->visual_id = visual.data->visual_id;
                egl_config->visual_type = XCB_VISUAL_CLASS_TRUE_COLOR;
                return true;
            }
        }
    }
    return false;
}

static xcb_connection_t *
xcb_of(const struct egl_surface *surface)
{
    return ((struct x11_display *)surface->object.display->connection)->xcb;
}

/* Gives the window's depth, or 0 if it has gone. */
static uint8_t
fetch_size(struct egl_surface *surface, xcb_window_t window)
{
    xcb_generic_error_t *error = NULL;
    xcb_get_geometry_reply_t *reply =
        xcb_get_geometry_reply(xcb_of(surface), xcb_get_geometry(xcb_of(surface), window), &error);
    uint8_t depth = reply ? reply->depth : 0;

    if (reply) {
        surface->age = reply->width == surface->width && reply->height == surface->height ? surface->age : 0;
        surface->width = reply->width;
        surface->height = reply->height;
    }
    free(reply);
    free(error);
    return depth;
}

static EGLint
x11_create_window(struct egl_surface *surface, void *native)
{
    struct x11_window window = { (uintptr_t)native, .depth = fetch_size(surface, (uintptr_t)native) };

    if (!window.depth)
        return EGL_BAD_NATIVE_WINDOW;
    if ((window.depth > 16) != (loader_config_bits(&surface->config) > 16))
        return EGL_BAD_MATCH;
    if (!(surface->native = malloc(sizeof window)))
        return EGL_BAD_ALLOC;
    window.gc = xcb_generate_id(xcb_of(surface));
    xcb_create_gc(xcb_of(surface), window.gc, window.window, 0, NULL);
    *(struct x11_window *)surface->native = window;
    return EGL_SUCCESS;
}

static void
x11_destroy_window(struct egl_surface *surface)
{
    xcb_free_gc(xcb_of(surface), ((struct x11_window *)surface->native)->gc);
    free(surface->native);
}

static struct ivy_resource *
x11_back_buffer(struct egl_surface *surface)
{
    fetch_size(surface, ((struct x11_window *)surface->native)->window);
    present_resize(surface->object.display->screen, &surface->config, &surface->buffer, surface->width,
                   surface->height);
    return surface->buffer;
}

static EGLint
x11_present(struct egl_surface *surface, struct gl_context *ctx)
{
    const struct x11_window *window = surface->native;
    const struct ivy_resource_desc *desc = ivy_resource_desc(surface->buffer);
    size_t stride = present_x_stride(&surface->config, desc->width);
    size_t room = xcb_get_maximum_request_length(xcb_of(surface)) * (size_t)4 - 2 * sizeof(xcb_put_image_request_t);
    char *pixels = present_read(ctx, &surface->config, surface->buffer);

    if (!pixels)
        return EGL_BAD_ALLOC;
    for (size_t y = 0, rows; y < desc->height; y += rows) {
        rows = CLAMP(room / stride, 1, desc->height - y);
        xcb_put_image(xcb_of(surface), XCB_IMAGE_FORMAT_Z_PIXMAP, window->window, window->gc, desc->width, rows, 0, y,
                      0, window->depth, rows * stride, (const uint8_t *)pixels + y * stride);
    }
    free(pixels);
    surface->age = 1;
    return xcb_flush(xcb_of(surface)) > 0 ? EGL_SUCCESS : EGL_BAD_NATIVE_WINDOW;
}

const struct egl_platform egl_x11_platform = {
    EGL_PLATFORM_X11_KHR, x11_connect,        x11_disconnect,  x11_supports_windows,
    x11_create_window,    x11_destroy_window, x11_back_buffer, x11_present,
};
