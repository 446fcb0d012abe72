/* Declarations of variables, at the top level and in functions. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/parse/parser.h"

struct declarator {
    struct name *name;
    const struct type *type;
    struct expr *initializer;
    struct location at;
};

/* Built-ins, and arrays that had no size, may be declared again. */
static struct variable *
earlier_declaration(struct parser *p, const struct declarator *d)
{
    struct symbol *symbol = d->name->symbol;

    if (!symbol && d->name->word && !p->function)
        symbol = declare_builtin(p, d->name);
    if (!symbol || symbol->kind != SYMBOL_VARIABLE)
        return NULL;
    if (symbol->variable->is_builtin)
        return p->function ? NULL : symbol->variable;
    return symbol->depth == p->scope_depth && is_unsized(symbol->variable->type) ? symbol->variable : NULL;
}

static void
read_initializer(struct parser *p, struct declarator *d)
{
    if (is_array(d->type))
        require(p, FEATURE_120, "an array's initializer");

    struct expr *value = parse_initializer(p, d->type);
    d->type = sized_like(d->type, value->type);
    if (contains_opaque(d->type) || is_unsized(d->type))
        error_at(p, d->at, "`%s` of type %s cannot be initialized so", d->name->text, TYPE_NAME(p, d->type));
    d->initializer = convert(p, value, d->type, d->at, "the initializer");
}

static _Noreturn void
refuse_variable_initializer(struct parser *p, const struct declarator *d)
{
    const char *option = p->pp.language.version == 110 && !p->function ? "allow_glsl_builtin_const_expression"
                         : p->function && !p->pp.language.es           ? "force_glsl_extensions_warn"
                                                                       : NULL;
    if (option)
        error_at(p, d->at, "the initializer of `%s` must be a constant expression (the option %s=true may admit this)",
                 d->name->text, option);
    error_at(p, d->at, "the initializer of `%s` must be a constant expression", d->name->text);
}

static struct stmt *
initialize_local(struct parser *p, struct variable *variable, const struct declarator *d)
{
    if (variable->is_const && (d->initializer->flags & EXPR_IS_CONSTANT)) {
        variable->value = evaluate_constant(p, d->initializer);
        return NULL;
    }
    if (variable->is_const && !has(p, FEATURE_420PACK))
        refuse_variable_initializer(p, d);

    struct stmt *stmt = new_stmt(p, STMT_DECLARE, d->initializer);
    stmt->variable = variable;
    stmt->line = d->at.line;
    return stmt;
}

static void
initialize_global(struct parser *p, struct variable *variable, const struct declarator *d)
{
    if (variable->storage == STORAGE_UNIFORM)
        require(p, FEATURE_120_DESKTOP, "a uniform's initializer");
    else if (variable->storage != STORAGE_GLOBAL)
        error_at(p, d->at, "inputs, outputs and shared variables cannot have initializers");
    variable->initialized = true;
    if (d->initializer->flags & EXPR_IS_CONSTANT) {
        variable->value = evaluate_constant(p, d->initializer);
        return;
    }
    if (variable->read_only)
        refuse_variable_initializer(p, d);
    if (p->pp.language.es)
        refuse_unless(&p->pp, allow_glsl_relaxed_es, d->at, "the initializer of `%s` must be a constant expression",
                      d->name->text);

    struct expr *assignment = make_assignment(p, TOKEN_ASSIGN, variable_expr(p, variable), d->initializer, d->at);
    *p->next_initializer = new_stmt(p, STMT_EXPRESSION, assignment);
    p->next_initializer = &(*p->next_initializer)->next;
}

static struct variable *
create_variable(struct parser *p, const struct qualifiers *q, const struct declarator *d)
{
    enum storage_class storage = p->function ? STORAGE_LOCAL : interface_storage(p, q);
    struct variable *variable = new_variable(p, d->name, d->type, storage);

    if (storage > STORAGE_GLOBAL)
        qualify_interface(p, variable, q);
    else if (q->keywords)
        allow_qualifiers(p, q, QUALIFIER(CONST) | QUALIFIER(PRECISE) | PRECISION_QUALIFIERS, 0,
                         p->function ? "a local variable" : "a variable that is no input or output");
    if (storage != STORAGE_UNIFORM && contains_opaque(d->type))
        error_at(p, d->at, "a sampler, image or counter must be a uniform or a parameter");
    if (is_unsized(d->type) && p->pp.language.es && !holds_vertices(p, storage, variable->patch))
        error_at(p, d->at, "array `%s` needs a size", d->name->text);
    variable->precision = resolve_precision(p, q, d->type);
    variable->precise = q->keywords & QUALIFIER(PRECISE);
    variable->is_const = q->keywords & QUALIFIER(CONST);
    variable->read_only |= variable->is_const;
    if (variable->is_const && !d->initializer)
        error_at(p, d->at, "constant `%s` needs an initializer", d->name->text);
    return variable;
}

