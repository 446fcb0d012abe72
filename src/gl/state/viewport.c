/* Setting the viewports, with their depth ranges and scissor boxes. A call without an index sets all of them. */
#include "gl/context.h"

static bool
check_indices(struct gl_context *ctx, GLuint first, GLsizei count)
{
    return (count >= 0 && (uint64_t)first + count <= MAX_VIEWPORTS) ||
           gl_error(ctx, GL_INVALID_VALUE, "there are only %d viewports", MAX_VIEWPORTS);
}

static bool
check_size(struct gl_context *ctx, bool negative)
{
    return !negative || gl_error(ctx, GL_INVALID_VALUE, "negative width or height");
}

/* The origin has bounds only where there are several viewports. */
static void
set_views(struct gl_context *ctx, unsigned first, unsigned count, const GLfloat box[4])
{
    float bound = gl_has_es(ctx, 31) ? GL_VIEWPORT_BOUND : (float)INT32_MAX;
    float x = CLAMP(box[0], -bound, bound), y = CLAMP(box[1], -bound, bound);
    float width = CLAMP(box[2], 0, GL_VIEWPORT_LIMIT), height = CLAMP(box[3], 0, GL_VIEWPORT_LIMIT);

    for (struct ivy_viewport *view = ctx->viewport.views + first; count--; view++)
        *view = (struct ivy_viewport){ x, y, width, height, view->near_depth, view->far_depth };
    ctx->dirty |= GL_DIRTY_VIEWPORT;
}

void
gl_Viewport(struct gl_context *ctx, GLint x, GLint y, GLsizei width, GLsizei height)
{
    if (check_size(ctx, width < 0 || height < 0))
        set_views(ctx, 0, MAX_VIEWPORTS, (GLfloat[]){ x, y, width, height });
    if (ctx->desc.notice_viewport)
        ctx->desc.notice_viewport(ctx, width, height);
}

void
gl_ViewportArrayv(struct gl_context *ctx, GLuint first, GLsizei count, const GLfloat *boxes)
{
    bool valid = check_indices(ctx, first, count);

    for (GLsizei i = 0; valid && i < count; i++)
        valid = check_size(ctx, boxes[4 * i + 2] < 0 || boxes[4 * i + 3] < 0);
    for (GLsizei i = 0; valid && i < count; i++)
        set_views(ctx, first + i, 1, &boxes[4 * i]);
}

void
gl_ViewportIndexedfv(struct gl_context *ctx, GLuint index, const GLfloat *box)
{
    gl_ViewportArrayv(ctx, index, 1, box);
}

void
gl_ViewportIndexedf(struct gl_context *ctx, GLuint index, GLfloat x, GLfloat y, GLfloat width, GLfloat height)
{
    gl_ViewportArrayv(ctx, index, 1, (GLfloat[]){ x, y, width, height });
}

void
gl_Scissor(struct gl_context *ctx, GLint x, GLint y, GLsizei width, GLsizei height)
{
    if (!check_size(ctx, width < 0 || height < 0))
        return;
    for (unsigned i = 0; i < MAX_VIEWPORTS; i++)
        ctx->scissor.boxes[i] = (struct ivy_rect){ x, y, width, height };
    ctx->dirty |= GL_DIRTY_VIEWPORT;
}

void
gl_ScissorArrayv(struct gl_context *ctx, GLuint first, GLsizei count, const GLint *boxes)
{
    bool valid = check_indices(ctx, first, count);

    for (GLsizei i = 0; valid && i < count; i++)
        valid = check_size(ctx, boxes[4 * i + 2] < 0 || boxes[4 * i + 3] < 0);
    for (GLsizei i = 0; valid && i < count; i++)
        memcpy(&ctx->scissor.boxes[first + i], &boxes[4 * i], sizeof(struct ivy_rect));
    ctx->dirty |= GL_DIRTY_VIEWPORT;
}

void
gl_ScissorIndexedv(struct gl_context *ctx, GLuint index, const GLint *box)
{
    gl_ScissorArrayv(ctx, index, 1, box);
}

void
gl_ScissorIndexed(struct gl_context *ctx, GLuint index, GLint x, GLint y, GLsizei width, GLsizei height)
{
    gl_ScissorArrayv(ctx, index, 1, (GLint[]){ x, y, width, height });
}

void
gl_enable_scissors(struct gl_context *ctx, unsigned which, bool on)
{
    ctx->scissor.enabled = on ? ctx->scissor.enabled | which : ctx->scissor.enabled & ~which;
    ctx->dirty |= GL_DIRTY_VIEWPORT | GL_DIRTY_RASTERIZER;
}

void
gl_offer_viewport(struct gl_context *ctx, unsigned width, unsigned height)
{
    if (ctx->has_viewport || !width || !height)
        return;
    ctx->has_viewport = true;
    gl_Viewport(ctx, 0, 0, width, height);
    gl_Scissor(ctx, 0, 0, width, height);
}

static void
set_depth_range(struct gl_context *ctx, unsigned index, GLdouble near, GLdouble far)
{
    ctx->viewport.views[index].near_depth = CLAMP(near, 0, 1);
    ctx->viewport.views[index].far_depth = CLAMP(far, 0, 1);
    ctx->dirty |= GL_DIRTY_VIEWPORT;
}

void
gl_DepthRange(struct gl_context *ctx, GLdouble near, GLdouble far)
{
    for (unsigned i = 0; i < MAX_VIEWPORTS; i++)
        set_depth_range(ctx, i, near, far);
}

void
gl_DepthRangef(struct gl_context *ctx, GLfloat near, GLfloat far)
{
    gl_DepthRange(ctx, near, far);
}

void
gl_DepthRangeIndexed(struct gl_context *ctx, GLuint index, GLdouble near, GLdouble far)
{
    if (check_indices(ctx, index, 1))
        set_depth_range(ctx, index, near, far);
}

void
gl_DepthRangeIndexedfOES(struct gl_context *ctx, GLuint index, GLfloat near, GLfloat far)
{
    gl_DepthRangeIndexed(ctx, index, near, far);
}

void
gl_DepthRangeArrayv(struct gl_context *ctx, GLuint first, GLsizei count, const GLdouble *ranges)
{
    for (GLsizei i = check_indices(ctx, first, count) ? count : 0; i--;)
        set_depth_range(ctx, first + i, ranges[2 * i], ranges[2 * i + 1]);
}

void
gl_DepthRangeArrayfvOES(struct gl_context *ctx, GLuint first, GLsizei count, const GLfloat *ranges)
{
    for (GLsizei i = check_indices(ctx, first, count) ? count : 0; i--;)
        set_depth_range(ctx, first + i, ranges[2 * i], ranges[2 * i + 1]);
}
