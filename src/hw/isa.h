/* The Gen7 instruction set [IVB 4.3 §5]: one decoded instruction, and the ways to and from its bytes.
 *
 * Fields hold plain values (8 lanes, stride 4), not their encodings. A zeroed instruction or operand has
 * every option off and names the null register. Message descriptors are in isa_message.h.
 */
#pragma once

#include "util/macros.h"

struct text;

#define ISA_GRF_COUNT 128
#define ISA_GRF_SIZE 32
#define ISA_FULL_SIZE 16
#define ISA_COMPACT_SIZE 8 /* also the unit of a jump */

/* X(name, encoding, mnemonic, sources, class) */
#define ISA_OPCODES(X)                  \
    X(MOV, 0x01, "mov", 1, ALU)         \
    X(SEL, 0x02, "sel", 2, ALU)         \
    X(NOT, 0x04, "not", 1, INTEGER)     \
    X(AND, 0x05, "and", 2, INTEGER)     \
    X(OR, 0x06, "or", 2, INTEGER)       \
    X(XOR, 0x07, "xor", 2, INTEGER)     \
    X(SHR, 0x08, "shr", 2, INTEGER)     \
    X(SHL, 0x09, "shl", 2, INTEGER)     \
    X(ASR, 0x0c, "asr", 2, INTEGER)     \
    X(CMP, 0x10, "cmp", 2, ALU)         \
    X(CMPN, 0x11, "cmpn", 2, ALU)       \
    X(F32TO16, 0x13, "f32to16", 1, ALU) \
    X(F16TO32, 0x14, "f16to32", 1, ALU) \
    X(BFREV, 0x17, "bfrev", 1, INTEGER) \
    X(BFE, 0x18, "bfe", 3, INTEGER)     \
    X(BFI1, 0x19, "bfi1", 2, INTEGER)   \
    X(BFI2, 0x1a, "bfi2", 3, INTEGER)   \
    X(JMPI, 0x20, "jmpi", 2, CONTROL)   \
    X(IF, 0x22, "if", 0, BRANCH)        \
    X(ELSE, 0x24, "else", 0, BRANCH)    \
    X(ENDIF, 0x25, "endif", 0, BRANCH)  \
    X(WHILE, 0x27, "while", 0, BRANCH)  \
    X(BREAK, 0x28, "break", 0, BRANCH)  \
    X(CONT, 0x29, "cont", 0, BRANCH)    \
    X(HALT, 0x2a, "halt", 0, BRANCH)    \
    X(WAIT, 0x30, "wait", 1, CONTROL)   \
    X(SEND, 0x31, "send", 2, SEND)      \
    X(SENDC, 0x32, "sendc", 2, SEND)    \
    X(MATH, 0x38, "math", 2, ALU)       \
    X(ADD, 0x40, "add", 2, ALU)         \
    X(MUL, 0x41, "mul", 2, ALU)         \
    X(AVG, 0x42, "avg", 2, INTEGER)     \
    X(FRC, 0x43, "frc", 1, FLOAT)       \
    X(RNDU, 0x44, "rndu", 1, FLOAT)     \
    X(RNDD, 0x45, "rndd", 1, FLOAT)     \
    X(RNDE, 0x46, "rnde", 1, FLOAT)     \
    X(RNDZ, 0x47, "rndz", 1, FLOAT)     \
    X(MAC, 0x48, "mac", 2, ALU)         \
    X(MACH, 0x49, "mach", 2, INTEGER)   \
    X(LZD, 0x4a, "lzd", 1, INTEGER)     \
    X(FBH, 0x4b, "fbh", 1, INTEGER)     \
    X(FBL, 0x4c, "fbl", 1, INTEGER)     \
    X(CBIT, 0x4d, "cbit", 1, INTEGER)   \
    X(ADDC, 0x4e, "addc", 2, INTEGER)   \
    X(SUBB, 0x4f, "subb", 2, INTEGER)   \
    X(DP4, 0x54, "dp4", 2, FLOAT)       \
    X(DPH, 0x55, "dph", 2, FLOAT)       \
    X(DP3, 0x56, "dp3", 2, FLOAT)       \
    X(DP2, 0x57, "dp2", 2, FLOAT)       \
    X(LINE, 0x59, "line", 2, FLOAT)     \
    X(PLN, 0x5a, "pln", 2, FLOAT)       \
    X(MAD, 0x5b, "mad", 3, FLOAT)       \
    X(LRP, 0x5c, "lrp", 3, FLOAT)       \
    X(NOP, 0x7e, "nop", 0, CONTROL)

