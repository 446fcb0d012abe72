/* Setting the stencil test, for each face. */
#include "gl/context.h"

/* This and the next give a bit for each of ctx->stencil.faces that a call sets; 0 after raising an error. */
static unsigned
named_faces(struct gl_context *ctx, GLenum face)
{
    return face == GL_FRONT ? 1 : face == GL_BACK ? 2 : face == GL_FRONT_AND_BACK ? 3 : gl_bad_enum(ctx, "face", face);
}

static unsigned
active_faces(const struct gl_context *ctx)
{
    return ctx->stencil.active_face == GL_BACK ? BIT(GL_TWO_SIDE_FACE) : 3;
}

static void
set_function(struct gl_context *ctx, unsigned faces, GLenum func, GLint reference, GLuint mask)
{
    if (!gl_check_comparison(ctx, func))
        return;
    foreach_bit (i, faces) {
        ctx->stencil.faces[i].func = func;
        ctx->stencil.faces[i].ref = reference;
        ctx->stencil.faces[i].value_mask = mask;
    }
    ctx->dirty |= GL_DIRTY_DEPTH_STENCIL;
}

static bool
check_operation(struct gl_context *ctx, GLenum op)
{
    return gl_stencil_op(op) >= 0 || gl_bad_enum(ctx, "operation", op);
}

static void
set_operations(struct gl_context *ctx, unsigned faces, GLenum fail, GLenum depth_fail, GLenum depth_pass)
{
    if (!check_operation(ctx, fail) || !check_operation(ctx, depth_fail) || !check_operation(ctx, depth_pass))
        return;
    foreach_bit (i, faces) {
        ctx->stencil.faces[i].fail = fail;
        ctx->stencil.faces[i].depth_fail = depth_fail;
        ctx->stencil.faces[i].depth_pass = depth_pass;
    }
    ctx->dirty |= GL_DIRTY_DEPTH_STENCIL;
}

static void
set_write_mask(struct gl_context *ctx, unsigned faces, GLuint mask)
{
    foreach_bit (i, faces)
        ctx->stencil.faces[i].write_mask = mask;
    ctx->dirty |= GL_DIRTY_DEPTH_STENCIL;
}

void
gl_StencilFunc(struct gl_context *ctx, GLenum func, GLint reference, GLuint mask)
{
    set_function(ctx, active_faces(ctx), func, reference, mask);
}

void
gl_StencilFuncSeparate(struct gl_context *ctx, GLenum face, GLenum func, GLint reference, GLuint mask)
{
    set_function(ctx, named_faces(ctx, face), func, reference, mask);
}

void
gl_StencilFuncSeparateATI(struct gl_context *ctx, GLenum front, GLenum back, GLint reference, GLuint mask)
{
    if (gl_check_comparison(ctx, front) && gl_check_comparison(ctx, back)) {
        gl_StencilFuncSeparate(ctx, GL_FRONT, front, reference, mask);
        gl_StencilFuncSeparate(ctx, GL_BACK, back, reference, mask);
    }
}

void
gl_StencilOp(struct gl_context *ctx, GLenum fail, GLenum depth_fail, GLenum depth_pass)
{
    set_operations(ctx, active_faces(ctx), fail, depth_fail, depth_pass);
}

void
gl_StencilOpSeparate(struct gl_context *ctx, GLenum face, GLenum fail, GLenum depth_fail, GLenum depth_pass)
{
    set_operations(ctx, named_faces(ctx, face), fail, depth_fail, depth_pass);
}

void
gl_StencilMask(struct gl_context *ctx, GLuint mask)
{
    set_write_mask(ctx, active_faces(ctx), mask);
}

void
gl_StencilMaskSeparate(struct gl_context *ctx, GLenum face, GLuint mask)
{
    set_write_mask(ctx, named_faces(ctx, face), mask);
}

void
gl_ActiveStencilFaceEXT(struct gl_context *ctx, GLenum face)
{
    if (face == GL_FRONT || face == GL_BACK || gl_bad_enum(ctx, "face", face))
        ctx->stencil.active_face = face;
}
