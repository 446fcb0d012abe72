/* ivyc --stats: compiles many programs on every core, and writes a row of CSV for each kernel, sorted by path. */
#include <errno.h>
#include <fts.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/ivyc/ivyc.h"
#include "util/array.h"

struct entry {
    char *path;
    struct text rows, messages;
    int status;
};

struct survey {
    struct arena arena;
    ARRAY(struct entry) entries;
    struct options options;
    atomic_uint next, done;
    bool shows_progress;
};

static int
by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool
find_programs(struct survey *s, char *const *paths)
{
    FTS *walk = fts_open(paths, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    bool ok = walk;

    for (FTSENT *file; walk && (file = fts_read(walk));) {
        bool named = file->fts_level == FTS_ROOTLEVEL && is_stage_file(file->fts_path);

        if (file->fts_info == FTS_NS || file->fts_info == FTS_DNR || file->fts_info == FTS_ERR) {
            fprintf(stderr, "ivyc: cannot read %s: %s\n", file->fts_path, strerror(file->fts_errno));
            ok = false;
        } else if (file->fts_info == FTS_F && (named || is_program_file(file->fts_path))) {
            array_push(&s->arena, &s->entries,
                       (struct entry){ arena_strndup(&s->arena, file->fts_path, file->fts_pathlen) });
        }
    }
    if (walk)
        fts_close(walk);
    return ok;
}

static void
append_row(struct entry *entry, const struct gen7_kernel *kernel, enum gen7_width width)
{
    const struct gen7_statistics *s = &kernel->entries[width].statistics;
    const char *quote = strpbrk(entry->path, ",\"\r\n") ? "\"" : "";
    char line[GEN7_STATISTICS_LINE];

    gen7_statistics_line(kernel, width, line);
    text_printf(&entry->rows, "%.*s,%u,%u,%u,%u,%u,%u,%s", (int)(strstr(line, " shader") - line), line, s->instructions,
                s->loops, s->cycles, s->spills, s->fills, s->sends, quote);
    for (const char *c = entry->path; *c; c++)
        text_append(&entry->rows, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
    text_printf(&entry->rows, "%s\n", quote);
}

static void *
work(void *data)
{
    struct survey *s = data;

    for (unsigned index; (index = s->next++) < s->entries.count;) {
        struct entry *entry = &s->entries.items[index];
        struct job job = { &entry->path, 1 };

        entry->status = job_run(&job, &s->options);
        for (unsigned stage = 0; stage < IVY_STAGES && !entry->status; stage++) {
            for (enum gen7_width width = 0; job.kernels[stage] && width < GEN7_WIDTHS; width++) {
                if (job.kernels[stage]->entries[width].size)
                    append_row(entry, job.kernels[stage], width);
            }
        }
        if (entry->status)
            SWAP(entry->messages, job.messages);
        job_free(&job);

        unsigned done = ++s->done;
        if (s->shows_progress)
            fprintf(stderr, "\r%u of %u programs", done, s->entries.count);
    }
    return NULL;
}

/* Only the main thread has a clock, so --time leaves the others out. */
static void
run_threads(struct survey *s)
{
    unsigned wanted = s->options.prints_time ? 0 : MIN(s->options.jobs, s->entries.count) - 1, started = 0;
    pthread_t *threads = arena_array(&s->arena, pthread_t, wanted);

    while (started < wanted && !pthread_create(&threads[started], NULL, work, s))
        started++;
    work(s);
    while (started)
        pthread_join(threads[--started], NULL);
}

static int
report(struct survey *s, FILE *csv)
{
    unsigned failed = 0;
    int status = STATUS_OK;

    fputs(s->shows_progress ? "\n" : "", stderr);
    fputs(CSV_HEADER, csv);
    array_foreach (entry, &s->entries) {
        fputs(text_string(&entry->rows), csv);
        fputs(text_string(&entry->messages), stderr);
        failed += entry->status != STATUS_OK;
        status = MAX(status, entry->status);
        text_free(&entry->rows);
        text_free(&entry->messages);
    }
    fprintf(stderr, "%u programs compiled, %u failed\n", s->entries.count - failed, failed);
    return status;
}

static NOINLINE int
run_guarded(struct survey *s, char *const *paths, FILE *csv)
{
    jmp_buf out_of_memory;

    s->arena.on_failure = &out_of_memory;
    if (setjmp(out_of_memory)) {
        fputs("ivyc: out of memory\n", stderr);
        return STATUS_USAGE;
    }
    if (!find_programs(s, paths))
        return STATUS_USAGE;
    if (!s->entries.count) {
        fputs("ivyc: found no .shader_test or .ir file\n", stderr);
        return STATUS_USAGE;
    }
    run_threads(s);
    return report(s, csv);
}

int
survey(char *const *paths, const struct options *options, FILE *csv)
{
    struct survey s = { .options = *options, .shows_progress = isatty(STDERR_FILENO) };

    s.options.prints_assembly = s.options.prints_ir = false;
    int status = run_guarded(&s, paths, csv);
    arena_free(&s.arena);
    return status;
}
