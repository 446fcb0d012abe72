/* layout(location) and layout(component). The linker checks that they fit, and how they overlap. */
#include "compiler/glsl/parse/parser.h"

static enum feature
location_feature(const struct parser *p, const struct variable *variable)
{
    if (variable->storage == STORAGE_UNIFORM)
        return FEATURE_UNIFORM_LOCATION;
    if (variable->block)
        return FEATURE_MEMBER_LOCATION;
    if (stage_of(p) != (variable->storage == STORAGE_IN ? IVY_STAGE_VERTEX : IVY_STAGE_FRAGMENT) || has(p, FEATURE_ES2))
        return FEATURE_VARYING_LOCATION;
    return FEATURE_EXPLICIT_LOCATION;
}

static void
take_component(struct parser *p, struct variable *variable, const struct qualifiers *q)
{
    const struct type *element = without_array(variable->type);

    if (!(q->layout & LAYOUT_LOCATION) && !variable->block)
        error_here(p, "`%s` has a component, but no location", variable->name->text);
    if (!is_vector(element))
        error_here(p, "`%s`: only scalars, vectors and arrays of them have a component", variable->name->text);
    if (q->component > 4 - (int)component_count(element) || q->component % component_words(element))
        error_here(p, "`%s` does not fit in its location from component %d", variable->name->text, q->component);
    variable->component = q->component;
}

void
take_location(struct parser *p, struct variable *variable, const struct qualifiers *q)
{
    if (q->layout & LAYOUT_COMPONENT)
        take_component(p, variable, q);
    if (!(q->layout & LAYOUT_LOCATION))
        return;
    require(p, location_feature(p, variable), "a location on this");
    if (variable->is_builtin)
        error_here(p, "`%s` is built in, and has no location", variable->name->text);
    if (variable->storage == STORAGE_UNIFORM) {
        require(p, FEATURE_EXPLICIT_LOCATION, "a uniform's location");
        if (type_contains(variable->type, TYPE_COUNTER))
            error_here(p, "an atomic counter has no location");
        if ((int64_t)q->location + element_count(variable->type) > MAX_UNIFORM_LOCATIONS)
            error_here(p, "there are only %d locations for uniforms", MAX_UNIFORM_LOCATIONS);
    }
    variable->location = q->location;
}

static const struct type *
type_in_block(const struct variable *member)
{
    const struct type *type = member->type;

    for (unsigned i = outer_dimensions(member); i; i--)
        type = type->element;
    return type;
}

/* Each member of a block of inputs or outputs follows the one before, unless it has a location of its own. */
void
number_members(struct parser *p, const struct block *block, const struct qualifiers *q)
{
    bool is_placed = q->layout & LAYOUT_LOCATION;
    uint32_t next = is_placed ? q->location : 0;
    bool is_repeated =
        block->is_array + block->inner_dimensions > holds_vertices(p, block->storage, block->members[0]->patch);

    if (is_placed)
        require(p, FEATURE_VARYING_LOCATION, "a block's location");
    for (uint32_t i = 0; i < block->member_count; i++) {
        struct variable *member = block->members[i];

        if (!is_placed && (member->location < 0) != (block->members[0]->location < 0))
            error_here(p, "block %s has no location, so all its members need one, or none", block->name->text);
        if (is_repeated && member->location >= 0)
            error_here(p, "the members of an array of blocks cannot have locations of their own");
        if (is_placed && member->location < 0)
            member->location = next;
        if (member->component >= 0 && member->location < 0)
            error_here(p, "`%s` has a component, but no location", member->name->text);
        next = capped_count((uint64_t)MAX(member->location, 0) + type_in_block(member)->slots);
    }
}
