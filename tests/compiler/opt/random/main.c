/* Runs generated programs in several ways, and shrinks any on which the pictures differ.
 *
 * Each way is a process of this same program, which serves pictures over a socket pair. So each has its own
 * environment and driver, and a crash or a hang is one more kind of difference.
 */
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "scene.h"

enum { SECONDS_FOR_A_PICTURE = 120 };
enum outcome { CRASHED, REFUSED, DRAWN };

struct answer {
    uint32_t outcome;
    struct picture picture;
};

/* The first that is chosen is the reference. */
static struct way {
    const char *name;
    enum { INTERPRETER, MODEL, SYSTEM_GL, CROCUS } renderer;
    const char *environment[4];
    uint32_t order; /* in which the interpreter runs invocations; the model shuffles its threads by itself */
    bool chosen;
    unsigned outvoted;
    pid_t process;
    int socket;
    struct answer answer;
} ways[] = {
    { "unoptimized", INTERPRETER, { "IVY_DEBUG=noopt" } },
    { "optimized", INTERPRETER, .order = 0x2545f491 },
    { "branchy", INTERPRETER, { "IVY_SKIP_PASSES=if-convert,unroll,arrays" }, .order = 0x9e3779b7 },
    { "simd16", MODEL, { "IVY_DEBUG=no8" } },
    { "simd8", MODEL, { "IVY_DEBUG=no16", "IVY_SKIP_PASSES=if-convert,unroll" } },
    { "spill", MODEL, { "IVY_DEBUG=spill" } },
    { "gt1", MODEL, { "IVY_MODEL=gt=1" } },
    { "llvmpipe",
      SYSTEM_GL,
      { "LIBGL_ALWAYS_SOFTWARE=1", "GALLIVM_PERF=nopt", "LP_NUM_THREADS=0", "LP_NATIVE_VECTOR_WIDTH=128" } },
    { "crocus", CROCUS },
};

static struct {
    const char *self, *ivy_run, *folder;
    uint64_t first, count;
    bool shrinking, uses_memory;
} options = { .ivy_run = "ivy-run", .folder = ".", .count = 100 };

static unsigned undecided;

static bool
receive(int socket, void *data, size_t size)
{
    return recv(socket, data, size, MSG_WAITALL) == (ssize_t)size;
}

static int
serve(bool interpret)
{
    struct job job;
    uint32_t order;
    size_t length;

    while (receive(STDIN_FILENO, &order, sizeof order) && receive(STDIN_FILENO, &job.inputs, sizeof job.inputs) &&
           receive(STDIN_FILENO, &length, sizeof length)) {
        struct answer answer = { 0 };

        job.program = calloc(length + 1, 1);
        receive(STDIN_FILENO, job.program, length);
        alarm(SECONDS_FOR_A_PICTURE);
        bool drawn =
            interpret ? render_with_interpreter(&job, order, &answer.picture) : render_with_gl(&job, &answer.picture);
        answer.outcome = drawn ? DRAWN : REFUSED;
        alarm(0);
        free(job.program);
        send(STDIN_FILENO, &answer, sizeof answer, MSG_NOSIGNAL);
    }
    return 0;
}

static void
start(struct way *way)
{
    int pair[2];

    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) || (way->process = fork()) < 0) {
        perror("cannot start a renderer");
        exit(2);
    }
    way->socket = pair[0];
    if (way->process) {
        close(pair[1]);
        return;
    }
    dup2(pair[1], STDIN_FILENO);
    if (options.shrinking)
        close(STDERR_FILENO);
    setenv("IVY_CACHE", "0", true);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
    for (unsigned i = 0; i < ARRAY_SIZE(way->environment) && way->environment[i]; i++)
        putenv((char *)way->environment[i]);
    if (way->renderer == MODEL)
        execlp(options.ivy_run, options.ivy_run, "--device", "model", "--strict", options.self, "--serve-gl", NULL);
    else if (way->renderer == CROCUS)
        execlp(options.ivy_run, options.ivy_run, "--device", "model", "--driver", "crocus", options.self, "--serve-gl",
               NULL);
    else
        execlp(options.self, options.self, way->renderer == INTERPRETER ? "--serve-ir" : "--serve-gl", NULL);
    perror(way->name);
    _exit(2);
}

