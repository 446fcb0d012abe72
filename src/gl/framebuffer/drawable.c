/* The buffers of a window, and the context's hold on them. */
#include "gl/framebuffer/drawable.h"

#include <stdlib.h>

#include "gl/framebuffer/framebuffer.h"

void
gl_drawable_init(struct gl_drawable *drawable, const struct gl_visual *visual, const struct gl_drawable_hooks *hooks)
{
    *drawable = (struct gl_drawable){ hooks, *visual, .references = 1 };
}

static void
release_private_buffers(struct gl_drawable *drawable)
{
    gl_image_release(&drawable->multisampled[GL_WINDOW_FRONT]);
    gl_image_release(&drawable->multisampled[GL_WINDOW_BACK]);
    gl_image_release(&drawable->depth_stencil);
    free(drawable->accum);
    drawable->accum = NULL;
}

void
gl_drawable_release(struct gl_drawable *drawable)
{
    if (!drawable || atomic_fetch_sub(&drawable->references, 1) > 1)
        return;
    release_private_buffers(drawable);
    gl_image_release(&drawable->visible[GL_WINDOW_FRONT]);
    gl_image_release(&drawable->visible[GL_WINDOW_BACK]);
    drawable->hooks->destroy(drawable);
}

static void
copy_samples(struct gl_context *ctx, const struct gl_image *to, const struct gl_image *from)
{
    struct ivy_blit blit = {
        gl_image_surface(from, 0), gl_image_surface(to, 0), 0, 0, to->width, to->height, 0, 0, to->width, to->height,
        IVY_ASPECT_COLOR,
    };

    if (!ctx->framebuffer.srgb)
        blit.src.format = blit.dst.format = format_linear(to->storage);
    ivy_blit(ctx->pipe, &blit);
}

static bool
create_private_buffer(struct gl_context *ctx, struct gl_drawable *drawable, struct gl_image *image,
                      enum ivy_format format)
{
    struct ivy_resource_desc desc = {
        IVY_TARGET_2D,          format, drawable->width, drawable->height, .samples = drawable->visual.samples,
        .usage = IVY_USE_RENDER
    };
    struct ivy_resource *resource = ivy_context_create_resource(ctx->pipe, &desc);
    bool made = resource && gl_image_wrap(image, resource, format, 0, 0);

    ivy_release(resource);
    return made;
}

static bool
fetch_buffers(struct gl_context *ctx, struct gl_drawable *drawable, unsigned wanted)
{
    const struct gl_visual *visual = &drawable->visual;
    struct ivy_resource *buffers[2] = { NULL };
    bool fetched = drawable->hooks->get_buffers(drawable, ctx, wanted, buffers);

    foreach_bit (i, wanted) {
        fetched = fetched && buffers[i] && gl_image_wrap(&drawable->visible[i], buffers[i], visual->color, 0, 0);
        ivy_release(buffers[i]);
    }
    if (!fetched)
        return false;

    const struct gl_image *drawn = &drawable->visible[visual->double_buffered ? GL_WINDOW_BACK : GL_WINDOW_FRONT];
    if (drawn->width != drawable->width || drawn->height != drawable->height)
        release_private_buffers(drawable);
    drawable->width = drawn->width;
    drawable->height = drawn->height;

    foreach_bit (i, visual->samples ? wanted : 0) {
        bool is_new = !drawable->multisampled[i].resource;
        if (is_new && !create_private_buffer(ctx, drawable, &drawable->multisampled[i], visual->color))
            return false;
        if (i == GL_WINDOW_FRONT && (is_new || (visual->double_buffered && !drawable->front_changed)))
            copy_samples(ctx, &drawable->multisampled[i], &drawable->visible[i]);
    }
    return !visual->depth_stencil || drawable->depth_stencil.resource ||
           create_private_buffer(ctx, drawable, &drawable->depth_stencil, visual->depth_stencil);
}

