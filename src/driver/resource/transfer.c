/* Data between the CPU and resources.
 *
 * Only a read waits for the GPU. A write to memory that the GPU still needs takes the first of these that applies:
 * the range was never used; the resource moves to new memory, with a copy of the rest if that is small; the data goes
 * to a staging resource, which the GPU copies from in its turn.
 *
 * A write does not move a resource that another context has used, since that one's thread may be drawing from it.
 *
 * The pixels of a shared resource always go through staging. The display does not see the CPU's caches, and mappings
 * that avoid them are very slow to read; another device's memory cannot be mapped at all; and only a batch waits for
 * another device's fences without fail.
 */
#include <stdlib.h>

#include "driver/context.h"

enum { MOST_BYTES_TO_CARRY = 64 << 10 };

struct transfer {
    struct ivy_mapping mapping;
    struct ivy_resource *resource;
    uint32_t level, flags;
    struct ivy_box box;
    struct bo *mapped; /* if the mapping is a buffer's own memory; else it is `copy` */
    _Alignas(64) uint8_t copy[];
};

static bool
is_everything(const struct ivy_resource *resource, const struct ivy_box *box)
{
    const struct ivy_resource_desc *desc = &resource->desc;

    return box->width == desc->width &&
           (is_buffer(resource) || (desc->levels == 1 && box->height == desc->height && box->depth == desc->depth));
}

void
add_user(struct ivy_context *context, struct ivy_resource *resource)
{
    pthread_mutex_lock(&context->screen->storage_lock);
    for (; resource; resource = resource->stencil) {
        resource->user = !resource->user || resource->user == context ? (void *)context : context->screen;
        if (resource->bo->owner != context->id)
            resource->bo->owner = 0;
    }
    pthread_mutex_unlock(&context->screen->storage_lock);
}

/* An orphan's contents were given up in so many words, which no other thread may meet halfway. */
enum move { MOVE_KEEPING, MOVE_OVERWRITTEN, MOVE_ORPHAN };

static bool
may_move(const struct ivy_context *context, const struct ivy_resource *resource, enum move move)
{
    return (resource->user == context || move == MOVE_ORPHAN) && !resource->bo->shared && !resource->bo->borrowed &&
           !resource->mappings && !resource->aux.bo;
}

static bool
move_to_new_memory(struct ivy_context *context, struct ivy_resource *resource, enum move move)
{
    struct bo *old = resource->bo;
    uint32_t carried = move != MOVE_KEEPING ? 0 : is_buffer(resource) ? resource->valid_end : old->size;

    if (!may_move(context, resource, move) || carried > MOST_BYTES_TO_CARRY ||
        (carried && (in_use(context, old, false) || !bo_map(old))))
        return false;

    struct bo *fresh =
        bo_create_private(old->winsys, old->size, old->name, resource->user == context ? context->id : 0);
    if (!fresh || !bo_map(fresh)) {
        bo_release(fresh);
        return false;
    }
    if (carried)
        memcpy(fresh->map, old->map, carried);

    pthread_mutex_lock(&context->screen->storage_lock);
    bool moves = may_move(context, resource, move);
    if (moves) {
        resource->bo = fresh;
        resource->valid_end = carried;
        storage_changed(resource);
    }
    pthread_mutex_unlock(&context->screen->storage_lock);
    bo_release(moves ? old : fresh);
    return moves;
}

/* Whether the CPU may write the box at once, in whatever memory the resource then has. */
static bool
make_writable(struct ivy_context *context, struct ivy_resource *resource, const struct ivy_box *box, bool discard_all)
{
    if (is_buffer(resource) && box->x >= resource->valid_end)
        return true;
    if (!in_use(context, resource->bo, true) ||
        move_to_new_memory(context, resource, discard_all ? MOVE_OVERWRITTEN : MOVE_KEEPING))
        return !resource->stencil || make_writable(context, resource->stencil, box, discard_all);
    return false;
}

/* Unsynchronized writes may follow, so a buffer that cannot move must be waited for. */
void
ivy_invalidate(struct ivy_context *context, struct ivy_resource *resource)
{
    claim(context, resource);
    if (is_buffer(resource) && resource->valid_end && in_use(context, resource->bo, true) &&
        !move_to_new_memory(context, resource, MOVE_ORPHAN))
        wait_for(context, resource->bo, true, "to orphan a buffer that cannot move");
}

