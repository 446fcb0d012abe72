/* Splits source text into tokens and interns their names. */
#include <emmintrin.h>

#include "compiler/glsl/preprocess/preprocessor.h"

const char punctuator_spellings[TOKEN_TYPE][4] = {
#define X(name, spelling) [TOKEN_##name] = spelling,
    GLSL_PUNCTUATORS(X)
#undef X
};

const uint8_t binary_precedence[TOKEN_KIND_COUNT] = {
    [TOKEN_OR] = 1,         [TOKEN_XOR] = 2,         [TOKEN_AND] = 3,        [TOKEN_BAR] = 4,
    [TOKEN_CARET] = 5,      [TOKEN_AMPERSAND] = 6,   [TOKEN_EQUAL] = 7,      [TOKEN_NOT_EQUAL] = 7,
    [TOKEN_LESS] = 8,       [TOKEN_GREATER] = 8,     [TOKEN_LESS_EQUAL] = 8, [TOKEN_GREATER_EQUAL] = 8,
    [TOKEN_SHIFT_LEFT] = 9, [TOKEN_SHIFT_RIGHT] = 9, [TOKEN_PLUS] = 10,      [TOKEN_MINUS] = 10,
    [TOKEN_STAR] = 11,      [TOKEN_SLASH] = 11,      [TOKEN_PERCENT] = 11,
};

/* The token that a character starts: alone, written twice, and followed by `=`. */
static const struct {
    uint8_t alone, twice, with_equals;
} starts[256] = {
    ['a' ... 'z'] = { TOKEN_IDENTIFIER },
    ['A' ... 'Z'] = { TOKEN_IDENTIFIER },
    ['_'] = { TOKEN_IDENTIFIER },
    ['0' ... '9'] = { TOKEN_NUMBER },
    ['('] = { TOKEN_LEFT_PAREN },
    [')'] = { TOKEN_RIGHT_PAREN },
    ['['] = { TOKEN_LEFT_BRACKET },
    [']'] = { TOKEN_RIGHT_BRACKET },
    ['{'] = { TOKEN_LEFT_BRACE },
    ['}'] = { TOKEN_RIGHT_BRACE },
    ['.'] = { TOKEN_DOT },
    [','] = { TOKEN_COMMA },
    [':'] = { TOKEN_COLON },
    [';'] = { TOKEN_SEMICOLON },
    ['?'] = { TOKEN_QUESTION },
    ['~'] = { TOKEN_TILDE },
    ['#'] = { TOKEN_HASH, TOKEN_PASTE },
    ['!'] = { TOKEN_NOT, 0, TOKEN_NOT_EQUAL },
    ['='] = { TOKEN_ASSIGN, TOKEN_EQUAL },
    ['<'] = { TOKEN_LESS, TOKEN_SHIFT_LEFT, TOKEN_LESS_EQUAL },
    ['>'] = { TOKEN_GREATER, TOKEN_SHIFT_RIGHT, TOKEN_GREATER_EQUAL },
    ['+'] = { TOKEN_PLUS, TOKEN_INCREMENT, TOKEN_PLUS_ASSIGN },
    ['-'] = { TOKEN_MINUS, TOKEN_DECREMENT, TOKEN_MINUS_ASSIGN },
    ['*'] = { TOKEN_STAR, 0, TOKEN_STAR_ASSIGN },
    ['/'] = { TOKEN_SLASH, 0, TOKEN_SLASH_ASSIGN },
    ['%'] = { TOKEN_PERCENT, 0, TOKEN_PERCENT_ASSIGN },
    ['&'] = { TOKEN_AMPERSAND, TOKEN_AND, TOKEN_AMPERSAND_ASSIGN },
    ['^'] = { TOKEN_CARET, TOKEN_XOR, TOKEN_CARET_ASSIGN },
    ['|'] = { TOKEN_BAR, TOKEN_OR, TOKEN_BAR_ASSIGN },
};

static size_t
newline_length(const char *text)
{
    if (*text == '\r')
        return 1 + (text[1] == '\n');
    return *text == '\n';
}

/* Joins lines that end in a backslash. The newlines move to the end of the joined line, so later lines keep
 * their numbers. Also makes every newline a '\n'. */
