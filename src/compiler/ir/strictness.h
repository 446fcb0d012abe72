/* How closely a value must follow its source. There are three degrees:
 *
 *   free         A colour, or another smooth result. Any rule may rearrange it.
 *   repeatable   Its last bit shows: it flows into a position, a depth, a tessellation level, or an operation marked
 *                IR_SHOWS_LAST_BIT. The same expression on the same values must give the same bits in every place and
 *                program, or noise has seams and a depth pre-pass fails. So nothing may change how it rounds, and it
 *                is fused only as it was written (opt/fuse.c).
 *   exact        It flows into something `precise` or `invariant`. It is repeatable, is not fused, and also keeps its
 *                NaNs, infinities and signed zeros.
 *
 * Each sweep finds anew what is repeatable, from uses to sources; what was once exact stays so. A copy builds each
 * instruction under the flags that it had.
 */
#pragma once

#include "compiler/ir/ir.h"

/* The manual leaves the last bits of the math unit's floats open, so the CPU cannot match them. */
static inline bool
ir_is_approximate(enum ir_op op)
{
    return ir_op_has(op, IR_IS_MATH) && ir_ops[op].result_type == IR_TYPE_FLOAT;
}

/* True for what neither folding nor the CPU may compute, since another instance of it may run on the chip. */
static inline bool
ir_needs_chip(enum ir_op op, unsigned flags)
{
    return flags & IR_REPEATABLE && ir_is_approximate(op);
}

/* True for the window's direction, which is 1 or -1. */
static inline bool
ir_is_flip(const struct ir_shader *shader, ir_value value)
{
    const struct ir_instr *instr = ir_def(shader, value);

    return instr->op == IR_SYSTEM && instr->io.slot == IR_SYS_FLIP && ir_components_read(value) == 1;
}

/* True if every component is sure to have passed through float arithmetic, which flushes denormals. Any other value may
 * be an integer in disguise, whose bits arithmetic would change. */
static inline bool
ir_is_computed_float(const struct ir_shader *shader, ir_value value)
{
    const struct ir_instr *instr = ir_def(shader, value);

    if (instr->op == IR_FNEG || instr->op == IR_FABS)
        instr = ir_def(shader, instr->src[0]);
    if (instr->op == IR_INPUT)
        return shader->stage == IVY_STAGE_FRAGMENT && (instr->io.interpolation & ~IR_CENTROID) != IR_FLAT;
    return ir_ops[instr->op].result_type == IR_TYPE_FLOAT && instr->op != IR_FNEG && instr->op != IR_FABS &&
           instr->op != IR_FMIN && instr->op != IR_FMAX;
}
