/* The machine IR: Gen7 instructions on virtual registers, in one array, for every stage and width.
 *
 * The unit of storage is a *unit*: 32 bits for each lane. It is one register in vec4 and SIMD8 code and two in
 * SIMD16, so one program serves both widths. A *narrow* unit, such as a message header, is one register in both.
 * Units that must be neighbours, such as a message's payload, form a *group*.
 *
 * Selection leaves SSA: each channel of a unit is written once, and phis and payloads are filled by copies.
 * Coalescing removes the copies that it can; from then on, only the hull of a unit's life matters.
 */
#pragma once

#include "compiler/gen7/kernel.h"
#include "hw/isa.h"
#include "hw/isa_message.h"
#include "util/array.h"

enum mir_file {
    MIR_NULL,
    MIR_UNIT,
    MIR_PAYLOAD,     /* what the thread starts with: the index is an area, times 256, plus a register */
    MIR_IMMEDIATE,   /* the index is its bits */
    MIR_PULLED_SLOT, /* an immediate that counts slots from the end of the pushed constants */
    MIR_FLAG,
    MIR_TIMESTAMP,
};

/* The parts of a thread's payload, in the order in which they arrive. */
enum mir_area {
    MIR_AREA_THREAD,
    MIR_AREA_BARYCENTRIC, /* plus an enum gen7_barycentric */
    MIR_AREA_DEPTH = MIR_AREA_BARYCENTRIC + GEN7_BARYCENTRICS,
    MIR_AREA_W,
    MIR_AREA_COVERAGE,
    MIR_AREA_PUSH,
    MIR_AREA_INPUTS,
    MIR_AREAS,
};

enum mir_region {
    MIR_LANES,
    MIR_SCALAR,       /* one element for all lanes */
    MIR_HALF,         /* one vec4 for both vertices */
    MIR_WORDS,        /* the low or high word of each lane */
    MIR_PACKED_WORDS, /* a word for each lane, in one register */
    MIR_SUBSPANS,     /* every other word, four times each */
    MIR_CORNERS,      /* every word, twice each */
    MIR_SWIZZLED,     /* in scalar code: the lanes of each subspan, as Align16 picks them */
    MIR_EACH_HALF,    /* one channel of each vertex, for an instruction of two lanes */
    MIR_EVEN_LANES,   /* each twice, to be converted to a double */
    MIR_PAIR,         /* two neighbours, for an instruction of two lanes */
};

struct mir_operand {
    uint32_t index;
    uint8_t file;    /* enum mir_file */
    uint8_t type;    /* enum isa_type */
    uint8_t region;  /* enum mir_region */
    uint8_t swizzle; /* lanes that are not written repeat one that is, so it names exactly the channels read */
    uint8_t byte;
    uint8_t count; /* of units, or of an area's registers */
    bool negate, abs;
};

/* Operations beside enum isa_opcode, in numbers that it leaves free. */
enum mir_op {
    MIR_DELETED = 0,
    MIR_DO = 0x70,     /* the head of a loop */
    MIR_HALT_TARGET,   /* where halted lanes resume */
    MIR_GAP,           /* between two segments of a long branch, where all lanes pass */
    MIR_UNDEFINED,     /* starts a life without a value */
    MIR_MULTIPLY,      /* 32 by 32 bits in vec4 code, through the accumulator */
    MIR_MULTIPLY_HIGH, /* the other half of that product. In scalar code it ignores the mask (E6) */
    MIR_FIRST_ACTIVE,  /* copies the first active lane to a scalar; overwrites its flag */
    MIR_GATHER,        /* the dword at a byte offset in a run of payload registers, whose length is a power of two */
    MIR_INTERLEAVE,    /* makes doubles of the low words and the high words */
    MIR_DEINTERLEAVE,  /* takes one word of each double */
};

enum mir_op_property {
    MIR_IS_CONTROL = 1 << 0,
    MIR_IS_PSEUDO = 1 << 1, /* not exactly one instruction of the chip */
    MIR_IS_DOT = 1 << 2,
    MIR_IS_LOGIC = 1 << 3, /* and, or, xor */
    MIR_HAS_THREE_SOURCES = 1 << 4,
};

