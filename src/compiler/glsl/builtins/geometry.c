/* Geometric, matrix and geometry-shader functions: GLSL 3.30, sections 8.4, 8.5 and 8.10. */
#include <GL/gl.h>

#include "compiler/glsl/builtins/math.h"
#include "compiler/glsl/lower/lower.h"
#include "compiler/ir/access.h"

#define DOT(x, y) dot_product(c->b, x, y)

static ir_value
length(struct builtin_call *c, ir_value x)
{
    return ir_width(x) == 1 ? OP1(FABS, x) : OP1(FSQRT, DOT(x, x));
}

ir_value
build_length(struct builtin_call *c)
{
    return length(c, c->in[0]);
}

ir_value
build_distance(struct builtin_call *c)
{
    return length(c, SUB(c->in[0], c->in[1]));
}

ir_value
build_dot(struct builtin_call *c)
{
    return DOT(c->in[0], c->in[1]);
}

static ir_value
cross(struct builtin_call *c, ir_value x, ir_value y)
{
    enum { YZX = IR_SWIZZLE(1, 2, 0, 0), ZXY = IR_SWIZZLE(2, 0, 1, 1) };
    ir_value first = MUL(ir_swizzle(x, 3, YZX), ir_swizzle(y, 3, ZXY));

    return ir_add_product(c->b, first, OP1(FNEG, MUL(ir_swizzle(x, 3, ZXY), ir_swizzle(y, 3, YZX))));
}

ir_value
build_cross(struct builtin_call *c)
{
    return cross(c, c->in[0], c->in[1]);
}

ir_value
build_normalize(struct builtin_call *c)
{
    ir_value x = c->in[0];
    return ir_width(x) == 1 ? OP1(FSIGN, x) : MUL(x, OP1(FRSQ, DOT(x, x)));
}

ir_value
build_faceforward(struct builtin_call *c)
{
    return SELECT(OP2(FLT, DOT(c->in[2], c->in[1]), FLOAT(0)), c->in[0], OP1(FNEG, c->in[0]));
}

ir_value
build_reflect(struct builtin_call *c)
{
    ir_value incident = c->in[0], normal = c->in[1];
    return MAD(normal, MUL(DOT(normal, incident), FLOAT(-2)), incident);
}

ir_value
build_refract(struct builtin_call *c)
{
    ir_value incident = c->in[0], normal = c->in[1], eta = c->in[2], cosine = DOT(normal, incident);
    ir_value k = SUB(FLOAT(1), MUL(MUL(eta, eta), SUB(FLOAT(1), MUL(cosine, cosine))));
    ir_value bent = SUB(MUL(eta, incident), MUL(ADD(MUL(eta, cosine), OP1(FSQRT, k)), normal));

    return SELECT(OP2(FLT, k, FLOAT(0)), FLOAT(0), bent);
}

ir_value
build_matrix_multiply(struct builtin_call *c)
{
    for (unsigned i = 0; i < c->count / 2; i++)
        c->out[i] = MUL(c->in[i], c->in[c->count / 2 + i]);
    return IR_NONE;
}

ir_value
build_outer_product(struct builtin_call *c)
{
    for (unsigned i = 0; i < ir_width(c->in[1]); i++)
        c->out[i] = MUL(c->in[0], ir_lane(c->in[1], i));
    return IR_NONE;
}

static void
transpose(struct builtin_call *c, const ir_value *columns, ir_value *rows)
{
    for (unsigned row = 0; row < ir_width(columns[0]); row++) {
        ir_value parts[4];
        for (unsigned i = 0; i < c->count; i++)
            parts[i] = ir_lane(columns[i], row);
        rows[row] = ir_vec(c->b, parts, c->count);
    }
}

ir_value
build_transpose(struct builtin_call *c)
{
    transpose(c, c->in, c->out);
    return IR_NONE;
}

/* The vector whose dot product with w is the determinant of the 4x4 matrix (w, x, y, z). */
static ir_value
cross4(struct builtin_call *c, ir_value x, ir_value y, ir_value z)
{
    static const uint8_t others[3] = { IR_SWIZZLE(1, 0, 0, 0), IR_SWIZZLE(2, 2, 1, 1), IR_SWIZZLE(3, 3, 3, 2) };
    const uint32_t signs[4] = { float_bits(1), float_bits(-1), float_bits(1), float_bits(-1) };
    ir_value sum = IR_NONE;

    for (unsigned i = 0; i < 3; i++) {
        unsigned next = others[(i + 1) % 3], last = others[(i + 2) % 3];
        ir_value first = MUL(ir_swizzle(y, 4, next), ir_swizzle(z, 4, last));
        ir_value minor = SUB(first, MUL(ir_swizzle(y, 4, last), ir_swizzle(z, 4, next)));
        ir_value term = MUL(ir_swizzle(x, 4, others[i]), minor);
        sum = i ? ADD(sum, term) : term;
    }
    return MUL(sum, ir_const(c->b, 4, signs));
}

/* The cofactors of a column of the argument. */
static ir_value
cofactors(struct builtin_call *c, unsigned column)
{
    const ir_value *m = c->in;
    ir_value value;

    if (c->count == 3)
        return cross(c, m[(column + 1) % 3], m[(column + 2) % 3]);
    if (c->count == 4)
        value = cross4(c, m[column ^ 1], m[column < 2 ? 2 : 0], m[column < 2 ? 3 : 1]);
    else
        value = ir_vec(c->b, (ir_value[]){ ir_lane(m[!column], 1), OP1(FNEG, ir_lane(m[!column], 0)) }, 2);
    return column % 2 ? OP1(FNEG, value) : value;
}

ir_value
build_determinant(struct builtin_call *c)
{
    return DOT(c->in[0], cofactors(c, 0));
}

ir_value
build_inverse(struct builtin_call *c)
{
    ir_value rows[4] = { 0 }, scale = OP1(FRCP, build_determinant(c));

    for (unsigned i = 0; i < c->count; i++)
        rows[i] = MUL(cofactors(c, i), scale);
    transpose(c, rows, c->out);
    return IR_NONE;
}

static unsigned
named_stream(struct builtin_call *c)
{
    uint32_t stream[4] = { 0 };

    if (c->count && (!ir_as_const(c->b, c->in[0], stream) || *stream >= MAX_VERTEX_STREAMS))
        link_error(c->lowering->linker, "a stream must be a constant from 0 to %d", MAX_VERTEX_STREAMS - 1);
    if (*stream && ir_builder_info(c->b)->output_primitive != GL_POINTS)
        link_error(c->lowering->linker, "only points can go to streams other than 0");
    return *stream;
}

ir_value
build_barrier(struct builtin_call *c)
{
    ir_barrier(c->b);
    return IR_NONE;
}

ir_value
build_emit_vertex(struct builtin_call *c)
{
    write_outputs(c->lowering);
    ir_emit_vertex(c->b, named_stream(c));
    return IR_NONE;
}

ir_value
build_end_primitive(struct builtin_call *c)
{
    if (!named_stream(c))
        ir_end_primitive(c->b);
    return IR_NONE;
}
