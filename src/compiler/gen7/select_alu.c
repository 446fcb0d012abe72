/* Selects arithmetic. Most operations are one instruction, which a table gives. */
#include "compiler/gen7/select.h"

struct form {
    uint8_t op, source_type, result_type;
    uint8_t accepts; /* an immediate only as the last source */
    uint8_t function, condition;
};

enum { PLAIN = ACCEPTS_IMMEDIATE, SIGNED = ACCEPTS_IMMEDIATE | ACCEPTS_MODIFIERS };

/* Math takes no immediate, and integer division no modifier either (E10). A modifier does not wrap: it makes 2^31
 * of the lowest integer, so it serves only where the low 32 bits decide the result. */
static const struct form forms[IR_OP_COUNT] = {
    [IR_FFLOOR] = { ISA_RNDD, ISA_F, ISA_F, ACCEPTS_MODIFIERS },
    [IR_FTRUNC] = { ISA_RNDZ, ISA_F, ISA_F, ACCEPTS_MODIFIERS },
    [IR_FROUND] = { ISA_RNDE, ISA_F, ISA_F, ACCEPTS_MODIFIERS },
    [IR_FFRACT] = { ISA_FRC, ISA_F, ISA_F, ACCEPTS_MODIFIERS },
    [IR_FRCP] = { ISA_MATH, ISA_F, ISA_F, ACCEPTS_MODIFIERS, ISA_MATH_INV },
    [IR_FRSQ] = { ISA_MATH, ISA_F, ISA_F, ACCEPTS_MODIFIERS, ISA_MATH_RSQ },
    [IR_FSQRT] = { ISA_MATH, ISA_F, ISA_F, ACCEPTS_MODIFIERS, ISA_MATH_SQRT },
    [IR_FEXP2] = { ISA_MATH, ISA_F, ISA_F, ACCEPTS_MODIFIERS, ISA_MATH_EXP },
    [IR_FLOG2] = { ISA_MATH, ISA_F, ISA_F, ACCEPTS_MODIFIERS, ISA_MATH_LOG },
    [IR_FSIN] = { ISA_MATH, ISA_F, ISA_F, ACCEPTS_MODIFIERS, ISA_MATH_SIN },
    [IR_FCOS] = { ISA_MATH, ISA_F, ISA_F, ACCEPTS_MODIFIERS, ISA_MATH_COS },
    [IR_FPOW] = { ISA_MATH, ISA_F, ISA_F, ACCEPTS_MODIFIERS, ISA_MATH_POW },
    [IR_FADD] = { ISA_ADD, ISA_F, ISA_F, SIGNED | ACCEPTS_SWIZZLE },
    [IR_FMUL] = { ISA_MUL, ISA_F, ISA_F, SIGNED | ACCEPTS_SWIZZLE },
    [IR_FMIN] = { ISA_SEL, ISA_F, ISA_F, SIGNED, .condition = ISA_COND_L },
    [IR_FMAX] = { ISA_SEL, ISA_F, ISA_F, SIGNED, .condition = ISA_COND_GE },
    [IR_IADD] = { ISA_ADD, ISA_D, ISA_D, SIGNED },
    [IR_IDIV] = { ISA_MATH, ISA_D, ISA_D, 0, ISA_MATH_INTDIV },
    [IR_IREM] = { ISA_MATH, ISA_D, ISA_D, 0, ISA_MATH_INTMOD },
    [IR_UDIV] = { ISA_MATH, ISA_UD, ISA_UD, 0, ISA_MATH_INTDIV },
    [IR_UREM] = { ISA_MATH, ISA_UD, ISA_UD, 0, ISA_MATH_INTMOD },
    [IR_IMIN] = { ISA_SEL, ISA_D, ISA_D, PLAIN, .condition = ISA_COND_L },
    [IR_IMAX] = { ISA_SEL, ISA_D, ISA_D, PLAIN, .condition = ISA_COND_GE },
    [IR_UMIN] = { ISA_SEL, ISA_UD, ISA_UD, PLAIN, .condition = ISA_COND_L },
    [IR_UMAX] = { ISA_SEL, ISA_UD, ISA_UD, PLAIN, .condition = ISA_COND_GE },
    [IR_NOT] = { ISA_NOT, ISA_UD, ISA_UD, 0 },
    [IR_AND] = { ISA_AND, ISA_UD, ISA_UD, PLAIN },
    [IR_OR] = { ISA_OR, ISA_UD, ISA_UD, PLAIN },
    [IR_XOR] = { ISA_XOR, ISA_UD, ISA_UD, PLAIN },
    [IR_SHL] = { ISA_SHL, ISA_UD, ISA_UD, PLAIN },
    [IR_ISHR] = { ISA_ASR, ISA_D, ISA_D, PLAIN },
    [IR_USHR] = { ISA_SHR, ISA_UD, ISA_UD, PLAIN },
    [IR_BFREV] = { ISA_BFREV, ISA_UD, ISA_UD, 0 },
    [IR_BITCOUNT] = { ISA_CBIT, ISA_UD, ISA_UD, 0 },
    [IR_FBL] = { ISA_FBL, ISA_UD, ISA_UD, 0 },
    [IR_FBH] = { ISA_FBH, ISA_UD, ISA_UD, 0 },
    [IR_F2I] = { ISA_MOV, ISA_F, ISA_D, ACCEPTS_MODIFIERS | ACCEPTS_SWIZZLE },
    [IR_F2U] = { ISA_MOV, ISA_F, ISA_UD, ACCEPTS_MODIFIERS },
    [IR_I2F] = { ISA_MOV, ISA_D, ISA_F, 0 },
    [IR_U2F] = { ISA_MOV, ISA_UD, ISA_F, 0 },
};

