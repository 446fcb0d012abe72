/* The buffers and state of a transform feedback object that a call names directly. */
#include "gl/draw/feedback.h"
#include "gl/object_calls.h"

static bool
check_index(struct gl_context *ctx, GLuint index)
{
    return index < MAX_CAPTURE_BUFFERS || gl_error(ctx, GL_INVALID_VALUE, "there is no binding point %u", index);
}

static void
bind(struct gl_context *ctx, struct gl_feedback *feedback, GLuint index, GLuint name, GLintptr offset, GLsizeiptr size)
{
    struct gl_buffer *buffer = gl_lookup(&ctx->shared->buffers, name);

    if (name && !buffer)
        gl_error(ctx, GL_INVALID_VALUE, "%u is not a buffer", name);
    else if (feedback->active)
        gl_error(ctx, GL_INVALID_OPERATION, "transform feedback is active");
    else if (check_index(ctx, index))
        gl_set_buffer_binding(ctx, &feedback->bindings[index], buffer, offset, size);
}

void
gl_do_TransformFeedbackBufferBase(struct gl_context *ctx, struct gl_feedback *feedback, GLuint index, GLuint name)
{
    bind(ctx, feedback, index, name, 0, 0);
}

void
gl_do_TransformFeedbackBufferRange(struct gl_context *ctx, struct gl_feedback *feedback, GLuint index, GLuint name,
                                   GLintptr offset, GLsizeiptr size)
{
    if (offset < 0 || size <= 0 || (offset | size) % 4)
        gl_error(ctx, GL_INVALID_VALUE, "the range is negative, empty or not aligned");
    else
        bind(ctx, feedback, index, name, offset, size);
}

void
gl_do_GetTransformFeedbackiv(struct gl_context *ctx, struct gl_feedback *feedback, GLenum pname, GLint *out)
{
    if (pname == GL_TRANSFORM_FEEDBACK_ACTIVE || pname == GL_TRANSFORM_FEEDBACK_PAUSED)
        *out = pname == GL_TRANSFORM_FEEDBACK_ACTIVE ? feedback->active : feedback->paused;
    else
        gl_bad_enum(ctx, "pname", pname);
}

void
gl_do_GetTransformFeedbacki_v(struct gl_context *ctx, struct gl_feedback *feedback, GLenum pname, GLuint index,
                              GLint *out)
{
    if (pname != GL_TRANSFORM_FEEDBACK_BUFFER_BINDING)
        gl_bad_enum(ctx, "pname", pname);
    else if (check_index(ctx, index))
        *out = (GLint)gl_name_of(feedback->bindings[index].buffer);
}

void
gl_do_GetTransformFeedbacki64_v(struct gl_context *ctx, struct gl_feedback *feedback, GLenum pname, GLuint index,
                                GLint64 *out)
{
    if (pname != GL_TRANSFORM_FEEDBACK_BUFFER_START && pname != GL_TRANSFORM_FEEDBACK_BUFFER_SIZE)
        gl_bad_enum(ctx, "pname", pname);
    else if (check_index(ctx, index))
        *out = pname == GL_TRANSFORM_FEEDBACK_BUFFER_START ? feedback->bindings[index].offset
                                                           : feedback->bindings[index].size;
}
