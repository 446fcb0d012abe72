/* Full-size instructions to bits and back [IVB 4.3 §5.2].
 *
 * Each field's place is stated once and serves both directions. The decoder proves its result by encoding it
 * again, which rejects every reserved bit and value.
 */
#include "hw/isa.h"

const struct isa_opcode_info isa_opcodes[128] = {
#define X(name, encoding, mnemonic, sources, class) [encoding] = { mnemonic, sources, ISA_CLASS_##class },
    ISA_OPCODES(X)
#undef X
};

#define FIELD(high, low) ((low) | ((high) - (low) + 1) << 8)

enum field {
    OPCODE = FIELD(6, 0),
    ALIGN16 = FIELD(8, 8),
    NO_MASK = FIELD(9, 9),
    NO_DD_CLEAR = FIELD(10, 10),
    NO_DD_CHECK = FIELD(11, 11),
    QUARTER = FIELD(13, 12),
    THREAD_CONTROL = FIELD(15, 14),
    PREDICATE = FIELD(19, 16),
    PREDICATE_INVERSE = FIELD(20, 20),
    EXEC_SIZE = FIELD(23, 21),
    CONDITION = FIELD(27, 24),
    ACC_WRITE = FIELD(28, 28),
    BREAKPOINT = FIELD(30, 30),
    SATURATE = FIELD(31, 31),
    NIBBLE = FIELD(47, 47),

    DST_FILE = FIELD(33, 32),
    DST_TYPE = FIELD(36, 34),
    SRC0_FILE = FIELD(38, 37),
    SRC0_TYPE = FIELD(41, 39),
    SRC1_FILE = FIELD(43, 42),
    SRC1_TYPE = FIELD(46, 44),
    DST_PLACE = FIELD(60, 48),
    DST_HSTRIDE = FIELD(62, 61),
    DST_INDIRECT = FIELD(63, 63),

    /* The rest of an operand, from the start of its place or dword. */
    SUBNR = FIELD(4, 0),
    LOW_CHANNELS = FIELD(3, 0), /* Align16: the write mask, or a swizzle's x and y */
    NR = FIELD(12, 5),
    ADDRESS_OFFSET = FIELD(9, 0),
    ADDRESS_NR = FIELD(12, 10),
    ABS = FIELD(13, 13),
    NEGATE = FIELD(14, 14),
    INDIRECT = FIELD(15, 15),
    HSTRIDE = FIELD(17, 16),
    WIDTH = FIELD(20, 18),
    HIGH_CHANNELS = FIELD(19, 16),
    VSTRIDE = FIELD(24, 21),
    FLAG = FIELD(26, 25), /* beside src0 */
    EOT = FIELD(31, 31),  /* beside src1 */

    /* The three-source format. Its sources lie 21 bits apart in the high word, their modifiers 2 apart. */
    TERNARY_FLAG = FIELD(34, 33),
    TERNARY_ABS = FIELD(36, 36),
    TERNARY_NEGATE = FIELD(37, 37),
    TERNARY_SRC_TYPE = FIELD(43, 42),
    TERNARY_DST_TYPE = FIELD(45, 44),
    TERNARY_WRITEMASK = FIELD(52, 49),
    TERNARY_DST_SUBNR = FIELD(55, 53),
    TERNARY_DST_NR = FIELD(63, 56),
    TERNARY_REPLICATE = FIELD(0, 0),
    TERNARY_SWIZZLE = FIELD(8, 1),
    TERNARY_SUBNR = FIELD(11, 9),
    TERNARY_NR = FIELD(19, 12),
};

enum { TERNARY_SOURCE_BITS = 21, VSTRIDE_PER_ROW_CODE = 15 };

static const uint8_t ternary_types[4] = { ISA_F, ISA_D, ISA_UD, ISA_DF };
static const uint8_t ternary_type_codes[16] = { [ISA_F] = 0, [ISA_D] = 1, [ISA_UD] = 2, [ISA_DF] = 3 };

static ALWAYS_INLINE uint64_t
put(enum field field, uint32_t value)
{
    return (uint64_t)(value & BIT_MASK(field >> 8)) << (field & 0xff);
}

