/* Contexts, and making them current. */
#include <stdlib.h>

#include "loader/device.h"
#include "loader/egl/egl.h"

static void
destroy_context(struct egl_object *object)
{
    struct egl_context *context = (struct egl_context *)object;

    if (context->gl)
        gl_context_destroy(context->gl);
    free(context);
}

static bool
read_attribute(struct gl_context_desc *desc, EGLint *profile, EGLint name, EGLint value)
{
    switch (name) {
    case EGL_CONTEXT_MAJOR_VERSION: desc->major = value; return true;
    case EGL_CONTEXT_MINOR_VERSION: desc->minor = value; return true;
    case EGL_CONTEXT_OPENGL_PROFILE_MASK: *profile = value; return desc->api != GL_API_ES;
    case EGL_CONTEXT_OPENGL_DEBUG: desc->debug = value; return true;
    case EGL_CONTEXT_OPENGL_NO_ERROR_KHR: desc->no_error = value; return true;
    case EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE: desc->forward_compatible = value; return desc->api != GL_API_ES;
    case EGL_CONTEXT_OPENGL_ROBUST_ACCESS:
    case EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT: desc->robust_access = value; return true;
    case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY:
    case EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT:
        desc->lose_on_reset = value == EGL_LOSE_CONTEXT_ON_RESET;
        return desc->lose_on_reset || value == EGL_NO_RESET_NOTIFICATION;
    case EGL_CONTEXT_RELEASE_BEHAVIOR_KHR:
        desc->keep_work_on_release = value == EGL_CONTEXT_RELEASE_BEHAVIOR_NONE_KHR;
        return desc->keep_work_on_release || value == EGL_CONTEXT_RELEASE_BEHAVIOR_FLUSH_KHR;
    case EGL_CONTEXT_FLAGS_KHR:
        desc->debug |= (value & EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR) != 0;
        desc->forward_compatible |= (value & EGL_CONTEXT_OPENGL_FORWARD_COMPATIBLE_BIT_KHR) != 0;
        desc->robust_access |= (value & EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR) != 0;
        return (unsigned)value < 2 * (desc->api == GL_API_ES ? EGL_CONTEXT_OPENGL_DEBUG_BIT_KHR
                                                             : EGL_CONTEXT_OPENGL_ROBUST_ACCESS_BIT_KHR);
    default: return false;
    }
}

static EGLint
describe(struct gl_context_desc *desc, const EGLint *attributes)
{
    EGLint profile = EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;

    *desc = (struct gl_context_desc){ egl_bound_api() == EGL_OPENGL_API ? GL_API_COMPAT : GL_API_ES, 1 };
    for (; attributes && attributes[0] != EGL_NONE; attributes += 2) {
        if (!read_attribute(desc, &profile, attributes[0], attributes[1]))
            return EGL_BAD_ATTRIBUTE;
    }
    if (desc->api == GL_API_ES || desc->major * 10 + desc->minor < 32)
        return EGL_SUCCESS;
    if (profile == EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT)
        desc->api = GL_API_CORE;
    return desc->api == GL_API_CORE || profile == EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT ? EGL_SUCCESS
                                                                                               : EGL_BAD_MATCH;
}

EGLContext
egl_CreateContext(EGLDisplay handle, EGLConfig config, EGLContext share, const EGLint *attributes)
{
    EGL_LOCKED;
    struct egl_display *display = egl_find_display(handle);
    struct egl_context *context;
    struct gl_context_desc desc;
    enum gl_create_error why = GL_CREATE_BAD_FLAG;

    if (!display || (config && !egl_find_config(display, config)) ||
        (share && !egl_find_object(handle, share, EGL_KIND_CONTEXT)) || !egl_result(describe(&desc, attributes)) ||
        !(context = egl_create_object(display, sizeof *context, EGL_KIND_CONTEXT, destroy_context)))
        return EGL_NO_CONTEXT;
    desc.share = share ? ((struct egl_context *)share)->gl : NULL;
    desc.loader = display;
    desc.notice_viewport = swap_chain_notice_viewport;
    if (!loader_no_error_is_allowed(&desc) || !(context->gl = gl_context_create(device_screen(), &desc, &why))) {
        egl_unlist(&context->object);
        return egl_fail(why == GL_CREATE_NO_MEMORY ? EGL_BAD_ALLOC : EGL_BAD_MATCH);
    }
    context->gl->framebuffer.find_egl_image = egl_find_image;
    context->config = config;
    context->api = egl_bound_api();
    context->major = desc.major;
    return context;
}