static const char *
join_lines(struct preprocessor *pp, const char *source, size_t *length)
{
    char *joined = arena_zalloc(&pp->scratch, *length + TEXT_PADDING), *out = joined;
    size_t owed = 0, size;
    bool joins = !options()->disable_glsl_line_continuations;

    for (const char *in = source; in < source + *length;) {
        if (*in == '\\' && joins && (size = newline_length(in + 1))) {
            in += 1 + size;
            owed++;
        } else if ((size = newline_length(in))) {
            in += size;
            out = (char *)memset(out, '\n', owed + 1) + owed + 1;
            owed = 0;
        } else {
            *out++ = *in++;
        }
    }
    *length = out - joined;
    return joined;
}

void
lexer_read_from(struct preprocessor *pp, const char *source, size_t length)
{
    if (!memcmp(source, "\xef\xbb\xbf", 3)) {
        source += 3;
        length -= 3;
    } else if (!memcmp(source, "\xff\xfe", 2) || !memcmp(source, "\xfe\xff", 2)) {
        source_error(pp, (struct location){ 1, 1 }, "the source is UTF-16; save it as UTF-8");
    }
    while (length && !source[length - 1]) /* applications often count the terminator */
        length--;
    if (memchr(source, '\\', length) || memchr(source, '\r', length))
        source = join_lines(pp, source, &length);
    pp->start = pp->cursor = pp->line_start = source;
    pp->end = source + length;
}

void
lexer_start(struct preprocessor *pp, const char *source, size_t length)
{
    prepare_words();
    lexer_read_from(pp, source, length);
    pp->line = 1;
    pp->line_is_empty = true;
    pp->name_mask = length < 512 ? 127 : length < 16384 ? 511 : 2047;
    pp->names = arena_array(&pp->scratch, struct name *, pp->name_mask + 1);
}

static void
grow_names(struct preprocessor *pp)
{
    uint32_t mask = 4 * pp->name_mask + 3;
    struct name **names = arena_array(&pp->scratch, struct name *, mask + 1);

    for (uint32_t i = 0; i <= pp->name_mask; i++) {
        if (!pp->names[i])
            continue;
        uint32_t at = pp->names[i]->hash & mask;
        while (names[at])
            at = (at + 1) & mask;
        names[at] = pp->names[i];
    }
    pp->names = names;
    pp->name_mask = mask;
}

static NOINLINE struct name *
add_name(struct preprocessor *pp, const char *text, size_t length, uint32_t hash, uint32_t at)
{
    struct name *name = arena_alloc(pp->arena, sizeof *name + MAX(length + 1, sizeof(__m128i)));

    *name = (struct name){ hash, length, .word = find_word(text, length, hash) };
    memcpy(name->text, text, length);
    name->text[length] = '\0';
    if (name->word && name->word->kind == WORD_MACRO)
        name->macro = &predefined_macro;
    pp->names[at] = name;
    if (++pp->name_count > pp->name_mask / 2)
        grow_names(pp);
    return name;
}

static inline __m128i
load_bytes(const char *text)
{
    return _mm_loadu_si128((const __m128i *)text);
}

/* A name has room for sixteen bytes at least. */
static inline bool
spells(const struct name *name, const char *text, size_t length)
{
    if (unlikely(length > sizeof(__m128i)))
        return !memcmp(name->text, text, length);
    return !(~_mm_movemask_epi8(_mm_cmpeq_epi8(load_bytes(name->text), load_bytes(text))) & BIT_MASK(length));
}

inline struct name *
intern(struct preprocessor *pp, const char *text, size_t length)
{
    uint32_t hash = hash_name(text, length), at = hash & pp->name_mask;

    for (struct name *name; (name = pp->names[at]); at = (at + 1) & pp->name_mask) {
        if (name->hash == hash && name->length == length && spells(name, text, length))
            return name;
    }
    return add_name(pp, text, length, hash, at);
}

static inline __m128i
bytes_between(__m128i bytes, char low, char high)
{
    return _mm_and_si128(_mm_cmpgt_epi8(bytes, _mm_set1_epi8(low - 1)), _mm_cmplt_epi8(bytes, _mm_set1_epi8(high + 1)));
}

/* Sixteen bytes at a time: generated shaders have long names. */
static inline const char *
skip_identifier(const char *text)
{
    for (;; text += 16) {
        __m128i bytes = load_bytes(text);
        __m128i letters = bytes_between(_mm_or_si128(bytes, _mm_set1_epi8(0x20)), 'a', 'z');
        __m128i others = _mm_or_si128(bytes_between(bytes, '0', '9'), _mm_cmpeq_epi8(bytes, _mm_set1_epi8('_')));
        unsigned outside = _mm_movemask_epi8(_mm_or_si128(letters, others)) ^ 0xffff;
        if (outside)
            return text + __builtin_ctz(outside);
    }
}

