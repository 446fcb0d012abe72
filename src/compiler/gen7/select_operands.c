/* Turns a value into an operand that an instruction accepts, and gathers vectors in vec4 code. */
#include "compiler/gen7/select.h"

/* In Align16 a scalar is a channel of its half register. */
void
select_align_to_swizzles(struct selector *s)
{
    struct mir_instr *instr = &array_last(&s->program->instrs);

    if (instr->src[0].region != MIR_SWIZZLED && instr->src[1].region != MIR_SWIZZLED)
        return;
    instr->align16 = true;
    for (struct mir_operand *source = instr->src; source < instr->src + 2; source++) {
        if (source->region == MIR_SCALAR) {
            source->swizzle = source->byte / 4 % 4 * 0x55;
            source->byte &= 16;
        }
    }
}

void
select_move(struct selector *s, struct mir_operand dst, unsigned mask, struct mir_operand source)
{
    select_emit(s, ISA_MOV, mir_typed(dst, source.type == ISA_VF ? ISA_F : source.type), mask, source, MIR_NONE);
}

struct mir_operand
select_copy(struct selector *s, struct mir_operand source, unsigned mask)
{
    select_move(s, select_new_unit(s, source.type), mask, source);
    select_align_to_swizzles(s);
    return mir_swizzled(array_last(&s->program->instrs).dst, mir_trim_swizzle(ISA_SWIZZLE_XYZW, s->vec4 ? mask : 0xf));
}

static bool
terms_are_equal(const constant_term terms[4], unsigned mask)
{
    foreach_bit (lane, mask) {
        if (terms[lane] != terms[__builtin_ctz(mask)])
            return false;
    }
    return true;
}

/* Four small floats fit in one immediate. */
static bool
pack_floats(const constant_term terms[4], unsigned mask, uint32_t *packed)
{
    *packed = 0;
    foreach_bit (lane, mask) {
        int byte = terms[lane] >> 32 == CONSTANT_LITERAL ? isa_vf_encode(bits_float((uint32_t)terms[lane])) : -1;
        if (byte < 0)
            return false;
        *packed |= (uint32_t)byte << 8 * lane;
    }
    return true;
}

static struct mir_operand
constant_register(struct selector *s, struct constant_place place)
{
    struct mir_operand operand;

    if (place.pulled)
        operand = select_pulled_word(s, s->kernel->bindings.constants, place.word);
    else if (place.mirrored)
        operand = mir_payload(MIR_AREA_PUSH, place.word / 8);
    else
        operand = mir_view(mir_payload(MIR_AREA_PUSH, place.word / 8), s->vec4 ? MIR_HALF : MIR_SCALAR, ISA_UD,
                           place.word % 8 * 4);
    return s->vec4 ? mir_swizzled(operand, place.swizzle) : operand;
}

struct mir_operand
select_constant(struct selector *s, const constant_term terms[4], unsigned mask, enum isa_type type, unsigned accepts)
{
    constant_term first = terms[__builtin_ctz(mask)];
    bool equal = terms_are_equal(terms, mask);
    uint32_t packed;

    if (accepts & ACCEPTS_IMMEDIATE) {
        if (equal && first >> 32 == CONSTANT_LITERAL)
            return mir_immediate(type, (uint32_t)first);
        if (!equal && (type == ISA_F || accepts & ACCEPTS_ANY_TYPE) && pack_floats(terms, mask, &packed))
            return mir_immediate(ISA_VF, packed);
    }
    bool mirror = accepts & ACCEPTS_NO_HALF && !equal;
    struct constant_place place = s->vec4 ? constants_place_vector(&s->constants, terms, mask, mirror)
                                          : constants_place_scalar(&s->constants, first);
    return mir_typed(constant_register(s, place), type);
}

struct mir_operand
select_literal_register(struct selector *s, enum isa_type type, uint32_t bits)
{
    const constant_term terms[4] = { constant_make(CONSTANT_LITERAL, bits) };

    return select_constant(s, terms, 1, type, 0);
}

bool
select_is_literal(const struct selector *s, ir_value value, unsigned mask, uint32_t *bits)
{
    bool first = true;

    foreach_bit (lane, mask) {
        ir_value origin = constants_origin(s->ir, value, lane);
        if (!ir_is_const(s->ir, origin) || (!first && ir_const_bits(s->ir, origin, 0) != *bits))
            return false;
        *bits = ir_const_bits(s->ir, origin, 0);
        first = false;
    }
    return true;
}

