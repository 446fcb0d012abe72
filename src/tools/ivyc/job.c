/* Takes one program from its files to checked kernels. */
#include <errno.h>
#include <stdlib.h>

#include "compiler/opt/opt.h"
#include "compiler/phases.h"
#include "compiler/program.h"
#include "driver/program/pipeline.h"
#include "hw/isa.h"
#include "tools/ivyc/ivyc.h"
#include "tools/ivyc/source.h"
#include "util/debug.h"

enum { LARGEST_FILE = 256 << 20 };

/* What a job holds while it runs. */
struct run {
    struct job *job;
    const struct options *options;
    struct arena arena;
    struct text file;
    struct sources sources;
    ARRAY(struct ivy_shader *) shaders;
    struct ivy_program *program;
    struct ir_shader *stages[IVY_STAGES];
    const char *texts[IVY_STAGES];
};

bool
is_stage_file(const char *path)
{
    return stage_of_path(path) >= 0;
}

bool
is_program_file(const char *path)
{
    return has_suffix(path, ".shader_test") || has_suffix(path, ".ir");
}

bool
read_file(const char *path, struct text *contents, struct text *messages)
{
    FILE *file = fopen(path, "rb");
    int error = file ? 0 : errno;
    char buffer[16384];

    for (size_t length; !error && (length = fread(buffer, 1, sizeof buffer, file));) {
        text_append(contents, buffer, length);
        error = contents->failed ? ENOMEM : contents->length > LARGEST_FILE ? EFBIG : 0;
    }
    if (!error && ferror(file))
        error = errno;
    if (file)
        fclose(file);
    if (error)
        text_printf(messages, "ivyc: cannot read %s: %s\n", path, strerror(error));
    return !error;
}

/* A log's "0:line:column:" becomes the file's name and line. */
static void
append_log(struct text *out, const char *log, const char *path, int line_offset)
{
    while (*log) {
        char *rest;
        strtol(log, &rest, 10);
        if (rest != log && *rest == ':') {
            long line = strtol(rest + 1, &rest, 10);
            text_printf(out, "%s:%ld", path, line + line_offset);
            log = rest;
        } else {
            text_printf(out, "%s: ", path);
        }
        size_t length = strcspn(log, "\n");
        text_printf(out, "%.*s\n", (int)length, log);
        log += length + (log[length] != '\0');
    }
}

static int
fail(struct run *r, const char *cause)
{
    text_printf(&r->job->messages, "%s: error: %s\n", r->job->paths[0], cause);
    return STATUS_REFUSED;
}

static int
link_sources(struct run *r)
{
    bool ok = true;

    if (!r->sources.shaders.count)
        return fail(r, "no section such as [vertex shader]");
    array_reserve(&r->arena, &r->shaders, r->sources.shaders.count);
    array_foreach (source, &r->sources.shaders) {
        struct ivy_compile_options options = { source->stage,
                                               r->options->profile < 0 ? r->sources.profile
                                                                       : (unsigned)r->options->profile,
                                               source->language };
        phase_begin("parse");
        struct ivy_shader *shader = ivy_shader_compile(source->text, source->length, &options);
        phase_begin(NULL);
        if (!shader)
            return fail(r, "out of memory");
        array_push(&r->arena, &r->shaders, shader);
        append_log(&r->job->messages, ivy_shader_log(shader), source->path, source->line_offset);
        ok &= ivy_shader_ok(shader);
        /* Where a stage has several shaders, a line number does not say which it is in. */
        r->texts[source->stage] = r->texts[source->stage] ? "" : source->text;
    }
    if (!ok)
        return STATUS_REFUSED;

    phase_begin("link");
    r->program = ivy_program_link(r->shaders.items, r->shaders.count, &r->sources.link);
    phase_begin(NULL);
    if (!r->program)
        return fail(r, "out of memory");
    append_log(&r->job->messages, ivy_program_log(r->program), r->job->paths[0], 0);
    if (!ivy_program_ok(r->program))
        return STATUS_REFUSED;
    foreach_stage_in_order (stage) {
        if (r->program->stages[stage].ir) {
            struct lowering_key key = likely_lowering(r->program, stage);
            r->stages[stage] = lower_variant(&r->arena, &r->program->stages[stage], &key);
        }
    }
    phase_begin(NULL);
    return STATUS_OK;
}

