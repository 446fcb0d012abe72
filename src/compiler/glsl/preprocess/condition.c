/* Evaluates the integer expressions of #if, #elif and #line. */
#include "compiler/glsl/preprocess/preprocessor.h"

struct evaluation {
    struct preprocessor *pp;
    struct token *token;
    unsigned nesting;
};

static int64_t evaluate_binary(struct evaluation *e, unsigned lowest, bool live);

static void
expect_right_paren(struct evaluation *e)
{
    if (e->token->kind != TOKEN_RIGHT_PAREN)
        source_error(e->pp, e->token->location, "expected `)` in a preprocessor expression");
}

static bool
evaluate_defined(struct evaluation *e)
{
    next_unexpanded(e->pp, e->token);
    bool parenthesized = e->token->kind == TOKEN_LEFT_PAREN;
    if (parenthesized)
        next_unexpanded(e->pp, e->token);
    if (e->token->kind != TOKEN_IDENTIFIER)
        source_error(e->pp, e->token->location, "`defined` needs the name of a macro");
    bool defined = macro_is_defined(e->pp, e->token->name);
    if (parenthesized) {
        next_unexpanded(e->pp, e->token);
        expect_right_paren(e);
    }
    return defined;
}

static NOINLINE int64_t
evaluate_operand(struct evaluation *e, bool live)
{
    struct token *token = e->token;

    if (token->kind == TOKEN_NUMBER) {
        struct number number = read_number(e->pp, token);
        if (number.is_float)
            source_error(e->pp, token->location, "the preprocessor computes only with integers");
        return number.bits;
    }
    if (token->kind != TOKEN_IDENTIFIER)
        source_error(e->pp, token->location, "expected a value before `%s`", token_spelling(e->pp, token));
    if (!strcmp(token->name->text, "defined"))
        return evaluate_defined(e);
    if (live && e->pp->language.es)
        source_error(e->pp, token->location, "macro `%s` is not defined", token->name->text);
    return 0;
}

/* `live` is false in the half of `&&` or `||` that does not count. */
static int64_t
evaluate_unary(struct evaluation *e, bool live)
{
    unsigned kind = e->token->kind;
    uint64_t value;

    if (++e->nesting > MAX_EXPRESSION_NESTING)
        source_error(e->pp, e->token->location, "expressions are limited to %d levels of nesting",
                     MAX_EXPRESSION_NESTING);
    if (kind == TOKEN_PLUS || kind == TOKEN_MINUS || kind == TOKEN_NOT || kind == TOKEN_TILDE) {
        preprocessor_next(e->pp, e->token);
        value = evaluate_unary(e, live);
        value = kind == TOKEN_MINUS ? -value : kind == TOKEN_NOT ? !value : kind == TOKEN_TILDE ? ~value : value;
    } else {
        if (kind == TOKEN_LEFT_PAREN) {
            preprocessor_next(e->pp, e->token);
            value = evaluate_binary(e, 1, live);
            expect_right_paren(e);
        } else {
            value = evaluate_operand(e, live);
        }
        preprocessor_next(e->pp, e->token);
    }
    e->nesting--;
    return value;
}

static int64_t
apply(unsigned op, int64_t a, int64_t b)
{
    switch (op) {
    case TOKEN_OR: return a || b;

    case TOKEN_AND: return a && b;
    case TOKEN_BAR: return a | b;
    case TOKEN_CARET: return a ^ b;
    case TOKEN_AMPERSAND: return a & b;
    case TOKEN_EQUAL: return a == b;
    case TOKEN_NOT_EQUAL: return a != b;
    case TOKEN_LESS: return a < b;
    case TOKEN_GREATER: return a > b;
    case TOKEN_LESS_EQUAL: return a <= b;
    case TOKEN_GREATER_EQUAL: return a >= b;
    case TOKEN_SHIFT_LEFT: return (uint64_t)a << (b & 63);
    case TOKEN_SHIFT_RIGHT: return a >> (b & 63);
    case TOKEN_PLUS: return (uint64_t)a + b;
    case TOKEN_MINUS: return (uint64_t)a - b;
    case TOKEN_STAR: return (uint64_t)a * b;
    case TOKEN_SLASH: return b == -1 ? (int64_t)(0 - (uint64_t)a) : b ? a / b : 0;
    default: return b && b != -1 ? a % b : 0;
    }
}

static int64_t
evaluate_binary(struct evaluation *e, unsigned lowest, bool live)
{
    int64_t left = evaluate_unary(e, live);

    while (binary_precedence[e->token->kind] >= lowest && e->token->kind != TOKEN_XOR) {
        unsigned op = e->token->kind;
        bool decided = op == TOKEN_OR ? left : op == TOKEN_AND && !left;

        preprocessor_next(e->pp, e->token);
        e->nesting++;
        int64_t right = evaluate_binary(e, binary_precedence[op] + 1, live && !decided);
        e->nesting--;
        if (live && !right && (op == TOKEN_SLASH || op == TOKEN_PERCENT))
            source_error(e->pp, e->token->location, "division by zero in a preprocessor expression");
        left = apply(op, left, right);
    }
    return left;
}

/* `next` is the expression's first token, and becomes the one after it. */
int64_t
evaluate_condition(struct preprocessor *pp, struct token *next)
{
    return evaluate_binary(&(struct evaluation){ pp, next }, 1, true);
}
