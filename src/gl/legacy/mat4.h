/* 4x4 matrices, stored by columns as GL stores them, and the few vector operations that go with them. */
#pragma once

#include <math.h>

#include "util/macros.h"

struct mat4 {
    float m[16];
};

extern const struct mat4 mat4_identity;

struct mat4 mat4_multiply(const struct mat4 *a, const struct mat4 *b);
struct mat4 mat4_transpose(const struct mat4 *a);

/* A singular matrix gives the identity. */
struct mat4 mat4_inverse(const struct mat4 *a);

/* The matrix times a column; `out` may be `in`. */
void mat4_transform(const struct mat4 *a, const float in[4], float out[4]);

/* A row times the matrix. */
void mat4_transform_row(const struct mat4 *a, const float in[4], float out[4]);

static inline float
dot3(const float *a, const float *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline float
dot4(const float *a, const float *b)
{
    return dot3(a, b) + a[3] * b[3];
}

/* Gives the old length. A zero vector stays as it is. */
static inline float
normalize3(float *v)
{
    float length = sqrtf(dot3(v, v));

    for (int i = 0; i < 3 && length > 0; i++)
        v[i] /= length;
    return length;
}

static inline void
copy4(float *to, const float *from)
{
    memmove(to, from, 4 * sizeof *to);
}
