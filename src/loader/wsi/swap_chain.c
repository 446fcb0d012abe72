/* Which buffer GL gets for a frame, and what becomes of it at the swap. */
#include "loader/wsi/swap_chain.h"

#include <stdlib.h>

#include "loader/device.h"
#include "util/options.h"

enum { VBLANK_NEVER, VBLANK_DEFAULT_0, VBLANK_DEFAULT_1, VBLANK_ALWAYS };

static const struct chain_backend no_window_system;

struct swap_chain *
swap_chain_lock(struct swap_chain *chain)
{
    pthread_mutex_lock(&chain->lock);
    return chain;
}

void
swap_chain_unlock(struct swap_chain **chain)
{
    pthread_mutex_unlock(&(*chain)->lock);
}

static struct swap_chain *
chain_of(struct gl_drawable *drawable)
{
    return drawable ? CONTAINER_OF(drawable, struct swap_chain, drawable) : NULL;
}

struct swap_chain *
swap_chain_of_context(const struct gl_context *ctx)
{
    return chain_of(ctx->framebuffer.draw_drawable);
}

/* --- Buffers --- */

static struct ivy_rect
whole(const struct ivy_resource *resource)
{
    return (struct ivy_rect){ 0, 0, ivy_resource_desc(resource)->width, ivy_resource_desc(resource)->height };
}

static bool
fits(const struct swap_chain *chain, const struct chain_buffer *buffer)
{
    return buffer->resource && whole(buffer->resource).width == MAX(chain->width, 1) &&
           whole(buffer->resource).height == MAX(chain->height, 1);
}

/* Whatever lies outside either of them is left alone. */
static void
copy(struct gl_context *ctx, struct ivy_resource *to, struct ivy_resource *from, struct ivy_rect rect)
{
    int32_t right = rect.x + rect.width, bottom = rect.y + rect.height;

    ivy_blit(ctx->pipe, &(struct ivy_blit){ { from, format_linear(ivy_resource_desc(from)->format) },
                                            { to, format_linear(ivy_resource_desc(to)->format) },
                                            rect.x,
                                            rect.y,
                                            right,
                                            bottom,
                                            rect.x,
                                            rect.y,
                                            right,
                                            bottom,
                                            IVY_ASPECT_COLOR });
}

static void
forget(struct swap_chain *chain, struct chain_buffer *buffer)
{
    if (buffer->handle)
        chain->backend->forget(chain, buffer);
    buffer->handle = 0;
    buffer->busy = false;
}

static void
empty(struct swap_chain *chain, struct chain_buffer *buffer)
{
    forget(chain, buffer);
    ivy_release(buffer->resource);
    *buffer = (struct chain_buffer){ 0 };
}

static bool
refill(struct swap_chain *chain, struct chain_buffer *buffer)
{
    empty(chain, buffer);
    if ((chain->gone || !chain->backend->share || chain->backend->share(chain, buffer)) &&
        (buffer->resource ||
         present_resize(device_screen(), &chain->config, &buffer->resource, chain->width, chain->height)))
        return true;
    empty(chain, buffer);
    return false;
}

bool
swap_chain_allocate_shared(struct swap_chain *chain, struct chain_buffer *buffer, uint32_t usage,
                           const uint64_t *modifiers, unsigned modifier_count)
{
    struct image image;

    image_create(&image, device_screen(), chain->config.fourcc, chain->width, chain->height, usage, modifiers,
                 modifier_count);
    return (buffer->resource = image.planes[0]);
}

/* The one with the most recent picture, so that spare ones are never allocated. */
static struct chain_buffer *
youngest_free_buffer(struct swap_chain *chain)
{
    struct chain_buffer *best = NULL;

    for (struct chain_buffer *each = chain->buffers; each < chain->buffers + CHAIN_LENGTH; each++) {
        if ((!each->busy || chain->gone) && (!best || (each->age && (!best->age || each->age < best->age))))
            best = each;
    }
    return best;
}

