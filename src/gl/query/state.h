/* The context's query objects. */
#pragma once

#include "gl/object.h"
#include "ivy/pipe.h"

enum { GL_QUERY_TYPES = IVY_QUERY_COMPUTE_INVOCATIONS + 1, GL_QUERY_STREAMS = 4 };

struct gl_query_state {
    struct gl_query *active[GL_QUERY_TYPES][GL_QUERY_STREAMS];
    struct gl_query *condition; /* of conditional rendering */
    bool condition_inverted;
    struct gl_names names;
};
