/* The extended math unit's float functions [IVB 4.3 §6.41], at the host's precision, which is better than the chip's.
 */
#include <float.h>
#include <math.h>

#include "model/gpu/eu/thread.h"

/* Lanes often agree, as when an operand is a scalar or a swizzle repeats it. */
static ALWAYS_INLINE float4
each(float (*function)(float), float4 a)
{
    if (bits_of(a == splat(a[0])) == 0xf && a[0] != 0)
        return splat(function(a[0]));
    return (float4){ function(a[0]), function(a[1]), function(a[2]), function(a[3]) };
}

/* The unit computes exp2(y * log2(x)), so a negative base has no power. */
static float
power(float x, float y)
{
    return x < 0 ? NAN : powf(fabsf(x), y);
}

static ALWAYS_INLINE float4
evaluate(enum isa_math function, float4 a, float4 b)
{
    switch (function) {
    case ISA_MATH_INV: return 1.0f / a;
    case ISA_MATH_LOG: return each(log2f, a);
    case ISA_MATH_EXP: return each(exp2f, a);
    case ISA_MATH_SQRT: return _mm_sqrt_ps(a);
    case ISA_MATH_RSQ: return 1.0f / _mm_sqrt_ps(a);
    case ISA_MATH_SIN: return each(sinf, a);
    case ISA_MATH_COS: return each(cosf, a);
    case ISA_MATH_FDIV: return a * (1.0f / b);
    case ISA_MATH_POW: return (float4){ power(a[0], b[0]), power(a[1], b[1]), power(a[2], b[2]), power(a[3], b[3]) };
    default: return (float4)splat_int(GPU_POISON);
    }
}

float4
eu_math(enum isa_math function, float4 a, float4 b, bool alternate)
{
    const unsigned of_magnitude = BIT(ISA_MATH_LOG) | BIT(ISA_MATH_SQRT) | BIT(ISA_MATH_RSQ) | BIT(ISA_MATH_POW);

    /* The alternative mode has no infinity or NaN [IVB 4.3 §2.3.2]. */
    if (unlikely(alternate) && of_magnitude & BIT(function))
        a = abs4(a);
    float4 result = evaluate(function, a, b);
    return unlikely(alternate) ? clamp4(result, -FLT_MAX, FLT_MAX) : result;
}
