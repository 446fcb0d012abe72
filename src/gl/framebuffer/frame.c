/* From a bound framebuffer to its images: completeness, and what the driver is given to draw to. */
#include "gl/framebuffer/drawable.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/texture/texture.h"

struct gl_surface
gl_attached_surface(const struct gl_attachment *attachment)
{
    if (attachment->renderbuffer)
        return (struct gl_surface){ &attachment->renderbuffer->image };
    if (!attachment->texture)
        return (struct gl_surface){ 0 };

    struct gl_image *image = &attachment->texture->images[attachment->face][attachment->level];
    unsigned layers = attachment->texture->target == SAMPLER_CUBE ? 6 : image->depth;
    return (struct gl_surface){ image, attachment->layer, attachment->layered ? layers : 0 };
}

/* OpenGL ES 3.0, section 4.4.4.1, and the unsized formats of EXT_texture_type_2_10_10_10_REV and OES_texture_float. */
static bool
es_can_attach(struct gl_texture *texture, GLint level, const struct gl_image *image)
{
    unsigned bits = gl_format_is_color(image->format) ? format_component_bits(image->storage, 0) : 0;

    if (image->internal_format == image->format->base && (bits == 10 || bits == 32))
        return false;
    if (texture->immutable_levels || level <= texture->params.base_level)
        return true;
    gl_texture_check(texture);
    return texture->mipmap_complete;
}

static bool
attachment_is_complete(struct gl_context *ctx, const struct gl_attachment *attachment, unsigned point)
{
    const struct gl_image *image = gl_attached_surface(attachment).image;
    unsigned aspect = point == GL_POINT_DEPTH     ? IVY_ASPECT_DEPTH
                      : point == GL_POINT_STENCIL ? IVY_ASPECT_STENCIL
                                                  : IVY_ASPECT_COLOR;

    if (!image->format || !image->width || !image->height || attachment->layer >= image->depth ||
        !(gl_aspects_of(image->format->ideal) & aspect) ||
        !(gl_format_is_renderable(ctx, image->format) || (image->is_foreign && image->format->name == GL_RGB10)))
        return false;
    if (ctx->api == GL_API_ES && attachment->texture && !es_can_attach(attachment->texture, attachment->level, image))
        return false;
    return !attachment->layered || attachment->texture->target != SAMPLER_CUBE ||
           (gl_level_is_consistent(attachment->texture, attachment->level, attachment->level) &&
            gl_texture_gather(ctx, attachment->texture, attachment->level, attachment->level));
}

/* The chip has one size, level and layer for both buffers [SNB 2.1 §7.5.5.1]; ES 3.0 asks for one
 * image, but a program that asked for ES 2.0 may know no packed format. */
static bool
depth_suits_stencil(const struct gl_context *ctx, const struct gl_surface *depth, const struct gl_surface *stencil)
{
    struct ivy_surface a = gl_pipe_surface(depth, false), b = gl_pipe_surface(stencil, false);
    bool is_es_3 = ctx->api == GL_API_ES && ctx->desc.major >= 3;
    const struct ivy_resource_desc *first = ivy_resource_desc(a.resource), *second = ivy_resource_desc(b.resource);

    return (!is_es_3 || a.resource == b.resource) && a.level == b.level && a.first_layer == b.first_layer &&
           first->width == second->width && first->height == second->height && first->depth == second->depth;
}

static GLenum
measure_defaults(const struct gl_context *ctx, const struct gl_framebuffer *framebuffer, struct gl_frame *frame)
{
    GLint samples = framebuffer->defaults.samples;

    *frame = (struct gl_frame){ framebuffer->defaults.width, framebuffer->defaults.height,
                                samples ? gl_choose_samples(ctx->screen, IVY_FORMAT_R8_UNORM, samples) : 0,
                                framebuffer->defaults.layers };
    return frame->width && frame->height ? GL_FRAMEBUFFER_COMPLETE : GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT;
}

