/* The builder's doubles, and the functions of them that Gen7 lacks. */
#include "compiler/ir/double.h"

#include "compiler/ir/build_state.h"
#include "util/double_bits.h"

enum { EXPONENT_SHIFT = 20, EXPONENT_BITS = 11, BIAS = 1023, LAST_EXPONENT = 2047, FRACTION_BITS = 52 };

#define SIGN BIT(31)
#define UINT(value) ir_uint(b, value)
#define OP(op, x, y) ir_alu2(b, IR_##op, x, y)
#define SELECT(condition, yes, no) ir_alu3(b, IR_SELECT, condition, yes, no)
#define DOUBLE(op, x, y) ir_double_op(b, IR_##op, x, y, IR_NONE)
#define MAD(x, y, z) ir_double_op(b, IR_DMAD, x, y, z)

ir_value
ir_double(struct ir_builder *b, double value)
{
    uint32_t words[2];

    double_words(value, words);
    return ir_const(b, 2, words);
}

static bool
is_literal(const struct ir_builder *b, ir_value value, double literal)
{
    uint32_t words[4];

    return ir_as_const(b, value, words) && double_bits(words_double(words)) == double_bits(literal);
}

ir_value
ir_double_op(struct ir_builder *b, enum ir_op op, ir_value x, ir_value y, ir_value z)
{
    struct ir_instr instr = { .op = op, .width = ir_type_words(ir_ops[op].result_type), .src = { x, y, z } };
    uint32_t in[3][4] = { 0 }, out[4];
    bool constant = ir_pass_on(b, IR_PASS_FOLD);

    for (unsigned s = 0; s < ir_ops[op].sources; s++) {
        assert(ir_width(instr.src[s]) == ir_type_words(ir_ops[op].source_type));
        instr.src[s] = ir_resolve(b, instr.src[s]);
        constant &= ir_as_const(b, instr.src[s], in[s]);
    }
    if (constant) {
        ir_fold_double(op, in[0], in[1], in[2], out);
        return ir_const(b, instr.width, out);
    }
    if (op == IR_DMUL && ir_pass_on(b, IR_PASS_ALGEBRA) && (is_literal(b, x, 1) || is_literal(b, y, 1)))
        return instr.src[is_literal(b, x, 1)];
    if (ir_op_has(op, IR_COMMUTES) && instr.src[0] > instr.src[1])
        SWAP(instr.src[0], instr.src[1]);
    return ir_emit(b, &instr);
}

static ir_value
high_word(ir_value x)
{
    return ir_lane(x, 1);
}

static ir_value
from_words(struct ir_builder *b, ir_value low, ir_value high)
{
    return ir_vec(b, (ir_value[]){ low, high }, 2);
}

static ir_value
with_high_word(struct ir_builder *b, ir_value x, ir_value high)
{
    return from_words(b, ir_lane(x, 0), high);
}

/* The back end makes source modifiers of this and the next. */
static ir_value
negated(struct ir_builder *b, ir_value x)
{
    return with_high_word(b, x, OP(XOR, high_word(x), UINT(SIGN)));
}

static ir_value
magnitude(struct ir_builder *b, ir_value x)
{
    return with_high_word(b, x, OP(AND, high_word(x), UINT(~SIGN)));
}

static ir_value
sign_bit(struct ir_builder *b, ir_value x)
{
    return OP(AND, high_word(x), UINT(SIGN));
}

static ir_value
biased_exponent(struct ir_builder *b, ir_value x)
{
    return ir_alu3(b, IR_UBFE, high_word(x), UINT(EXPONENT_SHIFT), UINT(EXPONENT_BITS));
}

static ir_value
with_exponent(struct ir_builder *b, ir_value x, ir_value biased)
{
    ir_value rest = OP(AND, high_word(x), UINT(SIGN | BIT_MASK(EXPONENT_SHIFT)));

    return with_high_word(b, x, OP(OR, rest, OP(SHL, biased, UINT(EXPONENT_SHIFT))));
}