static void
stop(struct way *way)
{
    if (way->process) {
        close(way->socket);
        waitpid(way->process, NULL, 0);
    }
    way->process = 0;
}

static void
ask(struct way *way, const struct job *job)
{
    size_t length = strlen(job->program);

    if (!way->process)
        start(way);
    send(way->socket, &way->order, sizeof way->order, MSG_NOSIGNAL);
    send(way->socket, &job->inputs, sizeof job->inputs, MSG_NOSIGNAL);
    send(way->socket, &length, sizeof length, MSG_NOSIGNAL);
    send(way->socket, job->program, length, MSG_NOSIGNAL);
}

static void
await_answer(struct way *way)
{
    if (receive(way->socket, &way->answer, sizeof way->answer))
        return;
    way->answer = (struct answer){ CRASHED };
    stop(way);
}

struct failure {
    struct job job;
    struct way *reference, *suspect;
    enum outcome outcome;
};

static bool
fails_alike(const char *marked, void *data)
{
    struct failure *f = data;

    free(f->job.program);
    f->job.program = without_marks(marked);
    ask(f->reference, &f->job);
    await_answer(f->reference);
    if (f->suspect == f->reference)
        return f->reference->answer.outcome == f->outcome;
    if (f->reference->answer.outcome != DRAWN)
        return false;
    ask(f->suspect, &f->job);
    await_answer(f->suspect);
    return f->suspect->answer.outcome == f->outcome &&
           memcmp(&f->suspect->answer, &f->reference->answer, sizeof(struct answer)) != 0;
}

static void
report(uint64_t seed, struct failure *f, struct text *marked)
{
    static const char *const complaints[] = { "crashes or hangs", "refuses the program", "draws another picture" };
    struct text test = { 0 }, path = { 0 };

    options.shrinking = true;
    if (f->suspect != f->reference || f->outcome == CRASHED)
        shrink(marked, fails_alike, f);
    fails_alike(marked->data, f);
    options.shrinking = false;
    stop(f->suspect);
    write_shader_test(&f->job, &f->reference->answer.picture, &test);
    text_printf(&path, "%s/random-%" PRIu64 ".shader_test", options.folder, seed);
    printf("seed %" PRIu64 ": %s %s: %s\n", seed, f->suspect->name, complaints[f->outcome], path.data);

    FILE *file = fopen(path.data, "w");

    if (!file || fputs(test.data, file) < 0 || fclose(file))
        perror(path.data);
    text_free(&test);
    text_free(&path);
}

/* llvmpipe 22.3 miscompiles some loops, so where it differs, crocus decides. Both take min(max(x, 0.0), c) for
 * a saturate even if c is negative, and both prune too much from a tree with two equal halves, so crocus gets a max
 * that it cannot see through. */
static bool
is_outvoted(const struct way *suspect, const struct failure *f)
{
    static const char first_line[] = "uniform ivec4 ui;";
    struct way *crocus = &ways[ARRAY_SIZE(ways) - 1];
    struct text program = { 0 };
    const char *rest = f->job.program;

    if (suspect->renderer != SYSTEM_GL)
        return false;
    for (const char *found; (found = strstr(rest, first_line)); rest = found + strlen(first_line)) {
        text_append(&program, rest, found - rest);
        text_printf(&program,
                    "#define max(a, b) (ui.x == 123456789 ? (a) : max(a, b))\n"
                    "#define clamp(x, a, b) min(max(x, a), b)\n"
                    "#define max3(a, b, c) max(max(a, b), c)\n%s",
                    first_line);
    }
    text_puts(&program, rest);
    ask(crocus, &(struct job){ f->job.inputs, program.data });
    await_answer(crocus);
    text_free(&program);
    if (!memcmp(&crocus->answer, &f->reference->answer, sizeof crocus->answer))
        return true;
    if (f->reference->answer.outcome != DRAWN || crocus->answer.outcome != DRAWN ||
        !memcmp(&crocus->answer, &suspect->answer, sizeof crocus->answer))
        return false;
    /* Three different pictures convict nobody. */
    undecided += !options.shrinking;
    return true;
}

