/* Query objects and conditional rendering. */
#include "gl/query/query.h"

enum { TIMESTAMP_BITS = 36 };

/* The first GL_QUERY_SLOTS query types are also the slots of ctx->query.active. */
static const struct query_target {
    GLenum target;
    enum gl_api apis;
    enum ivy_query_type type;
    unsigned bits;
} targets[] = {
    { GL_SAMPLES_PASSED, GL_API_DESKTOP, IVY_QUERY_SAMPLES_PASSED, 64 },
    { GL_ANY_SAMPLES_PASSED, GL_API_ALL, IVY_QUERY_SAMPLES_PASSED, 1 },
    { GL_ANY_SAMPLES_PASSED_CONSERVATIVE, GL_API_ALL, IVY_QUERY_SAMPLES_PASSED, 1 },
    { GL_PRIMITIVES_GENERATED, GL_API_DESKTOP, IVY_QUERY_PRIMITIVES_GENERATED, 64 },
    { GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_API_ALL, IVY_QUERY_PRIMITIVES_WRITTEN, 64 },
    { GL_TIME_ELAPSED, GL_API_ALL, IVY_QUERY_TIME_ELAPSED, TIMESTAMP_BITS },
    { GL_TIMESTAMP, GL_API_ALL, IVY_QUERY_TIMESTAMP, TIMESTAMP_BITS },
};

static const struct query_target *
find_target(struct gl_context *ctx, GLenum target, bool timestamp_too)
{
    for (unsigned i = 0; i < ARRAY_SIZE(targets); i++) {
        if (targets[i].target == target && targets[i].apis & ctx->api && (timestamp_too || target != GL_TIMESTAMP))
            return &targets[i];
    }
    gl_bad_enum(ctx, "target", target);
    return NULL;
}

static void
destroy_query(struct gl_context *ctx, struct gl_object *object)
{
    ivy_release(((struct gl_query *)object)->query);
}

static void
end_query(struct gl_context *ctx, struct gl_query **slot)
{
    ivy_query_end(ctx->pipe, (*slot)->query);
    (*slot)->active = false;
    *slot = NULL;
}

void
gl_queries_finish(struct gl_context *ctx)
{
    for (unsigned i = 0; i < GL_QUERY_SLOTS; i++) {
        if (ctx->query.active[i])
            end_query(ctx, &ctx->query.active[i]);
    }
    gl_reference(ctx, &ctx->query.condition, NULL);
    gl_names_finish(ctx, &ctx->query.names);
}

void
gl_GenQueries(struct gl_context *ctx, GLsizei count, GLuint *names)
{
    gl_generate_names(ctx, &ctx->query.names, count, names);
}

static void
end_if_active(struct gl_context *ctx, void *query)
{
    for (unsigned i = 0; i < GL_QUERY_SLOTS; i++) {
        if (ctx->query.active[i] == query)
            end_query(ctx, &ctx->query.active[i]);
    }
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

    if (!query)
        return NULL;
    query->target = target->target;
    query->query = ivy_query_create(ctx->pipe, target->type);
    if (query->query)
        return gl_insert(ctx, &ctx->query.names, query);
    gl_release(ctx, query);
    gl_out_of_memory(ctx);
    return NULL;
}

/* The query, with its old result forgotten, or NULL after raising an error. */
static struct gl_query *
restart_query(struct gl_context *ctx, const struct query_target *target, GLuint name)
{
    struct gl_query *query = gl_lookup(&ctx->query.names, name);
    bool any_name_will_do = ctx->api == GL_API_COMPAT && target->target != GL_TIMESTAMP;

    if (!name || (!any_name_will_do && !gl_name_in_use(&ctx->query.names, name))) {
        gl_error(ctx, GL_INVALID_OPERATION, "%u did not come from glGenQueries", name);
        return NULL;
    }
    if (!query)
        return create_query(ctx, target, name);
    if (query->active || query == ctx->query.condition || query->target != target->target) {
        gl_error(ctx, GL_INVALID_OPERATION, "query %u is in use, or of another target", name);
        return NULL;
    }
    query->ready = false;
    return query;
}

void
gl_BeginQuery(struct gl_context *ctx, GLenum target, GLuint name)
{
    const struct query_target *row = find_target(ctx, target, false);

    if (!row)
        return;
    if (ctx->query.active[row->type]) {
        gl_error(ctx, GL_INVALID_OPERATION, "a query of this kind is already active");
        return;
    }

    struct gl_query *query = restart_query(ctx, row, name);
    if (query) {
        query->active = true;
        ctx->query.active[row->type] = query;
        ivy_query_begin(ctx->pipe, query->query);
    }
}

