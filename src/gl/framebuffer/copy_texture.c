/* glCopyTexImage and glCopyTexSubImage: a blit, unless the CPU must compress or convert the pixels. */
#include "gl/framebuffer/framebuffer.h"
#include "gl/texture/arguments.h"
#include "gl/object_calls.h"

static bool
has_component(const struct gl_format *format, unsigned component)
{
    return gl_base_swizzle(format->base)[component] == component;
}

/* OpenGL ES 3.0, section 3.8.5: a copy may drop components, but converts nothing. */
static bool
es_allows(const struct gl_format *to, const struct gl_format *from, bool same_sizes)
{
    for (unsigned c = 0; c < 4; c++) {
        if (has_component(to, c) && !has_component(from, c))
            return false;
        if (has_component(to, c) && same_sizes &&
            format_component_bits(to->ideal, c) != format_component_bits(from->ideal, c))
            return false;
    }
    return gl_format_is_color(to) && !format_is_compressed(to->ideal) &&
           format_desc(to->ideal)->type == format_desc(from->ideal)->type &&
           format_desc(to->ideal)->srgb == format_desc(from->ideal)->srgb;
}

/* The read framebuffer's format for a texture of this one; NULL after raising an error. */
static const struct gl_format *
source_format(struct gl_context *ctx, const struct gl_frame *frame, const struct gl_format *format)
{
    const struct gl_surface *surface = gl_source_surface(ctx, frame, gl_aspects_of(format->ideal));

    return surface ? surface->image->format : NULL;
}

static bool
check_conversion(struct gl_context *ctx, const struct gl_format *to, const struct gl_format *from, bool same_sizes)
{
    bool allowed = ctx->api == GL_API_ES
                       ? es_allows(to, from, same_sizes)
                       : format_is_integer(to->ideal) == format_is_integer(from->ideal) && !gl_format_lacks_encoder(to);

    return allowed || gl_error(ctx, GL_INVALID_OPERATION, "%s cannot be copied to %s", gl_enum_name(from->name),
                               gl_enum_name(to->name));
}

static bool
can_blit(const struct gl_context *ctx, const struct gl_image *to, const struct gl_image *from, unsigned aspect)
{
    if (gl_transfer_aspects(ctx) & aspect || format_is_compressed(to->storage))
        return false;
    return !format_is_integer(to->storage) || format_desc(to->storage)->type == format_desc(from->storage)->type;
}

static void
blit_rows(struct gl_context *ctx, const struct gl_image *to, const struct ivy_box *box, const struct gl_frame *frame,
          const struct gl_surface *from, const struct ivy_rect *rect, unsigned aspect)
{
    int32_t top = rect->y + rect->height;
    struct ivy_blit blit = {
        .src = gl_pipe_surface(from, false),
        .dst = gl_image_surface(to, box->z),
        .src_x0 = (float)rect->x,
        .src_y0 = (float)(frame->flipped ? frame->height - rect->y : rect->y),
        .src_x1 = (float)(rect->x + rect->width),
        .src_y1 = (float)(frame->flipped ? frame->height - top : top),
        .dst_x0 = box->x,
        .dst_y0 = box->y,
        .dst_x1 = box->x + box->width,
        .dst_y1 = box->y + box->height,
        .aspects = aspect,
        .swizzled = aspect == IVY_ASPECT_COLOR,
    };

    blit.dst.format = format_linear(to->storage);
    memcpy(blit.swizzle, gl_base_swizzle(to->format->base), sizeof blit.swizzle);
    ivy_blit(ctx->pipe, &blit);
}

static void
copy_aspect(struct gl_context *ctx, struct gl_image *to, const struct ivy_box *box, const struct gl_frame *frame,
            const struct ivy_rect *rect, unsigned aspect)
{
    const struct gl_surface *from = aspect == IVY_ASPECT_COLOR   ? &frame->colors[0]
                                    : aspect == IVY_ASPECT_DEPTH ? &frame->depth
                                                                 : &frame->stencil;
    struct gl_pixels pixels;

    if (can_blit(ctx, to, from->image, aspect)) {
        blit_rows(ctx, to, box, frame, from, rect, aspect);
    } else if (gl_surface_load(ctx, frame, from, rect, &pixels)) {
        gl_slow_path(ctx, "the CPU converts a copy to %s", gl_enum_name(to->format->name));
        pixels.aspects = aspect;
        gl_image_store(ctx, to, box, &pixels, GL_STEP_TRANSFER);
        gl_pixels_close(ctx, &pixels);
    }
}

/* Copies the pixels at (x, y) to a box as GL counts. Those outside the frame, or on the border, are left out. */
static void
copy_box(struct gl_context *ctx, const struct gl_level *where, struct ivy_box box, const struct gl_frame *frame,
         GLint x, GLint y)
{
    struct ivy_rect rect = { x, y, box.width, box.height };
    if (!gl_clip_to_frame(frame, &rect))
        return;

    box = (struct ivy_box){ box.x + (rect.x - x), box.y + (rect.y - y), box.z, rect.width, rect.height, 1 };
    rect.x += MAX(-box.x, 0);
    rect.y += MAX(-box.y, 0);
    if (!gl_to_pipe_box(where, &box, NULL))
        return;

    /* Each row goes to its own layer of a 1D array. */
    for (int32_t layer = 0; layer < box.depth; layer++) {
        struct ivy_box slice = { box.x, box.y, box.z + layer, box.width, box.height, 1 };
        struct ivy_rect rows = { rect.x, rect.y + layer, box.width, box.height };
        foreach_bit (aspect, gl_aspects_of(where->image->storage))
            copy_aspect(ctx, where->image, &slice, frame, &rows, BIT(aspect));
    }
    gl_texture_level_written(ctx, where->texture, where->level);
}

