/* Runs preprocessor directives, and skips the lines that a conditional leaves out. */
#include <stdio.h>

#include "compiler/glsl/preprocess/preprocessor.h"
#include "compiler/link/interface.h"

enum { MAX_WARNINGS = 50 };

static void PRINTF_LIKE(4, 0)
    report(struct preprocessor *pp, struct location at, const char *kind, const char *format, va_list args)
{
    text_printf(pp->log, "%u:%u:%u: %s: ", at.source, at.line, at.column, kind);
    text_vprintf(pp->log, format, args);
    text_puts(pp->log, "\n");
}

void
source_error(struct preprocessor *pp, struct location at, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    report(pp, at, "error", format, args);
    va_end(args);
    longjmp(*pp->arena->on_failure, FAILED_REFUSED);
}

void
source_warning(struct preprocessor *pp, struct location at, const char *format, ...)
{
    va_list args;

    if (++pp->warning_count > MAX_WARNINGS)
        return;
    va_start(args, format);
    report(pp, at, "warning", format, args);
    va_end(args);
}

void
source_fault(struct preprocessor *pp, struct location at, bool admitted, const char *option, const char *format, ...)
{
    char cause[256];
    va_list args;

    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    if (!admitted)
        source_error(pp, at, "%s (the option %s=true admits this)", cause, option);
    source_warning(pp, at, "%s", cause);
}

static inline bool
is_word(const struct token *token, const char *word)
{
    return token->kind == TOKEN_IDENTIFIER && token->name->length == strlen(word) &&
           !memcmp(token->name->text, word, strlen(word));
}

static void
check_line_ends(struct preprocessor *pp, const struct token *token)
{
    if (token->kind != TOKEN_NEWLINE)
        refuse_unless(pp, allow_extra_pp_tokens, token->location, "unexpected `%.60s` at the end of a directive",
                      token_spelling(pp, token));
    /* What a macro made of the rest of the line goes too. */
    for (struct token rest = *token; rest.kind != TOKEN_NEWLINE;)
        next_unexpanded(pp, &rest);
}

static void
end_line(struct preprocessor *pp)
{
    struct token token;

    lex(pp, &token);
    check_line_ends(pp, &token);
}

static struct token
read_macro_name(struct preprocessor *pp)
{
    struct token token;

    lex(pp, &token);
    if (token.kind != TOKEN_IDENTIFIER)
        source_error(pp, token.location, "expected the name of a macro before `%s`", token_spelling(pp, &token));
    return token;
}

static void
run_define(struct preprocessor *pp, struct location at)
{
    struct token token = read_macro_name(pp);

    if (token.name->macro == &predefined_macro || !strncmp(token.name->text, "GL_", 3) || is_word(&token, "defined"))
        source_error(pp, token.location, "the macro name `%s` is reserved", token.name->text);
    define_macro(pp, &token);
}

static void
run_undef(struct preprocessor *pp, struct location at)
{
    struct token token = read_macro_name(pp);
    bool is_gl = !strncmp(token.name->text, "GL_", 3), is_predefined = token.name->macro == &predefined_macro;

    if (pp->language.es ? is_gl || is_predefined : is_gl && is_predefined && macro_is_defined(pp, token.name))
        source_error(pp, token.location, "the built-in macro `%s` cannot be undefined", token.name->text);
    token.name->macro = NULL;
    end_line(pp);
}

static bool
read_condition(struct preprocessor *pp)
{
    struct token token;

    preprocessor_next(pp, &token);
    bool holds = evaluate_condition(pp, &token);
    check_line_ends(pp, &token);
    return holds;
}

static struct conditional *
next_branch(struct preprocessor *pp, struct location at, const char *directive, bool is_else)
{
    if (!pp->conditionals.count)
        source_error(pp, at, "#%s without #if", directive);
    struct conditional *conditional = &array_last(&pp->conditionals);
    if (conditional->had_else)
        source_error(pp, at, "#%s after #else", directive);
    conditional->had_else = is_else;
    if (is_else)
        end_line(pp);
    return conditional;
}

