/* Renderbuffer objects. */
#include "gl/framebuffer/framebuffer.h"
#include "gl/object_calls.h"

static void
destroy_renderbuffer(struct gl_context *ctx, struct gl_object *object)
{
    gl_image_release(&((struct gl_renderbuffer *)object)->image);
}

void
gl_GenRenderbuffers(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_generate_names(ctx, &ctx->shared->renderbuffers, count, names);
}

GLboolean
gl_IsRenderbuffer(struct gl_context *ctx, GLuint name)
{
    return gl_lookup(&ctx->shared->renderbuffers, name) != NULL;
}

static void *
create_renderbuffer(struct gl_context *ctx, GLuint name)
{
    return gl_object_create(ctx, sizeof(struct gl_renderbuffer), name, destroy_renderbuffer);
}

void
gl_CreateRenderbuffers(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_create_objects(ctx, &ctx->shared->renderbuffers, count, names, create_renderbuffer);
}

struct gl_renderbuffer *
gl_named_renderbuffer(struct gl_context *ctx, GLuint name)
{
    return gl_find_named(ctx, &ctx->shared->renderbuffers, name, "renderbuffer");
}

struct gl_renderbuffer *
gl_renderbuffer_for_binding(struct gl_context *ctx, GLuint name)
{
    return name ? gl_find_or_create(ctx, &ctx->shared->renderbuffers, name, create_renderbuffer)
                : gl_named_renderbuffer(ctx, name);
}

void
gl_BindRenderbuffer(struct gl_context *ctx, GLenum target, GLuint name)
{
    struct gl_renderbuffer *renderbuffer = NULL;

    if (target != GL_RENDERBUFFER)
        gl_bad_enum(ctx, "target", target);
    else if (!name || (renderbuffer = gl_renderbuffer_for_binding(ctx, name)))
        gl_reference(ctx, &ctx->framebuffer.renderbuffer, renderbuffer);
}

static void
unbind_renderbuffer(struct gl_context *ctx, void *renderbuffer)
{
    gl_detach_from_bound(ctx, renderbuffer);
    if (renderbuffer == ctx->framebuffer.renderbuffer)
        gl_BindRenderbuffer(ctx, GL_RENDERBUFFER, 0);
}

void
gl_DeleteRenderbuffers(struct gl_context *ctx, GLsizei count, const GLuint *names)
{
    gl_delete_names(ctx, &ctx->shared->renderbuffers, count, names, unbind_renderbuffer);
}

struct gl_renderbuffer *
gl_bound_renderbuffer(struct gl_context *ctx, GLenum target)
{
    if (target != GL_RENDERBUFFER)
        gl_bad_enum(ctx, "target", target);
    else if (!ctx->framebuffer.renderbuffer)
        gl_error(ctx, GL_INVALID_OPERATION, "no renderbuffer is bound");
    else
        return ctx->framebuffer.renderbuffer;
    return NULL;
}

const struct gl_format *
gl_renderbuffer_format(const struct gl_context *ctx, GLenum name)
{
    const struct gl_format *format = gl_find_format(ctx->api, name);
    unsigned refused = ctx->api == GL_API_ES && name != GL_BGRA_EXT ? GL_FORMAT_UNSIZED : GL_FORMAT_GENERIC;

    /* EXT_texture_shared_exponent takes its format here, and leaves the framebuffer incomplete. */
    if (format && name > 4 && !(format->flags & refused) &&
        (gl_format_is_renderable(ctx, format) || (name == GL_RGB9_E5 && ctx->api != GL_API_ES)))
        return format;
    return NULL;
}

/* OpenGL ES 3.0 has no multisampled integers. */
unsigned
gl_renderbuffer_sample_limit(const struct gl_context *ctx, const struct gl_format *format)
{
    if (!gl_has_es(ctx, 31) && gl_format_is_color(format) && format_is_integer(format->ideal))
        return 0;
    return gl_sample_limit(ctx->screen, format);
}

