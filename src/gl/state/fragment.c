/* Setting the state of the fragment operations: alpha, stencil and depth tests, blending, masks. */
#include "gl/context.h"

#define INDEX_OF(value, list) index_of(value, list, ARRAY_SIZE(list))

static int
index_of(GLenum value, const uint16_t *list, int count)
{
    for (int i = 0; i < count; i++) {
        if (list[i] == value)
            return i;
    }
    return -1;
}

int
gl_blend_factor(GLenum factor)
{
    if (factor == GL_ZERO || factor == GL_ONE)
        return factor == GL_ONE ? IVY_FACTOR_ONE : IVY_FACTOR_ZERO;
    if (factor >= GL_SRC_COLOR && factor <= GL_SRC_ALPHA_SATURATE)
        return IVY_FACTOR_SRC_COLOR + (factor - GL_SRC_COLOR);
    if (factor >= GL_CONSTANT_COLOR && factor <= GL_ONE_MINUS_CONSTANT_ALPHA)
        return IVY_FACTOR_CONST_COLOR + (factor - GL_CONSTANT_COLOR);

    static const uint16_t second[] = { GL_SRC1_COLOR, GL_ONE_MINUS_SRC1_COLOR, GL_SRC1_ALPHA, GL_ONE_MINUS_SRC1_ALPHA };
    int index = INDEX_OF(factor, second);
    return index < 0 ? index : IVY_FACTOR_SRC1_COLOR + index;
}

int
gl_blend_op(GLenum equation)
{
    static const uint16_t equations[] = { GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX };
    return INDEX_OF(equation, equations);
}

int
gl_advanced_blend(GLenum equation)
{
    static const uint16_t equations[] = {
        GL_MULTIPLY_KHR,   GL_SCREEN_KHR,    GL_OVERLAY_KHR,        GL_DARKEN_KHR,    GL_LIGHTEN_KHR,
        GL_COLORDODGE_KHR, GL_COLORBURN_KHR, GL_HARDLIGHT_KHR,      GL_SOFTLIGHT_KHR, GL_DIFFERENCE_KHR,
        GL_EXCLUSION_KHR,  GL_HSL_HUE_KHR,   GL_HSL_SATURATION_KHR, GL_HSL_COLOR_KHR, GL_HSL_LUMINOSITY_KHR,
    };
    int index = equation < GL_MULTIPLY_KHR ? -1 : INDEX_OF(equation, equations);
    return index < 0 ? index : IVY_ADVANCED_MULTIPLY + index;
}

int
gl_stencil_op(GLenum op)
{
    static const uint16_t ops[] = { GL_KEEP, GL_ZERO,      GL_REPLACE,   GL_INCR,
                                    GL_DECR, GL_INCR_WRAP, GL_DECR_WRAP, GL_INVERT };
    return INDEX_OF(op, ops);
}

bool
gl_check_comparison(struct gl_context *ctx, GLenum func)
{
    return (func >= GL_NEVER && func <= GL_ALWAYS) || gl_bad_enum(ctx, "function", func);
}

static bool
check_factor(struct gl_context *ctx, GLenum factor)
{
    return gl_blend_factor(factor) >= 0 || gl_bad_enum(ctx, "factor", factor);
}

enum { ALL_DRAW_BUFFERS = BIT_MASK(MAX_DRAW_BUFFERS) };

/* 0 after raising an error. */
static unsigned
draw_buffer_bit(struct gl_context *ctx, GLuint index)
{
    return index < MAX_DRAW_BUFFERS ? BIT(index) : gl_error(ctx, GL_INVALID_VALUE, "there is no draw buffer %u", index);
}

static void
set_factors(struct gl_context *ctx, unsigned buffers, GLenum src_rgb, GLenum dst_rgb, GLenum src_alpha,
            GLenum dst_alpha)
{
    if (!check_factor(ctx, src_rgb) || !check_factor(ctx, dst_rgb) || !check_factor(ctx, src_alpha) ||
        !check_factor(ctx, dst_alpha))
        return;
    foreach_bit (i, buffers) {
        struct gl_blend *blend = &ctx->color.blends[i];

        *blend =
            (struct gl_blend){ src_rgb, dst_rgb, src_alpha, dst_alpha, blend->equation_rgb, blend->equation_alpha };
    }
    ctx->dirty |= GL_DIRTY_BLEND;
}

void
gl_BlendFuncSeparate(struct gl_context *ctx, GLenum src_rgb, GLenum dst_rgb, GLenum src_alpha, GLenum dst_alpha)
{
    set_factors(ctx, ALL_DRAW_BUFFERS, src_rgb, dst_rgb, src_alpha, dst_alpha);
}

void
gl_BlendFuncSeparatei(struct gl_context *ctx, GLuint index, GLenum src_rgb, GLenum dst_rgb, GLenum src_alpha,
                      GLenum dst_alpha)
{
    set_factors(ctx, draw_buffer_bit(ctx, index), src_rgb, dst_rgb, src_alpha, dst_alpha);
}

void
gl_BlendFunc(struct gl_context *ctx, GLenum src, GLenum dst)
{
    set_factors(ctx, ALL_DRAW_BUFFERS, src, dst, src, dst);
}

void
gl_BlendFunci(struct gl_context *ctx, GLuint index, GLenum src, GLenum dst)
{
    set_factors(ctx, draw_buffer_bit(ctx, index), src, dst, src, dst);
}

