/* The result of a successful link, as a context draws with it: kernels and the values of the uniforms. */
#pragma once

#include "compiler/program.h"
#include "compiler/stage.h"
#include "gl/object.h"
#include "ivy/pipe.h"
#include "util/text.h"

struct gl_link_inputs;
struct gl_source;

/* What a uniform location names. */
struct gl_location {
    const struct program_resource *uniform; /* NULL if it names none that is active */
    bool is_given;                          /* by the source, so that setting it is no error even then */
    uint32_t offset;                        /* of this element, in words */
    uint32_t elements;                      /* from this one to the end of the array */
};

struct gl_copy {
    void *to;
    const void *from;
    size_t size;
};

struct gl_executable {
    struct gl_object object;
    uint8_t stages;              /* a bit for each that it has */
    struct ivy_program *program; /* NULL in a pipeline's combination until gl_executable_prepare() */
    struct ivy_pipeline *pipeline;
    uint32_t *words; /* the default uniform block */
    uint8_t block_bindings[MAX_COMBINED_BLOCKS], storage_bindings[MAX_COMBINED_STORAGE_BLOCKS];
    bool has_builtin_uniforms;
    bool samplers_conflict;          /* two kinds of sampler share a texture unit */
    uint32_t depth_range_offsets[3]; /* of gl_DepthRange's near, far and diff, or GL_INVALID_INDEX */

    struct gl_location *locations;
    uint32_t location_count;

    struct gl_link_inputs *inputs; /* to link again, with other programs or generated stages */
    atomic_bool retired;           /* its program object has been deleted or linked again */

    /* For one that was linked from the sources of others (relink.c). */
    struct gl_executable *parts[DRAW_STAGES];
    uint8_t dropped_stages; /* of those */
    bool owns_parts;        /* it is a pipeline's combination */
    struct gl_copy *copies;
    uint32_t copy_count;
    const char *fault; /* why it cannot be drawn with */
    struct text log;
    struct gl_executable *next; /* among the context's combinations */

    struct gl_object *legacy; /* the legacy layer's, released with the executable */
};

/* Links generated stages with those of `base`, which may be NULL, but for the dropped ones. While the result is drawn
 * with in place of the current program, that program's uniform values and block bindings carry over. NULL after raising
 * an error. */
struct gl_executable *gl_executable_extend(struct gl_context *ctx, const struct gl_executable *base,
                                           unsigned dropped_stages, struct gl_source *const *generated, unsigned count);

static inline bool
gl_executable_has(const struct gl_executable *executable, enum ivy_stage stage)
{
    return executable && executable->stages & BIT(stage);
}

/* Takes over the references to all three. NULL after raising GL_OUT_OF_MEMORY. */
struct gl_executable *gl_executable_create(struct gl_context *ctx, struct ivy_program *program,
                                           struct ivy_pipeline *pipeline, struct gl_link_inputs *inputs);

/* The same in two steps. The second takes over both references, and gives false after raising GL_OUT_OF_MEMORY. */
struct gl_executable *gl_executable_new(struct gl_context *ctx);
bool gl_executable_fill(struct gl_context *ctx, struct gl_executable *executable, struct ivy_program *program,
                        struct ivy_pipeline *pipeline);

/* Fills a new executable from its parts and any generated stages. On failure it has a fault, or an error is raised. */
bool gl_executable_link_parts(struct gl_context *ctx, struct gl_executable *executable,
                              struct gl_source *const *generated, unsigned count);

/* Copies uniform values and block bindings from its parts. */
void gl_executable_inherit(struct gl_executable *executable);

/* Links a pipeline's combination if need be. Gives why the executable cannot be drawn with, or NULL. */
const char *gl_executable_prepare(struct gl_context *ctx, struct gl_executable *executable);

/* Writes the context's choice of subroutines. An executable that has any counts as having built-in uniforms. */
void gl_fill_subroutine_uniforms(const struct gl_context *ctx, const struct ivy_program *program, uint32_t *words);

/* Sets samplers_conflict. */
void gl_executable_check_samplers(struct gl_executable *executable);
