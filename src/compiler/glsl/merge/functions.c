/* Finds the definition behind each prototype, and refuses recursion. */
#include "compiler/glsl/merge/merge.h"

struct definition {
    struct merged_function *merged;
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
find_definition(const struct merged_stage *stage, const struct function *function)
{
    struct definition **entry = (struct definition **)link_find_name(
        stage->linker, TAG_FUNCTION + stage->declared.stage, NULL, function->name->text);

    while (*entry && !same_signature((*entry)->merged->definition, function))
        entry = &(*entry)->next;
    return entry;
}

static void
add_definitions(struct merged_stage *stage, struct merged_shader *shader)
{
    shader->functions = arena_array(stage->arena, struct merged_function, shader->unit->functions.count);
    array_foreach (item, &shader->unit->functions) {
        const struct function *function = *item;
        if (!function->body)
            continue;
        shader->functions[function->id] = (struct merged_function){ function, shader };
        if (stage->shaders.count == 1)
            continue;

        struct definition **entry = find_definition(stage, function);
        if (*entry)
            link_error(stage->linker, "function `%s` is defined in two %s shaders", function->name->text,
                       name_of_stage(stage));
        *entry = arena_new(stage->arena, struct definition);
        (*entry)->merged = &shader->functions[function->id];
    }
    if (shader->unit->main)
        stage->main = shader;
}

static void
resolve_prototypes(const struct merged_stage *stage, struct merged_shader *shader)
{
    array_foreach (item, &shader->unit->functions) {
        const struct function *prototype = *item;
        const struct definition *found = prototype->body ? NULL : *find_definition(stage, prototype);
        if (!found)
            continue;

        const struct function *definition = found->merged->definition;
        bool agrees = types_match(definition->result, prototype->result);
        for (uint32_t i = 0; i < prototype->parameter_count; i++)
            agrees &= definition->parameters[i]->direction == prototype->parameters[i]->direction;
        if (!agrees)
            link_error(stage->linker, "function `%s` is defined unlike its prototype", prototype->name->text);
        shader->functions[prototype->id] = *found->merged;
    }
}

/* A missing definition is an error only where the lowering reaches a call of it. */
static void
visit_callees(const struct merged_stage *stage, struct merged_shader *shader, const struct function *caller,
              unsigned depth)
{
    if (depth > MAX_CALL_NESTING)
        link_error(stage->linker, "calls are limited to %d levels of nesting", MAX_CALL_NESTING);
    array_foreach (callee, &caller->callees) {
        struct merged_function *merged = &shader->functions[(*callee)->id];

        if (!merged->definition)
            continue;
        merged = &merged->shader->functions[merged->definition->id];
        if (merged->state == VISITING)
            link_error(stage->linker, "function `%s` is recursive", (*callee)->name->text);
        if (merged->state == VISITED)
            continue;
        merged->state = VISITING;
        visit_callees(stage, merged->shader, merged->definition, depth + 1);
        merged->state = VISITED;
    }
}

void
resolve_functions(struct merged_stage *stage)
{
    array_foreach (shader, &stage->shaders)
        add_definitions(stage, shader);
    if (!stage->main)
        link_error(stage->linker, "the %s shader has no main function", name_of_stage(stage));
    array_foreach (shader, &stage->shaders)
        resolve_prototypes(stage, shader);

    array_foreach (shader, &stage->shaders) {
        array_foreach (function, &shader->unit->functions)
            visit_callees(stage, shader, *function, 0);
    }
}
