/* The numeric types, and questions about any type. */
#include "compiler/link/types.h"

#include <GL/gl.h>
#include <GL/glext.h>

#define NUMERIC(text, kind, c, r, gl)                                                                           \
    {                                                                                                           \
        text, kind, r, c, BIT(kind), .slots = (c) * ((kind) == TYPE_DOUBLE && (r) > 2 ? 2 : 1), .gl_type = (gl) \
    }
#define VECTORS(scalar, prefix, kind, gl)                                                                \
    {                                                                                                    \
        NUMERIC(scalar, kind, 1, 1, gl), NUMERIC(prefix "vec2", kind, 1, 2, gl##_VEC2),                  \
            NUMERIC(prefix "vec3", kind, 1, 3, gl##_VEC3), NUMERIC(prefix "vec4", kind, 1, 4, gl##_VEC4) \
    }
#define MATRIX(size, c, r) NUMERIC("mat" #size, TYPE_FLOAT, c, r, GL_FLOAT_MAT##size)
#define DOUBLE_MATRIX(size, c, r) NUMERIC("dmat" #size, TYPE_DOUBLE, c, r, GL_DOUBLE_MAT##size)

const struct type void_type = { "void", TYPE_VOID };

const struct type vector_types[TYPE_DOUBLE + 1][4] = {
    VECTORS("float", "", TYPE_FLOAT, GL_FLOAT),       VECTORS("int", "i", TYPE_INT, GL_INT),
    VECTORS("uint", "u", TYPE_UINT, GL_UNSIGNED_INT), VECTORS("bool", "b", TYPE_BOOL, GL_BOOL),
    VECTORS("double", "d", TYPE_DOUBLE, GL_DOUBLE),
};

const struct type matrix_types[3][3] = {
    { MATRIX(2, 2, 2), MATRIX(2x3, 2, 3), MATRIX(2x4, 2, 4) },
    { MATRIX(3x2, 3, 2), MATRIX(3, 3, 3), MATRIX(3x4, 3, 4) },
    { MATRIX(4x2, 4, 2), MATRIX(4x3, 4, 3), MATRIX(4, 4, 4) },
};

const struct type double_matrix_types[3][3] = {
    { DOUBLE_MATRIX(2, 2, 2), DOUBLE_MATRIX(2x3, 2, 3), DOUBLE_MATRIX(2x4, 2, 4) },
    { DOUBLE_MATRIX(3x2, 3, 2), DOUBLE_MATRIX(3, 3, 3), DOUBLE_MATRIX(3x4, 3, 4) },
    { DOUBLE_MATRIX(4x2, 4, 2), DOUBLE_MATRIX(4x3, 4, 3), DOUBLE_MATRIX(4, 4, 4) },
};

const struct type *
array_type(struct arena *arena, const struct type *element, uint32_t length)
{
    struct type *type = arena_alloc(arena, sizeof *type);

    *type = (struct type){
        .base = TYPE_ARRAY,
        .contains = element->contains | BIT(TYPE_ARRAY),
        .nesting = element->nesting + 1,
        .slots = capped_count((uint64_t)element->slots * length),
        .length = length,
        .element = element,
    };
    return type;
}

void
append_field(struct type *structure, struct field *fields, struct field field)
{
    const struct field *last = structure->length ? &fields[structure->length - 1] : NULL;

    for (unsigned layout = 0; layout < BLOCK_LAYOUTS; layout++) {
        uint32_t alignment = block_alignment(field.type, layout);
        uint32_t end = last ? capped_count((uint64_t)last->block_offsets[layout] + block_size(last->type, layout)) : 0;

        field.block_offsets[layout] = ALIGN_UP(end, alignment);
        structure->block_alignments[layout] = MAX(structure->block_alignments[layout], alignment);
    }
    field.slot = structure->slots;
    structure->slots = capped_count((uint64_t)structure->slots + field.type->slots);
    structure->contains |= field.type->contains;
    structure->nesting = MAX(structure->nesting, field.type->nesting + 1);
    structure->field_total += 1 + without_array(field.type)->field_total;
    structure->fields = fields;
    fields[structure->length++] = field;
}

uint32_t
element_count(const struct type *type)
{
    uint32_t count = 1;

    for (; is_array(type); type = type->element)
        count = capped_count((uint64_t)count * MAX(type->length, 1));
    return count;
}

const char *
type_name(struct arena *arena, const struct type *type)
{
    if (!is_array(type))
        return type->name;

    const char *name = without_array(type)->name;
    for (; is_array(type); type = type->element)
        name = arena_printf(arena, "%s[%.0u]", name, type->length);
    return name;
}

bool
types_match(const struct type *a, const struct type *b)
{
    if (a == b)
        return true;
    if (a->base == TYPE_SUBROUTINE && b->base == TYPE_SUBROUTINE)
        return !strcmp(a->name, b->name);
    if (a->base != b->base || a->length != b->length || !is_aggregate(a))
        return false;
    if (is_array(a))
        return types_match(a->element, b->element);
    for (uint32_t i = 0; i < a->length; i++) {
        if (strcmp(a->fields[i].name, b->fields[i].name) || !types_match(a->fields[i].type, b->fields[i].type))
            return false;
    }
    return !strcmp(a->name, b->name);
}

bool
field_precisions_match(const struct type *a, const struct type *b)
{
    a = without_array(a);
    b = without_array(b);
    for (uint32_t i = 0; a->base == TYPE_STRUCT && i < a->length; i++) {
        const struct field *x = &a->fields[i], *y = &b->fields[i];
        if (x->precision != y->precision || !field_precisions_match(x->type, y->type))
            return false;
    }
    return true;
}

void
slot_widths(const struct type *type, uint8_t *widths)
{
    if (!is_aggregate(type)) {
        unsigned words = MAX(type->rows, 1) * component_words(type);

        for (uint32_t i = 0; i < type->slots; i++)
            widths[i] = words <= 4 ? words : i % 2 ? words - 4 : 4;
        return;
    }
    for (uint32_t i = 0; i < type->length; widths += part_type(type, i++)->slots)
        slot_widths(part_type(type, i), widths);
}

uint32_t
component_count(const struct type *type)
{
    uint64_t count = (uint64_t)type->rows * type->columns * component_words(type);

    if (is_array(type))
        return capped_count((uint64_t)type->length * component_count(type->element));
    for (uint32_t i = 0; i < type->length; i++)
        count += component_count(type->fields[i].type);
    return capped_count(count);
}
