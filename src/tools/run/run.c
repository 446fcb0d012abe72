/* Refusals, strings and lists of paths. */
#include "tools/run/run.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void
fail(int status, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    fputs("ivy-run: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    exit(status);
}

const char *
join(const char *first, const char *separator, const char *second)
{
    char *text;

    if (asprintf(&text, "%s%s%s", first, separator, second) < 0)
        fail(EXIT_REFUSED, "out of memory");
    return text;
}

bool
is(const char *value, const char *word)
{
    return !strcmp(value, word);
}

const char *
require_file(const char *folder, const char *name, const char *remedy)
{
    const char *path = join(folder, "/", name);

    if (access(path, R_OK))
        fail(EXIT_REFUSED, "%s: %s; %s", path, strerror(errno), remedy);
    return path;
}

void
add_to_list(const char *variable, const char *item)
{
    const char *old = getenv(variable);

    if (!old || !*old)
        setenv(variable, item, true);
    else if (!strstr(join(":", old, ":"), join(":", item, ":")))
        setenv(variable, join(old, ":", item), true);
}
