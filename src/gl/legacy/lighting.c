/* The state of lights, materials and fog. */
#include "gl/legacy/legacy.h"
#include "gl/legacy/query.h"

#define LIGHT_FIELD(member) offsetof(struct legacy_light, member)

/* From GL_AMBIENT on. A scalar must lie between 0 and its limit. */
static const struct light_parameter {
    size_t offset;
    float limit;
} light_parameters[] = {
    { LIGHT_FIELD(ambient) },
    { LIGHT_FIELD(diffuse) },
    { LIGHT_FIELD(specular) },
    { LIGHT_FIELD(position) },
    { LIGHT_FIELD(spot_direction) },
    { LIGHT_FIELD(spot_exponent), 128 },
    { LIGHT_FIELD(spot_cutoff), 90 },
    { LIGHT_FIELD(attenuation[0]), INFINITY },
    { LIGHT_FIELD(attenuation[1]), INFINITY },
    { LIGHT_FIELD(attenuation[2]), INFINITY },
};

/* NULL after raising an error. */
static float *
light_values(struct gl_context *ctx, GLenum light, GLenum pname)
{
    if (light - GL_LIGHT0 >= MAX_LIGHTS)
        gl_bad_enum(ctx, "light", light);
    else if (pname - GL_AMBIENT >= ARRAY_SIZE(light_parameters))
        gl_bad_enum(ctx, "parameter", pname);
    else
        return (float *)((char *)&ctx->legacy->lighting.lights[light - GL_LIGHT0] +
                         light_parameters[pname - GL_AMBIENT].offset);
    return NULL;
}

void
gl_Lightfv(struct gl_context *ctx, GLenum light, GLenum pname, const GLfloat *params)
{
    const struct mat4 *modelview = legacy_matrix(ctx, MATRIX_MODELVIEW);
    float *values = light_values(ctx, light, pname);

    if (!values)
        return;
    float limit = light_parameters[pname - GL_AMBIENT].limit;
    if (limit && !(params[0] >= 0 && params[0] <= limit) && !(pname == GL_SPOT_CUTOFF && params[0] == 180)) {
        gl_error(ctx, GL_INVALID_VALUE, "%g is out of range for %s", params[0], gl_enum_name(pname));
        return;
    }
    if (pname == GL_POSITION)
        mat4_transform(modelview, params, values);
    else if (pname == GL_SPOT_DIRECTION)
        mat4_transform(modelview, (float[]){ params[0], params[1], params[2], 0 }, values);
    else
        memcpy(values, params, legacy_parameter_count(pname) * sizeof *values);
    ctx->dirty |= GL_DIRTY_LEGACY_UNIFORMS | (pname >= GL_POSITION ? GL_DIRTY_FIXED_FUNCTION : 0);
}

void
legacy_GetLight(struct gl_context *ctx, GLenum light, GLenum pname, struct gl_value *value)
{
    const float *values = light_values(ctx, light, pname);

    if (values)
        legacy_give_floats(value, pname < GL_POSITION ? GL_VALUE_COLOR : GL_VALUE_FLOAT, values,
                           legacy_parameter_count(pname));
}

void
gl_LightModelfv(struct gl_context *ctx, GLenum pname, const GLfloat *params)
{
    struct legacy_lighting *lighting = &ctx->legacy->lighting;

    switch (pname) {
    case GL_LIGHT_MODEL_AMBIENT:
        copy4(lighting->ambient, params);
        ctx->dirty |= GL_DIRTY_LEGACY_UNIFORMS;
        break;
    case GL_LIGHT_MODEL_LOCAL_VIEWER: legacy_set_mode(ctx, lighting->local_viewer, params[0] != 0); break;
    case GL_LIGHT_MODEL_TWO_SIDE: legacy_set_mode(ctx, lighting->two_side, params[0] != 0); break;
    case GL_LIGHT_MODEL_COLOR_CONTROL:
        if (ENUM_IN(legacy_enum(params[0]), GL_SINGLE_COLOR, GL_SEPARATE_SPECULAR_COLOR))
            legacy_set_mode(ctx, lighting->color_control, legacy_enum(params[0]));
        else
            gl_bad_enum(ctx, "colour control", legacy_enum(params[0]));
        break;
    default: gl_bad_enum(ctx, "parameter", pname);
    }
}

unsigned
legacy_material_mask(GLenum face, GLenum pname)
{
    static const GLenum pnames[MATERIAL_PROPERTIES] = { GL_EMISSION, GL_AMBIENT,   GL_DIFFUSE,
                                                        GL_SPECULAR, GL_SHININESS, GL_COLOR_INDEXES };
    unsigned sides = face == GL_FRONT ? 1 : face == GL_BACK ? 2 : face == GL_FRONT_AND_BACK ? 3 : 0;

    for (unsigned i = 0; i < MATERIAL_PROPERTIES; i++) {
        if (pnames[i] == pname)
            return sides << 2 * i;
    }
    return pname == GL_AMBIENT_AND_DIFFUSE ? sides << 2 * MATERIAL_AMBIENT | sides << 2 * MATERIAL_DIFFUSE : 0;
}

