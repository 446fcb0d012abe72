/* The table of operations. */
#include "compiler/ir/ops.h"

#define EFFECTS (IR_WRITES(IR_ALL_SPACES) | IR_IS_BARRIER)
#define IMPURITIES (EFFECTS | IR_READS(IR_ALL_SPACES) | IR_IS_CONTROL | IR_IS_PINNED)
#define DERIVED(row) ((EFFECTS & (row) ? IR_HAS_EFFECT : 0) | (IMPURITIES & (row) ? 0 : IR_IS_PURE))
#define SPACES(row, unit) ((row) / (unit)&IR_ALL_SPACES)

const struct ir_op_info ir_ops[IR_OP_COUNT] = {
#define X(name, text, sources, source_type, result_type, row) \
    { text,                                                   \
      sources,                                                \
      IR_TYPE_##source_type,                                  \
      IR_TYPE_##result_type,                                  \
      SPACES(row, IR_READS(1)),                               \
      SPACES(row, IR_WRITES(1)),                              \
      (uint32_t)(row) | DERIVED(row) },
    IR_OPS(X)
#undef X
};
