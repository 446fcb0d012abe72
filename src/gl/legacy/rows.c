/* The legacy state, as glGet* and glEnable see it. */
#define GL_ROW_BASE struct gl_legacy
#include "gl/legacy/legacy.h"
#include "gl/legacy/query.h"

/* NULL after raising an error. */
static const struct matrix_stack *
stack_for(struct gl_context *ctx, GLenum pname)
{
    if (ENUM_IN(pname, GL_CURRENT_MATRIX_ARB, GL_TRANSPOSE_CURRENT_MATRIX_ARB, GL_CURRENT_MATRIX_STACK_DEPTH_ARB))
        return legacy_current_stack(ctx);
    if (ENUM_IN(pname, GL_MODELVIEW_MATRIX, GL_TRANSPOSE_MODELVIEW_MATRIX, GL_MODELVIEW_STACK_DEPTH))
        return &ctx->legacy->matrices[MATRIX_MODELVIEW];
    if (ENUM_IN(pname, GL_PROJECTION_MATRIX, GL_TRANSPOSE_PROJECTION_MATRIX, GL_PROJECTION_STACK_DEPTH))
        return &ctx->legacy->matrices[MATRIX_PROJECTION];
    return legacy_active_unit(ctx) ? &ctx->legacy->matrices[MATRIX_TEXTURE0 + ctx->texture.active] : NULL;
}

static void
get_stack(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    const struct matrix_stack *stack = stack_for(ctx, pname);

    if (!stack)
        value->count = 0;
    else if (value->count == 1)
        value->i[0] = stack->depth + 1;
    else
        *(struct mat4 *)value->f = pname >= GL_TRANSPOSE_MODELVIEW_MATRIX && pname != GL_CURRENT_MATRIX_ARB
                                       ? mat4_transpose(&stack->top)
                                       : stack->top;
}

static void
get_raster_texcoord(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    if (legacy_active_unit(ctx))
        copy4(value->f, ctx->legacy->raster.texcoords[ctx->texture.active]);
    else
        value->count = 0;
}

static void
get_current(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    enum vertex_attribute attribute = ATTRIBUTE_TEXCOORD0 + ctx->texture.active;

    switch (pname) {
    case GL_CURRENT_COLOR: attribute = ATTRIBUTE_COLOR0; break;
    case GL_CURRENT_SECONDARY_COLOR: attribute = ATTRIBUTE_COLOR1; break;
    case GL_CURRENT_NORMAL: attribute = ATTRIBUTE_NORMAL; break;
    case GL_CURRENT_FOG_COORD: attribute = ATTRIBUTE_FOG; break;
    case GL_CURRENT_INDEX: attribute = ATTRIBUTE_COLOR_INDEX; break;
    case GL_EDGE_FLAG: attribute = ATTRIBUTE_EDGE_FLAG; break;
    default: value->count = legacy_active_unit(ctx) ? value->count : 0; break;
    }
    if (value->count)
        copy4(value->f, ctx->vertex.current[attribute].value.f);
}

static void
get_fog_color(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    legacy_give_color(ctx, value, ctx->legacy->fog.color);
}

static unsigned
texgen_bits(GLenum pname)
{
    return pname == GL_TEXTURE_GEN_STR_OES ? BIT_MASK(3) : BIT(pname - GL_TEXTURE_GEN_S);
}

static void
get_texgen(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    const struct legacy_unit *unit = legacy_active_unit(ctx);

    value->count = unit != NULL;
    value->b[0] = unit && unit->generated & texgen_bits(pname);
}

static void
set_texgen(struct gl_context *ctx, GLenum pname, bool on)
{
    struct legacy_unit *unit = legacy_active_unit(ctx);
    unsigned bit = texgen_bits(pname);

    if (unit)
        legacy_set_mode(ctx, unit->generated, on ? unit->generated | bit : unit->generated & ~bit);
}

static void
color_material_changed(struct gl_context *ctx, GLenum pname, bool on)
{
    legacy_track_color(ctx);
}

// clang-format off
#define MEMBER(name, member) GL_ROW_MEMBER(name, GL_API_COMPAT, member)
#define COLOR(name, member) GL_ROW_COLOR(name, GL_API_COMPAT, member)
#define CONSTANT(name, value) GL_ROW_CONSTANT(name, GL_API_COMPAT, value)
#define SWITCH(name, member) GL_ROW_SWITCH(name, GL_API_COMPAT, member, GL_DIRTY_FIXED_FUNCTION)
#define CURRENT(name, type, count) GL_ROW_FUNCTION(name, GL_API_COMPAT, type, count, get_current)
#define LIGHT(i) SWITCH(GL_LIGHT0 + (i), lighting.lights[i].enabled)
#define TEXGEN(name) GL_ROW_SWITCH_FUNCTIONS(name, GL_API_COMPAT, get_texgen, set_texgen)
#define MAPS(kind) \
    GL_ROW_SWITCH(GL_MAP1_COLOR_4 + (kind), GL_API_COMPAT, evaluation.enabled[0][kind], 0), \
    GL_ROW_SWITCH(GL_MAP2_COLOR_4 + (kind), GL_API_COMPAT, evaluation.enabled[1][kind], 0)
