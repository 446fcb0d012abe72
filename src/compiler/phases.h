/* Lets a tool see where compile time goes. Unless it has set a clock for the thread, a mark costs one test. */
#pragma once

#include "util/macros.h"

struct phase_clock {
    struct {
        const char *name;
        uint64_t nanoseconds; /* of the thread's CPU time */
    } phases[48];
    unsigned count, current; /* the latter is an index plus one, or 0 between phases */
    uint64_t since;
};

extern _Thread_local struct phase_clock *phase_clock;

void phase_switch(struct phase_clock *clock, const char *name);

/* Ends the current phase and begins another, or none for NULL. The name must outlive the clock. */
static inline void
phase_begin(const char *name)
{
    if (unlikely(phase_clock))
        phase_switch(phase_clock, name);
}
