/* Finds the runs of whole primitives in a finished display list, and keeps their vertices on the GPU.
 *
 * The commands stay, for a list that is called between glBegin and glEnd, or for selection. A primitive stays as
 * commands if it first sets an attribute after its first vertex, since that vertex takes the caller's value.
 */
#include <stdlib.h>

#include "gl/legacy/list.h"

/* Fewer vertices are streamed at each call, as a buffer would waste most of its page. */
enum { FEWEST_IN_BUFFER = 64 };

/* The attribute values that the commands so far have settled. */
struct known_values {
    uint32_t mask;
    struct gl_attrib_value values[ATTRIBUTE_COUNT];
};

static const struct list_command *
command_at(const struct display_list *list, size_t offset)
{
    return offset < list->commands.length ? (const struct list_command *)(list->commands.data + offset) : NULL;
}

static bool
is_vertex(const struct list_attrib *attrib, bool inside)
{
    return attrib->attribute == ATTRIBUTE_POSITION || (attrib->attribute == ATTRIBUTE_GENERIC0 && inside);
}

/* The end of the last primitive that can join those from `start` on; `start` if none can. */
static size_t
find_end(const struct display_list *list, size_t start, const struct known_values *known)
{
    uint32_t settled = known->mask;
    bool inside = false, any_vertex = false;
    size_t end = start, at = start;

    for (const struct list_command *command; (command = command_at(list, at)); at += command->size) {
        const struct list_attrib *attrib = (const struct list_attrib *)(command + 1);

        if (command->run == list_run_begin && !inside &&
            ((const struct list_begin *)(command + 1))->mode <= GL_PATCHES) {
            inside = true;
        } else if (command->run == list_run_end && inside) {
            inside = false;
            end = at + command->size;
        } else if (command->run != list_run_attrib || attrib->value.kind != VALUE_FLOAT) {
            break;
        } else if (is_vertex(attrib, inside)) {
            if (!inside)
                break;
            any_vertex = true;
        } else if (any_vertex && !(settled & BIT(attrib->attribute))) {
            break;
        } else {
            settled |= BIT(attrib->attribute);
        }
    }
    return any_vertex ? end : start;
}

static void
gather(const struct display_list *list, size_t start, size_t end, struct known_values *known,
       struct vertex_store *store)
{
    bool inside = false;

    store->slots = BIT64(ATTRIBUTE_POSITION);
    for (size_t at = start; at < end; at += command_at(list, at)->size) {
        const struct list_command *command = command_at(list, at);
        const struct list_attrib *attrib = (const struct list_attrib *)(command + 1);
        union ivy_color *value;

        if (command->run != list_run_attrib) {
            inside = command->run == list_run_begin;
            if (inside)
                vertex_store_begin(store, ((const struct list_begin *)(command + 1))->mode);
            else
                vertex_store_end(store, true);
        } else if (!is_vertex(attrib, inside)) {
            if (!(store->slots & BIT64(attrib->attribute)))
                vertex_store_widen(store, attrib->attribute, &known->values[attrib->attribute].value);
            known->values[attrib->attribute] = attrib->value;
            known->mask |= BIT(attrib->attribute);
        } else if ((value = vertex_store_add(store))) {
            foreach_bit (slot, store->slots)
                *value++ = slot == ATTRIBUTE_POSITION ? attrib->value.value : known->values[slot].value;
        }
    }
}

/* NULL if memory runs out; the commands still serve. */
static struct list_geometry *
make_geometry(struct gl_context *ctx, const struct display_list *list, size_t start, size_t end,
              struct known_values *known)
{
    struct vertex_store store = { 0 };

    gather(list, start, end, known, &store);
    uint32_t assigned = store.slots & ~BIT64(ATTRIBUTE_POSITION);
    struct list_geometry *geometry = malloc(sizeof *geometry + count_bits(assigned) * sizeof *geometry->finals);
    if (!geometry || store.failed) {
        vertex_store_free(&store);
        free(geometry);
        return NULL;
    }
    *geometry = (struct list_geometry){ .start = start, .end = end, .store = store, .assigned = assigned };
    struct gl_attrib_value *final = geometry->finals;
    foreach_bit (attribute, assigned)
        *final++ = known->values[attribute];

    size_t size = (size_t)store.vertex_count * count_bits(store.slots) * sizeof *store.values;
    if (store.vertex_count >= FEWEST_IN_BUFFER && (geometry->buffer = gl_buffer_create(ctx, size, store.values))) {
        free(store.values);
        geometry->store.values = NULL;
    }
    return geometry;
}

void
list_find_geometry(struct gl_context *ctx, struct display_list *list)
{
    struct list_geometry **link = &list->geometry;
    struct known_values known = { 0 };

    for (size_t at = 0; at < list->commands.length;) {
        size_t end = find_end(list, at, &known);

        if (end > at && (*link = make_geometry(ctx, list, at, end, &known))) {
            link = &(*link)->next;
            at = end;
            continue;
        }
        /* Start again after the next command that is not an attribute, so that the search stays linear. */
        known.mask = 0;
        for (bool more = true; more && at < list->commands.length; at += command_at(list, at)->size)
            more = command_at(list, at)->run == list_run_attrib;
    }
}

void
list_draw_geometry(struct gl_context *ctx, const struct list_geometry *geometry)
{
    const struct gl_attrib_value *final = geometry->finals;

    list_admit(ctx);
    vertex_store_draw(ctx, &geometry->store, geometry->buffer);
    foreach_bit (attribute, geometry->assigned)
        legacy_attrib(ctx, attribute, final++);
}

void
list_free_geometry(struct gl_context *ctx, struct display_list *list)
{
    while (list->geometry) {
        struct list_geometry *geometry = list->geometry;
        list->geometry = geometry->next;
        gl_release(ctx, geometry->buffer);
        vertex_store_free(&geometry->store);
        free(geometry);
    }
}