/* OpenGL 3.3, section 4.4.4. */
static GLenum
measure_attachments(struct gl_context *ctx, const struct gl_framebuffer *framebuffer, struct gl_frame *frame)
{
    const struct gl_attachment *first = NULL;
    GLenum status = GL_FRAMEBUFFER_COMPLETE;

    for (unsigned point = 0; point < GL_POINT_COUNT; point++) {
        const struct gl_attachment *attachment = &framebuffer->attachments[point];
        if (!attachment->renderbuffer && !attachment->texture)
            continue;
        if (!attachment_is_complete(ctx, attachment, point))
            return GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT;

        struct gl_surface surface = gl_attached_surface(attachment);
        const struct gl_image *image = surface.image;
        if (!first) {
            first = attachment;
            *frame = (struct gl_frame){ image->width, image->height, image->samples, surface.layers };
        }
        if (image->samples != frame->samples ||
            (image->samples &&
             image->fixed_sample_locations != gl_attached_surface(first).image->fixed_sample_locations))
            status = GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE;
        else if (attachment->layered != first->layered || (attachment->layered && point < GL_POINT_DEPTH &&
                                                           attachment->texture->target != first->texture->target))
            status = GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS;
        else if (status == GL_FRAMEBUFFER_COMPLETE && !gl_image_can_be_drawn(image))
            status = GL_FRAMEBUFFER_UNSUPPORTED;
        frame->width = MIN(frame->width, image->width);
        frame->height = MIN(frame->height, image->height);
        frame->layers = MIN(frame->layers, surface.layers);
    }
    return first ? status : measure_defaults(ctx, framebuffer, frame);
}

static GLenum
inspect_object(struct gl_context *ctx, const struct gl_framebuffer *framebuffer, const GLenum *buffers, unsigned count,
               struct gl_frame *frame)
{
    GLenum status = measure_attachments(ctx, framebuffer, frame);

    if (status != GL_FRAMEBUFFER_COMPLETE)
        return status;
    for (unsigned i = 0; i < count; i++) {
        if (buffers[i] != GL_NONE) {
            frame->colors[i] = gl_attached_surface(&framebuffer->attachments[buffers[i] - GL_COLOR_ATTACHMENT0]);
            frame->color_count = i + 1;
        }
    }
    frame->flipped = framebuffer->flip_y;
    frame->depth = gl_attached_surface(&framebuffer->attachments[GL_POINT_DEPTH]);
    frame->stencil = gl_attached_surface(&framebuffer->attachments[GL_POINT_STENCIL]);
    if (frame->depth.image && frame->stencil.image && !depth_suits_stencil(ctx, &frame->depth, &frame->stencil))
        return GL_FRAMEBUFFER_UNSUPPORTED;
    return status;
}

/* A name such as GL_FRONT_AND_BACK, which can only stand alone, spreads over two colour buffers. */
static GLenum
inspect_window(struct gl_context *ctx, struct gl_drawable *drawable, const GLenum *buffers, unsigned count,
               struct gl_frame *frame)
{
    unsigned wanted = 0;

    for (unsigned i = 0; i < count; i++)
        wanted |= gl_window_buffers(ctx, drawable, buffers[i]);
    if (!drawable || !gl_drawable_update(ctx, drawable, wanted))
        return GL_FRAMEBUFFER_UNDEFINED;

    const struct gl_visual *visual = &drawable->visual;
    *frame =
        (struct gl_frame){ drawable->width, drawable->height, visual->samples, .flipped = true, .is_window = true };
    for (unsigned i = 0; i < count; i++) {
        unsigned slot = i;
        foreach_bit (buffer, gl_window_buffers(ctx, drawable, buffers[i])) {
            frame->colors[slot].image = visual->samples ? &drawable->multisampled[buffer] : &drawable->visible[buffer];
            frame->color_count = ++slot;
        }
    }
    frame->depth.image = format_has_depth(visual->depth_stencil) ? &drawable->depth_stencil : NULL;
    frame->stencil.image = format_has_stencil(visual->depth_stencil) ? &drawable->depth_stencil : NULL;
    return GL_FRAMEBUFFER_COMPLETE;
}

GLenum
gl_inspect_framebuffer(struct gl_context *ctx, const struct gl_framebuffer *framebuffer, enum gl_frame_use use,
                       struct gl_frame *frame)
{
    const struct gl_framebuffer_state *state = &ctx->framebuffer;
    bool draws = use == GL_FOR_DRAWING;

    const GLenum *buffers = draws ? framebuffer->draw_buffers : &framebuffer->read_buffer;
    unsigned count = draws ? MAX_DRAW_BUFFERS : 1;
    GLenum status =
        framebuffer == state->window
            ? inspect_window(ctx, draws ? state->draw_drawable : state->read_drawable, buffers, count, frame)
            : inspect_object(ctx, framebuffer, buffers, count, frame);

    if (status != GL_FRAMEBUFFER_COMPLETE)
        *frame = (struct gl_frame){ 0 };
    return status;
}

bool
gl_get_frame_of(struct gl_context *ctx, const struct gl_framebuffer *framebuffer, enum gl_frame_use use,
                struct gl_frame *frame)
{
    GLenum status = gl_inspect_framebuffer(ctx, framebuffer, use, frame);

