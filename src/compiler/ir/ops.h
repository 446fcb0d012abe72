/* The operations of the middle IR. Most arithmetic is one Gen7 instruction or one modifier.
 *
 * Values have no type: an operation reads 32 bits as it likes. A boolean is 0 or ~0, and the bitwise
 * operations serve for logic. Arithmetic works on each component, and all its sources are as wide as
 * its result, unless it is marked REDUCES.
 */
#pragma once

#include "util/macros.h"

/* What an operation can read or change besides its sources and its result. Inputs, uniforms and textures are not
 * here, since nothing changes them while a shader runs. The machine IR uses the same names. */
enum ir_space {
    IR_SPACE_SCRATCH = 1 << 0,  /* the invocation's own arrays, and spilled values */
    IR_SPACE_OUTPUTS = 1 << 1,  /* URB entries and render targets */
    IR_SPACE_COVERAGE = 1 << 2, /* which pixels may have effects */
    IR_SPACE_BUFFERS = 1 << 3,  /* storage buffers and atomic counters */
    IR_SPACE_IMAGES = 1 << 4,
    IR_SPACE_SHARED = 1 << 5,       /* the work group's memory */
    IR_SPACE_PATCH_INPUTS = 1 << 6, /* only the machine IR, in which a control shader frees them */
};

enum { IR_SPACES = 7, IR_ALL_SPACES = (1 << IR_SPACES) - 1 };

/* Passes ask for these, and never for an operation's place in the table. */
enum ir_op_property {
    /* Where it may stand. A row states these, and IR_READS and IR_WRITES. */
    IR_IS_CONTROL = 1 << 0,
    IR_IS_BARRIER = 1 << 1, /* nothing that reads or writes a space passes it */
    IR_IS_PINNED = 1 << 2,  /* its value depends on which lanes arrive, or from where */
    IR_READS_QUAD = 1 << 3, /* needs its neighbouring pixels, so it never moves into control flow */

    /* What follows from those; no row states them. */
    IR_IS_PURE = 1 << 4,    /* equal sources give equal results anywhere: it may be numbered, moved and speculated */
    IR_HAS_EFFECT = 1 << 5, /* it matters even if nothing uses a result */

    /* What kind of operation it is. */
    IR_IS_CONSTANT = 1 << 6,   /* belongs to no branch, and stands at the shader's start */
    IR_IS_ALU = 1 << 7,        /* arithmetic or a derivative: ir_alu3 makes it */
    IR_IS_ARITHMETIC = 1 << 8, /* a function of its sources in one lane, which ir_fold computes */
    IR_COMMUTES = 1 << 9,      /* in its first two sources */
    IR_REDUCES = 1 << 10,      /* sources of 2 to 4 components give one */
    IR_IS_COMPARISON = 1 << 11,
    IR_IS_MINMAX = 1 << 12,
    IR_IS_BITWISE = 1 << 13,
    IR_IS_MATH = 1 << 14, /* runs in the extended math unit */
    IR_IS_FREE = 1 << 15, /* usually no instruction of its own: a modifier, a name, or a part of the payload */
    IR_IS_TEXTURE = 1 << 16,
    IR_IS_INDEXED = 1 << 17,     /* its first source, if any, is an index, and a constant one is much cheaper */
    IR_ACCESSES_PATCH = 1 << 28, /* has .patch, and sources at enum ir_patch_source */
    IR_IS_ATOMIC = 1 << 18,      /* has both an effect and a result */
    IR_IS_ACCESS = 1 << 19,      /* to a buffer, an image or shared memory: see access.h */
    IR_SHOWS_LAST_BIT = 1 << 24, /* a source's last bit can change the whole result: see strictness.h */
    IR_IS_DOUBLE = 1 << 25,      /* takes or gives one double: see double.h */
};

#define IR_READS(spaces) ((uint64_t)(spaces) << 32)
#define IR_WRITES(spaces) ((uint64_t)(spaces) << 40)

enum ir_type { IR_TYPE_ANY, IR_TYPE_FLOAT, IR_TYPE_INT, IR_TYPE_UINT, IR_TYPE_BOOL, IR_TYPE_DOUBLE };

static inline unsigned
ir_type_words(enum ir_type type)
{
    return type == IR_TYPE_DOUBLE ? 2 : 1;
}

