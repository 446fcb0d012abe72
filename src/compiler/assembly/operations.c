/* What each instruction computes (ARB_vertex_program, section 2.14.5; ARB_fragment_program, section 3.11.5).
 *
 * The programs were written for chips on which zero times infinity is zero: they normalize vectors of no length, and
 * expect no NaN. So the reciprocals, the logarithm and the power stay finite here.
 */
#include "compiler/assembly/operations.h"

#include <float.h>

static ir_value
times(struct ir_builder *b, ir_value x, ir_value y)
{
    return ir_alu2(b, IR_FMUL, x, y);
}

static ir_value
vec4(struct ir_builder *b, ir_value x, ir_value y, ir_value z, ir_value w)
{
    return ir_vec(b, (ir_value[]){ x, y, z, w }, 4);
}

static ir_value
within(struct ir_builder *b, ir_value x, float limit)
{
    return ir_alu2(b, IR_FMAX, ir_alu2(b, IR_FMIN, x, ir_float(b, limit)), ir_float(b, -limit));
}

static ir_value
positive(struct ir_builder *b, ir_value x)
{
    return ir_alu2(b, IR_FMAX, ir_alu1(b, IR_FABS, x), ir_float(b, FLT_MIN));
}

static ir_value
build_same(struct ir_builder *b, const ir_value *s)
{
    return s[0];
}

static ir_value
build_arl(struct ir_builder *b, const ir_value *s)
{
    return ir_alu1(b, IR_F2I, ir_alu1(b, IR_FFLOOR, s[0]));
}

static ir_value
build_cmp(struct ir_builder *b, const ir_value *s)
{
    return ir_alu3(b, IR_SELECT, ir_alu2(b, IR_FLT, s[0], ir_float(b, 0)), s[1], s[2]);
}

static ir_value
build_dp3(struct ir_builder *b, const ir_value *s)
{
    return ir_alu2(b, IR_FDOT, ir_lanes(s[0], 0, 3), ir_lanes(s[1], 0, 3));
}

static ir_value
build_dph(struct ir_builder *b, const ir_value *s)
{
    return ir_alu2(b, IR_FADD, build_dp3(b, s), ir_lane(s[1], 3));
}

static ir_value
build_dst(struct ir_builder *b, const ir_value *s)
{
    return vec4(b, ir_float(b, 1), times(b, ir_lane(s[0], 1), ir_lane(s[1], 1)), ir_lane(s[0], 2), ir_lane(s[1], 3));
}

static ir_value
build_exp(struct ir_builder *b, const ir_value *s)
{
    return vec4(b, ir_alu1(b, IR_FEXP2, ir_alu1(b, IR_FFLOOR, s[0])), ir_alu1(b, IR_FFRACT, s[0]),
                ir_alu1(b, IR_FEXP2, s[0]), ir_float(b, 1));
}

static ir_value
build_kil(struct ir_builder *b, const ir_value *s)
{
    ir_discard(b, ir_alu1(b, IR_ANY, ir_alu2(b, IR_FLT, s[0], ir_float(b, 0))));
    return IR_NONE;
}

static ir_value
build_lg2(struct ir_builder *b, const ir_value *s)
{
    return ir_alu2(b, IR_FMAX, ir_alu1(b, IR_FLOG2, ir_alu1(b, IR_FABS, s[0])), ir_float(b, -FLT_MAX));
}

static ir_value
build_lit(struct ir_builder *b, const ir_value *s)
{
    ir_value zero = ir_float(b, 0), one = ir_float(b, 1), diffuse = ir_lane(s[0], 0);
    ir_value gloss = ir_alu2(b, IR_FPOW, ir_alu2(b, IR_FMAX, ir_lane(s[0], 1), ir_float(b, FLT_MIN)),
                             within(b, ir_lane(s[0], 3), 128));

    return vec4(b, one, ir_alu2(b, IR_FMAX, diffuse, zero),
                ir_alu3(b, IR_SELECT, ir_alu2(b, IR_FLT, zero, diffuse), gloss, zero), one);
}

/* The exponent and the mantissa come from the bits: the logarithm of a power of two may fall just short. */
static ir_value
build_log(struct ir_builder *b, const ir_value *s)
{
    enum { MANTISSA_BITS = 23, EXPONENT_BIAS = 127 };
    ir_value size = positive(b, s[0]), biased = ir_alu2(b, IR_USHR, size, ir_uint(b, MANTISSA_BITS));
    ir_value mantissa =
        ir_alu2(b, IR_OR, ir_alu2(b, IR_AND, size, ir_uint(b, BIT_MASK(MANTISSA_BITS))), ir_float(b, 1));

    return vec4(b, ir_alu1(b, IR_I2F, ir_isub(b, biased, ir_uint(b, EXPONENT_BIAS))), mantissa, build_lg2(b, s),
                ir_float(b, 1));
}

static ir_value
build_lrp(struct ir_builder *b, const ir_value *s)
{
    return ir_alu3(b, IR_FLRP, s[2], s[1], s[0]);
}

static ir_value
build_mad(struct ir_builder *b, const ir_value *s)
{
    return ir_add_product(b, times(b, s[0], s[1]), s[2]);
}

/* Zero to the power of zero is one. */
static ir_value
build_pow(struct ir_builder *b, const ir_value *s)
{
    return ir_alu2(b, IR_FPOW, positive(b, s[0]), s[1]);
}

static ir_value
build_rcp(struct ir_builder *b, const ir_value *s)
{
    return within(b, ir_alu1(b, IR_FRCP, s[0]), FLT_MAX);
}

