/* What a condition's value tells about other values, for the rest of a branch.
 *
 *     before:   if (a && n == 3) r = a ? x * float(n) : y;
 *     after:    if (a && n == 3) r = x * 3.0;
 *
 * The copy looks up every source among these facts at the point of use, which for a phi's source is
 * the end of its edge. It states a fact on entering a branch, after a branch that always leaves,
 * and after a discard. A comparison that is computed again has the same value number, and so the same facts.
 */
#include <math.h>

#include "compiler/opt/internal.h"

enum { FACTS_FOR_EACH_CONDITION = 64 };

struct deduction {
    struct ir_builder *b;
    unsigned budget;
};

static void
state(struct ir_builder *b, ir_value scalar, ir_value constant)
{
    scalar = ir_resolve(b, scalar);
    if (!ir_op_has(ir_built(b, scalar)->op, IR_IS_CONSTANT))
        ir_add_fact(b, scalar, constant);
}

/* Builds the comparison as written, so that the same one later finds it. If none does, it is swept. */
static void
state_comparison(struct ir_builder *b, enum ir_op op, ir_value x, ir_value y, bool value)
{
    struct ir_instr instr = { .op = op, .width = 1, .src = { x, y } };

    state(b, ir_emit(b, &instr), ir_uint(b, -(uint32_t)value));
}

/* Zero is left out of floats because -0 equals it, and so are the denormals that the chip takes for zero. */
static void
learn_equality(struct deduction *d, enum ir_op op, ir_value x, ir_value constant)
{
    struct ir_builder *b = d->b;
    struct ir_instr instr = *ir_built(b, x);
    if (!ir_is_const(&b->shader, constant))
        return;
    if (ir_ops[op].source_type != IR_TYPE_FLOAT || isnormal(bits_float(ir_const_bits(&b->shader, constant, 0))))
        state(b, x, constant);

    /* The rules write `a == 0 && b == 0` as `(a | b) == 0`. */
    if (instr.op == IR_OR && ir_ops[op].source_type != IR_TYPE_FLOAT && !ir_const_bits(&b->shader, constant, 0)) {
        for (unsigned s = 0; s < 2 && d->budget; s++) {
            d->budget--;
            learn_equality(d, op, ir_resolve(b, ir_through(instr.src[s], x)), constant);
        }
    }
}

static void
learn_comparison(struct deduction *d, enum ir_op op, ir_value x, ir_value y, bool value)
{
    static const uint8_t inverses[IR_OP_COUNT] = {
        [IR_FLT] = IR_FGE, [IR_FGE] = IR_FLT, [IR_FEQ] = IR_FNE, [IR_FNE] = IR_FEQ, [IR_ILT] = IR_IGE,
        [IR_IGE] = IR_ILT, [IR_ULT] = IR_UGE, [IR_UGE] = IR_ULT, [IR_IEQ] = IR_INE, [IR_INE] = IR_IEQ,
    };
    struct ir_builder *b = d->b;
    enum ir_op holds = value ? op : inverses[op];

    /* A NaN fails both orderings. */
    if (!value && (op == IR_FLT || op == IR_FGE))
        return;
    state_comparison(b, inverses[op], x, y, !value);
    if (holds == IR_FEQ || holds == IR_IEQ)
        learn_equality(d, op, x, y);
}

static void
learn(struct deduction *d, ir_value condition, bool value)
{
    struct ir_builder *b = d->b;

    if (!d->budget)
        return;
    d->budget--;
    condition = ir_resolve(b, condition);

    struct ir_instr instr = *ir_built(b, condition);
    ir_value x = ir_through(instr.src[0], condition), y = ir_through(instr.src[1], condition);

    state(b, condition, ir_uint(b, -(uint32_t)value));
    if (instr.op == IR_NOT) {
        learn(d, x, !value);
    } else if (instr.op == (value ? IR_AND : IR_OR)) {
        learn(d, x, value);
        learn(d, y, value);
    } else if (instr.op == (value ? IR_ALL : IR_ANY)) {
        for (unsigned lane = 0; lane < ir_width(instr.src[0]); lane++)
            learn(d, ir_lane(instr.src[0], lane), value);
    } else if (instr.op == IR_SELECT) {
        /* `a && b` and `a || b`, where b is not known to be a boolean. */
        for (unsigned side = 1; side <= 2; side++) {
            ir_value other = ir_through(instr.src[3 - side], condition);

            if (ir_is_const(&b->shader, other) && !ir_const_bits(&b->shader, other, 0) == value) {
                learn(d, x, side == 1);
                learn(d, ir_through(instr.src[side], condition), value);
            }
        }
    } else if (ir_op_has(instr.op, IR_IS_COMPARISON) && ir_pass_on(b, IR_PASS_GVN)) {
        x = ir_resolve(b, x);
        y = ir_resolve(b, y);
        if (instr.width > 1)
            state_comparison(b, instr.op, x, y, value);
        learn_comparison(d, instr.op, x, y, value);
    }
}

void
opt_learn_condition(struct ir_builder *b, ir_value condition, bool value)
{
    learn(&(struct deduction){ b, FACTS_FOR_EACH_CONDITION }, condition, value);
}
