/* Laying out resources, giving them memory, and sharing them with other processes. */
#include "driver/resource/resource.h"

#include <drm_fourcc.h>

/* Vertex fetch and the sampler read a little past the last element [IVB 1.1 §6.19]. */
enum { OVERREAD_BYTES = 64, MAX_PITCH = 256 << 10 };

static const uint64_t modifiers_by_tiling[] = { DRM_FORMAT_MOD_LINEAR, I915_FORMAT_MOD_X_TILED,
                                                I915_FORMAT_MOD_Y_TILED };

static void
finish_resource(void *object)
{
    struct ivy_resource *resource = object;

    bo_release(resource->bo);
    bo_release(resource->aux.bo);
    ivy_release(resource->stencil);
    ivy_release(resource->sampled_copy);
}

static struct hw_shape
choose_shape(const struct ivy_resource_desc *desc, enum hw_tiling tiling)
{
    const struct format_desc *format = format_desc(desc->format);
    struct hw_shape shape = {
        .width = desc->width,
        .height = desc->height,
        .depth = desc->depth,
        .levels = desc->levels,
        .samples = desc->samples,
        .block_bytes = format->depth_bits ? (format->depth_bits == 16 ? 2 : 4) : format->bytes,
        .block_width = format->block_width,
        .block_height = format->block_height,
        .align_x = format->depth_bits == 16 ? 8 : 4,
        .align_y = 4,
        .is_3d = desc->target == IVY_TARGET_3D,
        .compact_layers = format_is_color(desc->format) && desc->levels == 1,
        .interleaved = !format_is_color(desc->format) || desc->usage & USE_STENCIL_COPY,
        .tiling = tiling,
    };

    if (desc->format == IVY_FORMAT_S8_UINT) {
        shape.align_x = shape.align_y = 8;
        shape.tiling = HW_TILING_W;
    }
    return shape;
}

static bool
fits_the_chip(const struct ivy_resource_desc *desc)
{
    uint32_t most = desc->target == IVY_TARGET_3D ? HW_MAX_SIZE_3D : HW_MAX_SIZE_2D;

    if (desc->width > most || desc->height > most || desc->depth > HW_MAX_LAYERS || desc->levels > HW_MAX_LEVELS ||
        !ivy_format_supported(NULL, desc->format, 0, desc->samples) || format_desc(desc->format)->block_width > 4)
        return false;

    /* [BYT structures, RENDER_SURFACE_STATE: Number of Multisamples, Multisampled Surface Storage Format] */
    bool flat = desc->target == IVY_TARGET_2D || desc->target == IVY_TARGET_2D_ARRAY;
    bool too_wide = desc->samples == 8 && !format_is_color(desc->format) && desc->width > HW_MAX_SIZE_2D / 2;
    return desc->samples == 1 || (flat && desc->levels == 1 && !too_wide);
}

/* All but the memory. */
static struct ivy_resource *
describe(struct ivy_screen *screen, struct ivy_resource_desc desc, enum hw_tiling tiling)
{
    desc.height = MAX(desc.height, 1);
    desc.depth = desc.target == IVY_TARGET_CUBE ? 6 : MAX(desc.depth, 1);
    desc.levels = MAX(desc.levels, 1);
    desc.samples = MAX(desc.samples, 1);
    if (desc.target != IVY_TARGET_BUFFER) {
        desc.width = MAX(desc.width, 1);
        if (!fits_the_chip(&desc))
            return NULL;
    }

    struct ivy_resource *resource = object_create(sizeof *resource, finish_resource);
    if (!resource)
        return NULL;
    resource->screen = screen;
    resource->desc = desc;
    if (!is_buffer(resource)) {
        struct hw_shape shape = choose_shape(&desc, tiling);

        hw_layout_init(&resource->layout, &shape);
    }
    return resource;
}

static uint64_t
padded_size(const struct ivy_resource *resource)
{
    struct hw_layout layout = resource->layout;

    layout.total.y += resource->desc.depth >= 6 ? 2 : 0; /* it may be sampled as a cube */
    return hw_layout_bytes(&layout) + (layout.shape.tiling == HW_TILING_LINEAR ? OVERREAD_BYTES : 0);
}

