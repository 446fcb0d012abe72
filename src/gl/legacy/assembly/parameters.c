/* The parameters of assembly programs, as the application sets and reads them. */
#include <stdlib.h>

#include "gl/legacy/legacy.h"

typedef float parameter[4];

/* NULL after raising an error. */
static parameter *
env_range(struct gl_context *ctx, GLenum target, GLuint first, GLsizei count)
{
    struct assembly_target *found = assembly_find_target(ctx, target);

    if (!found)
        return NULL;
    if (count >= 0 && (uint64_t)first + count <= ASM_MAX_ENV_PARAMETERS)
        return found->env + first;
    gl_error(ctx, GL_INVALID_VALUE, "there are %d environment parameters", ASM_MAX_ENV_PARAMETERS);
    return NULL;
}

/* The program may be NULL after an error. */
static parameter *
local_range(struct gl_context *ctx, struct assembly_program *program, GLuint first, GLsizei count)
{
    if (!program)
        return NULL;
    if (count < 0 || (uint64_t)first + count > ASM_MAX_LOCAL_PARAMETERS) {
        gl_error(ctx, GL_INVALID_VALUE, "there are %d local parameters", ASM_MAX_LOCAL_PARAMETERS);
        return NULL;
    }
    if (first + count > program->local_count) {
        unsigned wanted = MIN(2 * (first + count), ASM_MAX_LOCAL_PARAMETERS);
        parameter *more = gl_calloc(ctx, wanted, sizeof *more);

        if (!more)
            return NULL;
        if (program->locals)
            memcpy(more, program->locals, program->local_count * sizeof *more);
        free(program->locals);
        program->locals = more;
        program->local_count = wanted;
    }
    return count ? program->locals + first : NULL;
}

static parameter *
bound_range(struct gl_context *ctx, GLenum target, GLuint first, GLsizei count)
{
    const struct assembly_target *found = assembly_find_target(ctx, target);

    return local_range(ctx, found ? found->bound : NULL, first, count);
}

static parameter *
named_range(struct gl_context *ctx, GLuint name, GLenum target, GLuint first, GLsizei count)
{
    return local_range(ctx, assembly_find_program(ctx, target, name), first, count);
}

/* These take NULL after an error. */
static void
set(struct gl_context *ctx, parameter *place, const GLfloat *values, GLsizei count)
{
    if (!place || !count || !memcmp(place, values, count * sizeof *place))
        return;
    memcpy(place, values, count * sizeof *place);
    ctx->dirty |= GL_DIRTY_LEGACY_UNIFORMS;
}

static void
get_floats(parameter *place, GLfloat *out)
{
    if (place)
        copy4(out, *place);
}

static void
get_doubles(parameter *place, GLdouble *out)
{
    for (unsigned i = 0; place && i < 4; i++)
        out[i] = (*place)[i];
}

void
gl_ProgramEnvParameters4fvEXT(struct gl_context *ctx, GLenum target, GLuint index, GLsizei count, const GLfloat *values)
{
    set(ctx, env_range(ctx, target, index, count), values, count);
}

void
gl_ProgramEnvParameter4fvARB(struct gl_context *ctx, GLenum target, GLuint index, const GLfloat *value)
{
    set(ctx, env_range(ctx, target, index, 1), value, 1);
}

void
gl_GetProgramEnvParameterfvARB(struct gl_context *ctx, GLenum target, GLuint index, GLfloat *out)
{
    get_floats(env_range(ctx, target, index, 1), out);
}

void
gl_GetProgramEnvParameterdvARB(struct gl_context *ctx, GLenum target, GLuint index, GLdouble *out)
{
    get_doubles(env_range(ctx, target, index, 1), out);
}

void
gl_ProgramLocalParameters4fvEXT(struct gl_context *ctx, GLenum target, GLuint index, GLsizei count,
                                const GLfloat *values)
{
    set(ctx, bound_range(ctx, target, index, count), values, count);
}

void
gl_ProgramLocalParameter4fvARB(struct gl_context *ctx, GLenum target, GLuint index, const GLfloat *value)
{
    set(ctx, bound_range(ctx, target, index, 1), value, 1);
}

void
gl_GetProgramLocalParameterfvARB(struct gl_context *ctx, GLenum target, GLuint index, GLfloat *out)
{
    get_floats(bound_range(ctx, target, index, 1), out);
}

void
gl_GetProgramLocalParameterdvARB(struct gl_context *ctx, GLenum target, GLuint index, GLdouble *out)
{
    get_doubles(bound_range(ctx, target, index, 1), out);
}

void
gl_NamedProgramLocalParameters4fvEXT(struct gl_context *ctx, GLuint name, GLenum target, GLuint index, GLsizei count,
                                     const GLfloat *values)
{
    set(ctx, named_range(ctx, name, target, index, count), values, count);
}

void
gl_NamedProgramLocalParameter4fvEXT(struct gl_context *ctx, GLuint name, GLenum target, GLuint index,
                                    const GLfloat *value)
{
    set(ctx, named_range(ctx, name, target, index, 1), value, 1);
}

void
gl_GetNamedProgramLocalParameterfvEXT(struct gl_context *ctx, GLuint name, GLenum target, GLuint index, GLfloat *out)
{
    get_floats(named_range(ctx, name, target, index, 1), out);
}

void
gl_GetNamedProgramLocalParameterdvEXT(struct gl_context *ctx, GLuint name, GLenum target, GLuint index, GLdouble *out)
{
    get_doubles(named_range(ctx, name, target, index, 1), out);
}
