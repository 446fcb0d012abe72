/* Any arithmetic instruction, one lane at a time: the plain statement of what each does [IVB 4.3 §6].
 *
 * It serves what has no vector plan: indirect operands, odd regions and the rarer opcodes. Wide integers share
 * the arithmetic but have planned operands, since loops of products would otherwise crawl.
 */
#include <math.h>

#include "model/gpu/eu/vector.h"
#include "util/format/scalar.h"

/* Integers keep the EU's guard bits. */
struct value {
    bool is_float;
    float real;
    int64_t integer;
};

struct lane {
    struct eu_thread *thread;
    const struct isa_inst *inst;
    unsigned index;
};

static struct value
real(float value)
{
    return (struct value){ .is_float = true, .real = value };
}

static struct value
integer(int64_t value)
{
    return (struct value){ .real = (float)value, .integer = value };
}

static bool
writes_two_registers(const struct isa_inst *inst)
{
    return inst->exec_size * inst->dst.hstride * isa_type_size(inst->dst.type) > ISA_GRF_SIZE;
}

/* In the second half of such an instruction, an indirect operand starts again at the next address word
 * [IVB 4.3 §3.3.9]. */
static bool
takes_next_word(struct lane lane, const struct isa_operand *operand)
{
    return operand->indirect && (operand->hstride || operand->vstride) && writes_two_registers(lane.inst) &&
           lane.index >= lane.inst->exec_size / 2u;
}

static uint8_t *
locate(struct lane lane, const struct isa_operand *operand, unsigned address_word, unsigned offset)
{
    struct eu_thread *thread = lane.thread;
    unsigned at = eu_operand_base(operand) + offset;

    if (operand->indirect) {
        uint16_t address;

        memcpy(&address, thread->bytes + EU_ADDRESS + address_word % 16 * 2, sizeof address);
        at = (uint16_t)(address + operand->offset) + offset;
        if (at / ISA_GRF_SIZE != (at - offset) / ISA_GRF_SIZE && lane.inst->opcode != ISA_PLN)
            gpu_report(thread->gpu, "region", "the elements under one address word cross a register boundary");
    }
    /* An index out of an array's range is the shader's affair: the EU reads junk and carries on [IVB 4.3 §4.4.3]. */
    bool in_range = at + 4 <= (operand->file == ISA_GRF ? EU_GRF_BYTES + 3 : EU_REGISTER_BYTES);
    return thread->bytes + (in_range ? at : EU_SINK);
}

static struct value
typed(unsigned type, uint32_t bits)
{
    switch (type) {
    case ISA_VF:
    case ISA_F: return real(bits_float(bits));
    case ISA_V:
    case ISA_D: return integer((int32_t)bits);
    case ISA_W: return integer((int16_t)bits);
    case ISA_B: return integer((int8_t)bits);
    case ISA_UW: return integer((uint16_t)bits);
    case ISA_UB: return integer((uint8_t)bits);
    default: return integer(bits);
    }
}

static struct value
read_at(struct lane lane, const struct isa_operand *src, unsigned address_word, unsigned offset)
{
    uint32_t bits;

    if (eu_is_integer_acc(src))
        bits = lane.thread->integer_acc[lane.index % 16];
    else
        memcpy(&bits, locate(lane, src, address_word, offset), sizeof bits);

    struct value value = typed(src->type, bits);
    if (src->abs)
        value = value.is_float ? real(fabsf(value.real)) : integer(llabs(value.integer));
    if (src->negate)
        value = value.is_float ? real(-value.real) : integer(-value.integer);
    return value;
}

static struct value
source(struct lane lane, unsigned index)
{
    const struct isa_operand *src = &lane.inst->src[index];

    if (src->file == ISA_IMM)
        return typed(src->type, eu_immediate_lane(src, lane.index));
    if (src->indirect && src->vstride == ISA_VSTRIDE_PER_ROW) {
        unsigned width = MAX(src->width, 1);
        return read_at(lane, src, src->nr + lane.index / width,
                       lane.index % width * src->hstride * isa_type_size(src->type));
    }
    if (takes_next_word(lane, src))
        return read_at(lane, src, src->nr + 1, isa_lane_offset(lane.inst, src, lane.index - lane.inst->exec_size / 2));
    return read_at(lane, src, src->nr, isa_lane_offset(lane.inst, src, lane.index));
}

