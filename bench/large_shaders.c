/* Shows that compile time and memory grow in step with a shader's size: each kind of large shader goes through the
 * whole compiler at one size and at ten times that, as a vertex and as a fragment shader.
 *
 *     large-shaders [WORD]            the kinds whose name holds the word; status 1 if one grows more than 20 times
 *     large-shaders WORD vert|frag    prints the larger one as a .shader_test instead, for ivyc --time
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "compiler/gen7/kernel.h"
#include "compiler/program.h"

enum { FACTOR = 10, MOST_GROWTH = 20, LEAST_ROUNDS = 3, MOST_ROUNDS = 15, ENOUGH_MS = 200 };

/* Goes with each fragment shader. */
#define FEEDER "#version 330\nin vec4 p; out vec4 v; void main() { gl_Position = v = p; }"

/* Text between backquotes is repeated, with @ for the repeat's number. # stands for the count. */
static const struct kind {
    const char *name;
    unsigned count;
    const char *globals, *body;
} kinds[] = {
    { "straight code", 2000, "", "`x = x * u[@ % 64] + x.yzwx * @.5;\n`" },
    { "dependent chain", 10000, "", "`x = x * v + x.yzwx;\n`" },
    { "long loop", 2000, "", "for (int i = 0; i < k; i++) { `x = x * u[@ % 64] + x.yzwx * @.5;\n` }" },
    { "long branch", 2000, "", "if (k > 0) { `x = x * u[@ % 64] + x.yzwx * @.5;\n` }" },
    { "long expression", 2000, "", "x = x` + sin(v * @.5)\n`;" },
    { "nested parentheses", 100, "", "x = `(`x` * v + @.5)`;" },
    { "min and max chain", 1000, "", "`x = max(min(x, v + @.5), v.yzwx - @.5);\n`" },
    { "ifs in a row", 500, "", "`if (x.x > @.5) x = textureLod(s, x.zw, @.0);\n`" },
    { "small ifs in a row", 500, "", "`if (x.x > @.5) x.y += v.x; else x.x += x.y;\n`" },
    { "nested ifs", 25, "", "`if (x.x > @.5) { x = textureLod(s, x.zw, @.0);\n``x *= v; }\n`" },
    { "else-if chain", 300, "", "`if (v.x < @.5) x = textureLod(s, v.zw, @.0); else\n`x *= v;" },
    { "loops in a row", 200, "", "`for (int i = 0; i < k; i++) x = x * v + @.5;\n`" },
    { "nested loops", 25, "", "`for (int i@ = 0; i@ < k; i@++) {\n`x = x * v + 1.0;`}`" },
    { "changing loops", 25, "",
      "`float t@ = v.x;\n``for (int i@ = 0; i@ < k; i@++) { t@ += x.y;\n`x = x * v + 1.0;`}``x += t@;\n`" },
    { "breaks", 1000, "", "for (int i = 0; i < k; i++) { `x = x * v + @.5; if (x.x > x.y) break;\n` }" },
    { "changing breaks", 300, "",
      "`float t@ = v.x;\n`for (int i = 0; i < k; i++) { `t@ += x.y; x = x * v + @.5; if (x.x > x.y) break;\n` }"
      "`x += t@;\n`" },
    { "changing else-ifs", 300, "", "`float t@ = v.x;\n``if (v.x < @.5) t@ = v.y; else\n`x *= v;`x = x * t@ + v;\n`" },
    { "early returns", 1000, "vec4 f(vec4 x) { `x = x * v + @.5; if (x.x > x.y) return x;\n` return v; }",
      "x = f(x);" },
    { "live values", 100, "", "`float t@ = (x = sin(x) + @.5).x;\n``x = x * t@ + v;\n`" },
    { "variables and ifs", 100, "",
      "`float t@ = v.x;\n``if (v.y > @.5) t@ = textureLod(s, v.zw, @.0).x;\n``x = x * t@ + v;\n`" },
    { "the same in a loop", 100, "",
      "`float t@ = v.x;\n`for (int i = 0; i < k; i++) { `if (x.y > @.5) t@ = textureLod(s, x.zw, t@).x;\n`x *= v; }"
      "`x = x * t@ + v;\n`" },
    { "indexed array", 100, "", "vec4 a[#];\n`a[@] = v * @.5;\n` a[k] = x; x = a[k + 1];" },
    { "array accesses", 200, "", "float a[#];\n`a[(k + @) % #] = x.x; x.x += a[(k * @) % #];\n`" },
    { "array arguments", 100, "float f(float a[#], int i) { return a[i]; }",
      "float a[#]; a[k] = x.x;\n`x.x += f(a, k + @);\n`" },
    { "constant table", 1000, "const vec4 a[] = vec4[](`vec4(@.5, 1, 2, @),\n`vec4(0));", "x = a[k];" },
    { "switch", 1000, "", "switch (k) { `case @: x = x * v + @.5; break;\n` }" },
    { "falling switch", 1000, "", "switch (k) { `case @: x = x * v + @.5;\n` }" },
    { "functions", 1000, "`vec4 f@(vec4 x) { return x * v + @.5; }\n`", "`x = f@(x);\n`" },
    { "uniforms", 400, "`uniform vec4 w@;\n`", "`x = x * v + w@;\n`" },
    { "block members", 400, "uniform B { `vec4 w@;\n` } b;", "`x = x * v + b.w@;\n`" },
    { "structure fields", 400, "struct S { `vec4 w@;\n` }; uniform B { S b; };", "`x = x * v + b.w@;\n`" },
    { "doubling macros", 30,
      "\n#define A x = x * v + x.yzwx;\n#define B A A\n#define C B B\n#define D C C\n#define E D D\n#define F E E\n"
      "#define G F F\n",
      "`G\n`" },
    { "doubling calls", 30,
      "vec4 a(vec4 x) { return x * v + x.yzwx; } vec4 b(vec4 x) { return a(a(x)); } vec4 c(vec4 x) { return b(b(x)); "
      "}\n"
      "vec4 d(vec4 x) { return c(c(x)); } vec4 e(vec4 x) { return d(d(x)); } vec4 f(vec4 x) { return e(e(x)); }",
      "`x = f(f(x));\n`" },
};

