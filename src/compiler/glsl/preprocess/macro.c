/* Defines and expands macros.
 *
 * An expansion is a list of tokens on a stack that is read before the source. A macro is not expanded while its
 * own expansion is on that stack.
 */
#include <stdio.h>

#include "compiler/glsl/preprocess/preprocessor.h"

/* Stands for every macro that the language defines; the name's word says which. */
struct macro predefined_macro;

bool
macro_is_defined(const struct preprocessor *pp, const struct name *name)
{
    if (name->macro != &predefined_macro)
        return name->macro;
    if (name->word->index >= MACRO_EXTENSION)
        return language_offers(&pp->language, name->word->index - MACRO_EXTENSION);
    return has_feature(pp, name->word->feature);
}

static int
parameter_number(const struct macro *macro, const struct name *name)
{
    for (int i = 0; i < macro->parameter_count; i++) {
        if (macro->parameters[i] == name)
            return i;
    }
    return -1;
}

static void
read_parameters(struct preprocessor *pp, struct macro *macro)
{
    ARRAY(struct name *) names = { 0 };
    struct token token;

    macro->parameter_count = 0;
    for (lex(pp, &token); token.kind != TOKEN_RIGHT_PAREN; lex(pp, &token)) {
        if (names.count) {
            if (token.kind != TOKEN_COMMA)
                source_error(pp, token.location, "expected `,` or `)` after a macro parameter");
            lex(pp, &token);
        }
        if (token.kind != TOKEN_IDENTIFIER)
            source_error(pp, token.location, "expected the name of a macro parameter");
        if (parameter_number(macro, token.name) >= 0)
            source_error(pp, token.location, "two macro parameters are named `%s`", token.name->text);
        if (names.count == MAX_PARAMETERS)
            source_error(pp, token.location, "a macro is limited to %d parameters", MAX_PARAMETERS);
        array_push(&pp->scratch, &names, token.name);
        macro->parameters = names.items;
        macro->parameter_count++;
    }
}

static bool
same_token(const struct token *a, const struct token *b)
{
    if (a->kind != b->kind || a->length != b->length)
        return false;
    if (a->kind == TOKEN_NUMBER || a->kind == TOKEN_STRAY)
        return !memcmp(a->text, b->text, a->length);
    return a->kind != TOKEN_IDENTIFIER || a->name == b->name;
}

static bool
same_macro(const struct macro *a, const struct macro *b)
{
    if (a->length != b->length || a->parameter_count != b->parameter_count)
        return false;
    for (int i = 0; i < a->parameter_count; i++) {
        if (a->parameters[i] != b->parameters[i])
            return false;
    }
    for (uint32_t i = 0; i < a->length; i++) {
        if (!same_token(&a->body[i], &b->body[i]) || (i && a->body[i].after_space != b->body[i].after_space))
            return false;
    }
    return true;
}

void
define_macro(struct preprocessor *pp, const struct token *name)
{
    struct macro *macro = arena_new(&pp->scratch, struct macro);
    token_list body = { 0 };
    struct token token;

    macro->parameter_count = -1;
    lex(pp, &token);
    if (token.kind == TOKEN_LEFT_PAREN && !token.after_space) {
        read_parameters(pp, macro);
        lex(pp, &token);
    }
    for (; token.kind != TOKEN_NEWLINE; lex(pp, &token)) {
        int parameter = token.kind == TOKEN_IDENTIFIER ? parameter_number(macro, token.name) : -1;
        if (parameter >= 0) {
            token.kind = TOKEN_PARAMETER;
            token.length = parameter;
        }
        if (token.kind == TOKEN_HASH && macro->parameter_count >= 0)
            source_error(pp, token.location, "GLSL has no `#` operator");
        macro->pastes |= token.kind == TOKEN_PASTE;
        array_push(&pp->scratch, &body, token);
    }
    if (macro->pastes && pp->language.es && pp->language.version <= 300)
        source_error(pp, name->location, "GLSL ES has no `##` before 3.10");
    macro->body = body.items;
    macro->length = body.count;
    if (name->name->macro && !same_macro(name->name->macro, macro))
        source_error(pp, name->location, "macro `%s` is already defined differently", name->name->text);
    name->name->macro = macro;
}

static void
spend_tokens(struct preprocessor *pp, size_t count, struct location at)
{
    pp->expanded_tokens += count + 1;
    if (pp->expanded_tokens > MAX_EXPANDED_TOKENS)
        source_error(pp, at, "macro expansion is limited to %d tokens", MAX_EXPANDED_TOKENS);
}

