/* Scan conversion: from queued shapes to quads with their coverage and depth. */
#include "model/gpu/pipeline.h"

enum { AREA_WORTH_SHARING = 4096, AREA_PER_SHAPE = 8, COLUMN_WIDTH = 8 };

typedef double quad_doubles __attribute__((vector_size(32)));

struct span {
    int x0, x1;
};

void
raster_begin(struct gpu_pipeline *pipeline)
{
    const struct gpu *gpu = pipeline->gpu;
    struct rasterizer *raster = &pipeline->raster;
    struct hw_multisample multisample = hw_unpack_multisample(gpu->state.multisample);
    uint64_t positions = multisample.positions_0_3 | (uint64_t)multisample.positions_4_7 << 32;

    raster->wm = hw_unpack_wm(gpu->state.wm);
    raster->samples = gpu_sample_count(gpu);
    raster->center = multisample.pixel_at_corner ? 0 : SUBPIXELS / 2;
    raster->multisampled_lines = raster->wm.raster_mode >= HW_RASTER_ON_PIXEL;
    raster->at_pixel = raster->samples == 1 || raster->wm.raster_mode == HW_RASTER_OFF_PIXEL ||
                       raster->wm.raster_mode == HW_RASTER_ON_PIXEL;
    raster->sample_mask = 0;
    for (unsigned sample = 0; sample < raster->samples; sample++, positions >>= 8) {
        raster->offsets[sample][0] = raster->at_pixel ? raster->center : (int)(positions >> 4 & 15) * SUBPIXELS / 16;
        raster->offsets[sample][1] = raster->at_pixel ? raster->center : (int)(positions & 15) * SUBPIXELS / 16;
        if (gpu->state.sample_mask[1] & BIT(sample))
            raster->sample_mask |= 0xfu << 4 * sample;
    }
    raster->stipple_position = 0;
    raster->count = 0;
    raster->area = 0;
}

struct shape *
raster_next_shape(struct gpu_pipeline *pipeline)
{
    if (pipeline->raster.count == QUEUED_SHAPES)
        raster_flush(pipeline);
    return &pipeline->raster.shapes[pipeline->raster.count];
}

void
raster_queue_shape(struct gpu_pipeline *pipeline)
{
    struct rasterizer *raster = &pipeline->raster;
    const struct shape *shape = &raster->shapes[raster->count];

    raster->y0 = raster->count ? MIN(raster->y0, shape->y0) : shape->y0;
    raster->y1 = raster->count ? MAX(raster->y1, shape->y1) : shape->y1;
    raster->area += (uint64_t)(shape->x1 - shape->x0) * (shape->y1 - shape->y0) + AREA_PER_SHAPE;
    raster->rows[raster->count].y0 = shape->y0;
    raster->rows[raster->count++].y1 = shape->y1;
}

