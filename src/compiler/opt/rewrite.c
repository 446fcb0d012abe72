/* Hands each operation that the builder is about to make to the passes that may know a better value for it. */
#include "compiler/opt/internal.h"

/* Rules build their results through the builder, and so through the rules again. */
enum { DEEPEST_RULE = 12 };

static ir_value
rewrite_by_passes(struct ir_builder *b, enum ir_op op, const ir_value *sources)
{
    if (op == IR_VEC)
        return ir_pass_on(b, IR_PASS_VECTORIZE) && stage_traits[b->shader.stage].vec4 ? opt_vectorize(b, sources)
                                                                                      : IR_NONE;

    bool reduces = ir_op_has(op, IR_REDUCES);
    ir_value result = !reduces                         ? opt_algebra(b, op, sources)
                      : ir_pass_on(b, IR_PASS_ALGEBRA) ? opt_simplify_reduction(b, op, sources)
                                                       : IR_NONE;
    bool divides_integers = ir_op_has(op, IR_IS_MATH) && ir_ops[op].result_type != IR_TYPE_FLOAT;

    if (!result && divides_integers && ir_pass_on(b, IR_PASS_ALGEBRA_LATE))
        return opt_divide(b, op, sources);
    if (!result && stage_traits[b->shader.stage].vec4 && ir_pass_on(b, IR_PASS_VECTORIZE) &&
        ir_pass_on(b, IR_PASS_ALGEBRA_LATE))
        result = opt_use_whole_vectors(b, op, sources);
    if (result || !ir_pass_on(b, IR_PASS_MINMAX))
        return result;
    if (ir_op_has(op, IR_IS_COMPARISON) || op == IR_AND)
        return opt_decide_by_range(b, op, sources);
    return op == IR_FSAT || ir_op_has(op, IR_IS_MINMAX) ? opt_minmax(b, op, sources) : IR_NONE;
}

static ir_value
rewrite(struct ir_builder *b, enum ir_op op, const ir_value *sources)
{
    struct opt_rewriter *rewriter = opt_rewriter_of(b);

    if (rewriter->depth == DEEPEST_RULE)
        return IR_NONE;
    rewriter->depth++;

    ir_value result = rewrite_by_passes(b, op, sources);

    rewriter->depth--;
    return result;
}

static void
restart(struct ir_builder *b)
{
    struct opt_range_cache *cache = &opt_rewriter_of(b)->ranges;

    cache->first_of.count = cache->all.count = 0;
}

void
opt_attach_rewriter(struct ir_builder *b)
{
    struct opt_rewriter *rewriter = arena_new(b->arena, struct opt_rewriter);

    rewriter->hooks = (struct ir_rewriter){ rewrite, restart };
    b->rewriter = &rewriter->hooks;
}
