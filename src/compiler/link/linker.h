/* The linker: joins stages that front ends describe (interface.h) into a program. docs/linker.md has the steps. */
#pragma once

#include "compiler/link/interface.h"

struct binding {
    uint32_t key;
    const struct type *type;
};

/* What the linker keeps for a stage. */
struct linked_stage {
    struct link_stage *declared; /* NULL if the program lacks the stage */
    struct linked_stage *before, *after;
    struct ir_shader *ir;
    uint8_t program; /* the first stage of the separable program that it comes from */

    ARRAY(struct binding) bindings[BINDING_TABLES];
    uint32_t next_provisional_slot; /* for a vertex input or fragment output that has no location yet */
    struct varying_space *inputs, *outputs;
    bool inputs_by_location; /* they lie where their locations say, whatever is written there */
};

/* A constant array that is indexed dynamically, and so is read from among the uniforms. */
struct constant_table {
    const uint32_t *bits;
    uint32_t slots, first;
};

struct captured {
    struct link_variable *output; /* NULL for a gap of `skipped` components or, with none, the end of a buffer */
    const struct type *type;
    uint32_t slot, skipped;
    const char *name;
    uint32_t buffer, offset; /* in bytes */
};

struct linker {
    struct arena *arena; /* lives as long as the link; its on_failure also takes refusals */
    struct text *log;
    struct ivy_program *program;
    const struct ivy_link_options *options;
    uint32_t passes;            /* a bit for each enum ir_pass to run */
    struct ir_builder *builder; /* for each stage in turn, and then for the optimizer */

    struct linked_stage stages[IVY_STAGES];
    struct linked_stage *first, *last, *last_vertex_stage;

    struct name_entry **names;
    uint32_t name_count, name_buckets;

    variable_list uniforms; /* merged, with the buffer variables */
    block_list blocks;
    ARRAY(struct constant_table) tables;
    uint32_t uniform_slots;
    ARRAY(struct captured) captured;

    ARRAY(struct program_resource) resources[RESOURCE_KINDS];
    ARRAY(uint8_t) compatible_subroutines;
    size_t listed_bytes;
};

/* The tags of link_find_name, to which the stage or program is added. */
enum { TAG_UNIFORM = 0, TAG_SUBROUTINE_UNIFORM = 16, TAG_BLOCK = 32, TAG_OUTPUT = 64 };

/* Fills in the program from each stage's `declared`. */
void link_program(struct linker *k);

/* declarations.c */
void check_members_match(struct linker *k, const struct link_block *a, const struct link_block *b);

/* uniforms.c, blocks.c, counters.c, bindings.c */
void merge_uniforms(struct linker *k);
void place_uniform(struct linker *k, struct link_variable *uniform);
void check_uniform_components(struct linker *k, const struct linked_stage *stage);
void finish_uniforms(struct linker *k);
void place_blocks(struct linker *k);
void place_counters(struct linker *k);
void keep_bindings(struct linker *k, struct linked_stage *stage);

/* subroutines.c */
void place_subroutines(struct linker *k);
void list_compatible_subroutines(struct linker *k, const struct link_variable *uniform,
                                 struct program_resource *resource);

/* matching.c, varyings.c */
void match_stages(struct linker *k, struct linked_stage *producer, struct linked_stage *consumer);
void check_inputs_are_written(struct linker *k, const struct linked_stage *consumer);
void start_varyings(struct linker *k, struct linked_stage *producer, struct linked_stage *consumer);
void place_varying_input(struct linker *k, struct linked_stage *consumer, struct link_variable *input);
void place_varying_output(struct linker *k, struct linked_stage *producer, struct link_variable *output);
uint64_t place_kept_outputs(struct linker *k, struct linked_stage *producer);

/* locations.c */
enum { MOST_LOCATIONS = 32 };

/* Which variable has each component of each location. The second set is for the second blend source, or for patches. */
struct location_map {
    const char *what;
    unsigned limits[2];
    bool may_alias;
    bool of_attributes; /* where even a dvec4 takes one location */
    struct link_variable *owners[2][MOST_LOCATIONS][4];
};

uint32_t attribute_locations(const struct type *type);
void occupy_location(struct linker *k, struct location_map *map, struct link_variable *v);

/* attributes.c */
void take_given_locations(struct linker *k, struct linked_stage *stage, enum storage_class storage);
void place_provisionally(struct linker *k, struct linked_stage *stage, struct link_variable *v);
void place_inout_outputs(struct linker *k, struct linked_stage *stage);
void settle_attributes(struct linker *k, struct linked_stage *stage);
void settle_fragment_outputs(struct linker *k, struct linked_stage *stage, struct ir_builder *b);

/* capture.c, capture_layout.c */
void find_declared_capture(struct linker *k, const struct link_stage *stage);
void find_captured(struct linker *k);
uint64_t describe_capture(struct linker *k);

/* resources.c, uniform_locations.c */
struct program_resource *add_resource(struct linker *k, enum resource_kind kind, const char *name,
                                      const struct type *type);
enum resource_kind resource_kind_of(const struct link_variable *uniform);
void list_uniforms(struct linker *k);
void list_inputs_and_outputs(struct linker *k);
void assign_uniform_locations(struct linker *k);
void keep_resources(struct linker *k);

static inline const char *
keep_name(struct linker *k, const char *name)
{
    return arena_strndup(&k->program->arena, name, strlen(name));
}

static inline const char *
stage_name(const struct linked_stage *stage)
{
    return stage_names[stage->declared->stage];
}

#define foreach_linked_stage(stage, k) for (struct linked_stage *stage = (k)->first; stage; stage = stage->after)
