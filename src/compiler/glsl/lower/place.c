/* Follows indices, fields and swizzles to a part of a variable, and reads or writes it. */
#include "compiler/glsl/lower/double.h"

static uint32_t
item(const struct storage *storage, uint32_t slot)
{
    return storage->items ? storage->items[slot] : storage->first;
}

struct storage
hold_values(const ir_value *values, uint32_t count)
{
    return count == 1 ? (struct storage){ HELD_VALUES, .first = *values }
                      : (struct storage){ HELD_VALUES, .items = values };
}

static uint8_t *
widths_of(struct lowering *l, const struct type *type)
{
    if (type->slots > MAX_TYPE_SLOTS)
        link_error(l->linker, "a variable is limited to %d vectors", MAX_TYPE_SLOTS);

    uint8_t *widths = arena_alloc(l->arena, type->slots);
    spend(l, type->slots);
    slot_widths(type, widths);
    return widths;
}

static struct storage
new_array(struct lowering *l, const struct type *type)
{
    const uint8_t *widths = widths_of(l, type);
    uint32_t width = 1;

    for (uint32_t i = 0; i < type->slots; i++)
        width = MAX(width, widths[i]);
    return (struct storage){ HELD_ARRAY, width, ir_new_array(l->b, type->slots, width) };
}

struct storage
new_storage(struct lowering *l, const struct type *type, bool indexed_dynamically, bool is_global)
{
    ir_variable (*make)(struct ir_builder *, unsigned) = is_global ? ir_new_global : ir_new_variable;

    if (is_one_value(type))
        return (struct storage){ HELD_VARIABLES, .first = make(l->b, type->rows) };
    if (indexed_dynamically)
        return new_array(l, type);

    const uint8_t *widths = widths_of(l, type);
    uint32_t *items = arena_array_uninit(l->arena, uint32_t, type->slots);
    for (uint32_t i = 0; i < type->slots; i++)
        items[i] = make(l->b, widths[i]);
    return (struct storage){ HELD_VARIABLES, .items = items };
}

/* For a variable of the source's, which may change anywhere. */
struct storage
variable_storage(struct lowering *l, const struct type *type, bool indexed_dynamically, bool is_global)
{
    return l->start_over ? new_storage(l, type, indexed_dynamically, is_global) : new_array(l, type);
}

static void
pick_part(struct lowering *l, struct place *place, uint32_t index)
{
    const struct type *type = place->type, *part = part_type(type, index);

    if (unlikely(place->storage.holder == HELD_MEMORY)) {
        pick_in_memory(l, place, IR_NONE, index);
        return;
    }
    place->type = part;
    if (place->storage.holder != HELD_BLOCK) {
        place->slot += type->base == TYPE_STRUCT ? type->fields[index].slot : index * part->slots;
        return;
    }
    place->in_rows = place->layout & BLOCK_ROW_MAJOR && is_matrix(type);
    place->row_stride = place->in_rows && is_double(type) ? block_stride(type, place->layout) : 0;
    place->slot += place->in_rows ? 4 * component_words(type) * index : block_part_offset(type, index, place->layout);
    place->layout = part_layout(type, index, place->layout);
}

static ir_value
array_index(struct lowering *l, const struct place *place)
{
    ir_value slot = ir_uint(l->b, place->slot);

    return !place->offset ? slot : place->slot ? ir_alu2(l->b, IR_IADD, place->offset, slot) : place->offset;
}

static ir_value
load_whole_vector(struct lowering *l, const struct place *place, unsigned width)
{
    const struct storage *storage = &place->storage;

    switch (storage->holder) {
    case HELD_VALUES: return item(storage, place->slot);
    case HELD_VARIABLES: return ir_read_variable(l->b, item(storage, place->slot));
    case HELD_CONSTANT: return ir_const(l->b, width, storage->bits + 4 * place->slot);
    case HELD_ARRAY: return ir_lanes(ir_load(l->b, storage->first, array_index(l, place)), 0, width);
    case HELD_UNIFORM: return load_uniform(l, place, width);
    case HELD_BLOCK: return load_block(l, place, width);
    case HELD_PATCH: return load_patch(l, place, width);
    default: return load_input(l, place, width);
    }
}

