/* Statements. Every function here gives a list, which may be empty. */
#include <stdlib.h>

#include "compiler/glsl/parse/parser.h"

static struct stmt *parse_statement(struct parser *p);

struct stmt *
new_stmt(struct parser *p, enum stmt_kind kind, struct expr *expr)
{
    struct stmt *stmt = arena_alloc(p->arena, sizeof *stmt);

    *stmt = (struct stmt){ kind, .line = p->token.location.line, .expr = expr };
    return stmt;
}

static struct stmt **
append(struct stmt **next, struct stmt *list)
{
    for (*next = list; *next;)
        next = &(*next)->next;
    return next;
}

/* The one that runs last, looking into braces. */
struct stmt *
last_statement(struct stmt *list)
{
    while (list && (list->next || list->kind == STMT_COMPOUND))
        list = list->next ?: list->body;
    return list;
}

/* Stops at the closing brace. */
struct stmt *
parse_statements(struct parser *p)
{
    struct stmt *first = NULL, **next = &first;

    while (p->token.kind != TOKEN_RIGHT_BRACE)
        next = append(next, parse_statement(p));
    return first;
}

static void
enter_statement(struct parser *p)
{
    if (++p->statement_nesting > MAX_STATEMENT_NESTING)
        error_here(p, "statements are limited to %d levels of nesting", MAX_STATEMENT_NESTING);
}

/* A statement or braces, in the scope that the caller has opened. */
static struct stmt *
parse_body(struct parser *p)
{
    enter_statement(p);
    bool braced = accept_token(p, TOKEN_LEFT_BRACE);
    struct stmt *body = braced ? parse_statements(p) : parse_statement(p);
    if (braced)
        advance(p);
    p->statement_nesting--;
    return body;
}

static struct stmt *
parse_scoped_body(struct parser *p)
{
    struct scope scope = open_scope(p);
    struct stmt *body = parse_body(p);

    close_scope(p, scope);
    return body;
}

static struct expr *
check_condition(struct parser *p, struct expr *condition)
{
    if (condition->type != BOOL_TYPE)
        error_here(p, "a condition must be a bool, not %s", TYPE_NAME(p, condition->type));
    return condition;
}

static struct expr *
parse_parenthesized_condition(struct parser *p)
{
    expect(p, TOKEN_LEFT_PAREN);
    struct expr *condition = check_condition(p, parse_expression(p));
    expect(p, TOKEN_RIGHT_PAREN);
    return condition;
}

/* A chain of `else if` is read in a loop, so it does not count as nesting. */
static struct stmt *
parse_if(struct parser *p)
{
    struct stmt *first = NULL, **next = &first;

    do {
        struct stmt *stmt = *next = new_stmt(p, STMT_IF, NULL);
        advance(p);
        stmt->expr = parse_parenthesized_condition(p);
        stmt->body = parse_scoped_body(p);
        if (!accept_token(p, TOKEN_ELSE))
            return first;
        next = &stmt->otherwise;
    } while (p->token.kind == TOKEN_IF);
    *next = parse_scoped_body(p);
    return first;
}

/* `if (condition) {} else break;` */
static struct stmt *
break_unless(struct parser *p, struct expr *condition)
{
    struct stmt *stmt = new_stmt(p, STMT_IF, make_unary(p, TOKEN_NOT, condition, p->token.location));

    stmt->body = new_stmt(p, STMT_BREAK, NULL);
    return stmt;
}

static struct stmt *
parse_loop_test(struct parser *p)
{
    struct stmt *test = NULL;
    struct expr *condition = check_condition(p, parse_condition(p, &test));

    append(test ? &test->next : &test, break_unless(p, condition));
    return test;
}

static void
parse_loop_body(struct parser *p, struct stmt *loop, bool scoped)
{
    struct stmt *outer_loop = p->loop, *outer_breakable = p->breakable;

    p->loop = p->breakable = loop;
    loop->body = scoped ? parse_scoped_body(p) : parse_body(p);
    p->loop = outer_loop;
    p->breakable = outer_breakable;
}

