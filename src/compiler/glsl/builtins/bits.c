/* Packing and integer functions: GLSL 4.00, sections 8.3, 8.4 and 8.8. */
#include "compiler/glsl/builtins/math.h"
#include "compiler/glsl/lower/lower.h"

/* Where each of `count` equal fields of a word starts. */
static ir_value
field_offsets(struct builtin_call *c, unsigned count)
{
    return ir_const(c->b, count, (uint32_t[4]){ 0, 32 / count, 16, 24 });
}

static ir_value
join_fields(struct builtin_call *c, ir_value fields)
{
    ir_value shifted = OP2(SHL, fields, field_offsets(c, ir_width(fields))), word = ir_lane(shifted, 0);

    for (unsigned i = 1; i < ir_width(fields); i++)
        word = OP2(OR, word, ir_lane(shifted, i));
    return word;
}

ir_value
build_pack_unorm(struct builtin_call *c)
{
    uint32_t largest = BIT_MASK(32 / ir_width(c->in[0]));
    return join_fields(c, OP1(F2U, OP1(FROUND, MUL(OP1(FSAT, c->in[0]), FLOAT(largest)))));
}

ir_value
build_pack_snorm(struct builtin_call *c)
{
    uint32_t mask = BIT_MASK(32 / ir_width(c->in[0]));
    ir_value clamped = OP2(FMIN, OP2(FMAX, c->in[0], FLOAT(-1)), FLOAT(1));

    return join_fields(c, OP2(AND, OP1(F2I, OP1(FROUND, MUL(clamped, FLOAT(mask >> 1)))), UINT(mask)));
}

ir_value
build_pack_half(struct builtin_call *c)
{
    return join_fields(c, OP1(F2HALF, c->in[0]));
}

/* In these two the op is the number of fields. */
ir_value
build_unpack_unorm(struct builtin_call *c)
{
    uint32_t largest = BIT_MASK(32 / c->op);
    ir_value fields = OP2(AND, OP2(USHR, c->in[0], field_offsets(c, c->op)), UINT(largest));

    return DIV(OP1(U2F, fields), FLOAT(largest));
}

ir_value
build_unpack_snorm(struct builtin_call *c)
{
    unsigned bits = 32 / c->op;
    ir_value fields = ir_alu3(c->b, IR_IBFE, c->in[0], field_offsets(c, c->op), UINT(bits));

    return OP2(FMAX, DIV(OP1(I2F, fields), FLOAT(BIT_MASK(bits - 1))), FLOAT(-1));
}

ir_value
build_unpack_half(struct builtin_call *c)
{
    return OP1(HALF2F, OP2(USHR, c->in[0], field_offsets(c, 2)));
}

/* Denormals count as zero. */
ir_value
build_frexp(struct builtin_call *c)
{
    ir_value x = c->in[0], exponent = OP2(AND, OP2(USHR, x, UINT(23)), UINT(0xff)),
             is_zero = OP2(IEQ, exponent, UINT(0));

    c->out[0] = SELECT(is_zero, UINT(0), OP2(IADD, exponent, UINT(-126)));
    return SELECT(is_zero, OP2(AND, x, UINT(0x80000000)), OP2(OR, OP2(AND, x, UINT(0x807fffff)), FLOAT(0.5f)));
}

static ir_value
power_of_two(struct builtin_call *c, ir_value exponent)
{
    return OP2(SHL, OP2(IADD, exponent, UINT(127)), UINT(23));
}

/* In two steps, since the whole power may be out of range when the result is not. */
ir_value
build_ldexp(struct builtin_call *c)
{
    ir_value exponent = OP2(IMIN, OP2(IMAX, c->in[1], UINT(-254)), UINT(254)), half = OP2(ISHR, exponent, UINT(1));
    ir_value first = power_of_two(c, half), second = power_of_two(c, ir_isub(c->b, exponent, half));

    set_precise(c->lowering, true, +1);
    ir_value value = MUL(MUL(c->in[0], first), second);
    set_precise(c->lowering, true, -1);
    /* The chip flushes a denormal result, so a constant one must be flushed too. */
    return SELECT(OP2(IEQ, OP2(AND, value, UINT(0x7f800000)), UINT(0)), OP2(AND, value, UINT(0x80000000)), value);
}

ir_value
build_add_carry(struct builtin_call *c)
{
    ir_value sum = OP2(IADD, c->in[0], c->in[1]);

    c->out[0] = OP1(INEG, OP2(ULT, sum, c->in[0]));
    return sum;
}

ir_value
build_subtract_borrow(struct builtin_call *c)
{
    c->out[0] = OP1(INEG, OP2(ULT, c->in[0], c->in[1]));
    return ir_isub(c->b, c->in[0], c->in[1]);
}

ir_value
build_multiply_extended(struct builtin_call *c)
{
    c->out[0] = ir_alu2(c->b, c->op, c->in[0], c->in[1]);
    c->out[1] = OP2(IMUL, c->in[0], c->in[1]);
    return IR_NONE;
}

ir_value
build_bitfield_extract(struct builtin_call *c)
{
    return ir_bitfield_extract(c->b, c->op == IR_ISHR, c->in[0], c->in[1], c->in[2]);
}

ir_value
build_bitfield_insert(struct builtin_call *c)
{
    return ir_bitfield_insert(c->b, c->in[0], c->in[1], c->in[2], c->in[3]);
}

ir_value
build_find_msb(struct builtin_call *c)
{
    return ir_find_msb(c->b, c->op == IR_ISHR, c->in[0]);
}
