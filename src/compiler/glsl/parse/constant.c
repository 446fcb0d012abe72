/* Evaluates constant expressions by lowering them into a builder that folds, so that each operator and built-in
 * function is written once. */
#include "compiler/glsl/lower/lower.h"
#include "compiler/glsl/parse/parser.h"
#include "compiler/ir/passes.h"
#include "compiler/link/linker.h"

struct constant_evaluator {
    struct lowering lowering;
    struct linker linker; /* only to report a limit */
};

static struct lowering *
constant_lowering(struct parser *p)
{
    struct arena *arena = &p->pp.scratch;

    if (!p->evaluator) {
        p->evaluator = arena_new(arena, struct constant_evaluator);
        p->evaluator->linker = (struct linker){ arena, p->pp.log };
        p->evaluator->lowering = (struct lowering){ ir_builder_new_with(arena, IVY_STAGE_VERTEX, BIT(IR_PASS_FOLD)),
                                                    arena, &p->evaluator->linker };
    }
    return &p->evaluator->lowering;
}

const uint32_t *
evaluate_constant(struct parser *p, const struct expr *expr)
{
    if (expr->kind == EXPR_CONSTANT)
        return expr->value;

    struct lowering *l = constant_lowering(p);
    const ir_value *slots = lower_slots(l, expr);
    uint32_t *words = arena_array(p->arena, uint32_t, 4 * expr->type->slots);
    for (uint32_t i = 0; i < expr->type->slots; i++) {
        uint32_t bits[4];
        if (!ir_as_const(l->b, slots[i], bits))
            error_here(p, "this constant expression has no defined value");
        memcpy(words + 4 * i, bits, 4 * ir_width(slots[i]));
    }
    return words;
}