EGLBoolean
egl_DestroyContext(EGLDisplay display, EGLContext context)
{
    return egl_destroy_object(display, context, EGL_KIND_CONTEXT);
}

static void
mark_in_use(struct egl_context *context, bool in_use)
{
    if (context)
        context->in_use = in_use;
    if (context && context->draw)
        context->draw->in_use = context->read->in_use = in_use;
}

/* The arguments have been checked. */
static EGLint
switch_to(struct egl_context *context, struct egl_surface *draw, struct egl_surface *read)
{
    struct egl_context *old = egl_thread.context;
    void *released[] = { old ? old->draw : NULL, old ? old->read : NULL, old };

    mark_in_use(old, false);
    bool taken = context && (context->in_use || (draw && (draw->in_use || read->in_use)));
    enum chain_status status = taken ? CHAIN_TAKEN
                                     : swap_chain_make_current(context ? context->gl : NULL, draw ? draw->chain : NULL,
                                                               read ? read->chain : NULL);
    if (status) {
        mark_in_use(old, true);
        return taken ? EGL_BAD_ACCESS : status == CHAIN_GONE ? EGL_BAD_NATIVE_WINDOW : EGL_BAD_ALLOC;
    }
    if (old)
        old->draw = old->read = NULL;
    if (context) {
        context->object.references++;
        context->draw = draw;
        context->read = read;
    }
    if (draw) {
        draw->object.references++;
        read->object.references++;
    }
    mark_in_use(egl_thread.context = context, true);
    for (size_t i = 0; i < ARRAY_SIZE(released); i++)
        egl_release(released[i]);
    return EGL_SUCCESS;
}

EGLBoolean
egl_MakeCurrent(EGLDisplay display, EGLSurface draw, EGLSurface read, EGLContext context)
{
    EGL_LOCKED;

    if (!context)
        return egl_result(draw || read ? EGL_BAD_MATCH : switch_to(NULL, NULL, NULL));
    if (!egl_find_object(display, context, EGL_KIND_CONTEXT) ||
        (draw && !egl_find_object(display, draw, EGL_KIND_SURFACE)) ||
        (read && !egl_find_object(display, read, EGL_KIND_SURFACE)))
        return EGL_FALSE;
    return egl_result(!draw != !read ? EGL_BAD_MATCH : switch_to(context, draw, read));
}

EGLBoolean
egl_ReleaseThread(void)
{
    return egl_MakeCurrent(EGL_NO_DISPLAY, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

EGLBoolean
egl_QueryContext(EGLDisplay display, EGLContext handle, EGLint name, EGLint *value)
{
    EGL_LOCKED;
    const struct egl_context *context = egl_find_object(display, handle, EGL_KIND_CONTEXT);

    if (!context || !value)
        return context && egl_result(EGL_BAD_PARAMETER);
    switch (name) {
    case EGL_CONFIG_ID: *value = context->config ? context->config->id : 0; return EGL_TRUE;
    case EGL_CONTEXT_CLIENT_TYPE: *value = context->api; return EGL_TRUE;
    case EGL_CONTEXT_CLIENT_VERSION: *value = context->major; return EGL_TRUE;
    case EGL_RENDER_BUFFER: *value = context->draw ? egl_render_buffer(context->draw) : EGL_NONE; return EGL_TRUE;
    default: return egl_result(EGL_BAD_ATTRIBUTE);
    }
}

EGLBoolean
egl_WaitClient(void)
{
    if (egl_thread.context)
        gl_find_entry("glFinish")();
    return egl_result(EGL_SUCCESS);
}

EGLBoolean
egl_WaitGL(void)
{
    return egl_WaitClient();
}

/* The window system draws only to pixmaps, whose pixels the next draw fetches again. */
EGLBoolean
egl_WaitNative(EGLint engine)
{
    struct egl_context *context = egl_thread.context;

    if (context && context->draw && context->draw->type == EGL_PIXMAP_BIT) {
        gl_context_flush(context->gl, NULL);
        swap_chain_expire_front(context->draw->chain);
    }
    return egl_result(engine == EGL_CORE_NATIVE_ENGINE ? EGL_SUCCESS : EGL_BAD_PARAMETER);
}
