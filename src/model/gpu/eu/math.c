/* The extended math unit's float functions [IVB 4.3 §6.41].
 *
 * The manual bounds the chip's error and leaves its last bits open, so a driver must not count on their being libm's.
 * Here the true result is cut off, not rounded: that is inside every bound, and differs from libm half of the time.
 */
#include <float.h>
#include <math.h>

#include "model/gpu/eu/thread.h"
#include "util/double_bits.h"

enum { DROPPED_BITS = DBL_MANT_DIG - FLT_MANT_DIG, SHORT_OPERAND_BITS = 12 };

static double
true_result(enum isa_math function, double x, double y)
{
    switch (function) {
    case ISA_MATH_INV: return 1 / x;
    case ISA_MATH_LOG: return log2(x);
    case ISA_MATH_EXP: return exp2(x);
    case ISA_MATH_SQRT: return sqrt(x);
    case ISA_MATH_RSQ: return 1 / sqrt(x);
    case ISA_MATH_SIN: return sin(x);
    case ISA_MATH_COS: return cos(x);
    case ISA_MATH_POW: return x < 0 ? (double)NAN : pow(fabs(x), y); /* as exp2(y * log2(x)) */
    default: return bits_float(GPU_POISON);
    }
}

static double
cut_off(double value)
{
    return bits_double(double_bits(value) & UINT64_MAX << DROPPED_BITS);
}

/* Programs that run on the chip divide whole numbers by small ones and get whole numbers, so the reciprocal of an
 * operand with few significant bits is the nearest float. */
static float
evaluate(enum isa_math function, float x, float y)
{
    double result = true_result(function, x, y);
    bool is_short = !(float_bits(x) & BIT_MASK(FLT_MANT_DIG - SHORT_OPERAND_BITS));

    return (float)(function == ISA_MATH_INV && is_short ? result : cut_off(result));
}

/* Lanes often agree, as when an operand is a scalar or a swizzle repeats it. */
static float4
evaluate_lanes(enum isa_math function, float4 a, float4 b)
{
    if (function != ISA_MATH_POW && bits_of(a == splat(a[0])) == 0xf && a[0] != 0)
        return splat(evaluate(function, a[0], 0));
    return (float4){ evaluate(function, a[0], b[0]), evaluate(function, a[1], b[1]), evaluate(function, a[2], b[2]),
                     evaluate(function, a[3], b[3]) };
}

float4
eu_math(enum isa_math function, float4 a, float4 b, bool alternate)
{
    const unsigned of_magnitude = BIT(ISA_MATH_LOG) | BIT(ISA_MATH_SQRT) | BIT(ISA_MATH_RSQ) | BIT(ISA_MATH_POW);

    /* The alternative mode has no infinity or NaN [IVB 4.3 §2.3.2]. */
    if (unlikely(alternate) && of_magnitude & BIT(function))
        a = abs4(a);
    float4 result = function == ISA_MATH_FDIV ? a * evaluate_lanes(ISA_MATH_INV, b, b) : evaluate_lanes(function, a, b);
    return unlikely(alternate) ? clamp4(result, -FLT_MAX, FLT_MAX) : result;
}
