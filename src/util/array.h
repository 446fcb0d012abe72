/* Typed arrays that grow inside an arena whose `on_failure` is set. A zeroed one is empty.
 *
 *     ARRAY(uint32_t) list = { 0 };
 *     array_push(arena, &list, 7);
 *     array_foreach (item, &list)
 *         sum += *item;
 */
#pragma once

#include "util/arena.h"

#define ARRAY(type)               \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

static inline void *
array_enlarge(struct arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    size_t larger = MAX(MAX(2 * (size_t)*capacity, wanted), 8);

    items = arena_grow(arena, items, *capacity * item_size, larger * item_size);
    *capacity = larger;
    return items;
}

/* Makes room for `extra` more items. Pointers into the array become stale. */
#define array_reserve(arena, array, extra)                                                                  \
    (unlikely((size_t)(array)->count + (extra) > (array)->capacity)                                         \
         ? (void)((array)->items = array_enlarge(arena, (array)->items, &(array)->capacity,                 \
                                                 (size_t)(array)->count + (extra), sizeof *(array)->items)) \
         : (void)0)

/* Appends one item, not initialized, and gives its address. */
#define array_add(arena, array) (array_reserve(arena, array, 1), &(array)->items[(array)->count++])

/* The value is computed first, so it may itself read or grow the array. */
#define array_push(arena, array, ...)                        \
    do {                                                     \
        __typeof__(*(array)->items) pushed_ = (__VA_ARGS__); \
        *array_add(arena, array) = pushed_;                  \
    } while (0)

#define array_pop(array) ((array)->items[--(array)->count])
#define array_last(array) ((array)->items[(array)->count - 1])

#define array_foreach(item, array) \
    for (__typeof__((array)->items + 0) item = (array)->items; item && item < (array)->items + (array)->count; item++)
