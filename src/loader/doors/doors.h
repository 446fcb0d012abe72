/* The three libraries that the system loads are each one function, which calls one of these in libivy-gl.so. So a
 * process that comes in by several doors has one driver, one screen and one current context. */
#pragma once

#include "util/macros.h"

/* libglvnd's handshakes. They are false on a machine without Ivy Bridge. */
EXPORT bool ivy_egl_door(uint32_t version, const void *exports, void *vendor, void *imports);
EXPORT bool ivy_glx_door(uint32_t version, const void *exports, void *vendor, void *imports);

/* A struct gbm_backend. */
EXPORT const void *ivy_gbm_door(void);
