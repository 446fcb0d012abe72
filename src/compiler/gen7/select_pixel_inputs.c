/* What a fragment shader reads from its payload: interpolated inputs, the pixel's place and samples, and derivatives.
 */
#include "compiler/gen7/select.h"

enum { PLANE_SLOPE1, PLANE_SLOPE2, PLANE_ORIGIN = 3 }; /* the floats of a component's plane equation */

static struct mir_operand
payload_area(struct selector *s, enum mir_area area, unsigned registers, enum isa_type type)
{
    struct mir_operand operand = mir_typed(mir_payload(area, 0), type);

    operand.count = s->program->area_sizes[area] = registers;
    return operand;
}

static struct mir_operand
emit_value(struct selector *s, unsigned op, enum isa_type type, struct mir_operand a, struct mir_operand b)
{
    return select_emit(s, op, select_new_unit(s, type), 1, a, b)->dst;
}

static struct mir_operand
interpolate(struct selector *s, struct mir_operand plane, enum gen7_barycentric mode)
{
    s->kernel->fragment.barycentrics |= BIT(mode);
    return emit_value(s, ISA_PLN, ISA_F, mir_typed(plane, ISA_F),
                      payload_area(s, MIR_AREA_BARYCENTRIC + mode, 2, ISA_F));
}

void
select_interpolation(struct selector *s, const struct ir_instr *instr)
{
    unsigned mode = instr->io.interpolation & IR_MODE_BITS, where = instr->io.interpolation - mode;
    bool is_coefficient = mode == IR_FLAT || where >= IR_PLANE_SLOPE1;
    unsigned coefficient = mode == IR_FLAT ? PLANE_ORIGIN : where == IR_PLANE_SLOPE1 ? PLANE_SLOPE1 : PLANE_SLOPE2;
    enum gen7_barycentric barycentric = (mode == IR_NOPERSPECTIVE ? GEN7_LINEAR_PIXEL : GEN7_PERSPECTIVE_PIXEL) +
                                        (where == IR_AT_CENTER ? 0 : where / IR_CENTROID);

    if (!is_coefficient)
        s->values[s->index].producer = s->program->instrs.count + 1;
    foreach_bit (component, instr->read_mask) {
        unsigned channel = gen7_header_channel(instr->io.slot) ?: component;
        struct mir_operand planes =
            mir_payload(MIR_AREA_INPUTS, 2 * s->fragment.attributes[instr->io.slot] + channel / 2);

        s->values[s->index].places[component] = is_coefficient
                                                    ? mir_dword(planes, channel % 2 * 4 + coefficient)
                                                    : interpolate(s, mir_dword(planes, channel % 2 * 4), barycentric);
    }
}

/* A subspan is four neighbouring lanes, so Align16 swizzles reach across it. */
static struct mir_operand
differentiate(struct selector *s, struct mir_operand source, bool along_x)
{
    struct mir_operand later = mir_swizzled(source, along_x ? ISA_SWIZZLE(1, 1, 3, 3) : ISA_SWIZZLE(2, 3, 2, 3));
    struct mir_operand earlier = mir_swizzled(source, along_x ? ISA_SWIZZLE(0, 0, 2, 2) : ISA_SWIZZLE(0, 1, 0, 1));

    if (source.region == MIR_SCALAR)
        return emit_value(s, ISA_MOV, ISA_F, mir_immediate(ISA_F, 0), MIR_NONE);
    earlier.negate = !earlier.negate;

    struct mir_operand difference = emit_value(s, ISA_ADD, ISA_F, earlier, later);
    array_last(&s->program->instrs).align16 = true;
    return difference;
}

void
select_derivative(struct selector *s, const struct ir_instr *instr)
{
    differentiate(s, select_source(s, instr->src[0], 1, ISA_F, ACCEPTS_MODIFIERS), instr->op == IR_DDX);
    select_place_result(s);
}