static ALWAYS_INLINE uint32_t
get(uint64_t word, enum field field)
{
    return word >> (field & 0xff) & BIT_MASK(field >> 8);
}

/* Sizes are stored as their logarithm, and strides as that plus one. */
static ALWAYS_INLINE unsigned
size_code(unsigned size)
{
    return 31 - __builtin_clz(size | 1);
}

static ALWAYS_INLINE unsigned
stride_code(unsigned stride)
{
    return size_code(stride * 2);
}

static unsigned
stride_value(unsigned code)
{
    return (1u << code >> 1) & 63;
}

static ALWAYS_INLINE uint32_t
encode_place(const struct isa_operand *operand, bool align16)
{
    uint32_t place = unlikely(operand->indirect) ? put(ADDRESS_OFFSET, operand->offset) | put(ADDRESS_NR, operand->nr)
                                                 : put(SUBNR, operand->subnr) | put(NR, operand->nr);
    return align16 ? (place & ~put(LOW_CHANNELS, ~0u)) | put(LOW_CHANNELS, operand->swizzle) : place;
}

static ALWAYS_INLINE uint32_t
encode_source(const struct isa_operand *src, bool align16)
{
    if (src->file == ISA_IMM)
        return src->imm;

    unsigned vstride = src->vstride == ISA_VSTRIDE_PER_ROW ? VSTRIDE_PER_ROW_CODE : stride_code(src->vstride);
    uint32_t region = align16 ? put(HIGH_CHANNELS, src->swizzle >> 4)
                              : put(HSTRIDE, stride_code(src->hstride)) | put(WIDTH, size_code(src->width));

    return encode_place(src, align16) | region | put(VSTRIDE, vstride) | put(ABS, src->abs) | put(NEGATE, src->negate) |
           put(INDIRECT, src->indirect);
}

static struct isa_bits
encode_ternary(const struct isa_inst *inst, uint64_t low)
{
    uint64_t high = 0;

    low |= put(TERNARY_FLAG, inst->flag) | put(TERNARY_SRC_TYPE, ternary_type_codes[inst->src[0].type]) |
           put(TERNARY_DST_TYPE, ternary_type_codes[inst->dst.type]) | put(TERNARY_WRITEMASK, inst->dst.writemask) |
           put(TERNARY_DST_SUBNR, inst->dst.subnr / 4) | put(TERNARY_DST_NR, inst->dst.nr);

    for (unsigned i = 0; i < 3; i++) {
        const struct isa_operand *src = &inst->src[i];

        assert(src->file == ISA_GRF && inst->dst.file == ISA_GRF); /* E9 */
        low |= (put(TERNARY_ABS, src->abs) | put(TERNARY_NEGATE, src->negate)) << 2 * i;
        high |= (put(TERNARY_REPLICATE, !src->vstride) | put(TERNARY_SWIZZLE, src->swizzle) |
                 put(TERNARY_SUBNR, src->subnr / 4) | put(TERNARY_NR, src->nr))
                << TERNARY_SOURCE_BITS * i;
    }
    return (struct isa_bits){ low, high };
}

