/* Window buffers, whatever the window system. */
#include "loader/present.h"

#include <stdlib.h>

bool
present_resize(struct ivy_screen *screen, const struct loader_config *config, struct ivy_resource **buffer,
               uint32_t width, uint32_t height)
{
    struct ivy_resource_desc desc = { IVY_TARGET_2D, config->visual.color, MAX(width, 1), MAX(height, 1),
                                      .usage = IVY_USE_RENDER | IVY_USE_SAMPLE };
    const struct ivy_resource_desc *old = *buffer ? ivy_resource_desc(*buffer) : NULL;

    if (old && old->width == desc.width && old->height == desc.height)
        return true;
    ivy_release(*buffer);
    return (*buffer = ivy_resource_create(screen, &desc));
}

char *
present_read(struct gl_context *ctx, const struct loader_config *config, struct ivy_resource *buffer,
             const struct ivy_rect *rect)
{
    const struct ivy_resource_desc *desc = ivy_resource_desc(buffer);
    struct ivy_box box = rect ? (struct ivy_box){ rect->x, rect->y, 0, rect->width, rect->height, 1 }
                              : (struct ivy_box){ 0, 0, 0, desc->width, desc->height, 1 };
    struct ivy_mapping *mapping = ivy_map(ctx->pipe, buffer, 0, &box, IVY_MAP_READ);
    size_t stride = present_x_stride(config, box.width),
           used = loader_config_bits(config) > 16 ? stride : 2 * box.width;

    if (!mapping)
        return NULL;
    char *pixels = calloc(box.height, stride);
    for (int y = 0; pixels && y < box.height; y++)
        memcpy(pixels + y * stride, (const char *)mapping->data + y * mapping->row_stride, used);
    ivy_unmap(ctx->pipe, mapping);
    return pixels;
}

struct ivy_resource *
present_finish(struct gl_context *ctx, struct gl_drawable *drawable, enum gl_window_buffer buffer,
               struct ivy_fence **last_frame)
{
    struct ivy_context *pipe = gl_context_pipe(ctx);
    struct ivy_resource *resource = gl_drawable_resolve(ctx, drawable, buffer);
    struct ivy_fence *fence = NULL;

    if (resource)
        ivy_resolve_for_sharing(pipe, resource);
    gl_context_flush(ctx, last_frame ? &fence : NULL);
    if (last_frame) {
        if (*last_frame)
            ivy_fence_wait(*last_frame, UINT64_MAX);
        ivy_release(*last_frame);
        *last_frame = fence;
    }
    return resource;
}
