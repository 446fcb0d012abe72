/* The middle IR: a shader is one array of instructions in program order, in SSA form.
 *
 *     %1 = const 0                      A value is named by the index of its instruction.
 *     %2 = input 0                      Constants and undefined values come first.
 *     %3 = flt %2.x, %1
 *     if %3                             Control flow is marked in the same array, and nests.
 *         %5 = fneg %2.xy
 *     else
 *     endif
 *     %8 = phi %5, %2.xy                Phis stand directly after endif, loop and endloop.
 *
 * Scope is lexical: a value made inside a branch or a loop gets out only through a phi. So a value
 * dominates exactly the rest of the construct that it stands in, and blocks need no numbers or edges.
 * The only jump is break, and nothing follows it in its branch; see builder.h for the others.
 * A phi's sources are: after endif, then and else; after loop, entry and back edge; after endloop, one
 * for each break in order. An edge that is never taken has an undefined value.
 *
 * Each output slot is written at most once, in a run of outputs and their vecs that ends a vertex or fragment
 * shader or stands directly before an emit. After optimization, a fragment shader's arithmetic, derivatives
 * and phis are all scalar, and nothing reduces; vec only gathers sources for the other instructions.
 *
 * Instructions are not inserted or removed in place: a pass copies the shader through the builder (edit.h).
 */
#pragma once

#include "compiler/ir/ops.h"
#include "compiler/stage.h"
#include "util/arena.h"
#include "util/text.h"

/* One to four components of an instruction's result, in any order: a swizzle costs no instruction.
 * Bits 31:10 are the index, 9:8 the width less one, and 7:0 the swizzle, x lowest, as Gen7 encodes it.
 * Lanes past the width repeat the last one, so equal values are equal integers. */
typedef uint32_t ir_value;

enum { IR_NONE = 0, IR_MAX_SOURCES = 5, IR_MAX_INSTRUCTIONS = 1 << 22 };

static inline uint32_t
ir_index(ir_value value)
{
    return value >> 10;
}

static inline unsigned
ir_width(ir_value value)
{
    return (value >> 8 & 3) + 1;
}

/* The component of the instruction's result that a lane of the value reads. */
static inline unsigned
ir_component(ir_value value, unsigned lane)
{
    return value >> 2 * lane & 3;
}

extern const uint8_t ir_components_behind_pair[4][16]; /* for a mask of two lanes, and their half of a swizzle */

/* The components that a mask of lanes reads. */
static inline unsigned
ir_components_behind(ir_value value, unsigned lanes)
{
    return ir_components_behind_pair[lanes & 3][value & 0xf] | ir_components_behind_pair[lanes >> 2][value >> 4 & 0xf];
}

static inline unsigned
ir_components_read(ir_value value)
{
    return ir_components_behind(value, 0xf);
}

#define IR_SWIZZLE(x, y, z, w) ((x) | (y) << 2 | (z) << 4 | (w) << 6)

static inline ir_value
ir_make_value(uint32_t index, unsigned width, unsigned swizzle)
{
    unsigned last = 2 * (width - 1), kept = BIT_MASK(last);

    return index << 10 | (width - 1) << 8 | (swizzle & kept) | ((swizzle >> last & 3) * 0x55 & ~kept);
}

static inline ir_value
ir_whole(uint32_t index, unsigned width)
{
    return ir_make_value(index, width, IR_SWIZZLE(0, 1, 2, 3));
}

static inline ir_value
ir_swizzle(ir_value value, unsigned width, unsigned swizzle)
{
    return ir_make_value(ir_index(value), width,
                         IR_SWIZZLE(ir_component(value, swizzle & 3), ir_component(value, swizzle >> 2 & 3),
                                    ir_component(value, swizzle >> 4 & 3), ir_component(value, swizzle >> 6 & 3)));
}

static inline ir_value
ir_splat(ir_value value, unsigned lane, unsigned width)
{
    return (value & ~0x3ffu) | (width - 1) << 8 | ir_component(value, lane) * 0x55;
}

