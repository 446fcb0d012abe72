/* The Gen7 back end's interface: the IR of one stage in, machine code and what it needs from the driver out. */
#pragma once

#include "compiler/ir/access.h"

enum { GEN7_NONE = 0xff, GEN7_MAX_ATTRIBUTES = 32 };

/* The state that the code depends on. It has no padding, so it can be hashed and compared as bytes. */
struct gen7_key {
    uint64_t previous_outputs; /* of the stage before, where gen7_needs_previous_outputs says so; else 0 */
    uint32_t mcs_samplers;     /* the multisample textures that have an MCS */
    uint8_t color_targets;     /* colours from this index up are dropped; colour 0 is always written */
    bool dual_source;          /* send the second colour too */
    bool alpha_to_all;         /* send colour 0's alpha to targets 1 and up: alpha test, alpha to coverage */
    bool replicate_color;      /* for fast clears and resolves: colour 0 comes from uniforms; gives SIMD16 alone */
    bool no_simd16;            /* depth is written at 8 samples */
    bool no_scratch;           /* a blit's or a clear's: IVY_DEBUG=spill leaves it alone */
    bool robust;               /* every access to a buffer or an image is tested against its size */
    uint8_t group_threads;     /* the most that a work group may have; 0 for GT2's */
    uint8_t patch_vertices;    /* that a control shader is given */
    bool pulls_blocks;         /* the CPU cannot read the uniform blocks, so none of their words is pushed */
    uint8_t unused[2];
};

/* Where each varying lies in a vertex's URB entry, in units of 16 bytes. Point size, layer and viewport are in
 * the header, at 0; a back colour follows its front colour. */
struct gen7_vue_map {
    uint8_t position[IR_SLOT_COUNT]; /* GEN7_NONE if absent */
    uint8_t length;
};

struct gen7_statistics {
    uint32_t instructions, loops, cycles, spills, fills, sends;
};

/* The stages before the rasterizer have the first alone, and only fragment shaders the last. */
enum gen7_width { GEN7_VEC4, GEN7_SIMD8 = GEN7_VEC4, GEN7_SIMD16, GEN7_SIMD32, GEN7_WIDTHS };

struct gen7_entry {
    uint32_t offset, size;   /* in the kernel's code, 64-byte aligned; the size is 0 if this width is absent */
    uint32_t start_register; /* Dispatch GRF Start Register */
    struct gen7_statistics statistics;
};

/* Bits of 3DSTATE_WM's Barycentric Interpolation Mode. */
enum gen7_barycentric {
    GEN7_PERSPECTIVE_PIXEL,
    GEN7_PERSPECTIVE_CENTROID,
    GEN7_PERSPECTIVE_SAMPLE,
    GEN7_LINEAR_PIXEL,
    GEN7_LINEAR_CENTROID,
    GEN7_LINEAR_SAMPLE,
    GEN7_BARYCENTRICS,
};

/* Values of 3DSTATE_GS's Dispatch Mode. */
enum gen7_gs_dispatch { GEN7_GS_SINGLE, GEN7_GS_DUAL_INSTANCE, GEN7_GS_DUAL_OBJECT };

/* What constants are made from: the program's uniforms, the system values, and each of the stage's uniform blocks. */
enum gen7_source { GEN7_UNIFORMS, GEN7_SYSTEM, GEN7_BLOCK0, GEN7_SOURCES = GEN7_BLOCK0 + 14 };

struct gen7_words {
    const uint32_t *items;
    uint32_t count; /* those after it read as 0 */
};

struct gen7_constant_copy {
    uint32_t to, from, count, source;
};

struct gen7_constant_step {
    uint32_t op : 8, to : 24, from[3]; /* enum ir_op, and words of the block */
};

/* How to make the stage's block of constants: start from `image`, copy, then compute. See gen7_fill_constants. */
struct gen7_constants {
    uint32_t *image;
    struct gen7_constant_copy *copies;
    struct gen7_constant_step *steps;
    uint32_t copy_count, step_count;
    uint32_t words;          /* room that the block needs, a multiple of 8; 0 if there are no constants */
    uint32_t push_registers; /* the read length of constant buffer 0, which is the block's start */
    uint64_t system_values;  /* a bit for each enum ir_system_value that is read */
    uint16_t sources;        /* a bit for each enum gen7_source that is read */
};

/* Indices in the binding table. Target n is at n, and target 0 exists in every fragment shader. Uniform blocks
 * and the block of constants are R32G32B32A32_FLOAT buffers. Sampler n uses SAMPLER_STATE n. */
struct gen7_bindings {
    uint8_t first_texture, first_gather_surface, first_block; /* plus the number in the IR */
    uint8_t constants; /* the whole block of constants; GEN7_NONE if nothing is pulled */
    uint8_t count;
    bool has_gaps; /* not every entry is a target, texture or uniform block in use */

    /* Storage and counter buffers are RAW. An image has its own format if its texel_bytes are 0. Otherwise the shader
     * converts: it is one channel of so many bytes of UINT, or above 4 its whole memory as RAW. */
    uint8_t first[IR_TABLES], texel_bytes[IR_MAX_IMAGES];
    uint8_t descriptors; /* struct ir_descriptors, as a uniform block; or GEN7_NONE */
    uint32_t used[IR_TABLES], written[IR_TABLES];

    uint32_t samplers_used, gather_surfaces;
    uint32_t blocks_used; /* those that are read through messages */
};

