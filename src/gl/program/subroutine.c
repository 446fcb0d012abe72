/* ARB_shader_subroutine. The choice of subroutines belongs to the context, and lasts until it changes programs. */
#include <stdlib.h>

#include "gl/program/pipeline.h"
#include "gl/program/resource.h"

struct gl_subroutine_choices {
    uint8_t indices[IVY_STAGES][MAX_SUBROUTINE_LOCATIONS];
};

static uint8_t
chosen_index(const struct gl_context *ctx, const struct ivy_program *program, enum ivy_stage stage,
             const struct program_resource *uniform, unsigned location)
{
    return ctx->stages_with_choices & BIT(stage) ? ctx->subroutines->indices[stage][location]
                                                 : program->compatible_subroutines[uniform->first_compatible];
}

void
gl_fill_subroutine_uniforms(const struct gl_context *ctx, const struct ivy_program *program, uint32_t *words)
{
    for (unsigned stage = 0; program->compatible_subroutine_count && stage < IVY_STAGES; stage++) {
        array_foreach (uniform, &program->resources[RESOURCE_SUBROUTINE_UNIFORM + stage]) {
            for (unsigned i = 0; i < MAX(uniform->array_size, 1); i++)
                words[uniform->offset + 4 * i] = chosen_index(ctx, program, stage, uniform, uniform->location + i);
        }
    }
}

/* -1 after raising an error. */
static int
find_stage(struct gl_context *ctx, GLenum type)
{
    int stage = stage_of_gl_type(type);

    if (stage >= 0 && gl_offered_stages(ctx) & BIT(stage))
        return stage;
    gl_bad_enum(ctx, "shader type", type);
    return -1;
}

/* The link that a stage is in use from. NULL after raising an error. */
static const struct ivy_program *
find_current(struct gl_context *ctx, int stage)
{
    if (stage < 0)
        return NULL;

    const struct gl_executable *executable =
        ctx->program || !ctx->pipeline ? ctx->executable : ctx->pipeline->executables[stage];
    if (gl_executable_has(executable, stage))
        return executable->program;
    gl_error(ctx, GL_INVALID_OPERATION, "no %s shader is in use", stage_names[stage]);
    return NULL;
}

static bool
check_choices(struct gl_context *ctx, const struct ivy_program *program, enum ivy_stage stage, const GLuint *indices)
{
    array_foreach (uniform, &program->resources[RESOURCE_SUBROUTINE_UNIFORM + stage]) {
        const uint8_t *compatible = program->compatible_subroutines + uniform->first_compatible;

        for (const GLuint *index = indices + uniform->location;
             index < indices + uniform->location + MAX(uniform->array_size, 1); index++) {
            if (!gl_resource_with_index(program, RESOURCE_SUBROUTINE + stage, *index))
                return gl_error(ctx, GL_INVALID_VALUE, "there is no subroutine %u", *index);
            if (!memchr(compatible, *index, uniform->compatible_count))
                return gl_error(ctx, GL_INVALID_OPERATION, "subroutine %u has not the type of %s", *index,
                                uniform->name);
        }
    }
    return true;
}

void
gl_UniformSubroutinesuiv(struct gl_context *ctx, GLenum type, GLsizei count, const GLuint *indices)
{
    int stage = find_stage(ctx, type);
    const struct ivy_program *program = find_current(ctx, stage);

    if (!program)
        return;
    if (count != program->stages[stage].subroutine_location_count) {
        gl_error(ctx, GL_INVALID_VALUE, "the stage has %u locations", program->stages[stage].subroutine_location_count);
        return;
    }
    if (!check_choices(ctx, program, stage, indices) ||
        (!ctx->subroutines && !(ctx->subroutines = gl_calloc(ctx, 1, sizeof *ctx->subroutines))))
        return;
    for (GLsizei i = 0; i < count; i++)
        ctx->subroutines->indices[stage][i] = indices[i];
    ctx->stages_with_choices |= BIT(stage);
    ctx->dirty |= GL_DIRTY_LEGACY_UNIFORMS;
}

void
gl_GetUniformSubroutineuiv(struct gl_context *ctx, GLenum type, GLint location, GLuint *out)
{
    int stage = find_stage(ctx, type);
    const struct ivy_program *program = find_current(ctx, stage);

    if (!program)
        return;
    if ((GLuint)location >= program->stages[stage].subroutine_location_count) {
        gl_error(ctx, GL_INVALID_VALUE, "the stage has no location %d", location);
        return;
    }
    *out = GL_INVALID_INDEX;
    array_foreach (uniform, &program->resources[RESOURCE_SUBROUTINE_UNIFORM + stage]) {
        if ((GLuint)(location - uniform->location) < MAX(uniform->array_size, 1))
            *out = chosen_index(ctx, program, stage, uniform, location);
    }
}