static void
expand_once(struct text *out, const char *text, size_t length, unsigned number, unsigned count)
{
    for (const char *end = text + length; text < end; text++) {
        if (*text == '@' || (*text == '#' && text[-1] != '\n'))
            text_printf(out, "%u", *text == '@' ? number : count);
        else
            text_append(out, text, 1);
    }
}

static void
expand(struct text *out, const char *text, unsigned count)
{
    for (bool repeats = false; *text; repeats = !repeats) {
        size_t length = strcspn(text, "`");

        for (unsigned i = 0; i < (repeats ? count : 1); i++)
            expand_once(out, text, length, i, count);
        text += length + (text[length] != '\0');
    }
}

static struct text
write_shader(const struct kind *kind, enum ivy_stage stage, unsigned count)
{
    struct text out = { 0 };

    text_puts(&out, "#version 330\nuniform vec4 u[64]; uniform sampler2D s; in vec4 v; out vec4 colour;\n");
    expand(&out, kind->globals, count);
    text_puts(&out, "\nvoid main() {\nvec4 x = v; int k = int(v.w);\n");
    expand(&out, kind->body, count);
    text_printf(&out, "\n%s = x;\n}\n", stage == IVY_STAGE_VERTEX ? "gl_Position" : "colour");
    return out;
}

static void
compile(const struct text *source, enum ivy_stage stage)
{

    struct ivy_shader *shaders[] = {
        ivy_shader_compile(source->data, source->length, &(struct ivy_compile_options){ stage }),
        ivy_shader_compile(FEEDER, strlen(FEEDER), &(struct ivy_compile_options){ IVY_STAGE_VERTEX }),
    };
    size_t count = stage == IVY_STAGE_VERTEX ? 1 : 2;
    struct ivy_program *program = shaders[0] && shaders[1] ? ivy_program_link(shaders, count, NULL) : NULL;
    const char *error = "out of memory";

    if (program && program->ok) {
        struct gen7_key key = gen7_likely_key(program->stages[stage].ir, NULL);
        if (gen7_compile(program->stages[stage].ir, &key, &error))
            return;
    }
    fprintf(stderr, "%s%s\n", program ? ivy_shader_log(shaders[0]) : "",
            program && !program->ok ? program->log : error);
    _exit(1);
}