struct gen7_kernel {
    uint32_t stage; /* enum ivy_stage */
    uint32_t code_size;
    uint8_t *code; /* upload it 64-byte aligned, with 128 mapped bytes after it (E21) */
    struct gen7_entry entries[GEN7_WIDTHS];
    struct gen7_constants constants;
    struct gen7_bindings bindings;
    uint32_t scratch_size; /* bytes for each thread: 0, or a power of two from 1 KB; in compute, any whole KB */

    /* The stages before the rasterizer. */
    uint64_t outputs; /* the slots that are written; the next stage's previous_outputs */
    struct gen7_vue_map vue;
    uint32_t urb_read_length; /* in pairs of slots, from offset 0 */
    uint32_t urb_entry_size;  /* in units of 64 bytes, at least 1; has room for a vertex shader's inputs */

    struct {
        uint32_t attributes; /* the elements: these of enum vertex_attribute, lowest first */
        bool ids;            /* then one more, with the vertex id in z and the instance id in w */
        bool first_vertex;   /* and IR_SYS_FIRST_VERTEX in x and y */
        bool draw;           /* then one with IR_SYS_DRAW */
    } vertex;

    struct {
        uint8_t threads; /* for each patch */
    } control;

    struct {
        uint8_t dispatch;            /* enum gen7_gs_dispatch */
        uint8_t control_header_size; /* in units of 32 bytes */
        bool stream_ids;             /* that header holds the vertices' streams, rather than cut bits */
        uint8_t vertex_size;         /* of an output vertex, in units of 16 bytes; always even */
        bool primitive_id;           /* Include Primitive ID */
    } geometry;

    struct {
        /* The varying that each attribute wants, or GEN7_NONE. With more than 16, attribute n is at VUE
         * position 2 * read_offset + n, unless the VUE lacks it; otherwise the read offset is the driver's choice. */
        uint8_t slots[GEN7_MAX_ATTRIBUTES];
        uint8_t attribute_count, read_offset;
        uint8_t barycentrics;       /* a bit for each enum gen7_barycentric */
        uint8_t targets;            /* a bit for each target that is written */
        uint32_t flat, shade_model; /* a bit for each attribute that is constant: always, or under flat shading */
        bool source_depth, source_w, kills, writes_depth, dual_source, early_tests;
        bool writes_memory;
        bool per_sample, reads_sample_mask, writes_sample_mask;
    } fragment;

    /* A thread's payload is the pushed constants, then a word for each lane with its invocation's index. */
    struct {
        uint32_t invocations, shared_size; /* of a group; the most, if its size is variable */
        uint8_t lanes;                     /* of the only entry: 8, 16, or 32 in the place of SIMD16 */
        bool has_barrier;
    } compute;
};

/* True for control and geometry shaders, and for a fragment shader with more than 16 inputs. */
bool gen7_needs_previous_outputs(const struct ir_shader *shader);

/* The key that a link compiles. `previous` is the kernel of the stage before, or NULL. */
struct gen7_key gen7_likely_key(const struct ir_shader *shader, const struct gen7_kernel *previous);

#define GEN7_OUT_OF_MEMORY "out of memory"

/* Compiles an optimized shader, which is only read. The kernel is one block of memory, for free().
 * Gives NULL when memory runs out or a limit of the chip is passed; *error, if asked for, is then a static string. */
struct gen7_kernel *gen7_compile(const struct ir_shader *shader, const struct gen7_key *key, const char **error);

/* What a vertex shader must do to an attribute that the chip cannot convert. */
enum attribute_fix {
    FIX_FIXED_CHANNELS = 7, /* this many are 16.16, fetched as whole numbers */
    FIX_SIGNED = 1 << 3,    /* these four apply to 10-10-10-2, fetched as unsigned integers */
    FIX_NORMALIZE = 1 << 4,
    FIX_SCALE = 1 << 5,
    FIX_SWAP_RED_BLUE = 1 << 6,
    FIX_SIGN_OF_W = 1 << 7, /* x, y and z are right; the two bits of w were normalized as unsigned */
};

/* A copy of a vertex kernel that first applies these, by enum vertex_attribute. NULL when memory runs out. */
struct gen7_kernel *gen7_fix_attributes(const struct gen7_kernel *kernel, const uint8_t *fixes);

/* Writes constants->words words, and reads some back. Only the sources that it names need be there. */
void gen7_fill_constants(const struct gen7_constants *constants, const struct gen7_words *sources, uint32_t *block);

/* The uniforms that they are made from, as ivy_uniform_slots() has them. */
uint64_t gen7_uniform_slots(const struct gen7_constants *constants);

struct gen7_vue_map gen7_map_vue(uint64_t outputs);

/* The channel of the VUE's header that holds a slot, or 0. */
static inline unsigned
gen7_header_channel(unsigned slot)
{
    return slot == IR_SLOT_LAYER ? 1 : slot == IR_SLOT_VIEWPORT ? 2 : slot == IR_SLOT_POINT_SIZE ? 3 : 0;
}

/* Bytes for this build alone. Reading advances *data, and gives NULL if the bytes or memory run out. */
void gen7_serialize(const struct gen7_kernel *kernel, struct text *out);
struct gen7_kernel *gen7_deserialize(const uint8_t **data, const uint8_t *end);

/* shader-db's line for one width that is present, with no newline. */
enum { GEN7_STATISTICS_LINE = 160 };
void gen7_statistics_line(const struct gen7_kernel *kernel, enum gen7_width width, char line[GEN7_STATISTICS_LINE]);

/* Compiles as gen7_compile does, and appends the instructions under their source lines. `source` may be NULL. */
struct gen7_kernel *gen7_compile_listing(const struct ir_shader *shader, const struct gen7_key *key, const char *source,
                                         struct text *listing, const char **error);
