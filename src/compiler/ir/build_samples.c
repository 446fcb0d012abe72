/* Places within a pixel, and the values of inputs there.
 *
 * The chip has a unit that interpolates at an offset, but some steppings hang when its mode differs from that of
 * another input (W55). The barycentrics over w, and 1 over w, are linear on the screen, so arithmetic does as well.
 */
#include "compiler/ir/builder.h"

/* Between rows in memory and rows as OpenGL counts them, either way. */
static ir_value
flip_offset(struct ir_builder *b, ir_value offset)
{
    ir_value direction = ir_lane(ir_system(b, IR_SYS_FLIP), 0);

    return ir_insert(b, offset, ir_alu2(b, IR_FMUL, ir_lane(offset, 1), direction), 1);
}

ir_value
ir_sample_offset(struct ir_builder *b, ir_value sample)
{
    ir_value pattern = ir_system(b, IR_SYS_SAMPLE_PATTERN);
    ir_value word =
        ir_alu3(b, IR_SELECT, ir_alu2(b, IR_ULT, sample, ir_uint(b, 4)), ir_lane(pattern, 1), ir_lane(pattern, 2));
    ir_value place = ir_alu2(b, IR_USHR, word, ir_alu2(b, IR_SHL, sample, ir_uint(b, 3)));
    ir_value nibbles = ir_alu2(b, IR_AND, place, ir_const(b, 2, (uint32_t[]){ 0xf0, 0x0f }));
    ir_value scales = ir_const(b, 2, (uint32_t[]){ float_bits(0x1p-8f), float_bits(0x1p-4f) });

    return flip_offset(b, ir_alu3(b, IR_FMAD, ir_alu1(b, IR_U2F, nibbles), scales, ir_float(b, -0.5f)));
}

ir_value
ir_interpolate_at(struct ir_builder *b, const ir_value plane[3], bool perspective, ir_value offset)
{
    enum ir_system_value first = perspective ? IR_SYS_PERSPECTIVE_WEIGHTS : IR_SYS_LINEAR_WEIGHTS;
    ir_value center = ir_system(b, first), change = ir_float(b, 0), value = plane[0];

    offset = flip_offset(b, offset);
    for (unsigned axis = 0; axis < 2; axis++)
        change = ir_alu3(b, IR_FMAD, ir_lanes(ir_system(b, first + 1 + axis), 0, 3), ir_lane(offset, axis), change);

    /* How far the barycentrics are from the centre's: exactly 0 with no offset. */
    ir_value weights = ir_lanes(change, 0, 2);
    if (perspective) {
        weights = ir_alu3(b, IR_FMAD, ir_lanes(center, 0, 2), ir_alu1(b, IR_FNEG, ir_lane(change, 2)), weights);
        weights = ir_fdiv(b, weights, ir_alu2(b, IR_FADD, ir_lane(center, 2), ir_lane(change, 2)));
    }
    for (unsigned i = 0; i < 2; i++)
        value = ir_alu3(b, IR_FMAD, plane[1 + i], ir_lane(weights, i), value);
    return value;
}
