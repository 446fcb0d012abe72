/* A GL context and its share group.
 *
 * The implementation of glName is `gl_Name(struct gl_context *ctx, ...)`, in any file, with its name at the start
 * of a line; the build finds it. It checks its arguments, changes state here and sets dirty bits. A draw turns
 * what is dirty into calls of ivy/pipe.h.
 */
#pragma once

#include "gl/buffer/buffer.h"
#include "gl/vertex/vertex_array.h"
#include "gl/framebuffer/state.h"
#include "gl/gl.h"
#include "gl/pixel/state.h"
#include "gl/program/executable.h"
#include "gl/state/state.h"
#include "gl/texture/state.h"
#include "gl/draw/state.h"
#include "gl/hooks.h"
#include "gl/query/state.h"

/* With the context's enum gl_api bit: the reasons for an entry point to leave its fast path. */
enum gl_gate {
    GL_GATE_INSIDE_BEGIN = 1 << 3,     /* calls that glBegin forbids raise their error */
    GL_GATE_VERTICES_PENDING = 1 << 4, /* those calls, glBegin apart, first draw the batched vertices */
    GL_GATE_COMPILING = 1 << 5,        /* calls that have a gl_save_Name() go there */
    GL_GATE_LOST = 1 << 6,
};

enum gl_dirty {
    GL_DIRTY_FRAMEBUFFER = 1 << 0,
    GL_DIRTY_TARGET = 1 << 1, /* ctx->target has changed */
    GL_DIRTY_PROGRAM = 1 << 2,
    GL_DIRTY_FIXED_FUNCTION = 1 << 3, /* state that generated shaders depend on */
    GL_DIRTY_UNIFORMS = 1 << 4,
    GL_DIRTY_LEGACY_UNIFORMS = 1 << 5, /* state that built-in uniforms show, or a user clip plane */
    GL_DIRTY_UNIFORM_BLOCKS = 1 << 6,
    GL_DIRTY_TEXTURES = 1 << 7, /* samplers and images too */
    GL_DIRTY_BLEND = 1 << 8,
    GL_DIRTY_DEPTH_STENCIL = 1 << 9,
    GL_DIRTY_RASTERIZER = 1 << 10,
    GL_DIRTY_VIEWPORT = 1 << 11,   /* and the scissor box */
    GL_DIRTY_REFERENCES = 1 << 12, /* blend colour, alpha reference, sample mask */
    GL_DIRTY_STIPPLE = 1 << 13,
    GL_DIRTY_VERTEX_LAYOUT = 1 << 14,  /* which arrays are enabled, and their formats */
    GL_DIRTY_VERTEX_BUFFERS = 1 << 15, /* where arrays are, or a current value */
    GL_DIRTY_FEEDBACK = 1 << 16,
    GL_DIRTY_STORAGE = 1 << 17,       /* bindings of atomic counter and storage buffers */
    GL_DIRTY_SOME_UNIFORMS = 1 << 18, /* those in changed_uniforms */
    GL_DIRTY_ALL = INT32_MAX,
};

struct gl_shared {
    atomic_uint references;
    pthread_mutex_t lock; /* for whatever else contexts change in common */
    atomic_bool lost;     /* a reset that loses one context loses those that share its objects */
    void *syncs;          /* a tsearch() tree */
    struct gl_workers *workers;
    void *named_strings; /* a tree of tsearch() */
    struct gl_names buffers, textures, samplers, renderbuffers, framebuffers, lists, assembly_programs, ati_shaders;
    struct gl_names programs; /* and shaders */
};

/* Each folder has its part, and touches only its own and those above it here, which is the order of the layers. */
struct gl_context {
    /* debug/, and the files beside this one */
    uint32_t gate;
    uint32_t dirty;
    uint32_t entry; /* the call in progress, which errors name */
    enum gl_api api;
    enum gl_api offered_api; /* whose functions and extensions it has: `api`, or GL_API_ES1 */
    unsigned version;        /* times ten */
    struct ivy_context *pipe;
    struct ivy_screen *screen;
    struct gl_shared *shared;
    struct gl_context_desc desc;
    GLenum error, reset_status;
    struct gl_debug *debug;
    bool debug_output, debug_synchronous;
    struct gl_spare_references spare_references;

    /* What higher layers tell lower ones. */
    const struct gl_hooks *hooks; /* NULL unless the API is GL_API_COMPAT, */
    struct gl_legacy *legacy;     /* as is this, whose type only legacy/ knows */
    bool compile_and_execute;
    bool divert_draws;
    bool has_assembly_vertices; /* an assembly program is the vertex stage; GL_DIRTY_RASTERIZER */
    bool two_sided_lighting;    /* for a generated vertex stage; GL_DIRTY_RASTERIZER */
    bool capturing;             /* transform feedback is active and not paused */