/* An advanced equation covers colour and alpha, so the separate calls do not take one. */
static void
set_equations(struct gl_context *ctx, unsigned buffers, GLenum rgb, GLenum alpha, bool separate)
{
    if ((separate || gl_advanced_blend(rgb) < 0) && (gl_blend_op(rgb) < 0 || gl_blend_op(alpha) < 0)) {
        gl_bad_enum(ctx, "equation", gl_blend_op(rgb) < 0 ? rgb : alpha);
        return;
    }
    foreach_bit (i, buffers) {
        ctx->color.blends[i].equation_rgb = rgb;
        ctx->color.blends[i].equation_alpha = alpha;
    }
    ctx->dirty |= GL_DIRTY_BLEND;
}

void
gl_BlendEquationSeparate(struct gl_context *ctx, GLenum rgb, GLenum alpha)
{
    set_equations(ctx, ALL_DRAW_BUFFERS, rgb, alpha, true);
}

void
gl_BlendEquationSeparatei(struct gl_context *ctx, GLuint index, GLenum rgb, GLenum alpha)
{
    set_equations(ctx, draw_buffer_bit(ctx, index), rgb, alpha, true);
}

void
gl_BlendEquation(struct gl_context *ctx, GLenum equation)
{
    set_equations(ctx, ALL_DRAW_BUFFERS, equation, equation, false);
}

void
gl_BlendEquationi(struct gl_context *ctx, GLuint index, GLenum equation)
{
    set_equations(ctx, draw_buffer_bit(ctx, index), equation, equation, false);
}

void
gl_BlendBarrier(struct gl_context *ctx)
{
    ivy_texture_barrier(ctx->pipe);
}

void
gl_FramebufferFetchBarrierEXT(struct gl_context *ctx)
{
    ivy_texture_barrier(ctx->pipe);
}

void
gl_TextureBarrier(struct gl_context *ctx)
{
    ivy_texture_barrier(ctx->pipe);
}

void
gl_BlendColor(struct gl_context *ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha)
{
    memcpy(ctx->color.blend_color, (GLfloat[]){ red, green, blue, alpha }, sizeof ctx->color.blend_color);
    ctx->dirty |= GL_DIRTY_REFERENCES;
}

static uint8_t
channel_mask(bool red, bool green, bool blue, bool alpha)
{
    return red | green << 1 | blue << 2 | alpha << 3;
}

void
gl_ColorMask(struct gl_context *ctx, GLboolean red, GLboolean green, GLboolean blue, GLboolean alpha)
{
    memset(ctx->color.write_masks, channel_mask(red, green, blue, alpha), sizeof ctx->color.write_masks);
    ctx->dirty |= GL_DIRTY_BLEND;
}

void
gl_ColorMaski(struct gl_context *ctx, GLuint index, GLboolean red, GLboolean green, GLboolean blue, GLboolean alpha)
{
    foreach_bit (i, draw_buffer_bit(ctx, index))
        ctx->color.write_masks[i] = channel_mask(red, green, blue, alpha);
    ctx->dirty |= GL_DIRTY_BLEND;
}

void
gl_LogicOp(struct gl_context *ctx, GLenum op)
{
    if (op < GL_CLEAR || op > GL_SET) {
        gl_bad_enum(ctx, "operation", op);
        return;
    }
    ctx->color.logic_op = op;
    ctx->dirty |= GL_DIRTY_BLEND;
}

void
gl_AlphaFunc(struct gl_context *ctx, GLenum func, GLfloat reference)
{
    if (!gl_check_comparison(ctx, func))
        return;
    ctx->color.alpha_func = func;
    ctx->color.alpha_ref = reference;
    ctx->dirty |= GL_DIRTY_BLEND | GL_DIRTY_REFERENCES;
}

void
gl_ClampColor(struct gl_context *ctx, GLenum target, GLenum clamp)
{
    if (clamp != GL_TRUE && clamp != GL_FALSE && clamp != GL_FIXED_ONLY)
        gl_bad_enum(ctx, "clamp", clamp);
    else if (target == GL_CLAMP_READ_COLOR)
        ctx->color.clamp_read = clamp;
    else if (target == GL_CLAMP_FRAGMENT_COLOR && ctx->api == GL_API_COMPAT)
        ctx->color.clamp_fragment = clamp;
    else if (target == GL_CLAMP_VERTEX_COLOR && ctx->api == GL_API_COMPAT)
        ctx->shading.clamp_vertex = clamp;
    else
        gl_bad_enum(ctx, "target", target);
    ctx->dirty |= GL_DIRTY_RASTERIZER | GL_DIRTY_REFERENCES | GL_DIRTY_FIXED_FUNCTION | GL_DIRTY_LEGACY_UNIFORMS;
}

void
gl_DepthFunc(struct gl_context *ctx, GLenum func)
{
    if (!gl_check_comparison(ctx, func))
        return;
    ctx->depth.func = func;
    ctx->dirty |= GL_DIRTY_DEPTH_STENCIL;
}

void
gl_DepthMask(struct gl_context *ctx, GLboolean write)
{
    ctx->depth.write = write;
    ctx->dirty |= GL_DIRTY_DEPTH_STENCIL;
}

void
gl_SampleCoverage(struct gl_context *ctx, GLfloat value, GLboolean invert)
{
    ctx->multisample.coverage_value = CLAMP(value, 0, 1);
    ctx->multisample.coverage_invert = invert;
    ctx->dirty |= GL_DIRTY_REFERENCES;
}

void
gl_MinSampleShading(struct gl_context *ctx, GLfloat value)
{
    ctx->multisample.min_shading = CLAMP(value, 0, 1);
    ctx->dirty |= GL_DIRTY_RASTERIZER;
}

void
gl_SampleMaski(struct gl_context *ctx, GLuint index, GLbitfield mask)
{
    if (index != 0) {
        gl_error(ctx, GL_INVALID_VALUE, "there is no sample mask word %u", index);
        return;
    }
    ctx->multisample.mask = mask;
    ctx->dirty |= GL_DIRTY_REFERENCES;
}
