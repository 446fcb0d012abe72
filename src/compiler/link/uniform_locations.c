/* Numbers the uniforms for glUniform, and each stage's subroutine uniforms apart: each element has a location. One that
 * the source gives stays taken even if its uniform is not active, and the others fill the gaps. */
#include "compiler/link/linker.h"
#include "util/bitset.h"

struct numbering {
    enum resource_kind kind;
    uint32_t limit, end;
    uint64_t *taken; /* NULL if the source gives none */
    ARRAY(struct location_range) given;
};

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

static void
take(struct linker *k, struct numbering *n, const char *name, struct location_range range)
{
    if (range.first + range.count > n->limit)
        link_error(k, "`%s` does not fit in the %u locations for such uniforms", name, n->limit);
    for (uint32_t i = range.first; n->taken && i < range.first + range.count; i++) {
        if (bitset_test(n->taken, i))
            link_error(k, "`%s` overlaps other uniforms", name);
        bitset_set(n->taken, i);
    }
    n->end = MAX(n->end, range.first + range.count);
}

/* The first gap from `from` on that is long enough. It may lie past the limit. */
static uint32_t
find_gap(const struct numbering *n, uint32_t from, uint32_t count)
{
    for (uint32_t at = from; n->taken && at < MIN(from + count, n->limit); at++) {
        if (bitset_test(n->taken, at))
            from = at + 1;
    }
    return from;
}

static void
number(struct linker *k, struct numbering *n)
{
    uint32_t next = 0;

    array_foreach (item, &k->uniforms) {
        const struct link_variable *v = *item;
        if (v->location < 0 || v->block || resource_kind_of(v) != n->kind)
            continue;
        n->taken = n->taken ?: bitset_new(k->arena, n->limit);
        array_push(k->arena, &n->given, (struct location_range){ v->location, location_count(v->type) });
        take(k, n, v->name, array_last(&n->given));
    }
    array_foreach (uniform, &k->resources[n->kind]) {
        uint32_t count = MAX(uniform->array_size, 1);

        if (!resource_has_words(uniform) || uniform->builtin || uniform->location >= 0)
            continue;
        next = find_gap(n, next, count);
        if (n->taken && next + count > n->limit)
            next = find_gap(n, 0, count);
        take(k, n, uniform->name, (struct location_range){ next, count });
        uniform->location = next;
        next += count;
    }
}

void
assign_uniform_locations(struct linker *k)
{
    struct ivy_program *program = k->program;
    struct numbering uniforms = { RESOURCE_UNIFORM, MAX_UNIFORM_LOCATIONS };

    /* Separable programs that are linked together have their uniforms set through the programs themselves. */
    if (!k->options->separate_stages)
        number(k, &uniforms);
    program->location_count = uniforms.end;
    program->given_location_count = uniforms.given.count;
    program->given_locations =
        arena_copy(&program->arena, uniforms.given.items, uniforms.given.count * sizeof *uniforms.given.items);

    for (unsigned stage = 0; k->compatible_subroutines.count && stage < IVY_STAGES; stage++) {
        struct numbering subroutines = { RESOURCE_SUBROUTINE_UNIFORM + stage, MAX_SUBROUTINE_LOCATIONS };

        number(k, &subroutines);
        program->stages[stage].subroutine_location_count = subroutines.end;
    }
}
