/* The state tracker as a loader sees it: contexts, and entry points by name. */
#pragma once

#include "ivy/pipe.h"

struct gl_context;
struct gl_drawable; /* a window or pbuffer: gl/framebuffer/drawable.h */

/* Bits, so that a table row can name several. */
enum gl_api {
    GL_API_COMPAT = 1 << 0,
    GL_API_CORE = 1 << 1,
    GL_API_ES = 1 << 2,
    GL_API_DESKTOP = GL_API_COMPAT | GL_API_CORE,
    GL_API_ALL = GL_API_DESKTOP | GL_API_ES,
    /* Loaders ask for it as GL_API_ES of version 1. It is a compatibility context with other functions and strings. */
    GL_API_ES1 = 1 << 7,
};

struct gl_context_desc {
    enum gl_api api;
    unsigned major, minor; /* the least that will do; the context has gl_api_version() */
    bool debug, forward_compatible, robust_access, no_error;
    bool lose_on_reset;
    bool keep_work_on_release; /* KHR_context_flush_control */
    struct gl_context *share;
    void (*notice_viewport)(struct gl_context *ctx, unsigned width, unsigned height); /* may be NULL */
    void *loader; /* the loader's own, kept in ctx->desc */
};

enum gl_create_error { GL_CREATE_NO_MEMORY, GL_CREATE_BAD_VERSION, GL_CREATE_BAD_FLAG, GL_CREATE_BAD_SHARE };

/* Ten times the version. */
unsigned gl_api_version(enum gl_api api);

struct gl_context *gl_context_create(struct ivy_screen *screen, const struct gl_context_desc *desc,
                                     enum gl_create_error *error);

/* The context must be current to no other thread. */
void gl_context_destroy(struct gl_context *ctx);

/* A NULL context releases the thread's. NULL drawables make it surfaceless. */
bool gl_make_current(struct gl_context *ctx, struct gl_drawable *draw, struct gl_drawable *read);
struct gl_context *gl_current_context(void);

/* Hands batched vertices to the driver and gives its context, for the loader's own blits and fences. */
struct ivy_context *gl_context_pipe(struct gl_context *ctx);

/* As glFlush. `fence` may be NULL. */
void gl_context_flush(struct gl_context *ctx, struct ivy_fence **fence);

/* Entry points act on the calling thread's context, whatever its API, so one table serves every context.
 * Each name in the Khronos registry has one; those that ivy lacks raise an error that names them. */
typedef void (*gl_function)(void);

extern const unsigned gl_entry_count;
extern const gl_function gl_entry_functions[];

/* Such as "glBegin". Names are in the order of strcmp. */
const char *gl_entry_name(unsigned index);

/* NULL for a name that the registry lacks. */
gl_function gl_find_entry(const char *name);

/* For slots of a loader's table that have no name here: raises GL_INVALID_OPERATION. */
intptr_t gl_unknown_entry(void);
