/* Gives vertex inputs and fragment outputs their locations: from the source, from the application, or the first free.
 *
 * Free ones go first to what the code reaches, since programs count on their one live output being at location 0.
 * That is known only once the stage is built, so until then those variables have provisional slots.
 */
#include "compiler/ir/build_state.h"
#include "compiler/link/linker.h"

enum { FIRST_PROVISIONAL_SLOT = IR_SLOT_COUNT / 2 };

static bool
is_users(const struct link_variable *v, enum storage_class storage)
{
    return v->storage == storage && !v->is_builtin;
}

static struct location_map
empty_map(const struct linker *k, enum storage_class storage)
{
    if (storage == STORAGE_OUT)
        return (struct location_map){ "fragment outputs", { MAX_DRAW_BUFFERS, MAX_DUAL_SOURCE_DRAW_BUFFERS } };
    return (struct location_map){ "vertex inputs",
                                  { MAX_GENERIC_ATTRIBUTES },
                                  .may_alias = !k->program->es || k->program->version < 300,
                                  .of_attributes = true };
}

static bool
names_variable(const char *bound, const struct link_variable *v)
{
    size_t length = strlen(v->name);

    return !strncmp(bound, v->name, length) &&
           (!bound[length] || (is_array(v->type) && !strcmp(bound + length, "[0]")));
}

static void
take_bound_location(const struct ivy_link_options *options, struct link_variable *v)
{
    const struct ivy_location *bound = v->storage == STORAGE_IN ? options->attributes : options->outputs;

    for (uint32_t i = v->storage == STORAGE_IN ? options->attribute_count : options->output_count;
         v->location < 0 && i--;) {
        if (names_variable(bound[i].name, v)) {
            v->location = MIN(bound[i].location, INT32_MAX);
            v->index = v->storage == STORAGE_OUT && bound[i].index > 0;
        }
    }
}

static void
check_fragment_outputs(struct linker *k, const struct link_stage *stage)
{
    unsigned declared = 0, unplaced = 0, builtin_colours = 0;

    array_foreach (item, &stage->variables) {
        const struct link_variable *v = *item;

        declared += is_users(v, STORAGE_OUT);
        unplaced += is_users(v, STORAGE_OUT) && v->location < 0;
        builtin_colours += v->storage == STORAGE_OUT && v->is_builtin && v->written && v->slot == IR_OUT_COLOR0;
    }
    if (builtin_colours > 1)
        link_error(k, "the fragment shader writes both gl_FragColor and gl_FragData");
    if (stage->es && declared > 1 && unplaced && !stage->may_leave_outputs_unplaced)
        link_error(k, "with several fragment outputs, each needs a location");
}

void
take_given_locations(struct linker *k, struct linked_stage *stage, enum storage_class storage)
{
    struct location_map map = empty_map(k, storage);

    if (storage == STORAGE_OUT)
        check_fragment_outputs(k, stage->declared);
    stage->next_provisional_slot = FIRST_PROVISIONAL_SLOT;
    array_foreach (item, &stage->declared->variables) {
        struct link_variable *v = *item;

        /* OpenGL ES 3.0, section 2.12.5: declarations alias whether or not they are used. */
        if (!is_users(v, storage) || (!v->used && map.may_alias))
            continue;
        take_bound_location(k->options, v);
        if (v->location < 0)
            continue;
        occupy_location(k, &map, v);
        if (!has_long_vectors(without_array(v->type)))
            v->place = 4 * (v->index > 0 ? IR_OUT_SECOND_COLOR : v->location) + MAX(v->component, 0);
    }
}

static _Noreturn void
no_room(struct linker *k, const struct link_variable *v)
{
    struct location_map map = empty_map(k, v->storage);

    link_error(k, "`%s` does not fit in the %u locations for %s", v->name, map.limits[0], map.what);
}

void
place_provisionally(struct linker *k, struct linked_stage *stage, struct link_variable *v)
{
    if (stage->next_provisional_slot + v->type->slots > IR_SLOT_COUNT)
        no_room(k, v);
    v->place = 4 * stage->next_provisional_slot;
    stage->next_provisional_slot += v->type->slots;
}

static uint32_t
taken_locations(const struct link_stage *stage, enum storage_class storage)
{
    uint32_t taken = 0;

    array_foreach (item, &stage->variables) {
        const struct link_variable *v = *item;

        if (is_users(v, storage) && v->location >= 0 && v->index <= 0 && (v->used || storage == STORAGE_OUT))
            taken |= BIT_MASK(attribute_locations(v->type)) << v->location;
        else if (storage == STORAGE_IN && v->storage == storage && v->is_builtin && v->slot == ATTRIBUTE_POSITION)
            taken |= v->used; /* generic attribute 0 is gl_Vertex */
    }
    return taken;
}

static int32_t
take_free_location(uint32_t *taken, uint32_t count, uint32_t limit)
{
    for (uint32_t location = 0; location + count <= limit; location++) {
        if (!(*taken & BIT_MASK(count) << location)) {
            *taken |= BIT_MASK(count) << location;
            return location;
        }
    }
    return NOT_GIVEN;
}

