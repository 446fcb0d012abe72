/* Contexts, and making them current. */
#include <stdlib.h>

#include "gl/legacy/legacy.h"
#include "loader/device.h"
#include "loader/glx/glx.h"

__thread GLXContext glx_current;

struct request {
    struct gl_context_desc desc;
    int profile, render_type, screen;
};

static bool
read_attribute(struct request *request, int name, int value)
{
    struct gl_context_desc *desc = &request->desc;

    switch (name) {
    case GLX_CONTEXT_MAJOR_VERSION_ARB: desc->major = value; return true;
    case GLX_CONTEXT_MINOR_VERSION_ARB: desc->minor = value; return true;
    case GLX_CONTEXT_PROFILE_MASK_ARB: request->profile = value; return true;
    case GLX_CONTEXT_OPENGL_NO_ERROR_ARB: desc->no_error = value; return true;
    case GLX_RENDER_TYPE: request->render_type = value; return true;
    case GLX_SCREEN: request->screen = value; return true;
    case GLX_CONTEXT_FLAGS_ARB:
        desc->debug = value & GLX_CONTEXT_DEBUG_BIT_ARB;
        desc->forward_compatible = value & GLX_CONTEXT_FORWARD_COMPATIBLE_BIT_ARB;
        desc->robust_access = value & GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB;
        return (unsigned)value < 2 * GLX_CONTEXT_ROBUST_ACCESS_BIT_ARB;
    case GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB:
        desc->lose_on_reset = value == GLX_LOSE_CONTEXT_ON_RESET_ARB;
        return desc->lose_on_reset || value == GLX_NO_RESET_NOTIFICATION_ARB;
    case GLX_CONTEXT_RELEASE_BEHAVIOR_ARB:
        desc->keep_work_on_release = value == GLX_CONTEXT_RELEASE_BEHAVIOR_NONE_ARB;
        return desc->keep_work_on_release || value == GLX_CONTEXT_RELEASE_BEHAVIOR_FLUSH_ARB;
    default: return false;
    }
}

static int
choose_api(struct request *request)
{
    struct gl_context_desc *desc = &request->desc;
    bool has_profiles = desc->major > 3 || (desc->major == 3 && desc->minor >= 2);

    switch (request->profile) {
    case GLX_CONTEXT_CORE_PROFILE_BIT_ARB: desc->api = has_profiles ? GL_API_CORE : GL_API_COMPAT; break;
    case GLX_CONTEXT_COMPATIBILITY_PROFILE_BIT_ARB: desc->api = GL_API_COMPAT; break;
    case GLX_CONTEXT_ES_PROFILE_BIT_EXT: desc->api = GL_API_ES; break;
    default: return GLX_ERROR(BadProfileARB);
    }
    if (request->render_type != GLX_RGBA_TYPE)
        return request->render_type == GLX_COLOR_INDEX_TYPE ? BadMatch : BadValue;
    return loader_no_error_is_allowed(desc) ? Success : BadMatch;
}

/* GLX_ARB_create_context tells a version that never was from one that the driver lacks. */
static int
error_for(enum gl_create_error why, const struct gl_context_desc *desc)
{
    static const uint8_t minors[] = { [1] = 6, 2, 4, 7 };

    if (why != GL_CREATE_BAD_VERSION)
        return why == GL_CREATE_NO_MEMORY ? BadAlloc : BadMatch;
    if (desc->api == GL_API_ES)
        return GLX_ERROR(BadProfileARB);
    return desc->major < ARRAY_SIZE(minors) && desc->minor < minors[desc->major] ? GLX_ERROR(BadFBConfig) : BadMatch;
}

static int
build_context(GLXContext context, struct request *request, GLXContext share)
{
    enum gl_create_error why;

    if (share && glx_glvnd->vendorFromContext(share) != glx_vendor)
        return GLX_ERROR(BadContext);
    request->desc.share = share ? share->gl : NULL;
    request->desc.notice_viewport = swap_chain_notice_viewport;

    int error = choose_api(request);
    if (error || (context->gl = gl_context_create(device_screen(), &request->desc, &why)))
        return error;
    return error_for(why, &request->desc);
}

static void
free_context(GLXContext context)
{
    if (context && context->gl)
        gl_context_destroy(context->gl);
    free(context);
}

static GLXContext
create_context(Display *display, GLXFBConfig config, GLXContext share, const int *list, int opcode)
{
    struct request request = { { .major = 1 }, GLX_CONTEXT_CORE_PROFILE_BIT_ARB, .render_type = GLX_RGBA_TYPE };
    GLXContext context = calloc(1, sizeof *context);
    int error = context ? Success : BadAlloc;

    for (; list && list[0] != None && !error; list += 2)
        error = read_attribute(&request, list[0], list[1])               ? Success
                : list[0] == GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB ? BadMatch
                                                                         : BadValue;
    if (!error && config && glx_glvnd->vendorFromFBConfig(display, config) != glx_vendor)
        error = GLX_ERROR(BadFBConfig);
    if (!error)
        error = build_context(context, &request, share);
    if (!error && glx_glvnd->addVendorContextMapping(display, context, glx_vendor))
        error = BadAlloc;
    if (error) {
        free_context(context);
        glx_error(display, opcode, error, None);
        return NULL;
    }
    context->screen = config ? config->screen->number : request.screen;
    context->config_id = config ? config->id : 0;
    context->visual = config ? config->visual : 0;
    return context;
}

