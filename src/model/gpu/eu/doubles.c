/* Instructions with a double-precision operand [IVB 4.3 §3.3.9, §2.4.5].
 *
 * Execution sizes, regions and swizzles count dwords, so double n is made of lanes 2n and 2n + 1, and a narrower
 * operand uses only the even lanes. Masks and flags count doubles (E19). Denormals are flushed, as dispatch sets cr0.
 */
#include <math.h>

#include "model/gpu/eu/thread.h"
#include "util/double_bits.h"

enum { MOST_DOUBLES = 8 };

static bool
is_direct(const struct isa_operand *operand)
{
    return !operand->indirect && (operand->file != ISA_ARF || isa_is_null(operand));
}

bool
eu_models_doubles(const struct isa_inst *inst)
{
    unsigned opcode = inst->opcode;
    bool known = opcode == ISA_MOV || opcode == ISA_SEL || opcode == ISA_ADD || opcode == ISA_MUL ||
                 opcode == ISA_MAD || opcode == ISA_CMP;

    for (unsigned i = 0; i < isa_source_count(inst); i++)
        known &= is_direct(&inst->src[i]);
    /* A write mask of xy or zw is said to count dwords; nothing shows how. */
    return known && is_direct(&inst->dst) && !inst->acc_write && inst->exec_size <= 2 * MOST_DOUBLES &&
           !(inst->align16 && (inst->dst.writemask == 3 || inst->dst.writemask == 0xc));
}

static ALWAYS_INLINE uint32_t
read_lane(const struct eu_thread *thread, const struct eu_op *op, unsigned index, unsigned lane)
{
    uint32_t bits;

    if (op->inst.src[index].file == ISA_IMM)
        return eu_immediate_lane(&op->inst.src[index], lane);
    memcpy(&bits, thread->bytes + op->lane_at[index][lane], sizeof bits);
    return bits;
}

static ALWAYS_INLINE double
read_source(const struct eu_thread *thread, const struct eu_op *op, unsigned index, unsigned n)
{
    const struct isa_operand *src = &op->inst.src[index];
    uint32_t low = read_lane(thread, op, index, 2 * n);
    double value;

    switch (src->type) {
    case ISA_DF: value = bits_double((uint64_t)read_lane(thread, op, index, 2 * n + 1) << 32 | low); break;
    case ISA_F:
    case ISA_VF: value = widen_float_bits(low); break;
    case ISA_D: value = (int32_t)low; break;
    case ISA_W: value = (int16_t)low; break;
    case ISA_UW: value = (uint16_t)low; break;
    default: value = low; break;
    }
    value = src->abs ? fabs(value) : value;
    if (!src->negate)
        return value;
    return isa_type_is_float(src->type) ? -value : 0 - value;
}

static bool
holds(unsigned condition, double a, double b)
{
    switch (condition) {
    case ISA_COND_Z: return a == b;
    case ISA_COND_NZ: return a != b;
    case ISA_COND_G: return a > b;
    case ISA_COND_GE: return a >= b;
    case ISA_COND_L: return a < b;
    case ISA_COND_LE: return a <= b;
    default: return condition == ISA_COND_U && isunordered(a, b);
    }
}

static double
compute(const struct isa_inst *inst, const double in[3], bool predicate)
{
    switch (inst->opcode) {
    case ISA_ADD: return in[0] + in[1];
    case ISA_MUL: return in[0] * in[1];
    case ISA_MAD: return fma(in[1], in[2], in[0]);
    case ISA_SEL: return in[!(inst->condition ? holds(inst->condition, in[0], in[1]) || isnan(in[1]) : predicate)];
    default: return in[0];
    }
}

static uint64_t
to_destination(const struct isa_inst *inst, double value)
{
    if (isa_type_is_float(inst->dst.type)) {
        value = inst->saturate ? CLAMP(value, 0.0, 1.0) : value;
        return inst->dst.type == ISA_DF ? double_bits(value) : narrow_to_float_bits(value);
    }

    bool is_signed = isa_type_is_signed(inst->dst.type);
    double most = BIT_MASK(8 * isa_type_size(inst->dst.type) - is_signed), least = is_signed ? -most - 1 : 0;

    return isnan(value) ? 0 : (uint64_t)(int64_t)CLAMP(value, least, most);
}

/* The odd lanes of a narrower destination get junk. */
static void
write_result(struct eu_thread *thread, const struct eu_op *op, unsigned n, uint64_t bits)
{
    const struct isa_inst *inst = &op->inst;
    unsigned size = MIN(isa_type_size(inst->dst.type), 4);
    const uint32_t lanes[2] = { bits, inst->dst.type == ISA_DF || inst->opcode == ISA_CMP ? bits >> 32 : GPU_POISON };

    for (unsigned i = 0; i < 2; i++) {
        uint8_t *to = thread->bytes + op->lane_at[EU_DESTINATION][2 * n + i];

        if (size == sizeof *lanes)
            memcpy(to, &lanes[i], sizeof *lanes);
        else
            memcpy(to, &lanes[i], size);
    }
}

void
eu_run_doubles(struct eu_thread *thread, const struct eu_op *op, uint32_t enables, uint32_t predicate)
{
    const struct isa_inst *inst = &op->inst;
    uint64_t results[MOST_DOUBLES];
    unsigned sources = isa_source_count(inst);
    uint32_t flags = 0;

    foreach_bit (n, enables) {
        double in[3] = { 0 };

        for (unsigned i = 0; i < sources; i++)
            in[i] = read_source(thread, op, i, n);

        double value = compute(inst, in, predicate >> n & 1);
        bool flag = holds(inst->condition, value, inst->opcode == ISA_CMP ? in[1] : 0);

        results[n] = inst->opcode == ISA_CMP ? -(uint64_t)flag : to_destination(inst, value);
        flags |= (uint32_t)flag << n;
    }
    foreach_bit (n, enables)
        write_result(thread, op, n, results[n]);
    if (inst->condition && inst->opcode != ISA_SEL)
        eu_write_flag(thread, inst, flags, enables);
}
