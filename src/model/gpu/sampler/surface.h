/* SURFACE_STATE, decoded for the sampler, the data port and the pixel back end. */
#pragma once

#include "hw/layout.h"
#include "hw/packets.h"
#include "model/gpu/sampler/codec.h"

struct surface {
    enum hw_surface_type type; /* NULL too for one that was reported */
    struct hw_surface_state state;
    struct codec codec;
    struct image image;
    uint32_t elements; /* of a buffer */
    uint32_t size;     /* in bytes, as far as they lie in its buffer */
    bool written;      /* by a message of this draw */
    unsigned samples;
    unsigned first_level, levels;
    uint32_t first_layer, layers; /* a cube has six; a sampled volume has its slices at level 0 */
    struct hw_layout layout;
    int4 level_table[HW_MAX_LEVELS]; /* width, height and the first layer's place, from `first_level` */

    struct image mcs;
    struct hw_layout mcs_layout;
    float4 clear_color[4];
    int4 clear_bytes;            /* of as many pixels as fit */
    struct hw_point block_shift; /* the logarithms of the pixels that a single-sampled MCS has a bit for */
};

/* Reads the surface at an index of a stage's binding table. `path` says which unit wants it. */
void surface_init(struct surface *surface, struct gpu *gpu, enum gpu_stage stage, unsigned index, enum gpu_path path);

/* The block at which an image starts. Level and layer count from the surface's first; `plane` is a sample's. */
static ALWAYS_INLINE struct hw_point
surface_origin(const struct surface *surface, unsigned level, uint32_t layer, unsigned plane)
{
    unsigned planes = surface->state.interleaved ? 1 : surface->samples;
    return hw_image_origin(&surface->layout, surface->first_level + level,
                           (surface->first_layer + layer) * planes + plane);
}

/* Each lane's row of the level table, as four planes. */
static ALWAYS_INLINE void
surface_levels(const struct surface *surface, int4 level, int4 planes[4])
{
#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        planes[i] = surface->level_table[level[i]];
    transpose4((float4 *)planes);
}

/* A multisample MCS holds for each sample the plane that has its colour. */
static inline unsigned
mcs_plane(uint32_t mcs, unsigned sample, unsigned samples)
{
    return samples == 8 ? mcs >> 4 * sample & 7 : mcs >> 2 * sample & 3;
}

static inline uint32_t
mcs_cleared(unsigned samples)
{
    return samples == 8 ? 0xffffffff : 0xff;
}

static inline uint32_t
mcs_all_apart(unsigned samples)
{
    return samples == 8 ? 0x76543210 : 0xe4;
}

static inline uint4
mcs_offsets(const struct surface *surface, int4 x, int4 y, int4 layer, int4 wanted)
{
    int4 rows = (layer + (int32_t)surface->first_layer) * (int32_t)surface->mcs_layout.layer_rows;
    return image_offsets(&surface->mcs, x, y + rows, wanted);
}