#define IR_P_ALU (IR_IS_ALU | IR_IS_ARITHMETIC)
#define IR_P_MODIFIER (IR_P_ALU | IR_IS_FREE)
#define IR_P_SWAP (IR_P_ALU | IR_COMMUTES)
#define IR_P_MINMAX (IR_P_SWAP | IR_IS_MINMAX)
#define IR_P_BITS (IR_P_ALU | IR_IS_BITWISE)
#define IR_P_MATH (IR_P_ALU | IR_IS_MATH)
#define IR_P_ORDER (IR_P_ALU | IR_IS_COMPARISON)
#define IR_P_EQUAL (IR_P_SWAP | IR_IS_COMPARISON)
#define IR_P_LOAD(space) (IR_IS_ACCESS | IR_READS(IR_SPACE_##space))
#define IR_P_STORE(space) (IR_IS_ACCESS | IR_READS(IR_SPACE_COVERAGE) | IR_WRITES(IR_SPACE_##space))
#define IR_P_ATOMIC(space) (IR_P_LOAD(space) | IR_P_STORE(space) | IR_IS_ATOMIC)
#define IR_P_TEX IR_IS_TEXTURE
#define IR_P_PATCH (IR_ACCESSES_PATCH | IR_IS_INDEXED)

/* X(NAME, text, sources, source type, result type, properties); the sources are called a, b and c. */
/* clang-format off */
#define IR_OPS(X) \
    X(NOP, "nop", 0, ANY, ANY, IR_IS_CONSTANT | IR_IS_FREE) /* only instruction 0 */ \
    X(CONST, "const", 0, ANY, ANY, IR_IS_CONSTANT | IR_IS_FREE) /* .bits */ \
    X(UNDEF, "undef", 0, ANY, ANY, IR_IS_CONSTANT | IR_IS_FREE) \
    X(PHI, "phi", 0, ANY, ANY, IR_IS_PINNED | IR_IS_FREE) /* see ir_sources */ \
    X(VEC, "vec", 4, ANY, ANY, IR_IS_FREE)             /* a scalar source for each component */ \
    X(MOV, "mov", 1, ANY, ANY, IR_P_MODIFIER)          /* only in IR read from text */ \
    X(SELECT, "select", 3, ANY, ANY, IR_P_ALU)         /* a ? b : c */ \
    \
    X(FNEG, "fneg", 1, FLOAT, FLOAT, IR_P_MODIFIER) \
    X(FABS, "fabs", 1, FLOAT, FLOAT, IR_P_MODIFIER) \
    X(FSAT, "fsat", 1, FLOAT, FLOAT, IR_P_MODIFIER)    /* NaN gives 0 */ \
    X(FSIGN, "fsign", 1, FLOAT, FLOAT, IR_P_ALU) \
    X(FFLOOR, "ffloor", 1, FLOAT, FLOAT, IR_P_ALU | IR_SHOWS_LAST_BIT) /* ceil is -floor(-a) */ \
    X(FTRUNC, "ftrunc", 1, FLOAT, FLOAT, IR_P_ALU | IR_SHOWS_LAST_BIT) \
    X(FROUND, "fround", 1, FLOAT, FLOAT, IR_P_ALU | IR_SHOWS_LAST_BIT) /* halves go to even */ \
    X(FFRACT, "ffract", 1, FLOAT, FLOAT, IR_P_ALU | IR_SHOWS_LAST_BIT) \
    X(FRCP, "frcp", 1, FLOAT, FLOAT, IR_P_MATH) \
    X(FRSQ, "frsq", 1, FLOAT, FLOAT, IR_P_MATH) \
    X(FSQRT, "fsqrt", 1, FLOAT, FLOAT, IR_P_MATH) \
    X(FEXP2, "fexp2", 1, FLOAT, FLOAT, IR_P_MATH) \
    X(FLOG2, "flog2", 1, FLOAT, FLOAT, IR_P_MATH) \
    X(FSIN, "fsin", 1, FLOAT, FLOAT, IR_P_MATH | IR_SHOWS_LAST_BIT) \
    X(FCOS, "fcos", 1, FLOAT, FLOAT, IR_P_MATH | IR_SHOWS_LAST_BIT) \
    X(FPOW, "fpow", 2, FLOAT, FLOAT, IR_P_MATH) \
    X(FADD, "fadd", 2, FLOAT, FLOAT, IR_P_SWAP) \
    X(FMUL, "fmul", 2, FLOAT, FLOAT, IR_P_SWAP) \
    X(FMIN, "fmin", 2, FLOAT, FLOAT, IR_P_MINMAX)      /* of a NaN and a number, the number */ \
    X(FMAX, "fmax", 2, FLOAT, FLOAT, IR_P_MINMAX) \
    X(FMAD, "fmad", 3, FLOAT, FLOAT, IR_P_SWAP)        /* a * b + c, fused or not */ \
    X(FLRP, "flrp", 3, FLOAT, FLOAT, IR_P_ALU)         /* mix(a, b, c) */ \
    X(FDOT, "fdot", 2, FLOAT, FLOAT, IR_P_SWAP | IR_REDUCES) \
    X(FLT, "flt", 2, FLOAT, BOOL, IR_P_ORDER) \
    X(FGE, "fge", 2, FLOAT, BOOL, IR_P_ORDER) \
    X(FEQ, "feq", 2, FLOAT, BOOL, IR_P_EQUAL) \
    X(FNE, "fne", 2, FLOAT, BOOL, IR_P_EQUAL)          /* the only comparison that a NaN passes */ \
    \
    X(INEG, "ineg", 1, INT, INT, IR_P_MODIFIER) \
    X(IABS, "iabs", 1, INT, INT, IR_P_MODIFIER) \
    X(IADD, "iadd", 2, INT, INT, IR_P_SWAP) \
    X(IMUL, "imul", 2, INT, INT, IR_P_SWAP | IR_SHOWS_LAST_BIT) /* the low 32 bits */ \
    X(IMUL16, "imul16", 2, INT, INT, IR_P_ALU)         /* a * (b & 0xffff): one Gen7 mul (E5) */ \
    X(IMULH, "imulh", 2, INT, INT, IR_P_SWAP)          /* the high 32 bits */ \
    X(UMULH, "umulh", 2, UINT, UINT, IR_P_SWAP) \
    X(IDIV, "idiv", 2, INT, INT, IR_P_MATH) \
    X(IREM, "irem", 2, INT, INT, IR_P_MATH)            /* has the sign of a */ \
    X(UDIV, "udiv", 2, UINT, UINT, IR_P_MATH) \
    X(UREM, "urem", 2, UINT, UINT, IR_P_MATH) \
    X(IMIN, "imin", 2, INT, INT, IR_P_MINMAX) \
    X(IMAX, "imax", 2, INT, INT, IR_P_MINMAX) \
    X(UMIN, "umin", 2, UINT, UINT, IR_P_MINMAX) \
    X(UMAX, "umax", 2, UINT, UINT, IR_P_MINMAX) \
    X(ILT, "ilt", 2, INT, BOOL, IR_P_ORDER) \
    X(IGE, "ige", 2, INT, BOOL, IR_P_ORDER) \
    X(ULT, "ult", 2, UINT, BOOL, IR_P_ORDER) \
    X(UGE, "uge", 2, UINT, BOOL, IR_P_ORDER) \
    X(IEQ, "ieq", 2, INT, BOOL, IR_P_EQUAL) \
    X(INE, "ine", 2, INT, BOOL, IR_P_EQUAL) \
    \
    X(NOT, "not", 1, UINT, UINT, IR_P_BITS) \
    X(AND, "and", 2, UINT, UINT, IR_P_BITS | IR_COMMUTES) \
    X(OR, "or", 2, UINT, UINT, IR_P_BITS | IR_COMMUTES) \
    X(XOR, "xor", 2, UINT, UINT, IR_P_BITS | IR_COMMUTES | IR_SHOWS_LAST_BIT) \
    X(ALL, "all", 1, BOOL, BOOL, IR_P_BITS | IR_REDUCES) \
    X(ANY, "any", 1, BOOL, BOOL, IR_P_BITS | IR_REDUCES) \
    X(SHL, "shl", 2, UINT, UINT, IR_P_BITS)            /* counts, offsets and widths are taken modulo 32 */ \
    X(ISHR, "ishr", 2, INT, INT, IR_P_BITS) \
    X(USHR, "ushr", 2, UINT, UINT, IR_P_BITS | IR_SHOWS_LAST_BIT) \
    X(UBFE, "ubfe", 3, UINT, UINT, IR_P_BITS)          /* c bits of a, from bit b */ \
    X(IBFE, "ibfe", 3, INT, INT, IR_P_BITS) \
    X(BFREV, "bfrev", 1, UINT, UINT, IR_P_BITS) \
    X(BITCOUNT, "bitcount", 1, UINT, UINT, IR_P_BITS) \
    X(FBL, "fbl", 1, UINT, UINT, IR_P_BITS)            /* zeros below the lowest one; ~0 for 0 */ \
    X(FBH, "fbh", 1, UINT, UINT, IR_P_BITS)            /* zeros above the highest one; ~0 for 0 */ \
    \
    X(F2I, "f2i", 1, FLOAT, INT, IR_P_ALU | IR_SHOWS_LAST_BIT) /* towards zero, saturating; NaN gives 0 */ \
    X(F2U, "f2u", 1, FLOAT, UINT, IR_P_ALU | IR_SHOWS_LAST_BIT) \
    X(I2F, "i2f", 1, INT, FLOAT, IR_P_ALU) \
    X(U2F, "u2f", 1, UINT, FLOAT, IR_P_ALU) \
    X(B2F, "b2f", 1, BOOL, FLOAT, IR_P_ALU)            /* a & 1.0; an integer 0 or 1 is ineg */ \
    X(F2HALF, "f2half", 1, FLOAT, UINT, IR_P_ALU)      /* the upper 16 bits are zero */ \
    X(HALF2F, "half2f", 1, UINT, FLOAT, IR_P_ALU)      /* the upper 16 bits are ignored */ \
    \
    X(DADD, "dadd", 2, DOUBLE, DOUBLE, IR_IS_DOUBLE | IR_COMMUTES) \
    X(DMUL, "dmul", 2, DOUBLE, DOUBLE, IR_IS_DOUBLE | IR_COMMUTES) \
    X(DMAD, "dmad", 3, DOUBLE, DOUBLE, IR_IS_DOUBLE | IR_COMMUTES) /* a * b + c, fused */ \
    X(DMIN, "dmin", 2, DOUBLE, DOUBLE, IR_IS_DOUBLE | IR_COMMUTES) \
    X(DMAX, "dmax", 2, DOUBLE, DOUBLE, IR_IS_DOUBLE | IR_COMMUTES) \
    X(DLT, "dlt", 2, DOUBLE, BOOL, IR_IS_DOUBLE) \
    X(DGE, "dge", 2, DOUBLE, BOOL, IR_IS_DOUBLE) \
    X(DEQ, "deq", 2, DOUBLE, BOOL, IR_IS_DOUBLE | IR_COMMUTES) \
    X(DNE, "dne", 2, DOUBLE, BOOL, IR_IS_DOUBLE | IR_COMMUTES) \
    X(D2F, "d2f", 1, DOUBLE, FLOAT, IR_IS_DOUBLE)      /* towards zero [IVB 4.3 §2.4.5] */ \
    X(D2I, "d2i", 1, DOUBLE, INT, IR_IS_DOUBLE | IR_SHOWS_LAST_BIT) \
    X(D2U, "d2u", 1, DOUBLE, UINT, IR_IS_DOUBLE | IR_SHOWS_LAST_BIT) \
    X(F2D, "f2d", 1, FLOAT, DOUBLE, IR_IS_DOUBLE) \
    X(I2D, "i2d", 1, INT, DOUBLE, IR_IS_DOUBLE) \
    X(U2D, "u2d", 1, UINT, DOUBLE, IR_IS_DOUBLE) \
    \
    X(DDX, "ddx", 1, FLOAT, FLOAT, IR_IS_ALU | IR_READS_QUAD) /* right minus left */ \
    X(DDY, "ddy", 1, FLOAT, FLOAT, IR_IS_ALU | IR_READS_QUAD) /* the later row in memory minus the earlier */ \
    X(VOTE, "vote", 1, BOOL, UINT, IR_IS_PINNED)       /* not 0 if a is true in any lane that runs it */ \
    X(CLOCK, "clock", 0, ANY, UINT, IR_IS_PINNED)      /* a count of the chip's cycles, in x and y */ \
    \
    /* These give all four components of a slot; .read_mask says which matter. */ \
    X(INPUT, "input", 0, ANY, ANY, IR_IS_FREE)         /* .io */ \
    X(SYSTEM, "system", 0, ANY, ANY, IR_IS_FREE)       /* .io.slot is an enum ir_system_value */ \
    X(UNIFORM, "uniform", 1, UINT, ANY, IR_IS_INDEXED) /* .uniform.slot, plus a if there is one */ \
    X(BLOCK, "block", 2, UINT, ANY, IR_IS_INDEXED)     /* likewise; b is added to .block.index as to a sampler */ \
    \
    /* element a of .array; a is never out of range */ \
    X(LOAD, "load", 1, UINT, ANY, IR_IS_INDEXED | IR_READS(IR_SPACE_SCRATCH)) \
    /* the .array.mask components of b, to element a */ \
    X(STORE, "store", 2, ANY, ANY, IR_IS_INDEXED | IR_WRITES(IR_SPACE_SCRATCH)) \
    \
    /* .texture, with sources at enum ir_texture_source; four components, and a shadow result in x. */ \
    X(TEX, "tex", 5, FLOAT, ANY, IR_P_TEX | IR_READS_QUAD)           /* fragment shaders only */ \
    X(TEX_BIAS, "tex_bias", 5, FLOAT, ANY, IR_P_TEX | IR_READS_QUAD) /* likewise */ \
    X(TEX_LOD, "tex_lod", 5, FLOAT, ANY, IR_P_TEX) \
    X(TEX_GRAD, "tex_grad", 5, FLOAT, ANY, IR_P_TEX)   /* never a cube, never with a reference */ \
    X(TEX_FETCH, "tex_fetch", 5, INT, ANY, IR_P_TEX)   /* no offset; the lod is the sample, if multisampled */ \
    X(TEX_SIZE, "tex_size", 5, INT, INT, IR_P_TEX)     /* as textureSize orders it, with the levels in w; no coordinate */ \
    X(TEX_GATHER, "tex_gather", 5, FLOAT, ANY, IR_P_TEX) /* .texture.component of four texels, or four comparisons */ \
    X(TEX_QUERY_LOD, "tex_query_lod", 5, FLOAT, FLOAT, IR_P_TEX | IR_READS_QUAD) /* the level, and the lod */ \
    X(TEX_SAMPLES, "tex_samples", 5, INT, INT, IR_P_TEX) /* in x; no coordinate */ \
    X(TEX_MCS, "tex_mcs", 5, INT, UINT, IR_P_TEX)      /* x is 0 only if all the texel's samples are alike */ \
    \
    /* The tessellation stages' inputs, and the control stage's outputs, which all its invocations share. */ \
    X(PATCH_INPUT, "patch_input", 2, UINT, ANY, IR_P_PATCH) \
    X(LOAD_OUTPUT, "load_output", 2, UINT, ANY, IR_P_PATCH | IR_READS(IR_SPACE_OUTPUTS)) \
    X(STORE_OUTPUT, "store_output", 3, ANY, ANY, IR_P_PATCH | IR_WRITES(IR_SPACE_OUTPUTS)) \
    \
    X(OUTPUT, "output", 1, ANY, ANY, IR_WRITES(IR_SPACE_OUTPUTS)) /* the .io.mask components of a, which has four */ \
    X(EMIT, "emit", 0, ANY, ANY, IR_WRITES(IR_SPACE_OUTPUTS)) /* to .stream */ \
    X(END_PRIMITIVE, "end_primitive", 0, ANY, ANY, IR_WRITES(IR_SPACE_OUTPUTS)) \
    /* If a is true. The pixel has no more effects, but runs on as a helper; see IR_DISCARD_PATIENCE. */ \
    X(DISCARD, "discard", 1, BOOL, ANY, IR_WRITES(IR_SPACE_COVERAGE)) \
    \
    /* .access, with sources at enum ir_access_source. A load gives four words, and an atomic the old one. */ \
    X(BUFFER_LOAD, "buffer_load", 2, UINT, ANY, IR_P_LOAD(BUFFERS)) \
    X(BUFFER_STORE, "buffer_store", 3, ANY, ANY, IR_P_STORE(BUFFERS)) \
    X(BUFFER_ATOMIC, "buffer_atomic", 4, ANY, ANY, IR_P_ATOMIC(BUFFERS)) \
    X(SHARED_LOAD, "shared_load", 2, UINT, ANY, IR_P_LOAD(SHARED)) \
    X(SHARED_STORE, "shared_store", 3, ANY, ANY, IR_P_STORE(SHARED)) \
    X(SHARED_ATOMIC, "shared_atomic", 4, ANY, ANY, IR_P_ATOMIC(SHARED)) \
    X(IMAGE_LOAD, "image_load", 2, INT, ANY, IR_P_LOAD(IMAGES)) \
    X(IMAGE_STORE, "image_store", 3, ANY, ANY, IR_P_STORE(IMAGES)) \
    X(IMAGE_ATOMIC, "image_atomic", 4, ANY, ANY, IR_P_ATOMIC(IMAGES)) \
    X(DESCRIPTOR, "descriptor", 1, UINT, ANY, 0)       /* .block.slot of struct ir_descriptors, plus a if there is one */ \
    X(GROUP_PLACE, "group_place", 0, ANY, UINT, IR_IS_FREE) /* the work group's id, and in w the invocation's index in it */ \
    X(FENCE, "fence", 0, ANY, ANY, IR_IS_BARRIER)      /* earlier accesses to .spaces are done before later ones */ \
    X(BARRIER, "barrier", 0, ANY, ANY, IR_IS_BARRIER)  /* waits for the whole work group or patch */ \
    \
    X(IF, "if", 1, BOOL, ANY, IR_IS_CONTROL)           /* .partner is its else */ \
    X(ELSE, "else", 0, ANY, ANY, IR_IS_CONTROL)        /* always present; .partner is its endif */ \
    X(ENDIF, "endif", 0, ANY, ANY, IR_IS_CONTROL)      /* .partner is its if */ \
    X(LOOP, "loop", 0, ANY, ANY, IR_IS_CONTROL)        /* .partner is its endloop */ \
    X(ENDLOOP, "endloop", 0, ANY, ANY, IR_IS_CONTROL)  /* jumps back to .partner */ \
    X(BREAK, "break", 0, ANY, ANY, IR_IS_CONTROL)      /* leaves the innermost loop, as its .ordinal-th break */
