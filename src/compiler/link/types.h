/* The types that every front end describes its interface in. Numeric ones are static, so equal ones are the same
 * pointer.
 *
 * A value of any type is a row of slots, one for each scalar, vector, matrix column and opaque value, but two
 * for a vector of three or four doubles. Constants and default-block uniforms give each slot four words.
 */
#pragma once

#include "compiler/program.h"

enum base_type {
    TYPE_FLOAT = VALUE_FLOAT,
    TYPE_INT = VALUE_INT,
    TYPE_UINT = VALUE_UINT,
    TYPE_BOOL = VALUE_BOOL,
    TYPE_DOUBLE = VALUE_DOUBLE,
    TYPE_SAMPLER = VALUE_SAMPLER,
    TYPE_IMAGE = VALUE_IMAGE,
    TYPE_COUNTER = VALUE_COUNTER,
    TYPE_SUBROUTINE = VALUE_SUBROUTINE,
    TYPE_STRUCT,
    TYPE_ARRAY,
    TYPE_VOID,
};

enum precision { PRECISION_NONE, PRECISION_LOW, PRECISION_MEDIUM, PRECISION_HIGH };

/* How the members of a block lie in memory: a set of these. With neither it is std140, in columns. A matrix's
 * stride that the source gives is added, times BLOCK_LAYOUTS. */
enum { BLOCK_ROW_MAJOR = 1, BLOCK_STD430 = 2, BLOCK_LAYOUTS = 4, LARGEST_MATRIX_STRIDE = UINT16_MAX / BLOCK_LAYOUTS };

/* A type alone takes no storage, so it may be of any size. Counts of its slots, components and bytes stop here,
 * which is past every limit on a variable. */
enum { LARGEST_COUNT = 1 << 30 };

struct field {
    const char *name;
    const struct type *type;
    uint32_t slot;
    uint32_t block_offsets[BLOCK_LAYOUTS]; /* in bytes */
    uint8_t precision;
    uint16_t given_layout; /* if not 0, in place of its block's */
};

struct type {
    const char *name; /* NULL for an array */
    uint8_t base;
    uint8_t rows, columns; /* 0 unless it is made of numbers or booleans; a vector has one column */
    uint16_t contains;     /* a bit for its own base type, and for that of each part */
    uint8_t nesting;
    uint8_t target, result; /* of a sampler or image: enum sampler_target and enum base_type */
    bool shadow;
    uint32_t slots;
    uint32_t length; /* of an array, 0 while unknown; the fields of a structure */
    uint32_t gl_type;
    uint32_t given_size;                     /* in a block, if not 0: a structure's size, or an array's stride */
    bool ends_unsized;                       /* a structure whose last field is as long as its buffer allows */
    uint32_t field_total;                    /* of a structure, with those of the structures in it */
    uint8_t block_alignments[BLOCK_LAYOUTS]; /* of a structure */
    union {
        const struct type *element;
        const struct field *fields;
    };
};

extern const struct type void_type, vector_types[TYPE_DOUBLE + 1][4], matrix_types[3][3], double_matrix_types[3][3];

static inline const struct type *
vector_type(enum base_type base, unsigned rows)
{
    return &vector_types[base][rows - 1];
}

static inline const struct type *
numeric_type(enum base_type base, unsigned columns, unsigned rows)
{
    if (columns == 1)
        return vector_type(base, rows);
    return &(base == TYPE_DOUBLE ? double_matrix_types : matrix_types)[columns - 2][rows - 2];
}

#define FLOAT_TYPE (&vector_types[TYPE_FLOAT][0])
#define INT_TYPE (&vector_types[TYPE_INT][0])
#define BOOL_TYPE (&vector_types[TYPE_BOOL][0])

/* Scalars count as vectors. */
static inline bool
is_vector(const struct type *type)
{
    return type->columns == 1;
}

static inline bool
is_scalar(const struct type *type)
{
    return type->rows == 1;
}

