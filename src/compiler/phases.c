/* Charges time to the phases of compilation. */
#include "compiler/phases.h"

#include <time.h>

_Thread_local struct phase_clock *phase_clock;

static uint64_t
now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * UINT64_C(1000000000) + time.tv_nsec;
}

void
phase_switch(struct phase_clock *clock, const char *name)
{
    uint64_t time = now();
    unsigned index = 0;

    if (clock->current)
        clock->phases[clock->current - 1].nanoseconds += time - clock->since;
    clock->since = time;
    clock->current = 0;
    while (name && index < clock->count && strcmp(clock->phases[index].name, name))
        index++;
    if (!name || index == ARRAY_SIZE(clock->phases))
        return;
    clock->phases[index].name = name;
    clock->count = MAX(clock->count, index + 1);
    clock->current = index + 1;
}
