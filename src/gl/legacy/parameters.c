/* How many values each parameter of glLight, glFog, glTexParameter and their kin has, and their conversion. */
#include "gl/legacy/legacy.h"

bool
legacy_enum_in(GLenum value, const GLenum *list)
{
    while (*list != GL_INVALID_ENUM && *list != value)
        list++;
    return *list != GL_INVALID_ENUM;
}

static bool
is_color(GLenum pname)
{
    return ENUM_IN(pname, GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_AMBIENT_AND_DIFFUSE,
                   GL_LIGHT_MODEL_AMBIENT, GL_FOG_COLOR, GL_TEXTURE_ENV_COLOR, GL_TEXTURE_BORDER_COLOR);
}

unsigned
legacy_parameter_count(GLenum pname)
{
    if (is_color(pname) || ENUM_IN(pname, GL_POSITION, GL_OBJECT_PLANE, GL_EYE_PLANE, GL_TEXTURE_SWIZZLE_RGBA,
                                   GL_TEXTURE_CROP_RECT_OES, GL_COLOR, GL_PATCH_DEFAULT_OUTER_LEVEL))
        return 4;
    if (pname == GL_PATCH_DEFAULT_INNER_LEVEL)
        return 2;
    return ENUM_IN(pname, GL_SPOT_DIRECTION, GL_COLOR_INDEXES, GL_POINT_DISTANCE_ATTENUATION) ? 3 : 1;
}

bool
legacy_parameter_is_scalar(struct gl_context *ctx, GLenum pname)
{
    return legacy_parameter_count(pname) == 1 || gl_bad_enum(ctx, "the scalar parameter", pname);
}

void
legacy_parameter_from_ints(GLenum pname, const GLint *in, GLfloat *out)
{
    for (unsigned i = 0; i < legacy_parameter_count(pname); i++)
        out[i] = is_color(pname) ? (2.0 * in[i] + 1) / UINT32_MAX : in[i];
}

void
legacy_parameter_from_doubles(GLenum pname, const GLdouble *in, GLfloat *out)
{
    for (unsigned i = 0; i < legacy_parameter_count(pname); i++)
        out[i] = in[i];
}
