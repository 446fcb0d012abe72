/* Where values lie in a uniform or storage block (OpenGL 4.6, section 7.6.2.2). The two layouts differ in one rule:
 * std140 rounds the alignment of arrays, matrices and structures up to 16 bytes, and std430 does not. */
#include "compiler/link/types.h"

static uint32_t
vector_alignment(const struct type *type, unsigned components)
{
    return 4 * component_words(type) * (components == 3 ? 4 : MAX(components, 1));
}

uint32_t
block_alignment(const struct type *type, unsigned layout)
{
    const struct type *element = without_array(type);
    uint32_t alignment = element->base == TYPE_STRUCT ? element->block_alignments[layout % BLOCK_LAYOUTS]
                         : is_matrix(element) && layout & BLOCK_ROW_MAJOR ? vector_alignment(element, element->columns)
                                                                          : vector_alignment(element, element->rows);

    return (is_aggregate(type) || is_matrix(type)) && !(layout & BLOCK_STD430) ? MAX(alignment, 16) : alignment;
}

uint32_t
block_stride(const struct type *type, unsigned layout)
{
    uint32_t given = is_array(type) ? type->given_size : layout / BLOCK_LAYOUTS;

    if (given)
        return given;

    uint32_t alignment = block_alignment(type, layout), size = is_array(type) ? block_size(type->element, layout) : 1;

    return ALIGN_UP(size, alignment);
}

uint32_t
block_part_offset(const struct type *type, uint32_t index, unsigned layout)
{
    if (type->base == TYPE_STRUCT)
        return type->fields[index].block_offsets[layout % BLOCK_LAYOUTS];
    return capped_count((uint64_t)index * block_stride(type, layout));
}

uint32_t
block_size(const struct type *type, unsigned layout)
{
    /* Nothing pads the last element where the source gives the stride. */
    if (is_array(type) && type->given_size && type->length)
        return capped_count((uint64_t)block_part_offset(type, type->length - 1, layout) +
                            block_size(type->element, layout));
    if (is_matrix(type) && layout >= BLOCK_LAYOUTS) {
        bool in_rows = layout & BLOCK_ROW_MAJOR;

        return block_part_offset(type, (in_rows ? type->rows : type->columns) - 1, layout) +
               4 * component_words(type) * (in_rows ? type->columns : type->rows);
    }
    if (is_array(type))
        return block_part_offset(type, MAX(type->length, 1), layout);
    if (is_matrix(type))
        return block_part_offset(type, layout & BLOCK_ROW_MAJOR ? type->rows : type->columns, layout);
    if (type->base != TYPE_STRUCT)
        return 4 * component_words(type) * MAX(type->rows, 1);
    if (type->given_size)
        return type->given_size;

    const struct field *last = &type->fields[type->length - 1];
    uint32_t end = capped_count((uint64_t)last->block_offsets[layout % BLOCK_LAYOUTS] + block_size(last->type, layout));
    uint32_t alignment = block_alignment(type, layout);
    return ALIGN_UP(end, alignment);
}

/* Transform feedback packs tighter than either: only doubles are aligned. */
uint32_t
capture_alignment(const struct type *type)
{
    return type_contains(type, TYPE_DOUBLE) ? 8 : 4;
}

uint32_t
capture_size(const struct type *type)
{
    uint64_t size = 0;

    if (is_array(type))
        return capped_count((uint64_t)type->length * capture_size(type->element));
    if (type->base != TYPE_STRUCT)
        return 4 * component_count(type);
    for (uint32_t i = 0; i < type->length; i++)
        size = ALIGN_UP(size, capture_alignment(type->fields[i].type)) + capture_size(type->fields[i].type);
    return capped_count(ALIGN_UP(size, capture_alignment(type)));
}
