/* The descriptors of the messages that `send` carries to the shared functions. */
#pragma once

#include "util/macros.h"

enum isa_sfid {
    ISA_SFID_NULL = 0,
    ISA_SFID_SAMPLER = 2,
    ISA_SFID_GATEWAY = 3,
    ISA_SFID_SAMPLER_CACHE = 4,
    ISA_SFID_RENDER_CACHE = 5,
    ISA_SFID_URB = 6,
    ISA_SFID_SPAWNER = 7,
    ISA_SFID_CONSTANT_CACHE = 9,
    ISA_SFID_DATA_CACHE = 10,
    ISA_SFID_INTERPOLATOR = 11,
};

/* A field is its lowest bit and its width. A descriptor is an OR of isa_desc(field, value). */
#define ISA_DESC_FIELD(high, low) ((low) | ((high) - (low) + 1) << 8)

enum isa_desc_field {
    /* Every message */
    ISA_DESC_LENGTH = ISA_DESC_FIELD(28, 25),
    ISA_DESC_RESPONSE = ISA_DESC_FIELD(24, 20),
    ISA_DESC_HEADER = ISA_DESC_FIELD(19, 19),
    /* Sampler and data port */
    ISA_DESC_SURFACE = ISA_DESC_FIELD(7, 0),
    /* Sampler */
    ISA_DESC_SAMPLER = ISA_DESC_FIELD(11, 8),
    ISA_DESC_SAMPLER_TYPE = ISA_DESC_FIELD(16, 12),
    ISA_DESC_SAMPLER_MODE = ISA_DESC_FIELD(18, 17),
    /* URB */
    ISA_DESC_URB_OPCODE = ISA_DESC_FIELD(2, 0),
    ISA_DESC_URB_OFFSET = ISA_DESC_FIELD(13, 3),
    ISA_DESC_URB_INTERLEAVE = ISA_DESC_FIELD(14, 14),
    ISA_DESC_URB_COMPLETE = ISA_DESC_FIELD(15, 15),
    ISA_DESC_URB_PER_SLOT = ISA_DESC_FIELD(16, 16),
    /* Data port */
    ISA_DESC_PORT_CONTROL = ISA_DESC_FIELD(13, 8),
    ISA_DESC_PORT_TYPE = ISA_DESC_FIELD(17, 14),
    ISA_DESC_RT_KIND = ISA_DESC_FIELD(10, 8),
    ISA_DESC_RT_SLOT_GROUP = ISA_DESC_FIELD(11, 11),
    ISA_DESC_RT_LAST = ISA_DESC_FIELD(12, 12),
    /* Untyped and typed surface messages */
    ISA_DESC_CHANNEL_DISABLES = ISA_DESC_FIELD(11, 8),
    ISA_DESC_UNTYPED_MODE = ISA_DESC_FIELD(13, 12),
    ISA_DESC_TYPED_UPPER_LANES = ISA_DESC_FIELD(13, 13),
    ISA_DESC_ATOMIC_OP = ISA_DESC_FIELD(11, 8),
    ISA_DESC_ATOMIC_SIMD8 = ISA_DESC_FIELD(12, 12),       /* untyped */
    ISA_DESC_ATOMIC_UPPER_LANES = ISA_DESC_FIELD(12, 12), /* typed */
    ISA_DESC_ATOMIC_RETURNS = ISA_DESC_FIELD(13, 13),
    ISA_DESC_FENCE_REPLIES = ISA_DESC_FIELD(13, 13),
    /* Byte scattered */
    ISA_DESC_BYTES_SIMD16 = ISA_DESC_FIELD(8, 8),
    ISA_DESC_BYTES_LOG2 = ISA_DESC_FIELD(11, 10),
    /* Pixel interpolator */
    ISA_DESC_PI_X = ISA_DESC_FIELD(3, 0),
    ISA_DESC_PI_Y = ISA_DESC_FIELD(7, 4), /* or the sample */
    ISA_DESC_PI_SLOT_GROUP = ISA_DESC_FIELD(11, 11),
    ISA_DESC_PI_TYPE = ISA_DESC_FIELD(13, 12),
    ISA_DESC_PI_LINEAR = ISA_DESC_FIELD(14, 14),
    ISA_DESC_PI_SIMD16 = ISA_DESC_FIELD(16, 16),
    /* Scratch block, on the data cache */
    ISA_DESC_SCRATCH = ISA_DESC_FIELD(18, 18),
    ISA_DESC_SCRATCH_WRITE = ISA_DESC_FIELD(17, 17),
    ISA_DESC_SCRATCH_DWORD = ISA_DESC_FIELD(16, 16),
    ISA_DESC_SCRATCH_SIZE = ISA_DESC_FIELD(13, 12), /* GRFs minus 1 */
    ISA_DESC_SCRATCH_OFFSET = ISA_DESC_FIELD(11, 0),
};

enum { ISA_SURFACE_SLM = 254, ISA_SURFACE_STATELESS = 255 };

enum isa_sampler_type {
    ISA_SAMPLE,
    ISA_SAMPLE_B,
    ISA_SAMPLE_L,
    ISA_SAMPLE_C,
    ISA_SAMPLE_D,
    ISA_SAMPLE_B_C,
    ISA_SAMPLE_L_C,
    ISA_SAMPLE_LD,
    ISA_SAMPLE_GATHER4,
    ISA_SAMPLE_LOD,
    ISA_SAMPLE_RESINFO,
    ISA_SAMPLE_INFO,
    ISA_SAMPLE_GATHER4_C = 16,
    ISA_SAMPLE_GATHER4_PO,
    ISA_SAMPLE_GATHER4_PO_C,
    ISA_SAMPLE_LD_MCS = 29,
    ISA_SAMPLE_LD2DMS,
    ISA_SAMPLE_LD2DSS,
};

