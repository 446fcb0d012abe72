/* The linker: merges the shaders of each stage, matches and places their interfaces, and lowers them to IR.
 * Shaders are only read; what a link learns about a declaration lives in a `struct global`. */
#pragma once

#include "compiler/glsl/ast.h"
#include "compiler/glsl/limits.h"
#include "compiler/ir/builder.h"

enum holder {
    HELD_NOWHERE,
    HELD_VALUES,    /* never written: an ir_value for each slot */
    HELD_CONSTANT,  /* `bits` */
    HELD_UNIFORM,   /* from slot `first`; `global` is NULL for a constant table */
    HELD_BLOCK,     /* `global`, in the program's block `first` */
    HELD_INPUT,     /* `global` */
    HELD_ALIAS,     /* a parameter that stands for `place` */
    HELD_VARIABLES, /* an ir_variable for each slot; this and the next can be written */
    HELD_ARRAY,     /* IR array `first`, of `width` components */
};

/* Where the lowered code keeps a variable. With no `items`, `first` is the only one. */
struct storage {
    uint8_t holder, width;
    uint32_t first;
    union {
        const uint32_t *items, *bits;
        struct global *global;
        const struct place *place;
    };
};

enum { NOT_PLACED = -1 };

/* One for all the declarations of a name in a stage, or of a uniform in the program. */
struct global {
    struct variable v; /* merged, with every array sized */
    struct storage storage;

    /* Inputs and outputs */
    struct global *source;   /* the earlier stage's output */
    int32_t first_component; /* four to a slot, or NOT_PLACED */
    const uint8_t *packed;   /* each slot's offset from there, if they do not lie four apart */
    bool is_live;            /* the next stage reads it, or it is captured */

    /* Uniforms */
    uint8_t stages;
    uint32_t block_offset;
    uint64_t used_slots[2]; /* of built-in state */
};

struct linked_function {
    const struct function *definition;
    struct linked_shader *shader;
    enum { UNVISITED, VISITING, VISITED } state;
};

struct linked_shader {
    const struct translation_unit *unit;
    struct global **globals;           /* by variable id */
    struct linked_function *functions; /* by function id */
};

typedef ARRAY(struct global *) global_list;
typedef ARRAY(const struct block *) block_list;

struct linked_stage {
    enum ivy_stage stage;
    ARRAY(struct linked_shader) shaders;
    global_list globals; /* all but uniforms */
    block_list blocks;   /* of inputs and outputs */
    struct linked_shader *main;
    struct stage_layout layout;
    bool invariant_all;
    uint32_t uniform_components;
};

/* A constant array that is indexed dynamically, and so is read from among the uniforms. */
struct constant_table {
    const uint32_t *bits;
    uint32_t slots, first;
};

struct captured {
    struct global *output;
    const struct type *type;
    uint32_t slot;
};

struct linker {
    struct arena *arena; /* lives as long as the link; its on_failure also takes refusals */
    struct text *log;
    struct ivy_program *program;
    const struct ivy_link_options *options;
    uint32_t passes; /* a bit for each enum ir_pass to run */
    struct linked_stage stages[IVY_STAGES];

    struct link_entry *entries;
    uint32_t entry_mask;

    global_list uniforms;
    block_list uniform_blocks;
    ARRAY(struct constant_table) tables;
    uint32_t uniform_slots;
    struct captured *captured;
};

/* Fills in the program, or jumps through the arena's on_failure with the cause in the log. */
void link_program(struct linker *k, const struct translation_unit *const *units, size_t count);

_Noreturn void link_error(struct linker *k, const char *format, ...) PRINTF_LIKE(2, 3);

static inline bool
is_present(const struct linked_stage *stage)
{
    return stage->shaders.count;
}

/* The type that one vertex of a geometry shader's input has; for anything else, its own. */
static inline const struct type *
vertex_type(const struct linked_stage *stage, const struct global *global)
{
    bool per_vertex = stage->stage == IVY_STAGE_GEOMETRY && global->v.storage == STORAGE_IN;
    return per_vertex ? global->v.type->element : global->v.type;
}

static inline uint32_t
slot_component(const struct global *global, uint32_t slot)
{
    return global->first_component + (global->packed ? global->packed[slot] : 4 * slot);
}

static inline bool
same_name(const struct name *a, const struct name *b)
{
    return a == b || (a && b && a->hash == b->hash && !strcmp(a->text, b->text));
}

/* link_globals.c */
void prepare_entries(struct linker *k, size_t count);
void **find_entry(struct linker *k, unsigned tag, const struct name *block, const struct name *name);
void merge_globals(struct linker *k, struct linked_stage *stage);
void size_global(struct linker *k, const struct linked_stage *stage, struct global *global);
struct global *find_output(struct linker *k, const struct linked_stage *stage, const struct variable *input);
const struct block *find_block(const block_list *blocks, const struct name *name, enum storage_class storage);
void check_members_match(struct linker *k, const struct block *a, const struct block *b);
enum { TAG_UNIFORM = 64, TAG_FUNCTION /* + stage */ };

/* link_functions.c */
void resolve_functions(struct linker *k, struct linked_stage *stage);

/* link_varyings.c, link_locations.c, link_capture.c */
void match_stages(struct linker *k, struct linked_stage *producer, struct linked_stage *consumer);
void place_varyings(struct linker *k, struct linked_stage *producer, struct linked_stage *consumer);
void place_attributes(struct linker *k, struct linked_stage *stage);
void place_fragment_outputs(struct linker *k, struct linked_stage *stage);
void find_captured(struct linker *k, struct linked_stage *stage);
uint64_t describe_capture(struct linker *k);

/* link_uniforms.c */
void place_blocks(struct linker *k);
uint32_t allocate_uniform_slots(struct linker *k, uint32_t count);
void place_uniform(struct linker *k, struct global *global);
void describe_uniforms(struct linker *k);

/* lower_stage.c */
struct ir_shader *lower_stage(struct linker *k, struct linked_stage *stage);

static inline const char *
keep_name(struct linker *k, const char *name)
{
    return arena_strndup(&k->program->arena, name, strlen(name));
}