void
gl_texture_copy_from(struct gl_context *ctx, struct gl_texture *texture, const struct gl_frame *frame, GLint x, GLint y)
{
    struct gl_level where = { texture, .image = &texture->images[0][0] };

    copy_box(ctx, &where, gl_whole_box(texture->target, where.image), frame, x, y);
}

/* The image may be the one that is read, so the frame gets a stand-in that outlives its redefinition. */
static void
redefine_and_copy(struct gl_context *ctx, const struct gl_level *where, const struct gl_image *shape,
                  struct gl_frame *frame, GLint x, GLint y)
{
    struct gl_surface *surfaces[] = { &frame->colors[0], &frame->depth, &frame->stencil };
    struct gl_image old = *where->image;

    for (unsigned i = 0; i < ARRAY_SIZE(surfaces); i++) {
        if (surfaces[i]->image == where->image)
            surfaces[i]->image = &old;
    }
    ivy_retain(old.resource);
    if (gl_texture_define(ctx, where->texture, where->face, where->level, shape))
        copy_box(ctx, where, gl_whole_box(where->texture->target, shape), frame, x, y);
    ivy_release(old.resource);
}

/* OpenGL ES 3.0, table 3.17: an unsized format is linear and has 8 bits at most. */
static const struct gl_format *
es_unsized_format(GLenum name, const struct gl_format *source)
{
    const struct format_desc *desc = format_desc(source->ideal);

    if (source->base == name && desc->type == FORMAT_UNORM && !desc->srgb && desc->bits[0] <= 8)
        return source;
    return gl_es_effective_format(name, name, GL_UNSIGNED_BYTE);
}

static void
define_image(struct gl_context *ctx, unsigned dimensions, struct gl_texture_ref ref, GLint level,
             GLenum internal_format, struct ivy_rect rect, GLint border)
{
    struct gl_image shape = { gl_texture_format(ctx, internal_format), internal_format };
    struct gl_level where;
    struct gl_frame frame;

    if (!gl_find_level(ctx, ref, level, dimensions, 0, &where) || !gl_get_frame(ctx, GL_FOR_READING, &frame))
        return;
    if (!shape.format || (gl_is_es(ctx) && gl_format_lacks_encoder(shape.format))) {
        gl_bad_enum(ctx, "internal format", internal_format);
        return;
    }

    const struct gl_format *source = source_format(ctx, &frame, shape.format);
    bool sized = !(shape.format->flags & GL_FORMAT_UNSIZED);
    if (!source)
        return;
    if (ctx->api == GL_API_ES && !sized && gl_format_is_color(shape.format))
        shape.format = es_unsized_format(internal_format, source);
    if (check_conversion(ctx, shape.format, source, sized || format_component_bits(source->ideal, 0) == 10) &&
        gl_check_shape(ctx, &where, &shape, (struct gl_extent){ rect.width, rect.height, 1 }, border))
        redefine_and_copy(ctx, &where, &shape, &frame, rect.x, rect.y);
}

static void
replace_box(struct gl_context *ctx, unsigned dimensions, struct gl_texture_ref ref, GLint level, struct ivy_box box,
            GLint x, GLint y)
{
    struct gl_level where;
    struct gl_frame frame;

    if (!gl_find_level(ctx, ref, level, dimensions, GL_TAKES_CUBE, &where) ||
        !gl_get_frame(ctx, GL_FOR_READING, &frame) || !gl_check_box(ctx, &where, &box))
        return;
    where = gl_part(&where, 0, &box);

    const struct gl_format *source = source_format(ctx, &frame, where.image->format);
    if (source && check_conversion(ctx, where.image->format, source, false))
        copy_box(ctx, &where, box, &frame, x, y);
}

void
gl_do_CopyTexImage1D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLenum internal_format, GLint x,
                     GLint y, GLsizei width, GLint border)
{
    define_image(ctx, 1, ref, level, internal_format, (struct ivy_rect){ x, y, width, 1 }, border);
}

void
gl_do_CopyTexImage2D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLenum internal_format, GLint x,
                     GLint y, GLsizei width, GLsizei height, GLint border)
{
    define_image(ctx, 2, ref, level, internal_format, (struct ivy_rect){ x, y, width, height }, border);
}

void
gl_do_CopyTexSubImage1D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLint to_x, GLint x, GLint y,
                        GLsizei width)
{
    replace_box(ctx, 1, ref, level, (struct ivy_box){ to_x, 0, 0, width, 1, 1 }, x, y);
}

void
gl_do_CopyTexSubImage2D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLint to_x, GLint to_y, GLint x,
                        GLint y, GLsizei width, GLsizei height)
{
    replace_box(ctx, 2, ref, level, (struct ivy_box){ to_x, to_y, 0, width, height, 1 }, x, y);
}

void
gl_do_CopyTexSubImage3D(struct gl_context *ctx, struct gl_texture_ref ref, GLint level, GLint to_x, GLint to_y,
                        GLint to_z, GLint x, GLint y, GLsizei width, GLsizei height)
{
    replace_box(ctx, 3, ref, level, (struct ivy_box){ to_x, to_y, to_z, width, height, 1 }, x, y);
}
