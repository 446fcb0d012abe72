/* ivy's GLSL compiler: sources in, an opaque linked program out, for ivy/pipe.h to draw with.
 *
 * Any thread may call any function. Shaders and programs never change once made, and are counted:
 * each starts with one reference. Zero every option structure before filling it, so that fields
 * which later releases take from `reserved` keep their defaults.
 */
#ifndef IVY_COMPILER_H
#define IVY_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef IVY_API
#define IVY_API __attribute__((visibility("default")))
#endif

/* Not the order of a draw, in which the two tessellation stages follow the vertex stage. */
enum ivy_stage {
    IVY_STAGE_VERTEX,
    IVY_STAGE_GEOMETRY,
    IVY_STAGE_FRAGMENT,
    IVY_STAGE_TESS_CONTROL,
    IVY_STAGE_TESS_EVALUATION,
    IVY_STAGE_COMPUTE,
};
#define IVY_STAGES 6

/* Decides which #version lines, extensions and built-ins a shader may use. */
enum ivy_profile { IVY_PROFILE_COMPATIBILITY, IVY_PROFILE_CORE, IVY_PROFILE_ES };

/* Assembly is that of ARB_vertex_program and ARB_fragment_program. Its stages link with those in GLSL. */
enum ivy_language { IVY_LANGUAGE_GLSL, IVY_LANGUAGE_ASSEMBLY };

struct ivy_shader;
struct ivy_program;

struct ivy_compile_options {
    enum ivy_stage stage;
    enum ivy_profile profile;
    enum ivy_language language;
    uint32_t reserved[5];
};

/* The source is GLSL, or a SPIR-V module, of which it takes the first entry point for the stage.
 * NULL only when memory runs out; a refused source gives a shader whose log says why. */
IVY_API struct ivy_shader *ivy_shader_compile(const char *source, size_t length, const struct ivy_compile_options *);
IVY_API bool ivy_shader_ok(const struct ivy_shader *);
IVY_API const char *ivy_shader_log(const struct ivy_shader *);
IVY_API struct ivy_shader *ivy_shader_retain(struct ivy_shader *);
IVY_API void ivy_shader_release(struct ivy_shader *); /* accepts NULL, as every release and destroy does */

struct ivy_location {
    const char *name;
    uint32_t location;
    uint32_t index; /* 1 for the second source of dual-source blending */
};

struct ivy_link_options {
    const struct ivy_location *attributes, *outputs; /* where the source names no location */
    const char *const *captured;                     /* varyings for stream output */
    uint32_t attribute_count, output_count, captured_count;
    bool capture_separately;     /* a buffer for each, rather than interleaved in one */
    bool allow_unwritten_inputs; /* a varying that the stage before lacks is undefined, rather than an error */
    uint32_t separable;          /* nonzero: it may lack any stage, and keeps its outputs for another program */
    /* Links the shaders of several separable programs, to draw with them together: a bit for each stage at which the
     * next one starts. Each keeps uniforms of its own, and an input that no output matches is zero. */
    uint32_t separate_stages;
    uint32_t reserved[6];
};

/* Options may be NULL. NULL only when memory runs out. The shaders can be linked again, or released. */
IVY_API struct ivy_program *ivy_program_link(struct ivy_shader *const *shaders, size_t count,
                                             const struct ivy_link_options *);
IVY_API bool ivy_program_ok(const struct ivy_program *);
IVY_API const char *ivy_program_log(const struct ivy_program *);
IVY_API struct ivy_program *ivy_program_retain(struct ivy_program *);
IVY_API void ivy_program_release(struct ivy_program *);

/* The vertex element that feeds an attribute, or -1. */
IVY_API int ivy_program_attribute(const struct ivy_program *, const char *name);

/* Uniforms outside blocks live in one array of 32-bit words, which the caller keeps. Each scalar, vector and
 * matrix column starts at a multiple of four words. A boolean is 0 or ~0; a sampler holds its texture unit. */
IVY_API size_t ivy_program_uniform_words(const struct ivy_program *);
IVY_API const uint32_t *ivy_program_uniform_defaults(const struct ivy_program *);

/* A uniform's first word in that array, or -1. */
IVY_API int ivy_program_uniform(const struct ivy_program *, const char *name);

/* A run of those words as a set of 64 bits, in which each bit stands for every 64th group of four. */
static inline uint64_t
ivy_uniform_slots(uint32_t first_word, uint32_t words)
{
    uint32_t count = (first_word % 4 + words + 3) / 4, shift = first_word / 4 % 64;
    uint64_t run = count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;

    return run << shift | run >> (-shift & 63);
}

/* A uniform block's index, or -1. */
IVY_API int ivy_program_block(const struct ivy_program *, const char *name);

#ifdef __cplusplus
}
#endif
#endif
