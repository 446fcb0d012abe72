/* Primitives given vertex by vertex, gathered into one interleaved array.
 *
 * A vertex holds 16 bytes for each slot that varies. When another slot starts to vary, the vertices so far are
 * widened with the value that it had.
 */
#pragma once

#include "gl/vertex/vertex_array.h"
#include "gl/legacy/state.h"

/* Slots are the vertex attributes, then the material properties that lighting reads, then z and w of each generic
 * attribute that is given as doubles. */
enum {
    SLOT_MATERIAL0 = ATTRIBUTE_COUNT,
    MATERIAL_SLOTS = 2 * MATERIAL_INDEXES,
    STORE_SLOTS = SLOT_MATERIAL0 + MATERIAL_SLOTS,
    SLOT_UPPER_HALF0 = STORE_SLOTS
};

/* A generated vertex shader takes material property n from this generic attribute plus n. */
enum { MATERIAL_ATTRIBUTE0 = ATTRIBUTE_GENERIC0 + 1 };

struct stored_primitive {
    GLenum mode;
    uint32_t first, count;
};

struct vertex_store {
    uint64_t slots;
    uint8_t kinds[STORE_SLOTS]; /* enum value_kind */
    union ivy_color *values;
    size_t capacity; /* in values */
    uint32_t vertex_count;
    struct stored_primitive *primitives;
    uint32_t primitive_count, primitive_capacity;
    bool failed; /* memory ran out; nothing is drawn */
};

void vertex_store_begin(struct vertex_store *store, GLenum mode);

/* With `merge`, independent primitives join those before them in one draw. */
void vertex_store_end(struct vertex_store *store, bool merge);

void vertex_store_widen(struct vertex_store *store, unsigned slot, const union ivy_color *so_far);

/* Room for a vertex's values, in the order of the slots; NULL on failure. */
union ivy_color *vertex_store_add(struct vertex_store *store);

static inline const union ivy_color *
vertex_store_value(const struct vertex_store *store, uint32_t vertex, unsigned slot)
{
    return &store->values[(size_t)vertex * count_bits(store->slots) + count_bits(store->slots & (BIT64(slot) - 1))];
}

/* Draws from `buffer`, which holds a copy of the values, or from the store itself if it is NULL. */
void vertex_store_draw(struct gl_context *ctx, const struct vertex_store *store, struct gl_buffer *buffer);

void vertex_store_clear(struct vertex_store *store);
void vertex_store_free(struct vertex_store *store);
