/* The rules that one instruction can break: regions [IVB 4.3 §3.3.9], types, and most of the E rules.
 *
 * Where the manual forbids what crocus does on the real chip, crocus is believed.
 */
#include "hw/isa_check.h"
#include "hw/isa_message.h"

#define REQUIRE(holds, rule, message) (likely(holds) ? (void)0 : isa_require(checker, false, rule, message))

static bool
is_accumulator(const struct isa_operand *operand)
{
    return operand->file == ISA_ARF && (operand->nr & 0xf0) == ISA_ARF_ACC;
}

static bool
is_scalar(const struct isa_inst *inst, const struct isa_operand *src)
{
    return src->file == ISA_IMM || (!src->vstride && (inst->align16 || src->width == 1 || !src->hstride));
}

static bool
has_modifier(const struct isa_operand *src)
{
    return src->abs || src->negate;
}

/* Bytes execute as words. */
static unsigned
execution_type_size(const struct isa_inst *inst)
{
    unsigned size = 2;

    for (unsigned i = 0; i < isa_source_count(inst); i++)
        size = MAX(size, isa_type_size(inst->src[i].type));
    return size;
}

static void
check_message(struct isa_checker *checker, const struct isa_inst *inst)
{
    const unsigned units = 0xefd; /* the numbers of enum isa_sfid */
    const struct isa_operand *payload = &inst->src[0], *descriptor = &inst->src[1];
    struct isa_span read = isa_read(inst, 0), written = isa_written(inst);

    REQUIRE(payload->file == ISA_GRF && !payload->indirect && !payload->subnr, "E1",
            "a message starts at a directly addressed GRF");
    REQUIRE(!inst->eot || payload->nr >= 112, "E1", "the last message comes from g112 to g127");
    REQUIRE(units & BIT(inst->sfid), "message", "there is no such shared function");
    REQUIRE(read.first + read.count <= ISA_GRF_COUNT && written.first + written.count <= ISA_GRF_COUNT, "message",
            "the message or its response runs past g127");
    REQUIRE(!inst->no_dd_check && !inst->no_dd_clear, "E12", "a send takes no dependency control");

    if (descriptor->file != ISA_IMM) {
        REQUIRE(descriptor->file == ISA_ARF && descriptor->nr == ISA_ARF_ADDRESS && !descriptor->subnr, "message",
                "a descriptor is an immediate or a0.0");
        return;
    }
    REQUIRE(isa_desc_get(descriptor->imm, ISA_DESC_LENGTH), "message", "a message has at least one register");
    REQUIRE(!inst->eot || !isa_desc_get(descriptor->imm, ISA_DESC_RESPONSE), "message",
            "the last message has no response");
    if (inst->sfid == ISA_SFID_RENDER_CACHE && isa_desc_get(descriptor->imm, ISA_DESC_PORT_TYPE) == ISA_RENDER_RT_WRITE)
        REQUIRE(!inst->eot || isa_desc_get(descriptor->imm, ISA_DESC_RT_LAST), "message",
                "the write that ends a thread is marked as the last render target");
}

static void
check_types(struct isa_checker *checker, const struct isa_inst *inst)
{
    unsigned class = isa_opcodes[inst->opcode].class, sources = isa_source_count(inst);
    bool floats = isa_type_is_float(inst->src[0].type);

    for (unsigned i = 0; i < sources; i++) {
        const struct isa_operand *src = &inst->src[i];

        REQUIRE(isa_type_is_float(src->type) == floats, "type", "float and integer sources are mixed");
        REQUIRE(src->file != ISA_IMM || i == sources - 1, "type", "only the last source can be an immediate");
        REQUIRE(!isa_is_null(src), "type", "a source is null");
        REQUIRE(!i || !is_accumulator(src), "type", "only src0 can be the accumulator");
    }
    REQUIRE(class != ISA_CLASS_INTEGER || (!floats && !isa_type_is_float(inst->dst.type)), "type",
            "the operation takes integers");
    REQUIRE(class != ISA_CLASS_FLOAT || floats, "type", "the operation takes floats");
}

static bool
fits_owords(const struct isa_inst *inst)
{
    unsigned lower = 0;

    for (unsigned lane = 0; lane < inst->exec_size; lane++)
        lower += inst->dst.subnr + lane * inst->dst.hstride * isa_type_size(inst->dst.type) < ISA_GRF_SIZE / 2;
    return !lower || lower == inst->exec_size || 2 * lower == inst->exec_size;
}