static void
push_expansion(struct preprocessor *pp, const struct token *tokens, size_t count, struct macro *macro,
               struct location at)
{
    spend_tokens(pp, count, at);
    if (macro)
        macro->expanding = true;
    array_push(&pp->scratch, &pp->expansions, (struct expansion){ tokens, count ? tokens + count : tokens, macro, at });
}

static bool
next_from_expansion(struct preprocessor *pp, struct token *token)
{
    for (; pp->expansions.count; pp->expansions.count--) {
        struct expansion *top = &array_last(&pp->expansions);
        if (top->next != top->end) {
            *token = *top->next++;
            if (top->macro)
                token->location = top->location;
            if (token->kind == TOKEN_IDENTIFIER && token->name->macro)
                token->final |= token->name->macro->expanding;
            return true;
        }
        if (top->closed) {
            *token = (struct token){ .kind = TOKEN_END, .location = top->location };
            return true;
        }
        if (top->macro)
            top->macro->expanding = false;
    }
    return false;
}

inline void
next_unexpanded(struct preprocessor *pp, struct token *token)
{
    if (unlikely(pp->expansions.count) && next_from_expansion(pp, token))
        return;
    for (lex(pp, token); unlikely(pp->line_is_empty) && token->kind == TOKEN_HASH; lex(pp, token))
        run_directive(pp);
}

struct argument {
    token_list written, expanded;
    bool is_expanded;
};

static struct argument *
read_arguments(struct preprocessor *pp, const struct token *call, unsigned wanted)
{
    struct argument *arguments = arena_array(&pp->tokens, struct argument, wanted + 1);
    unsigned index = 0, depth = 0;
    struct token token;

    for (next_unexpanded(pp, &token); depth || token.kind != TOKEN_RIGHT_PAREN; next_unexpanded(pp, &token)) {
        if (token.kind == TOKEN_END || token.kind == TOKEN_NEWLINE)
            source_error(pp, call->location, "the call of macro `%s` lacks its `)`", call->name->text);
        depth += (token.kind == TOKEN_LEFT_PAREN) - (token.kind == TOKEN_RIGHT_PAREN);
        if (token.kind == TOKEN_COMMA && !depth)
            index++;
        else
            array_push(&pp->tokens, &arguments[MIN(index, wanted)].written, token);
    }
    if (wanted ? index + 1 != wanted : index || arguments[0].written.count)
        source_error(pp, call->location, "macro `%s` takes %u arguments, not %u", call->name->text, wanted, index + 1);
    return arguments;
}

static const token_list *
expand_argument(struct preprocessor *pp, struct argument *argument, struct location at)
{
    struct token token;

    if (argument->is_expanded)
        return &argument->expanded;
    if (++pp->macro_nesting > MAX_MACRO_NESTING)
        source_error(pp, at, "macro calls are limited to %d levels of nesting", MAX_MACRO_NESTING);
    push_expansion(pp, argument->written.items, argument->written.count, NULL, at);
    array_last(&pp->expansions).closed = true;
    for (preprocessor_next(pp, &token); token.kind != TOKEN_END; preprocessor_next(pp, &token))
        array_push(&pp->tokens, &argument->expanded, token);
    pp->expansions.count--;
    pp->macro_nesting--;
    argument->is_expanded = true;
    return &argument->expanded;
}

/* Lexes the two spellings as one text, which must give one token. */
static NOINLINE void
paste(struct preprocessor *pp, struct token *left, const struct token *right, struct location at)
{
    const char *first = token_spelling(pp, left), *second = token_spelling(pp, right);
    size_t length = strlen(first) + strlen(second);
    const char *cursor = pp->cursor, *end = pp->end;

    spend_tokens(pp, length / 8, at);
    char *text = arena_zalloc(&pp->scratch, length + TEXT_PADDING);
    stpcpy(stpcpy(text, first), second);
    pp->cursor = text;
    pp->end = text + length;
    lex(pp, left);
    if (left->length != length)
        source_error(pp, at, "pasting `%.60s` and `%.60s` gives no token", first, second);
    pp->cursor = cursor;
    pp->end = end;
}

