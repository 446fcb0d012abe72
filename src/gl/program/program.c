/* Program objects: attachments, what the next link is told, and the current program. */
#include "gl/program/program.h"

#include <stdlib.h>

static void
free_locations(struct gl_location_list *list)
{
    for (unsigned i = 0; i < list->count; i++)
        free((char *)list->items[i].name);
    free(list->items);
}

static void
free_strings(char **strings, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        free(strings[i]);
    free(strings);
}

static void
detach(struct gl_context *ctx, struct gl_program *program, unsigned index)
{
    struct gl_shader **at = &program->shaders[index], *shader = *at;

    memmove(at, at + 1, (--program->shader_count - index) * sizeof *at);
    gl_end_use(ctx, &shader->base);
    gl_release(ctx, shader);
}

void
gl_retire_executable(struct gl_context *ctx, struct gl_program *program)
{
    if (program->executable)
        program->executable->retired = true;
    gl_reference(ctx, &program->executable, NULL);
}

static void
destroy_program(struct gl_context *ctx, struct gl_object *object)
{
    struct gl_program *program = (struct gl_program *)object;

    gl_abandon_link(ctx, program);
    while (program->shader_count)
        detach(ctx, program, program->shader_count - 1);
    free(program->shaders);
    free_locations(&program->attributes);
    free_locations(&program->outputs);
    free_strings(program->captured, program->captured_count);
    gl_retire_executable(ctx, program);
    text_free(&program->log);
}

GLuint
gl_CreateProgram(struct gl_context *ctx)
{
    struct gl_glsl_object *object = gl_object_create(ctx, sizeof(struct gl_program), 0, destroy_program);

    if (object)
        object->is_program = true;
    return gl_name_glsl_object(ctx, object);
}

void
gl_DeleteProgram(struct gl_context *ctx, GLuint name)
{
    gl_delete_glsl_object(ctx, name, true);
}

GLboolean
gl_IsProgram(struct gl_context *ctx, GLuint name)
{
    const struct gl_glsl_object *object = gl_lookup(&ctx->shared->programs, name);
    return object && object->is_program;
}

/* For calls that concern only the next link, and so need not wait for this one. */
static struct gl_program *
find_without_waiting(struct gl_context *ctx, GLuint name)
{
    return (struct gl_program *)gl_find_glsl_object(ctx, name, true);
}

struct gl_program *
gl_find_program(struct gl_context *ctx, GLuint name)
{
    struct gl_program *program = find_without_waiting(ctx, name);

    if (program && unlikely(program->pending))
        gl_collect_link(ctx, program);
    return program;
}

struct gl_program *
gl_find_linked_program(struct gl_context *ctx, GLuint name)
{
    struct gl_program *program = gl_find_program(ctx, name);

    if (program && !program->executable)
        gl_error(ctx, GL_INVALID_OPERATION, "program %u is not linked", name);
    return program && program->executable ? program : NULL;
}

struct gl_executable *
gl_find_linked(struct gl_context *ctx, GLuint name)
{
    const struct gl_program *program = gl_find_linked_program(ctx, name);
    return program ? program->executable : NULL;
}

void
gl_AttachShader(struct gl_context *ctx, GLuint program_name, GLuint shader_name)
{
    struct gl_program *program = find_without_waiting(ctx, program_name);
    struct gl_shader *shader = program ? gl_find_shader(ctx, shader_name) : NULL;

    if (!shader)
        return;
    for (unsigned i = 0; i < program->shader_count; i++) {
        if (program->shaders[i] == shader || (ctx->api == GL_API_ES && program->shaders[i]->stage == shader->stage)) {
            gl_error(ctx, GL_INVALID_OPERATION, "shader %u is already attached", gl_name_of(program->shaders[i]));
            return;
        }
    }

    struct gl_shader **shaders = reallocarray(program->shaders, program->shader_count + 1, sizeof *shaders);
    if (!shaders) {
        gl_out_of_memory(ctx);
        return;
    }
    shader->base.uses++;
    shaders[program->shader_count++] = gl_retain(shader);
    program->shaders = shaders;
}

void
gl_DetachShader(struct gl_context *ctx, GLuint program_name, GLuint shader_name)
{
    struct gl_program *program = find_without_waiting(ctx, program_name);
    const struct gl_shader *shader = program ? gl_find_shader(ctx, shader_name) : NULL;

    if (!shader)
        return;
    for (unsigned i = 0; i < program->shader_count; i++) {
        if (program->shaders[i] == shader) {
            detach(ctx, program, i);
            return;
        }
    }
    gl_error(ctx, GL_INVALID_OPERATION, "shader %u is not attached", shader_name);
}

void
gl_GetAttachedShaders(struct gl_context *ctx, GLuint name, GLsizei room, GLsizei *count, GLuint *shaders)
{
    const struct gl_program *program = find_without_waiting(ctx, name);
    GLsizei given = 0;

    if (program && room < 0)
        gl_error(ctx, GL_INVALID_VALUE, "negative count");
    if (!program || room < 0)
        return;
    for (; given < room && given < (GLsizei)program->shader_count; given++)
        shaders[given] = gl_name_of(program->shaders[given]);
    if (count)
        *count = given;
}

