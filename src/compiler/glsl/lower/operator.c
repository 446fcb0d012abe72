/* Binary operators and constructors, on operands of any shape. */
#include "compiler/glsl/lower/double.h"

/* For float, int, uint and bool. `>` and `<=` swap their operands. */
static const uint8_t binary_ops[TOKEN_ASSIGN][4] = {
    [TOKEN_OR] = { [TYPE_BOOL] = IR_OR },
    [TOKEN_XOR] = { [TYPE_BOOL] = IR_XOR },
    [TOKEN_AND] = { [TYPE_BOOL] = IR_AND },
    [TOKEN_EQUAL] = { IR_FEQ, IR_IEQ, IR_IEQ, IR_IEQ },
    [TOKEN_NOT_EQUAL] = { IR_FNE, IR_INE, IR_INE, IR_INE },
    [TOKEN_LESS] = { IR_FLT, IR_ILT, IR_ULT },
    [TOKEN_GREATER] = { IR_FLT, IR_ILT, IR_ULT },
    [TOKEN_LESS_EQUAL] = { IR_FGE, IR_IGE, IR_UGE },
    [TOKEN_GREATER_EQUAL] = { IR_FGE, IR_IGE, IR_UGE },
    [TOKEN_PLUS] = { IR_FADD, IR_IADD, IR_IADD },
    [TOKEN_STAR] = { IR_FMUL, IR_IMUL, IR_IMUL },
    [TOKEN_SLASH] = { 0, IR_IDIV, IR_UDIV },
    [TOKEN_PERCENT] = { 0, IR_IREM, IR_UREM },
    [TOKEN_SHIFT_LEFT] = { 0, IR_SHL, IR_SHL },
    [TOKEN_SHIFT_RIGHT] = { 0, IR_ISHR, IR_USHR },
    [TOKEN_AMPERSAND] = { 0, IR_AND, IR_AND },
    [TOKEN_CARET] = { 0, IR_XOR, IR_XOR },
    [TOKEN_BAR] = { 0, IR_OR, IR_OR },
};

static ir_value
apply_operator(struct ir_builder *b, enum token_kind op, enum base_type base, ir_value x, ir_value y)
{
    enum ir_op ir_op = binary_ops[op][base];

    if (op == TOKEN_COMMA)
        return y;
    if (op == TOKEN_MINUS)
        return ir_isub(b, x, y);
    if (!ir_op)
        return ir_fdiv(b, x, y);

    ir_value value = op == TOKEN_GREATER || op == TOKEN_LESS_EQUAL ? ir_alu2(b, ir_op, y, x) : ir_alu2(b, ir_op, x, y);
    if ((op == TOKEN_EQUAL || op == TOKEN_NOT_EQUAL) && ir_width(value) > 1)
        return ir_alu1(b, op == TOKEN_EQUAL ? IR_ALL : IR_ANY, value);
    return value;
}

static bool
is_written_as_product(const struct expr *expr)
{
    if (expr->kind == EXPR_UNARY && expr->op == TOKEN_MINUS)
        expr = expr->left;
    return expr->kind == EXPR_BINARY && (expr->op == TOKEN_STAR || expr->op == TOKEN_SLASH);
}

/* Of two products, the right one is fused first, as it would be in a running sum. */
ir_value
lower_vector_operator(struct ir_builder *b, const struct expr *expr, ir_value x, ir_value y)
{
    enum base_type base = expr->left->type->base;

    if (base != TYPE_FLOAT || (expr->op != TOKEN_PLUS && expr->op != TOKEN_MINUS))
        return apply_operator(b, expr->op, base, x, y);
    if (expr->op == TOKEN_MINUS)
        y = ir_alu1(b, IR_FNEG, y);
    if (is_written_as_product(expr->right))
        return ir_add_products(b, y, x, 1 + is_written_as_product(expr->left));
    return is_written_as_product(expr->left) ? ir_add_product(b, x, y) : ir_alu2(b, IR_FADD, x, y);
}

ir_value
dot_product(struct ir_builder *b, ir_value x, ir_value y)
{
    return ir_alu2(b, ir_width(x) > 1 ? IR_FDOT : IR_FMUL, x, y);
}

static ir_value
compare_parts(struct lowering *l, enum token_kind op, const struct type *type, const ir_value *x, const ir_value *y)
{
    struct ir_builder *b = l->b;
    ir_value result = IR_NONE;

    if (is_vector(type))
        return is_double(type) ? compare_doubles(l, op, type, x, y) : apply_operator(b, op, type->base, *x, *y);
    for (uint32_t i = 0, slot = 0; i < part_count(type); slot += part_type(type, i++)->slots) {
        ir_value part = compare_parts(l, op, part_type(type, i), x + slot, y + slot);
        result = i ? ir_alu2(b, op == TOKEN_EQUAL ? IR_AND : IR_OR, result, part) : part;
    }
    return result;
}

