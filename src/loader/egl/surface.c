/* Windows, pixmaps and pbuffers. */
#include <stdlib.h>

#include "gl/texture/texture.h"
#include "loader/egl/egl.h"

static struct egl_surface *
surface_of(struct gl_drawable *drawable)
{
    return CONTAINER_OF(drawable, struct egl_surface, drawable);
}

/* EGL has no front buffer to draw to, so one buffer answers for both. */
static bool
get_buffers(struct gl_drawable *drawable, struct gl_context *ctx, unsigned wanted, struct ivy_resource *buffers[2])
{
    struct egl_surface *surface = surface_of(drawable);
    struct ivy_resource *buffer =
        surface->native ? surface->object.display->platform->back_buffer(surface) : surface->buffer;

    if (buffer && surface->type == EGL_PIXMAP_BIT && !surface->is_fetched) {
        surface->object.display->platform->fetch_pixmap(surface, ctx);
        surface->is_fetched = true;
    }
    foreach_bit (i, buffer ? wanted : 0)
        buffers[i] = ivy_retain(buffer);
    return buffer;
}

static void
show_front(struct gl_drawable *drawable, struct gl_context *ctx)
{
    struct egl_surface *surface = surface_of(drawable);

    if (surface->type == EGL_PIXMAP_BIT && surface->native)
        surface->object.display->platform->present(surface, ctx);
}

static void
free_surface(struct gl_drawable *drawable)
{
    struct egl_surface *surface = surface_of(drawable);

    ivy_release(surface->buffer);
    ivy_release(surface->last_frame);
    free(surface);
}

static void
destroy_surface(struct egl_object *object)
{
    struct egl_surface *surface = (struct egl_surface *)object;

    if (surface->native) {
        object->display->platform->destroy_window(surface);
        surface->native = NULL;
        egl_drop_connection(object->display);
    }
    gl_drawable_release(&surface->drawable);
}

static EGLint
read_attribute(struct egl_surface *surface, EGLAttrib name, EGLAttrib value)
{
    bool pbuffer = surface->type == EGL_PBUFFER_BIT, valid = pbuffer;

    switch (name) {
    case EGL_WIDTH: surface->width = value; break;
    case EGL_HEIGHT: surface->height = value; break;
    case EGL_LARGEST_PBUFFER: surface->largest = value; break;
    case EGL_MIPMAP_TEXTURE: surface->mipmap_texture = value; break;
    case EGL_TEXTURE_FORMAT:
        valid &= value == EGL_NO_TEXTURE || value == (surface->config.sizes[3] ? EGL_TEXTURE_RGBA : EGL_TEXTURE_RGB);
        surface->texture_format = value;
        break;
    case EGL_TEXTURE_TARGET:
        valid &= value == EGL_NO_TEXTURE || value == EGL_TEXTURE_2D;
        surface->texture_target = value;
        break;
    case EGL_RENDER_BUFFER:
        valid = surface->type == EGL_WINDOW_BIT && (value == EGL_BACK_BUFFER || value == EGL_SINGLE_BUFFER);
        break;
    case EGL_GL_COLORSPACE:
        if (value == EGL_GL_COLORSPACE_SRGB && !surface->egl_config->srgb.srgb)
            return EGL_BAD_MATCH;
        surface->config = value == EGL_GL_COLORSPACE_SRGB ? surface->egl_config->srgb : surface->egl_config->linear;
        valid = surface->config.srgb || value == EGL_GL_COLORSPACE_LINEAR;
        break;
    default: valid = name == EGL_VG_COLORSPACE || name == EGL_VG_ALPHA_FORMAT;
    }
    return valid ? EGL_SUCCESS : EGL_BAD_ATTRIBUTE;
}

static EGLint
make_pbuffer(struct egl_surface *surface)
{
    if (surface->width < 0 || surface->height < 0)
        return EGL_BAD_PARAMETER;
    if ((surface->texture_format == EGL_NO_TEXTURE) != (surface->texture_target == EGL_NO_TEXTURE))
        return EGL_BAD_MATCH;
    if (MAX(surface->width, surface->height) > LARGEST_PBUFFER && !surface->largest)
        return EGL_BAD_ALLOC;
    surface->width = MIN(surface->width, LARGEST_PBUFFER);
    surface->height = MIN(surface->height, LARGEST_PBUFFER);
    return present_resize(surface->object.display->screen, &surface->config, &surface->buffer, surface->width,
                          surface->height)
               ? EGL_SUCCESS
               : EGL_BAD_ALLOC;
}

