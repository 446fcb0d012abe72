/* Gives what passes between two stages its slots, as the later stage's code reaches it.
 *
 * Each vector has a slot of its own while there are sure to be enough, since the optimizer packs what survives it.
 * Otherwise they lie end to end: the interpolated ones from the first slot up, and the flat ones from the last down.
 * The varyings of a patch are numbered apart from those of its vertices, in the same range of slots.
 */
#include "compiler/link/linker.h"

enum { GENERIC_SLOTS = IR_SLOT_COUNT - IR_SLOT_GENERIC0 };

struct varying_space {
    uint32_t low, high; /* the components that are free */
    bool is_tight;
};

static bool
keeps_all_outputs(const struct linker *k, const struct linked_stage *producer)
{
    return k->options->separable && !producer->after;
}

/* For an upper bound. A tessellation control shader also reads its own outputs. */
static void
count_slots(const struct linker *k, const struct linked_stage *producer, const struct linked_stage *consumer,
            uint64_t slots[2])
{
    bool all_outputs =
        producer && (keeps_all_outputs(k, producer) || stage_traits[producer->declared->stage].arrayed_outputs);

    for (uint32_t i = 0; producer && i < producer->declared->variables.count; i++) {
        const struct link_variable *v = producer->declared->variables.items[i];
        if (v->storage == STORAGE_OUT && !v->is_builtin && (v->is_live || (all_outputs && v->used)))
            slots[v->patch] += v->type->slots;
    }
    for (uint32_t i = 0; consumer && i < consumer->declared->variables.count; i++) {
        const struct link_variable *v = consumer->declared->variables.items[i];
        bool is_counted = v->source && (v->source->is_live || (all_outputs && v->source->used));
        if (v->storage == STORAGE_IN && !v->is_builtin && v->used && !is_counted)
            slots[v->patch] += v->type->slots;
    }
}

static void
place_by_location(struct varying_space spaces[2], const struct linked_stage *stage, enum storage_class storage)
{
    array_foreach (item, &stage->declared->variables) {
        struct link_variable *v = *item;

        if (v->storage != storage || v->is_builtin || v->location < 0 || v->location + v->type->slots > GENERIC_SLOTS)
            continue;
        v->place = 4 * (IR_SLOT_GENERIC0 + v->location) + MAX(v->component, 0);
        v->is_live = true;
        spaces[v->patch].low = MAX(spaces[v->patch].low, 4 * (IR_SLOT_GENERIC0 + v->location + v->type->slots));
    }
}

/* Either may be NULL. */
void
start_varyings(struct linker *k, struct linked_stage *producer, struct linked_stage *consumer)
{
    struct varying_space *spaces = arena_array(k->arena, struct varying_space, 2); /* of vertices, and of the patch */
    uint64_t slots[2] = { 0 };

    count_slots(k, producer, consumer, slots);
    for (unsigned i = 0; i < 2; i++)
        spaces[i] = (struct varying_space){ 4 * IR_SLOT_GENERIC0, 4 * IR_SLOT_COUNT, slots[i] > GENERIC_SLOTS };
    if (producer && consumer && consumer->inputs_by_location) {
        place_by_location(spaces, producer, STORAGE_OUT);
        place_by_location(spaces, consumer, STORAGE_IN);
    }
    if (producer)
        producer->outputs = spaces;
    if (consumer)
        consumer->inputs = spaces;
}

static const uint8_t *
end_to_end(struct linker *k, const struct type *type)
{
    uint8_t *offsets = arena_alloc(k->arena, type->slots);

    slot_widths(type, offsets);
    for (uint32_t i = 0, size = 0; i < type->slots; i++) {
        unsigned width = offsets[i];
        offsets[i] = size;
        size += width;
    }
    return offsets;
}

/* False if there is no room. */
static bool
allocate(struct linker *k, struct varying_space *space, struct link_variable *v, bool is_flat)
{
    uint64_t size = space->is_tight ? component_count(v->type) : 4 * (uint64_t)v->type->slots;

    if (size > space->high - space->low)
        return false;
    if (space->is_tight && is_flat) {
        v->place = space->high -= size;
    } else {
        v->place = space->low;
        space->low += size;
    }
    v->packed = space->is_tight ? end_to_end(k, v->type) : NULL;
    return DIV_ROUND_UP(space->low, 4) <= space->high / 4;
}

void
place_varying_input(struct linker *k, struct linked_stage *consumer, struct link_variable *input)
{
    struct link_variable *owner = input->source ?: input;
    bool is_flat = input->interpolation == INTERPOLATE_FLAT && consumer->declared->stage == IVY_STAGE_FRAGMENT;
    bool reads_zero = !input->source && consumer->before &&
                      (k->options->allow_unwritten_inputs || consumer->before->program != consumer->program);

    if (reads_zero)
        return;
    if (owner->place == NOT_PLACED && !allocate(k, &consumer->inputs[input->patch], owner, is_flat))
        link_error(k, "the %s shader's inputs are limited to %d components", stage_name(consumer), 4 * GENERIC_SLOTS);
    owner->is_live = true;
    input->place = owner->place;
    input->packed = owner->packed;
}

void
place_varying_output(struct linker *k, struct linked_stage *producer, struct link_variable *output)
{
    if (output->place == NOT_PLACED && !allocate(k, &producer->outputs[output->patch], output, false))
        link_error(k, "the %s shader's outputs are limited to %d components", stage_name(producer), 4 * GENERIC_SLOTS);
    output->is_live = true;
}

/* Places the outputs that no stage of this program reads, but that are captured or that another program may read.
 * Gives the slots of the latter. */
uint64_t
place_kept_outputs(struct linker *k, struct linked_stage *producer)
{
    bool keeps_all = keeps_all_outputs(k, producer);

    array_foreach (item, &producer->declared->variables) {
        struct link_variable *v = *item;
        if (v->storage == STORAGE_OUT && !v->is_builtin && (v->is_live || (keeps_all && v->written)))
            place_varying_output(k, producer, v);
    }
    return keeps_all ? ~UINT64_C(0) << IR_SLOT_GENERIC0 : 0;
}
