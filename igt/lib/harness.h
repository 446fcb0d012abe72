/* IGT's conventions for a test program, without libigt, which Debian does not ship headers for. */
#pragma once

#include "util/macros.h"

struct subtest {
    const char *name;
    void (*run)(void);
    bool hangs; /* the GPU, on purpose: it runs only with --allow-hangs */
};

/* Opens the device, then does what the arguments ask. Returns IGT's exit status. */
int harness_main(int argc, char **argv, const struct subtest *subtests, size_t count);

/* Both leave the running subtest. */
_Noreturn void harness_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void harness_skip(const char *reason);

#define check_that(condition, ...) ((condition) ? (void)0 : harness_fail(__FILE__, __LINE__, __VA_ARGS__))
#define check(condition) check_that(condition, "%s", #condition)
#define check_equal(actual, expected)                                                               \
    do {                                                                                            \
        long long found = (actual), wanted = (expected);                                            \
        check_that(found == wanted, "%s is %lld (%#llx), not %lld", #actual, found, found, wanted); \
    } while (0)
#define require(condition) ((condition) ? (void)0 : harness_skip(#condition))

#define SUBTESTS(...)                                                    \
    int main(int argc, char **argv)                                      \
    {                                                                    \
        static const struct subtest subtests[] = { __VA_ARGS__ };        \
        return harness_main(argc, argv, subtests, ARRAY_SIZE(subtests)); \
    }
