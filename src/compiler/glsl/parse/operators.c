/* Makes expression nodes, and checks the operands of operators and assignments. */
#include "compiler/glsl/parse/parser.h"
#include "util/double_bits.h"

static void
inherit(struct expr *expr, const struct expr *operand)
{
    expr->flags =
        (expr->flags & operand->flags & EXPR_IS_CONSTANT) | ((expr->flags | operand->flags) & EXPR_HAS_EFFECT);
    expr->cost = MIN(expr->cost + operand->cost, UINT8_MAX);
}

inline struct expr *
new_expr(struct parser *p, enum expr_kind kind, const struct type *type, struct expr *left, struct expr *right)
{
    struct expr *expr = arena_alloc(p->arena, sizeof *expr);

    *expr = (struct expr){ kind, 0, EXPR_IS_CONSTANT, kind >= EXPR_UNARY, 0, type, .left = left, .right = right };
    if (left)
        inherit(expr, left);
    if (right)
        inherit(expr, right);
    return expr;
}

struct expr *
new_list_expr(struct parser *p, enum expr_kind kind, const struct type *type, struct expr **arguments, uint32_t count)
{
    struct expr *expr = new_expr(p, kind, type, NULL, NULL);

    expr->arguments = arguments;
    expr->index = count;
    for (uint32_t i = 0; i < count; i++)
        inherit(expr, arguments[i]);
    if (kind == EXPR_CONSTRUCT && (expr->flags & EXPR_IS_CONSTANT))
        expr->cost = 0;
    return expr;
}

struct expr *
constant_expr(struct parser *p, const struct type *type, const uint32_t *value)
{
    struct expr *expr = new_expr(p, EXPR_CONSTANT, type, NULL, NULL);

    expr->value = value;
    return expr;
}

struct expr *
scalar_expr(struct parser *p, enum base_type base, uint32_t bits)
{
    return constant_expr(p, vector_type(base, 1), arena_copy(p->arena, (uint32_t[4]){ bits }, 16));
}

struct expr *
double_expr(struct parser *p, double value)
{
    uint32_t *words = arena_array(p->arena, uint32_t, 4);

    double_words(value, words);
    return constant_expr(p, vector_type(TYPE_DOUBLE, 1), words);
}

struct expr *
variable_expr(struct parser *p, struct variable *variable)
{
    variable->used = true;
    variable->whole_uses++;
    variable->mentions++;
    p->write_only_reads += variable->storage == STORAGE_BUFFER && variable->access & ACCESS_WRITE_ONLY;
    if (variable->is_const && variable->value)
        return constant_expr(p, variable->type, variable->value);

    struct expr *expr = new_expr(p, EXPR_VARIABLE, variable->type, NULL, NULL);
    expr->variable = variable;
    expr->flags = 0;
    return expr;
}

static bool
base_converts(const struct parser *p, enum base_type from, enum base_type to)
{
    if (to == TYPE_DOUBLE)
        return from <= TYPE_UINT;
    if (to == TYPE_FLOAT)
        return (from == TYPE_INT || from == TYPE_UINT) && has(p, FEATURE_CONVERSIONS);
    return from == TYPE_INT && to == TYPE_UINT && has(p, FEATURE_UINT_CONVERSION) && has(p, FEATURE_CONVERSIONS);
}

bool
converts_to(const struct parser *p, const struct type *from, const struct type *to)
{
    return from->rows == to->rows && from->columns == to->columns && base_converts(p, from->base, to->base);
}

static struct expr *
change_base(struct parser *p, struct expr *expr, enum base_type base)
{
    if (expr->kind == EXPR_CONSTANT && expr->type == INT_TYPE && base != TYPE_DOUBLE)
        return scalar_expr(p, base, base == TYPE_FLOAT ? float_bits((int32_t)*expr->value) : *expr->value);
    return new_expr(p, EXPR_CONVERT, numeric_type(base, expr->type->columns, expr->type->rows), expr, NULL);
}

struct expr *
convert(struct parser *p, struct expr *expr, const struct type *to, struct location at, const char *what)
{
    if (same_type(expr->type, to))
        return expr;
    if (!converts_to(p, expr->type, to))
        error_at(p, at, "%s must be %s, not %s", what, TYPE_NAME(p, to), TYPE_NAME(p, expr->type));
    return change_base(p, expr, to->base);
}