extern const uint8_t mir_op_properties[128];

static inline bool
mir_op_has(unsigned op, unsigned properties)
{
    return mir_op_properties[op] & properties;
}

enum { MIR_FLAGS = 4 };
enum { MIR_MOST_URB_ENTRY = 512 };      /* in units of 64 bytes */
enum { MIR_MOST_INPUT_REGISTERS = 96 }; /* more would leave no room for a message and its response */
enum { MIR_ALL_LANES = 0xff };          /* as many as the dispatch has, but without its mask */

struct mir_instr {
    uint8_t op;        /* enum isa_opcode or enum mir_op */
    uint8_t function;  /* enum isa_math or enum isa_sfid */
    uint8_t condition; /* enum isa_condition */
    uint8_t predicate; /* enum isa_predicate */
    uint8_t flag;
    uint8_t lanes; /* 0 for the dispatch width; otherwise the instruction ignores the execution mask */
    uint8_t mask;  /* the channels written in vec4 code; 1 in fragment code */
    bool inverse : 1, saturate : 1, align16 : 1;
    bool partial : 1; /* keeps some of what the destination held */
    bool once : 1;    /* SIMD32 does not repeat it for the upper lanes */
    bool header : 1, eot : 1, no_dd_clear : 1, no_dd_check : 1;
    uint8_t reads, writes; /* enum ir_space: what a message touches. A barrier or a fence writes them all */
    uint32_t line;
    uint32_t descriptor[GEN7_SIMD16 + 1]; /* without the lengths */
    /* A send has its payload, and then perhaps a scalar to add to its descriptor. */
    struct mir_operand dst, src[3];
};

/* Where a group's lanes lie in SIMD16. */
enum mir_layout {
    MIR_ANY_LAYOUT, /* one unit that only arithmetic touches */
    MIR_PAIRED,     /* each unit in two neighbouring registers */
    MIR_HALVED,     /* lanes 0 to 7 of every unit, then lanes 8 to 15: for a message that has no SIMD16 form */
    MIR_UNMASKED,   /* written without the mask, so never merged or copied. Doubles in scalar code are two dwords to a
                       lane */
};

struct mir_unit {
    uint32_t first;       /* of its group */
    uint8_t count;        /* of its group */
    bool narrow : 1;      /* in a group, these come first */
    bool variable : 1;    /* written more than once: a phi */
    bool unspillable : 1; /* made by the spiller */
    uint8_t layout;       /* enum mir_layout */
};

struct mir_program {
    struct arena *arena;
    bool vec4, has_halves;
    /* SIMD32 is SIMD16 code with each instruction repeated on a second bank of registers; see mir_bank_size. */
    bool simd32;
    bool has_upper_pixels;     /* in SIMD32: the payload has g1 and its wide areas again, for lanes 16 to 31 */
    enum gen7_width narrowest; /* that the stage can use */
    uint32_t extra_scratch;    /* bytes for each compute thread beyond those that the chip sets aside */
    bool simd8_only;           /* a message has no layout in SIMD16 */
    bool short_of_registers;   /* so it pushes few constants */
    ARRAY(struct mir_instr) instrs;
    ARRAY(struct mir_unit) units;
    uint8_t area_sizes[MIR_AREAS]; /* in registers, at SIMD8 */
    uint32_t scratch_bytes, spills, fills;
    uint32_t segment_length; /* in words of 8 bytes: longer ifs and loops are cut up; 0 if none need be */
};

/* The gaps between instructions in which a register is taken: gap n follows instruction n. Empty if unused. */
struct mir_interval {
    uint32_t start, end;
};

struct mir_intervals {
    enum gen7_width width;
    struct mir_interval *units;
    uint32_t payload_ends[ISA_GRF_COUNT];
    uint32_t *pressure; /* registers taken in each gap */
    uint32_t peak;
};

