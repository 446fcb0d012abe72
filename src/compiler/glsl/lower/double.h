/* Expressions that take or give doubles.
 *
 * Two doubles fill a slot, so a dvec3 or dvec4 has two. To be computed, operands of any numeric type are taken apart
 * into scalars, of one word or of two.
 */
#pragma once

#include "compiler/glsl/lower/lower.h"
#include "compiler/ir/double.h"

/* Column after column. */
struct scalars {
    ir_value at[16];
    uint8_t rows, columns;
};

struct scalars split_scalars(const struct type *type, const ir_value *slots);
const ir_value *join_scalars(struct lowering *l, const struct scalars *scalars);

/* A single scalar stands for all. */
static inline ir_value
scalar_at(const struct scalars *scalars, unsigned index)
{
    return scalars->at[scalars->rows > 1 ? index : 0];
}

bool has_doubles(const struct expr *call); /* as its result or an argument; a constructor is a call too */
const ir_value *convert_slots(struct lowering *l, const ir_value *slots, const struct type *from, enum base_type to);
const ir_value *lower_double_unary(struct lowering *l, const struct expr *expr);
const ir_value *lower_double_operator(struct lowering *l, const struct expr *expr, const ir_value *x,
                                      const ir_value *y);
const ir_value *lower_double_constructor(struct lowering *l, const struct expr *expr);
ir_value compare_doubles(struct lowering *l, enum token_kind op, const struct type *type, const ir_value *x,
                         const ir_value *y);

/* Of a scalar or vector, or the components of one. */
const ir_value *load_doubles(struct lowering *l, const struct place *place);
void store_doubles(struct lowering *l, const struct place *place, const ir_value *slots);

/* builtins/doubles.c */
const ir_value *lower_double_builtin(struct lowering *l, const struct expr *call);