static struct chain_buffer *
take_back(struct swap_chain *chain, struct gl_context *ctx)
{
    struct chain_buffer *back = chain->back;

    if (back && fits(chain, back))
        return back;

    /* A window that is resized in the middle of a frame keeps what was drawn. */
    struct chain_buffer *earlier = back ? back : chain->preserves ? chain->shown : NULL;
    while (!back && !(back = youngest_free_buffer(chain))) {
        enum chain_status status = chain->backend->wait_for_release(chain);

        chain->gone = status == CHAIN_GONE;
        if (status == CHAIN_NO_MEMORY)
            return NULL;
    }

    struct ivy_resource *picture = earlier ? ivy_retain(earlier->resource) : NULL;
    chain->back = fits(chain, back) || refill(chain, back) ? back : NULL;
    if (chain->back && picture && picture != back->resource) {
        copy(ctx, back->resource, picture, whole(picture));
        back->age = earlier != back && fits(chain, earlier);
    }
    ivy_release(picture);
    return chain->back;
}

static struct chain_buffer *
take_front(struct swap_chain *chain, struct gl_context *ctx)
{
    struct chain_buffer *front = &chain->front, *shown = chain->shown;

    if (!fits(chain, front)) {
        if (!refill(chain, front))
            return NULL;

        /* The last frame may not have reached the screen yet. */
        chain->front_is_stale = !shown || shown == chain->back || !fits(chain, shown);
        if (!chain->front_is_stale)
            copy(ctx, front->resource, shown->resource, whole(front->resource));
    }
    if (chain->front_is_stale && !chain->gone && chain->backend->copy_in)
        chain->backend->copy_in(chain, ctx, front);
    chain->front_is_stale = false;
    return front;
}

static void
copy_out(struct swap_chain *chain, struct gl_context *ctx, struct chain_buffer *buffer, struct ivy_rect rect)
{
    if (!chain->gone && chain->backend->copy_out && rect.width && rect.height)
        chain->backend->copy_out(chain, ctx, buffer, rect);
}

/* --- What GL calls --- */

static void
measure(struct swap_chain *chain, bool ask)
{
    uint32_t width = chain->width, height = chain->height;

    if (chain->gone || !chain->backend->measure)
        return;
    chain->gone = !chain->backend->measure(chain, ask, &width, &height);
    if ((width == chain->width && height == chain->height) || (chain->frame_has_begun && chain->backend->holds_size))
        return;
    chain->width = width;
    chain->height = height;
    gl_drawable_invalidate(&chain->drawable);
}

static bool
get_buffers(struct gl_drawable *drawable, struct gl_context *ctx, unsigned wanted, struct ivy_resource *buffers[2])
{
    struct swap_chain *chain = chain_of(drawable);
    CHAIN_LOCKED(chain);

    measure(chain, false);
    chain->frame_has_begun = true;
    foreach_bit (i, wanted) {
        bool is_back = drawable->visual.double_buffered && (i == GL_WINDOW_BACK || !chain->offers_front);
        struct chain_buffer *buffer = is_back ? take_back(chain, ctx) : take_front(chain, ctx);

        if (!buffer)
            return false;
        buffers[i] = ivy_retain(buffer->resource);
    }
    return true;
}

static void
show_front(struct gl_drawable *drawable, struct gl_context *ctx)
{
    struct swap_chain *chain = chain_of(drawable);
    CHAIN_LOCKED(chain);

    if (!chain->front.resource)
        return;
    copy_out(chain, ctx, &chain->front, whole(chain->front.resource));
    measure(chain, false);
}

static void
free_chain(struct gl_drawable *drawable)
{
    struct swap_chain *chain = chain_of(drawable);

    for (unsigned i = 0; i < CHAIN_LENGTH; i++)
        ivy_release(chain->buffers[i].resource);
    ivy_release(chain->front.resource);
    ivy_release(chain->last_frame);
    free(chain);
}

/* A program answers a resize with a new viewport, whenever in the frame it hears of it. */
void
swap_chain_notice_viewport(struct gl_context *ctx, unsigned width, unsigned height)
{
    struct swap_chain *chain = swap_chain_of_context(ctx);

    if (!chain || ctx->framebuffer.draw != ctx->framebuffer.window)
        return;
    CHAIN_LOCKED(chain);
    if (width != chain->width || height != chain->height)
        measure(chain, false);
}

