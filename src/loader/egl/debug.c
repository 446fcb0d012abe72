/* The thread's error, and EGL_KHR_debug, which tells it to the application. libglvnd checks the arguments, answers the
 * queries, and passes the callback on to every vendor. */
#include "loader/egl/egl.h"
#include "util/debug.h"

static _Atomic(EGLDEBUGPROCKHR) callback;
static atomic_bool reports_errors = true, reports_exhaustion = true;

EGLint
egl_DebugMessageControlKHR(EGLDEBUGPROCKHR wanted, const EGLAttrib *attributes)
{
    struct egl_attributes list = { .wide = attributes };

    callback = wanted;
    if (!wanted)
        reports_errors = reports_exhaustion = true;
    for (EGLAttrib name, value; wanted && egl_next_attribute(&list, &name, &value);) {
        if (name == EGL_DEBUG_MSG_ERROR_KHR)
            reports_errors = value;
        else if (name == EGL_DEBUG_MSG_CRITICAL_KHR)
            reports_exhaustion = value;
    }
    return EGL_SUCCESS;
}

EGLint
egl_LabelObjectKHR(EGLDisplay handle, EGLenum type, EGLObjectKHR object, EGLLabelKHR label)
{
    static const EGLenum types[] = {
        [EGL_KIND_CONTEXT] = EGL_OBJECT_CONTEXT_KHR, EGL_OBJECT_SURFACE_KHR, EGL_OBJECT_IMAGE_KHR, EGL_OBJECT_SYNC_KHR
    };
    EGL_LOCKED;
    struct egl_display *display = type == EGL_OBJECT_THREAD_KHR ? NULL : egl_find_any_display(handle);
    struct egl_object *found = display ? egl_listed_object(display, object) : NULL;

    if (type == EGL_OBJECT_THREAD_KHR)
        egl_thread.label = label;
    else if (display && type == EGL_OBJECT_DISPLAY_KHR && object == handle)
        display->label = label;
    else if (found && types[found->kind] == type)
        found->label = label;
    else if (display)
        egl_result(EGL_BAD_PARAMETER);
    return egl_thread.error;
}

static const char *
meaning_of(EGLint error)
{
#define NAME(error) [(error)-EGL_SUCCESS] = #error
    static const char *const names[] = {
        NAME(EGL_NOT_INITIALIZED), NAME(EGL_BAD_ACCESS),        NAME(EGL_BAD_ALLOC),           NAME(EGL_BAD_ATTRIBUTE),
        NAME(EGL_BAD_CONFIG),      NAME(EGL_BAD_CONTEXT),       NAME(EGL_BAD_CURRENT_SURFACE), NAME(EGL_BAD_DISPLAY),
        NAME(EGL_BAD_MATCH),       NAME(EGL_BAD_NATIVE_PIXMAP), NAME(EGL_BAD_NATIVE_WINDOW),   NAME(EGL_BAD_PARAMETER),
        NAME(EGL_BAD_SURFACE),
    };

    return error == EGL_BAD_DEVICE_EXT ? "EGL_BAD_DEVICE_EXT" : names[error - EGL_SUCCESS];
}

EGLBoolean
egl_result(EGLint error)
{
    EGLDEBUGPROCKHR tell = callback;
    bool critical = error == EGL_BAD_ALLOC;

    if (error != EGL_SUCCESS && debug_enabled(DEBUG_ERRORS))
        debug_printf("ivy: %s: %s\n", egl_thread.command, meaning_of(error));
    if (error != EGL_SUCCESS && tell && (critical ? reports_exhaustion : reports_errors))
        tell(error, egl_thread.command, critical ? EGL_DEBUG_MSG_CRITICAL_KHR : EGL_DEBUG_MSG_ERROR_KHR,
             egl_thread.label, egl_thread.object_label, meaning_of(error));
    egl_thread.error = error;
    return error == EGL_SUCCESS;
}

EGLint
egl_GetError(void)
{
    EGLint error = egl_thread.error;

    egl_thread.error = EGL_SUCCESS;
    return error;
}
