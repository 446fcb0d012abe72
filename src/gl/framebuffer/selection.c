/* Which colour buffers are drawn to and read from. */
#include "gl/framebuffer/drawable.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/object_calls.h"

enum { FRONT = BIT(GL_WINDOW_FRONT), BACK = BIT(GL_WINDOW_BACK) };

struct window_name {
    uint16_t name;
    uint8_t apis, buffers;
    bool is_several; /* counting right buffers, which ivy never has */
};

static const struct window_name window_names[] = {
    { GL_BACK, GL_API_ALL, BACK, true },
    { GL_FRONT, GL_API_DESKTOP, FRONT, true },
    { GL_BACK_LEFT, GL_API_DESKTOP, BACK },
    { GL_FRONT_LEFT, GL_API_DESKTOP, FRONT },
    { GL_LEFT, GL_API_DESKTOP, FRONT | BACK, true },
    { GL_FRONT_AND_BACK, GL_API_DESKTOP, FRONT | BACK, true },
    { GL_RIGHT, GL_API_DESKTOP, 0, true },
    { GL_FRONT_RIGHT, GL_API_DESKTOP },
    { GL_BACK_RIGHT, GL_API_DESKTOP },
    { GL_AUX0, GL_API_COMPAT },
    { GL_AUX1, GL_API_COMPAT },
    { GL_AUX2, GL_API_COMPAT },
    { GL_AUX3, GL_API_COMPAT },
};

static const struct window_name *
find_window_name(const struct gl_context *ctx, GLenum name)
{
    for (unsigned i = 0; name != GL_NONE && i < ARRAY_SIZE(window_names); i++) {
        if (window_names[i].name == name && window_names[i].apis & ctx->api)
            return &window_names[i];
    }
    return NULL;
}

/* EGL calls the only buffer of a pbuffer its back buffer, so either name finds it. */
unsigned
gl_window_buffers(const struct gl_context *ctx, const struct gl_drawable *drawable, GLenum name)
{
    const struct window_name *found = find_window_name(ctx, name);

    if (!found || !found->buffers)
        return 0;
    return drawable && !drawable->visual.double_buffered ? FRONT : found->buffers;
}

static bool
check_name(struct gl_context *ctx, const struct gl_framebuffer *framebuffer, GLenum name)
{
    const struct window_name *window_name = find_window_name(ctx, name);
    bool exists = framebuffer == ctx->framebuffer.window ? window_name && window_name->buffers
                                                         : name - GL_COLOR_ATTACHMENT0 < MAX_DRAW_BUFFERS;

    if (name == GL_NONE || exists)
        return true;
    if (!window_name && (name < GL_COLOR_ATTACHMENT0 || name > GL_COLOR_ATTACHMENT31))
        return gl_bad_enum(ctx, "buffer", name);
    return gl_error(ctx, GL_INVALID_OPERATION, "the framebuffer has no %s", gl_enum_name(name));
}

static void
set_draw_buffers(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLsizei count, const GLenum *names)
{
    for (GLsizei i = 0; i < MAX_DRAW_BUFFERS; i++)
        framebuffer->draw_buffers[i] = i < count ? names[i] : GL_NONE;
    ctx->dirty |= GL_DIRTY_FRAMEBUFFER;
}

void
gl_do_DrawBuffer(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum name)
{
    if (check_name(ctx, framebuffer, name))
        set_draw_buffers(ctx, framebuffer, 1, &name);
}

static bool
check_draw_buffers(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLsizei count, const GLenum *names)
{
    bool is_window = framebuffer == ctx->framebuffer.window, is_es = ctx->api == GL_API_ES;

    if (count < 0 || count > MAX_DRAW_BUFFERS)
        return gl_error(ctx, GL_INVALID_VALUE, "%d buffers are out of range", count);
    if (is_es && is_window && count != 1)
        return gl_error(ctx, GL_INVALID_OPERATION, "the default framebuffer takes one draw buffer");
    for (GLsizei i = 0; i < count; i++) {
        const struct window_name *window_name = find_window_name(ctx, names[i]);
        if (names[i] == GL_NONE)
            continue;
        if (names[i] == GL_BACK && count > 1 && !is_es && ctx->version >= 45)
            return gl_error(ctx, GL_INVALID_OPERATION, "GL_BACK must stand alone");
        if (window_name && window_name->is_several && !is_es && !(names[i] == GL_BACK && ctx->version >= 45))
            return gl_bad_enum(ctx, "buffer", names[i]);
        if (!check_name(ctx, framebuffer, names[i]))
            return false;
        if (is_es && !is_window && names[i] != GL_COLOR_ATTACHMENT0 + i)
            return gl_error(ctx, GL_INVALID_OPERATION, "%s is out of its place", gl_enum_name(names[i]));
        for (GLsizei earlier = 0; earlier < i; earlier++) {
            if (names[earlier] == names[i])
                return gl_error(ctx, GL_INVALID_OPERATION, "%s is listed twice", gl_enum_name(names[i]));
        }
    }
    return true;
}

void
gl_do_DrawBuffers(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLsizei count, const GLenum *names)
{
    if (check_draw_buffers(ctx, framebuffer, count, names))
        set_draw_buffers(ctx, framebuffer, count, names);
}

void
gl_do_ReadBuffer(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum name)
{
    if (check_name(ctx, framebuffer, name))
        framebuffer->read_buffer = name;
}
