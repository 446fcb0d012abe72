/* ARB_gl_spirv: a shader holds a module in place of its source, and is compiled by being specialized. */
#include "compiler/module.h"
#include "gl/program/program.h"

static bool
check_shaders(struct gl_context *ctx, GLsizei count, const GLuint *names)
{
    unsigned stages = 0;

    for (GLsizei i = 0; i < count; i++) {
        const struct gl_shader *shader = gl_find_shader(ctx, names[i]);

        if (!shader)
            return false;
        if (stages & BIT(shader->stage))
            return gl_error(ctx, GL_INVALID_OPERATION, "two of the shaders are of one stage");
        stages |= BIT(shader->stage);
    }
    return true;
}

void
gl_ShaderBinary(struct gl_context *ctx, GLsizei count, const GLuint *names, GLenum format, const void *binary,
                GLsizei length)
{
    if (count < 0 || length < 0) {
        gl_error(ctx, GL_INVALID_VALUE, "negative count or length");
    } else if (format != GL_SHADER_BINARY_FORMAT_SPIR_V || ctx->api == GL_API_ES) {
        gl_bad_enum(ctx, "format", format);
    } else if (check_shaders(ctx, count, names)) {
        if (!binary || !is_spirv(binary, length)) {
            gl_error(ctx, GL_INVALID_VALUE, "this is no SPIR-V module");
            return;
        }
        for (GLsizei i = 0; i < count; i++) {
            struct gl_shader *shader = gl_find_shader(ctx, names[i]);

            gl_reference(ctx, &shader->compiled, NULL);
            gl_reference(ctx, &shader->source, NULL);
            text_free(&shader->module);
            text_append(&shader->module, binary, length);
            if (shader->module.failed) {
                text_free(&shader->module);
                gl_out_of_memory(ctx);
            }
        }
    }
}

static void
compile_module(struct gl_context *ctx, struct gl_shader *shader, const struct text *module, enum specialization outcome)
{
    gl_release(ctx, shader->compiled);
    if (outcome == SPECIALIZED) {
        shader->compiled = gl_compile(ctx, shader->stage, module->data, module->length);
        return;
    }

    const char *log = outcome == NO_SUCH_CONSTANT ? "error: the module has no such specialization constant\n"
                                                  : "error: the module has no such entry point for the stage\n";
    shader->compiled = gl_refused_source(ctx, log);
    gl_error(ctx, GL_INVALID_VALUE, "%.*s", (int)strlen(log) - 1, log);
}

void
gl_SpecializeShader(struct gl_context *ctx, GLuint name, const GLchar *entry_point, GLuint count,
                    const GLuint *constants, const GLuint *values)
{
    struct gl_shader *shader = gl_find_shader(ctx, name);
    struct text module = { 0 };

    if (!shader)
        return;
    if (!shader->module.length || (shader->compiled && shader->compiled->ok)) {
        gl_error(ctx, GL_INVALID_OPERATION, "shader %u has no module, or is already specialized", name);
        return;
    }
    text_append(&module, shader->module.data, shader->module.length);
    if (module.failed)
        gl_out_of_memory(ctx);
    else
        compile_module(
            ctx, shader, &module,
            spirv_specialize(module.data, module.length, shader->stage, entry_point ?: "", constants, values, count));
    text_free(&module);
}
