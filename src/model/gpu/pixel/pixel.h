/* The pixel back end: depth and stencil tests, blending, and the HiZ and MCS buffers that go with them.
 *
 * Each worker has a back end of its own, which reads gpu->state when a draw first reaches it. Workers must keep to
 * screen tiles that are multiples of 32x16 pixels, since neighbours share HiZ and MCS bytes.
 */
#pragma once

#include "model/gpu/gpu.h"

enum { PIXEL_MAX_SAMPLES = 8, PIXEL_BATCH_QUADS = 8 };

/* A subspan. Its pixels run top-left, top-right, bottom-left, bottom-right. Under per-sample dispatch each
 * sample of a subspan is a quad of its own. */
struct pixel_quad {
    uint16_t x, y;                 /* even */
    uint32_t coverage;             /* bit 4 * sample + pixel */
    float z[PIXEL_MAX_SAMPLES][4]; /* by sample and pixel; not yet clamped to the viewport's range */
};

/* Quads of one primitive: those of one fragment thread, in the order of its lanes. */
struct pixel_batch {
    bool back_facing;
    uint16_t layer, viewport;
    unsigned count;
    struct pixel_quad quads[PIXEL_BATCH_QUADS];
    unsigned tested; /* the back end's own */
};

struct pixel_backend;

/* NULL when out of memory. */
struct pixel_backend *pixel_backend_create(struct gpu *gpu);
void pixel_backend_destroy(struct pixel_backend *backend);

/* Comes before a primitive's quads. */
void pixel_begin_primitive(struct pixel_backend *backend);

/* Every quad comes here before it is shaded, and also when no thread is dispatched. As much of the depth and
 * stencil test is done as the state allows; the render target write does the rest. Only the primitive's fields of
 * `batch` are read. Returns whether any coverage is left. */
bool pixel_test_early(struct pixel_backend *backend, const struct pixel_batch *batch, struct pixel_quad *quad);

/* The samples that have passed since the last call, for PS_DEPTH_COUNT. */
uint64_t pixel_take_depth_count(struct pixel_backend *backend);

/* Whether 3DSTATE_WM or 3DSTATE_PS asks for a HiZ operation, a fast clear or a resolve in place of drawing. */
bool pixel_is_rectangle_operation(const struct gpu *gpu);

/* Does and counts that operation. The rectangle is the one that was drawn, unscaled; x1 and y1 are exclusive. */
void pixel_rectangle_operation(struct pixel_backend *backend, unsigned x0, unsigned y0, unsigned x1, unsigned y1,
                               unsigned layer);

/* The lanes of a quad that have a covered sample. */
static inline unsigned
pixel_lanes(uint32_t coverage)
{
    coverage |= coverage >> 16;
    coverage |= coverage >> 8;
    return (coverage | coverage >> 4) & 0xf;
}
