/* Assembles, clips and culls primitives on the CPU, and records them for selection or feedback. */
#include <stdlib.h>

#include "gl/legacy/cpu_vertex.h"

/* Each plane can add one corner to a triangle. */
enum { MOST_CORNERS = 3 + CPU_PLANES };

static void
put(struct gl_context *ctx, const float *values, unsigned count)
{
    struct legacy_feedback *feedback = &ctx->legacy->feedback;

    for (unsigned i = 0; i < count && ctx->legacy->render_mode == GL_FEEDBACK; i++, feedback->used++) {
        if (feedback->used < (size_t)feedback->size)
            feedback->buffer[feedback->used] = values[i];
    }
}

static void
put_number(struct gl_context *ctx, float number)
{
    put(ctx, &number, 1);
}

static void
put_values(struct gl_context *ctx, const float window[4], const float color[4], const float texcoord[4])
{
    GLenum type = ctx->legacy->feedback.type;

    put(ctx, window, type == GL_2D ? 2 : type == GL_4D_COLOR_TEXTURE ? 4 : 3);
    put(ctx, color, type >= GL_3D_COLOR ? 4 : 0);
    put(ctx, texcoord, type >= GL_3D_COLOR_TEXTURE ? 4 : 0);
}

static void
put_vertex(struct gl_context *ctx, const struct cpu_vertex *vertex, bool back)
{
    float window[4];

    cpu_vertex_window(ctx, vertex, window);
    put_values(ctx, window, vertex->colors[back], vertex->texcoords[0]);
    legacy_select_depth(ctx, window[2]);
}

void
gl_PassThrough(struct gl_context *ctx, GLfloat token)
{
    put_number(ctx, GL_PASS_THROUGH_TOKEN);
    put_number(ctx, token);
}

void
legacy_feedback_raster(struct gl_context *ctx, GLenum token)
{
    const struct legacy_raster *raster = &ctx->legacy->raster;

    put_number(ctx, token);
    put_values(ctx, raster->window, raster->color, raster->texcoords[0]);
}

static struct cpu_vertex
crossing(const struct cpu_vertex *a, float distance_a, const struct cpu_vertex *b, float distance_b)
{
    struct cpu_vertex result;
    const float *from = (const float *)a, *to = (const float *)b, t = distance_a / (distance_a - distance_b);

    for (size_t i = 0; i < sizeof result / sizeof(float); i++)
        ((float *)&result)[i] = from[i] + t * (to[i] - from[i]);
    return result;
}

static void
record_point(struct gl_context *ctx, const struct cpu_vertex *vertex, bool back)
{
    put_number(ctx, GL_POINT_TOKEN);
    put_vertex(ctx, vertex, back);
}

static void
record_line(struct gl_context *ctx, const struct cpu_vertex *a, const struct cpu_vertex *b, bool back, bool reset)
{
    put_number(ctx, reset ? GL_LINE_RESET_TOKEN : GL_LINE_TOKEN);
    put_vertex(ctx, a, back);
    put_vertex(ctx, b, back);
}

static void
clip_line(struct gl_context *ctx, struct cpu_vertex ends[2], bool reset)
{
    for (unsigned plane = 0; plane < CPU_PLANES; plane++) {
        float a = cpu_vertex_distance(ctx, &ends[0], plane), b = cpu_vertex_distance(ctx, &ends[1], plane);
        if (!(a >= 0) && !(b >= 0))
            return;
        if (a < 0 || b < 0)
            ends[b < 0] = crossing(&ends[0], a, &ends[1], b);
    }
    record_line(ctx, &ends[0], &ends[1], false, reset);
}