ir_value
load_vector(struct lowering *l, const struct place *place)
{
    if (unlikely(place->storage.holder == HELD_MEMORY))
        return load_memory(l, place);
    if (!place->vector_width)
        return load_whole_vector(l, place, MAX(place->type->rows, 1));

    ir_value vector = load_whole_vector(l, place, place->vector_width);
    if (place->component)
        return ir_splat(ir_extract_dynamic(l->b, vector, place->component), 0, place->type->rows);
    return ir_swizzle(vector, place->type->rows, place->swizzle);
}

static void
store_in_array(struct lowering *l, const struct place *place, ir_value value, unsigned swizzle)
{
    unsigned mask = 0, from = 0;

    for (unsigned lane = 0; lane < ir_width(value); lane++) {
        mask |= BIT(swizzle >> 2 * lane & 3);
        from |= lane << 2 * (swizzle >> 2 * lane & 3);
    }
    ir_store(l->b, place->storage.first, array_index(l, place), ir_swizzle(value, place->storage.width, from), mask);
}

static void
store_vector(struct lowering *l, const struct place *place, ir_value value)
{
    bool is_swizzled = place->vector_width && !place->component;

    if (place->storage.holder == HELD_PATCH) {
        store_patch(l, place, value);
        return;
    }
    if (place->storage.holder == HELD_MEMORY) {
        store_memory(l, place, value);
        return;
    }
    if (place->component)
        value = ir_insert_dynamic(l->b, load_whole_vector(l, place, place->vector_width), value, place->component);
    if (place->storage.holder == HELD_ARRAY) {
        store_in_array(l, place, value, is_swizzled ? place->swizzle : IR_SWIZZLE(0, 1, 2, 3));
        return;
    }
    ir_variable variable = item(&place->storage, place->slot);
    ir_write(l->b, variable,
             is_swizzled ? ir_insert(l->b, ir_read_variable(l->b, variable), value, place->swizzle) : value);
}

static bool
awaits_vertex(const struct place *place)
{
    unsigned holder = place->storage.holder;

    return (holder == HELD_INPUT || holder == HELD_PATCH) && place->storage.global->is_per_vertex && !place->vertex;
}

static bool
is_one_slot(const struct type *type)
{
    return !is_aggregate(type) && !is_matrix(type) && !is_double(type);
}

/* With a `copy`, each value is also stored there, and that moves on a slot. */
static void
load_parts(struct lowering *l, const struct place *place, ir_value *values, struct place *copy)
{
    if (is_one_slot(place->type)) {
        *values = load_vector(l, place);
        if (copy) {
            store_vector(l, copy, *values);
            copy->slot++;
        }
        return;
    }
    if (is_vector(place->type)) {
        memcpy(values, load_doubles(l, place), place->type->slots * sizeof *values);
        for (uint32_t i = 0; copy && i < place->type->slots; i++, copy->slot++)
            store_vector(l, copy, values[i]);
        return;
    }
    for (uint32_t i = 0; i < part_count(place->type); i++) {
        struct place part = *place;
        if (awaits_vertex(place)) {
            part.type = part.type->element;
            part.vertex = ir_uint(l->b, i);
        } else {
            pick_part(l, &part, i);
        }
        load_parts(l, &part, values, copy);
        values += part.type->slots;
    }
}

const ir_value *
load_slots(struct lowering *l, const struct place *place)
{
    ir_value *values = new_slots(l, place->type->slots);

    load_parts(l, place, values, NULL);
    return values;
}

/* A slot at a time, so that a large array is never live all at once. Places of one type cannot partly overlap. */
const ir_value *
copy_slots(struct lowering *l, struct place to, const struct place *from)
{
    ir_value *values = new_slots(l, from->type->slots);

    load_parts(l, from, values, to.storage.holder == HELD_MEMORY ? NULL : &to);
    if (to.storage.holder == HELD_MEMORY)
        store_slots(l, &to, values);
    return values;
}

void
store_slots(struct lowering *l, const struct place *place, const ir_value *values)
{
    if (likely(is_one_slot(place->type))) {
        store_vector(l, place, *values);
        return;
    }
    if (is_vector(place->type)) {
        store_doubles(l, place, values);
        return;
    }
    struct place part = *place;
    spend(l, place->type->slots);
    if (unlikely(place->storage.holder == HELD_MEMORY)) {
        for (uint32_t i = 0; i < part_count(place->type); i++, values += part.type->slots) {
            part = *place;
            pick_part(l, &part, i);
            store_slots(l, &part, values);
        }
        return;
    }
    for (uint32_t i = 0; i < place->type->slots; i++, part.slot++)
        store_vector(l, &part, values[i]);
}

