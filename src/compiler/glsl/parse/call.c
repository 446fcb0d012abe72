/* Chooses among the overloads of a function, the shader's own and the built-in ones. */
#include "compiler/glsl/builtins/math.h"
#include "compiler/glsl/parse/parser.h"

struct candidate {
    struct function *function;
    const struct builtin_function *builtin;
    uint32_t texture_form;
    struct signature signature; /* unless it is the shader's own */
    bool converted;             /* some argument needs a conversion */
};

struct resolution {
    struct parser *p;
    struct expr **arguments;
    uint32_t count;
    struct candidate exact;
    ARRAY(struct candidate) inexact;
};

static const struct type *
parameter_type(const struct candidate *c, uint32_t i)
{
    return c->function ? c->function->parameters[i]->type : c->signature.parameters[i];
}

static unsigned
parameter_direction(const struct candidate *c, uint32_t i)
{
    if (c->function)
        return c->function->parameters[i]->direction;
    return c->signature.outputs & BIT(i) ? PASS_OUT : PASS_IN;
}

/* Tries r->exact; true if it needs no conversion, which ends the search. */
static bool
consider(struct resolution *r)
{
    struct candidate *c = &r->exact;

    c->converted = false;
    for (uint32_t i = 0; i < r->count; i++) {
        const struct type *given = r->arguments[i]->type, *wanted = parameter_type(c, i);
        unsigned direction = parameter_direction(c, i);

        if (same_type(given, wanted))
            continue;
        if (((direction & PASS_IN) && !converts_to(r->p, given, wanted)) ||
            ((direction & PASS_OUT) && !converts_to(r->p, wanted, given)))
            return false;
        c->converted = true;
    }
    if (c->converted)
        array_push(&r->p->pp.scratch, &r->inexact, *c);
    return !c->converted;
}

static bool
is_available(const struct parser *p, const struct builtin_function *builtin)
{
    if (builtin->stages == (FS | CS))
        return has(p, builtin->feature) && has_derivatives(p);
    return has(p, builtin->feature) && (!builtin->stages || (builtin->stages & BIT(stage_of(p))));
}

static bool
is_overload(const struct builtin_function *builtin, const struct builtin_function *first)
{
    return builtin < builtin_functions + builtin_function_count &&
           (builtin->name == first->name || !strcmp(builtin->name, first->name));
}

static bool
consider_builtins(struct resolution *r, const struct word *word)
{
    struct candidate *c = &r->exact;

    c->function = NULL;
    c->builtin = NULL;
    if (word->kind == WORD_TEXTURE) {
        return texture_signature(r->p, &texture_functions[word->index], r->arguments, r->count, &c->signature,
                                 &c->texture_form) &&
               consider(r);
    }
    if (word->kind != WORD_FUNCTION)
        return false;
    const struct builtin_function *first = &builtin_functions[word->index];
    bool doubles = false;

    for (uint32_t i = 0; i < r->count; i++)
        doubles |= is_double(r->arguments[i]->type) && takes_doubles(first);
    for (c->builtin = first; is_overload(c->builtin, first); c->builtin++) {
        if ((doubles || is_available(r->p, c->builtin)) &&
            builtin_signature(c->builtin, doubles ? TYPE_DOUBLE : TYPE_FLOAT, r->arguments, r->count, &c->signature) &&
            consider(r))
            return true;
    }
    return false;
}

bool
names_builtin(const struct parser *p, const struct name *name)
{
    if (!name->word || name->word->kind != WORD_FUNCTION)
        return name->word && name->word->kind == WORD_TEXTURE && has(p, name->word->feature);

    const struct builtin_function *first = &builtin_functions[name->word->index];
    for (const struct builtin_function *builtin = first; is_overload(builtin, first); builtin++) {
        if (is_available(p, builtin))
            return true;
    }
    return false;
}

bool
matches_builtin(struct parser *p, const struct name *name, struct expr **arguments, uint32_t count)
{
    return consider_builtins(&(struct resolution){ p, arguments, count }, name->word);
}

static bool
same_parameter_types(const struct resolution *r, const struct candidate *a, const struct candidate *b)
{
    for (uint32_t i = 0; i < r->count; i++) {
        if (!same_type(parameter_type(a, i), parameter_type(b, i)))
            return false;
    }
    return true;
}

/* GLSL 4.00, section 6.1: no conversion is best, then float to double; and an integer would rather be a float than a
 * double. Other pairs have no order. */
