/* Reading a framebuffer's pixels on the CPU. */
#include "gl/framebuffer/framebuffer.h"

const struct gl_surface *
gl_source_surface(struct gl_context *ctx, const struct gl_frame *frame, unsigned aspects)
{
    const struct gl_surface *surface = aspects & IVY_ASPECT_COLOR   ? &frame->colors[0]
                                       : aspects & IVY_ASPECT_DEPTH ? &frame->depth
                                                                    : &frame->stencil;

    if (frame->samples && !frame->is_window)
        gl_error(ctx, GL_INVALID_OPERATION, "the read framebuffer is multisampled");
    else if (!surface->image || (aspects & IVY_ASPECT_STENCIL && !frame->stencil.image))
        gl_error(ctx, GL_INVALID_OPERATION, "the read framebuffer has no such buffer");
    else
        return surface;
    return NULL;
}

bool
gl_clip_to_frame(const struct gl_frame *frame, struct ivy_rect *rect)
{
    int64_t x = MAX(rect->x, 0), right = MIN((int64_t)rect->x + rect->width, frame->width);
    int64_t y = MAX(rect->y, 0), top = MIN((int64_t)rect->y + rect->height, frame->height);

    if (x >= right || y >= top)
        return false;
    *rect = (struct ivy_rect){ (int32_t)x, (int32_t)y, (int32_t)(right - x), (int32_t)(top - y) };
    return true;
}

bool
gl_surface_load(struct gl_context *ctx, const struct gl_frame *frame, const struct gl_surface *surface,
                const struct ivy_rect *rect, struct gl_pixels *pixels)
{
    int32_t row = frame->flipped ? frame->height - rect->y - rect->height : rect->y;
    struct ivy_box box = { rect->x, row, (int32_t)surface->layer, rect->width, rect->height, 1 };

    if (!gl_image_load(ctx, surface->image, &box, pixels))
        return false;
    if (frame->flipped)
        gl_pixels_flip(pixels, rect->height);
    return true;
}

/* The pair that ES allows for every image of a kind [OpenGL ES 3.0, section 4.3.2]. */
static void
general_read_format(const struct gl_image *image, GLenum *format, GLenum *type)
{
    GLenum kind = gl_format_component_type(image->format);

    *format = kind == GL_INT || kind == GL_UNSIGNED_INT ? GL_RGBA_INTEGER : GL_RGBA;
    *type = kind == GL_UNSIGNED_NORMALIZED ? GL_UNSIGNED_BYTE : kind == GL_SIGNED_NORMALIZED ? GL_BYTE : kind;
}

void
gl_preferred_read_format(const struct gl_context *ctx, const struct gl_image *image, GLenum *format, GLenum *type)
{
    if (!gl_pixels_name(ctx, format_linear(image->storage), format, type))
        general_read_format(image, format, type);
}

/* NV_read_depth, NV_read_stencil and NV_read_depth_stencil. */
static bool
es_can_read_depth_stencil(const struct gl_image *image, GLenum format, GLenum type)
{
    bool floats = format_desc(image->storage)->depth_bits == 32;

    if (format == GL_STENCIL_INDEX)
        return type == GL_UNSIGNED_BYTE;
    if (floats)
        return type == (format == GL_DEPTH_STENCIL ? GL_FLOAT_32_UNSIGNED_INT_24_8_REV : GL_FLOAT);
    return type == GL_UNSIGNED_SHORT || type == GL_UNSIGNED_INT || type == GL_UNSIGNED_INT_24_8;
}

static bool
es_can_read(const struct gl_context *ctx, const struct gl_image *image, GLenum format, GLenum type)
{
    GLenum general_format, general_type, preferred_format, preferred_type;

    general_read_format(image, &general_format, &general_type);
    gl_preferred_read_format(ctx, image, &preferred_format, &preferred_type);
    if (!gl_format_is_color(image->format))
        return es_can_read_depth_stencil(image, format, type);
    if ((format == general_format && type == general_type) || (format == preferred_format && type == preferred_type))
        return true;
    if (format == GL_RGBA && gl_image_bits(image, 0) == 16 && (type == GL_UNSIGNED_SHORT || type == GL_SHORT))
        return general_type == (type == GL_SHORT ? GL_BYTE : GL_UNSIGNED_BYTE);
    if (format == GL_BGRA && general_type == GL_UNSIGNED_BYTE)
        return type == GL_UNSIGNED_BYTE || type == GL_UNSIGNED_SHORT_4_4_4_4_REV ||
               type == GL_UNSIGNED_SHORT_1_5_5_5_REV;
    return format == GL_RGBA && type == GL_UNSIGNED_INT_2_10_10_10_REV && general_type == GL_UNSIGNED_BYTE &&
           gl_image_bits(image, 0) == 10;
}