enum isa_opcode {
#define X(name, encoding, mnemonic, sources, class) ISA_##name = encoding,
    ISA_OPCODES(X)
#undef X
};

enum isa_class {
    ISA_CLASS_ALU,     /* float or integer sources */
    ISA_CLASS_INTEGER, /* integer sources only */
    ISA_CLASS_FLOAT,   /* float sources only */
    ISA_CLASS_BRANCH,  /* has a JIP and a UIP */
    ISA_CLASS_SEND,
    ISA_CLASS_CONTROL,
};

struct isa_opcode_info {
    const char *name; /* NULL for an encoding that is no instruction */
    uint8_t sources;
    uint8_t class;
};

extern const struct isa_opcode_info isa_opcodes[128];

enum isa_file { ISA_ARF = 0, ISA_GRF = 1, ISA_IMM = 3 };

/* Register numbers in the architecture file. Add 1 for acc1 and f1. */
enum isa_arf {
    ISA_ARF_NULL = 0x00,
    ISA_ARF_ADDRESS = 0x10,
    ISA_ARF_ACC = 0x20,
    ISA_ARF_FLAG = 0x30,
    ISA_ARF_STATE = 0x70,
    ISA_ARF_CONTROL = 0x80,
    ISA_ARF_NOTIFY = 0x90,
    ISA_ARF_IP = 0xa0,
    ISA_ARF_TDR = 0xb0,
    ISA_ARF_TIMESTAMP = 0xc0,
};

/* The low three bits are the encoding. UV, VF and V are packed immediates. */
enum isa_type { ISA_UD, ISA_D, ISA_UW, ISA_W, ISA_UB, ISA_B, ISA_DF, ISA_F, ISA_UV = 12, ISA_VF, ISA_V };

enum isa_condition {
    ISA_COND_NONE,
    ISA_COND_Z,
    ISA_COND_NZ,
    ISA_COND_G,
    ISA_COND_GE,
    ISA_COND_L,
    ISA_COND_LE,
    ISA_COND_O = 8,
    ISA_COND_U,
};

enum isa_predicate {
    ISA_PRED_NONE,
    ISA_PRED_NORMAL,
    /* Align1 */
    ISA_PRED_ANYV = 2,
    ISA_PRED_ALLV,
    ISA_PRED_ANY2H,
    ISA_PRED_ALL2H,
    ISA_PRED_ANY4H, /* ANY4H and ALL4H serve Align16 too */
    ISA_PRED_ALL4H,
    ISA_PRED_ANY8H,
    ISA_PRED_ALL8H,
    ISA_PRED_ANY16H,
    ISA_PRED_ALL16H,
    ISA_PRED_ANY32H,
    ISA_PRED_ALL32H,
    /* Align16 */
    ISA_PRED_X = 2,
    ISA_PRED_Y,
    ISA_PRED_Z,
    ISA_PRED_W,
};

enum isa_math {
    ISA_MATH_INV = 1,
    ISA_MATH_LOG,
    ISA_MATH_EXP,
    ISA_MATH_SQRT,
    ISA_MATH_RSQ,
    ISA_MATH_SIN,
    ISA_MATH_COS,
    ISA_MATH_FDIV = 9,
    ISA_MATH_POW,
    ISA_MATH_INTDIVMOD,
    ISA_MATH_INTDIV,
    ISA_MATH_INTMOD,
};

