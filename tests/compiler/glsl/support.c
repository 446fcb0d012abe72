/* Compiles and links the rows of a table. */
#include "support.h"

#include <stdio.h>

#include "compiler/ir/passes.h"

struct ivy_program *
build(const char *const shaders[MOST_SHADERS], const struct ivy_link_options *options, uint32_t passes,
      char log[static 512])
{
    static const char stages[] = "vgf";
    struct ivy_shader *compiled[MOST_SHADERS];
    struct ivy_program *program = NULL;
    unsigned count = 0;
    bool ok = true;

    for (; ok && count < MOST_SHADERS && shaders[count]; count++) {
        struct ivy_compile_options how = { strchr(stages, *shaders[count]) - stages };

        compiled[count] = ivy_shader_compile(shaders[count] + 1, strlen(shaders[count] + 1), &how);
        ok = ivy_shader_ok(compiled[count]);
        snprintf(log, 512, "%s", ivy_shader_log(compiled[count]));
    }
    if (ok) {
        program = program_link_with(compiled, count, options, passes);
        snprintf(log, 512, "%s", program->log);
    }
    while (count)
        ivy_shader_release(compiled[--count]);
    return program;
}

struct ivy_program *
must_link(const char *vertex, const char *fragment, const struct ivy_link_options *options)
{
    char log[512];
    struct ivy_program *program = build((const char *[MOST_SHADERS]){ vertex, fragment }, options, IR_ALL_PASSES, log);

    assert_string_equal(log, "");
    return program;
}

bool
row_holds(const struct row *row)
{
    char log[512];
    struct ivy_program *program = build(row->shaders, NULL, IR_ALL_PASSES, log);
    bool linked = program && program->ok, holds = program;

    if (row->outcome)
        holds = *row->outcome ? !linked && strstr(log, row->outcome) : linked;
    for (unsigned i = 0; !holds && i < MOST_SHADERS && row->shaders[i]; i++)
        print_error("%.300s\n", row->shaders[i] + 1);
    if (!holds)
        print_error("  expected: %s\n  got: %s\n", row->outcome ?: "it compiles", log);
    ivy_program_release(program);
    return holds;
}

void
check_rows(void **state)
{
    unsigned failures = 0;

    for (const struct row *row = *state; row->shaders[0]; row++)
        failures += !row_holds(row);
    assert_int_equal(failures, 0);
}
