/* Merges the declarations that several shaders make of one variable or block, and sizes arrays. */
#include "compiler/glsl/link.h"

struct link_entry {
    const struct name *block, *name;
    unsigned tag;
    void *value;
};

void
prepare_entries(struct linker *k, size_t count)
{
    k->entry_mask = BIT_MASK(log2_ceil(count + count / 4 + 2));
    k->entries = arena_array(k->arena, struct link_entry, k->entry_mask + 1);
}

/* Makes the entry if need be. Shaders intern their names separately, so these compare as text. */
void **
find_entry(struct linker *k, unsigned tag, const struct name *block, const struct name *name)
{
    for (uint32_t at = name->hash + 7 * tag + (block ? 3 * block->hash : 0);; at++) {
        struct link_entry *entry = &k->entries[at & k->entry_mask];

        if (!entry->name)
            *entry = (struct link_entry){ block, name, tag };
        if (entry->tag == tag && same_name(entry->name, name) && same_name(entry->block, block))
            return &entry->value;
    }
}

static struct global **
find_global(struct linker *k, enum ivy_stage stage, enum storage_class storage, const struct variable *v)
{
    const struct block *block = v->is_builtin ? NULL : v->block;

    if (storage == STORAGE_UNIFORM)
        return (struct global **)find_entry(k, TAG_UNIFORM, block && block->instance ? block->name : NULL, v->name);
    return (struct global **)find_entry(k, 8 * stage + (block || v->is_builtin ? storage : 0),
                                        block ? block->name : NULL, v->name);
}

struct global *
find_output(struct linker *k, const struct linked_stage *stage, const struct variable *input)
{
    struct global *global = *find_global(k, stage->stage, STORAGE_OUT, input);

    return global && global->v.storage == STORAGE_OUT ? global : NULL;
}

/* The type that both can have, where either may lack a size; NULL if there is none. */
static const struct type *
merge_types(struct linker *k, const struct type *a, const struct type *b)
{
    if (!is_array(a) || !is_array(b))
        return types_match(a, b) ? a : NULL;

    const struct type *element = merge_types(k, a->element, b->element);
    if (!element || (a->length && b->length && a->length != b->length))
        return NULL;
    return array_type(k->arena, element, MAX(a->length, b->length));
}

static void
merge_number(struct linker *k, const struct variable *v, int32_t *merged, int32_t value, const char *what)
{
    if (*merged >= 0 && value >= 0 && *merged != value)
        link_error(k, "`%s` is declared with different %s", v->name->text, what);
    *merged = MAX(*merged, value);
}

static void
merge_initializers(struct linker *k, struct variable *merged, const struct variable *v)
{
    if (merged->initialized && v->initialized &&
        (!merged->value || !v->value || memcmp(merged->value, v->value, 16 * v->type->slots)))
        link_error(k, "`%s` has initializers that differ or are not constant", v->name->text);
    merged->initialized |= v->initialized;
    merged->value = merged->value ?: v->value;
}

static void
merge_variable(struct linker *k, struct variable *merged, const struct variable *v)
{
    const struct type *type = merge_types(k, merged->type, v->type);
    const char *name = v->name->text;

    if (!type)
        link_error(k, "`%s` is declared as %s and as %s", name, type_name(k->arena, merged->type),
                   type_name(k->arena, v->type));
    if (!v->is_builtin && !same_name(merged->block ? merged->block->name : NULL, v->block ? v->block->name : NULL))
        link_error(k, "`%s` is declared in different blocks", name);
    if (merged->storage != v->storage || merged->centroid != v->centroid || merged->invariant != v->invariant)
        link_error(k, "`%s` is declared with different qualifiers", name);
    if (k->program->es && !v->block && ((merged->used && v->used) || k->program->version >= 300) &&
        (merged->precision != v->precision || !field_precisions_match(merged->type, v->type)))
        link_error(k, "`%s` is declared with different precisions", name);
    merge_number(k, v, &merged->location, v->location, "locations");
    merge_number(k, v, &merged->index, v->index, "indices");
    merge_number(k, v, &merged->binding, v->binding, "bindings");
    merge_initializers(k, merged, v);
    merged->type = type;
    merged->interpolation = merged->interpolation ?: v->interpolation;
    merged->used_length = MAX(merged->used_length, v->used_length);
    merged->used_vertices = MAX(merged->used_vertices, v->used_vertices);
    merged->whole_uses += v->whole_uses;
    merged->used |= v->used;
    merged->written_elements |= v->written_elements;
    merged->written |= v->written;
    merged->starts_at_zero |= v->starts_at_zero;
    merged->precise |= v->precise;
    merged->indexed_dynamically |= v->indexed_dynamically;
}

static struct global *
add_global(struct linker *k, struct linked_stage *stage, const struct variable *v)
{
    struct global **entry = find_global(k, stage->stage, v->storage, v);

    if (*entry) {
        merge_variable(k, &(*entry)->v, v);
        return *entry;
    }
    *entry = arena_alloc(k->arena, sizeof **entry);
    **entry = (struct global){ *v, .first_component = NOT_PLACED };
    array_push(k->arena, v->storage == STORAGE_UNIFORM ? &k->uniforms : &stage->globals, *entry);
    return *entry;
}

const struct block *
find_block(const block_list *blocks, const struct name *name, enum storage_class storage)
{
    array_foreach (block, blocks) {
        if ((*block)->storage == storage && same_name((*block)->name, name))
            return *block;
    }
    return NULL;
}

static const struct type *
member_type(const struct variable *member)
{
    return member->outer_array ? member->type->element : member->type;
}

