/* A decoded kernel. Most instructions are planned as work on host vectors; the rest run lane by lane. */
#pragma once

#include "hw/isa.h"
#include "model/gpu/eu/eu.h"
#include "model/gpu/lanes.h"

/* A thread's registers are one array of bytes, so that every operand is an offset. The gaps let a 16-byte access
 * start at any register byte. */
enum {
    EU_GRF_BYTES = ISA_GRF_COUNT * ISA_GRF_SIZE,
    EU_ACC = EU_GRF_BYTES + 64, /* the float accumulators */
    EU_FLAGS = EU_ACC + 96,
    EU_ADDRESS = EU_FLAGS + 32,
    EU_TIMESTAMP = EU_ADDRESS + 64,
    EU_SINK = EU_TIMESTAMP + 32, /* stands for null */
    EU_REGISTER_BYTES = EU_SINK + 96,
};

/* X(kind, sources, whether they are integers) */
#define EU_VECTOR_KINDS(X) \
    X(MOV, 1, false)       \
    X(SEL, 2, false)       \
    X(MIN, 2, false)       \
    X(MAX, 2, false)       \
    X(CMP, 2, false)       \
    X(ADD, 2, false)       \
    X(MUL, 2, false)       \
    X(MAD, 3, false)       \
    X(LRP, 3, false)       \
    X(PLN, 3, false)       \
    X(DP2, 2, false)       \
    X(DP3, 2, false)       \
    X(DP4, 2, false)       \
    X(DPH, 2, false)       \
    X(FRC, 1, false)       \
    X(RNDD, 1, false)      \
    X(RNDU, 1, false)      \
    X(RNDE, 1, false)      \
    X(RNDZ, 1, false)      \
    X(MATH, 2, false)      \
    X(IMOV, 1, true)       \
    X(ISEL, 2, true)       \
    X(IMINMAX, 2, true)    \
    X(ICMP, 2, true)       \
    X(IADD, 2, true)       \
    X(IMUL, 2, true)       \
    X(NOT, 1, true)        \
    X(AND, 2, true)        \
    X(OR, 2, true)         \
    X(XOR, 2, true)        \
    X(SHL, 2, true)        \
    X(SHR, 2, true)        \
    X(ASR, 2, true)

enum eu_kind {
    EU_BY_LANE,
    EU_DOUBLES,
    EU_COPY, /* a move of dwords between regions that no shuffle covers */
    EU_WIDE, /* planned operands, but integer arithmetic lane by lane */
#define X(kind, sources, integer) EU_##kind,
    EU_VECTOR_KINDS(X)
#undef X
        EU_BRANCH,
    EU_SEND,
    EU_WAIT,
    EU_READS_CLOCK,
    EU_NOTHING,
    EU_ILLEGAL,
};

enum eu_conversion {
    EU_KEEP,
    EU_INT_TO_FLOAT,
    EU_NEGATED_INT_TO_FLOAT,
    EU_UINT_TO_FLOAT,
    EU_FLOAT_TO_INT,
    EU_FLOAT_TO_UINT
};

/* Four lanes are (shuffle(16 bytes at `at`) & keep) ^ flip. That covers regions, swizzles, narrow types, float
 * modifiers and immediates. */
struct eu_source {
    int4 shuffle, keep, flip;
    int4 odd_flip; /* what a packed integer immediate adds in its upper four lanes */
    uint16_t at[4];
    uint8_t sign_shift; /* a narrow signed integer is shuffled to the top, then shifted down */
    bool abs, negate;   /* of an integer */
    bool adjust;        /* any of the above, from odd_flip on */
};

enum { EU_DESTINATION = 3 };

struct eu_op {
    uint8_t kind;  /* enum eu_kind */
    uint8_t quads; /* 2 or 4 */
    uint8_t group; /* copies of the instruction's fields, kept near */
    uint8_t condition;
    uint8_t conversion; /* enum eu_conversion */
    bool predicated, saturate;
    bool sets_flag;
    bool finish;      /* it converts, saturates or sets a flag */
    bool is_unsigned; /* how the sources compare */
    bool doubles;
    bool writes_dwords;
    bool partial; /* its enables leave out part of each quad */
    bool float_result, unsigned_result;

    uint32_t forced;  /* all ones under NoMask */
    uint32_t enables; /* the execution size, less the write mask */
    uint32_t plain;   /* the enables with which it only fetches, computes and stores dwords; all ones if never */
    uint16_t dst_at[4];
    uint32_t cycles_before; /* of all the ops above it */
    uint32_t jip, uip;      /* indices of ops */
    int4 dst_shuffle;
    int4 dst_lanes; /* the enables of any quad */
    union {
        struct eu_source src[3];
        /* Of EU_DOUBLES and EU_COPY: where each lane of each source, then of the destination, is. */
        uint16_t lane_at[4][16];
    };
    struct isa_inst inst;
    uint32_t offset;
};

struct eu_kernel {
    uint64_t id;         /* never reused */
    uint64_t written[2]; /* the GRFs that it may write */
    uint32_t count;
    struct eu_op ops[]; /* and an illegal one after the last */
};

/* Gives the instruction's form to the `on_form` option, which must be set. */
void eu_record_form(const struct gpu *gpu, const struct isa_inst *inst);

/* Fills in how op->inst runs. */
void eu_plan(struct eu_op *op);

bool eu_models_doubles(const struct isa_inst *inst);

/* Fills in `cycles_before`. */
void eu_estimate_cycles(struct eu_kernel *kernel, bool gt2);

/* Where a direct operand starts in a thread's registers. */
unsigned eu_operand_base(const struct isa_operand *operand);

static inline bool
eu_is_integer_acc(const struct isa_operand *operand)
{
    return operand->file == ISA_ARF && (operand->nr & 0xf0) == ISA_ARF_ACC && operand->type != ISA_F;
}

/* A lane of an immediate, widened to 32 bits. */
static inline uint32_t
eu_immediate_lane(const struct isa_operand *src, unsigned lane)
{
    switch (src->type) {
    case ISA_VF: return float_bits(isa_vf_value(src->imm >> lane % 4 * 8));
    case ISA_V: return (int32_t)(src->imm << (28 - lane % 8 * 4)) >> 28;
    case ISA_UV: return src->imm >> lane % 8 * 4 & 0xf;
    case ISA_W: return (int16_t)src->imm;
    case ISA_UW: return (uint16_t)src->imm;
    default: return src->imm;
    }
}
