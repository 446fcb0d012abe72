/* Contexts, and the table through which libglapi sends them the application's calls. */
#include <stdlib.h>

#include "loader/dri/dri.h"

/* libglapi installs no header. */
unsigned _glapi_get_dispatch_table_size(void);
int _glapi_get_proc_offset(const char *name);
int _glapi_add_dispatch(const char *const *aliases, const char *signature);
void _glapi_set_dispatch(gl_function *table);
void _glapi_set_context(void *context);

/* Static, so that it is there for as long as any thread may call through it. */
static gl_function dispatch[4096];

static void
fill_dispatch(void)
{
    for (size_t i = 0; i < ARRAY_SIZE(dispatch); i++)
        dispatch[i] = (gl_function)gl_unknown_entry;
    /* Where names share a slot, the one without a suffix sorts first and is entered last. */
    for (unsigned i = gl_entry_count; i--;) {
        int offset = _glapi_get_proc_offset(gl_entry_name(i));
        if (offset >= 0 && (size_t)offset < ARRAY_SIZE(dispatch))
            dispatch[offset] = gl_entry_functions[i];
    }
    /* The one offered name that Mesa does not know, and would send nowhere. */
    _glapi_add_dispatch((const char *[]){ "glVertexAttribDivisor", "glVertexAttribDivisorEXT", NULL }, "ii");
}

static bool
find_egl_image(struct gl_context *ctx, void *handle, struct gl_egl_image *out)
{
    __DRIscreen *screen = ((__DRIcontext *)ctx->desc.loader)->screen;
    __DRIimage *image =
        screen->image_lookup ? screen->image_lookup->lookupEGLImage(screen, handle, screen->loader) : NULL;

    return image && image_for_gl(&image->image, ctx, out);
}

static unsigned
read_attribute(struct gl_context_desc *desc, uint32_t attribute, uint32_t value)
{
    switch (attribute) {
    case __DRI_CTX_ATTRIB_MAJOR_VERSION: desc->major = value; break;
    case __DRI_CTX_ATTRIB_MINOR_VERSION: desc->minor = value; break;
    case __DRI_CTX_ATTRIB_FLAGS:
        desc->debug = value & __DRI_CTX_FLAG_DEBUG;
        desc->forward_compatible = value & __DRI_CTX_FLAG_FORWARD_COMPATIBLE;
        desc->robust_access = value & __DRI_CTX_FLAG_ROBUST_BUFFER_ACCESS;
        return value >= __DRI_CTX_FLAG_RESET_ISOLATION ? __DRI_CTX_ERROR_UNKNOWN_FLAG : __DRI_CTX_ERROR_SUCCESS;
    case __DRI_CTX_ATTRIB_RESET_STRATEGY: desc->lose_on_reset = value == __DRI_CTX_RESET_LOSE_CONTEXT; break;
    case __DRI_CTX_ATTRIB_RELEASE_BEHAVIOR:
        desc->keep_work_on_release = value == __DRI_CTX_RELEASE_BEHAVIOR_NONE;
        break;
    case __DRI_CTX_ATTRIB_NO_ERROR: desc->no_error = value; break;
    case __DRI_CTX_ATTRIB_PRIORITY: break; /* a hint; Gen7 cannot preempt */
    default: return __DRI_CTX_ERROR_UNKNOWN_ATTRIBUTE;
    }
    return __DRI_CTX_ERROR_SUCCESS;
}

__DRIcontext *
dri_create_context(__DRIscreen *screen, int api, const __DRIconfig *config, __DRIcontext *share, unsigned count,
                   const uint32_t *attributes, unsigned *error, void *loader)
{
    static const enum gl_api apis[] = {
        [__DRI_API_OPENGL] = GL_API_COMPAT, [__DRI_API_OPENGL_CORE] = GL_API_CORE, [__DRI_API_GLES] = GL_API_ES,
        [__DRI_API_GLES2] = GL_API_ES,      [__DRI_API_GLES3] = GL_API_ES,
    };
    static const unsigned errors[] = {
        [GL_CREATE_NO_MEMORY] = __DRI_CTX_ERROR_NO_MEMORY,
        [GL_CREATE_BAD_VERSION] = __DRI_CTX_ERROR_BAD_VERSION,
        [GL_CREATE_BAD_FLAG] = __DRI_CTX_ERROR_BAD_FLAG,
        [GL_CREATE_BAD_SHARE] = __DRI_CTX_ERROR_BAD_FLAG,
    };
    struct gl_context_desc desc = { (unsigned)api < ARRAY_SIZE(apis) ? apis[api] : 0,
                                    .share = share ? share->gl : NULL };
    enum gl_create_error why = GL_CREATE_NO_MEMORY;

    desc.notice_viewport = screen->copy_loader ? dri_copy_notice_viewport : NULL;
    desc.major = desc.api == GL_API_ES && api != __DRI_API_GLES ? 2 : 1;
    *error = desc.api && screen->pipe ? __DRI_CTX_ERROR_SUCCESS : __DRI_CTX_ERROR_BAD_API;
    for (unsigned i = 0; i < count && !*error; i++)
        *error = read_attribute(&desc, attributes[2 * i], attributes[2 * i + 1]);
    if (*error)
        return NULL;

    __DRIcontext *context = desc.loader = malloc(sizeof *context);
    if (!context || !(context->gl = gl_context_create(screen->pipe, &desc, &why))) {
        free(context);
        *error = errors[why];
        return NULL;
    }
    context->screen = screen;
    context->gl->framebuffer.find_egl_image = find_egl_image;

    /* Not later: on the way to binding a context, libglvnd adds names that libglapi then searches one by one. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_dispatch);
    return context;
}

void
dri_destroy_context(__DRIcontext *context)
{
    if (!context)
        return;
    dri_unbind_context(context);
    gl_context_destroy(context->gl);
    free(context);
}

int
dri_bind_context(__DRIcontext *context, __DRIdrawable *draw, __DRIdrawable *read)
{
    if (!context || _glapi_get_dispatch_table_size() > ARRAY_SIZE(dispatch))
        return false;
    if (!gl_make_current(context->gl, draw ? &draw->gl : NULL, read ? &read->gl : NULL))
        return false;

    /* The window may be resized before the first draw. */
    if (draw)
        gl_drawable_invalidate(&draw->gl);
    _glapi_set_context(context);
    _glapi_set_dispatch(dispatch);
    return true;
}

int
dri_unbind_context(__DRIcontext *context)
{
    if (context && gl_current_context() == context->gl) {
        gl_make_current(NULL, NULL, NULL);
        _glapi_set_context(NULL);
        _glapi_set_dispatch(NULL);
    }
    return context != NULL;
}
