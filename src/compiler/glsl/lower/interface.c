/* Reads uniforms and inputs, and writes outputs. */
#include "compiler/glsl/lower/lower.h"
#include "compiler/ir/access.h"
#include "util/bitset.h"

/* An output is an ordinary global until write_outputs(). */
struct storage
global_storage(struct lowering *l, struct global *global)
{
    const struct link_variable *v = global->v;

    if (global->storage.holder)
        return global->storage;
    if (v->storage == STORAGE_UNIFORM && v->block)
        return global->storage = (struct storage){ HELD_BLOCK, .first = v->block->first, .global = global };
    if (v->storage == STORAGE_BUFFER)
        return global->storage = (struct storage){ HELD_MEMORY, .first = v->block->first, .global = global };
    if (v->storage == STORAGE_SHARED)
        return shared_storage(l, global);
    if (v->storage == STORAGE_UNIFORM)
        return global->storage = (struct storage){ HELD_UNIFORM, .first = v->place, .global = global };
    if (is_in_patch(l, v))
        return global->storage = (struct storage){ HELD_PATCH, .global = global };
    if (v->storage == STORAGE_IN || v->storage == STORAGE_SYSTEM)
        return global->storage = (struct storage){ HELD_INPUT, .global = global };
    if (v->initializer && !v->written)
        return global->storage = (struct storage){ HELD_CONSTANT, .bits = v->initializer };
    return global->storage = variable_storage(l, global->type, v->indexed_dynamically, true);
}

/* A sampler's or image's value is its slot. */
ir_value
load_uniform(struct lowering *l, const struct place *place, unsigned width)
{
    struct global *global = place->storage.global;
    uint32_t slot = place->storage.first + place->slot;

    if (contains_opaque(place->type) && place->type->base != TYPE_SUBROUTINE)
        return place->offset ? ir_alu2(l->b, IR_IADD, place->offset, ir_uint(l->b, slot)) : ir_uint(l->b, slot);
    for (uint32_t i = 0; global && global->v->is_builtin && i <= place->reach; i += place->index ? place->stride : 1)
        bitset_set(global->v->used_slots, place->slot + i);
    return ir_lanes(ir_uniform(l->b, slot, place->offset, place->reach + 1), 0, width);
}

static_assert(MAX_STAGE_STORAGE_BLOCKS >= MAX_STAGE_BLOCKS, "`keys` has room for one too many of either");

/* An array that is indexed dynamically anywhere is numbered whole, so that no block gets two numbers. */
unsigned
number_block(struct lowering *l, const struct place *place, enum binding_table table, unsigned *reach)
{
    const struct link_variable *v = place->storage.global->v;
    bool whole = v->outer_dimensions && v->indexed_dynamically;
    uint32_t first = whole ? (uint32_t)v->block->first : place->storage.first, keys[MAX_STAGE_STORAGE_BLOCKS + 1];
    unsigned count = whole ? MIN(element_count(v->type) / element_count(member_type(v)), ARRAY_SIZE(keys)) : 1;

    for (unsigned i = 0; i < count; i++)
        keys[i] = first + i;

    unsigned number = link_bind(l->linker, &l->stage->declared, table, keys, count, NULL);
    unsigned skipped = place->storage.first - first;

    *reach = count - skipped;
    return number + skipped;
}

static ir_value
load_block_slot(struct lowering *l, const struct place *place, unsigned slot)
{
    unsigned reach, number = number_block(l, place, TABLE_UNIFORM_BLOCKS, &reach);

    return ir_indexed_block(l->b, number, reach, place->block_index, slot, place->offset);
}

ir_value
load_block(struct lowering *l, const struct place *place, unsigned width)
{
    unsigned slot = place->slot / 16, first = place->slot / 4 % 4;
    ir_value rows[4], value;

    if (place->in_rows) {
        unsigned stride = MAX(place->layout / BLOCK_LAYOUTS / 16, 1);

        for (unsigned i = 0; i < width; i++)
            rows[i] = ir_lane(load_block_slot(l, place, slot + i * stride), first);
        return ir_vec(l->b, rows, width);
    }
    value = ir_lanes(load_block_slot(l, place, slot), first, width);
    return place->type->base == TYPE_BOOL ? ir_alu2(l->b, IR_INE, value, ir_uint(l->b, 0)) : value;
}