enum isa_thread_control { ISA_THREAD_NORMAL, ISA_THREAD_ATOMIC, ISA_THREAD_SWITCH };

#define ISA_SWIZZLE(x, y, z, w) ((x) | (y) << 2 | (z) << 4 | (w) << 6)
#define ISA_SWIZZLE_XYZW ISA_SWIZZLE(0, 1, 2, 3)
#define ISA_VSTRIDE_PER_ROW 0xff /* an indirect source with an address for each row (Vx1, VxH) */

struct isa_operand {
    uint8_t file;  /* enum isa_file */
    uint8_t type;  /* enum isa_type */
    uint8_t nr;    /* register; if `indirect`, the word of a0 */
    uint8_t subnr; /* in bytes: 0 or 16 in Align16, any dword in a three-source instruction */
    /* The region, in elements. A destination has only `hstride`; an Align16 source only `vstride` (0 or 4).
     * In a three-source instruction a `vstride` of 0 replicates the dword at `subnr`. */
    uint8_t vstride, width, hstride;
    union { /* Align16 only */
        uint8_t swizzle;
        uint8_t writemask;
    };
    bool negate, abs, indirect;
    union {
        uint32_t imm;   /* a word immediate stands in both halves */
        int32_t offset; /* bytes added to an indirect address */
    };
};

struct isa_inst {
    uint8_t opcode;    /* enum isa_opcode */
    uint8_t exec_size; /* 1 to 32 lanes */
    uint8_t group;     /* the first lane of the execution mask and flag that it uses: 0, 4, 8... 28 */
    union {
        uint8_t condition; /* enum isa_condition */
        uint8_t math;      /* enum isa_math */
        uint8_t sfid;      /* enum isa_sfid */
    };
    uint8_t predicate;      /* enum isa_predicate */
    uint8_t flag;           /* 0 to 3: f0.0, f0.1, f1.0, f1.1 */
    uint8_t thread_control; /* enum isa_thread_control */
    bool predicate_inverse, align16, no_mask, saturate, acc_write, no_dd_clear, no_dd_check, eot, breakpoint;
    int16_t jip, uip; /* in 8-byte units from the branch itself; a branch's operands may be left zeroed */
    struct isa_operand dst;
    struct isa_operand src[3]; /* a send's descriptor is src[1]: a UD immediate, or a0.0 */
};

/* A full-size instruction, as it lies in memory. */
struct isa_bits {
    uint64_t low, high;
};

struct isa_bits isa_encode(const struct isa_inst *inst);
/* False if the bits are not exactly the encoding of an instruction; `inst` is then a best effort. */
bool isa_decode(struct isa_bits bits, struct isa_inst *inst);

/* False if there is no compact form (E20). An immediate may be retyped to an equal one that has a table entry.
 * A branch's distances count as its immediate: set them first. */
bool isa_compact(struct isa_bits bits, uint64_t *compact);
struct isa_bits isa_uncompact(uint64_t compact);

#define ISA_COMPACT_BIT BIT(29)
#define ISA_COMPACT_NOP ((uint64_t)ISA_NOP | ISA_COMPACT_BIT)

/* Reads the instruction of either size at `code`. Returns its size, or 0 if `available` bytes do not hold it. */
unsigned isa_fetch(const void *code, size_t available, struct isa_bits *bits);

/* A run of GRFs. It is empty for an operand in another file, or an indirect one. */
struct isa_span {
    unsigned first, count;
};

struct isa_span isa_written(const struct isa_inst *inst);
struct isa_span isa_read(const struct isa_inst *inst, unsigned source);
/* The bytes from a source's start to a lane's element. */
unsigned isa_lane_offset(const struct isa_inst *inst, const struct isa_operand *src, unsigned lane);
bool isa_uses_doubles(const struct isa_inst *inst);

