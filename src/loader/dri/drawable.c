/* Drawables whose buffers the loader allocates as images: DRI3, Wayland, GBM and pbuffers. */
#include <stdlib.h>

#include "gl/texture/texture.h"
#include "loader/dri/dri.h"

/* The loader has no buffers for a window that has gone, or for a pixmap that the X server cannot share. The context
 * must still work, so what it draws there goes where nobody looks. */
static bool
get_stand_in(__DRIdrawable *drawable, unsigned wanted, struct ivy_resource *buffers[2])
{
    struct ivy_resource **stand_in = &drawable->own_buffers[GL_WINDOW_FRONT];

    if (!present_resize(drawable->screen->pipe, &drawable->config, stand_in, drawable->gl.width, drawable->gl.height))
        return false;
    foreach_bit (i, wanted)
        buffers[i] = ivy_retain(*stand_in);
    return true;
}

static bool
get_buffers(struct gl_drawable *gl, struct gl_context *ctx, unsigned wanted, struct ivy_resource *buffers[2])
{
    __DRIdrawable *drawable = (__DRIdrawable *)gl;
    uint32_t mask = (wanted & BIT(GL_WINDOW_FRONT) ? __DRI_IMAGE_BUFFER_FRONT : 0) |
                    (wanted & BIT(GL_WINDOW_BACK) ? __DRI_IMAGE_BUFFER_BACK : 0);
    struct __DRIimageList list = { 0 };

    if (!drawable->loader || !drawable->screen->image_loader ||
        !drawable->screen->image_loader->getBuffers(drawable, dri_format_of_fourcc(drawable->config.fourcc),
                                                    &drawable->loader_stamp, drawable->loader, mask, &list))
        return get_stand_in(drawable, wanted, buffers);

    /* Wayland and GBM have no front buffer, and a pbuffer has no back one: the other stands in. */
    __DRIimage *front = list.image_mask & __DRI_IMAGE_BUFFER_FRONT ? list.front : NULL;
    __DRIimage *back = list.image_mask & __DRI_IMAGE_BUFFER_BACK ? list.back : NULL;
    __DRIimage *images[2] = { [GL_WINDOW_FRONT] = front ? front : back, [GL_WINDOW_BACK] = back ? back : front };
    if (!front && !back)
        return get_stand_in(drawable, wanted, buffers);
    foreach_bit (i, wanted)
        buffers[i] = ivy_retain(images[i]->image.planes[0]);
    return true;
}

static void
show_front(struct gl_drawable *gl, struct gl_context *ctx)
{
    __DRIdrawable *drawable = (__DRIdrawable *)gl;
    const __DRIimageLoaderExtension *loader = drawable->screen->image_loader;

    ivy_resolve_for_sharing(ctx->pipe, gl->visible[GL_WINDOW_FRONT].resource);
    ivy_flush(ctx->pipe, NULL);
    if (drawable->loader && loader && loader->flushFrontBuffer)
        loader->flushFrontBuffer(drawable, drawable->loader);
}

static void
free_drawable(struct gl_drawable *gl)
{
    __DRIdrawable *drawable = (__DRIdrawable *)gl;

    ivy_release(drawable->own_buffers[0]);
    ivy_release(drawable->own_buffers[1]);
    ivy_release(drawable->last_frame);
    free(drawable);
}

__DRIdrawable *
dri_create_drawable(__DRIscreen *screen, const __DRIconfig *config, void *loader)
{
    static const struct gl_drawable_hooks image_hooks = { get_buffers, show_front, free_drawable };
    static const struct gl_drawable_hooks copy_hooks = { dri_copy_get_buffers, dri_copy_show_front, free_drawable };
    __DRIdrawable *drawable = config ? malloc(sizeof *drawable) : NULL;

    if (drawable) {
        *drawable = (__DRIdrawable){ .config = config->config, .screen = screen, .loader = loader };
        gl_drawable_init(&drawable->gl, &config->config.visual, screen->copy_loader ? &copy_hooks : &image_hooks);
    }
    return drawable;
}

void
dri_destroy_drawable(__DRIdrawable *drawable)
{
    if (drawable) {
        drawable->loader = NULL;
        gl_drawable_release(&drawable->gl);
    }
}

static void
flush_with_flags(__DRIcontext *context, __DRIdrawable *drawable, unsigned flags, enum __DRI2throttleReason reason)
{
    if (!context)
        return;
    if (drawable && flags & __DRI2_FLUSH_DRAWABLE && reason != __DRI2_THROTTLE_FLUSHFRONT)
        present_finish(context->gl, &drawable->gl, present_drawn_buffer(&drawable->gl),
                       reason == __DRI2_THROTTLE_SWAPBUFFER ? &drawable->last_frame : NULL);
    else
        ivy_flush(gl_context_pipe(context->gl), NULL);
}

static void
flush(__DRIdrawable *drawable)
{
    struct gl_context *ctx = gl_current_context();

    flush_with_flags(ctx ? ctx->desc.loader : NULL, drawable, __DRI2_FLUSH_DRAWABLE, __DRI2_THROTTLE_COPYSUBBUFFER);
}

static void
invalidate(__DRIdrawable *drawable)
{
    gl_drawable_invalidate(&drawable->gl);
}

const __DRI2flushExtension dri_flush_extension = { { __DRI2_FLUSH, 4 }, flush, invalidate, flush_with_flags };

static void
set_tex_buffer_as(__DRIcontext *context, int target, int format, __DRIdrawable *drawable)
{
    gl_context_pipe(context->gl);
    struct ivy_resource *front = gl_drawable_resolve(context->gl, &drawable->gl, GL_WINDOW_FRONT);

    if (!front)
        return;
    if (drawable->screen->copy_loader)
        dri_copy_fetch_front(drawable, context->gl);
    bool drop_alpha = format == __DRI_TEXTURE_FORMAT_RGB && drawable->config.fourcc == DRM_FORMAT_ARGB8888;
    gl_bind_tex_image(context->gl, target, front,
                      drop_alpha ? IVY_FORMAT_B8G8R8X8_UNORM
                                 : image_format_of_fourcc(drawable->config.fourcc)->planes[0].format);
}

static void
set_tex_buffer(__DRIcontext *context, int target, __DRIdrawable *drawable)
{
    set_tex_buffer_as(context, target, __DRI_TEXTURE_FORMAT_RGBA, drawable);
}

const __DRItexBufferExtension dri_tex_buffer_extension = { { __DRI_TEX_BUFFER, 2 }, set_tex_buffer, set_tex_buffer_as };
