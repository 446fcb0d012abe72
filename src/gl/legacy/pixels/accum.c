/* glAccum (OpenGL 3.3 compatibility, section 4.2.4). The buffer holds floats, in the CPU's memory. */
#include "gl/framebuffer/drawable.h"
#include "gl/legacy/pixels/pixels.h"
#include "gl/texture/texture.h"
#include "gl/query/query.h"

/* Each value becomes `kept` times itself, plus `added`, plus `taken` times a colour. */
struct weights {
    float kept, added, taken;
};

/* `to` and `from` are RGBA floats; `from` may be NULL. */
static void
combine(struct gl_pixels to, const struct gl_pixels *from, struct gl_extent size, struct weights weights)
{
    for (GLsizei y = 0; y < size.height; y++, gl_pixels_skip(&to, 0, 1, 0)) {
        const float *in = from ? (const float *)(from->data + y * from->row_stride) : NULL;
        float *out = (float *)to.data;
        for (GLsizei i = 0; i < 4 * size.width; i++)
            out[i] = weights.kept * out[i] + weights.added + (in ? weights.taken * in[i] : 0);
    }
}

static void
accumulate(struct gl_context *ctx, const struct gl_pixels *accum, const struct ivy_rect *rect, struct weights weights)
{
    struct gl_extent size = { rect->width, rect->height, 1 };
    struct gl_pixels stored, colors;
    struct gl_frame frame;

    if (!gl_get_frame(ctx, GL_FOR_READING, &frame) || !gl_source_surface(ctx, &frame, IVY_ASPECT_COLOR) ||
        !gl_pixels_allocate(ctx, &colors, IVY_FORMAT_R32G32B32A32_FLOAT, size))
        return;
    if (gl_surface_load(ctx, &frame, &frame.colors[0], rect, &stored)) {
        gl_convert_pixels(ctx, &colors, &stored, size, 0, NULL);
        gl_pixels_close(ctx, &stored);
        combine(*accum, &colors, size, weights);
    }
    gl_pixels_close(ctx, &colors);
}

static void
give_back(struct gl_context *ctx, const struct gl_frame *frame, const struct gl_pixels *accum,
          const struct ivy_rect *rect, float scale)
{
    struct ivy_box box = { 0, 0, 0, rect->width, rect->height, 1 };
    struct pixel_placement place = { { (float)rect->x, (float)rect->y }, { 1, 1 } };
    struct gl_texture *texture = pixel_texture_create(ctx, GL_RGBA32F, rect->width, rect->height);
    struct gl_pixels colors;

    if (texture && gl_pixels_allocate(ctx, &colors, IVY_FORMAT_R32G32B32A32_FLOAT, gl_box_extent(&box))) {
        combine(colors, accum, gl_box_extent(&box), (struct weights){ .taken = scale });
        gl_image_store(ctx, &texture->images[0][0], &box, &colors, 0);
        gl_pixels_close(ctx, &colors);
        pixel_draw_texture(ctx, frame, &place, PIXELS_DIRECT_COLOR, texture);
    }
    gl_release(ctx, texture);
}

static bool
check_accum(struct gl_context *ctx, GLenum operation)
{
    const struct gl_framebuffer_state *state = &ctx->framebuffer;

    if (!ENUM_IN(operation, GL_ACCUM, GL_LOAD, GL_RETURN, GL_MULT, GL_ADD))
        return gl_bad_enum(ctx, "operation", operation);
    if (state->draw != state->window || !state->draw_drawable || !state->draw_drawable->visual.has_accum)
        return gl_error(ctx, GL_INVALID_OPERATION, "there is no accumulation buffer");
    if (state->read != state->draw || state->read_drawable != state->draw_drawable)
        return gl_error(ctx, GL_INVALID_OPERATION, "the read and draw framebuffers differ");
    return true;
}

void
gl_Accum(struct gl_context *ctx, GLenum operation, GLfloat value)
{
    struct gl_frame frame;
    struct gl_pixels accum;

    if (!check_accum(ctx, operation) || !gl_get_frame(ctx, GL_FOR_DRAWING, &frame))
        return;

    struct ivy_rect rect = gl_scissor_rect(ctx);
    if (ctx->legacy->render_mode != GL_RENDER || ctx->rasterizer_discard || !gl_clip_to_frame(&frame, &rect) ||
        !gl_condition_holds(ctx))
        return;

    gl_pixels_describe_storage(&accum, IVY_FORMAT_R32G32B32A32_FLOAT);
    accum.data = (uint8_t *)gl_drawable_accum(ctx, ctx->framebuffer.draw_drawable);
    accum.row_stride = (ptrdiff_t)frame.width * accum.desc.bytes;
    if (!accum.data)
        return;
    gl_pixels_skip(&accum, rect.x, rect.y, 0);

    if (operation == GL_RETURN)
        give_back(ctx, &frame, &accum, &rect, value);
    else if (operation == GL_ACCUM || operation == GL_LOAD)
        accumulate(ctx, &accum, &rect, (struct weights){ .kept = operation == GL_ACCUM ? 1 : 0, .taken = value });
    else
        combine(accum, NULL, (struct gl_extent){ rect.width, rect.height, 1 },
                operation == GL_MULT ? (struct weights){ .kept = value } : (struct weights){ 1, value });
}
