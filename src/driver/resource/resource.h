/* Resources: buffers and textures, their memory, and the side buffers that speed up drawing to them. */
#pragma once

#include "driver/resource/formats.h"
#include "driver/screen.h"
#include "hw/layout.h"

/* Which of a surface and its side buffer holds the picture. */
enum aux_state {
    AUX_AGREES,  /* both; or there is no side buffer */
    AUX_PENDING, /* the surface needs a resolve before anything but the renderer looks at it */
};

enum { MOST_HIZ_SLICES = 64 }; /* a slice is a layer of a level; they are numbered level by level */
enum { ALL_CHANNELS = 0xf };
enum { USE_STENCIL_COPY = 1 << 30 }; /* beside enum ivy_usage */

struct ivy_resource {
    struct object object;
    struct ivy_screen *screen;
    struct ivy_resource_desc desc; /* with no zero that means one */
    struct bo *bo;
    uint32_t offset;
    atomic_uint mappings;
    _Atomic(const void *) user; /* the one context that has used it, or the screen once a second has */

    /* Buffers. Nothing from `valid_end` on was ever written, so no draw can depend on it. */
    atomic_uint valid_end;
    atomic_uint writes; /* counts them, so that copies of its words can be kept fresh */
    struct ivy_resource *next_retired;

    /* Textures. A packed depth-stencil resource is its depth, and points to its stencil. */
    struct hw_layout layout;
    struct ivy_resource *stencil;

    /* The sampler cannot read W tiles, so stencil is sampled from a Y-tiled copy, which is AUX_PENDING while it lags.
     * The stencil owns the copy. */
    struct ivy_resource *_Atomic sampled_copy;
    struct ivy_resource *copied_stencil;

    struct {
        struct bo *bo; /* HiZ or MCS */
        uint32_t pitch;
        _Atomic enum aux_state state;
        _Atomic uint16_t hiz_levels;                   /* those that use HiZ */
        _Atomic uint64_t pending_slices, stale_slices; /* of HiZ: those that are ahead of the surface, and behind it */
        uint32_t clear_value;                          /* as the depth packet or the surface state has it */
        uint64_t private_to; /* the batch, if still open, whose work alone can have made the state what it is */
    } aux;

    /* What a clear left in every pixel of level 0, for the channels that nothing has written since. Depth and stencil
     * count as red. Only the resource's one user reads the rest. */
    struct {
        _Atomic uint8_t channels;
        enum ivy_format format;
        union ivy_color value;
        uint32_t failures; /* of the context until then; a later one may have lost the clear */
    } cleared;
};

static inline bool
is_buffer(const struct ivy_resource *resource)
{
    return resource->desc.target == IVY_TARGET_BUFFER;
}

static inline struct ivy_resource *
stencil_of(struct ivy_resource *resource)
{
    return resource->desc.format == IVY_FORMAT_S8_UINT ? resource : resource->stencil;
}

/* Multisampled colour is always read and written through its MCS; other colour only until it is resolved. */
static inline bool
uses_mcs(const struct ivy_resource *resource)
{
    return resource->aux.bo && format_is_color(resource->desc.format) &&
           (resource->desc.samples > 1 || resource->aux.state == AUX_PENDING);
}

static inline bool
has_hiz(const struct ivy_surface *surface)
{
    return surface->resource && surface->resource->aux.hiz_levels & BIT(surface->level);
}

static inline uint64_t
hiz_slices(const struct ivy_surface *surface)
{
    return UINT64_MAX >> (MOST_HIZ_SLICES - surface->layers)
                             << (surface->level * surface->resource->desc.depth + surface->first_layer);
}

static inline void
note_hiz_written(const struct ivy_surface *surface)
{
    struct ivy_resource *resource = surface->resource;

    if (hiz_slices(surface) & ~resource->aux.pending_slices)
        resource->aux.pending_slices |= hiz_slices(surface);
    resource->aux.state = AUX_PENDING;
}

static inline uint32_t
level_layers(const struct ivy_resource *resource, unsigned level)
{
    return resource->desc.target == IVY_TARGET_3D ? minify(resource->desc.depth, level) : resource->desc.depth;
}

static inline enum ivy_format
surface_format(const struct ivy_surface *surface)
{
    return surface->format ? surface->format : surface->resource->desc.format;
}

/* Whether the surface's channels are other bits than the resource's. */
static inline bool
reinterprets(const struct ivy_surface *surface)
{
    return surface->format && format_for_rendering(format_linear(surface->format)) !=
                                  format_for_rendering(format_linear(surface->resource->desc.format));
}

/* For a write of the GPU's, call it once the batch has the buffer: whoever sees the count must see that too. */
static inline void
note_written(struct ivy_resource *buffer, uint32_t end)
{
    atomic_fetch_add_explicit(&buffer->writes, 1, memory_order_relaxed);
    for (unsigned seen = buffer->valid_end;
         seen < end && !atomic_compare_exchange_weak(&buffer->valid_end, &seen, end);)
        continue;
}

/* `owner` is the id of the context whose leftovers the memory may hold, or 0 for none's. */
struct ivy_resource *create_resource(struct ivy_screen *, const struct ivy_resource_desc *, unsigned owner);

/* Gives a texture its HiZ or MCS if it has none yet. */
bool add_aux_buffer(struct ivy_resource *);

static inline void
storage_changed(struct ivy_resource *resource)
{
    resource->screen->storage_epoch += is_buffer(resource) ? 1 : BIT64(32);
}

/* Made on first use. NULL if memory runs out. */
struct ivy_resource *sampled_copy_of(struct ivy_resource *stencil);

/* These two take NULL too. */
static inline void
note_channels_written(struct ivy_resource *resource, unsigned channels)
{
    if (resource && unlikely(resource->cleared.channels & channels))
        resource->cleared.channels &= ~channels;
}

static inline void
note_stencil_written(struct ivy_resource *stencil)
{
    struct ivy_resource *copy = stencil ? stencil->sampled_copy : NULL;

    note_channels_written(stencil, ALL_CHANNELS);
    if (unlikely(copy) && atomic_exchange(&copy->aux.state, AUX_PENDING) != AUX_PENDING)
        storage_changed(copy);
}
