/* What every kind of window does with its buffers: private ones, copies out of them, and pacing. */
#pragma once

#include "loader/config.h"

/* Makes `*buffer` a colour buffer of that size, keeping it if it is one already. */
bool present_resize(struct ivy_screen *screen, const struct loader_config *config, struct ivy_resource **buffer,
                    uint32_t width, uint32_t height);

/* The rows of an X image are padded to four bytes. */
static inline size_t
present_x_stride(const struct loader_config *config, uint32_t width)
{
    return loader_config_bits(config) > 16 ? 4 * (size_t)width : ALIGN_UP(2 * (size_t)width, 4);
}

/* The pixels of a rectangle, or with NULL of the whole buffer, at that stride and from malloc. NULL on failure. */
char *present_read(struct gl_context *ctx, const struct loader_config *config, struct ivy_resource *buffer,
                   const struct ivy_rect *rect);

/* Finishes a buffer for another process, and submits. Keeps the CPU at most one frame ahead of the GPU if
 * `last_frame` is not NULL. Gives the buffer, without a new reference, or NULL. */
struct ivy_resource *present_finish(struct gl_context *ctx, struct gl_drawable *drawable, enum gl_window_buffer buffer,
                                    struct ivy_fence **last_frame);

static inline enum gl_window_buffer
present_drawn_buffer(const struct gl_drawable *drawable)
{
    return drawable->visual.double_buffered ? GL_WINDOW_BACK : GL_WINDOW_FRONT;
}