/* Stops in the next branch of the innermost conditional that is taken, or after its #endif. */
static void
skip_branches(struct preprocessor *pp)
{
    for (struct token token;;) {
        if (!lex_skip_branch(pp))
            source_error(pp, array_last(&pp->conditionals).location, "this conditional lacks its #endif");
        lex(pp, &token);
        if (is_word(&token, "endif")) {
            pp->conditionals.count--;
            end_line(pp);
            return;
        }

        bool is_else = is_word(&token, "else");
        struct conditional *conditional = next_branch(pp, token.location, token.name->text, is_else);
        if (!conditional->taken && (is_else || read_condition(pp))) {
            conditional->taken = true;
            return;
        }
    }
}

static void
open_conditional(struct preprocessor *pp, struct location at, bool taken)
{
    array_push(&pp->scratch, &pp->conditionals, (struct conditional){ at, taken });
    if (!taken)
        skip_branches(pp);
}

static void
run_if(struct preprocessor *pp, struct location at)
{
    open_conditional(pp, at, read_condition(pp));
}

static bool
read_defined(struct preprocessor *pp)
{
    bool defined = macro_is_defined(pp, read_macro_name(pp).name);

    end_line(pp);
    return defined;
}

static void
run_ifdef(struct preprocessor *pp, struct location at)
{
    open_conditional(pp, at, read_defined(pp));
}

static void
run_ifndef(struct preprocessor *pp, struct location at)
{
    open_conditional(pp, at, !read_defined(pp));
}

static void
run_elif(struct preprocessor *pp, struct location at)
{
    next_branch(pp, at, "elif", false);
    skip_branches(pp);
}

static void
run_else(struct preprocessor *pp, struct location at)
{
    next_branch(pp, at, "else", true);
    skip_branches(pp);
}

static void
run_endif(struct preprocessor *pp, struct location at)
{
    if (!pp->conditionals.count)
        source_error(pp, at, "#endif without #if");
    pp->conditionals.count--;
    end_line(pp);
}

static void
run_error(struct preprocessor *pp, struct location at)
{
    source_error(pp, at, "#error%.*s", (int)MIN(strcspn(pp->cursor, "\n"), 500), pp->cursor);
}

static void
run_pragma(struct preprocessor *pp, struct location at)
{
    static const char *const invariant_all[] = { "STDGL", "invariant", "(", "all", ")" };
    struct token token;

    for (unsigned i = 0; i < ARRAY_SIZE(invariant_all); i++) {
        lex(pp, &token);
        if (!i && pp->in_function && (is_word(&token, "optimize") || is_word(&token, "debug")))
            source_error(pp, at, "#pragma %s cannot stand inside a function", token.name->text);
        if (strcmp(token_spelling(pp, &token), invariant_all[i]))
            return;
    }
    if (pp->language.stage == IVY_STAGE_FRAGMENT && has_feature(pp, FEATURE_ES3))
        source_error(pp, at, "a GLSL ES 3.00 fragment shader cannot make all its outputs invariant");
    pp->invariant_all = has_feature(pp, FEATURE_120_OR_ES);
}

static void
run_extension(struct preprocessor *pp, struct location at)
{
    struct token name, colon, behaviour;
    bool named = false;

    lex(pp, &name);
    lex(pp, &colon);
    lex(pp, &behaviour);
    bool require = is_word(&behaviour, "require"), enable = require || is_word(&behaviour, "enable");
    bool disable = is_word(&behaviour, "disable"), all = is_word(&name, "all");
    if (name.kind != TOKEN_IDENTIFIER || colon.kind != TOKEN_COLON ||
        !(enable || disable || is_word(&behaviour, "warn")))
        source_error(pp, at, "expected `#extension NAME : require`, `enable`, `warn` or `disable`");
    end_line(pp);
    if (pp->had_code)
        source_fault(pp, at, !pp->language.es || options()->allow_glsl_extension_directive_midshader,
                     "allow_glsl_extension_directive_midshader", "#extension belongs before the shader's code");
    if (all && enable)
        source_error(pp, at, "extensions cannot all be enabled at once");

    const struct word *word = name.name->word;
    for (unsigned i = 0; i < EXTENSION_COUNT; i++) {
        if ((all || (word && word->kind == WORD_MACRO && word->index == MACRO_EXTENSION + i)) &&
            language_offers(&pp->language, i)) {
            language_switch(&pp->language, i, !disable);
            named = true;
        }
    }
    if (!named)
        (require ? source_error : source_warning)(pp, name.location, "%s is not supported", name.name->text);
    language_update(&pp->language);
}

