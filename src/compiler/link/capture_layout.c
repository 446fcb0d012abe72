/* Transform feedback that the source declares itself, with xfb_buffer, xfb_offset and xfb_stride. */
#include <stdlib.h>

#include "compiler/link/linker.h"

/* Structures and arrays of aggregates are captured, and listed, by their parts. */
static void
add_parts(struct linker *k, struct captured part)
{
    const struct type *type = part.type;

    if (!is_aggregate(type) || (is_array(type) && !is_aggregate(type->element))) {
        array_push(k->arena, &k->captured, part);
        return;
    }

    const char *name = part.name;
    for (uint32_t i = 0; i < type->length; i++) {
        uint32_t alignment = capture_alignment(part.type = part_type(type, i));

        part.name = is_array(type) ? arena_printf(k->arena, "%s[%u]", name, i)
                                   : arena_printf(k->arena, "%s.%s", name, type->fields[i].name);
        part.offset = ALIGN_UP(part.offset, alignment);
        add_parts(k, part);
        part.offset += capture_size(part.type);
        part.slot += part.type->slots;
    }
}

/* Each element of an array of blocks has the next buffer. */
static void
add_elements(struct linker *k, struct captured part, unsigned dimensions)
{
    const struct link_variable *v = part.output;
    const char *name = part.name;

    if (!dimensions) {
        part.name = v->block && v->block->has_instance ? arena_printf(k->arena, "%s.%s", name, v->name) : v->name;
        part.buffer = v->capture_buffer + part.slot / part.type->slots;
        add_parts(k, part);
        return;
    }
    for (uint32_t i = 0, length = part.type->length; i < length; i++, part.slot += part.type->slots) {
        part.type = i ? part.type : part.type->element;
        part.name = arena_printf(k->arena, "%s[%u]", name, i);
        add_elements(k, part, dimensions - 1);
    }
}

static int
compare_places(const void *first, const void *second)
{
    const struct captured *a = first, *b = second;

    return a->buffer != b->buffer ? (int)a->buffer - (int)b->buffer : (int)a->offset - (int)b->offset;
}

static void
add_output(struct linker *k, struct link_variable *v)
{
    if (v->capture_buffer + v->type->slots / member_type(v)->slots > MAX_CAPTURE_BUFFERS)
        link_error(k, "there are only %d transform feedback buffers", MAX_CAPTURE_BUFFERS);
    if (v->offset + capture_size(member_type(v)) > 4 * MAX_CAPTURE_INTERLEAVED_COMPONENTS)
        link_error(k, "a transform feedback buffer is limited to %d components", MAX_CAPTURE_INTERLEAVED_COMPONENTS);
    add_elements(k, (struct captured){ v, v->type, .name = v->block ? v->block->name : NULL, .offset = v->offset },
                 v->outer_dimensions);
}

static void
find_stride(struct linker *k, const struct link_stage *stage, unsigned buffer)
{
    int32_t declared = stage->layout.capture_strides[buffer];
    uint32_t end = 0, alignment = 4;

    array_foreach (c, &k->captured) {
        if (c->buffer != buffer)
            continue;
        if (c->offset < end)
            link_error(k, "`%s` overlaps another captured output", c->name);
        end = c->offset + capture_size(c->type);
        alignment = MAX(alignment, capture_alignment(c->type));
        /* The later blocks of an array have the stride of the first. */
        if (declared < 0)
            declared = stage->layout.capture_strides[c->output->capture_buffer];
    }
    if (declared >= 0 && ((uint32_t)declared < end || declared % alignment))
        link_error(k, "what transform feedback buffer %u captures does not suit its xfb_stride", buffer);
    if (end)
        k->program->capture.strides[buffer] = (declared >= 0 ? (uint32_t)declared : ALIGN_UP(end, alignment)) / 4;
}

void
find_declared_capture(struct linker *k, const struct link_stage *stage)
{
    array_foreach (v, &stage->variables) {
        if (k->captured.count > MAX_CAPTURE_BUFFERS * MAX_CAPTURE_INTERLEAVED_COMPONENTS)
            link_error(k, "too many varyings are captured");
        if ((*v)->storage == STORAGE_OUT && (*v)->offset >= 0)
            add_output(k, *v);
    }
    if (k->captured.count)
        qsort(k->captured.items, k->captured.count, sizeof *k->captured.items, compare_places);
    for (unsigned buffer = 0; buffer < MAX_CAPTURE_BUFFERS; buffer++)
        find_stride(k, stage, buffer);
}
