/* A compiled shader: its source, and the checked code that links read. */
#pragma once

#include <stdatomic.h>

#include "compiler/link/interface.h"

struct ivy_shader {
    atomic_uint references;
    struct arena arena; /* holds all of it */
    enum ivy_stage stage;
    enum ivy_profile profile;
    enum ivy_language language;
    const char *source; /* NULL if it was too large to keep */
    size_t length;
    uint64_t key[2]; /* a hash of the source, stage and profile */
    bool ok;
    const char *log;
    describe_stage *describe; /* its front end's */
    const void *module;       /* what that made of the source */
};

/* As ivy_shader_compile(), without a copy. The source must outlive the shader, and be followed by so many zeros. */
enum { SHADER_SOURCE_PADDING = 64 };
struct ivy_shader *shader_compile_in_place(const char *source, size_t length,
                                           const struct ivy_compile_options *options);
