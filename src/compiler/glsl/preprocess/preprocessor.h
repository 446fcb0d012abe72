/* The lexer and preprocessor. The parser pulls tokens one at a time; no preprocessed text is ever written. */
#pragma once

#include "compiler/glsl/language.h"
#include "compiler/glsl/limits.h"
#include "compiler/glsl/preprocess/token.h"
#include "util/array.h"
#include "util/text.h"
#include "util/options.h"

struct macro {
    const struct token *body;
    uint32_t length;
    int16_t parameter_count; /* -1 without parentheses */
    bool pastes;
    bool expanding;
    struct name **parameters;
};

/* Tokens that are read before the source goes on. */
struct expansion {
    const struct token *next, *end;
    struct macro *macro;
    struct location location; /* of the call */
    bool closed;              /* an argument: its end reads as TOKEN_END */
};

struct conditional {
    struct location location;
    bool taken, had_else;
};

struct preprocessor {
    const char *start, *cursor, *line_start, *end;
    uint32_t line;
    uint16_t source;
    bool line_is_empty, in_directive;
    bool had_code, in_function; /* kept by the parser */
    bool invariant_all;
    struct language language;
    struct inclusion *inclusion; /* NULL except in include.c's own run */

    struct arena *arena;  /* the shader's; its on_failure also takes refusals */
    struct arena scratch; /* lives as long as the compile */
    struct arena tokens;  /* emptied between expansions */
    struct text *log;
    unsigned warning_count;

    struct name **names;
    uint32_t name_count, name_mask;

    ARRAY(struct expansion) expansions;
    ARRAY(struct conditional) conditionals;
    uint32_t expanded_tokens, macro_nesting, open_calls;
};

typedef ARRAY(struct token) token_list;

extern struct macro predefined_macro;

/* The source must be followed by TEXT_PADDING zeros. Reads the #version line, if there is one. */
void preprocessor_start(struct preprocessor *pp, const char *source, size_t length);
void preprocessor_free(struct preprocessor *pp);
void preprocessor_next(struct preprocessor *pp, struct token *token);

_Noreturn void source_error(struct preprocessor *pp, struct location at, const char *format, ...) PRINTF_LIKE(3, 4);
void source_warning(struct preprocessor *pp, struct location at, const char *format, ...) PRINTF_LIKE(3, 4);

/* An error that names the option which admits it, or under that option a warning. */
#define refuse_unless(pp, option, at, ...) source_fault(pp, at, options()->option, #option, __VA_ARGS__)
void source_fault(struct preprocessor *pp, struct location at, bool admitted, const char *option, const char *format,
                  ...) PRINTF_LIKE(5, 6);

static inline bool
has_feature(const struct preprocessor *pp, enum feature feature)
{
    return pp->language.features[feature];
}

/* Before GLSL 3.30 the number after #line is the directive's own; since then it is the next line's. */
static inline bool
line_numbers_next(const struct preprocessor *pp)
{
    return pp->language.es || pp->language.version >= 330;
}

/* lexer.c */
void lexer_start(struct preprocessor *pp, const char *source, size_t length);
void lexer_read_from(struct preprocessor *pp, const char *source, size_t length);
void lex(struct preprocessor *pp, struct token *token);
void lex_skip_line(struct preprocessor *pp);
bool lex_skip_branch(struct preprocessor *pp);
struct name *intern(struct preprocessor *pp, const char *text, size_t length);
const char *token_spelling(struct preprocessor *pp, const struct token *token);

/* number.c */
struct number {
    uint32_t bits;
    double precise_value; /* if it has the suffix of a double */
    bool is_float, is_double, is_unsigned, has_suffix, too_large;
};
struct number read_number(struct preprocessor *pp, const struct token *token);

/* directive.c, include.c, condition.c */
void run_include(struct preprocessor *pp, struct location at);
void run_directive(struct preprocessor *pp);
int64_t evaluate_condition(struct preprocessor *pp, struct token *next);

/* macro.c */
void next_unexpanded(struct preprocessor *pp, struct token *token);
bool macro_is_defined(const struct preprocessor *pp, const struct name *name);
void join_across_expansion(struct preprocessor *pp, struct token *token);
void define_macro(struct preprocessor *pp, const struct token *name);