static token_list
substitute(struct preprocessor *pp, const struct macro *macro, struct argument *arguments, struct location at)
{
    token_list result = { 0 };
    bool left_is_empty = false;

    if (macro->pastes && (macro->body[0].kind == TOKEN_PASTE || macro->body[macro->length - 1].kind == TOKEN_PASTE))
        source_error(pp, at, "`##` cannot start or end a macro");
    for (uint32_t i = 0; i < macro->length; i++) {
        const struct token *tokens = &macro->body[i];
        bool pasted = i && tokens[-1].kind == TOKEN_PASTE;
        uint32_t count = 1;

        if (tokens->kind == TOKEN_PASTE)
            continue;
        if (tokens->kind == TOKEN_PARAMETER) {
            struct argument *argument = &arguments[tokens->length];
            bool as_written = pasted || (i + 1 < macro->length && tokens[1].kind == TOKEN_PASTE);
            const token_list *list = as_written ? &argument->written : expand_argument(pp, argument, at);
            tokens = list->items;
            count = list->count;
        }
        bool joins = pasted && !left_is_empty && count;
        if (joins)
            paste(pp, &array_last(&result), tokens, at);
        left_is_empty = !count && (!pasted || left_is_empty);
        if (!count || result.count + count > MAX_EXPANDED_TOKENS)
            spend_tokens(pp, count ? MAX_EXPANDED_TOKENS : 0, at);
        for (uint32_t j = joins; j < count; j++)
            array_push(&pp->tokens, &result, tokens[j]);
    }
    return result;
}

static void
expand_predefined(struct preprocessor *pp, struct token *token)
{
    unsigned values[] = { token->location.line, token->location.source, pp->language.version, 1 };

    token->text = arena_printf(&pp->scratch, "%u", values[MIN(token->name->word->index, MACRO_ONE)]);
    token->length = strlen(token->text);
    token->kind = TOKEN_NUMBER;
}

static bool
next_is_left_paren(struct preprocessor *pp)
{
    struct token token;

    next_unexpanded(pp, &token);
    if (token.kind == TOKEN_LEFT_PAREN)
        return true;
    if (token.kind != TOKEN_END && token.kind != TOKEN_NEWLINE) /* these come again by themselves */
        push_expansion(pp, arena_copy(&pp->tokens, &token, sizeof token), 1, NULL, token.location);
    return false;
}

/* False if the token stands as it now is. */
static NOINLINE bool
expand(struct preprocessor *pp, struct token *token)
{
    struct macro *macro = token->name->macro;
    struct argument *arguments = NULL;

    if (macro == &predefined_macro) {
        if (macro_is_defined(pp, token->name))
            expand_predefined(pp, token);
        return false;
    }
    if (!pp->expansions.count && !pp->open_calls)
        arena_reset(&pp->tokens);
    if (macro->parameter_count >= 0) {
        pp->open_calls++;
        if (next_is_left_paren(pp))
            arguments = read_arguments(pp, token, macro->parameter_count);
        pp->open_calls--;
        if (!arguments)
            return false;
    }
    if (arguments || macro->pastes) {
        token_list result = substitute(pp, macro, arguments, token->location);
        push_expansion(pp, result.items, result.count, macro, token->location);
    } else {
        push_expansion(pp, macro->body, macro->length, macro, token->location);
    }
    return true;
}

void
preprocessor_next(struct preprocessor *pp, struct token *token)
{
    do {
        next_unexpanded(pp, token);
    } while (token->kind == TOKEN_IDENTIFIER && unlikely(token->name->macro) && !token->final && expand(pp, token));
}

/* The first character of the next token, if no space comes before it. */
static char
touching_character(struct preprocessor *pp)
{
    for (uint32_t i = pp->expansions.count; i--;) {
        const struct expansion *expansion = &pp->expansions.items[i];
        if (expansion->next != expansion->end)
            return expansion->next->after_space ? ' ' : *token_spelling(pp, expansion->next);
    }
    return *pp->cursor;
}

static bool
continues_token(struct preprocessor *pp, const struct token *token)
{
    bool takes_equals = token->kind == TOKEN_LESS || token->kind == TOKEN_GREATER ||
                        (token->kind >= TOKEN_PLUS && token->kind <= TOKEN_ASSIGN);
    if (token->kind != TOKEN_NUMBER)
        return takes_equals && touching_character(pp) == '=';

    char next = touching_character(pp);
    if (next == '.')
        return !memchr(token->text, '.', token->length);
    return next == 'f' || next == 'u' || (next >= '0' && next <= '9');
}

/* Mesa preprocesses into text and lexes that again, so shaders write `SIZE.0` and `x OP= y`, with macros for the
 * capitals. This joins such pieces, which apart would be a syntax error. */
void
join_across_expansion(struct preprocessor *pp, struct token *token)
{
    while (continues_token(pp, token)) {
        struct token rest;

        next_unexpanded(pp, &rest);
        paste(pp, token, &rest, token->location);
        token->location = rest.location;
    }
}