static bool
converts_better(const struct resolution *r, const struct candidate *a, const struct candidate *b, uint32_t i)
{
    const struct type *given = r->arguments[i]->type, *x = parameter_type(a, i), *y = parameter_type(b, i);

    if (same_type(given, x) || same_type(given, y))
        return !same_type(given, y);
    if (parameter_direction(a, i) & PASS_OUT)
        return is_double(given) && x->base == TYPE_FLOAT && y->base != TYPE_FLOAT;
    return x->base == TYPE_FLOAT && is_double(y);
}

static bool
is_better(const struct resolution *r, const struct candidate *a, const struct candidate *b)
{
    bool better = false;

    for (uint32_t i = 0; i < r->count; i++) {
        if (converts_better(r, b, a, i))
            return false;
        better |= converts_better(r, a, b, i);
    }
    return better;
}

/* The one candidate that is better than every other; NULL if there is none. */
static const struct candidate *
best_inexact(const struct resolution *r)
{
    const struct candidate *best = r->inexact.items;

    array_foreach (c, &r->inexact) {
        if (is_better(r, c, best))
            best = c;
    }
    array_foreach (c, &r->inexact) {
        bool ranks = has(r->p, FEATURE_UINT_CONVERSION) || !c->function;
        bool is_worse = is_better(r, best, c);
        /* Built-ins list their float overloads first, and those win over the uint ones. */
        bool yields = !c->function && (!best->function || same_parameter_types(r, best, c));
        if (c != best && !(ranks && is_worse) && !yields)
            return NULL;
    }
    return best;
}

static NOINLINE _Noreturn void
no_match(const struct resolution *r, const struct name *name, struct location at)
{
    struct parser *p = r->p;
    const char *types = "";

    if (!name->functions && !names_builtin(p, name)) {
        bool is_known = name->word && (name->word->kind == WORD_FUNCTION || name->word->kind == WORD_TEXTURE);
        error_at(p, at, "function `%s` is not %s", name->text,
                 is_known ? "available in this stage or version, or without an extension" EXTENSIONS_HINT : "declared");
    }
    bool may_need_extension = !name->functions && name->word->kind == WORD_TEXTURE && !has(p, FEATURE_130);
    for (uint32_t i = 0; i < MIN(r->count, 16); i++)
        types = arena_printf(&p->pp.scratch, "%s%s%s", types, i ? ", " : "", TYPE_NAME(p, r->arguments[i]->type));
    error_at(p, at, "%s overload of `%s` takes (%s)%s", r->inexact.count ? "more than one" : "no", name->text, types,
             may_need_extension ? EXTENSIONS_HINT : "");
}

static const struct candidate *
resolve(struct resolution *r, const struct name *name, struct location at)
{
    struct parser *p = r->p;

    if (name->symbol && name->symbol->kind != SYMBOL_FUNCTION && p->pp.language.version != 110)
        error_at(p, at, "`%s` is not a function here", name->text);
    for (r->exact.function = name->functions; r->exact.function; r->exact.function = r->exact.function->next_overload) {
        if (r->exact.function->parameter_count == r->count && consider(r))
            return &r->exact;
    }
    /* Before GLSL 1.30, a shader's own function hides every built-in of its name. */
    if (name->word && (!name->functions || has(p, FEATURE_130_OR_ES)) && consider_builtins(r, name->word))
        return &r->exact;

    const struct candidate *best = best_inexact(r);
    if (!best)
        no_match(r, name, at);
    return best;
}

static void
require_constant(struct parser *p, struct expr **argument, const char *what, struct location at)
{
    if (!((*argument)->flags & EXPR_IS_CONSTANT))
        error_at(p, at, "%s must be a constant expression", what);
    *argument = constant_expr(p, (*argument)->type, evaluate_constant(p, *argument));
}

static void
check_texture_constants(struct parser *p, struct expr *call, struct location at)
{
    unsigned form = call->texture_form;
    struct expr **last = &call->arguments[call->index - 1];
    bool may_vary = (form & (TEXTURE_GATHER | TEXTURE_FOUR_OFFSETS)) == TEXTURE_GATHER && has(p, FEATURE_GPU_SHADER5);

    if (form & TEXTURE_OFFSET && !may_vary)
        require_constant(p, last - !!(form & (TEXTURE_BIAS | TEXTURE_COMPONENT)), "a texel offset", at);
    if (!(form & TEXTURE_COMPONENT))
        return;
    require_constant(p, last, "the component to gather", at);
    if (*(*last)->value > 3)
        error_at(p, at, "the component to gather must be 0, 1, 2 or 3");
}