static void
select_from_table(struct selector *s, const struct ir_instr *instr)
{
    const struct form *form = &forms[instr->op];
    unsigned mask = instr->read_mask;
    ir_value first = instr->src[0], second = ir_ops[instr->op].sources > 1 ? instr->src[1] : IR_NONE;

    assert(form->op);
    if (ir_op_has(instr->op, IR_COMMUTES) && ir_is_const(s->ir, first))
        SWAP(first, second);

    struct mir_operand a = select_source(s, first, mask, form->source_type, form->accepts & ~ACCEPTS_IMMEDIATE);
    struct mir_operand b = second ? select_source(s, second, mask, form->source_type, form->accepts) : MIR_NONE;
    struct mir_instr *result = select_emit(s, form->op, select_new_unit(s, form->result_type), mask, a, b);
    result->function = form->function;
    result->condition = form->condition;
    select_align_to_swizzles(s);
    select_place_result(s);
}

/* The chip takes the sources in the reverse of the IR's order: mad is a + b * c. */
static void
select_three_sources(struct selector *s, const struct ir_instr *instr, enum isa_opcode op, enum isa_type type)
{
    unsigned accepts = ACCEPTS_NO_HALF | ACCEPTS_SWIZZLE | (type == ISA_F ? ACCEPTS_MODIFIERS : 0);
    struct mir_operand sources[3];

    for (unsigned i = 0; i < 3; i++)
        sources[i] = select_source(s, instr->src[2 - i], instr->read_mask, type, accepts);

    struct mir_instr *result = select_emit(s, op, select_new_unit(s, type), instr->read_mask, sources[0], sources[1]);
    result->src[2] = sources[2];
    result->align16 = true;
    select_place_result(s);
}

static void
select_modifier(struct selector *s, const struct ir_instr *instr, enum isa_type type, bool abs)
{
    struct mir_operand place =
        select_source(s, instr->src[0], instr->read_mask, type, ACCEPTS_MODIFIERS | ACCEPTS_SWIZZLE);

    place.negate = !abs && !place.negate;
    place.abs |= abs;
    s->values[s->index].places[0] = place;
}