static void
check_source_region(struct isa_checker *checker, const struct isa_inst *inst, unsigned index)
{
    const struct isa_operand *src = &inst->src[index];
    unsigned size = isa_type_size(src->type);
    struct isa_span span = isa_read(inst, index);

    REQUIRE(span.first + span.count <= ISA_GRF_COUNT, "region", "a source runs past g127");
    REQUIRE(src->subnr % size == 0, "region", "a source is not aligned to its type");
    if (inst->align16) {
        REQUIRE(src->vstride == 0 || src->vstride == 4 || size == 8, "region",
                "an Align16 source has a vertical stride of 0 or 4");
        REQUIRE(size == isa_type_size(inst->dst.type) || (span.count <= 1 && isa_written(inst).count <= 1), "region",
                "an Align16 conversion between sizes reads one register and writes one");
        return;
    }
    if (src->vstride == ISA_VSTRIDE_PER_ROW) {
        REQUIRE(src->indirect && index == 0, "E15", "only an indirect src0 has an address for each row");
        REQUIRE(inst->exec_size / MAX(src->width, 1) + src->nr <= 8 && isa_written(inst).count <= 1, "E15",
                "a source with an address for each row has eight rows at most, and a destination of one register");
        return;
    }
    REQUIRE(src->width && inst->exec_size >= src->width, "region", "a region is wider than the execution size");
    REQUIRE(inst->exec_size != src->width || !src->hstride || src->vstride == src->width * src->hstride, "region",
            "a region of one row has a vertical stride of its width times its horizontal stride");
    REQUIRE(src->width != 1 || !src->hstride, "region", "a region of width 1 has a horizontal stride of 0");
    REQUIRE(inst->exec_size != 1 || !src->vstride, "region", "a single element has no strides");
    REQUIRE(src->vstride || src->hstride || src->width == 1, "region", "a scalar has width 1");

    if (!span.count || inst->opcode == ISA_PLN || size == 8)
        return;
    REQUIRE(span.count <= 2, "region", "a source spans more than two registers");
    REQUIRE(span.count < 2 || isa_written(inst).count != 1 || fits_owords(inst), "region",
            "with a source of two registers, a destination of one lies in one half of it or evenly in both");
    for (unsigned lane = 0; src->width && lane + src->width <= inst->exec_size; lane += src->width) {
        unsigned first = src->subnr + isa_lane_offset(inst, src, lane);
        unsigned last = src->subnr + isa_lane_offset(inst, src, lane + src->width - 1);

        if (first / ISA_GRF_SIZE != last / ISA_GRF_SIZE) {
            REQUIRE(false, "region", "a row of a region crosses a register boundary");
            break;
        }
    }
}

static void
check_destination_region(struct isa_checker *checker, const struct isa_inst *inst)
{
    const struct isa_operand *dst = &inst->dst;
    unsigned size = isa_type_size(dst->type), execution_size = execution_type_size(inst);
    struct isa_span span = isa_written(inst);
    bool raw_move = inst->opcode == ISA_MOV && isa_type_size(inst->src[0].type) == size && !inst->saturate &&
                    !has_modifier(&inst->src[0]);

    REQUIRE(dst->hstride, "region", "a destination's stride is not 0");
    REQUIRE(!inst->align16 || dst->hstride == 1, "E18", "an Align16 destination has a stride of 1");
    REQUIRE(size > 1 || dst->hstride > 1 || inst->exec_size == 1 || raw_move, "E18", "only a raw move packs bytes");
    REQUIRE(span.first + span.count <= ISA_GRF_COUNT, "region", "the destination runs past g127");
    REQUIRE(span.count <= 2, "region", "the destination spans more than two registers");
    REQUIRE(dst->subnr % size == 0, "region", "the destination is not aligned to its type");
    if (isa_uses_doubles(inst))
        return;

    REQUIRE(inst->exec_size * MAX(size, execution_size) <= 2 * ISA_GRF_SIZE, "region",
            "the lanes need more than two registers");
    if (execution_size > size && !inst->align16 && !(size == 1 && raw_move) && inst->exec_size > 1) {
        REQUIRE(dst->hstride * size == execution_size, "region",
                "a narrow destination is spaced like the execution type");
        REQUIRE(dst->subnr % execution_size <= (size == 1), "region",
                "a narrow destination is aligned like the execution type");
    }
}

