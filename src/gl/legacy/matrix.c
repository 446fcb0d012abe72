/* The matrix stacks and the user clip planes. */
#include "gl/legacy/legacy.h"

struct matrix_stack *
legacy_current_stack(struct gl_context *ctx)
{
    struct gl_legacy *legacy = ctx->legacy;

    if (legacy->transform.matrix_mode >= GL_MATRIX0_ARB)
        return &legacy->matrices[MATRIX_PROGRAM0 + legacy->transform.matrix_mode - GL_MATRIX0_ARB];
    if (legacy->transform.matrix_mode != GL_TEXTURE)
        return &legacy->matrices[legacy->transform.matrix_mode - GL_MODELVIEW];
    return legacy_active_unit(ctx) ? &legacy->matrices[MATRIX_TEXTURE0 + ctx->texture.active] : NULL;
}

static void
set_top(struct gl_context *ctx, struct matrix_stack *stack, struct mat4 matrix)
{
    struct gl_legacy *legacy = ctx->legacy;
    int unit = stack - &legacy->matrices[MATRIX_TEXTURE0];

    stack->top = matrix;
    ctx->dirty |= GL_DIRTY_LEGACY_UNIFORMS;
    if (unit >= 0 && unit < LEGACY_UNITS) {
        uint8_t others = legacy->texture_matrices & ~BIT(unit);
        uint8_t mask = memcmp(&matrix, &mat4_identity, sizeof matrix) ? others | BIT(unit) : others;
        legacy_set_mode(ctx, legacy->texture_matrices, mask);
    }
}

static struct mat4
from_floats(const GLfloat *m)
{
    struct mat4 matrix;

    memcpy(matrix.m, m, sizeof matrix.m);
    return matrix;
}

static void
load(struct gl_context *ctx, struct mat4 matrix)
{
    struct matrix_stack *stack = legacy_current_stack(ctx);

    if (stack)
        set_top(ctx, stack, matrix);
}

static void
multiply(struct gl_context *ctx, struct mat4 matrix)
{
    struct matrix_stack *stack = legacy_current_stack(ctx);

    if (stack)
        set_top(ctx, stack, mat4_multiply(&stack->top, &matrix));
}

void
gl_MatrixMode(struct gl_context *ctx, GLenum mode)
{
    if ((mode >= GL_MODELVIEW && mode <= GL_TEXTURE) || (mode - GL_MATRIX0_ARB < ASM_MAX_PROGRAM_MATRICES))
        ctx->legacy->transform.matrix_mode = mode;
    else
        gl_bad_enum(ctx, "mode", mode);
}

void
gl_PushMatrix(struct gl_context *ctx)
{
    struct matrix_stack *stack = legacy_current_stack(ctx);

    if (stack && stack->depth == ARRAY_SIZE(stack->below))
        gl_error(ctx, GL_STACK_OVERFLOW, "the stack holds %d matrices at most", MATRIX_STACK_DEPTH);
    else if (stack)
        stack->below[stack->depth++] = stack->top;
}

void
gl_PopMatrix(struct gl_context *ctx)
{
    struct matrix_stack *stack = legacy_current_stack(ctx);

    if (stack && !stack->depth)
        gl_error(ctx, GL_STACK_UNDERFLOW, "no matrix was pushed");
    else if (stack)
        set_top(ctx, stack, stack->below[--stack->depth]);
}

void
gl_LoadIdentity(struct gl_context *ctx)
{
    load(ctx, mat4_identity);
}

void
gl_LoadMatrixf(struct gl_context *ctx, const GLfloat *m)
{
    if (m)
        load(ctx, from_floats(m));
}

void
gl_MultMatrixf(struct gl_context *ctx, const GLfloat *m)
{
    if (m)
        multiply(ctx, from_floats(m));
}

void
gl_LoadTransposeMatrixf(struct gl_context *ctx, const GLfloat *m)
{
    if (m)
        load(ctx, mat4_transpose((const struct mat4 *)m));
}

void
gl_MultTransposeMatrixf(struct gl_context *ctx, const GLfloat *m)
{
    if (m)
        multiply(ctx, mat4_transpose((const struct mat4 *)m));
}

void
gl_Translatef(struct gl_context *ctx, GLfloat x, GLfloat y, GLfloat z)
{
    multiply(ctx, (struct mat4){ { [0] = 1, [5] = 1, [10] = 1, [12] = x, y, z, 1 } });
}

