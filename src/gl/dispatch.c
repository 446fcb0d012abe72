/* The rare paths of the entry points, and the names of entry points and enumerants. */
#include "gl/dispatch.h"

#include <stdio.h>
#include <stdlib.h>

#include "gl/context.h"

__thread struct gl_context *gl_current __attribute__((tls_model("initial-exec")));

bool
gl_offered(struct gl_context *ctx, unsigned entry, uint32_t mask)
{
    if (!ctx)
        return false;
    ctx->entry = entry;
    if (mask & ctx->offered_api)
        return gl_error(ctx, GL_INVALID_OPERATION, "not part of this kind of context");
    return true;
}

bool
gl_admit(struct gl_context *ctx, uint32_t mask)
{
    uint32_t closed = ctx->gate & mask;

    if (closed & GL_GATE_LOST)
        return gl_error(ctx, GL_CONTEXT_LOST, "the context was lost in a GPU reset");
    if (closed & GL_GATE_INSIDE_BEGIN)
        return gl_error(ctx, GL_INVALID_OPERATION, "not allowed between glBegin and glEnd");
    if (closed & GL_GATE_VERTICES_PENDING)
        ctx->hooks->flush_vertices(ctx);
    return true;
}

intptr_t
gl_missing(unsigned entry)
{
    if (gl_offered(gl_current, entry, 0))
        gl_error(gl_current, GL_INVALID_OPERATION, "ivy does not offer this function");
    return 0;
}

intptr_t
gl_unknown_entry(void)
{
    return gl_missing(gl_entry_count);
}

const char *
gl_entry_name(unsigned index)
{
    return index < gl_entry_count ? gl_entry_strings + gl_entry_string_offsets[index] : "an unknown function";
}

static int
compare_entry(const void *name, const void *offset)
{
    return strcmp(name, gl_entry_strings + *(const uint32_t *)offset);
}

gl_function
gl_find_entry(const char *name)
{
    const uint32_t *found = bsearch(name, gl_entry_string_offsets, gl_entry_count, sizeof *found, compare_entry);
    return found ? gl_entry_functions[found - gl_entry_string_offsets] : NULL;
}

static int
compare_enum(const void *value, const void *row)
{
    GLenum wanted = *(const GLenum *)value, here = ((const struct gl_enum_row *)row)->value;
    return (wanted > here) - (wanted < here);
}

const char *
gl_enum_name(GLenum value)
{
    static __thread char number[sizeof "0xffffffff"];
    const struct gl_enum_row *row = bsearch(&value, gl_enum_rows, gl_enum_row_count, sizeof *row, compare_enum);

    if (row)
        return gl_enum_strings + row->string_offset;
    snprintf(number, sizeof number, "%#x", value);
    return number;
}

struct ivy_context *
gl_context_pipe(struct gl_context *ctx)
{
    if (ctx->gate & GL_GATE_VERTICES_PENDING && !(ctx->gate & GL_GATE_INSIDE_BEGIN))
        ctx->hooks->flush_vertices(ctx);
    gl_give_back_all(ctx);
    return ctx->pipe;
}
