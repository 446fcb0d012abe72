/* Built-in functions that work on each component: GLSL 3.30, sections 8.1 to 8.3 and 8.8. */
#include "compiler/glsl/builtins/math.h"

#include <math.h>

#include "util/options.h"

ir_value
build_radians(struct builtin_call *c)
{
    return MUL(c->in[0], FLOAT(M_PI / 180));
}

ir_value
build_degrees(struct builtin_call *c)
{
    return MUL(c->in[0], FLOAT(180 / M_PI));
}

/* The math unit's sine and cosine lose their accuracy far from zero. */
ir_value
build_periodic(struct builtin_call *c)
{
    ir_value angle = c->in[0];

    if (options()->limit_trig_input_range)
        angle = MUL(OP1(FFRACT, MUL(angle, FLOAT(0.5 / M_PI))), FLOAT(2 * M_PI));
    return ir_alu1(c->b, c->op, angle);
}

/* Programs ported from Direct3D 9 expect the root of the magnitude. */
ir_value
build_root(struct builtin_call *c)
{
    return ir_alu1(c->b, c->op, options()->force_glsl_abs_sqrt ? OP1(FABS, c->in[0]) : c->in[0]);
}

ir_value
build_tan(struct builtin_call *c)
{
    ir_value sine = OP1(FSIN, c->in[0]);
    return DIV(sine, OP1(FCOS, c->in[0]));
}

/* The highest power comes first. */
static ir_value
polynomial(struct builtin_call *c, ir_value x, const float *coefficients, unsigned count)
{
    ir_value sum = FLOAT(coefficients[0]);

    for (unsigned i = 1; i < count; i++)
        sum = MAD(sum, x, FLOAT(coefficients[i]));
    return sum;
}

/* acos(|x|) to within 7e-5: Abramowitz and Stegun, 4.4.45. */
static ir_value
acos_of_magnitude(struct builtin_call *c, ir_value x)
{
    static const float coefficients[] = { -0.0187293f, 0.0742610f, -0.2121144f, 1.5707288f };
    ir_value magnitude = OP1(FABS, x), root = OP1(FSQRT, SUB(FLOAT(1), magnitude));

    return MUL(root, polynomial(c, magnitude, coefficients, ARRAY_SIZE(coefficients)));
}

ir_value
build_asin(struct builtin_call *c)
{
    ir_value angle = SUB(FLOAT(M_PI_2), acos_of_magnitude(c, c->in[0]));
    return MUL(OP1(FSIGN, c->in[0]), angle);
}

ir_value
build_acos(struct builtin_call *c)
{
    ir_value angle = acos_of_magnitude(c, c->in[0]);
    return SELECT(OP2(FLT, c->in[0], FLOAT(0)), SUB(FLOAT(M_PI), angle), angle);
}

/* The angle of (x, y), neither of them negative, to within 2e-6. The saturate turns 0/0 into 0. */
static ir_value
first_quadrant_angle(struct builtin_call *c, ir_value y, ir_value x)
{
    static const float coefficients[] = { -0.01172120f, 0.05265332f,  -0.11643287f,
                                          0.19354346f,  -0.33262347f, 0.99997726f };
    ir_value slope = OP1(FSAT, DIV(OP2(FMIN, x, y), OP2(FMAX, x, y)));
    ir_value angle = MUL(slope, polynomial(c, MUL(slope, slope), coefficients, ARRAY_SIZE(coefficients)));

    return SELECT(OP2(FLT, x, y), SUB(FLOAT(M_PI_2), angle), angle);
}

static ir_value
with_sign_of(struct builtin_call *c, ir_value magnitude, ir_value x)
{
    return SELECT(OP2(FLT, x, FLOAT(0)), OP1(FNEG, magnitude), magnitude);
}

ir_value
build_atan(struct builtin_call *c)
{
    return with_sign_of(c, first_quadrant_angle(c, OP1(FABS, c->in[0]), FLOAT(1)), c->in[0]);
}

