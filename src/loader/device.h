/* The one screen behind ivy's EGL, GLX and GBM, so that whatever one of them makes the others can use. */
#pragma once

#include "gl/context.h"

/* It lasts as long as the process. NULL on a machine with no Ivy Bridge, where every door declines. */
struct ivy_screen *device_screen(void);

/* False there too, and where the user asks by one of Mesa's variables for another GPU or for software. */
bool device_is_wanted(void);

/* Whether `fd` is a node of that GPU, and not of another in the same machine. */
bool device_owns_node(int fd);

/* `type` is DRM_NODE_PRIMARY or DRM_NODE_RENDER. NULL if there is no such node. */
const char *device_node_path(int type);

/* A context for work on a thread that has none, held by one thread at a time. NULL if memory runs out.
 * Giving it back submits the work. */
struct gl_context *device_borrow_context(void);
void device_return_context(struct gl_context *ctx);
