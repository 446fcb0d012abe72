/* Shaders just within a limit link, and those past it are refused by name, all on a small stack. */
#include <pthread.h>

#include "support.h"
#include "util/text.h"

/* The sanitizers make every frame several times larger. */
#ifdef __SANITIZE_ADDRESS__
enum { STACK_BYTES = 8 << 20 };
#else
enum { STACK_BYTES = 512 << 10 };
#endif

/* The source is the five parts, with the second and fourth repeated. In those, @ is the repeat's number, and $ the
 * next. A count of 0 is not tried. */
static const struct limit {
    const char *error;
    unsigned within, past;
    const char *parts[5];
} limits[] = {
#define IN_MAIN "void main() { float x = v; "
#define END "; gl_FragColor = vec4(x); }"
    { "1024 levels", 1000, 5000, { IN_MAIN "x = ", "(", "x", " + v)", END } },
    { "1024 levels", 1000, 5000, { IN_MAIN "x = ", "sin(", "x", ")", END } },
    { "1024 levels", 1000, 5000, { IN_MAIN "x = ", "float(", "x", ")", END } },
    { "1024 levels", 750, 5000, { "uniform sampler1D s;" IN_MAIN "x = float(", "texture(s, ", "x", ").x", ")" END } },
    { "1024 levels", 750, 5000, { "uniform int a[9];" IN_MAIN "x = ", "a[", "0", "]", END } },
    { "1024 levels", 1000, 5000, { "float f(float a) { return a; }" IN_MAIN "x = ", "f(", "x", ")", END } },
    { "1024 levels", 1000, 5000, { IN_MAIN "x = ", "v > @. ? 1. : ", "x", "", END } },
    { "1024 levels", 1000, 5000, { IN_MAIN, "x = ", "v", "", END } },
    { "1024 levels", 1000, 5000, { IN_MAIN "x = ", "- ", "v", "", END } },
    { "1024 levels", 1000, 5000, { IN_MAIN "x = vec2(x)", ".yx", ".x", "", END } },
    { "1024 levels", 1000, 5000, { "#if ", "(", "1", ")", "\n#endif\n" IN_MAIN END } },
    { "512 levels", 500, 5000, { IN_MAIN, "{", "x++;", "}", END } },
    { "512 levels", 500, 5000, { IN_MAIN, "if (v > @.) ", "x++", "", END } },
    { "512 levels", 300, 5000, { IN_MAIN, "while (x < @.) ", "x++", "", END } },
    { "512 levels", 500, 5000, { IN_MAIN, "switch (int(v)) { case @: ", "x++;", "}", END } },
    { "256 levels", 250, 1000, { "#define F(a) a\n" IN_MAIN "x = ", "F(", "v", ")", END } },
    { "32 levels", 30, 100, { "struct S0 { int a; };", "struct S$ { S@ a; };", IN_MAIN, "", END } },
    { "256 levels", 250, 20000, { "", "void f$(); void f@() { f$(); }", IN_MAIN, "", END } },
    { "1600 levels", 250, 0, { "void f0() {}", "void f$() { if (v > @.) f@(); }", IN_MAIN "f250()", "", END } },
    { "1600 levels",
      0,
      3000,
      { "float f0() { return v; }", "float f$() { return sin(f@()); }", IN_MAIN "x = f3000()", "", END } },
    { "tokens", 0, 60, { "#define M0\n", "#define M$ M@ M@\n", "M60", "", "" } },
    { "operations", 0, 60, { "void f0() {}", "void f$() { f@(); f@(); }", IN_MAIN "f60()", "", END } },
    { "", 3000, 0, { "", "float a@;", IN_MAIN "while (x < v) {", "a@ += x++; if (a@ > v) break;", "}" END } },
    { "4096 members", 4096, 4097, { "struct S {", "int a@;", "};" IN_MAIN, "", END } },
    { "255 parameters", 254, 255, { "void f(", "int a@, ", "int b);" IN_MAIN, "", END } },
    { "1024 blocks", 0, 1025, { "", "uniform B@ { int a@; };", "", "", "" } },
    { "65536 vectors", 4, 5, { "float a[1", "0", "];" IN_MAIN "x = a[1]", "", END } },
    { "1024 characters", 1000, 2000, { IN_MAIN "x = 0.", "1", "", "", END } },
    { "names of a program's uniforms",
      100,
      2000,
      { "struct S { float ", "a", "; }; uniform S s[16000];" IN_MAIN "s[int(v)]", "", END } },
    { "16 MiB", 0, 1 << 18, { "", "                                                                ", " ", "", "" } },
    { "", 3000, 0, { IN_MAIN "x = x", " + v", "", "", END } },
    { "", 2000, 0, { IN_MAIN, "if (v < @.) x = @.; else ", "x++", "", END } },
};

static void
append_part(struct text *source, const char *part, unsigned number)
{
    while (*part) {
        size_t length = strcspn(part, "@$");

        text_append(source, part, length);
        part += length;
        if (*part)
            text_printf(source, "%u", number + (*part++ == '$'));
    }
}

static bool
holds_at(const struct limit *limit, unsigned count, const char *outcome)
{
    struct text source = { 0 };

    text_puts(&source, FRAG(V150 "in float v;\n"));
    for (unsigned part = 0; part < ARRAY_SIZE(limit->parts); part++) {
        for (unsigned i = 0; i < (part % 2 ? count : 1); i++)
            append_part(&source, limit->parts[part], i);
    }

    const char *vertex = VERT(V150 "in float p; out float v;" MAIN("v = p;"));
    bool holds = !count || row_holds(&(struct row){ outcome, { vertex, source.data } });
    text_free(&source);
    return holds;
}

static void *
count_failures(void *failures)
{
    for (const struct limit *limit = limits; limit < limits + ARRAY_SIZE(limits); limit++)
        *(unsigned *)failures += !holds_at(limit, limit->within, LINKS) + !holds_at(limit, limit->past, limit->error);
    return NULL;
}

static void
limits_hold_on_a_small_stack(void **state)
{
    pthread_attr_t attributes;
    pthread_t thread;
    unsigned failures = 0;

    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstacksize(&attributes, STACK_BYTES), 0);
    assert_int_equal(pthread_create(&thread, &attributes, count_failures, &failures), 0);
    pthread_join(thread, NULL);
    assert_int_equal(failures, 0);
}

int
main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(limits_hold_on_a_small_stack) };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
