/* Gathers the options: from each drirc file in Mesa's order, then from the environment. */
#include "util/options.h"

#include <dirent.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "util/debug.h"

static struct options current = {
#define X(type, name, initial) initial,
    SHADER_OPTIONS(X) CONTEXT_OPTIONS(X)
#undef X
};

static bool
read_bool(const char *value, void *field)
{
    bool yes = !strcmp(value, "true") || !strcmp(value, "1");

    if (!yes && strcmp(value, "false") && strcmp(value, "0"))
        return false;
    *(bool *)field = yes;
    return true;
}

static bool
read_int(const char *value, void *field)
{
    char *end;
    long number = strtol(value, &end, 10);

    if (end == value || *end || number < 0 || number > INT16_MAX)
        return false;
    *(int *)field = (int)number;
    return true;
}

static bool
read_option_text(const char *value, void *field)
{
    if (strlen(value) >= sizeof(option_text))
        return false;
    memcpy(field, value, strlen(value) + 1);
    return true;
}

static const struct {
    const char *name;
    bool (*read)(const char *value, void *field);
    size_t offset;
} rows[] = {
#define X(type, name, initial) { #name, read_##type, offsetof(struct options, name) },
    SHADER_OPTIONS(X) CONTEXT_OPTIONS(X)
#undef X
};

bool
set_option(struct options *options, const char *name, const char *value)
{
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        if (!strcmp(rows[i].name, name))
            return rows[i].read(value, (char *)options + rows[i].offset);
    }
    return true;
}

static int
is_conf_file(const struct dirent *entry)
{
    const char *suffix = strrchr(entry->d_name, '.');

    return suffix && !strcmp(suffix, ".conf");
}

static void
read_file_in(const char *folder, const char *name)
{
    char path[PATH_MAX];

    if (snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path)
        read_drirc(&current, path);
}

static void
read_folder(const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_conf_file, alphasort);

    for (int i = 0; i < count; i++) {
        read_file_in(folder, entries[i]->d_name);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
}

static void
gather(void)
{
    const char *folder = secure_getenv("DRIRC_CONFIGDIR"), *home = secure_getenv("HOME");

    read_folder(folder ? folder : "/usr/share/drirc.d");
    if (!folder)
        read_drirc(&current, "/etc/drirc");
    if (home)
        read_file_in(home, ".drirc");
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        const char *value = secure_getenv(rows[i].name);
        if (value && *value && !set_option(&current, rows[i].name, value))
            debug_printf("ivy: %s=%s is ignored; the value does not suit the option\n", rows[i].name, value);
    }
}

const struct options *
options(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, gather);
    return &current;
}
