/* The disassembler. Its notation is the one that Intel's and Mesa's tools share, so listings can be read side by side.
 */
#include "hw/isa.h"
#include "hw/isa_message.h"
#include "util/text.h"

#define NAME(names, index) ((index) < ARRAY_SIZE(names) && (names)[index] ? (names)[index] : "?")

static const char *const type_names[] = { "UD", "D", "UW", "W", "UB", "B", "DF", "F", [ISA_UV] = "UV", "VF", "V" };
static const char *const condition_names[] = { "", "z", "nz", "g", "ge", "l", "le", NULL, "o", "u" };
static const char *const math_names[] = { NULL,  "inv", "log",  "exp", "sqrt",      "rsq",    "sin",
                                          "cos", NULL,  "fdiv", "pow", "intdivmod", "intdiv", "intmod" };
static const char *const align1_predicates[] = { "",        "",        ".anyv",   ".allv",  ".any2h",
                                                 ".all2h",  ".any4h",  ".all4h",  ".any8h", ".all8h",
                                                 ".any16h", ".all16h", ".any32h", ".all32h" };
static const char *const align16_predicates[] = { "", "", ".x", ".y", ".z", ".w", ".any4h", ".all4h" };
static const char *const architecture_names[] = { "null", "a", "acc", "f", [7] = "sr", "cr", "n", "ip", "tdr", "tm" };

const char *
isa_type_name(unsigned type)
{
    return NAME(type_names, type);
}

const char *
isa_arf_name(unsigned nr)
{
    return NAME(architecture_names, nr >> 4);
}

const char *
isa_math_name(unsigned function)
{
    return NAME(math_names, function);
}

const char *
isa_unit_name(unsigned sfid)
{
    static const char *const units[] = { "null", NULL,      "sampler", "gateway", "sampler-cache", "render",
                                         "urb",  "spawner", NULL,      "const",   "data",          "interpolator" };

    return NAME(units, sfid);
}

const char *
isa_predicate_name(const struct isa_inst *inst)
{
    return inst->align16 ? NAME(align16_predicates, inst->predicate) : NAME(align1_predicates, inst->predicate);
}

static void
print_register(struct text *text, const struct isa_operand *operand, bool always_subregister)
{
    unsigned element = operand->subnr / isa_type_size(operand->type), kind = operand->nr & 0xf0;

    if (operand->indirect) {
        text_printf(text, operand->nr ? "g[a0.%u" : "g[a0", operand->nr);
        text_printf(text, operand->offset ? " %d]" : "]", operand->offset);
        return;
    }
    if (operand->file == ISA_GRF) {
        text_printf(text, "g%u", operand->nr);
    } else {
        text_puts(text, isa_arf_name(kind));
        if (kind != ISA_ARF_NULL && kind != ISA_ARF_IP)
            text_printf(text, "%u", operand->nr & 0xf);
    }
    if (element || always_subregister)
        text_printf(text, ".%u", element);
}

static void
print_destination(struct text *text, const struct isa_inst *inst)
{
    print_register(text, &inst->dst, false);
    text_printf(text, "<%u>", inst->dst.hstride);
    if (inst->align16 && inst->dst.writemask != 0xf) {
        text_puts(text, ".");
        foreach_bit (c, inst->dst.writemask & 0xf)
            text_append(text, &"xyzw"[c], 1);
    }
    text_puts(text, isa_type_name(inst->dst.type));
}

static void
print_immediate(struct text *text, const struct isa_operand *src)
{
    switch (src->type) {
    case ISA_D: text_printf(text, "%dD", (int32_t)src->imm); break;
    case ISA_W: text_printf(text, "%dW", (int16_t)src->imm); break;
    case ISA_UW: text_printf(text, "0x%04xUW", src->imm & 0xffff); break;
    case ISA_F: text_printf(text, "0x%xF /* %gF */", src->imm, bits_float(src->imm)); break;
    case ISA_VF:
        text_printf(text, "0x%xVF /* [%gF, %gF, %gF, %gF]VF */", src->imm, isa_vf_value(src->imm),
                    isa_vf_value(src->imm >> 8), isa_vf_value(src->imm >> 16), isa_vf_value(src->imm >> 24));
        break;
    default: text_printf(text, "0x%08x%s", src->imm, isa_type_name(src->type));
    }
}

static void
print_swizzle(struct text *text, unsigned swizzle)
{
    if (swizzle == ISA_SWIZZLE_XYZW)
        return;
    text_puts(text, ".");
    for (unsigned i = 0; i < (swizzle % 0x55 ? 4 : 1); i++)
        text_append(text, &"xyzw"[swizzle >> 2 * i & 3], 1);
}

