/* Tokens, the small phrases that are made of them, and errors. */
#include <math.h>
#include <stdio.h>
#include <xxhash.h>

#include "compiler/assembly/parser.h"

struct asm_entry {
    struct asm_entry *next;
    void *value;
    uint32_t table, size;
    char key[];
};

void
asm_error(struct asm_parser *p, const struct asm_token *at, const char *format, ...)
{
    const char *line_start = at->start;
    va_list args;

    while (line_start > p->text && line_start[-1] != '\n' && line_start[-1] != '\r')
        line_start--;
    p->program->error_position = at->start - p->text;
    text_printf(p->log, "0:%u:%td: error: ", at->line, at->start - line_start + 1);
    va_start(args, format);
    text_vprintf(p->log, format, args);
    va_end(args);
    text_puts(p->log, "\n");
    longjmp(*p->arena->on_failure, FAILED_REFUSED);
}

void
asm_expected(struct asm_parser *p, const char *what)
{
    if (p->token.kind == ASM_END_OF_TEXT)
        asm_error(p, &p->token, "expected %s, but the program ends", what);
    asm_error(p, &p->token, "expected %s, not `%.*s`", what, (int)MIN(p->token.length, 64), p->token.start);
}

static bool
is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool
is_letter(char c)
{
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == '$';
}

/* Other drivers take comments after two slashes too. */
static const char *
skip_space(const struct asm_parser *p, const char *at, uint32_t *line)
{
    for (bool in_comment = false; at < p->end; at++) {
        if (*at == '\n' || *at == '\r') {
            *line += *at == '\n' || at[1] != '\n';
            in_comment = false;
        } else if (*at == '#' || (*at == '/' && at[1] == '/')) {
            in_comment = true;
        } else if (!in_comment && *at != ' ' && *at != '\t') {
            break;
        }
    }
    return at;
}

/* Reads digits into the value, whatever the process's locale is. */
static const char *
scan_digits(const char *at, double *value, double *dropped)
{
    for (; is_digit(*at); at++) {
        if (*value < 1e18)
            *value = *value * 10 + (*at - '0');
        else
            ++*dropped;
    }
    return at;
}

static const char *
scan_number(const char *at, struct asm_token *token)
{
    double exponent = 0, written = 0, ignored = 0;

    token->kind = ASM_INTEGER;
    at = scan_digits(at, &token->value, &exponent);
    if (*at == '.' && at[1] != '.') {
        const char *fraction = at + 1;

        token->kind = ASM_REAL;
        at = scan_digits(fraction, &token->value, &exponent);
        exponent -= (double)(at - fraction);
    }
    if ((*at | 0x20) == 'e' && is_digit(at[1 + (at[1] == '+' || at[1] == '-')])) {
        double sign = at[1] == '-' ? -1 : 1;

        token->kind = ASM_REAL;
        at = scan_digits(at + 1 + !is_digit(at[1]), &written, &ignored);
        exponent += sign * written;
    }

    double power = pow(10, MIN(fabs(exponent), 200));
    token->value = exponent < 0 ? token->value / power : token->value * power;
    return at;
}

static struct asm_token
scan(struct asm_parser *p, const struct asm_token *previous)
{
    struct asm_token token = { ASM_END_OF_TEXT, .line = previous->line };
    const char *at = token.start = skip_space(p, previous->start + previous->length, &token.line);

    if (at == p->end)
        return token;
    if (is_letter(*at) || (is_digit(*at) && at[1] == 'D')) { /* as in the texture target 2D */
        token.kind = ASM_WORD;
        while (is_letter(*at) || is_digit(*at))
            at++;
    } else if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
        at = scan_number(at, &token);
    } else if (*at > ' ' && *at <= '~') {
        token.kind = ASM_SIGN;
        at += *at == '.' && at[1] == '.' ? 2 : 1;
    } else {
        asm_error(p, &token, "the byte 0x%02x may stand only in a comment", (uint8_t)*at);
    }
    token.length = at - token.start;
    return token;
}