/* clang-format on */

enum ir_op {
#define X(name, text, sources, source_type, result_type, properties) IR_##name,
    IR_OPS(X)
#undef X
        IR_OP_COUNT
};

struct ir_op_info {
    const char *name;
    uint8_t sources;                  /* at most; an absent one is IR_NONE */
    uint8_t source_type, result_type; /* enum ir_type */
    uint8_t reads, writes;            /* enum ir_space */
    uint32_t properties;              /* enum ir_op_property */
};

extern const struct ir_op_info ir_ops[IR_OP_COUNT];

static inline bool
ir_op_has(enum ir_op op, unsigned properties)
{
    return ir_ops[op].properties & properties;
}

static inline bool
ir_op_has_result(enum ir_op op)
{
    return !ir_op_has(op, IR_HAS_EFFECT | IR_IS_CONTROL) || ir_op_has(op, IR_IS_ATOMIC);
}

/* Each component of the result comes from the same component of each source. */
static inline bool
ir_op_works_by_component(enum ir_op op)
{
    return (ir_ops[op].properties & (IR_IS_ALU | IR_REDUCES)) == IR_IS_ALU;
}

/* One component of an arithmetic operation that does not reduce, as the chip computes it, but for the last bits of the
 * math unit's floats. The host must be rounding to nearest (util/float_mode.h). */
uint32_t ir_fold(enum ir_op op, uint32_t a, uint32_t b, uint32_t c);

/* The same for constants in a shader. GLSL leaves a power of a negative number open, and programs count on libm's. */
uint32_t ir_fold_constant(enum ir_op op, uint32_t a, uint32_t b, uint32_t c);

/* An operation marked IR_IS_DOUBLE, on the words of its sources. */
void ir_fold_double(enum ir_op op, const uint32_t *a, const uint32_t *b, const uint32_t *c, uint32_t *result);

/* An operation that reduces `width` components. */
uint32_t ir_fold_reduction(enum ir_op op, unsigned width, const uint32_t *a, const uint32_t *b);