static EGLSurface
create_surface(EGLDisplay handle, EGLConfig config_handle, EGLint type, void *window, struct egl_attributes attributes)
{
    static const struct gl_drawable_hooks hooks = { get_buffers, show_front, free_surface };
    EGL_LOCKED;
    struct egl_display *display = egl_find_display(handle);
    EGLint error = EGL_SUCCESS, bad_native = type == EGL_WINDOW_BIT ? EGL_BAD_NATIVE_WINDOW : EGL_BAD_NATIVE_PIXMAP;
    struct egl_surface *surface;

    if (display && type != EGL_PBUFFER_BIT && !display->platform->create_window)
        return egl_fail(bad_native);

    const struct egl_config *config = display ? egl_find_config(display, config_handle) : NULL;

    if (config && !(config->surface_types & type))
        return egl_fail(EGL_BAD_MATCH);
    if (!config || !(surface = egl_create_object(display, sizeof *surface, EGL_KIND_SURFACE, destroy_surface)))
        return EGL_NO_SURFACE;
    surface->egl_config = config;
    surface->config = config->linear;
    surface->type = type;
    surface->swap_interval = 1;
    surface->texture_format = surface->texture_target = EGL_NO_TEXTURE;
    for (EGLAttrib name, value; error == EGL_SUCCESS && egl_next_attribute(&attributes, &name, &value);)
        error = read_attribute(surface, name, value);
    surface->config.visual.double_buffered = type == EGL_WINDOW_BIT;
    gl_drawable_init(&surface->drawable, &surface->config.visual, &hooks);

    if (error == EGL_SUCCESS && type == EGL_PBUFFER_BIT)
        error = make_pbuffer(surface);
    else if (error == EGL_SUCCESS)
        error = window ? display->platform->create_window(surface, window) : bad_native;
    display->connection_users += surface->native != NULL;
    if (error == EGL_SUCCESS)
        return surface;
    egl_unlist(&surface->object);
    return egl_fail(error == EGL_BAD_NATIVE_WINDOW ? bad_native : error);
}

EGLSurface
egl_CreateWindowSurface(EGLDisplay display, EGLConfig config, EGLNativeWindowType window, const EGLint *attributes)
{
    return create_surface(display, config, EGL_WINDOW_BIT, (void *)window, (struct egl_attributes){ attributes });
}

/* The platform functions take an X window or pixmap by its address. */
static EGLSurface
create_platform_surface(EGLDisplay handle, EGLConfig config, EGLint type, void *window,
                        struct egl_attributes attributes)
{
    EGL_LOCKED;
    struct egl_display *display = egl_find_display(handle);
    bool by_address = display && display->platform == &egl_x11_platform && window;

    return create_surface(handle, config, type, by_address ? *(void **)window : window, attributes);
}

EGLSurface
egl_CreatePlatformWindowSurface(EGLDisplay display, EGLConfig config, void *window, const EGLAttrib *attributes)
{
    return create_platform_surface(display, config, EGL_WINDOW_BIT, window,
                                   (struct egl_attributes){ .wide = attributes });
}

EGLSurface
egl_CreatePlatformWindowSurfaceEXT(EGLDisplay display, EGLConfig config, void *window, const EGLint *attributes)
{
    return create_platform_surface(display, config, EGL_WINDOW_BIT, window, (struct egl_attributes){ attributes });
}

EGLSurface
egl_CreatePbufferSurface(EGLDisplay display, EGLConfig config, const EGLint *attributes)
{
    return create_surface(display, config, EGL_PBUFFER_BIT, NULL, (struct egl_attributes){ attributes });
}

EGLSurface
egl_CreatePixmapSurface(EGLDisplay display, EGLConfig config, EGLNativePixmapType pixmap, const EGLint *attributes)
{
    return create_surface(display, config, EGL_PIXMAP_BIT, (void *)pixmap, (struct egl_attributes){ attributes });
}

