/* Merges two declarations of one variable or block, and sizes arrays. */
#include "compiler/link/linker.h"
#include "util/options.h"

/* The type that both can have, where either may lack a size; NULL if there is none. */
static const struct type *
merge_types(struct linker *k, const struct type *a, const struct type *b)
{
    if (!is_array(a) || !is_array(b))
        return types_match(a, b) ? a : NULL;

    const struct type *element = merge_types(k, a->element, b->element);
    if (!element || (a->length && b->length && a->length != b->length))
        return NULL;
    if (element == a->element && a->length >= b->length)
        return a;
    return array_type(k->arena, element, MAX(a->length, b->length));
}

static void
merge_number(struct linker *k, const char *name, int32_t *merged, int32_t value, const char *what)
{
    if (*merged >= 0 && value >= 0 && *merged != value)
        link_error(k, "`%s` is declared with different %s", name, what);
    *merged = MAX(*merged, value);
}

static bool
in_same_block(const struct link_variable *a, const struct link_variable *b)
{
    return a->block && b->block ? !strcmp(a->block->name, b->block->name) : a->block == b->block;
}

static bool
same_auxiliary_storage(const struct link_variable *a, const struct link_variable *b)
{
    return a->centroid == b->centroid && a->sample == b->sample && a->patch == b->patch && a->stream == b->stream;
}

void
link_merge_variable(struct linker *k, struct link_variable *merged, const struct link_variable *v)
{
    const struct type *type = merge_types(k, merged->type, v->type);

    if (!type)
        link_error(k, "`%s` is declared as %s and as %s", v->name, type_name(k->arena, merged->type),
                   type_name(k->arena, v->type));
    if (!v->is_builtin && !in_same_block(merged, v))
        link_error(k, "`%s` is declared in different blocks", v->name);
    if (merged->storage != v->storage || !same_auxiliary_storage(merged, v) || merged->invariant != v->invariant ||
        merged->format != v->format || (v->block && merged->access != v->access))
        link_error(k, "`%s` is declared with different qualifiers", v->name);
    if (k->program->es && !options()->allow_glsl_relaxed_es && !v->block &&
        ((merged->used && v->used) || k->program->version >= 300) &&
        (merged->precision != v->precision || !field_precisions_match(merged->type, v->type)))
        link_error(k, "`%s` is declared with different precisions", v->name);
    if (merged->initializer && v->initializer && memcmp(merged->initializer, v->initializer, 16 * v->type->slots))
        link_error(k, "`%s` has initializers that differ", v->name);
    merge_number(k, v->name, &merged->location, v->location, "locations");
    merge_number(k, v->name, &merged->component, v->component, "components");
    merge_number(k, v->name, &merged->index, v->index, "indices");
    merge_number(k, v->name, &merged->binding, v->binding, "bindings");
    merge_number(k, v->name, &merged->offset, v->offset, "offsets");
    if (merged->capture_buffer != v->capture_buffer && v->storage == STORAGE_OUT && !v->is_builtin)
        link_error(k, "`%s` is declared with different transform feedback buffers", v->name);
    merged->type = type;
    merged->initializer = merged->initializer ?: v->initializer;
    merged->interpolation = merged->interpolation ?: v->interpolation;
    merged->used_length = MAX(merged->used_length, v->used_length);
    merged->used |= v->used;
    merged->written |= v->written;
    merged->used_whole |= v->used_whole;
    merged->indexed_dynamically |= v->indexed_dynamically;
}

void
check_members_match(struct linker *k, const struct link_block *a, const struct link_block *b)
{
    bool passes_on = a->storage != b->storage; /* from an output to an input */
    bool interpolation_matters = !passes_on || k->program->es || k->program->version < 440;
    bool sampling_matters = !passes_on || (!k->program->es && k->program->version < 430);

    if (a->member_count != b->member_count)
        link_error(k, "block %s is declared with different members", a->name);
    for (uint32_t i = 0; i < a->member_count; i++) {
        const struct link_variable *x = a->members[i], *y = b->members[i];
        const struct type *element = without_array(x->type);

        if (strcmp(x->name, y->name) || !merge_types(k, member_type(x), member_type(y)) ||
            (k->program->es && a->storage == STORAGE_BUFFER &&
             is_unsized(member_type(x)) != is_unsized(member_type(y))))
            link_error(k, "block %s is declared with different members", a->name);
        if ((interpolation_matters && x->interpolation != y->interpolation) ||
            (sampling_matters && (x->centroid != y->centroid || x->sample != y->sample)) || x->patch != y->patch ||
            (x->location != y->location && (!passes_on || k->program->es || MIN(x->location, y->location) >= 0)) ||
            MAX(x->component, 0) != MAX(y->component, 0) ||
            ((k->program->es || element->base == TYPE_STRUCT || is_matrix(element)) && x->row_major != y->row_major))
            link_error(k, "`%s` in block %s is declared with different qualifiers", x->name, a->name);
    }
}

/* The dimensions of an array of blocks are checked with its members' types. */
void
link_merge_block(struct linker *k, struct link_block *merged, const struct link_block *block)
{
    check_members_match(k, merged, block);
    if (merged->has_instance != block->has_instance ||
        merged->members[0]->outer_dimensions != block->members[0]->outer_dimensions)
        link_error(k, "block %s is declared with different instances", block->name);
    if (is_program_wide(block->storage) && merged->packing != block->packing)
        link_error(k, "block %s is declared with different layouts", block->name);
    merge_number(k, block->name, &merged->binding, block->binding, "bindings");
}

static const struct type *
sized_type(struct linker *k, const struct link_variable *v, const struct type *type, unsigned outer_dimensions)
{
    if (outer_dimensions)
        return array_type(k->arena, sized_type(k, v, type->element, outer_dimensions - 1), type->length);
    if (type->length && v->used_length > type->length)
        link_error(k, "`%s` is indexed past its size of %u", v->name, type->length);
    return type->length ? type : array_type(k->arena, type->element, MAX(v->used_length, 1));
}

void
link_size_array(struct linker *k, struct link_variable *v)
{
    bool is_sized_at_run_time = v->storage == STORAGE_BUFFER && is_unsized(member_type(v)) &&
                                v == v->block->members[v->block->member_count - 1];

    if (v->storage == STORAGE_BUFFER && is_unsized(member_type(v)) && !is_sized_at_run_time &&
        (!v->used_length || v->indexed_dynamically))
        link_error(k, "`%s` is not its block's last member, so it needs a size or constant indices", v->name);
    if (is_array(member_type(v)) && !is_sized_at_run_time)
        v->type = sized_type(k, v, v->type, v->outer_dimensions);
}
