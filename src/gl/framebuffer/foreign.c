/* Images that GL shares with a loader: EGLImages in both directions, and drawables bound as textures. */
#include "gl/framebuffer/framebuffer.h"
#include "gl/texture/texture.h"
#include "gl/framebuffer/drawable.h"
#include "gl/object_calls.h"

void
gl_bind_tex_image(struct gl_context *ctx, GLenum target, struct ivy_resource *resource, enum ivy_format format)
{
    gl_context_pipe(ctx);

    struct gl_texture *texture = gl_bound_texture(ctx, target);
    if (!texture || texture->immutable_levels)
        return;
    gl_texture_release_images(ctx, texture);
    if (resource)
        gl_image_wrap(&texture->images[0][0], resource, format, 0, 0);
}

static bool
adopt(struct gl_context *ctx, struct gl_texture *texture, const struct gl_egl_image *found)
{
    struct gl_image image = { 0 };

    if (found->external_only && texture->target != SAMPLER_EXTERNAL) {
        gl_error(ctx, GL_INVALID_OPERATION, "the image can only be a GL_TEXTURE_EXTERNAL_OES");
    } else if (ivy_resource_desc(found->resource)->samples > 1 ||
               !gl_image_wrap(&image, found->resource, found->format, found->level, found->layer)) {
        gl_error(ctx, GL_INVALID_OPERATION, "the image cannot be a texture");
    } else {
        gl_texture_release_images(ctx, texture);
        texture->images[0][0] = image;
        texture->source = gl_retain(found->source);
    }
    return image.resource;
}

static bool
take_egl_image(struct gl_context *ctx, struct gl_texture_ref ref, GLeglImageOES handle)
{
    struct gl_texture *texture = ref.texture;
    struct gl_egl_image found = { 0 };
    bool taken = false;

    if (texture->is_proxy || (texture->target != SAMPLER_2D && texture->target != SAMPLER_EXTERNAL))
        gl_refuse_texture(ctx, ref);
    else if (texture->immutable_levels)
        gl_error(ctx, GL_INVALID_OPERATION, "the texture's storage is immutable");
    else if (!handle || !ctx->framebuffer.find_egl_image || !ctx->framebuffer.find_egl_image(ctx, handle, &found))
        gl_error(ctx, GL_INVALID_VALUE, "the image is not an EGLImage");
    else
        taken = adopt(ctx, texture, &found);
    gl_release(ctx, found.source);
    return taken;
}

void
gl_do_EGLImageTargetTexture2DOES(struct gl_context *ctx, struct gl_texture_ref ref, GLeglImageOES handle)
{
    take_egl_image(ctx, ref, handle);
}

void
gl_do_EGLImageTargetTexStorageEXT(struct gl_context *ctx, struct gl_texture_ref ref, GLeglImageOES handle,
                                  const GLint *attributes)
{
    ref.by_name = true; /* an EGLImage is flat, so other targets are an invalid operation */
    if (attributes && *attributes != GL_NONE)
        gl_error(ctx, GL_INVALID_VALUE, "there are no attributes");
    else if (take_egl_image(ctx, ref, handle))
        ref.texture->immutable_levels = gl_texture_gather(ctx, ref.texture, 0, 0);
}

/* The image is first moved to where it will stay. Defining it again must then give it other memory. */
static struct gl_image *
settle_texture_image(struct gl_context *ctx, GLenum target, GLuint name, unsigned level)
{
    struct gl_texture *texture = gl_lookup(&ctx->shared->textures, name);
    struct gl_target_use use;

    if (!texture || !gl_parse_target(ctx, target, &use) || use.target != texture->target || level >= GL_LEVEL_COUNT)
        return NULL;

    gl_texture_check(texture);
    unsigned last = texture->mipmap_complete ? texture->last_level : texture->base_level;
    if (texture->base_complete && !gl_texture_gather(ctx, texture, texture->base_level, last))
        return NULL;

    struct gl_image *image = &texture->images[use.face][level];
    for (unsigned face = 0; image->resource && face < gl_face_count(texture); face++) {
        for (unsigned other = 0; other < GL_LEVEL_COUNT; other++)
            texture->images[face][other].is_foreign |= texture->images[face][other].resource == image->resource;
    }
    return image;
}

bool
gl_export_image(struct gl_context *ctx, GLenum target, GLuint name, unsigned level, unsigned layer,
                struct gl_egl_image *exported)
{
    gl_context_pipe(ctx);

    struct gl_renderbuffer *renderbuffer = gl_lookup(&ctx->shared->renderbuffers, name);
    struct gl_image *image = target != GL_RENDERBUFFER ? settle_texture_image(ctx, target, name, level)
                             : renderbuffer            ? &renderbuffer->image
                                                       : NULL;
    if (!image || !image->resource || image->samples || layer >= (unsigned)image->depth)
        return false;

    image->is_foreign = true;
    *exported = (struct gl_egl_image){ image->resource, image->storage, image->level, image->layer + layer };
    return true;
}