/* A fragment input has an instruction for each component, and the value names the first. */
uint32_t
select_producer(const struct selector *s, ir_value value)
{
    const struct ir_instr *def = ir_def(s->ir, value);
    uint32_t first = select_value(s, value)->producer;

    return first && def->op == IR_INPUT ? first + count_bits(def->read_mask & BIT_MASK(ir_component(value, 0))) : first;
}

bool
select_can_defer(const struct selector *s, ir_value scalar)
{
    uint32_t producer = select_producer(s, scalar);

    if (producer <= s->block_start || select_value(s, scalar)->shared & ir_components_read(scalar))
        return false;

    const struct mir_instr *instr = &s->program->instrs.items[producer - 1];
    return !instr->predicate && !instr->condition && !instr->lanes && !mir_is_send(instr) &&
           !mir_op_has(instr->op, MIR_IS_PSEUDO);
}

/* In vec4 code, the result's swizzle repeats the scalar's channel. */
static struct mir_operand
place_of(struct selector *s, ir_value scalar)
{
    struct select_value *value = select_value(s, scalar);

    if (value->tests && s->index >= value->valid_until)
        select_boolean_register(s, ir_index(scalar));
    if (!s->vec4)
        return value->places[ir_component(scalar, 0)];
    return mir_swizzled(value->places[0], mir_channel(value->places[0].swizzle, ir_component(scalar, 0)) * 0x55);
}

static bool
same_register(const struct mir_operand *a, const struct mir_operand *b)
{
    return a->file == b->file && a->index == b->index && a->byte == b->byte && a->negate == b->negate &&
           a->abs == b->abs && (a->type == b->type || !(a->negate || a->abs));
}

/* Reads past a vec where all the lanes that matter come from one register, or from the CPU. */
static struct mir_operand
vector_source(struct selector *s, ir_value value, unsigned mask, enum isa_type type, unsigned accepts)
{
    struct mir_operand common = MIR_NONE;
    constant_term terms[4] = { 0 };
    unsigned on_cpu = 0, swizzle = 0;
    bool scattered = false;

    foreach_bit (lane, mask) {
        ir_value origin = constants_origin(s->ir, value, lane);
        if (select_value(s, origin)->on_cpu) {
            terms[lane] = constants_term(s->ir, origin);
            on_cpu |= BIT(lane);
            continue;
        }
        struct mir_operand place = place_of(s, origin);
        scattered |= common.file != MIR_NULL && !same_register(&common, &place);
        common = place;
        swizzle |= (place.swizzle & 3) << 2 * lane;
    }
    if (on_cpu == mask)
        return select_constant(s, terms, mask, type, accepts);
    if (on_cpu || scattered) {
        while (ir_def(s->ir, value)->op == IR_MOV)
            value = ir_swizzle(ir_def(s->ir, value)->src[0], 4, value & 0xff);
        common = select_value(s, value)->places[0];
        swizzle = value & 0xff;
    }
    return mir_swizzled(common, mir_trim_swizzle(swizzle, mask));
}

static struct mir_operand
scalar_source(struct selector *s, ir_value value, enum isa_type type, unsigned accepts)
{
    ir_value origin = constants_origin(s->ir, value, 0);

    if (!select_value(s, origin)->on_cpu)
        return place_of(s, origin);

    struct mir_operand *pushed = &select_value(s, origin)->places[ir_component(origin, 0)];
    if (pushed->file == MIR_PAYLOAD && !(accepts & ACCEPTS_IMMEDIATE && ir_is_const(s->ir, origin)))
        return *pushed;

    const constant_term terms[4] = { constants_term(s->ir, origin) };
    struct mir_operand operand = select_constant(s, terms, 1, type, accepts);
    if (operand.file == MIR_PAYLOAD)
        *pushed = operand;
    return operand;
}