static void
unify_bases(struct parser *p, struct expr **left, struct expr **right)
{
    enum base_type a = (*left)->type->base, b = (*right)->type->base;

    if (likely(a == b))
        return;
    if (base_converts(p, a, b))
        *left = change_base(p, *left, b);
    else if (base_converts(p, b, a))
        *right = change_base(p, *right, a);
}

struct expr *
make_unary(struct parser *p, enum token_kind op, struct expr *operand, struct location at)
{
    const struct type *type = operand->type;

    if (op == TOKEN_TILDE)
        require(p, FEATURE_INTEGERS, "`~`");
    if (op == TOKEN_NOT ? type != BOOL_TYPE : op == TOKEN_TILDE ? !is_integer(type) : !is_numeric(type))
        error_at(p, at, "`%s` does not apply to %s", punctuator_spellings[op], TYPE_NAME(p, type));
    if (op == TOKEN_MINUS && operand->kind == EXPR_CONSTANT && is_scalar(type) && !is_double(type))
        return scalar_expr(p, type->base, type == FLOAT_TYPE ? *operand->value ^ BIT(31) : -*operand->value);

    struct expr *expr = new_expr(p, EXPR_UNARY, type, operand, NULL);
    expr->op = op;
    return expr;
}

/* This and the next few give NULL if the operands do not fit. */
static const struct type *
componentwise_type(const struct type *a, const struct type *b)
{
    if (a->base != b->base || !is_numeric(a))
        return NULL;
    return a == b || is_scalar(b) ? a : is_scalar(a) ? b : NULL;
}

static const struct type *
product_type(const struct type *a, const struct type *b)
{
    if (a->base != b->base || is_scalar(a) || is_scalar(b) || (!is_matrix(a) && !is_matrix(b)))
        return componentwise_type(a, b);
    if (is_vector(a))
        return a->rows == b->rows ? vector_type(a->base, b->columns) : NULL;
    return a->columns == b->rows ? numeric_type(a->base, b->columns, a->rows) : NULL;
}

/* Whether values of a type can be assigned, compared and chosen between. */
static bool
is_whole_value(const struct parser *p, const struct type *type)
{
    return type != &void_type && !is_unsized(type) && !contains_opaque(type) &&
           (!is_array(type) || has(p, FEATURE_120));
}

static const struct type *
binary_type(struct parser *p, enum token_kind op, const struct type *a, const struct type *b)
{
    if (op >= TOKEN_PERCENT) {
        if (!has(p, FEATURE_INTEGERS))
            missing_feature(p, FEATURE_INTEGERS, arena_printf(&p->pp.scratch, "`%s`", punctuator_spellings[op]));
        if (!is_integer(a) || !is_integer(b))
            return NULL;
    }
    switch (op) {
    case TOKEN_COMMA: return b;
    case TOKEN_OR ... TOKEN_AND: return a == BOOL_TYPE && b == BOOL_TYPE ? a : NULL;
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL: return same_type(a, b) && is_whole_value(p, a) ? BOOL_TYPE : NULL;
    case TOKEN_LESS ... TOKEN_GREATER_EQUAL: return a == b && is_scalar(a) && a != BOOL_TYPE ? BOOL_TYPE : NULL;
    case TOKEN_SHIFT_LEFT:
    case TOKEN_SHIFT_RIGHT: return is_scalar(b) || a->rows == b->rows ? a : NULL;
    case TOKEN_STAR: return product_type(a, b);
    default: return componentwise_type(a, b);
    }
}

struct expr *
make_binary(struct parser *p, enum token_kind op, struct expr *left, struct expr *right, struct location at)
{
    const struct type *a = left->type, *b = right->type;

    if (op != TOKEN_COMMA && op != TOKEN_SHIFT_LEFT && op != TOKEN_SHIFT_RIGHT)
        unify_bases(p, &left, &right);

    const struct type *type = binary_type(p, op, left->type, right->type);
    if (!type)
        error_at(p, at, "`%s` does not apply to %s and %s", punctuator_spellings[op], TYPE_NAME(p, a), TYPE_NAME(p, b));
    if (op == TOKEN_COMMA && (is_unsized(b) || (contains_opaque(b) && !type_contains(b, TYPE_SUBROUTINE))))
        error_at(p, at, "a sequence cannot give %s", TYPE_NAME(p, b));

    struct expr *expr = new_expr(p, EXPR_BINARY, type, left, right);
    expr->op = op;
    if (op == TOKEN_COMMA && has(p, FEATURE_ES3))
        expr->flags &= ~EXPR_IS_CONSTANT;
    return expr;
}

