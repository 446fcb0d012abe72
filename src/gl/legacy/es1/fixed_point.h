/* Conversions between floats and OpenGL ES 1.1's 16.16 numbers. */
#pragma once

#include "gl/api.h"

enum { FIXED_ONE = 1 << 16 };

static inline GLfloat
from_fixed(GLfixed value)
{
    return (GLfloat)value / FIXED_ONE;
}

/* The values of glLight, glTexEnv and their kin. A NaN stands for a value that a failed query did not give. */
void parameter_from_fixed(GLenum pname, const GLfixed *in, GLfloat *out);
void parameter_to_fixed(GLenum pname, const GLfloat *in, GLfixed *out);
