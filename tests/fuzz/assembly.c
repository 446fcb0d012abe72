/* Any text, taken as a vertex program and as a fragment program, must be refused at a place within it, or link to
 * valid IR. */
#include <stdlib.h>

#include "compiler/assembly/program.h"
#include "compiler/shader.h"
#include "target.h"

static void
exercise(enum ivy_stage stage, const char *text, size_t size)
{
    struct ivy_shader *shader =
        ivy_shader_compile(text, size, &(struct ivy_compile_options){ stage, .language = IVY_LANGUAGE_ASSEMBLY });
    int32_t position = ((const struct asm_program *)shader->module)->error_position;

    if (shader->ok ? position != -1 : position < 0 || (size_t)position > size || !strstr(shader->log, "error: "))
        abort();
    if (shader->ok) {
        struct ivy_program *program = ivy_program_link(&shader, 1, NULL);
        struct arena arena = { 0 };

        if (!program->ok || ir_validate(&arena, program->stages[stage].ir))
            abort();
        arena_free(&arena);
        ivy_program_release(program);
    }
    ivy_shader_release(shader);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise(IVY_STAGE_VERTEX, (const char *)data, size);
    exercise(IVY_STAGE_FRAGMENT, (const char *)data, size);
    return 0;
}
