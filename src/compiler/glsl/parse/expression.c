/* The grammar of expressions. operators.c, selector.c, constructor.c and call.c give them their types. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/parse/parser.h"

static void
enter_expression(struct parser *p)
{
    if (++p->expression_nesting > MAX_EXPRESSION_NESTING)
        error_here(p, "expressions are limited to %d levels of nesting", MAX_EXPRESSION_NESTING);
}

static NOINLINE struct expr *
parse_number(struct parser *p)
{
    struct number number = read_number(&p->pp, &p->token);

    if (number.has_suffix && number.is_float && !has(p, FEATURE_120))
        source_warning(&p->pp, p->token.location, "a number's suffix needs GLSL 1.20 or GLSL ES 3.00");
    else if (number.has_suffix && !number.is_float)
        require(p, FEATURE_INTEGERS, "a number's suffix");
    if (number.too_large)
        (has(p, FEATURE_130) ? source_error : source_warning)(&p->pp, p->token.location,
                                                              "this integer does not fit in 32 bits");
    if (number.is_double)
        require(p, FEATURE_DOUBLES, "a double");
    advance(p);
    if (number.is_double)
        return double_expr(p, number.precise_value);
    return scalar_expr(p, number.is_float ? TYPE_FLOAT : number.is_unsigned ? TYPE_UINT : TYPE_INT, number.bits);
}

/* Moves the top of the argument stack into the shader. */
static struct expr **
pop_arguments(struct parser *p, uint32_t count)
{
    p->arguments.count -= count;
    return count ? arena_copy(p->arena, p->arguments.items + p->arguments.count, count * sizeof(struct expr *)) : NULL;
}

static uint32_t
parse_arguments(struct parser *p)
{
    uint32_t count = 0;

    expect(p, TOKEN_LEFT_PAREN);
    if (p->token.kind == TOKEN_TYPE && named_types[p->token.name->word->index].type == &void_type) {
        advance(p);
    } else if (p->token.kind != TOKEN_RIGHT_PAREN) {
        do {
            array_push(&p->pp.scratch, &p->arguments, parse_assignment(p));
            count++;
        } while (accept_token(p, TOKEN_COMMA));
    }
    expect(p, TOKEN_RIGHT_PAREN);
    return count;
}

static struct expr *
parse_constructor(struct parser *p)
{
    struct location at = p->token.location;
    const struct type *type = p->constructor_type ?: parse_type(p);

    p->constructor_type = NULL;
    if (is_array(type))
        require(p, FEATURE_120, "an array's constructor");
    uint32_t count = parse_arguments(p);
    return make_constructor(p, type, pop_arguments(p, count), count, at);
}

static NOINLINE _Noreturn void
undeclared(struct parser *p, const struct name *name, struct location at)
{
    if (name->word && name->word->kind == WORD_VARIABLE)
        error_at(p, at, "`%s` is not available in this stage, version or profile", name->text);
    error_at(p, at, "`%.200s` is not a declared variable", name->text);
}

NOINLINE struct expr *
parse_subroutine_call(struct parser *p, struct expr *uniform)
{
    struct location at = p->token.location;
    uint32_t count = parse_arguments(p);

    array_push(&p->pp.scratch, &p->arguments, uniform);
    return make_subroutine_call(p, uniform, pop_arguments(p, count + 1), count, at);
}

static struct expr *
parse_name(struct parser *p)
{
    struct name *name = p->token.name;
    struct location at = p->token.location;

    advance(p);
    if (p->token.kind == TOKEN_LEFT_PAREN) {
        if (unlikely(name->symbol && name->symbol->kind == SYMBOL_VARIABLE) &&
            name->symbol->variable->type->base == TYPE_SUBROUTINE)
            return parse_subroutine_call(p, variable_expr(p, name->symbol->variable));

        uint32_t count = parse_arguments(p);
        return make_call(p, name, pop_arguments(p, count), count, at);
    }

    struct symbol *symbol = name->symbol ?: declare_builtin(p, name);
    if (symbol && symbol->kind == SYMBOL_BLOCK)
        return block_expr(p, symbol->block);
    if (!symbol || symbol->kind != SYMBOL_VARIABLE || symbol->variable->hidden)
        undeclared(p, name, at);
    return variable_expr(p, symbol->variable);
}

static struct expr *
parse_primary(struct parser *p)
{
    struct expr *expr;

    if (p->constructor_type || (p->token.kind != TOKEN_STRUCT && at_type(p)))
        return parse_constructor(p);
    switch (p->token.kind) {
    case TOKEN_IDENTIFIER: return parse_name(p);
    case TOKEN_NUMBER: return parse_number(p);
    case TOKEN_TRUE:
    case TOKEN_FALSE:
        expr = scalar_expr(p, TYPE_BOOL, p->token.kind == TOKEN_TRUE ? ~0u : 0);
        advance(p);
        return expr;
    case TOKEN_LEFT_PAREN:
        advance(p);
        expr = parse_expression(p);
        expect(p, TOKEN_RIGHT_PAREN);
        return expr;
    default: expected(p, "an expression");
    }
}

