/* Deleting a texture, which takes it off the units and the bound framebuffers. */
#include "gl/texture/texture.h"
#include "gl/framebuffer/framebuffer.h"

static void
unbind_texture(struct gl_context *ctx, void *object)
{
    struct gl_texture *texture = object;

    for (unsigned unit = 0; unit < GL_UNIT_COUNT; unit++) {
        struct gl_texture **binding = &ctx->texture.units[unit].textures[texture->target];
        if (*binding == texture)
            gl_reference(ctx, binding, ctx->texture.defaults[texture->target]);
    }
    gl_unbind_images(ctx, texture);
    gl_detach_from_bound(ctx, texture);
    gl_texture_units_changed(ctx);
}

void
gl_DeleteTextures(struct gl_context *ctx, GLsizei count, const GLuint *names)
{
    gl_delete_names(ctx, &ctx->shared->textures, count, names, unbind_texture);
}