void
check_members_match(struct linker *k, const struct block *a, const struct block *b)
{
    if (a->member_count != b->member_count)
        link_error(k, "block %s is declared with different members", a->name->text);
    for (uint32_t i = 0; i < a->member_count; i++) {
        const struct variable *x = a->members[i], *y = b->members[i];
        bool has_matrices =
            without_array(member_type(x))->base == TYPE_STRUCT || is_matrix(without_array(member_type(x)));

        if (!same_name(x->name, y->name) || !merge_types(k, member_type(x), member_type(y)))
            link_error(k, "block %s is declared with different members", a->name->text);
        if (x->interpolation != y->interpolation || x->centroid != y->centroid ||
            (has_matrices && x->row_major != y->row_major))
            link_error(k, "`%s` in block %s is declared with different qualifiers", x->name->text, a->name->text);
    }
}

static void
add_block(struct linker *k, struct linked_stage *stage, const struct block *block)
{
    block_list *list = block->storage == STORAGE_UNIFORM ? &k->uniform_blocks : &stage->blocks;
    const struct block *old = find_block(list, block->name, block->storage);

    if (!old) {
        array_push(k->arena, list, block);
        return;
    }
    check_members_match(k, old, block);
    if (!old->instance != !block->instance || old->is_array != block->is_array ||
        (block->storage != STORAGE_UNIFORM && !same_name(old->instance, block->instance)) ||
        (old->length && block->length && old->length != block->length))
        link_error(k, "block %s is declared with different instances", block->name->text);
    if (block->storage == STORAGE_UNIFORM &&
        (old->packing != block->packing ||
         (old->binding >= 0 && block->binding >= 0 && old->binding != block->binding)))
        link_error(k, "block %s is declared with different layouts", block->name->text);
}

/* Once one shader redeclares gl_PerVertex, every shader that uses a member of it must. */
static void
check_per_vertex(struct linker *k, const struct linked_stage *stage, const struct translation_unit *unit)
{
    array_foreach (block, &stage->blocks) {
        for (uint32_t i = 0; (*block)->members[0]->is_builtin && i < unit->globals.count; i++) {
            const struct variable *v = unit->globals.items[i];
            bool is_member = v->is_builtin && v->slot != IR_SLOT_LAYER && v->slot != IR_SLOT_PRIMITIVE_ID;
            if (is_member && v->used && v->storage == (*block)->storage && !v->redeclared)
                link_error(k, "gl_PerVertex must be declared alike in each %s shader that uses it",
                           stage_names[stage->stage]);
        }
    }
}

static const struct type *
with_length(struct linker *k, const struct variable *v, const struct type *type, const struct type *element,
            uint32_t used)
{
    uint32_t length = type->length ?: MAX(used, 1);

    if (used > length)
        link_error(k, "`%s` is indexed past its size of %u", v->name->text, length);
    if ((uint64_t)length * element->slots > MAX_TYPE_SLOTS)
        link_error(k, "`%s`: arrays are limited to %d vectors", v->name->text, MAX_TYPE_SLOTS);
    return array_type(k->arena, element, length);
}

/* An array that was given no size is as long as its largest index needs; so is the active part of a uniform. */
void
size_global(struct linker *k, const struct linked_stage *stage, struct global *global)
{
    struct variable *v = &global->v;
    const struct type *type = member_type(v);

    if (!is_array(v->type))
        return;
    if (is_array(type))
        type = with_length(k, v, type, type->element, v->used_length);
    if (v->storage == STORAGE_UNIFORM && !v->block && !v->is_builtin && !v->value && !v->whole_uses)
        type = array_type(k->arena, type->element, MAX(v->used_length, 1));
    if (v->outer_array && stage && stage->stage == IVY_STAGE_GEOMETRY && v->storage == STORAGE_IN) {
        uint32_t vertices = primitive_vertex_count(stage->layout.input_primitive);
        if ((v->type->length ?: vertices) != vertices || v->used_vertices > vertices)
            link_error(k, "`%s` does not fit the input primitive's %u vertices", v->name->text, vertices);
        v->used_vertices = vertices;
    }
    v->type = v->outer_array ? with_length(k, v, v->type, type, v->used_vertices) : type;
}

/* All the members of an array of blocks are as long as the longest. */
static void
share_block_length(struct linker *k, const struct linked_stage *stage, const struct block *block)
{
    uint32_t used = 0;

    for (unsigned pass = 0; pass < 2 && block->is_array && !block->members[0]->is_builtin; pass++) {
        for (uint32_t i = 0; i < block->member_count; i++) {
            struct variable *v = &(*find_global(k, stage->stage, block->storage, block->members[i]))->v;
            v->used_vertices = used = MAX(used, v->used_vertices);
        }
    }
}

void
merge_globals(struct linker *k, struct linked_stage *stage)
{
    array_foreach (shader, &stage->shaders) {
        const struct translation_unit *unit = shader->unit;

        for (const struct block *block = unit->blocks; block; block = block->next)
            add_block(k, stage, block);
        shader->globals = arena_array(k->arena, struct global *, unit->globals.count);
        for (uint32_t i = 0; i < unit->globals.count; i++) {
            if (!unit->globals.items[i]->hidden)
                shader->globals[i] = add_global(k, stage, unit->globals.items[i]);
        }
    }
    array_foreach (shader, &stage->shaders)
        check_per_vertex(k, stage, shader->unit);
    array_foreach (block, &stage->blocks)
        share_block_length(k, stage, *block);
    array_foreach (global, &stage->globals)
        size_global(k, stage, *global);
}
