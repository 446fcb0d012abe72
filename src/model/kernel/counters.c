/* Reads, adds to and rewrites the counter file under a lock. */
#include "model/kernel/counters.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>

static uint64_t
stored_value(const char *json, const char *key)
{
    const char *place = strstr(json, key);
    return place ? strtoull(place + strlen(key), NULL, 10) : 0;
}

bool
counters_accumulate(const char *path, const struct gpu_counters *counters)
{
    FILE *file = fopen(path, "r+e");
    char old[4096];
    const char *separator = "{";

    if (!file)
        return false;
    flock(fileno(file), LOCK_EX);
    old[fread(old, 1, sizeof old - 1, file)] = '\0';

    /* Totals only grow, so the new text covers the old. */
    rewind(file);
#define X(field, meaning)                                            \
    fprintf(file, "%s\n  \"" #field "\": %" PRIu64, separator,       \
            stored_value(old, "\"" #field "\":") + counters->field); \
    separator = ",";
    GPU_COUNTERS(X)
#undef X
    fputs("\n}\n", file);
    return fclose(file) == 0;
}
