/* Gathers atomic counters into a buffer for each binding point that they name. */
#include "compiler/link/linker.h"

static uint32_t
find_buffer(struct linker *k, uint32_t binding)
{
    uint32_t count = k->resources[RESOURCE_COUNTER_BUFFER].count;

    for (uint32_t i = 0; i < count; i++) {
        if (k->resources[RESOURCE_COUNTER_BUFFER].items[i].binding == binding)
            return i;
    }
    if (count == MAX_COMBINED_COUNTER_BUFFERS)
        link_error(k, "a program is limited to %d atomic counter buffers", MAX_COMBINED_COUNTER_BUFFERS);
    add_resource(k, RESOURCE_COUNTER_BUFFER, "", NULL)->binding = binding;
    return count;
}

static uint32_t
end_of(const struct link_variable *counter)
{
    return counter->offset + 4 * counter->type->slots;
}

void
place_counters(struct linker *k)
{
    variable_list placed = { 0 };
    uint32_t total = 0;

    array_foreach (item, &k->uniforms) {
        struct link_variable *counter = *item;
        if (!type_contains(counter->type, TYPE_COUNTER) || !counter->used)
            continue;
        if ((total += counter->type->slots) > MAX_COMBINED_COUNTERS)
            link_error(k, "a program is limited to %d atomic counters", MAX_COMBINED_COUNTERS);

        counter->offset = MAX(counter->offset, 0);
        counter->place = find_buffer(k, MAX(counter->binding, 0));
        array_foreach (other, &placed) {
            if ((*other)->place == counter->place && (*other)->program == counter->program &&
                (uint32_t)(*other)->offset < end_of(counter) && (uint32_t)counter->offset < end_of(*other))
                link_error(k, "the counters `%s` and `%s` overlap", (*other)->name, counter->name);
        }
        array_push(k->arena, &placed, counter);

        struct program_resource *buffer = &k->resources[RESOURCE_COUNTER_BUFFER].items[counter->place];
        buffer->size = MAX(buffer->size, end_of(counter));
    }
}
