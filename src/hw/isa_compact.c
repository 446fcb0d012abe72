/* The 8-byte form of an instruction [IVB 4.3 §5.3]: four groups of fields become indices into fixed tables. */
#include "hw/isa.h"

enum { ENTRIES = 32, SLOT_BITS = 7 };

/* Each multiplier sends its table's entries to different slots, so finding an index takes one probe. The slots are
 * filled by the same list, and -Woverride-init would report a collision. */
struct table {
    uint32_t multiplier;
    uint32_t entries[ENTRIES];
    uint8_t slots[1 << SLOT_BITS];
};

#define SLOT(multiplier, value) ((uint32_t)((value) * (multiplier)) >> (32 - SLOT_BITS))
#define ENTRY(multiplier, index, value) .entries[index] = (value), .slots[SLOT(multiplier, value)] = (index)
#define ROW(multiplier, first, a, b, c, d)                                                             \
    ENTRY(multiplier, first, a), ENTRY(multiplier, (first) + 1, b), ENTRY(multiplier, (first) + 2, c), \
        ENTRY(multiplier, (first) + 3, d)

/* Bits 90:89, 31 and 23:8: flag, saturate, size, predicate and the other controls. */
#define CONTROL_HASH 0xd8f16adfu
static const struct table control = {
    CONTROL_HASH,
    ROW(CONTROL_HASH, 0, 0x00002, 0x04000, 0x04001, 0x04002),
    ROW(CONTROL_HASH, 4, 0x04003, 0x04004, 0x04005, 0x04007),
    ROW(CONTROL_HASH, 8, 0x04008, 0x04009, 0x0400d, 0x06000),
    ROW(CONTROL_HASH, 12, 0x06001, 0x06002, 0x06003, 0x06004),
    ROW(CONTROL_HASH, 16, 0x06005, 0x06007, 0x06009, 0x0600d),
    ROW(CONTROL_HASH, 20, 0x06010, 0x06100, 0x08000, 0x08002),
    ROW(CONTROL_HASH, 24, 0x08004, 0x08100, 0x16000, 0x16010),
    ROW(CONTROL_HASH, 28, 0x18000, 0x18100, 0x28000, 0x28100),
};

/* Bits 63:61 and 46:32: the destination's stride, and every operand's file and type. */
#define TYPES_HASH 0xf3c64af7u
static const struct table types = {
    TYPES_HASH,
    ROW(TYPES_HASH, 0, 0x08001, 0x08020, 0x08021, 0x08061),
    ROW(TYPES_HASH, 4, 0x080bd, 0x082fd, 0x083a1, 0x083a5),
    ROW(TYPES_HASH, 8, 0x083bd, 0x08421, 0x08c20, 0x08c21),
    ROW(TYPES_HASH, 12, 0x094a5, 0x09ca4, 0x09ca5, 0x0f3bd),
    ROW(TYPES_HASH, 16, 0x0f79d, 0x0f7bc, 0x0f7bd, 0x0ffbc),
    ROW(TYPES_HASH, 20, 0x0020c, 0x0803d, 0x080a5, 0x08420),
    ROW(TYPES_HASH, 24, 0x094a4, 0x09c84, 0x0a509, 0x0dfbd),
    ROW(TYPES_HASH, 28, 0x0ffbd, 0x0bdac, 0x0a528, 0x0ad28),
};

/* Bits 100:96, 68:64 and 52:48. */
#define SUBREGISTERS_HASH 0x3a902931u
static const struct table subregisters = {
    SUBREGISTERS_HASH,
    ROW(SUBREGISTERS_HASH, 0, 0x0000, 0x0001, 0x0008, 0x000f),
    ROW(SUBREGISTERS_HASH, 4, 0x0010, 0x0080, 0x0100, 0x0180),
    ROW(SUBREGISTERS_HASH, 8, 0x0200, 0x0210, 0x0280, 0x1000),
    ROW(SUBREGISTERS_HASH, 12, 0x1001, 0x1081, 0x1082, 0x1083),
    ROW(SUBREGISTERS_HASH, 16, 0x1084, 0x1087, 0x1088, 0x108e),
    ROW(SUBREGISTERS_HASH, 20, 0x108f, 0x1180, 0x11e8, 0x2000),
    ROW(SUBREGISTERS_HASH, 24, 0x2180, 0x3000, 0x3c87, 0x4000),
    ROW(SUBREGISTERS_HASH, 28, 0x5000, 0x6000, 0x7000, 0x701c),
};

/* Bits 88:77 or 120:109: a source's region and modifiers. */
#define REGIONS_HASH 0x91b7584bu
static const struct table regions = {
    REGIONS_HASH,
    ROW(REGIONS_HASH, 0, 0x000, 0x002, 0x010, 0x012),
    ROW(REGIONS_HASH, 4, 0x018, 0x020, 0x028, 0x048),
    ROW(REGIONS_HASH, 8, 0x050, 0x070, 0x078, 0x300),
    ROW(REGIONS_HASH, 12, 0x302, 0x308, 0x310, 0x312),
    ROW(REGIONS_HASH, 16, 0x320, 0x328, 0x338, 0x340),
    ROW(REGIONS_HASH, 20, 0x342, 0x348, 0x350, 0x360),
    ROW(REGIONS_HASH, 24, 0x368, 0x370, 0x371, 0x378),
    ROW(REGIONS_HASH, 28, 0x468, 0x469, 0x46a, 0x588),
};

