/* Clearing buffers, and saying that their contents are not needed. */
#include "gl/query/query.h"
#include "gl/framebuffer/drawable.h"
#include "gl/framebuffer/framebuffer.h"
#include "gl/object_calls.h"

void
gl_ClearColor(struct gl_context *ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha)
{
    ctx->framebuffer.clear.color = (union ivy_color){ .f = { red, green, blue, alpha } };
}

void
gl_ClearColorIiEXT(struct gl_context *ctx, GLint red, GLint green, GLint blue, GLint alpha)
{
    ctx->framebuffer.clear.color = (union ivy_color){ .i = { red, green, blue, alpha } };
}

void
gl_ClearColorIuiEXT(struct gl_context *ctx, GLuint red, GLuint green, GLuint blue, GLuint alpha)
{
    ctx->framebuffer.clear.color = (union ivy_color){ .u = { red, green, blue, alpha } };
}

void
gl_ClearDepth(struct gl_context *ctx, GLdouble depth)
{
    ctx->framebuffer.clear.depth = (GLfloat)CLAMP(depth, 0, 1);
}

void
gl_ClearDepthf(struct gl_context *ctx, GLfloat depth)
{
    gl_ClearDepth(ctx, depth);
}

void
gl_ClearStencil(struct gl_context *ctx, GLint stencil)
{
    ctx->framebuffer.clear.stencil = stencil;
}

void
gl_ClearIndex(struct gl_context *ctx, GLfloat index)
{
    ctx->framebuffer.clear.index = index;
}

void
gl_ClearAccum(struct gl_context *ctx, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha)
{
    const GLfloat color[] = { red, green, blue, alpha };

    for (unsigned c = 0; c < 4; c++)
        ctx->framebuffer.clear.accum[c] = CLAMP(color[c], -1, 1);
}

struct ivy_rect
gl_scissor_rect(const struct gl_context *ctx)
{
    const struct ivy_rect *box = ctx->scissor.boxes;

    if (!(ctx->scissor.enabled & 1))
        return (struct ivy_rect){ 0, 0, INT32_MAX, INT32_MAX };
    return (struct ivy_rect){ box->x, box->y, box->width, box->height };
}

static void
clear_accumulation(struct gl_context *ctx)
{
    struct gl_drawable *drawable = ctx->framebuffer.draw_drawable;
    struct ivy_rect rect = gl_scissor_rect(ctx);

    if (ctx->framebuffer.draw != ctx->framebuffer.window || !drawable->visual.has_accum || !gl_condition_holds(ctx) ||
        !gl_clip_to_frame(&(struct gl_frame){ drawable->width, drawable->height }, &rect))
        return;

    float *accum = gl_drawable_accum(ctx, drawable);
    for (size_t y = rect.y; accum && y < rect.y + rect.height; y++) {
        for (size_t x = rect.x; x < rect.x + rect.width; x++)
            memcpy(&accum[4 * (y * drawable->width + x)], ctx->framebuffer.clear.accum, 4 * sizeof *accum);
    }
}

/* `colors` has a bit for each draw buffer. */
static void
clear_buffers(struct gl_context *ctx, GLbitfield mask, unsigned colors, const struct gl_clear_values *values)
{
    gl_poll_drawable(ctx);
    if ((ctx->dirty & GL_DIRTY_FRAMEBUFFER && !gl_update_framebuffer(ctx)) || ctx->rasterizer_discard ||
        ctx->divert_draws)
        return;

    struct ivy_rect rect = gl_scissor_rect(ctx);
    struct ivy_clear clear = {
        .color = values->color,
        .clear_depth = mask & GL_DEPTH_BUFFER_BIT && ctx->depth.write,
        .depth = values->depth,
        .stencil_mask = mask & GL_STENCIL_BUFFER_BIT ? ctx->stencil.faces[0].write_mask : 0,
        .stencil = values->stencil,
        .rect = &rect,
    };
    foreach_bit (i, colors)
        clear.color_masks[i] = ctx->color.write_masks[i];

    /* The first draw buffer has spread over front and back. */
    if (ctx->target.color_count == 2 && ctx->framebuffer.draw->draw_buffers[1] == GL_NONE)
        clear.color_masks[1] = clear.color_masks[0];
    ivy_clear(ctx->pipe, &clear);
    if (mask & GL_ACCUM_BUFFER_BIT)
        clear_accumulation(ctx);
}

void
gl_Clear(struct gl_context *ctx, GLbitfield mask)
{
    GLbitfield known = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT |
                       (ctx->api == GL_API_COMPAT ? GL_ACCUM_BUFFER_BIT : 0);

    if (mask & ~known)
        gl_error(ctx, GL_INVALID_VALUE, "the mask has unknown bits 0x%x", mask & ~known);
    else
        clear_buffers(ctx, mask, mask & GL_COLOR_BUFFER_BIT ? BIT_MASK(MAX_DRAW_BUFFERS) : 0, &ctx->framebuffer.clear);
}