/* Desktop GLSL allows a field, and from 4.40 a swizzle. */
static void
check_interpolant(struct parser *p, const struct expr *expr, struct location at)
{
    const struct variable *root = root_variable(expr);
    bool es = p->pp.language.es;

    for (; root && expr->kind != EXPR_VARIABLE; expr = expr->left) {
        if (expr->kind == EXPR_SWIZZLE ? es || p->pp.language.version < 440 : expr->kind == EXPR_FIELD && es)
            root = NULL;
    }
    if (!root || root->storage != STORAGE_IN)
        error_at(p, at, "only an input, or an element of one, can be interpolated");
}

static void
record_callee(struct parser *p, struct function *callee)
{
    if (p->function && callee->last_caller != p->function)
        array_push(p->arena, &p->function->callees, callee);
    callee->last_caller = p->function;
}

static struct expr *
builtin_expr(struct parser *p, const char *text)
{
    struct name *name = intern_string(p, text);

    return variable_expr(p, (name->symbol ?: declare_builtin(p, name))->variable);
}

static void
pass_arguments(struct resolution *r, const struct candidate *c, struct location at)
{
    for (uint32_t i = 0; i < r->count; i++) {
        if (parameter_direction(c, i) == PASS_OUT)
            note_unread(r->p, r->arguments[i]);
        if (c->function && unlikely(type_contains(r->arguments[i]->type, TYPE_IMAGE)))
            check_image_argument(r->p, r->arguments[i], c->function->parameters[i], at);
        if (parameter_direction(c, i) & PASS_OUT)
            mark_written(r->p, r->arguments[i], at);
        else if (c->converted)
            r->arguments[i] = convert(r->p, r->arguments[i], parameter_type(c, i), at, "the argument");
    }
}

struct expr *
call_expr(struct parser *p, struct function *function, struct expr **arguments, uint32_t count)
{
    struct expr *call = new_list_expr(p, EXPR_CALL, function->result, arguments, count);

    call->function = function;
    call->flags = EXPR_HAS_EFFECT;
    record_callee(p, function);
    return call;
}

/* The uniform follows the arguments. */
struct expr *
make_subroutine_call(struct parser *p, struct expr *uniform, struct expr **arguments, uint32_t count,
                     struct location at)
{
    struct function *prototype = prototype_of(uniform->type);
    struct resolution r = { p, arguments, count, { prototype } };

    if (prototype->parameter_count != count || (!consider(&r) && !r.inexact.count))
        error_at(p, at, "these are not the arguments of %s", uniform->type->name);
    pass_arguments(&r, &r.exact, at);
    return call_expr(p, prototype, arguments, count);
}

struct expr *
make_call(struct parser *p, struct name *name, struct expr **arguments, uint32_t count, struct location at)
{
    struct resolution r;

    r.p = p;
    r.arguments = arguments;
    r.count = count;
    memset(&r.inexact, 0, sizeof r.inexact);

    const struct candidate *c = resolve(&r, name, at);
    pass_arguments(&r, c, at);

    if (!c->function && c->builtin && !c->builtin->lower && !c->builtin->op && !count)
        return make_binary(p, TOKEN_STAR, builtin_expr(p, "gl_ModelViewProjectionMatrix"), builtin_expr(p, "gl_Vertex"),
                           at);

    if (c->function)
        return call_expr(p, c->function, arguments, count);

    struct expr *call =
        new_list_expr(p, c->builtin ? EXPR_BUILTIN : EXPR_TEXTURE, c->signature.result, arguments, count);
    if (c->builtin) {
        call->builtin = c->builtin;
        if (interpolates(c->builtin))
            check_interpolant(p, arguments[0], at);
        if (c->builtin->lower == build_vote)
            call->cost = UINT8_MAX; /* only the lanes that reach it may vote */
        check_stage_call(p, call, at);
        if (c->signature.outputs || call->type == &void_type || !count)
            call->flags = EXPR_HAS_EFFECT;
        if ((!has(p, FEATURE_120_OR_ES) && !options()->allow_glsl_builtin_const_expression) ||
            c->builtin->lower == build_noise)
            call->flags &= ~EXPR_IS_CONSTANT;
        if (c->builtin->takes_place)
            check_memory_call(p, call, at);
    } else {
        call->texture_form = c->texture_form;
        call->flags &= ~EXPR_IS_CONSTANT;
        call->cost = UINT8_MAX;
        check_texture_constants(p, call, at);
    }
    return call;
}
