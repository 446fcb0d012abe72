/* Displays, and the one device behind them all. */
#include <stdlib.h>

#include "loader/egl/egl.h"
#include "util/debug.h"

static const struct egl_platform surfaceless_platform = { EGL_PLATFORM_SURFACELESS_MESA };
static const struct egl_platform device_platform = { EGL_PLATFORM_DEVICE_EXT };
static const struct egl_platform *const platforms[] = { &surfaceless_platform, &device_platform, &egl_x11_platform,
                                                        &egl_wayland_platform };

/* Both last as long as the process, as display handles must. */
static struct egl_display *displays;
static struct ivy_screen *device;

/* NULL on a machine with no Ivy Bridge, and then libglvnd asks the next vendor. */
static struct ivy_screen *
open_device(void)
{
    const char *why;

    if (!device && !(device = ivy_screen_create(-1, &why)) && debug_enabled(DEBUG_ERRORS))
        debug_printf("ivy: no device: %s\n", why);
    return device;
}

static const struct egl_platform *
find_platform(EGLenum name, void *native)
{
    if (name == EGL_NONE)
        return native || secure_getenv("DISPLAY") ? &egl_x11_platform : &surfaceless_platform;
    for (size_t i = 0; i < ARRAY_SIZE(platforms); i++) {
        if (platforms[i]->name == name)
            return platforms[i];
    }
    return NULL;
}

EGLDisplay
egl_GetPlatformDisplay(EGLenum name, void *native, const EGLAttrib *attributes)
{
    EGL_LOCKED;
    const struct egl_platform *platform = find_platform(name, native);
    struct egl_attributes list = { .wide = attributes };
    EGLAttrib x11_screen = -1;

    if (!platform || !open_device())
        return platform ? EGL_NO_DISPLAY : egl_fail(EGL_BAD_PARAMETER);
    if ((platform == &surfaceless_platform && native) || (platform == &device_platform && native != device))
        return egl_fail(EGL_BAD_PARAMETER);
    for (EGLAttrib attribute; egl_next_attribute(&list, &attribute, &x11_screen);) {
        if (attribute != EGL_PLATFORM_X11_SCREEN_KHR || platform != &egl_x11_platform)
            return egl_fail(EGL_BAD_ATTRIBUTE);
    }

    for (struct egl_display *each = displays; each; each = each->next) {
        if (each->platform == platform && each->native == native && each->x11_screen == x11_screen)
            return each;
    }
    struct egl_display *display = malloc(sizeof *display);
    if (!display)
        return egl_fail(EGL_BAD_ALLOC);
    *display = (struct egl_display){ displays, platform, native, x11_screen, .screen = device };
    return displays = display;
}

static struct egl_display *
find_any_display(EGLDisplay handle)
{
    for (struct egl_display *each = displays; each; each = each->next) {
        if (each == handle)
            return each;
    }
    return egl_fail(EGL_BAD_DISPLAY);
}

struct egl_display *
egl_find_display(EGLDisplay handle)
{
    struct egl_display *display = find_any_display(handle);

    return !display || display->initialized ? display : egl_fail(EGL_NOT_INITIALIZED);
}

void
egl_drop_connection(struct egl_display *display)
{
    if (!--display->connection_users && display->connection) {
        display->platform->disconnect(display);
        display->connection = NULL;
    }
}

EGLBoolean
egl_Initialize(EGLDisplay handle, EGLint *major, EGLint *minor)
{
    EGL_LOCKED;
    struct egl_display *display = find_any_display(handle);

    if (!display)
        return EGL_FALSE;
    if (!display->initialized) {
        if (!display->connection_users++ && display->platform->connect && !display->platform->connect(display)) {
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
    struct egl_display *display = find_any_display(handle);

    if (display && display->initialized) {
        while (display->objects)
            egl_unlist(display->objects);
        display->initialized = false;
        egl_drop_connection(display);
    }
    return display != NULL;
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
    case EGL_EXTENSIONS:
        return "EGL_ANDROID_native_fence_sync EGL_EXT_buffer_age EGL_EXT_create_context_robustness "
               "EGL_EXT_image_dma_buf_import EGL_EXT_image_dma_buf_import_modifiers EGL_KHR_context_flush_control "
               "EGL_KHR_create_context EGL_KHR_fence_sync EGL_KHR_get_all_proc_addresses EGL_KHR_gl_colorspace "
               "EGL_KHR_gl_renderbuffer_image EGL_KHR_gl_texture_2D_image EGL_KHR_gl_texture_3D_image "
               "EGL_KHR_gl_texture_cubemap_image EGL_KHR_image_base EGL_KHR_no_config_context "
               "EGL_KHR_surfaceless_context EGL_KHR_wait_sync EGL_MESA_configless_context";
    default: return egl_fail(EGL_BAD_PARAMETER);
    }
}

EGLBoolean
egl_QueryDevicesEXT(EGLint room, EGLDeviceEXT *devices, EGLint *count)
{
    EGL_LOCKED;

    if (!count || (devices && room < 1))
        return egl_result(EGL_BAD_PARAMETER);
    *count = open_device() != NULL;
    if (devices && device)
        devices[0] = device;
    return EGL_TRUE;
}

const char *
egl_QueryDeviceStringEXT(EGLDeviceEXT handle, EGLint name)
{
    EGL_LOCKED;

    if (!handle || handle != device)
        return egl_fail(EGL_BAD_DEVICE_EXT);
    return name == EGL_EXTENSIONS ? "" : egl_fail(EGL_BAD_PARAMETER);
}

EGLBoolean
egl_QueryDeviceAttribEXT(EGLDeviceEXT handle, EGLint name, EGLAttrib *value)
{
    EGL_LOCKED;

    return egl_result(handle && handle == device ? EGL_BAD_ATTRIBUTE : EGL_BAD_DEVICE_EXT);
}

EGLBoolean
egl_QueryDisplayAttribEXT(EGLDisplay handle, EGLint name, EGLAttrib *value)
{
    EGL_LOCKED;

    if (!egl_find_display(handle))
        return EGL_FALSE;
    if (name != EGL_DEVICE_EXT || !value)
        return egl_result(value ? EGL_BAD_ATTRIBUTE : EGL_BAD_PARAMETER);
    *value = (EGLAttrib)device;
    return EGL_TRUE;
}