static struct expr *
parse_unary(struct parser *p)
{
    enum token_kind op = p->token.kind;
    struct location at = p->token.location;

    if (likely(op != TOKEN_PLUS && op != TOKEN_MINUS && (op < TOKEN_NOT || op > TOKEN_DECREMENT))) {
        struct expr *expr = parse_primary(p);
        op = p->token.kind;
        bool selects = op == TOKEN_DOT || op == TOKEN_LEFT_BRACKET || op == TOKEN_INCREMENT || op == TOKEN_DECREMENT;
        return selects ? parse_selectors(p, expr) : expr;
    }
    advance(p);
    enter_expression(p);
    struct expr *operand = parse_unary(p);
    p->expression_nesting--;
    if (op == TOKEN_INCREMENT || op == TOKEN_DECREMENT)
        return make_increment(p, op, operand, false, at);
    return make_unary(p, op, operand, at);
}

/* Takes in the operators that follow `left`, down to the given precedence. */
static struct expr *
parse_operators(struct parser *p, struct expr *left, unsigned lowest)
{
    while (binary_precedence[p->token.kind] >= lowest) {
        enum token_kind op = p->token.kind;
        struct location at = p->token.location;

        advance(p);
        struct expr *right = parse_unary(p);
        if (binary_precedence[p->token.kind] > binary_precedence[op]) {
            enter_expression(p);
            right = parse_operators(p, right, binary_precedence[op] + 1);
            p->expression_nesting--;
        }
        left = make_binary(p, op, left, right, at);
    }
    return left;
}

static NOINLINE struct expr *
parse_choices(struct parser *p, struct expr *condition)
{
    struct location at = p->token.location;
    struct expr **operands = arena_array_uninit(p->arena, struct expr *, 3);

    operands[0] = condition;
    advance(p);
    operands[1] = parse_expression(p);
    expect(p, TOKEN_COLON);
    operands[2] = parse_assignment(p);
    return make_conditional(p, operands, at);
}

inline struct expr *
parse_conditional(struct parser *p)
{
    enter_expression(p);
    struct expr *expr = parse_unary(p);
    if (binary_precedence[p->token.kind])
        expr = parse_operators(p, expr, 1);
    if (p->token.kind == TOKEN_QUESTION)
        expr = parse_choices(p, expr);
    p->expression_nesting--;
    return expr;
}

struct expr *
parse_assignment(struct parser *p)
{
    struct expr *target = parse_conditional(p);
    enum token_kind op = p->token.kind;
    struct location at = p->token.location;

    if (op < TOKEN_ASSIGN || op > TOKEN_BAR_ASSIGN)
        return target;
    advance(p);
    enter_expression(p);
    struct expr *value = parse_assignment(p);
    p->expression_nesting--;
    return make_assignment(p, op == TOKEN_ASSIGN ? op : op - TOKEN_ASSIGN_DISTANCE, target, value, at);
}

struct expr *
parse_expression(struct parser *p)
{
    struct expr *expr = parse_assignment(p);

    while (accept_token(p, TOKEN_COMMA)) {
        struct expr *next = parse_assignment(p);
        expr = make_binary(p, TOKEN_COMMA, expr, next, p->token.location);
    }
    return expr;
}

/* An expression, or a list in braces. */
struct expr *
parse_initializer(struct parser *p, const struct type *type)
{
    struct location at = p->token.location;
    uint32_t count = 0;

    if (p->token.kind != TOKEN_LEFT_BRACE)
        return parse_assignment(p);
    require(p, FEATURE_420PACK, "an initializer in braces");
    if (is_scalar(type) || (contains_opaque(type) && !is_aggregate(type)))
        error_here(p, "%s cannot be initialized with braces", type->name);
    advance(p);

    uint32_t wanted = is_vector(type) ? type->rows : part_count(type);
    do {
        if (wanted && count == wanted)
            error_here(p, "too many initializers for %s", TYPE_NAME(p, type));
        const struct type *part = is_vector(type) ? vector_type(type->base, 1) : part_type(type, count);
        struct expr *value = parse_initializer(p, part);
        array_push(&p->pp.scratch, &p->arguments,
                   convert(p, value, sized_like(part, value->type), at, "an initializer"));
        count++;
    } while (accept_token(p, TOKEN_COMMA) && p->token.kind != TOKEN_RIGHT_BRACE);
    if (count < wanted)
        error_here(p, "too few initializers for %s", TYPE_NAME(p, type));
    expect(p, TOKEN_RIGHT_BRACE);
    return make_constructor(p, type, pop_arguments(p, count), count, at);
}

int32_t
constant_integer(struct parser *p, struct expr *expr, const char *what)
{
    if (!is_integer(expr->type) || !is_scalar(expr->type) || !(expr->flags & EXPR_IS_CONSTANT))
        error_here(p, "%s must be a constant integer", what);
    return *evaluate_constant(p, expr);
}
