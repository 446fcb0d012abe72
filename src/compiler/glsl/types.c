/* The built-in types, and questions about any type. */
#include "compiler/glsl/types.h"

#include <GL/gl.h>
#include <GL/glext.h>

#include "compiler/glsl/language.h"

enum { GL_SAMPLER_EXTERNAL = 0x8d66 };

#define NUMERIC(text, kind, c, r, gl)                              \
    {                                                              \
        text, kind, r, c, BIT(kind), .slots = (c), .gl_type = (gl) \
    }
#define VECTORS(scalar, prefix, kind, gl)                                                                \
    {                                                                                                    \
        NUMERIC(scalar, kind, 1, 1, gl), NUMERIC(prefix "vec2", kind, 1, 2, gl##_VEC2),                  \
            NUMERIC(prefix "vec3", kind, 1, 3, gl##_VEC3), NUMERIC(prefix "vec4", kind, 1, 4, gl##_VEC4) \
    }
#define MATRIX(size, c, r) NUMERIC("mat" #size, TYPE_FLOAT, c, r, GL_FLOAT_MAT##size)

const struct type void_type = { "void", TYPE_VOID };

const struct type vector_types[4][4] = {
    VECTORS("float", "", TYPE_FLOAT, GL_FLOAT),
    VECTORS("int", "i", TYPE_INT, GL_INT),
    VECTORS("uint", "u", TYPE_UINT, GL_UNSIGNED_INT),
    VECTORS("bool", "b", TYPE_BOOL, GL_BOOL),
};

const struct type matrix_types[3][3] = {
    { MATRIX(2, 2, 2), MATRIX(2x3, 2, 3), MATRIX(2x4, 2, 4) },
    { MATRIX(3x2, 3, 2), MATRIX(3, 3, 3), MATRIX(3x4, 3, 4) },
    { MATRIX(4x2, 4, 2), MATRIX(4x3, 4, 3), MATRIX(4, 4, 4) },
};

#define NAMED(text, type, feature)                      \
    {                                                   \
        text, &(type), FEATURE_##feature, FEATURE_NEVER \
    }
#define NAMED_VECTORS(scalar, prefix, kind, feature)                                                     \
    NAMED(scalar, vector_types[kind][0], feature), NAMED(prefix "vec2", vector_types[kind][1], feature), \
        NAMED(prefix "vec3", vector_types[kind][2], feature), NAMED(prefix "vec4", vector_types[kind][3], feature)
#define NAMED_MATRICES(c)                                                                                   \
    NAMED("mat" #c, matrix_types[(c)-2][(c)-2], ALWAYS), NAMED("mat" #c "x2", matrix_types[(c)-2][0], 120), \
        NAMED("mat" #c "x3", matrix_types[(c)-2][1], 120), NAMED("mat" #c "x4", matrix_types[(c)-2][2], 120)
#define SAMPLER(text, shape, kind, compares, gl, feature, reserved)                                      \
    {                                                                                                    \
        text,                                                                                            \
            &(const struct type){                                                                        \
                text,       TYPE_SAMPLER,   0, 0, BIT(TYPE_SAMPLER), 0, SAMPLER_##shape, kind, compares, \
                .slots = 1, .gl_type = (gl)                                                              \
            },                                                                                           \
            FEATURE_##feature, FEATURE_##reserved                                                        \
    }
#define SAMPLERS(text, shape, gl, feature, reserved, integer_feature, integer_reserved)                           \
    SAMPLER("sampler" text, shape, TYPE_FLOAT, false, GL_SAMPLER_##gl, feature, reserved),                        \
        SAMPLER("isampler" text, shape, TYPE_INT, false, GL_INT_SAMPLER_##gl, integer_feature, integer_reserved), \
        SAMPLER("usampler" text, shape, TYPE_UINT, false, GL_UNSIGNED_INT_SAMPLER_##gl, integer_feature,          \
                integer_reserved)
#define SHADOW(text, shape, gl, feature, reserved) \
    SAMPLER("sampler" text "Shadow", shape, TYPE_FLOAT, true, GL_SAMPLER_##gl##_SHADOW, feature, reserved)

const struct named_type named_types[] = {
    NAMED("void", void_type, ALWAYS),
    NAMED_VECTORS("float", "", TYPE_FLOAT, ALWAYS),
    NAMED_VECTORS("int", "i", TYPE_INT, ALWAYS),
    NAMED_VECTORS("uint", "u", TYPE_UINT, 130),
    NAMED_VECTORS("bool", "b", TYPE_BOOL, ALWAYS),
    NAMED_MATRICES(2),
    NAMED_MATRICES(3),
    NAMED_MATRICES(4),
    SAMPLERS("1D", 1D, 1D, DESKTOP, ALWAYS, 130_DESKTOP, ES3),
    SAMPLERS("2D", 2D, 2D, ALWAYS, NEVER, 130, NEVER),
    SAMPLERS("3D", 3D, 3D, SAMPLER_3D, ALWAYS, 130, NEVER),
    SAMPLERS("Cube", CUBE, CUBE, ALWAYS, NEVER, 130, NEVER),
    SAMPLERS("2DRect", RECT, 2D_RECT, RECTANGLE, ALWAYS, 140_DESKTOP, ES3),
    SAMPLERS("1DArray", 1D_ARRAY, 1D_ARRAY, SAMPLER_1D_ARRAY, ES3, 130_DESKTOP, ES3),
    SAMPLERS("2DArray", 2D_ARRAY, 2D_ARRAY, SAMPLER_2D_ARRAY, NEVER, 130, NEVER),
    SAMPLERS("Buffer", BUFFER, BUFFER, 140_DESKTOP, 130, 140_DESKTOP, 130),
    SAMPLERS("2DMS", 2D_MS, 2D_MULTISAMPLE, MULTISAMPLE, ES3, MULTISAMPLE, ES3),
    SAMPLERS("2DMSArray", 2D_MS_ARRAY, 2D_MULTISAMPLE_ARRAY, MULTISAMPLE, ES3, MULTISAMPLE, ES3),
    SHADOW("1D", 1D, 1D, DESKTOP, ALWAYS),
    SHADOW("2D", 2D, 2D, SHADOW_2D, ALWAYS),
    SHADOW("Cube", CUBE, CUBE, 130, NEVER),
    SHADOW("2DRect", RECT, 2D_RECT, RECTANGLE, ALWAYS),
    SHADOW("1DArray", 1D_ARRAY, 1D_ARRAY, SAMPLER_1D_ARRAY, ES3),
    SHADOW("2DArray", 2D_ARRAY, 2D_ARRAY, SAMPLER_2D_ARRAY, NEVER),
    SAMPLER("samplerExternalOES", EXTERNAL, TYPE_FLOAT, false, GL_SAMPLER_EXTERNAL, EXTERNAL, NEVER),
};

const unsigned named_type_count = ARRAY_SIZE(named_types);

const struct type *
array_type(struct arena *arena, const struct type *element, uint32_t length)
{
    struct type *type = arena_alloc(arena, sizeof *type);

    *type = (struct type){
        .base = TYPE_ARRAY,
        .contains = element->contains | BIT(TYPE_ARRAY),
        .nesting = element->nesting + 1,
        .slots = element->slots * length,
        .length = length,
        .element = element,
    };
    return type;
}

const char *
type_name(struct arena *arena, const struct type *type)
{
    if (!is_array(type))
        return type->name;
    return arena_printf(arena, "%s[%.0u]", type_name(arena, type->element), type->length);
}

bool
types_match(const struct type *a, const struct type *b)
{
    if (a == b)
        return true;
    if (a->base != b->base || a->length != b->length || a->base < TYPE_STRUCT)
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
    if (type->base <= TYPE_SAMPLER) {
        memset(widths, MAX(type->rows, 1), type->slots);
        return;
    }
    for (uint32_t i = 0; i < type->length; widths += part_type(type, i++)->slots)
        slot_widths(part_type(type, i), widths);
}

uint32_t
component_count(const struct type *type)
{
    uint32_t count = type->rows * type->columns;

    if (is_array(type))
        return type->length * component_count(type->element);
    for (uint32_t i = 0; i < type->length; i++)
        count += component_count(type->fields[i].type);
    return count;
}

uint32_t
std140_align(const struct type *type, uint32_t offset)
{
    return ALIGN_UP(offset, is_vector(type) && type->rows <= 2 ? 4u * type->rows : 16);
}

uint32_t
std140_end(const struct field *field, bool row_major)
{
    return field->block_offsets[row_major] + std140_size(field->type, row_major);
}

/* The part after the last gives the size. */
uint32_t
std140_part_offset(const struct type *type, uint32_t index, bool row_major)
{
    if (type->base != TYPE_STRUCT)
        return index * ALIGN_UP(std140_size(part_type(type, 0), row_major), 16);
    if (index < type->length)
        return type->fields[index].block_offsets[row_major];
    return ALIGN_UP(std140_end(&type->fields[index - 1], row_major), 16);
}

uint32_t
std140_size(const struct type *type, bool row_major)
{
    if (is_vector(type) || type->base == TYPE_SAMPLER)
        return 4 * type->rows;
    if (is_matrix(type))
        return 16 * (row_major ? type->rows : type->columns);
    return std140_part_offset(type, type->length, row_major);
}
