/* Geometry and checks that the legacy tests share. */
#pragma once

#include <math.h>

#include "harness.h"

enum { LEFT = 2, RIGHT = TEST_SIZE - 3, MIDDLE = TEST_SIZE / 2 };

/* Four vertices of a full-height band. */
static inline void
band(float left, float right)
{
    glVertex2f(left, -1);
    glVertex2f(right, -1);
    glVertex2f(right, 1);
    glVertex2f(left, 1);
}

#define assert_floats(actual, ...)                                       \
    do {                                                                 \
        const float expected_[] = { __VA_ARGS__ };                       \
        for (size_t i_ = 0; i_ < sizeof expected_ / sizeof(float); i_++) \
            assert_float_equal((actual)[i_], expected_[i_], 2e-3);       \
    } while (0)