/* --- Textures in the CPU's hands --- */

struct pixels {
    uint8_t *data;
    size_t row_stride, layer_stride;
};

/* Where one plane's pixel lies within a packed depth-stencil pixel. */
struct packing {
    unsigned offset, bytes, pixel_bytes;
};

static void
copy_packed(const struct hw_tiled_memory *memory, struct hw_point at, unsigned stored_bytes, const struct ivy_box *box,
            struct pixels pixels, struct packing packing, bool writing)
{
    for (int32_t y = 0; y < box->height; y++) {
        uint8_t *pixel = pixels.data + y * pixels.row_stride + packing.offset;

        for (int32_t x = 0; x < box->width; x++, pixel += packing.pixel_bytes) {
            uint8_t *stored = memory->base + hw_tiled_offset(memory->tiling, memory->swizzle, memory->pitch,
                                                             (at.x + x) * stored_bytes, at.y + y);

            for (unsigned i = 0; i < packing.bytes; i++)
                *(writing ? &stored[i] : &pixel[i]) = writing ? pixel[i] : stored[i];
            /* What follows is the stencil, which is read next, or padding that must not show old memory. */
            for (unsigned i = packing.bytes; !writing && packing.offset + i < packing.pixel_bytes; i++)
                pixel[i] = 0;
        }
    }
}

static bool
copy_plane(struct ivy_resource *plane, uint32_t level, const struct ivy_box *box, struct pixels pixels,
           const struct packing *packing, bool writing)
{
    const struct hw_layout *layout = &plane->layout;
    enum ivy_format format = plane->desc.format;
    uint32_t bytes = layout->shape.block_bytes, row = format_blocks(format, box->width) * bytes,
             rows = format_blocks(format, box->height);
    uint8_t *base = bo_map(plane->bo);

    if (!base)
        return false;

    struct hw_tiled_memory memory = { base + plane->offset, layout->pitch, layout->shape.tiling,
                                      plane->screen->winsys.swizzle };
    for (int32_t z = box->z; z < box->z + box->depth; z++, pixels.data += pixels.layer_stride) {
        struct hw_point at = hw_image_origin(layout, level, z);

        at.x += format_blocks(format, box->x);
        at.y += format_blocks(format, box->y);
        if (packing)
            copy_packed(&memory, at, bytes, box, pixels, *packing, writing);
        else if (writing)
            hw_tile(&memory, at.x * bytes, at.y, row, rows, pixels.data, pixels.row_stride);
        else
            hw_untile(&memory, at.x * bytes, at.y, row, rows, pixels.data, pixels.row_stride);
    }
    return true;
}

static bool
copy_pixels(struct ivy_resource *resource, uint32_t level, const struct ivy_box *box, struct pixels pixels,
            bool writing)
{
    const struct format_desc *format = format_desc(resource->desc.format);
    struct packing depth = { 0, format->depth_bits / 8, format->bytes }, stencil = { depth.bytes, 1, format->bytes };

    if (!resource->stencil)
        return copy_plane(resource, level, box, pixels, NULL, writing);
    return copy_plane(resource, level, box, pixels, &depth, writing) &&
           copy_plane(resource->stencil, level, box, pixels, &stencil, writing);
}

static void
wait_for_texture(struct ivy_context *context, struct ivy_resource *resource, bool writing)
{
    for (; resource; resource = resource->stencil)
        wait_for(context, resource->bo, writing, writing ? "to write a texture" : "to read a texture");
}

static struct ivy_resource *
create_staging(struct ivy_context *context, const struct ivy_resource *resource, const struct ivy_box *box)
{
    struct ivy_resource_desc desc = { IVY_TARGET_2D_ARRAY, resource->desc.format, box->width, box->height, box->depth };

    if (resource->bo->shared)
        return ivy_context_create_resource(context, &desc);
    return is_power_of_two(format_desc(desc.format)->bytes) ? create_resource(context->screen, &desc, context->id)
                                                            : NULL;
}

static bool
read_texture(struct ivy_context *context, struct ivy_resource *resource, uint32_t level, const struct ivy_box *box,
             struct pixels pixels)
{
    if (!resource->bo->shared) {
        resolve(context, resource);
        wait_for_texture(context, resource, false);
        return copy_pixels(resource, level, box, pixels, false);
    }

