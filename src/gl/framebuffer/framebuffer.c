/* Framebuffer objects: names, bindings and attachments. */
#include "gl/framebuffer/framebuffer.h"

#include "gl/framebuffer/drawable.h"
#include "gl/texture/texture.h"
#include "gl/object_calls.h"

static void
set_attachment(struct gl_context *ctx, struct gl_attachment *attachment, struct gl_attachment value)
{
    struct gl_attachment old = *attachment;

    gl_retain(value.renderbuffer);
    gl_retain(value.texture);
    *attachment = value;
    gl_release(ctx, old.renderbuffer);
    gl_release(ctx, old.texture);
    ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
}

static void
destroy_framebuffer(struct gl_context *ctx, struct gl_object *object)
{
    for (unsigned point = 0; point < GL_POINT_COUNT; point++)
        set_attachment(ctx, &((struct gl_framebuffer *)object)->attachments[point], (struct gl_attachment){ 0 });
}

static void *
create_framebuffer(struct gl_context *ctx, GLuint name)
{
    struct gl_framebuffer *framebuffer = gl_object_create(ctx, sizeof *framebuffer, name, destroy_framebuffer);

    if (framebuffer && name)
        framebuffer->draw_buffers[0] = framebuffer->read_buffer = GL_COLOR_ATTACHMENT0;
    return framebuffer;
}

bool
gl_framebuffer_init(struct gl_context *ctx)
{
    struct gl_framebuffer_state *state = &ctx->framebuffer;

    gl_watch_drawable(ctx, NULL);
    state->clear.depth = 1;
    state->names = ctx->offered_api == GL_API_COMPAT ? &ctx->shared->framebuffers : &state->own_names;
    state->srgb = ctx->desc.api == GL_API_ES;
    state->window = create_framebuffer(ctx, 0);
    state->draw = gl_retain(state->window);
    state->read = gl_retain(state->window);
    return state->window;
}

void
gl_framebuffer_finish(struct gl_context *ctx)
{
    struct gl_framebuffer_state *state = &ctx->framebuffer;

    gl_drawable_release(state->draw_drawable);
    gl_drawable_release(state->read_drawable);
    gl_release(ctx, state->draw);
    gl_release(ctx, state->read);
    gl_release(ctx, state->window);
    gl_release(ctx, state->renderbuffer);
    gl_release(ctx, state->image_converter);
    gl_names_finish(ctx, &state->own_names);
}

struct gl_framebuffer *
gl_bound_framebuffer(struct gl_context *ctx, GLenum target)
{
    if (target == GL_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER)
        return ctx->framebuffer.draw;
    if (target == GL_READ_FRAMEBUFFER)
        return ctx->framebuffer.read;
    gl_bad_enum(ctx, "target", target);
    return NULL;
}

struct gl_framebuffer *
gl_named_framebuffer(struct gl_context *ctx, GLuint name)
{
    return name ? gl_find_named(ctx, ctx->framebuffer.names, name, "framebuffer") : ctx->framebuffer.window;
}

struct gl_framebuffer *
gl_framebuffer_for_binding(struct gl_context *ctx, GLuint name)
{
    return name ? gl_find_or_create(ctx, ctx->framebuffer.names, name, create_framebuffer) : ctx->framebuffer.window;
}

void
gl_CreateFramebuffers(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_create_objects(ctx, ctx->framebuffer.names, count, names, create_framebuffer);
}

void
gl_GenFramebuffers(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_generate_names(ctx, ctx->framebuffer.names, count, names);
}

GLboolean
gl_IsFramebuffer(struct gl_context *ctx, GLuint name)
{
    return gl_lookup(ctx->framebuffer.names, name) != NULL;
}

void
gl_BindFramebuffer(struct gl_context *ctx, GLenum target, GLuint name)
{
    struct gl_framebuffer_state *state = &ctx->framebuffer;
    struct gl_framebuffer *framebuffer =
        gl_bound_framebuffer(ctx, target) ? gl_framebuffer_for_binding(ctx, name) : NULL;

    if (!framebuffer)
        return;
    if (target != GL_DRAW_FRAMEBUFFER)
        gl_reference(ctx, &state->read, framebuffer);
    if (target != GL_READ_FRAMEBUFFER) {
        /* Even if it is bound already: binding is how a context learns of another's changes to the images. */
        gl_reference(ctx, &state->draw, framebuffer);
        ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
    }
}

