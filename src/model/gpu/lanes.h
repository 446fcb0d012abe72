/* Four lanes of the GPU in one host vector: a subspan, or a vertex's vec4. Needs SSE4.2, which is older than the chip.
 */
#pragma once

#include <smmintrin.h>

#include "hw/packet_values.h"
#include "util/macros.h"

typedef float float4 __attribute__((vector_size(16)));
typedef int32_t int4 __attribute__((vector_size(16))); /* a comparison gives one, of 0 and -1 */
typedef uint32_t uint4 __attribute__((vector_size(16)));

static ALWAYS_INLINE float4
splat(float value)
{
    return (float4){ value, value, value, value };
}

static ALWAYS_INLINE int4
splat_int(int32_t value)
{
    return (int4){ value, value, value, value };
}

static ALWAYS_INLINE int4
load4(const void *from)
{
    return (int4)_mm_loadu_si128(from);
}

static ALWAYS_INLINE void
store4(void *to, int4 value)
{
    _mm_storeu_si128(to, (__m128i)value);
}

/* From the low four bits to a mask of lanes, and back. */
static ALWAYS_INLINE int4
lanes_of(unsigned bits)
{
    const int4 each = { 1, 2, 4, 8 };
    return (splat_int(bits) & each) == each;
}

static ALWAYS_INLINE unsigned
bits_of(int4 mask)
{
    return _mm_movemask_ps((__m128)mask);
}

static ALWAYS_INLINE float4
select4(int4 mask, float4 yes, float4 no)
{
    return _mm_blendv_ps(no, yes, (__m128)mask);
}

static ALWAYS_INLINE int4
select_int(int4 mask, int4 yes, int4 no)
{
    return (int4)select4(mask, (float4)yes, (float4)no);
}

/* These give `b` if either is NaN. */
static ALWAYS_INLINE float4
min4(float4 a, float4 b)
{
    return _mm_min_ps(a, b);
}

static ALWAYS_INLINE float4
max4(float4 a, float4 b)
{
    return _mm_max_ps(a, b);
}

/* NaN gives `low`. */
static ALWAYS_INLINE float4
clamp4(float4 value, float low, float high)
{
    return min4(max4(value, splat(low)), splat(high));
}

static ALWAYS_INLINE int4
min_int(int4 a, int4 b)
{
    return (int4)_mm_min_epi32((__m128i)a, (__m128i)b);
}

static ALWAYS_INLINE int4
max_int(int4 a, int4 b)
{
    return (int4)_mm_max_epi32((__m128i)a, (__m128i)b);
}

static ALWAYS_INLINE float4
abs4(float4 value)
{
    return (float4)((int4)value & INT32_MAX);
}

static ALWAYS_INLINE float4
floor4(float4 value)
{
    return _mm_floor_ps(value);
}

static ALWAYS_INLINE float4
to_float(int4 value)
{
    return _mm_cvtepi32_ps((__m128i)value);
}

/* Both give INT32_MIN for what does not fit. */
static ALWAYS_INLINE int4
truncate4(float4 value)
{
    return (int4)_mm_cvttps_epi32(value);
}

static ALWAYS_INLINE int4
round4(float4 value)
{
    return (int4)_mm_cvtps_epi32(value);
}

/* Between four pixels of RGBA and four planes. */
static ALWAYS_INLINE void
transpose4(float4 rows[4])
{
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
}

static ALWAYS_INLINE int4
compare4(enum hw_compare function, float4 a, float4 b)
{
    switch (function) {
    case HW_ALWAYS: return splat_int(-1);
    case HW_LESS: return a < b;
    case HW_EQUAL: return a == b;
    case HW_LEQUAL: return a <= b;
    case HW_GREATER: return a > b;
    case HW_NOTEQUAL: return a != b;
    case HW_GEQUAL: return a >= b;
    default: return splat_int(0);
    }
}
