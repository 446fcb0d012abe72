/* Questions about framebuffers: their attachments, and the rows for glGet. */
#include "gl/framebuffer/drawable.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/state/table.h"
#include "gl/texture/texture.h"
#include "gl/object_calls.h"

GLint
gl_image_bits(const struct gl_image *image, unsigned component)
{
    static const GLenum names[] = { GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_DEPTH, GL_STENCIL };

    return image && image->format ? (GLint)gl_format_component_bits(image->format, names[component]) : 0;
}

/* What any kind of attachment can be asked. False for another parameter. */
static bool
query_image(const struct gl_image *image, bool is_stencil, GLenum pname, GLint *value)
{
    if (pname >= GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE && pname <= GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE)
        *value = gl_image_bits(image, pname - GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    else if (pname == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING)
        *value = format_desc(image->storage)->srgb ? GL_SRGB : GL_LINEAR;
    else if (pname != GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)
        return false;
    else if (!image->format)
        *value = GL_NONE;
    else
        *value = is_stencil ? GL_UNSIGNED_INT : (GLint)gl_format_component_type(image->format);
    return true;
}

static bool
query_texture(const struct gl_context *ctx, const struct gl_attachment *attachment, GLenum pname, GLint *value)
{
    bool is_face = attachment->texture->target == SAMPLER_CUBE && !attachment->layered;

    if (pname == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL)
        *value = attachment->level;
    else if (pname == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE)
        *value = is_face ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + attachment->face : 0;
    else if (pname == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER)
        *value = attachment->layer;
    else if (pname == GL_FRAMEBUFFER_ATTACHMENT_LAYERED && gl_has_es(ctx, 31))
        *value = attachment->layered;
    else
        return false;
    return true;
}

static void
query_nothing(struct gl_context *ctx, GLenum pname, GLint *value)
{
    if (pname == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE || pname == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)
        *value = 0;
    else
        gl_error(ctx, GL_INVALID_OPERATION, "nothing is attached there");
}

static void
query_window(struct gl_context *ctx, const struct gl_drawable *drawable, GLenum name, GLenum pname, GLint *value)
{
    bool is_color = name == GL_BACK || (ctx->api != GL_API_ES && name >= GL_FRONT_LEFT && name <= GL_FRONT);
    if (!is_color && name != GL_DEPTH && name != GL_STENCIL) {
        gl_bad_enum(ctx, "attachment", name);
        return;
    }

    enum ivy_format format = !drawable  ? IVY_FORMAT_NONE
                             : is_color ? drawable->visual.color
                                        : drawable->visual.depth_stencil;
    bool exists = is_color           ? format && gl_window_buffers(ctx, drawable, name)
                  : name == GL_DEPTH ? format_has_depth(format)
                                     : format_has_stencil(format);
    if (!exists)
        query_nothing(ctx, pname, value);
    else if (pname == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
        *value = GL_FRAMEBUFFER_DEFAULT;
    else if (!query_image(&(struct gl_image){ gl_format_of_storage(format), .storage = format }, name == GL_STENCIL,
                          pname, value))
        gl_bad_enum(ctx, "parameter", pname);
}

static void
query_object(struct gl_context *ctx, const struct gl_framebuffer *framebuffer, GLenum name, GLenum pname, GLint *value)
{
    unsigned points = gl_attachment_points(ctx, name);
    if (!points)
        return;

    const struct gl_attachment *attachment = &framebuffer->attachments[__builtin_ctz(points)];
    const struct gl_image *image = gl_attached_surface(attachment).image;
    if (name == GL_DEPTH_STENCIL_ATTACHMENT &&
        (image != gl_attached_surface(&framebuffer->attachments[GL_POINT_STENCIL]).image ||
         pname == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE))
        gl_error(ctx, GL_INVALID_OPERATION, "depth and stencil differ");
    else if (!image)
        query_nothing(ctx, pname, value);
    else if (pname == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
        *value = attachment->texture ? GL_TEXTURE : GL_RENDERBUFFER;
    else if (pname == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)
        *value = (GLint)(attachment->texture ? gl_name_of(attachment->texture) : gl_name_of(attachment->renderbuffer));
    else if (!query_image(image, name == GL_STENCIL_ATTACHMENT, pname, value) &&
             !(attachment->texture && query_texture(ctx, attachment, pname, value)))
        gl_bad_enum(ctx, "parameter", pname);
}

void
gl_do_GetNamedFramebufferAttachmentParameteriv(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum name,
                                               GLenum pname, GLint *value)
{
    if (framebuffer == ctx->framebuffer.window)
        query_window(ctx, ctx->framebuffer.draw_drawable, name, pname, value);
    else
        query_object(ctx, framebuffer, name, pname, value);
}

void
gl_GetFramebufferAttachmentParameteriv(struct gl_context *ctx, GLenum target, GLenum name, GLenum pname, GLint *value)
{
    struct gl_framebuffer *framebuffer = gl_bound_framebuffer(ctx, target);

    if (framebuffer == ctx->framebuffer.window && target == GL_READ_FRAMEBUFFER)
        query_window(ctx, ctx->framebuffer.read_drawable, name, pname, value);
    else if (framebuffer)
        gl_do_GetNamedFramebufferAttachmentParameteriv(ctx, framebuffer, name, pname, value);
}

void
gl_GetMultisamplefv(struct gl_context *ctx, GLenum pname, GLuint index, GLfloat *position)
{
    struct gl_frame frame;

    gl_inspect_frame(ctx, GL_FOR_DRAWING, &frame);
    if (pname != GL_SAMPLE_POSITION) {
        gl_bad_enum(ctx, "parameter", pname);
    } else if (index >= frame.samples) {
        gl_error(ctx, GL_INVALID_VALUE, "the framebuffer has %u samples", frame.samples);
    } else {
        ivy_sample_position(ctx->screen, frame.samples, index, position);
        position[1] = frame.flipped ? 1 - position[1] : position[1];
    }
}

/* The first draw buffer or, when there is none, the first attached colour image. */
static const struct gl_image *
first_color(const struct gl_framebuffer *framebuffer, const struct gl_frame *frame)
{
    const struct gl_image *image = frame->colors[0].image;

    for (unsigned point = 0; !image && point < GL_POINT_DEPTH; point++)
        image = gl_attached_surface(&framebuffer->attachments[point]).image;
    return image && image->format ? image : NULL;
}

static bool
has_integer_attachment(const struct gl_framebuffer *framebuffer)
{
    for (unsigned point = 0; point < GL_POINT_DEPTH; point++) {
        const struct gl_image *image = gl_attached_surface(&framebuffer->attachments[point]).image;
        if (image && format_is_integer(image->storage))
            return true;
    }
    return false;
}

static GLint
draw_frame_value(struct gl_context *ctx, const struct gl_framebuffer *framebuffer, GLenum pname)
{
    struct gl_frame frame;

    gl_inspect_framebuffer(ctx, framebuffer, GL_FOR_DRAWING, &frame);

    const struct gl_visual *visual =
        frame.is_window ? &ctx->framebuffer.draw_drawable->visual : &(struct gl_visual){ 0 };
    const struct gl_image *color = first_color(framebuffer, &frame);
    switch (pname) {
    case GL_SAMPLES: return (GLint)frame.samples;
    case GL_SAMPLE_BUFFERS: return frame.samples > 0;
    case GL_DEPTH_BITS: return gl_image_bits(frame.depth.image, 4);
    case GL_STENCIL_BITS: return gl_image_bits(frame.stencil.image, 5);
    case GL_STEREO: return false;
    case GL_DOUBLEBUFFER: return visual->double_buffered;
    case GL_RGBA_FLOAT_MODE_ARB: return !gl_frame_is_fixed_point(&frame);
    case GL_RGBA_INTEGER_MODE_EXT: return has_integer_attachment(framebuffer);
    case GL_FRAMEBUFFER_SRGB_CAPABLE_EXT: return color && format_desc(color->storage)->srgb;
    case GL_ACCUM_RED_BITS ... GL_ACCUM_ALPHA_BITS: return visual->has_accum ? 16 : 0;
    default: return gl_image_bits(color, pname - GL_RED_BITS);
    }
}

static void
get_draw_frame(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    value->i[0] = draw_frame_value(ctx, ctx->framebuffer.draw, pname);
}

static void
get_signed_components(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    struct gl_frame frame;

    gl_inspect_frame(ctx, GL_FOR_DRAWING, &frame);

    const struct gl_image *color = frame.colors[0].image;
    GLenum type = color ? gl_format_component_type(color->format) : GL_NONE;
    bool is_signed = type == GL_SIGNED_NORMALIZED || type == GL_INT ||
                     (type == GL_FLOAT && color->storage != IVY_FORMAT_R11G11B10_FLOAT);
    for (unsigned c = 0; c < 4; c++)
        value->i[c] = is_signed && format_component_bits(color->format->ideal, c);
}

static void
get_selection(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    unsigned slot = pname == GL_DRAW_BUFFER ? 0 : pname - GL_DRAW_BUFFER0;

    value->i[0] = (GLint)(pname == GL_READ_BUFFER ? ctx->framebuffer.read->read_buffer
                                                  : ctx->framebuffer.draw->draw_buffers[slot]);
}

bool
gl_framebuffer_value(struct gl_context *ctx, const struct gl_framebuffer *framebuffer, GLenum pname, GLint *value)
{
    struct gl_frame frame;
    GLenum format, type;

    if (pname != GL_IMPLEMENTATION_COLOR_READ_FORMAT && pname != GL_IMPLEMENTATION_COLOR_READ_TYPE) {
        *value = draw_frame_value(ctx, framebuffer, pname);
        return true;
    }
    gl_inspect_framebuffer(ctx, framebuffer, GL_FOR_READING, &frame);
    if (!frame.colors[0].image)
        return gl_error(ctx, GL_INVALID_OPERATION, "there is no colour buffer to read");
    gl_preferred_read_format(ctx, frame.colors[0].image, &format, &type);
    *value = (GLint)(pname == GL_IMPLEMENTATION_COLOR_READ_FORMAT ? format : type);
    return true;
}

static void
get_read_format(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    value->count = gl_framebuffer_value(ctx, ctx->framebuffer.read, pname, value->i);
}

static void
get_clear_color(struct gl_context *ctx, GLenum pname, GLuint index, struct gl_value *value)
{
    const GLfloat *color = ctx->framebuffer.clear.color.f;
    struct gl_frame frame;

    gl_inspect_frame(ctx, GL_FOR_DRAWING, &frame);

    GLenum mode = ctx->color.clamp_fragment;
    bool clamps = mode == GL_FIXED_ONLY ? gl_frame_is_fixed_point(&frame) : mode;
    for (unsigned c = 0; c < 4; c++)
        value->f[c] = clamps ? CLAMP(color[c], 0, 1) : color[c];
}

#define FRAME(name, apis) GL_ROW_FUNCTION(GL_##name, GL_API_##apis, INT, 1, get_draw_frame)
#define SELECTION(name, apis) GL_ROW_FUNCTION(GL_##name, GL_API_##apis, INT, 1, get_selection)

const struct gl_state_row gl_framebuffer_rows[] = {
    GL_ROW_OBJECT(GL_DRAW_FRAMEBUFFER_BINDING, GL_API_ALL, framebuffer.draw),
    GL_ROW_OBJECT(GL_READ_FRAMEBUFFER_BINDING, GL_API_ALL, framebuffer.read),
    GL_ROW_OBJECT(GL_RENDERBUFFER_BINDING, GL_API_ALL, framebuffer.renderbuffer),
    GL_ROW_SWITCH(GL_FRAMEBUFFER_SRGB, GL_API_ALL, framebuffer.srgb, GL_DIRTY_FRAMEBUFFER),
    GL_ROW_FUNCTION(GL_COLOR_CLEAR_VALUE, GL_API_ALL, COLOR, 4, get_clear_color),
    GL_ROW_COLOR(GL_DEPTH_CLEAR_VALUE, GL_API_ALL, framebuffer.clear.depth),
    GL_ROW_COLOR(GL_ACCUM_CLEAR_VALUE, GL_API_COMPAT, framebuffer.clear.accum),
    GL_ROW_MEMBER(GL_STENCIL_CLEAR_VALUE, GL_API_ALL, framebuffer.clear.stencil),
    GL_ROW_MEMBER(GL_INDEX_CLEAR_VALUE, GL_API_COMPAT, framebuffer.clear.index),
    GL_ROW_FUNCTION(GL_IMPLEMENTATION_COLOR_READ_FORMAT, GL_API_ALL, INT, 1, get_read_format),
    GL_ROW_FUNCTION(GL_IMPLEMENTATION_COLOR_READ_TYPE, GL_API_ALL, INT, 1, get_read_format),
    GL_ROW_FUNCTION(GL_RGBA_SIGNED_COMPONENTS_EXT, GL_API_DESKTOP, INT, 4, get_signed_components),
    SELECTION(READ_BUFFER, ALL),
    SELECTION(DRAW_BUFFER, DESKTOP),
    SELECTION(DRAW_BUFFER0, ALL),
    SELECTION(DRAW_BUFFER1, ALL),
    SELECTION(DRAW_BUFFER2, ALL),
    SELECTION(DRAW_BUFFER3, ALL),
    SELECTION(DRAW_BUFFER4, ALL),
    SELECTION(DRAW_BUFFER5, ALL),
    SELECTION(DRAW_BUFFER6, ALL),
    SELECTION(DRAW_BUFFER7, ALL),
    FRAME(SAMPLES, ALL),
    FRAME(SAMPLE_BUFFERS, ALL),
    FRAME(RED_BITS, ALL),
    FRAME(GREEN_BITS, ALL),
    FRAME(BLUE_BITS, ALL),
    FRAME(ALPHA_BITS, ALL),
    FRAME(DEPTH_BITS, ALL),
    FRAME(STENCIL_BITS, ALL),
    FRAME(ACCUM_RED_BITS, COMPAT),
    FRAME(ACCUM_GREEN_BITS, COMPAT),
    FRAME(ACCUM_BLUE_BITS, COMPAT),
    FRAME(ACCUM_ALPHA_BITS, COMPAT),
    FRAME(DOUBLEBUFFER, DESKTOP),
    FRAME(RGBA_FLOAT_MODE_ARB, DESKTOP),
    FRAME(RGBA_INTEGER_MODE_EXT, DESKTOP),
    FRAME(FRAMEBUFFER_SRGB_CAPABLE_EXT, DESKTOP),
    GL_ROW_CONSTANT(GL_STEREO, GL_API_DESKTOP, false),
    GL_ROW_CONSTANT(GL_AUX_BUFFERS, GL_API_COMPAT, 0),
    GL_ROW_CONSTANT(GL_INDEX_BITS, GL_API_COMPAT, 0),
    GL_ROW_CONSTANT(GL_INDEX_MODE, GL_API_COMPAT, false),
    GL_ROW_CONSTANT(GL_RGBA_MODE, GL_API_COMPAT, true),
    GL_ROW_CONSTANT(GL_MAX_DRAW_BUFFERS, GL_API_ALL, MAX_DRAW_BUFFERS),
    GL_ROW_CONSTANT(GL_MAX_COLOR_ATTACHMENTS, GL_API_ALL, MAX_DRAW_BUFFERS),
    GL_ROW_CONSTANT(GL_MAX_RENDERBUFFER_SIZE, GL_API_ALL, GL_SIZE_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_FRAMEBUFFER_WIDTH, GL_API_ALL, GL_SIZE_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_FRAMEBUFFER_HEIGHT, GL_API_ALL, GL_SIZE_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_FRAMEBUFFER_LAYERS, GL_API_ALL, GL_LAYER_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_FRAMEBUFFER_SAMPLES, GL_API_ALL, GL_SAMPLE_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_SAMPLES, GL_API_ALL, GL_SAMPLE_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_COLOR_TEXTURE_SAMPLES, GL_API_ALL, GL_SAMPLE_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_DEPTH_TEXTURE_SAMPLES, GL_API_ALL, GL_SAMPLE_LIMIT),
    GL_ROW_CONSTANT(GL_MAX_INTEGER_SAMPLES, GL_API_ALL, GL_SAMPLE_LIMIT),
    { 0 },
};
