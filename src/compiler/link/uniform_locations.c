/* Numbers the uniforms for glUniform: each element has a location. One that the source gives stays taken even if its
 * uniform is not active, and the others fill the gaps. */
#include "compiler/link/linker.h"
#include "util/bitset.h"

static uint32_t
location_count(const struct type *type)
{
    uint64_t count = !is_aggregate(type);

    if (is_array(type))
        return capped_count((uint64_t)type->length * location_count(type->element));
    for (uint32_t i = 0; i < type->length; i++)
        count += location_count(type->fields[i].type);
    return capped_count(count);
}

static uint64_t *
reserve_given_locations(struct linker *k)
{
    struct ivy_program *program = k->program;
    ARRAY(struct location_range) ranges = { 0 };
    uint64_t *given = NULL;

    array_foreach (item, &k->uniforms) {
        const struct link_variable *v = *item;
        if (v->location < 0 || v->block)
            continue;

        struct location_range range = { v->location, location_count(v->type) };
        if (range.first + range.count > MAX_UNIFORM_LOCATIONS)
            link_error(k, "`%s` does not fit in the %d locations for uniforms", v->name, MAX_UNIFORM_LOCATIONS);
        given = given ?: bitset_new(k->arena, MAX_UNIFORM_LOCATIONS);
        for (uint32_t i = range.first; i < range.first + range.count; i++) {
            if (bitset_test(given, i))
                link_error(k, "`%s` overlaps other uniforms", v->name);
            bitset_set(given, i);
        }
        array_push(k->arena, &ranges, range);
        program->location_count = MAX(program->location_count, range.first + range.count);
    }
    program->given_locations = arena_copy(&program->arena, ranges.items, ranges.count * sizeof *ranges.items);
    program->given_location_count = ranges.count;
    return given;
}

/* The first gap from `from` on that is long enough. It may lie past the limit. */
static uint32_t
find_gap(const uint64_t *taken, uint32_t from, uint32_t count)
{
    for (uint32_t at = from; taken && at < MIN(from + count, MAX_UNIFORM_LOCATIONS); at++) {
        if (bitset_test(taken, at))
            from = at + 1;
    }
    return from;
}

void
assign_uniform_locations(struct linker *k)
{
    if (k->options->separate_stages) /* its uniforms are set through the programs that it is made of */
        return;

    uint64_t *taken = reserve_given_locations(k);
    uint32_t next = 0;

    array_foreach (uniform, &k->resources[RESOURCE_UNIFORM]) {
        uint32_t count = MAX(uniform->array_size, 1);

        if (!resource_has_words(uniform) || uniform->builtin || uniform->location >= 0)
            continue;
        next = find_gap(taken, next, count);
        if (taken && next + count > MAX_UNIFORM_LOCATIONS)
            next = find_gap(taken, 0, count);
        if (next + count > MAX_UNIFORM_LOCATIONS)
            link_error(k, "a program's uniforms are limited to %d locations", MAX_UNIFORM_LOCATIONS);
        uniform->location = next;
        for (next += count; taken && count; count--)
            bitset_set(taken, next - count);
        k->program->location_count = MAX(k->program->location_count, next);
    }
}