unsigned
legacy_tracked_materials(const struct legacy_lighting *lighting)
{
    return lighting->color_material ? legacy_material_mask(lighting->color_material_face, lighting->color_material_mode)
                                    : 0;
}

void
legacy_set_materials(struct gl_context *ctx, unsigned mask, const float value[4])
{
    foreach_bit (i, mask & ~legacy_tracked_materials(&ctx->legacy->lighting))
        copy4(ctx->legacy->lighting.materials[i], value);
    ctx->dirty |= GL_DIRTY_LEGACY_UNIFORMS;
}

void
legacy_track_color(struct gl_context *ctx)
{
    foreach_bit (i, legacy_tracked_materials(&ctx->legacy->lighting))
        copy4(ctx->legacy->lighting.materials[i], legacy_current(ctx, ATTRIBUTE_COLOR0));
    /* A generated vertex stage reads the colour itself. */
    if (legacy_has_program(ctx))
        ctx->dirty |= GL_DIRTY_LEGACY_UNIFORMS;
}

void
gl_Materialfv(struct gl_context *ctx, GLenum face, GLenum pname, const GLfloat *params)
{
    unsigned mask = legacy_material_mask(face, pname);
    float value[4] = { 0 };

    if (!mask) {
        gl_bad_enum(ctx, "face or parameter", legacy_material_mask(face, GL_AMBIENT) ? pname : face);
        return;
    }
    if (pname == GL_SHININESS && !(params[0] >= 0 && params[0] <= 128)) {
        gl_error(ctx, GL_INVALID_VALUE, "the shininess lies outside 0 to 128");
        return;
    }
    memcpy(value, params, legacy_parameter_count(pname) * sizeof *value);
    gl_legacy_flush_vertices(ctx);
    legacy_material_vertex(ctx, mask & ~legacy_tracked_materials(&ctx->legacy->lighting), value);
    legacy_set_materials(ctx, mask, value);
}

void
legacy_GetMaterial(struct gl_context *ctx, GLenum face, GLenum pname, struct gl_value *value)
{
    unsigned mask = legacy_material_mask(face, pname), count = legacy_parameter_count(pname);

    if (is_power_of_two(mask))
        legacy_give_floats(value, count == 4 ? GL_VALUE_COLOR : GL_VALUE_FLOAT,
                           ctx->legacy->lighting.materials[log2_floor(mask)], count);
    else
        gl_bad_enum(ctx, "face or parameter", face == GL_FRONT || face == GL_BACK ? pname : face);
}

void
gl_ColorMaterial(struct gl_context *ctx, GLenum face, GLenum mode)
{
    unsigned mask = legacy_material_mask(face, mode);

    if (!mask || mask >> 2 * MATERIAL_SHININESS) {
        gl_bad_enum(ctx, "face or mode", legacy_material_mask(face, GL_AMBIENT) ? mode : face);
        return;
    }
    ctx->legacy->lighting.color_material_face = face;
    ctx->legacy->lighting.color_material_mode = mode;
    legacy_track_color(ctx);
    ctx->dirty |= GL_DIRTY_FIXED_FUNCTION | GL_DIRTY_LEGACY_UNIFORMS;
}

/* OpenGL 3.3 compatibility, section 2.12.2. */
float
legacy_normal_scale(const struct mat4 *inverse_modelview)
{
    const float *m = inverse_modelview->m;
    float length = normalize3((float[]){ m[2], m[6], m[10] });

    return length > 0 ? 1 / length : 1;
}

void
gl_Fogfv(struct gl_context *ctx, GLenum pname, const GLfloat *params)
{
    struct legacy_fog *fog = &ctx->legacy->fog;
    GLenum choice = legacy_enum(params[0]);

    switch (pname) {
    case GL_FOG_MODE:
        if (ENUM_IN(choice, GL_LINEAR, GL_EXP, GL_EXP2) || gl_bad_enum(ctx, "fog mode", choice))
            legacy_set_mode(ctx, fog->mode, choice);
        break;
    case GL_FOG_COORD_SRC:
        if (ENUM_IN(choice, GL_FOG_COORD, GL_FRAGMENT_DEPTH) || gl_bad_enum(ctx, "fog source", choice))
            legacy_set_mode(ctx, fog->coordinate_source, choice);
        break;
    case GL_FOG_DISTANCE_MODE_NV:
        if (ENUM_IN(choice, GL_EYE_RADIAL_NV, GL_EYE_PLANE, GL_EYE_PLANE_ABSOLUTE_NV) ||
            gl_bad_enum(ctx, "distance mode", choice))
            legacy_set_mode(ctx, fog->distance_mode, choice);
        break;
    case GL_FOG_DENSITY:
        if (params[0] >= 0 || gl_error(ctx, GL_INVALID_VALUE, "the density is negative"))
            fog->density = params[0];
        break;
    case GL_FOG_START: fog->start = params[0]; break;
    case GL_FOG_END: fog->end = params[0]; break;
    case GL_FOG_INDEX: fog->index = params[0]; break;
    case GL_FOG_COLOR: copy4(fog->color, params); break;
    default: gl_bad_enum(ctx, "parameter", pname);
    }
    ctx->dirty |= GL_DIRTY_LEGACY_UNIFORMS;
}
