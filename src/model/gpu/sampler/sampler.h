/* The sampling engine [SNB 4.1 §2], four lanes at a time. */
#pragma once

#include "model/gpu/sampler/surface.h"

struct sampler {
    struct hw_sampler_state state;
    uint32_t border[4];
};

/* The surfaces and samplers that one worker has decoded for a stage in the current draw. */
struct stage_resources {
    struct {
        uint64_t key;
        struct surface surface;
    } surfaces[32];
    struct {
        uint64_t draw;
        uint32_t offset;
        struct sampler sampler;
    } samplers[16];
};

const struct surface *resources_surface(struct stage_resources *resources, struct gpu *gpu, enum gpu_stage stage,
                                        unsigned index, enum gpu_path path);
/* `offset` is the SAMPLER_STATE's, from Dynamic State Base. */
const struct sampler *resources_sampler(struct stage_resources *resources, struct gpu *gpu, uint32_t offset);

enum sample_parameter {
    SAMPLE_NONE,
    SAMPLE_U,
    SAMPLE_V,
    SAMPLE_R,
    SAMPLE_CUBE_INDEX,
    SAMPLE_LOD, /* or its bias */
    SAMPLE_REFERENCE,
    SAMPLE_DUDX,
    SAMPLE_DVDX,
    SAMPLE_DRDX,
    SAMPLE_DUDY,
    SAMPLE_DVDY,
    SAMPLE_DRDY,
    SAMPLE_OFFSET_U,
    SAMPLE_OFFSET_V,
    SAMPLE_OFFSET_R,
    SAMPLE_INDEX,
    SAMPLE_MCS,
    SAMPLE_PARAMETERS,
};

enum sample_flag {
    SAMPLE_EXPLICIT_LOD = 1 << 0,
    SAMPLE_GRADIENTS = 1 << 1, /* with neither, the four lanes are a subspan and their differences count */
    SAMPLE_COMPARE = 1 << 2,
};

struct sample_request {
    const struct surface *surface;
    const struct sampler *sampler;
    unsigned flags, gather_channel;
    int4 wanted;
    float4 parameters[SAMPLE_PARAMETERS]; /* the bits of integers, where the message has those */
};

typedef void sample_fn(const struct sample_request *request, float4 rgba[4]);

/* filter.c: these take a sampler. */
sample_fn sample_filtered, sample_gather, sample_lod;
/* fetch.c: these do not. */
sample_fn sample_load, sample_load_mcs, sample_load_compressed, sample_load_plane, sample_size, sample_count;

/* The texels of a compressed surface at x and y from the block at `origin_x` and `origin_y`. */
void sample_blocks(const struct surface *surface, int4 origin_x, int4 origin_y, int4 x, int4 y, int4 wanted,
                   float4 rgba[4]);
