/* The screen, and the counting of references that every object shares. */
#pragma once

#include "ivy/pipe.h"
#include "winsys/winsys.h"

/* The first member of every counted object. */
struct object {
    atomic_uint references;
    void (*finish)(void *object); /* lets go of what it holds; may be NULL */
};

struct ivy_screen {
    struct winsys winsys;
    struct ivy_screen_info info;

    /* Steps when any resource changes its memory or its compression, so that every context looks at its bindings.
     * The low half counts buffers, and the high half textures. */
    _Atomic uint64_t storage_epoch;

    atomic_uint last_context_id;
    pthread_mutex_t storage_lock; /* held while a resource is resolved, moves, or meets another context */

    atomic_uint last_id;  /* of kernels and rasterizer states, which outlasts their addresses */
    pthread_mutex_t lock; /* over rect_shaders */
    struct rect_shader *rect_shaders;
};

/* Zeroed, with one reference. */
void *object_create(size_t size, void (*finish)(void *object));

/* Points a counted pointer at another object, or at NULL. */
#define ASSIGN(pointer, object) \
    do {                        \
        void *old_ = (pointer); \
        (pointer) = (object);   \
        ivy_retain(pointer);    \
        ivy_release(old_);      \
    } while (0)
