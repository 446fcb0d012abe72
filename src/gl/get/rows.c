/* The rows of glGet* and glEnable for the state in gl/state/state.h. */
#include "gl/get/rows.h"
#include "gl/framebuffer/framebuffer.h"

static void
get_blend(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    value->b[0] = ctx->color.blend_enabled >> index & 1;
}

static void
set_blend(struct gl_context *ctx, GLenum pname, bool on)
{
    ctx->color.blend_enabled = on ? BIT_MASK(MAX_DRAW_BUFFERS) : 0;
}

static void
get_write_mask(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    for (unsigned i = 0; i < 4; i++)
        value->b[i] = ctx->color.write_masks[index] >> i & 1;
}

#define STENCIL_NAMES(prefix, X)                                                                                   \
    X(prefix##_FUNC), X(prefix##_FAIL), X(prefix##_PASS_DEPTH_FAIL), X(prefix##_PASS_DEPTH_PASS), X(prefix##_REF), \
        X(prefix##_VALUE_MASK), X(prefix##_WRITEMASK)

/* The names for the front read the active face. A query clamps the reference to what the stencil buffer holds
 * [OpenGL 3.3, section 4.1.5]. */
static void
get_stencil(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    static const uint16_t names[][7] = { { STENCIL_NAMES(GL_STENCIL, ) }, { STENCIL_NAMES(GL_STENCIL_BACK, ) } };
    unsigned active = ctx->stencil.active_face == GL_BACK ? GL_TWO_SIDE_FACE : 0;
    GLint largest = BIT_MASK(gl_refresh_target(ctx) ? ctx->target.stencil_bits : 0);

    for (unsigned back = 0; back < 2; back++) {
        const struct gl_stencil_face *face = &ctx->stencil.faces[back ? 1 : active];
        const GLuint values[] = {
            face->func,       face->fail,      face->depth_fail, face->depth_pass, CLAMP(face->ref, 0, largest),
            face->value_mask, face->write_mask
        };

        for (unsigned i = 0; i < ARRAY_SIZE(values); i++)
            value->i[0] = names[back][i] == pname ? (GLint)values[i] : value->i[0];
    }
}

/* These colours are kept as given, and read back as fragments would use them. */
static void
get_clamped(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    const GLfloat *color = pname == GL_BLEND_COLOR ? ctx->color.blend_color : &ctx->color.alpha_ref;

    for (unsigned i = 0; i < value->count; i++) {
        value->f[i] = CLAMP(color[i], 0, 1);
        if (value->f[i] != color[i] && !gl_fragments_are_clamped(ctx))
            value->f[i] = color[i];
    }
}

static void
get_clip_plane(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    value->b[0] = ctx->clip.planes_enabled >> (pname - GL_CLIP_DISTANCE0) & 1;
}

static void
set_clip_plane(struct gl_context *ctx, GLenum pname, bool on)
{
    unsigned bit = BIT(pname - GL_CLIP_DISTANCE0);

    ctx->clip.planes_enabled = on ? ctx->clip.planes_enabled | bit : ctx->clip.planes_enabled & ~bit;
    ctx->dirty |= GL_DIRTY_RASTERIZER | GL_DIRTY_LEGACY_UNIFORMS | GL_DIRTY_FIXED_FUNCTION;
}

static void
get_sample_mask(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    value->i[0] = ctx->multisample.mask;
}

#define BLEND(name, member) GL_ROW_INDEXED(GL_BLEND_##name, GL_API_ALL, color.blends, .member)
#define CLIP_PLANE(n) GL_ROW_SWITCH_FUNCTIONS(GL_CLIP_DISTANCE##n, GL_API_ALL, get_clip_plane, set_clip_plane)
static void
get_viewport(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    const struct ivy_viewport *view = &ctx->viewport.views[index];

    switch (pname) {
    case GL_VIEWPORT:
        memcpy(value->f, (GLfloat[]){ view->x, view->y, view->width, view->height }, sizeof(GLfloat[4]));
        break;
    case GL_DEPTH_RANGE: memcpy(value->f, (GLfloat[]){ view->near_depth, view->far_depth }, sizeof(GLfloat[2])); break;
    case GL_SCISSOR_BOX: memcpy(value->i, &ctx->scissor.boxes[index], sizeof(GLint[4])); break;
    default: value->b[0] = ctx->scissor.enabled >> index & 1;
    }
}

static void
set_scissor_test(struct gl_context *ctx, GLenum pname, bool on)
{
    gl_enable_scissors(ctx, BIT_MASK(MAX_VIEWPORTS), on);
}

#define STENCIL(name) GL_ROW_FUNCTION(name, GL_API_ALL, UINT, 1, get_stencil)

enum { DIRTY_SAMPLES = GL_DIRTY_RASTERIZER | GL_DIRTY_BLEND | GL_DIRTY_REFERENCES };

const struct gl_state_row gl_core_rows[] = {
    { GL_BLEND, GL_API_ALL, GL_FROM_FUNCTION, GL_VALUE_BOOL, 1, .is_switch = true, .indices = MAX_DRAW_BUFFERS,
      .dirty = GL_DIRTY_BLEND, .get = get_blend, .set = set_blend },
    { GL_COLOR_WRITEMASK, GL_API_ALL, GL_FROM_FUNCTION, GL_VALUE_BOOL, 4, .indices = MAX_DRAW_BUFFERS,
      .get = get_write_mask },
    GL_ROW_INDEXED(GL_BLEND_SRC, GL_API_DESKTOP, color.blends, .src_rgb),
    GL_ROW_INDEXED(GL_BLEND_DST, GL_API_DESKTOP, color.blends, .dst_rgb),
    BLEND(SRC_RGB, src_rgb),
    BLEND(DST_RGB, dst_rgb),
    BLEND(SRC_ALPHA, src_alpha),
    BLEND(DST_ALPHA, dst_alpha),
    BLEND(EQUATION_RGB, equation_rgb),
    BLEND(EQUATION_ALPHA, equation_alpha),
    GL_ROW_FUNCTION(GL_BLEND_COLOR, GL_API_ALL, COLOR, 4, get_clamped),
    GL_ROW_SWITCH(GL_DITHER, GL_API_ALL, color.dither, GL_DIRTY_BLEND),
    GL_ROW_SWITCH(GL_COLOR_LOGIC_OP, GL_API_DESKTOP, color.logic_op_enabled, GL_DIRTY_BLEND),
    GL_ROW_SWITCH(GL_INDEX_LOGIC_OP, GL_API_COMPAT, color.index_logic_op_enabled, 0),
    GL_ROW_MEMBER(GL_LOGIC_OP_MODE, GL_API_DESKTOP, color.logic_op),
    GL_ROW_SWITCH(GL_ALPHA_TEST, GL_API_COMPAT, color.alpha_test, GL_DIRTY_BLEND),
    GL_ROW_MEMBER(GL_ALPHA_TEST_FUNC, GL_API_COMPAT, color.alpha_func),
    GL_ROW_FUNCTION(GL_ALPHA_TEST_REF, GL_API_COMPAT, COLOR, 1, get_clamped),
    GL_ROW_MEMBER(GL_CLAMP_FRAGMENT_COLOR, GL_API_COMPAT, color.clamp_fragment),
    GL_ROW_MEMBER(GL_CLAMP_READ_COLOR, GL_API_DESKTOP, color.clamp_read),

    GL_ROW_SWITCH(GL_DEPTH_TEST, GL_API_ALL, depth.test, GL_DIRTY_DEPTH_STENCIL),
    GL_ROW_MEMBER(GL_DEPTH_WRITEMASK, GL_API_ALL, depth.write),
    GL_ROW_MEMBER(GL_DEPTH_FUNC, GL_API_ALL, depth.func),
    GL_ROW_SWITCH(GL_STENCIL_TEST, GL_API_ALL, stencil.test, GL_DIRTY_DEPTH_STENCIL),
    GL_ROW_SWITCH(GL_STENCIL_TEST_TWO_SIDE_EXT, GL_API_COMPAT, stencil.two_side, GL_DIRTY_DEPTH_STENCIL),
    GL_ROW_MEMBER(GL_ACTIVE_STENCIL_FACE_EXT, GL_API_COMPAT, stencil.active_face),
    STENCIL_NAMES(GL_STENCIL, STENCIL),
    STENCIL_NAMES(GL_STENCIL_BACK, STENCIL),

    GL_ROW_SWITCH(GL_CULL_FACE, GL_API_ALL, polygon.cull, GL_DIRTY_RASTERIZER),
    GL_ROW_SWITCH(GL_POLYGON_SMOOTH, GL_API_DESKTOP, polygon.smooth, GL_DIRTY_RASTERIZER),
    GL_ROW_SWITCH(GL_POLYGON_STIPPLE, GL_API_COMPAT, polygon.stipple, GL_DIRTY_RASTERIZER),
    GL_ROW_SWITCH(GL_POLYGON_OFFSET_FILL, GL_API_ALL, polygon.offset_fill, GL_DIRTY_RASTERIZER),
    GL_ROW_SWITCH(GL_POLYGON_OFFSET_LINE, GL_API_DESKTOP, polygon.offset_line, GL_DIRTY_RASTERIZER),
    GL_ROW_SWITCH(GL_POLYGON_OFFSET_POINT, GL_API_DESKTOP, polygon.offset_point, GL_DIRTY_RASTERIZER),
    GL_ROW_MEMBER(GL_CULL_FACE_MODE, GL_API_ALL, polygon.cull_face),
    GL_ROW_MEMBER(GL_FRONT_FACE, GL_API_ALL, polygon.front_face),
    GL_ROW_MEMBER(GL_POLYGON_MODE, GL_API_DESKTOP, polygon.modes),
    GL_ROW_MEMBER(GL_POLYGON_OFFSET_FACTOR, GL_API_ALL, polygon.offset_factor),
    GL_ROW_MEMBER(GL_POLYGON_OFFSET_UNITS, GL_API_ALL, polygon.offset_units),
    GL_ROW_MEMBER(GL_POLYGON_OFFSET_CLAMP, GL_API_ALL, polygon.offset_clamp),

    GL_ROW_SWITCH(GL_LINE_SMOOTH, GL_API_DESKTOP, line.smooth, GL_DIRTY_RASTERIZER),
    GL_ROW_SWITCH(GL_LINE_STIPPLE, GL_API_COMPAT, line.stipple, GL_DIRTY_RASTERIZER),
    GL_ROW_MEMBER(GL_LINE_WIDTH, GL_API_ALL, line.width),
    GL_ROW_MEMBER(GL_LINE_STIPPLE_REPEAT, GL_API_COMPAT, line.stipple_repeat),
    GL_ROW_MEMBER(GL_LINE_STIPPLE_PATTERN, GL_API_COMPAT, line.stipple_pattern),

    GL_ROW_SWITCH(GL_POINT_SMOOTH, GL_API_COMPAT, point.smooth, GL_DIRTY_RASTERIZER),
    GL_ROW_SWITCH(GL_POINT_SPRITE, GL_API_COMPAT, point.sprite, GL_DIRTY_RASTERIZER | GL_DIRTY_FIXED_FUNCTION),
    GL_ROW_SWITCH(GL_PROGRAM_POINT_SIZE, GL_API_DESKTOP, point.program_size, GL_DIRTY_RASTERIZER),
    GL_ROW_MEMBER(GL_POINT_SIZE, GL_API_DESKTOP, point.size),
    GL_ROW_MEMBER(GL_POINT_SIZE_MIN, GL_API_COMPAT, point.min_size),
    GL_ROW_MEMBER(GL_POINT_SIZE_MAX, GL_API_COMPAT, point.max_size),
    GL_ROW_MEMBER(GL_POINT_FADE_THRESHOLD_SIZE, GL_API_DESKTOP, point.fade_threshold),
    GL_ROW_MEMBER(GL_POINT_DISTANCE_ATTENUATION, GL_API_COMPAT, point.attenuation),
    GL_ROW_MEMBER(GL_POINT_SPRITE_COORD_ORIGIN, GL_API_DESKTOP, point.sprite_origin),

    GL_ROW_MEMBER(GL_SHADE_MODEL, GL_API_COMPAT, shading.shade_model),
    GL_ROW_MEMBER(GL_PROVOKING_VERTEX, GL_API_DESKTOP, shading.provoking_vertex),
    GL_ROW_MEMBER(GL_CLAMP_VERTEX_COLOR, GL_API_COMPAT, shading.clamp_vertex),
    GL_ROW_SWITCH(GL_VERTEX_PROGRAM_TWO_SIDE, GL_API_COMPAT, shading.program_two_side, GL_DIRTY_RASTERIZER),

    CLIP_PLANE(0),
    CLIP_PLANE(1),
    CLIP_PLANE(2),
    CLIP_PLANE(3),
    CLIP_PLANE(4),
    CLIP_PLANE(5),
    CLIP_PLANE(6),
    CLIP_PLANE(7),
    GL_ROW_SWITCH(GL_DEPTH_CLAMP, GL_API_ALL, clip.depth_clamp, GL_DIRTY_RASTERIZER),
    GL_ROW_MEMBER(GL_CLIP_ORIGIN, GL_API_ALL, clip.origin),
    GL_ROW_MEMBER(GL_CLIP_DEPTH_MODE, GL_API_ALL, clip.depth_mode),
    GL_ROW_SWITCH(GL_RASTERIZER_DISCARD, GL_API_ALL, rasterizer_discard, GL_DIRTY_RASTERIZER),

    GL_ROW_SWITCH(GL_MULTISAMPLE, GL_API_DESKTOP, multisample.enabled, DIRTY_SAMPLES),
    GL_ROW_SWITCH(GL_SAMPLE_ALPHA_TO_COVERAGE, GL_API_ALL, multisample.alpha_to_coverage, GL_DIRTY_BLEND),
    GL_ROW_SWITCH(GL_SAMPLE_ALPHA_TO_ONE, GL_API_DESKTOP, multisample.alpha_to_one, GL_DIRTY_BLEND),
    GL_ROW_SWITCH(GL_SAMPLE_COVERAGE, GL_API_ALL, multisample.coverage, GL_DIRTY_REFERENCES),
    GL_ROW_SWITCH(GL_SAMPLE_MASK, GL_API_ALL, multisample.mask_enabled, GL_DIRTY_REFERENCES),
    GL_ROW_SWITCH(GL_SAMPLE_SHADING, GL_API_ALL, multisample.shading, GL_DIRTY_RASTERIZER),
    GL_ROW_MEMBER(GL_MIN_SAMPLE_SHADING_VALUE, GL_API_ALL, multisample.min_shading),
    GL_ROW_MEMBER(GL_SAMPLE_COVERAGE_VALUE, GL_API_ALL, multisample.coverage_value),
    GL_ROW_MEMBER(GL_SAMPLE_COVERAGE_INVERT, GL_API_ALL, multisample.coverage_invert),
    { GL_SAMPLE_MASK_VALUE, GL_API_ALL, GL_FROM_FUNCTION, GL_VALUE_INT, 1, .indices = 1, .only_indexed = true,
      .get = get_sample_mask },

    { GL_VIEWPORT, GL_API_ALL, GL_FROM_FUNCTION, GL_VALUE_FLOAT, 4, .indices = MAX_VIEWPORTS, .get = get_viewport },
    GL_ROW_FUNCTION(GL_DEPTH_RANGE, GL_API_ALL, COLOR, 2, get_viewport),
    /* With an index, Mesa rounds these to integers rather than scaling them, and piglit expects that. */
    { GL_DEPTH_RANGE, GL_API_ALL, GL_FROM_FUNCTION, GL_VALUE_FLOAT, 2, .indices = MAX_VIEWPORTS, .only_indexed = true,
      .get = get_viewport },
    { GL_SCISSOR_BOX, GL_API_ALL, GL_FROM_FUNCTION, GL_VALUE_INT, 4, .indices = MAX_VIEWPORTS, .get = get_viewport },
    { GL_SCISSOR_TEST, GL_API_ALL, GL_FROM_FUNCTION, GL_VALUE_BOOL, 1, .is_switch = true, .indices = MAX_VIEWPORTS,
      .get = get_viewport, .set = set_scissor_test },

    GL_ROW_MEMBER(GL_PATCH_VERTICES, GL_API_ALL, patch.vertices),
    GL_ROW_MEMBER(GL_PRIMITIVE_BOUNDING_BOX, GL_API_ALL, patch.bounding_box),
    GL_ROW_MEMBER(GL_PATCH_DEFAULT_OUTER_LEVEL, GL_API_DESKTOP, patch.outer_levels),
    GL_ROW_MEMBER(GL_PATCH_DEFAULT_INNER_LEVEL, GL_API_DESKTOP, patch.inner_levels),

    GL_ROW_MEMBER(GL_PERSPECTIVE_CORRECTION_HINT, GL_API_COMPAT, hints.perspective_correction),
    GL_ROW_MEMBER(GL_POINT_SMOOTH_HINT, GL_API_COMPAT, hints.point_smooth),
    GL_ROW_MEMBER(GL_FOG_HINT, GL_API_COMPAT, hints.fog),
    GL_ROW_MEMBER(GL_LINE_SMOOTH_HINT, GL_API_DESKTOP, hints.line_smooth),
    GL_ROW_MEMBER(GL_POLYGON_SMOOTH_HINT, GL_API_DESKTOP, hints.polygon_smooth),
    GL_ROW_MEMBER(GL_TEXTURE_COMPRESSION_HINT, GL_API_DESKTOP, hints.texture_compression),
    GL_ROW_MEMBER(GL_GENERATE_MIPMAP_HINT, GL_API_COMPAT | GL_API_ES, hints.generate_mipmap),
    GL_ROW_MEMBER(GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_API_ALL, hints.derivative),
    { 0 },
};