static bool
repeats_component(const struct expr *swizzle)
{
    unsigned seen = 0;

    for (unsigned i = 0; i < swizzle->type->rows; i++)
        seen |= BIT(swizzle->index >> 2 * i & 3);
    return count_bits(seen) != swizzle->type->rows;
}

void
mark_written(struct parser *p, const struct expr *target, struct location at)
{
    const struct expr *first_index = NULL;
    unsigned elements = UINT8_MAX;

    for (; target->kind >= EXPR_FIELD && target->kind <= EXPR_SWIZZLE; target = target->left) {
        bool is_element = target->kind == EXPR_INDEX && target->right->kind == EXPR_CONSTANT;
        elements = is_element ? BIT(*target->right->value % 8) : UINT8_MAX;
        first_index = target->kind == EXPR_INDEX ? target->right : NULL;
        if (target->kind == EXPR_SWIZZLE && repeats_component(target))
            error_at(p, at, "a swizzle that is written cannot repeat a component");
    }
    if (target->kind != EXPR_VARIABLE)
        error_at(p, at, "only a variable that is not constant can be written");
    if (target->variable->read_only)
        error_at(p, at, "`%s` cannot be written", target->variable->name->text);
    check_vertex_write(p, target->variable, first_index, at);
    target->variable->written = true;
    target->variable->written_elements |= elements;
}

struct expr *
make_assignment(struct parser *p, enum token_kind op, struct expr *target, struct expr *value, struct location at)
{
    const struct variable *variable = root_variable(target);

    if (unlikely(variable && variable->read_only)) {
        refuse_unless(&p->pp, glsl_ignore_write_to_readonly_var, at, "`%s` cannot be written", variable->name->text);
        return make_binary(p, TOKEN_COMMA, value, target, at);
    }
    mark_written(p, target, at);
    if (unlikely(!is_vector(target->type)) && !is_whole_value(p, target->type))
        error_at(p, at, "%s cannot be assigned in this version", TYPE_NAME(p, target->type));

    struct expr *expr;
    if (op == TOKEN_ASSIGN) {
        note_unread(p, target);
        expr =
            new_expr(p, EXPR_ASSIGN, target->type, target, convert(p, value, target->type, at, "the assigned value"));
    } else {
        expr = make_binary(p, op, target, value, at);
        if (expr->type != target->type)
            error_at(p, at, "the result is %s, not %s", expr->type->name, target->type->name);
    }
    expr->kind = EXPR_ASSIGN;
    expr->op = op;
    expr->flags = EXPR_HAS_EFFECT;
    return expr;
}

struct expr *
make_increment(struct parser *p, enum token_kind op, struct expr *target, bool postfix, struct location at)
{
    enum base_type base = target->type->base;

    if (!is_numeric(target->type))
        error_at(p, at, "`%s` does not apply to %s", punctuator_spellings[op], TYPE_NAME(p, target->type));

    struct expr *one =
        base == TYPE_DOUBLE ? double_expr(p, 1) : scalar_expr(p, base, base == TYPE_FLOAT ? float_bits(1) : 1);
    struct expr *expr = make_assignment(p, op == TOKEN_INCREMENT ? TOKEN_PLUS : TOKEN_MINUS, target, one, at);
    if (postfix)
        expr->kind = EXPR_POSTFIX;
    return expr;
}

struct expr *
make_conditional(struct parser *p, struct expr *operands[3], struct location at)
{
    if (operands[0]->type != BOOL_TYPE)
        error_at(p, at, "a condition must be a bool, not %s", TYPE_NAME(p, operands[0]->type));
    unify_bases(p, &operands[1], &operands[2]);

    const struct type *type = operands[1]->type;
    if (!same_type(type, operands[2]->type) || (type != &void_type && !is_whole_value(p, type)))
        error_at(p, at, "`?:` cannot choose between %s and %s", TYPE_NAME(p, type), TYPE_NAME(p, operands[2]->type));
    return new_list_expr(p, EXPR_CONDITIONAL, type, operands, 3);
}
