/* The types that GLSL has names for. */
#pragma once

#include "compiler/link/types.h"

struct named_type {
    const char *name;
    const struct type *type;
    uint8_t feature, reserved;
};

extern const struct named_type named_types[];
extern const unsigned named_type_count;
