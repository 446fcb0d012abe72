/* The lock, and the lives of the objects on a display. */
#include <search.h>
#include <stdlib.h>

#include "loader/egl/egl.h"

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

static int
compare_addresses(const void *a, const void *b)
{
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

void *
egl_create_object(struct egl_display *display, size_t size, enum egl_kind kind, void (*destroy)(struct egl_object *))
{
    struct egl_object *object = calloc(1, size);

    if (!object || !tsearch(object, &display->objects, compare_addresses)) {
        free(object);
        return egl_fail(EGL_BAD_ALLOC);
    }
    *object = (struct egl_object){ display, kind, 1, destroy };
    return object;
}

struct egl_object *
egl_listed_object(struct egl_display *display, void *handle)
{
    return tfind(handle, &display->objects, compare_addresses) ? handle : NULL;
}

void *
egl_find_object(EGLDisplay display_handle, void *handle, enum egl_kind kind)
{
    static const EGLint errors[] = { EGL_BAD_CONTEXT, EGL_BAD_SURFACE, EGL_BAD_PARAMETER, EGL_BAD_PARAMETER };
    struct egl_display *display = egl_find_display(display_handle);

    if (!display)
        return NULL;

    struct egl_object *object = egl_listed_object(display, handle);
    if (!object || object->kind != kind)
        return egl_fail(errors[kind]);
    egl_thread.object_label = object->label;
    return object;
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
    tdelete(object, &object->display->objects, compare_addresses);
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