static unsigned
clip_polygon(struct gl_context *ctx, struct cpu_vertex corners[MOST_CORNERS], unsigned count, unsigned plane)
{
    struct cpu_vertex kept[MOST_CORNERS];
    unsigned kept_count = 0;

    for (unsigned i = 0; i < count && kept_count < MOST_CORNERS; i++) {
        const struct cpu_vertex *from = &corners[i], *to = &corners[(i + 1) % count];
        float a = cpu_vertex_distance(ctx, from, plane), b = cpu_vertex_distance(ctx, to, plane);
        if (a >= 0)
            kept[kept_count++] = *from;
        if ((a >= 0) != (b >= 0) && kept_count < MOST_CORNERS) {
            kept[kept_count] = crossing(from, a, to, b);
            kept[kept_count++].edge = a >= 0 ? 1 : from->edge;
        }
    }
    memcpy(corners, kept, kept_count * sizeof *kept);
    return kept_count;
}

static bool
faces_back(const struct gl_context *ctx, const struct cpu_vertex *corners, unsigned count)
{
    float area = 0;

    for (unsigned i = 0; i < count; i++) {
        const float *a = corners[i].clip, *b = corners[(i + 1) % count].clip;
        area += (a[0] * b[1] - b[0] * a[1]) / (a[3] * b[3]);
    }
    return (area < 0) == (ctx->polygon.front_face == GL_CCW);
}

static void
clip_triangle(struct gl_context *ctx, struct cpu_vertex corners[MOST_CORNERS])
{
    unsigned count = 3;

    for (unsigned plane = 0; plane < CPU_PLANES; plane++)
        count = clip_polygon(ctx, corners, count, plane);
    bool back = faces_back(ctx, corners, count);
    if (count < 3 || (ctx->polygon.cull && ctx->polygon.cull_face != (back ? GL_FRONT : GL_BACK)))
        return;

    GLenum mode = ctx->polygon.modes[back];
    if (mode == GL_FILL) {
        put_number(ctx, GL_POLYGON_TOKEN);
        put_number(ctx, count);
    }
    for (unsigned i = 0; i < count; i++) {
        if (mode == GL_FILL)
            put_vertex(ctx, &corners[i], back);
        else if (corners[i].edge && mode == GL_POINT)
            record_point(ctx, &corners[i], back);
        else if (corners[i].edge)
            record_line(ctx, &corners[i], &corners[(i + 1) % count], back, i == 0);
    }
}

struct assembly {
    struct gl_context *ctx;
    const struct vertex_store *store;
    const struct shaded_vertices *shaded;
    const struct stored_primitive *primitive;
};

static void
run_vertex(const struct assembly *assembly, uint32_t index, struct cpu_vertex *out)
{
    cpu_vertex_run(assembly->ctx, assembly->store, assembly->shaded, assembly->primitive->first + index, out);
}

/* Under flat shading every corner takes the colours of vertex `first` or `last`, by the convention. */
static void
run_vertices(const struct assembly *assembly, const uint32_t *indices, unsigned count, uint32_t first, uint32_t last,
             struct cpu_vertex *out)
{
    const struct gl_shading_state *shading = &assembly->ctx->shading;
    struct cpu_vertex provoking;

    for (unsigned i = 0; i < count; i++)
        run_vertex(assembly, indices[i], &out[i]);
    if (shading->shade_model != GL_FLAT)
        return;
    run_vertex(assembly, shading->provoking_vertex == GL_FIRST_VERTEX_CONVENTION ? first : last, &provoking);
    for (unsigned i = 0; i < count; i++)
        memcpy(out[i].colors, provoking.colors, sizeof provoking.colors);
}

static void
line(const struct assembly *assembly, uint32_t a, uint32_t b, bool reset)
{
    struct cpu_vertex ends[2];

    run_vertices(assembly, (uint32_t[]){ a, b }, 2, a, b, ends);
    clip_line(assembly->ctx, ends, reset);
}

