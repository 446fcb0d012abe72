/* The extensions that ivy offers. */
#pragma once

#include "gl/gl.h"

struct gl_extension {
    const char *name;
    enum gl_api apis;
};

/* Ends with a NULL name. */
extern const struct gl_extension gl_extensions[];

unsigned gl_extension_count(enum gl_api api);