static ir_value
vector_times_matrix(struct ir_builder *b, ir_value vector, const ir_value *columns, unsigned count)
{
    ir_value parts[4];

    for (unsigned i = 0; i < count; i++)
        parts[i] = dot_product(b, vector, columns[i]);
    return ir_vec(b, parts, count);
}

const ir_value *
lower_operator(struct lowering *l, const struct expr *expr, const ir_value *x, const ir_value *y)
{
    const struct type *left = expr->left->type, *right = expr->right->type;
    bool is_product = is_matrix_product(expr), is_equality = expr->op == TOKEN_EQUAL || expr->op == TOKEN_NOT_EQUAL;

    if (expr->op == TOKEN_COMMA)
        return y;
    if (is_double(left) && !is_equality)
        return lower_double_operator(l, expr, x, y);

    ir_value *result = new_slots(l, expr->type->slots);
    if (is_equality) {
        *result = compare_parts(l, expr->op, left, x, y);
    } else if (is_product && is_vector(left)) {
        *result = vector_times_matrix(l->b, *x, y, right->columns);
    } else {
        for (unsigned i = 0; i < expr->type->columns; i++)
            result[i] = is_product ? ir_matrix_times_vector(l->b, x, y[i])
                                   : lower_vector_operator(l->b, expr, x[i % left->columns], y[i % right->columns]);
    }
    return result;
}

/* What the source does not cover comes from a diagonal matrix. */
static void
fill_matrix(struct lowering *l, const struct type *type, const struct type *source, const ir_value *columns,
            ir_value diagonal, ir_value *result)
{
    for (unsigned c = 0; c < type->columns; c++) {
        unsigned copied = source && c < source->columns ? MIN(source->rows, type->rows) : 0, count = 0;
        ir_value parts[4];

        if (copied)
            parts[count++] = ir_lanes(columns[c], 0, copied);
        for (unsigned r = copied; r < type->rows; r++)
            parts[count++] = r == c ? diagonal : ir_float(l->b, 0);
        result[c] = count == 1 ? parts[0] : ir_vec(l->b, parts, count);
    }
}

/* Deals the components of the arguments out to the columns of the result. */
struct dealer {
    const struct type *type;
    ir_value *result, parts[4];
    uint8_t column, row, count;
};

static void
deal(struct ir_builder *b, struct dealer *d, ir_value value, enum base_type base)
{
    for (unsigned used = 0, taken; used < ir_width(value) && d->column < d->type->columns; used += taken) {
        taken = MIN(ir_width(value) - used, (unsigned)d->type->rows - d->row);
        d->parts[d->count++] = convert_base(b, ir_lanes(value, used, taken), base, d->type->base);
        if ((d->row += taken) == d->type->rows) {
            d->result[d->column++] = d->count == 1 ? d->parts[0] : ir_vec(b, d->parts, d->count);
            d->row = d->count = 0;
        }
    }
}

static void
construct_from_components(struct lowering *l, const struct expr *expr, ir_value *result)
{
    struct dealer dealer = { expr->type, result };

    for (uint32_t i = 0; i < expr->index; i++) {
        const struct expr *argument = expr->arguments[i];
        if (is_vector(argument->type)) {
            deal(l->b, &dealer, lower_vector(l, argument), argument->type->base);
            continue;
        }
        const ir_value *columns = lower_slots(l, argument);
        for (unsigned c = 0; c < argument->type->columns; c++)
            deal(l->b, &dealer, columns[c], TYPE_FLOAT);
    }
}

void
lower_constructor(struct lowering *l, const struct expr *expr, ir_value *result)
{
    const struct type *type = expr->type, *first = expr->arguments[0]->type;

    if (!type->rows) {
        for (uint32_t i = 0; i < expr->index; result += expr->arguments[i++]->type->slots)
            memcpy(result, lower_slots(l, expr->arguments[i]), expr->arguments[i]->type->slots * sizeof *result);
    } else if (has_doubles(expr)) {
        memcpy(result, lower_double_constructor(l, expr), type->slots * sizeof *result);
    } else if (expr->index == 1 && is_scalar(first)) {
        ir_value value = convert_base(l->b, lower_vector(l, expr->arguments[0]), first->base, type->base);
        if (is_vector(type))
            *result = ir_splat(value, 0, type->rows);
        else
            fill_matrix(l, type, NULL, NULL, value, result);
    } else if (is_matrix(type) && is_matrix(first)) {
        const ir_value *columns = lower_slots(l, expr->arguments[0]);
        fill_matrix(l, type, first, columns, ir_float(l->b, 1), result);
    } else {
        construct_from_components(l, expr, result);
    }
}