static ir_value
build_rsq(struct ir_builder *b, const ir_value *s)
{
    return ir_alu1(b, IR_FRSQ, positive(b, s[0]));
}

static ir_value
build_scs(struct ir_builder *b, const ir_value *s)
{
    return vec4(b, ir_alu1(b, IR_FCOS, s[0]), ir_alu1(b, IR_FSIN, s[0]), ir_float(b, 0), ir_float(b, 1));
}

static ir_value
build_sge(struct ir_builder *b, const ir_value *s)
{
    return ir_alu1(b, IR_B2F, ir_alu2(b, IR_FGE, s[0], s[1]));
}

static ir_value
build_slt(struct ir_builder *b, const ir_value *s)
{
    return ir_alu1(b, IR_B2F, ir_alu2(b, IR_FLT, s[0], s[1]));
}

static ir_value
build_sub(struct ir_builder *b, const ir_value *s)
{
    return ir_fsub(b, s[0], s[1]);
}

/* Gives the coordinate that is sampled. */
static ir_value
build_txp(struct ir_builder *b, const ir_value *s)
{
    return times(b, s[0], ir_alu1(b, IR_FRCP, ir_lane(s[0], 3)));
}

static ir_value
build_xpd(struct ir_builder *b, const ir_value *s)
{
    enum { YZX = IR_SWIZZLE(1, 2, 0, 0), ZXY = IR_SWIZZLE(2, 0, 1, 0) };
    ir_value cross = ir_fsub(b, times(b, ir_swizzle(s[0], 3, YZX), ir_swizzle(s[1], 3, ZXY)),
                             times(b, ir_swizzle(s[0], 3, ZXY), ir_swizzle(s[1], 3, YZX)));

    return ir_vec(b, (ir_value[]){ cross, ir_float(b, 1) }, 2);
}

/* clang-format off */
const struct asm_operation asm_operations[] = {
    { "ABS", VS | FS, ASM_VECTOR_FORM,  1, .op = IR_FABS },
    { "ADD", VS | FS, ASM_VECTOR_FORM,  2, .op = IR_FADD },
    { "ARL", VS,      ASM_ADDRESS_FORM, 1, build_arl },
    { "CMP", FS,      ASM_VECTOR_FORM,  3, build_cmp },
    { "COS", FS,      ASM_SCALAR_FORM,  1, .op = IR_FCOS },
    { "DP3", VS | FS, ASM_VECTOR_FORM,  2, build_dp3 },
    { "DP4", VS | FS, ASM_VECTOR_FORM,  2, .op = IR_FDOT },
    { "DPH", VS | FS, ASM_VECTOR_FORM,  2, build_dph },
    { "DST", VS | FS, ASM_VECTOR_FORM,  2, build_dst },
    { "EX2", VS | FS, ASM_SCALAR_FORM,  1, .op = IR_FEXP2 },
    { "EXP", VS,      ASM_SCALAR_FORM,  1, build_exp },
    { "FLR", VS | FS, ASM_VECTOR_FORM,  1, .op = IR_FFLOOR },
    { "FRC", VS | FS, ASM_VECTOR_FORM,  1, .op = IR_FFRACT },
    { "KIL", FS,      ASM_KILL_FORM,    1, build_kil },
    { "LG2", VS | FS, ASM_SCALAR_FORM,  1, build_lg2 },
    { "LIT", VS | FS, ASM_VECTOR_FORM,  1, build_lit },
    { "LOG", VS,      ASM_SCALAR_FORM,  1, build_log },
    { "LRP", FS,      ASM_VECTOR_FORM,  3, build_lrp },
    { "MAD", VS | FS, ASM_VECTOR_FORM,  3, build_mad },
    { "MAX", VS | FS, ASM_VECTOR_FORM,  2, .op = IR_FMAX },
    { "MIN", VS | FS, ASM_VECTOR_FORM,  2, .op = IR_FMIN },
    { "MOV", VS | FS, ASM_VECTOR_FORM,  1, build_same },
    { "MUL", VS | FS, ASM_VECTOR_FORM,  2, .op = IR_FMUL },
    { "POW", VS | FS, ASM_SCALAR_FORM,  2, build_pow },
    { "RCP", VS | FS, ASM_SCALAR_FORM,  1, build_rcp },
    { "RSQ", VS | FS, ASM_SCALAR_FORM,  1, build_rsq },
    { "SCS", FS,      ASM_SCALAR_FORM,  1, build_scs },
    { "SGE", VS | FS, ASM_VECTOR_FORM,  2, build_sge },
    { "SIN", FS,      ASM_SCALAR_FORM,  1, .op = IR_FSIN },
    { "SLT", VS | FS, ASM_VECTOR_FORM,  2, build_slt },
    { "SUB", VS | FS, ASM_VECTOR_FORM,  2, build_sub },
    { "SWZ", VS | FS, ASM_SWIZZLE_FORM, 1, build_same },
    { "TEX", FS,      ASM_SAMPLE_FORM,  1, build_same, IR_TEX },
    { "TXB", FS,      ASM_SAMPLE_FORM,  1, build_same, IR_TEX_BIAS },
    { "TXP", FS,      ASM_SAMPLE_FORM,  1, build_txp, IR_TEX },
    { "XPD", VS | FS, ASM_VECTOR_FORM,  2, build_xpd },
};
/* clang-format on */

const unsigned asm_operation_count = ARRAY_SIZE(asm_operations);
