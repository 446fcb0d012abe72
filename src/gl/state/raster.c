/* Setting the state of rasterization, and hints. */
#include "gl/context.h"

static void
set_choice(struct gl_context *ctx, GLenum *state, GLenum value, bool valid)
{
    if (!valid) {
        gl_bad_enum(ctx, "mode", value);
    } else if (*state != value) {
        *state = value;
        ctx->dirty |= GL_DIRTY_RASTERIZER;
    }
}

void
gl_CullFace(struct gl_context *ctx, GLenum face)
{
    set_choice(ctx, &ctx->polygon.cull_face, face, face == GL_FRONT || face == GL_BACK || face == GL_FRONT_AND_BACK);
}

void
gl_FrontFace(struct gl_context *ctx, GLenum mode)
{
    set_choice(ctx, &ctx->polygon.front_face, mode, mode == GL_CW || mode == GL_CCW);
}

void
gl_ShadeModel(struct gl_context *ctx, GLenum mode)
{
    set_choice(ctx, &ctx->shading.shade_model, mode, mode == GL_FLAT || mode == GL_SMOOTH);
}

void
gl_ProvokingVertex(struct gl_context *ctx, GLenum mode)
{
    set_choice(ctx, &ctx->shading.provoking_vertex, mode,
               mode == GL_FIRST_VERTEX_CONVENTION || mode == GL_LAST_VERTEX_CONVENTION);
}

void
gl_ClipControl(struct gl_context *ctx, GLenum origin, GLenum depth_mode)
{
    if (origin != GL_LOWER_LEFT && origin != GL_UPPER_LEFT) {
        gl_bad_enum(ctx, "origin", origin);
    } else if (depth_mode != GL_NEGATIVE_ONE_TO_ONE && depth_mode != GL_ZERO_TO_ONE) {
        gl_bad_enum(ctx, "depth mode", depth_mode);
    } else {
        set_choice(ctx, &ctx->clip.origin, origin, true);
        set_choice(ctx, &ctx->clip.depth_mode, depth_mode, true);
    }
}

void
gl_PolygonMode(struct gl_context *ctx, GLenum face, GLenum mode)
{
    bool valid = mode >= GL_POINT && mode <= GL_FILL;

    if (face != GL_FRONT_AND_BACK && (ctx->api == GL_API_CORE || (face != GL_FRONT && face != GL_BACK))) {
        gl_bad_enum(ctx, "face", face);
        return;
    }
    set_choice(ctx, &ctx->polygon.modes[face == GL_BACK], mode, valid);
    if (face == GL_FRONT_AND_BACK && valid)
        set_choice(ctx, &ctx->polygon.modes[1], mode, true);
}

void
gl_PolygonOffsetClamp(struct gl_context *ctx, GLfloat factor, GLfloat units, GLfloat clamp)
{
    ctx->polygon.offset_factor = factor;
    ctx->polygon.offset_units = units;
    ctx->polygon.offset_clamp = clamp;
    ctx->dirty |= GL_DIRTY_RASTERIZER;
}

void
gl_PolygonOffset(struct gl_context *ctx, GLfloat factor, GLfloat units)
{
    gl_PolygonOffsetClamp(ctx, factor, units, 0);
}

void
gl_LineWidth(struct gl_context *ctx, GLfloat width)
{
    if (!(width > 0) || (width > 1 && ctx->desc.forward_compatible)) {
        gl_error(ctx, GL_INVALID_VALUE, "a line cannot be %g wide", width);
        return;
    }
    ctx->line.width = width;
    ctx->dirty |= GL_DIRTY_RASTERIZER;
}

void
gl_LineStipple(struct gl_context *ctx, GLint factor, GLushort pattern)
{
    ctx->line.stipple_repeat = CLAMP(factor, 1, 256);
    ctx->line.stipple_pattern = pattern;
    ctx->dirty |= GL_DIRTY_RASTERIZER;
}

/* Generated vertex stages attenuate the size, and gl_Point shows it. */
enum { DIRTY_POINT = GL_DIRTY_RASTERIZER | GL_DIRTY_FIXED_FUNCTION | GL_DIRTY_LEGACY_UNIFORMS };

