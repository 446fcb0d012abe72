/* Presenting by copy, for an X server without DRI3. The loader takes ivy for a software driver; ivy still renders on
 * the GPU, into buffers of its own, and hands over their pixels. */
#include <stdlib.h>

#include "loader/dri/dri.h"

void
dri_copy_fetch_front(__DRIdrawable *drawable, struct gl_context *ctx)
{
    const __DRIswrastLoaderExtension *loader = drawable->screen->copy_loader;
    struct ivy_resource *front = drawable->own_buffers[GL_WINDOW_FRONT];
    const struct ivy_resource_desc *desc = ivy_resource_desc(front);
    struct ivy_box box = { 0, 0, 0, desc->width, desc->height, 1 };
    size_t stride = present_x_stride(&drawable->config, desc->width);
    char *pixels = drawable->loader ? calloc(desc->height, stride) : NULL;

    if (!pixels)
        return;
    loader->getImage(drawable, 0, 0, box.width, box.height, pixels, drawable->loader);
    ivy_write(ctx->pipe, front, 0, &box, pixels, stride, 0);
    free(pixels);
}

bool
dri_copy_get_buffers(struct gl_drawable *gl, struct gl_context *ctx, unsigned wanted, struct ivy_resource *buffers[2])
{
    __DRIdrawable *drawable = (__DRIdrawable *)gl;
    bool had_front = drawable->own_buffers[GL_WINDOW_FRONT];
    int x, y, width = gl->width, height = gl->height;

    if (drawable->loader)
        drawable->screen->copy_loader->getDrawableInfo(drawable, &x, &y, &width, &height, drawable->loader);
    foreach_bit (i, wanted) {
        if (!present_resize(drawable->screen->pipe, &drawable->config, &drawable->own_buffers[i], width, height))
            return false;
    }
    if (!had_front && wanted & BIT(GL_WINDOW_FRONT) && gl->visual.double_buffered)
        dri_copy_fetch_front(drawable, ctx);
    foreach_bit (i, wanted)
        buffers[i] = ivy_retain(drawable->own_buffers[i]);
    return true;
}

/* No event says that the window has a new size, so each frame asks again. */
static void
put_image(__DRIdrawable *drawable, struct gl_context *ctx, struct ivy_resource *buffer, int operation)
{
    const struct ivy_resource_desc *desc = ivy_resource_desc(buffer);
    char *pixels = drawable->loader ? present_read(ctx, &drawable->config, buffer, NULL) : NULL;

    if (pixels)
        drawable->screen->copy_loader->putImage(drawable, operation, 0, 0, desc->width, desc->height, pixels,
                                                drawable->loader);
    free(pixels);
    gl_drawable_invalidate(&drawable->gl);
}

void
dri_copy_show_front(struct gl_drawable *gl, struct gl_context *ctx)
{
    __DRIdrawable *drawable = (__DRIdrawable *)gl;

    put_image(drawable, ctx, drawable->own_buffers[GL_WINDOW_FRONT], __DRI_SWRAST_IMAGE_OP_DRAW);
}

void
dri_copy_swap_buffers(__DRIdrawable *drawable)
{
    struct gl_context *ctx = gl_current_context();

    if (!ctx || !drawable->screen->copy_loader || !drawable->gl.visual.double_buffered)
        return;
    struct ivy_resource *back = present_finish(ctx, &drawable->gl, GL_WINDOW_BACK, NULL);
    if (!back)
        return;
    put_image(drawable, ctx, back, __DRI_SWRAST_IMAGE_OP_SWAP);
    if (drawable->own_buffers[GL_WINDOW_FRONT])
        SWAP(drawable->own_buffers[GL_WINDOW_FRONT], drawable->own_buffers[GL_WINDOW_BACK]);
}

/* A program answers a resize with a new viewport, whenever in the frame it hears of it. */
void
dri_copy_notice_viewport(struct gl_context *ctx, unsigned width, unsigned height)
{
    __DRIdrawable *drawable = (__DRIdrawable *)ctx->framebuffer.draw_drawable;
    int x, y, now_width = 0, now_height = 0;

    if (!drawable || !drawable->loader || ctx->framebuffer.draw != ctx->framebuffer.window ||
        ((int)width == drawable->gl.width && (int)height == drawable->gl.height))
        return;
    drawable->screen->copy_loader->getDrawableInfo(drawable, &x, &y, &now_width, &now_height, drawable->loader);
    if (now_width != drawable->gl.width || now_height != drawable->gl.height)
        gl_drawable_invalidate(&drawable->gl);
}
