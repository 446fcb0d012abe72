/* ARB_separate_shader_objects' pipeline objects: a program for each stage, in use while none is current. */
#include "gl/program/pipeline.h"

#include <stdlib.h>

#include "compiler/stage.h"

static const GLbitfield stage_bits[IVY_STAGES] = {
    [IVY_STAGE_VERTEX] = GL_VERTEX_SHADER_BIT,
    [IVY_STAGE_TESS_CONTROL] = GL_TESS_CONTROL_SHADER_BIT,
    [IVY_STAGE_TESS_EVALUATION] = GL_TESS_EVALUATION_SHADER_BIT,
    [IVY_STAGE_GEOMETRY] = GL_GEOMETRY_SHADER_BIT,
    [IVY_STAGE_FRAGMENT] = GL_FRAGMENT_SHADER_BIT,
    [IVY_STAGE_COMPUTE] = GL_COMPUTE_SHADER_BIT,
};

static void
set_program(struct gl_context *ctx, struct gl_program **place, struct gl_executable **executable,
            struct gl_program *program)
{
    struct gl_program *old = *place;

    if (program)
        program->base.uses++;
    *place = program;
    gl_reference(ctx, executable, program ? program->executable : NULL);
    if (old)
        gl_end_use(ctx, &old->base);
}

/* A program whose new link failed stays in use as it was. */
static void
follow_link(struct gl_context *ctx, const struct gl_program *program, struct gl_executable **executable)
{
    if (program && program->executable)
        gl_reference(ctx, executable, program->executable);
}

static void
follow_links(struct gl_context *ctx, struct gl_pipeline *pipeline)
{
    for (unsigned stage = 0; stage < IVY_STAGES; stage++)
        follow_link(ctx, pipeline->programs[stage], &pipeline->executables[stage]);
    follow_link(ctx, pipeline->active, &pipeline->active_executable);
}

void
gl_select_programs(struct gl_context *ctx)
{
    struct gl_pipeline *pipeline = ctx->program ? NULL : ctx->pipeline;
    struct gl_executable *drawing = NULL;

    ctx->dirty |= GL_DIRTY_PROGRAM;
    if (!pipeline) {
        if (!ctx->program || ctx->program->executable)
            gl_rebind(ctx, &ctx->executable, ctx->program ? ctx->program->executable : NULL);
        ctx->uniform_executable = ctx->compute_executable = ctx->executable;
        return;
    }
    follow_links(ctx, pipeline);
    drawing = gl_combine(ctx, pipeline);
    SWAP(ctx->executable, drawing);
    gl_release(ctx, drawing);
    ctx->uniform_executable = pipeline->active_executable;
    ctx->compute_executable = pipeline->executables[IVY_STAGE_COMPUTE];
}

void
gl_follow_link(struct gl_context *ctx, const struct gl_program *program)
{
    for (unsigned stage = 0; stage < IVY_STAGES; stage++) {
        if (program == (ctx->program ?: ctx->pipeline ? ctx->pipeline->programs[stage] : NULL))
            ctx->stages_with_choices &= ~BIT(stage);
    }
    gl_select_programs(ctx);
}

void
gl_use_program(struct gl_context *ctx, struct gl_program *program)
{
    struct gl_program *old = ctx->program;

    if (program && program != old)
        program->base.uses++;
    ctx->program = program;
    ctx->stages_with_choices = 0;
    gl_select_programs(ctx);
    if (old && program != old)
        gl_end_use(ctx, &old->base);
}

struct gl_program *
gl_last_vertex_program(const struct gl_context *ctx, const struct ivy_program **linked)
{
    int stage = ctx->executable ? stage_before(ctx->executable->stages, IVY_STAGE_FRAGMENT) : -1;

    if (stage < 0)
        return NULL;
    *linked = (ctx->program ? ctx->executable : ctx->pipeline->executables[stage])->program;
    return ctx->program ?: ctx->pipeline->programs[stage];
}