EGLSurface
egl_CreatePlatformPixmapSurface(EGLDisplay display, EGLConfig config, void *pixmap, const EGLAttrib *attributes)
{
    return create_platform_surface(display, config, EGL_PIXMAP_BIT, pixmap,
                                   (struct egl_attributes){ .wide = attributes });
}

EGLSurface
egl_CreatePlatformPixmapSurfaceEXT(EGLDisplay display, EGLConfig config, void *pixmap, const EGLint *attributes)
{
    return create_platform_surface(display, config, EGL_PIXMAP_BIT, pixmap, (struct egl_attributes){ attributes });
}

/* The only kind of client buffer is OpenVG's. */
EGLSurface
egl_CreatePbufferFromClientBuffer(EGLDisplay display, EGLenum type, EGLClientBuffer buffer, EGLConfig config,
                                  const EGLint *attributes)
{
    EGL_LOCKED;

    return egl_find_display(display) ? egl_fail(EGL_BAD_PARAMETER) : NULL;
}

EGLBoolean
egl_DestroySurface(EGLDisplay display, EGLSurface surface)
{
    return egl_destroy_object(display, surface, EGL_KIND_SURFACE);
}

/* The calling thread's reference keeps it alive after the lock has gone. NULL after recording the error. */
static struct egl_surface *
find_current_surface(EGLDisplay display, EGLSurface handle)
{
    EGL_LOCKED;
    struct egl_surface *surface = egl_find_object(display, handle, EGL_KIND_SURFACE);

    return !surface || (egl_thread.context && egl_thread.context->draw == surface) ? surface
                                                                                   : egl_fail(EGL_BAD_SURFACE);
}

static EGLBoolean
query_age(EGLDisplay display, EGLSurface handle, EGLint *age)
{
    struct egl_surface *surface = find_current_surface(display, handle);

    if (!surface ||
        !gl_drawable_update(egl_thread.context->gl, &surface->drawable, BIT(present_drawn_buffer(&surface->drawable))))
        return surface && egl_result(EGL_BAD_ALLOC);
    *age = surface->age;
    return EGL_TRUE;
}

EGLBoolean
egl_QuerySurface(EGLDisplay display, EGLSurface handle, EGLint name, EGLint *value)
{
    if (name == EGL_BUFFER_AGE_EXT && value)
        return query_age(display, handle, value);

    EGL_LOCKED;
    const struct egl_surface *surface = egl_find_object(display, handle, EGL_KIND_SURFACE);
    if (!surface || !value)
        return surface && egl_result(EGL_BAD_PARAMETER);

    bool pbuffer = surface->type == EGL_PBUFFER_BIT;
    const EGLint answers[][2] = {
        { EGL_WIDTH, surface->width },
        { EGL_HEIGHT, surface->height },
        { EGL_CONFIG_ID, surface->egl_config->id },
        { EGL_GL_COLORSPACE, surface->config.srgb ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR },
        { EGL_RENDER_BUFFER, egl_render_buffer(surface) },
        { EGL_SWAP_BEHAVIOR, EGL_BUFFER_DESTROYED },
        { EGL_MULTISAMPLE_RESOLVE, EGL_MULTISAMPLE_RESOLVE_DEFAULT },
        { EGL_HORIZONTAL_RESOLUTION, EGL_UNKNOWN },
        { EGL_VERTICAL_RESOLUTION, EGL_UNKNOWN },
        { EGL_PIXEL_ASPECT_RATIO, EGL_UNKNOWN },
        { EGL_VG_COLORSPACE, EGL_VG_COLORSPACE_sRGB },
        { EGL_VG_ALPHA_FORMAT, EGL_VG_ALPHA_FORMAT_NONPRE },
        { EGL_LARGEST_PBUFFER, pbuffer ? surface->largest : *value },
        { EGL_TEXTURE_FORMAT, pbuffer ? surface->texture_format : *value },
        { EGL_TEXTURE_TARGET, pbuffer ? surface->texture_target : *value },
        { EGL_MIPMAP_TEXTURE, pbuffer ? surface->mipmap_texture : *value },
        { EGL_MIPMAP_LEVEL, pbuffer ? surface->mipmap_level : *value },
    };
    for (size_t i = 0; i < ARRAY_SIZE(answers); i++) {
        if (answers[i][0] == name) {
            *value = answers[i][1];
            return EGL_TRUE;
        }
    }
    return egl_result(EGL_BAD_ATTRIBUTE);
}