bool
add_aux_buffer(struct ivy_resource *resource)
{
    bool hiz = format_has_depth(resource->desc.format);
    struct hw_layout layout;

    if (resource->aux.bo)
        return true;
    (hiz ? hw_hiz_layout : hw_mcs_layout)(&layout, &resource->layout.shape);

    struct bo *bo = bo_create(&resource->screen->winsys, hw_layout_bytes(&layout), hiz ? "HiZ" : "MCS");
    if (!bo || (!hiz && !bo_map(bo))) {
        bo_release(bo);
        return false;
    }
    /* Ones say that a multisampled pixel is cleared (W33); zeros, that a single-sampled block is not. */
    if (!hiz)
        memset(bo->map, resource->desc.samples > 1 ? 0xff : 0, hw_layout_bytes(&layout));
    resource->aux.stale_slices = UINT64_MAX;
    resource->aux.bo = bo;
    resource->aux.pitch = layout.pitch;
    resource->aux.state = AUX_AGREES;
    return true;
}

static bool
allocate_texture(struct ivy_resource *resource, unsigned owner)
{
    struct ivy_resource_desc desc = resource->desc;

    if (resource->layout.pitch > MAX_PITCH)
        return false;
    resource->bo =
        bo_create_private(&resource->screen->winsys, padded_size(resource), format_desc(desc.format)->name, owner);
    if (!resource->bo)
        return false;
    if (format_has_depth(desc.format) && format_has_stencil(desc.format)) {
        desc.format = IVY_FORMAT_S8_UINT;
        resource->stencil = create_resource(resource->screen, &desc, owner);
        return resource->stencil;
    }
    /* An MCS corrupts signed integers when a channel is left unwritten. */
    if (desc.samples > 1 && !resource->layout.shape.interleaved && format_desc(desc.format)->type != FORMAT_SINT)
        return add_aux_buffer(resource);
    return true;
}

static struct ivy_resource *
create(struct ivy_screen *screen, const struct ivy_resource_desc *desc, enum hw_tiling tiling, unsigned owner)
{
    struct ivy_resource *resource = describe(screen, *desc, tiling);

    if (!resource)
        return NULL;
    if (is_buffer(resource))
        resource->bo = bo_create_private(&screen->winsys, (uint64_t)desc->width + OVERREAD_BYTES, "buffer", owner);
    if (is_buffer(resource) ? resource->bo != NULL : allocate_texture(resource, owner))
        return resource;
    ivy_release(resource);
    return NULL;
}

struct ivy_resource *
create_resource(struct ivy_screen *screen, const struct ivy_resource_desc *desc, unsigned owner)
{
    enum hw_tiling tiling = HW_TILING_Y;

    if (format_is_color(desc->format) && desc->samples <= 1) {
        if (desc->usage & IVY_USE_LINEAR || !is_power_of_two(format_desc(desc->format)->bytes))
            tiling = HW_TILING_LINEAR;
        else if (desc->usage & IVY_USE_SCANOUT)
            tiling = HW_TILING_X; /* the display takes no Y tiles, whose square cache lines suit drawing better */
    }
    return create(screen, desc, tiling, owner);
}

struct ivy_resource *
ivy_resource_create(struct ivy_screen *screen, const struct ivy_resource_desc *desc)
{
    return create_resource(screen, desc, 0);
}

struct ivy_resource *
ivy_buffer_from_memory(struct ivy_screen *screen, void *memory, uint32_t size)
{
    struct ivy_resource *resource = describe(screen, (struct ivy_resource_desc){ .width = size }, HW_TILING_LINEAR);

    if (resource && (resource->bo = bo_borrow(&screen->winsys, memory, size))) {
        resource->valid_end = size;
        return resource;
    }
    ivy_release(resource);
    return NULL;
}

