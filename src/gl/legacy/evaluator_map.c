/* Defining and reading back evaluator maps and grids. */
#include <stdlib.h>

#include "gl/legacy/evaluator.h"
#include "gl/legacy/list.h"
#include "gl/legacy/query.h"

const struct evaluator_kind_info evaluator_kinds[MAP_KINDS] = {
    { 4, ATTRIBUTE_COLOR0, { 1, 1, 1, 1 } },
    { 1, ATTRIBUTE_COLOR_INDEX, { 1 } },
    { 3, ATTRIBUTE_NORMAL, { 0, 0, 1 } },
    { 1, ATTRIBUTE_TEXCOORD0 },
    { 2, ATTRIBUTE_TEXCOORD0 },
    { 3, ATTRIBUTE_TEXCOORD0 },
    { 4, ATTRIBUTE_TEXCOORD0, { 0, 0, 0, 1 } },
    { 3, ATTRIBUTE_POSITION },
    { 4, ATTRIBUTE_POSITION, { 0, 0, 0, 1 } },
};

/* The arguments of any glMap* call; a curve is a surface of order 1 in v. */
struct map_call {
    GLenum target, first_target;
    float domain[4];
    GLint strides[2], orders[2];
    bool doubles;
};

/* The number of values that the call reads up to, or 0 if its arguments are bad. */
static size_t
map_span(const struct map_call *call)
{
    unsigned kind = call->target - call->first_target;
    size_t span = kind < MAP_KINDS ? evaluator_kinds[kind].size : 0;

    for (int i = 0; i < 2 && span; i++) {
        if (call->orders[i] < 1 || call->orders[i] > EVALUATOR_ORDER_LIMIT ||
            call->strides[i] < evaluator_kinds[kind].size || call->domain[2 * i] == call->domain[2 * i + 1])
            return 0;
        span += (size_t)(call->orders[i] - 1) * call->strides[i];
    }
    return span;
}

static void
define_map(struct gl_context *ctx, const struct map_call *call, const void *source)
{
    unsigned kind = call->target - call->first_target;

    if (kind >= MAP_KINDS) {
        gl_bad_enum(ctx, "target", call->target);
        return;
    }
    if (!map_span(call) || !source) {
        gl_error(ctx, GL_INVALID_VALUE, "the domain is empty, or an order or stride is out of range");
        return;
    }
    if (ctx->texture.active) {
        gl_error(ctx, GL_INVALID_OPERATION, "the active texture unit is not the first");
        return;
    }

    size_t size = evaluator_kinds[kind].size, count = call->orders[0] * call->orders[1] * size;
    struct evaluator_map *map = &ctx->legacy->maps[call->first_target == GL_MAP2_COLOR_4][kind];
    float *points = gl_calloc(ctx, count, sizeof *points);
    if (!points)
        return;
    for (size_t i = 0; i < count; i++) {
        size_t from =
            i / size / call->orders[1] * call->strides[0] + i / size % call->orders[1] * call->strides[1] + i % size;
        points[i] = call->doubles ? ((const double *)source)[from] : ((const float *)source)[from];
    }
    free(map->points);
    *map = (struct evaluator_map){ { call->orders[0], call->orders[1] }, .points = points };
    copy4(map->domain, call->domain);
}

static void
run_map(struct gl_context *ctx, const void *arguments, const void *data)
{
    if (list_admit(ctx))
        define_map(ctx, arguments, data);
}

static void
save_map(struct gl_context *ctx, const struct map_call *call, const void *source)
{
    list_record(ctx, run_map, call, sizeof *call, source, map_span(call) * (call->doubles ? 8 : 4));
}

// clang-format off
#define CURVE(doubles) &(struct map_call){ target, GL_MAP1_COLOR_4, { u1, u2, 0, 1 }, { stride, 4 }, { order, 1 }, doubles }
#define SURFACE(doubles) \
    &(struct map_call){ target, GL_MAP2_COLOR_4, { u1, u2, v1, v2 }, { ustride, vstride }, { uorder, vorder }, doubles }
// clang-format on

void
gl_Map1f(struct gl_context *ctx, GLenum target, GLfloat u1, GLfloat u2, GLint stride, GLint order,
         const GLfloat *points)
{
    define_map(ctx, CURVE(false), points);
}

void
gl_Map2f(struct gl_context *ctx, GLenum target, GLfloat u1, GLfloat u2, GLint ustride, GLint uorder, GLfloat v1,
         GLfloat v2, GLint vstride, GLint vorder, const GLfloat *points)
{
    define_map(ctx, SURFACE(false), points);
}

