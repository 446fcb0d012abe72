/* ivyc --compare: reports how two surveys differ, in the manner of shader-db. */
#include <stdlib.h>

#include "tools/ivyc/ivyc.h"

enum { INSTRUCTIONS, LOOPS, CYCLES, SPILLS, FILLS, SENDS, MEASURES };

static const char *const measure_names[MEASURES] = { "instructions", "loops", "cycles", "spills", "fills", "sends" };

struct row {
    const char *program; /* as the file spells it */
    char kernel[16];
    unsigned values[MEASURES];
};

struct table {
    struct text contents;
    struct row *rows;
    size_t count;
};

struct pair {
    const struct row *old, *new;
};

static int
by_program(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    int order = strcmp(a->program, b->program);

    return order ? order : strcmp(a->kernel, b->kernel);
}

/* Cuts off one row, and gives the next; or NULL if it is malformed. The program may be quoted, newlines and all. */
static char *
parse_row(char *at, struct row *row)
{
    size_t length = strcspn(at, ",\n");
    if (length >= sizeof row->kernel)
        return NULL;
    memcpy(row->kernel, at, length);
    at += length;
    for (unsigned i = 0; i < MEASURES; i++) {
        if (at[0] != ',' || at[1] < '0' || at[1] > '9')
            return NULL;
        row->values[i] = strtoul(at + 1, &at, 10);
    }
    if (*at != ',')
        return NULL;

    row->program = ++at;
    for (bool quoted = false; *at && (quoted || !strchr("\r\n", *at)); at++)
        quoted ^= *at == '"';
    char *next = at + strspn(at, "\r\n");
    *at = '\0';
    return next;
}

static bool
load(const char *path, struct table *table)
{
    struct text messages = { 0 };
    bool read = read_file(path, &table->contents, &messages);

    fputs(text_string(&messages), stderr);
    text_free(&messages);
    if (!read)
        return false;

    size_t header = strlen(CSV_HEADER) - 1, lines = 1;
    char *at = table->contents.data;
    if (strncmp(text_string(&table->contents), CSV_HEADER, header)) {
        fprintf(stderr, "%s:1:1: error: not the output of ivyc --stats\n", path);
        return false;
    }
    for (const char *c = at; *c; c++)
        lines += *c == '\n' || *c == '\r';
    table->rows = calloc(lines, sizeof *table->rows);
    for (at += header + strspn(at + header, "\r\n"); table->rows && *at; table->count++) {
        if (!(at = parse_row(at, &table->rows[table->count]))) {
            fprintf(stderr, "%s:%zu:1: error: expected a kernel, six numbers and a program\n", path, table->count + 2);
            return false;
        }
    }
    if (table->rows)
        qsort(table->rows, table->count, sizeof *table->rows, by_program);
    return table->rows;
}

static void
print_change(unsigned long long before, unsigned long long after)
{
    printf("%llu -> %llu", before, after);
    if (before)
        printf(" (%+.2f%%)", 100.0 * after / before - 100);
    putchar('\n');
}

static void
list_changes(const struct pair *pairs, size_t count, unsigned measure, bool hurt)
{
    for (const struct pair *pair = pairs; pair < pairs + count; pair++) {
        unsigned before = pair->old->values[measure], after = pair->new->values[measure];
        if (hurt ? after > before : after < before) {
            printf("%s %s: %s %s: ", measure_names[measure], hurt ? "HURT" : "helped", pair->old->program,
                   pair->old->kernel);
            print_change(before, after);
        }
    }
}

static void
summarize(const struct pair *pairs, size_t count, unsigned measure)
{
    unsigned long long totals[2] = { 0 }, affected[2] = { 0 };
    unsigned helped = 0, hurt = 0;

    for (const struct pair *pair = pairs; pair < pairs + count; pair++) {
        unsigned before = pair->old->values[measure], after = pair->new->values[measure];
        totals[0] += before;
        totals[1] += after;
        affected[0] += before != after ? before : 0;
        affected[1] += before != after ? after : 0;
        helped += after < before;
        hurt += after > before;
    }
    printf("\ntotal %s in shared programs: ", measure_names[measure]);
    print_change(totals[0], totals[1]);
    printf("%s in affected programs: ", measure_names[measure]);
    print_change(affected[0], affected[1]);
    printf("helped: %u\nHURT: %u\n", helped, hurt);
}

/* Lists the kernels that only the first table has. Gives how many are SIMD16 forms of a shader that both have. */
static unsigned
list_unmatched(const struct table *table, const struct table *other, const char *label)
{
    unsigned simd16 = 0;

    for (const struct row *row = table->rows; row < table->rows + table->count; row++) {
        const struct row narrow = { row->program, "FS SIMD8" };
        if (bsearch(row, other->rows, other->count, sizeof *row, by_program))
            continue;
        printf("%s: %s %s\n", label, row->program, row->kernel);
        simd16 +=
            !strcmp(row->kernel, "FS SIMD16") && bsearch(&narrow, other->rows, other->count, sizeof *row, by_program);
    }
    return simd16;
}

static bool
report(const struct table *old, const struct table *new)
{
    struct pair *pairs = calloc(old->count + 1, sizeof *pairs);
    size_t count = 0;

    for (size_t i = 0; pairs && i < old->count; i++) {
        pairs[count] = (struct pair){ &old->rows[i],
                                      bsearch(&old->rows[i], new->rows, new->count, sizeof *new->rows, by_program) };
        count += pairs[count].new != NULL;
    }
    if (!count) {
        fputs(pairs ? "ivyc: the files share no kernel; survey the same paths both times\n" : "ivyc: out of memory\n",
              stderr);
        free(pairs);
        return false;
    }
    for (unsigned measure = 0; measure < MEASURES; measure++) {
        list_changes(pairs, count, measure, false);
        list_changes(pairs, count, measure, true);
    }
    unsigned lost = list_unmatched(old, new, "LOST"), gained = list_unmatched(new, old, "GAINED");
    for (unsigned measure = 0; measure < MEASURES; measure++)
        summarize(pairs, count, measure);
    printf("\nSIMD16 LOST: %u\nSIMD16 GAINED: %u\n", lost, gained);
    free(pairs);
    return true;
}

int
compare(const char *old_path, const char *new_path)
{
    struct table old = { 0 }, new = { 0 };
    bool ok = load(old_path, &old) && load(new_path, &new) && report(&old, &new);

    text_free(&old.contents);
    text_free(&new.contents);
    free(old.rows);
    free(new.rows);
    return ok ? STATUS_OK : STATUS_USAGE;
}