static int64_t
floor_divide(int64_t dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

/* The pixels of a row whose sample at `offset` is inside the shape. */
static struct span
row_span(const struct shape *shape, int y, const int offset[2])
{
    int64_t x0 = shape->x0, x1 = y >= shape->y0 && y < shape->y1 ? shape->x1 : x0;

    for (const struct edge *edge = shape->edges; edge < shape->edges + shape->edge_count && x0 < x1; edge++) {
        int64_t at_zero = edge->a * offset[0] + edge->b * (y * SUBPIXELS + offset[1]) + edge->c;
        int64_t step = edge->a * SUBPIXELS;
        bool first_inside = at_zero + step * x0 >= 0, last_inside = at_zero + step * (x1 - 1) >= 0;

        if (!first_inside && !last_inside)
            x1 = x0;
        else if (!first_inside)
            x0 = -floor_divide(at_zero, step);
        else if (!last_inside)
            x1 = floor_divide(at_zero, -step) + 1;
    }
    return (struct span){ x0, x1 };
}

static ALWAYS_INLINE struct span
span_union(struct span a, struct span b)
{
    return (struct span){ MIN(a.x0, b.x0), MAX(a.x1, b.x1) };
}

/* Two bits, for the pixels at x and x + 1. */
static ALWAYS_INLINE unsigned
span_bits(struct span span, int x)
{
    unsigned length = span.x1 - span.x0, at = x - span.x0;

    return (at < length) | (at + 1 < length) << 1;
}

static bool
stipple_passes(const struct gpu_state *state, const struct shape *shape, int x, int y)
{
    if (shape->stipple == STIPPLE_POLYGON) {
        struct hw_stipple_offset offset = hw_unpack_stipple_offset(state->poly_stipple_offset);
        return state->poly_stipple_pattern[1 + (y + offset.y) % 32] << (x + offset.x) % 32 >> 31;
    }

    struct hw_line_stipple stipple = hw_unpack_line_stipple(state->line_stipple);
    int number = shape->stipple_origin + shape->stipple_step * (shape->stipple == STIPPLE_ALONG_X ? x : y);
    return stipple.pattern >> MAX(number, 0) / MAX(stipple.repeat, 1) % 16 & 1;
}

static uint32_t
stipple_mask(const struct gpu_state *state, const struct shape *shape, int x, int y)
{
    uint32_t mask = 0;

    for (int pixel = 0; pixel < 4; pixel++)
        mask |= stipple_passes(state, shape, x + pixel % 2, y + pixel / 2) ? 0x11111111u << pixel : 0;
    return mask;
}

/* Depth is evaluated in doubles, since a 24-bit buffer leaves a float no bit to lose. */
static ALWAYS_INLINE void
interpolate_depth(const struct shape *shape, const int offset[2], int x, int y, float z[4])
{
    const struct plane *plane = &shape->planes[VARYING_Z];
    double first = plane->at_corner + plane->dx * (x - shape->x0 + offset[0] * (1.0 / SUBPIXELS)) +
                   plane->dy * (y - shape->y0 + offset[1] * (1.0 / SUBPIXELS));
    quad_floats values =
        __builtin_convertvector(first + (quad_doubles){ 0, plane->dx, plane->dy, plane->dx + plane->dy }, quad_floats);

    memcpy(z, &values, sizeof values);
}

/* Two rows of a shape: each sample's spans, and one that holds them all. */
struct quad_row {
    struct span spans[PIXEL_MAX_SAMPLES][2], all;
};

static ALWAYS_INLINE void
find_spans(const struct fragment_batch *batch, struct quad_row *row, int y, unsigned samples)
{
    const struct shape *shape = batch->shape;

    row->all = (struct span){ shape->x1, shape->x0 };
    for (unsigned sample = 0; sample < samples; sample++) {
        for (int i = 0; i < 2; i++) {
            struct span span = row->spans[sample][i] = row_span(shape, y + i, batch->pipeline->raster.offsets[sample]);

            if (span.x0 < span.x1)
                row->all = span_union(row->all, span);
        }
    }
}

static ALWAYS_INLINE void
scan_quad(struct fragment_batch *batch, const struct quad_row *row, int x, int y, unsigned samples)
{
    const struct gpu_pipeline *pipeline = batch->pipeline;
    const struct rasterizer *raster = &pipeline->raster;
    const struct shape *shape = batch->shape;
    struct pixel_quad *quad = &batch->pixels.quads[batch->pixels.count];
    uint32_t coverage = 0;

    for (unsigned sample = 0; sample < samples; sample++)
        coverage |= (span_bits(row->spans[sample][0], x) | span_bits(row->spans[sample][1], x) << 2) << 4 * sample;
    coverage &= raster->sample_mask;
    if (shape->stipple)
        coverage &= stipple_mask(&pipeline->gpu->state, shape, x, y);
    if (!coverage)
        return;

    quad->x = x;
    quad->y = y;
    quad->coverage = batch->rasterized[batch->pixels.count] = coverage;
    for (unsigned sample = 0; sample < samples; sample++)
        interpolate_depth(shape, raster->offsets[sample], x, y, quad->z[sample]);
    if (pixel_test_early(batch->worker->backend, &batch->pixels, quad) && pipeline->fragment.dispatches &&
        ++batch->pixels.count == pipeline->fragment.max_quads)
        fragment_flush(batch);
}

/* Goes down columns that are one HiZ block wide, so that what a cache line holds is drawn at one time. */
static ALWAYS_INLINE void
scan_columns(struct fragment_batch *batch, int top, int bottom, unsigned samples)
{
    struct quad_row rows[BAND_ROWS / 2];
    struct span all = { batch->shape->x1, batch->shape->x0 };
    int row_count = DIV_ROUND_UP(bottom - top, 2);

    for (int i = 0; i < row_count; i++) {
        find_spans(batch, &rows[i], top + 2 * i, samples);
        all = span_union(all, rows[i].all);
    }
    for (int left = all.x0 & -COLUMN_WIDTH; left < all.x1 && !batch->pipeline->gpu->hung; left += COLUMN_WIDTH) {
        for (int i = 0; i < row_count; i++) {
            for (int x = MAX(left, rows[i].all.x0 & ~1); x < MIN(left + COLUMN_WIDTH, rows[i].all.x1); x += 2)
                scan_quad(batch, &rows[i], x, top + 2 * i, samples);
        }
    }
}

/* Draws the part of a queued shape that lies in a band. */
static void
scan_shape(struct gpu_pipeline *pipeline, struct worker *worker, unsigned index, int band)
{
    const struct shape *shape = &pipeline->raster.shapes[index];
    int top = MAX(shape->y0 & ~1, band * BAND_ROWS), bottom = MIN(shape->y1, (band + 1) * BAND_ROWS);
    struct fragment_batch batch;

    batch.pipeline = pipeline;
    batch.worker = worker;
    batch.shape = shape;
    batch.has_setup = false;
    batch.pixels.count = 0;
    batch.pixels.back_facing = shape->back_facing;
    batch.pixels.layer = shape->layer;
    batch.pixels.viewport = shape->viewport;
    pixel_begin_primitive(worker->backend);
    if (pipeline->raster.samples == 1)
        scan_columns(&batch, top, bottom, 1);
    else
        scan_columns(&batch, top, bottom, pipeline->raster.samples);
    if (batch.pixels.count)
        fragment_flush(&batch);
}

static void
scan_band(struct worker *worker, void *data, unsigned item)
{
    struct gpu_pipeline *pipeline = data;
    const struct rasterizer *raster = &pipeline->raster;
    int band = raster->y0 / BAND_ROWS + item;

    for (unsigned i = 0; i < raster->count; i++) {
        if (raster->rows[i].y0 < (band + 1) * BAND_ROWS && raster->rows[i].y1 > band * BAND_ROWS)
            scan_shape(pipeline, worker, i, band);
    }
}

/* The chip's order, on which its caches' misses depend. The threads are the same as by bands. */
static void
scan_shape_by_shape(struct gpu_pipeline *pipeline)
{
    const struct rasterizer *raster = &pipeline->raster;

    for (unsigned i = 0; i < raster->count; i++) {
        for (int band = raster->rows[i].y0 / BAND_ROWS; band * BAND_ROWS < raster->rows[i].y1; band++)
            scan_shape(pipeline, &pipeline->pool.workers[0], i, band);
    }
}

void
raster_flush(struct gpu_pipeline *pipeline)
{
    struct rasterizer *raster = &pipeline->raster;
    bool draws = raster->count && pipeline_spend(pipeline, raster->area);

    if (draws && pipeline->gpu->traffic)
        scan_shape_by_shape(pipeline);
    else if (draws)
        workers_run(&pipeline->pool, scan_band, pipeline, DIV_ROUND_UP(raster->y1, BAND_ROWS) - raster->y0 / BAND_ROWS,
                    raster->area >= AREA_WORTH_SHARING);
    raster->count = 0;
    raster->area = 0;
}
