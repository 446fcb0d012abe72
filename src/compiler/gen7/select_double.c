/* Selects arithmetic on doubles.
 *
 * An instruction takes four doubles, each as two neighbouring dwords, and its execution mask would not fit ours (E19).
 * So it runs unmasked, on units of layout MIR_UNMASKED that nothing else shares.
 *
 * In vec4 code a double is two channels of a unit, and one instruction serves both vertices. In scalar code its words
 * are two units, which are interleaved first and taken apart afterwards. A chain of operations does neither in
 * between, since each reads its predecessor's result as it lies, and the unused words are removed as dead.
 */
#include "compiler/gen7/select.h"

static const struct {
    uint8_t op, condition;
} forms[IR_OP_COUNT] = {
    [IR_DADD] = { ISA_ADD },
    [IR_DMUL] = { ISA_MUL },
    [IR_DMAD] = { ISA_MAD },
    [IR_DMIN] = { ISA_SEL, ISA_COND_L },
    [IR_DMAX] = { ISA_SEL, ISA_COND_GE },
    [IR_DLT] = { ISA_CMP, ISA_COND_L },
    [IR_DGE] = { ISA_CMP, ISA_COND_GE },
    [IR_DEQ] = { ISA_CMP, ISA_COND_Z },
    [IR_DNE] = { ISA_CMP, ISA_COND_NZ },
};

/* A comparison writes 64 bits. */
static const uint8_t types[] = {
    [IR_TYPE_FLOAT] = ISA_F, [IR_TYPE_INT] = ISA_D,     [IR_TYPE_UINT] = ISA_UD,
    [IR_TYPE_BOOL] = ISA_DF, [IR_TYPE_DOUBLE] = ISA_DF,
};

enum { LOW_PAIR = ISA_SWIZZLE(0, 1, 0, 1), HIGH_PAIR = ISA_SWIZZLE(2, 3, 2, 3) };

/* In scalar code, where among a result's places it lies whole. */
enum { INTERLEAVED = 2 };

static struct mir_operand
new_doubles(struct selector *s, enum isa_type type)
{
    struct mir_operand group = mir_new_group(s->program, 0, s->vec4 ? 1 : 2);

    mir_set_layout(s->program, group, MIR_UNMASKED);
    return mir_typed(group, type);
}

/* If a scalar is an operation on a literal and another scalar, gives that other. */
static ir_value
operand_beside(const struct selector *s, ir_value scalar, enum ir_op op, uint32_t literal)
{
    const struct ir_instr *def = ir_def(s->ir, scalar);
    uint32_t bits;

    if (def->op != op || !select_is_literal(s, ir_through(def->src[1], scalar), 1, &bits) || bits != literal)
        return IR_NONE;
    return constants_origin(s->ir, ir_through(def->src[0], scalar), 0);
}

/* Looks past what flips or clears the sign bit, if both words then come from one instruction. */
static ir_value
strip_modifiers(const struct selector *s, ir_value value, bool *negate, bool *abs)
{
    ir_value low = constants_origin(s->ir, value, 0), high = constants_origin(s->ir, value, 1);
    ir_value flipped = operand_beside(s, high, IR_XOR, BIT(31));
    ir_value cleared = operand_beside(s, flipped ? flipped : high, IR_AND, ~BIT(31));

    high = cleared ? cleared : flipped ? flipped : high;
    if (ir_index(low) != ir_index(high))
        return value;
    *negate = flipped;
    *abs = cleared;
    return ir_make_value(ir_index(low), 2, ir_component(low, 0) | ir_component(high, 0) << 2);
}

/* Anything but a plain Align16 instruction needs whole registers. */
static struct mir_operand
pair_of_channels(struct selector *s, ir_value value, bool takes_half)
{
    struct mir_operand operand = select_source(s, value, 3, ISA_UD, takes_half ? 0 : ACCEPTS_NO_HALF);
    unsigned pair = (operand.swizzle & 0xf) * 0x11;

    if ((pair == LOW_PAIR || pair == HIGH_PAIR) && (takes_half || operand.region == MIR_LANES))
        return mir_swizzled(operand, pair);
    return mir_swizzled(select_copy(s, operand, 3), LOW_PAIR);
}

static struct mir_operand
lanes_or_scalar(struct selector *s, ir_value scalar, enum isa_type type)
{
    struct mir_operand operand = select_source(s, scalar, 1, type, 0);

    return operand.region == MIR_LANES || operand.region == MIR_SCALAR ? operand : select_copy(s, operand, 1);
}

