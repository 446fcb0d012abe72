/* Runs files of before-and-after IR. A case is:
 *
 *     == what it shows
 *     passes phi,algebra          besides fold, gvn and components
 *     ...IR...
 *     --
 *     ...IR..., or nothing if it must not change
 *
 * The result must have the expected shape and compute what the original does, and the passes must be what made it.
 * Words among the passes: `integers` runs it on those, `undefined` does not run it, and `anyway` means that the copy
 * gives this result without the passes too.
 * Every case starts with %in (input 0), %u (uniform 0) and a few constants, and outputs its %out.
 */
#include <stdio.h>

#include "check.h"
#include "compiler/opt/opt.h"

#define ALWAYS (BIT(IR_PASS_FOLD) | BIT(IR_PASS_GVN) | BIT(IR_PASS_COMPONENTS))

static const char prelude[] = "%in = input\n%u = uniform range=1\n%undef = undef\n%true = const -1\n%false = const 0\n"
                              "%i = const 0, 1, 2, 3\n%f = const 0.0, 1.0, 2.0, 3.0\n";

static const uint32_t floats[] = { 0,          0x3e800000, 0x3f000000, 0x3f800000, 0x40000000,
                                   0x40400000, 0x40e00000, 0xbf000000, 0xc0000000 };
static const uint32_t integers[] = { 0, 1, 2, 3, 5, 9, -1, -4 };

static struct ir_shader *
read_case(const char *start, const char *end)
{
    const char *body = arena_strndup(&test_arena, start, end - start);
    const char *output = strstr(body, "output") ? "" : "output %out.xxxx slot=1 mask=1";

    return read_ir(arena_printf(&test_arena, "%s%s\n%s", prelude, body, output));
}

/* With no passes, this only drops what is unused. */
static struct ir_shader *
optimized(const struct ir_shader *shader, uint32_t passes)
{
    struct ir_shader *copy = ir_clone(&test_arena, shader);

    opt_variant_with(&test_arena, copy, passes);
    assert_null(ir_validate(&test_arena, copy));
    return copy;
}

static bool
run_case(const char *title, const char *end)
{
    const char *list = strstr(title, "\npasses ") + strlen("\npasses "), *body = strchr(list, '\n');
    const char *divider = strstr(body, "\n--\n"), *words = arena_strndup(&test_arena, list, body - list);
    bool unchanged = divider + strspn(divider, "-\n") >= end, integer = strstr(words, "integers");
    const struct ir_shader *before = read_case(body, divider),
                           *after = optimized(before, ALWAYS | ir_parse_passes(words));
    const struct ir_shader *plain = optimized(before, ALWAYS);
    const char *problem = NULL;

    if (!same_shape(after, unchanged ? plain : optimized(read_case(divider + strlen("\n--\n"), end), 0)))
        problem = "has another shape";
    else if (!unchanged && same_shape(after, plain) && !strstr(words, "anyway"))
        problem = "needs none of its passes";
    else if (!strstr(words, "undefined") && !same_results(before, after, integer ? integers : floats,
                                                          integer ? ARRAY_SIZE(integers) : ARRAY_SIZE(floats)))
        problem = "computes something else";
    if (problem)
        print_error("%.*s: the result %s:\n%s\n", (int)strcspn(title, "\n"), title, problem, ir_text(after));
    return !problem;
}

static void
run_file(void **state)
{
    static char text[1 << 16];
    FILE *file = fopen(*state, "r");
    unsigned cases = 0, failures = 0;

    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    assert_true(feof(file));
    fclose(file);
    for (const char *title = strstr(text, "\n== "), *next; title; title = next, cases++) {
        next = strstr(title + 1, "\n== ");
        failures += !run_case(title + 1, next ? next : title + strlen(title));
    }
    assert_int_equal(failures, 0);
    assert_true(cases > 0);
}

int
main(int argc, char **argv)
{
    int failures = 0;

    for (int i = 1; i < argc; i++) {
        const struct CMUnitTest tests[] = { { argv[i], run_file, .initial_state = argv[i] } };

        failures += cmocka_run_group_tests(tests, NULL, free_test_arena);
    }
    return failures > 0;
}
