/* What a front end gives the linker for one stage: a description of its interface, and a way to build its IR.
 *
 * The linker matches the descriptions, then has the stages built from the last to the first. While a front end builds,
 * it reports each variable that its code reaches and is told where that lies. So what only dead code mentions takes no
 * room, and an output has a place only if the next stage reads it. All of it lives in the link's arena.
 */
#pragma once

#include "compiler/ir/builder.h"
#include "compiler/link/types.h"
#include "compiler/stage.h"
#include "util/array.h"

struct linker;

enum storage_class {
    STORAGE_LOCAL, /* this and the next are a front end's own business */
    STORAGE_GLOBAL,
    STORAGE_UNIFORM,
    STORAGE_IN,
    STORAGE_OUT,
    STORAGE_SYSTEM, /* an input that no earlier stage writes */
    STORAGE_BUFFER,
    STORAGE_SHARED,
};

enum interpolation { INTERPOLATE_DEFAULT, INTERPOLATE_SMOOTH, INTERPOLATE_FLAT, INTERPOLATE_NOPERSPECTIVE };
enum packing { PACKING_SHARED, PACKING_PACKED, PACKING_STD140, PACKING_STD430 };

enum memory_access {
    ACCESS_COHERENT = 1 << 0,
    ACCESS_VOLATILE = 1 << 1,
    ACCESS_RESTRICT = 1 << 2,
    ACCESS_READ_ONLY = 1 << 3,
    ACCESS_WRITE_ONLY = 1 << 4,
};

/* Beside enum ir_system_value, in the slot of a built-in of STORAGE_SYSTEM. */
enum { SYSTEM_SAMPLE_POSITION = 240, SYSTEM_GROUP = 248 /* plus enum ir_group_value */, SYSTEM_FRAG_COORD = 255 };

enum { NOT_GIVEN = -1, NOT_PLACED = -1 };

/* How a compile or link is cut short: the value that its setjmp returns. */
enum { FAILED_OUT_OF_MEMORY = 1, FAILED_REFUSED };

struct link_variable {
    const char *name;
    const struct type *type;                             /* of one vertex, if it has `vertices` */
    struct link_block *block;                            /* that it is a member of */
    const uint32_t *initializer;                         /* four words to a slot */
    int32_t location, component, index, binding, offset; /* or NOT_GIVEN */
    uint32_t used_length; /* one more than the largest constant index; it sizes a uniform array that has no size */
    uint8_t storage, interpolation, precision, stream;
    uint16_t matrix_stride;   /* in a block, if the source gives it */
    uint8_t capture_buffer;   /* of an output that has an `offset` */
    uint8_t access, format;   /* enum memory_access, and an image's enum ivy_format */
    uint8_t slot;             /* of a built-in: an attribute, varying slot, fragment output or system value */
    uint8_t vertices;         /* how many the stage sees at once, or 0 if it is not one for each vertex */
    uint8_t outer_dimensions; /* the first so many of its type's: `blocks[i].member` is `member[i]` */
    bool is_builtin, redeclared, centroid, sample, patch, invariant, row_major;
    bool inout;                                          /* a fragment output that starts as the colour in its target */
    bool used, written, used_whole, indexed_dynamically; /* anywhere in the source */

    /* The linker fills in the rest. */
    struct link_variable *merged; /* the one that stands for all the declarations of a uniform or buffer variable */
    struct link_variable *source; /* the earlier stage's output for an input */
    /* An input's or output's first component, at four to a slot; a uniform's first slot; a counter's buffer. */
    int32_t place;
    const uint8_t *packed;  /* each slot's distance from `place`, if they do not lie four components apart */
    uint8_t stages;         /* those whose code reaches it */
    uint8_t program;        /* the first stage of its separable program; of a subroutine uniform, its stage */
    bool is_live;           /* an output that is read or captured */
    uint64_t used_slots[2]; /* of built-in state, set as the front end reads them; further ones count as used */
};

typedef ARRAY(struct link_variable *) variable_list;

/* Each member is also among the stage's variables. */
struct link_block {
    const char *name;
    struct link_variable **members;
    uint32_t member_count;
    int32_t binding;
    uint8_t storage, packing;
    bool has_instance; /* its members are known to the API as `Block.member` */

    int32_t first; /* the linker's: its first element's index among the program's resources, or NOT_PLACED */
};

typedef ARRAY(struct link_block *) block_list;

struct link_subroutine {
    const char *name;
    int32_t index; /* NOT_GIVEN until the linker numbers it */
    ARRAY(const struct type *) types;
};

bool subroutine_has_type(const struct link_subroutine *subroutine, const struct type *type);

struct link_stage {
    enum ivy_stage stage;
    bool es; /* this and the version choose among the rules for matching */
    uint16_t version;
    struct stage_layout layout;
    bool invariant_all;
    bool is_nameless;                /* its names are made up, and say what a variable matches by */
    bool may_leave_outputs_unplaced; /* GLSL ES otherwise wants a location for each of several fragment outputs */