EGLBoolean
egl_SurfaceAttrib(EGLDisplay display, EGLSurface handle, EGLint name, EGLint value)
{
    EGL_LOCKED;
    struct egl_surface *surface = egl_find_object(display, handle, EGL_KIND_SURFACE);

    if (!surface)
        return EGL_FALSE;
    switch (name) {
    case EGL_MIPMAP_LEVEL: surface->mipmap_level = value; return EGL_TRUE;
    case EGL_SWAP_BEHAVIOR: return egl_result(value == EGL_BUFFER_DESTROYED ? EGL_SUCCESS : EGL_BAD_MATCH);
    case EGL_MULTISAMPLE_RESOLVE:
        return egl_result(value == EGL_MULTISAMPLE_RESOLVE_DEFAULT ? EGL_SUCCESS : EGL_BAD_MATCH);
    default: return egl_result(EGL_BAD_ATTRIBUTE);
    }
}

static EGLBoolean
set_tex_image(EGLDisplay display, EGLSurface handle, EGLint buffer, bool bind)
{
    EGL_LOCKED;
    struct egl_surface *surface = egl_find_object(display, handle, EGL_KIND_SURFACE);
    struct gl_context *ctx = gl_current_context();

    if (!surface || surface->type != EGL_PBUFFER_BIT)
        return surface && egl_result(EGL_BAD_SURFACE);
    if (buffer != EGL_BACK_BUFFER || surface->texture_format == EGL_NO_TEXTURE)
        return egl_result(buffer != EGL_BACK_BUFFER ? EGL_BAD_PARAMETER : EGL_BAD_MATCH);
    if (bind && surface->bound_to_texture)
        return egl_result(EGL_BAD_ACCESS);
    surface->bound_to_texture = bind && ctx;
    if (surface->bound_to_texture)
        gl_bind_tex_image(ctx, GL_TEXTURE_2D, present_finish(ctx, &surface->drawable, GL_WINDOW_FRONT, NULL),
                          surface->config.visual.color);
    return EGL_TRUE;
}

EGLBoolean
egl_BindTexImage(EGLDisplay display, EGLSurface surface, EGLint buffer)
{
    return set_tex_image(display, surface, buffer, true);
}

EGLBoolean
egl_ReleaseTexImage(EGLDisplay display, EGLSurface surface, EGLint buffer)
{
    return set_tex_image(display, surface, buffer, false);
}

EGLBoolean
egl_SwapInterval(EGLDisplay display, EGLint interval)
{
    EGL_LOCKED;
    struct egl_context *context = egl_thread.context;

    if (!egl_find_display(display))
        return EGL_FALSE;
    if (!context || !context->draw)
        return egl_result(context ? EGL_BAD_SURFACE : EGL_BAD_CONTEXT);
    context->draw->swap_interval = interval > 0;
    return EGL_TRUE;
}

EGLBoolean
egl_SwapBuffers(EGLDisplay display, EGLSurface handle)
{
    struct egl_surface *surface = find_current_surface(display, handle);

    if (!surface || surface->type != EGL_WINDOW_BIT)
        return surface != NULL;
    struct gl_context *ctx = egl_thread.context->gl;
    if (!present_finish(ctx, &surface->drawable, GL_WINDOW_BACK, &surface->last_frame))
        return egl_result(EGL_BAD_ALLOC);
    EGLint error = surface->object.display->platform->present(surface, ctx);
    gl_drawable_invalidate(&surface->drawable);
    return egl_result(error);
}

EGLBoolean
egl_CopyBuffers(EGLDisplay display, EGLSurface handle, EGLNativePixmapType pixmap)
{
    struct egl_surface *surface = find_current_surface(display, handle);

    if (!surface || !surface->object.display->platform->copy_to_pixmap)
        return surface && egl_result(EGL_BAD_NATIVE_PIXMAP);

    struct gl_context *ctx = egl_thread.context->gl;
    struct ivy_resource *buffer = present_finish(ctx, &surface->drawable, GL_WINDOW_BACK, NULL);

    return egl_result(buffer ? surface->object.display->platform->copy_to_pixmap(surface, ctx, buffer, pixmap)
                             : EGL_BAD_ALLOC);
}