static void
unbind_framebuffer(struct gl_context *ctx, void *framebuffer)
{
    if (framebuffer == ctx->framebuffer.draw)
        gl_BindFramebuffer(ctx, GL_DRAW_FRAMEBUFFER, 0);
    if (framebuffer == ctx->framebuffer.read)
        gl_BindFramebuffer(ctx, GL_READ_FRAMEBUFFER, 0);
}

void
gl_DeleteFramebuffers(struct gl_context *ctx, GLsizei count, const GLuint *names)
{
    gl_delete_names(ctx, ctx->framebuffer.names, count, names, unbind_framebuffer);
}

void
gl_detach_from_bound(struct gl_context *ctx, const void *object)
{
    struct gl_framebuffer *bound[] = { ctx->framebuffer.draw, ctx->framebuffer.read };

    for (unsigned i = 0; i < ARRAY_SIZE(bound); i++) {
        for (unsigned point = 0; point < GL_POINT_COUNT; point++) {
            struct gl_attachment *attachment = &bound[i]->attachments[point];
            if (attachment->texture == object || attachment->renderbuffer == object)
                set_attachment(ctx, attachment, (struct gl_attachment){ 0 });
        }
    }
}

unsigned
gl_attachment_points(struct gl_context *ctx, GLenum attachment)
{
    switch (attachment) {
    case GL_DEPTH_ATTACHMENT: return BIT(GL_POINT_DEPTH);
    case GL_STENCIL_ATTACHMENT: return BIT(GL_POINT_STENCIL);
    case GL_DEPTH_STENCIL_ATTACHMENT: return BIT(GL_POINT_DEPTH) | BIT(GL_POINT_STENCIL);
    default: break;
    }
    if (attachment < GL_COLOR_ATTACHMENT0 || attachment > GL_COLOR_ATTACHMENT31)
        return gl_bad_enum(ctx, "attachment", attachment);
    if (attachment >= GL_COLOR_ATTACHMENT0 + MAX_DRAW_BUFFERS)
        return gl_error(ctx, GL_INVALID_OPERATION, "%s is beyond GL_MAX_COLOR_ATTACHMENTS", gl_enum_name(attachment));
    return BIT(attachment - GL_COLOR_ATTACHMENT0);
}

static void
attach(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum attachment, struct gl_attachment value)
{
    if (framebuffer == ctx->framebuffer.window) {
        gl_error(ctx, GL_INVALID_OPERATION, "the default framebuffer takes no attachments");
        return;
    }
    if (value.texture)
        value.texture->was_attached = true;
    foreach_bit (point, gl_attachment_points(ctx, attachment))
        set_attachment(ctx, &framebuffer->attachments[point], value);
}

void
gl_do_FramebufferRenderbuffer(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum attachment,
                              GLenum kind, GLuint name)
{
    struct gl_renderbuffer *renderbuffer = gl_lookup(&ctx->shared->renderbuffers, name);

    if (kind != GL_RENDERBUFFER)
        gl_bad_enum(ctx, "renderbuffer target", kind);
    else if (name && !renderbuffer)
        gl_error(ctx, GL_INVALID_OPERATION, "%u is not a renderbuffer", name);
    else
        attach(ctx, framebuffer, attachment, (struct gl_attachment){ renderbuffer });
}

/* Sets of enum sampler_target. */
enum {
    FLAT_TARGETS = BIT(SAMPLER_2D) | BIT(SAMPLER_CUBE) | BIT(SAMPLER_RECT) | BIT(SAMPLER_2D_MS),
    LAYERED_TARGETS = BIT(SAMPLER_3D) | BIT(SAMPLER_1D_ARRAY) | BIT(SAMPLER_2D_ARRAY) | BIT(SAMPLER_2D_MS_ARRAY) |
                      BIT(SAMPLER_CUBE_ARRAY),
};

