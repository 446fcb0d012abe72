/* Lowers texture functions, and numbers the samplers that a stage uses. */
#include "compiler/glsl/builtins/builtins.h"
#include "compiler/glsl/lower/lower.h"

/* The uniform slots of the samplers among which an index chooses. */
struct run {
    uint32_t slots[IR_MAX_BINDINGS], count;
};

static void
add_to_run(struct lowering *l, struct run *run, uint32_t slot, uint32_t stride, uint32_t count)
{
    if (run->count + count > IR_MAX_BINDINGS)
        link_too_many_bindings(l->linker, &l->stage->declared, TABLE_SAMPLERS);
    for (uint32_t i = 0; i < count; i++)
        run->slots[run->count++] = slot + i * stride;
}

/* Gives the first of the run's numbers, which are consecutive. */
static unsigned
number_run(struct lowering *l, const struct type *type, const struct run *run)
{
    return link_bind(l->linker, &l->stage->declared, type->base == TYPE_IMAGE ? TABLE_IMAGES : TABLE_SAMPLERS,
                     run->slots, run->count, type);
}

static void
add_samplers_in(struct lowering *l, struct run *run, const struct type *wanted, const struct type *type, uint32_t slot)
{
    spend(l, 1);
    if (type == wanted)
        add_to_run(l, run, slot, 1, 1);
    for (uint32_t i = 0; contains_opaque(type) && i < type->length; slot += part_type(type, i++)->slots)
        add_samplers_in(l, run, wanted, part_type(type, i), slot);
}

/* A sampler in a structure may be behind several indices, or in a copy that a function changes. Then only its slot is
 * known, and that not until run time, so the run is every sampler that it could be. */
static ir_value
search_structures(struct lowering *l, const struct place *place, struct run *run)
{
    ir_value slot = load_vector(l, place), index = ir_uint(l->b, 0);
    uint32_t bits[4];

    if (ir_as_const(l->b, slot, bits)) {
        add_to_run(l, run, bits[0], 1, 1);
        return IR_NONE;
    }
    array_foreach (item, &l->stage->globals) {
        const struct global *global = *item;
        bool is_possible = place->storage.holder == HELD_UNIFORM
                               ? global == place->storage.global
                               : global->storage.holder == HELD_UNIFORM && type_contains(global->type, TYPE_STRUCT);

        spend(l, 1);
        if (is_possible)
            add_samplers_in(l, run, place->type, global->type, global->storage.first);
    }
    for (uint32_t i = 1; i < run->count; i++) {
        ir_value matches = ir_alu2(l->b, IR_IEQ, slot, ir_uint(l->b, run->slots[i]));

        index = ir_alu3(l->b, IR_SELECT, matches, ir_uint(l->b, i), index);
    }
    return index;
}

NOINLINE struct ir_texture
number_unit(struct lowering *l, const struct place *place, ir_value *index)
{
    struct run run = { 0 };
    const struct link_variable *v = place->storage.holder == HELD_UNIFORM ? place->storage.global->v : NULL;

    if (v && v->indexed_dynamically && without_array(v->type) == place->type) {
        /* An array that is indexed dynamically anywhere is numbered whole, so that no sampler gets two numbers. */
        add_to_run(l, &run, place->storage.first, 1, v->type->slots);
        *index = place->offset;
        return (struct ir_texture){ number_run(l, place->type, &run) + place->slot, place->reach + 1,
                                    place->type->target };
    }
    if (!v || (place->offset && !place->index)) {
        *index = search_structures(l, place, &run);
    } else {
        add_to_run(l, &run, place->storage.first + place->slot, place->stride,
                   place->offset ? place->reach / place->stride + 1 : 1);
        *index = place->index;
    }
    return (struct ir_texture){ number_run(l, place->type, &run), run.count, place->type->target };
}

static void
split_coordinate(struct ir_builder *b, const struct type *sampler, unsigned form, ir_value given, ir_value *sources)
{
    unsigned count = sampler_coordinates[sampler->target];

    sources[IR_TEX_COORD] = ir_lanes(given, 0, MIN(count, ir_width(given)));
    if (sampler->shadow && !(form & TEXTURE_QUERY_LOD) && !has_separate_reference(sampler, form))
        sources[IR_TEX_REFERENCE] = ir_lane(given, MAX(count, 2));
    if (!(form & TEXTURE_PROJECT))
        return;

    ir_value scale = ir_alu1(b, IR_FRCP, ir_lane(given, ir_width(given) - 1));
    sources[IR_TEX_COORD] = ir_alu2(b, IR_FMUL, sources[IR_TEX_COORD], scale);
    if (sampler->shadow)
        sources[IR_TEX_REFERENCE] = ir_alu2(b, IR_FMUL, sources[IR_TEX_REFERENCE], scale);
}

