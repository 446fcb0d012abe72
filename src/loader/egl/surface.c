/* Windows, pixmaps and pbuffers. */
#include <stdlib.h>

#include "gl/texture/texture.h"
#include "loader/egl/egl.h"
#include "loader/wsi/x11.h"

static EGLint
error_of(enum chain_status status, EGLint type)
{
    const EGLint errors[] = {
        [CHAIN_OK] = EGL_SUCCESS,
        [CHAIN_NO_MEMORY] = EGL_BAD_ALLOC,
        [CHAIN_GONE] = type == EGL_WINDOW_BIT ? EGL_BAD_NATIVE_WINDOW : EGL_BAD_NATIVE_PIXMAP,
        [CHAIN_MISMATCH] = EGL_BAD_MATCH,
        [CHAIN_TAKEN] = EGL_BAD_ALLOC,
    };

    return errors[status];
}

static void
destroy_surface(struct egl_object *object)
{
    swap_chain_destroy(((struct egl_surface *)object)->chain);
    egl_drop_connection(object->display);
    free(object);
}

static EGLint
read_attribute(struct egl_surface *surface, EGLAttrib name, EGLAttrib value)
{
    bool pbuffer = surface->type == EGL_PBUFFER_BIT, valid = pbuffer;

    switch (name) {
    case EGL_WIDTH: surface->pbuffer_width = value; break;
    case EGL_HEIGHT: surface->pbuffer_height = value; break;
    case EGL_LARGEST_PBUFFER: surface->largest = value; break;
    case EGL_MIPMAP_TEXTURE: surface->mipmap_texture = value; break;
    case EGL_TEXTURE_FORMAT:
        valid &= value == EGL_NO_TEXTURE || value == EGL_TEXTURE_RGB || value == EGL_TEXTURE_RGBA;
        surface->texture_format = value;
        break;
    case EGL_TEXTURE_TARGET:
        valid &= value == EGL_NO_TEXTURE || value == EGL_TEXTURE_2D;
        surface->texture_target = value;
        break;
    case EGL_RENDER_BUFFER:
        valid = surface->type == EGL_WINDOW_BIT && (value == EGL_BACK_BUFFER || value == EGL_SINGLE_BUFFER);
        break;
    case EGL_PRESENT_OPAQUE_EXT:
        valid = surface->type == EGL_WINDOW_BIT && surface->object.display->platform->name == EGL_PLATFORM_WAYLAND_KHR;
        surface->opaque = value;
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
    EGLint width = surface->pbuffer_width, height = surface->pbuffer_height;

    if (width < 0 || height < 0)
        return EGL_BAD_PARAMETER;
    if ((surface->texture_format == EGL_NO_TEXTURE) != (surface->texture_target == EGL_NO_TEXTURE))
        return EGL_BAD_MATCH;
    if (MAX(width, height) <= LARGEST_PBUFFER || surface->largest)
        surface->chain =
            swap_chain_for_pbuffer(&surface->config, MIN(width, LARGEST_PBUFFER), MIN(height, LARGEST_PBUFFER));
    return surface->chain ? EGL_SUCCESS : EGL_BAD_ALLOC;
}

static EGLSurface
create_surface(EGLDisplay handle, EGLConfig config_handle, EGLint type, void *native, struct egl_attributes attributes)
{
    EGL_LOCKED;
    struct egl_display *display = egl_find_display(handle);
    enum chain_kind kind = type == EGL_WINDOW_BIT ? CHAIN_WINDOW : CHAIN_PIXMAP;
    EGLint error = EGL_SUCCESS;
    struct egl_surface *surface;

    if (display && type != EGL_PBUFFER_BIT && !display->platform->create_chain)
        return egl_fail(error_of(CHAIN_GONE, type));

    const struct egl_config *config = display ? egl_find_config(display, config_handle) : NULL;

    if (config && !(config->surface_types & type))
        return egl_fail(EGL_BAD_MATCH);
    if (!config || !(surface = egl_create_object(display, sizeof *surface, EGL_KIND_SURFACE, destroy_surface)))
        return EGL_NO_SURFACE;
    display->connection_users++;
    surface->egl_config = config;
    surface->config = config->linear;
    surface->type = type;
    surface->texture_format = surface->texture_target = EGL_NO_TEXTURE;
    for (EGLAttrib name, value; error == EGL_SUCCESS && egl_next_attribute(&attributes, &name, &value);)
        error = read_attribute(surface, name, value);
    surface->config.visual.double_buffered = type == EGL_WINDOW_BIT;

    if (error == EGL_SUCCESS && type == EGL_PBUFFER_BIT)
        error = make_pbuffer(surface);
    else if (error == EGL_SUCCESS)
        error = error_of(native ? display->platform->create_chain(surface, kind, native) : CHAIN_GONE, type);
    if (error == EGL_SUCCESS)
        return surface;
    egl_unlist(&surface->object);
    return egl_fail(error);
}

EGLSurface
egl_CreateWindowSurface(EGLDisplay display, EGLConfig config, EGLNativeWindowType window, const EGLint *attributes)
{
    return create_surface(display, config, EGL_WINDOW_BIT, (void *)window, (struct egl_attributes){ attributes });
}

/* The platform functions take an X window or pixmap by its address. Xlib's may be wider, but the low half is first. */
static EGLSurface
create_platform_surface(EGLDisplay handle, EGLConfig config, EGLint type, void *window,
                        struct egl_attributes attributes)
{
    EGL_LOCKED;
    struct egl_display *display = egl_find_display(handle);
    bool by_address = display && egl_x11_screen(display) && window;

    return create_surface(handle, config, type, by_address ? (void *)(uintptr_t) * (uint32_t *)window : window,
                          attributes);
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

    int found = surface ? swap_chain_age(surface->chain, egl_thread.context->gl) : 0;

    if (!surface || found < 0)
        return surface && egl_result(EGL_BAD_ALLOC);
    *age = found;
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

    if (name == EGL_WIDTH || name == EGL_HEIGHT)
        swap_chain_measure(surface->chain);

    bool pbuffer = surface->type == EGL_PBUFFER_BIT;
    const EGLint answers[][2] = {
        { EGL_WIDTH, surface->chain->width },
        { EGL_HEIGHT, surface->chain->height },
        { EGL_CONFIG_ID, surface->egl_config->id },
        { EGL_GL_COLORSPACE, surface->config.srgb ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR },
        { EGL_RENDER_BUFFER, egl_render_buffer(surface) },
        { EGL_SWAP_BEHAVIOR, surface->chain->preserves ? EGL_BUFFER_PRESERVED : EGL_BUFFER_DESTROYED },
        { EGL_PRESENT_OPAQUE_EXT, surface->opaque },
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
    case EGL_SWAP_BEHAVIOR:
        if (value != EGL_BUFFER_PRESERVED && value != EGL_BUFFER_DESTROYED)
            return egl_result(EGL_BAD_PARAMETER);
        surface->chain->preserves = value == EGL_BUFFER_PRESERVED;
        return EGL_TRUE;
    case EGL_MULTISAMPLE_RESOLVE:
        return egl_result(value == EGL_MULTISAMPLE_RESOLVE_DEFAULT ? EGL_SUCCESS
                          : value == EGL_MULTISAMPLE_RESOLVE_BOX   ? EGL_BAD_MATCH
                                                                   : EGL_BAD_PARAMETER);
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
    if (!surface->bound_to_texture)
        return EGL_TRUE;

    enum ivy_format format = surface->config.visual.color;
    if (surface->texture_format == EGL_TEXTURE_RGB) {
        format = image_format_of_fourcc(image_opaque_fourcc(surface->config.fourcc))->planes[0].format;
        format = surface->config.srgb ? format_srgb(format) : format;
    }
    gl_bind_tex_image(ctx, GL_TEXTURE_2D, present_finish(ctx, &surface->chain->drawable, GL_WINDOW_FRONT, NULL),
                      format);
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
    swap_chain_set_interval(context->draw->chain, CLAMP(interval, 0, context->draw->egl_config->max_swap_interval));
    return EGL_TRUE;
}

EGLBoolean
egl_SwapBuffersWithDamageKHR(EGLDisplay display, EGLSurface handle, const EGLint *rects, EGLint count)
{
    struct egl_surface *surface = find_current_surface(display, handle);
    struct chain_frame frame = { (const int32_t(*)[4])rects, count };

    if (surface && (count < 0 || (count && !rects)))
        return egl_result(EGL_BAD_PARAMETER);
    if (!surface || surface->type != EGL_WINDOW_BIT)
        return surface != NULL;
    return egl_result(error_of(swap_chain_swap(surface->chain, egl_thread.context->gl, &frame), EGL_WINDOW_BIT));
}

EGLBoolean
egl_SwapBuffers(EGLDisplay display, EGLSurface surface)
{
    return egl_SwapBuffersWithDamageKHR(display, surface, NULL, 0);
}

EGLBoolean
egl_CopyBuffers(EGLDisplay display, EGLSurface handle, EGLNativePixmapType pixmap)
{
    struct egl_surface *surface = find_current_surface(display, handle);
    struct x11_screen *x11 = surface ? egl_x11_screen(surface->object.display) : NULL;
    struct swap_chain *target;

    if (!x11)
        return surface && egl_result(EGL_BAD_NATIVE_PIXMAP);

    struct gl_context *ctx = egl_thread.context->gl;
    struct ivy_resource *picture = present_finish(ctx, &surface->chain->drawable, GL_WINDOW_BACK, NULL);
    enum chain_status status =
        picture ? x11_create_chain(x11, &surface->config, CHAIN_PIXMAP, pixmap, false, &target) : CHAIN_NO_MEMORY;

    if (!status) {
        status = swap_chain_overwrite(target, ctx, picture);
        swap_chain_destroy(target);
    }
    return egl_result(error_of(status, EGL_PIXMAP_BIT));
}

EGLBoolean
egl_GetSyncValuesCHROMIUM(EGLDisplay display, EGLSurface handle, EGLuint64KHR *microseconds, EGLuint64KHR *refreshes,
                          EGLuint64KHR *swaps)
{
    EGL_LOCKED;
    struct egl_surface *surface = egl_find_object(display, handle, EGL_KIND_SURFACE);
    struct x11_time time;

    if (!surface || !microseconds || !refreshes || !swaps)
        return surface && egl_result(EGL_BAD_PARAMETER);
    if (!egl_x11_screen(display) || !x11_wait_for_refresh(surface->chain, &(struct chain_deadline){ 0 }, &time))
        return egl_result(EGL_BAD_SURFACE);
    *microseconds = time.microseconds;
    *refreshes = time.refreshes;
    *swaps = time.swaps;
    return EGL_TRUE;
}
