/* Decides, once for each instruction, how it runs: as shuffles and arithmetic on host vectors if its operands allow,
 * and otherwise lane by lane. Both ways give the same results. */
#include "model/gpu/eu/kernel.h"

enum { ZERO_BYTE = 0x80 }; /* in a shuffle */

static const struct {
    uint8_t on_floats, on_integers;
} kinds[128] = {
    [ISA_MOV] = { EU_MOV, EU_IMOV }, [ISA_SEL] = { EU_SEL, EU_ISEL }, [ISA_CMP] = { EU_CMP, EU_ICMP },
    [ISA_ADD] = { EU_ADD, EU_IADD }, [ISA_MUL] = { EU_MUL, EU_IMUL }, [ISA_MAD] = { EU_MAD },
    [ISA_LRP] = { EU_LRP },          [ISA_PLN] = { EU_PLN },          [ISA_DP2] = { EU_DP2 },
    [ISA_DP3] = { EU_DP3 },          [ISA_DP4] = { EU_DP4 },          [ISA_DPH] = { EU_DPH },
    [ISA_FRC] = { EU_FRC },          [ISA_RNDD] = { EU_RNDD },        [ISA_RNDU] = { EU_RNDU },
    [ISA_RNDE] = { EU_RNDE },        [ISA_RNDZ] = { EU_RNDZ },        [ISA_MATH] = { EU_MATH },
    [ISA_NOT] = { 0, EU_NOT },       [ISA_AND] = { 0, EU_AND },       [ISA_OR] = { 0, EU_OR },
    [ISA_XOR] = { 0, EU_XOR },       [ISA_SHL] = { 0, EU_SHL },       [ISA_SHR] = { 0, EU_SHR },
    [ISA_ASR] = { 0, EU_ASR },
};

unsigned
eu_operand_base(const struct isa_operand *operand)
{
    if (operand->file == ISA_GRF)
        return operand->nr % ISA_GRF_COUNT * ISA_GRF_SIZE + operand->subnr;

    switch (operand->nr & 0xf0) {
    case ISA_ARF_ACC: return EU_ACC + (operand->nr & 1) * ISA_GRF_SIZE + operand->subnr;
    case ISA_ARF_FLAG: return EU_FLAGS + (operand->nr & 1) * 4 + operand->subnr % 4;
    case ISA_ARF_ADDRESS: return EU_ADDRESS + operand->subnr;
    case ISA_ARF_TIMESTAMP: return EU_TIMESTAMP + operand->subnr;
    default: return EU_SINK;
    }
}

/* Indirect operands and the wide integer accumulator have no fixed bytes. */
static bool
has_bytes(const struct isa_operand *operand)
{
    return !operand->indirect && !eu_is_integer_acc(operand);
}

static void
plan_immediate(struct eu_source *plan, const struct isa_operand *src)
{
    for (unsigned i = 0; i < 4; i++) {
        plan->flip[i] = eu_immediate_lane(src, i);
        plan->odd_flip[i] = plan->flip[i] ^ eu_immediate_lane(src, 4 + i);
        plan->adjust |= plan->odd_flip[i];
    }
}

