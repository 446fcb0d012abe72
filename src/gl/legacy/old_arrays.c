/* EXT_vertex_array, whose pointer calls came with a count of vertices that was only ever a hint. */
#include "gl/context.h"

static bool
check_count(struct gl_context *ctx, GLsizei count)
{
    return count >= 0 || gl_error(ctx, GL_INVALID_VALUE, "negative count");
}

void
gl_VertexPointerEXT(struct gl_context *ctx, GLint size, GLenum type, GLsizei stride, GLsizei count, const void *pointer)
{
    if (check_count(ctx, count))
        gl_VertexPointer(ctx, size, type, stride, pointer);
}

void
gl_NormalPointerEXT(struct gl_context *ctx, GLenum type, GLsizei stride, GLsizei count, const void *pointer)
{
    if (check_count(ctx, count))
        gl_NormalPointer(ctx, type, stride, pointer);
}

void
gl_ColorPointerEXT(struct gl_context *ctx, GLint size, GLenum type, GLsizei stride, GLsizei count, const void *pointer)
{
    if (check_count(ctx, count))
        gl_ColorPointer(ctx, size, type, stride, pointer);
}

void
gl_IndexPointerEXT(struct gl_context *ctx, GLenum type, GLsizei stride, GLsizei count, const void *pointer)
{
    if (check_count(ctx, count))
        gl_IndexPointer(ctx, type, stride, pointer);
}

void
gl_TexCoordPointerEXT(struct gl_context *ctx, GLint size, GLenum type, GLsizei stride, GLsizei count,
                      const void *pointer)
{
    if (check_count(ctx, count))
        gl_TexCoordPointer(ctx, size, type, stride, pointer);
}

void
gl_EdgeFlagPointerEXT(struct gl_context *ctx, GLsizei stride, GLsizei count, const GLboolean *pointer)
{
    if (check_count(ctx, count))
        gl_EdgeFlagPointer(ctx, stride, pointer);
}