/* Appends one instruction, with no newline. */
void isa_print(struct text *text, const struct isa_inst *inst);
/* Appends the instruction's form, which leaves out register numbers and values. */
void isa_print_form(struct text *text, const struct isa_inst *inst);

/* The words of both notations; "?" for what has none. */
const char *isa_type_name(unsigned type);
const char *isa_arf_name(unsigned nr);
const char *isa_math_name(unsigned function);
const char *isa_unit_name(unsigned sfid);
const char *isa_predicate_name(const struct isa_inst *inst);

/* Appends a kernel, a line for each instruction with its offset, and its bytes if `hex`. */
void isa_disassemble(struct text *text, const void *code, size_t size, bool hex);

/* `rule` is an id such as "E5", or "region", "type", "jump", "message" or "encoding". */
typedef void isa_report_fn(void *context, uint32_t offset, const char *rule, const char *message);
/* Checks an encoded kernel against the EU's rules. Returns the number of faults, each of which is reported. */
unsigned isa_check(const void *code, size_t size, isa_report_fn *report, void *context);

static inline unsigned
isa_type_size(unsigned type)
{
    static const uint8_t sizes[16] = { 4, 4, 2, 2, 1, 1, 8, 4, [ISA_UV] = 2, [ISA_VF] = 4, [ISA_V] = 2 };
    return sizes[type];
}

static inline bool
isa_type_is_float(unsigned type)
{
    return type == ISA_F || type == ISA_VF || type == ISA_DF;
}

static inline bool
isa_type_is_signed(unsigned type)
{
    return type == ISA_D || type == ISA_W || type == ISA_B || type == ISA_V;
}

static inline bool
isa_is_null(const struct isa_operand *operand)
{
    return operand->file == ISA_ARF && !operand->indirect && operand->nr == ISA_ARF_NULL;
}

static inline unsigned
isa_source_count(const struct isa_inst *inst)
{
    return inst->opcode == ISA_MATH && inst->math < ISA_MATH_FDIV ? 1 : isa_opcodes[inst->opcode].sources;
}

/* A packed Align1 region, <8;8,1>; also fit for a destination. */
static inline struct isa_operand
isa_grf(unsigned nr, unsigned type)
{
    return (struct isa_operand){ ISA_GRF, type, nr, 0, 8, 8, 1 };
}

static inline struct isa_operand
isa_scalar(unsigned nr, unsigned byte, unsigned type)
{
    return (struct isa_operand){ ISA_GRF, type, nr, byte, 0, 1, 0 };
}

/* An Align16 source with a swizzle, or destination with a write mask. */
static inline struct isa_operand
isa_vec4(unsigned nr, unsigned type, unsigned swizzle_or_mask)
{
    return (struct isa_operand){ ISA_GRF, type, nr, 0, 4, 4, 1, { swizzle_or_mask } };
}

/* A destination in either access mode. */
static inline struct isa_operand
isa_null(unsigned type)
{
    return (struct isa_operand){ ISA_ARF, type, ISA_ARF_NULL, 0, 8, 8, 1, { 0xf } };
}

static inline struct isa_operand
isa_imm(unsigned type, uint32_t bits)
{
    bool word = type == ISA_W || type == ISA_UW;
    return (struct isa_operand){ ISA_IMM, type, .imm = word ? (bits & 0xffff) * 0x10001 : bits };
}

/* The value of one byte of a VF immediate. */
static inline float
isa_vf_value(uint8_t vf)
{
    uint32_t sign = (uint32_t)(vf & 0x80) << 24;
    return bits_float(vf & 0x7f ? sign | ((vf & 0x7fu) + (124 << 4)) << 19 : sign);
}

/* The VF byte that equals `value`, or -1. */
static inline int
isa_vf_encode(float value)
{
    uint32_t bits = float_bits(value);
    uint8_t vf = (bits >> 24 & 0x80) | (bits << 1 ? ((bits >> 19) - (124 << 4)) & 0x7f : 0);
    return float_bits(isa_vf_value(vf)) == bits ? vf : -1;
}
