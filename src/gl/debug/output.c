/* KHR_debug's messages: filtering, the callback, the log and groups. */
#include <stdlib.h>

#include "gl/debug/debug.h"

bool
gl_debug_init(struct gl_context *ctx)
{
    ctx->debug = gl_calloc(ctx, 1, sizeof *ctx->debug);
    ctx->debug_output = ctx->desc.debug;
    ivy_context_listen(ctx->pipe, &(struct ivy_listener){ gl_debug_receive, ctx });
    return ctx->debug;
}

void
gl_debug_finish(struct gl_context *ctx)
{
    struct gl_debug *debug = ctx->debug;

    ctx->debug_output = false;
    ctx->debug = NULL;
    if (!debug)
        return;
    for (unsigned i = 0; i < debug->log_count; i++)
        free(debug->log[i].text);
    for (unsigned i = 0; i < debug->group_count; i++)
        free(debug->groups[i].message.text);
    free(debug->rules);
    free(debug);
}

/* Whether `rule` applies to every message that `other` does. */
static bool
covers(const struct gl_debug_rule *rule, const struct gl_debug_rule *other)
{
    return (rule->source == GL_DONT_CARE || rule->source == other->source) &&
           (rule->type == GL_DONT_CARE || rule->type == other->type) &&
           (rule->severity == GL_DONT_CARE || rule->severity == other->severity) &&
           (!rule->has_id || (other->has_id && rule->id == other->id));
}

static bool
is_wanted(const struct gl_debug *debug, const struct gl_debug_rule *message)
{
    for (unsigned i = debug->rule_count; i-- > 0;) {
        if (covers(&debug->rules[i], message))
            return debug->rules[i].enabled;
    }
    return message->severity != GL_DEBUG_SEVERITY_LOW;
}

void
gl_debug_emit(struct gl_context *ctx, GLenum source, GLenum type, GLuint id, GLenum severity, const char *text,
              GLsizei length)
{
    struct gl_debug *debug = ctx->debug;

    if (!ctx->debug_output || !debug || !is_wanted(debug, &(struct gl_debug_rule){ source, type, severity, id, true }))
        return;

    char line[GL_DEBUG_TEXT_LIMIT];
    length = strnlen(text, MIN((size_t)length, sizeof line - 1));
    memcpy(line, text, length);
    line[length] = 0;

    if (debug->callback) {
        debug->callback(source, type, id, severity, length, line, debug->user);
    } else if (debug->log_count < GL_DEBUG_LOG_LIMIT) {
        debug->log[debug->log_count] = (struct gl_debug_message){ source, type, severity, id, strdup(line) };
        debug->log_count += debug->log[debug->log_count].text != NULL;
    }
}

static bool
is_source(GLenum source)
{
    return source >= GL_DEBUG_SOURCE_API && source <= GL_DEBUG_SOURCE_OTHER;
}

static bool
is_type(GLenum type)
{
    return (type >= GL_DEBUG_TYPE_ERROR && type <= GL_DEBUG_TYPE_OTHER) ||
           (type >= GL_DEBUG_TYPE_MARKER && type <= GL_DEBUG_TYPE_POP_GROUP);
}

static bool
is_severity(GLenum severity)
{
    return (severity >= GL_DEBUG_SEVERITY_HIGH && severity <= GL_DEBUG_SEVERITY_LOW) ||
           severity == GL_DEBUG_SEVERITY_NOTIFICATION;
}

/* Rules of the current group that the new one hides are dropped, so repeated calls do not pile up. */
static void
add_rule(struct gl_context *ctx, struct gl_debug_rule rule)
{
    struct gl_debug *debug = ctx->debug;
    struct gl_debug_rule *rules = reallocarray(debug->rules, debug->rule_count + 1, sizeof rule);
    unsigned kept = debug->group_count ? debug->groups[debug->group_count - 1].first_rule : 0;

    if (!rules) {
        gl_out_of_memory(ctx);
        return;
    }
    for (unsigned i = kept; i < debug->rule_count; i++) {
        if (!covers(&rule, &rules[i]))
            rules[kept++] = rules[i];
    }
    rules[kept] = rule;
    debug->rules = rules;
    debug->rule_count = kept + 1;
}

