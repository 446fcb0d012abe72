/* The one EGLDevice, which is the screen's address, and what a display says about its driver. */
#include <stdlib.h>
#include <xf86drm.h>

#include "loader/device.h"
#include "loader/egl/egl.h"
#include "util/options.h"

EGLBoolean
egl_QueryDevicesEXT(EGLint room, EGLDeviceEXT *devices, EGLint *count)
{
    if (!count || (devices && room < 1))
        return egl_result(EGL_BAD_PARAMETER);
    *count = 1;
    if (devices)
        devices[0] = device_screen();
    return egl_result(EGL_SUCCESS);
}

const char *
egl_QueryDeviceStringEXT(EGLDeviceEXT device, EGLint name)
{
    if (!egl_result(device == device_screen() ? EGL_SUCCESS : EGL_BAD_DEVICE_EXT))
        return NULL;
    switch (name) {
    case EGL_EXTENSIONS: return "EGL_EXT_device_drm EGL_EXT_device_drm_render_node EGL_EXT_device_query_name";
    case EGL_DRM_DEVICE_FILE_EXT: return device_node_path(DRM_NODE_PRIMARY);
    case EGL_DRM_RENDER_NODE_FILE_EXT: return device_node_path(DRM_NODE_RENDER);
    case EGL_VENDOR: return "Intel";
    case EGL_RENDERER_EXT: return ivy_screen_info(device)->name;
    default: return egl_fail(EGL_BAD_PARAMETER);
    }
}

EGLBoolean
egl_QueryDeviceAttribEXT(EGLDeviceEXT device, EGLint name, EGLAttrib *value)
{
    return egl_result(device == device_screen() ? EGL_BAD_ATTRIBUTE : EGL_BAD_DEVICE_EXT);
}

EGLBoolean
egl_QueryDisplayAttribEXT(EGLDisplay display, EGLint name, EGLAttrib *value)
{
    EGL_LOCKED;

    if (!egl_find_display(display))
        return EGL_FALSE;
    if (name != EGL_DEVICE_EXT || !value)
        return egl_result(value ? EGL_BAD_ATTRIBUTE : EGL_BAD_PARAMETER);
    *value = (EGLAttrib)device_screen();
    return EGL_TRUE;
}

const char *
egl_GetDisplayDriverName(EGLDisplay display)
{
    EGL_LOCKED;

    return egl_find_display(display) ? "ivy" : NULL;
}

/* The drirc options, as EGL_MESA_query_driver's document type has them. */
char *
egl_GetDisplayDriverConfig(EGLDisplay display)
{
#define TYPE_bool "bool"
#define TYPE_int "int"
#define TYPE_option_text "string"
#define DEFAULT_bool(value) "\"" value "\""
#define DEFAULT_int(value) "\"" value "\""
#define DEFAULT_option_text(value) value
#define X(type, name, initial)                       \
    "<option name=\"" #name "\" type=\"" TYPE_##type \
        "\" default=" DEFAULT_##type(#initial) ">"   \
                                               "<description lang=\"en\" text=\"" #name "\"/></option>\n"
    static const char description[] = "<?xml version=\"1.0\" standalone=\"yes\"?>\n<driinfo><section>\n"
                                      "<description lang=\"en\" text=\"Application workarounds\"/>\n" SHADER_OPTIONS(X)
                                          CONTEXT_OPTIONS(X) "</section></driinfo>\n";
#undef X
    EGL_LOCKED;
    char *copy = egl_find_display(display) ? strdup(description) : NULL;

    return copy || egl_thread.error != EGL_SUCCESS ? copy : egl_fail(EGL_BAD_ALLOC);
}
