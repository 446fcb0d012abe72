/* The equations of KHR_blend_equation_advanced, as IR. `s` and `d` are source and destination with alpha divided out.
 */
#include "compiler/ir/builder.h"
#include "driver/program/pipeline.h"

#define F(value) ir_float(b, value)
#define ADD(x, y) ir_alu2(b, IR_FADD, x, y)
#define SUB(x, y) ir_fsub(b, x, y)
#define MUL(x, y) ir_alu2(b, IR_FMUL, x, y)
#define DIV(x, y) ir_fdiv(b, x, y)
#define LESS(x, y) ir_alu2(b, IR_FLT, x, y)
#define PICK(condition, x, y) ir_alu3(b, IR_SELECT, condition, x, y)

static ir_value
hard_light(struct ir_builder *b, ir_value s, ir_value d)
{
    ir_value screened = SUB(F(1), MUL(F(2), MUL(SUB(F(1), s), SUB(F(1), d))));

    return PICK(LESS(F(0.5f), s), screened, MUL(F(2), MUL(s, d)));
}

static ir_value
color_dodge(struct ir_builder *b, ir_value s, ir_value d)
{
    ir_value ratio = ir_alu2(b, IR_FMIN, F(1), DIV(d, SUB(F(1), s)));

    return PICK(LESS(F(0), d), PICK(LESS(s, F(1)), ratio, F(1)), F(0));
}

static ir_value
soft_light(struct ir_builder *b, ir_value s, ir_value d)
{
    ir_value dark = MUL(d, ADD(MUL(SUB(MUL(F(16), d), F(12)), d), F(3)));
    ir_value light = PICK(LESS(F(0.25f), d), SUB(ir_alu1(b, IR_FSQRT, d), d), dark);

    return ADD(d, MUL(SUB(MUL(F(2), s), F(1)), PICK(LESS(F(0.5f), s), light, MUL(d, SUB(F(1), d)))));
}

static ir_value
extreme(struct ir_builder *b, enum ir_op op, ir_value color)
{
    return ir_alu2(b, op, ir_alu2(b, op, ir_lane(color, 0), ir_lane(color, 1)), ir_lane(color, 2));
}

static ir_value
luminosity(struct ir_builder *b, ir_value color)
{
    return ir_alu2(b, IR_FDOT, color,
                   ir_const(b, 3, (uint32_t[]){ float_bits(0.3f), float_bits(0.59f), float_bits(0.11f) }));
}

/* Shifts the colour to the other's luminosity, then draws it towards grey until it lies in [0, 1]. */
static ir_value
with_luminosity(struct ir_builder *b, ir_value color, ir_value other)
{
    ir_value grey = luminosity(b, other), tint = SUB(color, luminosity(b, color));
    ir_value below = ir_alu1(b, IR_FNEG, extreme(b, IR_FMIN, tint)), above = extreme(b, IR_FMAX, tint);
    ir_value room = SUB(F(1), grey);
    ir_value scale = PICK(LESS(grey, below), DIV(grey, below), PICK(LESS(room, above), DIV(room, above), F(1)));

    return ADD(grey, MUL(tint, ir_alu1(b, IR_FSAT, scale)));
}

static ir_value
with_saturation(struct ir_builder *b, ir_value color, ir_value other)
{
    ir_value least = extreme(b, IR_FMIN, color), range = SUB(extreme(b, IR_FMAX, color), least);
    ir_value wanted = SUB(extreme(b, IR_FMAX, other), extreme(b, IR_FMIN, other));

    return MUL(SUB(color, least), PICK(LESS(F(0), range), DIV(wanted, range), F(0)));
}

static ir_value
overlap(struct ir_builder *b, enum ivy_advanced_blend mode, ir_value s, ir_value d)
{
    switch (mode) {
    case IVY_ADVANCED_SCREEN: return SUB(ADD(s, d), MUL(s, d));
    case IVY_ADVANCED_OVERLAY: return hard_light(b, d, s);
    case IVY_ADVANCED_DARKEN: return ir_alu2(b, IR_FMIN, s, d);
    case IVY_ADVANCED_LIGHTEN: return ir_alu2(b, IR_FMAX, s, d);
    case IVY_ADVANCED_COLORDODGE: return color_dodge(b, s, d);
    case IVY_ADVANCED_COLORBURN: return SUB(F(1), color_dodge(b, SUB(F(1), s), SUB(F(1), d)));
    case IVY_ADVANCED_HARDLIGHT: return hard_light(b, s, d);
    case IVY_ADVANCED_SOFTLIGHT: return soft_light(b, s, d);
    case IVY_ADVANCED_DIFFERENCE: return ir_alu1(b, IR_FABS, SUB(d, s));
    case IVY_ADVANCED_EXCLUSION: return SUB(ADD(s, d), MUL(F(2), MUL(s, d)));
    case IVY_ADVANCED_HSL_HUE: return with_luminosity(b, with_saturation(b, s, d), d);
    case IVY_ADVANCED_HSL_SATURATION: return with_luminosity(b, with_saturation(b, d, s), d);
    case IVY_ADVANCED_HSL_COLOR: return with_luminosity(b, s, d);
    case IVY_ADVANCED_HSL_LUMINOSITY: return with_luminosity(b, d, s);
    default: return MUL(s, d);
    }
}

/* A channel equal to alpha gives exactly 1, which the reciprocal may miss and dodge and burn test for. */
static ir_value
divide_by_alpha(struct ir_builder *b, ir_value color)
{
    ir_value rgb = ir_lanes(color, 0, 3), alpha = ir_lane(color, 3);

    return PICK(ir_alu2(b, IR_FEQ, alpha, F(0)), F(0), PICK(ir_alu2(b, IR_FEQ, rgb, alpha), F(1), DIV(rgb, alpha)));
}

ir_value
build_advanced_blend(struct ir_builder *b, enum ivy_advanced_blend mode, ir_value source, ir_value destination)
{
    ir_value s = divide_by_alpha(b, source), d = divide_by_alpha(b, destination);
    ir_value both = MUL(ir_lane(source, 3), ir_lane(destination, 3));
    ir_value source_only = SUB(ir_lane(source, 3), both), destination_only = SUB(ir_lane(destination, 3), both);
    ir_value parts[] = {
        ADD(MUL(overlap(b, mode, s, d), both), ADD(MUL(s, source_only), MUL(d, destination_only))),
        ADD(ir_lane(source, 3), destination_only),
    };

    return ir_vec(b, parts, 2);
}