static void
select_saturate(struct selector *s, const struct ir_instr *instr)
{
    const struct select_value *source = select_value(s, instr->src[0]);
    struct mir_operand operand = select_source(s, instr->src[0], instr->read_mask, ISA_F, ACCEPTS_MODIFIERS);
    uint32_t number = select_producer(s, instr->src[0]);
    bool only_use = s->vec4 ? source->uses == 1 : !(source->shared & ir_components_read(instr->src[0]));
    struct mir_instr *producer = number && only_use ? &s->program->instrs.items[number - 1] : NULL;

    if (producer && producer->op == ISA_SEL && producer->predicate && producer->dst.type == ISA_UD)
        producer->dst.type = producer->src[0].type = producer->src[1].type = ISA_F;
    if (producer && producer->dst.type == ISA_F && producer->op != ISA_FRC /* E36 */) {
        producer->saturate = true;
        s->values[s->index].places[0] = operand;
        s->values[s->index].producer = number;
        return;
    }
    select_emit(s, ISA_MOV, select_new_unit(s, ISA_F), instr->read_mask, operand, MIR_NONE)->saturate = true;
    select_place_result(s);
}

/* The sign of `value` times `factor`: its sign bit, and unless it is zero, the factor's bits flipped by that. */
static void
emit_sign(struct selector *s, unsigned mask, ir_value value, struct mir_operand factor)
{
    struct mir_operand bits = select_source(s, value, mask, ISA_UD, 0), dst = select_new_unit(s, ISA_UD);
    struct select_condition nonzero = select_fresh_flag(s);

    struct mir_instr *test =
        select_emit(s, ISA_CMP, mir_typed(MIR_NONE, ISA_F), mask, mir_typed(bits, ISA_F), mir_immediate(ISA_F, 0));
    test->condition = ISA_COND_NZ;
    test->flag = nonzero.flag;
    select_emit(s, ISA_AND, dst, mask, bits, mir_immediate(ISA_UD, BIT(31)));
    select_emit(s, ISA_XOR, dst, mask, mir_swizzled(dst, mir_trim_swizzle(ISA_SWIZZLE_XYZW, mask)), factor);
    select_predicate(s, nonzero);
    s->values[s->index].places[0] = dst;
}

/* True for a sign that only one product uses. That product is then 0 where it might have been NaN. */
static bool
is_sign_factor(const struct selector *s, uint32_t index)
{
    const struct select_value *value = &s->values[index];

    if (s->vec4 || s->ir->instrs[index].op != IR_FSIGN || value->on_cpu || value->uses != 1 ||
        value->last_use > s->ir->count)
        return false;

    const struct ir_instr *user = &s->ir->instrs[value->last_use];
    return user->op == IR_FMUL && !(user->flags & IR_EXACT) &&
           ir_def(s->ir, user->src[0])->op != ir_def(s->ir, user->src[1])->op;
}

static void
select_product(struct selector *s, const struct ir_instr *instr)
{
    for (unsigned i = 0; i < 2; i++) {
        if (is_sign_factor(s, ir_index(instr->src[i]))) {
            emit_sign(s, 1, ir_def(s->ir, instr->src[i])->src[0],
                      select_source(s, instr->src[!i], 1, ISA_UD, ACCEPTS_IMMEDIATE));
            return;
        }
    }
    select_from_table(s, instr);
}

static void
select_sign(struct selector *s, const struct ir_instr *instr)
{
    if (!is_sign_factor(s, s->index))
        emit_sign(s, instr->read_mask, instr->src[0], mir_immediate(ISA_UD, float_bits(1)));
}

/* dph takes the fourth lane of its first source as 1. */
static void
select_dot(struct selector *s, const struct ir_instr *instr)
{
    static const uint8_t ops[] = { [1] = ISA_MUL, ISA_DP2, ISA_DP3, ISA_DP4 };
    ir_value first = instr->src[0], second = instr->src[1];
    unsigned width = ir_width(first), op = ops[width];
    uint32_t bits;

    if (width == 4 && select_is_literal(s, second, 8, &bits) && bits == float_bits(1) &&
        !select_value(s, second)->on_cpu)
        SWAP(first, second);
    if (width == 4 && select_is_literal(s, first, 8, &bits) && bits == float_bits(1) && !select_value(s, first)->on_cpu)
        op = ISA_DPH;

    struct mir_operand a = select_source(s, first, op == ISA_DPH ? 7 : BIT_MASK(width), ISA_F, ACCEPTS_MODIFIERS);
    struct mir_operand b = select_source(s, second, BIT_MASK(width), ISA_F, ACCEPTS_MODIFIERS);
    select_emit(s, op, select_new_unit(s, ISA_F), 1, a, b);
    select_place_result(s);
}