static struct mir_operand
push_literals(struct selector *s, const uint32_t *bits, unsigned count)
{
    constant_term terms[16];

    for (unsigned i = 0; i < count; i++)
        terms[i] = constant_make(CONSTANT_LITERAL, bits[i]);

    struct mir_operand run = mir_payload(MIR_AREA_PUSH, constants_push_run(&s->constants, terms, count, 8) / 8);
    run.count = count / 8;
    return run;
}

/* Only pln can read the barycentrics of SIMD16, so each is the value of a plane that picks it out. */
static void
compute_weights(struct selector *s, enum ir_system_value first, enum gen7_barycentric mode)
{
    struct mir_operand(*weights)[3] = &s->fragment.weights[first - IR_SYS_PERSPECTIVE_WEIGHTS];

    if (!(s->ir->info.system_values >> first & BIT_MASK(3)))
        return;

    struct mir_operand planes =
        push_literals(s, (uint32_t[8]){ [PLANE_SLOPE1] = float_bits(1), [4 + PLANE_SLOPE2] = float_bits(1) }, 8);
    weights[0][2] = select_literal_register(s, ISA_F, float_bits(1));
    if (mode == GEN7_PERSPECTIVE_PIXEL) {
        weights[0][2] = emit_value(s, ISA_MATH, ISA_F, payload_area(s, MIR_AREA_W, 1, ISA_F), MIR_NONE);
        array_last(&s->program->instrs).function = ISA_MATH_INV;
    }
    for (unsigned i = 0; i < 3; i++) {
        struct mir_operand over_w = weights[0][2];

        if (i < 2) {
            weights[0][i] = interpolate(s, mir_dword(planes, 4 * i), mode);
            over_w = emit_value(s, ISA_MUL, ISA_F, weights[0][i], over_w);
        }
        weights[1][i] = differentiate(s, over_w, true);
        weights[2][i] = differentiate(s, over_w, false);
    }
}

/* The weights need derivatives, so they are made while every lane still runs. */
void
select_begin_pixel_inputs(struct selector *s)
{
    compute_weights(s, IR_SYS_PERSPECTIVE_WEIGHTS, GEN7_PERSPECTIVE_PIXEL);
    compute_weights(s, IR_SYS_LINEAR_WEIGHTS, GEN7_LINEAR_PIXEL);
}

/* g1 has the corner of each subspan; a vector immediate adds each lane's place in it. */
static struct mir_operand
pixel_coordinate(struct selector *s, unsigned axis)
{
    struct mir_operand corners = mir_view(mir_payload(MIR_AREA_THREAD, 1), MIR_SUBSPANS, ISA_UW, 8 + 2 * axis);
    struct mir_operand words = mir_view(mir_new_group(s->program, 1, 0), MIR_PACKED_WORDS, ISA_UW, 0);
    struct mir_operand result = select_new_unit(s, ISA_F);

    select_emit(s, ISA_ADD, words, 1, corners, mir_immediate(ISA_V, axis ? 0x11001100 : 0x10101010));
    select_emit(s, ISA_MOV, result, 1, words, MIR_NONE);
    return result;
}

/* Both at once: a subspan's four lanes hold its two columns and its two rows, which swizzles then pick. */
static struct mir_operand
columns_and_rows(struct selector *s)
{
    struct mir_operand corners = mir_view(mir_payload(MIR_AREA_THREAD, 1), MIR_CORNERS, ISA_UW, 8);
    struct mir_operand words = mir_view(mir_new_group(s->program, 1, 0), MIR_PACKED_WORDS, ISA_UW, 0);
    struct mir_operand result = select_new_unit(s, ISA_F);

    select_emit_unmasked(s, ISA_ADD, MIR_ALL_LANES, words, corners, mir_immediate(ISA_V, 0x10101010));
    select_emit_unmasked(s, ISA_MOV, MIR_ALL_LANES, result, words, MIR_NONE);
    mir_set_layout(s->program, result, MIR_UNMASKED);
    return mir_view(result, MIR_SWIZZLED, ISA_F, 0);
}

