/* The context's query objects. */
#pragma once

#include "gl/object.h"

enum { GL_QUERY_SLOTS = 4 };

struct gl_query_state {
    struct gl_query *active[GL_QUERY_SLOTS];
    struct gl_query *condition; /* of conditional rendering */
    struct gl_names names;
};
