/* The table of operations, and what each computes. */
#include "compiler/ir/ops.h"

#include <math.h>

#define EFFECTS (IR_WRITES(IR_ALL_SPACES) | IR_IS_BARRIER)
#define IMPURITIES (EFFECTS | IR_READS(IR_ALL_SPACES) | IR_IS_CONTROL | IR_IS_PINNED)
#define DERIVED(row) ((EFFECTS & (row) ? IR_HAS_EFFECT : 0) | (IMPURITIES & (row) ? 0 : IR_IS_PURE))
#define SPACES(row, unit) ((row) / (unit)&IR_ALL_SPACES)

const struct ir_op_info ir_ops[IR_OP_COUNT] = {
#define X(name, text, sources, source_type, result_type, row) \
    { text,                                                   \
      sources,                                                \
      IR_TYPE_##source_type,                                  \
      IR_TYPE_##result_type,                                  \
      SPACES(row, IR_READS(1)),                               \
      SPACES(row, IR_WRITES(1)),                              \
      (uint32_t)(row) | DERIVED(row) },
    IR_OPS(X)
#undef X
};

static uint32_t
boolean(bool value)
{
    return value ? ~0u : 0;
}

static uint32_t
float_to_half(float value)
{
    uint32_t sign = float_bits(value) >> 16 & 0x8000, magnitude = float_bits(value) & 0x7fffffff;

    if (isnan(value))
        return sign | 0x7e00;
    if (fabsf(value) >= 65520.0f)
        return sign | 0x7c00;
    if (fabsf(value) < 0x1p-14f)
        return sign | (uint32_t)rintf(fabsf(value) * 0x1p24f);
    return sign | (magnitude - (112u << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
}

static uint32_t
half_to_float(uint32_t half)
{
    uint32_t sign = (half & 0x8000) << 16, magnitude = half & 0x7fff;

    if (magnitude < 0x400)
        return sign | float_bits((float)magnitude * 0x1p-24f);
    return sign | ((magnitude << 13) + ((magnitude >= 0x7c00 ? 224u : 112u) << 23));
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
    case IR_FPOW: return powf(x, y);
    case IR_FADD: return x + y;
    case IR_FMUL: return x * y;
    case IR_FMIN: return x < y || isnan(y) ? x : y;
    case IR_FMAX: return x >= y || isnan(y) ? x : y;
    case IR_FMAD: return x * y + z;
    case IR_FLRP: return x * (1 - z) + y * z;
    default: assert(!"not arithmetic"); return 0;
    }
}

uint32_t
ir_fold(enum ir_op op, uint32_t a, uint32_t b, uint32_t c)
{
    float x = bits_float(a), y = bits_float(b);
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
    case IR_HALF2F: return half_to_float(a);
    default: return float_bits(fold_float(op, x, y, bits_float(c)));
    }
}

uint32_t
ir_fold_reduction(enum ir_op op, unsigned width, const uint32_t *a, const uint32_t *b)
{
    uint32_t result = op == IR_FDOT ? ir_fold(IR_FMUL, a[0], b[0], 0) : a[0];

    for (unsigned i = 1; i < width; i++)
        result = op == IR_FDOT ? ir_fold(IR_FMAD, a[i], b[i], result) : op == IR_ALL ? result & a[i] : result | a[i];
    return result;
}