/* Bit 15 is set for a back face. The bits below name the topology and are never 0, so negation flips it. */
static struct mir_operand
front_facing(struct selector *s)
{
    struct mir_operand word = mir_view(mir_payload(MIR_AREA_THREAD, 0), MIR_SCALAR, ISA_W, 0);

    word.negate = true;
    return emit_value(s, ISA_ASR, ISA_D, word, mir_immediate(ISA_D, 15));
}

/* The subspans of a thread are successive samples, from the pair that bits 7:6 of g0.0 name. */
static struct mir_operand
sample_id(struct selector *s)
{
    static const uint32_t subspans[] = { 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3 };

    if (!s->ir->info.per_sample)
        return select_literal_register(s, ISA_UD, 0);

    struct mir_operand first =
        emit_value(s, ISA_SHR, ISA_UD, mir_dword(mir_payload(MIR_AREA_THREAD, 0), 0), mir_immediate(ISA_UD, 5));
    first = emit_value(s, ISA_AND, ISA_UD, first, mir_immediate(ISA_UD, 6));
    return emit_value(s, ISA_ADD, ISA_UD, first, push_literals(s, subspans, 16));
}

/* The payload has the whole pixel's, even when each sample is shaded by itself. */
static struct mir_operand
sample_mask(struct selector *s)
{
    struct mir_operand covered = payload_area(s, MIR_AREA_COVERAGE, 1, ISA_UD);

    if (!s->ir->info.per_sample)
        return covered;

    struct mir_operand id = sample_id(s);
    return emit_value(s, ISA_AND, ISA_UD, covered,
                      emit_value(s, ISA_SHL, ISA_UD, select_literal_register(s, ISA_UD, 1), id));
}

static struct mir_operand
is_helper(struct selector *s)
{
    struct mir_operand result = emit_value(s, ISA_MOV, ISA_UD, mir_immediate(ISA_UD, ~0u), MIR_NONE);
    struct select_condition lit = select_fresh_flag(s);

    select_set_flag(s, lit.flag, select_pixel_mask_of(mir_payload(MIR_AREA_THREAD, 1)));
    select_emit(s, ISA_MOV, result, 1, mir_immediate(ISA_UD, 0), MIR_NONE);
    select_predicate(s, lit);
    return result;
}

static struct mir_operand
pixel_component(struct selector *s, enum ir_system_value which, unsigned component)
{
    unsigned weights = which - IR_SYS_PERSPECTIVE_WEIGHTS;

    switch (which) {
    case IR_SYS_FRONT_FACING: return front_facing(s);
    case IR_SYS_SAMPLE_ID: return sample_id(s);
    case IR_SYS_SAMPLE_MASK: return sample_mask(s);
    case IR_SYS_HELPER: return is_helper(s);
    default:
        if (weights < ARRAY_SIZE(s->fragment.weights))
            return s->fragment.weights[weights][MIN(component, 2)];
        if (component < 2)
            return pixel_coordinate(s, component);
        return payload_area(s, component == 2 ? MIR_AREA_DEPTH : MIR_AREA_W, 1, ISA_UD);
    }
}

void
select_pixel_value(struct selector *s, const struct ir_instr *instr)
{
    struct mir_operand *places = s->values[s->index].places;
    unsigned components = instr->read_mask;

    /* Where registers are short, coordinates that are made one by one can be made again. */
    if (instr->io.slot == IR_SYS_PIXEL && (components & 3) == 3 && !s->program->short_of_registers) {
        struct mir_operand both = columns_and_rows(s);

        places[0] = mir_swizzled(both, ISA_SWIZZLE(0, 1, 0, 1));
        places[1] = mir_swizzled(both, ISA_SWIZZLE(2, 2, 3, 3));
        components &= ~3u;
    }
    foreach_bit (component, components)
        places[component] = pixel_component(s, instr->io.slot, component);
}
