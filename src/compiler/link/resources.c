/* Lists the variables that the API can ask about, by the rules of OpenGL 4.6, section 7.3.1.1: structures and arrays
 * of aggregates are spelled out, down to leaves that are at most arrays of one dimension. */
#include "compiler/link/linker.h"
#include "util/bitset.h"

enum { MAX_LISTED_BYTES = 16 << 20 };

/* `type` is NULL for a block or buffer. */
struct program_resource *
add_resource(struct linker *k, enum resource_kind kind, const char *name, const struct type *type)
{
    struct program_resource *resource = array_add(k->arena, &k->resources[kind]);

    memset(resource, 0, sizeof *resource);
    resource->name = keep_name(k, name);
    resource->is_nameless = k->first->declared->is_nameless;
    resource->location = resource->block = resource->counter_buffer = -1;
    if (type) {
        const struct type *element = without_array(type);

        resource->gl_type = element->gl_type;
        resource->is_array = is_array(type);
        resource->array_size = is_array(type) ? type->length : 0;
        resource->kind = element->base;
        resource->rows = MAX(element->rows, 1);
        resource->columns = MAX(element->columns, 1);
    }
    return resource;
}

struct listing {
    struct linker *k;
    enum resource_kind kind;
    const struct link_variable *v;
    int32_t location; /* of the next leaf, or NOT_GIVEN */
    unsigned layout;  /* in a block, of the part that is being listed */
};

/* Of built-in state, only what is read is listed, since the state tracker must fill each entry. */
static uint32_t
elements_used(const struct link_variable *v, const struct type *type, uint32_t first)
{
    uint32_t end = type->slots;

    while (end && first + end <= 8 * sizeof v->used_slots && !bitset_test(v->used_slots, first + end - 1))
        end--;
    return DIV_ROUND_UP(end, without_array(type)->slots);
}

static bool
is_state(const struct link_variable *v)
{
    return v->is_builtin && v->storage == STORAGE_UNIFORM;
}

static bool
is_in_memory(const struct link_variable *v)
{
    return v->block && is_program_wide(v->storage);
}

static void
describe_member(struct program_resource *leaf, const struct link_variable *v, const struct type *type, uint32_t offset,
                unsigned layout)
{
    const struct type *element = without_array(type), *top = member_type(v);
    bool has_top_level = is_array(top) && top != type;

    leaf->block = v->block->first;
    leaf->offset = v->offset + offset;
    leaf->row_major = layout & BLOCK_ROW_MAJOR && is_matrix(element);
    leaf->array_stride = is_array(type) ? block_stride(type, layout) : 0;
    leaf->matrix_stride = is_matrix(element) ? block_stride(element, layout) : 0;
    leaf->top_level_size = has_top_level ? top->length : 1;
    leaf->top_level_stride = has_top_level ? block_stride(top, member_layout(v)) : 0;
}

/* The offset is from the variable's start: in slots, or in a block in bytes. */
static void
list_leaf(struct listing *l, const char *name, const struct type *type, uint32_t offset)
{
    const struct link_variable *v = l->v;
    struct program_resource *leaf = add_resource(l->k, l->kind, name, type);

    leaf->stages = v->stages;
    leaf->program = v->program;
    leaf->builtin = v->is_builtin;
    leaf->location = l->location;
    if (l->location >= 0)
        l->location += v->storage == STORAGE_UNIFORM ? element_count(type) : type->slots;
    if (is_in_memory(v)) {
        describe_member(leaf, v, type, offset, l->layout);
    } else if (leaf->kind == VALUE_COUNTER) {
        leaf->counter_buffer = v->place;
        leaf->offset = v->offset + 4 * offset;
        leaf->array_stride = leaf->is_array ? 4 : 0;
    } else if (v->storage == STORAGE_UNIFORM) {
        leaf->offset = 4 * (v->place + offset);
        if (is_state(v) && leaf->is_array)
            leaf->array_size = elements_used(v, type, offset);
        if (leaf->kind == VALUE_SUBROUTINE)
            list_compatible_subroutines(l->k, v, leaf);
    } else {
        leaf->component = MAX(v->component, 0);
        leaf->index = v->index > 0;
        leaf->patch = v->patch;
    }
}