GLXContext
glx_CreateContextAttribsARB(Display *display, GLXFBConfig config, GLXContext share, Bool direct, const int *list)
{
    return create_context(display, config, share, list, X_GLXCreateContextAttribsARB);
}

GLXContext
glx_CreateNewContext(Display *display, GLXFBConfig config, int render_type, GLXContext share, Bool direct)
{
    return create_context(display, config, share, (int[]){ GLX_RENDER_TYPE, render_type, None }, X_GLXCreateNewContext);
}

GLXContext
glx_CreateContext(Display *display, XVisualInfo *visual, GLXContext share, Bool direct)
{
    GLXFBConfig config = glx_config_of_visual(display, visual->screen, visual->visualid);

    if (config)
        return create_context(display, config, share, NULL, X_GLXCreateContext);
    glx_error(display, X_GLXCreateContext, BadValue, visual->visualid);
    return NULL;
}

void
glx_DestroyContext(Display *display, GLXContext context)
{
    GLX_LOCKED;

    if (context && context->is_current)
        context->is_destroyed = true;
    else
        free_context(context);
    glx_drop_dead_windows(display);
}

void
glx_CopyContext(Display *display, GLXContext from, GLXContext to, unsigned long groups)
{
    bool is_ours = to && glx_glvnd->vendorFromContext(to) == glx_vendor;
    GLX_LOCKED;
    int error = !is_ours                                                             ? GLX_ERROR(BadContext)
                : to->is_current || (from->is_current && from != glx_current)        ? BadAccess
                : to->screen != from->screen || !to->gl->legacy || !from->gl->legacy ? BadMatch
                : !gl_copy_attribs(to->gl, from->gl, groups)                         ? BadAlloc
                                                                                     : Success;

    if (error)
        glx_error(display, X_GLXCopyContext, error, None);
}

Bool
glx_IsDirect(Display *display, GLXContext context)
{
    return True;
}

int
glx_QueryContext(Display *display, GLXContext context, int name, int *value)
{
    switch (name) {
    case GLX_FBCONFIG_ID: *value = context->config_id; return Success;
    case GLX_RENDER_TYPE: *value = GLX_RGBA_TYPE; return Success;
    case GLX_SCREEN: *value = context->screen; return Success;
    case GLX_VISUAL_ID_EXT: *value = context->visual; return Success;
    default: return GLX_BAD_ATTRIBUTE;
    }
}

/* --- The current context --- */

static int
switch_to(Display *display, GLXContext context, const struct glx_drawable *draw, const struct glx_drawable *read)
{
    GLXContext old = glx_current;
    enum chain_status status =
        swap_chain_make_current(context ? context->gl : NULL, draw ? draw->chain : NULL, read ? read->chain : NULL);

    if (status)
        return status == CHAIN_GONE ? GLX_ERROR(BadWindow) : BadAlloc;
    if (old)
        old->is_current = false;
    if (old && old != context && old->is_destroyed)
        free_context(old);
    if ((glx_current = context)) {
        context->is_current = true;
        context->display = display;
    }
    return Success;
}

static Bool
make_current(Display *display, GLXDrawable draw_id, GLXDrawable read_id, GLXContext context, int request)
{
    GLX_LOCKED;
    struct glx_drawable *draw = NULL, *read = NULL;

    if (context && context->is_current && context != glx_current)
        return glx_error(display, request, BadAccess, None);
    if (!draw_id != !read_id)
        return glx_error(display, request, BadMatch, None);
    if (draw_id && (!(draw = glx_find_drawable(display, draw_id, context->config_id, request)) ||
                    !(read = glx_find_drawable(display, read_id, context->config_id, request))))
        return False;

    int error = switch_to(display, context, draw, read);
    if (error)
        return glx_error(display, request, error, draw_id);

    /* A toolkit may keep one context for any number of short-lived windows. */
    if (draw && !draw->was_current)
        glx_drop_dead_windows(display);
    if (draw)
        draw->was_current = read->was_current = true;
    return True;
}

Bool
glx_MakeContextCurrent(Display *display, GLXDrawable draw, GLXDrawable read, GLXContext context)
{
    return make_current(display, draw, read, context, X_GLXMakeContextCurrent);
}

Bool
glx_MakeCurrent(Display *display, GLXDrawable drawable, GLXContext context)
{
    return make_current(display, drawable, drawable, context, X_GLXMakeCurrent);
}

void
glx_WaitGL(void)
{
    gl_find_entry("glFinish")();
}

void
glx_WaitX(void)
{
    struct swap_chain *chain = swap_chain_of_context(glx_current->gl);

    if (!chain)
        return;
    gl_context_flush(glx_current->gl, NULL);
    swap_chain_measure(chain);
    swap_chain_expire_front(chain);
}