static void
print_source(struct text *text, const struct isa_inst *inst, const struct isa_operand *src)
{
    bool ternary = isa_opcodes[inst->opcode].sources == 3, replicated = ternary && !src->vstride;

    if (src->file == ISA_IMM) {
        print_immediate(text, src);
        return;
    }
    text_printf(text, "%s%s", src->negate ? "-" : "", src->abs ? "(abs)" : "");
    print_register(text, src, replicated);

    if (ternary)
        text_puts(text, replicated ? "<0,1,0>" : "<4,4,1>");
    else if (inst->align16)
        text_printf(text, "<%u>", src->vstride);
    else if (src->vstride == ISA_VSTRIDE_PER_ROW)
        text_printf(text, "<VxH,%u,%u>", src->width, src->hstride);
    else
        text_printf(text, "<%u,%u,%u>", src->vstride, src->width, src->hstride);

    if (inst->align16 && !replicated)
        print_swizzle(text, src->swizzle);
    text_puts(text, isa_type_name(src->type));
}

static void
print_sampler_message(struct text *text, uint32_t descriptor)
{
    static const char *const types[] = { "sample",
                                         "sample_b",
                                         "sample_l",
                                         "sample_c",
                                         "sample_d",
                                         "sample_b_c",
                                         "sample_l_c",
                                         "ld",
                                         "gather4",
                                         "lod",
                                         "resinfo",
                                         "sampleinfo",
                                         [ISA_SAMPLE_GATHER4_C] = "gather4_c",
                                         "gather4_po",
                                         "gather4_po_c",
                                         [ISA_SAMPLE_LD_MCS] = "ld_mcs",
                                         "ld2dms",
                                         "ld2dss" };
    static const char *const modes[] = { "SIMD4x2", "SIMD8", "SIMD16" };

    text_printf(text, "%s %s Surface = %u Sampler = %u", NAME(types, isa_desc_get(descriptor, ISA_DESC_SAMPLER_TYPE)),
                NAME(modes, isa_desc_get(descriptor, ISA_DESC_SAMPLER_MODE)),
                isa_desc_get(descriptor, ISA_DESC_SURFACE), isa_desc_get(descriptor, ISA_DESC_SAMPLER));
}

static void
print_urb_message(struct text *text, uint32_t descriptor)
{
    static const char *const opcodes[] = { "write HWord", "write OWord", "read HWord", "read OWord" };

    text_printf(text, "%u %s%s%s%s", isa_desc_get(descriptor, ISA_DESC_URB_OFFSET),
                NAME(opcodes, isa_desc_get(descriptor, ISA_DESC_URB_OPCODE)),
                isa_desc_get(descriptor, ISA_DESC_URB_PER_SLOT) ? " per-slot" : "",
                isa_desc_get(descriptor, ISA_DESC_URB_INTERLEAVE) ? " interleave" : "",
                isa_desc_get(descriptor, ISA_DESC_URB_COMPLETE) ? " complete" : "");
}

static void
print_port_message(struct text *text, unsigned sfid, uint32_t descriptor)
{
    static const char *const data_types[] = {
        "block read",       "unaligned block read", "dual block read", "dword read",   "byte read",
        "untyped read",     "untyped atomic",       "fence",           "block write",  NULL,
        "dual block write", "dword write",          "byte write",      "untyped write"
    };
    static const char *const render_types[] = {
        [ISA_RENDER_TYPED_READ] = "typed read", "typed atomic", "fence", [ISA_RENDER_TYPED_WRITE] = "typed write"
    };
    static const char *const kinds[] = { "SIMD16", "SIMD16/RepData", "SIMD8/DualSrcLow", "SIMD8/DualSrcHigh", "SIMD8" };
    unsigned type = isa_desc_get(descriptor, ISA_DESC_PORT_TYPE);
    bool render = sfid == ISA_SFID_RENDER_CACHE;

    if (sfid == ISA_SFID_DATA_CACHE && isa_desc_get(descriptor, ISA_DESC_SCRATCH)) {
        text_printf(text, "scratch %s Offset = %u", isa_desc_get(descriptor, ISA_DESC_SCRATCH_WRITE) ? "write" : "read",
                    isa_desc_get(descriptor, ISA_DESC_SCRATCH_OFFSET));
        return;
    }
    if (render && type == ISA_RENDER_RT_WRITE)
        text_printf(text, "RT write %s%s%s", NAME(kinds, isa_desc_get(descriptor, ISA_DESC_RT_KIND)),
                    isa_desc_get(descriptor, ISA_DESC_RT_SLOT_GROUP) ? " Hi" : "",
                    isa_desc_get(descriptor, ISA_DESC_RT_LAST) ? " LastRT" : "");
    else
        text_printf(text, "%s Control = %u", render ? NAME(render_types, type) : NAME(data_types, type),
                    isa_desc_get(descriptor, ISA_DESC_PORT_CONTROL));
    text_printf(text, " Surface = %u", isa_desc_get(descriptor, ISA_DESC_SURFACE));
}

