/* The swap chain's back end for X11. A buffer's handle is the pixmap that shares its memory; one without is copied. */
#include <stdlib.h>
#include <unistd.h>
#include <xcb/dri3.h>
#include <xcb/present.h>
#include <xcb/xfixes.h>

#include "loader/wsi/x11.h"

static bool
measure(struct swap_chain *base, bool ask, uint32_t *width, uint32_t *height)
{
    struct x11_chain *chain = (struct x11_chain *)base;

    /* A pixmap keeps its size, and GL may go on using one whose name has been freed. */
    if (base->kind == CHAIN_PIXMAP)
        return true;
    x11_take_events(chain);
    if (ask || !chain->screen->shares_buffers) {
        xcb_get_geometry_reply_t now = x11_geometry(chain->xcb, chain->drawable);

        if (!now.depth)
            return false;
        chain->width = now.width;
        chain->height = now.height;
    }
    *width = chain->width;
    *height = chain->height;
    return true;
}

static xcb_pixmap_t
export_as_pixmap(struct x11_chain *chain, struct ivy_resource *resource)
{
    const struct ivy_resource_desc *desc = ivy_resource_desc(resource);
    struct ivy_shared_layout layout;

    if (!ivy_resource_export(resource, &layout))
        return XCB_NONE;
    if (layout.stride > UINT16_MAX) {
        close(layout.fd);
        return XCB_NONE;
    }

    /* xcb closes the descriptor. */
    xcb_pixmap_t pixmap = xcb_generate_id(chain->xcb);
    xcb_void_cookie_t request = xcb_dri3_pixmap_from_buffer_checked(
        chain->xcb, pixmap, chain->drawable, layout.stride * desc->height, desc->width, desc->height, layout.stride,
        chain->depth, chain->depth > 16 ? 32 : 16, layout.fd);
    return x11_succeeded(chain->xcb, request) ? pixmap : XCB_NONE;
}

static bool
share(struct swap_chain *base, struct chain_buffer *buffer)
{
    struct x11_chain *chain = (struct x11_chain *)base;
    struct image image;

    if (base->kind == CHAIN_WINDOW) {
        if (chain->screen->shares_buffers && swap_chain_allocate_shared(base, buffer, IVY_USE_SCANOUT, NULL, 0))
            buffer->handle = export_as_pixmap(chain, buffer->resource);
    } else if (buffer == &base->front &&
               !x11_import_pixmap(chain->screen, chain->drawable, base->config.fourcc, &image)) {
        *buffer = (struct chain_buffer){ image.planes[0], chain->drawable };
    }
    return true;
}

static void
forget(struct swap_chain *base, struct chain_buffer *buffer)
{
    struct x11_chain *chain = (struct x11_chain *)base;

    if (buffer->handle != chain->drawable)
        x11_ignore_error(chain->xcb, xcb_free_pixmap_checked(chain->xcb, buffer->handle));
}

static enum chain_status
wait_for_release(struct swap_chain *base)
{
    return x11_wait_for_event((struct x11_chain *)base) ? CHAIN_OK : CHAIN_GONE;
}

/* --- Copies --- */

/* A reply alone does not mean that the server has submitted its GPU work, and on Xwayland a triggered fence does not
 * either. A pixel that it has read does. */
static void
copy_in_server(struct x11_chain *chain, const struct chain_buffer *buffer, bool inwards, struct ivy_rect rect)
{
    xcb_connection_t *xcb = chain->xcb;
    xcb_drawable_t to = inwards ? buffer->handle : chain->drawable, from = inwards ? chain->drawable : buffer->handle;

    if (to != from)
        x11_ignore_error(xcb, xcb_copy_area_checked(xcb, from, to, chain->gc, rect.x, rect.y, rect.x, rect.y,
                                                    rect.width, rect.height));
    free(xcb_get_image_reply(xcb, xcb_get_image(xcb, XCB_IMAGE_FORMAT_Z_PIXMAP, buffer->handle, 0, 0, 1, 1, UINT32_MAX),
                             NULL));
}