static struct mir_operand
word_of(struct mir_operand operand, bool high)
{
    return mir_view(operand, operand.region == MIR_SCALAR ? MIR_SCALAR : MIR_WORDS, ISA_UW, operand.byte + 2 * high);
}

/* A mul reads only the low word of its second source (E5). */
static void
multiply_by_word(struct selector *s, const struct ir_instr *instr, struct mir_operand a, struct mir_operand b)
{
    if (!s->vec4)
        b = b.file == MIR_IMMEDIATE ? mir_immediate(ISA_UW, b.index) : word_of(b, false);
    select_emit(s, ISA_MUL, select_new_unit(s, ISA_D), instr->read_mask, a, b);
    select_place_result(s);
}

static void
select_multiply(struct selector *s, const struct ir_instr *instr)
{
    ir_value first = instr->src[0], second = instr->src[1];
    unsigned mask = instr->read_mask;
    uint32_t bits;

    if (instr->op == IR_IMUL && ir_is_const(s->ir, first))
        SWAP(first, second);

    struct mir_operand a = select_source(s, first, mask, ISA_D, ACCEPTS_MODIFIERS);
    if (select_is_literal(s, second, mask, &bits) && (instr->op == IR_IMUL16 || bits <= 0xffff || -bits <= 0xffff)) {
        bool negative = instr->op == IR_IMUL && bits > 0xffff;
        a.negate ^= negative;
        multiply_by_word(s, instr, a, mir_immediate(ISA_UD, (negative ? -bits : bits) & 0xffff));
        return;
    }

    struct mir_operand b = select_source(s, second, mask, ISA_UD, 0);
    if (instr->op == IR_IMUL16) {
        multiply_by_word(s, instr, a, b);
    } else if (s->vec4) {
        a = a.negate || a.abs ? select_copy(s, a, mask) : a;
        select_emit(s, MIR_MULTIPLY, select_new_unit(s, ISA_D), mask, a, mir_typed(b, ISA_D));
        select_place_result(s);
    } else {
        struct mir_operand low = select_new_unit(s, ISA_D), high = select_new_unit(s, ISA_D);
        select_emit(s, ISA_MUL, high, 1, a, word_of(b, true));
        select_emit(s, ISA_MUL, low, 1, a, word_of(b, false));
        select_emit(s, ISA_ADD, word_of(low, true), 1, word_of(low, true), word_of(high, false))->partial = true;
        s->values[s->index].places[0] = low;
    }
}

static void
select_multiply_high(struct selector *s, const struct ir_instr *instr)
{
    enum isa_type type = instr->op == IR_IMULH ? ISA_D : ISA_UD;
    ir_value first = instr->src[0], second = instr->src[1];
    unsigned mask = instr->read_mask;

    if (ir_is_const(s->ir, first))
        SWAP(first, second);

    struct mir_operand a = select_source(s, first, mask, type, 0);
    struct mir_operand b = select_source(s, second, mask, type, ACCEPTS_IMMEDIATE);
    struct mir_operand dst = select_new_unit(s, type);

    select_emit(s, MIR_MULTIPLY_HIGH, dst, mask, a, b)->lanes = s->vec4 ? 0 : MIR_ALL_LANES;
    if (!s->vec4)
        mir_set_layout(s->program, dst, MIR_UNMASKED);
    select_place_result(s);
}

