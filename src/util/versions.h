/* The newest versions that ivy offers, and what the user has told it to claim instead, through Mesa's variables. */
#pragma once

#include "util/macros.h"

/* Ten times the version. The build reads these lines, and demands every function of those versions. */
#define NEWEST_GL 46
#define NEWEST_ES 32

struct versions {
    unsigned gl, es;        /* as above */
    unsigned glsl, glsl_es; /* as #version has them */
    bool always_forward_compatible, always_compatibility;
    unsigned newest_extension_year;
    const char *extension_overrides; /* words such as +GL_NAME and -GL_NAME, or "" */
};

const struct versions *versions(void);

/* Whether the user has taken an extension away. */
bool extension_withdrawn(const char *name);