static inline ir_value
ir_lane(ir_value value, unsigned lane)
{
    return ir_splat(value, lane, 1);
}

static inline ir_value
ir_lanes(ir_value value, unsigned first, unsigned count)
{
    return ir_make_value(ir_index(value), count, (value & 0xff) >> 2 * first);
}

/* The source of an operation on components, as seen through a value that names its result. */
static inline ir_value
ir_through(ir_value source, ir_value value)
{
    return ir_width(value) == 1 ? ir_lane(source, value & 3) : ir_swizzle(source, ir_width(value), value & 0xff);
}

/* What passes between stages. A vertex shader's inputs are enum vertex_attribute instead. */
enum ir_varying_slot {
    IR_SLOT_POSITION,
    IR_SLOT_POINT_SIZE, /* scalars are in x */
    IR_SLOT_LAYER,
    IR_SLOT_PRIMITIVE_ID,
    IR_SLOT_CLIP_DISTANCE0, /* distances 0 to 3; cull distance n is distance 7 - n */
    IR_SLOT_CLIP_DISTANCE1,
    IR_SLOT_CLIP_VERTEX,
    IR_SLOT_EDGE_FLAG,
    IR_SLOT_COLOR0,
    IR_SLOT_COLOR1,
    IR_SLOT_BACK_COLOR0,
    IR_SLOT_BACK_COLOR1,
    IR_SLOT_FOG,
    IR_SLOT_POINT_COORD, /* only a fragment input */
    IR_SLOT_VIEWPORT,
    IR_SLOT_TEXCOORD0 = 16,
    IR_SLOT_TESS_OUTER = 24, /* of a patch, and never of a vertex */
    IR_SLOT_TESS_INNER,
    IR_SLOT_BOUNDING_BOX, /* two slots, which nothing reads */
    IR_SLOT_GENERIC0 = 32,
    IR_SLOT_COUNT = 64,
};

enum ir_fragment_output { IR_OUT_COLOR0, IR_OUT_SECOND_COLOR = 8, IR_OUT_DEPTH, IR_OUT_SAMPLE_MASK, IR_OUT_COUNT };

/* All the components of a slot are flat or none is. */
enum ir_interpolation {
    IR_SMOOTH,
    IR_NOPERSPECTIVE,
    IR_FLAT,
    IR_SHADE_MODEL, /* a legacy colour: smooth, unless the driver makes the attribute constant */
    IR_MODE_BITS = 3,

    /* One of these may be added to a mode other than flat. Without one, the value is that at the pixel's centre. */
    IR_CENTROID = 1 << 2,
    IR_AT_SAMPLE = 2 << 2,
    IR_AT_CENTER = 3 << 2,    /* and stays there when every sample is shaded */
    IR_PLANE_SLOPE1 = 4 << 2, /* the second vertex's value less the first's; see ir_interpolate_at */
    IR_PLANE_SLOPE2 = 5 << 2,
};

enum ir_system_value {
    IR_SYS_VERTEX_ID,
    IR_SYS_INSTANCE_ID,
    IR_SYS_PRIMITIVE_ID, /* a fragment shader reads the slot instead */
    IR_SYS_FRONT_FACING,
    IR_SYS_PIXEL, /* floats: whole column and row in memory, source depth, source W; see ir_frag_coord */

    /* The driver pushes the rest. */
    IR_SYS_FLIP, /* for H rows: (-1, H - 0.5, 1, 0.5) under flip_y, else (1, 0.5, -1, H - 0.5) */
    IR_SYS_CLIP_PLANE0,
    IR_SYS_DRIVER0 = IR_SYS_CLIP_PLANE0 + 8, /* whatever the driver's own lowering needs */
    /* These eight are not pushed: the colours already in the targets, which the driver lowers to fetches. */
    IR_SYS_TARGET0 = 30,
    IR_SYS_SAMPLE_PATTERN = 38, /* the samples, then a byte for each: sixteenths of x above those of y */