/* In Align1 a half is a word, whose neighbour is left alone (E17). */
static void
select_half(struct selector *s, const struct ir_instr *instr)
{
    unsigned mask = instr->read_mask;
    bool packs = instr->op == IR_F2HALF;
    struct mir_operand source = select_source(s, instr->src[0], mask, packs ? ISA_F : ISA_UD, 0);
    struct mir_operand dst = select_new_unit(s, packs ? ISA_UD : ISA_F);

    if (s->vec4) {
        select_emit(s, packs ? ISA_F32TO16 : ISA_F16TO32, dst, mask, source, MIR_NONE);
    } else if (packs) {
        select_move(s, dst, 1, mir_immediate(ISA_UD, 0));
        select_emit(s, ISA_F32TO16, mir_typed(word_of(dst, false), ISA_W), 1, source, MIR_NONE)->partial = true;
    } else {
        select_emit(s, ISA_F16TO32, dst, 1, mir_typed(word_of(source, false), ISA_W), MIR_NONE);
    }
    s->values[s->index].places[0] = dst;
}

struct mir_instr *
select_choice(struct selector *s, struct mir_operand dst, unsigned mask, ir_value condition, struct mir_operand a,
              struct mir_operand b)
{
    bool swapped = a.file == MIR_IMMEDIATE && b.file != MIR_IMMEDIATE;

    if (swapped)
        SWAP(a, b);
    else if (a.file == MIR_IMMEDIATE)
        a = select_literal_register(s, a.type, a.index);

    /* The condition comes last, since finding an operand may take a flag. */
    struct select_condition flag =
        select_condition(s, ir_make_value(ir_index(condition), 4, mir_trim_swizzle(condition & 0xff, mask)));
    flag.inverse ^= swapped;
    select_emit(s, ISA_SEL, dst, mask, a, b);
    return select_predicate(s, flag);
}

/* A choice that differs between channels cannot move to other channels, since its flag would not follow. */
static void
place_choice(struct selector *s, ir_value condition, unsigned mask)
{
    select_place_result(s);
    if (!mir_is_splat(mir_trim_swizzle(condition & 0xff, mask)))
        s->values[s->index].producer = 0;
}

static enum isa_type
modifier_type(const struct selector *s, ir_value value, enum isa_type otherwise)
{
    unsigned op = ir_def(s->ir, value)->op;

    return op == IR_FNEG || op == IR_FABS ? ISA_F : op == IR_INEG || op == IR_IABS ? ISA_D : otherwise;
}

static bool
may_be_denormal(const struct selector *s, ir_value value, unsigned mask)
{
    uint32_t bits;

    if (select_is_literal(s, value, mask, &bits))
        return bits << 1 && !(bits & 0x7f800000);
    return !ir_is_computed_float(s->ir, value);
}

/* True if a scalar has a register of its own. */
static bool
has_own_register(const struct selector *s, ir_value scalar)
{
    const struct select_value *value = select_value(s, scalar);
    const struct mir_operand *place = &value->places[ir_component(scalar, 0)];

    return !value->tests && place->file == MIR_UNIT && place->region == MIR_LANES && !place->negate && !place->abs;
}

static bool
only_saturate_follows(const struct selector *s)
{
    const struct select_value *value = &s->values[s->index];

    return value->uses == 1 && value->last_use < s->ir->count && s->ir->instrs[value->last_use].op == IR_FSAT;
}

/* `c ? a + b : x` needs no sel if the sum can overwrite x where c holds. The copy of x costs what the sel
 * would, and coalescing removes it unless x lives on. */
static bool
overwrite_where_chosen(struct selector *s, const struct ir_instr *instr, unsigned side)
{
    ir_value chosen = instr->src[side], other = instr->src[3 - side];
    struct mir_instr operation;

    if (!has_own_register(s, other))
        return false;
    if (select_can_defer(s, chosen)) {
        operation = s->program->instrs.items[select_producer(s, chosen) - 1];
    } else if (modifier_type(s, chosen, ISA_UD) == ISA_F && !select_value(s, chosen)->on_cpu) {
        struct mir_operand source = select_source(s, chosen, 1, ISA_F, ACCEPTS_MODIFIERS);
        operation = (struct mir_instr){ ISA_MOV, .mask = 1, .line = s->line, .dst.type = ISA_F, .src = { source } };
    } else {
        return false;
    }

    struct mir_operand dst = select_copy(s, select_source(s, other, 1, ISA_UD, 0), 1);
    struct select_condition condition = select_condition(s, instr->src[0]);

    condition.inverse ^= side == 2;
    operation.dst = mir_typed(dst, operation.dst.type);
    array_push(s->arena, &s->program->instrs, operation);
    select_predicate(s, condition);
    s->values[s->index].places[0] = dst;
    return true;
}

