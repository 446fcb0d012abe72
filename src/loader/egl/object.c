/* The lock, the thread's error, and the lives of the objects on a display. */
#include <stdlib.h>

#include "loader/egl/egl.h"
#include "util/debug.h"

__thread struct egl_thread egl_thread = { EGL_SUCCESS };

/* Recursive, since GL looks up an EGLImage from inside some calls. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

int
egl_lock(void)
{
    egl_thread.error = EGL_SUCCESS;
    return pthread_mutex_lock(&lock);
}

void
egl_unlock(const int *held)
{
    pthread_mutex_unlock(&lock);
}

EGLBoolean
egl_result(EGLint error)
{
    if (error != EGL_SUCCESS && debug_enabled(DEBUG_ERRORS))
        debug_printf("ivy: EGL error 0x%x\n", error);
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

void *
egl_create_object(struct egl_display *display, size_t size, enum egl_kind kind, void (*destroy)(struct egl_object *))
{
    struct egl_object *object = calloc(1, size);

    if (!object)
        return egl_fail(EGL_BAD_ALLOC);
    *object = (struct egl_object){ display->objects, display, kind, 1, destroy };
    return display->objects = object;
}

void *
egl_find_object(EGLDisplay display_handle, void *handle, enum egl_kind kind)
{
    static const EGLint errors[] = { EGL_BAD_CONTEXT, EGL_BAD_SURFACE, EGL_BAD_PARAMETER, EGL_BAD_PARAMETER };
    struct egl_display *display = egl_find_display(display_handle);

    if (!display)
        return NULL;
    for (struct egl_object *object = display->objects; object; object = object->next) {
        if (object == handle && object->kind == kind)
            return object;
    }
    return egl_fail(errors[kind]);
}

void
egl_release(void *pointer)
{
    struct egl_object *object = pointer;

    if (object && !--object->references)
        object->destroy(object);
}

void
egl_unlist(struct egl_object *object)
{
    struct egl_object **link = &object->display->objects;

    while (*link != object)
        link = &(*link)->next;
    *link = object->next;
    egl_release(object);
}

EGLBoolean
egl_destroy_object(EGLDisplay display, void *handle, enum egl_kind kind)
{
    EGL_LOCKED;
    struct egl_object *object = egl_find_object(display, handle, kind);

    if (object)
        egl_unlist(object);
    return object != NULL;
}
