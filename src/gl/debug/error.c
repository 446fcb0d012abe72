/* Raising GL errors, and passing on what the driver has to say. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "gl/debug/debug.h"
#include "util/debug.h"

enum { LINE_LIMIT = 512 };

bool
gl_error(struct gl_context *ctx, GLenum error, const char *format, ...)
{
    if (!ctx->error)
        ctx->error = error;
    if (!ctx->debug_output && !debug_enabled(DEBUG_ERRORS))
        return false;

    char cause[LINE_LIMIT], line[2 * LINE_LIMIT];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    snprintf(line, sizeof line, "%s in %s: %s", gl_enum_name(error), gl_entry_name(ctx->entry), cause);

    if (debug_enabled(DEBUG_ERRORS))
        debug_printf("ivy: %s\n", line);
    gl_debug_emit(ctx, GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, error, GL_DEBUG_SEVERITY_HIGH, line, -1);
    return false;
}

bool
gl_bad_enum(struct gl_context *ctx, const char *what, GLenum value)
{
    return gl_error(ctx, GL_INVALID_ENUM, "%s %s is not accepted", what, gl_enum_name(value));
}

bool
gl_out_of_memory(struct gl_context *ctx)
{
    return gl_error(ctx, GL_OUT_OF_MEMORY, "an allocation failed");
}

void *
gl_calloc(struct gl_context *ctx, size_t count, size_t size)
{
    void *memory = calloc(MAX(count, 1), MAX(size, 1));

    if (!memory)
        gl_out_of_memory(ctx);
    return memory;
}

void
gl_slow_path(struct gl_context *ctx, const char *format, ...)
{
    if (!ctx->debug_output && !debug_enabled(DEBUG_PERF))
        return;

    char line[LINE_LIMIT];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);

    if (debug_enabled(DEBUG_PERF))
        debug_printf("ivy: %s: %s\n", gl_entry_name(ctx->entry), line);
    gl_debug_receive(ctx, IVY_MESSAGE_PERFORMANCE, line);
}

void
gl_debug_receive(void *user, enum ivy_message kind, const char *line)
{
    static const struct gl_debug_message kinds[] = {
        [IVY_MESSAGE_STATISTICS] = { GL_DEBUG_SOURCE_SHADER_COMPILER, GL_DEBUG_TYPE_OTHER,
                                     GL_DEBUG_SEVERITY_NOTIFICATION },
        [IVY_MESSAGE_PERFORMANCE] = { GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_PERFORMANCE, GL_DEBUG_SEVERITY_MEDIUM },
        [IVY_MESSAGE_ERROR] = { GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, GL_DEBUG_SEVERITY_HIGH },
    };

    gl_debug_emit(user, kinds[kind].source, kinds[kind].type, kind + 1, kinds[kind].severity, line, -1);
}

bool
gl_copy_string(struct gl_context *ctx, const char *text, const char *suffix, GLsizei room, GLsizei *length, GLchar *out)
{
    if (room < 0)
        return gl_error(ctx, GL_INVALID_VALUE, "negative buffer size");

    int whole = out && room ? snprintf(out, room, "%s%s", text, suffix) : 0;
    if (length)
        *length = CLAMP(whole, 0, MAX(room - 1, 0));
    return true;
}
