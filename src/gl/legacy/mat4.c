/* Matrix arithmetic. */
#include "gl/legacy/mat4.h"

const struct mat4 mat4_identity = { { [0] = 1, [5] = 1, [10] = 1, [15] = 1 } };

void
mat4_transform(const struct mat4 *a, const float in[4], float out[4])
{
    float result[4];

    for (int i = 0; i < 4; i++)
        result[i] = a->m[i] * in[0] + a->m[4 + i] * in[1] + a->m[8 + i] * in[2] + a->m[12 + i] * in[3];
    copy4(out, result);
}

void
mat4_transform_row(const struct mat4 *a, const float in[4], float out[4])
{
    struct mat4 transposed = mat4_transpose(a);

    mat4_transform(&transposed, in, out);
}

struct mat4
mat4_multiply(const struct mat4 *a, const struct mat4 *b)
{
    struct mat4 product;

    for (int column = 0; column < 16; column += 4)
        mat4_transform(a, &b->m[column], &product.m[column]);
    return product;
}

struct mat4
mat4_transpose(const struct mat4 *a)
{
    struct mat4 transposed;

    for (int i = 0; i < 16; i++)
        transposed.m[i] = a->m[i % 4 * 4 + i / 4];
    return transposed;
}

/* Gauss-Jordan elimination with partial pivoting, on the columns. */
struct mat4
mat4_inverse(const struct mat4 *a)
{
    double work[4][8];
    struct mat4 inverse;

    for (int i = 0; i < 16; i++) {
        work[i / 4][i % 4] = a->m[i];
        work[i / 4][4 + i % 4] = mat4_identity.m[i];
    }
    for (int step = 0; step < 4; step++) {
        int pivot = step;
        for (int line = step + 1; line < 4; line++)
            pivot = fabs(work[line][step]) > fabs(work[pivot][step]) ? line : pivot;
        if (work[pivot][step] == 0)
            return mat4_identity;

        double scale = 1 / work[pivot][step];
        for (int i = 0; i < 8; i++) {
            SWAP(work[pivot][i], work[step][i]);
            work[step][i] *= scale;
        }
        for (int line = 0; line < 4; line++) {
            double factor = line == step ? 0 : work[line][step];
            for (int i = 0; i < 8; i++)
                work[line][i] -= factor * work[step][i];
        }
    }
    for (int i = 0; i < 16; i++)
        inverse.m[i] = work[i / 4][4 + i % 4];
    return inverse;
}