#define STACK(name) \
    GL_ROW_FUNCTION(GL_##name##_MATRIX, GL_API_COMPAT, FLOAT, 16, get_stack), \
    GL_ROW_FUNCTION(GL_TRANSPOSE_##name##_MATRIX, GL_API_COMPAT, FLOAT, 16, get_stack), \
    GL_ROW_FUNCTION(GL_##name##_STACK_DEPTH, GL_API_COMPAT, INT, 1, get_stack), \
    CONSTANT(GL_MAX_##name##_STACK_DEPTH, MATRIX_STACK_DEPTH)

const struct gl_state_row gl_legacy_rows[] = {
    STACK(MODELVIEW), STACK(PROJECTION), STACK(TEXTURE),
    MEMBER(GL_MATRIX_MODE, transform.matrix_mode),
    SWITCH(GL_NORMALIZE, transform.normalize),
    SWITCH(GL_RESCALE_NORMAL, transform.rescale_normal),
    GL_ROW_SWITCH(GL_RASTER_POSITION_UNCLIPPED_IBM, GL_API_COMPAT, transform.raster_unclipped, 0),

    CONSTANT(GL_MAX_SHININESS_NV, 128),
    CONSTANT(GL_MAX_SPOT_EXPONENT_NV, 128),
    SWITCH(GL_LIGHTING, lighting.enabled),
    LIGHT(0), LIGHT(1), LIGHT(2), LIGHT(3), LIGHT(4), LIGHT(5), LIGHT(6), LIGHT(7),
    CONSTANT(GL_MAX_LIGHTS, MAX_LIGHTS),
    GL_ROW_SWITCH(GL_COLOR_MATERIAL, GL_API_COMPAT, lighting.color_material,
                  GL_DIRTY_FIXED_FUNCTION | GL_DIRTY_LEGACY_UNIFORMS, .set = color_material_changed),
    MEMBER(GL_COLOR_MATERIAL_FACE, lighting.color_material_face),
    MEMBER(GL_COLOR_MATERIAL_PARAMETER, lighting.color_material_mode),
    COLOR(GL_LIGHT_MODEL_AMBIENT, lighting.ambient),
    MEMBER(GL_LIGHT_MODEL_LOCAL_VIEWER, lighting.local_viewer),
    MEMBER(GL_LIGHT_MODEL_TWO_SIDE, lighting.two_side),
    MEMBER(GL_LIGHT_MODEL_COLOR_CONTROL, lighting.color_control),

    SWITCH(GL_FOG, fog.enabled),
    SWITCH(GL_COLOR_SUM, fog.color_sum),
    GL_ROW_FUNCTION(GL_FOG_COLOR, GL_API_COMPAT, COLOR, 4, get_fog_color),
    MEMBER(GL_FOG_MODE, fog.mode),
    MEMBER(GL_FOG_COORD_SRC, fog.coordinate_source),
    MEMBER(GL_FOG_DISTANCE_MODE_NV, fog.distance_mode),
    MEMBER(GL_FOG_DENSITY, fog.density),
    MEMBER(GL_FOG_START, fog.start),
    MEMBER(GL_FOG_END, fog.end),
    MEMBER(GL_FOG_INDEX, fog.index),

    TEXGEN(GL_TEXTURE_GEN_S), TEXGEN(GL_TEXTURE_GEN_T), TEXGEN(GL_TEXTURE_GEN_R), TEXGEN(GL_TEXTURE_GEN_Q),
    GL_ROW_SWITCH_FUNCTIONS(GL_TEXTURE_GEN_STR_OES, GL_API_ES1, get_texgen, set_texgen),

    CURRENT(GL_CURRENT_COLOR, COLOR, 4),
    CURRENT(GL_CURRENT_SECONDARY_COLOR, COLOR, 4),
    CURRENT(GL_CURRENT_NORMAL, COLOR, 3),
    CURRENT(GL_CURRENT_TEXTURE_COORDS, FLOAT, 4),
    CURRENT(GL_CURRENT_FOG_COORD, FLOAT, 1),
    CURRENT(GL_CURRENT_INDEX, FLOAT, 1),
    CURRENT(GL_EDGE_FLAG, FLOAT, 1),
    MEMBER(GL_INDEX_WRITEMASK, index_mask),

    MEMBER(GL_CURRENT_RASTER_POSITION, raster.window),
    MEMBER(GL_CURRENT_RASTER_POSITION_VALID, raster.valid),
    MEMBER(GL_CURRENT_RASTER_DISTANCE, raster.distance),
    MEMBER(GL_CURRENT_RASTER_INDEX, raster.index),
    COLOR(GL_CURRENT_RASTER_COLOR, raster.color),
    COLOR(GL_CURRENT_RASTER_SECONDARY_COLOR, raster.secondary),
    GL_ROW_FUNCTION(GL_CURRENT_RASTER_TEXTURE_COORDS, GL_API_COMPAT, FLOAT, 4, get_raster_texcoord),

    MAPS(0), MAPS(1), MAPS(2), MAPS(3), MAPS(4), MAPS(5), MAPS(6), MAPS(7), MAPS(8),
    GL_ROW_SWITCH(GL_AUTO_NORMAL, GL_API_COMPAT, evaluation.auto_normal, 0),
    MEMBER(GL_MAP1_GRID_DOMAIN, evaluation.domain1),
    MEMBER(GL_MAP1_GRID_SEGMENTS, evaluation.segments1),
    MEMBER(GL_MAP2_GRID_DOMAIN, evaluation.domain2),
    MEMBER(GL_MAP2_GRID_SEGMENTS, evaluation.segments2),
    CONSTANT(GL_MAX_EVAL_ORDER, EVALUATOR_ORDER_LIMIT),

    SWITCH(GL_VERTEX_PROGRAM_ARB, assembly.vertex.enabled),
    SWITCH(GL_FRAGMENT_PROGRAM_ARB, assembly.fragment.enabled),
    MEMBER(GL_PROGRAM_ERROR_POSITION_ARB, assembly.error_position),
    GL_ROW_FUNCTION(GL_CURRENT_MATRIX_ARB, GL_API_COMPAT, FLOAT, 16, get_stack),
    GL_ROW_FUNCTION(GL_TRANSPOSE_CURRENT_MATRIX_ARB, GL_API_COMPAT, FLOAT, 16, get_stack),
    GL_ROW_FUNCTION(GL_CURRENT_MATRIX_STACK_DEPTH_ARB, GL_API_COMPAT, INT, 1, get_stack),
    CONSTANT(GL_MAX_PROGRAM_MATRICES_ARB, ASM_MAX_PROGRAM_MATRICES),
    CONSTANT(GL_MAX_PROGRAM_MATRIX_STACK_DEPTH_ARB, MATRIX_STACK_DEPTH),

    SWITCH(GL_FRAGMENT_SHADER_ATI, assembly.ati.enabled),
    CONSTANT(GL_NUM_FRAGMENT_REGISTERS_ATI, ATI_REGISTERS),
    CONSTANT(GL_NUM_FRAGMENT_CONSTANTS_ATI, ATI_CONSTANTS),
    CONSTANT(GL_NUM_PASSES_ATI, ATI_PASSES),
    CONSTANT(GL_NUM_INSTRUCTIONS_PER_PASS_ATI, ATI_PASS_INSTRUCTIONS),
    CONSTANT(GL_NUM_INSTRUCTIONS_TOTAL_ATI, ATI_PASSES * ATI_PASS_INSTRUCTIONS),
    CONSTANT(GL_COLOR_ALPHA_PAIRING_ATI, GL_TRUE),
    CONSTANT(GL_NUM_LOOPBACK_COMPONENTS_ATI, 3),
    CONSTANT(GL_NUM_INPUT_INTERPOLATOR_COMPONENTS_ATI, 3),

    MEMBER(GL_RENDER_MODE, render_mode),
    MEMBER(GL_NAME_STACK_DEPTH, selection.depth),
    CONSTANT(GL_MAX_NAME_STACK_DEPTH, NAME_STACK_DEPTH),
    MEMBER(GL_SELECTION_BUFFER_SIZE, selection.size),
    MEMBER(GL_FEEDBACK_BUFFER_SIZE, feedback.size),
    MEMBER(GL_FEEDBACK_BUFFER_TYPE, feedback.type),

    MEMBER(GL_LIST_BASE, list_base),
    MEMBER(GL_LIST_INDEX, list_index),
    MEMBER(GL_LIST_MODE, list_mode),
    CONSTANT(GL_MAX_LIST_NESTING, LIST_NESTING_LIMIT),

    MEMBER(GL_ATTRIB_STACK_DEPTH, attrib_depth),
    MEMBER(GL_CLIENT_ATTRIB_STACK_DEPTH, client_attrib_depth),
    CONSTANT(GL_MAX_ATTRIB_STACK_DEPTH, ATTRIB_STACK_DEPTH),
    CONSTANT(GL_MAX_CLIENT_ATTRIB_STACK_DEPTH, ATTRIB_STACK_DEPTH),
    { 0 },
};
// clang-format on
