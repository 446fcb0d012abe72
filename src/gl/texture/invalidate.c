/* glInvalidateTexImage and glInvalidateTexSubImage. Writes never wait for the GPU, so the hint saves nothing. */
#include "gl/texture/arguments.h"

/* NULL after raising an error. */
static struct gl_texture *
texture_with_level(struct gl_context *ctx, GLuint name, GLint level)
{
    struct gl_texture *texture = gl_lookup(&ctx->shared->textures, name);

    if (texture && level >= 0 && level < gl_targets[texture->target].levels)
        return texture;
    gl_error(ctx, GL_INVALID_VALUE, "%u is not a texture with a level %d", name, level);
    return NULL;
}

void
gl_InvalidateTexImage(struct gl_context *ctx, GLuint name, GLint level)
{
    texture_with_level(ctx, name, level);
}

void
gl_InvalidateTexSubImage(struct gl_context *ctx, GLuint name, GLint level, GLint x, GLint y, GLint z, GLsizei width,
                         GLsizei height, GLsizei depth)
{
    struct gl_texture *texture = texture_with_level(ctx, name, level);
    if (!texture)
        return;

    struct ivy_box whole = gl_whole_box(texture->target, &texture->images[0][level]);
    whole.depth *= (int32_t)gl_face_count(texture);
    gl_check_inside(ctx, &(struct ivy_box){ x, y, z, width, height, depth }, &whole);
}
