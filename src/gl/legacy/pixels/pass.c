/* Sets the application's vertex state aside, and draws quads that cover whole pixels of the window. */
#include "gl/draw/feedback.h"
#include "gl/legacy/pixels/pixels.h"

enum {
    BORROWED_STATE = GL_DIRTY_PROGRAM | GL_DIRTY_FIXED_FUNCTION | GL_DIRTY_TEXTURES | GL_DIRTY_BLEND |
                     GL_DIRTY_DEPTH_STENCIL | GL_DIRTY_RASTERIZER | GL_DIRTY_VIEWPORT | GL_DIRTY_REFERENCES |
                     GL_DIRTY_VERTEX_LAYOUT,
};

bool
pixel_command_draws(struct gl_context *ctx, GLenum token)
{
    const struct gl_legacy *legacy = ctx->legacy;

    if (legacy->raster.valid && legacy->render_mode == GL_FEEDBACK)
        legacy_feedback_raster(ctx, token);
    return legacy->raster.valid && legacy->render_mode == GL_RENDER && !ctx->rasterizer_discard;
}

struct pixel_vertex
pixel_raster_vertex(const struct gl_context *ctx)
{
    struct pixel_vertex vertex = { .position[2] = ctx->legacy->raster.window[2] };

    copy4(vertex.color, ctx->legacy->raster.color);
    return vertex;
}

static void
set_current(struct gl_context *ctx, enum vertex_attribute attribute, const float value[4])
{
    copy4(ctx->vertex.current[attribute].value.f, value);
}

/* What is written to a buffer directly meets only the scissor box and the write masks. */
static void
disable_fragment_operations(struct gl_context *ctx, enum pixel_source source)
{
    ctx->color.blend_enabled = 0;
    ctx->color.alpha_test = ctx->color.logic_op_enabled = false;
    ctx->depth.test = source == PIXELS_DIRECT_DEPTH;
    ctx->depth.func = GL_ALWAYS;
    ctx->stencil.test = false;
    ctx->multisample = (struct gl_multisample_state){ .enabled = ctx->multisample.enabled };
    if (source != PIXELS_DIRECT_COLOR)
        memset(ctx->color.write_masks, 0, sizeof ctx->color.write_masks);
}

static void
swap_state(struct pixel_pass *pass)
{
    struct gl_context *ctx = pass->ctx;

    SWAP(ctx->polygon, pass->polygon);
    SWAP(ctx->shading, pass->shading);
    SWAP(ctx->clip, pass->clip);
    SWAP(ctx->viewport, pass->viewport);
    SWAP(ctx->color, pass->color);
    SWAP(ctx->depth, pass->depth);
    SWAP(ctx->stencil, pass->stencil);
    SWAP(ctx->multisample, pass->multisample);
    SWAP(ctx->texture.units[PIXEL_IMAGE_UNIT], pass->unit);
    ctx->dirty |= BORROWED_STATE;
}

void
pixel_pass_begin(struct pixel_pass *pass, struct gl_context *ctx, const struct gl_frame *frame,
                 enum pixel_source source, struct gl_texture *image)
{
    const struct legacy_raster *raster = &ctx->legacy->raster;

    pass->ctx = ctx;
    pass->width = frame->width;
    pass->height = frame->height;
    pass->vertex_count = 0;
    pass->polygon = (struct gl_polygon_state){ .front_face = GL_CCW, .modes = { GL_FILL, GL_FILL } };
    pass->shading = (struct gl_shading_state){ GL_FLAT, GL_LAST_VERTEX_CONVENTION, GL_FALSE };
    pass->clip = (struct gl_clip_state){ .depth_clamp = true };
    pass->viewport = (struct gl_viewport_state){ { { 0, 0, frame->width, frame->height, 0, 1 } } };
    pass->color = ctx->color;
    pass->depth = ctx->depth;
    pass->stencil = ctx->stencil;
    pass->multisample = ctx->multisample;
    pass->unit =
        image ? (struct gl_texture_unit){ .textures[SAMPLER_2D] = image } : ctx->texture.units[PIXEL_IMAGE_UNIT];
    swap_state(pass);
    if (source >= PIXELS_DIRECT_COLOR)
        disable_fragment_operations(ctx, source);

    memcpy(pass->current, ctx->vertex.current, sizeof pass->current);
    set_current(ctx, ATTRIBUTE_COLOR1, raster->secondary);
    set_current(ctx, ATTRIBUTE_FOG, (float[4]){ raster->distance });
    for (unsigned unit = 0; unit < LEGACY_UNITS; unit++)
        set_current(ctx, ATTRIBUTE_TEXCOORD0 + unit, raster->texcoords[unit]);