static void
read_surface(struct gl_context *ctx, const struct gl_frame *frame, const struct gl_surface *surface,
             const struct ivy_rect *rect, struct gl_pixels to, unsigned aspects)
{
    GLenum clamp = ctx->api == GL_API_ES ? GL_FALSE : ctx->color.clamp_read;
    unsigned steps = GL_STEP_TRANSFER | GL_STEP_SUM;
    struct gl_pixels from;

    if (clamp == GL_FIXED_ONLY ? gl_frame_is_fixed_point(frame) : clamp)
        steps |= GL_STEP_CLAMP;
    if (!gl_surface_load(ctx, frame, surface, rect, &from))
        return;
    to.aspects = aspects;
    gl_convert_pixels(ctx, &to, &from, (struct gl_extent){ rect->width, rect->height, 1 }, steps,
                      gl_read_swizzle(surface->image->format->base));
    gl_pixels_close(ctx, &from);
}

static const struct gl_surface *
check_read(struct gl_context *ctx, struct gl_frame *frame, struct gl_pixels *to, GLenum format, GLenum type)
{
    /* NV_read_depth takes the packed type for depth alone. */
    bool packs_depth = ctx->api == GL_API_ES && format == GL_DEPTH_COMPONENT && type == GL_UNSIGNED_INT_24_8;

    if (!gl_pixels_check(ctx, to, packs_depth ? GL_DEPTH_STENCIL : format, type) ||
        !gl_get_frame(ctx, GL_FOR_READING, frame))
        return NULL;
    if (packs_depth)
        to->aspects = IVY_ASPECT_DEPTH;

    const struct gl_surface *surface = gl_source_surface(ctx, frame, to->aspects);
    if (!surface)
        return NULL;
    if (format == GL_COLOR_INDEX || (ctx->api == GL_API_ES && !es_can_read(ctx, surface->image, format, type)) ||
        (to->aspects == IVY_ASPECT_COLOR && gl_pixels_are_integers(to) != format_is_integer(surface->image->storage))) {
        gl_error(ctx, GL_INVALID_OPERATION, "%s cannot be read as %s and %s",
                 gl_enum_name(surface->image->internal_format), gl_enum_name(format), gl_enum_name(type));
        return NULL;
    }
    return surface;
}

static void
read_pixels(struct gl_context *ctx, struct ivy_rect asked, GLenum format, GLenum type, size_t room, void *pointer)
{
    struct gl_frame frame;
    struct gl_pixels to;

    if (asked.width < 0 || asked.height < 0) {
        gl_error(ctx, GL_INVALID_VALUE, "negative size");
        return;
    }

    const struct gl_surface *surface = check_read(ctx, &frame, &to, format, type);
    if (!surface || !gl_open_pack(ctx, &to, 2, (struct gl_extent){ asked.width, asked.height, 1 }, pointer, room))
        return;

    struct ivy_rect rect = asked;
    if (to.data && gl_clip_to_frame(&frame, &rect)) {
        bool split = to.aspects & IVY_ASPECT_STENCIL && surface->image != frame.stencil.image;

        if (ctx->pixel.pack.invert)
            gl_pixels_flip(&to, asked.height);
        gl_pixels_skip(&to, (ptrdiff_t)rect.x - asked.x, (ptrdiff_t)rect.y - asked.y, 0);
        read_surface(ctx, &frame, surface, &rect, to, split ? IVY_ASPECT_DEPTH : to.aspects);
        if (split)
            read_surface(ctx, &frame, &frame.stencil, &rect, to, IVY_ASPECT_STENCIL);
    }
    gl_pixels_close(ctx, &to);
}

void
gl_ReadPixels(struct gl_context *ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
              void *pointer)
{
    read_pixels(ctx, (struct ivy_rect){ x, y, width, height }, format, type, SIZE_MAX, pointer);
}

void
gl_ReadnPixels(struct gl_context *ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
               GLsizei room, void *pointer)
{
    read_pixels(ctx, (struct ivy_rect){ x, y, width, height }, format, type, MAX(room, 0), pointer);
}