/* An instruction that writes two registers runs as two halves. */
static void
check_halves(struct isa_checker *checker, const struct isa_inst *inst)
{
    const struct isa_operand *dst = &inst->dst;
    unsigned stride = dst->hstride * isa_type_size(dst->type), half = inst->exec_size / 2;

    REQUIRE(dst->subnr < stride && half * stride == ISA_GRF_SIZE, "region",
            "the destination is not split evenly between its registers");
    REQUIRE(inst->no_mask || half == 8, "E4", "a masked write of two registers has eight lanes in each");

    for (unsigned i = 0; i < isa_source_count(inst); i++) {
        const struct isa_operand *src = &inst->src[i];
        struct isa_span span = isa_read(inst, i);
        bool packed_words = isa_type_size(src->type) == 2 && src->hstride == 1 && isa_type_size(dst->type) == 4;

        if (!span.count || inst->align16)
            continue;
        REQUIRE(span.count > 1 || is_scalar(inst, src) || packed_words, "region",
                "a source of one register feeds a destination of two only if it is a scalar or packed words");
        REQUIRE(src->hstride || src->width == 1, "E4", "a compressed instruction cannot repeat elements within a row");

        unsigned second_half = inst->opcode == ISA_PLN && i == 1 ? 2 * ISA_GRF_SIZE : isa_lane_offset(inst, src, half);
        unsigned first = src->nr + (src->subnr + second_half) / ISA_GRF_SIZE;
        REQUIRE(span.count != 2 || inst->opcode == ISA_PLN ||
                    (second_half == ISA_GRF_SIZE && src->subnr + isa_lane_offset(inst, src, half - 1) < ISA_GRF_SIZE),
                "region", "each register of the destination comes from one register of a source, at the same offset");
        REQUIRE(dst->nr < first || dst->nr >= span.first + span.count, "E3",
                "the first half overwrites what the second reads");
    }
}

static void
check_math(struct isa_checker *checker, const struct isa_inst *inst)
{
    bool divides = inst->math >= ISA_MATH_INTDIVMOD;

    REQUIRE(inst->math && inst->math != 8 && inst->math <= ISA_MATH_INTMOD, "E10", "there is no such function");
    REQUIRE(inst->dst.file == ISA_GRF && inst->dst.hstride == 1, "E10", "math writes a packed GRF");
    REQUIRE(!divides || inst->exec_size <= 8, "E10", "integer division has eight lanes at most");
    REQUIRE(!inst->no_dd_check && !inst->no_dd_clear, "E12", "math takes no dependency control");

    for (unsigned i = 0; i < isa_source_count(inst); i++) {
        const struct isa_operand *src = &inst->src[i];

        REQUIRE(src->file == ISA_GRF && (src->hstride == 1 || is_scalar(inst, src)), "E10",
                "math reads packed or scalar GRFs");
        REQUIRE(divides ? src->type <= ISA_D && src->type == inst->src[0].type && !has_modifier(src)
                        : src->type == ISA_F,
                "E10", "math takes floats, or for division dwords of one type without modifiers");
    }
}

static void
check_integer_product(struct isa_checker *checker, const struct isa_inst *inst)
{
    unsigned sizes[2] = { isa_type_size(inst->src[0].type), isa_type_size(inst->src[1].type) };

    REQUIRE(sizes[0] >= sizes[1], "E5", "the wider factor is src0");
    REQUIRE(sizes[0] < 4 || (!inst->saturate && !inst->condition), "E5",
            "a dword product takes no saturate or condition");
    REQUIRE(!isa_type_is_float(inst->dst.type), "type", "an integer product has an integer destination");
}

/* Which operations take which modifiers [IVB 4.3 §5.6]. It denies lrp saturation too, but crocus uses that. */
static void
check_modifiers(struct isa_checker *checker, const struct isa_inst *inst)
{
    enum { SATURATE = 1, CONDITION = 2, SOURCE = 4, ALL = 7 };
    static const uint8_t lacks[ARRAY_SIZE(isa_opcodes)] = {
        [ISA_NOT] = SATURATE,
        [ISA_AND] = SATURATE,
        [ISA_OR] = SATURATE,
        [ISA_XOR] = SATURATE,
        [ISA_CMP] = SATURATE,
        [ISA_CMPN] = SATURATE,
        [ISA_FRC] = SATURATE,
        [ISA_BFREV] = ALL,
        [ISA_BFE] = ALL,
        [ISA_BFI1] = ALL,
        [ISA_BFI2] = ALL,
        [ISA_FBH] = ALL,
        [ISA_FBL] = ALL,
        [ISA_CBIT] = ALL,
        [ISA_ADDC] = SATURATE | SOURCE,
        [ISA_SUBB] = SATURATE | SOURCE,
    };
    unsigned used = (inst->saturate ? SATURATE : 0) | (inst->condition ? CONDITION : 0);

    for (unsigned i = 0; i < isa_source_count(inst); i++)
        used |= has_modifier(&inst->src[i]) ? SOURCE : 0;
    REQUIRE(!(used & lacks[inst->opcode]), "E36",
            "the operation takes no such saturation, condition or source modifier");
}

static void
check_flag_write(struct isa_checker *checker, const struct isa_inst *inst)
{
    if (!inst->condition || inst->opcode == ISA_SEL || inst->opcode == ISA_MATH)
        return;
    REQUIRE(!inst->predicate || !inst->predicate_inverse, "E34",
            "the lanes that an inverse predicate skips may lose their flag bits");
    REQUIRE(!inst->no_dd_clear && !inst->no_dd_check, "E37", "a write of a flag takes no dependency control");
}

