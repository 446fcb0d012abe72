/* The extensions that ivy offers. */
#pragma once

#include "gl/gl.h"

struct gl_extension {
    const char *name;
    enum gl_api apis;
    unsigned year;
    unsigned first_es; /* the oldest version of ES that lists it, such as 31 */
};

extern const struct gl_extension gl_extensions[];
extern const unsigned gl_extension_rows;

/* strings.c: how many a context lists, once the user's overrides are applied. */
unsigned gl_extension_count(enum gl_api api);

enum { GL_SPIRV_EXTENSION_COUNT = 5, GL_LANGUAGE_VERSION_COUNT = 18 };