static struct stmt *
parse_for_or_while(struct parser *p)
{
    struct stmt *loop = new_stmt(p, STMT_LOOP, NULL), *first = NULL;
    bool is_for = p->token.kind == TOKEN_FOR;
    struct scope scope = open_scope(p);

    advance(p);
    expect(p, TOKEN_LEFT_PAREN);
    if ((p->token.kind >= TOKEN_IF && p->token.kind <= TOKEN_DEMOTE) || p->token.kind == TOKEN_LEFT_BRACE)
        expected(p, "a declaration or an expression");
    append(append(&first, is_for ? parse_statement(p) : NULL), loop);
    if (!is_for || p->token.kind != TOKEN_SEMICOLON)
        loop->test = parse_loop_test(p);
    if (is_for) {
        expect(p, TOKEN_SEMICOLON);
        if (p->token.kind != TOKEN_RIGHT_PAREN)
            loop->step = new_stmt(p, STMT_EXPRESSION, parse_expression(p));
    }
    expect(p, TOKEN_RIGHT_PAREN);
    parse_loop_body(p, loop, false);
    close_scope(p, scope);
    return first;
}

static struct stmt *
parse_do(struct parser *p)
{
    struct stmt *loop = new_stmt(p, STMT_LOOP, NULL);

    advance(p);
    parse_loop_body(p, loop, true);
    if (!accept_token(p, TOKEN_WHILE))
        expected(p, "`while`");
    loop->step = break_unless(p, parse_parenthesized_condition(p));
    expect(p, TOKEN_SEMICOLON);
    return loop;
}

static void
parse_label(struct parser *p, const struct stmt *stmt, struct switch_case *current, bool *had_default)
{
    if (accept_token(p, TOKEN_DEFAULT)) {
        if (*had_default)
            error_here(p, "a switch has only one default");
        current->is_default = *had_default = true;
    } else {
        advance(p);
        struct expr *label = parse_expression(p);
        uint32_t value = constant_integer(p, label, "a case label");
        if (label->type != stmt->expr->type && !has(p, FEATURE_UINT_CONVERSION))
            error_here(p, "a case label must have the type of the switch's value");
        array_push(p->arena, &current->labels, value);
    }
    expect(p, TOKEN_COLON);
}

static int
compare_labels(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint32_t));
}

static void
check_labels_differ(struct parser *p, const struct stmt *stmt)
{
    ARRAY(uint32_t) labels = { 0 };

    for (const struct switch_case *c = stmt->cases; c; c = c->next) {
        array_foreach (label, &c->labels)
            array_push(&p->pp.scratch, &labels, *label);
    }
    if (labels.count)
        qsort(labels.items, labels.count, sizeof *labels.items, compare_labels);
    for (uint32_t i = 1; i < labels.count; i++) {
        if (labels.items[i] == labels.items[i - 1])
            error_here(p, "this switch has two cases for %d", (int32_t)labels.items[i]);
    }
}

/* Drops the final break, and moves declarations to the switch itself, since later cases see them. */
static void
finish_case(struct parser *p, struct stmt *stmt, struct switch_case *c)
{
    struct stmt *last = last_statement(c->body);

    c->falls_through = !last || last->kind < STMT_BREAK || last->kind >= STMT_DISCARD;
    if (last && last->kind == STMT_BREAK) {
        last->kind = STMT_COMPOUND;
        stmt->exits--;
    }
    for (struct stmt *s = c->body; s; s = s->next) {
        if (s->kind != STMT_DECLARE)
            continue;
        struct stmt *declaration = new_stmt(p, STMT_DECLARE, NULL);
        declaration->variable = s->variable;
        declaration->next = stmt->body;
        stmt->body = declaration;
        s->variable->written = true;
        s->kind = s->expr ? STMT_EXPRESSION : STMT_COMPOUND;
        if (s->expr) {
            s->expr = new_expr(p, EXPR_ASSIGN, s->expr->type, variable_expr(p, s->variable), s->expr);
            s->expr->op = TOKEN_ASSIGN;
        }
    }
}

static bool
at_label(const struct parser *p)
{
    return p->token.kind == TOKEN_CASE || p->token.kind == TOKEN_DEFAULT;
}