static void
set_point_size(struct gl_context *ctx, GLfloat *state, GLfloat size, bool valid)
{
    if (valid)
        *state = size;
    else
        gl_error(ctx, GL_INVALID_VALUE, "%g is no point size", size);
    ctx->dirty |= DIRTY_POINT;
}

void
gl_PointSize(struct gl_context *ctx, GLfloat size)
{
    set_point_size(ctx, &ctx->point.size, size, size > 0);
}

void
gl_PointParameterfv(struct gl_context *ctx, GLenum pname, const GLfloat *values)
{
    struct gl_point_state *point = &ctx->point;
    bool compat = ctx->api == GL_API_COMPAT;

    if (pname == GL_POINT_FADE_THRESHOLD_SIZE) {
        set_point_size(ctx, &point->fade_threshold, *values, *values >= 0);
    } else if (compat && (pname == GL_POINT_SIZE_MIN || pname == GL_POINT_SIZE_MAX)) {
        set_point_size(ctx, pname == GL_POINT_SIZE_MIN ? &point->min_size : &point->max_size, *values, *values >= 0);
    } else if (compat && pname == GL_POINT_DISTANCE_ATTENUATION) {
        memcpy(point->attenuation, values, sizeof point->attenuation);
        ctx->dirty |= DIRTY_POINT;
    } else if (pname != GL_POINT_SPRITE_COORD_ORIGIN) {
        gl_bad_enum(ctx, "pname", pname);
    } else if (*values == GL_LOWER_LEFT || *values == GL_UPPER_LEFT) {
        set_choice(ctx, &point->sprite_origin, *values, true);
    } else {
        gl_error(ctx, GL_INVALID_VALUE, "the origin must be GL_LOWER_LEFT or GL_UPPER_LEFT");
    }
}

void
gl_PointParameterf(struct gl_context *ctx, GLenum pname, GLfloat value)
{
    if (pname == GL_POINT_DISTANCE_ATTENUATION)
        gl_bad_enum(ctx, "pname", pname);
    else
        gl_PointParameterfv(ctx, pname, &value);
}

void
gl_PointParameteri(struct gl_context *ctx, GLenum pname, GLint value)
{
    gl_PointParameterf(ctx, pname, value);
}

void
gl_PointParameteriv(struct gl_context *ctx, GLenum pname, const GLint *values)
{
    if (pname == GL_POINT_DISTANCE_ATTENUATION)
        gl_PointParameterfv(ctx, pname, (GLfloat[]){ values[0], values[1], values[2] });
    else
        gl_PointParameterf(ctx, pname, *values);
}

void
gl_Hint(struct gl_context *ctx, GLenum target, GLenum mode)
{
    const struct {
        GLenum target;
        enum gl_api apis;
        GLenum *state;
    } hints[] = {
        { GL_PERSPECTIVE_CORRECTION_HINT, GL_API_COMPAT, &ctx->hints.perspective_correction },
        { GL_POINT_SMOOTH_HINT, GL_API_COMPAT, &ctx->hints.point_smooth },
        { GL_FOG_HINT, GL_API_COMPAT, &ctx->hints.fog },
        { GL_LINE_SMOOTH_HINT, GL_API_DESKTOP, &ctx->hints.line_smooth },
        { GL_POLYGON_SMOOTH_HINT, GL_API_DESKTOP, &ctx->hints.polygon_smooth },
        { GL_TEXTURE_COMPRESSION_HINT, GL_API_DESKTOP, &ctx->hints.texture_compression },
        { GL_GENERATE_MIPMAP_HINT, GL_API_COMPAT | GL_API_ES, &ctx->hints.generate_mipmap },
        { GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_API_ALL, &ctx->hints.derivative },
    };

    if (mode < GL_DONT_CARE || mode > GL_NICEST) {
        gl_bad_enum(ctx, "mode", mode);
        return;
    }
    for (unsigned i = 0; i < ARRAY_SIZE(hints); i++) {
        if (hints[i].target == target && hints[i].apis & ctx->api) {
            *hints[i].state = mode;
            return;
        }
    }
    gl_bad_enum(ctx, "target", target);
}