/* For each gap, how many before it have a pressure above the budget. */
const uint32_t *mir_count_crowded(const struct mir_program *program, const struct mir_intervals *intervals,
                                  unsigned budget);

enum mir_order {
    MIR_ORDER_LATENCY,   /* within a budget of registers */
    MIR_ORDER_EAGER,     /* as it was, but whatever ends as many lives as it begins goes as early as it can */
    MIR_ORDER_BY_RESULT, /* likewise, and one result is finished before the next is begun */
};

/* The passes, in order. */
void mir_remove_dead(struct mir_program *program);
void mir_coalesce(struct mir_program *program);
void mir_simplify_branches(struct mir_program *program);
uint32_t mir_reserve_for_long_branches(struct mir_program *program); /* gives the first of its units */
/* Gives each unit's first register at each width; NULL for a width that is left out. */
void mir_fit(struct mir_program *program, enum gen7_width widest, uint32_t passes, bool force_spills,
             const uint8_t *registers[GEN7_WIDTHS]);
/* Changes a fragment program that is not fitted yet, and gives its registers; NULL if it is better left alone. */
const uint8_t *mir_widen_to_simd32(struct mir_program *program, uint32_t simd16_cycles);
void mir_cut_long_branches(struct mir_program *program, uint32_t reserved);
void mir_overlap_partial_writes(struct mir_program *program);

/* What fitting uses. None writes to the instructions that it is given. */
struct mir_intervals mir_find_intervals(const struct mir_program *program, enum gen7_width width);
void mir_schedule(struct mir_program *program, const struct mir_intervals *intervals, enum mir_order order,
                  unsigned budget);
struct mir_program mir_split_groups(const struct mir_program *program, const struct mir_intervals *intervals);
struct mir_program mir_share_registers(const struct mir_program *program, const struct mir_intervals *intervals,
                                       unsigned budget);
void mir_recompute(struct mir_program *program, const struct mir_intervals *intervals, unsigned budget);
void mir_spill(struct mir_program *program, const struct mir_intervals *intervals, int budget);
uint8_t *mir_allocate(const struct mir_program *program, const struct mir_intervals *intervals);

struct mir_code {
    ARRAY(uint64_t) words;
    ARRAY(uint32_t) lines; /* for each word, if `keeps_lines` */
    bool keeps_lines;
};

/* Appends to the code. False if a jump is out of the chip's reach. */
bool mir_emit(const struct mir_program *program, const uint8_t *registers, enum gen7_width width, struct mir_code *code,
              struct gen7_entry *entry);

unsigned mir_issue_cycles(const struct mir_instr *instr, enum gen7_width width);
unsigned mir_latency(const struct mir_instr *instr);
/* True if the second of two writes to a unit need not wait for the first. */
bool mir_can_overlap(const struct mir_instr *first, const struct mir_instr *second);
uint32_t mir_estimate_cycles(const struct mir_program *program, enum gen7_width width);

/* Drops the instructions that are marked MIR_DELETED. */
void mir_sweep(struct mir_program *program);

/* A group of `narrow` narrow units and then `wide` others, as an operand that names them all. */
struct mir_operand mir_new_group(struct mir_program *program, unsigned narrow, unsigned wide);

void mir_set_layout(struct mir_program *program, struct mir_operand group, enum mir_layout layout);

/* Appends a mask-free copy of g0 to a header, and sets its third dword. */
void mir_make_header(struct mir_program *program, struct mir_operand header, struct mir_operand third, uint32_t line);

static inline struct mir_operand
mir_operand(enum mir_file file, uint32_t index, enum isa_type type)
{
    return (struct mir_operand){ index, file, type, MIR_LANES, ISA_SWIZZLE_XYZW, .count = 1 };
}

#define MIR_NONE mir_operand(MIR_NULL, 0, ISA_UD)

static inline struct mir_operand
mir_immediate(enum isa_type type, uint32_t bits)
{
    return mir_operand(MIR_IMMEDIATE, bits, type);
}

