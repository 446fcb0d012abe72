/* The names that the printer and the reader share.
 *
 *     stage fragment
 *     early_tests 1
 *     array 8 4                              its length and width; arrays count from 0
 *     %1 = const 0.5, 1, 0xff                a float has a point
 *     %2 = input slot=32 interpolation=2     attributes that are 0 are left out
 *     %3 = exact fmul %2.xy, %1.xx           a value without a swizzle is the whole result
 *     %4 = tex %3, _, _, %2.z samplers=1     an underscore is an absent source
 *     output %4 mask=15                      # starts a comment
 */
#pragma once

#include "compiler/ir/ir.h"

/* A field of an instruction's immediate. */
struct ir_attribute {
    const char *name;
    uint8_t op;    /* the operation that has it, */
    uint32_t kind; /* or else a property of those that do */
    uint8_t shift, bits;
    bool is_signed;
};

static inline bool
ir_attribute_applies(const struct ir_attribute *field, enum ir_op op)
{
    return op == field->op || ir_op_has(op, field->kind);
}

/* A field of the info that instructions do not determine. */
struct ir_setting {
    const char *name;
    uint16_t offset, size;
    uint64_t limit;
};

extern const struct ir_attribute ir_attributes[]; /* both end in a NULL name */
extern const struct ir_setting ir_settings[];
