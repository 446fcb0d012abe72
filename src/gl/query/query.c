/* Query objects and conditional rendering. */
#include "gl/query/query.h"

enum { TIMESTAMP_BITS = 36 };

/* Targets of one type exclude each other. A single bit makes the result a boolean. */
static const struct query_target {
    GLenum target;
    enum gl_api apis;
    enum ivy_query_type type;
    unsigned bits;
    bool by_stream;
} targets[] = {
    { GL_SAMPLES_PASSED, GL_API_DESKTOP, IVY_QUERY_SAMPLES_PASSED, 64 },
    { GL_ANY_SAMPLES_PASSED, GL_API_ALL, IVY_QUERY_SAMPLES_PASSED, 1 },
    { GL_ANY_SAMPLES_PASSED_CONSERVATIVE, GL_API_ALL, IVY_QUERY_SAMPLES_PASSED, 1 },
    { GL_PRIMITIVES_GENERATED, GL_API_ALL, IVY_QUERY_PRIMITIVES_GENERATED, 64, true },
    { GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_API_ALL, IVY_QUERY_PRIMITIVES_WRITTEN, 64, true },
    { GL_TIME_ELAPSED, GL_API_ALL, IVY_QUERY_TIME_ELAPSED, TIMESTAMP_BITS },
    { GL_TIMESTAMP, GL_API_ALL, IVY_QUERY_TIMESTAMP, TIMESTAMP_BITS },
    { GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW, GL_API_DESKTOP, IVY_QUERY_STREAM_OVERFLOW, 1, true },
    { GL_TRANSFORM_FEEDBACK_OVERFLOW, GL_API_DESKTOP, IVY_QUERY_ANY_STREAM_OVERFLOW, 1 },
    { GL_VERTICES_SUBMITTED, GL_API_DESKTOP, IVY_QUERY_VERTICES_SUBMITTED, 64 },
    { GL_PRIMITIVES_SUBMITTED, GL_API_DESKTOP, IVY_QUERY_PRIMITIVES_SUBMITTED, 64 },
    { GL_VERTEX_SHADER_INVOCATIONS, GL_API_DESKTOP, IVY_QUERY_VERTEX_INVOCATIONS, 64 },
    { GL_TESS_CONTROL_SHADER_PATCHES, GL_API_DESKTOP, IVY_QUERY_TESS_CONTROL_PATCHES, 64 },
    { GL_TESS_EVALUATION_SHADER_INVOCATIONS, GL_API_DESKTOP, IVY_QUERY_TESS_EVALUATION_INVOCATIONS, 64 },
    { GL_GEOMETRY_SHADER_INVOCATIONS, GL_API_DESKTOP, IVY_QUERY_GEOMETRY_INVOCATIONS, 64 },
    { GL_GEOMETRY_SHADER_PRIMITIVES_EMITTED, GL_API_DESKTOP, IVY_QUERY_GEOMETRY_PRIMITIVES, 64 },
    { GL_CLIPPING_INPUT_PRIMITIVES, GL_API_DESKTOP, IVY_QUERY_CLIPPER_INPUTS, 64 },
    { GL_CLIPPING_OUTPUT_PRIMITIVES, GL_API_DESKTOP, IVY_QUERY_CLIPPER_OUTPUTS, 64 },
    { GL_FRAGMENT_SHADER_INVOCATIONS, GL_API_DESKTOP, IVY_QUERY_FRAGMENT_INVOCATIONS, 64 },
    { GL_COMPUTE_SHADER_INVOCATIONS, GL_API_DESKTOP, IVY_QUERY_COMPUTE_INVOCATIONS, 64 },
};

/* NULL after raising an error. */
static const struct query_target *
find_target(struct gl_context *ctx, GLenum target, GLuint stream, bool timestamp_too)
{
    for (const struct query_target *row = targets; row < targets + ARRAY_SIZE(targets); row++) {
        if (row->target != target || !(row->apis & ctx->api) || (target == GL_TIMESTAMP && !timestamp_too))
            continue;
        if (stream < (row->by_stream ? GL_QUERY_STREAMS : 1))
            return row;
        gl_error(ctx, GL_INVALID_VALUE, "the target has no index %u", stream);
        return NULL;
    }
    gl_bad_enum(ctx, "target", target);
    return NULL;
}