static ir_value
load_input_slot(struct lowering *l, const struct place *place, unsigned slot)
{
    static const uint8_t modes[] = { IR_SMOOTH, IR_SMOOTH, IR_FLAT, IR_NOPERSPECTIVE };
    const struct link_variable *v = place->storage.global->v;

    if (place->vertex)
        return ir_vertex_input(l->b, slot, place->vertex);
    if (lowered_stage(l) == IVY_STAGE_VERTEX)
        return ir_input(l->b, slot, 0);

    bool is_colour = slot == IR_SLOT_COLOR0 || slot == IR_SLOT_COLOR1;
    unsigned mode = is_colour && !v->interpolation ? IR_SHADE_MODEL : modes[v->interpolation];
    return ir_input(l->b, slot, mode | (place->location ?: v->sample ? IR_AT_SAMPLE : v->centroid ? IR_CENTROID : 0));
}

ir_value
load_input(struct lowering *l, const struct place *place, unsigned width)
{
    const struct link_variable *v = place->storage.global->v;

    if (v->storage == STORAGE_SYSTEM && v->slot == SYSTEM_SAMPLE_POSITION)
        return ir_alu2(l->b, IR_FADD, ir_sample_offset(l->b, ir_lane(ir_system(l->b, IR_SYS_SAMPLE_ID), 0)),
                       ir_float(l->b, 0.5f));
    if (v->storage == STORAGE_SYSTEM && lowered_stage(l) == IVY_STAGE_COMPUTE)
        return ir_group_value(l->b, v->slot - SYSTEM_GROUP);
    if (v->storage == STORAGE_SYSTEM)
        return v->slot == SYSTEM_FRAG_COORD ? ir_frag_coord(l->b)
                                            : ir_lanes(ir_system(l->b, v->slot + place->slot), 0, width);
    if (v->place == NOT_PLACED)
        return ir_splat(ir_uint(l->b, 0), 0, width);

    uint32_t component = slot_component(v, place->slot), here = MIN(width, 4 - component % 4);
    ir_value parts[2] = { ir_lanes(load_input_slot(l, place, component / 4), component % 4, here) };
    if (here == width)
        return parts[0];
    parts[1] = ir_lanes(load_input_slot(l, place, component / 4 + 1), 0, width - here);
    return ir_vec(l->b, parts, 2);
}

static void
write_output(struct lowering *l, struct global *output)
{
    const struct link_variable *v = output->v;
    const ir_value *values = load_slots(l, &(struct place){ v->type, global_storage(l, output) });
    bool is_sparse = v->is_builtin && is_array(v->type) && !v->packed && !v->is_live;

    for (uint32_t i = 0; i < v->type->slots; i++) {
        uint32_t component = slot_component(v, i), width = ir_width(values[i]);
        uint32_t here = MIN(width, 4 - component % 4);

        if (is_sparse && !(output->written_elements & BIT(i)))
            continue;
        ir_write_output(l->b, component / 4, component % 4, ir_lanes(values[i], 0, here));
        if (here < width)
            ir_write_output(l->b, component / 4 + 1, 0, ir_lanes(values[i], here, width - here));
    }
}

/* One that only dead code writes is left alone, unless another stage or a buffer takes it. A geometry shader may still
 * reach the write after this vertex, in a loop. */
static bool
is_to_be_written(const struct lowering *l, const struct link_variable *v)
{
    return v->storage == STORAGE_OUT && v->place != NOT_PLACED && !is_in_patch(l, v) &&
           (v->is_live || (v->written && (v->stages || lowered_stage(l) == IVY_STAGE_GEOMETRY)));
}

void
write_outputs(struct lowering *l)
{
    spend(l, l->stage->globals.count / 16);
    array_foreach (global, &l->stage->globals) {
        if (is_to_be_written(l, (*global)->v))
            write_output(l, *global);
    }
}