    /* From the payload again. */
    IR_SYS_SAMPLE_ID,
    IR_SYS_SAMPLE_MASK,
    IR_SYS_HELPER,
    /* The two barycentrics and 1 over w, at the centre. Then the steps to the next column, and to the next row, of the
     * barycentrics over w and of 1 over w. */
    IR_SYS_PERSPECTIVE_WEIGHTS,
    IR_SYS_LINEAR_WEIGHTS = IR_SYS_PERSPECTIVE_WEIGHTS + 3, /* likewise, with w taken as 1 */
    IR_SYS_INVOCATION_ID = 48,
    IR_SYS_TESS_COORD,   /* z only of triangles */
    IR_SYS_FIRST_VERTEX, /* x: the draw's first or base vertex; y: its first instance */
    IR_SYS_DRAW,         /* x: its number in a multiple draw; y: true if it has indices */

    /* These are pushed too. */
    IR_SYS_PATCH_VERTICES = 56, /* that the draw gives each patch */
    IR_SYS_OUTER_LEVELS,        /* for a program with no control stage */
    IR_SYS_INNER_LEVELS,
    IR_SYS_GROUP_SIZE,
    IR_SYS_COUNT = 64,

    /* No instruction has these: ir_system() works them out. */
    IR_SYS_BASE_VERTEX = 128,
    IR_SYS_BASE_INSTANCE,
};

static inline bool
ir_system_is_pushed(unsigned value)
{
    return (value >= IR_SYS_FLIP && value < IR_SYS_TARGET0) || value == IR_SYS_SAMPLE_PATTERN ||
           value >= IR_SYS_PATCH_VERTICES;
}

enum ir_patch_source {
    IR_PATCH_OFFSET, /* if present, added to .patch.slot; it is below .patch.range */
    IR_PATCH_VERTEX, /* absent for a slot of the whole patch; may be out of range in a load */
    IR_PATCH_VALUE,  /* four components, of which those in .patch.mask are stored */
};

enum { IR_MAX_PATCH_VERTICES = 32, IR_STREAMS = 4 };
enum ir_domain { IR_DOMAIN_TRIANGLES, IR_DOMAIN_QUADS, IR_DOMAIN_ISOLINES };
enum ir_spacing { IR_SPACING_EQUAL, IR_SPACING_ODD, IR_SPACING_EVEN };

/* What the two tessellation stages of a program agree on. */
struct ir_patch {
    uint64_t slots, vertex_slots; /* that take room in it, besides those that the shader itself uses */
    uint8_t vertices;             /* that the control stage makes; 0 for as many as the draw gives */
    uint8_t domain, spacing;
    bool clockwise, points;
};

/* Samplers and blocks are numbered below this. Dead code takes numbers too, so it is more than the chip has. */
enum { IR_MAX_BINDINGS = 32 };

enum ir_texture_source {
    IR_TEX_COORD, /* with the layer last; a cube's is normalized */
    IR_TEX_LEVEL, /* the lod, the bias or the sample; may be absent in tex_fetch and tex_size */
    IR_TEX_DDX = IR_TEX_LEVEL,
    IR_TEX_OFFSET = IR_TEX_LEVEL, /* a gather's, if it is not in .texture */
    IR_TEX_DDY,
    IR_TEX_REFERENCE,     /* present for shadow comparison */
    IR_TEX_SAMPLER_INDEX, /* if present, added to .sampler; the same in all lanes, and in range */
};

struct ir_texture {
    uint32_t sampler : 5;
    uint32_t sampler_count : 5; /* how many samplers from there an index may reach; else 1 */
    uint32_t target : 4;        /* enum sampler_target */
    int32_t offset_u : 4, offset_v : 4, offset_r : 4;
    uint32_t component : 2;
    uint32_t gather_surface : 1; /* the sampler's second surface, which the driver adds for gathers of some formats */
};

