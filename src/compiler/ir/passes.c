/* Which optimizations the environment leaves in. */
#include "compiler/ir/passes.h"

#include <pthread.h>

#include "util/debug.h"

const char *const ir_pass_names[IR_PASS_COUNT] = {
#define X(name, word, meaning) word,
    IR_PASSES(X)
#undef X
};

static uint32_t
find_pass(const char *word, size_t length)
{
    for (unsigned pass = 0; pass < IR_PASS_COUNT; pass++) {
        if (strlen(ir_pass_names[pass]) == length && !memcmp(ir_pass_names[pass], word, length))
            return BIT(pass);
    }
    return 0;
}

uint32_t
ir_parse_passes(const char *list)
{
    uint32_t passes = 0;
    size_t length;

    for (const char *word; (word = next_word(&list, &length));)
        passes |= find_pass(word, length);
    return passes;
}

static void
name_unknown_passes(void)
{
#define X(name, word, meaning) " " word
    static const char known[] = IR_PASSES(X);
#undef X
    const char *list = settings()->skip_passes;
    size_t length;

    for (const char *word; (word = next_word(&list, &length));) {
        if (!find_pass(word, length))
            debug_printf("ivy: IVY_SKIP_PASSES has no pass \"%.*s\"; there are%s\n", (int)length, word, known);
    }
}

uint32_t
ir_enabled_passes(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, name_unknown_passes);
    return debug_enabled(DEBUG_NOOPT) ? 0 : IR_ALL_PASSES & ~ir_parse_passes(settings()->skip_passes);
}
