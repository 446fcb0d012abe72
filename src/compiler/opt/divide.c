/* Divides an integer by a constant with a product and a shift, in place of the math unit.
 *
 *     before:   x / 10u                      (x & 255u) / 10u
 *     after:    umulh(x, 0xcccccccd) >> 3    (x & 255u) * 205u >> 11
 *
 * The factor is 2^shift / divisor, rounded up. The quotient is exact while the rounding's excess, times the dividend,
 * stays below 2^shift (Granlund and Montgomery, "Division by invariant integers using multiplication", 1994).
 */
#include "compiler/opt/internal.h"

struct reciprocal {
    uint64_t factor; /* 33 bits at most */
    unsigned shift;
};

static struct reciprocal
find_reciprocal(uint32_t divisor, uint32_t largest_dividend, unsigned least_shift)
{
    for (unsigned shift = least_shift;; shift++) {
        uint64_t power = (uint64_t)1 << shift, factor = (power + divisor - 1) / divisor;

        if ((factor * divisor - power) * largest_dividend < power)
            return (struct reciprocal){ factor, shift };
    }
}

static ir_value
with(struct ir_builder *b, enum ir_op op, ir_value value, uint32_t constant)
{
    return ir_alu2(b, op, value, ir_splat(ir_uint(b, constant), 0, ir_width(value)));
}

static ir_value
unsigned_quotient(struct ir_builder *b, ir_value x, uint32_t divisor, uint32_t largest)
{
    struct reciprocal r = find_reciprocal(divisor, largest, 0);

    if (r.shift < 32 && r.factor * largest <= UINT32_MAX)
        return with(b, IR_USHR, with(b, IR_IMUL, x, r.factor), r.shift);
    r = find_reciprocal(divisor, largest, 32);

    ir_value high = with(b, IR_UMULH, x, r.factor);

    if (r.factor <= UINT32_MAX)
        return with(b, IR_USHR, high, r.shift - 32);

    /* The factor's top bit adds x. This halves the sum without overflow. */
    ir_value mean = ir_alu2(b, IR_IADD, with(b, IR_USHR, ir_isub(b, x, high), 1), high);

    return with(b, IR_USHR, mean, r.shift - 33);
}

/* A shift rounds down, so a negative quotient is corrected towards zero. */
static ir_value
signed_quotient(struct ir_builder *b, ir_value x, uint32_t divisor)
{
    if (is_power_of_two(divisor)) {
        ir_value bias = with(b, IR_AND, with(b, IR_ISHR, x, 31), divisor - 1);

        return with(b, IR_ISHR, ir_alu2(b, IR_IADD, x, bias), log2_floor(divisor));
    }

    struct reciprocal r = find_reciprocal(divisor, BIT(31), 32);
    ir_value high = with(b, IR_IMULH, x, r.factor);

    if (r.factor > INT32_MAX)
        high = ir_alu2(b, IR_IADD, high, x); /* the factor was read as negative */
    return ir_alu2(b, IR_IADD, with(b, IR_ISHR, high, r.shift - 32), with(b, IR_USHR, x, 31));
}

/* UINT32_MAX if a lane may have its top bit set. */
static uint32_t
largest_of(struct ir_builder *b, ir_value x)
{
    uint32_t largest = 0;

    for (unsigned lane = 0; lane < ir_width(x); lane++) {
        struct ir_range range = opt_range(b, x, lane, IR_TYPE_INT);

        largest = MAX(largest, range.low < 0 ? UINT32_MAX : (uint32_t)range.high);
    }
    return largest;
}

ir_value
opt_divide(struct ir_builder *b, enum ir_op op, const ir_value *sources)
{
    ir_value x = sources[0];
    uint32_t bits[4];

    if (opt_from_uniforms(&b->shader, x) || !ir_as_const(b, sources[1], bits))
        return IR_NONE;
    for (unsigned lane = 1; lane < ir_width(x); lane++) {
        if (bits[lane] != bits[0])
            return IR_NONE;
    }

    bool is_signed = op == IR_IDIV || op == IR_IREM, negative = is_signed && bits[0] > INT32_MAX;
    uint32_t divisor = negative ? -bits[0] : bits[0], largest = largest_of(b, x);

    if (divisor < 2 || divisor > INT32_MAX)
        return IR_NONE;
    if (op == IR_IREM && largest <= INT32_MAX && is_power_of_two(divisor))
        return with(b, IR_AND, x, divisor - 1);

    ir_value quotient =
        is_signed && largest > INT32_MAX ? signed_quotient(b, x, divisor) : unsigned_quotient(b, x, divisor, largest);

    if (op == IR_IREM || op == IR_UREM)
        return ir_isub(b, x, with(b, IR_IMUL, quotient, divisor));
    return negative ? ir_alu1(b, IR_INEG, quotient) : quotient;
}
