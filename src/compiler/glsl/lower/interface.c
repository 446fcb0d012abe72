/* Reads uniforms and inputs, and writes outputs. */
#include "compiler/glsl/lower/lower.h"
#include "util/bitset.h"

static void
use_uniform(struct lowering *l, struct global *global)
{
    global->stages |= BIT(l->stage->stage);
    if (global->v.block)
        return;
    if (!global->storage.holder)
        place_uniform(l->linker, global);
    l->stage->uniform_components += global->v.is_builtin ? 0 : component_count(global->v.type);
    if (l->stage->uniform_components > MAX_UNIFORM_COMPONENTS)
        link_error(l->linker, "the %s shader's uniforms are limited to %d components", stage_names[l->stage->stage],
                   MAX_UNIFORM_COMPONENTS);
}

/* An output is an ordinary global until write_outputs(). */
struct storage
global_storage(struct lowering *l, struct global *global)
{
    const struct variable *v = &global->v;

    if (v->storage == STORAGE_UNIFORM && !(global->stages & BIT(l->stage->stage)))
        use_uniform(l, global);
    if (global->storage.holder)
        return global->storage;
    if (v->storage == STORAGE_IN || v->storage == STORAGE_SYSTEM)
        return global->storage = (struct storage){ HELD_INPUT, .global = global };
    if (v->value && !v->written)
        return global->storage = (struct storage){ HELD_CONSTANT, .bits = v->value };
    return global->storage = new_storage(l, v->type, v->indexed_dynamically, true);
}

uint32_t
constant_table(struct lowering *l, const uint32_t *bits, uint32_t slots)
{
    struct linker *k = l->linker;

    array_foreach (table, &k->tables) {
        if (table->bits == bits && table->slots == slots)
            return table->first;
    }
    array_push(k->arena, &k->tables, (struct constant_table){ bits, slots, allocate_uniform_slots(k, slots) });
    return array_last(&k->tables).first;
}

/* A sampler's value is its slot. */
ir_value
load_uniform(struct lowering *l, const struct place *place, unsigned width)
{
    struct global *global = place->storage.global;
    uint32_t slot = place->storage.first + place->slot;

    if (place->type->base == TYPE_SAMPLER)
        return place->offset ? ir_alu2(l->b, IR_IADD, place->offset, ir_uint(l->b, slot)) : ir_uint(l->b, slot);
    for (uint32_t i = 0; global && global->v.is_builtin && i <= place->reach; i += place->index ? place->stride : 1)
        bitset_set(global->used_slots, place->slot + i);
    return ir_lanes(ir_uniform(l->b, slot, place->offset, place->reach + 1), 0, width);
}

static unsigned
block_number(struct lowering *l, uint32_t index)
{
    struct ivy_program *program = l->linker->program;
    struct program_stage *stage = &program->stages[l->stage->stage];

    for (unsigned i = 0; i < stage->block_count; i++) {
        if (stage->blocks[i] == index)
            return i;
    }
    if (stage->block_count == MAX_STAGE_BLOCKS)
        link_error(l->linker, "the %s shader is limited to %d uniform blocks", stage_names[l->stage->stage],
                   MAX_STAGE_BLOCKS);
    program->blocks[index].stages |= BIT(l->stage->stage);
    stage->blocks[stage->block_count] = index;
    return stage->block_count++;
}

ir_value
load_block(struct lowering *l, const struct place *place, unsigned width)
{
    unsigned block = block_number(l, place->storage.first), slot = place->slot / 16, first = place->slot / 4 % 4;
    ir_value rows[4], value;

    if (place->in_rows) {
        for (unsigned i = 0; i < width; i++)
            rows[i] = ir_lane(ir_block(l->b, block, slot + i, place->offset), first);
        return ir_vec(l->b, rows, width);
    }
    value = ir_lanes(ir_block(l->b, block, slot, place->offset), first, width);
    return place->type->base == TYPE_BOOL ? ir_alu2(l->b, IR_INE, value, ir_uint(l->b, 0)) : value;
}

static ir_value
load_input_slot(struct lowering *l, const struct place *place, unsigned slot)
{
    static const uint8_t modes[] = { IR_SMOOTH, IR_SMOOTH, IR_FLAT, IR_NOPERSPECTIVE };
    const struct variable *v = &place->storage.global->v;

    if (place->vertex)
        return ir_vertex_input(l->b, slot, place->vertex);
    if (l->stage->stage == IVY_STAGE_VERTEX)
        return ir_input(l->b, slot, 0);

    bool is_colour = slot == IR_SLOT_COLOR0 || slot == IR_SLOT_COLOR1;
    unsigned mode = is_colour && !v->interpolation ? IR_SHADE_MODEL : modes[v->interpolation];
    return ir_input(l->b, slot, mode | (v->centroid && mode != IR_FLAT ? IR_CENTROID : 0));
}

ir_value
load_input(struct lowering *l, const struct place *place, unsigned width)
{
    const struct global *global = place->storage.global;

    if (global->v.storage == STORAGE_SYSTEM)
        return global->v.slot == SYSTEM_FRAG_COORD ? ir_frag_coord(l->b) : ir_lane(ir_system(l->b, global->v.slot), 0);
    if (global->first_component == NOT_PLACED)
        return ir_splat(ir_uint(l->b, 0), 0, width);

    uint32_t component = slot_component(global, place->slot), here = MIN(width, 4 - component % 4);
    ir_value parts[2] = { ir_lanes(load_input_slot(l, place, component / 4), component % 4, here) };
    if (here == width)
        return parts[0];
    parts[1] = ir_lanes(load_input_slot(l, place, component / 4 + 1), 0, width - here);
    return ir_vec(l->b, parts, 2);
}

static void
write_output(struct lowering *l, struct global *output)
{
    const struct variable *v = &output->v;
    const ir_value *values = load_slots(l, &(struct place){ v->type, global_storage(l, output) });
    bool is_sparse = v->is_builtin && is_array(v->type) && !output->packed && !output->is_live;

    for (uint32_t i = 0; i < v->type->slots; i++) {
        uint32_t component = slot_component(output, i), width = ir_width(values[i]);
        uint32_t here = MIN(width, 4 - component % 4);

        if (is_sparse && !(v->written_elements & BIT(i)))
            continue;
        ir_write_output(l->b, component / 4, component % 4, ir_lanes(values[i], 0, here));
        if (here < width)
            ir_write_output(l->b, component / 4 + 1, 0, ir_lanes(values[i], here, width - here));
    }
}

void
write_outputs(struct lowering *l)
{
    spend(l, l->stage->globals.count / 16);
    array_foreach (item, &l->stage->globals) {
        struct global *global = *item;
        if (global->v.storage == STORAGE_OUT && global->first_component != NOT_PLACED && global->v.written)
            write_output(l, global);
    }
}
