/* Checks the locations that inputs and outputs have: that they fit, and which may share one (GLSL 4.60, 4.4.1). */
#include "compiler/link/linker.h"

static bool
may_share_location(const struct link_variable *a, const struct link_variable *b)
{
    const struct type *x = without_array(a->type), *y = without_array(b->type);

    return (x->base == y->base || (is_integer(x) && is_integer(y))) && x->base != TYPE_STRUCT &&
           (a->interpolation ?: INTERPOLATE_SMOOTH) == (b->interpolation ?: INTERPOLATE_SMOOTH) &&
           a->centroid == b->centroid && a->sample == b->sample;
}

static void
occupy_components(struct linker *k, const struct location_map *map, struct link_variable *owners[4],
                  struct link_variable *v, unsigned mask)
{
    for (unsigned i = 0; i < 4; i++) {
        const struct link_variable *other = owners[i];

        if (other && (mask & BIT(i)) && !map->may_alias)
            link_error(k, "`%s` overlaps other %s", v->name, map->what);
        if (other && !map->may_alias && !may_share_location(v, other))
            link_error(k, "`%s` and `%s` share a location, but differ in type or interpolation", other->name, v->name);
    }
    foreach_bit (i, mask)
        owners[i] = v;
}

/* The elements of an array of blocks follow each other whole. */
static uint32_t
block_locations(const struct link_block *block)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < block->member_count; i++)
        count = capped_count((uint64_t)count + member_type(block->members[i])->slots);
    return count;
}

uint32_t
attribute_locations(const struct type *type)
{
    return type->slots >> has_long_vectors(without_array(type));
}

void
occupy_location(struct linker *k, struct location_map *map, struct link_variable *v)
{
    const struct type *type = member_type(v);
    unsigned set = v->index > 0 || v->patch, limit = map->limits[set];
    uint64_t stride = v->outer_dimensions ? block_locations(v->block) : 0, elements = v->type->slots / type->slots;
    uint8_t widths[2 * MOST_LOCATIONS];
    uint32_t count = map->of_attributes ? attribute_locations(type) : type->slots;

    if ((uint32_t)v->location + (elements - 1) * stride + count > limit)
        link_error(k, "`%s` does not fit in the %u locations for %s", v->name, limit, map->what);
    slot_widths(type, widths);
    for (uint32_t element = 0; element < elements; element++) {
        for (uint32_t i = 0; i < count; i++) {
            unsigned mask = type_contains(type, TYPE_STRUCT) || count < type->slots
                                ? 0xf
                                : BIT_MASK(widths[i]) << MAX(v->component, 0);
            occupy_components(k, map, map->owners[set][v->location + element * stride + i], v, mask & 0xf);
        }
    }
}
