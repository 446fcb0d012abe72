/* The fixed-function state of a texture unit: its environment and its coordinate generation. */
#include "gl/legacy/legacy.h"
#include "gl/legacy/query.h"

struct legacy_unit *
legacy_active_unit(struct gl_context *ctx)
{
    if (ctx->texture.active < LEGACY_UNITS)
        return &ctx->legacy->units[ctx->texture.active];
    gl_error(ctx, GL_INVALID_OPERATION, "fixed function has only %d texture units", LEGACY_UNITS);
    return NULL;
}

static bool
is_mode(GLenum value)
{
    return ENUM_IN(value, GL_REPLACE, GL_MODULATE, GL_DECAL, GL_BLEND, GL_ADD, GL_COMBINE, GL_COMBINE4_NV);
}

static bool
is_alpha_function(GLenum value)
{
    return ENUM_IN(value, GL_REPLACE, GL_MODULATE, GL_ADD, GL_ADD_SIGNED, GL_INTERPOLATE, GL_SUBTRACT,
                   GL_MODULATE_ADD_ATI, GL_MODULATE_SIGNED_ADD_ATI, GL_MODULATE_SUBTRACT_ATI);
}

static bool
is_rgb_function(GLenum value)
{
    return is_alpha_function(value) || ENUM_IN(value, GL_DOT3_RGB, GL_DOT3_RGBA, GL_DOT3_RGB_EXT, GL_DOT3_RGBA_EXT);
}

static bool
is_source(GLenum value)
{
    return ENUM_IN(value, GL_TEXTURE, GL_CONSTANT, GL_PRIMARY_COLOR, GL_PREVIOUS, GL_ZERO, GL_ONE) ||
           value - GL_TEXTURE0 < LEGACY_UNITS;
}