static void
check_operation(struct isa_checker *checker, const struct isa_inst *inst)
{
    bool compares = inst->opcode == ISA_CMP || inst->opcode == ISA_CMPN,
         integers = !isa_type_is_float(inst->src[0].type);
    bool dword_acc = integers && execution_type_size(inst) == 4 &&
                     (inst->acc_write || is_accumulator(&inst->dst) || is_accumulator(&inst->src[0]));

    if (inst->opcode == ISA_MATH)
        check_math(checker, inst);
    else
        REQUIRE(inst->condition <= ISA_COND_U && inst->condition != 7, "encoding", "there is no such condition");
    if (inst->opcode == ISA_MUL && integers)
        check_integer_product(checker, inst);

    REQUIRE(!inst->align16 || inst->exec_size <= 8 || execution_type_size(inst) < 4, "E2",
            "Align16 has eight 32-bit lanes at most");
    REQUIRE(inst->exec_size < 32 || (inst->no_mask && !inst->condition), "E4", "32 lanes need NoMask and no condition");
    REQUIRE(!dword_acc || inst->exec_size <= 8, "E6", "the accumulator holds eight dwords");
    REQUIRE(inst->opcode != ISA_MACH || (!(inst->group & 8) && inst->acc_write), "E6",
            "mach writes the accumulator, in an even quarter");
    REQUIRE(!compares || inst->condition, "encoding", "a comparison has a condition");
    REQUIRE(!compares || !isa_is_null(&inst->dst) || inst->thread_control == ISA_THREAD_SWITCH, "E7",
            "a comparison into null has the Switch option");
    REQUIRE(!compares || inst->exec_size < 16 || inst->dst.file != ISA_GRF || execution_type_size(inst) < 4, "E8",
            "a comparison of sixteen 32-bit lanes has no GRF destination");
    REQUIRE(!compares || inst->exec_size < 16 || !isa_is_null(&inst->dst) || inst->dst.type == ISA_D, "E8",
            "a comparison of sixteen lanes types its null destination as D");
    REQUIRE(isa_opcodes[inst->opcode].sources < 3 || inst->align16, "E9", "three sources need Align16");
    REQUIRE(inst->opcode != ISA_SEL || !inst->predicate || !inst->condition, "E13",
            "sel has a predicate or a condition, not both");
    REQUIRE(inst->opcode != ISA_F32TO16 || (!integers && (inst->align16 || isa_type_size(inst->dst.type) == 2)), "E17",
            "f32to16 takes a float to a word");
    REQUIRE(inst->opcode != ISA_F16TO32 || (integers && inst->dst.type == ISA_F), "E17",
            "f16to32 takes a word to a float");
    REQUIRE(!isa_uses_doubles(inst) || inst->exec_size <= 8 || (inst->no_mask && !inst->align16), "E19",
            "a masked instruction takes four doubles at most");
    REQUIRE(inst->opcode != ISA_PLN || (is_scalar(inst, &inst->src[0]) && inst->src[0].subnr % 16 == 0 &&
                                        !inst->src[1].subnr && inst->exec_size >= 8),
            "region", "pln takes an aligned scalar plane and whole registers of coordinates");
}

void
isa_check_instruction(struct isa_checker *checker)
{
    const struct isa_inst *inst = checker->inst;
    unsigned class = isa_opcodes[inst->opcode].class;

    if (inst->opcode == ISA_NOP)
        return;
    REQUIRE(inst->predicate <= (inst->align16 ? ISA_PRED_ALL4H : ISA_PRED_ALL32H), "encoding",
            "there is no such predicate");
    unsigned lanes = inst->exec_size >> isa_uses_doubles(inst); /* E19 */
    REQUIRE(lanes < 8 || inst->group % lanes == 0, "encoding", "the quarter control does not fit the execution size");

    if (class == ISA_CLASS_SEND) {
        check_message(checker, inst);
    } else if (class == ISA_CLASS_BRANCH) {
        REQUIRE(!inst->condition, "E14", "a branch has no comparison of its own");
    } else if (class != ISA_CLASS_CONTROL) {
        check_types(checker, inst);
        check_operation(checker, inst);
        check_modifiers(checker, inst);
        check_flag_write(checker, inst);
        check_destination_region(checker, inst);
        for (unsigned i = 0; i < isa_source_count(inst); i++) {
            if (inst->src[i].file != ISA_IMM)
                check_source_region(checker, inst, i);
        }
        if (isa_written(inst).count == 2 && !isa_uses_doubles(inst) && inst->exec_size > 1 &&
            !(inst->opcode == ISA_MATH && inst->math == ISA_MATH_INTDIVMOD))
            check_halves(checker, inst);
    }
}
