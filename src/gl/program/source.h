/* Compiling and linking through the disk cache.
 *
 * The cache remembers which sources compiled, and their logs, so a known one is not even parsed unless a link
 * misses. It also keeps each linked program, under the keys of its sources and the link's options.
 */
#pragma once

#include "cache/cache.h"
#include "compiler/program.h"
#include "gl/object.h"

/* A shader's text, which is copied only once. It never changes, and zeros follow it for the lexer. */
struct gl_text {
    struct gl_object object;
    size_t length;
    char data[];
};

/* The caller fills in the data. NULL after raising GL_OUT_OF_MEMORY. */
struct gl_text *gl_text_create(struct gl_context *ctx, uint64_t length);

/* The outcome of compiling a text. It never changes, and any thread may link it. */
struct gl_source {
    struct gl_object object;
    struct ivy_compile_options options;
    struct cache_key key;
    bool ok;
    const char *log;
    struct ivy_shader *_Atomic shader; /* NULL while the cache has made it unnecessary */
    char *cached_log;
    struct gl_text *storage; /* of the next two */
    const char *text;
    size_t length;
};

enum ivy_profile gl_shader_profile(const struct gl_context *ctx);

/* NULL after raising GL_OUT_OF_MEMORY. */
struct gl_source *gl_compile_text(struct gl_context *ctx, enum ivy_stage stage, struct gl_text *text);
struct gl_source *gl_compile(struct gl_context *ctx, enum ivy_stage stage, const char *text, size_t length);

/* The same for an assembly program. It is always parsed, so it has its `shader`. */
struct gl_source *gl_compile_assembly(struct gl_context *ctx, enum ivy_stage stage, const char *text, size_t length);

/* One that failed before it began. The log must be static. NULL after raising GL_OUT_OF_MEMORY. */
struct gl_source *gl_refused_source(struct gl_context *ctx, const char *log);

/* A copy of a source that is ok, without its syntax tree. NULL after raising GL_OUT_OF_MEMORY. */
struct gl_source *gl_source_copy_text(struct gl_context *ctx, const struct gl_source *source);

/* As ivy_program_link(), for sources that are all ok. Touches no GL state. */
struct ivy_program *gl_link_sources(struct gl_source *const *sources, unsigned count,
                                    const struct ivy_link_options *options);