/* Reads what follows the name. */
static struct stmt *
declare_variable(struct parser *p, const struct qualifiers *q, struct declarator *d)
{
    d->type = parse_array_suffix(p, d->type);
    if (d->type == &void_type)
        error_at(p, d->at, "`%s` cannot be void", d->name->text);
    if (accept_token(p, TOKEN_ASSIGN))
        read_initializer(p, d);

    struct variable *variable = earlier_declaration(p, d);
    if (variable) {
        redeclare(p, variable, d->type, q);
        if (!d->initializer)
            return NULL;
        if (p->function)
            return new_stmt(p, STMT_EXPRESSION,
                            make_assignment(p, TOKEN_ASSIGN, variable_expr(p, variable), d->initializer, d->at));
    } else {
        variable = create_variable(p, q, d);
        declare_symbol(p, d->name, SYMBOL_VARIABLE, d->at)->variable = variable;
    }
    if (p->function)
        return initialize_local(p, variable, d);
    if (d->initializer)
        initialize_global(p, variable, d);
    return NULL;
}

static struct stmt *
parse_declarators(struct parser *p, const struct qualifiers *q, const struct type *type, bool defines_struct)
{
    struct stmt *first = NULL, **next = &first;
    unsigned count = 0;

    do {
        struct declarator d = { .type = type, .at = p->token.location };
        d.name = expect_name(p);
        if (!count++ && p->token.kind == TOKEN_LEFT_PAREN) {
            if (defines_struct && p->pp.language.es)
                error_at(p, d.at, "a structure cannot be defined in a function's type");
            parse_function(p, q, type, d.name, d.at);
            return NULL;
        }
        if ((*next = declare_variable(p, q, &d)))
            next = &(*next)->next;
    } while (accept_token(p, TOKEN_COMMA));
    expect(p, TOKEN_SEMICOLON);
    return first;
}

/* Gives the statements that a local declaration amounts to. In a function, a type may also start an expression. */
struct stmt *
parse_declaration(struct parser *p)
{
    struct qualifiers q;

    if (p->token.kind == TOKEN_PRECISION) {
        parse_default_precision(p);
        return NULL;
    }
    parse_qualifiers(p, &q);
    if (unlikely(p->token.kind == TOKEN_SUBROUTINE)) {
        parse_subroutine(p, &q);
        return NULL;
    }
    if (q.keywords && !at_type(p)) {
        if (p->token.kind != TOKEN_IDENTIFIER)
            declare_defaults(p, &q);
        else if (q.keywords & (QUALIFIER(UNIFORM) | QUALIFIER(BUFFER) | QUALIFIER(IN) | QUALIFIER(OUT)))
            parse_block(p, &q);
        else
            qualify_existing(p, &q);
        expect(p, TOKEN_SEMICOLON);
        return NULL;
    }

    bool defines_struct = p->token.kind == TOKEN_STRUCT;
    const struct type *type = parse_type(p);
    if (p->token.kind == TOKEN_LEFT_PAREN && p->function && !q.keywords && !defines_struct) {
        p->constructor_type = type;
        struct stmt *stmt = new_stmt(p, STMT_EXPRESSION, parse_expression(p));
        expect(p, TOKEN_SEMICOLON);
        return stmt;
    }
    /* The grammar lets the first declarator be empty: `float, x;`. */
    if (accept_token(p, TOKEN_COMMA) || p->token.kind != TOKEN_SEMICOLON)
        return parse_declarators(p, &q, type, defines_struct);
    if (p->function)
        allow_qualifiers(p, &q, QUALIFIER(CONST) | PRECISION_QUALIFIERS, 0, "a local declaration");
    else if (q.keywords & QUALIFIER(BUFFER))
        error_here(p, "a buffer block needs a name");
    else if (type->base == TYPE_COUNTER)
        declare_counter_defaults(p, &q);
    if (q.keywords & PRECISION_QUALIFIERS)
        resolve_precision(p, &q, type);
    if (p->pp.language.es)
        check_inner_sizes(p, type);
    if (is_unsized(type) && p->pp.language.es)
        error_here(p, "an array needs a size");
    advance(p);
    return NULL;
}

/* The condition of a loop, which may declare a variable. */
struct expr *
parse_condition(struct parser *p, struct stmt **declaration)
{
    struct qualifiers q;

    parse_qualifiers(p, &q);
    if (!q.keywords && !at_type(p))
        return parse_expression(p);

    struct declarator d = { .type = parse_type(p) };
    if (p->token.kind == TOKEN_LEFT_PAREN && !q.keywords) {
        p->constructor_type = d.type;
        return parse_expression(p);
    }
    d.at = p->token.location;
    d.name = expect_name(p);
    if (p->token.kind != TOKEN_ASSIGN)
        expected(p, "`=`");
    *declaration = declare_variable(p, &q, &d);
    return variable_expr(p, d.name->symbol->variable);
}