/* Every four lanes must lie in 16 bytes, in the same pattern. */
static bool
plan_source(struct eu_source *plan, const struct isa_inst *inst, const struct isa_operand *src)
{
    if (src->file == ISA_IMM) {
        plan_immediate(plan, src);
        return true;
    }
    if (!has_bytes(src))
        return false;

    unsigned size = isa_type_size(src->type), base = eu_operand_base(src);
    unsigned place = isa_type_is_signed(src->type) ? 4 - size : 0;
    uint8_t shuffle[16];

    memset(shuffle, ZERO_BYTE, sizeof shuffle);
    for (unsigned lane = 0; lane < inst->exec_size; lane++) {
        unsigned quad = lane / 4;
        unsigned start = inst->align16 ? quad * src->vstride * size : isa_lane_offset(inst, src, quad * 4);
        unsigned within = isa_lane_offset(inst, src, lane) - start;
        uint8_t *bytes = &shuffle[lane % 4 * 4 + place];

        if (within > 16 - size || (quad && *bytes != within) || base + start > EU_REGISTER_BYTES - 16)
            return false;
        for (unsigned i = 0; i < MIN(size, 4); i++)
            bytes[i] = within + i;
        plan->at[quad] = base + start;
    }
    plan->shuffle = load4(shuffle);
    plan->keep = splat_int(-1);

    if (src->type == ISA_F) {
        plan->keep = splat_int(src->abs ? INT32_MAX : -1);
        plan->flip = splat_int(src->negate ? INT32_MIN : 0);
    } else {
        plan->sign_shift = place * 8;
        plan->abs = src->abs && isa_type_is_signed(src->type);
        plan->negate = src->negate;
        plan->adjust = place || plan->abs || plan->negate;
    }
    return true;
}

/* `pln` reads four floats from src0, and from src1 a register of each coordinate for every eight lanes. */
static bool
plan_plane(struct eu_op *op)
{
    struct isa_operand plane = op->inst.src[0];
    unsigned base = eu_operand_base(&op->inst.src[1]);

    plane.vstride = 0;
    plane.width = 4;
    plane.hstride = 1;
    if (!plan_source(&op->src[0], &op->inst, &plane) || base + op->quads * 32 > EU_GRF_BYTES)
        return false;

    op->src[2] = op->src[1];
    for (unsigned quad = 0; quad < op->quads; quad++) {
        op->src[1].at[quad] = base + quad / 2 * 64 + quad % 2 * 16;
        op->src[2].at[quad] = op->src[1].at[quad] + 32;
    }
    return true;
}

static bool
plan_destination(struct eu_op *op)
{
    const struct isa_inst *inst = &op->inst;
    unsigned size = isa_type_size(inst->dst.type), base = eu_operand_base(&inst->dst);
    unsigned stride = inst->exec_size == 1 ? size : size * inst->dst.hstride;
    uint8_t shuffle[16];

    if (!has_bytes(&inst->dst) || stride > 4 || !stride || base + stride * inst->exec_size > EU_REGISTER_BYTES - 16)
        return false;

    memset(shuffle, ZERO_BYTE, sizeof shuffle);
    for (unsigned lane = 0; lane < 4; lane++) {
        for (unsigned i = 0; i < size; i++)
            shuffle[lane * stride + i] = lane * 4 + i;
        op->dst_at[lane] = base == EU_SINK || lane * 4 >= inst->exec_size ? EU_SINK : base + lane * 4 * stride;
    }
    op->dst_shuffle = load4(shuffle);
    op->writes_dwords = size == 4;
    op->dst_lanes = lanes_of(op->enables);
    op->partial = (op->enables & 0xf) != 0xf;

    /* Sixteen lanes run as two halves, which is right only when they fill two registers (E3). */
    for (unsigned i = 0; i < isa_source_count(inst); i++) {
        if (op->quads == 4 && stride < 4 && inst->src[i].file == ISA_GRF && inst->src[i].nr == inst->dst.nr)
            return false;
    }
    return true;
}

/* The EU's integers are wider than 32 bits. Checks that the difference cannot show. */
static bool
fits_32_bits(const struct eu_op *op, unsigned sources)
{
    const struct isa_inst *inst = &op->inst;
    bool compares = op->kind == EU_ICMP || op->kind == EU_IMINMAX;
    bool any_signed = false, any_negated = false, wide_signed = false;

    for (unsigned i = 0; i < sources; i++) {
        const struct isa_operand *src = &inst->src[i];
        bool small_constant = src->file == ISA_IMM && src->type == ISA_D && (int32_t)src->imm >= 0;

        any_signed |= isa_type_is_signed(src->type) && !small_constant;
        any_negated |= src->negate;
        wide_signed |= src->type == ISA_D && (src->negate || src->abs);
    }
    if (inst->saturate && !op->float_result)
        return false;
    if (op->float_result && op->kind != EU_ICMP)
        return op->kind == EU_IMOV && !(op->is_unsigned && any_negated) && !inst->src[0].abs;
    if (op->kind == EU_SHR || op->kind == EU_ASR)
        return isa_type_size(inst->src[0].type) == 4 || inst->src[0].type == (op->kind == EU_SHR ? ISA_UW : ISA_W);
    return !compares || (!wide_signed && !(op->is_unsigned && (any_signed || any_negated)));
}

