/* Options, results and exit statuses as IGT has them. Each subtest runs in a process of its own, with the device
 * newly opened, so it frees nothing and cannot disturb the next. */
#include <fnmatch.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "gem.h"

enum { STATUS_SUCCESS = 0, STATUS_SKIP = 77, STATUS_INVALID = 79, STATUS_FAILURE = 98, TIME_LIMIT_SECONDS = 120 };

static _Noreturn void
leave(int status)
{
    fflush(stdout);
    _exit(status);
}

void
harness_fail(const char *file, int line, const char *format, ...)
{
    va_list args;

    printf("Test assertion failure at %s:%d: ", file, line);
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    putchar('\n');
    leave(STATUS_FAILURE);
}

void
harness_skip(const char *reason)
{
    printf("Test requirement not met: %s\n", reason);
    leave(STATUS_SKIP);
}

static double
seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int
run_subtest(const struct subtest *subtest, bool allow_hangs)
{
    double start = seconds();
    int status;

    printf("Starting subtest: %s\n", subtest->name);
    fflush(stdout);

    pid_t child = fork();
    if (child == 0) {
        alarm(TIME_LIMIT_SECONDS);
        if (subtest->hangs && !allow_hangs)
            harness_skip("it hangs the GPU on purpose, and --allow-hangs was not given");
        gem_open();
        subtest->run();
        leave(STATUS_SUCCESS);
    }

    bool exited = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
    status = exited ? WEXITSTATUS(status) : STATUS_FAILURE;
    printf("Subtest %s: %s (%.3fs)\n", subtest->name,
           !exited                    ? "CRASH"
           : status == STATUS_SUCCESS ? "SUCCESS"
           : status == STATUS_SKIP    ? "SKIP"
                                      : "FAIL",
           seconds() - start);
    return status;
}

int
harness_main(int argc, char **argv, const struct subtest *subtests, size_t count)
{
    static const struct option options[] = {
        { "list-subtests", no_argument, NULL, 'l' },
        { "run-subtest", required_argument, NULL, 'r' },
        { "allow-hangs", no_argument, NULL, 'a' },
        { "help", no_argument, NULL, 'h' },
        {},
    };
    const char *pattern = "*";
    bool list = false, allow_hangs = false;

    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (option == 'h' || option == '?') {
            printf("Usage: %s [--list-subtests] [--run-subtest PATTERN] [--allow-hangs]\n", argv[0]);
            return option == 'h' ? STATUS_SUCCESS : STATUS_INVALID;
        }
        list |= option == 'l';
        allow_hangs |= option == 'a';
        pattern = option == 'r' ? optarg : pattern;
    }

    unsigned matched = 0, skipped = 0, failed = 0;
    for (const struct subtest *subtest = subtests; subtest < subtests + count; subtest++) {
        if (fnmatch(pattern, subtest->name, 0) != 0)
            continue;
        if (list)
            puts(subtest->name);

        int status = list ? STATUS_SUCCESS : run_subtest(subtest, allow_hangs);
        matched++;
        skipped += status == STATUS_SKIP;
        failed += status != STATUS_SKIP && status != STATUS_SUCCESS;
    }
    if (!matched)
        printf("Unknown subtest: %s\n", pattern);
    return !matched ? STATUS_INVALID : failed ? STATUS_FAILURE : skipped == matched ? STATUS_SKIP : STATUS_SUCCESS;
}
