/* OpenGL ES 1.1's forms of calls: 16.16 fixed point, and floats where desktop GL takes doubles.
 * generate/fixed_point.py writes those that only convert each argument. */
#include "gl/legacy/es1/fixed_point.h"

#include "gl/legacy/legacy.h"

/* Enumerants and truth values are passed as they are, and only numbers as 16.16. */
static bool
is_number(GLenum pname)
{
    return (legacy_parameter_count(pname) > 1 && pname != GL_TEXTURE_CROP_RECT_OES) ||
           ENUM_IN(pname, GL_FOG_DENSITY, GL_FOG_START, GL_FOG_END, GL_SHININESS, GL_SPOT_EXPONENT, GL_SPOT_CUTOFF,
                   GL_CONSTANT_ATTENUATION, GL_LINEAR_ATTENUATION, GL_QUADRATIC_ATTENUATION, GL_RGB_SCALE,
                   GL_ALPHA_SCALE, GL_POINT_SIZE_MIN, GL_POINT_SIZE_MAX, GL_POINT_FADE_THRESHOLD_SIZE,
                   GL_TEXTURE_MAX_ANISOTROPY, GL_TEXTURE_LOD_BIAS);
}

static GLfixed
to_fixed(double value)
{
    return (GLfixed)lround(CLAMP(value * FIXED_ONE, INT32_MIN, INT32_MAX));
}

void
parameter_from_fixed(GLenum pname, const GLfixed *in, GLfloat *out)
{
    for (unsigned i = 0; i < legacy_parameter_count(pname); i++)
        out[i] = is_number(pname) ? from_fixed(in[i]) : (GLfloat)in[i];
}

void
parameter_to_fixed(GLenum pname, const GLfloat *in, GLfixed *out)
{
    for (unsigned i = 0; i < legacy_parameter_count(pname) && !isnan(in[i]); i++)
        out[i] = is_number(pname) ? to_fixed(in[i]) : (GLfixed)in[i];
}

void
gl_GetFixedv(struct gl_context *ctx, GLenum pname, GLfixed *out)
{
    GLdouble values[64];

    for (unsigned i = 0; i < ARRAY_SIZE(values); i++)
        values[i] = NAN;
    gl_GetDoublev(ctx, pname, values);
    for (unsigned i = 0; i < ARRAY_SIZE(values) && !isnan(values[i]); i++)
        out[i] = to_fixed(values[i]);
}

void
gl_ClipPlanef(struct gl_context *ctx, GLenum plane, const GLfloat *equation)
{
    gl_ClipPlane(ctx, plane, (GLdouble[]){ equation[0], equation[1], equation[2], equation[3] });
}

void
gl_ClipPlanex(struct gl_context *ctx, GLenum plane, const GLfixed *equation)
{
    GLfloat floats[4];

    parameter_from_fixed(GL_EYE_PLANE, equation, floats);
    gl_ClipPlanef(ctx, plane, floats);
}

void
gl_GetClipPlanef(struct gl_context *ctx, GLenum plane, GLfloat *out)
{
    GLdouble equation[4] = { NAN };

    gl_GetClipPlane(ctx, plane, equation);
    for (unsigned i = 0; i < 4 && !isnan(equation[0]); i++)
        out[i] = (GLfloat)equation[i];
}

void
gl_GetClipPlanex(struct gl_context *ctx, GLenum plane, GLfixed *out)
{
    GLfloat equation[4] = { NAN };

    gl_GetClipPlanef(ctx, plane, equation);
    parameter_to_fixed(GL_EYE_PLANE, equation, out);
}

/* Gives a bit for each element that is not finite. */
GLbitfield
gl_QueryMatrixxOES(struct gl_context *ctx, GLfixed *mantissas, GLint *exponents)
{
    GLenum mode = ctx->legacy->transform.matrix_mode;
    GLfloat matrix[16] = { 0 };
    GLbitfield invalid = 0;

    gl_GetFloatv(ctx, GL_MODELVIEW_MATRIX + mode - GL_MODELVIEW, matrix);
    for (unsigned i = 0; i < 16; i++) {
        invalid |= !isfinite(matrix[i]) << i;
        mantissas[i] = to_fixed(frexpf(isfinite(matrix[i]) ? matrix[i] : 0, &exponents[i]));
    }
    return invalid;
}
