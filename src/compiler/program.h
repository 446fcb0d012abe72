/* What a link produces: the IR of each stage, and the reflection that the state tracker and driver read.
 * Nothing here changes after the link. Types are named by their OpenGL enumerants, such as GL_FLOAT_VEC4.
 */
#pragma once

#include <stdatomic.h>

#include "ivy/compiler.h"
#include "util/array.h"

/* Limits that both the linker and glGet report. */
enum {
    MAX_GENERIC_ATTRIBUTES = 16,
    MAX_TEXTURE_COORDS = 8,
    MAX_LIGHTS = 8,
    MAX_CLIP_DISTANCES = 8,
    MAX_DRAW_BUFFERS = 8,
    MAX_DUAL_SOURCE_DRAW_BUFFERS = 1,
    MAX_STAGE_SAMPLERS = 16,
    MAX_COMBINED_SAMPLERS = 96,
    MAX_STAGE_BLOCKS = 14,
    MAX_COMBINED_BLOCKS = 84,
    MAX_BLOCK_BYTES = 65536,
    MAX_STAGE_IMAGES = 32, /* of the fragment and compute stages; the others have none */
    MAX_IMAGE_UNITS = 32,
    MAX_STORAGE_BINDINGS = 96,
    MAX_COUNTER_BINDINGS = 16,
    MAX_COUNTER_BUFFER_BYTES = 16384,
    MAX_STAGE_STORAGE_BLOCKS = 16,
    MAX_COMBINED_STORAGE_BLOCKS = 96,
    MAX_STORAGE_BLOCK_BYTES = 1 << 27,
    MAX_STAGE_COUNTER_BUFFERS = 16,
    MAX_COMBINED_COUNTER_BUFFERS = 96,
    MAX_COMBINED_COUNTERS = 4096,
    MAX_OUTPUT_RESOURCES = MAX_DRAW_BUFFERS + MAX_IMAGE_UNITS + MAX_COMBINED_STORAGE_BLOCKS,
    MAX_SHARED_BYTES = 65536,
    MAX_GROUP_INVOCATIONS = 1024,         /* and along X or Y */
    MAX_VARIABLE_GROUP_INVOCATIONS = 512, /* likewise */
    MAX_GROUP_DEPTH = 64,
    MAX_GROUP_COUNT = 65535,
    MAX_UNIFORM_LOCATIONS = 65536,
    MAX_SUBROUTINES = 256,
    MAX_SUBROUTINE_LOCATIONS = 1024,
    MAX_PATCH_VERTICES = 32,
    MAX_PATCH_COMPONENTS = 120,
    MAX_TESS_CONTROL_TOTAL_OUTPUT_COMPONENTS = 4096,
    MAX_TESS_LEVEL = 64,
    MAX_GEOMETRY_INVOCATIONS = 32,
    MAX_VERTEX_STREAMS = 4,
    MAX_VIEWPORTS = 16,
    MAX_UNIFORM_COMPONENTS = 16384,
    MAX_VARYING_COMPONENTS = 128,
    MAX_GEOMETRY_INPUT_COMPONENTS = 64,
    MAX_GEOMETRY_OUTPUT_VERTICES = 256,
    MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS = 1024,
    MAX_CAPTURE_BUFFERS = 4,
    MAX_CAPTURE_INTERLEAVED_COMPONENTS = 64,
    MAX_CAPTURE_SEPARATE_COMPONENTS = 16,
    MAX_SAMPLES = 8,
    MIN_GATHER_OFFSET = -32,
    MAX_GATHER_OFFSET = 31,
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
    VALUE_DOUBLE,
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
    SAMPLER_CUBE_ARRAY,
    SAMPLER_TARGET_COUNT,
};

static inline bool
sampler_is_cube(unsigned target)
{
    return target == SAMPLER_CUBE || target == SAMPLER_CUBE_ARRAY;
}

/* The interfaces of glGetProgramInterfaceiv. */
enum resource_kind {
    RESOURCE_UNIFORM,
    RESOURCE_UNIFORM_BLOCK,
    RESOURCE_COUNTER_BUFFER,
    RESOURCE_BUFFER_VARIABLE,
    RESOURCE_STORAGE_BLOCK,
    RESOURCE_INPUT,  /* of the first stage */
    RESOURCE_OUTPUT, /* of the last */
    RESOURCE_CAPTURED_VARYING,
    RESOURCE_CAPTURE_BUFFER,
    RESOURCE_SUBROUTINE, /* this and the next: plus the stage */
    RESOURCE_SUBROUTINE_UNIFORM = RESOURCE_SUBROUTINE + IVY_STAGES,
    RESOURCE_KINDS = RESOURCE_SUBROUTINE_UNIFORM + IVY_STAGES,
};

/* Something active that the API can ask about: a block, a buffer, or a variable that is no structure, such as
 * `lights[1].colour` or `gl_LightSource[0].position`. What does not apply is 0, unless noted. */
struct program_resource {
    const char *name; /* a variable's lacks a final [0]; each element of an array of blocks is a block, `name[1]` */
    uint8_t stages;   /* a bit for each stage that uses it */
    uint8_t program;  /* in a link of separable programs, the first stage of the one that it comes from */
    /* A member's block or buffer, else -1. A block has that of its members: the first element's index, in an array. */
    int16_t block;

