/* The parser's top level, its stream of tokens and its scopes. */
#include "compiler/glsl/parse/parser.h"

#include "compiler/glsl/builtins/builtins.h"

static NOINLINE void
check_unavailable_word(struct parser *p, const struct name *name)
{
    if (!has(p, name->word->reserved))
        return;
    if (name->word->feature == FEATURE_NEVER || name->word->feature == FEATURE_BEFORE_ES3)
        error_here(p, "`%s` is a reserved word", name->text);
    missing_feature(p, name->word->feature, arena_printf(&p->pp.scratch, "`%s`", name->text));
}

void
advance(struct parser *p)
{
    preprocessor_next(&p->pp, &p->token);
    if (unlikely(p->pp.expansions.count))
        join_across_expansion(&p->pp, &p->token);
    if (p->token.kind != TOKEN_IDENTIFIER || !p->token.name->word)
        return;

    struct name *name = p->token.name;
    if (name->word->kind > WORD_TYPE) {
        if (name->word->kind == WORD_VARIABLE && builtin_variables[name->word->index].class == BUILTIN_TYPE &&
            !name->symbol)
            declare_builtin(p, name);
    } else if (likely(has(p, name->word->feature))) {
        p->token.kind = name->word->kind == WORD_TYPE ? TOKEN_TYPE : name->word->index;
    } else {
        check_unavailable_word(p, name);
    }
}

void
expected(struct parser *p, const char *what)
{
    const char *quote = p->token.kind == TOKEN_END ? "" : "`";

    error_here(p, "expected %s before %s%.80s%s", what, quote, token_spelling(&p->pp, &p->token), quote);
}

void
missing_feature(struct parser *p, enum feature feature, const char *what)
{
    char need[128];

    feature_describe(feature, need, sizeof need);
    if (p->pp.language.version == 110 && strstr(need, "GLSL 1.20"))
        error_here(p, "%s needs %s (or the option allow_glsl_120_subset_in_110=true)", what, need);
    error_here(p, "%s needs %s%s", what, need, strstr(need, "GL_") ? EXTENSIONS_HINT : "");
}

struct name *
expect_name(struct parser *p)
{
    struct name *name = p->token.name;

    if (p->token.kind != TOKEN_IDENTIFIER)
        expected(p, "a name");
    if (name->length > MAX_TOKEN_LENGTH && p->pp.language.es)
        error_here(p, "GLSL ES limits names to %d characters", MAX_TOKEN_LENGTH);
    advance(p);
    return name;
}

struct symbol *
declare_symbol(struct parser *p, struct name *name, enum symbol_kind kind, struct location at)
{
    bool is_taken = (name->names_block && kind != SYMBOL_BLOCK) || (name->functions && kind == SYMBOL_TYPE);

    if ((name->symbol && name->symbol->depth == p->scope_depth) || (is_taken && p->scope_depth == 1))
        error_at(p, at, "`%s` is already declared in this scope", name->text);
    if (name->text[0] == 'g' && !strncmp(name->text, "gl_", 3))
        error_at(p, at, "`%s`: names that start with gl_ are reserved", name->text);

    struct symbol *symbol = arena_alloc(&p->pp.scratch, sizeof *symbol);
    *symbol = (struct symbol){ kind, p->scope_depth, name, name->symbol, p->symbols };
    return name->symbol = p->symbols = symbol;
}

void
close_scope(struct parser *p, struct scope scope)
{
    for (; p->symbols != scope.symbols; p->symbols = p->symbols->earlier) {
        struct symbol *symbol = p->symbols;

        symbol->name->symbol = symbol->shadowed;
        if (symbol->kind == SYMBOL_VARIABLE && is_unsized(symbol->variable->type))
            symbol->variable->type =
                sized_array(p, symbol->variable->type->element, MAX(symbol->variable->used_length, 1));
    }
    p->precisions = scope.precisions;
    p->scope_depth--;
}

struct variable *
new_variable(struct parser *p, struct name *name, const struct type *type, enum storage_class storage)
{
    struct variable *variable = arena_alloc(p->arena, sizeof *variable);

    if (unlikely(is_array(type)))
        check_inner_sizes(p, type);
    *variable = (struct variable){ name,        type,          .location = -1, .component = -1,
                                   .index = -1, .binding = -1, .offset = -1,   .storage = storage };
    variable->read_only = storage == STORAGE_UNIFORM || storage == STORAGE_IN || storage == STORAGE_SYSTEM;
    if (storage == STORAGE_LOCAL) {
        variable->id = p->function->local_count++;
    } else {
        variable->id = p->unit->globals.count;
        array_push(p->arena, &p->unit->globals, variable);
    }
    return variable;
}

/* A fragment shader gives its colours in one way only: gl_FragColor, gl_FragData or outputs of its own. A second
 * blend source goes the way of the first. */
static void
check_colour_outputs(struct parser *p)
{
    const struct variable *first = NULL;

    array_foreach (global, &p->unit->globals) {
        const struct variable *output = *global;
        if (output->storage != STORAGE_OUT || !output->written || (output->is_builtin && output->slot >= IR_OUT_DEPTH))
            continue;
        if (first && (first->is_builtin != output->is_builtin ||
                      (first->is_builtin && is_array(first->type) != is_array(output->type))))
            error_here(p, "a shader cannot write both `%s` and `%s`", first->name->text, output->name->text);
        first = output;
    }
}

void
start_translation_unit(struct parser *p, const char *source, size_t length)
{
    preprocessor_start(&p->pp, source, length);
    p->unit = arena_new(p->arena, struct translation_unit);
    p->unit->layout = NO_STAGE_LAYOUT;
    p->next_initializer = &p->unit->initializers;
    p->precisions = initial_precisions(p);
    p->scope_depth = 1; /* the built-ins are at 0 */
}

void
parse_translation_unit(struct parser *p, const char *source, size_t length)
{
    start_translation_unit(p, source, length);
    advance(p);
    p->pp.had_code = true;
    while (p->token.kind != TOKEN_END) {
        if (!accept_token(p, TOKEN_SEMICOLON))
            parse_declaration(p);
    }
    if (p->pp.conditionals.count)
        error_at(p, array_last(&p->pp.conditionals).location, "this conditional lacks its #endif");
    if (!has(p, stage_feature(stage_of(p))))
        missing_feature(p, stage_feature(stage_of(p)),
                        arena_printf(&p->pp.scratch, "the %s stage", stage_names[stage_of(p)]));
    check_barriers(p);
    check_last_frag_data(p);
    if (p->write_only_reads)
        error_here(p, "a buffer variable that is writeonly is read");
    if (stage_of(p) == IVY_STAGE_FRAGMENT)
        check_colour_outputs(p);
    p->unit->language = p->pp.language;
    p->unit->invariant_all = p->pp.invariant_all;
}
