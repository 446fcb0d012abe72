/* Runs the preprocessor alone over a source and the strings that it includes, and copies their text as it goes. */
#include "compiler/glsl/preprocess/include.h"

#include "compiler/glsl/preprocess/preprocessor.h"
#include "compiler/link/interface.h"

enum { MAX_INCLUDE_NESTING = 64, MAX_INCLUDES = 16384 };

/* Where an including text goes on. */
struct includer {
    const char *cursor, *end, *path;
    uint32_t line;
};

struct inclusion {
    const struct include_tree *tree;
    struct text *out;
    const char *copied, *end, *path; /* of the text being read: how far it is in `out`, and its name or "" */
    struct includer stack[MAX_INCLUDE_NESTING];
    unsigned depth, count;
};

bool
make_path_plain(char *path)
{
    char *out = path;

    if (*path != '/' || strpbrk(path, "\"\\'#$@`<>\n\r\t"))
        return false;
    for (const char *part = path + !path[1]; *part;) {
        size_t length = strcspn(part + 1, "/");

        if (!length)
            return false;
        if (length == 2 && !strncmp(part, "/..", 3))
            out = memrchr(path, '/', out - path) ?: path;
        else if (length != 1 || part[1] != '.')
            out = (char *)memmove(out, part, length + 1) + length + 1;
        part += length + 1;
    }
    out += out == path;
    *out = '\0';
    return true;
}

static const char *
find_under(struct preprocessor *pp, const char *folder, const char *name, const char **found)
{
    const struct include_tree *tree = pp->inclusion->tree;
    char *path = arena_printf(&pp->scratch, "%s/%s", folder + !strcmp(folder, "/"), name);

    *found = path;
    return make_path_plain(path) ? tree->find(tree->data, path) : NULL;
}

/* A name in quotes is looked for beside the including string first, and one in brackets last. */
static const char *
find_included(struct preprocessor *pp, const char *name, bool quoted, const char **path)
{
    const struct inclusion *in = pp->inclusion;
    const char *beside = *in->path ? arena_printf(&pp->scratch, "%s/..", in->path) : NULL, *text = NULL;

    if (*name == '/')
        return find_under(pp, "", name + 1, path);
    if (quoted && beside)
        text = find_under(pp, beside, name, path);
    for (unsigned i = 0; !text && i < in->tree->folder_count; i++)
        text = find_under(pp, in->tree->folders[i], name, path);
    return text || !beside ? text : find_under(pp, beside, name, path);
}

static void
number_next_line(struct preprocessor *pp, uint32_t line)
{
    text_printf(pp->inclusion->out, "#line %u\n", line - !line_numbers_next(pp));
}

static void
enter(struct preprocessor *pp, const char *directive, const char *text, const char *path)
{
    struct inclusion *in = pp->inclusion;

    text_append(in->out, in->copied, directive - in->copied);
    number_next_line(pp, 1);
    in->stack[in->depth++] = (struct includer){ pp->cursor, pp->end, in->path, pp->line };
    in->copied = in->end = "";
    in->path = path;

    /* The line that comes first stands for the rest of the directive's. */
    text += strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3;
    size_t length = strlen(text) + 1;
    char *copy = arena_zalloc(&pp->scratch, length + TEXT_PADDING);
    stpcpy(stpcpy(copy, "\n"), text);
    lexer_read_from(pp, copy, length);
    in->copied = pp->cursor + 1;
    in->end = pp->end;
    pp->line = 0;
}

void
run_include(struct preprocessor *pp, struct location at)
{
    const char *hash = memrchr(pp->line_start, '#', pp->cursor - pp->line_start);
    const char *open = pp->cursor + strspn(pp->cursor, " \t");
    size_t length = *open == '"' || *open == '<' ? strcspn(open + 1, *open == '"' ? "\"\n" : ">\n") : 0;
    struct inclusion *in = pp->inclusion;

    if (!pp->language.extensions[EXTENSION_ARB_shading_language_include])
        source_error(pp, at, "#include needs GL_ARB_shading_language_include");
    if (!hash || !length || open[length + 1] != (*open == '"' ? '"' : '>'))
        source_error(pp, at, "expected `#include \"path\"` or `#include <path>`");

    const char *name = arena_strndup(&pp->scratch, open + 1, length), *path;
    bool has_room =
        in && in->depth < MAX_INCLUDE_NESTING && in->count++ < MAX_INCLUDES && in->out->length <= MAX_SOURCE_BYTES;
    const char *text = has_room ? find_included(pp, name, *open == '"', &path) : NULL;
    if (!text)
        source_error(pp, at, "`%.200s` is no named string, or lies beyond %d levels or %d uses of #include", name,
                     MAX_INCLUDE_NESTING, MAX_INCLUDES);
    pp->cursor = open + length + 2;
    lex_skip_line(pp);
    enter(pp, hash, text, path);
}

/* Copies the rest of the text, and goes back to the one that included it, if any. */
static bool
leave(struct preprocessor *pp)
{
    struct inclusion *in = pp->inclusion;

    text_append(in->out, in->copied, in->end - in->copied);
    if (!in->depth)
        return false;

    const struct includer *outer = &in->stack[--in->depth];
    text_puts(in->out, "\n");
    number_next_line(pp, outer->line);
    in->copied = pp->cursor = pp->line_start = outer->cursor;
    in->end = pp->end = outer->end;
    in->path = outer->path;
    pp->line = outer->line;
    return true;
}

static void
read_all(struct preprocessor *pp, const char *source, size_t length)
{
    struct inclusion *in = pp->inclusion;
    struct token token;

    preprocessor_start(pp, memcpy(arena_zalloc(pp->arena, length + TEXT_PADDING), source, length), length);
    in->copied = pp->start;
    in->end = pp->end;
    do
        preprocessor_next(pp, &token);
    while (token.kind != TOKEN_END || leave(pp));
}

static void
read_until_refused(struct preprocessor *pp, const char *source, size_t length)
{
    jmp_buf failure;

    pp->arena->on_failure = &failure;
    switch (setjmp(failure)) {
    case 0: read_all(pp, source, length); break;
    case FAILED_REFUSED:
        text_append(pp->inclusion->out, pp->inclusion->copied, pp->inclusion->end - pp->inclusion->copied);
        break;
    default: pp->inclusion->out->failed = true;
    }
    pp->arena->on_failure = NULL;
}

void
expand_includes(const char *source, size_t length, const struct ivy_compile_options *options,
                const struct include_tree *tree, struct text *out)
{
    struct arena arena = { 0 };
    struct text log = { 0 };
    struct inclusion inclusion = { tree, out, source, source + length, "" };
    struct preprocessor pp = { .arena = &arena, .log = &log, .inclusion = &inclusion };

    pp.language = (struct language){ .stage = options->stage, .profile = options->profile };
    read_until_refused(&pp, source, length);
    preprocessor_free(&pp);
    arena_free(&arena);
    text_free(&log);
}
