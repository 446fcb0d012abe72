/* Reads the environment variables, and describes them from the same tables. */
#include "util/debug.h"

#include <ctype.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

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

/* In any case of letters. */
static bool
is_listed(const char *value, const char *list)
{
    size_t length;

    for (const char *word; (word = next_word(&list, &length));) {
        if (strlen(value) == length && !strncasecmp(value, word, length))
            return true;
    }
    return false;
}

/* It names each unknown word itself. */
static bool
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
    return true;
}

/* ir_enabled_passes() checks the names. */
static bool
read_skip_passes(const char *value)
{
    current.skip_passes = value;
    return true;
}

/* A folder's name leaves room for that of a file within. */
static bool
read_folder(const char *value, const char **setting)
{
    struct stat info;
    bool usable = strlen(value) < PATH_MAX - NAME_MAX && (stat(value, &info) || S_ISDIR(info.st_mode));

    *setting = usable ? value : NULL;
    return usable;
}

static bool
read_dump_dir(const char *value)
{
    return read_folder(value, &current.dump_dir);
}

static bool
read_cache(const char *value)
{
    if (is_listed(value, "0,off,false,no,n,f,disable,disabled"))
        current.cache = false;
    else if (!is_listed(value, "1,on,true,yes,y,t,enable,enabled"))
        return false;
    return true;
}

/* Whoever names a folder does not want the default one filled instead. */
static bool
read_cache_dir(const char *value)
{
    bool usable = read_folder(value, &current.cache_dir);

    current.cache &= usable;
    return usable;
}

static bool
read_cache_max_size(const char *value)
{
    static const char *const units[] = { "B", "K,KB,KiB", "M,MB,MiB", "G,GB,GiB" };
    char *end;
    uint64_t size = strtoull(value, &end, 10);

    for (unsigned i = 0; i < ARRAY_SIZE(units) && isdigit((unsigned char)*value); i++) {
        if ((!*end || is_listed(end, units[i])) && size <= BIT64(60 - 10 * i)) {
            current.cache_max_size = size << 10 * i;
            return true;
        }
    }
    return false;
}

static const struct {
    const char *name;
    bool (*read)(const char *value);
    const char *complaint, *meaning;
} variables[] = {
    { "IVY_DEBUG", read_debug, "", "Dumps and switches, separated by commas; `help` lists them" },
    { "IVY_SKIP_PASSES", read_skip_passes, "", "Optimizations to leave out, separated by commas" },
    { "IVY_DUMP_DIR", read_dump_dir, "cannot be a folder; nothing is dumped",
      "Folder that gets each linked program as a `.shader_test`, with its binaries, and a batch that hangs" },
    { "IVY_CACHE", read_cache, "is neither on nor off; using the default",
      "`0`, `off`, `false` or `no` turns every cache of compiled code off" },
    { "IVY_CACHE_DIR", read_cache_dir, "cannot be a folder; the cache is off",
      "The disk cache's folder; `$XDG_CACHE_HOME/ivy` by default" },
    { "IVY_CACHE_MAX_SIZE", read_cache_max_size, "is not a size such as 500M; using the default",
      "The disk cache's size in bytes, or with K, M or G; 256M by default" },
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
        if (value && *value && !variables[i].read(value))
            debug_printf("ivy: %s=%s %s\n", variables[i].name, value, variables[i].complaint);
    }
}

const struct settings *
settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_environment);
    return &current;
}
