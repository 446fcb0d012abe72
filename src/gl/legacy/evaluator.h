/* What defining evaluator maps and evaluating them have in common. */
#pragma once

#include "gl/legacy/legacy.h"

struct evaluator_kind_info {
    uint8_t size, attribute;
    float initial[4];
};

extern const struct evaluator_kind_info evaluator_kinds[MAP_KINDS];

static inline const float *
evaluator_points(const struct evaluator_map *map, enum evaluator_kind kind)
{
    return map->points ? map->points : evaluator_kinds[kind].initial;
}