static float
element(struct lane lane, unsigned index, unsigned number)
{
    return read_at(lane, &lane.inst->src[index], lane.inst->src[index].nr, number * 4).real;
}

static uint8_t *
float_acc(struct lane lane)
{
    return lane.thread->bytes + EU_ACC + ((lane.inst->group & 8) + lane.index) % 16 * 4;
}

static bool
holds(unsigned condition, struct value a, struct value b)
{
    bool floats = a.is_float || b.is_float;
    bool less = floats ? a.real < b.real : a.integer < b.integer;
    bool equal = floats ? a.real == b.real : a.integer == b.integer;
    bool unordered = isunordered(a.real, b.real);

    switch (condition) {
    case ISA_COND_Z: return equal;
    case ISA_COND_NZ: return !equal;
    case ISA_COND_G: return !less && !equal && !unordered;
    case ISA_COND_GE: return !less && !unordered;
    case ISA_COND_L: return less;
    case ISA_COND_LE: return less || equal;
    default: return condition == ISA_COND_U && unordered;
    }
}

static float
dot(struct lane lane, unsigned terms)
{
    float sum = 0;

    lane.index &= ~3u;
    for (unsigned i = 0; i < terms; i++, lane.index++) {
        float product = source(lane, 0).real * source(lane, 1).real;
        sum = i ? sum + product : product;
    }
    return lane.inst->opcode == ISA_DPH ? sum + source(lane, 1).real : sum;
}

static struct value
on_floats(struct lane lane, float a, float b, float c)
{
    unsigned coordinate = lane.index / 8 * 16 + lane.index % 8;
    float acc;

    switch (lane.inst->opcode) {
    case ISA_ADD: return real(a + b);
    case ISA_MUL: return real(a * b);
    case ISA_MAC: memcpy(&acc, float_acc(lane), sizeof acc); return real(acc + a * b);
    case ISA_MAD: return real(a + b * c);
    case ISA_LRP: return real(a * b + (1 - a) * c);
    case ISA_LINE: return real(element(lane, 0, 0) * b + element(lane, 0, 3));
    case ISA_PLN:
        return real(element(lane, 0, 0) * element(lane, 1, coordinate) +
                    element(lane, 0, 1) * element(lane, 1, coordinate + 8) + element(lane, 0, 3));
    case ISA_DP2: return real(dot(lane, 2));
    case ISA_DP3:
    case ISA_DPH: return real(dot(lane, 3));
    case ISA_DP4: return real(dot(lane, 4));
    case ISA_FRC: return real(a - floorf(a));
    case ISA_RNDD: return real(floorf(a));
    case ISA_RNDU: return real(ceilf(a));
    case ISA_RNDE: return real(rintf(a));
    case ISA_RNDZ: return real(truncf(a));
    case ISA_F32TO16: return integer(float_to_half(a));
    case ISA_MATH: return real(eu_math(lane.inst->math, splat(a), splat(b), lane.thread->alternate_floats)[0]);
    default: return real(bits_float(GPU_POISON));
    }
}

static int64_t
extract_field(uint32_t width, uint32_t offset, uint32_t bits, bool is_signed)
{
    if (!width)
        return 0;

    unsigned left = width + offset < 32 ? 32 - width - offset : 0;
    return is_signed ? (int64_t)((int32_t)(bits << left) >> (left + offset))
                     : (int64_t)(bits << left >> (left + offset));
}

static uint32_t
reverse_bits(uint32_t bits)
{
    uint32_t reversed = 0;

    foreach_bit (i, bits)
        reversed |= BIT(31 - i);
    return reversed;
}

static int64_t
divide(unsigned function, int64_t a, int64_t b, bool is_signed)
{
    if (!b) /* [IVB 4.3 §6.41.9] */
        return !is_signed ? UINT32_MAX : a < 0 ? INT32_MIN : INT32_MAX;
    return function == ISA_MATH_INTMOD ? a % b : a / b;
}

