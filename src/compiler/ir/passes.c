/* Which optimizations the environment leaves in. */
#include "compiler/ir/passes.h"

#include "util/debug.h"

const char *const ir_pass_names[IR_PASS_COUNT] = {
#define X(name, word, meaning) word,
    IR_PASSES(X)
#undef X
};

uint32_t
ir_parse_passes(const char *list)
{
    uint32_t passes = 0;
    size_t length;

    for (const char *word; (word = next_word(&list, &length));) {
        for (unsigned pass = 0; pass < IR_PASS_COUNT; pass++) {
            if (strlen(ir_pass_names[pass]) == length && !memcmp(ir_pass_names[pass], word, length))
                passes |= BIT(pass);
        }
    }
    return passes;
}

uint32_t
ir_enabled_passes(void)
{
    return debug_enabled(DEBUG_NOOPT) ? 0 : IR_ALL_PASSES & ~ir_parse_passes(settings()->skip_passes);
}