static enum ir_op
texture_op(unsigned form)
{
    static const struct {
        uint16_t form;
        uint8_t op;
    } ops[] = {
        { TEXTURE_SIZE | TEXTURE_QUERY_LEVELS, IR_TEX_SIZE },
        { TEXTURE_FETCH, IR_TEX_FETCH },
        { TEXTURE_LOD, IR_TEX_LOD },
        { TEXTURE_GRADIENT, IR_TEX_GRAD },
        { TEXTURE_BIAS, IR_TEX_BIAS },
        { TEXTURE_GATHER, IR_TEX_GATHER },
        { TEXTURE_QUERY_LOD, IR_TEX_QUERY_LOD },
        { TEXTURE_QUERY_SAMPLES, IR_TEX_SAMPLES },
    };

    for (unsigned i = 0; i < ARRAY_SIZE(ops); i++) {
        if (form & ops[i].form)
            return ops[i].op;
    }
    return IR_TEX;
}

/* `rest` are the arguments after the coordinate and the reference. */
static ir_value
lower_gather(struct lowering *l, unsigned form, struct expr *const *rest, struct ir_texture texture, ir_value *sources)
{
    const ir_value *offsets = form & TEXTURE_OFFSET ? lower_slots(l, *rest++) : (const ir_value[]){ IR_NONE };
    ir_value texels[4];

    texture.component = form & TEXTURE_COMPONENT ? *(*rest)->value : 0;
    sources[IR_TEX_OFFSET] = offsets[0];
    if (!(form & TEXTURE_FOUR_OFFSETS))
        return ir_texture(l->b, IR_TEX_GATHER, texture, sources);

    /* The last texel of a gather is the one at its offset. */
    for (unsigned i = 0; i < 4; i++) {
        sources[IR_TEX_OFFSET] = offsets[i];
        texels[i] = ir_lane(ir_texture(l->b, IR_TEX_GATHER, texture, sources), 3);
    }
    return ir_vec(l->b, texels, 4);
}

ir_value
lower_texture(struct lowering *l, const struct expr *call)
{
    const struct type *sampler = call->arguments[0]->type;
    unsigned form = call->texture_form, next = 1, source = IR_TEX_LEVEL;
    unsigned offset_at = form & TEXTURE_OFFSET ? call->index - 1 - !!(form & TEXTURE_BIAS) : 0;
    ir_value sources[IR_MAX_SOURCES] = { 0 };
    struct ir_texture texture = number_unit(l, new_place(l, call->arguments[0]), &sources[IR_TEX_SAMPLER_INDEX]);

    if (!(form & (TEXTURE_SIZE | TEXTURE_QUERY_LEVELS | TEXTURE_QUERY_SAMPLES))) {
        split_coordinate(l->b, sampler, form, lower_vector(l, call->arguments[next++]), sources);
        if (has_separate_reference(sampler, form))
            sources[IR_TEX_REFERENCE] = lower_vector(l, call->arguments[next++]);
    }
    if (form & TEXTURE_GATHER)
        return lower_gather(l, form, call->arguments + next, texture, sources);
    if (form & TEXTURE_QUERY_IDENTICAL)
        return ir_alu2(l->b, IR_IEQ, ir_lane(ir_texture(l->b, IR_TEX_MCS, texture, sources), 0), ir_uint(l->b, 0));
    for (; next < call->index; next++) {
        if (next != offset_at)
            sources[source++] = lower_vector(l, call->arguments[next]);
    }
    if (offset_at) {
        const uint32_t *offset = call->arguments[offset_at]->value;
        texture.offset_u = (int32_t)offset[0];
        texture.offset_v = (int32_t)offset[1];
        texture.offset_r = (int32_t)offset[2];
    }
    return ir_lanes(ir_texture(l->b, texture_op(form), texture, sources), form & TEXTURE_QUERY_LEVELS ? 3 : 0,
                    call->type->rows);
}