struct cost {
    double milliseconds, megabytes;
};

static struct cost
spent(void)
{
    struct timespec time;
    struct rusage usage;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    getrusage(RUSAGE_SELF, &usage);
    return (struct cost){ 1e3 * (double)time.tv_sec + (double)time.tv_nsec / 1e6, (double)usage.ru_maxrss / 1024 };
}

/* Each compile has a process of its own, so that its peak of memory is its own. A small shader goes first, to keep
 * the cost of paging the compiler in from flattering the ratios. */
static bool
measure(const struct kind *kind, enum ivy_stage stage, unsigned count, struct cost *best)
{
    struct cost *cost = mmap(NULL, sizeof *cost, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int status;

    if (cost == MAP_FAILED)
        return false;
    if (!fork()) {
        struct text small = write_shader(kind, stage, 3), source = write_shader(kind, stage, count);

        compile(&small, stage);

        struct cost before = spent();
        compile(&source, stage);

        struct cost after = spent();
        *cost = (struct cost){ after.milliseconds - before.milliseconds, after.megabytes - before.megabytes };
        _exit(0);
    }

    bool compiled = wait(&status) >= 0 && !status;
    if (compiled && cost->milliseconds < best->milliseconds)
        *best = *cost;
    munmap(cost, sizeof *cost);
    return compiled;
}

static bool
grows_in_step(const struct kind *kind, enum ivy_stage stage)
{
    /* The kernel counts resident memory in batches, so less than this is noise. */
    const double least_megabytes = 0.5;
    struct cost small = { INFINITY }, large = { INFINITY };

    printf("%-20s %-5s %6u ", kind->name, stage == IVY_STAGE_VERTEX ? "vert" : "frag", kind->count);
    fflush(stdout);
    /* The sizes take turns, so that a busy moment slows both. */
    for (unsigned round = 0; round < LEAST_ROUNDS || (round < MOST_ROUNDS && round * large.milliseconds < ENOUGH_MS);
         round++) {
        if (!measure(kind, stage, kind->count, &small) || !measure(kind, stage, FACTOR * kind->count, &large)) {
            puts("does not compile");
            return false;
        }
    }

    double time = large.milliseconds / small.milliseconds;
    double memory = large.megabytes / MAX(small.megabytes, least_megabytes);
    bool holds = time <= MOST_GROWTH && memory <= MOST_GROWTH;
    printf("%8.1f %8.1f %6.1fx %7.1f %7.1f %6.1fx%s\n", small.milliseconds, large.milliseconds, time, small.megabytes,
           large.megabytes, memory, holds ? "" : "  too much");
    return holds;
}

int
main(int argc, char **argv)
{
    unsigned passed = 0, failed = 0;

    if (argc < 3)
        printf("%-26s %6s %8s %8s %7s %7s %7s\n", "kind", "count", "ms", "ms, 10x", "", "MB", "MB, 10x");
    for (const struct kind *kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++) {
        if (argc > 1 && !strstr(kind->name, argv[1]))
            continue;
        if (argc > 2) {
            enum ivy_stage stage = strcmp(argv[2], "vert") ? IVY_STAGE_FRAGMENT : IVY_STAGE_VERTEX;
            struct text source = write_shader(kind, stage, FACTOR * kind->count);

            printf("%s\n[%s shader]\n%s", stage == IVY_STAGE_VERTEX ? "" : "[vertex shader]\n" FEEDER,
                   stage == IVY_STAGE_VERTEX ? "vertex" : "fragment", text_string(&source));
            text_free(&source);
            return 0;
        }
        ++*(grows_in_step(kind, IVY_STAGE_VERTEX) ? &passed : &failed);
        ++*(grows_in_step(kind, IVY_STAGE_FRAGMENT) ? &passed : &failed);
    }
    printf("%u within %d times, %u not\n", passed, MOST_GROWTH, failed);
    return failed || !passed;
}
