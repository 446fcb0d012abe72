/* Any text must be refused with a reason, or link to valid IR. It is read as a .shader_test file, and if that gives
 * no shaders, as the one shader of each stage in turn. */
#include <stdlib.h>

#include "compiler/ir/ir.h"
#include "compiler/program.h"
#include "target.h"
#include "tools/ivyc/source.h"

enum { MOST_SHADERS = 6 };

static void
check_outcome(bool ok, const char *log)
{
    if (ok == !!strstr(log, "error: ") && !strstr(log, "warning: "))
        abort();
}

static void
exercise(struct arena *arena, const struct source *sources, unsigned count, enum ivy_profile profile)
{
    struct ivy_shader *shaders[MOST_SHADERS];
    const char *const captured[] = { "gl_Position", "v[1]" };
    struct ivy_link_options options = { .captured = captured, .captured_count = sources->length % 16 == 0 ? 2 : 0 };

    for (unsigned i = 0; i < count; i++) {
        shaders[i] =
            ivy_shader_compile(sources[i].text, sources[i].length,
                               &(struct ivy_compile_options){ sources[i].stage, profile, sources[i].language });
        check_outcome(ivy_shader_ok(shaders[i]), ivy_shader_log(shaders[i]));
    }

    struct ivy_program *program = ivy_program_link(shaders, count, &options);
    check_outcome(program->ok, program->log);
    for (unsigned stage = 0; stage < IVY_STAGES; stage++) {
        if (program->stages[stage].ir && ir_validate(arena, program->stages[stage].ir))
            abort();
    }
    ivy_program_release(program);
    for (unsigned i = 0; i < count; i++)
        ivy_shader_release(shaders[i]);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = { 0 };
    struct sources sources = { .arena = &arena, .profile = IVY_PROFILE_COMPATIBILITY };
    const char *text = arena_strndup(&arena, (const char *)data, size);

    sources_add_shader_test(&sources, "", text);
    if (sources.shaders.count)
        exercise(&arena, sources.shaders.items, MIN(sources.shaders.count, MOST_SHADERS), sources.profile);
    for (unsigned stage = 0; !sources.shaders.count && stage < IVY_STAGES; stage++)
        exercise(&arena, &(struct source){ .text = text, .length = size, .stage = stage }, 1, sources.profile);
    arena_free(&arena);
    return 0;
}
