/* Shader objects, and the names that they share with programs. */
#include <stdlib.h>

#include "gl/debug/debug.h"
#include "gl/program/program.h"

struct gl_glsl_object *
gl_find_glsl_object(struct gl_context *ctx, GLuint name, bool is_program)
{
    struct gl_glsl_object *object = gl_lookup(&ctx->shared->programs, name);

    if (likely(object && object->is_program == is_program))
        return object;
    gl_error(ctx, object ? GL_INVALID_OPERATION : GL_INVALID_VALUE, "%u names no %s", name,
             is_program ? "program" : "shader");
    return NULL;
}

GLuint
gl_name_glsl_object(struct gl_context *ctx, struct gl_glsl_object *object)
{
    GLuint name = object ? gl_reserve_name_range(ctx, &ctx->shared->programs, 1) : 0;

    if (!name) {
        gl_release(ctx, object);
        return 0;
    }
    object->object.name = name;
    object->uses = 1;
    return gl_name_of(gl_insert(ctx, &ctx->shared->programs, object));
}

void
gl_end_use(struct gl_context *ctx, struct gl_glsl_object *object)
{
    if (--object->uses == 0)
        gl_release(ctx, gl_remove(&ctx->shared->programs, object->object.name));
}

void
gl_delete_glsl_object(struct gl_context *ctx, GLuint name, bool is_program)
{
    struct gl_glsl_object *object = name ? gl_find_glsl_object(ctx, name, is_program) : NULL;

    if (object && !object->deleted) {
        object->deleted = true;
        gl_end_use(ctx, object);
    }
}

static void
destroy_shader(struct gl_context *ctx, struct gl_object *object)
{
    struct gl_shader *shader = (struct gl_shader *)object;

    gl_release(ctx, shader->source);
    text_free(&shader->module);
    gl_release(ctx, shader->compiled);
}

unsigned
gl_offered_stages(const struct gl_context *ctx)
{
    return gl_has_es(ctx, 31) ? ALL_STAGES : VS | FS;
}

GLuint
gl_CreateShader(struct gl_context *ctx, GLenum type)
{
    int stage = stage_of_gl_type(type);

    if (stage < 0 || !(gl_offered_stages(ctx) & BIT(stage)))
        return gl_bad_enum(ctx, "type", type);

    struct gl_shader *shader = gl_object_create(ctx, sizeof *shader, 0, destroy_shader);
    if (shader)
        shader->stage = stage;
    return gl_name_glsl_object(ctx, (struct gl_glsl_object *)shader);
}

void
gl_DeleteShader(struct gl_context *ctx, GLuint name)
{
    gl_delete_glsl_object(ctx, name, false);
}

GLboolean
gl_IsShader(struct gl_context *ctx, GLuint name)
{
    const struct gl_glsl_object *object = gl_lookup(&ctx->shared->programs, name);
    return object && !object->is_program;
}

/* Many programs count the NUL in a length. */
static size_t
string_length(const GLchar *const *strings, const GLint *lengths, GLsizei i)
{
    return lengths && lengths[i] >= 0 ? strnlen(strings[i], lengths[i]) : strlen(strings[i]);
}

/* NULL after raising an error. */
static struct gl_text *
join_strings(struct gl_context *ctx, GLsizei count, const GLchar *const *strings, const GLint *lengths)
{
    uint64_t total = 0;

    if (count < 0 || !strings) {
        gl_error(ctx, GL_INVALID_VALUE, "negative count, or no strings");
        return NULL;
    }
    for (GLsizei i = 0; i < count; i++) {
        if (!strings[i]) {
            gl_error(ctx, GL_INVALID_OPERATION, "string %d is NULL", i);
            return NULL;
        }
        total += string_length(strings, lengths, i);
    }

    struct gl_text *joined = gl_text_create(ctx, total);
    for (size_t i = 0, at = 0, length; joined && at < total; i++, at += length) {
        length = i + 1 < count ? string_length(strings, lengths, i) : total - at;
        memcpy(joined->data + at, strings[i], length);
    }
    return joined;
}