    return status == GL_FRAMEBUFFER_COMPLETE ||
           gl_error(ctx, GL_INVALID_FRAMEBUFFER_OPERATION, "the status of the %s framebuffer is %s",
                    use == GL_FOR_DRAWING ? "draw" : "read", gl_enum_name(status));
}

GLenum
gl_inspect_frame(struct gl_context *ctx, enum gl_frame_use use, struct gl_frame *frame)
{
    return gl_inspect_framebuffer(ctx, use == GL_FOR_DRAWING ? ctx->framebuffer.draw : ctx->framebuffer.read, use,
                                  frame);
}

bool
gl_get_frame(struct gl_context *ctx, enum gl_frame_use use, struct gl_frame *frame)
{
    return gl_get_frame_of(ctx, use == GL_FOR_DRAWING ? ctx->framebuffer.draw : ctx->framebuffer.read, use, frame);
}

static GLenum
check_status(struct gl_context *ctx, const struct gl_framebuffer *framebuffer, GLenum target)
{
    struct gl_frame frame;

    return framebuffer ? gl_inspect_framebuffer(ctx, framebuffer,
                                                target == GL_READ_FRAMEBUFFER ? GL_FOR_READING : GL_FOR_DRAWING, &frame)
                       : 0;
}

GLenum
gl_CheckFramebufferStatus(struct gl_context *ctx, GLenum target)
{
    return check_status(ctx, gl_bound_framebuffer(ctx, target), target);
}

GLenum
gl_CheckNamedFramebufferStatus(struct gl_context *ctx, GLuint name, GLenum target)
{
    return gl_bound_framebuffer(ctx, target) ? check_status(ctx, gl_named_framebuffer(ctx, name), target) : 0;
}

struct ivy_surface
gl_pipe_surface(const struct gl_surface *surface, bool srgb)
{
    if (!surface->image)
        return (struct ivy_surface){ 0 };

    struct ivy_surface result = gl_image_surface(surface->image, surface->layer);
    result.layers = MAX(surface->layers, 1);
    result.format = srgb ? result.format : format_linear(result.format);
    return result;
}

void
gl_set_pipe_frame(struct gl_context *ctx, const struct gl_frame *frame)
{
    struct ivy_framebuffer framebuffer = {
        frame->width,
        frame->height,
        MAX(frame->samples, 1),
        MAX(frame->layers, 1),
        frame->color_count,
        .depth = gl_pipe_surface(&frame->depth, false),
        .stencil = gl_pipe_surface(&frame->stencil, false),
        .flip_y = frame->flipped,
    };

    for (unsigned i = 0; i < frame->color_count; i++)
        framebuffer.colors[i] = gl_pipe_surface(&frame->colors[i], ctx->framebuffer.srgb);
    ivy_set_framebuffer(ctx->pipe, &framebuffer);
}

static bool
has_color_type(const struct gl_frame *frame, GLenum type)
{
    for (unsigned i = 0; i < frame->color_count; i++) {
        if (frame->colors[i].image && gl_format_component_type(frame->colors[i].image->format) == type)
            return true;
    }
    return false;
}

bool
gl_frame_is_fixed_point(const struct gl_frame *frame)
{
    return !has_color_type(frame, GL_FLOAT);
}

bool
gl_update_framebuffer(struct gl_context *ctx)
{
    struct gl_frame frame;

    if (!gl_get_frame(ctx, GL_FOR_DRAWING, &frame))
        return false;
    gl_set_pipe_frame(ctx, &frame);
    gl_watch_drawable(ctx, frame.is_window ? ctx->framebuffer.draw_drawable : NULL);
    ctx->target.samples = frame.samples;
    ctx->target.stencil_bits = frame.stencil.image ? 8 : 0;
    ctx->target.color_count = frame.color_count;
    ctx->target.fixed_point = gl_frame_is_fixed_point(&frame);
    ctx->target.clamps_colors = ctx->target.fixed_point && !has_color_type(&frame, GL_SIGNED_NORMALIZED);
    ctx->dirty = (ctx->dirty & ~GL_DIRTY_FRAMEBUFFER) | GL_DIRTY_TARGET;
    return true;
}

bool
gl_clamps(const struct gl_context *ctx, GLenum mode)
{
    return mode == GL_FIXED_ONLY ? ctx->target.fixed_point : mode;
}

bool
gl_refresh_target(struct gl_context *ctx)
{
    return !(ctx->dirty & GL_DIRTY_FRAMEBUFFER) ||
           (gl_CheckFramebufferStatus(ctx, GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE &&
            gl_update_framebuffer(ctx));
}

bool
gl_fragments_are_clamped(struct gl_context *ctx)
{
    gl_refresh_target(ctx);
    return gl_clamps(ctx, ctx->color.clamp_fragment);
}
