/* Prototypes and definitions of functions. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/parse/parser.h"

static struct variable *
parse_parameter(struct parser *p, bool is_first)
{
    struct qualifiers q;

    parse_qualifiers(p, &q);
    if (p->token.kind == TOKEN_STRUCT && p->pp.language.es)
        error_here(p, "a structure cannot be defined in a parameter");

    const struct type *type = parse_type(p);
    allow_qualifiers(p, &q,
                     DIRECTION_QUALIFIERS | QUALIFIER(CONST) | QUALIFIER(PRECISE) | PRECISION_QUALIFIERS |
                         (type_contains(type, TYPE_IMAGE) ? MEMORY_QUALIFIERS : 0),
                     0, "a parameter");
    if (type == &void_type && is_first && !q.keywords && p->token.kind == TOKEN_RIGHT_PAREN)
        return NULL;
    struct name *name = p->token.kind == TOKEN_IDENTIFIER ? expect_name(p) : NULL;
    type = parse_array_suffix(p, type);
    if (type == &void_type || is_unsized(type))
        error_here(p, "a parameter cannot have type %s", TYPE_NAME(p, type));

    struct variable *parameter = new_variable(p, name, type, STORAGE_LOCAL);
    parameter->direction = q.keywords & QUALIFIER(OUT)     ? PASS_OUT
                           : q.keywords & QUALIFIER(INOUT) ? PASS_IN | PASS_OUT
                                                           : PASS_IN;
    parameter->read_only = q.keywords & QUALIFIER(CONST);
    parameter->precise = q.keywords & QUALIFIER(PRECISE);
    parameter->access = access_of(&q);
    parameter->precision = resolve_precision(p, &q, type);
    if (parameter->direction & PASS_OUT) {
        if (parameter->read_only || contains_opaque(type))
            error_here(p, "constants and opaque types cannot be out parameters");
        if (is_array(type))
            require(p, FEATURE_120_OR_ES, "an array as an out parameter");
    }
    return parameter;
}

static void
parse_parameters(struct parser *p, struct function *function)
{
    ARRAY(struct variable *) parameters = { 0 };

    expect(p, TOKEN_LEFT_PAREN);
    for (bool more = p->token.kind != TOKEN_RIGHT_PAREN; more; more = accept_token(p, TOKEN_COMMA)) {
        struct variable *parameter = parse_parameter(p, !parameters.count);
        if (parameters.count == MAX_PARAMETERS)
            error_here(p, "a function is limited to %d parameters", MAX_PARAMETERS);
        if (parameter)
            array_push(p->arena, &parameters, parameter);
    }
    expect(p, TOKEN_RIGHT_PAREN);
    function->parameters = parameters.items;
    function->parameter_count = parameters.count;
}

static bool
same_parameters(const struct function *a, const struct function *b)
{
    for (uint32_t i = 0; i < MIN(a->parameter_count, b->parameter_count); i++) {
        if (!same_type(a->parameters[i]->type, b->parameters[i]->type))
            return false;
    }
    return a->parameter_count == b->parameter_count;
}

bool
same_prototype(const struct function *a, const struct function *b)
{
    bool agrees = same_parameters(a, b) && same_type(a->result, b->result) && a->precision == b->precision;

    for (uint32_t i = 0; agrees && i < a->parameter_count; i++)
        agrees = a->parameters[i]->direction == b->parameters[i]->direction &&
                 a->parameters[i]->read_only == b->parameters[i]->read_only;
    return agrees;
}

static void
check_against_prototype(struct parser *p, const struct function *old, const struct function *new, struct location at)
{
    if (!same_prototype(old, new))
        error_at(p, at, "`%s` was declared before with another result or other qualifiers", new->name->text);
    if (p->token.kind == TOKEN_LEFT_BRACE ? !!old->body : has(p, FEATURE_ES2) && !old->body)
        error_at(p, at, "`%s` is already %s", new->name->text, old->body ? "defined" : "declared");
}

/* GLSL ES 1.00 lets a shader add overloads to a built-in; GLSL ES 3.00 not even that. */
static void
check_not_builtin(struct parser *p, const struct function *function, struct location at)
{
    struct expr *arguments[MAX_BUILTIN_PARAMETERS];
    uint32_t count = MIN(function->parameter_count, MAX_BUILTIN_PARAMETERS);

    for (uint32_t i = 0; i < count; i++)
        arguments[i] = new_expr(p, EXPR_VARIABLE, function->parameters[i]->type, NULL, NULL);
    if (has(p, FEATURE_ES3) ? names_builtin(p, function->name) : matches_builtin(p, function->name, arguments, count))
        error_at(p, at, "GLSL ES does not let a shader redefine `%s`", function->name->text);
}

