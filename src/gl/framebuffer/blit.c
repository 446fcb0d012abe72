/* glBlitFramebuffer. */
#include <stdlib.h>

#include "gl/framebuffer/drawable.h"
#include "gl/framebuffer/framebuffer.h"

struct corners {
    int64_t x0, y0, x1, y1;
};

static bool
is_scaled_resolve(GLenum filter)
{
    return filter == GL_SCALED_RESOLVE_FASTEST_EXT || filter == GL_SCALED_RESOLVE_NICEST_EXT;
}

static bool
is_same_image(const struct gl_context *ctx, const struct gl_surface *a, const struct gl_surface *b)
{
    return ctx->api == GL_API_ES && a->image == b->image && a->layer == b->layer;
}

static GLenum
color_class(const struct gl_image *image)
{
    GLenum type = gl_format_component_type(image->format);
    return type == GL_INT || type == GL_UNSIGNED_INT ? type : GL_FLOAT;
}

static bool
same_color_bits(const struct gl_image *a, const struct gl_image *b)
{
    for (unsigned c = 0; c < 4; c++) {
        if (gl_image_bits(a, c) != gl_image_bits(b, c))
            return false;
    }
    return gl_format_component_type(a->format) == gl_format_component_type(b->format);
}

static bool
check_colors(struct gl_context *ctx, const struct gl_frame *read, const struct gl_frame *draw, GLenum filter)
{
    const struct gl_image *source = read->colors[0].image;

    for (unsigned i = 0; source && i < draw->color_count; i++) {
        const struct gl_image *target = draw->colors[i].image;
        if (!target)
            continue;
        if (color_class(source) != color_class(target))
            return gl_error(ctx, GL_INVALID_OPERATION, "integers blit only to integers of the same sign");
        if (color_class(source) != GL_FLOAT && filter != GL_NEAREST)
            return gl_error(ctx, GL_INVALID_OPERATION, "integers cannot be filtered");
        if (is_same_image(ctx, &read->colors[0], &draw->colors[i]))
            return gl_error(ctx, GL_INVALID_OPERATION, "source and destination are the same image");
        if (ctx->api == GL_API_ES && read->samples && !same_color_bits(source, target))
            return gl_error(ctx, GL_INVALID_OPERATION, "resolving samples cannot change the format");
    }
    return true;
}

static bool
check_depth_stencil(struct gl_context *ctx, const struct gl_surface *source, const struct gl_surface *target)
{
    if (!source->image || !target->image)
        return true;

    const struct format_desc *a = format_desc(source->image->storage), *b = format_desc(target->image->storage);
    if (a->depth_bits && b->depth_bits && a->depth_bits != b->depth_bits)
        return gl_error(ctx, GL_INVALID_OPERATION, "the depth formats differ");
    return !is_same_image(ctx, source, target) ||
           gl_error(ctx, GL_INVALID_OPERATION, "source and destination are the same image");
}

static bool
check_samples(struct gl_context *ctx, const struct gl_frame *read, const struct gl_frame *draw, struct corners from,
              struct corners to, GLenum filter)
{
    if (is_scaled_resolve(filter))
        return (read->samples && !draw->samples) ||
               gl_error(ctx, GL_INVALID_OPERATION, "this filter only resolves samples");
    if (!read->samples && !draw->samples)
        return true;
    if (ctx->api == GL_API_ES && (draw->samples || memcmp(&from, &to, sizeof to) != 0))
        return gl_error(ctx, GL_INVALID_OPERATION, "samples can only be resolved, in the same rectangle");
    if (read->samples && draw->samples && read->samples != draw->samples)
        return gl_error(ctx, GL_INVALID_OPERATION, "the sample counts differ");
    if (llabs(from.x1 - from.x0) != llabs(to.x1 - to.x0) || llabs(from.y1 - from.y0) != llabs(to.y1 - to.y0))
        return gl_error(ctx, GL_INVALID_OPERATION, "multisampled buffers cannot be scaled");
    return true;
}

static bool
check_arguments(struct gl_context *ctx, GLbitfield mask, GLenum filter)
{
    if (mask & ~(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT))
        return gl_error(ctx, GL_INVALID_VALUE, "the mask has unknown bits");
    if (filter != GL_NEAREST && filter != GL_LINEAR && !(is_scaled_resolve(filter) && ctx->api != GL_API_ES))
        return gl_bad_enum(ctx, "filter", filter);
    if (filter != GL_NEAREST && mask & ~GL_COLOR_BUFFER_BIT)
        return gl_error(ctx, GL_INVALID_OPERATION, "depth and stencil cannot be filtered");
    return true;
}

