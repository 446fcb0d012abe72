/* glBitmap, glDrawPixels and glCopyPixels (OpenGL 3.3 compatibility, sections 3.7.5, 3.8 and 4.3.3). */
#include "gl/legacy/pixels/pixels.h"
#include "gl/texture/texture.h"
#include "gl/framebuffer/framebuffer.h"

static bool
check_command(struct gl_context *ctx, GLsizei width, GLsizei height, struct gl_frame *frame)
{
    if (width >= 0 && height >= 0)
        return gl_get_frame(ctx, GL_FOR_DRAWING, frame);
    gl_error(ctx, GL_INVALID_VALUE, "a size is negative");
    return false;
}

static bool
check_destination(struct gl_context *ctx, const struct gl_frame *frame, unsigned aspects)
{
    if (aspects & IVY_ASPECT_DEPTH && !frame->depth.image)
        return gl_error(ctx, GL_INVALID_OPERATION, "there is no depth buffer to draw to");
    if (aspects & IVY_ASPECT_STENCIL && !frame->stencil.image)
        return gl_error(ctx, GL_INVALID_OPERATION, "there is no stencil buffer to draw to");
    return true;
}

/* For the part of an image that starts at a column and a row. */
static struct pixel_placement
zoomed_placement(const struct gl_context *ctx, int64_t column, int64_t row)
{
    const float *window = ctx->legacy->raster.window, *zoom = ctx->pixel.transfer.zoom;

    return (struct pixel_placement){ { window[0] + zoom[0] * (float)column, window[1] + zoom[1] * (float)row },
                                     { zoom[0], zoom[1] } };
}

static bool
bit_is_set(struct gl_pixels bitmap, GLsizei x, GLsizei y)
{
    uint32_t bit;

    gl_pixels_skip(&bitmap, x, y, 0);
    gl_load_indices(&bitmap, &bit, 1);
    return bit;
}

/* Each run of set bits is a quad, which needs no texture and suits any fragment shader. */
static void
draw_bitmap(struct gl_context *ctx, const struct gl_frame *frame, const struct gl_pixels *bitmap, struct gl_extent size,
            const GLfloat origin[2])
{
    const float *window = ctx->legacy->raster.window, slack = 1e-3f; /* for a position that rounding left just short */
    struct pixel_placement place = { { floorf(window[0] - origin[0] + slack), floorf(window[1] - origin[1] + slack) },
                                     { 1, 1 } };
    struct pixel_vertex like = pixel_raster_vertex(ctx);
    struct pixel_pass pass;

    pixel_pass_begin(&pass, ctx, frame, PIXELS_FLAT, NULL);
    for (GLsizei y = 0; y < size.height; y++) {
        for (GLsizei x = 0; x < size.width; x++) {
            GLsizei start = x;
            while (x < size.width && bit_is_set(*bitmap, x, y))
                x++;
            if (x > start)
                pixel_pass_add(&pass, &place, (struct ivy_rect){ start, y, x - start, 1 }, &like);
        }
    }
    pixel_pass_end(&pass);
}

void
gl_Bitmap(struct gl_context *ctx, GLsizei width, GLsizei height, GLfloat origin_x, GLfloat origin_y, GLfloat move_x,
          GLfloat move_y, const GLubyte *bits)
{
    struct legacy_raster *raster = &ctx->legacy->raster;
    struct gl_extent size = { width, height, 1 };
    struct gl_pixels bitmap;
    struct gl_frame frame;

    if (!check_command(ctx, width, height, &frame) || !gl_pixels_check(ctx, &bitmap, GL_COLOR_INDEX, GL_BITMAP) ||
        !gl_open_unpack(ctx, &bitmap, 2, size, bits))
        return;
    if (pixel_command_draws(ctx, GL_BITMAP_TOKEN) && bitmap.data)
        draw_bitmap(ctx, &frame, &bitmap, size, (GLfloat[]){ origin_x, origin_y });
    gl_pixels_close(ctx, &bitmap);
    if (raster->valid) {
        raster->window[0] += move_x;
        raster->window[1] += move_y;
    }
}

/* An image may be larger than any texture. */
static void
draw_tiles(struct gl_context *ctx, const struct gl_frame *frame, const struct gl_pixels *pixels, struct gl_extent size)
{
    for (int64_t y = 0; y < size.height; y += GL_SIZE_LIMIT) {
        for (int64_t x = 0; x < size.width; x += GL_SIZE_LIMIT) {
            struct pixel_placement place = zoomed_placement(ctx, x, y);
            struct gl_extent part = { (GLsizei)MIN(size.width - x, GL_SIZE_LIMIT),
                                      (GLsizei)MIN(size.height - y, GL_SIZE_LIMIT), 1 };
            struct gl_pixels tile = *pixels;
            gl_pixels_skip(&tile, x, y, 0);
            pixel_draw_image(ctx, frame, &place, &tile, part);
        }
    }
}

