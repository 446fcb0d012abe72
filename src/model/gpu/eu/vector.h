/* Planned instructions on host vectors. One template is inlined for each kind.
 *
 * Float multiply-adds round twice. The manual leaves that open [IVB 4.3 §2.3.1.2], and it keeps results equal on every
 * host.
 */
#pragma once

#include "model/gpu/eu/thread.h"

#define BROADCAST(vector, lane) ((float4)_mm_shuffle_epi32((__m128i)(vector), (lane)*0x55))

static ALWAYS_INLINE int4
shuffle_bytes(int4 value, int4 control)
{
    return (int4)_mm_shuffle_epi8((__m128i)value, (__m128i)control);
}

static ALWAYS_INLINE int4
fetch(const struct eu_thread *thread, const struct eu_source *src, unsigned quad, bool adjusts)
{
    int4 value = (shuffle_bytes(load4(thread->bytes + src->at[quad]), src->shuffle) & src->keep) ^ src->flip;

    if (adjusts && unlikely(src->adjust)) {
        value = (quad & 1 ? value ^ src->odd_flip : value) >> src->sign_shift;
        if (src->abs)
            value = (int4)_mm_abs_epi32((__m128i)value);
        if (src->negate)
            value = (int4)(-(uint4)value);
    }
    return value;
}

#define CONDITION_HOLDS(condition, a, b)       \
    ((condition) == ISA_COND_Z    ? (a) == (b) \
     : (condition) == ISA_COND_NZ ? (a) != (b) \
     : (condition) == ISA_COND_G  ? (a) > (b)  \
     : (condition) == ISA_COND_GE ? (a) >= (b) \
     : (condition) == ISA_COND_L  ? (a) < (b)  \
                                  : (a) <= (b))

static ALWAYS_INLINE int4
compare_floats(unsigned condition, float4 a, float4 b)
{
    return CONDITION_HOLDS(condition, a, b);
}

static ALWAYS_INLINE int4
compare_integers(unsigned condition, int4 a, int4 b, bool is_unsigned)
{
    int4 bias = splat_int(is_unsigned ? INT32_MIN : 0);

    a ^= bias;
    b ^= bias;
    return CONDITION_HOLDS(condition, a, b);
}

static ALWAYS_INLINE int4
is_nan(float4 value)
{
    return (int4)_mm_cmpunord_ps(value, value);
}

static ALWAYS_INLINE float4
float_result(enum eu_kind kind, const struct eu_thread *thread, const struct eu_op *op, float4 a, float4 b, float4 c)
{
    float4 product = a * b;

    switch (kind) {
    case EU_MIN: return select4((a < b) | is_nan(b), a, b);
    case EU_MAX: return select4((a >= b) | is_nan(b), a, b);
    case EU_CMP: return (float4)compare_floats(op->condition, a, b);
    case EU_ADD: return a + b;
    case EU_MUL: return product;
    case EU_MAD: return a + b * c;
    case EU_LRP: return product + (1.0f - a) * c;
    case EU_PLN: return BROADCAST(a, 0) * b + BROADCAST(a, 1) * c + BROADCAST(a, 3);
    case EU_DP2: return BROADCAST(product, 0) + BROADCAST(product, 1);
    case EU_DP3: return BROADCAST(product, 0) + BROADCAST(product, 1) + BROADCAST(product, 2);
    case EU_DP4: return BROADCAST(product, 0) + BROADCAST(product, 1) + BROADCAST(product, 2) + BROADCAST(product, 3);
    case EU_DPH: return BROADCAST(product, 0) + BROADCAST(product, 1) + BROADCAST(product, 2) + BROADCAST(b, 3);
    case EU_FRC: return a - floor4(a);
    case EU_RNDD: return floor4(a);
    case EU_RNDU: return _mm_ceil_ps(a);
    case EU_RNDE: return _mm_round_ps(a, _MM_FROUND_TO_NEAREST_INT);
    case EU_RNDZ: return _mm_round_ps(a, _MM_FROUND_TO_ZERO);
    case EU_MATH: return eu_math(op->inst.math, a, b, thread->alternate_floats);
    default: return a;
    }
}

static ALWAYS_INLINE int4
integer_result(enum eu_kind kind, const struct eu_op *op, int4 a, int4 b)
{
    switch (kind) {
    case EU_IMINMAX: return select_int(compare_integers(op->condition, a, b, op->is_unsigned), a, b);
    case EU_ICMP: return compare_integers(op->condition, a, b, op->is_unsigned);
    case EU_IADD: return (int4)((uint4)a + (uint4)b);
    case EU_IMUL: return (int4)((uint4)a * (uint4)b);
    case EU_NOT: return ~a;
    case EU_AND: return a & b;
    case EU_OR: return a | b;
    case EU_XOR: return a ^ b;
    case EU_SHL: return (int4)((uint4)a << ((uint4)b & 31));
    case EU_SHR: return (int4)((uint4)a >> ((uint4)b & 31));
    case EU_ASR: return a >> (b & 31);
    default: return a;
    }
}

