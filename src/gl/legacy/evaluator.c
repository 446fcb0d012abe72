/* Evaluates Bezier curves and surfaces into vertices (OpenGL 3.3 compatibility, section 5.1). */
#include "gl/legacy/evaluator.h"

/* The Bernstein polynomials of an order at t, and their derivatives. */
static void
bernstein(unsigned order, float t, float *weights, float *slopes)
{
    weights[0] = 1;
    slopes[0] = 0;
    for (unsigned degree = 1; degree < order; degree++) {
        weights[degree] = 0;
        for (unsigned i = degree + 1; i--;) {
            float before = i ? weights[i - 1] : 0;
            slopes[i] = degree * (before - weights[i]);
            weights[i] = t * before + (1 - t) * weights[i];
        }
    }
}

struct evaluated {
    float value[4], along[2][4]; /* and its partial derivatives */
};

static struct evaluated
evaluate(const struct evaluator_map *map, enum evaluator_kind kind, const float at[2])
{
    float weights[2][EVALUATOR_ORDER_LIMIT], slopes[2][EVALUATOR_ORDER_LIMIT];
    unsigned size = evaluator_kinds[kind].size;
    const float *point = evaluator_points(map, kind);
    struct evaluated result = { .value[3] = size < 4 };

    for (int i = 0; i < 2; i++) {
        const float *domain = &map->domain[2 * i];
        bernstein(map->order[i], (at[i] - domain[0]) / (domain[1] - domain[0]), weights[i], slopes[i]);
    }
    for (unsigned u = 0; u < map->order[0]; u++) {
        for (unsigned v = 0; v < map->order[1]; v++) {
            for (unsigned i = 0; i < size; i++, point++) {
                result.value[i] += *point * weights[0][u] * weights[1][v];
                result.along[0][i] += *point * slopes[0][u] * weights[1][v];
                result.along[1][i] += *point * weights[0][u] * slopes[1][v];
            }
        }
    }
    return result;
}

static void
give_surface_normal(struct gl_context *ctx, const struct evaluated *vertex)
{
    float tangents[2][3], normal[4] = { [3] = 1 };

    /* The quotient rule, for a rational surface; the common denominator does not change the direction. */
    for (int i = 0; i < 6; i++) {
        const float *along = vertex->along[i / 3];
        tangents[i / 3][i % 3] = along[i % 3] * vertex->value[3] - along[3] * vertex->value[i % 3];
    }
    for (int i = 0; i < 3; i++)
        normal[i] =
            tangents[0][(i + 1) % 3] * tangents[1][(i + 2) % 3] - tangents[0][(i + 2) % 3] * tangents[1][(i + 1) % 3];
    normalize3(normal);
    legacy_attrib_floats(ctx, ATTRIBUTE_NORMAL, normal);
}

static void
evaluate_vertex(struct gl_context *ctx, bool surface, float u, float v)
{
    static const uint8_t kept[] = { ATTRIBUTE_COLOR0, ATTRIBUTE_COLOR_INDEX, ATTRIBUTE_NORMAL, ATTRIBUTE_TEXCOORD0 };
    const bool *enabled = ctx->legacy->evaluation.enabled[surface];
    struct gl_attrib_value current[ARRAY_SIZE(kept)];

    for (unsigned i = 0; i < ARRAY_SIZE(kept); i++)
        current[i] = ctx->vertex.current[kept[i]];
    /* Maps come in an order that lets the widest texture coordinate win, and puts the position last. */
    for (unsigned kind = 0; kind < MAP_KINDS; kind++) {
        if (!enabled[kind] || (kind == MAP_VERTEX3 && enabled[MAP_VERTEX4]))
            continue;
        struct evaluated result = evaluate(&ctx->legacy->maps[surface][kind], kind, (float[]){ u, v });
        if (kind >= MAP_VERTEX3 && surface && ctx->legacy->evaluation.auto_normal)
            give_surface_normal(ctx, &result);
        legacy_attrib_floats(ctx, evaluator_kinds[kind].attribute, result.value);
    }
    for (unsigned i = 0; i < ARRAY_SIZE(kept); i++)
        legacy_attrib(ctx, kept[i], &current[i]);
}

void
gl_EvalCoord1f(struct gl_context *ctx, GLfloat u)
{
    evaluate_vertex(ctx, false, u, 0);
}

void
gl_EvalCoord2f(struct gl_context *ctx, GLfloat u, GLfloat v)
{
    evaluate_vertex(ctx, true, u, v);
}

/* The last point is exactly the domain's end, so that neighbouring patches meet. */
static float
grid_point(GLint i, GLint segments, const float domain[2])
{
    return i == segments ? domain[1] : domain[0] + i * (domain[1] - domain[0]) / segments;
}

void
gl_EvalPoint1(struct gl_context *ctx, GLint i)
{
    gl_EvalCoord1f(ctx, grid_point(i, ctx->legacy->evaluation.segments1, ctx->legacy->evaluation.domain1));
}

void
gl_EvalPoint2(struct gl_context *ctx, GLint i, GLint j)
{
    const struct legacy_evaluation *grid = &ctx->legacy->evaluation;

    gl_EvalCoord2f(ctx, grid_point(i, grid->segments2[0], grid->domain2),
                   grid_point(j, grid->segments2[1], grid->domain2 + 2));
}

static bool
begin(struct gl_context *ctx, GLenum mode)
{
    gl_Begin(ctx, mode);
    return ctx->gate & GL_GATE_INSIDE_BEGIN;
}

void
gl_EvalMesh1(struct gl_context *ctx, GLenum mode, GLint i1, GLint i2)
{
    if (mode != GL_POINT && mode != GL_LINE) {
        gl_bad_enum(ctx, "mode", mode);
    } else if (begin(ctx, mode == GL_POINT ? GL_POINTS : GL_LINE_STRIP)) {
        for (int64_t i = i1; i <= i2; i++)
            gl_EvalPoint1(ctx, i);
        gl_End(ctx);
    }
}

void
gl_EvalMesh2(struct gl_context *ctx, GLenum mode, GLint i1, GLint i2, GLint j1, GLint j2)
{
    GLenum primitive = mode == GL_POINT ? GL_POINTS : mode == GL_LINE ? GL_LINE_STRIP : GL_QUAD_STRIP;

    if (!ENUM_IN(mode, GL_POINT, GL_LINE, GL_FILL)) {
        gl_bad_enum(ctx, "mode", mode);
        return;
    }
    for (int64_t j = j1; j + (mode == GL_FILL) <= j2 && begin(ctx, primitive); j++) {
        for (int64_t i = i1; i <= i2; i++) {
            gl_EvalPoint2(ctx, i, j);
            if (mode == GL_FILL)
                gl_EvalPoint2(ctx, i, j + 1);
        }
        gl_End(ctx);
    }
    for (int64_t i = i1; mode == GL_LINE && i <= i2 && begin(ctx, primitive); i++) {
        for (int64_t j = j1; j <= j2; j++)
            gl_EvalPoint2(ctx, i, j);
        gl_End(ctx);
    }
}
