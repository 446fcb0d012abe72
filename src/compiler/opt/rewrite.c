/* Hands each operation that the builder is about to make to the passes that may know a better value for it. */
#include "compiler/opt/internal.h"

/* Rules build their results through the builder, and so through the rules again. */
enum { DEEPEST_RULE = 12 };

static bool
vectorizes(const struct ir_builder *b)
{
    return ir_pass_on(b, IR_PASS_VECTORIZE) && stage_traits[b->shader.stage].vec4;
}

/* What hides a value from the rules, and so waits for the last round. */
static ir_value
rewrite_late(struct ir_builder *b, enum ir_op op, const ir_value *sources)
{
    if (ir_op_has(op, IR_IS_MATH) && ir_ops[op].result_type != IR_TYPE_FLOAT)
        return opt_divide(b, op, sources);
    return vectorizes(b) ? opt_use_whole_vectors(b, op, sources) : IR_NONE;
}

static ir_value
rewrite_by_passes(struct ir_builder *b, enum ir_op op, const ir_value *sources)
{
    ir_value result = IR_NONE;

    if (op == IR_VEC)
        return vectorizes(b) ? opt_vectorize(b, sources) : IR_NONE;
    if (!ir_op_has(op, IR_REDUCES))
        result = opt_algebra(b, op, sources);
    else if (ir_pass_on(b, IR_PASS_ALGEBRA))
        result = opt_simplify_reduction(b, op, sources);
    if (!result && ir_pass_on(b, IR_PASS_ALGEBRA_LATE))
        result = rewrite_late(b, op, sources);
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