void
gl_ShaderSource(struct gl_context *ctx, GLuint name, GLsizei count, const GLchar *const *strings, const GLint *lengths)
{
    struct gl_shader *shader = gl_find_shader(ctx, name);
    struct gl_text *source = shader ? join_strings(ctx, count, strings, lengths) : NULL;

    if (source) {
        gl_release(ctx, shader->source);
        shader->source = source;
        text_free(&shader->module);
    }
}

void
gl_compile_shader(struct gl_context *ctx, GLuint name, char *const *folders, unsigned count)
{
    struct gl_shader *shader = gl_find_shader(ctx, name);
    struct text expanded = { 0 };

    if (shader && shader->module.length)
        gl_error(ctx, GL_INVALID_OPERATION, "a SPIR-V shader is specialized, not compiled");
    if (!shader || !shader->source)
        return;

    gl_reference(ctx, &shader->compiled, NULL);
    if (!gl_expand_includes(ctx, shader, folders, count, &expanded))
        shader->compiled = gl_compile_text(ctx, shader->stage, shader->source);
    else if (!expanded.failed)
        shader->compiled = gl_compile(ctx, shader->stage, text_string(&expanded), expanded.length);
    else
        gl_out_of_memory(ctx);
    text_free(&expanded);
    if (shader->compiled && !shader->compiled->ok)
        gl_debug_emit(ctx, GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_ERROR, name, GL_DEBUG_SEVERITY_HIGH,
                      shader->compiled->log, -1);
}

void
gl_CompileShader(struct gl_context *ctx, GLuint name)
{
    gl_compile_shader(ctx, name, NULL, 0);
}

static const char *
log_of(const struct gl_shader *shader)
{
    return shader->compiled ? shader->compiled->log : "";
}

void
gl_GetShaderiv(struct gl_context *ctx, GLuint name, GLenum pname, GLint *out)
{
    const struct gl_shader *shader = gl_find_shader(ctx, name);

    if (!shader)
        return;
    switch (pname) {
    case GL_SHADER_TYPE: *out = stage_traits[shader->stage].gl_type; break;
    case GL_DELETE_STATUS: *out = shader->base.deleted; break;
    case GL_COMPILE_STATUS: *out = shader->compiled && shader->compiled->ok; break;
    case GL_COMPLETION_STATUS_KHR: *out = ctx->links_in_parallel = true; break;
    case GL_SPIR_V_BINARY: *out = shader->module.length > 0; break;
    case GL_INFO_LOG_LENGTH: *out = gl_string_size(log_of(shader)); break;
    case GL_SHADER_SOURCE_LENGTH: *out = shader->source ? shader->source->length + 1 : 0; break;
    default: gl_bad_enum(ctx, "pname", pname);
    }
}

void
gl_GetShaderInfoLog(struct gl_context *ctx, GLuint name, GLsizei room, GLsizei *length, GLchar *out)
{
    const struct gl_shader *shader = gl_find_shader(ctx, name);

    if (shader)
        gl_copy_string(ctx, log_of(shader), "", room, length, out);
}

void
gl_GetShaderSource(struct gl_context *ctx, GLuint name, GLsizei room, GLsizei *length, GLchar *out)
{
    const struct gl_shader *shader = gl_find_shader(ctx, name);

    if (shader)
        gl_copy_string(ctx, shader->source ? shader->source->data : "", "", room, length, out);
}

/* Every precision is 32 bits. */
void
gl_GetShaderPrecisionFormat(struct gl_context *ctx, GLenum type, GLenum qualifier, GLint *range, GLint *precision)
{
    bool integer = qualifier >= GL_LOW_INT;

    if (type != GL_VERTEX_SHADER && type != GL_FRAGMENT_SHADER) {
        gl_bad_enum(ctx, "shader type", type);
    } else if (qualifier < GL_LOW_FLOAT || qualifier > GL_HIGH_INT) {
        gl_bad_enum(ctx, "precision type", qualifier);
    } else {
        range[0] = integer ? 31 : 127;
        range[1] = integer ? 30 : 127;
        *precision = integer ? 0 : 23;
    }
}

/* The compiler keeps nothing between shaders. */
void
gl_ReleaseShaderCompiler(struct gl_context *ctx)
{
}
