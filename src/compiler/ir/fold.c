/* What each arithmetic operation computes. */
#include <math.h>

#include "compiler/ir/ops.h"
#include "util/format/scalar.h"

static uint32_t
boolean(bool value)
{
    return value ? ~0u : 0;
}

/* Float arithmetic takes and gives no denormals [IVB 4.3 §2.3.1.2]. */
static float
flushed(float value)
{
    return float_bits(value) & 0x7f800000 ? value : copysignf(0, value);
}

static uint32_t
extract_bits(uint32_t value, unsigned offset, unsigned width, bool is_signed)
{
    if (!width)
        return 0;
    width = MIN(width, 32 - offset);
    value <<= 32 - width - offset;
    return is_signed ? (uint32_t)((int32_t)value >> (32 - width)) : value >> (32 - width);
}

static uint32_t
reverse_bits(uint32_t value)
{
    value = (value & 0x55555555) << 1 | (value >> 1 & 0x55555555);
    value = (value & 0x33333333) << 2 | (value >> 2 & 0x33333333);
    return __builtin_bswap32((value & 0x0f0f0f0f) << 4 | (value >> 4 & 0x0f0f0f0f));
}

static float
fold_float(enum ir_op op, float x, float y, float z)
{
    switch (op) {
    case IR_FSAT: return CLAMP(x, 0.0f, 1.0f);
    case IR_FSIGN: return x == 0 ? x : copysignf(1, x);
    case IR_FFLOOR: return floorf(x);
    case IR_FTRUNC: return truncf(x);
    case IR_FROUND: return rintf(x);
    case IR_FFRACT: return x - floorf(x);
    case IR_FRCP: return 1 / x;
    case IR_FRSQ: return 1 / sqrtf(x);
    case IR_FSQRT: return sqrtf(x);
    case IR_FEXP2: return exp2f(x);
    case IR_FLOG2: return log2f(x);
    case IR_FSIN: return sinf(x);
    case IR_FCOS: return cosf(x);
    case IR_FPOW: return x < 0 ? NAN : (float)pow(fabs((double)x), y);
    case IR_FADD: return x + y;
    case IR_FMUL: return x * y;
    case IR_FMIN: return x < y || isnan(y) ? x : y;
    case IR_FMAX: return x >= y || isnan(y) ? x : y;
    case IR_FMAD: return flushed(x * y) + z;
    case IR_FLRP: return flushed(x * (1 - z)) + flushed(y * z);
    default: assert(!"not arithmetic"); return 0;
    }
}

uint32_t
ir_fold(enum ir_op op, uint32_t a, uint32_t b, uint32_t c)
{
    float x = flushed(bits_float(a)), y = flushed(bits_float(b));
    int32_t i = (int32_t)a, j = (int32_t)b;

    switch (op) {
    case IR_MOV: return a;
    case IR_SELECT: return a ? b : c;
    case IR_FNEG: return a ^ 0x80000000;
    case IR_FABS: return a & 0x7fffffff;
    case IR_FLT: return boolean(x < y);
    case IR_FGE: return boolean(x >= y);
    case IR_FEQ: return boolean(x == y);
    case IR_FNE: return boolean(x != y);
    case IR_INEG: return -a;
    case IR_IABS: return i < 0 ? -a : a;
    case IR_IADD: return a + b;
    case IR_IMUL: return a * b;
    case IR_IMUL16: return a * (b & 0xffff);
    case IR_IMULH: return (uint64_t)((int64_t)i * j) >> 32;
    case IR_UMULH: return (uint64_t)a * b >> 32;
    case IR_IDIV: return !j ? (i < 0 ? 0x80000000 : 0x7fffffff) : (uint32_t)((int64_t)i / j);
    case IR_IREM: return !j ? (i < 0 ? 0x80000000 : 0x7fffffff) : (uint32_t)((int64_t)i % j);
    case IR_UDIV: return b ? a / b : ~0u;
    case IR_UREM: return b ? a % b : ~0u;
    case IR_IMIN: return i < j ? a : b;
    case IR_IMAX: return i > j ? a : b;
    case IR_UMIN: return MIN(a, b);
    case IR_UMAX: return MAX(a, b);
    case IR_ILT: return boolean(i < j);
    case IR_IGE: return boolean(i >= j);
    case IR_ULT: return boolean(a < b);
    case IR_UGE: return boolean(a >= b);
    case IR_IEQ: return boolean(a == b);
    case IR_INE: return boolean(a != b);
    case IR_NOT: return ~a;
    case IR_AND: return a & b;
    case IR_OR: return a | b;
    case IR_XOR: return a ^ b;
    case IR_SHL: return a << (b & 31);
    case IR_ISHR: return (uint32_t)(i >> (b & 31));
    case IR_USHR: return a >> (b & 31);
    case IR_UBFE: return extract_bits(a, b & 31, c & 31, false);
    case IR_IBFE: return extract_bits(a, b & 31, c & 31, true);
    case IR_BFREV: return reverse_bits(a);
    case IR_BITCOUNT: return count_bits(a);
    case IR_FBL: return a ? (uint32_t)__builtin_ctz(a) : ~0u;
    case IR_FBH: return a ? (uint32_t)__builtin_clz(a) : ~0u;
    case IR_F2I: return isnan(x) ? 0 : x >= 0x1p31f ? INT32_MAX : (uint32_t)(int32_t)MAX(x, -0x1p31f);
    case IR_F2U: return x >= 0x1p32f ? UINT32_MAX : x > 0 ? (uint32_t)x : 0;
    case IR_I2F: return float_bits((float)i);
    case IR_U2F: return float_bits((float)a);
    case IR_B2F: return a & float_bits(1);
    case IR_F2HALF: return float_to_half(x);
    case IR_HALF2F: return float_bits(half_to_float(a));
    default: return float_bits(flushed(fold_float(op, x, y, flushed(bits_float(c)))));
    }
}

uint32_t
ir_fold_constant(enum ir_op op, uint32_t a, uint32_t b, uint32_t c)
{
    return op == IR_FPOW ? float_bits(flushed(powf(bits_float(a), bits_float(b)))) : ir_fold(op, a, b, c);
}

uint32_t
ir_fold_reduction(enum ir_op op, unsigned width, const uint32_t *a, const uint32_t *b)
{
    uint32_t result = op == IR_FDOT ? ir_fold(IR_FMUL, a[0], b[0], 0) : a[0];

    for (unsigned i = 1; i < width; i++)
        result = op == IR_FDOT ? ir_fold(IR_FMAD, a[i], b[i], result) : op == IR_ALL ? result & a[i] : result | a[i];
    return result;
}