/* The file may hold several stages, each from its `stage` line on. */
static int
read_ir(struct run *r, const char *text)
{
    long line_offset = 0;

    do {
        const char *first = strncmp(text, "stage ", 6) ? strstr(text, "\nstage ") : text;
        const char *next = first ? strstr(first + 1, "\nstage ") : NULL, *error = NULL;
        size_t length = next ? next + 1 - text : strlen(text);
        struct ir_shader *shader = ir_read(&r->arena, text, length, &error);

        if (!shader) {
            char *rest;
            long line = strtol(error, &rest, 10);
            text_printf(&r->job->messages, "%s:%ld%s\n", r->job->paths[0], line + line_offset, rest);
            return STATUS_REFUSED;
        }
        if ((error = ir_validate(&r->arena, shader)))
            return fail(r, error);
        opt_variant(&r->arena, shader);
        r->stages[shader->stage] = shader;
        for (; length; length--)
            line_offset += *text++ == '\n';
    } while (*text);
    return STATUS_OK;
}

static void
report_fault(void *data, uint32_t offset, const char *rule, const char *message)
{
    struct job *job = data;

    text_printf(&job->messages, "%s: internal error: instruction at 0x%x breaks rule %s: %s\n", job->paths[0], offset,
                rule, message);
}

static int
compile_stages(struct run *r)
{
    struct job *job = r->job;
    const struct gen7_kernel *previous = NULL;
    bool lists = r->options->prints_assembly || debug_enabled(DEBUG_ASM);
    unsigned faults = 0;

    foreach_stage_in_order (stage) {
        if (!r->stages[stage])
            continue;
        if (r->options->prints_ir)
            ir_print(r->stages[stage], &job->listing);

        struct gen7_key key = gen7_likely_key(r->stages[stage], previous);
        struct text *listing = !lists ? NULL : r->options->prints_assembly ? &job->listing : &job->messages;
        const char *error;
        previous = job->kernels[stage] = gen7_compile_listing(r->stages[stage], &key, r->texts[stage], listing, &error);
        phase_begin(NULL);
        if (!previous)
            return fail(r, error);
        for (const struct gen7_entry *entry = previous->entries; entry < previous->entries + GEN7_WIDTHS; entry++)
            faults += entry->size ? isa_check(previous->code + entry->offset, entry->size, report_fault, job) : 0;
    }
    return faults ? STATUS_REFUSED : STATUS_OK;
}

static NOINLINE int
run_guarded(struct run *r)
{
    jmp_buf out_of_memory;

    r->arena.on_failure = &out_of_memory;
    if (setjmp(out_of_memory))
        return fail(r, "out of memory");

    const char *text = "";
    for (unsigned i = 0; i < r->job->path_count; i++) {
        const char *path = r->job->paths[i];
        text_free(&r->file);
        if (!read_file(path, &r->file, &r->job->messages))
            return STATUS_USAGE;
        text = arena_copy(&r->arena, text_string(&r->file), r->file.length + 1);
        if (is_stage_file(path))
            sources_add_shader(&r->sources, path, text, r->file.length);
        else if (strlen(text) != r->file.length)
            return fail(r, "the file holds NUL bytes; save it as UTF-8");
        else if (!has_suffix(path, ".ir"))
            sources_add_shader_test(&r->sources, path, text);
    }
    int status = has_suffix(r->job->paths[0], ".ir") ? read_ir(r, text) : link_sources(r);
    return status ? status : compile_stages(r);
}

int
job_run(struct job *job, const struct options *options)
{
    struct run r = { job, options, .sources = { .arena = &r.arena, .profile = IVY_PROFILE_COMPATIBILITY } };
    int status = run_guarded(&r);

    array_foreach (shader, &r.shaders)
        ivy_shader_release(*shader);
    ivy_program_release(r.program);
    text_free(&r.file);
    arena_free(&r.arena);
    return status;
}

void
job_free(struct job *job)
{
    for (unsigned stage = 0; stage < IVY_STAGES; stage++)
        free(job->kernels[stage]);
    text_free(&job->listing);
    text_free(&job->messages);
}
