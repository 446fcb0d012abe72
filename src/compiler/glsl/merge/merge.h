/* Makes one stage of the shaders that are attached for it, and describes that to the linker.
 * Shaders are only read; what a link learns about a declaration lives in a `struct global`. */
#pragma once

#include "compiler/glsl/ast.h"
#include "compiler/glsl/limits.h"

enum holder {
    HELD_NOWHERE,
    HELD_VALUES,    /* never written: an ir_value for each slot */
    HELD_CONSTANT,  /* `bits` */
    HELD_UNIFORM,   /* from slot `first`; `global` is NULL for a constant table */
    HELD_BLOCK,     /* `global`, in the program's block `first` */
    HELD_INPUT,     /* `global` */
    HELD_ALIAS,     /* a parameter that stands for `place` */
    HELD_VARIABLES, /* an ir_variable for each slot; this and the rest can be written */
    HELD_PATCH,     /* `global`, an input or output of a tessellation stage that is memory */
    HELD_MEMORY,    /* `global`: in the program's storage block `first`, or shared, from byte `first`, and
                       interleaved as one of `width` arrays */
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

/* One for all the declarations of a name in a stage. The linker merges those of uniforms and buffer variables. */
struct global {
    struct link_variable *v;
    const struct type *type; /* as the code sees it: with the index that picks a vertex, and every array sized */
    struct storage storage;
    uint32_t used_vertices;
    uint8_t written_elements;
    bool initialized, is_per_vertex;
};

struct merged_function {
    const struct function *definition;
    struct merged_shader *shader;
    enum { UNVISITED, VISITING, VISITED } state;
};

struct merged_shader {
    const struct translation_unit *unit;
    struct global **globals;           /* by variable id */
    struct merged_function *functions; /* by function id */
};

struct merged_stage {
    struct link_stage declared;
    struct linker *linker;
    struct arena *arena;
    ARRAY(struct merged_shader) shaders;
    ARRAY(struct global *) globals;
    ARRAY(struct merged_function *) subroutines; /* in the order of those declared */
    struct merged_shader *main;
};

/* For link_find_name, plus the stage. */
enum {
    TAG_GLOBAL = TAG_FRONT_END,
    TAG_INPUT_MEMBER = TAG_GLOBAL + IVY_STAGES,
    TAG_OUTPUT_MEMBER = TAG_INPUT_MEMBER + IVY_STAGES,
    TAG_FUNCTION = TAG_OUTPUT_MEMBER + IVY_STAGES,
};

/* stage.c, globals.c, functions.c */
describe_stage describe_glsl_stage;
void merge_globals(struct merged_stage *stage);
void resolve_functions(struct merged_stage *stage);

/* lower/stage.c */
void lower_stage(struct linker *k, struct link_stage *declared, struct ir_builder *b);

static inline const char *
name_of_stage(const struct merged_stage *stage)
{
    return stage_names[stage->declared.stage];
}
