/* A process reads the file once and then only appends, so two that meet a new form together may both add it. */
#include "model/kernel/forms.h"

#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>

#include "util/macros.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *known;

static int
compare(const void *a, const void *b)
{
    return strcmp(a, b);
}

/* True if the form is new. */
static bool
remember(const char *form)
{
    if (tfind(form, &known, compare))
        return false;

    char *copy = strdup(form);
    if (copy && !tsearch(copy, &known, compare))
        free(copy);
    return true;
}

static void
read_known(const char *path)
{
    FILE *file = fopen(path, "re");
    char line[512];

    if (!file)
        return;
    while (fgets(line, sizeof line, file)) {
        line[strcspn(line, "\n")] = '\0';
        remember(line);
    }
    fclose(file);
}

void
forms_record(const char *form)
{
    static char *path;

    pthread_mutex_lock(&lock);
    if (!path && (path = strdup(getenv("IVY_MODEL_FORMS") ?: "")))
        read_known(path);

    FILE *file = path && remember(form) ? fopen(path, "ae") : NULL;
    if (file) {
        fprintf(file, "%s\n", form);
        fclose(file);
    }
    pthread_mutex_unlock(&lock);
}
