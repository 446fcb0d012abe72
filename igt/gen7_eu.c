/* Each class of EU instruction, with results worked out from the manual [IVB 4.3 §6]. */
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lib/lanes.h"

static void
conversions(void)
{
    TRY(CODE(UNARY(MOV, D, F)), { FLOATS(-1.9f, 1e10f, -1e10f, NAN) }, { INTS(-1, INT32_MAX, INT32_MIN, 0) });
    TRY(CODE(UNARY(MOV, UD, F)), { FLOATS(-1, 3e9f, 1e10f, 2.5f) }, { INTS(0, 3000000000, ~0u, 2) });
    TRY(CODE(UNARY(MOV, F, UD)), { INTS(0, 16777217, 0x80000000, ~0u) }, { FLOATS(0, 16777216, 0x1p31f, 0x1p32f) });
    TRY(CODE(UNARY(MOV, F, F, .saturate = true)), { FLOATS(-1, 0.5f, 2, NAN) }, { FLOATS(0, 0.5f, 1, 0) });
    TRY(CODE(OP(F32TO16, 8, .dst = WORDS(124, 0), .src = { F(2) })), { FLOATS(1, -2, 65504, 0x1p-14f) },
        { INTS(0x3c00, 0xc000, 0x7bff, 0x400) });
    TRY(CODE(OP(F16TO32, 8, .dst = F(124), .src = { WORDS(2, 0) })), { INTS(0x3c00, 0xc000, 0x7c00, 1) },
        { FLOATS(1, -2, INFINITY, 0x1p-24f) });
    TRY(CODE(OP(F16TO32, 8, .dst = F(124), .src = { { ISA_GRF, ISA_W, 2, 0, 16, 8, 2 } })),
        { INTS(0x3c00, 0xc000, 0xfc00, 0) }, { FLOATS(1, -2, -INFINITY, 0) });
}

static void
float_arithmetic(void)
{
    struct lanes a = FLOATS(1, -2.5f, 0.25f, 3.5f), b = FLOATS(2, 4, 8, -1), c = FLOATS(10, 20, 30, 40);

    TRY(CODE(BINARY(ADD, F)), { a, b }, { FLOATS(3, 1.5f, 8.25f, 2.5f) });
    TRY(CODE(BINARY(MUL, F)), { a, b }, { FLOATS(2, -10, 2, -3.5f) });
    TRY(CODE(ALIGN16(MAD, ISA_F)), { a, b, c }, { FLOATS(21, 77.5f, 240.25f, -36.5f) });
    TRY(CODE(ALIGN16(LRP, ISA_F)), { a, b, c }, { FLOATS(2, 60, 24.5f, -103.5f) });
    TRY(CODE(MOV(ACC(ISA_F), F(4)), BINARY(MAC, F)), { a, b, c }, { FLOATS(12, 10, 32, 36.5f) });
    TRY(CODE(BINARY(MUL, F)), { FLOATS(1e-40f, 0x1p-100f, 1, 0), FLOATS(0x1p100f, 0x1p-30f, 1, 1) },
        { FLOATS(0, 0, 1, 0) });
}

static void
rounding(void)
{
    struct lanes a = FLOATS(2.5f, -2.5f, 3.5f, -0.25f);

    TRY(CODE(UNARY(RNDD, F, F)), { a }, { FLOATS(2, -3, 3, -1) });
    TRY(CODE(UNARY(RNDE, F, F)), { a }, { FLOATS(2, -2, 4, 0) });
    TRY(CODE(UNARY(RNDZ, F, F)), { a }, { FLOATS(2, -2, 3, 0) });
    TRY(CODE(UNARY(FRC, F, F)), { a }, { FLOATS(0.5f, 0.5f, 0.5f, 0.75f) });
}

static void
dot_products(void)
{
    struct lanes a = FLOATS(1, 2, 3, 4), b = FLOATS(1, 10, 100, 1000);

    TRY(CODE(ALIGN16(DP2, ISA_F)), { a, b }, { FLOATS(21, 21, 21, 21) });
    TRY(CODE(ALIGN16(DP3, ISA_F)), { a, b }, { FLOATS(321, 321, 321, 321) });
    TRY(CODE(ALIGN16(DP4, ISA_F)), { a, b }, { FLOATS(4321, 4321, 4321, 4321) });
    TRY(CODE(ALIGN16(DPH, ISA_F)), { a, b }, { FLOATS(1321, 1321, 1321, 1321) });
    TRY(CODE(OP(PLN, 8, .dst = F(124), .src = { isa_scalar(2, 0, ISA_F), F(3) })), { b, a, FLOATS(0, 1, 0, 2) },
        { FLOATS(1001, 1012, 1003, 1024) });
}