static void
print_message(struct text *text, const struct isa_inst *inst)
{
    const unsigned ports = BIT(ISA_SFID_SAMPLER_CACHE) | BIT(ISA_SFID_RENDER_CACHE) | BIT(ISA_SFID_CONSTANT_CACHE) |
                           BIT(ISA_SFID_DATA_CACHE);
    uint32_t descriptor = inst->src[1].imm;

    if (inst->src[1].file != ISA_IMM) {
        print_source(text, inst, &inst->src[1]);
        text_printf(text, " %s MsgDesc: indirect", isa_unit_name(inst->sfid));
        return;
    }
    text_printf(text, "0x%08x %s MsgDesc: ", descriptor | (uint32_t)inst->eot << 31, isa_unit_name(inst->sfid));
    if (inst->sfid == ISA_SFID_SAMPLER)
        print_sampler_message(text, descriptor);
    else if (inst->sfid == ISA_SFID_URB)
        print_urb_message(text, descriptor);
    else if (ports & BIT(inst->sfid))
        print_port_message(text, inst->sfid, descriptor);
    text_printf(text, " mlen %u rlen %u", isa_desc_get(descriptor, ISA_DESC_LENGTH),
                isa_desc_get(descriptor, ISA_DESC_RESPONSE));
}

static void
print_operation(struct text *text, const struct isa_inst *inst)
{
    const struct isa_opcode_info *info = &isa_opcodes[inst->opcode];

    if (inst->predicate)
        text_printf(text, "(%cf%u.%u%s) ", inst->predicate_inverse ? '-' : '+', inst->flag / 2, inst->flag % 2,
                    isa_predicate_name(inst));
    text_printf(text, "%s%s", info->name ? info->name : "illegal", inst->saturate ? ".sat" : "");

    if (inst->opcode == ISA_MATH) {
        text_printf(text, " %s", isa_math_name(inst->math));
    } else if (inst->condition && info->class != ISA_CLASS_SEND) {
        text_printf(text, ".%s", NAME(condition_names, inst->condition));
        if (inst->opcode != ISA_SEL)
            text_printf(text, ".f%u.%u", inst->flag / 2, inst->flag % 2);
    }
    if (inst->opcode != ISA_NOP)
        text_printf(text, "(%u)", inst->exec_size);
}

static void
print_options(struct text *text, const struct isa_inst *inst)
{
    static const char *const dependencies[] = { "", " NoDDClr", " NoDDChk", " NoDDClr,NoDDChk" };
    static const char *const threads[] = { "", " atomic", " switch" };
    unsigned lanes = inst->exec_size < 8 || inst->group % 8 ? 4 : inst->exec_size;

    text_printf(text, "{ %s%s%s", inst->align16 ? "align16" : "align1", inst->no_mask ? " WE_all" : "",
                dependencies[inst->no_dd_clear | inst->no_dd_check << 1]);
    if (inst->exec_size < 32)
        text_printf(text, " %u%c", inst->group / lanes + 1, "NQH"[lanes / 8]);
    text_printf(text, "%s%s%s%s }", NAME(threads, inst->thread_control), inst->acc_write ? " AccWrEnable" : "",
                inst->breakpoint ? " breakpoint" : "", inst->eot ? " EOT" : "");
}

/* Starts the next column, after at least one space. */
static void
tab(struct text *text, size_t start, unsigned column)
{
    text_printf(text, "%*s", (int)MAX((ptrdiff_t)(start + column - text->length), 1), "");
}

void
isa_print(struct text *text, const struct isa_inst *inst)
{
    const struct isa_opcode_info *info = &isa_opcodes[inst->opcode];
    size_t start = text->length;

    print_operation(text, inst);
    if (inst->opcode == ISA_NOP || !info->name)
        return;

    tab(text, start, 20);
    if (info->class == ISA_CLASS_BRANCH) {
        bool has_uip = inst->opcode == ISA_IF || inst->opcode >= ISA_BREAK;
        text_printf(text, has_uip ? "JIP: %d UIP: %d" : "JIP: %d", inst->jip, inst->uip);
    } else {
        print_destination(text, inst);
    }
    for (unsigned i = 0; i < info->sources && inst->opcode != ISA_WAIT; i++) {
        tab(text, start, 36 + 20 * i);
        if (info->class == ISA_CLASS_SEND && i == 1)
            print_message(text, inst);
        else
            print_source(text, inst, &inst->src[i]);
    }
    tab(text, start, 92);
    print_options(text, inst);
}

void
isa_disassemble(struct text *text, const void *code, size_t size, bool hex)
{
    const uint8_t *bytes = code;
    struct isa_bits bits;
    struct isa_inst inst;

    for (size_t offset = 0, length; (length = isa_fetch(bytes + offset, size - offset, &bits)); offset += length) {
        bool valid = isa_decode(bits, &inst);

        text_printf(text, "%05zx%c ", offset, length == ISA_COMPACT_SIZE ? '*' : ' ');
        for (unsigned i = 0; hex && i < ISA_FULL_SIZE; i++)
            text_printf(text, i < length ? "%02x " : "   ", i < length ? bytes[offset + i] : 0);
        isa_print(text, &inst);
        text_puts(text, valid ? "\n" : " /* reserved bits are set */\n");
    }
}