/* The driver clears what it draws to, so another framebuffer stands in for the bound one meanwhile. */
static void
clear_framebuffer(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLbitfield mask, unsigned colors,
                  const struct gl_clear_values *values)
{
    uint32_t change = framebuffer == ctx->framebuffer.draw ? 0 : GL_DIRTY_FRAMEBUFFER;

    SWAP(ctx->framebuffer.draw, framebuffer);
    ctx->dirty |= change;
    clear_buffers(ctx, mask, colors, values);
    ctx->framebuffer.draw = framebuffer;
    ctx->dirty |= change;
}

/* Each of the calls takes GL_COLOR, or one other buffer, or both. */
static bool
check_buffer(struct gl_context *ctx, GLenum buffer, GLint index, bool takes_color, GLenum other)
{
    if (buffer == GL_COLOR ? !takes_color : buffer != other)
        return gl_bad_enum(ctx, "buffer", buffer);
    if (index < 0 || index >= (buffer == GL_COLOR ? MAX_DRAW_BUFFERS : 1))
        return gl_error(ctx, GL_INVALID_VALUE, "%s has no draw buffer %d", gl_enum_name(buffer), index);
    return true;
}

static void
clear_one_color(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLint index, const void *words)
{
    struct gl_clear_values values = { 0 };

    memcpy(&values.color, words, sizeof values.color);
    clear_framebuffer(ctx, framebuffer, 0, BIT(index), &values);
}

void
gl_do_ClearBufferfv(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum buffer, GLint index,
                    const GLfloat *value)
{
    if (!check_buffer(ctx, buffer, index, true, GL_DEPTH))
        return;
    if (buffer == GL_COLOR)
        clear_one_color(ctx, framebuffer, index, value);
    else
        clear_framebuffer(ctx, framebuffer, GL_DEPTH_BUFFER_BIT, 0,
                          &(struct gl_clear_values){ .depth = CLAMP(*value, 0, 1) });
}

void
gl_do_ClearBufferiv(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum buffer, GLint index,
                    const GLint *value)
{
    if (!check_buffer(ctx, buffer, index, true, GL_STENCIL))
        return;
    if (buffer == GL_COLOR)
        clear_one_color(ctx, framebuffer, index, value);
    else
        clear_framebuffer(ctx, framebuffer, GL_STENCIL_BUFFER_BIT, 0, &(struct gl_clear_values){ .stencil = *value });
}

void
gl_do_ClearBufferuiv(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum buffer, GLint index,
                     const GLuint *value)
{
    if (check_buffer(ctx, buffer, index, true, GL_COLOR))
        clear_one_color(ctx, framebuffer, index, value);
}

void
gl_do_ClearBufferfi(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLenum buffer, GLint index,
                    GLfloat depth, GLint stencil)
{
    if (check_buffer(ctx, buffer, index, false, GL_DEPTH_STENCIL))
        clear_framebuffer(ctx, framebuffer, GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT, 0,
                          &(struct gl_clear_values){ .depth = CLAMP(depth, 0, 1), .stencil = stencil });
}

static bool
names_window_buffer(const struct gl_context *ctx, GLenum name)
{
    return name == GL_COLOR || name == GL_DEPTH || name == GL_STENCIL ||
           (ctx->api != GL_API_ES && name >= GL_FRONT_LEFT && name <= GL_BACK_RIGHT) ||
           (ctx->api == GL_API_COMPAT && (name == GL_ACCUM || (name >= GL_AUX0 && name <= GL_AUX3)));
}

/* The chip renders straight to memory, so there is no store to save: keeping the contents costs nothing. */
void
gl_do_InvalidateSubFramebuffer(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLsizei count,
                               const GLenum *names, GLint x, GLint y, GLsizei width, GLsizei height)
{
    bool valid = true;

    if (count < 0 || width < 0 || height < 0)
        valid = gl_error(ctx, GL_INVALID_VALUE, "negative count or size");
    for (GLsizei i = 0; valid && i < count; i++) {
        if (framebuffer == ctx->framebuffer.window)
            valid = names_window_buffer(ctx, names[i]) || gl_bad_enum(ctx, "attachment", names[i]);
        else
            valid = gl_attachment_points(ctx, names[i]);
    }
}

void
gl_do_InvalidateFramebuffer(struct gl_context *ctx, struct gl_framebuffer *framebuffer, GLsizei count,
                            const GLenum *names)
{
    gl_do_InvalidateSubFramebuffer(ctx, framebuffer, count, names, 0, 0, GL_SIZE_LIMIT, GL_SIZE_LIMIT);
}

void
gl_DiscardFramebufferEXT(struct gl_context *ctx, GLenum target, GLsizei count, const GLenum *names)
{
    if (target == GL_FRAMEBUFFER)
        gl_do_InvalidateFramebuffer(ctx, ctx->framebuffer.draw, count, names);
    else
        gl_bad_enum(ctx, "target", target);
}