static void
clear_array(struct lowering *l, const struct place *place)
{
    ir_variable counter = ir_new_variable(l->b, 1);

    ir_write(l->b, counter, ir_uint(l->b, 0));
    ir_label loop = ir_begin_loop(l->b);
    ir_value slot = ir_read_variable(l->b, counter), next = ir_alu2(l->b, IR_IADD, slot, ir_uint(l->b, 1));
    ir_store(l->b, place->storage.first, slot, ir_splat(ir_uint(l->b, 0), 0, place->storage.width), 0xf);
    ir_begin_if(l->b, ir_alu2(l->b, IR_UGE, next, ir_uint(l->b, place->type->slots)));
    ir_leave(l->b, loop);
    ir_end_if(l->b);
    ir_write(l->b, counter, next);
    ir_end_loop(l->b);
}

/* Of a whole variable. */
void
store_zeros(struct lowering *l, const struct place *place)
{
    enum { LARGEST_CLEARED_WITHOUT_LOOP = 64 };

    if (is_one_value(place->type)) {
        store_vector(l, place, ir_splat(ir_uint(l->b, 0), 0, place->type->rows));
    } else if (place->storage.holder == HELD_ARRAY && place->type->slots > LARGEST_CLEARED_WITHOUT_LOOP) {
        clear_array(l, place);
    } else {
        struct storage zeros = { HELD_CONSTANT, .bits = arena_array(l->arena, uint32_t, 4 * place->type->slots) };
        copy_slots(l, *place, &(struct place){ place->type, zeros });
    }
}

static void
pick_components(struct place *place, unsigned count, unsigned swizzle)
{
    if (place->vector_width)
        swizzle = ir_swizzle(place->swizzle, count, swizzle) & 0xff;
    else
        place->vector_width = place->type->rows;
    place->swizzle = swizzle;
    place->type = vector_type(place->type->base, count);
}

static void
pick_component_dynamically(struct lowering *l, struct place *place, ir_value index)
{
    if (place->vector_width) {
        uint32_t components[4] = { place->swizzle & 3, place->swizzle >> 2 & 3, place->swizzle >> 4 & 3,
                                   place->swizzle >> 6 };
        index = ir_extract_dynamic(l->b, ir_const(l->b, place->type->rows, components), index);
    }
    pick_components(place, 1, 0);
    place->component = index;
}

/* Only arrays, uniforms, blocks and patches take an offset at run time, so anything else is first copied to one. */
static void
make_addressable(struct lowering *l, struct place *place)
{
    enum { LARGEST_COPIED_CONSTANT = 4 };
    unsigned holder = place->storage.holder;

    if (holder == HELD_ARRAY || holder == HELD_UNIFORM || holder == HELD_PATCH ||
        (holder == HELD_BLOCK && !(place->layout & BLOCK_ROW_MAJOR && is_matrix(place->type))))
        return;
    if (holder == HELD_CONSTANT && place->type->slots > LARGEST_COPIED_CONSTANT) {
        uint32_t first = link_constant_table(l->linker, place->storage.bits + 4 * place->slot, place->type->slots);
        *place = (struct place){ place->type, { HELD_UNIFORM, .first = first } };
        return;
    }
    const ir_value *values = load_slots(l, place);
    *place = (struct place){ place->type, new_storage(l, place->type, true, false) };
    store_slots(l, place, values);
}

static void
pick_part_dynamically(struct lowering *l, struct place *place, ir_value index)
{
    make_addressable(l, place);

    const struct type *type = place->type, *part = part_type(type, 0);
    bool in_block = place->storage.holder == HELD_BLOCK;
    uint32_t stride = in_block ? block_stride(type, place->layout) / 16 : part->slots;
    ir_value offset = stride == 1 ? index : ir_alu2(l->b, IR_IMUL, index, ir_uint(l->b, stride));

    place->index = place->offset ? IR_NONE : index;
    place->stride = stride;
    place->offset = place->offset ? ir_alu2(l->b, IR_IADD, place->offset, offset) : offset;
    place->reach += stride * (part_count(type) - 1);
    place->type = part;
}

