/* EGL 1.5 as a libglvnd vendor: the objects behind its handles, and what a window system supplies.
 *
 * The implementation of eglName is egl_Name. One lock covers every call but its waits.
 */
#pragma once

#include "loader/wsi/swap_chain.h"

#define EGL_NO_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "loader/egl/functions.h"

enum egl_kind { EGL_KIND_CONTEXT, EGL_KIND_SURFACE, EGL_KIND_IMAGE, EGL_KIND_SYNC };

/* A handle is the address of one of these. The display's tree holds a reference, and so does each use. */
struct egl_object {
    struct egl_display *display;
    enum egl_kind kind;
    unsigned references;
    void (*destroy)(struct egl_object *object);
    EGLLabelKHR label;
};

struct egl_config {
    struct loader_config linear, srgb; /* `srgb.srgb` is false if there is none */
    EGLint id, surface_types, visual_id, visual_type, max_swap_interval;
};

struct egl_surface {
    struct egl_object object;
    struct swap_chain *chain;
    const struct egl_config *egl_config;
    struct loader_config config;
    EGLint type, pbuffer_width, pbuffer_height;
    EGLint texture_format, texture_target, mipmap_level, largest, mipmap_texture;
    bool opaque, bound_to_texture, in_use;
};

static inline EGLint
egl_render_buffer(const struct egl_surface *surface)
{
    return surface->type == EGL_PIXMAP_BIT ? EGL_SINGLE_BUFFER : EGL_BACK_BUFFER;
}

struct egl_context {
    struct egl_object object;
    struct gl_context *gl;
    const struct egl_config *config; /* may be NULL */
    EGLenum api;
    EGLint major;
    bool in_use;
    struct egl_surface *draw, *read;
};

/* The hooks that a platform has no need of are NULL. */
struct egl_platform {
    EGLenum name;
    EGLint attribute; /* the one that eglGetPlatformDisplay takes, or 0 */
    void *(*connect)(const struct egl_display *display);
    void (*disconnect)(void *connection);

    /* Gives how many kinds of window can show the configuration. */
    unsigned (*list_visuals)(void *connection, const struct loader_config *config, EGLint visuals[2]);
    enum chain_status (*create_chain)(struct egl_surface *surface, enum chain_kind kind, void *native);
};

/* These give NULL if there is none. */
const struct egl_platform *egl_find_platform(EGLenum name);
struct x11_screen *egl_x11_screen(const struct egl_display *display);

enum { EGL_CONFIG_LIMIT = 64 };

struct egl_display {
    struct egl_display *next;
    const struct egl_platform *platform;
    void *native;
    EGLAttrib detail; /* the value of the platform's attribute, or -1 */
    void *connection; /* the platform's own; kept until the last surface has gone */
    unsigned connection_users;
    bool initialized;
    EGLLabelKHR label;
    struct egl_compositor *compositor;
    void *objects; /* a tree of search.h's */
    unsigned config_count;
    struct egl_config configs[EGL_CONFIG_LIMIT];
};

struct egl_thread {
    EGLint error;
    struct egl_context *context;

    /* For EGL_KHR_debug: the call in progress, and what it is about. */
    const char *command;
    EGLLabelKHR label, object_label;
};

extern __thread struct egl_thread egl_thread;

/* Records the error, and gives whether it is EGL_SUCCESS. */
EGLBoolean egl_result(EGLint error);

static inline void *
egl_fail(EGLint error)
{
    egl_result(error);
    return NULL;
}

/* Holds the lock to the end of the block, and clears the thread's error. */
#define EGL_LOCKED UNUSED int held_ __attribute__((cleanup(egl_unlock))) = egl_lock()
int egl_lock(void);
void egl_unlock(const int *held);

/* NULL if it is not one of the display's. */
struct egl_object *egl_listed_object(struct egl_display *display, void *handle);

/* These give NULL after recording the error. */
struct egl_display *egl_find_any_display(EGLDisplay handle);
struct egl_display *egl_find_display(EGLDisplay handle); /* it must be initialized */
void *egl_find_object(EGLDisplay display, void *handle, enum egl_kind kind);
const struct egl_config *egl_find_config(struct egl_display *display, EGLConfig handle);

/* A zeroed object in the display's tree. */
void *egl_create_object(struct egl_display *display, size_t size, enum egl_kind kind,
                        void (*destroy)(struct egl_object *));
EGLBoolean egl_destroy_object(EGLDisplay display, void *handle, enum egl_kind kind);
void egl_unlist(struct egl_object *object);
void egl_release(void *object); /* accepts NULL */
void egl_drop_connection(struct egl_display *display);

void egl_make_configs(struct egl_display *display);
bool egl_find_image(struct gl_context *ctx, void *handle, struct gl_egl_image *out);

void egl_unbind_compositor(struct egl_display *display);

/* NULL unless the buffer came through wl_drm. */
const struct image *egl_wayland_buffer_image(struct wl_resource *buffer);

/* The API that the thread has bound, which libglvnd keeps. */
EGLenum egl_bound_api(void);

/* Attribute lists come as EGLint or EGLAttrib. */
struct egl_attributes {
    const EGLint *ints;
    const EGLAttrib *wide;
};

static inline bool
egl_next_attribute(struct egl_attributes *list, EGLAttrib *name, EGLAttrib *value)
{
    *name = list->ints ? *list->ints++ : list->wide ? *list->wide++ : EGL_NONE;
    if (*name == EGL_NONE)
        return false;
    *value = list->ints ? *list->ints++ : *list->wide++;
    return true;
}
