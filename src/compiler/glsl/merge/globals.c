/* Describes the variables and blocks of a stage's shaders, merges those that several declare, and sizes arrays. */
#include "compiler/glsl/merge/merge.h"

static struct link_variable *
describe_variable(struct arena *arena, const struct variable *from)
{
    struct link_variable *v = arena_alloc(arena, sizeof *v);

    *v = (struct link_variable){
        .name = from->name->text,
        .type = from->type,
        .initializer = from->value,
        .location = from->location,
        .component = from->component,
        .index = from->index,
        .binding = from->binding,
        .offset = from->offset,
        .used_length = from->used_length,
        .storage = from->storage,
        .interpolation = from->interpolation,
        .precision = from->precision,
        .stream = from->stream,
        .capture_buffer = from->capture_buffer,
        .access = from->access,
        .format = from->format,
        .slot = from->slot,
        .outer_dimensions = outer_dimensions(from),
        .is_builtin = from->is_builtin,
        .redeclared = from->redeclared,
        .centroid = from->centroid,
        .sample = from->sample,
        .patch = from->patch,
        .invariant = from->invariant,
        .inout = from->inout,
        .row_major = from->row_major,
        .matrix_stride = from->matrix_stride,
        .used = from->used,
        .written = from->written,
        .used_whole = from->whole_uses,
        .indexed_dynamically = from->indexed_dynamically,
        .place = NOT_PLACED,
    };
    return v;
}

static struct link_block *
describe_block(struct arena *arena, const struct block *from, struct link_variable **variables)
{
    struct link_block *block = arena_alloc(arena, sizeof *block);

    *block = (struct link_block){
        .name = from->name->text,
        .members = arena_array_uninit(arena, struct link_variable *, from->member_count),
        .member_count = from->member_count,
        .binding = from->binding,
        .storage = from->storage,
        .packing = from->packing,
        .has_instance = from->instance,
    };
    for (uint32_t i = 0; i < from->member_count; i++) {
        block->members[i] = variables[from->members[i]->id];
        block->members[i]->block = block;
    }
    return block;
}

static const struct block *
find_declared_block(const struct merged_stage *stage, const struct block *like)
{
    array_foreach (shader, &stage->shaders) {
        for (const struct block *block = shader->unit->blocks; block; block = block->next) {
            if (block->storage == like->storage && !strcmp(block->name->text, like->name->text))
                return block;
        }
    }
    return like;
}

static void
add_block(struct merged_stage *stage, const struct block *from, struct link_block *block)
{
    const struct block *first = is_program_wide(from->storage) ? from : find_declared_block(stage, from);

    if (first->instance && from->instance && strcmp(first->instance->text, from->instance->text))
        link_error(stage->linker, "block %s is declared with different instances", block->name);
    array_foreach (old, &stage->declared.blocks) {
        if (!is_program_wide(block->storage) && (*old)->storage == block->storage &&
            !strcmp((*old)->name, block->name)) {
            link_merge_block(stage->linker, *old, block);
            return;
        }
    }
    array_push(stage->arena, &stage->declared.blocks, block);
}

/* Inputs and outputs may share a name if they are built-ins or members. */
static struct global **
find_global(const struct merged_stage *stage, const struct link_variable *v)
{
    unsigned tag = !v->block && !v->is_builtin ? TAG_GLOBAL
                   : v->storage == STORAGE_OUT ? TAG_OUTPUT_MEMBER
                                               : TAG_INPUT_MEMBER;

    return (struct global **)link_find_name(stage->linker, tag + stage->declared.stage,
                                            v->block && !v->is_builtin ? v->block->name : NULL, v->name);
}

static bool
is_per_vertex(const struct merged_stage *stage, const struct variable *variable)
{
    const struct stage_traits *traits = &stage_traits[stage->declared.stage];

    return variable->outer_array && !variable->patch &&
           (variable->storage == STORAGE_IN ? traits->arrayed_inputs
                                            : variable->storage == STORAGE_OUT && traits->arrayed_outputs);
}

static struct global *
add_global(struct merged_stage *stage, const struct variable *from, struct link_variable *v)
{
    struct global *global = NULL;
    struct global **entry = stage->shaders.count > 1 && !is_program_wide(v->storage) ? find_global(stage, v) : &global;

    if (*entry) {
        if ((*entry)->initialized && from->initialized && (!(*entry)->v->initializer || !v->initializer))
            link_error(stage->linker, "`%s` has several initializers, and not all are constant", v->name);
        link_merge_variable(stage->linker, (*entry)->v, v);
    } else {
        *entry = arena_alloc(stage->arena, sizeof **entry);
        **entry = (struct global){ v, .is_per_vertex = is_per_vertex(stage, from) };
        array_push(stage->arena, &stage->globals, *entry);
        if (v->storage != STORAGE_GLOBAL && v->storage != STORAGE_SHARED)
            array_push(stage->arena, &stage->declared.variables, v);
    }
    (*entry)->initialized |= from->initialized;
    (*entry)->written_elements |= from->written_elements;
    (*entry)->used_vertices = MAX((*entry)->used_vertices, from->used_vertices);
    return *entry;
}

