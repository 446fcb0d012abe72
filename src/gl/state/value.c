/* Converts a piece of state to the type that a query asks for. */
#include <math.h>

#include "gl/state/table.h"

static double
as_double(const struct gl_value *value, unsigned i)
{
    switch (value->type) {
    case GL_VALUE_BOOL: return value->b[i];
    case GL_VALUE_INT: return value->i[i];
    case GL_VALUE_UINT: return (GLuint)value->i[i];
    case GL_VALUE_INT64: return value->i64[i];
    case GL_VALUE_DOUBLE: return value->d[i];
    default: return value->f[i];
    }
}

static GLint64
as_integer(const struct gl_value *value, unsigned i)
{
    double number = as_double(value, i);

    if (value->type == GL_VALUE_INT64)
        return value->i64[i];
    if (value->type == GL_VALUE_COLOR)
        return (GLint64)copysign(ceil(MIN(fabs(number), 1) * INT32_MAX - 0.5),
                                 number); /* a half goes down, as in Mesa */
    return llround(CLAMP(number, -0x1p62, 0x1p62));
}

void
gl_value_to_booleans(const struct gl_value *value, GLboolean *out)
{
    for (unsigned i = 0; i < value->count; i++)
        out[i] = as_double(value, i) != 0;
}

void
gl_value_to_ints(const struct gl_value *value, GLint *out)
{
    for (unsigned i = 0; i < value->count; i++) {
        GLint64 number = as_integer(value, i);
        out[i] = value->type == GL_VALUE_UINT ? value->i[i] : CLAMP(number, INT32_MIN, INT32_MAX);
    }
}

void
gl_value_to_int64s(const struct gl_value *value, GLint64 *out)
{
    for (unsigned i = 0; i < value->count; i++)
        out[i] = as_integer(value, i);
}

void
gl_value_to_floats(const struct gl_value *value, GLfloat *out)
{
    for (unsigned i = 0; i < value->count; i++)
        out[i] = as_double(value, i);
}

void
gl_value_to_doubles(const struct gl_value *value, GLdouble *out)
{
    for (unsigned i = 0; i < value->count; i++)
        out[i] = as_double(value, i);
}