struct isa_bits
isa_encode(const struct isa_inst *inst)
{
    static const struct isa_operand branch_null = { ISA_ARF, ISA_D, .width = 1, .writemask = 0xf };
    static const struct isa_operand branch_distances = { ISA_IMM, ISA_D };
    const struct isa_opcode_info *info = &isa_opcodes[inst->opcode];
    const struct isa_operand *dst = &inst->dst, *src0 = &inst->src[0], *src1 = &inst->src[1];
    bool align16 = inst->align16;

    uint64_t low = put(OPCODE, inst->opcode) | put(ALIGN16, align16) | put(NO_MASK, inst->no_mask) |
                   put(NO_DD_CLEAR, inst->no_dd_clear) | put(NO_DD_CHECK, inst->no_dd_check) |
                   put(QUARTER, inst->group / 8) | put(NIBBLE, inst->group / 4) |
                   put(THREAD_CONTROL, inst->thread_control) | put(PREDICATE, inst->predicate) |
                   put(PREDICATE_INVERSE, inst->predicate_inverse) | put(EXEC_SIZE, size_code(inst->exec_size)) |
                   put(CONDITION, inst->condition) | put(ACC_WRITE, inst->acc_write) |
                   put(BREAKPOINT, inst->breakpoint) | put(SATURATE, inst->saturate);

    if (info->sources == 3)
        return encode_ternary(inst, low);
    if (unlikely(inst->opcode == ISA_NOP))
        return (struct isa_bits){ low, 0 };

    unsigned dst_hstride = dst->hstride;
    if (info->class == ISA_CLASS_BRANCH && src1->file != ISA_IMM) {
        dst = src0 = &branch_null;
        src1 = &branch_distances;
        dst_hstride = 1;
    }

    /* An immediate takes the last dword, and an absent src1 repeats its type [IVB 4.3 §3.8]. */
    bool first_is_immediate = src0->file == ISA_IMM;
    uint32_t dword2 = first_is_immediate ? 0 : encode_source(src0, align16);
    uint32_t dword3 = first_is_immediate ? src0->imm : encode_source(src1, align16);

    if (info->class == ISA_CLASS_BRANCH)
        dword3 = (uint16_t)inst->jip | (uint32_t)(uint16_t)inst->uip << 16;

    low |= put(DST_FILE, dst->file) | put(DST_TYPE, dst->type) | put(SRC0_FILE, src0->file) |
           put(SRC0_TYPE, src0->type) | put(SRC1_FILE, src1->file) |
           put(SRC1_TYPE, first_is_immediate ? src0->type : src1->type) | put(DST_PLACE, encode_place(dst, align16)) |
           put(DST_HSTRIDE, stride_code(dst_hstride)) | put(DST_INDIRECT, dst->indirect);

    return (struct isa_bits){ low, dword2 | put(FLAG, inst->flag) | (dword3 | put(EOT, inst->eot)) << 32 };
}

static void
decode_place(struct isa_operand *operand, uint32_t place, bool align16)
{
    if (align16) {
        operand->swizzle = get(place, LOW_CHANNELS);
        place &= ~put(LOW_CHANNELS, ~0u);
    }
    if (operand->indirect) {
        operand->offset = (int32_t)(get(place, ADDRESS_OFFSET) ^ 0x200) - 0x200;
        operand->nr = get(place, ADDRESS_NR);
    } else {
        operand->subnr = get(place, SUBNR);
        operand->nr = get(place, NR);
    }
}

static struct isa_operand
decode_source(unsigned file, unsigned type, uint32_t dword, bool align16)
{
    if (file == ISA_IMM)
        return (struct isa_operand){ file, type >= 4 && type <= 6 ? type + 8 : type, .imm = dword };

    unsigned vstride = get(dword, VSTRIDE);
    struct isa_operand src = {
        file,
        type,
        .vstride = vstride == VSTRIDE_PER_ROW_CODE ? ISA_VSTRIDE_PER_ROW : stride_value(vstride),
        .width = align16 ? 4 : (1 << get(dword, WIDTH)) & 31,
        .hstride = align16 ? 1 : stride_value(get(dword, HSTRIDE)),
        .negate = get(dword, NEGATE),
        .abs = get(dword, ABS),
        .indirect = get(dword, INDIRECT),
    };

    decode_place(&src, dword, align16);
    if (align16)
        src.swizzle |= get(dword, HIGH_CHANNELS) << 4;
    return src;
}

static void
decode_ternary(struct isa_bits bits, struct isa_inst *inst)
{
    inst->flag = get(bits.low, TERNARY_FLAG);
    inst->dst = isa_vec4(get(bits.low, TERNARY_DST_NR), ternary_types[get(bits.low, TERNARY_DST_TYPE)],
                         get(bits.low, TERNARY_WRITEMASK));
    inst->dst.subnr = get(bits.low, TERNARY_DST_SUBNR) * 4;

    for (unsigned i = 0; i < 3; i++) {
        uint64_t fields = bits.high >> TERNARY_SOURCE_BITS * i;
        unsigned type = ternary_types[get(bits.low, TERNARY_SRC_TYPE)];
        struct isa_operand *src = &inst->src[i];

        *src = get(fields, TERNARY_REPLICATE) ? isa_scalar(0, 0, type) : isa_vec4(0, type, 0);
        src->nr = get(fields, TERNARY_NR);
        src->subnr = get(fields, TERNARY_SUBNR) * 4;
        src->swizzle = get(fields, TERNARY_SWIZZLE);
        src->abs = get(bits.low >> 2 * i, TERNARY_ABS);
        src->negate = get(bits.low >> 2 * i, TERNARY_NEGATE);
    }
}

