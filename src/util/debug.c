/* Reads the environment variables, and describes them from the same tables. */
#include "util/debug.h"

#include <ctype.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *word, *meaning;
} words[] = {
#define X(name, word, changes_code, meaning) { word, meaning },
    DEBUG_WORDS(X)
#undef X
};

static struct settings current = { .skip_passes = "", .cache = true, .cache_max_size = 256 << 20 };

void
debug_printf(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
}

const char *
next_word(const char **list, size_t *length)
{
    const char *word = *list + strspn(*list, ", ");

    *length = strcspn(word, ", ");
    *list = word + *length;
    return *length ? word : NULL;
}

static void
read_debug(const char *list)
{
    size_t length;
    bool help = false;

    for (const char *word; (word = next_word(&list, &length));) {
        size_t i = 0;
        while (i < ARRAY_SIZE(words) && (strncmp(words[i].word, word, length) || words[i].word[length]))
            i++;
        if (i < ARRAY_SIZE(words)) {
            current.debug |= BIT(i);
            continue;
        }
        if (length != 4 || strncmp(word, "help", 4))
            debug_printf("ivy: IVY_DEBUG has no word \"%.*s\"\n", (int)length, word);
        help = true;
    }
    if (help)
        debug_print_help();
}

static void
read_skip_passes(const char *value)
{
    current.skip_passes = value;
}

static void
read_dump_dir(const char *value)
{
    current.dump_dir = value;
}

static void
read_glsl_version(const char *value)
{
    current.glsl_version = strtoul(value, NULL, 10);
}

static void
read_cache(const char *value)
{
    current.cache = strcmp(value, "0") != 0;
}

static void
read_cache_dir(const char *value)
{
    current.cache_dir = value;
}

static void
read_cache_max_size(const char *value)
{
    static const char units[] = "KMG";
    char *end;
    uint64_t size = strtoull(value, &end, 10);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;

    if (!isdigit((unsigned char)*value) || (*end && !unit) || size > BIT64(33))
        debug_printf("ivy: IVY_CACHE_MAX_SIZE=%s is not a size such as 500M; using the default\n", value);
    else
        current.cache_max_size = unit ? size << 10 * (unit - units + 1) : size;
}

static const struct {
    const char *name;
    void (*read)(const char *value);
    const char *meaning;
} variables[] = {
    { "IVY_DEBUG", read_debug, "Dumps and switches, separated by commas; `help` lists them" },
    { "IVY_SKIP_PASSES", read_skip_passes, "Optimizations to leave out, separated by commas" },
    { "IVY_DUMP_DIR", read_dump_dir, "Folder that gets each linked program as a `.shader_test`, with its binaries" },
    { "IVY_GLSL_VERSION", read_glsl_version, "`400` also accepts `#version 400`, with the parts that ivy has" },
    { "IVY_CACHE", read_cache, "`0` turns every cache of compiled code off" },
    { "IVY_CACHE_DIR", read_cache_dir, "The disk cache's folder; `$XDG_CACHE_HOME/ivy` by default" },
    { "IVY_CACHE_MAX_SIZE", read_cache_max_size, "The disk cache's size in bytes, or with K, M or G; 256M by default" },
};

void
debug_print_help(void)
{
    debug_printf("| Variable | Meaning |\n|---|---|\n");
    for (size_t i = 0; i < ARRAY_SIZE(variables); i++)
        debug_printf("| `%s` | %s |\n", variables[i].name, variables[i].meaning);
    debug_printf("\n| Word in `IVY_DEBUG` | Meaning |\n|---|---|\n");
    for (size_t i = 0; i < ARRAY_SIZE(words); i++)
        debug_printf("| `%s` | %s |\n", words[i].word, words[i].meaning);
}

static void
read_environment(void)
{
    for (size_t i = 0; i < ARRAY_SIZE(variables); i++) {
        const char *value = secure_getenv(variables[i].name);
        if (value && *value)
            variables[i].read(value);
    }
}

const struct settings *
settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_environment);
    return &current;
}
