/* Program binaries. No format is offered, so every binary is refused. */
#include "gl/program/program.h"

GLint
gl_binary_size(struct gl_context *ctx, const struct gl_executable *executable)
{
    return 0;
}

void
gl_GetProgramBinary(struct gl_context *ctx, GLuint name, GLsizei room, GLsizei *length, GLenum *format, void *binary)
{
    if (gl_find_linked(ctx, name))
        gl_error(ctx, GL_INVALID_OPERATION, "there is no binary format");
}

void
gl_ProgramBinary(struct gl_context *ctx, GLuint name, GLenum format, const void *binary, GLsizei length)
{
    if (gl_find_program(ctx, name))
        gl_bad_enum(ctx, "format", format);
}