static void
select_select(struct selector *s, const struct ir_instr *instr)
{
    unsigned mask = instr->read_mask;
    enum isa_type type = modifier_type(s, instr->src[1], modifier_type(s, instr->src[2], ISA_UD));
    struct mir_operand sources[2];
    uint32_t bits;

    if (!s->vec4 && select_enabled(s, IR_PASS_PREDICATE) && !only_saturate_follows(s) &&
        (overwrite_where_chosen(s, instr, 1) || overwrite_where_chosen(s, instr, 2)))
        return;

    /* Only a raw move is sure to keep a denormal [IVB 4.3 §2.3.1.2]. */
    for (unsigned i = 1; i <= 2 && type == ISA_F; i++) {
        if (modifier_type(s, instr->src[i], ISA_UD) != ISA_F && may_be_denormal(s, instr->src[i], mask))
            type = ISA_UD;
    }
    for (unsigned i = 0; i < 2; i++) {
        bool literal = select_is_literal(s, instr->src[1 + i], mask, &bits);
        sources[i] = select_source(s, instr->src[1 + i], mask, type, literal ? SIGNED : ACCEPTS_MODIFIERS);
    }
    select_choice(s, select_new_unit(s, type), mask, instr->src[0], sources[0], sources[1]);
    place_choice(s, instr->src[0], mask);
}

static void
select_bool_to_float(struct selector *s, const struct ir_instr *instr)
{
    unsigned mask = instr->read_mask;
    struct mir_operand one = mir_immediate(ISA_UD, float_bits(1));

    if (select_value(s, instr->src[0])->tests) {
        select_choice(s, select_new_unit(s, ISA_UD), mask, instr->src[0], one, mir_immediate(ISA_UD, 0));
        place_choice(s, instr->src[0], mask);
    } else {
        struct mir_operand source = select_source(s, instr->src[0], mask, ISA_UD, 0);
        select_emit(s, ISA_AND, select_new_unit(s, ISA_UD), mask, source, one);
        select_place_result(s);
    }
}

void
select_arithmetic(struct selector *s, const struct ir_instr *instr)
{
    assert(s->vec4 || instr->width == 1);
    if (select_defer_boolean(s, instr))
        return;

    switch (instr->op) {
    case IR_MOV: break;
    case IR_SELECT: select_select(s, instr); break;
    case IR_FNEG: select_modifier(s, instr, ISA_F, false); break;
    case IR_FABS: select_modifier(s, instr, ISA_F, true); break;
    case IR_INEG: select_modifier(s, instr, ISA_D, false); break;
    case IR_IABS: select_modifier(s, instr, ISA_D, true); break;
    case IR_FSAT: select_saturate(s, instr); break;
    case IR_FSIGN: select_sign(s, instr); break;
    case IR_FMUL: select_product(s, instr); break;
    case IR_FMAD: select_three_sources(s, instr, ISA_MAD, ISA_F); break;
    case IR_FLRP: select_three_sources(s, instr, ISA_LRP, ISA_F); break;
    case IR_UBFE: select_three_sources(s, instr, ISA_BFE, ISA_UD); break;
    case IR_IBFE: select_three_sources(s, instr, ISA_BFE, ISA_D); break;
    case IR_FDOT: select_dot(s, instr); break;
    case IR_IMUL:
    case IR_IMUL16: select_multiply(s, instr); break;
    case IR_IMULH:
    case IR_UMULH: select_multiply_high(s, instr); break;
    case IR_F2HALF:
    case IR_HALF2F: select_half(s, instr); break;
    case IR_B2F: select_bool_to_float(s, instr); break;
    default: select_from_table(s, instr); break;
    }
}