/* --- A chain's life --- */

void *
swap_chain_create(size_t size, const struct chain_backend *backend, const struct loader_config *config,
                  enum chain_kind kind)
{
    static const struct gl_drawable_hooks hooks = { get_buffers, show_front, free_chain };
    struct swap_chain *chain = calloc(1, size);

    if (!chain)
        return NULL;
    gl_drawable_init(&chain->drawable, &config->visual, &hooks);
    chain->backend = backend;
    chain->config = *config;
    chain->kind = kind;
    chain->interval = options()->vblank_mode >= VBLANK_DEFAULT_1;
    chain->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    return chain;
}

struct swap_chain *
swap_chain_for_pbuffer(const struct loader_config *config, uint32_t width, uint32_t height)
{
    struct swap_chain *chain = swap_chain_create(sizeof *chain, &no_window_system, config, CHAIN_PBUFFER);

    if (!chain)
        return NULL;
    chain->width = width;
    chain->height = height;
    if (refill(chain, &chain->front))
        return chain;
    swap_chain_release(chain);
    return NULL;
}

void
swap_chain_close(struct swap_chain *chain)
{
    CHAIN_LOCKED(chain);

    for (unsigned i = 0; i < CHAIN_LENGTH; i++)
        forget(chain, &chain->buffers[i]);
    forget(chain, &chain->front);
    if (chain->backend->close)
        chain->backend->close(chain);
    chain->backend = &no_window_system;
    chain->gone = true;
}

struct swap_chain *
swap_chain_retain(struct swap_chain *chain)
{
    chain->drawable.references++;
    return chain;
}

void
swap_chain_release(struct swap_chain *chain)
{
    gl_drawable_release(&chain->drawable);
}

void
swap_chain_destroy(struct swap_chain *chain)
{
    if (chain) {
        swap_chain_close(chain);
        swap_chain_release(chain);
    }
}

bool
swap_chain_measure(struct swap_chain *chain)
{
    CHAIN_LOCKED(chain);

    measure(chain, true);
    return !chain->gone;
}

/* GL fetches the buffers of a context's first drawable, to learn its size. That begins no frame. */
enum chain_status
swap_chain_make_current(struct gl_context *ctx, struct swap_chain *draw, struct swap_chain *read)
{
    if (!draw)
        return gl_make_current(ctx, NULL, NULL) ? CHAIN_OK : CHAIN_NO_MEMORY;
    if (!swap_chain_measure(draw) || (read != draw && !swap_chain_measure(read)))
        return CHAIN_GONE;

    bool had_begun = draw->frame_has_begun, bound = gl_make_current(ctx, &draw->drawable, &read->drawable);
    if (!had_begun) {
        draw->frame_has_begun = false;
        gl_drawable_invalidate(&draw->drawable);
    }
    return bound ? CHAIN_OK : CHAIN_NO_MEMORY;
}

/* --- Frames --- */

void
swap_chain_set_interval(struct swap_chain *chain, int interval)
{
    int mode = options()->vblank_mode;

    chain->interval = mode == VBLANK_NEVER ? 0 : mode == VBLANK_ALWAYS ? MAX(abs(interval), 1) : interval;
}

struct ivy_rect
swap_chain_damage(const struct chain_buffer *buffer, const struct chain_frame *frame, size_t index)
{
    struct ivy_rect all = whole(buffer->resource);

    if (!frame->damage_count)
        return all;

    const int32_t *rect = frame->damage[index];
    int64_t left = CLAMP(rect[0], 0, all.width), right = CLAMP((int64_t)rect[0] + rect[2], left, all.width);
    int64_t low = CLAMP(rect[1], 0, all.height), high = CLAMP((int64_t)rect[1] + rect[3], low, all.height);
    return (struct ivy_rect){ left, all.height - high, right - left, high - low };
}

int
swap_chain_age(struct swap_chain *chain, struct gl_context *ctx)
{
    CHAIN_LOCKED(chain);

    if (!gl_drawable_update(ctx, &chain->drawable, 0))
        return -1;
    return chain->back ? chain->back->age : 0;
}