/* `acc` is what the accumulator would receive, where that is not the result. */
static ALWAYS_INLINE int64_t
on_integers(struct lane lane, unsigned opcode, int64_t a, int64_t b, int64_t c, int64_t *acc)
{
    const struct isa_inst *inst = lane.inst;
    bool is_signed = isa_type_is_signed(inst->src[0].type);
    bool dwords = isa_type_size(inst->src[0].type) == 4 && isa_type_size(inst->src[1].type) == 4;
    uint64_t old_acc = lane.thread->integer_acc[lane.index % 16];
    uint32_t bits = a;

    switch (opcode) {
    case ISA_MOV: return *acc = a;
    case ISA_NOT: return *acc = ~a;
    case ISA_AND: return *acc = a & b;
    case ISA_OR: return *acc = a | b;
    case ISA_XOR: return *acc = a ^ b;
    case ISA_SHL: return *acc = (int64_t)((uint64_t)a << (b & 31));
    case ISA_SHR: return *acc = bits >> (b & 31);
    case ISA_ASR: return *acc = (int32_t)bits >> (b & 31);
    case ISA_ADD: return *acc = a + b;
    case ISA_AVG: return *acc = (a + b + 1) >> 1;
    case ISA_MUL: return *acc = a * (dwords ? b & 0xffff : b); /* E5 */
    case ISA_MAC: return *acc = old_acc + a * (dwords ? b & 0xffff : b);
    case ISA_MACH: *acc = old_acc + ((uint64_t)(a * (b >> 16)) << 16); return *acc >> 32;
    case ISA_ADDC: *acc = (a + b) >> 32 & 1; return a + b;
    case ISA_SUBB: *acc = a < b; return a - b;
    case ISA_LZD: return 32 - last_bit(bits);
    case ISA_FBH: bits = is_signed && a < 0 ? ~bits : bits; return bits ? (int)(32 - last_bit(bits)) : -1;
    case ISA_FBL: return bits ? __builtin_ctz(bits) : -1;
    case ISA_CBIT: return count_bits(bits);
    case ISA_BFREV: return reverse_bits(bits);
    case ISA_BFE: return extract_field(a & 31, b & 31, c, is_signed);
    case ISA_BFI1: return (uint32_t)(BIT_MASK(a & 31) << (b & 31));
    case ISA_BFI2: return ((bits ? (uint32_t)b << __builtin_ctz(bits) : 0) & bits) | (c & ~bits);
    case ISA_MATH: return divide(inst->math, a, b, is_signed);
    default: return GPU_POISON;
    }
}

/* The bits that the destination receives [IVB 4.3 §2.4]. */
static uint32_t
to_destination(const struct isa_inst *inst, struct value value)
{
    if (inst->dst.type == ISA_F)
        return float_bits(inst->saturate ? CLAMP(value.real, 0.0f, 1.0f) : value.real);

    unsigned bits = isa_type_size(inst->dst.type) * 8;
    bool is_signed = isa_type_is_signed(inst->dst.type);
    int64_t most = BIT_MASK(MIN(bits, 32) - is_signed), least = is_signed ? -most - 1 : 0;

    if (value.is_float)
        return isnan(value.real) ? 0 : (int64_t)CLAMP((double)value.real, (double)least, (double)most);
    return inst->saturate ? CLAMP(value.integer, least, most) : value.integer;
}

struct outcome {
    uint32_t bits, remainder;
    int64_t acc;
    bool flag;
};

static struct outcome
evaluate(struct lane lane, const struct eu_op *op, bool predicate)
{
    const struct isa_inst *inst = lane.inst;
    struct value src[3] = {}, result;
    struct outcome out = {};

    for (unsigned i = 0; i < isa_source_count(inst); i++)
        src[i] = source(lane, i);

    switch (inst->opcode) {
    case ISA_CMP:
    case ISA_CMPN:
        out.flag = holds(op->condition, src[0], src[1]) || (inst->opcode == ISA_CMPN && isnan(src[1].real));
        out.bits = out.flag ? ~0u : 0;
        return out;
    case ISA_SEL:
        if (op->condition)
            predicate = holds(op->condition, src[0], src[1]) || isnan(src[1].real);
        result = src[!predicate];
        out.acc = result.integer;
        break;
    case ISA_MOV:
        result = src[0];
        out.acc = result.integer;
        break;
    case ISA_F16TO32: result = real(half_to_float(src[0].integer)); break;
    default:
        if (src[0].is_float || src[1].is_float)
            result = on_floats(lane, src[0].real, src[1].real, src[2].real);
        else
            result = integer(on_integers(lane, inst->opcode, src[0].integer, src[1].integer, src[2].integer, &out.acc));
    }

    if (inst->opcode == ISA_MATH && inst->math == ISA_MATH_INTDIVMOD)
        out.remainder = divide(ISA_MATH_INTMOD, src[0].integer, src[1].integer, isa_type_is_signed(inst->dst.type));

    out.bits = to_destination(inst, result);
    struct value stored = typed(inst->dst.type, out.bits);
    out.flag = op->condition == ISA_COND_O ? (stored.is_float ? isinf(stored.real) : stored.integer != result.integer)
                                           : holds(op->condition, stored, integer(0));
    return out;
}