void
gl_Map1d(struct gl_context *ctx, GLenum target, GLdouble u1, GLdouble u2, GLint stride, GLint order,
         const GLdouble *points)
{
    define_map(ctx, CURVE(true), points);
}

void
gl_Map2d(struct gl_context *ctx, GLenum target, GLdouble u1, GLdouble u2, GLint ustride, GLint uorder, GLdouble v1,
         GLdouble v2, GLint vstride, GLint vorder, const GLdouble *points)
{
    define_map(ctx, SURFACE(true), points);
}

void
gl_save_Map1f(struct gl_context *ctx, GLenum target, GLfloat u1, GLfloat u2, GLint stride, GLint order,
              const GLfloat *points)
{
    save_map(ctx, CURVE(false), points);
}

void
gl_save_Map2f(struct gl_context *ctx, GLenum target, GLfloat u1, GLfloat u2, GLint ustride, GLint uorder, GLfloat v1,
              GLfloat v2, GLint vstride, GLint vorder, const GLfloat *points)
{
    save_map(ctx, SURFACE(false), points);
}

void
gl_save_Map1d(struct gl_context *ctx, GLenum target, GLdouble u1, GLdouble u2, GLint stride, GLint order,
              const GLdouble *points)
{
    save_map(ctx, CURVE(true), points);
}

void
gl_save_Map2d(struct gl_context *ctx, GLenum target, GLdouble u1, GLdouble u2, GLint ustride, GLint uorder, GLdouble v1,
              GLdouble v2, GLint vstride, GLint vorder, const GLdouble *points)
{
    save_map(ctx, SURFACE(true), points);
}

void
legacy_GetMap(struct gl_context *ctx, GLenum target, GLenum query, GLsizei room, GLenum type, void *out)
{
    unsigned surface = target >= GL_MAP2_COLOR_4, kind = target - (surface ? GL_MAP2_COLOR_4 : GL_MAP1_COLOR_4);

    if (kind >= MAP_KINDS || !ENUM_IN(query, GL_COEFF, GL_ORDER, GL_DOMAIN)) {
        gl_bad_enum(ctx, "target or query", kind >= MAP_KINDS ? target : query);
        return;
    }
    const struct evaluator_map *map = &ctx->legacy->maps[surface][kind];
    const float orders[] = { map->order[0], map->order[1] };
    const float *values = query == GL_COEFF ? evaluator_points(map, kind) : query == GL_ORDER ? orders : map->domain;
    int count = query == GL_COEFF ? map->order[0] * map->order[1] * evaluator_kinds[kind].size
                                  : (surface + 1) * (query == GL_DOMAIN ? 2 : 1);

    if (room < count * (type == GL_DOUBLE ? 8 : 4)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the buffer is too small");
        return;
    }
    for (int i = 0; i < count; i++) {
        if (type == GL_DOUBLE)
            ((GLdouble *)out)[i] = values[i];
        else if (type == GL_FLOAT)
            ((GLfloat *)out)[i] = values[i];
        else
            ((GLint *)out)[i] = lroundf(values[i]);
    }
}

void
gl_MapGrid1f(struct gl_context *ctx, GLint un, GLfloat u1, GLfloat u2)
{
    struct legacy_evaluation *evaluation = &ctx->legacy->evaluation;

    if (un > 0 || gl_error(ctx, GL_INVALID_VALUE, "a grid has at least one segment")) {
        evaluation->segments1 = un;
        evaluation->domain1[0] = u1;
        evaluation->domain1[1] = u2;
    }
}

void
gl_MapGrid2f(struct gl_context *ctx, GLint un, GLfloat u1, GLfloat u2, GLint vn, GLfloat v1, GLfloat v2)
{
    struct legacy_evaluation *evaluation = &ctx->legacy->evaluation;

    if ((un > 0 && vn > 0) || gl_error(ctx, GL_INVALID_VALUE, "a grid has at least one segment")) {
        evaluation->segments2[0] = un;
        evaluation->segments2[1] = vn;
        copy4(evaluation->domain2, (float[]){ u1, u2, v1, v2 });
    }
}

void
legacy_evaluators_finish(struct gl_context *ctx)
{
    for (unsigned kind = 0; kind < MAP_KINDS; kind++) {
        free(ctx->legacy->maps[0][kind].points);
        free(ctx->legacy->maps[1][kind].points);
    }
}