void
gl_DrawPixels(struct gl_context *ctx, GLsizei width, GLsizei height, GLenum format, GLenum type, const void *pointer)
{
    struct gl_extent size = { width, height, 1 };
    struct gl_pixels pixels;
    struct gl_frame frame;

    if (!check_command(ctx, width, height, &frame))
        return;
    if (!gl_pixels_describe(ctx, &pixels, format, GL_INT) && gl_pixels_are_integers(&pixels)) {
        gl_error(ctx, GL_INVALID_OPERATION, "integer pixels cannot be drawn");
    } else if (gl_pixels_check(ctx, &pixels, format, type) && check_destination(ctx, &frame, pixels.aspects) &&
               gl_open_unpack(ctx, &pixels, 2, size, pointer)) {
        if (pixel_command_draws(ctx, GL_DRAW_PIXEL_TOKEN) && pixels.data)
            draw_tiles(ctx, &frame, &pixels, size);
        gl_pixels_close(ctx, &pixels);
    }
}

/* Going by way of a texture also makes a copy onto itself safe. */
static void
copy_on_gpu(struct gl_context *ctx, const struct gl_frame *to, const struct pixel_placement *place,
            const struct gl_frame *from, const struct ivy_rect *rect, bool is_color)
{
    GLenum format = GL_DEPTH_COMPONENT32F;

    if (is_color) {
        const struct format_desc *source = format_desc(from->colors[0].image->storage);
        format = source->srgb && ctx->framebuffer.srgb ? GL_SRGB8_ALPHA8 : pixel_color_format(ctx, source);
    }

    struct gl_texture *texture = pixel_texture_create(ctx, format, rect->width, rect->height);
    if (texture) {
        gl_texture_copy_from(ctx, texture, from, rect->x, rect->y);
        pixel_draw_texture(ctx, to, place, is_color ? PIXELS_COLOR : PIXELS_DEPTH, texture);
    }
    gl_release(ctx, texture);
}

static void
copy_on_cpu(struct gl_context *ctx, const struct gl_frame *to, const struct pixel_placement *place,
            const struct gl_frame *from, const struct ivy_rect *rect, unsigned aspects)
{
    enum ivy_format format = aspects == IVY_ASPECT_COLOR     ? IVY_FORMAT_R32G32B32A32_FLOAT
                             : aspects == IVY_ASPECT_DEPTH   ? IVY_FORMAT_Z32_FLOAT
                             : aspects == IVY_ASPECT_STENCIL ? IVY_FORMAT_S8_UINT
                                                             : IVY_FORMAT_Z32_FLOAT_S8X24_UINT;
    struct gl_extent size = { rect->width, rect->height, 1 };
    struct gl_pixels copy, source;

    if (!gl_pixels_allocate(ctx, &copy, format, size))
        return;
    foreach_bit (aspect, aspects) {
        if (gl_surface_load(ctx, from, gl_source_surface(ctx, from, BIT(aspect)), rect, &source)) {
            source.aspects = BIT(aspect);
            gl_convert_pixels(ctx, &copy, &source, size, 0, NULL);
            gl_pixels_close(ctx, &source);
        }
    }
    pixel_draw_image(ctx, to, place, &copy, size);
    gl_pixels_close(ctx, &copy);
}

/* 0 after raising an error. */
static unsigned
copied_aspects(struct gl_context *ctx, GLenum type)
{
    switch (type) {
    case GL_COLOR: return IVY_ASPECT_COLOR;
    case GL_DEPTH: return IVY_ASPECT_DEPTH;
    case GL_STENCIL: return IVY_ASPECT_STENCIL;
    case GL_DEPTH_STENCIL: return IVY_ASPECT_DEPTH | IVY_ASPECT_STENCIL;
    default: return gl_bad_enum(ctx, "type", type);
    }
}

void
gl_CopyPixels(struct gl_context *ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum type)
{
    unsigned aspects = copied_aspects(ctx, type);
    struct ivy_rect rect = { x, y, width, height };
    struct gl_frame to, from;

    if (!aspects || !check_command(ctx, width, height, &to) || !gl_get_frame(ctx, GL_FOR_READING, &from) ||
        !gl_source_surface(ctx, &from, aspects) || !check_destination(ctx, &to, aspects))
        return;
    if (type == GL_COLOR && format_is_integer(from.colors[0].image->storage)) {
        gl_error(ctx, GL_INVALID_OPERATION, "integer pixels cannot be drawn");
        return;
    }
    if (!pixel_command_draws(ctx, GL_COPY_PIXEL_TOKEN) || !gl_clip_to_frame(&from, &rect))
        return;

    struct pixel_placement place = zoomed_placement(ctx, (int64_t)rect.x - x, (int64_t)rect.y - y);
    if (aspects & IVY_ASPECT_STENCIL || legacy_has_fragment_program(ctx))
        copy_on_cpu(ctx, &to, &place, &from, &rect, aspects);
    else
        copy_on_gpu(ctx, &to, &place, &from, &rect, type == GL_COLOR);
}
