/* The bodies of the built-in functions, and a shorthand for writing them. */
#pragma once

#include "compiler/glsl/builtins/builtins.h"

#define OP1(op, x) ir_alu1(c->b, IR_##op, x)
#define OP2(op, x, y) ir_alu2(c->b, IR_##op, x, y)
#define SELECT(condition, yes, no) ir_alu3(c->b, IR_SELECT, condition, yes, no)
#define ADD(x, y) OP2(FADD, x, y)
#define SUB(x, y) ir_fsub(c->b, x, y)
#define MUL(x, y) OP2(FMUL, x, y)
#define MAD(x, y, z) ir_add_product(c->b, MUL(x, y), z)
#define DIV(x, y) ir_fdiv(c->b, x, y)
#define FLOAT(value) ir_float(c->b, value)
#define UINT(value) ir_uint(c->b, value)

/* math.c, then geometry.c, then bits.c */
// clang-format off
#define BUILTIN_BODIES(X) \
    X(radians) X(degrees) X(tan) X(asin) X(acos) X(atan) X(atan2) X(sinh) X(cosh) X(tanh) X(asinh) X(acosh) X(atanh) \
    X(periodic) X(root) \
    X(exp) X(log) X(isign) X(ceil) X(mod) X(modf) X(clamp) X(select) X(step) X(smoothstep) X(isnan) X(isinf) X(fma) \
    X(swapped) X(same) X(of_three) X(mid3) X(derivative) X(fwidth) X(noise) X(length) X(distance) X(dot) X(cross) \
    X(normalize) X(faceforward) X(reflect) X(refract) X(matrix_multiply) X(outer_product) X(transpose) \
    X(determinant) X(inverse) X(emit_vertex) X(end_primitive) X(barrier) X(pack_unorm) X(pack_snorm) X(pack_half) \
    X(unpack_unorm) X(unpack_snorm) X(unpack_half) X(frexp) X(ldexp) X(add_carry) X(subtract_borrow) \
    X(multiply_extended) X(bitfield_extract) X(bitfield_insert) X(find_msb) X(vote) X(clock)
// clang-format on

#define X(name) ir_value build_##name(struct builtin_call *c);
BUILTIN_BODIES(X)
#undef X