static const struct query_target *
target_of(struct gl_context *ctx, const struct gl_query *query)
{
    return find_target(ctx, query->target, 0, true);
}

static void
destroy_query(struct gl_context *ctx, struct gl_object *object)
{
    ivy_release(((struct gl_query *)object)->query);
}

static void
end_if_active(struct gl_context *ctx, void *object)
{
    struct gl_query *query = object;

    if (!query || !query->active)
        return;
    ivy_query_end(ctx->pipe, query->query);
    query->active = false;
    ctx->query.active[target_of(ctx, query)->type][query->stream] = NULL;
}

void
gl_queries_finish(struct gl_context *ctx)
{
    gl_reference(ctx, &ctx->query.condition, NULL);
    gl_names_finish(ctx, &ctx->query.names);
}

void
gl_GenQueries(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_generate_names(ctx, &ctx->query.names, count, names);
}

void
gl_DeleteQueries(struct gl_context *ctx, GLsizei count, const GLuint *names)
{
    gl_delete_names(ctx, &ctx->query.names, count, names, end_if_active);
}

GLboolean
gl_IsQuery(struct gl_context *ctx, GLuint name)
{
    return gl_lookup(&ctx->query.names, name) != NULL;
}

static struct gl_query *
create_query(struct gl_context *ctx, const struct query_target *target, GLuint name)
{
    struct gl_query *query = gl_object_create(ctx, sizeof *query, name, destroy_query);

    if (query)
        query->target = target->target;
    return gl_insert(ctx, &ctx->query.names, query);
}

void
gl_CreateQueries(struct gl_context *ctx, GLenum target, GLsizei count, GLuint *names)
{
    const struct query_target *row = find_target(ctx, target, 0, true);

    if (!row || !gl_generate_names(ctx, &ctx->query.names, count, names))
        return;
    for (GLsizei i = 0; i < count; i++)
        create_query(ctx, row, names[i]);
}

/* The query, ready to run, or NULL after raising an error. */
static struct gl_query *
prepare_query(struct gl_context *ctx, const struct query_target *target, GLuint stream, GLuint name)
{
    struct gl_query *query = gl_lookup(&ctx->query.names, name);
    bool any_name_will_do = ctx->api == GL_API_COMPAT && target->target != GL_TIMESTAMP;

    if (!name || (!any_name_will_do && !gl_name_in_use(&ctx->query.names, name))) {
        gl_error(ctx, GL_INVALID_OPERATION, "%u did not come from glGenQueries", name);
        return NULL;
    }
    if (!query && !(query = create_query(ctx, target, name)))
        return NULL;
    if (query->active || query == ctx->query.condition || query->target != target->target) {
        gl_error(ctx, GL_INVALID_OPERATION, "query %u is in use, or of another target", name);
        return NULL;
    }
    if (!query->query || query->stream != stream) {
        ivy_release(query->query);
        query->query = ivy_query_create_for_stream(ctx->pipe, target->type, stream);
        query->stream = stream;
    }
    return query->query || gl_out_of_memory(ctx) ? query : NULL;
}

void
gl_BeginQueryIndexed(struct gl_context *ctx, GLenum target, GLuint stream, GLuint name)
{
    const struct query_target *row = find_target(ctx, target, stream, false);

    if (!row)
        return;
    if (ctx->query.active[row->type][stream]) {
        gl_error(ctx, GL_INVALID_OPERATION, "a query of this kind is already active");
        return;
    }

    struct gl_query *query = prepare_query(ctx, row, stream, name);
    if (query) {
        query->active = true;
        ctx->query.active[row->type][stream] = query;
        ivy_query_begin(ctx->pipe, query->query);
    }
}

void
gl_BeginQuery(struct gl_context *ctx, GLenum target, GLuint name)
{
    gl_BeginQueryIndexed(ctx, target, 0, name);
}

static struct gl_query *
active_query(const struct gl_context *ctx, const struct query_target *row, GLuint stream)
{
    struct gl_query *query = ctx->query.active[row->type][stream];

    return query && query->target == row->target ? query : NULL;
}