static void
decode_operands(struct isa_bits bits, struct isa_inst *inst)
{
    unsigned class = isa_opcodes[inst->opcode].class;
    uint32_t dword2 = bits.high, dword3 = bits.high >> 32;

    inst->flag = get(dword2, FLAG);
    inst->dst = (struct isa_operand){ get(bits.low, DST_FILE), get(bits.low, DST_TYPE),
                                      .hstride = stride_value(get(bits.low, DST_HSTRIDE)),
                                      .indirect = get(bits.low, DST_INDIRECT) };
    decode_place(&inst->dst, get(bits.low, DST_PLACE), inst->align16);

    if (class == ISA_CLASS_SEND) {
        inst->eot = get(dword3, EOT);
        dword3 &= ~put(EOT, 1);
    } else if (class == ISA_CLASS_BRANCH) {
        inst->jip = (int16_t)dword3;
        inst->uip = (int16_t)(dword3 >> 16);
    }

    unsigned file = get(bits.low, SRC0_FILE);
    inst->src[0] = decode_source(file, get(bits.low, SRC0_TYPE), file == ISA_IMM ? dword3 : dword2, inst->align16);
    if (file != ISA_IMM)
        inst->src[1] = decode_source(get(bits.low, SRC1_FILE), get(bits.low, SRC1_TYPE), dword3, inst->align16);
}

bool
isa_decode(struct isa_bits bits, struct isa_inst *inst)
{
    *inst = (struct isa_inst){
        .opcode = get(bits.low, OPCODE),
        .exec_size = (1 << get(bits.low, EXEC_SIZE)) & 63,
        .group = get(bits.low, QUARTER) * 8 + get(bits.low, NIBBLE) * 4,
        .condition = get(bits.low, CONDITION),
        .predicate = get(bits.low, PREDICATE),
        .thread_control = get(bits.low, THREAD_CONTROL),
        .predicate_inverse = get(bits.low, PREDICATE_INVERSE),
        .align16 = get(bits.low, ALIGN16),
        .no_mask = get(bits.low, NO_MASK),
        .saturate = get(bits.low, SATURATE),
        .acc_write = get(bits.low, ACC_WRITE),
        .no_dd_clear = get(bits.low, NO_DD_CLEAR),
        .no_dd_check = get(bits.low, NO_DD_CHECK),
        .breakpoint = get(bits.low, BREAKPOINT),
    };
    if (!isa_opcodes[inst->opcode].name)
        return false;
    if (inst->opcode == ISA_NOP)
        return true; /* the EU ignores the rest */

    if (isa_opcodes[inst->opcode].sources == 3)
        decode_ternary(bits, inst);
    else
        decode_operands(bits, inst);

    struct isa_bits again = isa_encode(inst);
    uint64_t ignored = inst->src[0].file == ISA_IMM ? put(SRC1_TYPE, ~0u) : 0; /* compaction leaves UD there */
    bool message_file = inst->dst.file == 2 || inst->src[0].file == 2 || inst->src[1].file == 2; /* gone in Gen7 */

    return !((again.low ^ bits.low) & ~ignored) && again.high == bits.high && !message_file &&
           inst->dst.file != ISA_IMM;
}

unsigned
isa_fetch(const void *code, size_t available, struct isa_bits *bits)
{
    uint64_t low;

    if (available < ISA_COMPACT_SIZE)
        return 0;
    memcpy(&low, code, sizeof low);
    if (low & ISA_COMPACT_BIT) {
        *bits = isa_uncompact(low);
        return ISA_COMPACT_SIZE;
    }
    if (available < ISA_FULL_SIZE)
        return 0;
    memcpy(bits, code, sizeof *bits);
    return ISA_FULL_SIZE;
}