void
gl_DebugMessageControl(struct gl_context *ctx, GLenum source, GLenum type, GLenum severity, GLsizei count,
                       const GLuint *ids, GLboolean enabled)
{
    if (source != GL_DONT_CARE && !is_source(source))
        gl_bad_enum(ctx, "source", source);
    else if (type != GL_DONT_CARE && !is_type(type))
        gl_bad_enum(ctx, "type", type);
    else if (severity != GL_DONT_CARE && !is_severity(severity))
        gl_bad_enum(ctx, "severity", severity);
    else if (count < 0)
        gl_error(ctx, GL_INVALID_VALUE, "negative count");
    else if (count && (source == GL_DONT_CARE || type == GL_DONT_CARE || severity != GL_DONT_CARE))
        gl_error(ctx, GL_INVALID_OPERATION, "ids need a source and a type, and no severity");
    else if (!count)
        add_rule(ctx, (struct gl_debug_rule){ source, type, severity, .enabled = enabled });
    else
        for (GLsizei i = 0; i < count; i++)
            add_rule(ctx, (struct gl_debug_rule){ source, type, severity, ids[i], true, enabled });
}

static bool
check_application_message(struct gl_context *ctx, GLenum source, const char *text, GLsizei length)
{
    if (source != GL_DEBUG_SOURCE_APPLICATION && source != GL_DEBUG_SOURCE_THIRD_PARTY)
        return gl_bad_enum(ctx, "source", source);
    if (!text || (length < 0 ? strlen(text) : (size_t)length) >= GL_DEBUG_TEXT_LIMIT)
        return gl_error(ctx, GL_INVALID_VALUE, "the text is missing or reaches GL_MAX_DEBUG_MESSAGE_LENGTH");
    return true;
}

void
gl_DebugMessageInsert(struct gl_context *ctx, GLenum source, GLenum type, GLuint id, GLenum severity, GLsizei length,
                      const GLchar *text)
{
    if (!is_type(type))
        gl_bad_enum(ctx, "type", type);
    else if (!is_severity(severity))
        gl_bad_enum(ctx, "severity", severity);
    else if (check_application_message(ctx, source, text, length))
        gl_debug_emit(ctx, source, type, id, severity, text, length);
}

void
gl_DebugMessageCallback(struct gl_context *ctx, GLDEBUGPROC callback, const void *user)
{
    ctx->debug->callback = callback;
    ctx->debug->user = user;
}

GLuint
gl_GetDebugMessageLog(struct gl_context *ctx, GLuint count, GLsizei room, GLenum *sources, GLenum *types, GLuint *ids,
                      GLenum *severities, GLsizei *lengths, GLchar *texts)
{
    struct gl_debug *debug = ctx->debug;
    GLuint taken = 0;

    if (texts && room < 0)
        return gl_error(ctx, GL_INVALID_VALUE, "negative buffer size");
    for (; taken < MIN(count, debug->log_count); taken++) {
        struct gl_debug_message *message = &debug->log[taken];
        GLsizei size = strlen(message->text) + 1;

        if (texts) {
            if (size > room)
                break;
            texts = mempcpy(texts, message->text, size);
            room -= size;
        }
        if (sources)
            sources[taken] = message->source;
        if (types)
            types[taken] = message->type;
        if (ids)
            ids[taken] = message->id;
        if (severities)
            severities[taken] = message->severity;
        if (lengths)
            lengths[taken] = size;
        free(message->text);
    }
    debug->log_count -= taken;
    memmove(debug->log, debug->log + taken, debug->log_count * sizeof *debug->log);
    return taken;
}

void
gl_PushDebugGroup(struct gl_context *ctx, GLenum source, GLuint id, GLsizei length, const GLchar *text)
{
    struct gl_debug *debug = ctx->debug;

    if (!check_application_message(ctx, source, text, length))
        return;
    if (debug->group_count == ARRAY_SIZE(debug->groups)) {
        gl_error(ctx, GL_STACK_OVERFLOW, "too many debug groups");
        return;
    }

    char *copy = strndup(text, (size_t)length);
    if (!copy) {
        gl_out_of_memory(ctx);
        return;
    }
    debug->groups[debug->group_count++] =
        (struct gl_debug_group){ { .source = source, .id = id, .text = copy }, debug->rule_count };
    gl_debug_emit(ctx, source, GL_DEBUG_TYPE_PUSH_GROUP, id, GL_DEBUG_SEVERITY_NOTIFICATION, copy, -1);
}

void
gl_PopDebugGroup(struct gl_context *ctx)
{
    struct gl_debug *debug = ctx->debug;

    if (!debug->group_count) {
        gl_error(ctx, GL_STACK_UNDERFLOW, "no debug group was pushed");
        return;
    }

    struct gl_debug_group group = debug->groups[--debug->group_count];
    debug->rule_count = group.first_rule;
    gl_debug_emit(ctx, group.message.source, GL_DEBUG_TYPE_POP_GROUP, group.message.id, GL_DEBUG_SEVERITY_NOTIFICATION,
                  group.message.text, -1);
    free(group.message.text);
}
