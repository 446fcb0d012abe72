/* Gathers vertices, and draws them through GL's own vertex array. */
#include "gl/legacy/vertex_store.h"

#include <stdlib.h>

#include "gl/legacy/legacy.h"

static bool
reserve_values(struct vertex_store *store, size_t count)
{
    if (likely(count <= store->capacity))
        return true;

    size_t capacity = MAX(2 * count, 64);
    union ivy_color *values = reallocarray(store->values, capacity, sizeof *values);
    if (!values) {
        store->failed = true;
        return false;
    }
    store->values = values;
    store->capacity = capacity;
    return true;
}

void
vertex_store_begin(struct vertex_store *store, GLenum mode)
{
    if (store->primitive_count == store->primitive_capacity) {
        uint32_t capacity = MAX(2 * store->primitive_capacity, 8);
        struct stored_primitive *primitives = reallocarray(store->primitives, capacity, sizeof *primitives);
        if (!primitives) {
            store->failed = true;
            return;
        }
        store->primitives = primitives;
        store->primitive_capacity = capacity;
    }
    store->primitives[store->primitive_count++] = (struct stored_primitive){ mode, store->vertex_count, 0 };
}

void
vertex_store_end(struct vertex_store *store, bool merge)
{
    static const uint8_t independent_size[GL_PATCHES + 1] = {
        [GL_POINTS] = 1, [GL_LINES] = 2, [GL_TRIANGLES] = 3, [GL_QUADS] = 4
    };

    if (store->failed)
        return;
    struct stored_primitive *last = &store->primitives[store->primitive_count - 1];
    unsigned size = independent_size[last->mode];

    last->count = store->vertex_count - last->first;
    if (merge && size && store->primitive_count > 1 && last[-1].mode == last->mode && last[-1].count % size == 0) {
        last[-1].count += last->count;
        store->primitive_count--;
    }
}

void
vertex_store_widen(struct vertex_store *store, unsigned slot, const union ivy_color *so_far)
{
    size_t width = count_bits(store->slots), before = count_bits(store->slots & (BIT64(slot) - 1));

    if (!reserve_values(store, store->vertex_count * (width + 1)))
        return;
    for (size_t i = store->vertex_count; i--;) {
        union ivy_color *from = &store->values[i * width], *to = from + i;
        memmove(to + before + 1, from + before, (width - before) * sizeof *to);
        memmove(to, from, before * sizeof *to);
        to[before] = *so_far;
    }
    store->slots |= BIT64(slot);
}

union ivy_color *
vertex_store_add(struct vertex_store *store)
{
    size_t width = count_bits(store->slots);

    if (store->failed || !reserve_values(store, (store->vertex_count + 1) * width))
        return NULL;
    return &store->values[store->vertex_count++ * width];
}

static void
set_material_arrays(struct gl_context *ctx, uint16_t mask)
{
    legacy_set_mode(ctx, ctx->legacy->material_arrays, mask);
}

/* Makes an attribute's element reach to its upper half, wherever in the vertex that is. */
static void
join_upper_half(struct gl_vertex_array *array, unsigned index, uintptr_t place)
{
    unsigned attribute = index ? ATTRIBUTE_GENERIC0 + index : ATTRIBUTE_POSITION;

    array->arrays[attribute].doubles = true;
    array->arrays[attribute].element_bytes = place + sizeof(union ivy_color) - array->bindings[attribute].offset;
}

void
vertex_store_draw(struct gl_context *ctx, const struct vertex_store *store, struct gl_buffer *buffer)
{
    static const GLenum types[] = { [VALUE_FLOAT] = GL_FLOAT, [VALUE_INT] = GL_INT, [VALUE_UINT] = GL_UNSIGNED_INT };
    struct gl_vertex_array *array = ctx->legacy->own_array;
    uintptr_t place = buffer ? 0 : (uintptr_t)store->values;
    bool lit_by_vertex = !legacy_has_vertex_program(ctx);

    array->enabled = 0;
    foreach_bit (slot, store->slots) {
        unsigned attribute = slot < SLOT_MATERIAL0 ? slot : MATERIAL_ATTRIBUTE0 + slot - SLOT_MATERIAL0;
        if (slot >= SLOT_UPPER_HALF0)
            join_upper_half(array, slot - SLOT_UPPER_HALF0, place);
        else if (slot < SLOT_MATERIAL0 || lit_by_vertex)
            gl_point_own_array(array, attribute, 4, types[store->kinds[slot]],
                               count_bits(store->slots) * sizeof *store->values, buffer, place);
        place += sizeof *store->values;
    }

    set_material_arrays(ctx, store->slots >> SLOT_MATERIAL0 & BIT_MASK(MATERIAL_SLOTS));
    for (uint32_t i = 0; i < store->primitive_count; i++) {
        const struct stored_primitive *each = &store->primitives[i];
        gl_draw_from(ctx, array, &(struct gl_draw){ each->mode, each->first, each->count, .instances = 1 });
    }
    set_material_arrays(ctx, 0);

    /* The array only borrowed the buffer. */
    foreach_bit (attribute, array->enabled)
        array->bindings[attribute].buffer = NULL;
}

void
vertex_store_clear(struct vertex_store *store)
{
    store->slots = 0;
    store->vertex_count = store->primitive_count = 0;
    store->failed = false;
}

void
vertex_store_free(struct vertex_store *store)
{
    free(store->values);
    free(store->primitives);
    *store = (struct vertex_store){ 0 };
}