static inline struct mir_operand
mir_payload(enum mir_area area, unsigned reg)
{
    return mir_operand(MIR_PAYLOAD, area << 8 | reg, ISA_UD);
}

static inline bool
mir_is_in_area(const struct mir_operand *operand, enum mir_area area)
{
    return operand->file == MIR_PAYLOAD && operand->index >> 8 == area;
}

/* One register or unit of an operand that names several. */
static inline struct mir_operand
mir_part(struct mir_operand operand, unsigned n)
{
    operand.index += n;
    operand.count = 1;
    return operand;
}

static inline struct mir_operand
mir_typed(struct mir_operand operand, enum isa_type type)
{
    operand.type = type;
    return operand;
}

static inline struct mir_operand
mir_view(struct mir_operand operand, enum mir_region region, enum isa_type type, unsigned byte)
{
    operand.region = region;
    operand.type = type;
    operand.byte = byte;
    return operand;
}

static inline struct mir_operand
mir_dword(struct mir_operand operand, unsigned n)
{
    return mir_view(operand, MIR_SCALAR, ISA_UD, 4 * n);
}

/* The scalar that a vec4 operand has for each vertex, side by side. */
static inline struct mir_operand
mir_each_half(struct mir_operand scalar)
{
    return mir_view(scalar, scalar.region == MIR_HALF ? MIR_SCALAR : MIR_EACH_HALF, scalar.type,
                    scalar.byte + 4 * (scalar.swizzle & 3));
}

/* A flag's sixteen bits as an operand. Its instruction names the flag too. */
static inline struct mir_operand
mir_flag(unsigned flag)
{
    return mir_view(mir_operand(MIR_FLAG, flag, ISA_UW), MIR_SCALAR, ISA_UW, 0);
}

static inline struct mir_operand
mir_swizzled(struct mir_operand operand, unsigned swizzle)
{
    operand.swizzle = swizzle;
    return operand;
}

static inline unsigned
mir_channel(unsigned swizzle, unsigned lane)
{
    return swizzle >> 2 * lane & 3;
}

static inline bool
mir_is_splat(unsigned swizzle)
{
    return swizzle == (swizzle & 3) * 0x55;
}

/* Makes the lanes outside `mask` repeat its first one. */
static inline unsigned
mir_trim_swizzle(unsigned swizzle, unsigned mask)
{
    unsigned kept = (mask & 1) * 3 | (mask & 2) * 6 | (mask & 4) * 12 | (mask & 8) * 24;
    return (swizzle & kept) | (mir_channel(swizzle, __builtin_ctz(mask)) * 0x55 & ~kept);
}

/* The pointer is good until the next instruction is added. */
static inline struct mir_instr *
mir_append(struct mir_program *program, unsigned op, struct mir_operand dst, struct mir_operand a, struct mir_operand b)
{
    struct mir_instr *instr = array_add(program->arena, &program->instrs);

    *instr = (struct mir_instr){ .op = op, .mask = program->vec4 ? 0xf : 1, .dst = dst, .src = { a, b } };
    return instr;
}

static inline unsigned
mir_channels_read(const struct mir_program *program, const struct mir_operand *source)
{
    return program->vec4 ? ir_components_read(source->swizzle) : 1;
}

static inline bool
mir_is_send(const struct mir_instr *instr)
{
    return instr->op == ISA_SEND || instr->op == ISA_SENDC;
}

/* States that a message reads or writes some spaces. */
static inline void
mir_access(struct mir_instr *send, unsigned spaces, bool writes)
{
    *(writes ? &send->writes : &send->reads) |= spaces;
}

static inline bool
mir_is_halved(const struct mir_program *program, const struct mir_operand *operand)
{
    return operand->file == MIR_UNIT && program->units.items[operand->index].layout == MIR_HALVED;
}

/* True for an instruction of scalar code that runs four lanes at a time. */
static inline bool
mir_runs_by_quads(const struct mir_program *program, const struct mir_instr *instr)
{
    return instr->op == MIR_INTERLEAVE ||
           (!program->vec4 && (instr->dst.type == ISA_DF || instr->src[0].type == ISA_DF));
}

