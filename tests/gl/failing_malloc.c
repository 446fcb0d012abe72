/* Stands in for the C library's allocators, and refuses some of the calls that come from ivy's DRI driver. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "calls.h"

static __thread unsigned failure_odds, failures;

unsigned
fail_allocations(unsigned odds)
{
    failure_odds = odds;
    return failures;
}

static bool
refuses(const void *caller)
{
    Dl_info info;
    bool refused = failure_odds && !pick(failure_odds) && dladdr(caller, &info) &&
                   (strstr(info.dli_fname, "ivy_dri.so") || strstr(info.dli_fname, "libivy-gl.so"));

    failures += refused;
    return refused;
}

/* The sanitizers allocate before they are ready to check. */
#define ALLOCATOR(result, name, parameters, arguments)                                       \
    __attribute__((visibility("default"), no_sanitize("address"))) result name parameters    \
    {                                                                                        \
        static __typeof__(name) *next;                                                       \
        if (!next)                                                                           \
            next = dlsym(RTLD_NEXT, #name);                                                  \
        return failure_odds && refuses(__builtin_return_address(0)) ? NULL : next arguments; \
    }

ALLOCATOR(void *, malloc, (size_t size), (size))
ALLOCATOR(void *, calloc, (size_t count, size_t size), (count, size))
ALLOCATOR(void *, realloc, (void *old, size_t size), (old, size))
ALLOCATOR(void *, reallocarray, (void *old, size_t count, size_t size), (old, count, size))
ALLOCATOR(char *, strdup, (const char *text), (text))