static bool
plan_vector(struct eu_op *op)
{
    const struct isa_inst *inst = &op->inst;
    unsigned sources = isa_source_count(inst);
    bool floats = isa_type_is_float(inst->src[0].type);

    op->kind = floats ? kinds[inst->opcode].on_floats : kinds[inst->opcode].on_integers;
    if (op->kind == EU_BY_LANE || inst->exec_size > 16 || inst->acc_write || op->condition > ISA_COND_LE)
        return false;

    for (unsigned i = 0; i < sources; i++) {
        if (isa_type_is_float(inst->src[i].type) != floats || !plan_source(&op->src[i], inst, &inst->src[i]))
            return false;
        op->is_unsigned |= inst->src[i].type == ISA_UD;
    }
    if (!plan_destination(op) || (op->kind == EU_PLN && !plan_plane(op)))
        return false;

    if (inst->opcode == ISA_SEL && op->condition) {
        bool least = op->condition == ISA_COND_L || op->condition == ISA_COND_LE;

        if (op->condition < ISA_COND_G)
            return false;
        op->kind = !floats ? EU_IMINMAX : least ? EU_MIN : EU_MAX;
    }
    if (op->kind == EU_IMUL && isa_type_size(inst->src[0].type) == 4 && isa_type_size(inst->src[1].type) == 4) {
        if (op->src[1].adjust)
            return false;
        op->src[1].keep &= 0xffff; /* E5 */
        op->src[1].flip &= 0xffff;
    }

    if (inst->opcode != ISA_CMP) {
        if (isa_type_size(inst->dst.type) < 4 && (floats || op->sets_flag))
            return false;
        if (floats && !op->float_result)
            op->conversion = op->unsigned_result ? EU_FLOAT_TO_UINT : EU_FLOAT_TO_INT;
        else if (!floats && op->float_result)
            op->conversion = op->is_unsigned       ? EU_UINT_TO_FLOAT
                             : inst->src[0].negate ? EU_NEGATED_INT_TO_FLOAT
                                                   : EU_INT_TO_FLOAT;
        op->saturate = inst->saturate && op->float_result;
    }
    op->finish = op->conversion || op->saturate || op->sets_flag;
    if (!op->finish && op->writes_dwords && !op->src[0].adjust && !op->src[1].adjust)
        op->plain = op->enables;
    return floats || fits_32_bits(op, sources);
}

/* Products in the accumulator, saturated sums, quotients and bit counts, on plain dwords. */
static bool
plan_wide(struct eu_op *op)
{
    const struct isa_inst *inst = &op->inst;
    unsigned sources = isa_source_count(inst);

    if (inst->exec_size > 8 || sources > 2 || op->condition || inst->opcode == ISA_SEL || inst->dst.type > ISA_D ||
        (inst->opcode == ISA_MATH && inst->math == ISA_MATH_INTDIVMOD))
        return false;

    memset(op->src, 0, sizeof op->src);
    for (unsigned i = 0; i < sources; i++) {
        const struct isa_operand *src = &inst->src[i];

        if (src->type > ISA_UW || src->abs || src->negate)
            return false;
        if (eu_is_integer_acc(src) ? i || src->type > ISA_D : !plan_source(&op->src[i], inst, src))
            return false;
    }
    return eu_is_integer_acc(&inst->dst) || plan_destination(op);
}

