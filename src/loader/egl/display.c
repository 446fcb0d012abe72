/* Displays, which last as long as the process, as their handles must. */
#include <search.h>
#include <stdlib.h>

#include "loader/device.h"
#include "loader/egl/egl.h"
#include "loader/gbm/gbm.h"
#include "loader/wsi/x11.h"

static struct egl_display *displays;

static EGLenum
default_platform(void)
{
    return secure_getenv("DISPLAY") ? EGL_PLATFORM_X11_KHR : EGL_PLATFORM_SURFACELESS_MESA;
}

static bool
was_closed_by_xlib(const struct egl_display *display)
{
    return egl_x11_screen(display) && !egl_x11_screen(display)->xcb;
}

EGLDisplay
egl_GetPlatformDisplay(EGLenum name, void *native, const EGLAttrib *attributes)
{
    EGL_LOCKED;
    const struct egl_platform *platform = egl_find_platform(name == EGL_NONE ? default_platform() : name);
    struct egl_attributes list = { .wide = attributes };
    EGLAttrib detail = -1;

    if (!platform || (name == EGL_PLATFORM_SURFACELESS_MESA && native) ||
        (name == EGL_PLATFORM_DEVICE_EXT && native != device_screen()))
        return egl_fail(EGL_BAD_PARAMETER);

    /* Another GPU's device is for the next vendor. */
    if (name == EGL_PLATFORM_GBM_KHR && native && !gbm_is_ours(native))
        return EGL_NO_DISPLAY;
    for (EGLAttrib attribute; egl_next_attribute(&list, &attribute, &detail);) {
        if (!attribute || attribute != platform->attribute)
            return egl_fail(EGL_BAD_ATTRIBUTE);
    }

    /* Xlib's next connection often has the address of one that it has closed. */
    for (struct egl_display *each = displays; each; each = each->next) {
        if (each->platform == platform && each->native == native && each->detail == detail && !was_closed_by_xlib(each))
            return each;
    }
    struct egl_display *display = malloc(sizeof *display);
    if (!display)
        return egl_fail(EGL_BAD_ALLOC);
    *display = (struct egl_display){ displays, platform, native, detail };
    return displays = display;
}

struct egl_display *
egl_find_any_display(EGLDisplay handle)
{
    for (struct egl_display *each = displays; each; each = each->next) {
        if (each == handle) {
            egl_thread.object_label = each->label;
            return each;
        }
    }
    return egl_fail(EGL_BAD_DISPLAY);
}

struct egl_display *
egl_find_display(EGLDisplay handle)
{
    struct egl_display *display = egl_find_any_display(handle);

    return !display || display->initialized ? display : egl_fail(EGL_NOT_INITIALIZED);
}

void
egl_drop_connection(struct egl_display *display)
{
    if (!--display->connection_users && display->connection) {
        display->platform->disconnect(display->connection);
        display->connection = NULL;
    }
}

EGLBoolean
egl_Initialize(EGLDisplay handle, EGLint *major, EGLint *minor)
{
    EGL_LOCKED;
    struct egl_display *display = egl_find_any_display(handle);

    if (!display)
        return EGL_FALSE;
    if (!display->initialized) {
        const struct egl_platform *platform = display->platform;

        if (!display->connection_users++ && platform->connect)
            display->connection = platform->connect(display);
        if ((platform->connect && !display->connection) || was_closed_by_xlib(display)) {
            egl_drop_connection(display);
            return egl_result(EGL_NOT_INITIALIZED);
        }
        egl_make_configs(display);
        display->initialized = true;
    }
    if (major)
        *major = 1;
    if (minor)
        *minor = 5;
    return EGL_TRUE;
}

EGLBoolean
egl_Terminate(EGLDisplay handle)
{
    EGL_LOCKED;
    struct egl_display *display = egl_find_any_display(handle);

    if (display && display->initialized) {
        egl_unbind_compositor(display);
        tdestroy(display->objects, egl_release);
        display->objects = NULL;
        display->initialized = false;
        egl_drop_connection(display);
    }
    return display != NULL;
}

#define EXTENSIONS                                                                                                 \
    "EGL_ANDROID_native_fence_sync EGL_EXT_buffer_age EGL_EXT_create_context_robustness "                          \
    "EGL_EXT_image_dma_buf_import EGL_EXT_image_dma_buf_import_modifiers EGL_EXT_swap_buffers_with_damage "        \
    "EGL_KHR_config_attribs EGL_KHR_context_flush_control EGL_KHR_create_context EGL_KHR_create_context_no_error " \
    "EGL_KHR_fence_sync EGL_KHR_get_all_proc_addresses EGL_KHR_gl_colorspace EGL_KHR_gl_renderbuffer_image "       \
    "EGL_KHR_gl_texture_2D_image EGL_KHR_gl_texture_3D_image EGL_KHR_gl_texture_cubemap_image EGL_KHR_image_base " \
    "EGL_KHR_no_config_context EGL_KHR_surfaceless_context EGL_KHR_swap_buffers_with_damage EGL_KHR_wait_sync "    \
    "EGL_MESA_configless_context EGL_MESA_image_dma_buf_export EGL_MESA_query_driver EGL_WL_bind_wayland_display"
#define WITH_PIXMAP_IMAGES " EGL_KHR_image EGL_KHR_image_pixmap"
#define WITH_CLOCK " EGL_CHROMIUM_sync_control"

static const char *
extensions_of(const struct egl_display *display)
{
    const struct x11_screen *x11 = egl_x11_screen(display);

    if (x11 && x11->has_present)
        return x11->shares_buffers ? EXTENSIONS WITH_CLOCK WITH_PIXMAP_IMAGES : EXTENSIONS WITH_CLOCK;
    switch (display->platform->name) {
    case EGL_PLATFORM_GBM_KHR: return EXTENSIONS WITH_PIXMAP_IMAGES;
    case EGL_PLATFORM_WAYLAND_KHR: return EXTENSIONS " EGL_EXT_present_opaque";
    default: return EXTENSIONS;
    }
}

const char *
egl_QueryString(EGLDisplay handle, EGLint name)
{
    EGL_LOCKED;

    if (!handle && name == EGL_EXTENSIONS)
        return "EGL_EXT_client_extensions EGL_EXT_device_base EGL_EXT_device_enumeration EGL_EXT_device_query "
               "EGL_EXT_platform_base EGL_KHR_client_get_all_proc_addresses";
    if (!egl_find_display(handle))
        return NULL;
    switch (name) {
    case EGL_VENDOR: return "ivy";
    case EGL_VERSION: return "1.5 ivy " IVY_VERSION;
    case EGL_CLIENT_APIS: return "OpenGL OpenGL_ES";
    case EGL_EXTENSIONS: return extensions_of(handle);
    default: return egl_fail(EGL_BAD_PARAMETER);
    }
}
