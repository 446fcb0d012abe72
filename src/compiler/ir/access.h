/* Memory that shaders write: storage buffers, atomic counters, images, and a work group's shared memory. An
 * offset into shared memory is never out of range: past its end lies another group's. */
#pragma once

#include "compiler/ir/builder.h"

enum ir_access_source {
    IR_ACCESS_ADDRESS,   /* a byte offset, which is a multiple of 4; or an image's coordinates, with the layer last */
    IR_ACCESS_INDEX,     /* if present, added to .access.binding; the same in all lanes, and in range */
    IR_ACCESS_DATA,      /* one to four consecutive words, a texel's four components, or an atomic's operand */
    IR_ACCESS_COMPARAND, /* of IR_ATOMIC_COMPARE_EXCHANGE */
    IR_ACCESS_SOURCES,
};

enum ir_atomic {
    IR_ATOMIC_ADD,
    IR_ATOMIC_IMIN,
    IR_ATOMIC_IMAX,
    IR_ATOMIC_UMIN,
    IR_ATOMIC_UMAX,
    IR_ATOMIC_AND,
    IR_ATOMIC_OR,
    IR_ATOMIC_XOR,
    IR_ATOMIC_EXCHANGE,
    IR_ATOMIC_COMPARE_EXCHANGE,
    IR_ATOMICS,
};

enum { IR_MAX_BUFFERS = 16, IR_MAX_IMAGES = 32 }; /* in each table */

/* What the driver tells a stage about its bindings, in slots of four words. An unbound one is all zeros. */
struct ir_descriptors {
    uint32_t group_count[4];
    uint32_t unused[3][4];                       /* the next rows start a line of 64 bytes */
    uint32_t buffer_sizes[2][IR_MAX_BUFFERS][4]; /* in bytes, in x; by IR_TABLE_STORAGE or IR_TABLE_COUNTERS */
    struct ir_image_descriptor {
        uint32_t size[3]; /* the limit of each coordinate */
        /* Where texels lie, for a shader that must find them itself. A layer is a cell, and 1 << level make a row. */
        uint32_t level;
        uint32_t origin[2], cell[2];               /* in texels */
        uint32_t x_mask, y_mask, x_shift, y_shift; /* the bits of a byte column and a row that stay in their tile */
        uint32_t pitch, fold_bit_9, fold_bit_10, unused; /* the two are 64 where that bit is swizzled into bit 6 */
    } images[IR_MAX_IMAGES];
};

/* Gives a load's four words or an atomic's old one. The index is clamped. */
ir_value ir_access(struct ir_builder *b, enum ir_op op, struct ir_access access,
                   const ir_value sources[IR_ACCESS_SOURCES]);

/* `index` is as in ir_access. An image's size is the limit of each coordinate, so a cube has six layers. */
ir_value ir_buffer_size(struct ir_builder *b, struct ir_access buffer, ir_value index);
ir_value ir_image_size(struct ir_builder *b, struct ir_access image, ir_value index);
ir_value ir_image_descriptor(struct ir_builder *b, struct ir_access image, ir_value index, size_t byte);

void ir_fence(struct ir_builder *b, unsigned spaces);
void ir_barrier(struct ir_builder *b);

/* A compute shader's built-ins. Set info.group_size and info.quads first. */
enum ir_group_value { IR_GROUP_COUNT, IR_GROUP_ID, IR_LOCAL_INDEX, IR_LOCAL_ID, IR_GLOBAL_ID, IR_GROUP_SIZE };
ir_value ir_group_value(struct ir_builder *b, enum ir_group_value which);

static inline uint32_t
ir_group_invocations(const struct ir_info *info)
{
    return (uint32_t)info->group_size[0] * info->group_size[1] * info->group_size[2];
}

static inline bool
ir_quads_fit(enum ir_quads quads, const uint32_t size[3])
{
    return quads == IR_SQUARE_QUADS ? (size[0] | size[1]) % 2 == 0 : !quads || size[0] * size[1] * size[2] % 4 == 0;
}

static inline uint32_t
ir_access_bindings(struct ir_access access)
{
    return BIT_MASK(access.more + 1) << access.binding;
}

static inline bool
ir_accesses_shared(enum ir_op op)
{
    return (ir_ops[op].reads | ir_ops[op].writes) & IR_SPACE_SHARED;
}

static inline bool
ir_accesses_image(enum ir_op op)
{
    return (ir_ops[op].reads | ir_ops[op].writes) & IR_SPACE_IMAGES;
}