void
gl_EndQueryIndexed(struct gl_context *ctx, GLenum target, GLuint stream)
{
    const struct query_target *row = find_target(ctx, target, stream, false);

    if (row && active_query(ctx, row, stream))
        end_if_active(ctx, active_query(ctx, row, stream));
    else if (row)
        gl_error(ctx, GL_INVALID_OPERATION, "no query of this target is active");
}

void
gl_EndQuery(struct gl_context *ctx, GLenum target)
{
    gl_EndQueryIndexed(ctx, target, 0);
}

void
gl_QueryCounter(struct gl_context *ctx, GLuint name, GLenum target)
{
    if (target != GL_TIMESTAMP) {
        gl_bad_enum(ctx, "target", target);
        return;
    }

    struct gl_query *query = prepare_query(ctx, find_target(ctx, target, 0, true), 0, name);
    if (query)
        ivy_query_end(ctx->pipe, query->query);
}

void
gl_GetQueryIndexediv(struct gl_context *ctx, GLenum target, GLuint stream, GLenum pname, GLint *out)
{
    const struct query_target *row = find_target(ctx, target, stream, true);

    if (!row)
        return;
    if (pname == GL_CURRENT_QUERY)
        *out = gl_name_of(active_query(ctx, row, stream));
    else if (pname == GL_QUERY_COUNTER_BITS)
        *out = row->bits;
    else
        gl_bad_enum(ctx, "pname", pname);
}

void
gl_GetQueryiv(struct gl_context *ctx, GLenum target, GLenum pname, GLint *out)
{
    gl_GetQueryIndexediv(ctx, target, 0, pname, out);
}

bool
gl_query_result(struct gl_context *ctx, struct gl_query *query, bool wait, uint64_t *result)
{
    *result = 0;
    if (query->query && !ivy_query_result(ctx->pipe, query->query, wait, result))
        return false;
    if (target_of(ctx, query)->bits == 1)
        *result = *result != 0;
    return true;
}

/* --- Conditional rendering --- */

static bool
can_be_condition(struct gl_context *ctx, const struct gl_query *query)
{
    enum ivy_query_type type = target_of(ctx, query)->type;

    return !query->active && query->query &&
           (type == IVY_QUERY_SAMPLES_PASSED || type == IVY_QUERY_STREAM_OVERFLOW ||
            type == IVY_QUERY_ANY_STREAM_OVERFLOW);
}

void
gl_apply_condition(struct gl_context *ctx, bool applies)
{
    struct ivy_query *query = applies && ctx->query.condition ? ctx->query.condition->query : NULL;

    (ctx->query.condition_inverted ? ivy_render_condition_inverted : ivy_render_condition)(ctx->pipe, query);
}

void
gl_BeginConditionalRender(struct gl_context *ctx, GLuint name, GLenum mode)
{
    struct gl_query *query = gl_lookup(&ctx->query.names, name);
    GLenum last_mode = ctx->api & GL_API_DESKTOP ? GL_QUERY_BY_REGION_NO_WAIT_INVERTED : GL_QUERY_BY_REGION_NO_WAIT;

    if (ctx->query.condition) {
        gl_error(ctx, GL_INVALID_OPERATION, "conditional rendering is already active");
    } else if (!query) {
        gl_error(ctx, GL_INVALID_VALUE, "%u names no query", name);
    } else if (mode < GL_QUERY_WAIT || mode > last_mode) {
        gl_bad_enum(ctx, "mode", mode);
    } else if (!can_be_condition(ctx, query)) {
        gl_error(ctx, GL_INVALID_OPERATION, "query %u is active, never ran, or is of the wrong target", name);
    } else {
        ctx->query.condition = gl_retain(query);
        ctx->query.condition_inverted = mode >= GL_QUERY_WAIT_INVERTED;
        gl_apply_condition(ctx, true);
    }
}

void
gl_EndConditionalRender(struct gl_context *ctx)
{
    if (!ctx->query.condition) {
        gl_error(ctx, GL_INVALID_OPERATION, "conditional rendering is not active");
        return;
    }
    gl_apply_condition(ctx, false);
    gl_reference(ctx, &ctx->query.condition, NULL);
}

bool
gl_condition_holds(struct gl_context *ctx)
{
    uint64_t result;

    return !ctx->query.condition || !gl_query_result(ctx, ctx->query.condition, true, &result) ||
           (result != 0) != ctx->query.condition_inverted;
}
