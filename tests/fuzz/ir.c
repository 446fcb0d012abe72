/* Whatever the IR reader accepts must print, read back, and stay valid when optimized. */
#include <stdlib.h>

#include "compiler/opt/opt.h"
#include "target.h"

static void
exercise(struct arena *arena, struct ir_shader *shader)
{
    struct text text = { 0 };
    const char *error;

    ir_print(shader, &text);

    const char *printed = arena_strndup(arena, text.data, text.length);
    struct ir_shader *again = ir_read(arena, printed, text.length, &error);

    text_free(&text);
    if (!again || again->count != shader->count)
        abort();
    opt_variant_with(arena, shader, IR_ALL_PASSES);
    opt_variant_with(arena, again, 0);
    if (ir_validate(arena, shader) || ir_validate(arena, again))
        abort();
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct arena arena;
    static jmp_buf out_of_memory;
    const char *error;

    arena.on_failure = &out_of_memory;
    if (!setjmp(out_of_memory)) {
        struct ir_shader *shader = ir_read(&arena, (const char *)data, size, &error);

        if (shader)
            exercise(&arena, shader);
    }
    arena_free(&arena);
    return 0;
}
