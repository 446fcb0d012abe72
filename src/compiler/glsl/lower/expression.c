/* Lowers expressions. Scalars and vectors take a path of their own, which allocates nothing. */
#include "compiler/glsl/lower/double.h"

/* Operands up to this cost are computed whether or not they are needed, which saves a branch. */
enum { MAX_SPECULATED_COST = 12 };

ir_value
convert_base(struct ir_builder *b, ir_value value, enum base_type from, enum base_type to)
{
    static const uint8_t to_float[] = { [TYPE_INT] = IR_I2F, [TYPE_UINT] = IR_U2F, [TYPE_BOOL] = IR_B2F };

    if (from == to)
        return value;
    if (to == TYPE_FLOAT)
        return ir_alu1(b, to_float[from], value);
    if (to == TYPE_BOOL)
        return ir_alu2(b, from == TYPE_FLOAT ? IR_FNE : IR_INE, value, ir_uint(b, 0));
    if (from == TYPE_FLOAT)
        return ir_alu1(b, to == TYPE_INT ? IR_F2I : IR_F2U, value);
    return from == TYPE_BOOL ? ir_alu1(b, IR_INEG, value) : value;
}

static bool
can_speculate(const struct expr *expr)
{
    return (expr->flags & EXPR_IS_CONSTANT) || (!(expr->flags & EXPR_HAS_EFFECT) && expr->cost <= MAX_SPECULATED_COST);
}

static ir_value
lower_unary(struct lowering *l, const struct expr *expr, ir_value operand)
{
    if (expr->op == TOKEN_PLUS)
        return operand;
    return ir_alu1(l->b,
                   expr->op != TOKEN_MINUS          ? IR_NOT
                   : expr->type->base == TYPE_FLOAT ? IR_FNEG
                                                    : IR_INEG,
                   operand);
}

static NOINLINE ir_value
lower_short_circuit(struct lowering *l, const struct expr *expr, ir_value left)
{
    ir_variable result = ir_new_variable(l->b, 1);

    ir_write(l->b, result, left);
    ir_begin_if(l->b, expr->op == TOKEN_AND ? left : ir_alu1(l->b, IR_NOT, left));
    ir_write(l->b, result, lower_vector(l, expr->right));
    ir_end_if(l->b);
    return ir_read_variable(l->b, result);
}

static bool
is_vector_operator(const struct expr *expr)
{
    return expr->kind == EXPR_BINARY && is_one_value(expr->left->type) && is_one_value(expr->right->type);
}

static ir_value
apply_vector_operator(struct lowering *l, const struct expr *expr, ir_value left)
{
    if ((expr->op == TOKEN_AND || expr->op == TOKEN_OR) && !can_speculate(expr->right))
        return lower_short_circuit(l, expr, left);

    ir_value right = lower_vector(l, expr->right);
    return lower_vector_operator(l->b, expr, left, right);
}

/* `a + b + c + ...` is as deep as it is long, so this and the next walk down its left side with a stack. */
static ir_value
lower_vector_chain(struct lowering *l, const struct expr *expr)
{
    uint32_t base = l->pending.count;

    for (; is_vector_operator(expr->left); expr = expr->left)
        array_push(l->arena, &l->pending, expr);
    spend(l, l->pending.count - base);

    ir_value value = apply_vector_operator(l, expr, lower_vector(l, expr->left));
    while (l->pending.count > base)
        value = apply_vector_operator(l, array_pop(&l->pending), value);
    return value;
}

static NOINLINE const ir_value *
lower_chain(struct lowering *l, const struct expr *expr)
{
    uint32_t base = l->pending.count;

    for (; expr->kind == EXPR_BINARY; expr = expr->left)
        array_push(l->arena, &l->pending, expr);

    const ir_value *values = lower_slots(l, expr);
    while (l->pending.count > base) {
        expr = array_pop(&l->pending);
        if (is_vector_operator(expr)) {
            ir_value *result = new_slots(l, 1);
            *result = apply_vector_operator(l, expr, *values);
            values = result;
        } else {
            values = lower_operator(l, expr, values, lower_slots(l, expr->right));
        }
    }
    return values;
}

static bool
is_precise(const struct expr *target)
{
    while (target->kind != EXPR_VARIABLE)
        target = target->left;
    return target->variable->precise;
}

static NOINLINE ir_value
assign_vector(struct lowering *l, const struct expr *expr)
{
    struct place place;

    lower_place(l, expr->left, &place);
    ir_value value = lower_vector(l, expr->right), old = IR_NONE;
    if (expr->op != TOKEN_ASSIGN) {
        old = load_vector(l, &place);
        value = lower_vector_operator(l->b, expr, old, value);
    }
    store_slots(l, &place, &value);
    return expr->kind == EXPR_POSTFIX ? old : value;
}

static NOINLINE const ir_value *
assign_slots(struct lowering *l, const struct expr *expr)
{
    bool precise = is_precise(expr->left);
    struct place place;

    lower_place(l, expr->left, &place);
    set_precise(l, precise, +1);
    const ir_value *values = lower_slots(l, expr->right), *old = NULL;
    if (expr->op != TOKEN_ASSIGN)
        values = lower_operator(l, expr, old = load_slots(l, &place), values);
    set_precise(l, precise, -1);
    store_slots(l, &place, values);
    return expr->kind == EXPR_POSTFIX ? old : values;
}

static NOINLINE const ir_value *
assign_aggregate(struct lowering *l, const struct expr *expr)
{
    struct place to, from;

    lower_place(l, expr->left, &to);
    lower_place(l, expr->right, &from);
    return copy_slots(l, to, &from);
}

