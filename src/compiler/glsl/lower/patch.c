/* Reads the tessellation stages' inputs, and reads and writes the control stage's outputs.
 *
 * Other invocations may write the rest of a slot meanwhile, so a store never reads first: where an index picks among
 * the components of slots, each choice gets a store of its own under a branch.
 */
#include "compiler/glsl/lower/lower.h"

static struct ir_patch_place
slot_at(const struct place *place, uint32_t component)
{
    return (struct ir_patch_place){ component / 4, place->vertex, place->offset, place->reach + 1 };
}

/* An offset counts whole slots, so it cannot serve a variable whose vectors lie end to end. */
static bool
needs_choices(const struct place *place)
{
    return place->offset && place->storage.global->v->packed;
}

/* The place that one value of the offset picks. Gives whether the offset has that value. */
static ir_value
choose(struct lowering *l, const struct place *place, uint32_t offset, struct place *choice)
{
    spend(l, 4);
    *choice = *place;
    choice->slot += offset;
    choice->offset = IR_NONE;
    choice->reach = 0;
    return ir_alu2(l->b, IR_IEQ, place->offset, ir_uint(l->b, offset));
}

static uint32_t
step_of(const struct place *place)
{
    return place->index ? place->stride : 1;
}

ir_value
load_patch(struct lowering *l, const struct place *place, unsigned width)
{
    const struct link_variable *v = place->storage.global->v;
    ir_value (*load)(struct ir_builder *, struct ir_patch_place) =
        v->storage == STORAGE_IN ? ir_patch_input : ir_load_output;
    ir_value value = ir_splat(ir_uint(l->b, 0), 0, width);

    if (v->place == NOT_PLACED)
        return value;
    if (needs_choices(place)) {
        for (uint32_t offset = 0; offset <= place->reach; offset += step_of(place)) {
            struct place choice;
            ir_value chosen = choose(l, place, offset, &choice), loaded = load_patch(l, &choice, width);

            value = offset ? ir_alu3(l->b, IR_SELECT, chosen, loaded, value) : loaded;
        }
        return value;
    }

    uint32_t component = slot_component(v, place->slot), here = MIN(width, 4 - component % 4);
    ir_value parts[2] = { ir_lanes(load(l->b, slot_at(place, component)), component % 4, here) };
    if (here == width)
        return parts[0];
    parts[1] = ir_lanes(load(l->b, slot_at(place, component + 4)), 0, width - here);
    return ir_vec(l->b, parts, 2);
}

/* Lane i of the value goes to the vector's component that lane i of the swizzle names. */
static void
store_components(struct lowering *l, const struct place *place, ir_value value, unsigned swizzle)
{
    uint32_t first = slot_component(place->storage.global->v, place->slot);
    unsigned masks[2] = { 0 }, lanes[2] = { 0 };

    for (unsigned lane = 0; lane < ir_width(value); lane++) {
        unsigned at = first % 4 + (swizzle >> 2 * lane & 3);

        masks[at / 4] |= BIT(at % 4);
        lanes[at / 4] |= lane << 2 * (at % 4);
    }
    for (unsigned i = 0; i < 2; i++) {
        if (masks[i])
            ir_store_output(l->b, slot_at(place, first + 4 * i), ir_swizzle(value, 4, lanes[i]), masks[i]);
    }
}

void
store_patch(struct lowering *l, const struct place *place, ir_value value)
{
    if (needs_choices(place)) {
        for (uint32_t offset = 0; offset <= place->reach; offset += step_of(place)) {
            struct place choice;

            ir_begin_if(l->b, choose(l, place, offset, &choice));
            store_patch(l, &choice, value);
            ir_end_if(l->b);
        }
    } else if (place->component) {
        for (unsigned component = 0; component < place->vector_width; component++) {
            ir_begin_if(l->b, ir_alu2(l->b, IR_IEQ, place->component, ir_uint(l->b, component)));
            store_components(l, place, value, component);
            ir_end_if(l->b);
        }
    } else {
        store_components(l, place, value, place->vector_width ? place->swizzle : IR_SWIZZLE(0, 1, 2, 3));
    }
}