static bool
is_alpha_operand(GLenum value)
{
    return ENUM_IN(value, GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
}

static bool
is_rgb_operand(GLenum value)
{
    return is_alpha_operand(value) || ENUM_IN(value, GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR);
}

/* Runs of parameters whose value is an enumerant. */
static const struct choice {
    GLenum first, count;
    size_t offset;
    bool (*accepts)(GLenum value);
} choices[] = {
    { GL_TEXTURE_ENV_MODE, 1, offsetof(struct legacy_unit, mode), is_mode },
    { GL_COMBINE_RGB, 1, offsetof(struct legacy_unit, rgb.function), is_rgb_function },
    { GL_COMBINE_ALPHA, 1, offsetof(struct legacy_unit, alpha.function), is_alpha_function },
    { GL_SRC0_RGB, 4, offsetof(struct legacy_unit, rgb.sources), is_source },
    { GL_SRC0_ALPHA, 4, offsetof(struct legacy_unit, alpha.sources), is_source },
    { GL_OPERAND0_RGB, 4, offsetof(struct legacy_unit, rgb.operands), is_rgb_operand },
    { GL_OPERAND0_ALPHA, 4, offsetof(struct legacy_unit, alpha.operands), is_alpha_operand },
};

/* NULL after raising an error. */
static GLenum *
find_choice(struct gl_context *ctx, struct legacy_unit *unit, GLenum pname, const struct choice **found)
{
    for (*found = choices; *found < choices + ARRAY_SIZE(choices); ++*found) {
        if (pname - (*found)->first < (*found)->count)
            return (GLenum *)((char *)unit + (*found)->offset) + (pname - (*found)->first);
    }
    gl_bad_enum(ctx, "parameter", pname);
    return NULL;
}

static float *
scale_of(struct legacy_unit *unit, GLenum pname)
{
    return pname == GL_RGB_SCALE ? &unit->rgb.scale : pname == GL_ALPHA_SCALE ? &unit->alpha.scale : NULL;
}

static void
set_environment(struct gl_context *ctx, struct legacy_unit *unit, GLenum pname, const GLfloat *params)
{
    const struct choice *choice;
    GLenum *place, value = legacy_enum(params[0]);

    if (pname == GL_TEXTURE_ENV_COLOR) {
        copy4(unit->color, params);
        ctx->dirty |= GL_DIRTY_LEGACY_UNIFORMS;
    } else if (scale_of(unit, pname)) {
        if (params[0] == 1 || params[0] == 2 || params[0] == 4)
            legacy_set_mode(ctx, *scale_of(unit, pname), params[0]);
        else
            gl_error(ctx, GL_INVALID_VALUE, "a scale is 1, 2 or 4");
    } else if ((place = find_choice(ctx, unit, pname, &choice))) {
        if (choice->accepts(value) || gl_bad_enum(ctx, "value", value))
            legacy_set_mode(ctx, *place, value);
    }
}

static bool
names_lod_bias(GLenum target, GLenum pname)
{
    return target == GL_TEXTURE_FILTER_CONTROL && pname == GL_TEXTURE_LOD_BIAS;
}

/* For anything but the bias, which every unit has. NULL after raising an error. */
static struct legacy_unit *
environment_unit(struct gl_context *ctx, GLenum target, GLenum pname)
{
    if (target == GL_TEXTURE_ENV && ctx->texture.active >= LEGACY_UNITS)
        return &ctx->legacy->idle_unit;
    if (target == GL_TEXTURE_ENV || (target == GL_POINT_SPRITE && pname == GL_COORD_REPLACE))
        return legacy_active_unit(ctx);
    gl_bad_enum(ctx, "target or parameter",
                ENUM_IN(target, GL_POINT_SPRITE, GL_TEXTURE_FILTER_CONTROL) ? pname : target);
    return NULL;
}

void
gl_TexEnvfv(struct gl_context *ctx, GLenum target, GLenum pname, const GLfloat *params)
{
    if (names_lod_bias(target, pname)) {
        ctx->texture.units[ctx->texture.active].lod_bias = params[0];
        ctx->dirty |= GL_DIRTY_TEXTURES;
        return;
    }
    struct legacy_unit *unit = environment_unit(ctx, target, pname);
    if (unit && target == GL_TEXTURE_ENV) {
        set_environment(ctx, unit, pname, params);
    } else if (unit && params[0] != GL_TRUE && params[0] != GL_FALSE) {
        gl_error(ctx, GL_INVALID_VALUE, "GL_COORD_REPLACE is true or false");
    } else if (unit) {
        ctx->point.coord_replace &= ~BIT(ctx->texture.active);
        ctx->point.coord_replace |= (params[0] == GL_TRUE) << ctx->texture.active;
        ctx->dirty |= GL_DIRTY_RASTERIZER;
    }
}

void
legacy_GetTexEnv(struct gl_context *ctx, GLenum target, GLenum pname, struct gl_value *value)
{
    const struct choice *choice;
    struct legacy_unit *unit;
    const GLenum *place;

    if (names_lod_bias(target, pname))
        legacy_give_floats(value, GL_VALUE_FLOAT, &ctx->texture.units[ctx->texture.active].lod_bias, 1);
    else if (!(unit = environment_unit(ctx, target, pname)))
        return;
    else if (target == GL_POINT_SPRITE)
        legacy_give_int(value, ctx->point.coord_replace >> ctx->texture.active & 1);
    else if (pname == GL_TEXTURE_ENV_COLOR)
        legacy_give_color(ctx, value, unit->color);
    else if (scale_of(unit, pname))
        legacy_give_floats(value, GL_VALUE_FLOAT, scale_of(unit, pname), 1);
    else if ((place = find_choice(ctx, unit, pname, &choice)))
        legacy_give_int(value, *place);
}

/* NULL after raising an error. */
static struct legacy_texgen *
find_texgen(struct gl_context *ctx, GLenum coord, GLenum pname)
{
    struct legacy_unit *unit = legacy_active_unit(ctx);

    if (unit && coord - GL_S >= 4)
        gl_bad_enum(ctx, "coordinate", coord);
    else if (unit && !ENUM_IN(pname, GL_TEXTURE_GEN_MODE, GL_OBJECT_PLANE, GL_EYE_PLANE))
        gl_bad_enum(ctx, "parameter", pname);
    else if (unit)
        return &unit->texgen[coord - GL_S];
    return NULL;
}

static bool
is_all_three(const struct gl_context *ctx, GLenum coord)
{
    return coord == GL_TEXTURE_GEN_STR_OES && ctx->offered_api == GL_API_ES1;
}

void
gl_TexGenfv(struct gl_context *ctx, GLenum coord, GLenum pname, const GLfloat *params)
{
    if (is_all_three(ctx, coord)) {
        for (GLenum each = GL_S; each <= GL_R; each++)
            gl_TexGenfv(ctx, each, pname, params);
        return;
    }

    struct legacy_texgen *texgen = find_texgen(ctx, coord, pname);
    GLenum mode = legacy_enum(params[0]);

    if (!texgen)
        return;
    if (pname == GL_OBJECT_PLANE) {
        copy4(texgen->object_plane, params);
    } else if (pname == GL_EYE_PLANE) {
        struct mat4 inverse = mat4_inverse(legacy_matrix(ctx, MATRIX_MODELVIEW));
        mat4_transform_row(&inverse, params, texgen->eye_plane);
    } else if (ENUM_IN(mode, GL_OBJECT_LINEAR, GL_EYE_LINEAR) || (mode == GL_SPHERE_MAP && coord <= GL_T) ||
               (ENUM_IN(mode, GL_NORMAL_MAP, GL_REFLECTION_MAP) && coord <= GL_R)) {
        legacy_set_mode(ctx, texgen->mode, mode);
    } else {
        gl_bad_enum(ctx, "mode", mode);
    }
    ctx->dirty |= GL_DIRTY_LEGACY_UNIFORMS;
}

void
legacy_GetTexGen(struct gl_context *ctx, GLenum coord, GLenum pname, struct gl_value *value)
{
    const struct legacy_texgen *texgen = find_texgen(ctx, is_all_three(ctx, coord) ? GL_S : coord, pname);

    if (texgen && pname == GL_TEXTURE_GEN_MODE)
        legacy_give_int(value, texgen->mode);
    else if (texgen)
        legacy_give_floats(value, GL_VALUE_FLOAT, pname == GL_EYE_PLANE ? texgen->eye_plane : texgen->object_plane, 4);
}
