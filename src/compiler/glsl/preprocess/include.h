/* ARB_shading_language_include, as a step before the compile.
 *
 * The result is one text with no #include left, so the cache, the dumps and later links need no named strings.
 */
#pragma once

#include "ivy/compiler.h"
#include "util/text.h"

struct include_tree {
    /* The string of a plain path, or NULL. */
    const char *(*find)(void *data, const char *path);
    void *data;
    char *const *folders; /* searched in order for a relative path */
    unsigned folder_count;
};

/* Takes the `.` and `..` out of a path, in place. False unless it is valid and starts with `/`. */
bool make_path_plain(char *path);

/* Replaces each #include that the preprocessor reaches. The first fault ends the work and leaves the rest of the
 * source as it is, for the compile to report. */
void expand_includes(const char *source, size_t length, const struct ivy_compile_options *options,
                     const struct include_tree *tree, struct text *out);