    /* Uniforms, buffer variables and their blocks may be declared several times; inputs and outputs only once. */
    variable_list variables;
    block_list blocks;
    ARRAY(struct link_subroutine) subroutines; /* at most MAX_SUBROUTINES */

    /* Builds all the code, and writes each output that has a place. The linker starts and finishes the builder. */
    void (*build)(struct linker *k, struct link_stage *stage, struct ir_builder *b);
};

/* A front end's entry: makes a stage of those of a link's shaders that are for it. */
typedef struct link_stage *describe_stage(struct linker *k, struct arena *arena,
                                          const struct ivy_shader *const *shaders, size_t count);

/* For describing. */

/* Jumps through the arena's on_failure, with the cause in the log. */
_Noreturn void link_error(struct linker *k, const char *format, ...) PRINTF_LIKE(2, 3);

static inline struct link_variable
link_variable(const char *name, const struct type *type, enum storage_class storage)
{
    return (struct link_variable){ name,
                                   type,
                                   .location = NOT_GIVEN,
                                   .component = NOT_GIVEN,
                                   .index = NOT_GIVEN,
                                   .binding = NOT_GIVEN,
                                   .offset = NOT_GIVEN,
                                   .storage = storage,
                                   .place = NOT_PLACED };
}

static inline bool
is_program_wide(enum storage_class storage)
{
    return storage == STORAGE_UNIFORM || storage == STORAGE_BUFFER;
}

/* Without the dimensions that belong to its block. */
static inline const struct type *
member_type(const struct link_variable *v)
{
    const struct type *type = v->type;

    for (unsigned i = 0; i < v->outer_dimensions; i++)
        type = type->element;
    return type;
}

/* A place to keep something under a name, NULL at first. A tag and a scope, which may be NULL, are part of the name. */
enum { TAG_FRONT_END = 96 };
void **link_find_name(struct linker *k, unsigned tag, const char *scope, const char *name);

unsigned primitive_vertex_count(int32_t gl_primitive);

/* Whether an array that is part of a member's type is still one of blocks, and how many lie in each of its elements. */
static inline bool
picks_block(const struct link_variable *member, const struct type *array)
{
    return array->nesting > member_type(member)->nesting;
}

static inline uint32_t
blocks_in_element(const struct link_variable *member, const struct type *array)
{
    return element_count(array->element) / element_count(member_type(member));
}

/* For a front end that makes one stage of several shaders. Both refuse declarations that differ. */
void link_merge_variable(struct linker *k, struct link_variable *merged, const struct link_variable *v);
void link_merge_block(struct linker *k, struct link_block *merged, const struct link_block *block);

/* Gives a member or variable that has no size that of `used_length`. */
void link_size_array(struct linker *k, struct link_variable *v);

/* For building. A uniform or buffer variable is always the `merged` one. */

/* Says that the stage's code reaches a variable, which then has its place. An input may still have none, and is then
 * zero. An output without one is not written. */
void link_reach(struct linker *k, const struct link_stage *stage, struct link_variable *v);

static inline uint32_t
slot_component(const struct link_variable *v, uint32_t slot)
{
    return v->place + (v->packed ? v->packed[slot] : 4 * slot);
}

/* A buffer block whose layout is the driver's choice is std430, as programs that were tried on Mesa assume. */
static inline unsigned
declared_layout(enum storage_class storage, enum packing packing, bool row_major)
{
    bool is_std430 = storage == STORAGE_BUFFER && packing != PACKING_STD140;

    return (row_major ? BLOCK_ROW_MAJOR : 0) | (is_std430 ? BLOCK_STD430 : 0);
}

/* For block_size() and its kin. A member lies at its `offset`. */
static inline unsigned
member_layout(const struct link_variable *member)
{
    return declared_layout(member->block->storage, member->block->packing, member->row_major) |
           member->matrix_stride * BLOCK_LAYOUTS;
}

/* Keeps constants among the uniforms, where they can be indexed. Gives their first slot. */
uint32_t link_constant_table(struct linker *k, const uint32_t *bits, uint32_t slots);

/* The IR names these by their numbers in the stage. */
enum binding_table {
    TABLE_SAMPLERS, /* this and the next by the uniform slot that holds the unit */
    TABLE_IMAGES,
    TABLE_UNIFORM_BLOCKS, /* these two by their block's `first`, plus the element */
    TABLE_STORAGE_BLOCKS,
    TABLE_COUNTER_BUFFERS, /* by a counter's `place` */
    BINDING_TABLES,
};

/* Gives consecutive numbers to a run of them, among which an index may choose, and returns the first.
 * `type` is that of a sampler or image. */
unsigned link_bind(struct linker *k, const struct link_stage *stage, enum binding_table table, const uint32_t *keys,
                   unsigned count, const struct type *type);
_Noreturn void link_too_many_bindings(struct linker *k, const struct link_stage *stage, enum binding_table table);
