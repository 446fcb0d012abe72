/* ARB_shader_objects' functions that take a shader and a program alike. */
#include "gl/program/program.h"

void
gl_DeleteObjectARB(struct gl_context *ctx, GLhandleARB handle)
{
    gl_delete_glsl_object(ctx, handle, gl_IsProgram(ctx, handle));
}

GLhandleARB
gl_GetHandleARB(struct gl_context *ctx, GLenum pname)
{
    return pname == GL_PROGRAM_OBJECT_ARB ? gl_name_of(ctx->program) : gl_bad_enum(ctx, "pname", pname);
}

void
gl_GetInfoLogARB(struct gl_context *ctx, GLhandleARB handle, GLsizei room, GLsizei *length, GLcharARB *out)
{
    (gl_IsProgram(ctx, handle) ? gl_GetProgramInfoLog : gl_GetShaderInfoLog)(ctx, handle, room, length, out);
}

void
gl_GetObjectParameterivARB(struct gl_context *ctx, GLhandleARB handle, GLenum pname, GLint *out)
{
    bool is_program = gl_IsProgram(ctx, handle);

    if (pname != GL_OBJECT_TYPE_ARB)
        (is_program ? gl_GetProgramiv : gl_GetShaderiv)(ctx, handle, pname, out);
    else if (gl_find_glsl_object(ctx, handle, is_program))
        *out = is_program ? GL_PROGRAM_OBJECT_ARB : GL_SHADER_OBJECT_ARB;
}

void
gl_GetObjectParameterfvARB(struct gl_context *ctx, GLhandleARB handle, GLenum pname, GLfloat *out)
{
    GLint value = -1; /* stays so after an error */

    gl_GetObjectParameterivARB(ctx, handle, pname, &value);
    if (value >= 0)
        *out = value;
}
