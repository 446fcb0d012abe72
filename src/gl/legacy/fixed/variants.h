/* What the legacy layer keeps with an executable, or with a context for drawing with no program. */
#pragma once

#include "gl/legacy/legacy.h"
#include "util/text.h"

struct fixed_variants {
    struct gl_object object;
    struct fixed_variant *newest;     /* executables that add the missing stages; under the share group's lock */
    struct uniform_binding *bindings; /* where each built-in uniform gets its value; NULL until first needed */
    struct assembly_part {
        struct gl_source *source; /* NULL unless the stage is an assembly program with parameters */
        uint32_t first_word;
    } assembly[2];
};

/* Makes it on first use. `executable` may be NULL. NULL after raising GL_OUT_OF_MEMORY. */
struct fixed_variants *fixed_variants_of(struct gl_context *ctx, struct gl_executable *executable);

/* Those of the application's vertex stages alone, with all their built-in outputs. NULL after raising an error. */
struct gl_executable *fixed_vertex_executable(struct gl_context *ctx, unsigned stages);

/* Compiles generated source, and frees it. NULL after raising an error. */
struct gl_source *fixed_compile(struct gl_context *ctx, enum ivy_stage stage, struct text *source);