/* `outline` has a bit for each edge that the application's polygon has too. */
static void
triangle(const struct assembly *assembly, const uint32_t indices[3], uint32_t first, uint32_t last, unsigned outline)
{
    bool flagged = ENUM_IN(assembly->primitive->mode, GL_TRIANGLES, GL_QUADS, GL_POLYGON);
    struct cpu_vertex corners[MOST_CORNERS];

    run_vertices(assembly, indices, 3, first, last, corners);
    for (unsigned i = 0; i < 3; i++)
        corners[i].edge = outline & BIT(i) && (!flagged || corners[i].edge);
    clip_triangle(assembly->ctx, corners);
}

static void
quad(const struct assembly *assembly, uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t provoking)
{
    triangle(assembly, (uint32_t[]){ a, b, d }, provoking, provoking, 5);
    triangle(assembly, (uint32_t[]){ b, c, d }, provoking, provoking, 3);
}

/* Records whatever vertex `i` completes. */
static void
assemble(const struct assembly *assembly, uint32_t i)
{
    GLenum mode = assembly->primitive->mode;
    bool last = i + 1 == assembly->primitive->count;
    struct cpu_vertex point;

    if (mode == GL_POINTS) {
        run_vertex(assembly, i, &point);
        if (cpu_vertex_visible(assembly->ctx, &point))
            record_point(assembly->ctx, &point, false);
    } else if (mode == GL_LINES ? i % 2 : (mode == GL_LINE_STRIP || mode == GL_LINE_LOOP) && i) {
        line(assembly, i - 1, i, mode == GL_LINES || i == 1);
        if (mode == GL_LINE_LOOP && last)
            line(assembly, i, 0, false);
    } else if (mode == GL_TRIANGLES && i % 3 == 2) {
        triangle(assembly, (uint32_t[]){ i - 2, i - 1, i }, i - 2, i, 7);
    } else if (mode == GL_TRIANGLE_STRIP && i >= 2) {
        triangle(assembly, (uint32_t[]){ i - 2 + i % 2, i - 1 - i % 2, i }, i - 2, i, 7);
    } else if (mode == GL_TRIANGLE_FAN && i >= 2) {
        triangle(assembly, (uint32_t[]){ 0, i - 1, i }, i - 1, i, 7);
    } else if (mode == GL_POLYGON && i >= 2) {
        triangle(assembly, (uint32_t[]){ 0, i - 1, i }, 0, 0, (i == 2) | 2 | last << 2);
    } else if (mode == GL_QUADS && i % 4 == 3) {
        quad(assembly, i - 3, i - 2, i - 1, i, i);
    } else if (mode == GL_QUAD_STRIP && i >= 3 && i % 2) {
        quad(assembly, i - 3, i - 2, i, i - 1, i);
    } else if (mode == GL_LINES_ADJACENCY ? i % 4 == 3 : mode == GL_LINE_STRIP_ADJACENCY && i >= 3) {
        line(assembly, i - 2, i - 1, mode == GL_LINES_ADJACENCY || i == 3);
    } else if (mode == GL_TRIANGLES_ADJACENCY ? i % 6 == 5 : mode == GL_TRIANGLE_STRIP_ADJACENCY && i >= 5 && i % 2) {
        uint32_t turn = mode == GL_TRIANGLE_STRIP_ADJACENCY ? (i - 5) % 4 : 0;
        triangle(assembly, (uint32_t[]){ i - 5 + turn, i - 3 - turn, i - 1 }, i - 5, i - 1, 7);
    }
}

void
legacy_feedback_store(struct gl_context *ctx, const struct vertex_store *store)
{
    struct shaded_vertices shaded;

    if (!cpu_shade_store(ctx, store, VERTEX_STAGES, &shaded))
        return;
    for (uint32_t n = 0; n < (shaded.are_new ? 1 : store->primitive_count); n++) {
        struct assembly assembly = { ctx, store, &shaded, shaded.are_new ? &shaded.primitive : &store->primitives[n] };
        for (uint32_t i = 0; i < assembly.primitive->count; i++)
            assemble(&assembly, i);
    }
    free(shaded.vertices);
}