/* The exponent is from -1023, which gives zero, to 1023. */
static ir_value
times_power_of_two(struct ir_builder *b, ir_value x, ir_value exponent)
{
    return DOUBLE(DMUL, x, from_words(b, UINT(0), OP(SHL, OP(IADD, exponent, UINT(BIAS)), UINT(EXPONENT_SHIFT))));
}

static ir_value
in_single_precision(struct ir_builder *b, enum ir_op float_op, ir_value x)
{
    return DOUBLE(F2D, ir_alu1(b, float_op, DOUBLE(D2F, x, IR_NONE)), IR_NONE);
}

/* The math unit already has the right answer for zeros, infinities and NaNs. */
static ir_value
unless_special(struct ir_builder *b, enum ir_op float_op, ir_value x, ir_value result)
{
    ir_value is_normal = OP(ULT, OP(IADD, biased_exponent(b, x), UINT(-1)), UINT(LAST_EXPONENT - 1));

    return SELECT(is_normal, result, in_single_precision(b, float_op, x));
}

/* The math unit gives 22 bits for an operand from 1 to 2, and each of Newton's steps doubles them. */
static ir_value
reciprocal(struct ir_builder *b, ir_value x)
{
    ir_value mantissa = with_exponent(b, x, UINT(BIAS)), r = in_single_precision(b, IR_FRCP, mantissa);

    for (unsigned step = 0; step < 2; step++)
        r = MAD(r, MAD(negated(b, mantissa), r, ir_double(b, 1)), r);
    return unless_special(b, IR_FRCP, x, times_power_of_two(b, r, ir_isub(b, UINT(BIAS), biased_exponent(b, x))));
}

/* One step on the quotient itself makes it exact where it can be, so that floor(6 / 3) is 2. A remainder that is no
 * smaller than x comes of a zero, an infinity or an underflow, where the first quotient stands. */
ir_value
ir_double_divide(struct ir_builder *b, ir_value x, ir_value y)
{
    ir_value r = reciprocal(b, y), quotient = DOUBLE(DMUL, x, r), remainder = MAD(negated(b, y), quotient, x);

    return SELECT(DOUBLE(DLT, magnitude(b, remainder), magnitude(b, x)), MAD(remainder, r, quotient), quotient);
}

/* Goldschmidt's iteration on a mantissa from 1 to 4: `root` approaches its root, and `half` half the inverse of that.
 * A last step of Newton's corrects whichever is wanted. */
static ir_value
square_root(struct ir_builder *b, enum ir_op float_op, ir_value x)
{
    ir_value exponent = OP(IADD, biased_exponent(b, x), UINT(-BIAS)), halved = OP(ISHR, exponent, UINT(1));
    ir_value mantissa = with_exponent(b, x, OP(IADD, OP(AND, exponent, UINT(1)), UINT(BIAS)));
    ir_value estimate = in_single_precision(b, IR_FRSQ, mantissa), one_half = ir_double(b, 0.5), result;
    ir_value root = DOUBLE(DMUL, mantissa, estimate), half = DOUBLE(DMUL, estimate, one_half);
    ir_value error = MAD(negated(b, half), root, one_half);

    root = MAD(root, error, root);
    half = MAD(half, error, half);
    if (float_op == IR_FSQRT) {
        result = times_power_of_two(b, MAD(MAD(negated(b, root), root, mantissa), half, root), halved);
    } else {
        ir_value inverse = DOUBLE(DADD, half, half);

        error = MAD(negated(b, half), DOUBLE(DMUL, mantissa, inverse), one_half);
        result = times_power_of_two(b, MAD(inverse, error, inverse), ir_alu1(b, IR_INEG, halved));
    }
    return unless_special(b, float_op, x, result);
}

/* Clears the bits below the point. A shift's count is taken modulo 32, which suits the high word. */
static ir_value
truncated(struct ir_builder *b, ir_value x)
{
    ir_value below = OP(IMAX, ir_isub(b, UINT(BIAS + FRACTION_BITS), biased_exponent(b, x)), UINT(0));
    ir_value in_low_word = OP(ILT, below, UINT(32)), shifted = OP(SHL, UINT(~0u), below);
    ir_value high_mask = SELECT(OP(ILT, below, UINT(FRACTION_BITS + 1)), shifted, UINT(SIGN));

    return OP(AND, x, from_words(b, SELECT(in_low_word, shifted, UINT(0)), SELECT(in_low_word, UINT(~0u), high_mask)));
}

