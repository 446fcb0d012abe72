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
opt_show(const struct ir_shader *shader, const char *when)
{
    if (debug_enabled(DEBUG_IR | DEBUG_PASSES))
        print_shader(shader, when);
}

static bool
same_code(const struct ir_shader *x, const struct ir_shader *y)
{
    return x->count == y->count && !memcmp(x->instrs, y->instrs, x->count * sizeof *x->instrs);
}

/* The passes of a round act at once, so what each did shows by running the round without it. */
static struct ir_shader *
run_without(opt_round_runner *run, struct ir_builder *b, const struct ir_shader *shader, const struct opt_round *round,
            uint32_t passes, enum ir_pass pass)
{
    struct ir_shader *copy = ir_clone(b->arena, shader);

    run(b, copy, round, passes & ~BIT(pass));
    return copy;
}

uint32_t
opt_find_culprits(opt_round_runner *run, struct ir_builder *b, const struct ir_shader *shader,
                  const struct opt_round *round, uint32_t passes)
{
    uint32_t culprits = 0;

    foreach_bit (pass, passes)
        culprits |= !ir_validate(b->arena, run_without(run, b, shader, round, passes, pass)) << pass;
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
    if (debug_enabled(DEBUG_PASSES) && !same_code(before, shader)) {
        uint32_t active = 0;

        foreach_bit (pass, passes)
            active |= !same_code(shader, run_without(run, b, before, round, passes, pass)) << pass;
        print_shader(shader, with_names(arena, arena_printf(arena, "after the %s round:", round->name), active));
    }
}
