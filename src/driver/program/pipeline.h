/* Pipelines: a linked program, and the kernels compiled from each stage for the state that draws have met. */
#pragma once

#include "compiler/gen7/kernel.h"
#include "compiler/program.h"
#include "driver/screen.h"

/* x is what a draw that was split adds to gl_PrimitiveID. */
#define SYS_PRIMITIVES_BEFORE IR_SYS_DRIVER0

/* Two values, with the first layer of each colour target. */
#define SYS_FIRST_LAYERS (IR_SYS_DRIVER0 + 1)

enum shading_rate {
    SHADE_AS_WRITTEN,
    SHADE_PIXELS,  /* there is no multisampling, so all samples are the pixel's centre */
    SHADE_SAMPLES, /* whatever the shader asks for */
};

/* The state that a stage's code depends on. It has no padding, and is compared as bytes. */
struct variant_key {
    struct gen7_key gen7;
    struct lowering_key {
        uint16_t fixups[MAX_STAGE_SAMPLERS]; /* see texture.h */
        uint16_t skipped_layers[MAX_STAGE_SAMPLERS];
        uint8_t clip_planes; /* how many distances to compute from user planes */
        bool clamp_colors;
        uint8_t smooth_points; /* a bit for each target whose alpha takes the coverage; in a vertex stage, 1 */
        bool offset_primitive_id;
        uint8_t advanced_blend; /* enum ivy_advanced_blend */
        bool blend_clamped;
        bool reads_multisampled, reads_layered; /* this and the next: of the targets that the shader reads */
        uint8_t opaque_targets[2];              /* a bit for each that has no alpha: of floats, and of integers */
        /* Two bits for each: the bytes in a channel, if 1 or 2 and it is drawn as unsigned (W61). */
        uint16_t narrow_signed_targets;
        uint16_t gathered_rg32;        /* a bit for each sampler */
        uint16_t seamless_integers;    /* likewise: cubes of integers that are gathered across their edges */
        bool mixed_mcs;                /* only some of the multisampled textures have an MCS */
        uint8_t shading_rate;          /* enum shading_rate */
        bool second_color_by_location; /* the colour for target 1 is the second source of blending */
        uint8_t alpha_covers;          /* 0, or the samples among which the shader turns alpha into coverage (W62) */
        uint8_t unused[4];
    } lowering;
    uint8_t attribute_fixes[ATTRIBUTE_COUNT]; /* enum attribute_fix, by enum vertex_attribute */
};

/* Machine code, with a number by which each context finds its own copy. */
struct shader {
    struct gen7_kernel *kernel;
    uint32_t id;
};

struct variant {
    struct shader shader;
    struct variant_key key;
    uint64_t uniform_slots;
    struct variant *next;
};

struct pipeline_stage {
    const struct program_stage *program; /* NULL if the stage is absent */
    struct variant_key likely;
    _Atomic(struct variant *) variants; /* only ever added to, at the front */
    bool needs_previous_outputs;

    /* A bit for each sampler. */
    uint16_t samplers, shadows, wide_shadows, multisampled, gathered, integer_cubes;
};

struct ivy_pipeline {
    struct object object;
    struct ivy_screen *screen;
    struct ivy_program *program;
    struct pipeline_stage stages[IVY_STAGES];
    uint8_t present_stages; /* a bit for each */
    uint8_t storing_stages; /* those that use storage blocks, counters or images */
    enum ivy_stage last_vertex_stage;
    enum ivy_primitive output_primitive; /* of that stage, unless it is the vertex stage */
    uint8_t viewports;                   /* that it may choose among */
    bool has_streams;                    /* it emits to others than the first */
    uint8_t fetched_targets;
    bool writes_colors; /* that stage writes gl_FrontColor or its kin */
    struct program_stage default_control;
    struct arena default_control_arena;
    pthread_mutex_t lock; /* held while a variant is compiled, so that no two contexts compile the same */
};

/* Finds the variant or compiles it. NULL on failure; *error is then the limit that was passed, or NULL if memory ran
 * out. */
const struct variant *get_variant(struct ivy_pipeline *, enum ivy_stage, const struct variant_key *, bool *compiled,
                                  const char **error);

/* kernel_source.c: from the disk cache, or compiled and put there. NULL on failure, which may set *error. */
struct gen7_kernel *obtain_kernel(const struct ivy_pipeline *, enum ivy_stage, const struct variant_key *,
                                  bool *compiled, const char **error);

/* kernel_source.c: saves a new pipeline's code in IVY_DUMP_DIR, as `ivyc -o` would write it. */
void dump_kernels(const struct ivy_pipeline *);

/* lower.c: what OpenGL's default state asks of a stage. */
struct lowering_key likely_lowering(const struct ivy_program *, enum ivy_stage);

/* lower.c: a bit for each sampler of whose comparisons more than red is read. */
uint16_t find_wide_shadows(const struct program_stage *);

/* lower.c: a stage's IR with the key applied, and optimized. It is a copy in the arena unless the key asks for nothing.
 */
struct ir_shader *lower_variant(struct arena *, const struct program_stage *, const struct lowering_key *);

/* Targets are read through the samplers that the shader leaves free. Those past the sixteenth have a surface but no
 * sampler state; a fetch needs none. */
static inline unsigned
target_sampler(const struct program_stage *stage, unsigned target)
{
    return stage->sampler_count + target;
}

/* A bit for each colour target that the shader itself reads. */
static inline uint8_t
fetched_targets(const struct ir_shader *shader)
{
    return shader->info.system_values >> IR_SYS_TARGET0;
}

/* default_control.c: NULL when memory runs out. */
struct ir_shader *build_default_control(struct arena *, const struct ir_shader *evaluation);

struct ir_builder;

/* advanced_blend.c: both colours and the result are premultiplied by alpha. */
ir_value build_advanced_blend(struct ir_builder *, enum ivy_advanced_blend, ir_value source, ir_value destination);

/* lower.c: applies the swizzle of a fixup. */
ir_value build_swizzle(struct ir_builder *, ir_value texel, uint16_t fixup, bool integer);
