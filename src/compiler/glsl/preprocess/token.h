/* Tokens, and the interned names that identifiers point to. */
#pragma once

#include "util/macros.h"

/* Lines and columns count from 1. `source` is the number that #line gives, else 0. */
struct location {
    uint32_t line;
    uint16_t column, source;
};

// clang-format off
#define GLSL_PUNCTUATORS(X) \
    X(LEFT_PAREN, "(") X(RIGHT_PAREN, ")") X(LEFT_BRACKET, "[") X(RIGHT_BRACKET, "]") X(LEFT_BRACE, "{") \
    X(RIGHT_BRACE, "}") X(DOT, ".") X(COMMA, ",") X(COLON, ":") X(SEMICOLON, ";") X(QUESTION, "?") X(HASH, "#") \
    X(PASTE, "##") X(NOT, "!") X(TILDE, "~") X(INCREMENT, "++") X(DECREMENT, "--") X(OR, "||") X(XOR, "^^") \
    X(AND, "&&") X(EQUAL, "==") X(NOT_EQUAL, "!=") X(LESS, "<") X(GREATER, ">") X(LESS_EQUAL, "<=") \
    X(GREATER_EQUAL, ">=") X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") X(PERCENT, "%") X(SHIFT_LEFT, "<<") \
    X(SHIFT_RIGHT, ">>") X(AMPERSAND, "&") X(CARET, "^") X(BAR, "|") X(ASSIGN, "=") X(PLUS_ASSIGN, "+=") \
    X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=") X(PERCENT_ASSIGN, "%=") \
    X(SHIFT_LEFT_ASSIGN, "<<=") X(SHIFT_RIGHT_ASSIGN, ">>=") X(AMPERSAND_ASSIGN, "&=") X(CARET_ASSIGN, "^=") \
    X(BAR_ASSIGN, "|=")
// clang-format on

enum token_kind {
    TOKEN_END,
    TOKEN_NEWLINE, /* only ends a directive */
    TOKEN_IDENTIFIER,
    TOKEN_NUMBER,
    TOKEN_STRAY,     /* a character that GLSL has no use for */
    TOKEN_PARAMETER, /* in a macro's body; `length` is its number */
#define X(name, spelling) TOKEN_##name,
    GLSL_PUNCTUATORS(X)
#undef X

    /* The parser turns identifiers into these. */
    TOKEN_TYPE,
    TOKEN_TRUE,
    TOKEN_FALSE,
    TOKEN_STRUCT,
    TOKEN_PRECISION,
    TOKEN_IF,
    TOKEN_ELSE,
    TOKEN_FOR,
    TOKEN_WHILE,
    TOKEN_DO,
    TOKEN_SWITCH,
    TOKEN_CASE,
    TOKEN_DEFAULT,
    TOKEN_BREAK,
    TOKEN_CONTINUE,
    TOKEN_RETURN,
    TOKEN_DISCARD,
    TOKEN_DEMOTE,
    TOKEN_SUBROUTINE,
    TOKEN_LAYOUT, /* qualifiers, from here on */
    TOKEN_PRECISE,
    TOKEN_INVARIANT,
    TOKEN_SMOOTH,
    TOKEN_FLAT,
    TOKEN_NOPERSPECTIVE,
    TOKEN_CENTROID,
    TOKEN_SAMPLE,
    TOKEN_PATCH,
    TOKEN_CONST,
    TOKEN_ATTRIBUTE,
    TOKEN_VARYING,
    TOKEN_UNIFORM,
    TOKEN_IN,
    TOKEN_OUT,
    TOKEN_INOUT,
    TOKEN_BUFFER,
    TOKEN_SHARED,
    TOKEN_COHERENT, /* in the order of enum memory_access */
    TOKEN_VOLATILE,
    TOKEN_RESTRICT,
    TOKEN_READONLY,
    TOKEN_WRITEONLY,
    TOKEN_LOWP,
    TOKEN_MEDIUMP,
    TOKEN_HIGHP,
    TOKEN_KIND_COUNT,
};

/* From `+=` to `+`, and so on. */
enum { TOKEN_ASSIGN_DISTANCE = TOKEN_PLUS_ASSIGN - TOKEN_PLUS };

enum word_kind {
    WORD_KEYWORD,  /* index: enum token_kind */
    WORD_TYPE,     /* index: into named_types */
    WORD_FUNCTION, /* index: its first row in builtin_functions */
    WORD_TEXTURE,  /* index: into texture_functions */
    WORD_VARIABLE, /* index: its first row in builtin_variables */
    WORD_MACRO,    /* index: enum predefined_macro */
};

enum predefined_macro { MACRO_LINE, MACRO_FILE, MACRO_VERSION, MACRO_ONE, MACRO_EXTENSION /* + enum extension */ };

/* What the language itself means by a name. */
struct word {
    uint8_t kind;
    uint8_t feature;  /* that gives it this meaning */
    uint8_t reserved; /* the feature that otherwise forbids it */
    uint16_t index;
};

/* One for each spelling in a shader, so that a lookup is a field of it. */
struct name {
    uint32_t hash, length : 31;
    bool names_block : 1;
    const struct word *word;
    struct macro *macro;
    struct symbol *symbol;      /* the innermost declaration in scope */
    struct function *functions; /* the overloads declared so far */
    char text[];
};

struct token {
    uint8_t kind;
    bool after_space;
    bool final; /* named a macro while that was being expanded, so it never expands */
    uint32_t length;
    struct location location;
    union {
        struct name *name; /* of an identifier or keyword */
        const char *text;  /* of a number or stray character */
    };
};

/* Text that is lexed or hashed must be followed by this many readable bytes. */
enum { TEXT_PADDING = 64 };

static inline uint32_t
hash_name(const char *text, size_t length)
{
    uint64_t hash = length, bytes;

    for (; length > 8; text += 8, length -= 8) {
        memcpy(&bytes, text, 8);
        hash = (hash ^ bytes) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 29;
    }
    memcpy(&bytes, text, 8);
    hash = (hash ^ bytes << (64 - 8 * length)) * 0x9e3779b97f4a7c15;
    return (hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> 32;
}

void prepare_words(void);
const struct word *find_word(const char *text, size_t length, uint32_t hash);

/* The precedence of a binary operator, from 1 for `||`; 0 for any other token. */
extern const uint8_t binary_precedence[TOKEN_KIND_COUNT];
extern const char punctuator_spellings[TOKEN_TYPE][4];
