/* Any module must be refused with a reason, or link to valid IR. */
#include <stdlib.h>

#include "compiler/ir/ir.h"
#include "compiler/module.h"
#include "compiler/program.h"
#include "target.h"

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int stage = is_spirv(data, size) ? spirv_stage(data, size) : -1;

    if (stage < 0)
        return 0;

    struct arena arena = { 0 };
    struct ivy_shader *shader = ivy_shader_compile((const char *)data, size, &(struct ivy_compile_options){ stage });
    struct ivy_program *program = ivy_program_link(&shader, 1, &(struct ivy_link_options){ .separable = true });
    if (program->ok ? !!ir_validate(&arena, program->stages[stage].ir) : !strstr(program->log, "error: "))
        abort();
    ivy_program_release(program);
    ivy_shader_release(shader);
    arena_free(&arena);
    return 0;
}