static enum chain_status
put_image(struct x11_chain *chain, struct gl_context *ctx, struct chain_buffer *buffer, struct ivy_rect rect)
{
    size_t stride = present_x_stride(&chain->chain.config, rect.width);
    size_t room = xcb_get_maximum_request_length(chain->xcb) * (size_t)4 - 2 * sizeof(xcb_put_image_request_t);
    char *pixels = present_read(ctx, &chain->chain.config, buffer->resource, &rect);
    bool arrived = true;

    if (!pixels)
        return CHAIN_NO_MEMORY;
    for (size_t y = 0, rows; y < (size_t)rect.height && arrived; y += rows) {
        rows = CLAMP(room / stride, 1, rect.height - y);
        arrived = x11_succeeded(chain->xcb,
                                xcb_put_image_checked(chain->xcb, XCB_IMAGE_FORMAT_Z_PIXMAP, chain->drawable, chain->gc,
                                                      rect.width, rows, rect.x, rect.y + y, 0, chain->depth,
                                                      rows * stride, (const uint8_t *)pixels + y * stride));
    }
    free(pixels);
    return arrived ? CHAIN_OK : CHAIN_GONE;
}

static void
copy_out(struct swap_chain *base, struct gl_context *ctx, struct chain_buffer *buffer, struct ivy_rect rect)
{
    struct x11_chain *chain = (struct x11_chain *)base;

    /* A frame that is still queued would cover it. */
    x11_wait_for_swap(base, 0, &(struct x11_time){ 0 });
    if (!buffer->handle) {
        put_image(chain, ctx, buffer, rect);
        return;
    }
    ivy_resolve_for_sharing(ctx->pipe, buffer->resource);
    ivy_flush(ctx->pipe, NULL);
    if (buffer->handle != chain->drawable)
        copy_in_server(chain, buffer, false, rect);
}

static void
copy_in(struct swap_chain *base, struct gl_context *ctx, struct chain_buffer *buffer)
{
    struct x11_chain *chain = (struct x11_chain *)base;
    struct ivy_box box = { 0, 0, 0, base->width, base->height, 1 };

    x11_wait_for_swap(base, 0, &(struct x11_time){ 0 });
    if (buffer->handle) {
        ivy_resolve_for_sharing(ctx->pipe, buffer->resource);
        ivy_flush(ctx->pipe, NULL);
        copy_in_server(chain, buffer, true, (struct ivy_rect){ 0, 0, box.width, box.height });
        return;
    }

    xcb_get_image_cookie_t request =
        xcb_get_image(chain->xcb, XCB_IMAGE_FORMAT_Z_PIXMAP, chain->drawable, 0, 0, box.width, box.height, UINT32_MAX);
    xcb_get_image_reply_t *reply = xcb_get_image_reply(chain->xcb, request, NULL);
    size_t stride = present_x_stride(&base->config, box.width);

    if (reply && (size_t)xcb_get_image_data_length(reply) >= stride * box.height)
        ivy_write(ctx->pipe, buffer->resource, 0, &box, xcb_get_image_data(reply), stride, 0);
    free(reply);
}

/* --- Swaps --- */

static struct ivy_rect
bounds_of_damage(const struct chain_buffer *buffer, const struct chain_frame *frame)
{
    struct ivy_rect all = swap_chain_damage(buffer, frame, 0);

    for (size_t i = 1; i < frame->damage_count; i++) {
        struct ivy_rect one = swap_chain_damage(buffer, frame, i);
        int32_t x = MIN(all.x, one.x), y = MIN(all.y, one.y);

        all = (struct ivy_rect){ x, y, MAX(all.x + all.width, one.x + one.width) - x,
                                 MAX(all.y + all.height, one.y + one.height) - y };
    }
    return all;
}

/* XCB_NONE means everything. Past a few rectangles, a list saves less than it costs. */
static xcb_xfixes_region_t
region_of_damage(struct x11_chain *chain, const struct chain_buffer *buffer, const struct chain_frame *frame)
{
    xcb_rectangle_t rects[64];

    if (!frame->damage_count || frame->damage_count > ARRAY_SIZE(rects))
        return XCB_NONE;
    for (size_t i = 0; i < frame->damage_count; i++) {
        struct ivy_rect rect = swap_chain_damage(buffer, frame, i);
        rects[i] = (xcb_rectangle_t){ rect.x, rect.y, rect.width, rect.height };
    }

    xcb_xfixes_region_t region = xcb_generate_id(chain->xcb);
    x11_ignore_error(chain->xcb, xcb_xfixes_create_region_checked(chain->xcb, region, frame->damage_count, rects));
    return region;
}