static void
list_parts(struct listing *l, const char *name, const struct type *type, uint32_t offset)
{
    const struct link_variable *v = l->v;

    if (is_state(v) && !elements_used(v, type, offset))
        return;
    if ((l->k->listed_bytes += strlen(name)) > MAX_LISTED_BYTES)
        link_error(l->k, "the names of a program's uniforms are limited to %d MiB in all", MAX_LISTED_BYTES >> 20);
    if (!is_aggregate(type) || (is_array(type) && !is_aggregate(type->element))) {
        list_leaf(l, name, type, offset);
        return;
    }

    /* Of a storage block's own arrays, only the first element is listed. */
    bool only_first = v->storage == STORAGE_BUFFER && is_array(type) && type == member_type(v);
    for (uint32_t i = 0, layout = l->layout; i < (only_first ? 1 : type->length); i++) {
        uint32_t part_offset = is_in_memory(v)  ? block_part_offset(type, i, layout)
                               : is_array(type) ? i * type->element->slots
                                                : type->fields[i].slot;

        l->layout = part_layout(type, i, layout);
        if (!is_state(v) || elements_used(v, part_type(type, i), offset + part_offset))
            list_parts(l,
                       is_array(type) ? arena_printf(l->k->arena, "%s[%u]", name, i)
                                      : arena_printf(l->k->arena, "%s.%s", name, type->fields[i].name),
                       part_type(type, i), offset + part_offset);
    }
}

static void
list_variable(struct linker *k, enum resource_kind kind, const struct link_variable *v, const struct type *type)
{
    bool is_qualified = v->block && v->block->has_instance;

    list_parts(&(struct listing){ k, kind, v, v->location, is_in_memory(v) ? member_layout(v) : 0 },
               is_qualified ? arena_printf(k->arena, "%s.%s", v->block->name, v->name) : v->name, type, 0);
}

enum resource_kind
resource_kind_of(const struct link_variable *uniform)
{
    if (type_contains(uniform->type, TYPE_SUBROUTINE))
        return RESOURCE_SUBROUTINE_UNIFORM + uniform->program;
    return uniform->storage == STORAGE_BUFFER ? RESOURCE_BUFFER_VARIABLE : RESOURCE_UNIFORM;
}

void
list_uniforms(struct linker *k)
{
    array_foreach (item, &k->uniforms) {
        const struct link_variable *v = *item;

        if ((v->block ? v->block->first : v->place) != NOT_PLACED)
            list_variable(k, resource_kind_of(v), v, member_type(v));
    }
}

static bool
is_active(const struct link_stage *stage, const struct link_variable *v)
{
    if (v->is_builtin)
        return v->storage == STORAGE_OUT ? v->written : v->used;
    if (v->storage == STORAGE_OUT && stage->stage == IVY_STAGE_FRAGMENT)
        return v->location >= 0;
    if (v->storage == STORAGE_IN && stage->stage == IVY_STAGE_VERTEX)
        return v->used && v->location >= 0;
    return v->used && v->type->slots <= MAX_VARYING_COMPONENTS;
}

static void
list_interface(struct linker *k, const struct link_stage *stage, enum resource_kind kind)
{
    array_foreach (item, &stage->variables) {
        struct link_variable *v = *item;
        bool is_input = v->storage == STORAGE_IN || v->storage == STORAGE_SYSTEM;

        if ((kind == RESOURCE_INPUT ? !is_input : v->storage != STORAGE_OUT) || !is_active(stage, v))
            continue;
        v->stages = BIT(stage->stage);
        list_variable(k, kind, v,
                      v->vertices && !v->block ? array_type(k->arena, v->type, v->vertices) : member_type(v));
    }
}

void
list_inputs_and_outputs(struct linker *k)
{
    if (!k->first)
        return;
    list_interface(k, k->first->declared, RESOURCE_INPUT);
    list_interface(k, k->last->declared, RESOURCE_OUTPUT);
}

void
keep_resources(struct linker *k)
{
    k->program->compatible_subroutine_count = k->compatible_subroutines.count;
    k->program->compatible_subroutines =
        arena_copy(&k->program->arena, k->compatible_subroutines.items, k->compatible_subroutines.count);
    for (unsigned kind = 0; kind < RESOURCE_KINDS; kind++) {
        uint32_t count = k->resources[kind].count;

        k->program->resources[kind] = (struct resource_list){
            arena_copy(&k->program->arena, k->resources[kind].items, count * sizeof(struct program_resource)), count
        };
    }
}
