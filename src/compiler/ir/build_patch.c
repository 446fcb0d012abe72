/* The builder's accesses to patches, which the tessellation stages keep in memory. */
#include "compiler/ir/build_state.h"

ir_value
ir_emit_patch_access(struct ir_builder *b, struct ir_instr instr)
{
    uint32_t known[4];

    if (instr.src[IR_PATCH_OFFSET] && ir_as_const(b, instr.src[IR_PATCH_OFFSET], known)) {
        instr.patch.slot += MIN(known[0], instr.patch.range - 1u);
        instr.src[IR_PATCH_OFFSET] = IR_NONE;
    }
    if (!instr.src[IR_PATCH_OFFSET])
        instr.patch.range = 1;
    for (unsigned s = 0; s < ir_ops[instr.op].sources; s++)
        instr.src[s] = ir_resolve(b, instr.src[s]);
    return ir_emit(b, &instr);
}

/* Only the URB as a whole is checked, so an offset that strayed would reach another patch [IVB 4.2 §2.4]. */
static struct ir_instr
access(struct ir_builder *b, enum ir_op op, struct ir_patch_place place)
{
    ir_value offset = place.offset ? ir_alu2(b, IR_UMIN, place.offset, ir_uint(b, place.range - 1)) : IR_NONE;

    return (struct ir_instr){ .op = op,
                              .width = ir_op_has_result(op) ? 4 : 0,
                              .src = { [IR_PATCH_OFFSET] = offset, [IR_PATCH_VERTEX] = place.vertex },
                              .patch = { .slot = place.slot, .range = place.range } };
}

ir_value
ir_patch_input(struct ir_builder *b, struct ir_patch_place place)
{
    return ir_emit_patch_access(b, access(b, IR_PATCH_INPUT, place));
}

ir_value
ir_load_output(struct ir_builder *b, struct ir_patch_place place)
{
    return ir_emit_patch_access(b, access(b, IR_LOAD_OUTPUT, place));
}

void
ir_store_output(struct ir_builder *b, struct ir_patch_place place, ir_value value, unsigned mask)
{
    struct ir_instr store = access(b, IR_STORE_OUTPUT, place);

    assert(ir_width(value) == 4 && mask);
    store.src[IR_PATCH_VALUE] = value;
    store.patch.mask = mask;
    ir_emit_patch_access(b, store);
}