/* A double is two lanes. */
static void
plan_lanes(struct eu_op *op)
{
    const struct isa_inst *inst = &op->inst;
    unsigned stride = MIN(isa_type_size(inst->dst.type), 4) * inst->dst.hstride;

    for (unsigned lane = 0; lane < MIN(inst->exec_size, 16); lane++) {
        for (unsigned i = 0; i < isa_source_count(inst); i++) {
            struct isa_operand src = inst->src[i];

            src.type = src.type == ISA_DF ? ISA_UD : src.type;
            op->lane_at[i][lane] = MIN(eu_operand_base(&src) + isa_lane_offset(inst, &src, lane), EU_SINK);
        }
        op->lane_at[EU_DESTINATION][lane] = MIN(eu_operand_base(&inst->dst) + lane * stride, EU_SINK);
    }
}

static bool
plan_copy(struct eu_op *op)
{
    const struct isa_inst *inst = &op->inst;
    const struct isa_operand *src = &inst->src[0], *dst = &inst->dst;

    if (inst->opcode != ISA_MOV || inst->exec_size * dst->hstride > 8 || op->condition || inst->saturate ||
        inst->acc_write || src->type > ISA_D || dst->type > ISA_D || src->file != ISA_GRF || dst->file != ISA_GRF ||
        src->indirect || dst->indirect || src->abs || src->negate)
        return false;
    plan_lanes(op);
    return true;
}

/* E23. Nothing here would end any other `wait`. */
static bool
waits_for_gateway(const struct isa_inst *inst)
{
    return inst->opcode == ISA_WAIT && inst->exec_size == 1 && !inst->predicate && inst->src[0].file == ISA_ARF &&
           inst->src[0].nr == ISA_ARF_NOTIFY && !inst->src[0].subnr;
}

void
eu_plan(struct eu_op *op)
{
    const struct isa_inst *inst = &op->inst;
    unsigned class = isa_opcodes[inst->opcode].class;

    op->plain = ~0u;
    op->group = inst->group;
    op->quads = inst->exec_size > 8 ? 4 : 2;
    op->forced = inst->no_mask ? ~0u : 0;
    op->enables = BIT_MASK(inst->exec_size);
    op->predicated = inst->predicate != ISA_PRED_NONE;

    if (class == ISA_CLASS_BRANCH || inst->opcode == ISA_JMPI) {
        op->kind = EU_BRANCH;
        return;
    }
    if (inst->align16)
        op->enables &= inst->dst.writemask % 16 * 0x11111111u;

    if (class == ISA_CLASS_SEND) {
        op->kind = EU_SEND;
    } else if (class == ISA_CLASS_CONTROL) {
        op->kind = inst->opcode == ISA_NOP ? EU_NOTHING : waits_for_gateway(inst) ? EU_WAIT : EU_ILLEGAL;
    } else if (isa_uses_doubles(inst)) {
        op->doubles = true;
        op->kind = eu_models_doubles(inst) ? EU_DOUBLES : EU_ILLEGAL;
        op->enables &= BIT_MASK(inst->exec_size / 2); /* E19 */
        plan_lanes(op);
    } else {
        op->condition = inst->opcode == ISA_MATH ? ISA_COND_NONE : inst->condition;
        op->sets_flag = op->condition && inst->opcode != ISA_SEL; /* E13 */
        op->float_result = inst->dst.type == ISA_F;
        op->unsigned_result = !op->float_result && !isa_type_is_signed(inst->dst.type);
        if (inst->src[0].file == ISA_ARF && inst->src[0].nr == ISA_ARF_TIMESTAMP)
            op->kind = EU_READS_CLOCK;
        else if (!plan_vector(op))
            op->kind = plan_copy(op) ? EU_COPY : plan_wide(op) ? EU_WIDE : EU_BY_LANE;
    }
}
