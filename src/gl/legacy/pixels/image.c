/* Draws an image of colours, depths or stencil indices, as a rule from a texture. */
#include "gl/legacy/pixels/pixels.h"
#include "gl/texture/texture.h"
#include "gl/framebuffer/framebuffer.h"

struct gl_texture *
pixel_texture_create(struct gl_context *ctx, GLenum internal_format, GLsizei width, GLsizei height)
{
    const struct gl_format *format = gl_find_format(ctx->api, internal_format);
    struct gl_image shape = { format, internal_format, gl_choose_storage(ctx->screen, format), width, height, 1 };
    struct gl_texture *texture = gl_texture_create(ctx, 0, SAMPLER_2D);
    if (!texture)
        return NULL;

    texture->params.sampler.min_filter = texture->params.sampler.mag_filter = GL_NEAREST;
    texture->params.depth_mode = GL_RED;
    if (gl_texture_define(ctx, texture, 0, 0, &shape))
        return texture;
    gl_release(ctx, texture);
    return NULL;
}

GLenum
pixel_color_format(const struct gl_context *ctx, const struct format_desc *source)
{
    bool holds_bytes = source->type == FORMAT_UNORM && source->bits[0] == 8;

    return holds_bytes && !(gl_transfer_aspects(ctx) & IVY_ASPECT_COLOR) ? GL_RGBA8 : GL_RGBA32F;
}

static struct ivy_rect
all_of(const struct gl_texture *texture)
{
    return (struct ivy_rect){ 0, 0, texture->images[0][0].width, texture->images[0][0].height };
}

void
pixel_draw_texture(struct gl_context *ctx, const struct gl_frame *frame, const struct pixel_placement *place,
                   enum pixel_source source, struct gl_texture *texture)
{
    struct pixel_vertex like = pixel_raster_vertex(ctx);
    struct pixel_pass pass;

    pixel_pass_begin(&pass, ctx, frame, source, texture);
    pixel_pass_add(&pass, place, all_of(texture), &like);
    pixel_pass_end(&pass);
}

/* NULL after raising an error. */
static struct gl_texture *
upload(struct gl_context *ctx, GLenum internal_format, const struct gl_pixels *pixels, struct gl_extent size)
{
    struct gl_texture *texture = pixel_texture_create(ctx, internal_format, size.width, size.height);

    if (texture)
        gl_image_store(ctx, &texture->images[0][0], &(struct ivy_box){ 0, 0, 0, size.width, size.height, 1 }, pixels,
                       GL_STEP_TRANSFER);
    return texture;
}

static void
draw_uploaded(struct gl_context *ctx, const struct gl_frame *frame, const struct pixel_placement *place,
              enum pixel_source source, const struct gl_pixels *pixels, struct gl_extent size)
{
    GLenum colors = pixels->index_type ? GL_RGBA32F : pixel_color_format(ctx, &pixels->desc);
    struct gl_texture *texture = upload(ctx, source == PIXELS_COLOR ? colors : GL_DEPTH_COMPONENT32F, pixels, size);

    if (texture)
        pixel_draw_texture(ctx, frame, place, source, texture);
    gl_release(ctx, texture);
}

static void
replace_stencil(struct pixel_pass *pass, const struct pixel_placement *place, struct ivy_rect rect, unsigned bits,
                GLuint write_mask)
{
    struct gl_context *ctx = pass->ctx;

    ctx->stencil.test = true;
    ctx->stencil.two_side = false;
    ctx->stencil.faces[0] = ctx->stencil.faces[1] =
        (struct gl_stencil_face){ GL_ALWAYS, GL_KEEP, GL_REPLACE, GL_REPLACE, (GLint)bits, 0, write_mask };
    ctx->dirty |= GL_DIRTY_DEPTH_STENCIL;
    pixel_pass_add(pass, place, rect, &(struct pixel_vertex){ .texel[2] = (float)bits });
    pixel_pass_flush(pass);
}