struct ivy_resource *
sampled_copy_of(struct ivy_resource *stencil)
{
    struct ivy_resource_desc desc = stencil->desc;

    desc.format = IVY_FORMAT_R8_UINT;
    desc.usage = USE_STENCIL_COPY;
    pthread_mutex_lock(&stencil->screen->storage_lock);

    struct ivy_resource *copy =
        stencil->sampled_copy ? stencil->sampled_copy : create_resource(stencil->screen, &desc, 0);

    if (copy && !stencil->sampled_copy) {
        copy->copied_stencil = stencil;
        copy->aux.state = AUX_PENDING;
        stencil->sampled_copy = copy;
        storage_changed(stencil); /* draws must note their writes again */
    }
    pthread_mutex_unlock(&stencil->screen->storage_lock);
    return copy;
}

const struct ivy_resource_desc *
ivy_resource_desc(const struct ivy_resource *resource)
{
    return &resource->desc;
}

static bool
can_be_shared(const struct ivy_resource_desc *desc)
{
    return desc->target == IVY_TARGET_2D && desc->levels <= 1 && desc->depth <= 1 &&
           ivy_format_supported(NULL, desc->format, IVY_USE_SHARED, desc->samples);
}

struct ivy_resource *
ivy_resource_create_shared(struct ivy_screen *screen, const struct ivy_resource_desc *desc, const uint64_t *modifiers,
                           size_t count)
{
    int best = desc->usage & IVY_USE_LINEAR    ? HW_TILING_LINEAR
               : desc->usage & IVY_USE_SCANOUT ? HW_TILING_X
                                               : HW_TILING_Y;

    if (!can_be_shared(desc))
        return NULL;
    for (int tiling = best; tiling >= HW_TILING_LINEAR; tiling--) {
        for (size_t i = 0; i < count; i++) {
            if (modifiers[i] == modifiers_by_tiling[tiling])
                return create(screen, desc, tiling, 0);
        }
    }
    return NULL;
}

/* Another process's word on the layout is checked, since the GPU would read whatever lies beyond the buffer. */
static bool
adopt_layout(struct ivy_resource *resource, const struct ivy_shared_layout *shared)
{
    struct hw_layout *layout = &resource->layout;
    bool linear = layout->shape.tiling == HW_TILING_LINEAR;
    uint32_t pixel = layout->shape.block_bytes, row = resource->desc.width * pixel;

    layout->pitch = shared->stride;
    resource->offset = shared->offset;

    uint64_t bytes = linear ? (uint64_t)layout->pitch * (resource->desc.height - 1) + row : hw_layout_bytes(layout);
    return shared->stride >= row && shared->stride <= MAX_PITCH &&
           shared->stride % (linear ? pixel : hw_tile_width(layout->shape.tiling)) == 0 &&
           shared->offset % (linear ? pixel : HW_TILE_BYTES) == 0 && shared->offset + bytes <= resource->bo->size;
}

struct ivy_resource *
ivy_resource_import(struct ivy_screen *screen, const struct ivy_resource_desc *desc,
                    const struct ivy_shared_layout *shared)
{
    enum hw_tiling tiling;

    if (!can_be_shared(desc))
        return NULL;

    struct bo *bo = bo_import(&screen->winsys, shared->fd, &tiling);
    if (!bo)
        return NULL;
    if (shared->modifier != DRM_FORMAT_MOD_INVALID) {
        for (tiling = 0; tiling < ARRAY_SIZE(modifiers_by_tiling) && modifiers_by_tiling[tiling] != shared->modifier;)
            tiling++;
    }

    struct ivy_resource *resource = tiling <= HW_TILING_Y ? describe(screen, *desc, tiling) : NULL;
    if (!resource) {
        bo_release(bo);
        return NULL;
    }
    resource->bo = bo;
    if (adopt_layout(resource, shared))
        return resource;
    ivy_release(resource);
    return NULL;
}

bool
ivy_resource_export(struct ivy_resource *resource, struct ivy_shared_layout *shared)
{
    enum hw_tiling tiling = resource->layout.shape.tiling;

    if (!format_is_color(resource->desc.format) || resource->desc.samples > 1 ||
        !is_power_of_two(format_desc(resource->desc.format)->bytes))
        return false;
    *shared = (struct ivy_shared_layout){
        .fd = bo_export(resource->bo, tiling, resource->layout.pitch),
        .offset = resource->offset,
        .stride = resource->layout.pitch,
        .handle = resource->bo->handle,
        .modifier = modifiers_by_tiling[tiling],
    };
    return shared->fd >= 0;
}