struct mir_operand
select_source(struct selector *s, ir_value value, unsigned mask, enum isa_type type, unsigned accepts)
{
    struct mir_operand operand =
        s->vec4 ? vector_source(s, value, mask, type, accepts) : scalar_source(s, value, type, accepts);

    if (operand.type == ISA_VF)
        return operand;
    if (operand.region == MIR_SWIZZLED && !(accepts & ACCEPTS_SWIZZLE))
        operand = select_copy(s, operand, mask);
    if (operand.negate || operand.abs) {
        if (accepts & ACCEPTS_ANY_TYPE)
            return operand;
        if (operand.type != type || !(accepts & ACCEPTS_MODIFIERS))
            operand = select_copy(s, operand, mask);
    }
    if (accepts & ACCEPTS_NO_HALF && operand.region == MIR_HALF && !mir_is_splat(operand.swizzle))
        operand = select_copy(s, operand, mask);
    return mir_typed(operand, type);
}

/* Moves the lanes of a source as its instruction's result moves: lane n now computes what lane `order[n]` did. */
static void
reorder_source(struct mir_operand *source, unsigned order, unsigned mask)
{
    unsigned swizzle = 0;
    uint32_t packed = 0;

    foreach_bit (lane, mask) {
        swizzle |= mir_channel(source->swizzle, mir_channel(order, lane)) << 2 * lane;
        packed |= (source->index >> 8 * mir_channel(order, lane) & 0xff) << 8 * lane;
    }
    source->swizzle = mir_trim_swizzle(swizzle, mask);
    if (source->type == ISA_VF)
        source->index = packed;
}

/* If the vec is a value's only user, its instruction can write the vec's channels itself. */
static bool
write_in_place(struct selector *s, const struct ir_instr *vec, struct mir_operand dst, unsigned first_lane,
               unsigned *lanes)
{
    ir_value source = vec->src[first_lane];
    struct select_value *value = select_value(s, source);
    unsigned mask = 0, order = 0, new_swizzle = 0;

    foreach_bit (lane, *lanes) {
        if (ir_index(vec->src[lane]) != ir_index(source))
            continue;
        mask |= BIT(lane);
        order |= mir_channel(value->places[0].swizzle, ir_component(vec->src[lane], 0)) << 2 * lane;
        new_swizzle = (new_swizzle & ~(3u << 2 * (vec->src[lane] & 3))) | lane << 2 * (vec->src[lane] & 3);
    }
    if (!value->producer || value->uses != count_bits(mask))
        return false;

    struct mir_instr *producer = &s->program->instrs.items[value->producer - 1];
    for (unsigned i = 0; i < 3 && !mir_is_dot(producer); i++)
        reorder_source(&producer->src[i], order, mask);
    producer->dst.index = dst.index;
    producer->mask = mask;
    value->places[0] = mir_swizzled(dst, new_swizzle);
    value->producer = 0;
    *lanes &= ~mask;
    return true;
}

/* Copies one lane, and every other that the same move can serve. */
static void
move_lanes(struct selector *s, const struct ir_instr *vec, struct mir_operand dst, unsigned first_lane, unsigned *lanes)
{
    ir_value first = constants_origin(s->ir, vec->src[first_lane], 0);
    bool on_cpu = select_value(s, first)->on_cpu;
    struct mir_operand place = on_cpu ? MIR_NONE : place_of(s, first);
    unsigned mask = 0;

    foreach_bit (lane, *lanes) {
        ir_value origin = constants_origin(s->ir, vec->src[lane], 0);
        if (select_value(s, origin)->on_cpu != on_cpu)
            continue;
        struct mir_operand other = on_cpu ? MIR_NONE : place_of(s, origin);
        mask |= same_register(&place, &other) << lane;
    }
    select_move(s, dst, mask, select_source(s, ir_whole(s->index, vec->width), mask, ISA_UD, ACCEPTS_ANYTHING));
    *lanes &= ~mask;
}

/* Users that read past the vec leave its moves dead. */
void
select_vec(struct selector *s, const struct ir_instr *instr)
{
    if (!s->vec4)
        return;

    struct mir_operand dst = select_new_unit(s, ISA_UD);
    unsigned lanes = instr->read_mask;

    s->values[s->index].places[0] = dst;
    foreach_bit (lane, instr->read_mask) {
        if (ir_def(s->ir, instr->src[lane])->op == IR_UNDEF && lanes != BIT(lane))
            lanes &= ~BIT(lane);
    }
    while (lanes) {
        if (!write_in_place(s, instr, dst, __builtin_ctz(lanes), &lanes))
            move_lanes(s, instr, dst, __builtin_ctz(lanes), &lanes);
    }
}