static ALWAYS_INLINE uint64_t
bits_of(uint64_t word, unsigned high, unsigned low)
{
    return word >> low & BIT_MASK(high - low + 1);
}

static ALWAYS_INLINE bool
find(const struct table *table, uint32_t value, uint64_t *index)
{
    *index = table->slots[SLOT(table->multiplier, value)];
    return table->entries[*index] == value;
}

static uint32_t
extend_immediate(uint32_t low_13_bits)
{
    return ((low_13_bits & 0x1fff) ^ 0x1000) - 0x1000;
}

/* The tables have an immediate src0 only as UD into UD and as VF into F, beside a UD src1. Retypes to those where
 * the result is the same. */
static uint32_t
retype_immediate(uint32_t fields, struct isa_bits bits)
{
    unsigned dst = bits_of(fields, 4, 2), src = bits_of(fields, 9, 7);
    bool plain = !bits_of(bits.low, 27, 24) && !bits_of(bits.low, 31, 31);

    if (dst == ISA_F && src == ISA_F && !(bits.high >> 32))
        src = ISA_VF & 7;
    else if (dst == ISA_D && src == ISA_D && plain)
        dst = src = ISA_UD;
    return (fields & ~(7u << 2 | 7u << 7 | 7u << 12)) | dst << 2 | src << 7;
}

bool
isa_compact(struct isa_bits bits, uint64_t *compact)
{
    /* Bit 7, NibCtrl and the bits above the flag have no place in the compact form. */
    const uint64_t unmapped_low = BIT64(7) | BIT64(47), unmapped_high = (uint64_t)0x1f << 27;
    const struct isa_opcode_info *info = &isa_opcodes[bits_of(bits.low, 6, 0)];
    uint32_t last = bits.high >> 32;

    if (info->sources == 3 || bits.low & unmapped_low || bits.high & unmapped_high ||
        (info->class == ISA_CLASS_SEND && last >> 31))
        return false;

    uint32_t type_fields = bits_of(bits.low, 63, 61) << 15 | bits_of(bits.low, 46, 32);
    bool immediate = bits_of(bits.low, 43, 42) == ISA_IMM;
    uint64_t control_index, type_index, subregister_index, src0_index, src1_index, src1_nr;

    if (bits_of(bits.low, 38, 37) == ISA_IMM) {
        type_fields = retype_immediate(type_fields, bits);
        immediate = true;
    }
    if (immediate) {
        if (extend_immediate(last) != last)
            return false;
        src1_index = bits_of(last, 12, 8);
        src1_nr = bits_of(last, 7, 0);
    } else {
        if (!find(&regions, last >> 13, &src1_index))
            return false;
        src1_nr = bits_of(last, 12, 5);
    }

    uint32_t control_fields =
        bits_of(bits.high, 26, 25) << 17 | bits_of(bits.low, 31, 31) << 16 | bits_of(bits.low, 23, 8);
    uint32_t subregister_fields =
        (immediate ? 0 : bits_of(last, 4, 0) << 10) | bits_of(bits.high, 4, 0) << 5 | bits_of(bits.low, 52, 48);

    if (!find(&control, control_fields, &control_index) || !find(&types, type_fields, &type_index) ||
        !find(&subregisters, subregister_fields, &subregister_index) ||
        !find(&regions, bits_of(bits.high, 24, 13), &src0_index))
        return false;
    /* Mesa's copy of this entry differs from the manual's, so no driver is known to have tried it on the chip. */
    if (subregister_index == 10)
        return false;

    *compact = bits_of(bits.low, 6, 0) | bits_of(bits.low, 30, 30) << 7 | control_index << 8 | type_index << 13 |
               subregister_index << 18 | bits_of(bits.low, 28, 28) << 23 | bits_of(bits.low, 27, 24) << 24 |
               ISA_COMPACT_BIT | src0_index << 30 | src1_index << 35 | bits_of(bits.low, 60, 53) << 40 |
               bits_of(bits.high, 12, 5) << 48 | src1_nr << 56;
    return true;
}

struct isa_bits
isa_uncompact(uint64_t compact)
{
    uint32_t control_fields = control.entries[bits_of(compact, 12, 8)];
    uint32_t type_fields = types.entries[bits_of(compact, 17, 13)];
    uint32_t subregister_fields = subregisters.entries[bits_of(compact, 22, 18)];
    uint64_t src1_index = bits_of(compact, 39, 35), src1_nr = bits_of(compact, 63, 56);
    bool immediate = bits_of(type_fields, 6, 5) == ISA_IMM || bits_of(type_fields, 11, 10) == ISA_IMM;
    uint64_t last = immediate ? extend_immediate(src1_index << 8 | src1_nr)
                              : regions.entries[src1_index] << 13 | src1_nr << 5 | bits_of(subregister_fields, 14, 10);

    return (struct isa_bits){
        .low = bits_of(compact, 6, 0) | bits_of(control_fields, 15, 0) << 8 | bits_of(compact, 27, 24) << 24 |
               bits_of(compact, 23, 23) << 28 | bits_of(compact, 7, 7) << 30 | bits_of(control_fields, 16, 16) << 31 |
               bits_of(type_fields, 14, 0) << 32 | bits_of(subregister_fields, 4, 0) << 48 |
               bits_of(compact, 47, 40) << 53 | bits_of(type_fields, 17, 15) << 61,
        .high = bits_of(subregister_fields, 9, 5) | bits_of(compact, 55, 48) << 5 |
                regions.entries[bits_of(compact, 34, 30)] << 13 | bits_of(control_fields, 18, 17) << 25 | last << 32,
    };
}