static struct gl_query *
active_query(const struct gl_context *ctx, const struct query_target *row)
{
    struct gl_query *query = (unsigned)row->type < GL_QUERY_SLOTS ? ctx->query.active[row->type] : NULL;
    return query && query->target == row->target ? query : NULL;
}

void
gl_EndQuery(struct gl_context *ctx, GLenum target)
{
    const struct query_target *row = find_target(ctx, target, false);

    if (row && active_query(ctx, row))
        end_query(ctx, &ctx->query.active[row->type]);
    else if (row)
        gl_error(ctx, GL_INVALID_OPERATION, "no query of this target is active");
}

void
gl_QueryCounter(struct gl_context *ctx, GLuint name, GLenum target)
{
    if (target != GL_TIMESTAMP) {
        gl_bad_enum(ctx, "target", target);
        return;
    }

    struct gl_query *query = restart_query(ctx, find_target(ctx, target, true), name);
    if (query)
        ivy_query_end(ctx->pipe, query->query);
}

void
gl_GetQueryiv(struct gl_context *ctx, GLenum target, GLenum pname, GLint *out)
{
    const struct query_target *row = find_target(ctx, target, true);

    if (!row)
        return;
    if (pname == GL_CURRENT_QUERY)
        *out = gl_name_of(active_query(ctx, row));
    else if (pname == GL_QUERY_COUNTER_BITS)
        *out = row->bits;
    else
        gl_bad_enum(ctx, "pname", pname);
}

static bool
fetch_result(struct gl_context *ctx, struct gl_query *query, bool wait)
{
    if (!query->ready)
        query->ready = ivy_query_result(ctx->pipe, query->query, wait, &query->result);
    return query->ready;
}

static bool
get_query(struct gl_context *ctx, GLuint name, GLenum pname, uint64_t *value)
{
    struct gl_query *query = gl_lookup(&ctx->query.names, name);

    if (!query || query->active)
        return gl_error(ctx, GL_INVALID_OPERATION, "%u names no query, or an active one", name);
    if (pname == GL_QUERY_RESULT_AVAILABLE) {
        *value = ctx->gate & GL_GATE_LOST || fetch_result(ctx, query, false);
        return true;
    }
    if (pname != GL_QUERY_RESULT)
        return gl_bad_enum(ctx, "pname", pname);
    fetch_result(ctx, query, true);
    *value = find_target(ctx, query->target, true)->bits == 1 ? query->result != 0 : query->result;
    return true;
}

void
gl_GetQueryObjectiv(struct gl_context *ctx, GLuint name, GLenum pname, GLint *out)
{
    uint64_t value = 0;

    if (get_query(ctx, name, pname, &value))
        *out = MIN(value, INT32_MAX);
}

void
gl_GetQueryObjectuiv(struct gl_context *ctx, GLuint name, GLenum pname, GLuint *out)
{
    uint64_t value = 0;

    if (get_query(ctx, name, pname, &value))
        *out = MIN(value, UINT32_MAX);
}

void
gl_GetQueryObjecti64v(struct gl_context *ctx, GLuint name, GLenum pname, GLint64 *out)
{
    uint64_t value = 0;

    if (get_query(ctx, name, pname, &value))
        *out = MIN(value, INT64_MAX);
}

void
gl_GetQueryObjectui64v(struct gl_context *ctx, GLuint name, GLenum pname, GLuint64 *out)
{
    get_query(ctx, name, pname, out);
}

void
gl_BeginConditionalRender(struct gl_context *ctx, GLuint name, GLenum mode)
{
    struct gl_query *query = gl_lookup(&ctx->query.names, name);

    if (ctx->query.condition) {
        gl_error(ctx, GL_INVALID_OPERATION, "conditional rendering is already active");
    } else if (!query) {
        gl_error(ctx, GL_INVALID_VALUE, "%u names no query", name);
    } else if (mode < GL_QUERY_WAIT || mode > GL_QUERY_BY_REGION_NO_WAIT) {
        gl_bad_enum(ctx, "mode", mode);
    } else if (query->active || find_target(ctx, query->target, true)->type != IVY_QUERY_SAMPLES_PASSED) {
        gl_error(ctx, GL_INVALID_OPERATION, "query %u is active, or counts no samples", name);
    } else {
        ctx->query.condition = gl_retain(query);
        ivy_render_condition(ctx->pipe, query->query);
    }
}

void
gl_EndConditionalRender(struct gl_context *ctx)
{
    if (!ctx->query.condition) {
        gl_error(ctx, GL_INVALID_OPERATION, "conditional rendering is not active");
        return;
    }
    ivy_render_condition(ctx->pipe, NULL);
    gl_reference(ctx, &ctx->query.condition, NULL);
}

bool
gl_condition_holds(struct gl_context *ctx)
{
    return !ctx->query.condition || !fetch_result(ctx, ctx->query.condition, true) || ctx->query.condition->result;
}
