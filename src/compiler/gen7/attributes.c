/* Finishes the conversion of vertex formats that the chip cannot fetch.
 *
 * A few instructions rewrite the attribute's register in place, and then run on into the kernel that the link made.
 * Its jumps are relative, so it only moves, and a draw that meets such a format compiles nothing.
 */
#include "compiler/gen7/listing.h"

#include <stdlib.h>

#include "hw/isa.h"

enum { XYZ = 7, W = 8, XYZW = XYZ | W, MOST_STEPS = 9, SPARE_REGISTER = ISA_GRF_COUNT - 1 };

struct prologue {
    struct isa_bits *next;
    unsigned attribute; /* its register */
};

static struct isa_operand
number(float value)
{
    return isa_imm(ISA_F, float_bits(value));
}

static struct isa_inst
in_place(const struct prologue *p, enum isa_opcode opcode, unsigned mask, struct isa_operand immediate)
{
    return (struct isa_inst){ opcode, 8, .align16 = true, .dst = isa_vec4(p->attribute, immediate.type, mask),
                              .src = { isa_vec4(p->attribute, immediate.type, ISA_SWIZZLE_XYZW), immediate } };
}

static void
append(struct prologue *p, struct isa_inst inst)
{
    *p->next++ = isa_encode(&inst);
}

static void
append_for_xyz_and_w(struct prologue *p, enum isa_opcode opcode, struct isa_operand xyz, struct isa_operand w)
{
    append(p, in_place(p, opcode, XYZ, xyz));
    append(p, in_place(p, opcode, W, w));
}

static void
append_move(struct prologue *p, enum isa_type to, enum isa_type from, unsigned swizzle)
{
    append(p, (struct isa_inst){ ISA_MOV, 8, .align16 = true, .dst = isa_vec4(p->attribute, to, XYZW),
                                 .src = { isa_vec4(p->attribute, from, swizzle) } });
}

/* 0, 1/3, 2/3 and 1 become 0, 1, -1 and -1. */
static void
fix_sign_of_w(struct prologue *p)
{
    struct isa_inst test = in_place(p, ISA_CMP, W, number(0.5f)), scale = in_place(p, ISA_MUL, W, number(4));

    test.condition = ISA_COND_G;
    test.dst.nr = SPARE_REGISTER;
    scale.saturate = true;
    append(p, test);
    append(p, scale);
    append(p, (struct isa_inst){ ISA_MOV, 8, .predicate = ISA_PRED_NORMAL, .align16 = true, .dst = scale.dst,
                                 .src = { number(-1) } });
}

static void
fix_packed(struct prologue *p, unsigned fix)
{
    if (fix & FIX_SIGNED) {
        append_for_xyz_and_w(p, ISA_SHL, isa_imm(ISA_D, 22), isa_imm(ISA_D, 30));
        append_for_xyz_and_w(p, ISA_ASR, isa_imm(ISA_D, 22), isa_imm(ISA_D, 30));
    }
    if (fix & (FIX_NORMALIZE | FIX_SCALE))
        append_move(p, ISA_F, ISA_D, ISA_SWIZZLE_XYZW);
    if (fix & FIX_NORMALIZE && fix & FIX_SIGNED) {
        struct isa_inst clamp = in_place(p, ISA_SEL, XYZW, number(-1));

        clamp.condition = ISA_COND_GE;
        append(p, in_place(p, ISA_MUL, XYZ, number(1 / 511.0f)));
        append(p, clamp);
    } else if (fix & FIX_NORMALIZE) {
        append_for_xyz_and_w(p, ISA_MUL, number(1 / 1023.0f), number(1 / 3.0f));
    }
    if (fix & FIX_SWAP_RED_BLUE)
        append_move(p, ISA_UD, ISA_UD, ISA_SWIZZLE(2, 1, 0, 3));
}

struct gen7_kernel *
gen7_fix_attributes(const struct gen7_kernel *kernel, const uint8_t *fixes)
{
    struct gen7_kernel fixed = *kernel;
    struct gen7_entry *entry = &fixed.entries[GEN7_VEC4];
    struct isa_bits *code =
        malloc(count_bits(kernel->vertex.attributes) * MOST_STEPS * sizeof *code + kernel->code_size);
    struct prologue p = { code, entry->start_register + kernel->constants.push_registers };

    if (!code)
        return NULL;
    foreach_bit (attribute, kernel->vertex.attributes) {
        unsigned fix = fixes[attribute];

        if (fix & FIX_FIXED_CHANNELS)
            append(&p, in_place(&p, ISA_MUL, BIT_MASK(fix & FIX_FIXED_CHANNELS), number(0x1p-16f)));
        else if (fix & FIX_SIGN_OF_W)
            fix_sign_of_w(&p);
        else
            fix_packed(&p, fix);
        p.attribute++;
    }
    memcpy(p.next, kernel->code, kernel->code_size);

    uint32_t added = p.next - code;
    fixed.code = (uint8_t *)code;
    fixed.code_size += added * sizeof *code;
    entry->size += added * sizeof *code;
    entry->statistics.instructions += added;

    struct gen7_kernel *packed = gen7_pack_kernel(&fixed);
    free(code);
    return packed;
}