static void
math(void)
{
    struct lanes a = FLOATS(1, 4, 0.25f, 2);

#define FUNCTION(name, ...) \
    TRY(CODE(UNARY(MATH, F, F, .math = ISA_MATH_##name)), { a }, { FLOATS(__VA_ARGS__) }, .tolerance = 0.001f)
    FUNCTION(INV, 1, 0.25f, 4, 0.5f);
    FUNCTION(SQRT, 1, 2, 0.5f, 1.41421f);
    FUNCTION(RSQ, 1, 0.5f, 2, 0.70711f);
    FUNCTION(LOG, 0, 2, -2, 1);
    FUNCTION(EXP, 2, 16, 1.18921f, 4);
    FUNCTION(SIN, 0.84147f, -0.75680f, 0.24740f, 0.90930f);
    FUNCTION(COS, 0.54030f, -0.65364f, 0.96891f, -0.41615f);
    TRY(CODE(BINARY(MATH, F, .math = ISA_MATH_POW)), { a, FLOATS(5, 0.5f, -1, 3) }, { FLOATS(1, 2, 4, 8) },
        .tolerance = 0.001f);
    TRY(CODE(BINARY(MATH, D, .math = ISA_MATH_INTDIV)), { INTS(7, -7, 7, 0), INTS(2, 2, -2, 5) },
        { INTS(3, -3, -3, 0) });
    TRY(CODE(BINARY(MATH, UD, .math = ISA_MATH_INTMOD)), { INTS(7, ~0u, 8, 0), INTS(2, 10, 4, 5) },
        { INTS(1, 5, 0, 0) });
}

static void
logic(void)
{
    struct lanes a = INTS(0xff00, -16, 1, 6), b = INTS(0x0ff0, 2, 33, 31);

    TRY(CODE(BINARY(AND, UD)), { a, b }, { INTS(0x0f00, 0, 1, 6) });
    TRY(CODE(BINARY(OR, UD)), { a, b }, { INTS(0xfff0, -14, 33, 31) });
    TRY(CODE(BINARY(XOR, UD)), { a, b }, { INTS(0xf0f0, -14, 32, 25) });
    TRY(CODE(UNARY(NOT, UD, UD)), { a }, { INTS(0xffff00ff, 15, -2, -7) });
    TRY(CODE(BINARY(SHL, UD)), { a, b }, { INTS(0xff000000, -64, 2, 0) });
    TRY(CODE(BINARY(SHR, UD)), { a, b }, { INTS(0, 0x3ffffffc, 0, 0) });
    TRY(CODE(BINARY(ASR, D)), { a, b }, { INTS(0, -4, 0, 0) });
}

static void
integer_arithmetic(void)
{
    struct lanes a = INTS(3, -3, 0x10001, INT32_MAX), b = INTS(5, 7, 0x30002, 1);

    TRY(CODE(BINARY(ADD, D)), { a, b }, { INTS(8, 4, 0x40003, INT32_MIN) });
    TRY(CODE(BINARY(ADD, D, .saturate = true)), { a, b }, { INTS(8, 4, 0x40003, INT32_MAX) });
    TRY(CODE(BINARY(MUL, D)), { a, b }, { INTS(15, -21, 0x20002, INT32_MAX) }); /* E5 */
    TRY(CODE(OP(MUL, 8, .dst = ACC(ISA_D), .src = { D(2), D(3) }), BINARY(MACH, D, .acc_write = true),
             MOV(D(125), ACC(ISA_D))),
        { a, b }, { INTS(0, -1, 3, 0), INTS(15, -21, 0x50002, INT32_MAX) }); /* E6 */
}

static void
bit_fields(void)
{
    struct lanes a = INTS(0, 1, 0xf0, 0x80000000);

    TRY(CODE(UNARY(CBIT, UD, UD)), { a }, { INTS(0, 1, 4, 1) });
    TRY(CODE(UNARY(LZD, UD, UD)), { a }, { INTS(32, 31, 24, 0) });
    TRY(CODE(UNARY(FBH, UD, UD)), { a }, { INTS(~0u, 31, 24, 0) });
    TRY(CODE(UNARY(FBL, UD, UD)), { a }, { INTS(~0u, 0, 4, 31) });
    TRY(CODE(UNARY(BFREV, UD, UD)), { a }, { INTS(0, 0x80000000, 0x0f000000, 1) });
    TRY(CODE(ALIGN16(BFE, ISA_D)), { INTS(4, 4, 0, 8), INTS(4, 0, 3, 24), INTS(0xf0, 0x17, 9, 0x7f000000) },
        { INTS(-1, 7, 0, 0x7f) });
    TRY(CODE(BINARY(BFI1, UD)), { INTS(4, 0, 1, 8), INTS(4, 3, 31, 0) }, { INTS(0xf0, 0, 0x80000000, 0xff) });
    TRY(CODE(ALIGN16(BFI2, ISA_UD)), { INTS(0xf0, 0, 2, 0xff), INTS(0x15, 1, 0, 3), INTS(0xfff, 6, 7, 0x1100) },
        { INTS(0xf5f, 6, 5, 0x1103) });
}

static void
comparisons(void)
{
    struct lanes a = FLOATS(1, 2, NAN, 3), b = FLOATS(2, 2, 5, NAN);

    TRY(CODE(BINARY(CMP, F, .condition = ISA_COND_L)), { a, b }, { INTS(~0u, 0, 0, 0) });
    TRY(CODE(BINARY(CMP, F, .condition = ISA_COND_NZ)), { a, b }, { INTS(~0u, 0, ~0u, ~0u) });
    TRY(CODE(BINARY(CMP, UD, .condition = ISA_COND_G)), { INTS(~0u, 1, 2, 0), INTS(1, ~0u, 2, 0) }, { INTS(~0u) });
    TRY(CODE(BINARY(SEL, F, .condition = ISA_COND_L)), { a, b }, { FLOATS(1, 2, 5, 3) });
    TRY(CODE(BINARY(SEL, F, .condition = ISA_COND_GE)), { a, b }, { FLOATS(2, 2, 5, 3) });
}

static void
flags(void)
{
    struct lanes a = INTS(1, 2, 3, 4), b = INTS(5, 2, 7, 4);

    for (unsigned flag = 0; flag < 4; flag++)
        TRY(CODE(OP(XOR, 8, .condition = ISA_COND_Z, .flag = flag, .dst = isa_null(ISA_D), .src = { D(2), D(3) }),
                 OP(SEL, 8, WHEN, .flag = flag, .dst = D(124), .src = { D(2), INT(9) })),
            { a, b }, { INTS(9, 2, 9, 4) });
    TRY(CODE(TEST(Z, D(2), INT(3)), UNARY(MOV, D, D, .predicate = ISA_PRED_ANY2H)), { a }, { INTS(0, 0, 3, 4) });
    TRY(CODE(TEST(Z, D(2), INT(3)), UNARY(MOV, D, D, .predicate = ISA_PRED_ALL4H, .predicate_inverse = true)), { a },
        { a });
}

static void
regions(void)
{
    struct isa_operand address = { ISA_ARF, ISA_UW, ISA_ARF_ADDRESS, .hstride = 1 };
    struct isa_operand gathered = { ISA_GRF,          ISA_D,       .vstride = ISA_VSTRIDE_PER_ROW, .width = 1,
                                    .indirect = true, .offset = 64 };
    struct lanes a = INTS(1, 0x20002, 3, 0x50004);

    TRY(CODE(MOV(D(124), isa_scalar(2, 8, ISA_D))), { a }, { INTS(3, 3, 3, 3) });
    TRY(CODE(MOV(D(124), WORDS(2, 1))), { a }, { INTS(0, 2, 0, 5) });
    TRY(CODE(MOV(D(124), ((struct isa_operand){ ISA_GRF, ISA_D, 2, 0, 2, 2, 0 }))), { a }, { INTS(1, 1, 3, 3) });
    TRY(CODE(OP(MOV, 8, .align16 = true, .dst = isa_vec4(124, ISA_D, 0xd),
                .src = { isa_vec4(2, ISA_D, ISA_SWIZZLE(2, 2, 0, 0)) })),
        { a }, { INTS(3, 0, 1, 1) });
    TRY(CODE(MOV(F(124), isa_imm(ISA_VF, 0xb0403000))), .out = { FLOATS(0, 1, 2, -1) });
    TRY(CODE(OP(MOV, 8, .no_mask = true, .dst = address, .src = { WORDS(3, 0) }), MOV(D(124), gathered)),
        { a, INTS(8, 0, 12, 8) }, { INTS(3, 1, 0x50004, 3) }); /* E15 */
}

/* Writes to parts of one register, which do not wait for each other (E12). */
static void
dependency_chain(void)
{
#define PART(mask, from, ...) \
    OP(MOV, 8, .align16 = true, .dst = isa_vec4(124, ISA_D, mask), .src = { VEC4(from, ISA_D) }, __VA_ARGS__)
    TRY(CODE(PART(1, 2, .no_dd_clear = true), PART(6, 3, .no_dd_clear = true, .no_dd_check = true),
             PART(8, 4, .no_dd_check = true), MOV(D(125), D(124))),
        { INTS(1, 2, 3, 4), INTS(5, 6, 7, 8), INTS(9, 10, 11, 12) }, { INTS(1, 6, 7, 12), INTS(1, 6, 7, 12) });
}

static void
branches(void)
{
    struct lanes a = INTS(0, 1, 2, 5);

    TRY(CODE(TEST(G, D(2), INT(1)), OP(IF, 8, WHEN, .jip = 6, .uip = 8), ADD_TO(124, 10), OP(ELSE, 8, .jip = 4),
             ADD_TO(124, 20), OP(ENDIF, 8, .jip = 2), ADD_TO(124, 1)),
        { a }, { INTS(21, 21, 11, 11) });

    /* g124 counts up to the input; g125 counts the same turns, but for the second. */
    TRY(CODE(TEST(GE, D(124), D(2)), OP(BREAK, 8, WHEN, .jip = 10, .uip = 10), ADD_TO(124, 1), TEST(Z, D(124), INT(2)),
             OP(CONT, 8, WHEN, .jip = 4, .uip = 4), ADD_TO(125, 1), OP(WHILE, 8, .jip = -12)),
        { a }, { a, INTS(0, 1, 1, 4) });

    TRY(CODE(TEST(Z, D(2), INT(1)), OP(HALT, 8, WHEN, .jip = 4, .uip = 6), ADD_TO(124, 10),
             OP(HALT, 8, .jip = 2, .uip = 2), ADD_TO(124, 1)),
        { a }, { INTS(11, 1, 11, 11) }); /* E11 */
}

static struct kernel
compacted(struct kernel full)
{
    struct kernel kernel = {};

    for (unsigned i = 0; i < full.size; i += 2)
        check(isa_compact((struct isa_bits){ full.code[i], full.code[i + 1] }, &kernel.code[kernel.size++]));
    return kernel;
}

static void
compaction(void)
{
    TRY(compacted(CODE(BINARY(ADD, D), ADD_TO(124, -4096), MOV(D(125), INT(-7)))),
        { INTS(1, 2, 3, 4), INTS(4096, 0, 0, 0) }, { INTS(1, -4094, -4093, -4092), INTS(-7, -7, -7, -7) });
}

/* Bits that owe nothing to ivy's encoder. */
static struct kernel
assemble_with_igt(const char *source)
{
    FILE *input = tmpfile(), *output = tmpfile();
    posix_spawn_file_actions_t files;
    char *arguments[] = { "intel-gen4asm", "--advanced", "-g", "7", "-", NULL }, text[4096] = {};
    struct kernel kernel = {};
    unsigned dwords = 0;
    pid_t child;
    int status;

    check(input && output && fputs(source, input) >= 0);
    rewind(input);
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(output), STDOUT_FILENO);
    if (posix_spawnp(&child, arguments[0], &files, NULL, arguments, environ) != 0)
        harness_skip("intel-gen4asm, of intel-gpu-tools, is not installed");
    check(waitpid(child, &status, 0) == child && status == 0);

    rewind(output);
    check(fread(text, 1, sizeof text - 1, output) > 0);
    for (char *at = text; (at = strstr(at, "0x")); dwords++)
        kernel.code[dwords / 2] |= (uint64_t)strtoul(at, &at, 16) << dwords % 2 * 32;
    kernel.size = dwords / 2;
    return kernel;
}

static void
outside_assembler(void)
{
    TRY(assemble_with_igt("mul (8) g10<1>F g2<8,8,1>F g3.1<0,1,0>F { align1 };\n"
                          "add (8) g124<1>F g10<8,8,1>F -g3<8,8,1>F { align1 };\n"
                          "shl (8) g125<1>UD g4<8,8,1>UD 4UD { align1 };\n"
                          "rndd (8) g126<1>F g2<8,8,1>F { align1 };\n"),
        { FLOATS(1, 2.5f, 3, 4), FLOATS(1, 10, 2, 3), INTS(1, 2, 3, 4) },
        { FLOATS(9, 15, 28, 37), INTS(16, 32, 48, 64), FLOATS(1, 2, 3, 4) });
}

SUBTESTS({ "conversions", conversions }, { "float-arithmetic", float_arithmetic }, { "rounding", rounding },
         { "dot-products", dot_products }, { "math", math }, { "logic", logic },
         { "integer-arithmetic", integer_arithmetic }, { "bit-fields", bit_fields }, { "comparisons", comparisons },
         { "flags", flags }, { "regions", regions }, { "dependency-chain", dependency_chain }, { "branches", branches },
         { "compaction", compaction }, { "intel-gen4asm", outside_assembler })
