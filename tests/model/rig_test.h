/* cmocka, for tests that start from a fresh rig. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include "rig.h"

#include <cmocka.h>

static inline int
set_up_rig(void **state)
{
    rig_start(1);
    return 0;
}

static inline int
tear_down_rig(void **state)
{
    rig_stop();
    return 0;
}

#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_rig, tear_down_rig)

#define run_cleanly()                          \
    do {                                       \
        assert_true(rig_run());                \
        assert_string_equal(rig.reported, ""); \
    } while (0)