static void
pick_block(struct lowering *l, struct place *place, ir_value index)
{
    ir_value within = ir_alu2(l->b, IR_UMIN, index, ir_uint(l->b, place->type->length - 1));
    ir_value blocks =
        ir_alu2(l->b, IR_IMUL, within, ir_uint(l->b, blocks_in_element(place->storage.global->v, place->type)));

    place->block_index = place->block_index ? ir_alu2(l->b, IR_IADD, place->block_index, blocks) : blocks;
}

/* The outermost index of an array of vertices or of uniform blocks is no offset. */
static bool
pick_outer(struct lowering *l, struct place *place, ir_value index, uint32_t constant)
{
    unsigned holder = place->storage.holder;
    const struct global *global = place->storage.global;
    bool in_block = holder == HELD_BLOCK || (holder == HELD_MEMORY && global->v->block);

    if (!awaits_vertex(place) && (!in_block || !picks_block(global->v, place->type)))
        return false;
    if (in_block && index)
        pick_block(l, place, index);
    else if (in_block)
        place->storage.first += constant * blocks_in_element(global->v, place->type);
    else
        place->vertex = index ?: ir_uint(l->b, constant);
    place->type = place->type->element;
    return true;
}

static void
pick_index(struct lowering *l, struct place *place, const struct expr *expr)
{
    uint32_t bits[4] = { 0 }, length = is_vector(place->type) ? place->type->rows : part_count(place->type);
    ir_value index = IR_NONE;

    if (expr->kind == EXPR_CONSTANT)
        bits[0] = *expr->value;
    else if (ir_as_const(l->b, index = lower_vector(l, expr), bits))
        index = IR_NONE;

    uint32_t constant = MIN(bits[0], length - 1); /* inlining can make an index constant, and out of range */
    if (pick_outer(l, place, index, constant))
        return;
    if (is_vector(place->type) && index)
        pick_component_dynamically(l, place, index);
    else if (is_vector(place->type))
        pick_components(place, 1, constant);
    else if (index && place->storage.holder == HELD_MEMORY)
        pick_in_memory(l, place, index, 0);
    else if (index)
        pick_part_dynamically(l, place, index);
    else
        pick_part(l, place, constant);
}

static void
variable_place(struct lowering *l, const struct variable *variable, struct place *place)
{
    if (variable->storage == STORAGE_LOCAL) {
        const struct storage *local = &l->frame->locals[variable->id];
        *place = local->holder == HELD_ALIAS ? *local->place : (struct place){ variable->type, *local };
        return;
    }
    struct global *global = l->frame->shader->globals[variable->id];
    if (!(global->v->stages & BIT(lowered_stage(l))))
        link_reach(l->linker, &l->stage->declared, global->v);
    *place = (struct place){ global->type, global_storage(l, global) };
    place->layout = global->v->block ? member_layout(global->v) : BLOCK_STD430;
    if (place->storage.holder == HELD_BLOCK)
        place->slot = global->v->offset;
    else if (place->storage.holder == HELD_MEMORY)
        place->slot = global->v->block ? (uint32_t)global->v->offset : place->storage.first;
}

void
lower_place(struct lowering *l, const struct expr *expr, struct place *place)
{
    if (expr->kind == EXPR_VARIABLE) {
        variable_place(l, expr->variable, place);
    } else if (expr->kind == EXPR_CONSTANT) {
        *place = (struct place){ expr->type, { HELD_CONSTANT, .bits = expr->value } };
    } else if (expr->kind > EXPR_SWIZZLE) {
        const ir_value *values = lower_slots(l, expr);
        *place = (struct place){ expr->type, hold_values(values, expr->type->slots) };
    } else {
        enter(l);
        lower_place(l, expr->left, place);
        if (expr->kind == EXPR_FIELD)
            pick_part(l, place, expr->index);
        else if (expr->kind == EXPR_INDEX)
            pick_index(l, place, expr->right);
        else
            pick_components(place, expr->type->rows, expr->index);
        l->nesting--;
    }
}

/* For callers that must keep the place, or keep it off the stack. */
struct place *
new_place(struct lowering *l, const struct expr *expr)
{
    struct place *place = arena_alloc(l->arena, sizeof *place);

    lower_place(l, expr, place);
    return place;
}