bool
gl_drawable_update(struct gl_context *ctx, struct gl_drawable *drawable, unsigned wanted)
{
    unsigned stamp = atomic_load(&drawable->stamp);

    wanted |= BIT(drawable->visual.double_buffered ? GL_WINDOW_BACK : GL_WINDOW_FRONT);
    if (stamp == drawable->fetched_stamp) {
        if (!(wanted & ~drawable->fetched))
            return true;
        wanted |= drawable->fetched;
    }
    ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
    drawable->fetched_stamp = stamp;
    drawable->fetched = fetch_buffers(ctx, drawable, wanted) ? wanted : 0;
    return drawable->fetched || gl_error(ctx, GL_OUT_OF_MEMORY, "the window's buffers are not to be had");
}

/* What was drawn is shown even if the window has changed since, so only a buffer that GL never had is fetched. */
struct ivy_resource *
gl_drawable_resolve(struct gl_context *ctx, struct gl_drawable *drawable, enum gl_window_buffer buffer)
{
    if (!drawable->visual.double_buffered)
        buffer = GL_WINDOW_FRONT;
    if (!(drawable->fetched & BIT(buffer)) && !gl_drawable_update(ctx, drawable, BIT(buffer)))
        return NULL;
    if (drawable->visual.samples)
        copy_samples(ctx, &drawable->visible[buffer], &drawable->multisampled[buffer]);
    return drawable->visible[buffer].resource;
}

float *
gl_drawable_accum(struct gl_context *ctx, struct gl_drawable *drawable)
{
    if (!drawable->accum)
        drawable->accum = gl_calloc(ctx, (size_t)drawable->width * drawable->height, 4 * sizeof(float));
    return drawable->accum;
}

void
gl_mark_front(struct gl_context *ctx, struct gl_drawable *drawable)
{
    for (unsigned i = 0; i < MAX_DRAW_BUFFERS; i++) {
        if (gl_window_buffers(ctx, drawable, ctx->framebuffer.window->draw_buffers[i]) & BIT(GL_WINDOW_FRONT))
            drawable->front_changed = true;
    }
}

void
gl_watch_drawable(struct gl_context *ctx, struct gl_drawable *drawable)
{
    static const atomic_uint unchanging;

    ctx->target.stamp = drawable ? &drawable->stamp : &unchanging;
    ctx->target.seen_stamp = drawable ? drawable->fetched_stamp : 0;
    if (drawable)
        gl_mark_front(ctx, drawable);
}

void
gl_flush_front_buffer(struct gl_context *ctx)
{
    struct gl_drawable *drawable = ctx->framebuffer.draw_drawable;

    if (!drawable || !drawable->front_changed || !drawable->hooks->show_front)
        return;
    if (gl_drawable_resolve(ctx, drawable, GL_WINDOW_FRONT))
        drawable->hooks->show_front(drawable, ctx);

    /* The next draw looks again, and marks the front again if that is where it goes. */
    drawable->front_changed = false;
    ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
}

static void
hold(struct gl_drawable **binding, struct gl_drawable *drawable)
{
    if (drawable)
        atomic_fetch_add(&drawable->references, 1);
    gl_drawable_release(*binding);
    *binding = drawable;
}

bool
gl_bind_drawables(struct gl_context *ctx, struct gl_drawable *draw, struct gl_drawable *read)
{
    struct gl_framebuffer_state *state = &ctx->framebuffer;

    /* Not every loader reports a resize that happened while the drawable was not current. */
    if (draw && draw != state->draw_drawable)
        gl_drawable_invalidate(draw);
    if (draw && !state->has_had_drawable) {
        if (!gl_drawable_update(ctx, draw, 0))
            return false;
        gl_offer_viewport(ctx, draw->width, draw->height);
        state->window->draw_buffers[0] = state->window->read_buffer =
            draw->visual.double_buffered || ctx->desc.api == GL_API_ES ? GL_BACK : GL_FRONT;
        state->has_had_drawable = true;
    }
    if (draw != state->draw_drawable)
        gl_flush_front_buffer(ctx);
    gl_watch_drawable(ctx, NULL);
    hold(&state->draw_drawable, draw);
    hold(&state->read_drawable, read);
    ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
    return true;
}