    pass->was_capturing = gl_is_capturing(ctx);
    if (pass->was_capturing)
        gl_PauseTransformFeedback(ctx);
    ctx->legacy->pixel_source = source;
}

void
pixel_pass_end(struct pixel_pass *pass)
{
    struct gl_context *ctx = pass->ctx;

    pixel_pass_flush(pass);
    ctx->legacy->pixel_source = PIXELS_NONE;
    if (pass->was_capturing)
        gl_ResumeTransformFeedback(ctx);
    memcpy(ctx->vertex.current, pass->current, sizeof pass->current);
    swap_state(pass);
}

static void
point_array(struct gl_vertex_array *array, enum vertex_attribute attribute, GLint size, const float *first,
            GLsizei stride)
{
    gl_point_own_array(array, attribute, size, GL_FLOAT, stride, NULL, (uintptr_t)first);
}

void
pixel_pass_flush(struct pixel_pass *pass)
{
    struct gl_vertex_array *array = pass->ctx->legacy->own_array;

    if (!pass->vertex_count)
        return;
    array->enabled = 0;
    point_array(array, ATTRIBUTE_POSITION, 3, pass->vertices->position, sizeof *pass->vertices);
    point_array(array, ATTRIBUTE_NORMAL, 3, pass->vertices->texel, sizeof *pass->vertices);
    point_array(array, ATTRIBUTE_COLOR0, 4, pass->vertices->color, sizeof *pass->vertices);
    gl_draw_from(pass->ctx, array, &(struct gl_draw){ GL_QUADS, 0, (GLsizei)pass->vertex_count, .instances = 1 });
    pass->vertex_count = 0;
}

void
pixel_pass_draw_textured(struct pixel_pass *pass, const struct pixel_corner corners[4])
{
    struct gl_vertex_array *array = pass->ctx->legacy->own_array;

    array->enabled = 0;
    point_array(array, ATTRIBUTE_POSITION, 3, corners->position, sizeof *corners);
    for (unsigned unit = 0; unit < LEGACY_UNITS; unit++)
        point_array(array, ATTRIBUTE_TEXCOORD0 + unit, 2, corners->texcoords[unit], sizeof *corners);
    gl_draw_from(pass->ctx, array, &(struct gl_draw){ GL_TRIANGLE_STRIP, 0, 4, .instances = 1 });
}

/* Along one axis, the sides of a quad: in clip space, and in the image. */
struct edges {
    float position[2], texel[2];
};

/* Covers the fragments whose centres lie in the pixels, or on their lower boundary. False if there are none. */
static bool
find_edges(struct edges *edges, double origin, double zoom, int32_t first, int32_t count, GLsizei limit)
{
    double from = origin + zoom * first, to = from + zoom * count;
    double sides[2] = { ceil(MIN(from, to) - 0.5), ceil(MAX(from, to) - 0.5) };

    for (unsigned i = 0; i < 2; i++)
        sides[i] = CLAMP(sides[i], 0, limit);
    if (sides[0] >= sides[1])
        return false;
    for (unsigned i = 0; i < 2; i++) {
        edges->position[i] = (float)(2 * sides[i] / limit - 1);
        edges->texel[i] = (float)((sides[i] + 1.0 / 256 - origin) / zoom);
    }
    return true;
}

void
pixel_pass_add(struct pixel_pass *pass, const struct pixel_placement *place, struct ivy_rect pixels,
               const struct pixel_vertex *like)
{
    struct edges x, y;

    if (!find_edges(&x, place->origin[0], place->zoom[0], pixels.x, pixels.width, pass->width) ||
        !find_edges(&y, place->origin[1], place->zoom[1], pixels.y, pixels.height, pass->height))
        return;
    if (pass->vertex_count == ARRAY_SIZE(pass->vertices))
        pixel_pass_flush(pass);
    for (unsigned corner = 0; corner < 4; corner++) {
        unsigned right = corner == 1 || corner == 2, top = corner / 2;
        struct pixel_vertex *vertex = &pass->vertices[pass->vertex_count++];
        *vertex = (struct pixel_vertex){ { x.position[right], y.position[top], 2 * like->position[2] - 1 },
                                         { x.texel[right], y.texel[top], like->texel[2] } };
        copy4(vertex->color, like->color);
    }
}
