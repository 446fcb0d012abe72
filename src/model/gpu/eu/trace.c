/* Prints an instruction that has just run, with the lanes that it ran on and what it left in its destination. */
#include "model/gpu/eu/thread.h"
#include "util/debug.h"
#include "util/text.h"

static void
print_element(struct text *line, const uint8_t *at, unsigned type)
{
    uint32_t bits = 0;

    memcpy(&bits, at, MIN(isa_type_size(type), 4));
    if (bits == GPU_POISON)
        text_puts(line, " poison");
    else if (type == ISA_F)
        text_printf(line, " %.9g", bits_float(bits));
    else
        text_printf(line, type == ISA_D ? " %d" : " 0x%x", bits);
}

void
eu_trace(const struct eu_thread *thread, const struct eu_op *op, uint32_t enables)
{
    const struct isa_inst *inst = &op->inst;
    const struct isa_operand *dst = &inst->dst;
    unsigned base = eu_operand_base(dst), count = inst->exec_size, type = dst->type;
    unsigned stride = dst->hstride * isa_type_size(type);
    struct text line = {};

    if (op->kind == EU_SEND) {
        count = inst->src[1].file == ISA_IMM ? isa_desc_get(inst->src[1].imm, ISA_DESC_RESPONSE) * 8 : 0;
        type = ISA_F;
        stride = 4;
    }
    text_printf(&line, "%05x lanes %04x  ", op->offset, op->kind == EU_BRANCH ? thread->active : enables);
    isa_print(&line, inst);

    if (op->kind != EU_BRANCH && base != EU_SINK && !dst->indirect) {
        for (unsigned i = 0; i < count && base + i * stride < EU_SINK; i++) {
            text_puts(&line, i % 8 ? "" : "\n          =");
            print_element(&line, thread->bytes + base + i * stride, type);
        }
    }
    if (op->sets_flag)
        text_printf(&line, "\n          f%u.%u = %04x", inst->flag / 2, inst->flag % 2,
                    eu_read_flag(thread, inst->flag, 0) & 0xffff);
    debug_printf("%s\n", text_string(&line));
    text_free(&line);
}
