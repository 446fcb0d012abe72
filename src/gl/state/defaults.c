/* The initial values of the state in gl/state/state.h. */
#include "gl/context.h"

void
gl_state_init(struct gl_context *ctx)
{
    static const struct gl_stencil_face face = { GL_ALWAYS, GL_KEEP, GL_KEEP, GL_KEEP, 0, UINT32_MAX, UINT32_MAX };
    bool compat = ctx->api == GL_API_COMPAT;

    ctx->color = (struct gl_color_state){

        .dither = true,
        .logic_op = GL_COPY,
        .alpha_func = GL_ALWAYS,
        .clamp_fragment = compat ? GL_FIXED_ONLY : GL_FALSE,
        .clamp_read = GL_FIXED_ONLY,
    };
    memset(ctx->color.write_masks, 0xf, sizeof ctx->color.write_masks);
    for (unsigned i = 0; i < MAX_DRAW_BUFFERS; i++)
        ctx->color.blends[i] = (struct gl_blend){ GL_ONE, GL_ZERO, GL_ONE, GL_ZERO, GL_FUNC_ADD, GL_FUNC_ADD };
    ctx->clip = (struct gl_clip_state){ .origin = GL_LOWER_LEFT, .depth_mode = GL_NEGATIVE_ONE_TO_ONE };
    ctx->depth = (struct gl_depth_state){ .write = true, .func = GL_LESS };
    ctx->stencil = (struct gl_stencil_state){ .active_face = GL_FRONT, .faces = { face, face, face } };
    ctx->polygon =
        (struct gl_polygon_state){ .cull_face = GL_BACK, .front_face = GL_CCW, .modes = { GL_FILL, GL_FILL } };
    memset(ctx->polygon_stipple, 0xff, sizeof ctx->polygon_stipple);
    ctx->line = (struct gl_line_state){ .width = 1, .stipple_repeat = 1, .stipple_pattern = 0xffff };
    ctx->point = (struct gl_point_state){
        .sprite = !compat,
        .program_size = ctx->api == GL_API_ES,
        .size = 1,
        .max_size = GL_POINT_SIZE_LIMIT,
        .fade_threshold = 1,
        .attenuation = { 1, 0, 0 },
        .sprite_origin = GL_UPPER_LEFT,
    };
    ctx->shading = (struct gl_shading_state){ GL_SMOOTH, GL_LAST_VERTEX_CONVENTION, compat ? GL_TRUE : GL_FALSE };
    ctx->multisample = (struct gl_multisample_state){ .enabled = true, .coverage_value = 1, .mask = UINT32_MAX };
    gl_DepthRange(ctx, 0, 1);
    ctx->patch = (struct gl_patch_state){ 3, { 1, 1, 1, 1 }, { 1, 1 }, { -1, -1, -1, 1, 1, 1, 1, 1 } };
    ctx->hints = (struct gl_hint_state){ GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE,
                                         GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE };
}