static void
parse_cases(struct parser *p, struct stmt *stmt)
{
    bool had_default = false;

    for (struct switch_case **next = &stmt->cases; p->token.kind != TOKEN_RIGHT_BRACE; next = &(*next)->next) {
        struct switch_case *c = *next = arena_new(p->arena, struct switch_case);
        struct stmt **tail = &c->body;

        if (!at_label(p))
            expected(p, "`case` or `default`");
        while (at_label(p))
            parse_label(p, stmt, c, &had_default);
        do
            tail = append(tail, parse_statement(p));
        while (!at_label(p) && p->token.kind != TOKEN_RIGHT_BRACE);
        finish_case(p, stmt, c);
    }
}

static NOINLINE struct stmt *
parse_switch(struct parser *p)
{
    struct stmt *stmt = new_stmt(p, STMT_SWITCH, NULL), *outer = p->breakable;

    advance(p);
    expect(p, TOKEN_LEFT_PAREN);
    stmt->expr = parse_expression(p);
    if (!is_integer(stmt->expr->type) || !is_scalar(stmt->expr->type))
        error_here(p, "a switch needs an int or uint, not %s", TYPE_NAME(p, stmt->expr->type));
    expect(p, TOKEN_RIGHT_PAREN);
    expect(p, TOKEN_LEFT_BRACE);

    struct scope scope = open_scope(p);
    enter_statement(p);
    p->breakable = stmt;
    parse_cases(p, stmt);
    p->breakable = outer;
    p->statement_nesting--;
    close_scope(p, scope);
    check_labels_differ(p, stmt);
    advance(p);
    return stmt;
}

static struct expr *
parse_return_value(struct parser *p)
{
    const struct type *result = p->function->result;
    struct location at = p->token.location;

    p->return_count++;
    if ((p->token.kind == TOKEN_SEMICOLON) != (result == &void_type))
        error_at(p, at, "`%s` must return %s", p->function->name->text,
                 result == &void_type ? "no value" : TYPE_NAME(p, result));
    if (result == &void_type)
        return NULL;

    struct expr *value = parse_expression(p);
    if (!same_type(value->type, result) && !has(p, p->pp.language.es ? FEATURE_CONVERSIONS : FEATURE_420PACK))
        error_at(p, at, "the result must be %s, not %s", TYPE_NAME(p, result), TYPE_NAME(p, value->type));
    return convert(p, value, result, at, "the result");
}

static NOINLINE struct stmt *
parse_jump(struct parser *p)
{
    struct stmt *stmt = new_stmt(p, STMT_BREAK + p->token.kind - TOKEN_BREAK, NULL);
    struct stmt *left = stmt->kind == STMT_BREAK ? p->breakable : p->loop;

    if (stmt->kind >= STMT_DISCARD && stage_of(p) != IVY_STAGE_FRAGMENT)
        error_here(p, "only a fragment shader can %s", p->token.name->text);
    p->unit->may_demote |= stmt->kind == STMT_DEMOTE;
    if (stmt->kind <= STMT_CONTINUE) {
        if (!left)
            error_here(p, "there is nothing here for `%s` to leave", p->token.name->text);
        left->exits += stmt->kind == STMT_CONTINUE || left->kind == STMT_SWITCH;
    }
    advance(p);
    if (stmt->kind == STMT_RETURN)
        stmt->expr = parse_return_value(p);
    expect(p, TOKEN_SEMICOLON);
    return stmt;
}

static struct stmt *
parse_statement(struct parser *p)
{
    struct stmt *stmt;

    switch (p->token.kind) {
    case TOKEN_SEMICOLON: advance(p); return NULL;
    case TOKEN_LEFT_BRACE:
        stmt = new_stmt(p, STMT_COMPOUND, NULL);
        stmt->body = parse_scoped_body(p);
        return stmt;
    case TOKEN_IF: return parse_if(p);
    case TOKEN_FOR:
    case TOKEN_WHILE: return parse_for_or_while(p);
    case TOKEN_DO: return parse_do(p);
    case TOKEN_SWITCH: return parse_switch(p);
    case TOKEN_BREAK ... TOKEN_DEMOTE: return parse_jump(p);
    default: break;
    }
    if (p->token.kind >= TOKEN_LAYOUT || p->token.kind == TOKEN_PRECISION || at_type(p))
        return parse_declaration(p);
    stmt = new_stmt(p, STMT_EXPRESSION, NULL);
    stmt->expr = parse_expression(p);
    expect(p, TOKEN_SEMICOLON);
    return stmt;
}