    /* Variables */
    uint32_t gl_type;
    uint32_t array_size;   /* 0 if it is no array, or one whose size is its buffer's */
    uint8_t kind;          /* enum value_kind */
    uint8_t rows, columns; /* a vector has one column */
    bool is_array, row_major, patch;
    bool is_nameless; /* the linker made its name up, so the API shows none */
    bool builtin;     /* such a uniform is GL state, which the state tracker fills */
    uint8_t component, index;
    int16_t counter_buffer; /* or -1 */
    int32_t location;       /* or -1; of a subroutine, its index */
    uint32_t offset;        /* in a buffer in bytes; else in words, with 4 * resource_slots() to an element */
    uint32_t array_stride, matrix_stride, top_level_size, top_level_stride;
    uint32_t first_compatible, compatible_count; /* of a subroutine uniform, in `compatible_subroutines` */

    /* Blocks and buffers */
    uint32_t binding; /* from the source */
    uint32_t size;    /* in bytes; of a capture buffer, one vertex's */
};

struct resource_list {
    struct program_resource *items;
    uint32_t count;
};

/* The slots of four words that one element takes. A column of three or four doubles takes two. */
static inline unsigned
resource_slots(const struct program_resource *variable)
{
    return variable->columns * (variable->kind == VALUE_DOUBLE && variable->rows > 2 ? 2 : 1);
}

/* Whether a uniform's value is among the program's uniform words. */
static inline bool
resource_has_words(const struct program_resource *uniform)
{
    return uniform->block < 0 && uniform->counter_buffer < 0;
}

struct location_range {
    uint32_t first, count;
};

enum { COORD_ORIGIN_UPPER_LEFT = 1, COORD_CENTER_INTEGER = 2 };

/* What a stage declares about all of itself. Primitives and the like are OpenGL enumerants. */
struct stage_layout {
    /* -1 unless given */
    int32_t input_primitive, output_primitive, max_vertices, invocations;
    int32_t patch_vertices, spacing, winding;
    int32_t local_size[3]; /* zeros for local_size_variable */
    int32_t quads;         /* enum ir_quads */
    int32_t depth_layout;
    int32_t capture_strides[MAX_CAPTURE_BUFFERS]; /* in bytes */

    uint32_t blend_support;
    uint8_t coord_conventions;
    bool early_tests, point_mode;
    bool declares_capture; /* so the varyings that the application names are ignored */
};

#define NO_STAGE_LAYOUT \
    ((struct stage_layout){ -1, -1, -1, -1, -1, -1, -1, { -1, -1, -1 }, -1, -1, { -1, -1, -1, -1 } })

/* Sampler or image number n in a stage's IR. */
struct program_sampler {
    uint32_t unit_offset; /* the uniform word that holds its unit */
    uint8_t target;       /* enum sampler_target */
    uint8_t kind;         /* enum value_kind of its result */
    bool shadow;
};

struct program_stage {
    struct ir_shader *ir; /* optimized; NULL if the program lacks the stage */
    struct stage_layout layout;
    struct program_sampler samplers[MAX_STAGE_SAMPLERS], images[MAX_STAGE_IMAGES];
    /* Each number in the IR gives an index among the program's resources of that kind. */
    uint8_t blocks[MAX_STAGE_BLOCKS], storage_blocks[MAX_STAGE_STORAGE_BLOCKS];
    uint8_t counter_buffers[MAX_STAGE_COUNTER_BUFFERS];
    uint8_t sampler_count, image_count, block_count, storage_block_count, counter_buffer_count;
    uint16_t subroutine_location_count;
    const char *source;      /* under IVY_DEBUG=asm, if the stage is one shader; else NULL */
    uint64_t builtin_inputs; /* varying slots of the compatibility built-ins that the stage reads */
};

/* Consecutive components of one output slot of the last stage before the rasterizer. */
struct capture_output {
    uint8_t slot, component, count, buffer;
    uint16_t offset; /* in words, within the vertex's record in that buffer */
};

struct program_capture {
    struct capture_output *outputs;
    uint32_t output_count;
    uint32_t strides[MAX_CAPTURE_BUFFERS]; /* in words; 0 for an unused buffer */
    uint8_t streams[MAX_CAPTURE_BUFFERS];  /* that feeds each */
    bool separate;
};

struct ivy_program {
    atomic_uint references;
    struct arena arena; /* holds all of it */
    bool ok;
    const char *log;
    bool es, separable;
    uint16_t version;
    uint64_t key[2]; /* a hash of all that the link depended on */

    struct program_stage stages[IVY_STAGES];
    uint8_t stage_mask; /* a bit for each that it has */

    struct resource_list resources[RESOURCE_KINDS];
    struct location_range *given_locations; /* all that the source gives to uniforms, active or not */
    uint32_t given_location_count, location_count;
    uint8_t *compatible_subroutines; /* their indices */
    uint32_t compatible_subroutine_count;
    uint32_t *uniform_defaults; /* initializers and sampler bindings; else zeros */
    uint32_t uniform_words;

    uint32_t attributes_read; /* a bit for each enum vertex_attribute that the optimized code reads */
    /* The z and w of a dvec3 or dvec4 are read as an attribute that the program has no other use for. */
    uint32_t upper_halves;
    uint8_t lower_half_of[ATTRIBUTE_COUNT];
    uint32_t blend_support; /* a bit for each enum ivy_advanced_blend named in layout(blend_support_...) */
    bool writes_second_source;
    struct {
        uint32_t input, output; /* GL_POINTS, GL_TRIANGLES_ADJACENCY and so on */
        uint32_t max_vertices;
    } geometry;
    struct program_capture capture;
};

/* The resource that a name means, or NULL. `element` takes a variable's final subscript; with NULL, that must be 0. */
const struct program_resource *program_find_resource(const struct ivy_program *program, enum resource_kind kind,
                                                     const char *name, uint32_t *element);

/* ivy_program_link with only the given passes (ir/passes.h), whatever the environment says. */
struct ivy_program *program_link_with(struct ivy_shader *const *shaders, size_t count,
                                      const struct ivy_link_options *options, uint32_t passes);