/* A discarded pixel runs on as a helper, but may have been discarded because it would never leave a loop. So it goes
 * round only while a neighbour that is not discarded does, or for this many trips after a discard outside all loops. */
enum { IR_DISCARD_PATIENCE = 256 };

/* Which of a stage's lists a binding's number is in. */
enum ir_table { IR_TABLE_STORAGE, IR_TABLE_COUNTERS, IR_TABLE_IMAGES, IR_TABLES };

struct ir_access {
    uint32_t binding : 5;
    uint32_t more : 5;   /* how many bindings after it an index may reach */
    uint32_t table : 2;  /* enum ir_table; the back end reaches some images as buffers */
    uint32_t atomic : 4; /* enum ir_atomic */
    uint32_t target : 4; /* of an image: enum sampler_target */
    uint32_t format : 8; /* of an image: enum ivy_format, or none for one that is only written */
};

enum ir_flag {
    IR_EXACT = 1 << 0, /* these two are explained in strictness.h */
    IR_REPEATABLE = 1 << 1,
    IR_STRICTNESS = IR_EXACT | IR_REPEATABLE,
    /* Depends only on constants and on uniforms and blocks at fixed slots, so the CPU can compute it.
     * Constants and such loads have it too. */
    IR_FROM_UNIFORMS = 1 << 2,
    IR_SAME_IN_ALL_LANES = 1 << 3, /* the above, or indexed by it, or from pushed values; never set on a phi */
};

struct ir_instr {
    uint8_t op;        /* enum ir_op */
    uint8_t width;     /* of the result; 0 if there is none */
    uint8_t flags;     /* enum ir_flag */
    uint8_t read_mask; /* the components of the result that matter; never 0 if there is a result */
    uint32_t line;     /* in the source, or 0 */
    union {
        ir_value src[IR_MAX_SOURCES];
        uint32_t bits[4];
        struct {
            uint32_t first, count; /* in the shader's phi_sources */
            uint32_t marker;       /* the endif, loop or endloop that it follows */
        } phi;
    };
    union {
        uint32_t immediate; /* all of the below at once */
        struct {
            uint8_t slot, mask;
            uint8_t interpolation; /* of a fragment input */
            uint8_t vertex;        /* of a geometry input */
        } io;
        struct {
            uint16_t slot;  /* in units of four words */
            uint16_t range; /* how many slots from there an offset should reach; it may stray */
        } uniform;
        struct {
            uint16_t slot;       /* in units of 16 bytes */
            uint8_t index, more; /* the block's number in this stage; how many after it an index may reach */
        } block;
        struct {
            uint32_t index : 28, mask : 4;
        } array;
        struct ir_access access;
        uint32_t spaces; /* enum ir_space */
        struct {
            uint8_t slot, mask, range;
        } patch;
        struct ir_texture texture;
        uint32_t partner, ordinal, stream;
        uint32_t contracts; /* of a sum: how many of its sources, from the first, were written as products in it */
    };
};

/* A local array that is indexed dynamically. It starts undefined. */
struct ir_array {
    uint32_t length, width;
};

/* Which four invocations of a work group are neighbours in a derivative. They run in consecutive lanes. */
enum ir_quads { IR_NO_QUADS, IR_SQUARE_QUADS, IR_LINEAR_QUADS };

struct ir_info {
    /* Set by whoever builds the shader. */
    uint32_t shared_size;   /* in bytes; this and the next: compute shaders */
    uint16_t group_size[3]; /* zeros if the dispatch gives it, as IR_SYS_GROUP_SIZE */
    uint64_t invariant_outputs;
    uint64_t repeatable_outputs; /* besides a position or a depth */
    uint8_t clip_distances;      /* the size of gl_ClipDistance, if it is written */
    bool broadcast_color;        /* gl_FragColor: colour 0 goes to every target */
    bool early_tests;
    bool keeps_arrays; /* as values they would need too many phis */
    bool demotes;      /* what a discarded pixel computes must be right, as for any other helper */
    uint8_t quads;     /* enum ir_quads, of a compute shader */
    bool per_sample;   /* a fragment shader that runs for each sample */
    bool origin_upper_left, pixel_center_integer; /* set them before ir_frag_coord, which applies them */
    uint8_t input_vertices;                       /* this and the next four: geometry shaders */
    uint16_t input_primitive, output_primitive;   /* GL_POINTS and so on */
    uint16_t max_vertices;
    uint8_t invocations; /* 0 means 1 */
    uint8_t cull_distances;
    uint64_t indexed_outputs; /* the next stage indexes these slots, so each takes room even if it is not written */
    struct ir_patch patch;

