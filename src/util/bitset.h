/* Sets of small integers, as arrays of 64-bit words. */
#pragma once

#include "util/arena.h"

#define BITSET_WORDS(bits) DIV_ROUND_UP((size_t)(bits), 64)

static inline uint64_t *
bitset_new(struct arena *arena, size_t bits)
{
    return arena_array(arena, uint64_t, BITSET_WORDS(bits));
}

static inline bool
bitset_test(const uint64_t *set, size_t bit)
{
    return set[bit / 64] >> bit % 64 & 1;
}

static inline void
bitset_set(uint64_t *set, size_t bit)
{
    set[bit / 64] |= BIT64(bit % 64);
}

/* The first member at or after `from`, or `bits` if there is none. */
static inline size_t
bitset_next(const uint64_t *set, size_t bits, size_t from)
{
    for (; from < bits; from = (from | 63) + 1) {
        uint64_t word = set[from / 64] >> from % 64;
        if (word)
            return MIN(from + __builtin_ctzll(word), bits);
    }
    return bits;
}

#define bitset_foreach(i, set, bits) \
    for (size_t i = bitset_next(set, bits, 0); i < (bits); i = bitset_next(set, bits, i + 1))