    struct ivy_box whole = { 0, 0, 0, box->width, box->height, box->depth };
    struct ivy_resource *staging = create_staging(context, resource, box);
    if (!staging)
        return false;
    copy_texture(context, (struct ivy_surface){ staging }, 0, 0,
                 (struct ivy_surface){ resource, .level = level, .first_layer = box->z }, box);

    bool read = read_texture(context, staging, 0, &whole, pixels);
    ivy_release(staging);
    return read;
}

/* --- Writing --- */

static bool
write_buffer(struct ivy_context *context, struct ivy_resource *resource, const struct ivy_box *box, const void *data)
{
    if (!make_writable(context, resource, box, is_everything(resource, box))) {
        struct ivy_resource *staging =
            create_resource(context->screen, &(struct ivy_resource_desc){ .width = box->width }, context->id);
        bool staged = staging && write_buffer(context, staging, &(struct ivy_box){ .width = box->width }, data);

        if (staged) {
            report_slow(context, "copying %d bytes on the GPU into a buffer that it still uses", box->width);
            copy_buffer_on_gpu(context, resource, box->x, staging, 0, box->width);
        }
        ivy_release(staging);
        if (staged)
            return true;
        wait_for(context, resource->bo, true, "to write a buffer");
    }
    if (!bo_map(resource->bo))
        return false;
    memcpy((char *)resource->bo->map + box->x, data, box->width);
    note_written(resource, (uint32_t)box->x + box->width);
    return true;
}

static bool
stage_texture(struct ivy_context *context, struct ivy_resource *resource, uint32_t level, const struct ivy_box *box,
              struct pixels pixels)
{
    struct ivy_box whole = { 0, 0, 0, box->width, box->height, box->depth };
    struct ivy_resource *staging = create_staging(context, resource, box);
    bool staged = staging && copy_pixels(staging, 0, &whole, pixels, true);

    if (staged) {
        copy_texture(context, (struct ivy_surface){ resource, .level = level, .first_layer = box->z }, box->x, box->y,
                     (struct ivy_surface){ staging }, &whole);
    }
    ivy_release(staging);
    return staged;
}

static bool
write_texture(struct ivy_context *context, struct ivy_resource *resource, uint32_t level, const struct ivy_box *box,
              struct pixels pixels)
{
    if (resource->desc.samples > 1)
        return false;
    if (is_everything(resource, box))
        abandon_picture(context, &(struct ivy_surface){ resource });
    before_plain_write(context, resource);
    if (resource->bo->shared) {
        bool staged = stage_texture(context, resource, level, box, pixels);

        flush_batch(context); /* others expect to see it at once, as with memory of their own */
        return staged;
    }
    if (!make_writable(context, resource, box, is_everything(resource, box))) {
        report_slow(context, "copying %d x %d pixels on the GPU into a texture that it still uses", box->width,
                    box->height);
        if (stage_texture(context, resource, level, box, pixels))
            return true;
        wait_for_texture(context, resource, true);
    }
    return copy_pixels(resource, level, box, pixels, true);
}

bool
ivy_write(struct ivy_context *context, struct ivy_resource *resource, uint32_t level, const struct ivy_box *box,
          const void *data, size_t row_stride, size_t layer_stride)
{
    if (box->width <= 0 || (!is_buffer(resource) && (box->height <= 0 || box->depth <= 0)))
        return true;
    claim(context, resource);
    if (is_buffer(resource))
        return write_buffer(context, resource, box, data);
    return write_texture(context, resource, level, box, (struct pixels){ (uint8_t *)data, row_stride, layer_stride });
}

void
ivy_copy(struct ivy_context *context, struct ivy_resource *to, uint32_t to_level, int32_t x, int32_t y, int32_t z,
         struct ivy_resource *from, uint32_t from_level, const struct ivy_box *box)
{
    struct ivy_box range = { .x = x, .width = box->width };

