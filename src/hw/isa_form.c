/* An instruction's form: all that the chip could mind about it, without register numbers and values.
 *
 *     (+f1.0) add.sat(16) g8<1>F -g2<8,8,1>F 0.5F
 *     add (16) align1 pred=+ flag=other sat dst=g<1>:F src0=-g<8,8,1>:F src1=imm:F
 *
 * tests/hw/forms.py compares the forms of two drivers.
 */
#include "hw/isa.h"
#include "hw/isa_message.h"
#include "util/text.h"

static void
add_if(struct text *text, bool present, const char *word)
{
    if (present)
        text_puts(text, word);
}

/* A `+` marks a region that starts inside its register. */
static void
add_region(struct text *text, const struct isa_inst *inst, const struct isa_operand *operand)
{
    bool is_dst = operand == &inst->dst, scalar = !is_dst && !operand->vstride && (inst->align16 || !operand->hstride);

    if (is_dst || inst->align16)
        text_printf(text, "<%u>", is_dst ? operand->hstride : operand->vstride);
    else
        text_printf(text, "<%u,%u,%u>", operand->vstride, operand->width, operand->hstride);
    add_if(text, operand->subnr && !scalar && inst->exec_size > 1, "+");
    add_if(text, inst->align16 && is_dst && operand->writemask != 0xf, ".mask");
    add_if(text, inst->align16 && !is_dst && operand->swizzle != ISA_SWIZZLE_XYZW, ".swizzle");
}

static void
add_operand(struct text *text, const struct isa_inst *inst, const struct isa_operand *operand)
{
    add_if(text, operand->negate, "-");
    add_if(text, operand->abs, "|");
    if (operand->file == ISA_IMM) {
        text_puts(text, "imm");
    } else {
        text_puts(text, operand->indirect ? "g[a]" : operand->file == ISA_GRF ? "g" : isa_arf_name(operand->nr));
        add_region(text, inst, operand);
    }
    text_printf(text, ":%s", isa_type_name(operand->type));
}

static void
add_port_message(struct text *text, unsigned sfid, uint32_t descriptor)
{
    unsigned surface = isa_desc_get(descriptor, ISA_DESC_SURFACE);

    if (sfid == ISA_SFID_DATA_CACHE && isa_desc_get(descriptor, ISA_DESC_SCRATCH)) {
        text_printf(text, " scratch=%u", isa_desc_get(descriptor, ISA_DESC_SCRATCH_WRITE));
        return;
    }
    text_printf(text, " type=%u control=%u", isa_desc_get(descriptor, ISA_DESC_PORT_TYPE),
                isa_desc_get(descriptor, ISA_DESC_PORT_CONTROL));
    add_if(text, surface == ISA_SURFACE_STATELESS, " stateless");
    add_if(text, surface == ISA_SURFACE_SLM, " slm");
}

static void
add_message(struct text *text, const struct isa_inst *inst)
{
    uint32_t descriptor = inst->src[1].imm;

    text_printf(text, " unit=%s", isa_unit_name(inst->sfid));
    add_if(text, inst->eot, " eot");
    if (inst->src[1].file != ISA_IMM) {
        text_puts(text, " indirect");
        return;
    }
    switch (inst->sfid) {
    case ISA_SFID_SAMPLER:
        text_printf(text, " type=%u mode=%u", isa_desc_get(descriptor, ISA_DESC_SAMPLER_TYPE),
                    isa_desc_get(descriptor, ISA_DESC_SAMPLER_MODE));
        break;
    case ISA_SFID_URB:
        text_printf(text, " type=%u", isa_desc_get(descriptor, ISA_DESC_URB_OPCODE));
        add_if(text, isa_desc_get(descriptor, ISA_DESC_URB_INTERLEAVE), " interleave");
        add_if(text, isa_desc_get(descriptor, ISA_DESC_URB_COMPLETE), " complete");
        add_if(text, isa_desc_get(descriptor, ISA_DESC_URB_PER_SLOT), " per-slot");
        break;
    case ISA_SFID_INTERPOLATOR: text_printf(text, " control=%#x", descriptor & 0x7ff00); break; /* less the offsets */
    case ISA_SFID_GATEWAY:
    case ISA_SFID_SPAWNER: text_printf(text, " control=%#x", descriptor & 0x7ffff); break;
    default: add_port_message(text, inst->sfid, descriptor);
    }
    add_if(text, isa_desc_get(descriptor, ISA_DESC_HEADER), " header");
    text_printf(text, " mlen=%u rlen=%u", isa_desc_get(descriptor, ISA_DESC_LENGTH),
                isa_desc_get(descriptor, ISA_DESC_RESPONSE));
}

static void
add_controls(struct text *text, const struct isa_inst *inst)
{
    static const char *const conditions[16] = { "",      "equality", "equality", "order",    "order",
                                                "order", "order",    "?",        "overflow", "unordered" };
    bool conditional = inst->condition && inst->opcode != ISA_MATH && isa_opcodes[inst->opcode].class != ISA_CLASS_SEND;

    if (inst->group)
        text_printf(text, " group=%u", inst->group);
    add_if(text, inst->no_mask, " nomask");
    if (inst->predicate)
        text_printf(text, " pred=%c%s", inst->predicate_inverse ? '-' : '+', isa_predicate_name(inst));
    if (conditional)
        text_printf(text, " cond=%s", conditions[inst->condition] ? conditions[inst->condition] : "?");
    add_if(text, inst->flag && (inst->predicate || (conditional && inst->opcode != ISA_SEL)), " flag=other");
    add_if(text, inst->saturate, " sat");
    add_if(text, inst->acc_write, " accwr");
    add_if(text, inst->no_dd_clear, " noddclr");
    add_if(text, inst->no_dd_check, " noddchk");
    add_if(text, inst->thread_control == ISA_THREAD_ATOMIC, " atomic");
    add_if(text, inst->thread_control == ISA_THREAD_SWITCH, " switch");
}

void
isa_print_form(struct text *text, const struct isa_inst *inst)
{
    const struct isa_opcode_info *info = &isa_opcodes[inst->opcode];

    text_puts(text, info->name ? info->name : "illegal");
    if (inst->opcode == ISA_NOP || !info->name)
        return;
    if (inst->opcode == ISA_MATH)
        text_printf(text, ".%s", isa_math_name(inst->math));
    text_printf(text, " (%u) %s", inst->exec_size, inst->align16 ? "align16" : "align1");
    add_controls(text, inst);
    if (info->class == ISA_CLASS_BRANCH)
        return;

    text_puts(text, " dst=");
    add_operand(text, inst, &inst->dst);
    if (info->class == ISA_CLASS_SEND) {
        add_message(text, inst);
        return;
    }
    for (unsigned i = 0; i < isa_source_count(inst); i++) {
        text_printf(text, " src%u=", i);
        add_operand(text, inst, &inst->src[i]);
    }
}