static void
set_location(struct gl_context *ctx, struct gl_location_list *list, struct ivy_location binding)
{
    unsigned at = 0;

    if (!strncmp(binding.name, "gl_", 3)) {
        gl_error(ctx, GL_INVALID_OPERATION, "a built-in variable cannot be bound");
        return;
    }
    while (at < list->count && strcmp(list->items[at].name, binding.name))
        at++;
    if (at < list->count) {
        binding.name = list->items[at].name;
        list->items[at] = binding;
        return;
    }

    struct ivy_location *items = reallocarray(list->items, at + 1, sizeof *items);
    if (items)
        list->items = items;
    if (items && (binding.name = strdup(binding.name)))
        items[list->count++] = binding;
    else
        gl_out_of_memory(ctx);
}

void
gl_BindAttribLocation(struct gl_context *ctx, GLuint name, GLuint index, const GLchar *variable)
{
    struct gl_program *program = find_without_waiting(ctx, name);

    if (program && variable && gl_check_attrib_index(ctx, index))
        set_location(ctx, &program->attributes, (struct ivy_location){ variable, index });
}

void
gl_BindFragDataLocationIndexed(struct gl_context *ctx, GLuint name, GLuint color, GLuint index, const GLchar *variable)
{
    struct gl_program *program = find_without_waiting(ctx, name);

    if (!program || !variable)
        return;
    if (index > 1 || color >= (index ? MAX_DUAL_SOURCE_DRAW_BUFFERS : MAX_DRAW_BUFFERS))
        gl_error(ctx, GL_INVALID_VALUE, "there is no colour %u with index %u", color, index);
    else
        set_location(ctx, &program->outputs, (struct ivy_location){ variable, color, index });
}

void
gl_BindFragDataLocation(struct gl_context *ctx, GLuint name, GLuint color, const GLchar *variable)
{
    gl_BindFragDataLocationIndexed(ctx, name, color, 0, variable);
}

static char **
copy_strings(struct gl_context *ctx, const GLchar *const *strings, unsigned count)
{
    char **copies = gl_calloc(ctx, count, sizeof *copies);

    for (unsigned i = 0; copies && i < count; i++) {
        copies[i] = strdup(strings[i]);
        if (!copies[i]) {
            free_strings(copies, i);
            gl_out_of_memory(ctx);
            return NULL;
        }
    }
    return copies;
}

static bool
gaps_fit(const GLchar *const *varyings, GLsizei count, GLenum mode)
{
    unsigned buffers = 1, skips = 0;

    for (GLsizei i = 0; i < count; i++) {
        buffers += !strcmp(varyings[i], "gl_NextBuffer");
        skips += !strncmp(varyings[i], "gl_SkipComponents", strlen("gl_SkipComponents"));
    }
    return mode == GL_INTERLEAVED_ATTRIBS ? buffers <= MAX_CAPTURE_BUFFERS : buffers == 1 && !skips;
}

void
gl_TransformFeedbackVaryings(struct gl_context *ctx, GLuint name, GLsizei count, const GLchar *const *varyings,
                             GLenum mode)
{
    struct gl_program *program = NULL;

    if (mode != GL_INTERLEAVED_ATTRIBS && mode != GL_SEPARATE_ATTRIBS)
        gl_bad_enum(ctx, "mode", mode);
    else if (count < 0 || (mode == GL_SEPARATE_ATTRIBS && count > MAX_CAPTURE_BUFFERS))
        gl_error(ctx, GL_INVALID_VALUE, "cannot capture %d varyings", count);
    else if (ctx->api != GL_API_ES && !gaps_fit(varyings, count, mode))
        gl_error(ctx, GL_INVALID_OPERATION,
                 "gl_NextBuffer and gl_SkipComponents need interleaving, in at most %d buffers", MAX_CAPTURE_BUFFERS);
    else
        program = find_without_waiting(ctx, name);

    char **copies = program ? copy_strings(ctx, varyings, count) : NULL;
    if (!copies)
        return;
    free_strings(program->captured, program->captured_count);
    program->captured = copies;
    program->captured_count = count;
    program->capture_separately = mode == GL_SEPARATE_ATTRIBS;
}

void
gl_ProgramParameteri(struct gl_context *ctx, GLuint name, GLenum pname, GLint value)
{
    struct gl_program *program = find_without_waiting(ctx, name);

    if (!program)
        return;
    if (pname != GL_PROGRAM_BINARY_RETRIEVABLE_HINT && pname != GL_PROGRAM_SEPARABLE)
        gl_bad_enum(ctx, "pname", pname);
    else if (value != GL_TRUE && value != GL_FALSE)
        gl_error(ctx, GL_INVALID_VALUE, "the value must be GL_TRUE or GL_FALSE");
    else
        *(pname == GL_PROGRAM_SEPARABLE ? &program->separable : &program->binary_wanted) = value;
}

void
gl_UseProgram(struct gl_context *ctx, GLuint name)
{
    struct gl_program *program = name ? gl_find_program(ctx, name) : NULL;

    if (gl_is_capturing(ctx))
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is running");
    else if (program && !program->executable)
        gl_error(ctx, GL_INVALID_OPERATION, "program %u is not linked", name);
    else if (program || !name)
        gl_use_program(ctx, program);
}

void
gl_ValidateProgram(struct gl_context *ctx, GLuint name)
{
    struct gl_program *program = gl_find_program(ctx, name);

    if (!program)
        return;

    const char *fault = program->executable ? gl_executable_prepare(ctx, program->executable) : NULL;
    program->validated = program->executable && !fault;
    if (fault) {
        text_free(&program->log);
        text_printf(&program->log, "error: %s\n", fault);
    }
}
