/* The swap chain's back end for GBM surfaces, whose window system is the application: it locks each frame, shows it
 * itself, and releases it. A buffer's handle is its gbm_bo. */
#include "loader/gbm/gbm.h"

#include <stdlib.h>

struct surface {
    struct gbm_surface base;
    struct gbm_chain *chain; /* while EGL has a surface for it */
    uint64_t modifiers[];
};

struct gbm_chain {
    struct swap_chain chain;
    struct surface *surface;
    struct chain_buffer *offered; /* swapped, and not yet locked */
};

static bool
share(struct swap_chain *base, struct chain_buffer *buffer)
{
    const struct gbm_surface *surface = &((struct gbm_chain *)base)->surface->base;
    struct gbm_bo *bo = surface->device->bo_create(surface->device, surface->width, surface->height, surface->fourcc,
                                                   surface->usage, surface->modifiers, surface->modifier_count);

    if (bo)
        *buffer = (struct chain_buffer){ ivy_retain(gbm_buffer_image(bo)->planes[0]), (uintptr_t)bo };
    return bo;
}

static void
forget(struct swap_chain *base, struct chain_buffer *buffer)
{
    struct gbm_bo *bo = (struct gbm_bo *)buffer->handle;

    if (bo->destroy_user_data)
        bo->destroy_user_data(bo, bo->user_data);
    bo->device->bo_destroy(bo);
}

/* Only the caller could release one. */
static enum chain_status
refuse_to_wait(struct swap_chain *base)
{
    return CHAIN_NO_MEMORY;
}

static enum chain_status
present(struct swap_chain *base, struct gl_context *ctx, struct chain_buffer *buffer, const struct chain_frame *frame)
{
    struct gbm_chain *chain = (struct gbm_chain *)base;

    if (chain->offered)
        chain->offered->busy = false;
    chain->offered = buffer;
    buffer->busy = true;
    return CHAIN_OK;
}

static void
close_chain(struct swap_chain *base)
{
    ((struct gbm_chain *)base)->surface->chain = NULL;
}

enum chain_status
gbm_create_chain(const struct loader_config *config, struct gbm_surface *base, struct swap_chain **made)
{
    static const struct chain_backend backend = {
        .share = share, .forget = forget, .wait_for_release = refuse_to_wait, .present = present, .close = close_chain
    };
    struct surface *surface = (struct surface *)base;

    if (!gbm_is_ours(base->device))
        return CHAIN_GONE;
    if (surface->chain)
        return CHAIN_TAKEN;
    if (image_opaque_fourcc(config->fourcc) != image_opaque_fourcc(base->fourcc))
        return CHAIN_MISMATCH;
    if (!(surface->chain = swap_chain_create(sizeof *surface->chain, &backend, config, CHAIN_WINDOW)))
        return CHAIN_NO_MEMORY;
    surface->chain->surface = surface;
    *made = &surface->chain->chain;
    (*made)->width = base->width;
    (*made)->height = base->height;
    return CHAIN_OK;
}

/* --- The application's side --- */

static struct gbm_surface *
create_surface(struct gbm_device *device, uint32_t width, uint32_t height, uint32_t format, uint32_t usage,
               const uint64_t *modifiers, unsigned count)
{
    if (!device->supports_format(device, format, usage | GBM_USE_RENDERING))
        return gbm_fail(EINVAL);

    struct surface *surface = calloc(1, sizeof *surface + count * sizeof *modifiers);
    if (!surface)
        return NULL;
    surface->base = (struct gbm_surface){ device, width, height, gbm_fourcc(format), usage, surface->modifiers, count };
    for (unsigned i = 0; i < count; i++)
        surface->modifiers[i] = modifiers[i];
    return &surface->base;
}

static struct gbm_bo *
lock_front(struct gbm_surface *surface)
{
    struct gbm_chain *chain = ((struct surface *)surface)->chain;

    if (!chain)
        return gbm_fail(EINVAL);
    CHAIN_LOCKED(&chain->chain);
    struct chain_buffer *front = chain->offered;

    chain->offered = NULL;
    return front ? (struct gbm_bo *)front->handle : gbm_fail(EINVAL);
}

static void
release(struct gbm_surface *surface, struct gbm_bo *bo)
{
    struct gbm_chain *chain = ((struct surface *)surface)->chain;

    if (!chain)
        return;
    CHAIN_LOCKED(&chain->chain);
    for (unsigned i = 0; i < CHAIN_LENGTH; i++)
        chain->chain.buffers[i].busy &= chain->chain.buffers[i].handle != (uintptr_t)bo;
}

static int
has_free_buffers(struct gbm_surface *surface)
{
    const struct gbm_chain *chain = ((struct surface *)surface)->chain;
    unsigned busy = 0;

    for (unsigned i = 0; chain && i < CHAIN_LENGTH; i++)
        busy += chain->chain.buffers[i].busy;
    return busy < CHAIN_LENGTH;
}

static void
destroy_surface(struct gbm_surface *base)
{
    struct surface *surface = (struct surface *)base;

    if (surface->chain)
        swap_chain_close(&surface->chain->chain);
    free(surface);
}

void
gbm_set_surface_functions(struct gbm_device *device)
{
    device->surface_create = create_surface;
    device->surface_lock_front = lock_front;
    device->surface_release = release;
    device->surface_has_free_buffers = has_free_buffers;
    device->surface_destroy = destroy_surface;
}