enum isa_sampler_mode { ISA_SAMPLER_SIMD4X2, ISA_SAMPLER_SIMD8, ISA_SAMPLER_SIMD16 };

enum isa_interpolator_type { ISA_PI_AT_OFFSET, ISA_PI_AT_SAMPLE, ISA_PI_AT_CENTROID, ISA_PI_AT_LANE_OFFSETS };

/* An HWord is 32 bytes and an OWord 16. */
enum isa_urb_opcode { ISA_URB_WRITE_HWORD, ISA_URB_WRITE_OWORD, ISA_URB_READ_HWORD, ISA_URB_READ_OWORD };

/* Types on the data, constant and sampler caches. */
enum isa_port_type {
    ISA_PORT_BLOCK_READ,
    ISA_PORT_UNALIGNED_BLOCK_READ,
    ISA_PORT_DUAL_BLOCK_READ,
    ISA_PORT_DWORD_READ,
    ISA_PORT_BYTE_READ,
    ISA_PORT_UNTYPED_READ,
    ISA_PORT_UNTYPED_ATOMIC,
    ISA_PORT_FENCE,
    ISA_PORT_BLOCK_WRITE,
    ISA_PORT_DUAL_BLOCK_WRITE = 10,
    ISA_PORT_DWORD_WRITE,
    ISA_PORT_BYTE_WRITE,
    ISA_PORT_UNTYPED_WRITE,
};

/* Types on the render cache. */
enum isa_render_type {
    ISA_RENDER_TYPED_READ = 5,
    ISA_RENDER_TYPED_ATOMIC,
    ISA_RENDER_FENCE,
    ISA_RENDER_RT_WRITE = 12,
    ISA_RENDER_TYPED_WRITE,
};

enum isa_untyped_mode { ISA_UNTYPED_SIMD4X2, ISA_UNTYPED_SIMD16, ISA_UNTYPED_SIMD8 };

/* Each gives the old value, except the last. Compare-exchange takes the comparand first. */
enum isa_atomic {
    ISA_ATOMIC_AND = 1,
    ISA_ATOMIC_OR,
    ISA_ATOMIC_XOR,
    ISA_ATOMIC_EXCHANGE,
    ISA_ATOMIC_INCREMENT,
    ISA_ATOMIC_DECREMENT,
    ISA_ATOMIC_ADD,
    ISA_ATOMIC_SUBTRACT,
    ISA_ATOMIC_REVERSE_SUBTRACT,
    ISA_ATOMIC_IMAX,
    ISA_ATOMIC_IMIN,
    ISA_ATOMIC_UMAX,
    ISA_ATOMIC_UMIN,
    ISA_ATOMIC_COMPARE_EXCHANGE,
    ISA_ATOMIC_PREDECREMENT,
};

/* Whole descriptors, but for their lengths (E23, E26). */
enum { ISA_GATEWAY_BARRIER = 4, ISA_SPAWNER_END = 1 << 4 };

/* The control field of a block message: how many OWords. */
enum isa_block_size { ISA_BLOCK_1_LOW, ISA_BLOCK_1_HIGH, ISA_BLOCK_2, ISA_BLOCK_4, ISA_BLOCK_8 };

enum isa_rt_kind { ISA_RT_SIMD16, ISA_RT_REPLICATED, ISA_RT_DUAL_LOW, ISA_RT_DUAL_HIGH, ISA_RT_SIMD8 };

static inline uint32_t
isa_desc(enum isa_desc_field field, uint32_t value)
{
    assert(value <= BIT_MASK(field >> 8));
    return value << (field & 0xff);
}

static inline uint32_t
isa_desc_get(uint32_t descriptor, enum isa_desc_field field)
{
    return descriptor >> (field & 0xff) & BIT_MASK(field >> 8);
}

/* The part that every descriptor has. Lengths count GRFs. */
static inline uint32_t
isa_desc_lengths(unsigned length, unsigned response, bool header)
{
    return isa_desc(ISA_DESC_LENGTH, length) | isa_desc(ISA_DESC_RESPONSE, response) |
           isa_desc(ISA_DESC_HEADER, header);
}

static inline uint32_t
isa_desc_sampler(unsigned surface, unsigned sampler, enum isa_sampler_type type, enum isa_sampler_mode mode)
{
    return isa_desc(ISA_DESC_SURFACE, surface) | isa_desc(ISA_DESC_SAMPLER, sampler) |
           isa_desc(ISA_DESC_SAMPLER_TYPE, type) | isa_desc(ISA_DESC_SAMPLER_MODE, mode);
}

static inline uint32_t
isa_desc_port(unsigned surface, unsigned type, unsigned control)
{
    return isa_desc(ISA_DESC_SURFACE, surface) | isa_desc(ISA_DESC_PORT_TYPE, type) |
           isa_desc(ISA_DESC_PORT_CONTROL, control);
}

static inline uint32_t
isa_desc_rt_write(unsigned surface, enum isa_rt_kind kind, bool last)
{
    return isa_desc_port(surface, ISA_RENDER_RT_WRITE, kind) | isa_desc(ISA_DESC_RT_LAST, last);
}
