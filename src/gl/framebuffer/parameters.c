/* glFramebufferParameteri and its query. */
#include "gl/framebuffer/framebuffer.h"
#include "gl/object_calls.h"

struct parameter {
    uint16_t pname, offset;
    GLint most; /* 0 for a switch */
};

static const struct parameter parameters[] = {
    { GL_FRAMEBUFFER_DEFAULT_WIDTH, offsetof(struct gl_framebuffer, defaults.width), GL_SIZE_LIMIT },
    { GL_FRAMEBUFFER_DEFAULT_HEIGHT, offsetof(struct gl_framebuffer, defaults.height), GL_SIZE_LIMIT },
    { GL_FRAMEBUFFER_DEFAULT_LAYERS, offsetof(struct gl_framebuffer, defaults.layers), GL_LAYER_LIMIT },
    { GL_FRAMEBUFFER_DEFAULT_SAMPLES, offsetof(struct gl_framebuffer, defaults.samples), GL_SAMPLE_LIMIT },
    { GL_FRAMEBUFFER_DEFAULT_FIXED_SAMPLE_LOCATIONS, offsetof(struct gl_framebuffer, defaults.fixed_sample_locations) },
    { GL_FRAMEBUFFER_FLIP_Y_MESA, offsetof(struct gl_framebuffer, flip_y) },
};

struct gl_framebuffer *
gl_generated_framebuffer(struct gl_context *ctx, GLuint name)
{
    if (!name || gl_name_in_use(ctx->framebuffer.names, name))
        return gl_framebuffer_for_binding(ctx, name);
    gl_error(ctx, GL_INVALID_VALUE, "%u is no name from glGenFramebuffers", name);
    return NULL;
}

/* NULL after raising an error. */
static const struct parameter *
find_parameter(struct gl_context *ctx, const struct gl_framebuffer *framebuffer, GLenum pname)
{
    const struct parameter *found = parameters;

    while (found < parameters + ARRAY_SIZE(parameters) && found->pname != pname)
        found++;
    if (found == parameters + ARRAY_SIZE(parameters))
        gl_bad_enum(ctx, "pname", pname);
    else if (framebuffer == ctx->framebuffer.window)
        gl_error(ctx, GL_INVALID_OPERATION, "the default framebuffer has no %s", gl_enum_name(pname));
    else
        return found;
    return NULL;
}

void
gl_do_FramebufferParameteri(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum pname, GLint value)
{
    const struct parameter *parameter = find_parameter(ctx, framebuffer, pname);

    if (parameter && parameter->most && (value < 0 || value > parameter->most)) {
        gl_error(ctx, GL_INVALID_VALUE, "%s cannot be %d", gl_enum_name(pname), value);
    } else if (parameter) {
        *(GLint *)((char *)framebuffer + parameter->offset) = parameter->most ? value : value != 0;
        ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
    }
}

void
gl_do_GetFramebufferParameteriv(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum pname, GLint *value)
{
    bool is_derived = pname == GL_DOUBLEBUFFER || pname == GL_STEREO || pname == GL_SAMPLES ||
                      pname == GL_SAMPLE_BUFFERS || pname == GL_IMPLEMENTATION_COLOR_READ_FORMAT ||
                      pname == GL_IMPLEMENTATION_COLOR_READ_TYPE;
    const struct parameter *parameter;

    if (is_derived && ctx->api != GL_API_ES)
        gl_framebuffer_value(ctx, framebuffer, pname, value);
    else if ((parameter = find_parameter(ctx, framebuffer, pname)))
        *value = *(GLint *)((char *)framebuffer + parameter->offset);
}