static int32_t
row_of(const struct gl_frame *frame, int64_t y)
{
    return (int32_t)(frame->flipped ? MIN(frame->height - y, INT32_MAX) : y);
}

static void
blit_surface(struct gl_context *ctx, struct ivy_blit blit, const struct gl_surface *source,
             const struct gl_surface *target, unsigned aspects)
{
    if (!source->image || !target->image)
        return;
    blit.src = gl_pipe_surface(source, ctx->framebuffer.srgb);
    blit.dst = gl_pipe_surface(target, ctx->framebuffer.srgb);
    blit.src.layers = blit.dst.layers = 1;
    blit.aspects = aspects;
    blit.swizzled = aspects == IVY_ASPECT_COLOR && source->image->format->base != GL_RGBA;
    memcpy(blit.swizzle, gl_base_swizzle(source->image->format->base), sizeof blit.swizzle);
    ivy_blit(ctx->pipe, &blit);
}

static void
blit_framebuffer(struct gl_context *ctx, const struct gl_framebuffer *source, const struct gl_framebuffer *target,
                 struct corners from, struct corners to, GLbitfield mask, GLenum filter)
{
    struct gl_frame read, draw;

    if (!check_arguments(ctx, mask, filter) || !gl_get_frame_of(ctx, source, GL_FOR_READING, &read) ||
        !gl_get_frame_of(ctx, target, GL_FOR_DRAWING, &draw) || !check_samples(ctx, &read, &draw, from, to, filter) ||
        (mask & GL_COLOR_BUFFER_BIT && !check_colors(ctx, &read, &draw, filter)) ||
        (mask & GL_DEPTH_BUFFER_BIT && !check_depth_stencil(ctx, &read.depth, &draw.depth)) ||
        (mask & GL_STENCIL_BUFFER_BIT && !check_depth_stencil(ctx, &read.stencil, &draw.stencil)))
        return;

    struct ivy_rect area = gl_scissor_rect(ctx);
    if (!gl_clip_to_frame(&draw, &area))
        return;
    area.y = MIN(row_of(&draw, area.y), row_of(&draw, area.y + area.height));
    if (draw.is_window)
        gl_mark_front(ctx, ctx->framebuffer.draw_drawable);

    struct ivy_blit blit = {
        .src_x0 = (float)from.x0,
        (float)row_of(&read, from.y0),
        (float)from.x1,
        (float)row_of(&read, from.y1),
        (int32_t)to.x0,
        row_of(&draw, to.y0),
        (int32_t)to.x1,
        row_of(&draw, to.y1),
        .filter = filter == GL_NEAREST ? IVY_FILTER_NEAREST : IVY_FILTER_LINEAR,
        .scissor = &area,
        .conditional = ctx->query.condition,
    };
    for (unsigned i = 0; mask & GL_COLOR_BUFFER_BIT && i < draw.color_count; i++)
        blit_surface(ctx, blit, &read.colors[0], &draw.colors[i], IVY_ASPECT_COLOR);
    if (mask & GL_DEPTH_BUFFER_BIT)
        blit_surface(ctx, blit, &read.depth, &draw.depth, IVY_ASPECT_DEPTH);
    if (mask & GL_STENCIL_BUFFER_BIT)
        blit_surface(ctx, blit, &read.stencil, &draw.stencil, IVY_ASPECT_STENCIL);
}

void
gl_BlitFramebuffer(struct gl_context *ctx, GLint src_x0, GLint src_y0, GLint src_x1, GLint src_y1, GLint dst_x0,
                   GLint dst_y0, GLint dst_x1, GLint dst_y1, GLbitfield mask, GLenum filter)
{
    blit_framebuffer(ctx, ctx->framebuffer.read, ctx->framebuffer.draw,
                     (struct corners){ src_x0, src_y0, src_x1, src_y1 },
                     (struct corners){ dst_x0, dst_y0, dst_x1, dst_y1 }, mask, filter);
}

void
gl_BlitNamedFramebuffer(struct gl_context *ctx, GLuint read_name, GLuint draw_name, GLint src_x0, GLint src_y0,
                        GLint src_x1, GLint src_y1, GLint dst_x0, GLint dst_y0, GLint dst_x1, GLint dst_y1,
                        GLbitfield mask, GLenum filter)
{
    const struct gl_framebuffer *read = gl_named_framebuffer(ctx, read_name),
                                *draw = read ? gl_named_framebuffer(ctx, draw_name) : NULL;

    if (draw)
        blit_framebuffer(ctx, read, draw, (struct corners){ src_x0, src_y0, src_x1, src_y1 },
                         (struct corners){ dst_x0, dst_y0, dst_x1, dst_y1 }, mask, filter);
}
