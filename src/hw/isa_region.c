/* Which bytes and registers an instruction touches [IVB 4.3 §3.3.5]. */
#include "hw/isa.h"
#include "hw/isa_message.h"

unsigned
isa_lane_offset(const struct isa_inst *inst, const struct isa_operand *src, unsigned lane)
{
    unsigned size = isa_type_size(src->type), width = MAX(src->width, 1);

    if (!inst->align16)
        return (lane / width * src->vstride + lane % width * src->hstride) * size;
    if (isa_opcodes[inst->opcode].sources == 3 && !src->vstride)
        return 0;
    return (lane / 4 * src->vstride + (src->swizzle >> lane % 4 * 2 & 3)) * size;
}

bool
isa_uses_doubles(const struct isa_inst *inst)
{
    return inst->dst.type == ISA_DF || inst->src[0].type == ISA_DF;
}

static struct isa_span
span_of(const struct isa_operand *operand, unsigned bytes)
{
    if (operand->file != ISA_GRF || operand->indirect)
        return (struct isa_span){};
    return (struct isa_span){ operand->nr, DIV_ROUND_UP(operand->subnr + bytes, ISA_GRF_SIZE) };
}

/* A descriptor in a0 is not known, and counts as one register each way. */
static struct isa_span
message_span(const struct isa_inst *inst, const struct isa_operand *operand, enum isa_desc_field length)
{
    struct isa_span span = span_of(operand, 1);

    if (span.count && inst->src[1].file == ISA_IMM)
        span.count = isa_desc_get(inst->src[1].imm, length);
    return span;
}

struct isa_span
isa_written(const struct isa_inst *inst)
{
    const struct isa_operand *dst = &inst->dst;

    if (isa_opcodes[inst->opcode].class == ISA_CLASS_SEND)
        return message_span(inst, dst, ISA_DESC_RESPONSE);

    unsigned bytes = ((MAX(inst->exec_size, 1) - 1) * dst->hstride + 1) * MIN(isa_type_size(dst->type), 4);
    bool has_remainder = inst->opcode == ISA_MATH && inst->math == ISA_MATH_INTDIVMOD;
    return span_of(dst, bytes + (has_remainder ? ISA_GRF_SIZE : 0));
}

struct isa_span
isa_read(const struct isa_inst *inst, unsigned source)
{
    const struct isa_operand *src = &inst->src[source];
    unsigned size = isa_type_size(src->type), last = MAX(inst->exec_size, 1) - 1;

    if (isa_opcodes[inst->opcode].class == ISA_CLASS_SEND)
        return source ? (struct isa_span){} : message_span(inst, src, ISA_DESC_LENGTH);
    if (inst->opcode == ISA_PLN && source == 1)
        return span_of(src, inst->exec_size * 2 * size);

    unsigned bytes = isa_lane_offset(inst, src, last) + size;
    return span_of(src, size == 8 ? DIV_ROUND_UP(bytes, 2) : bytes); /* E19 */
}
