/* Expanding includes must end, whatever the texts. The input is the source and, each after a NUL, the strings whose
 * paths end in a, b and so on. */
#include <string.h>

#include "compiler/glsl/preprocess/include.h"
#include "target.h"

static const char *
find(void *data, const char *path)
{
    const struct text *input = data;
    const char *text = text_string(input), *end = text + input->length;

    for (char letter = 'a'; letter <= 'z' && (text += strlen(text) + 1) <= end; letter++) {
        if (path[strlen(path) - 1] == letter)
            return text;
    }
    return NULL;
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text input = { 0 }, out = { 0 };
    char folder[] = "/folder";
    const struct include_tree tree = { find, &input, (char *[]){ folder }, 1 };

    text_puts(&input, size % 2 ? "#version 330\n" : "");
    text_puts(&input, "#extension GL_ARB_shading_language_include : enable\n");
    text_append(&input, data, size);
    expand_includes(text_string(&input), strlen(text_string(&input)),
                    &(struct ivy_compile_options){ IVY_STAGE_VERTEX, IVY_PROFILE_COMPATIBILITY }, &tree, &out);
    text_free(&out);
    text_free(&input);
    return 0;
}