static inline const char *
skip_spaces(const char *text)
{
    for (;; text += 16) {
        __m128i spaces = _mm_cmpeq_epi8(load_bytes(text), _mm_set1_epi8(' '));
        unsigned others = _mm_movemask_epi8(spaces) ^ 0xffff;
        if (others)
            return text + __builtin_ctz(others);
    }
}

static const char *
skip_number(const char *text)
{
    bool hexadecimal = text[0] == '0' && (text[1] | 0x20) == 'x';

    for (bool had_point = false;; text++) {
        unsigned kind = starts[(uint8_t)*text].alone;
        if (kind == TOKEN_DOT && had_point) /* `1.0.xxx` is a swizzle */
            return text;
        had_point |= kind == TOKEN_DOT;
        if (kind == TOKEN_NUMBER || kind == TOKEN_IDENTIFIER || kind == TOKEN_DOT)
            continue;
        if ((kind != TOKEN_PLUS && kind != TOKEN_MINUS) || hexadecimal || (text[-1] | 0x20) != 'e')
            return text;
    }
}

static inline struct location
location_of(const struct preprocessor *pp, const char *text)
{
    return (struct location){ pp->line, MIN(text - pp->line_start + 1, UINT16_MAX), pp->source };
}

static const char *
skip_comment(struct preprocessor *pp, const char *text)
{
    if (text[1] == '/')
        return memchr(text, '\n', pp->end - text) ?: pp->end;

    struct location start = location_of(pp, text);
    for (text += 2; text[0] != '*' || text[1] != '/'; text++) {
        if (text >= pp->end)
            source_error(pp, start, "this comment never ends");
        if (*text == '\n') {
            pp->line++;
            pp->line_start = text + 1;
        }
    }
    return text + 2;
}

static inline bool
starts_comment(const char *text)
{
    return text[0] == '/' && (text[1] == '/' || text[1] == '*');
}

/* Stops before the newline. */
void
lex_skip_line(struct preprocessor *pp)
{
    const char *text = pp->cursor;

    while (*text != '\n' && text < pp->end)
        text = starts_comment(text) ? skip_comment(pp, text) : text + 1;
    pp->cursor = text;
}

static inline bool
is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\v' || c == '\f';
}

static inline const char *
skip_blanks(struct preprocessor *pp, const char *text)
{
    for (;;) {
        text += *text == ' ';
        if (likely((uint8_t)*text > ' ' && *text != '/'))
            return text;
        if (*text == '\n' && !pp->in_directive) {
            pp->line++;
            pp->line_start = text + 1;
            pp->line_is_empty = true;
            text = skip_spaces(text + 1);
        } else if (is_blank(*text)) {
            text++;
        } else if (starts_comment(text)) {
            text = skip_comment(pp, text);
        } else {
            return text;
        }
    }
}

/* A bit for each of 64 bytes that is one of two characters. */
static inline uint64_t
find_characters(const char *text, char one, char other)
{
    uint64_t found = 0;

    for (unsigned i = 0; i < 64; i += 16) {
        __m128i bytes = load_bytes(text + i);
        __m128i equal =
            _mm_or_si128(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(one)), _mm_cmpeq_epi8(bytes, _mm_set1_epi8(other)));

        found |= (uint64_t)_mm_movemask_epi8(equal) << i;
    }
    return found;
}

/* Moves the cursor on, and counts the lines on the way. */
static void
move_cursor(struct preprocessor *pp, const char *to)
{
    for (const char *text = pp->cursor; text < to; text += 64) {
        uint64_t newlines = find_characters(text, '\n', '\n') & UINT64_MAX >> (64 - MIN(to - text, 64));

        pp->line += count_bits(newlines);
        pp->line_start = newlines ? text + last_bit(newlines) : pp->line_start;
    }
    pp->cursor = to;
}

/* As skip_blanks(), from a place ahead of the cursor. */
static const char *
skip_blanks_ahead(struct preprocessor *pp, const char *text, bool in_directive)
{
    move_cursor(pp, text);
    pp->in_directive = in_directive;
    return pp->cursor = skip_blanks(pp, text);
}