    /* state/ */
    struct gl_color_state color;
    struct gl_depth_state depth;
    struct gl_stencil_state stencil;
    struct gl_polygon_state polygon;
    uint32_t polygon_stipple[32]; /* bit 31 is leftmost; GL_DIRTY_STIPPLE */
    struct gl_line_state line;
    struct gl_point_state point;
    struct gl_shading_state shading;
    struct gl_clip_state clip;
    struct gl_multisample_state multisample;
    struct gl_viewport_state viewport;
    struct gl_scissor_state scissor;
    struct gl_patch_state patch;
    struct gl_hint_state hints;
    bool rasterizer_discard, has_viewport;

    /* buffer/ */
    struct gl_buffer_state buffer;

    /* query/ */
    struct gl_query_state query;

    /* pixel/ */
    struct gl_pixel_state pixel;

    /* texture/ */
    struct gl_texture_state texture;

    /* framebuffer/ */
    struct gl_framebuffer_state framebuffer;
    struct gl_target target;

    /* vertex/ */
    struct gl_vertex_state vertex;

    /* program/ */
    struct gl_program *program;       /* glUseProgram */
    struct gl_pipeline *pipeline;     /* glBindProgramPipeline, which counts while there is no program */
    struct gl_executable *executable; /* what draws use: the program's last successful link, or the pipeline's */
    struct gl_executable *compute_executable, *uniform_executable; /* for dispatches and glUniform; no references */
    uint64_t changed_uniforms;                                     /* as ivy_uniform_slots() has them */
    struct gl_names pipelines;
    struct gl_combinations *combinations;
    struct gl_subroutine_choices *subroutines;
    uint8_t stages_with_choices; /* the others have the first subroutine that fits; GL_DIRTY_LEGACY_UNIFORMS */
    GLuint compiler_threads;
    bool links_in_parallel; /* the application has shown that it knows KHR_parallel_shader_compile */

    /* draw/ */
    struct gl_feedback_state feedback;
    struct gl_bound *bound; /* what the driver has been given */
};

static inline bool
gl_is_capturing(const struct gl_context *ctx)
{
    return ctx->capturing;
}

static inline bool
gl_is_es(const struct gl_context *ctx)
{
    return ctx->offered_api & (GL_API_ES | GL_API_ES1);
}

/* Whether the context is desktop GL, or at least this version of ES. */
static inline bool
gl_has_es(const struct gl_context *ctx, unsigned version)
{
    return ctx->api != GL_API_ES || ctx->version >= version;
}

/* For tables of texture formats and targets: OpenGL ES 1.1 has some that otherwise only ES 2.0 has. */
static inline unsigned
gl_texture_apis(const struct gl_context *ctx)
{
    return ctx->api | (ctx->offered_api == GL_API_ES1 ? GL_API_ES : 0);
}

static inline bool
gl_has_point_size_array(const struct gl_context *ctx)
{
    return ctx->offered_api == GL_API_ES1 && ctx->vertex.array->enabled & BIT(ATTRIBUTE_ES1_POINT_SIZE);
}

/* Raises an error. The message, which need not name the function, goes to the debug output. Gives false. */
bool gl_error(struct gl_context *ctx, GLenum error, const char *format, ...) PRINTF_LIKE(3, 4) __attribute__((cold));

/* GL_INVALID_ENUM, as "`what` GL_NAME is not accepted". Gives false. */
bool gl_bad_enum(struct gl_context *ctx, const char *what, GLenum value) __attribute__((cold));
bool gl_out_of_memory(struct gl_context *ctx) __attribute__((cold));

/* As calloc, but raises GL_OUT_OF_MEMORY. */
void *gl_calloc(struct gl_context *ctx, size_t count, size_t size);

/* Reports a slow path to the debug output and to IVY_DEBUG=perf. */
void gl_slow_path(struct gl_context *ctx, const char *format, ...) PRINTF_LIKE(2, 3);

/* A value without a name gives its number, valid until the thread's next call. */
const char *gl_enum_name(GLenum value);

/* Returns `text` and `suffix` as glGet*InfoLog and its kin do. `length` and `out` may be NULL. */
bool gl_copy_string(struct gl_context *ctx, const char *text, const char *suffix, GLsizei room, GLsizei *length,
                    GLchar *out);
