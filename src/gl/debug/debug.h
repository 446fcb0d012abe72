/* KHR_debug's state: which messages are wanted, and where they go. */
#pragma once

#include "gl/context.h"

enum { GL_DEBUG_TEXT_LIMIT = 4096, GL_DEBUG_LOG_LIMIT = 64, GL_DEBUG_GROUP_LIMIT = 64, GL_LABEL_LIMIT = 256 };

struct gl_debug_message {
    GLenum source, type, severity;
    GLuint id;
    char *text;
};

/* One call of glDebugMessageControl. The last rule that matches a message decides. */
struct gl_debug_rule {
    GLenum source, type, severity; /* or GL_DONT_CARE */
    GLuint id;
    bool has_id, enabled;
};

struct gl_debug {
    GLDEBUGPROC callback;
    const void *user;

    struct gl_debug_rule *rules;
    unsigned rule_count;

    /* Those that were pushed; the default group is not among them. */
    struct gl_debug_group {
        struct gl_debug_message message;
        unsigned first_rule;
    } groups[GL_DEBUG_GROUP_LIMIT - 1];
    unsigned group_count;

    struct gl_debug_message log[GL_DEBUG_LOG_LIMIT];
    unsigned log_count;
};

bool gl_debug_init(struct gl_context *ctx);
void gl_debug_finish(struct gl_context *ctx);

/* A negative length means that the text ends with a NUL. */
void gl_debug_emit(struct gl_context *ctx, GLenum source, GLenum type, GLuint id, GLenum severity, const char *text,
                   GLsizei length);

/* An ivy_listener's function; `user` is the context. */
void gl_debug_receive(void *user, enum ivy_message kind, const char *line);
