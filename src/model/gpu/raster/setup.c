/* Setup: facing, culling, fill modes, depth offset, and the shapes of triangles, lines and points [SNB 2.1 §6.3]. */
#include <math.h>
#include <stdlib.h>

#include "model/gpu/pipeline.h"

struct point {
    int64_t x, y;
};

struct box {
    int x0, y0, x1, y1;
};

static struct point
position(const struct screen_corner *corner)
{
    return (struct point){ corner->x, corner->y };
}

/* Twice the area; positive when the corners run clockwise on a screen whose y grows downward. */
static int64_t
signed_area(struct point a, struct point b, struct point c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* The first pixel whose place at `offset` lies at or after a position in subpixels. */
static int
first_pixel(int64_t subpixels, int offset)
{
    return (subpixels - offset + SUBPIXELS - 1) >> 8;
}

static struct box
bounding_box(const struct rasterizer *raster, const struct point *points, unsigned count)
{
    struct point low = points[0], high = points[0];

    for (unsigned i = 1; i < count; i++) {
        low = (struct point){ MIN(low.x, points[i].x), MIN(low.y, points[i].y) };
        high = (struct point){ MAX(high.x, points[i].x), MAX(high.y, points[i].y) };
    }
    int earliest = raster->at_pixel ? raster->center : 0, latest = raster->at_pixel ? raster->center : SUBPIXELS - 1;
    return (struct box){ first_pixel(low.x, latest), first_pixel(low.y, latest), first_pixel(high.x + 1, earliest),
                         first_pixel(high.y + 1, earliest) };
}

/* NULL if nothing of the box may be drawn. */
static struct shape *
begin_shape(struct gpu_pipeline *pipeline, const struct placed_primitive *placed, struct box box)
{
    const struct viewport *viewport = placed->viewport;

    box = (struct box){ MAX(box.x0, viewport->x0), MAX(box.y0, viewport->y0), MIN(box.x1, viewport->x1),
                        MIN(box.y1, viewport->y1) };
    if (box.x0 >= box.x1 || box.y0 >= box.y1)
        return NULL;

    struct shape *shape = raster_next_shape(pipeline);
    shape->x0 = box.x0;
    shape->y0 = box.y0;
    shape->x1 = box.x1;
    shape->y1 = box.y1;
    shape->edge_count = 0;
    shape->primitive = *placed->primitive;
    shape->viewport = placed->viewport_index;
    shape->layer = placed->layer;
    shape->back_facing = placed->back_facing;
    shape->stipple = STIPPLE_NONE;
    return shape;
}

/* The inside is to the right of the way from a to b. */
static void
add_edge(struct shape *shape, struct point a, struct point b, bool inclusive)
{
    int64_t dx = b.x - a.x, dy = b.y - a.y;

    shape->edges[shape->edge_count++] = (struct edge){ -dy, dx, dy * a.x - dx * a.y - !inclusive };
}

/* A sample exactly on an edge belongs to the shape if that is a top or left edge. */
static struct shape *
begin_polygon(struct gpu_pipeline *pipeline, const struct placed_primitive *placed, const struct point *points,
              unsigned count)
{
    int64_t area = signed_area(points[0], points[1], points[2]);
    struct shape *shape = area ? begin_shape(pipeline, placed, bounding_box(&pipeline->raster, points, count)) : NULL;

    for (unsigned i = 0; shape && i < count; i++) {
        struct point a = points[i], b = points[i + 1 < count ? i + 1 : 0];

        if (area < 0)
            SWAP(a, b);
        add_edge(shape, a, b, b.y < a.y || (b.y == a.y && b.x > a.x));
    }
    return shape;
}

static void
set_plane(struct shape *shape, enum varying varying, const struct screen_corner *origin, double dx, double dy)
{
    double x = shape->x0 - (double)origin->x / SUBPIXELS, y = shape->y0 - (double)origin->y / SUBPIXELS;

    shape->planes[varying] = (struct plane){ origin->values[varying] + dx * x + dy * y, dx, dy };
}

/* The change of a value for each pixel across a triangle; `scale` is SUBPIXELS over its signed area. */
static struct plane
gradient(const struct screen_corner *a, const struct screen_corner *b, const struct screen_corner *c,
         enum varying varying, double scale)
{
    double to_b = b->values[varying] - a->values[varying], to_c = c->values[varying] - a->values[varying];

    return (struct plane){
        .dx = (to_b * (c->y - a->y) - to_c * (b->y - a->y)) * scale,
        .dy = (to_c * (b->x - a->x) - to_b * (c->x - a->x)) * scale,
    };
}

static void
setup_triangle(struct gpu_pipeline *pipeline, const struct placed_primitive *placed, const struct screen_corner *a,
               const struct screen_corner *b, const struct screen_corner *c)
{
    /* A rectangle's fourth corner lies opposite its second. */
    const struct point points[] = { position(a), position(b), position(c), { a->x + c->x - b->x, a->y + c->y - b->y } };
    struct shape *shape = begin_polygon(pipeline, placed, points, placed->primitive->topology == HW_RECTANGLES ? 4 : 3);

    if (!shape)
        return;
    double scale = (double)SUBPIXELS / signed_area(points[0], points[1], points[2]);
    for (enum varying varying = 0; varying < VARYING_COUNT; varying++) {
        struct plane slope = gradient(a, b, c, varying, scale);
        set_plane(shape, varying, a, slope.dx, slope.dy);
    }
    shape->stipple = pipeline->raster.wm.polygon_stipple ? STIPPLE_POLYGON : STIPPLE_NONE;
    raster_queue_shape(pipeline);
}

static float
point_size(const struct clipper *clipper, const vue_slot *vertex)
{
    float size = bits_float(vertex[VUE_HEADER][VUE_POINT_SIZE]);

    if (clipper->sf.point_size_from_state)
        return clipper->sf.point_size;
    return rintf(CLAMP(size, clipper->clip.min_point_size, clipper->clip.max_point_size) * 8) / 8;
}

/* A corner of a triangle that is drawn as a point stands for the vertex that weighs most in it. */
static void
setup_point(struct gpu_pipeline *pipeline, const struct placed_primitive *placed, const struct screen_corner *corner)
{
    const double *weights = corner->values + VARYING_LINEAR;
    const vue_slot *vertex = placed->primitive->vertices[weights[0] > 0.5 ? 1 : weights[1] > 0.5 ? 2 : 0];
    double size = point_size(&pipeline->clipper, vertex), inverse_w = corner->values[VARYING_INVERSE_W];
    int half = size * SUBPIXELS / 2;

    /* Under the other rule it is the top and right edges that count, which a shift of one subpixel gives. */
    int64_t x = corner->x + pipeline->raster.wm.point_rule_upper_right, y = corner->y;
    const struct point points[] = {
        { x - half, y - half }, { x + half, y - half }, { x + half, y + half }, { x - half, y + half }
    };
    struct shape *shape = begin_polygon(pipeline, placed, points, 4);

    if (!shape)
        return;
    shape->primitive.count = 1;
    shape->primitive.vertices[0] = vertex;
    set_plane(shape, VARYING_Z, corner, 0, 0);
    set_plane(shape, VARYING_INVERSE_W, corner, 0, 0);

    /* A point's attributes are constant, which frees its barycentrics to be the sprite coordinates. */
    struct screen_corner middle = *corner;
    for (unsigned axis = 0; axis < 2; axis++) {
        middle.values[VARYING_LINEAR + axis] = 0.5;
        middle.values[VARYING_PERSPECTIVE + axis] = 0.5 * inverse_w;
        set_plane(shape, VARYING_LINEAR + axis, &middle, !axis / size, axis / size);
        set_plane(shape, VARYING_PERSPECTIVE + axis, &middle, !axis * inverse_w / size, axis * inverse_w / size);
    }
    raster_queue_shape(pipeline);
}

/* Whether a point lies in the diamond of the pixel nearest to it [SNB 2.1 §6.3.12.3]. */
static bool
in_diamond(struct point point, int center, bool x_major)
{
    int dx = ((point.x - center + SUBPIXELS / 2 - 1) & (SUBPIXELS - 1)) - (SUBPIXELS / 2 - 1);
    int dy = ((point.y - center + SUBPIXELS / 2 - 1) & (SUBPIXELS - 1)) - (SUBPIXELS / 2 - 1);
    int distance = abs(dx) + abs(dy);

    return distance < SUBPIXELS / 2 || (distance == SUBPIXELS / 2 && (dy > 0 || (!x_major && dx == SUBPIXELS / 2)));
}

/* The first pixel, along the major axis, whose diamond a line has yet to leave when it reaches the point. */
static int
next_diamond(struct point point, int center, bool x_major, int step)
{
    int64_t along = (x_major ? point.x : point.y) - center;
    int nearest = (along + SUBPIXELS / 2 - 1) >> 8;

    if (in_diamond(point, center, x_major))
        return nearest;
    return (along - (int64_t)nearest * SUBPIXELS) * step > 0 ? nearest + step : nearest;
}

/* A line of width 0 lights the pixels whose diamonds it leaves: one for each step along its major axis. */
static struct shape *
begin_thin_line(struct gpu_pipeline *pipeline, const struct placed_primitive *placed, struct point a, struct point b,
                bool x_major, int step)
{
    int center = pipeline->raster.center;
    int first = next_diamond(a, center, x_major, step), end = next_diamond(b, center, x_major, step);
    struct box box = bounding_box(&pipeline->raster, (struct point[]){ a, b }, 2);

    if (pipeline->clipper.sf.last_pixel && in_diamond(b, center, x_major))
        end += step;
    int low = step > 0 ? first : end + 1, high = step > 0 ? end : first + 1;
    box =
        x_major ? (struct box){ low, box.y0 - 1, high, box.y1 + 1 } : (struct box){ box.x0 - 1, low, box.x1 + 1, high };

    struct shape *shape = begin_shape(pipeline, placed, box);
    struct point half = { x_major ? 0 : SUBPIXELS / 2, x_major ? SUBPIXELS / 2 : 0 };
    if ((step > 0) != x_major)
        SWAP(a, b);
    if (shape) {
        add_edge(shape, (struct point){ a.x - half.x, a.y - half.y }, (struct point){ b.x - half.x, b.y - half.y },
                 true);
        add_edge(shape, (struct point){ b.x + half.x, b.y + half.y }, (struct point){ a.x + half.x, a.y + half.y },
                 false);
    }
    return shape;
}

/* A parallelogram as wide as the line along its minor axis, or a rectangle when it is smooth or multisampled. */
static struct shape *
begin_wide_line(struct gpu_pipeline *pipeline, const struct placed_primitive *placed, struct point a, struct point b,
                bool x_major)
{
    double half = pipeline->clipper.sf.line_width * SUBPIXELS / 2;
    struct point side = { x_major ? 0 : lrint(half), x_major ? lrint(half) : 0 };

    if (pipeline->raster.multisampled_lines || pipeline->clipper.sf.smooth_lines) {
        double length = hypot(b.x - a.x, b.y - a.y);
        side = (struct point){ lrint((a.y - b.y) * half / length), lrint((b.x - a.x) * half / length) };
    }
    const struct point points[] = {
        { a.x - side.x, a.y - side.y },
        { b.x - side.x, b.y - side.y },
        { b.x + side.x, b.y + side.y },
        { a.x + side.x, a.y + side.y },
    };
    return begin_polygon(pipeline, placed, points, 4);
}

static void
setup_line(struct gpu_pipeline *pipeline, const struct placed_primitive *placed, const struct screen_corner *from,
           const struct screen_corner *to)
{
    struct rasterizer *raster = &pipeline->raster;
    struct point a = position(from), b = position(to);
    double dx = b.x - a.x, dy = b.y - a.y;
    bool x_major = fabs(dx) >= fabs(dy);
    int step = (x_major ? dx : dy) > 0 ? 1 : -1;

    if (!dx && !dy)
        return;
    struct shape *shape = pipeline->clipper.sf.line_width ? begin_wide_line(pipeline, placed, a, b, x_major)
                                                          : begin_thin_line(pipeline, placed, a, b, x_major, step);
    int first = next_diamond(a, raster->center, x_major, step), stipple_start = raster->stipple_position;

    raster->stipple_position += abs(next_diamond(b, raster->center, x_major, step) - first);
    raster->stipple_position %= 16 * MAX(hw_unpack_line_stipple(pipeline->gpu->state.line_stipple).repeat, 1);
    if (!shape)
        return;

    /* Values are constant across the line, in the direction in which it was widened. */
    if (!raster->multisampled_lines && !pipeline->clipper.sf.smooth_lines)
        *(x_major ? &dy : &dx) = 0;
    for (enum varying varying = 0; varying < VARYING_COUNT; varying++) {
        double change = (to->values[varying] - from->values[varying]) * SUBPIXELS / (dx * dx + dy * dy);
        set_plane(shape, varying, from, change * dx, change * dy);
    }
    if (raster->wm.line_stipple) {
        shape->stipple = x_major ? STIPPLE_ALONG_X : STIPPLE_ALONG_Y;
        shape->stipple_step = step;
        shape->stipple_origin = stipple_start - step * first;
    }
    raster_queue_shape(pipeline);
}

/* [SNB 2.1 §7.5.1] */
static void
offset_depth(const struct hw_sf *sf, struct screen_corner *corners, unsigned count)
{
    int64_t area = 0;
    double slope = 0, deepest = 0, unit = sf->depth_format == HW_DEPTH_16 ? 0x1p-16 : 0x1p-24;

    for (unsigned i = 0; i < count; i++)
        deepest = MAX(deepest, fabs(corners[i].values[VARYING_Z]));
    for (unsigned i = 2; i < count; i++) {
        int64_t part = signed_area(position(corners), position(&corners[i - 1]), position(&corners[i]));

        if (llabs(part) > area) {
            struct plane z = gradient(corners, &corners[i - 1], &corners[i], VARYING_Z, (double)SUBPIXELS / part);
            slope = MAX(fabs(z.dx), fabs(z.dy));
            area = llabs(part);
        }
    }
    if (sf->depth_format <= HW_DEPTH_32F)
        unit = exp2(logb(deepest) - 23);

    double bias = sf->offset_units * (sf->legacy_depth_bias ? 1 : unit) + sf->offset_scale * slope;
    if (sf->offset_clamp)
        bias = sf->offset_clamp > 0 ? MIN(bias, sf->offset_clamp) : MAX(bias, sf->offset_clamp);
    for (unsigned i = 0; i < count; i++)
        corners[i].values[VARYING_Z] += bias;
}

static bool
is_culled(enum hw_cull cull, bool back_facing)
{
    return cull == HW_CULL_BOTH || cull == (back_facing ? HW_CULL_BACK : HW_CULL_FRONT);
}

static void
setup_polygon(struct gpu_pipeline *pipeline, struct placed_primitive *placed, struct screen_corner *corners,
              unsigned count)
{
    const struct hw_sf *sf = &pipeline->clipper.sf;
    const struct hw_clip *clip = &pipeline->clipper.clip;
    int64_t area = 0;

    for (unsigned i = 2; i < count; i++)
        area += signed_area(position(corners), position(&corners[i - 1]), position(&corners[i]));
    bool counterclockwise = (placed->primitive->reversed ? -area : area) < 0;
    placed->back_facing = counterclockwise != sf->front_ccw;
    if (is_culled(sf->cull, placed->back_facing) ||
        (clip->enable && clip->early_cull && is_culled(clip->cull, counterclockwise != clip->front_ccw)))
        return;

    enum hw_fill fill = placed->back_facing ? sf->fill_back : sf->fill_front;
    if (fill == HW_FILL_SOLID ? sf->offset_solid : fill == HW_FILL_LINES ? sf->offset_lines : sf->offset_points)
        offset_depth(sf, corners, count);
    for (unsigned i = 0; i < count; i++) {
        if (fill == HW_FILL_SOLID && i >= 2)
            setup_triangle(pipeline, placed, corners, &corners[i - 1], &corners[i]);
        else if (fill == HW_FILL_LINES && corners[i].edge)
            setup_line(pipeline, placed, &corners[i], &corners[(i + 1) % count]);
        else if (fill == HW_FILL_POINTS && corners[i].edge)
            setup_point(pipeline, placed, &corners[i]);
    }
}

static void
setup_rectangle(struct gpu_pipeline *pipeline, const struct placed_primitive *placed,
                const struct screen_corner *corners)
{
    const struct viewport *viewport = placed->viewport;
    int center = pipeline->raster.center;

    if (!pixel_is_rectangle_operation(pipeline->gpu)) {
        setup_triangle(pipeline, placed, &corners[0], &corners[1], &corners[2]);
        return;
    }
    int x0 = MAX(first_pixel(MIN(corners[0].x, corners[2].x), center), viewport->x0);
    int y0 = MAX(first_pixel(MIN(corners[0].y, corners[2].y), center), viewport->y0);
    int x1 = MIN(first_pixel(MAX(corners[0].x, corners[2].x), center), viewport->x1);
    int y1 = MIN(first_pixel(MAX(corners[0].y, corners[2].y), center), viewport->y1);
    if (x0 < x1 && y0 < y1 && pipeline_spend(pipeline, (uint64_t)(x1 - x0) * (y1 - y0)))
        pixel_rectangle_operation(pipeline->pool.workers[0].backend, x0, y0, x1, y1, placed->layer);
}

void
setup_primitive(struct gpu_pipeline *pipeline, struct placed_primitive *placed, struct screen_corner *corners,
                unsigned count)
{
    if (placed->primitive->restart_stipple)
        pipeline->raster.stipple_position = 0;
    if (count == 1)
        setup_point(pipeline, placed, corners);
    else if (count == 2)
        setup_line(pipeline, placed, &corners[0], &corners[1]);
    else if (placed->primitive->topology == HW_RECTANGLES)
        setup_rectangle(pipeline, placed, corners);
    else
        setup_polygon(pipeline, placed, corners, count);
}
