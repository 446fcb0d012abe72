/* The parts of the pixel back end, and the way in for render target writes. */
#pragma once

#include "model/gpu/pixel/pixel.h"
#include "model/gpu/sampler/surface.h"

enum { HIZ_BLOCK_WIDTH = 8, HIZ_BLOCK_HEIGHT = 4 }; /* in samples */

/* A stencil operation is clamp((value & keep) + add, least, most) ^ flip, in the low byte. */
struct stencil_face {
    enum hw_compare compare;
    int32_t reference, read_mask, write_mask;
    struct stencil_operation {
        int32_t keep, add, least, most, flip;
    } fail, depth_fail, pass;
};

/* The depth, stencil and HiZ buffers, at the level that is drawn to. An image that is absent has no data. */
struct depth_buffers {
    struct hw_depth_buffer state;
    struct hw_depth_stencil_state tests;
    struct image depth, stencil, hiz;
    struct hw_layout depth_layout, stencil_layout, hiz_layout;
    unsigned level, samples;
    uint32_t width, height;
    uint32_t clear_value;
    struct stencil_face faces[2]; /* front and back */
    unsigned layer;               /* of the view, whose places follow */
    struct hw_point depth_origin, stencil_origin, hiz_origin;
    uint32_t settled; /* the last HiZ block that was drawn to */
    uint32_t judged;  /* the last one that this primitive was tested against, whose range follows */
    float least, most;
    bool tests_depth, writes_depth, tests_stencil, writes_stencil;
};

struct pixel_target {
    uint64_t key;
    struct surface surface;
    struct hw_blend_state blend;
    unsigned components; /* those that are written, red in bit 0 */
    bool blends, clamps, uses_alpha, uses_second;
    enum traffic_access access;
    uint32_t settled;  /* the last block of the MCS that was drawn to */
    float least, most; /* the range that colours are clamped to */
    float4 constant[4];
};

struct pixel_backend {
    struct gpu *gpu;
    uint64_t draw; /* the serial of the draw that this is set up for, plus one */
    uint64_t depth_count;

    struct hw_wm wm;
    struct hw_color_calc_state color_calc;
    bool tests_early;   /* in full, before shading */
    bool rejects_early; /* by depth alone, writing nothing */
    unsigned viewport;  /* whose range follows */
    struct hw_depth_range range;
    struct depth_buffers buffers;
    struct pixel_target targets[8];
};

/* What a thread sends for one quad. */
struct pixel_output {
    float4 color[4], second[4];
    float4 first_alpha; /* that of render target 0 */
    float4 depth;
    uint32_t coverage; /* what discard and oMask leave */
};

/* `surface` indexes the binding table, and `entry` the blend state. */
struct pixel_target *pixel_target(struct pixel_backend *backend, unsigned surface, unsigned entry);
void pixel_write(struct pixel_backend *backend, struct pixel_target *target, struct pixel_batch *batch, unsigned quad,
                 struct pixel_output *output);

/* depth.c */
void depth_buffers_init(struct depth_buffers *buffers, struct gpu *gpu, const struct hw_color_calc_state *color_calc);
void depth_select_layer(struct depth_buffers *buffers, unsigned layer);
/* `depth` is the shader's, or NULL. Returns the coverage that passes; only `commit` writes. */
uint32_t depth_test(struct pixel_backend *backend, const struct pixel_batch *batch, const struct pixel_quad *quad,
                    uint32_t coverage, const float4 *depth, bool commit);

/* color.c */
void color_target_init(struct pixel_target *target, const struct hw_color_calc_state *color_calc);
void color_write(struct pixel_target *target, const struct pixel_quad *quad, uint32_t coverage, unsigned layer,
                 struct pixel_output *output);

/* clear_state.c: what a fast clear left undone is done before a block is used. x and y count samples for depth. */
void hiz_settle(const struct depth_buffers *buffers, unsigned x, unsigned y);
void fast_clear_settle(const struct surface *surface, unsigned x, unsigned y);

/* What the chip would know of a HiZ block. Only the count of traffic asks. After a HiZ resolve a block is vague: it
 * decides nothing until it is drawn to [SNB 2.1, 3DSTATE_WM]. */
enum hiz_state { HIZ_STATE_DRAWN, HIZ_STATE_CLEARED, HIZ_STATE_VAGUE };

enum hiz_state hiz_read_state(const struct depth_buffers *buffers, unsigned x, unsigned y);
void hiz_note_write(const struct depth_buffers *buffers, unsigned x, unsigned y);

struct pixel_rectangle {
    unsigned x0, y0, x1, y1;
};

enum hiz_operation { HIZ_CLEAR, HIZ_RESOLVE_DEPTH, HIZ_REBUILD };

void hiz_operate(const struct depth_buffers *buffers, enum hiz_operation operation, struct pixel_rectangle area);
void fast_clear(const struct surface *surface, struct pixel_rectangle area, unsigned layer);
void fast_clear_resolve(const struct surface *surface, struct pixel_rectangle area);

#define QUAD_X ((int4){ 0, 1, 0, 1 })
#define QUAD_Y ((int4){ 0, 0, 1, 1 })