void
asm_advance(struct asm_parser *p)
{
    p->token = scan(p, &p->token);
}

void
asm_start_scanning(struct asm_parser *p, const char *at)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *header = asm_is_vertex(p) ? "!!ARBvp1.0" : "!!ARBfp1.0";

    at += strncmp(at, byte_order_mark, strlen(byte_order_mark)) ? 0 : strlen(byte_order_mark);
    p->token.line = 1;
    p->token.start = skip_space(p, at, &p->token.line);
    p->token.length = strlen(header);
    if (strncmp(p->token.start, header, p->token.length) != 0)
        asm_error(p, &p->token, "a %s program starts with %s", stage_names[p->program->stage], header);
    asm_advance(p);
}

bool
asm_token_is(const struct asm_token *token, const char *text)
{
    return strlen(text) == token->length && !memcmp(token->start, text, token->length);
}

bool
asm_accept(struct asm_parser *p, const char *text)
{
    bool found = asm_token_is(&p->token, text);

    if (found)
        asm_advance(p);
    return found;
}

void
asm_expect(struct asm_parser *p, const char *text)
{
    if (!asm_accept(p, text))
        asm_expected(p, arena_printf(p->arena, "`%s`", text));
}

int
asm_accept_member_of(struct asm_parser *p, const char *words)
{
    if (!asm_token_is(&p->token, "."))
        return -1;

    struct asm_token member = scan(p, &p->token);
    for (int place = 0; *words; place++) {
        size_t length = strcspn(words, "|");

        if (length && length == member.length && !memcmp(words, member.start, length)) {
            p->token = scan(p, &member);
            return place;
        }
        words += length + (words[length] == '|');
    }
    return -1;
}

bool
asm_accept_member(struct asm_parser *p, const char *word)
{
    return asm_accept_member_of(p, word) == 0;
}

unsigned
asm_expect_member_of(struct asm_parser *p, const char *words)
{
    int place = asm_accept_member_of(p, words);
    struct text list = { 0 };

    if (place >= 0)
        return place;
    asm_expect(p, ".");
    for (const char *c = words; *c; c++) {
        if (*c != '|' || (list.length && c[-1] != '|'))
            text_append(&list, *c == '|' ? ", " : c, *c == '|' ? 2 : 1);
    }

    char what[160];
    snprintf(what, sizeof what, "%s%s", strchr(words, '|') ? "one of " : "", text_string(&list));
    text_free(&list);
    asm_expected(p, what);
}

unsigned
asm_integer(struct asm_parser *p, unsigned limit)
{
    double value = p->token.value;

    if (p->token.kind != ASM_INTEGER || value >= limit)
        asm_expected(p, arena_printf(p->arena, "a whole number below %u", limit));
    asm_advance(p);
    return (unsigned)value;
}

unsigned
asm_subscript(struct asm_parser *p, unsigned limit)
{
    asm_expect(p, "[");

    unsigned index = asm_integer(p, limit);
    asm_expect(p, "]");
    return index;
}

unsigned
asm_optional_subscript(struct asm_parser *p, unsigned limit)
{
    return asm_token_is(&p->token, "[") ? asm_subscript(p, limit) : 0;
}

void **
asm_find(struct asm_parser *p, enum asm_table table, const void *key, size_t size)
{
    struct asm_entry **bucket = &p->buckets[XXH3_64bits(key, size) % ASM_BUCKETS], *entry;

    for (entry = *bucket; entry; entry = entry->next) {
        if (entry->table == table && entry->size == size && !memcmp(entry->key, key, size))
            return &entry->value;
    }
    entry = arena_alloc(p->arena, sizeof *entry + size);
    *entry = (struct asm_entry){ *bucket, NULL, table, size };
    memcpy(entry->key, key, size);
    *bucket = entry;
    return &entry->value;
}