/* Gives the function that calls refer to, which is that of the first prototype. */
static struct function *
register_function(struct parser *p, struct function *function, struct location at)
{
    struct name *name = function->name;
    unsigned overloads = 0;

    for (struct function *old = name->functions; old; old = old->next_overload, overloads++) {
        if (same_parameters(old, function)) {
            check_against_prototype(p, old, function, at);
            return old;
        }
    }
    if (overloads == MAX_OVERLOADS)
        error_at(p, at, "a name is limited to %d overloads", MAX_OVERLOADS);
    if (name->word && p->pp.language.es)
        check_not_builtin(p, function, at);
    /* In GLSL 1.10 functions have a name space of their own. */
    bool is_type = name->symbol && name->symbol->kind == SYMBOL_TYPE;
    if (!name->functions && (p->pp.language.version != 110 || is_type || !strncmp(name->text, "gl_", 3)))
        declare_symbol(p, name, SYMBOL_FUNCTION, at);
    function->next_overload = name->functions;
    function->id = p->unit->functions.count;
    array_push(p->arena, &p->unit->functions, function);
    return name->functions = function;
}

static void
parse_body(struct parser *p, struct function *function, struct location at)
{
    struct scope scope = open_scope(p);

    for (uint32_t i = 0; i < function->parameter_count; i++) {
        struct variable *parameter = function->parameters[i];
        if (!parameter->name && !p->pp.language.es)
            error_at(p, at, "each parameter of a definition needs a name");
        if (parameter->name)
            declare_symbol(p, parameter->name, SYMBOL_VARIABLE, at)->variable = parameter;
    }
    p->function = function;
    p->pp.in_function = true;
    p->return_count = 0;
    function->body = new_stmt(p, STMT_COMPOUND, NULL);
    advance(p);
    function->body->body = parse_statements(p);
    if (function->result != &void_type && !p->return_count)
        error_at(p, at, "`%s` has no return statement", function->name->text);
    close_scope(p, scope);
    p->function = NULL;
    p->pp.in_function = false;
    advance(p);

    const struct stmt *last = last_statement(function->body);
    function->returns_early = p->return_count > (last && last->kind == STMT_RETURN);
}

/* From the parameters on. */
struct function *
parse_prototype(struct parser *p, const struct qualifiers *q, const struct type *result, struct name *name,
                struct location at)
{
    struct function *function = arena_new(p->arena, struct function), *enclosing = p->function;

    if (enclosing && p->pp.language.version != 110)
        error_at(p, at, "a function cannot be declared inside another");
    allow_qualifiers(p, q, PRECISION_QUALIFIERS | QUALIFIER(PRECISE), 0, "a function");
    check_inner_sizes(p, result);
    if (is_unsized(result) || contains_opaque(result) || (type_contains(result, TYPE_ARRAY) && has(p, FEATURE_ES2)))
        error_at(p, at, "a function cannot return %s", TYPE_NAME(p, result));
    *function = (struct function){ name, result, .precision = resolve_precision(p, q, result) };
    p->function = function;
    parse_parameters(p, function);
    p->function = enclosing;
    return function;
}

struct function *
parse_function(struct parser *p, const struct qualifiers *q, const struct type *result, struct name *name,
               struct location at)
{
    struct function *function = parse_prototype(p, q, result, name, at);
    bool is_main = !strcmp(name->text, "main");

    if (is_main && (result != &void_type || function->parameter_count))
        error_at(p, at, "main takes no parameters and returns void");

    struct function *registered = register_function(p, function, at);
    if (p->token.kind != TOKEN_LEFT_BRACE || p->function) {
        expect(p, TOKEN_SEMICOLON);
        return registered;
    }
    registered->parameters = function->parameters;
    if (is_main)
        p->unit->main = registered;
    parse_body(p, registered, at);
    return registered;
}