/* Those that are not packed are active whether or not the code uses them. */
static uint64_t
count_blocks(const struct translation_unit *unit, enum storage_class storage)
{
    uint64_t count = 0;

    for (const struct block *block = unit->blocks; block; block = block->next) {
        if (block->storage == storage && block->packing != PACKING_PACKED)
            count += MAX(block->length, 1);
    }
    return count;
}

/* Shaders for drawing often share a header with more uniform blocks than a stage may use. */
static void
check_block_counts(const struct merged_stage *stage, const struct translation_unit *unit)
{
    if (count_blocks(unit, STORAGE_BUFFER) > MAX_STAGE_STORAGE_BLOCKS)
        link_too_many_bindings(stage->linker, &stage->declared, TABLE_STORAGE_BLOCKS);
    if (stage->declared.stage == IVY_STAGE_COMPUTE && count_blocks(unit, STORAGE_UNIFORM) > MAX_STAGE_BLOCKS)
        link_too_many_bindings(stage->linker, &stage->declared, TABLE_UNIFORM_BLOCKS);
}

static void
add_shader(struct merged_stage *stage, struct merged_shader *shader)
{
    const struct translation_unit *unit = shader->unit;
    struct link_variable **variables = arena_array_uninit(stage->arena, struct link_variable *, unit->globals.count);

    for (uint32_t i = 0; i < unit->globals.count; i++)
        variables[i] = describe_variable(stage->arena, unit->globals.items[i]);
    for (const struct block *block = unit->blocks; block; block = block->next)
        add_block(stage, block, describe_block(stage->arena, block, variables));

    shader->globals = arena_array(stage->arena, struct global *, unit->globals.count);
    for (uint32_t i = 0; i < unit->globals.count; i++) {
        const struct variable *variable = unit->globals.items[i];

        /* The predefined gl_in and gl_out are no declarations of the shader's. */
        if (variable->block && !variables[i]->block)
            describe_block(stage->arena, variable->block, variables);
        if (!variable->hidden)
            shader->globals[i] = add_global(stage, variable, variables[i]);
    }
}

/* Once one shader redeclares gl_PerVertex, every shader that uses a member of it must. */
static void
check_per_vertex(const struct merged_stage *stage, const struct translation_unit *unit)
{
    array_foreach (block, &stage->declared.blocks) {
        for (uint32_t i = 0; (*block)->members[0]->is_builtin && i < unit->globals.count; i++) {
            const struct variable *v = unit->globals.items[i];
            bool is_member = v->is_builtin && !v->patch && v->slot != IR_SLOT_LAYER && v->slot != IR_SLOT_VIEWPORT &&
                             v->slot != IR_SLOT_PRIMITIVE_ID;
            if (is_member && v->used && v->storage == (*block)->storage && !v->redeclared)
                link_error(stage->linker, "gl_PerVertex must be declared alike in each %s shader that uses it",
                           name_of_stage(stage));
        }
    }
}

/* All the members of an array of blocks are as long as the longest. */
static void
share_block_lengths(const struct merged_shader *shader)
{
    for (const struct block *block = shader->unit->blocks; block; block = block->next) {
        uint32_t used = 0;

        for (unsigned pass = 0; pass < 2 && block->is_array && !block->members[0]->is_builtin; pass++) {
            for (uint32_t i = 0; i < block->member_count; i++) {
                struct global *member = shader->globals[block->members[i]->id];
                member->used_vertices = used = MAX(used, member->used_vertices);
            }
        }
    }
}

static uint32_t
vertex_count(const struct link_stage *stage, enum storage_class storage)
{
    if (stage->stage == IVY_STAGE_GEOMETRY)
        return primitive_vertex_count(stage->layout.input_primitive);
    return storage == STORAGE_OUT ? stage->layout.patch_vertices : MAX_PATCH_VERTICES;
}

/* An array that was given no size is as long as its largest index needs, or as the stage has vertices. */
static void
size_global(struct merged_stage *stage, struct global *global)
{
    struct link_variable *v = global->v;

    link_size_array(stage->linker, v);
    if (v->outer_dimensions) {
        uint32_t length = global->is_per_vertex ? vertex_count(&stage->declared, v->storage)
                                                : v->type->length ?: MAX(global->used_vertices, 1);

        if ((v->type->length ?: length) != length || global->used_vertices > length)
            link_error(stage->linker,
                       global->is_per_vertex ? "`%s` does not fit the stage's %u vertices"
                                             : "`%s` is indexed past its size of %u",
                       v->name, length);
        v->type = array_type(stage->arena, v->type->element, length);
    }
    global->type = v->type;
    if (global->is_per_vertex) {
        v->vertices = v->type->length;
        v->type = v->type->element;
        v->outer_dimensions--;
    }
}

void
merge_globals(struct merged_stage *stage)
{
    array_foreach (shader, &stage->shaders)
        add_shader(stage, shader);
    array_foreach (shader, &stage->shaders) {
        check_per_vertex(stage, shader->unit);
        check_block_counts(stage, shader->unit);
        share_block_lengths(shader);
    }
    array_foreach (global, &stage->globals) {
        if (!is_program_wide((*global)->v->storage))
            size_global(stage, *global);
    }
}