static NOINLINE const ir_value *
lower_branches(struct lowering *l, const struct expr *expr, ir_value condition)
{
    struct place result = { expr->type };
    bool has_value = expr->type != &void_type;

    if (has_value)
        result.storage = new_storage(l, expr->type, false, false);
    ir_begin_if(l->b, condition);
    for (unsigned i = 1; i <= 2; i++) {
        const ir_value *values = lower_slots(l, expr->arguments[i]);
        if (has_value)
            store_slots(l, &result, values);
        (i == 1 ? ir_begin_else : ir_end_if)(l->b);
    }
    return has_value ? load_slots(l, &result) : NULL;
}

static NOINLINE const ir_value *
lower_conditional(struct lowering *l, const struct expr *expr)
{
    ir_value condition = lower_vector(l, expr->arguments[0]);
    uint32_t bits[4];

    if (ir_as_const(l->b, condition, bits))
        return lower_slots(l, expr->arguments[bits[0] ? 1 : 2]);
    if (!can_speculate(expr->arguments[1]) || !can_speculate(expr->arguments[2]))
        return lower_branches(l, expr, condition);

    const ir_value *yes = lower_slots(l, expr->arguments[1]), *no = lower_slots(l, expr->arguments[2]);
    ir_value *result = new_slots(l, expr->type->slots);
    for (uint32_t i = 0; i < expr->type->slots; i++)
        result[i] = ir_alu3(l->b, IR_SELECT, condition, yes[i], no[i]);
    return result;
}

static NOINLINE ir_value
load_vector_expr(struct lowering *l, const struct expr *expr)
{
    struct place place;

    lower_place(l, expr, &place);
    return load_vector(l, &place);
}

static NOINLINE const ir_value *
load_slots_expr(struct lowering *l, const struct expr *expr)
{
    struct place place;

    lower_place(l, expr, &place);
    return load_slots(l, &place);
}

static ir_value
lower_vector_node(struct lowering *l, const struct expr *expr)
{
    ir_value value;

    switch (expr->kind) {
    case EXPR_FIELD:
    case EXPR_INDEX: return load_vector_expr(l, expr);
    case EXPR_SWIZZLE: return ir_swizzle(lower_vector(l, expr->left), expr->type->rows, expr->index);
    case EXPR_UNARY: return lower_unary(l, expr, lower_vector(l, expr->left));
    case EXPR_BINARY: return is_vector_operator(expr) ? lower_vector_chain(l, expr) : *lower_chain(l, expr);
    case EXPR_ASSIGN:
    case EXPR_POSTFIX:
        return is_one_value(expr->right->type) && !is_precise(expr->left) ? assign_vector(l, expr)
                                                                          : *assign_slots(l, expr);
    case EXPR_CONVERT: return convert_base(l->b, lower_vector(l, expr->left), expr->left->type->base, expr->type->base);
    case EXPR_CONDITIONAL: return *lower_conditional(l, expr);
    case EXPR_CONSTRUCT: lower_constructor(l, expr, &value); return value;
    case EXPR_CALL: return *lower_call(l, expr);
    case EXPR_BUILTIN: return lower_builtin(l, expr, NULL);
    default: return lower_texture(l, expr);
    }
}

ir_value
lower_vector(struct lowering *l, const struct expr *expr)
{
    if (expr->kind == EXPR_CONSTANT)
        return ir_const(l->b, expr->type->rows, expr->value);
    if (expr->kind == EXPR_VARIABLE) {
        if (expr->variable->storage != STORAGE_LOCAL || l->frame->locals[expr->variable->id].holder == HELD_ARRAY)
            return load_vector_expr(l, expr);
        const struct storage *local = &l->frame->locals[expr->variable->id];
        return local->holder == HELD_VALUES ? local->first : ir_read_variable(l->b, local->first);
    }
    enter(l);
    ir_value value = lower_vector_node(l, expr);
    l->nesting--;
    return value;
}

static const ir_value *
lower_aggregate(struct lowering *l, const struct expr *expr)
{
    switch (expr->kind) {
    case EXPR_CONSTANT ... EXPR_SWIZZLE: return load_slots_expr(l, expr);
    case EXPR_CONVERT: return convert_slots(l, lower_slots(l, expr->left), expr->left->type, expr->type->base);
    case EXPR_BINARY: return lower_chain(l, expr);
    case EXPR_ASSIGN:
    case EXPR_POSTFIX:
        return expr->type->rows || is_precise(expr->left) ? assign_slots(l, expr) : assign_aggregate(l, expr);
    case EXPR_CONDITIONAL: return lower_conditional(l, expr);
    case EXPR_CALL: return lower_call(l, expr);
    case EXPR_BLOCK: return expr->element ? lower_slots(l, expr->element) : NULL;
    default: break;
    }
    if (is_double(expr->type) && expr->kind != EXPR_CONSTRUCT)
        return expr->kind == EXPR_BUILTIN ? lower_double_builtin(l, expr) : lower_double_unary(l, expr);

    ir_value *result = new_slots(l, expr->type->slots);
    if (expr->kind == EXPR_CONSTRUCT) {
        lower_constructor(l, expr, result);
    } else if (expr->kind == EXPR_BUILTIN) {
        lower_builtin(l, expr, result);
    } else {
        const ir_value *columns = lower_slots(l, expr->left);
        for (uint32_t i = 0; i < expr->type->slots; i++)
            result[i] = lower_unary(l, expr, columns[i]);
    }
    return result;
}

const ir_value *
lower_slots(struct lowering *l, const struct expr *expr)
{
    if (is_one_value(expr->type)) {
        ir_value *result = arena_alloc(l->arena, sizeof *result);
        *result = lower_vector(l, expr);
        return result;
    }
    enter(l);
    const ir_value *values = lower_aggregate(l, expr);
    l->nesting--;
    return values;
}