static bool
check_texture_image(struct gl_context *ctx, const struct gl_attachment *value, unsigned targets)
{
    enum sampler_target target = value->texture->target;

    if (!(targets & BIT(target)))
        return gl_error(ctx, GL_INVALID_OPERATION, "a %s cannot be attached so", gl_enum_name(gl_targets[target].name));
    if (value->level < 0 || value->level >= (GLint)(value->texture->immutable_levels && gl_has_es(ctx, 31)
                                                        ? value->texture->immutable_levels
                                                        : gl_targets[target].levels))
        return gl_error(ctx, GL_INVALID_VALUE, "there can be no level %d", value->level);
    if (value->layer < 0 || value->layer >= (target == SAMPLER_CUBE ? 6
                                             : target == SAMPLER_3D ? GL_3D_SIZE_LIMIT
                                                                    : GL_LAYER_LIMIT))
        return gl_error(ctx, GL_INVALID_VALUE, "there can be no layer %d", value->layer);
    return true;
}

/* `image_target` is NULL for the calls that have no such argument. */
static void
attach_texture(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum attachment,
               const GLenum *image_target, GLuint name, struct gl_attachment value, unsigned targets)
{
    struct gl_target_use use = { 0 };

    value.texture = gl_lookup(&ctx->shared->textures, name);
    if (!name) {
        attach(ctx, framebuffer, attachment, (struct gl_attachment){ 0 });
    } else if (!value.texture) {
        gl_error(ctx, value.layered ? GL_INVALID_VALUE : GL_INVALID_OPERATION, "%u is not a texture", name);
    } else if (image_target && (!gl_parse_target(ctx, *image_target, &use) || use.is_proxy)) {
        gl_bad_enum(ctx, "texture target", *image_target);
    } else if (image_target && (use.target != value.texture->target || (use.target == SAMPLER_CUBE && !use.is_face))) {
        gl_error(ctx, GL_INVALID_OPERATION, "texture %u has no image %s", name, gl_enum_name(*image_target));
    } else if (check_texture_image(ctx, &value, targets)) {
        value.face = (GLint)use.face;
        if (value.texture->target == SAMPLER_CUBE && !image_target)
            SWAP(value.face, value.layer);
        value.layered = value.layered && (LAYERED_TARGETS | BIT(SAMPLER_CUBE)) & BIT(value.texture->target);
        attach(ctx, framebuffer, attachment, value);
    }
}

void
gl_do_FramebufferTexture1D(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum attachment,
                           GLenum image_target, GLuint name, GLint level)
{
    attach_texture(ctx, framebuffer, attachment, &image_target, name, (struct gl_attachment){ .level = level },
                   BIT(SAMPLER_1D));
}

void
gl_do_FramebufferTexture2D(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum attachment,
                           GLenum image_target, GLuint name, GLint level)
{
    attach_texture(ctx, framebuffer, attachment, &image_target, name, (struct gl_attachment){ .level = level },
                   FLAT_TARGETS);
}

void
gl_do_FramebufferTexture3D(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum attachment,
                           GLenum image_target, GLuint name, GLint level, GLint layer)
{
    attach_texture(ctx, framebuffer, attachment, &image_target, name,
                   (struct gl_attachment){ .level = level, .layer = layer }, BIT(SAMPLER_3D));
}

void
gl_do_FramebufferTextureLayer(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum attachment,
                              GLuint name, GLint level, GLint layer)
{
    attach_texture(ctx, framebuffer, attachment, NULL, name, (struct gl_attachment){ .level = level, .layer = layer },
                   LAYERED_TARGETS | (ctx->api == GL_API_ES ? 0 : BIT(SAMPLER_CUBE)));
}

void
gl_do_FramebufferTexture(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum attachment, GLuint name,
                         GLint level)
{
    attach_texture(ctx, framebuffer, attachment, NULL, name, (struct gl_attachment){ .level = level, .layered = true },
                   BIT(SAMPLER_1D) | FLAT_TARGETS | LAYERED_TARGETS);
}