/* A format that the chip cannot draw to gets no resource, which makes its framebuffer GL_FRAMEBUFFER_UNSUPPORTED. */
static void
define_image(struct gl_context *ctx, struct gl_image *image, const struct gl_format *format, unsigned samples,
             GLsizei width, GLsizei height)
{
    enum ivy_format storage = gl_choose_storage(ctx->screen, format);

    gl_image_release(image);
    ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
    *image = (struct gl_image){
        format,
        format->name,
        storage,
        width,
        height,
        1,
        .samples = samples ? gl_choose_samples(ctx->screen, storage, samples) : 0,
        .fixed_sample_locations = true,
    };
    if (!width || !height || !ivy_format_supported(ctx->screen, storage, IVY_USE_RENDER, image->samples))
        return;

    struct ivy_resource_desc desc = { IVY_TARGET_2D,          storage, width, height, .samples = image->samples,
                                      .usage = IVY_USE_RENDER };
    if (ivy_format_supported(ctx->screen, storage, IVY_USE_SAMPLE, image->samples))
        desc.usage |= IVY_USE_SAMPLE;
    image->resource = ivy_context_create_resource(ctx->pipe, &desc);
    if (!image->resource) {
        gl_image_release(image);
        gl_out_of_memory(ctx);
    }
}

void
gl_do_RenderbufferStorageMultisample(struct gl_context *ctx, struct gl_renderbuffer *renderbuffer, GLsizei samples,
                                     GLenum internal_format, GLsizei width, GLsizei height)
{
    struct gl_image *image = &renderbuffer->image;
    const struct gl_format *format = gl_renderbuffer_format(ctx, internal_format);

    if (!format) {
        gl_bad_enum(ctx, "internal format", internal_format);
        return;
    }

    unsigned limit = gl_renderbuffer_sample_limit(ctx, format);
    if (width < 0 || height < 0 || MAX(width, height) > GL_SIZE_LIMIT || samples < 0)
        gl_error(ctx, GL_INVALID_VALUE, "%d x %d with %d samples is out of range", width, height, samples);
    else if (samples > (limit || ctx->api == GL_API_ES ? limit : GL_SAMPLE_LIMIT))
        gl_error(ctx, GL_INVALID_OPERATION, "%s allows %u samples", gl_enum_name(internal_format), limit);
    else
        define_image(ctx, image, format, samples, width, height);
}

void
gl_do_RenderbufferStorage(struct gl_context *ctx, struct gl_renderbuffer *renderbuffer, GLenum internal_format,
                          GLsizei width, GLsizei height)
{
    gl_do_RenderbufferStorageMultisample(ctx, renderbuffer, 0, internal_format, width, height);
}

void
gl_do_EGLImageTargetRenderbufferStorageOES(struct gl_context *ctx, struct gl_renderbuffer *renderbuffer,
                                           GLeglImageOES handle)
{
    struct gl_image *image = &renderbuffer->image;
    struct gl_egl_image source = { 0 };

    if (!ctx->framebuffer.find_egl_image || !ctx->framebuffer.find_egl_image(ctx, handle, &source))
        gl_error(ctx, GL_INVALID_VALUE, "that is not an EGLImage");
    else if (source.external_only || !gl_image_wrap(image, source.resource, source.format, source.level, source.layer))
        gl_error(ctx, GL_INVALID_OPERATION, "the EGLImage cannot be drawn to");
    gl_release(ctx, source.source);
    ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
}

void
gl_do_GetRenderbufferParameteriv(struct gl_context *ctx, struct gl_renderbuffer *renderbuffer, GLenum pname,
                                 GLint *value)
{
    const struct gl_image *image = &renderbuffer->image;
    GLenum unset_format = ctx->api == GL_API_ES ? GL_RGBA4 : GL_RGBA;

    if (pname >= GL_RENDERBUFFER_RED_SIZE && pname <= GL_RENDERBUFFER_STENCIL_SIZE)
        *value = gl_image_bits(image, pname - GL_RENDERBUFFER_RED_SIZE);
    else if (pname == GL_RENDERBUFFER_WIDTH)
        *value = image->width;
    else if (pname == GL_RENDERBUFFER_HEIGHT)
        *value = image->height;
    else if (pname == GL_RENDERBUFFER_SAMPLES)
        *value = image->samples;
    else if (pname == GL_RENDERBUFFER_INTERNAL_FORMAT)
        *value = (GLint)(image->format ? image->internal_format : unset_format);
    else
        gl_bad_enum(ctx, "parameter", pname);
}
