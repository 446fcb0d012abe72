/* Depth values as the tests see them: floats, or whole numbers. */
#pragma once

#include "model/gpu/pixel/backend.h"

static ALWAYS_INLINE float4
depth_quantize(float4 depth, enum hw_depth_format format)
{
    if (format == HW_DEPTH_32F)
        return depth;

    __m128d most = _mm_set1_pd(format == HW_DEPTH_16 ? 0xffff : 0xffffff);
    depth = clamp4(depth, 0, 1);
    __m128i low = _mm_cvtpd_epi32(_mm_mul_pd(_mm_cvtps_pd(depth), most));
    __m128i high = _mm_cvtpd_epi32(_mm_mul_pd(_mm_cvtps_pd(_mm_movehl_ps(depth, depth)), most));
    return to_float((int4)_mm_unpacklo_epi64(low, high));
}

static ALWAYS_INLINE float4
depth_from_stored(int4 stored, enum hw_depth_format format)
{
    return format == HW_DEPTH_32F ? (float4)stored : to_float(stored & 0xffffff);
}

/* The lanes of a quad that lie in the buffer. */
static ALWAYS_INLINE unsigned
depth_lanes_inside(const struct depth_buffers *buffers, const struct pixel_quad *quad)
{
    return bits_of((QUAD_X + quad->x < (int)buffers->width) & (QUAD_Y + quad->y < (int)buffers->height));
}

/* What HiZ can tell of a quad's depth test without the depth buffer. */
enum hiz_verdict { HIZ_UNSURE, HIZ_DECIDES, HIZ_REJECTS };

/* depth_traffic.c: the first comes before a quad's test, and the second after it. */
enum hiz_verdict hiz_judge(struct pixel_backend *backend, const struct pixel_quad *quad, uint32_t coverage, bool early);
void depth_count_traffic(struct pixel_backend *backend, const struct stencil_face *face, const struct pixel_quad *quad,
                         uint32_t coverage, uint32_t passed, enum hiz_verdict verdict, bool commit);
