/* Doubles in the IR. A double is a value of two components, its low word and its high word, so passes, phis and arrays
 * handle it as they do any bits. Only the operations marked IR_IS_DOUBLE know more, and each works on one double.
 *
 * The chip adds, multiplies, compares and converts doubles; the rest is built from that. Denormals count as zero.
 */
#pragma once

#include "compiler/ir/builder.h"

/* An operation marked IR_IS_DOUBLE. */
ir_value ir_double_op(struct ir_builder *b, enum ir_op op, ir_value x, ir_value y, ir_value z);

ir_value ir_double(struct ir_builder *b, double value);

/* Does to doubles what an operation does to floats: any but the exponentials, logarithms, sines and dot products. */
ir_value ir_on_doubles(struct ir_builder *b, enum ir_op float_op, ir_value x, ir_value y, ir_value z);

ir_value ir_double_divide(struct ir_builder *b, ir_value x, ir_value y);
ir_value ir_double_frexp(struct ir_builder *b, ir_value x, ir_value *exponent);
ir_value ir_double_ldexp(struct ir_builder *b, ir_value x, ir_value exponent);
