/* Handing out a query's result, to the application's memory or to a buffer. The chip cannot subtract its counters, so
 * a buffer too gets the result from the CPU. */
#include "gl/query/query.h"

/* False after an error, and when GL_QUERY_RESULT_NO_WAIT finds no result. */
static bool
get_value(struct gl_context *ctx, struct gl_query *query, GLenum pname, uint64_t *value)
{
    uint64_t unused;

    if (pname == GL_QUERY_RESULT_AVAILABLE)
        *value = ctx->gate & GL_GATE_LOST || gl_query_result(ctx, query, false, &unused);
    else if (pname == GL_QUERY_RESULT || (pname == GL_QUERY_RESULT_NO_WAIT && ctx->api & GL_API_DESKTOP))
        return gl_query_result(ctx, query, pname == GL_QUERY_RESULT, value);
    else if (pname == GL_QUERY_TARGET && ctx->api & GL_API_DESKTOP)
        *value = query->target;
    else
        return gl_bad_enum(ctx, "pname", pname);
    return true;
}

static bool
check_destination(struct gl_context *ctx, const struct gl_buffer *buffer, GLintptr offset, GLsizeiptr size)
{
    if (offset < 0)
        return gl_error(ctx, GL_INVALID_VALUE, "negative offset");
    if (offset > buffer->size - size || gl_buffer_is_mapped(buffer))
        return gl_error(ctx, GL_INVALID_OPERATION, "the result does not fit in the buffer, or that is mapped");
    return true;
}

/* `most` is the largest value of the type. With a buffer, `out` is an offset into it. */
static void
get_query(struct gl_context *ctx, GLuint name, GLenum pname, uint64_t most, struct gl_buffer *buffer, void *out)
{
    struct gl_query *query = gl_lookup(&ctx->query.names, name);
    struct ivy_box place = { .x = (GLintptr)out, .width = most > UINT32_MAX ? 8 : 4 };
    uint64_t value = 0;

    if (!query || query->active) {
        gl_error(ctx, GL_INVALID_OPERATION, "%u names no query, or an active one", name);
        return;
    }
    if ((buffer && !check_destination(ctx, buffer, (GLintptr)out, place.width)) ||
        !get_value(ctx, query, pname, &value))
        return;
    value = MIN(value, most);
    if (!buffer)
        memcpy(out, &value, place.width);
    else if (!ivy_write(ctx->pipe, buffer->resource, 0, &place, &value, 0, 0))
        gl_out_of_memory(ctx);
}

static void
get_query_to_buffer(struct gl_context *ctx, GLuint name, GLenum pname, uint64_t most, GLuint buffer_name,
                    GLintptr offset)
{
    struct gl_buffer *buffer = gl_named_buffer(ctx, buffer_name);

    if (buffer)
        get_query(ctx, name, pname, most, buffer, (void *)offset);
}

void
gl_GetQueryObjectiv(struct gl_context *ctx, GLuint name, GLenum pname, GLint *out)
{
    get_query(ctx, name, pname, INT32_MAX, ctx->buffer.bound[GL_BUFFER_SLOT_QUERY], out);
}

void
gl_GetQueryObjectuiv(struct gl_context *ctx, GLuint name, GLenum pname, GLuint *out)
{
    get_query(ctx, name, pname, UINT32_MAX, ctx->buffer.bound[GL_BUFFER_SLOT_QUERY], out);
}

void
gl_GetQueryObjecti64v(struct gl_context *ctx, GLuint name, GLenum pname, GLint64 *out)
{
    get_query(ctx, name, pname, INT64_MAX, ctx->buffer.bound[GL_BUFFER_SLOT_QUERY], out);
}

void
gl_GetQueryObjectui64v(struct gl_context *ctx, GLuint name, GLenum pname, GLuint64 *out)
{
    get_query(ctx, name, pname, UINT64_MAX, ctx->buffer.bound[GL_BUFFER_SLOT_QUERY], out);
}

void
gl_GetQueryBufferObjectiv(struct gl_context *ctx, GLuint name, GLuint buffer, GLenum pname, GLintptr offset)
{
    get_query_to_buffer(ctx, name, pname, INT32_MAX, buffer, offset);
}

void
gl_GetQueryBufferObjectuiv(struct gl_context *ctx, GLuint name, GLuint buffer, GLenum pname, GLintptr offset)
{
    get_query_to_buffer(ctx, name, pname, UINT32_MAX, buffer, offset);
}

void
gl_GetQueryBufferObjecti64v(struct gl_context *ctx, GLuint name, GLuint buffer, GLenum pname, GLintptr offset)
{
    get_query_to_buffer(ctx, name, pname, INT64_MAX, buffer, offset);
}

void
gl_GetQueryBufferObjectui64v(struct gl_context *ctx, GLuint name, GLuint buffer, GLenum pname, GLintptr offset)
{
    get_query_to_buffer(ctx, name, pname, UINT64_MAX, buffer, offset);
}
