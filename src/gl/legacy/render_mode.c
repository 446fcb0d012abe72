/* glRenderMode with its buffers, and the name stack of selection. */
#include "gl/legacy/legacy.h"

static void
select_put(struct legacy_selection *selection, GLuint value)
{
    if (selection->used < (size_t)selection->size)
        selection->buffer[selection->used] = value;
    selection->used++;
}

static void
write_hit(struct legacy_selection *selection)
{
    if (!selection->hit)
        return;
    select_put(selection, selection->depth);
    select_put(selection, selection->near_depth * (double)UINT32_MAX + 0.5);
    select_put(selection, selection->far_depth * (double)UINT32_MAX + 0.5);
    for (unsigned i = 0; i < selection->depth; i++)
        select_put(selection, selection->names[i]);
    selection->hits++;
    selection->hit = false;
}

void
legacy_select_depth(struct gl_context *ctx, float depth)
{
    struct legacy_selection *selection = &ctx->legacy->selection;

    if (ctx->legacy->render_mode != GL_SELECT)
        return;
    depth = CLAMP(depth, 0, 1);
    selection->near_depth = selection->hit ? MIN(selection->near_depth, depth) : depth;
    selection->far_depth = selection->hit ? MAX(selection->far_depth, depth) : depth;
    selection->hit = true;
}

/* Records the hit under the names so far. NULL outside selection, where the name stack ignores its commands. */
static struct legacy_selection *
before_names_change(struct gl_context *ctx)
{
    if (ctx->legacy->render_mode != GL_SELECT)
        return NULL;
    write_hit(&ctx->legacy->selection);
    return &ctx->legacy->selection;
}

void
gl_InitNames(struct gl_context *ctx)
{
    struct legacy_selection *selection = before_names_change(ctx);

    if (selection)
        selection->depth = 0;
}

void
gl_LoadName(struct gl_context *ctx, GLuint name)
{
    struct legacy_selection *selection = before_names_change(ctx);

    if (selection && (selection->depth || gl_error(ctx, GL_INVALID_OPERATION, "the name stack is empty")))
        selection->names[selection->depth - 1] = name;
}

void
gl_PushName(struct gl_context *ctx, GLuint name)
{
    struct legacy_selection *selection = before_names_change(ctx);

    if (selection &&
        (selection->depth < NAME_STACK_DEPTH || gl_error(ctx, GL_STACK_OVERFLOW, "the name stack is full")))
        selection->names[selection->depth++] = name;
}

void
gl_PopName(struct gl_context *ctx)
{
    struct legacy_selection *selection = before_names_change(ctx);

    if (selection && (selection->depth || gl_error(ctx, GL_STACK_UNDERFLOW, "the name stack is empty")))
        selection->depth--;
}

static bool
may_set_buffer(struct gl_context *ctx, GLenum mode, GLsizei size, const void *buffer)
{
    if (ctx->legacy->render_mode == mode)
        return gl_error(ctx, GL_INVALID_OPERATION, "the buffer is in use");
    return (size >= 0 && (buffer || !size)) ||
           gl_error(ctx, GL_INVALID_VALUE, "the size is negative, or the buffer null");
}

void
gl_SelectBuffer(struct gl_context *ctx, GLsizei size, GLuint *buffer)
{
    if (may_set_buffer(ctx, GL_SELECT, size, buffer))
        ctx->legacy->selection = (struct legacy_selection){ buffer, size };
}

void
gl_FeedbackBuffer(struct gl_context *ctx, GLsizei size, GLenum type, GLfloat *buffer)
{
    if (type < GL_2D || type > GL_4D_COLOR_TEXTURE)
        gl_bad_enum(ctx, "type", type);
    else if (may_set_buffer(ctx, GL_FEEDBACK, size, buffer))
        ctx->legacy->feedback = (struct legacy_feedback){ buffer, size, .type = type };
}

GLint
gl_RenderMode(struct gl_context *ctx, GLenum mode)
{
    struct legacy_selection *selection = &ctx->legacy->selection;
    struct legacy_feedback *feedback = &ctx->legacy->feedback;
    GLint result = 0;

    if (!ENUM_IN(mode, GL_RENDER, GL_SELECT, GL_FEEDBACK))
        return gl_bad_enum(ctx, "mode", mode);
    if ((mode == GL_SELECT && !selection->buffer) || (mode == GL_FEEDBACK && !feedback->buffer))
        return gl_error(ctx, GL_INVALID_OPERATION, "%s has no buffer", gl_enum_name(mode));

    if (before_names_change(ctx))
        result = selection->used > (size_t)selection->size ? -1 : (GLint)selection->hits;
    else if (ctx->legacy->render_mode == GL_FEEDBACK)
        result = feedback->used > (size_t)feedback->size ? -1 : (GLint)feedback->used;
    selection->used = selection->hits = selection->depth = feedback->used = 0;
    ctx->legacy->render_mode = mode;
    ctx->divert_draws = mode != GL_RENDER;
    return result;
}

void *
gl_legacy_pointer(struct gl_context *ctx, GLenum pname)
{
    return pname == GL_FEEDBACK_BUFFER_POINTER ? (void *)ctx->legacy->feedback.buffer : ctx->legacy->selection.buffer;
}
