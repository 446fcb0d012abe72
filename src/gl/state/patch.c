/* Setting the state of patches, which goes straight to the driver. */
#include "gl/context.h"

void
gl_PatchParameteri(struct gl_context *ctx, GLenum pname, GLint value)
{
    if (pname != GL_PATCH_VERTICES)
        gl_bad_enum(ctx, "pname", pname);
    else if (value < 1 || value > MAX_PATCH_VERTICES)
        gl_error(ctx, GL_INVALID_VALUE, "a patch has 1 to %d vertices", MAX_PATCH_VERTICES);
    else
        ivy_set_patch_vertices(ctx->pipe, ctx->patch.vertices = value);
}

void
gl_PatchParameterfv(struct gl_context *ctx, GLenum pname, const GLfloat *levels)
{
    if (pname == GL_PATCH_DEFAULT_OUTER_LEVEL)
        memcpy(ctx->patch.outer_levels, levels, sizeof ctx->patch.outer_levels);
    else if (pname == GL_PATCH_DEFAULT_INNER_LEVEL)
        memcpy(ctx->patch.inner_levels, levels, sizeof ctx->patch.inner_levels);
    else
        gl_bad_enum(ctx, "pname", pname);
    ivy_set_default_levels(ctx->pipe, ctx->patch.outer_levels, ctx->patch.inner_levels);
}

/* Only a renderer that works in tiles gains from it. */
void
gl_PrimitiveBoundingBox(struct gl_context *ctx, GLfloat min_x, GLfloat min_y, GLfloat min_z, GLfloat min_w,
                        GLfloat max_x, GLfloat max_y, GLfloat max_z, GLfloat max_w)
{
    memcpy(ctx->patch.bounding_box, (GLfloat[]){ min_x, min_y, min_z, min_w, max_x, max_y, max_z, max_w },
           sizeof ctx->patch.bounding_box);
}