void
gl_Scalef(struct gl_context *ctx, GLfloat x, GLfloat y, GLfloat z)
{
    multiply(ctx, (struct mat4){ { [0] = x, [5] = y, [10] = z, [15] = 1 } });
}

void
gl_Rotatef(struct gl_context *ctx, GLfloat angle, GLfloat x, GLfloat y, GLfloat z)
{
    float axis[3] = { x, y, z }, c = cos(angle * M_PI / 180), s = sin(angle * M_PI / 180);
    struct mat4 rotation = mat4_identity;

    if (!normalize3(axis))
        return;
    for (int column = 0; column < 3; column++) {
        int next = (column + 1) % 3, last = (column + 2) % 3;
        float along = axis[column] * (1 - c);
        rotation.m[4 * column + column] = axis[column] * along + c;
        rotation.m[4 * column + next] = axis[next] * along + axis[last] * s;
        rotation.m[4 * column + last] = axis[last] * along - axis[next] * s;
    }
    multiply(ctx, rotation);
}

void
gl_Ortho(struct gl_context *ctx, GLdouble left, GLdouble right, GLdouble bottom, GLdouble top, GLdouble near_z,
         GLdouble far_z)
{
    double width = right - left, height = top - bottom, depth = far_z - near_z;

    if (!width || !height || !depth) {
        gl_error(ctx, GL_INVALID_VALUE, "the volume is empty");
        return;
    }
    multiply(ctx, (struct mat4){ { [0] = 2 / width,
                                   [5] = 2 / height,
                                   [10] = -2 / depth,
                                   [12] = -(right + left) / width,
                                   -(top + bottom) / height,
                                   -(far_z + near_z) / depth,
                                   1 } });
}

void
gl_Frustum(struct gl_context *ctx, GLdouble left, GLdouble right, GLdouble bottom, GLdouble top, GLdouble near_z,
           GLdouble far_z)
{
    double width = right - left, height = top - bottom, depth = far_z - near_z;

    if (!width || !height || !depth || near_z <= 0 || far_z <= 0) {
        gl_error(ctx, GL_INVALID_VALUE, "the volume is empty or reaches the eye");
        return;
    }
    multiply(ctx, (struct mat4){ { [0] = 2 * near_z / width,
                                   [5] = 2 * near_z / height,
                                   [8] = (right + left) / width,
                                   (top + bottom) / height,
                                   -(far_z + near_z) / depth,
                                   -1,
                                   [14] = -2 * far_z * near_z / depth } });
}

static float *
clip_plane(struct gl_context *ctx, GLenum plane)
{
    if (plane - GL_CLIP_PLANE0 < MAX_CLIP_DISTANCES)
        return ctx->legacy->transform.clip_planes[plane - GL_CLIP_PLANE0];
    gl_bad_enum(ctx, "plane", plane);
    return NULL;
}

void
gl_ClipPlane(struct gl_context *ctx, GLenum plane, const GLdouble *equation)
{
    float *stored = clip_plane(ctx, plane);

    if (stored) {
        struct mat4 inverse = mat4_inverse(legacy_matrix(ctx, MATRIX_MODELVIEW));
        mat4_transform_row(&inverse, (float[]){ equation[0], equation[1], equation[2], equation[3] }, stored);
        ctx->dirty |= GL_DIRTY_LEGACY_UNIFORMS;
    }
}

void
gl_GetClipPlane(struct gl_context *ctx, GLenum plane, GLdouble *equation)
{
    const float *stored = clip_plane(ctx, plane);

    for (int i = 0; i < 4 && stored; i++)
        equation[i] = stored[i];
}

/* An assembly program has no clip vertex, so its position is clipped, as on other drivers. */
void
legacy_clip_planes(const struct gl_context *ctx, float planes[MAX_CLIP_DISTANCES][4])
{
    const struct legacy_transform *transform = &ctx->legacy->transform;

    memcpy(planes, transform->clip_planes, sizeof transform->clip_planes);
    if (!ctx->legacy->assembly.vertex.enabled || gl_executable_has(ctx->executable, IVY_STAGE_VERTEX))
        return;

    struct mat4 inverse = mat4_inverse(legacy_matrix(ctx, MATRIX_PROJECTION));
    foreach_bit (i, ctx->clip.planes_enabled)
        mat4_transform_row(&inverse, transform->clip_planes[i], planes[i]);
}

void
gl_legacy_set_clip_planes(struct gl_context *ctx)
{
    float planes[MAX_CLIP_DISTANCES][4];

    legacy_clip_planes(ctx, planes);
    ivy_set_clip_planes(ctx->pipe, planes);
}