static void
write_lane(struct lane lane, const struct outcome *out)
{
    const struct isa_inst *inst = lane.inst;
    const struct isa_operand *dst = &inst->dst;
    bool next_word = takes_next_word(lane, dst);
    unsigned size = MIN(isa_type_size(dst->type), 4);
    unsigned offset = (lane.index - (next_word ? inst->exec_size / 2 : 0)) * dst->hstride * size;

    if (eu_is_integer_acc(dst) || (inst->acc_write && dst->type != ISA_F))
        lane.thread->integer_acc[lane.index % 16] = out->acc;
    else if (inst->acc_write)
        memcpy(float_acc(lane), &out->bits, sizeof out->bits);

    if (!eu_is_integer_acc(dst) && !isa_is_null(dst))
        memcpy(locate(lane, dst, dst->nr + next_word, offset), &out->bits, size);
    if (inst->opcode == ISA_MATH && inst->math == ISA_MATH_INTDIVMOD)
        memcpy(locate(lane, dst, dst->nr, offset + ISA_GRF_SIZE), &out->remainder, size);
}

void
eu_run_by_lane(struct eu_thread *thread, const struct eu_op *op, uint32_t enables, uint32_t predicate)
{
    const struct isa_inst *inst = &op->inst;
    uint32_t first_half = BIT_MASK(writes_two_registers(inst) ? inst->exec_size / 2 : 32); /* E3 */
    uint32_t halves[2] = { enables & first_half, enables & ~first_half }, flags = 0;
    struct outcome outcomes[32];

    for (unsigned half = 0; half < 2; half++) {
        foreach_bit (i, halves[half]) {
            outcomes[i] = evaluate((struct lane){ thread, inst, i }, op, predicate >> i & 1);
            flags |= (uint32_t)outcomes[i].flag << i;
        }
        foreach_bit (i, halves[half])
            write_lane((struct lane){ thread, inst, i }, &outcomes[i]);
    }
    if (op->sets_flag)
        eu_write_flag(thread, inst, flags, enables);
}

static ALWAYS_INLINE void
run_wide(unsigned opcode, struct eu_thread *thread, const struct eu_op *op, uint32_t enables)
{
    const struct isa_inst *inst = &op->inst;
    bool from_acc = eu_is_integer_acc(&inst->src[0]), to_acc = eu_is_integer_acc(&inst->dst);
    int64_t keep[2] = { inst->src[0].type == ISA_D ? -1 : (int64_t)UINT32_MAX,
                        inst->src[1].type == ISA_D ? -1 : (int64_t)UINT32_MAX };
    int64_t acc[8];
    int32_t in[2][8], out[8] = {};

#pragma GCC unroll 4
    for (unsigned i = 0; i < 4; i++)
        store4(&in[i / 2][i % 2 * 4], fetch(thread, &op->src[i / 2], i % 2, false));

    foreach_bit (i, enables) {
        int64_t a = (from_acc ? (int32_t)thread->integer_acc[i] : in[0][i]) & keep[0], b = in[1][i] & keep[1];

        acc[i] = 0;
        int64_t result = on_integers((struct lane){ thread, inst, i }, opcode, a, b, 0, &acc[i]);
        out[i] = unlikely(inst->saturate) ? to_destination(inst, integer(result)) : (uint32_t)result;
    }
    if (to_acc || inst->acc_write) {
        foreach_bit (i, enables)
            thread->integer_acc[i] = acc[i];
    }
    if (!to_acc) {
        foreach_bit (i, enables)
            memcpy(thread->bytes + op->dst_at[i / 4] + i % 4 * 4, &out[i], sizeof out[i]);
    }
}

void
eu_run_wide(struct eu_thread *thread, const struct eu_op *op, uint32_t enables)
{
    switch (op->inst.opcode) {
    case ISA_MUL: run_wide(ISA_MUL, thread, op, enables); break;
    case ISA_MACH: run_wide(ISA_MACH, thread, op, enables); break;
    default: run_wide(op->inst.opcode, thread, op, enables);
    }
}