void
gl_programs_finish(struct gl_context *ctx)
{
    ctx->pipeline = NULL;
    gl_use_program(ctx, NULL);
    gl_names_finish(ctx, &ctx->pipelines);
    gl_combinations_finish(ctx);
    free(ctx->subroutines);
}

static void
destroy_pipeline(struct gl_context *ctx, struct gl_object *object)
{
    struct gl_pipeline *pipeline = (struct gl_pipeline *)object;

    for (unsigned stage = 0; stage < IVY_STAGES; stage++)
        set_program(ctx, &pipeline->programs[stage], &pipeline->executables[stage], NULL);
    set_program(ctx, &pipeline->active, &pipeline->active_executable, NULL);
    text_free(&pipeline->log);
}

static void *
create_pipeline(struct gl_context *ctx, GLuint name)
{
    return gl_object_create(ctx, sizeof(struct gl_pipeline), name, destroy_pipeline);
}

/* Any use of a generated name makes its object. NULL after raising the error. */
static struct gl_pipeline *
find_pipeline(struct gl_context *ctx, GLuint name, GLenum error)
{
    if (name && gl_name_in_use(&ctx->pipelines, name))
        return gl_lookup(&ctx->pipelines, name) ?: gl_insert(ctx, &ctx->pipelines, create_pipeline(ctx, name));
    gl_error(ctx, error, "%u names no program pipeline", name);
    return NULL;
}

void
gl_GenProgramPipelines(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_generate_names(ctx, &ctx->pipelines, count, names);
}

void
gl_CreateProgramPipelines(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_create_objects(ctx, &ctx->pipelines, count, names, create_pipeline);
}

static void
unbind(struct gl_context *ctx, void *pipeline)
{
    if (ctx->pipeline != pipeline)
        return;
    ctx->pipeline = NULL;
    gl_select_programs(ctx);
}

void
gl_DeleteProgramPipelines(struct gl_context *ctx, GLsizei count, const GLuint *names)
{
    gl_delete_names(ctx, &ctx->pipelines, count, names, unbind);
}

GLboolean
gl_IsProgramPipeline(struct gl_context *ctx, GLuint name)
{
    return gl_lookup(&ctx->pipelines, name) != NULL;
}

void
gl_BindProgramPipeline(struct gl_context *ctx, GLuint name)
{
    if (gl_is_capturing(ctx)) {
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is running");
        return;
    }

    struct gl_pipeline *pipeline = name ? find_pipeline(ctx, name, GL_INVALID_OPERATION) : NULL;
    if (pipeline || !name) {
        ctx->pipeline = pipeline;
        ctx->stages_with_choices &= ctx->program ? ALL_STAGES : 0;
        gl_select_programs(ctx);
    }
}

static bool
check_stage_bits(struct gl_context *ctx, GLbitfield bits)
{
    GLbitfield known = 0;

    foreach_bit (stage, gl_offered_stages(ctx))
        known |= stage_bits[stage];
    return bits == GL_ALL_SHADER_BITS || !(bits & ~known) || gl_error(ctx, GL_INVALID_VALUE, "unknown stage bits");
}

void
gl_UseProgramStages(struct gl_context *ctx, GLuint name, GLbitfield bits, GLuint program_name)
{
    struct gl_pipeline *pipeline = find_pipeline(ctx, name, GL_INVALID_OPERATION);
    struct gl_program *program = NULL;

    if (!pipeline || !check_stage_bits(ctx, bits) ||
        (program_name && !(program = gl_find_linked_program(ctx, program_name))))
        return;
    if (program && !program->executable->program->separable) {
        gl_error(ctx, GL_INVALID_OPERATION, "program %u was not linked as separable", program_name);
        return;
    }
    if (pipeline == ctx->pipeline && !ctx->program && gl_is_capturing(ctx)) {
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is running");
        return;
    }
    for (unsigned stage = 0; stage < IVY_STAGES; stage++) {
        if (!(bits & stage_bits[stage]))
            continue;
        if (pipeline == ctx->pipeline && !ctx->program)
            ctx->stages_with_choices &= ~BIT(stage);
        set_program(ctx, &pipeline->programs[stage], &pipeline->executables[stage],
                    program && gl_executable_has(program->executable, stage) ? program : NULL);
    }
    pipeline->validated = false;
    if (pipeline == ctx->pipeline)
        gl_select_programs(ctx);
}