    if (box->width <= 0)
        return;
    claim(context, to);
    claim(context, from);
    if (!is_buffer(to)) {
        copy_texture(context, (struct ivy_surface){ to, .level = to_level, .first_layer = z }, x, y,
                     (struct ivy_surface){ from, .level = from_level, .first_layer = box->z }, box);
    } else if (box->width <= MOST_BYTES_TO_CARRY && !in_use(context, from->bo, false) &&
               make_writable(context, to, &range, false)) {
        if (!bo_map(from->bo) || !write_buffer(context, to, &range, (char *)from->bo->map + box->x))
            out_of_memory(context);
    } else {
        copy_buffer_on_gpu(context, to, x, from, box->x, box->width);
    }
}

/* --- Mapping --- */

static struct transfer *
new_transfer(size_t copy_bytes)
{
    struct transfer *transfer = aligned_alloc(64, sizeof *transfer + ALIGN_UP(copy_bytes, 64));

    if (transfer)
        *transfer = (struct transfer){ .mapping.data = transfer->copy };
    return transfer;
}

static struct transfer *
map_buffer(struct ivy_context *context, struct ivy_resource *resource, const struct ivy_box *box, uint32_t flags)
{
    bool writing = flags & IVY_MAP_WRITE, discards = flags & (IVY_MAP_DISCARD_RANGE | IVY_MAP_DISCARD_ALL);
    bool discards_all = flags & IVY_MAP_DISCARD_ALL || (discards && is_everything(resource, box));
    bool ready = flags & IVY_MAP_UNSYNCHRONIZED && !(flags & IVY_MAP_DISCARD_ALL);

    if (flags & IVY_MAP_DISCARD_ALL)
        ivy_invalidate(context, resource);
    if (!ready && !(writing && make_writable(context, resource, box, discards_all))) {
        if (discards && !(flags & IVY_MAP_PERSISTENT)) {
            /* Keeps the pointer's alignment what it would be in the buffer itself. */
            struct transfer *transfer = new_transfer(box->x % 64 + (size_t)box->width);

            if (transfer)
                transfer->mapping.data = transfer->copy + box->x % 64;
            return transfer;
        }
        wait_for(context, resource->bo, writing, "to map a buffer");
    }

    struct transfer *transfer = bo_map(resource->bo) ? new_transfer(0) : NULL;
    if (!transfer)
        return NULL;
    transfer->mapped = resource->bo;
    transfer->mapping.data = (char *)resource->bo->map + box->x;
    resource->mappings++;
    if (writing)
        note_written(resource, (uint32_t)box->x + box->width);
    return transfer;
}

static struct transfer *
map_texture(struct ivy_context *context, struct ivy_resource *resource, uint32_t level, const struct ivy_box *box,
            uint32_t flags)
{
    enum ivy_format format = resource->desc.format;
    size_t row = format_row_bytes(format, box->width), layer = row * format_blocks(format, box->height);
    struct transfer *transfer = resource->desc.samples == 1 ? new_transfer(layer * box->depth) : NULL;

    if (!transfer)
        return NULL;
    transfer->mapping.row_stride = row;
    transfer->mapping.layer_stride = layer;
    if (!(flags & IVY_MAP_READ) && flags & (IVY_MAP_DISCARD_RANGE | IVY_MAP_DISCARD_ALL))
        return transfer;

    if (read_texture(context, resource, level, box, (struct pixels){ transfer->copy, row, layer }))
        return transfer;
    free(transfer);
    return NULL;
}

struct ivy_mapping *
ivy_map(struct ivy_context *context, struct ivy_resource *resource, uint32_t level, const struct ivy_box *box,
        uint32_t flags)
{
    claim(context, resource);

    struct transfer *transfer = is_buffer(resource) ? map_buffer(context, resource, box, flags)
                                                    : map_texture(context, resource, level, box, flags);

    if (!transfer)
        return NULL;
    transfer->resource = ivy_retain(resource);
    transfer->level = level;
    transfer->flags = flags;
    transfer->box = *box;
    return &transfer->mapping;
}

void
ivy_unmap(struct ivy_context *context, struct ivy_mapping *mapping)
{
    struct transfer *transfer = (struct transfer *)mapping;

    if (!transfer)
        return;
    if (transfer->mapped)
        transfer->resource->mappings--;
    else if (transfer->flags & IVY_MAP_WRITE && !ivy_write(context, transfer->resource, transfer->level, &transfer->box,
                                                           mapping->data, mapping->row_stride, mapping->layer_stride))
        out_of_memory(context);
    ivy_release(transfer->resource);
    free(transfer);
}