static enum chain_status
present_pixmap(struct x11_chain *chain, struct chain_buffer *buffer, const struct chain_frame *frame,
               const struct chain_deadline *deadline)
{
    xcb_xfixes_region_t damage = region_of_damage(chain, buffer, frame);
    xcb_void_cookie_t request = xcb_present_pixmap_checked(
        chain->xcb, chain->drawable, buffer->handle, ++chain->swaps_sent, XCB_NONE, damage, 0, 0, XCB_NONE, XCB_NONE,
        XCB_NONE, chain->chain.interval > 0 ? XCB_PRESENT_OPTION_NONE : XCB_PRESENT_OPTION_ASYNC, deadline->refresh,
        deadline->divisor, deadline->divisor ? deadline->remainder : 0, 0, NULL);

    if (damage)
        x11_ignore_error(chain->xcb, xcb_xfixes_destroy_region_checked(chain->xcb, damage));
    buffer->busy = x11_succeeded(chain->xcb, request);
    return buffer->busy ? CHAIN_OK : CHAIN_GONE;
}

/* With an interval, one frame waits for the display while the next is drawn, and no more. */
static enum chain_status
present(struct swap_chain *base, struct gl_context *ctx, struct chain_buffer *buffer, const struct chain_frame *frame)
{
    struct x11_chain *chain = (struct x11_chain *)base;
    int interval = abs(base->interval);
    struct x11_time time = chain->last_swap;

    if (chain->events && (interval || !buffer->handle) && !x11_wait_for_swap(base, 0, &time))
        return CHAIN_GONE;

    struct chain_deadline deadline = { interval ? time.refreshes + interval : 0 };
    if (frame->deadline)
        deadline = *frame->deadline;
    if (buffer->handle && chain->events)
        return present_pixmap(chain, buffer, frame, &deadline);

    if (chain->events && (interval || frame->deadline) && !x11_wait_for_refresh(base, &deadline, &time))
        return CHAIN_GONE;
    chain->last_swap = (struct x11_time){ time.microseconds, time.refreshes, ++chain->swaps_sent };

    struct ivy_rect damage = bounds_of_damage(buffer, frame);
    return damage.width && damage.height ? put_image(chain, ctx, buffer, damage) : CHAIN_OK;
}

static void
close_chain(struct swap_chain *base)
{
    struct x11_chain *chain = (struct x11_chain *)base;

    if (chain->gc)
        x11_ignore_error(chain->xcb, xcb_free_gc_checked(chain->xcb, chain->gc));
    x11_stop_listening(chain);
    x11_unlist_chain(chain);
}

static enum chain_status
attach(struct x11_chain *chain, bool exclusive)
{
    struct swap_chain *base = &chain->chain;

    if (!x11_list_chain(chain, exclusive))
        return CHAIN_TAKEN;
    if (!chain->xcb || (x11_window_visual(chain->xcb, chain->drawable) != 0) != (base->kind == CHAIN_WINDOW))
        return CHAIN_GONE;

    /* First, so that no resize falls between the answer and the events. */
    if (base->kind == CHAIN_WINDOW && chain->screen->has_present)
        x11_listen(chain);

    xcb_get_geometry_reply_t geometry = x11_geometry(chain->xcb, chain->drawable);
    if (!x11_suits_depth(&base->config, geometry.depth))
        return geometry.depth ? CHAIN_MISMATCH : CHAIN_GONE;
    chain->depth = geometry.depth;
    base->width = chain->width = geometry.width;
    base->height = chain->height = geometry.height;
    chain->gc = xcb_generate_id(chain->xcb);
    x11_ignore_error(chain->xcb, xcb_create_gc_checked(chain->xcb, chain->gc, chain->drawable,
                                                       XCB_GC_GRAPHICS_EXPOSURES, &(uint32_t){ false }));
    if (base->kind == CHAIN_PIXMAP)
        share(base, &base->front);
    return CHAIN_OK;
}

enum chain_status
x11_create_chain(struct x11_screen *screen, const struct loader_config *config, enum chain_kind kind,
                 xcb_drawable_t drawable, bool exclusive, struct swap_chain **made)
{
    static const struct chain_backend backend = {
        .measure = measure,
        .share = share,
        .forget = forget,
        .wait_for_release = wait_for_release,
        .present = present,
        .copy_in = copy_in,
        .copy_out = copy_out,
        .close = close_chain,
    };
    struct x11_chain *chain = swap_chain_create(sizeof *chain, &backend, config, kind);

    if (!chain)
        return CHAIN_NO_MEMORY;
    chain->screen = screen;
    chain->xcb = screen->xcb;
    chain->drawable = drawable;

    enum chain_status status = attach(chain, exclusive);
    if (status)
        swap_chain_destroy(&chain->chain);
    *made = status ? NULL : &chain->chain;
    return status;
}