static void
judge(struct way *way, struct failure *f)
{
    f->reference = f->reference ? f->reference : way;
    if (f->suspect ||
        (way->answer.outcome == DRAWN && !memcmp(&way->answer, &f->reference->answer, sizeof way->answer)))
        return;
    if (is_outvoted(way, f)) {
        way->outvoted++;
        return;
    }
    f->suspect = way;
    f->outcome = way->answer.outcome;
}

static bool
check(uint64_t seed)
{
    struct text marked = { 0 };
    struct failure f = { 0 };

    generate_program(seed, options.uses_memory, &marked, &f.job.inputs);
    f.job.program = without_marks(marked.data);
    for (struct way *way = ways; way < ways + ARRAY_SIZE(ways); way++) {
        if (way->chosen)
            ask(way, &f.job);
    }
    for (struct way *way = ways; way < ways + ARRAY_SIZE(ways); way++) {
        if (way->chosen)
            await_answer(way);
    }
    for (struct way *way = ways; way < ways + ARRAY_SIZE(ways); way++) {
        if (way->chosen)
            judge(way, &f);
    }
    if (f.suspect)
        report(seed, &f, &marked);
    free(f.job.program);
    text_free(&marked);
    return !f.suspect;
}

static int
usage(void)
{
    fprintf(
        stderr,
        "usage: %s [--memory] [--first SEED] [--count N] [--most-failures N] [--folder DIR] [--ivy-run PATH] WAY...\n"
        "Compares each way's pictures with the first's, in this order:",
        options.self);
    for (size_t i = 0; i < ARRAY_SIZE(ways); i++)
        fprintf(stderr, " %s", ways[i].name);
    fputs("\n", stderr);
    return 2;
}

static bool
choose(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
        if (!strcmp(ways[i].name, name))
            return ways[i].chosen = true;
    }
    return false;
}

int
main(int argc, char **argv)
{
    static const struct option known[] = {
        { "first", required_argument, NULL, 'f' },
        { "count", required_argument, NULL, 'c' },
        { "folder", required_argument, NULL, 'd' },
        { "ivy-run", required_argument, NULL, 'r' },
        { "memory", no_argument, NULL, 's' },
        { "serve-ir", no_argument, NULL, 'i' },
        { "serve-gl", no_argument, NULL, 'g' },
        { "most-failures", required_argument, NULL, 'm' },
        { NULL },
    };
    uint64_t done = 0, failures = 0, most_failures = 3;

    options.self = argv[0];
    for (int option; (option = getopt_long(argc, argv, "", known, NULL)) != -1;) {
        switch (option) {
        case 'f': options.first = strtoull(optarg, NULL, 10); break;
        case 'c': options.count = strtoull(optarg, NULL, 10); break;
        case 'm': most_failures = strtoull(optarg, NULL, 10); break;
        case 's': options.uses_memory = true; break;
        case 'd': options.folder = optarg; break;
        case 'r': options.ivy_run = optarg; break;
        case 'i':
        case 'g': return serve(option == 'i');
        default: return usage();
        }
    }
    for (int i = optind; i < argc; i++) {
        if (!choose(argv[i]))
            return usage();
    }
    if (argc - optind < 2)
        return usage();
    setlinebuf(stdout);
    while (done < options.count && failures < most_failures) {
        failures += !check(options.first + done++);
        if (done % 1000 == 0 && done < options.count)
            printf("%" PRIu64 " programs so far, %" PRIu64 " failed\n", done, failures);
    }
    for (size_t i = 0; i < ARRAY_SIZE(ways); i++) {
        stop(&ways[i]);
        if (ways[i].outvoted)
            printf("crocus outvoted %s %u times\n", ways[i].name, ways[i].outvoted);
    }
    if (undecided)
        printf("%u of those times it agreed with neither\n", undecided);
    printf("%" PRIu64 " programs, %" PRIu64 " failed\n", done, failures);
    return failures > 0;
}