    /* Derived from the instructions. */
    uint64_t inputs_read, outputs_written, flat_inputs, shade_model_inputs, system_values; /* a bit for each slot */
    uint8_t input_masks[IR_SLOT_COUNT], output_masks[IR_SLOT_COUNT];
    uint32_t samplers_used, samplers_gathered, samplers_fetched, gather_surfaces, blocks_used;
    uint32_t loops, max_depth;
    uint32_t bindings_used[IR_TABLES], bindings_written[IR_TABLES];
    bool reads_descriptors;
    uint8_t streams;    /* a bit for each that gets vertices */
    bool writes_memory; /* buffers or images */
    bool discards, ends_primitives, indexes_uniforms;
};

struct ir_shader {
    enum ivy_stage stage;
    struct ir_info info;
    struct ir_instr *instrs;
    ir_value *phi_sources;
    struct ir_array *arrays;
    uint32_t count, phi_source_count, array_count; /* the count includes the nop at index 0 */
};

static inline bool
ir_has_quads(const struct ir_shader *shader)
{
    return shader->stage == IVY_STAGE_FRAGMENT || shader->info.quads;
}

static inline const struct ir_instr *
ir_def(const struct ir_shader *shader, ir_value value)
{
    return &shader->instrs[ir_index(value)];
}

static inline bool
ir_is_const(const struct ir_shader *shader, ir_value value)
{
    return ir_def(shader, value)->op == IR_CONST;
}

static inline uint32_t
ir_const_bits(const struct ir_shader *shader, ir_value value, unsigned lane)
{
    return ir_def(shader, value)->bits[ir_component(value, lane)];
}

/* Where the sources of any instruction are, a phi too. Some may be IR_NONE. */
static inline const ir_value *
ir_sources(const struct ir_shader *shader, const struct ir_instr *instr)
{
    return instr->op == IR_PHI ? shader->phi_sources + instr->phi.first : instr->src;
}

static inline uint32_t
ir_source_count(const struct ir_instr *instr)
{
    return instr->op == IR_PHI ? instr->phi.count : ir_ops[instr->op].sources;
}

/* The slots that an access to a patch may reach. */
static inline uint64_t
ir_patch_slots(const struct ir_instr *access)
{
    return (BIT64(access->patch.range) - 1) << access->patch.slot;
}

/* Adds the slots that a shader uses of the patch between the tessellation stages. */
void ir_add_patch_slots(const struct ir_shader *shader, struct ir_patch *patch);

/* Every arena given to the IR and the optimizer must have `on_failure` set. */
struct ir_shader *ir_clone(struct arena *arena, const struct ir_shader *shader);

/* Bytes for this build alone. Reading advances *data, and gives NULL if the bytes run out. */
void ir_serialize(const struct ir_shader *shader, struct text *out);
struct ir_shader *ir_deserialize(struct arena *arena, const uint8_t **data, const uint8_t *end);

/* Text that reads back. Reading changes nothing but the numbering; on failure it gives NULL and sets
 * *error to "line:column: error: cause". */
void ir_print(const struct ir_shader *shader, struct text *out);
struct ir_shader *ir_read(struct arena *arena, const char *text, size_t length, const char **error);

/* NULL if the shader is well formed, else what is wrong. */
const char *ir_validate(struct arena *scratch, const struct ir_shader *shader);