/* Something that is no blank must come before. */
static inline bool
starts_line(const char *text)
{
    while (is_blank(text[-1]))
        text--;
    return text[-1] == '\n';
}

/* Gives the `#` of the next directive after this line, or the end. Only a block comment moves the cursor. */
static inline const char *
find_directive(struct preprocessor *pp, const char *text)
{
    while (text < pp->end) {
        uint64_t stops = find_characters(text, '#', '/');

        text += stops ? __builtin_ctzll(stops) : 64;
        if (!stops)
            continue;
        if (*text == '#' && starts_line(text))
            return text;
        if (!starts_comment(text)) {
            text++;
        } else if (text[1] == '/') {
            text = skip_comment(pp, text);
        } else if (!starts_line(text)) {
            move_cursor(pp, text);
            text = pp->cursor = skip_comment(pp, text);
        } else if (*(text = skip_blanks_ahead(pp, text, false)) == '#') {
            return text;
        }
    }
    return pp->end;
}

static inline bool
is_spelled(const char *text, const char *end, const char *word)
{
    return end - text == strlen(word) && !memcmp(text, word, strlen(word));
}

/* Moves to the name of the #elif, #else or #endif that ends this branch, without making tokens. False if none does. */
bool
lex_skip_branch(struct preprocessor *pp)
{
    const char *text = pp->cursor;

    for (unsigned depth = 0; (text = find_directive(pp, text)) < pp->end;) {
        const char *name = text + 1;

        while (is_blank(*name))
            name++;
        name = unlikely(*name == '/') ? skip_blanks_ahead(pp, name, true) : name;
        text = skip_identifier(name);
        if (is_spelled(name, text, "if") || is_spelled(name, text, "ifdef") || is_spelled(name, text, "ifndef")) {
            depth++;
        } else if (is_spelled(name, text, "endif")
                       ? !depth--
                       : !depth && (is_spelled(name, text, "else") || is_spelled(name, text, "elif"))) {
            move_cursor(pp, name);
            pp->in_directive = true;
            return true;
        }
    }
    return false;
}

/* A directive's `#` is returned with `line_is_empty` still set. */
void
lex(struct preprocessor *pp, struct token *token)
{
    const char *start = skip_blanks(pp, pp->cursor), *end = start + 1;
    uint8_t first = *start;
    unsigned kind = starts[first].alone;

    token->after_space = start != pp->cursor;
    token->final = false;
    token->location = location_of(pp, start);
    token->text = start;
    if (kind == TOKEN_IDENTIFIER) {
        end = skip_identifier(end);
        token->name = intern(pp, start, end - start);
    } else if (kind == TOKEN_NUMBER || (kind == TOKEN_DOT && starts[(uint8_t)*end].alone == TOKEN_NUMBER)) {
        kind = TOKEN_NUMBER;
        end = skip_number(start);
    } else if (unlikely(!kind)) {
        bool ends_line = first == '\n' || start >= pp->end;
        kind = !ends_line ? TOKEN_STRAY : pp->in_directive ? TOKEN_NEWLINE : TOKEN_END;
        end -= ends_line;
    } else if (*end == first && starts[first].twice) {
        kind = starts[first].twice;
        if (*++end == '=' && (kind == TOKEN_SHIFT_LEFT || kind == TOKEN_SHIFT_RIGHT)) {
            kind += TOKEN_ASSIGN_DISTANCE;
            end++;
        }
    } else if (*end == '=' && starts[first].with_equals) {
        kind = starts[first].with_equals;
        end++;
    }
    pp->line_is_empty &= kind == TOKEN_HASH;
    token->kind = kind;
    token->length = end - start;
    pp->cursor = end;
}

const char *
token_spelling(struct preprocessor *pp, const struct token *token)
{
    switch (token->kind) {
    case TOKEN_END: return "the end of the source";
    case TOKEN_NEWLINE: return "the end of the line";
    case TOKEN_NUMBER: return arena_strndup(&pp->scratch, token->text, token->length);
    case TOKEN_STRAY:
        return arena_printf(&pp->scratch, *token->text > ' ' && *token->text < 127 ? "%c" : "byte 0x%02x",
                            (uint8_t)*token->text);
    default: break;
    }
    bool named = token->kind == TOKEN_IDENTIFIER || token->kind >= TOKEN_TYPE;
    return named ? token->name->text : punctuator_spellings[token->kind];
}
