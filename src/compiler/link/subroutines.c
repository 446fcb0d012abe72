/* Numbers each stage's subroutines and subroutine uniforms. Such a uniform is a word among the others, which holds the
 * index of a subroutine; front ends turn a call through it into a choice among those of its type. */
#include "compiler/link/linker.h"
#include "util/bitset.h"

bool
subroutine_has_type(const struct link_subroutine *subroutine, const struct type *type)
{
    array_foreach (own, &subroutine->types) {
        if (types_match(*own, type))
            return true;
    }
    return false;
}

static void
number_functions(struct linker *k, struct link_stage *stage)
{
    uint64_t taken[BITSET_WORDS(MAX_SUBROUTINES)] = { 0 };
    uint32_t next = 0;

    array_foreach (subroutine, &stage->subroutines) {
        if (subroutine->index < 0)
            continue;
        if (bitset_test(taken, subroutine->index))
            link_error(k, "two subroutines have index %d", subroutine->index);
        bitset_set(taken, subroutine->index);
    }
    array_foreach (subroutine, &stage->subroutines) {
        while (subroutine->index < 0 && bitset_test(taken, next))
            next++;
        if (subroutine->index < 0)
            subroutine->index = next++;
        add_resource(k, RESOURCE_SUBROUTINE + stage->stage, subroutine->name, NULL)->location = subroutine->index;
    }
}

void
place_subroutines(struct linker *k)
{
    foreach_linked_stage(stage, k) number_functions(k, stage->declared);
    array_foreach (v, &k->uniforms) {
        if (type_contains((*v)->type, TYPE_SUBROUTINE))
            place_uniform(k, *v);
    }
}

void
list_compatible_subroutines(struct linker *k, const struct link_variable *uniform, struct program_resource *resource)
{
    const struct link_stage *stage = k->stages[uniform->program].declared;

    resource->first_compatible = k->compatible_subroutines.count;
    array_foreach (subroutine, &stage->subroutines) {
        if (subroutine_has_type(subroutine, without_array(uniform->type)))
            array_push(k->arena, &k->compatible_subroutines, subroutine->index);
    }
    resource->compatible_count = k->compatible_subroutines.count - resource->first_compatible;
    if (!resource->compatible_count)
        link_error(k, "no subroutine has the type of `%s`", uniform->name);
}
