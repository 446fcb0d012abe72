/* Finds the definition behind each prototype, and refuses recursion. */
#include "compiler/glsl/link.h"

struct definition {
    struct linked_function *linked;
    struct definition *next;
};

static bool
same_signature(const struct function *a, const struct function *b)
{
    for (uint32_t i = 0; i < MIN(a->parameter_count, b->parameter_count); i++) {
        if (!types_match(a->parameters[i]->type, b->parameters[i]->type))
            return false;
    }
    return a->parameter_count == b->parameter_count;
}

static struct definition **
find_definition(struct linker *k, const struct linked_stage *stage, const struct function *function)
{
    struct definition **entry = (struct definition **)find_entry(k, TAG_FUNCTION + stage->stage, NULL, function->name);

    while (*entry && !same_signature((*entry)->linked->definition, function))
        entry = &(*entry)->next;
    return entry;
}

static void
add_definitions(struct linker *k, struct linked_stage *stage, struct linked_shader *shader)
{
    shader->functions = arena_array(k->arena, struct linked_function, shader->unit->functions.count);
    array_foreach (item, &shader->unit->functions) {
        const struct function *function = *item;
        if (!function->body)
            continue;
        shader->functions[function->id] = (struct linked_function){ function, shader };
        if (stage->shaders.count == 1)
            continue;

        struct definition **entry = find_definition(k, stage, function);
        if (*entry)
            link_error(k, "function `%s` is defined in two %s shaders", function->name->text,
                       stage_names[stage->stage]);
        *entry = arena_new(k->arena, struct definition);
        (*entry)->linked = &shader->functions[function->id];
    }
    if (shader->unit->main)
        stage->main = shader;
}

static void
resolve_prototypes(struct linker *k, const struct linked_stage *stage, struct linked_shader *shader)
{
    array_foreach (item, &shader->unit->functions) {
        const struct function *prototype = *item;
        const struct definition *found = prototype->body ? NULL : *find_definition(k, stage, prototype);
        if (!found)
            continue;

        const struct function *definition = found->linked->definition;
        bool agrees = types_match(definition->result, prototype->result);
        for (uint32_t i = 0; i < prototype->parameter_count; i++)
            agrees &= definition->parameters[i]->direction == prototype->parameters[i]->direction;
        if (!agrees)
            link_error(k, "function `%s` is defined unlike its prototype", prototype->name->text);
        shader->functions[prototype->id] = *found->linked;
    }
}

/* A missing definition is an error only where the lowering reaches a call of it. */
static void
visit_callees(struct linker *k, struct linked_shader *shader, const struct function *caller, unsigned depth)
{
    if (depth > MAX_CALL_NESTING)
        link_error(k, "calls are limited to %d levels of nesting", MAX_CALL_NESTING);
    array_foreach (callee, &caller->callees) {
        struct linked_function *linked = &shader->functions[(*callee)->id];

        if (!linked->definition)
            continue;
        linked = &linked->shader->functions[linked->definition->id];
        if (linked->state == VISITING)
            link_error(k, "function `%s` is recursive", (*callee)->name->text);
        if (linked->state == VISITED)
            continue;
        linked->state = VISITING;
        visit_callees(k, linked->shader, linked->definition, depth + 1);
        linked->state = VISITED;
    }
}

void
resolve_functions(struct linker *k, struct linked_stage *stage)
{
    array_foreach (shader, &stage->shaders)
        add_definitions(k, stage, shader);
    if (!stage->main)
        link_error(k, "the %s shader has no main function", stage_names[stage->stage]);
    array_foreach (shader, &stage->shaders)
        resolve_prototypes(k, stage, shader);

    array_foreach (shader, &stage->shaders) {
        array_foreach (function, &shader->unit->functions)
            visit_callees(k, shader, *function, 0);
    }
}
