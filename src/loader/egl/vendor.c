/* The handshake with libglvnd, and the dispatch of extension functions to whichever vendor owns a display. */
#include "loader/device.h"
#include "loader/doors/doors.h"
#include "loader/egl/egl.h"

/* libglvnd's header would bring the system's GL types, which gl/api.h has already declared. */
#define __gl_h_
#include <glvnd/libeglabi.h>

static const __EGLapiExports *glvnd;

enum {
#define X(result, name, parameters, arguments, owner, implementation) INDEX_##name,
    EGL_EXTENSION_FUNCTIONS(X)
#undef X
        EXTENSION_FUNCTION_COUNT
};

static int dispatch_indices[EXTENSION_FUNCTION_COUNT];

static __eglMustCastToProperFunctionPointerType
fetch(__EGLvendorInfo *vendor, unsigned index, EGLint error)
{
    __eglMustCastToProperFunctionPointerType function =
        vendor ? glvnd->fetchDispatchEntry(vendor, dispatch_indices[index]) : NULL;

    if (function)
        glvnd->setLastVendor(vendor);
    else
        glvnd->setEGLError(error);
    return function;
}

enum { BAD_Display = EGL_BAD_DISPLAY, BAD_Device = EGL_BAD_DEVICE_EXT };

#define X(result, name, parameters, arguments, owner, implementation)                                 \
    static result dispatch_##name parameters                                                          \
    {                                                                                                 \
        glvnd->threadInit();                                                                          \
        result(*function) parameters =                                                                \
            (result(*) parameters)fetch(glvnd->getVendorFrom##owner(a), INDEX_##name, BAD_##owner);   \
        return function ? function arguments                                                          \
                        : (result)(INDEX_##name == INDEX_DupNativeFenceFDANDROID ? (intptr_t)-1 : 0); \
    }
EGL_EXTENSION_FUNCTIONS(X)
#undef X

/* Every call first notes its name, which an error is told with. */
#define ENTRY(result, name, parameters, arguments, implementation) \
    static result enter_##name parameters                          \
    {                                                              \
        egl_thread.command = "egl" #name;                          \
        egl_thread.object_label = NULL;                            \
        return egl_##implementation arguments;                     \
    }
#define X(result, name, parameters, arguments, owner, implementation) \
    ENTRY(result, name, parameters, arguments, implementation)
EGL_EXTENSION_FUNCTIONS(X)
#undef X
#define X(result, name, parameters, arguments) ENTRY(result, name, parameters, arguments, name)
EGL_CORE_FUNCTIONS(X)
#undef X
ENTRY(EGLDisplay, GetPlatformDisplay, (EGLenum a, void *b, const EGLAttrib *c), (a, b, c), GetPlatformDisplay)

/* Extension functions come first, so that a row's number is its index above. */
static const struct function {
    const char *name;
    void *implementation, *dispatch;
} functions[] = {
#define X(result, name, ...) { "egl" #name, enter_##name, dispatch_##name },
    EGL_EXTENSION_FUNCTIONS(X)
#undef X
#define X(result, name, ...) { "egl" #name, enter_##name },
        EGL_CORE_FUNCTIONS(X)
#undef X
};

static const struct function *
find_function(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
        if (!strcmp(functions[i].name, name))
            return &functions[i];
    }
    return NULL;
}

static void *
get_proc_address(const char *name)
{
    if (name[0] == 'g')
        return gl_find_entry(name);
    const struct function *function = find_function(name);
    return function ? function->implementation : NULL;
}

static void *
get_dispatch_address(const char *name)
{
    const struct function *function = find_function(name);

    return function ? function->dispatch : NULL;
}

static void
set_dispatch_index(const char *name, int index)
{
    const struct function *function = find_function(name);

    if (function && function->dispatch)
        dispatch_indices[function - functions] = index;
}

static EGLBoolean
supports_api(EGLenum api)
{
    return api == EGL_OPENGL_API || api == EGL_OPENGL_ES_API;
}

static const char *
get_vendor_string(int name)
{
    return name != __EGL_VENDOR_STRING_PLATFORM_EXTENSIONS
               ? NULL
               : "EGL_EXT_platform_device EGL_EXT_platform_wayland EGL_EXT_platform_x11 EGL_EXT_platform_xcb "
                 "EGL_KHR_platform_gbm EGL_KHR_platform_wayland EGL_KHR_platform_x11 EGL_MESA_platform_gbm "
                 "EGL_MESA_platform_surfaceless";
}

EGLenum
egl_bound_api(void)
{
    return glvnd->getCurrentApi();
}

EGLBoolean
egl_BindAPI(EGLenum api)
{
    return egl_result(supports_api(api) ? EGL_SUCCESS : EGL_BAD_PARAMETER);
}

bool
ivy_egl_door(uint32_t version, const void *exports, void *vendor, void *table)
{
    __EGLapiImports *imports = table;

    if (EGL_VENDOR_ABI_GET_MAJOR_VERSION(version) != EGL_VENDOR_ABI_MAJOR_VERSION || !device_is_wanted())
        return false;
    glvnd = exports;
    imports->getPlatformDisplay = enter_GetPlatformDisplay;
    imports->getSupportsAPI = supports_api;
    imports->getVendorString = get_vendor_string;
    imports->getProcAddress = get_proc_address;
    imports->getDispatchAddress = get_dispatch_address;
    imports->setDispatchIndex = set_dispatch_index;
    return true;
}