/* A shader cannot write stencil, so one draw clears the pixels and one for each bit sets it where it belongs. */
static void
draw_stencil(struct gl_context *ctx, const struct gl_frame *frame, const struct pixel_placement *place,
             const struct gl_pixels *pixels, struct gl_extent size)
{
    GLuint write_mask = ctx->stencil.faces[0].write_mask;
    struct gl_pixels indices, as_color;
    unsigned used_bits = 0;

    if (!gl_pixels_allocate(ctx, &indices, IVY_FORMAT_S8_UINT, size))
        return;
    gl_convert_pixels(ctx, &indices, pixels, size, GL_STEP_TRANSFER, NULL);
    for (ptrdiff_t i = 0; i < indices.layer_stride; i++)
        used_bits |= indices.data[i];
    gl_pixels_describe_storage(&as_color, IVY_FORMAT_R8_UINT);
    as_color.data = indices.data;
    as_color.row_stride = indices.row_stride;

    struct gl_texture *texture = upload(ctx, GL_R8UI, &as_color, size);
    if (texture) {
        struct pixel_pass pass;
        pixel_pass_begin(&pass, ctx, frame, PIXELS_DIRECT_STENCIL, texture);
        replace_stencil(&pass, place, all_of(texture), 0, write_mask);
        foreach_bit (bit, used_bits & write_mask)
            replace_stencil(&pass, place, all_of(texture), BIT(bit), BIT(bit));
        pixel_pass_end(&pass);
    }
    gl_release(ctx, texture);
    gl_pixels_close(ctx, &indices);
}

/* The application's fragment shader sees a pixel as gl_Color or gl_FragCoord.z, so each is a quad of its own. */
static void
draw_one_by_one(struct gl_context *ctx, const struct gl_frame *frame, const struct pixel_placement *place,
                const struct gl_pixels *pixels, struct gl_extent size)
{
    bool is_color = pixels->aspects == IVY_ASPECT_COLOR;
    unsigned steps = GL_STEP_TRANSFER | (gl_clamps(ctx, ctx->color.clamp_fragment) ? GL_STEP_CLAMP : 0);
    struct pixel_vertex like = pixel_raster_vertex(ctx);
    struct gl_pixels floats;
    struct pixel_pass pass;

    if (!gl_pixels_allocate(ctx, &floats, is_color ? IVY_FORMAT_R32G32B32A32_FLOAT : IVY_FORMAT_Z32_FLOAT, size))
        return;
    gl_slow_path(ctx, "a fragment shader is bound, so each pixel is drawn as a quad");
    gl_convert_pixels(ctx, &floats, pixels, size, steps, NULL);
    pixel_pass_begin(&pass, ctx, frame, PIXELS_FLAT, NULL);
    for (int32_t i = 0; i < size.width * size.height; i++) {
        memcpy(is_color ? like.color : &like.position[2], floats.data + (size_t)i * floats.desc.bytes,
               floats.desc.bytes);
        pixel_pass_add(&pass, place, (struct ivy_rect){ i % size.width, i / size.width, 1, 1 }, &like);
    }
    pixel_pass_end(&pass);
    gl_pixels_close(ctx, &floats);
}

void
pixel_draw_image(struct gl_context *ctx, const struct gl_frame *frame, const struct pixel_placement *place,
                 const struct gl_pixels *pixels, struct gl_extent size)
{
    if (pixels->aspects & IVY_ASPECT_STENCIL) {
        draw_stencil(ctx, frame, place, pixels, size);
        if (pixels->aspects & IVY_ASPECT_DEPTH)
            draw_uploaded(ctx, frame, place, PIXELS_DIRECT_DEPTH, pixels, size);
    } else if (legacy_has_fragment_program(ctx)) {
        draw_one_by_one(ctx, frame, place, pixels, size);
    } else {
        draw_uploaded(ctx, frame, place, pixels->aspects == IVY_ASPECT_COLOR ? PIXELS_COLOR : PIXELS_DEPTH, pixels,
                      size);
    }
}