void
gl_ActiveShaderProgram(struct gl_context *ctx, GLuint name, GLuint program_name)
{
    struct gl_program *program = program_name ? gl_find_linked_program(ctx, program_name) : NULL;
    struct gl_pipeline *pipeline = program || !program_name ? find_pipeline(ctx, name, GL_INVALID_OPERATION) : NULL;

    if (!pipeline)
        return;
    set_program(ctx, &pipeline->active, &pipeline->active_executable, program);
    if (pipeline == ctx->pipeline && !ctx->program)
        ctx->uniform_executable = pipeline->active_executable;
}

void
gl_ValidateProgramPipeline(struct gl_context *ctx, GLuint name)
{
    struct gl_pipeline *pipeline = find_pipeline(ctx, name, GL_INVALID_OPERATION);

    if (!pipeline)
        return;
    follow_links(ctx, pipeline);

    struct gl_executable *drawing = gl_combine(ctx, pipeline);
    struct gl_executable *checked = drawing ?: pipeline->executables[IVY_STAGE_COMPUTE];
    const char *fault = checked ? gl_executable_prepare(ctx, checked) : "the pipeline has no program";

    pipeline->validated = !fault;
    text_free(&pipeline->log);
    if (fault)
        text_printf(&pipeline->log, "%s\n", fault);
    gl_release(ctx, drawing);
    if (pipeline == ctx->pipeline)
        gl_select_programs(ctx);
}

void
gl_GetProgramPipelineiv(struct gl_context *ctx, GLuint name, GLenum pname, GLint *out)
{
    const struct gl_pipeline *pipeline = find_pipeline(ctx, name, GL_INVALID_OPERATION);
    int stage = stage_of_gl_type(pname);

    if (!pipeline)
        return;
    if (pname == GL_ACTIVE_PROGRAM)
        *out = gl_name_of(pipeline->active);
    else if (pname == GL_VALIDATE_STATUS)
        *out = pipeline->validated;
    else if (pname == GL_INFO_LOG_LENGTH)
        *out = gl_string_size(text_string(&pipeline->log));
    else if (stage >= 0 && gl_offered_stages(ctx) & BIT(stage))
        *out = gl_name_of(pipeline->programs[stage]);
    else
        gl_bad_enum(ctx, "pname", pname);
}

void
gl_GetProgramPipelineInfoLog(struct gl_context *ctx, GLuint name, GLsizei room, GLsizei *length, GLchar *out)
{
    const struct gl_pipeline *pipeline = find_pipeline(ctx, name, GL_INVALID_VALUE);

    if (pipeline)
        gl_copy_string(ctx, text_string(&pipeline->log), "", room, length, out);
}

GLuint
gl_CreateShaderProgramv(struct gl_context *ctx, GLenum type, GLsizei count, const GLchar *const *strings)
{
    GLuint shader_name = gl_check_count(ctx, count) ? gl_CreateShader(ctx, type) : 0;
    GLuint name = shader_name ? gl_CreateProgram(ctx) : 0;

    if (name) {
        struct gl_program *program = gl_find_program(ctx, name);
        const struct gl_shader *shader = gl_find_shader(ctx, shader_name);

        gl_ShaderSource(ctx, shader_name, count, strings, NULL);
        gl_CompileShader(ctx, shader_name);
        program->separable = true;
        if (shader->compiled && shader->compiled->ok) {
            gl_AttachShader(ctx, name, shader_name);
            gl_LinkProgram(ctx, name);
            gl_DetachShader(ctx, name, shader_name);
        }
        if (shader->compiled && *shader->compiled->log)
            text_puts(&gl_find_program(ctx, name)->log, shader->compiled->log);
    }
    gl_DeleteShader(ctx, shader_name);
    return name;
}
