/* Setup, the rasterizer and fragment dispatch.
 *
 * Setup turns every point, line, triangle and rectangle into a shape: the pixels inside some edges and
 * a box, with a plane for each value that varies across them.
 */
#pragma once

#include "model/gpu/geometry/geometry.h"
#include "model/gpu/workers.h"

enum {
    SUBPIXELS = 256,
    MAX_COORDINATE = 16384,
    BAND_ROWS = 16,
    QUEUED_SHAPES = 2048,
    MAX_ATTRIBUTES = 32,
};

/* The barycentrics weigh vertices 1 and 2; the perspective ones are still divided by w. */
enum varying {
    VARYING_Z,
    VARYING_INVERSE_W,
    VARYING_PERSPECTIVE,
    VARYING_LINEAR = VARYING_PERSPECTIVE + 2,
    VARYING_COUNT = VARYING_LINEAR + 2
};

typedef float quad_floats __attribute__((vector_size(16)));

struct screen_corner {
    int32_t x, y; /* in subpixels */
    bool edge;
    double values[VARYING_COUNT];
};

struct placed_primitive {
    const struct primitive *primitive;
    const struct viewport *viewport;
    uint16_t viewport_index, layer;
    bool back_facing;
};

/* A point in subpixels is inside when a x + b y + c >= 0. */
struct edge {
    int64_t a, b, c;
};

/* Of pixel coordinates, relative to the corner of the shape's box. */
struct plane {
    double at_corner, dx, dy;
};

enum shape_stipple { STIPPLE_NONE, STIPPLE_POLYGON, STIPPLE_ALONG_X, STIPPLE_ALONG_Y };

struct shape {
    int x0, y0, x1, y1; /* the ends are exclusive */
    unsigned edge_count;
    struct edge edges[4];
    struct plane planes[VARYING_COUNT];

    struct primitive primitive;
    uint16_t viewport, layer;
    bool back_facing;
    enum shape_stipple stipple;
    int stipple_origin, stipple_step; /* a line's pixel number is origin + step x its major coordinate */
};

struct rasterizer {
    struct hw_wm wm;
    bool multisampled_lines;
    bool at_pixel; /* all of a pixel's samples are tested at one place */
    unsigned samples;
    uint32_t sample_mask;                      /* in the form of a quad's coverage */
    int center, offsets[PIXEL_MAX_SAMPLES][2]; /* where a pixel and its samples lie, in subpixels */
    int stipple_position;

    unsigned count;
    int y0, y1;    /* of all queued shapes */
    uint64_t area; /* of their boxes */
    struct {
        uint16_t y0, y1;
    } rows[QUEUED_SHAPES];
    struct shape shapes[QUEUED_SHAPES];
};

struct fragment_stage {
    struct hw_ps ps;
    struct hw_sbe sbe;
    struct hw_attribute attributes[MAX_ATTRIBUTES];
    bool dispatches, per_sample;
    unsigned max_quads;
    struct fragment_width {
        const struct eu_kernel *kernel;
        unsigned grf_start;
    } widths[3]; /* SIMD8, 16 and 32 */
};

/* The quads of one shape that wait for a thread. */
struct fragment_batch {
    struct gpu_pipeline *pipeline;
    struct worker *worker;
    const struct shape *shape;
    struct pixel_batch pixels;
    uint32_t rasterized[PIXEL_BATCH_QUADS]; /* each quad's coverage before any test */
    bool has_setup;
    eu_register setup[2 * MAX_ATTRIBUTES];
};

/* setup.c. More than three corners are a clipped triangle. */
void setup_primitive(struct gpu_pipeline *pipeline, struct placed_primitive *placed, struct screen_corner *corners,
                     unsigned count);

/* scan.c. The caller fills the shape that raster_next_shape gives, and then queues it or not. */
void raster_begin(struct gpu_pipeline *pipeline);
struct shape *raster_next_shape(struct gpu_pipeline *pipeline);
void raster_queue_shape(struct gpu_pipeline *pipeline);
void raster_flush(struct gpu_pipeline *pipeline);

/* fragment.c */
bool fragment_begin(struct gpu_pipeline *pipeline);
void fragment_flush(struct fragment_batch *batch);

/* attributes.c */
void attributes_begin(struct gpu_pipeline *pipeline);
void attributes_set_up(const struct gpu_pipeline *pipeline, const struct shape *shape, eu_register *setup);

/* A plane's values at four places, given as offsets in pixels from (x, y). */
static ALWAYS_INLINE quad_floats
plane_at(const struct shape *shape, enum varying varying, int x, int y, quad_floats dx, quad_floats dy)
{
    const struct plane *plane = &shape->planes[varying];
    float base = plane->at_corner + plane->dx * (x - shape->x0) + plane->dy * (y - shape->y0);

    return base + ((float)plane->dx * dx + (float)plane->dy * dy);
}
