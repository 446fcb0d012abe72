/* What a link produces: the IR of each stage, and the reflection that the state tracker and driver read.
 * Nothing here changes after the link. Types are named by their OpenGL enumerants, such as GL_FLOAT_VEC4.
 */
#pragma once

#include <stdatomic.h>

#include "ivy/compiler.h"
#include "util/arena.h"

/* Limits that both the linker and glGet report. */
enum {
    MAX_GENERIC_ATTRIBUTES = 16,
    MAX_TEXTURE_COORDS = 8,
    MAX_LIGHTS = 8,
    MAX_CLIP_DISTANCES = 8,
    MAX_DRAW_BUFFERS = 8,
    MAX_DUAL_SOURCE_DRAW_BUFFERS = 1,
    MAX_STAGE_SAMPLERS = 16,
    MAX_COMBINED_SAMPLERS = 48,
    MAX_STAGE_BLOCKS = 12,
    MAX_COMBINED_BLOCKS = 36,
    MAX_BLOCK_BYTES = 65536,
    MAX_UNIFORM_COMPONENTS = 16384,
    MAX_VARYING_COMPONENTS = 128,
    MAX_GEOMETRY_INPUT_COMPONENTS = 64,
    MAX_GEOMETRY_OUTPUT_VERTICES = 256,
    MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS = 1024,
    MAX_CAPTURE_BUFFERS = 4,
    MAX_CAPTURE_INTERLEAVED_COMPONENTS = 64,
    MAX_CAPTURE_SEPARATE_COMPONENTS = 4,
    MIN_TEXEL_OFFSET = -8,
    MAX_TEXEL_OFFSET = 7,
};

/* A vertex shader's inputs; each is also the index of the vertex element that feeds it. */
enum vertex_attribute {
    ATTRIBUTE_GENERIC0 = 0,
    ATTRIBUTE_POSITION = MAX_GENERIC_ATTRIBUTES, /* gl_Vertex; aliasing with generic 0 is the state tracker's job */
    ATTRIBUTE_NORMAL,
    ATTRIBUTE_COLOR0,
    ATTRIBUTE_COLOR1,
    ATTRIBUTE_FOG,
    ATTRIBUTE_COLOR_INDEX,
    ATTRIBUTE_EDGE_FLAG,
    ATTRIBUTE_POINT_SIZE,
    ATTRIBUTE_TEXCOORD0,
    ATTRIBUTE_COUNT = ATTRIBUTE_TEXCOORD0 + MAX_TEXTURE_COORDS,
};

enum value_kind {
    VALUE_FLOAT,
    VALUE_INT,
    VALUE_UINT,
    VALUE_BOOL,
    VALUE_SAMPLER,
    VALUE_IMAGE,
    VALUE_COUNTER,
    VALUE_SUBROUTINE
};

enum sampler_target {
    SAMPLER_1D,
    SAMPLER_2D,
    SAMPLER_3D,
    SAMPLER_CUBE,
    SAMPLER_RECT,
    SAMPLER_1D_ARRAY,
    SAMPLER_2D_ARRAY,
    SAMPLER_BUFFER,
    SAMPLER_2D_MS,
    SAMPLER_2D_MS_ARRAY,
    SAMPLER_EXTERNAL,
    SAMPLER_TARGET_COUNT,
};

/* An active uniform that is no structure: `lights[1].colour`, or `gl_LightSource[0].position`. */
struct program_uniform {
    const char *name; /* without a final [0] */
    uint32_t gl_type;
    uint32_t array_size;   /* 0 if it is no array */
    uint8_t kind;          /* enum value_kind */
    uint8_t rows, columns; /* a vector has one column */
    uint8_t stages;        /* a bit for each stage that uses it */
    bool builtin;          /* GL state, which the state tracker fills */
    bool row_major;
    int16_t block;   /* -1 outside blocks */
    uint32_t offset; /* outside blocks in words, with 4 * columns words to an element; in a block in bytes */
    uint32_t array_stride, matrix_stride; /* in a block, in bytes */
};

struct program_block {
    const char *name; /* each element of an array of blocks is a block: `name[1]` */
    uint32_t size;
    uint32_t binding; /* from the source, else 0 */
    uint8_t stages;
};

/* An active vertex input (built-in ones too) or fragment output. */
struct program_variable {
    const char *name;
    uint32_t gl_type;
    uint32_t array_size; /* 0 if it is no array */
    int32_t location;    /* -1 for a built-in */
    uint32_t index;      /* the blend source of an output */
};

/* Sampler number n in a stage's IR. */
struct program_sampler {
    uint32_t unit_offset; /* the uniform word that holds its texture unit */
    uint8_t target;       /* enum sampler_target */
    uint8_t kind;         /* enum value_kind of its result */
    bool shadow;
};

struct program_stage {
    struct ir_shader *ir; /* optimized; NULL if the program lacks the stage */
    struct program_sampler samplers[MAX_STAGE_SAMPLERS];
    uint8_t blocks[MAX_STAGE_BLOCKS]; /* block number n in the IR is program->blocks[blocks[n]] */
    uint8_t sampler_count, block_count;
    const char *source;      /* under IVY_DEBUG=asm, if the stage is one shader; else NULL */
    uint64_t builtin_inputs; /* varying slots of the compatibility built-ins that the stage reads */
};

/* Consecutive components of one output slot of the last stage before the rasterizer. */
struct capture_output {
    uint8_t slot, component, count, buffer;
    uint16_t offset; /* in words, within the vertex's record in that buffer */
};

struct program_capture {
    struct program_variable *varyings; /* as named in the link options */
    struct capture_output *outputs;
    uint32_t varying_count, output_count;
    uint32_t strides[MAX_CAPTURE_BUFFERS]; /* in words; 0 for an unused buffer */
    bool separate;
};

struct ivy_program {
    atomic_uint references;
    struct arena arena; /* holds all of it */
    bool ok;
    const char *log;
    bool es;
    uint16_t version;
    uint64_t key[2]; /* a hash of all that the link depended on */

    struct program_stage stages[IVY_STAGES];

    struct program_uniform *uniforms;
    struct program_block *blocks;
    struct program_variable *attributes, *outputs;
    uint32_t uniform_count, block_count, attribute_count, output_count;
    uint32_t *uniform_defaults; /* initializers and sampler bindings; else zeros */
    uint32_t uniform_words;

    uint32_t attributes_read; /* a bit for each enum vertex_attribute that the optimized code reads */
    uint32_t blend_support;   /* a bit for each enum ivy_advanced_blend named in layout(blend_support_...) */
    bool writes_second_source;
    struct {
        uint32_t input, output; /* GL_POINTS, GL_TRIANGLES_ADJACENCY and so on */
        uint32_t max_vertices;
    } geometry;
    struct program_capture capture;
};

/* ivy_program_link with only the given passes (ir/passes.h), whatever the environment says. */
struct ivy_program *program_link_with(struct ivy_shader *const *shaders, size_t count,
                                      const struct ivy_link_options *options, uint32_t passes);
