/* Watches the optimizer: prints the IR for IVY_DEBUG, and in a debug build validates it after each round. */
#include "compiler/opt/internal.h"
#include "util/debug.h"

#ifdef NDEBUG
enum { VALIDATE = false };
#else
enum { VALIDATE = true };
#endif

static void
print_shader(const struct ir_shader *shader, const char *title)
{
    struct text text = { 0 };

    ir_print(shader, &text);
    debug_printf("# %s\n%s\n", title, text_string(&text));
    text_free(&text);
}

void
opt_show(struct arena *arena, const struct ir_shader *shader, const char *when)
{
    const char *problem = VALIDATE ? ir_validate(arena, shader) : NULL;

    if (problem)
        print_shader(shader, arena_printf(arena, "%s: %s", when, problem));
    assert(!problem);
    if (debug_enabled(DEBUG_IR | DEBUG_PASSES))
        print_shader(shader, when);
}

static bool
same_code(const struct ir_shader *x, const struct ir_shader *y)
{
    return x->count == y->count && !memcmp(x->instrs, y->instrs, x->count * sizeof *x->instrs);
}

static struct ir_shader *
run_on_copy(opt_round_runner *run, struct ir_builder *b, const struct ir_shader *shader, const struct opt_round *round,
            uint32_t passes)
{
    struct ir_shader *copy = ir_clone(b->arena, shader);

    run(b, copy, round, passes);
    return copy;
}

/* The passes of a round act at once. To show them in turn, the round runs again with one more each time. */
static void
show_each_pass(opt_round_runner *run, struct ir_builder *b, const struct ir_shader *before,
               const struct opt_round *round, uint32_t passes)
{
    const struct ir_shader *shown = before;

    foreach_bit (pass, passes) {
        const struct ir_shader *next = run_on_copy(run, b, before, round, passes & BIT_MASK(pass + 1));

        if (!same_code(shown, next))
            print_shader(next, arena_printf(b->arena, "after %s, in the %s round", ir_pass_names[pass], round->name));
        shown = next;
    }
}

uint32_t
opt_find_culprits(opt_round_runner *run, struct ir_builder *b, const struct ir_shader *shader,
                  const struct opt_round *round, uint32_t passes)
{
    uint32_t culprits = 0;

    foreach_bit (pass, passes)
        culprits |= !ir_validate(b->arena, run_on_copy(run, b, shader, round, passes & ~BIT(pass))) << pass;
    return culprits;
}

static const char *
with_names(struct arena *arena, const char *text, uint32_t passes)
{
    foreach_bit (pass, passes)
        text = arena_printf(arena, "%s %s", text, ir_pass_names[pass]);
    return text;
}

void
opt_watch(opt_round_runner *run, struct ir_builder *b, struct ir_shader *shader, const struct opt_round *round,
          uint32_t passes)
{
    struct arena *arena = b->arena;
    const struct ir_shader *before = VALIDATE || debug_enabled(DEBUG_PASSES) ? ir_clone(arena, shader) : NULL;

    run(b, shader, round, passes);
    if (!before)
        return;

    const char *problem = VALIDATE ? ir_validate(arena, shader) : NULL;

    if (problem) {
        print_shader(before, "before the round that broke it");
        problem = arena_printf(arena, "%s; the %s round broke it, in:", problem, round->name);
        print_shader(shader, with_names(arena, problem, opt_find_culprits(run, b, before, round, passes)));
    }
    assert(!problem);
    if (debug_enabled(DEBUG_PASSES) && !same_code(before, shader))
        show_each_pass(run, b, before, round, passes);
}
