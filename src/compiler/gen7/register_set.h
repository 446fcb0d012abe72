/* A set of the 128 general registers, as a host vector: &, | and ~ work on it as on an integer. */
#pragma once

#include "util/macros.h"

typedef uint64_t register_set __attribute__((vector_size(16)));

#define ALL_REGISTERS ((register_set){ UINT64_MAX, UINT64_MAX })
#define EVEN_REGISTERS ((register_set){ UINT64_MAX / 3, UINT64_MAX / 3 })
#define LOWER_REGISTERS ((register_set){ UINT64_MAX, 0 })

static inline bool
set_has_any(register_set set)
{
    return set[0] | set[1];
}

/* `preferred` unless it is empty. */
static inline register_set
set_or_else(register_set preferred, register_set other)
{
    return set_has_any(preferred) ? preferred : other;
}

static inline register_set
set_of_register(unsigned reg)
{
    return (register_set){ (uint64_t)(reg < 64) << reg % 64, (uint64_t)(reg >= 64) << reg % 64 };
}

/* The registers that lie `distance` below a member. The distance is under 64. */
static inline register_set
set_moved_down(register_set set, unsigned distance)
{
    return (register_set){ set[0] >> distance | set[1] << 1 << (63 - distance), set[1] >> distance };
}

static inline register_set
set_from_register(unsigned first)
{
    return (register_set){ first < 64 ? UINT64_MAX << first : 0, first < 64    ? UINT64_MAX
                                                                 : first < 128 ? UINT64_MAX << (first - 64)
                                                                               : 0 };
}

static inline unsigned
set_lowest(register_set set)
{
    return set[0] ? __builtin_ctzll(set[0]) : 64 + __builtin_ctzll(set[1]);
}

static inline unsigned
set_highest(register_set set)
{
    return set[1] ? 64 + log2_floor(set[1]) : log2_floor(set[0]);
}