static inline bool
is_matrix(const struct type *type)
{
    return type->columns > 1;
}

static inline bool
is_integer(const struct type *type)
{
    return type->base == TYPE_INT || type->base == TYPE_UINT;
}

static inline bool
is_double(const struct type *type)
{
    return type->base == TYPE_DOUBLE;
}

/* Whether arithmetic applies to it. */
static inline bool
is_numeric(const struct type *type)
{
    return type->base <= TYPE_UINT || is_double(type);
}

static inline unsigned
component_words(const struct type *type)
{
    return is_double(type) ? 2 : 1;
}

/* True for a dvec3 or dvec4, and for a matrix of such columns. */
static inline bool
has_long_vectors(const struct type *type)
{
    return is_double(type) && type->rows > 2;
}

static inline bool
is_array(const struct type *type)
{
    return type->base == TYPE_ARRAY;
}

static inline bool
is_unsized(const struct type *type)
{
    return is_array(type) && !type->length;
}

static inline bool
type_contains(const struct type *type, enum base_type base)
{
    return type->contains & BIT(base);
}

/* Samplers, images and the like: handles that only the API can set. */
static inline bool
contains_opaque(const struct type *type)
{
    return type->contains & (BIT(TYPE_SAMPLER) | BIT(TYPE_IMAGE) | BIT(TYPE_COUNTER) | BIT(TYPE_SUBROUTINE));
}

static inline bool
is_aggregate(const struct type *type)
{
    return type->base == TYPE_STRUCT || is_array(type);
}

static inline const struct type *
without_array(const struct type *type)
{
    while (is_array(type))
        type = type->element;
    return type;
}

/* Over all the dimensions of an array; 1 for anything else. A dimension with no size counts as 1. */
uint32_t element_count(const struct type *type);

/* The parts of a matrix, array or structure. */
static inline uint32_t
part_count(const struct type *type)
{
    return type->columns ? type->columns : type->length;
}

static inline const struct type *
part_type(const struct type *type, uint32_t index)
{
    if (type->columns)
        return vector_type(type->base, type->rows);
    return is_array(type) ? type->element : type->fields[index].type;
}

const struct type *array_type(struct arena *arena, const struct type *element, uint32_t length);

/* Appends a field to a structure whose `fields` have room for it, and works out where it lies. */
void append_field(struct type *structure, struct field *fields, struct field field);
const char *type_name(struct arena *arena, const struct type *type);

/* Within one shader, where each structure is a type of its own. */
static inline bool
same_type(const struct type *a, const struct type *b)
{
    while (a != b && is_array(a) && is_array(b) && a->length == b->length) {
        a = a->element;
        b = b->element;
    }
    return a == b;
}

/* Between shaders, where structures match by their fields. */
bool types_match(const struct type *a, const struct type *b);
bool field_precisions_match(const struct type *a, const struct type *b); /* of types that match */

/* Fills one byte for each slot with its number of words. In both of these, a double counts as two components. */
void slot_widths(const struct type *type, uint8_t *widths);
uint32_t component_count(const struct type *type);

/* std140 and std430, in bytes. ivy gives shared and packed blocks the std140 layout. An array with no size counts as
 * having one element. */
uint32_t block_alignment(const struct type *type, unsigned layout);
uint32_t block_size(const struct type *type, unsigned layout);
uint32_t block_stride(const struct type *type, unsigned layout); /* of an array, or of a matrix's rows or columns */
uint32_t block_part_offset(const struct type *type, uint32_t index, unsigned layout);

static inline unsigned
part_layout(const struct type *type, uint32_t index, unsigned layout)
{
    return type->base == TYPE_STRUCT ? type->fields[index].given_layout ?: layout : layout;
}

uint32_t capture_alignment(const struct type *type);
uint32_t capture_size(const struct type *type);

static inline uint32_t
capped_count(uint64_t count)
{
    return MIN(count, LARGEST_COUNT);
}
