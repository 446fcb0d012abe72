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

static bool
agree(const struct function *prototype, const struct function *definition)
{
    bool agrees = same_signature(prototype, definition) && types_match(definition->result, prototype->result);

    for (uint32_t i = 0; agrees && i < prototype->parameter_count; i++)
        agrees = definition->parameters[i]->direction == prototype->parameters[i]->direction;
    return agrees;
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
        if (function->subroutine) {
            array_push(stage->arena, &stage->declared.subroutines, *function->subroutine);
            array_push(stage->arena, &stage->subroutines, &shader->functions[function->id]);
        }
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
        if (!agree(prototype, found->merged->definition))
            link_error(stage->linker, "function `%s` is defined unlike its prototype", prototype->name->text);
        shader->functions[prototype->id] = *found->merged;
    }
}

static void visit_callees(const struct merged_stage *stage, struct merged_shader *shader, const struct function *caller,
                          unsigned depth);

/* A missing definition is an error only where the lowering reaches a call of it. */
static void
visit(const struct merged_stage *stage, const struct merged_function *callee, unsigned depth)
{
    struct merged_function *merged = callee->definition ? &callee->shader->functions[callee->definition->id] : NULL;

    if (!merged || merged->state == VISITED)
        return;
    if (merged->state == VISITING)
        link_error(stage->linker, "function `%s` is recursive", merged->definition->name->text);
    merged->state = VISITING;
    visit_callees(stage, merged->shader, merged->definition, depth + 1);
    merged->state = VISITED;
}

static void
visit_callees(const struct merged_stage *stage, struct merged_shader *shader, const struct function *caller,
              unsigned depth)
{
    if (depth > MAX_CALL_NESTING)
        link_error(stage->linker, "calls are limited to %d levels of nesting", MAX_CALL_NESTING);
    array_foreach (callee, &caller->callees) {
        if (!(*callee)->stands_for)
            visit(stage, &shader->functions[(*callee)->id], depth);
        for (uint32_t i = 0; (*callee)->stands_for && i < stage->subroutines.count; i++) {
            if (!subroutine_has_type(&stage->declared.subroutines.items[i], (*callee)->stands_for))
                continue;
            if (!agree(*callee, stage->subroutines.items[i]->definition))
                link_error(stage->linker, "subroutine type %s is declared in different ways", (*callee)->name->text);
            visit(stage, stage->subroutines.items[i], depth);
        }
    }
}

/* The API knows a subroutine by its name alone. */
static void
check_subroutine_names(const struct merged_stage *stage, const struct merged_shader *shader)
{
    array_foreach (subroutine, &stage->subroutines) {
        const struct function *own = (*subroutine)->definition;

        array_foreach (other, &shader->unit->functions) {
            if (*other != own && (*other)->body && !strcmp((*other)->name->text, own->name->text))
                link_error(stage->linker, "subroutine `%s` is overloaded", own->name->text);
        }
    }
}

void
resolve_functions(struct merged_stage *stage)
{
    array_foreach (shader, &stage->shaders)
        add_definitions(stage, shader);
    if (!stage->main)
        link_error(stage->linker, "the %s shader has no main function", name_of_stage(stage));
    if (stage->subroutines.count > MAX_SUBROUTINES)
        link_error(stage->linker, "the %s shader is limited to %d subroutines", name_of_stage(stage), MAX_SUBROUTINES);
    array_foreach (shader, &stage->shaders) {
        resolve_prototypes(stage, shader);
        check_subroutine_names(stage, shader);
    }

    array_foreach (shader, &stage->shaders) {
        array_foreach (function, &shader->unit->functions)
            visit_callees(stage, shader, *function, 0);
    }
}