/* The code names the targets that it reads, so these cannot wait until it is built. */
void
place_inout_outputs(struct linker *k, struct linked_stage *stage)
{
    uint32_t taken = taken_locations(stage->declared, STORAGE_OUT);

    array_foreach (item, &stage->declared->variables) {
        struct link_variable *v = *item;

        if (!v->inout || v->location >= 0)
            continue;
        v->location = take_free_location(&taken, v->type->slots, MAX_DRAW_BUFFERS);
        if (v->location < 0)
            no_room(k, v);
        v->place = 4 * v->location;
    }
}

/* Fills in the location of each provisional slot, and gives all the locations that are taken. What the code does not
 * reach is active if there is room left. */
static uint32_t
take_free_locations(struct linker *k, const struct link_stage *stage, enum storage_class storage,
                    uint8_t locations[IR_SLOT_COUNT])
{
    enum { REACHED_LONG, REACHED_SINGLE, UNREACHED, TURNS }; /* matrices and arrays first, while there are long gaps */
    uint32_t taken = taken_locations(stage, storage);

    for (unsigned turn = 0; turn < TURNS; turn++) {
        array_foreach (item, &stage->variables) {
            struct link_variable *v = *item;

            if (!is_users(v, storage) || v->location >= 0 || (!v->used && storage == STORAGE_IN) ||
                turn != (!v->stages           ? UNREACHED
                         : v->type->slots > 1 ? REACHED_LONG
                                              : REACHED_SINGLE))
                continue;
            v->location = take_free_location(&taken, attribute_locations(v->type),
                                             storage == STORAGE_IN ? MAX_GENERIC_ATTRIBUTES : MAX_DRAW_BUFFERS);
            if (turn == UNREACHED)
                continue;
            if (v->location < 0)
                no_room(k, v);
            if (has_long_vectors(without_array(v->type)))
                continue;
            for (uint32_t i = 0; i < v->type->slots; i++)
                locations[v->place / 4 + i] = v->location + i;
            v->place = 4 * v->location;
        }
    }
    return taken;
}

/* A dvec3 or dvec4 has one location, and counts as two against the limit (OpenGL 4.6, section 11.1.1). So there is
 * always a generic attribute to spare for its upper half. */
static void
place_long_vectors(struct linker *k, const struct link_stage *stage, uint8_t locations[IR_SLOT_COUNT])
{
    uint32_t taken = 0;

    array_foreach (item, &stage->variables) {
        if (is_users(*item, STORAGE_IN) && (*item)->stages)
            taken |= BIT_MASK(attribute_locations((*item)->type)) << (*item)->location;
    }
    array_foreach (item, &stage->variables) {
        const struct link_variable *v = *item;

        if (!is_users(v, STORAGE_IN) || !v->stages || !has_long_vectors(without_array(v->type)))
            continue;
        for (uint32_t i = 0; i < attribute_locations(v->type); i++) {
            int32_t spare = take_free_location(&taken, 1, MAX_GENERIC_ATTRIBUTES);

            if (spare < 0)
                no_room(k, v);
            locations[v->place / 4 + 2 * i] = k->program->lower_half_of[spare] = v->location + i;
            locations[v->place / 4 + 2 * i + 1] = spare;
            k->program->upper_halves |= BIT(spare);
        }
    }
}

void
settle_attributes(struct linker *k, struct linked_stage *stage)
{
    struct ir_shader *ir = stage->ir;
    uint8_t locations[IR_SLOT_COUNT];

    take_free_locations(k, stage->declared, STORAGE_IN, locations);
    place_long_vectors(k, stage->declared, locations);
    if (!(ir->info.inputs_read >> FIRST_PROVISIONAL_SLOT))
        return;
    for (struct ir_instr *instr = ir->instrs; instr < ir->instrs + ir->count; instr++) {
        if (instr->op == IR_INPUT && instr->io.slot >= FIRST_PROVISIONAL_SLOT)
            instr->io.slot = locations[instr->io.slot];
    }
    ir_derive_info(ir);
}

void
settle_fragment_outputs(struct linker *k, struct linked_stage *stage, struct ir_builder *b)
{
    uint8_t locations[IR_SLOT_COUNT];
    uint32_t taken = take_free_locations(k, stage->declared, STORAGE_OUT, locations);

    for (unsigned slot = FIRST_PROVISIONAL_SLOT; slot < stage->next_provisional_slot; slot++) {
        unsigned width = last_bit(ir_output_mask(b, slot));

        if (width)
            ir_write_output(b, locations[slot], 0, ir_lanes(ir_read_output(b, slot), 0, width));
        ir_drop_output(b, slot);
    }
    array_foreach (item, &stage->declared->variables) {
        const struct link_variable *v = *item;

        if (v->storage != STORAGE_OUT || v->place / 4 != IR_OUT_SECOND_COLOR || (v->is_builtin && !v->written))
            continue;
        k->program->writes_second_source = true;
        if (!v->is_builtin && taken >> MAX_DUAL_SOURCE_DRAW_BUFFERS)
            link_error(k, "with a second blend source there is only one draw buffer");
    }
}