static bool
push_double(struct selector *s, ir_value value, struct mir_operand *operand)
{
    constant_term terms[2];
    uint32_t word;

    for (unsigned i = 0; i < 2; i++) {
        if (!select_value(s, constants_origin(s->ir, value, i))->on_cpu)
            return false;
        terms[i] = constants_term(s->ir, ir_lane(value, i));
    }
    if (!constants_push_pair(&s->constants, terms, &word))
        return false;
    *operand = mir_view(mir_payload(MIR_AREA_PUSH, word / 8), MIR_SCALAR, ISA_DF, word % 8 * 4);
    return true;
}

static struct mir_operand
interleaved(struct selector *s, ir_value value, bool takes_scalar)
{
    struct mir_operand operand;

    if (ir_op_has(ir_def(s->ir, value)->op, IR_IS_DOUBLE) && value == ir_whole(ir_index(value), 2))
        return select_value(s, value)->places[INTERLEAVED];
    if (takes_scalar && push_double(s, value, &operand))
        return operand;

    struct mir_operand low = lanes_or_scalar(s, ir_lane(value, 0), ISA_UD);
    struct mir_operand high = lanes_or_scalar(s, ir_lane(value, 1), ISA_UD);

    return select_emit_unmasked(s, MIR_INTERLEAVE, MIR_ALL_LANES, new_doubles(s, ISA_UD), low, high)->dst;
}

static struct mir_operand
double_source(struct selector *s, const struct ir_instr *instr, unsigned number)
{
    bool negate = false, abs = false;
    ir_value value = strip_modifiers(s, instr->src[number], &negate, &abs);
    struct mir_operand operand = s->vec4 ? pair_of_channels(s, value, ir_ops[instr->op].sources == 2)
                                         : interleaved(s, value, instr->op != IR_DMAD);

    operand.negate = negate;
    operand.abs = abs;
    return mir_typed(operand, ISA_DF);
}

/* A conversion reads only the even lanes, which in vec4 code are x and z. */
static struct mir_operand
narrow_source(struct selector *s, ir_value scalar, enum isa_type type)
{
    if (!s->vec4)
        return lanes_or_scalar(s, scalar, type);

    struct mir_operand operand = select_source(s, scalar, 1, type, 0);

    if (operand.region != MIR_LANES || operand.swizzle & 1)
        operand = select_copy(s, operand, 1);
    operand.region = MIR_EVEN_LANES;
    return operand;
}

static void
place_words(struct selector *s, const struct ir_instr *instr, struct mir_operand result)
{
    struct select_value *value = &s->values[s->index];

    value->places[INTERLEAVED] = result;
    foreach_bit (word, instr->read_mask) {
        value->places[word] = select_new_unit(s, ISA_UD);
        select_emit(s, MIR_DEINTERLEAVE, value->places[word], 1, mir_view(result, MIR_LANES, ISA_UD, 4 * word),
                    MIR_NONE);
    }
}

void
select_double(struct selector *s, const struct ir_instr *instr)
{
    const struct ir_op_info *info = &ir_ops[instr->op];
    bool converts = info->sources == 1;
    struct mir_operand sources[3] = { MIR_NONE, MIR_NONE, MIR_NONE };

    /* A mad takes its sources in the reverse of the IR's order. */
    for (unsigned i = 0; i < info->sources; i++) {
        sources[i] = info->source_type == IR_TYPE_DOUBLE ? double_source(s, instr, info->sources == 3 ? 2 - i : i)
                                                         : narrow_source(s, instr->src[i], types[info->source_type]);
    }

    unsigned op = converts ? ISA_MOV : forms[instr->op].op, flag = op == ISA_CMP ? select_fresh_flag(s).flag : 0;
    struct mir_operand result = new_doubles(s, types[info->result_type]);
    struct mir_instr *made = select_emit_unmasked(s, op, MIR_ALL_LANES, result, sources[0], sources[1]);

    made->src[2] = sources[2];
    made->condition = forms[instr->op].condition;
    made->flag = flag;
    made->align16 = op == ISA_MAD || (s->vec4 && !converts);
    s->values[s->index].is_boolean = op == ISA_CMP;

    /* A conversion is Align1, and leaves its result in the half of the vec4 where its source was. */
    if (s->vec4)
        s->values[s->index].places[0] =
            mir_swizzled(mir_typed(result, ISA_UD), converts && sources[0].swizzle & 2 ? HIGH_PAIR : LOW_PAIR);
    else
        place_words(s, instr, result);
}
