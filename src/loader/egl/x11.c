/* X11 windows and pixmaps, presented by copy, which every X server takes. */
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

/* Zeros if the window or pixmap has gone. */
static xcb_get_geometry_reply_t
geometry_of(const struct egl_surface *surface, xcb_drawable_t drawable)
{
    xcb_generic_error_t *error = NULL;
    xcb_get_geometry_reply_t *reply =
        xcb_get_geometry_reply(xcb_of(surface), xcb_get_geometry(xcb_of(surface), drawable), &error);
    xcb_get_geometry_reply_t geometry = reply ? *reply : (xcb_get_geometry_reply_t){ 0 };

    free(reply);
    free(error);
    return geometry;
}

static bool
suits_depth(const struct egl_surface *surface, uint8_t depth)
{
    return depth >= 16 && (depth > 16) == (loader_config_bits(&surface->config) > 16);
}

/* Gives the window's depth, or 0 if it has gone. */
static uint8_t
fetch_size(struct egl_surface *surface, xcb_window_t window)
{
    xcb_get_geometry_reply_t now = geometry_of(surface, window);

    if (now.depth) {
        surface->age = now.width == surface->width && now.height == surface->height ? surface->age : 0;
        surface->width = now.width;
        surface->height = now.height;
    }
    return now.depth;
}

static bool
has_surface(const struct egl_display *display, xcb_window_t window)
{
    for (const struct egl_object *each = display->objects; each; each = each->next) {
        const struct x11_window *other =
            each->kind == EGL_KIND_SURFACE ? ((const struct egl_surface *)each)->native : NULL;

        if (other && other->window == window)
            return true;
    }
    return false;
}

static EGLint
x11_create_window(struct egl_surface *surface, void *native)
{
    struct x11_window window = { (uintptr_t)native, .depth = fetch_size(surface, (uintptr_t)native) };

    if (!window.depth)
        return EGL_BAD_NATIVE_WINDOW;
    if (!suits_depth(surface, window.depth))
        return EGL_BAD_MATCH;
    if (has_surface(surface->object.display, window.window) || !(surface->native = malloc(sizeof window)))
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
put_image(struct egl_surface *surface, struct gl_context *ctx, struct ivy_resource *buffer,
          const struct x11_window *window)
{
    const struct ivy_resource_desc *desc = ivy_resource_desc(buffer);
    size_t stride = present_x_stride(&surface->config, desc->width);
    size_t room = xcb_get_maximum_request_length(xcb_of(surface)) * (size_t)4 - 2 * sizeof(xcb_put_image_request_t);
    char *pixels = present_read(ctx, &surface->config, buffer);

    if (!pixels)
        return EGL_BAD_ALLOC;
    for (size_t y = 0, rows; y < desc->height; y += rows) {
        rows = CLAMP(room / stride, 1, desc->height - y);
        xcb_put_image(xcb_of(surface), XCB_IMAGE_FORMAT_Z_PIXMAP, window->window, window->gc, desc->width, rows, 0, y,
                      0, window->depth, rows * stride, (const uint8_t *)pixels + y * stride);
    }
    free(pixels);
    return xcb_flush(xcb_of(surface)) > 0 ? EGL_SUCCESS : EGL_BAD_NATIVE_WINDOW;
}

static EGLint
x11_present(struct egl_surface *surface, struct gl_context *ctx)
{
    surface->age = 1;
    return put_image(surface, ctx, surface->buffer, surface->native);
}

static void
x11_fetch_pixmap(struct egl_surface *surface, struct gl_context *ctx)
{
    struct ivy_box box = { 0, 0, 0, surface->width, surface->height, 1 };
    xcb_generic_error_t *error = NULL;
    xcb_get_image_cookie_t cookie =
        xcb_get_image(xcb_of(surface), XCB_IMAGE_FORMAT_Z_PIXMAP, ((struct x11_window *)surface->native)->window, 0, 0,
                      box.width, box.height, UINT32_MAX);
    xcb_get_image_reply_t *reply = xcb_get_image_reply(xcb_of(surface), cookie, &error);
    size_t stride = present_x_stride(&surface->config, box.width);

    if (reply && (size_t)xcb_get_image_data_length(reply) >= stride * box.height)
        ivy_write(ctx->pipe, surface->buffer, 0, &box, xcb_get_image_data(reply), stride, 0);
    free(reply);
    free(error);
}

static EGLint
x11_copy_to_pixmap(struct egl_surface *surface, struct gl_context *ctx, struct ivy_resource *buffer,
                   EGLNativePixmapType native)
{
    struct x11_window pixmap = { native, .depth = geometry_of(surface, native).depth };

    if (!suits_depth(surface, pixmap.depth) || surface->config.shifts[0] == 0)
        return pixmap.depth ? EGL_BAD_MATCH : EGL_BAD_NATIVE_PIXMAP;
    pixmap.gc = xcb_generate_id(xcb_of(surface));
    xcb_create_gc(xcb_of(surface), pixmap.gc, pixmap.window, 0, NULL);

    EGLint error = put_image(surface, ctx, buffer, &pixmap);

    xcb_free_gc(xcb_of(surface), pixmap.gc);
    return error;
}

const struct egl_platform egl_x11_platform = {
    EGL_PLATFORM_X11_KHR, x11_connect,     x11_disconnect, x11_supports_windows, x11_create_window,
    x11_destroy_window,   x11_back_buffer, x11_present,    x11_fetch_pixmap,     x11_copy_to_pixmap,
};