/* Resolves and submits it. A frame in which nothing was drawn has yet to get one. */
static struct chain_buffer *
finish_back(struct swap_chain *chain, struct gl_context *ctx)
{
    gl_context_pipe(ctx);
    bool fetched = (chain->frame_has_begun && chain->back) || gl_drawable_update(ctx, &chain->drawable, 0);

    return fetched && present_finish(ctx, &chain->drawable, GL_WINDOW_BACK, &chain->last_frame) ? chain->back : NULL;
}

/* A window's front buffer is kept up for as long as GL uses it in every frame. */
static void
update_front(struct swap_chain *chain, struct gl_context *ctx, struct chain_buffer *back, struct ivy_rect rect)
{
    if (chain->kind == CHAIN_WINDOW && !(chain->drawable.fetched & BIT(GL_WINDOW_FRONT)))
        empty(chain, &chain->front);
    if (!chain->front.resource)
        return;
    copy(ctx, chain->front.resource, back->resource, rect);
    ivy_flush(ctx->pipe, NULL);
}

enum chain_status
swap_chain_swap(struct swap_chain *chain, struct gl_context *ctx, const struct chain_frame *frame)
{
    CHAIN_LOCKED(chain);

    if (!chain->drawable.visual.double_buffered || chain->kind == CHAIN_PIXMAP) {
        gl_context_flush(ctx, NULL);
        return chain->gone ? CHAIN_GONE : CHAIN_OK;
    }

    struct chain_buffer *back = finish_back(chain, ctx);
    if (!back)
        return chain->gone ? CHAIN_GONE : CHAIN_NO_MEMORY;
    update_front(chain, ctx, back, whole(back->resource));

    enum chain_status status = chain->gone               ? CHAIN_GONE
                               : chain->backend->present ? chain->backend->present(chain, ctx, back, frame)
                                                         : CHAIN_OK;
    for (struct chain_buffer *each = chain->buffers; each < chain->buffers + CHAIN_LENGTH; each++) {
        each->age = each == back ? 1 : each->age + (each->age > 0);
        if (each != back && !each->busy && !fits(chain, each))
            empty(chain, each);
    }
    chain->gone = status == CHAIN_GONE;
    chain->shown = back;
    chain->back = NULL;
    chain->frame_has_begun = false;
    gl_drawable_invalidate(&chain->drawable);
    return status;
}

void
swap_chain_show_part(struct swap_chain *chain, struct gl_context *ctx, const int32_t rect[4])
{
    CHAIN_LOCKED(chain);
    struct chain_buffer *back = chain->drawable.visual.double_buffered ? finish_back(chain, ctx) : NULL;

    if (!back)
        return;

    struct ivy_rect part = swap_chain_damage(back, &(struct chain_frame){ (const int32_t(*)[4])rect, 1 }, 0);
    update_front(chain, ctx, back, part);
    copy_out(chain, ctx, back, part);
    chain->shown = NULL;
    gl_drawable_invalidate(&chain->drawable);
}

void
swap_chain_expire_front(struct swap_chain *chain)
{
    CHAIN_LOCKED(chain);

    chain->front_is_stale = true;
    gl_drawable_invalidate(&chain->drawable);
}

struct ivy_resource *
swap_chain_fetch_front(struct swap_chain *chain, struct gl_context *ctx)
{
    CHAIN_LOCKED(chain);

    gl_context_pipe(ctx);
    chain->front_is_stale = true;
    return take_front(chain, ctx) ? chain->front.resource : NULL;
}

enum chain_status
swap_chain_overwrite(struct swap_chain *chain, struct gl_context *ctx, struct ivy_resource *picture)
{
    CHAIN_LOCKED(chain);
    struct ivy_resource *front = swap_chain_fetch_front(chain, ctx);

    if (!front)
        return CHAIN_NO_MEMORY;
    copy(ctx, front, picture, whole(picture));
    copy_out(chain, ctx, &chain->front, whole(front));
    return CHAIN_OK;
}