/* Floats become integers with saturation, and NaN becomes 0 [IVB 4.3 §2.4.1]. */
static inline int4
convert(enum eu_conversion conversion, int4 value)
{
    float4 real = (float4)value;

    switch (conversion) {
    case EU_INT_TO_FLOAT: return (int4)to_float(value);
    case EU_NEGATED_INT_TO_FLOAT: return (int4)(0.0f - to_float((int4)(-(uint4)value))); /* exact for INT32_MIN */
    case EU_UINT_TO_FLOAT: return (int4)(to_float((int4)((uint4)value >> 16)) * 65536.0f + to_float(value & 0xffff));
    case EU_FLOAT_TO_INT: return (truncate4(real) ^ (real >= 0x1p31f)) & ~is_nan(real);
    case EU_FLOAT_TO_UINT:
        real = max4(real, splat(0));
        return select_int(real >= 0x1p31f, truncate4(real - 0x1p31f) | INT32_MIN, truncate4(real)) | (real >= 0x1p32f);
    default: return value;
    }
}

/* Converts and saturates a result; returns its four flag bits. */
static ALWAYS_INLINE unsigned
finish(enum eu_kind kind, const struct eu_op *op, int4 *result)
{
    if (kind == EU_CMP || kind == EU_ICMP)
        return bits_of(*result);
    if (op->conversion)
        *result = convert(op->conversion, *result);
    if (op->saturate)
        *result = (int4)clamp4((float4)*result, 0, 1);
    if (!op->sets_flag)
        return 0;
    return bits_of(op->float_result ? compare_floats(op->condition, (float4)*result, splat(0))
                                    : compare_integers(op->condition, *result, splat_int(0), op->unsigned_result));
}

static ALWAYS_INLINE int4
quad_result(enum eu_kind kind, unsigned sources, bool integer, const struct eu_thread *thread, const struct eu_op *op,
            unsigned quad, uint32_t predicate, bool plain)
{
    int4 a = fetch(thread, &op->src[0], quad, integer && !plain);
    int4 b = sources > 1 ? fetch(thread, &op->src[1], quad, integer && !plain) : a;
    int4 c = sources > 2 ? fetch(thread, &op->src[2], quad, integer && !plain) : a;

    if (kind == EU_SEL || kind == EU_ISEL)
        return select_int(lanes_of(predicate >> 4 * quad), a, b);
    if (integer)
        return integer_result(kind, op, a, b);
    return (int4)float_result(kind, thread, op, (float4)a, (float4)b, (float4)c);
}

static ALWAYS_INLINE void
store_some(struct eu_thread *thread, const struct eu_op *op, unsigned quad, int4 result, uint32_t enables)
{
    uint8_t *to = thread->bytes + op->dst_at[quad];

    if (likely(op->writes_dwords)) {
        eu_store_lanes(to, result, enables >> 4 * quad);
        return;
    }

    __m128i mask = (__m128i)shuffle_bytes(lanes_of(enables >> 4 * quad), op->dst_shuffle);

    store4(to, (int4)_mm_blendv_epi8((__m128i)load4(to), (__m128i)shuffle_bytes(result, op->dst_shuffle), mask));
}

/* Eight lanes at a time, as the EU does it: the second half sees what the first wrote (E3). */
static ALWAYS_INLINE void
eu_run_vector(enum eu_kind kind, unsigned sources, bool integer, struct eu_thread *thread, const struct eu_op *op,
              uint32_t enables, uint32_t predicate)
{
    uint32_t flags = 0;
    unsigned quad = 0;

    do {
        int4 low = quad_result(kind, sources, integer, thread, op, quad, predicate, false);
        int4 high = quad_result(kind, sources, integer, thread, op, quad + 1, predicate, false);

        if (op->finish)
            flags |= (finish(kind, op, &low) | finish(kind, op, &high) << 4) << 4 * quad;
        store_some(thread, op, quad, low, enables);
        store_some(thread, op, quad + 1, high, enables);
        quad += 2;
    } while (quad < op->quads);

    if (op->sets_flag)
        eu_write_flag(thread, &op->inst, flags, enables);
}

/* The same for the commonest case, when the enables are op->plain. */
static ALWAYS_INLINE void
eu_run_plain(enum eu_kind kind, unsigned sources, bool integer, struct eu_thread *thread, const struct eu_op *op,
             uint32_t predicate)
{
#pragma GCC unroll 2
    for (unsigned quad = 0; quad < 4; quad += 2) {
        int4 low = quad_result(kind, sources, integer, thread, op, quad, predicate, true);
        int4 high = quad_result(kind, sources, integer, thread, op, quad + 1, predicate, true);
        uint8_t *to_low = thread->bytes + op->dst_at[quad], *to_high = thread->bytes + op->dst_at[quad + 1];
        bool last = op->quads == 2;

        if (op->partial) {
            low = select_int(op->dst_lanes, low, load4(to_low));
            high = select_int(op->dst_lanes, high, load4(to_high));
        }
        store4(to_low, low);
        store4(to_high, high);
        if (last)
            break;
    }
}
