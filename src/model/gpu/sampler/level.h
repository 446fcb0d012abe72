/* Filtering within one mip level. */
#pragma once

#include "model/gpu/sampler/sampler.h"

/* Where four lanes sample. */
struct sample_point {
    float4 coordinates[3]; /* normalized, unless the sampler says otherwise; on a cube, within the face */
    int4 layer, face;      /* a cube's first layer, and its face */
    int4 linear;           /* the lanes that do not take the nearest texel */
};

void level_filter(const struct sample_request *request, const struct sample_point *point, int4 level, float4 rgba[4]);

/* The four texels that a bilinear filter would weigh: upper left, upper right, lower left, lower right. */
void level_gather(const struct sample_request *request, const struct sample_point *point, int4 level,
                  float4 texels[4][4]);

/* A weight of 0 leaves `a` exact, even beside an infinity. */
static ALWAYS_INLINE void
mix_colors(float4 result[4], const float4 a[4], const float4 b[4], float4 weight)
{
    int4 unmixed = weight == 0;
    float4 rest = 1.0f - weight;

#pragma GCC unroll 4
    for (unsigned c = 0; c < 4; c++)
        result[c] = select4(unmixed, a[c], a[c] * rest + b[c] * weight);
}