static ir_value
floored(struct ir_builder *b, ir_value x)
{
    ir_value whole = truncated(b, x);

    return SELECT(DOUBLE(DLT, x, whole), DOUBLE(DADD, whole, ir_double(b, -1)), whole);
}

/* A sum with 2^52 has no bits below the point, and the adder rounds halves to even. */
static ir_value
rounded(struct ir_builder *b, ir_value x)
{
    ir_value size = magnitude(b, x), large = ir_double(b, 0x1p52);
    ir_value whole = DOUBLE(DADD, DOUBLE(DADD, size, large), negated(b, large));

    return SELECT(DOUBLE(DLT, size, large), with_high_word(b, whole, OP(OR, high_word(whole), sign_bit(b, x))), x);
}

static ir_value
sign_of(struct ir_builder *b, ir_value x)
{
    ir_value one = OP(AND, DOUBLE(DNE, x, ir_double(b, 0)), high_word(ir_double(b, 1)));

    return from_words(b, UINT(0), OP(OR, one, sign_bit(b, x)));
}

ir_value
ir_on_doubles(struct ir_builder *b, enum ir_op float_op, ir_value x, ir_value y, ir_value z)
{
    static const uint8_t native[IR_OP_COUNT] = {
        [IR_FADD] = IR_DADD, [IR_FMUL] = IR_DMUL, [IR_FMAD] = IR_DMAD, [IR_FMIN] = IR_DMIN, [IR_FMAX] = IR_DMAX,
        [IR_FLT] = IR_DLT,   [IR_FGE] = IR_DGE,   [IR_FEQ] = IR_DEQ,   [IR_FNE] = IR_DNE,   [IR_F2I] = IR_D2I,
        [IR_F2U] = IR_D2U,   [IR_I2F] = IR_I2D,   [IR_U2F] = IR_U2D,
    };

    switch (float_op) {
    case IR_FNEG: return negated(b, x);
    case IR_FABS: return magnitude(b, x);
    case IR_FSAT: return DOUBLE(DMIN, DOUBLE(DMAX, x, ir_double(b, 0)), ir_double(b, 1));
    case IR_FSIGN: return sign_of(b, x);
    case IR_FFLOOR: return floored(b, x);
    case IR_FTRUNC: return truncated(b, x);
    case IR_FROUND: return rounded(b, x);
    case IR_FFRACT: return DOUBLE(DADD, x, negated(b, floored(b, x)));
    case IR_FRCP: return reciprocal(b, x);
    case IR_FRSQ:
    case IR_FSQRT: return square_root(b, float_op, x);
    case IR_FLRP: return MAD(y, z, DOUBLE(DMUL, x, DOUBLE(DADD, ir_double(b, 1), negated(b, z))));
    case IR_B2F: return OP(AND, x, ir_double(b, 1));
    default: assert(native[float_op]); return ir_double_op(b, native[float_op], x, y, z);
    }
}

ir_value
ir_double_frexp(struct ir_builder *b, ir_value x, ir_value *exponent)
{
    ir_value biased = biased_exponent(b, x), is_zero = OP(IEQ, biased, UINT(0));

    *exponent = SELECT(is_zero, UINT(0), OP(IADD, biased, UINT(1 - BIAS)));
    return SELECT(is_zero, from_words(b, UINT(0), sign_bit(b, x)), with_exponent(b, x, UINT(BIAS - 1)));
}

/* In three steps, since the whole power may be out of range when the result is not. */
ir_value
ir_double_ldexp(struct ir_builder *b, ir_value x, ir_value exponent)
{
    ir_value clamped = OP(IMIN, OP(IMAX, exponent, UINT(-LAST_EXPONENT)), UINT(LAST_EXPONENT));
    ir_value part = OP(ISHR, OP(IMUL, clamped, UINT(21)), UINT(6)); /* about a third */

    x = times_power_of_two(b, times_power_of_two(b, x, part), part);
    return times_power_of_two(b, x, ir_isub(b, clamped, OP(SHL, part, UINT(1))));
}