ir_value
build_atan2(struct builtin_call *c)
{
    ir_value y = c->in[0], x = c->in[1], angle = first_quadrant_angle(c, OP1(FABS, y), OP1(FABS, x));

    return with_sign_of(c, SELECT(OP2(FLT, x, FLOAT(0)), SUB(FLOAT(M_PI), angle), angle), y);
}

static ir_value
exp_of_multiple(struct builtin_call *c, ir_value x, double factor)
{
    return OP1(FEXP2, MUL(x, FLOAT(factor * M_LOG2E)));
}

static ir_value
natural_log(struct builtin_call *c, ir_value x)
{
    return MUL(OP1(FLOG2, x), FLOAT(M_LN2));
}

ir_value
build_exp(struct builtin_call *c)
{
    return exp_of_multiple(c, c->in[0], 1);
}

ir_value
build_log(struct builtin_call *c)
{
    return natural_log(c, c->in[0]);
}

ir_value
build_sinh(struct builtin_call *c)
{
    return MUL(SUB(exp_of_multiple(c, c->in[0], 1), exp_of_multiple(c, c->in[0], -1)), FLOAT(0.5f));
}

ir_value
build_cosh(struct builtin_call *c)
{
    return MUL(ADD(exp_of_multiple(c, c->in[0], 1), exp_of_multiple(c, c->in[0], -1)), FLOAT(0.5f));
}

/* From 10 on the result is 1, and the exponential would soon overflow. */
ir_value
build_tanh(struct builtin_call *c)
{
    ir_value power = exp_of_multiple(c, OP2(FMIN, c->in[0], FLOAT(10)), 2);
    return DIV(ADD(power, FLOAT(-1)), ADD(power, FLOAT(1)));
}

ir_value
build_asinh(struct builtin_call *c)
{
    ir_value x = c->in[0], root = OP1(FSQRT, ADD(MUL(x, x), FLOAT(1)));
    return with_sign_of(c, natural_log(c, ADD(OP1(FABS, x), root)), x);
}

ir_value
build_acosh(struct builtin_call *c)
{
    ir_value x = c->in[0];
    return natural_log(c, ADD(x, OP1(FSQRT, ADD(MUL(x, x), FLOAT(-1)))));
}

ir_value
build_atanh(struct builtin_call *c)
{
    ir_value x = c->in[0];
    return MUL(OP1(FLOG2, DIV(ADD(FLOAT(1), x), SUB(FLOAT(1), x))), FLOAT(M_LN2 / 2));
}

ir_value
build_isign(struct builtin_call *c)
{
    return OP2(IMIN, OP2(IMAX, c->in[0], UINT(-1)), UINT(1));
}

ir_value
build_ceil(struct builtin_call *c)
{
    return OP1(FNEG, OP1(FFLOOR, OP1(FNEG, c->in[0])));
}

ir_value
build_mod(struct builtin_call *c)
{
    return ir_add_product(c->b, OP1(FNEG, MUL(c->in[1], OP1(FFLOOR, DIV(c->in[0], c->in[1])))), c->in[0]);
}

ir_value
build_modf(struct builtin_call *c)
{
    c->out[0] = OP1(FTRUNC, c->in[0]);
    return SUB(c->in[0], c->out[0]);
}

static enum ir_op
maximum_for(enum ir_op minimum)
{
    return minimum == IR_FMIN ? IR_FMAX : minimum == IR_IMIN ? IR_IMAX : IR_UMAX;
}

/* In this and the next, the op is a minimum. */
ir_value
build_clamp(struct builtin_call *c)
{
    return ir_alu2(c->b, c->op, ir_alu2(c->b, maximum_for(c->op), c->in[0], c->in[1]), c->in[2]);
}

