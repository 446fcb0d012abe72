/* EGL's platforms: how each one's handles become a connection, visuals and swap chains. */
#include "loader/egl/egl.h"
#include "loader/gbm/gbm.h"
#include "loader/wsi/wayland.h"
#include "loader/wsi/x11.h"

static void *
connect_xlib(const struct egl_display *display)
{
    return x11_open_screen(display->native, NULL, display->detail);
}

static void *
connect_xcb(const struct egl_display *display)
{
    return x11_open_screen(NULL, display->native, display->detail);
}

static void
disconnect_x11(void *connection)
{
    x11_close_screen(connection);
}

/* With alpha there are two, so that a program that asks for it gets an opaque window unless it looks for the other. */
static unsigned
list_x11_visuals(void *connection, const struct loader_config *config, EGLint visuals[2])
{
    unsigned count = 0, bits = loader_config_bits(config);

    count += (visuals[count] = x11_find_visual(connection, config, bits - config->sizes[3], 0)) != 0;
    if (config->sizes[3])
        count += (visuals[count] = x11_find_visual(connection, config, bits, 0)) != 0;
    return count;
}

static enum chain_status
create_x11_chain(struct egl_surface *surface, enum chain_kind kind, void *native)
{
    return x11_create_chain(surface->object.display->connection, &surface->config, kind, (uintptr_t)native, true,
                            &surface->chain);
}

static void *
connect_wayland(const struct egl_display *display)
{
    return wayland_open(display->native);
}

static void
disconnect_wayland(void *connection)
{
    wayland_close(connection);
}

static unsigned
list_wayland_visuals(void *connection, const struct loader_config *config, EGLint visuals[2])
{
    visuals[0] = 0;
    return wayland_shows_format(connection, config->fourcc);
}

static enum chain_status
create_wayland_chain(struct egl_surface *surface, enum chain_kind kind, void *native)
{
    return wayland_create_chain(surface->object.display->connection, &surface->config, native, surface->opaque,
                                &surface->chain);
}

static unsigned
list_gbm_visuals(void *connection, const struct loader_config *config, EGLint visuals[2])
{
    visuals[0] = config->fourcc;
    return 1;
}

static enum chain_status
create_gbm_chain(struct egl_surface *surface, enum chain_kind kind, void *native)
{
    return gbm_create_chain(&surface->config, native, &surface->chain);
}

static const struct egl_platform platforms[] = {
    { EGL_PLATFORM_SURFACELESS_MESA },
    { EGL_PLATFORM_DEVICE_EXT, EGL_DRM_MASTER_FD_EXT },
    { EGL_PLATFORM_X11_KHR, EGL_PLATFORM_X11_SCREEN_KHR, connect_xlib, disconnect_x11, list_x11_visuals,
      create_x11_chain },
    { EGL_PLATFORM_XCB_EXT, EGL_PLATFORM_XCB_SCREEN_EXT, connect_xcb, disconnect_x11, list_x11_visuals,
      create_x11_chain },
    { EGL_PLATFORM_WAYLAND_KHR, 0, connect_wayland, disconnect_wayland, list_wayland_visuals, create_wayland_chain },
    { EGL_PLATFORM_GBM_KHR, .list_visuals = list_gbm_visuals, create_gbm_chain },
};

const struct egl_platform *
egl_find_platform(EGLenum name)
{
    for (size_t i = 0; i < ARRAY_SIZE(platforms); i++) {
        if (platforms[i].name == name)
            return &platforms[i];
    }
    return NULL;
}

struct x11_screen *
egl_x11_screen(const struct egl_display *display)
{
    return display->platform->disconnect == disconnect_x11 ? display->connection : NULL;
}