static void
run_line(struct preprocessor *pp, struct location at)
{
    struct token token;

    preprocessor_next(pp, &token);
    uint32_t line = evaluate_condition(pp, &token);
    bool names_path = token.kind == TOKEN_STRAY && *token.text == '"' &&
                      pp->language.extensions[EXTENSION_ARB_shading_language_include];
    if (token.kind != TOKEN_NEWLINE && !names_path) {
        pp->source = evaluate_condition(pp, &token);
        check_line_ends(pp, &token);
    }
    pp->line = line - line_numbers_next(pp);
}

static void
run_late_version(struct preprocessor *pp, struct location at)
{
    source_error(pp, at, "#version must come before everything else");
}

void
run_directive(struct preprocessor *pp)
{
    static const struct {
        const char *name;
        void (*run)(struct preprocessor *pp, struct location at);
    } directives[] = {
        { "define", run_define },       { "endif", run_endif },
        { "ifdef", run_ifdef },         { "if", run_if },
        { "else", run_else },           { "ifndef", run_ifndef },
        { "elif", run_elif },           { "undef", run_undef },
        { "extension", run_extension }, { "line", run_line },
        { "pragma", run_pragma },       { "error", run_error },
        { "include", run_include },     { "version", run_late_version },
    };
    struct token token;
    unsigned i = 0;

    pp->in_directive = true;
    pp->line_is_empty = false;
    lex(pp, &token);
    while (i < ARRAY_SIZE(directives) && !is_word(&token, directives[i].name))
        i++;
    if (i < ARRAY_SIZE(directives))
        directives[i].run(pp, token.location);
    else if (token.kind != TOKEN_NEWLINE)
        source_error(pp, token.location, "unknown directive #%s", token_spelling(pp, &token));
    lex_skip_line(pp);
    pp->in_directive = false;
}

static void
set_version(struct preprocessor *pp, struct location at, unsigned version, const char *profile)
{
    const char *refusal = language_set_version(&pp->language, version, profile);

    if (refusal)
        source_error(pp, at, "#version %u%s%s: %s", version, *profile ? " " : "", profile, refusal);
}

void
preprocessor_start(struct preprocessor *pp, const char *source, size_t length)
{
    struct token token, number;

    pp->scratch.on_failure = pp->tokens.on_failure = pp->arena->on_failure;
    lexer_start(pp, source, length);
    lex(pp, &token);
    if ((pp->in_directive = token.kind == TOKEN_HASH))
        lex(pp, &token);

    if (pp->in_directive && is_word(&token, "version")) {
        lex(pp, &number);
        struct number version = number.kind == TOKEN_NUMBER ? read_number(pp, &number) : (struct number){ 0 };
        if (!version.bits || version.is_float || version.has_suffix)
            source_error(pp, number.location, "#version needs a number such as 120");
        lex(pp, &token);
        set_version(pp, number.location, version.bits, token.kind == TOKEN_IDENTIFIER ? token.name->text : "");
        if (token.kind == TOKEN_IDENTIFIER)
            lex(pp, &token);
        check_line_ends(pp, &token);
    } else {
        pp->cursor = pp->line_start = pp->start;
        pp->line = 1;
        pp->line_is_empty = true;
        set_version(pp, token.location, pp->language.profile == IVY_PROFILE_ES ? 100 : 110, "");
    }
    pp->in_directive = false;
}

void
preprocessor_free(struct preprocessor *pp)
{
    arena_free(&pp->scratch);
    arena_free(&pp->tokens);
}