ir_value
build_mid3(struct builtin_call *c)
{
    uint32_t bits[4];

    /* With constants in the first two places, this is a clamp. */
    for (unsigned i = 0; i < 2; i++) {
        if (!ir_as_const(c->b, c->in[i], bits) && ir_as_const(c->b, c->in[2], bits))
            SWAP(c->in[i], c->in[2]);
    }
    ir_value low = ir_alu2(c->b, c->op, c->in[0], c->in[1]);
    ir_value high = ir_alu2(c->b, maximum_for(c->op), c->in[0], c->in[1]);
    return ir_alu2(c->b, c->op, ir_alu2(c->b, maximum_for(c->op), c->in[2], low), high);
}

ir_value
build_of_three(struct builtin_call *c)
{
    return ir_alu2(c->b, c->op, ir_alu2(c->b, c->op, c->in[0], c->in[1]), c->in[2]);
}

ir_value
build_select(struct builtin_call *c)
{
    return SELECT(c->in[2], c->in[1], c->in[0]);
}

ir_value
build_step(struct builtin_call *c)
{
    return OP1(B2F, OP2(FGE, c->in[1], c->in[0]));
}

ir_value
build_smoothstep(struct builtin_call *c)
{
    ir_value above = SUB(c->in[2], c->in[0]), t = OP1(FSAT, DIV(above, SUB(c->in[1], c->in[0])));
    ir_value square = MUL(t, t);

    return MUL(square, MAD(t, FLOAT(-2), FLOAT(3)));
}

/* These two look at the bits, since the optimizer may assume that floats are numbers. */
ir_value
build_isnan(struct builtin_call *c)
{
    return OP2(ULT, UINT(0x7f800000), OP2(AND, c->in[0], UINT(0x7fffffff)));
}

ir_value
build_isinf(struct builtin_call *c)
{
    return OP2(IEQ, OP2(AND, c->in[0], UINT(0x7fffffff)), UINT(0x7f800000));
}

ir_value
build_fma(struct builtin_call *c)
{
    return MAD(c->in[0], c->in[1], c->in[2]);
}

ir_value
build_swapped(struct builtin_call *c)
{
    return ir_alu2(c->b, c->op, c->in[1], c->in[0]);
}

ir_value
build_same(struct builtin_call *c)
{
    return c->in[0];
}

static bool
is_constant(struct builtin_call *c)
{
    uint32_t bits[4];
    return ir_as_const(c->b, c->in[0], bits);
}

static bool
has_no_slope(struct builtin_call *c)
{
    return is_constant(c) || !ir_builder_has_quads(c->b);
}

ir_value
build_derivative(struct builtin_call *c)
{
    if (has_no_slope(c))
        return ir_splat(FLOAT(0), 0, ir_width(c->in[0]));
    return c->op == IR_DDY ? ir_dfdy(c->b, c->in[0]) : OP1(DDX, c->in[0]);
}

/* The magnitude does not depend on which way up the framebuffer is. */
ir_value
build_fwidth(struct builtin_call *c)
{
    if (has_no_slope(c))
        return build_derivative(c);

    ir_value across = OP1(FABS, OP1(DDX, c->in[0]));
    return ADD(across, OP1(FABS, OP1(DDY, c->in[0])));
}

/* The op says whether any, all, or all or none must be true. */
ir_value
build_vote(struct builtin_call *c)
{
    if (is_constant(c))
        return c->op == IR_IEQ ? ir_uint(c->b, ~0u) : c->in[0];
    if (c->op == IR_ANY)
        return ir_vote(c->b, c->in[0]);

    ir_value dissent = ir_vote(c->b, OP1(NOT, c->in[0]));
    return OP1(NOT, c->op == IR_ALL ? dissent : ir_alu2(c->b, IR_AND, dissent, ir_vote(c->b, c->in[0])));
}

/* Zero, as GLSL 4.40 defines it and as other drivers have always had it. The op is the width. */
ir_value
build_noise(struct builtin_call *c)
{
    return ir_splat(FLOAT(0), 0, c->op);
}

ir_value
build_clock(struct builtin_call *c)
{
    return ir_clock(c->b);
}