/* True if the layout of an operand makes SIMD16 run the instruction as two. */
static inline bool
mir_touches_halves(const struct mir_program *program, const struct mir_instr *instr)
{
    return program->has_halves && !instr->lanes &&
           (mir_is_halved(program, &instr->dst) || mir_is_halved(program, &instr->src[0]) ||
            mir_is_halved(program, &instr->src[1]) || mir_is_halved(program, &instr->src[2]));
}

static inline bool
mir_is_control(const struct mir_instr *instr)
{
    return mir_op_has(instr->op, MIR_IS_CONTROL);
}

static inline bool
mir_is_dot(const struct mir_instr *instr)
{
    return mir_op_has(instr->op, MIR_IS_DOT);
}

static inline bool
mir_has_three_sources(unsigned op)
{
    return mir_op_has(op, MIR_HAS_THREE_SOURCES);
}

static inline bool
mir_is_partial(const struct mir_instr *instr)
{
    return instr->partial || (instr->predicate && instr->op != ISA_SEL);
}

static inline bool
mir_writes_flag(const struct mir_instr *instr)
{
    return (instr->condition && instr->op != ISA_SEL) || instr->dst.file == MIR_FLAG || instr->op == MIR_FIRST_ACTIVE;
}

static inline bool
mir_reads_flag(const struct mir_instr *instr)
{
    return instr->predicate || instr->src[0].file == MIR_FLAG;
}

static inline unsigned
mir_unit_size(const struct mir_program *program, uint32_t unit, enum gen7_width width)
{
    const struct mir_unit *u = &program->units.items[unit];
    return width == GEN7_SIMD16 && (!u->narrow || u->layout == MIR_HALVED) ? 2 : 1;
}

static inline bool
mir_area_is_wide(enum mir_area area)
{
    return area >= MIR_AREA_BARYCENTRIC && area <= MIR_AREA_COVERAGE;
}

/* The registers from the lower pixels' part of a wide area to the upper pixels'. */
static inline unsigned
mir_upper_pixels_offset(const struct mir_program *program)
{
    unsigned registers = 0;

    for (unsigned area = MIR_AREA_BARYCENTRIC; program->has_upper_pixels && mir_area_is_wide(area); area++)
        registers += 2 * program->area_sizes[area];
    return registers;
}

/* The first register of each area. */
void mir_lay_out_payload(const struct mir_program *program, enum gen7_width width, uint8_t starts[MIR_AREAS]);

/* In SIMD32. */
static inline unsigned
mir_payload_size(const struct mir_program *program)
{
    uint8_t starts[MIR_AREAS];

    mir_lay_out_payload(program, GEN7_SIMD16, starts);
    return starts[MIR_AREA_INPUTS] + program->area_sizes[MIR_AREA_INPUTS];
}

/* In SIMD32, units are given the top so many registers, and the other 16 lanes have the same again just below. The top
 * is for those that end the thread (E1): the upper pixels, or a compute thread's lower lanes. */
static inline unsigned
mir_bank_size(const struct mir_program *program)
{
    return (ISA_GRF_COUNT - mir_payload_size(program)) / 4 * 2;
}

static inline unsigned
mir_register(const struct mir_operand *operand, const uint8_t *registers, const uint8_t starts[MIR_AREAS])
{
    return operand->file == MIR_UNIT ? registers[operand->index]
                                     : starts[operand->index >> 8] + (operand->index & 0xff);
}

/* Visits the units that an operand names. */
#define mir_foreach_unit(unit, operand)                                                                          \
    for (uint32_t unit = (operand)->index, unit##_end = unit + ((operand)->file == MIR_UNIT) * (operand)->count; \
         unit != unit##_end; unit++)

/* Unrolled, so that the branches for each of the three are predicted on their own. */
#define mir_foreach_source(source, instr) \
    _Pragma("GCC unroll 3") for (const struct mir_operand *source = (instr)->src; source != (instr)->src + 3; source++)
