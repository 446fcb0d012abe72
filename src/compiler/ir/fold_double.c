/* What each operation on doubles computes. */
#include <float.h>
#include <math.h>

#include "compiler/ir/ops.h"
#include "util/double_bits.h"

static double
flushed(double value)
{
    return fabs(value) < DBL_MIN ? copysign(0, value) : value;
}

static double
read_source(enum ir_type type, const uint32_t *words)
{
    switch (type) {
    case IR_TYPE_FLOAT: return widen_float_bits(words[0]);
    case IR_TYPE_INT: return (int32_t)words[0];
    case IR_TYPE_UINT: return words[0];
    default: return flushed(words_double(words));
    }
}

/* A comparison gives 1 or 0, and a conversion its source. */
static double
compute(enum ir_op op, double x, double y, double z)
{
    switch (op) {
    case IR_DADD: return x + y;
    case IR_DMUL: return x * y;
    case IR_DMAD: return fma(x, y, z);
    case IR_DMIN: return x < y || isnan(y) ? x : y;
    case IR_DMAX: return x >= y || isnan(y) ? x : y;
    case IR_DLT: return x < y;
    case IR_DGE: return x >= y;
    case IR_DEQ: return x == y;
    case IR_DNE: return x != y;
    default: return x;
    }
}

void
ir_fold_double(enum ir_op op, const uint32_t *a, const uint32_t *b, const uint32_t *c, uint32_t *result)
{
    enum ir_type from = ir_ops[op].source_type;
    double value = compute(op, read_source(from, a), read_source(from, b), read_source(from, c));

    switch (ir_ops[op].result_type) {
    case IR_TYPE_FLOAT: *result = narrow_to_float_bits(value); break;
    case IR_TYPE_INT: *result = isnan(value) ? 0 : (int32_t)CLAMP(value, INT32_MIN, INT32_MAX); break;
    case IR_TYPE_UINT: *result = isnan(value) ? 0 : (uint32_t)CLAMP(value, 0, UINT32_MAX); break;
    case IR_TYPE_BOOL: *result = value != 0 ? ~0u : 0; break;
    default: double_words(flushed(value), result); break;
    }
}