/* Adds the stage to `kind`. NULL after raising an error. */
static const struct gl_program *
find_program_stage(struct gl_context *ctx, GLuint name, GLenum type, enum resource_kind *kind)
{
    int stage = find_stage(ctx, type);

    *kind += MAX(stage, 0);
    return stage < 0 ? NULL : gl_find_program(ctx, name);
}

GLint
gl_GetSubroutineUniformLocation(struct gl_context *ctx, GLuint name, GLenum type, const GLchar *uniform)
{
    enum resource_kind kind = RESOURCE_SUBROUTINE_UNIFORM;
    const struct gl_program *program = find_program_stage(ctx, name, type, &kind);

    return program && gl_find_linked_program(ctx, name) ? gl_resource_location(program, kind, uniform) : -1;
}

GLuint
gl_GetSubroutineIndex(struct gl_context *ctx, GLuint name, GLenum type, const GLchar *subroutine)
{
    enum resource_kind kind = RESOURCE_SUBROUTINE;
    const struct gl_program *program = find_program_stage(ctx, name, type, &kind);

    return program ? gl_resource_index(program, kind, subroutine) : GL_INVALID_INDEX;
}

static void
get_name(struct gl_context *ctx, GLuint name, GLenum type, enum resource_kind kind, GLuint index, GLsizei room,
         GLsizei *length, GLchar *out)
{
    const struct gl_program *program = find_program_stage(ctx, name, type, &kind);
    const struct program_resource *resource = gl_resource_at(ctx, program, kind, index);

    if (resource)
        gl_copy_resource_name(ctx, kind, resource, room, length, out);
}

void
gl_GetActiveSubroutineName(struct gl_context *ctx, GLuint name, GLenum type, GLuint index, GLsizei room,
                           GLsizei *length, GLchar *out)
{
    get_name(ctx, name, type, RESOURCE_SUBROUTINE, index, room, length, out);
}

void
gl_GetActiveSubroutineUniformName(struct gl_context *ctx, GLuint name, GLenum type, GLuint index, GLsizei room,
                                  GLsizei *length, GLchar *out)
{
    get_name(ctx, name, type, RESOURCE_SUBROUTINE_UNIFORM, index, room, length, out);
}

void
gl_GetActiveSubroutineUniformiv(struct gl_context *ctx, GLuint name, GLenum type, GLuint index, GLenum pname,
                                GLint *out)
{
    enum resource_kind kind = RESOURCE_SUBROUTINE_UNIFORM;
    const struct gl_program *program = find_program_stage(ctx, name, type, &kind);
    const struct program_resource *uniform = gl_resource_at(ctx, program, kind, index);
    GLenum property = pname == GL_UNIFORM_SIZE          ? GL_ARRAY_SIZE
                      : pname == GL_UNIFORM_NAME_LENGTH ? GL_NAME_LENGTH
                                                        : pname;

    if (!uniform)
        return;
    if (property != pname || pname == GL_NUM_COMPATIBLE_SUBROUTINES || pname == GL_COMPATIBLE_SUBROUTINES)
        gl_resource_property(program, kind, uniform, property, INT32_MAX, out);
    else
        gl_bad_enum(ctx, "pname", pname);
}

void
gl_GetProgramStageiv(struct gl_context *ctx, GLuint name, GLenum type, GLenum pname, GLint *out)
{
    int stage = find_stage(ctx, type);
    const struct gl_program *program = stage < 0 ? NULL : gl_find_program(ctx, name);

    if (!program)
        return;

    const struct ivy_program *linked = gl_reflection(program);
    enum resource_kind functions = RESOURCE_SUBROUTINE + stage, uniforms = RESOURCE_SUBROUTINE_UNIFORM + stage;
    switch (pname) {
    case GL_ACTIVE_SUBROUTINES: *out = linked->resources[functions].count; break;
    case GL_ACTIVE_SUBROUTINE_UNIFORMS: *out = linked->resources[uniforms].count; break;
    case GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS: *out = linked->stages[stage].subroutine_location_count; break;
    case GL_ACTIVE_SUBROUTINE_MAX_LENGTH: *out = gl_largest_property(program, functions, GL_NAME_LENGTH); break;
    case GL_ACTIVE_SUBROUTINE_UNIFORM_MAX_LENGTH: *out = gl_largest_property(program, uniforms, GL_NAME_LENGTH); break;
    default: gl_bad_enum(ctx, "pname", pname);
    }
}
