/* The context's transform feedback objects. */
#pragma once

#include "gl/object.h"

struct gl_feedback_state {
    struct gl_feedback *bound, *unnamed; /* never NULL; only `unnamed` and the names hold references */
    struct gl_names names;
};
