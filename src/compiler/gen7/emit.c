/* Encodes the program at one width.
 *
 * This is where the widths differ: SIMD16 runs some instructions as two halves (E2, E8, E10), and so all that
 * touches a halved group. Instructions are compacted as they are made.
 */
#include "compiler/gen7/emit.h"

#include "util/debug.h"

enum { KERNEL_ALIGNMENT_WORDS = 8 /* E21 */ };

static void
put(struct emitter *e, const struct isa_inst *inst)
{
    struct isa_inst upper;
    uint64_t compact;

    if (unlikely(e->upper)) {
        upper = *inst;
        upper.group += inst->no_mask ? 0 : 16;
        upper.flag += inst->no_mask &&
                      (inst->predicate || (inst->condition && inst->opcode != ISA_SEND && inst->opcode != ISA_MATH));
        inst = &upper;
    }

    struct isa_bits bits = isa_encode(inst);
    e->statistics->instructions++;
    if (e->compacts && !mir_has_three_sources(inst->opcode) && isa_compact(bits, &compact)) {
        put_word(e, compact);
    } else {
        put_word(e, bits.low);
        put_word(e, bits.high);
    }
}

static int
simd32_offset(const struct emitter *e, const struct mir_operand *operand)
{
    unsigned area = operand->index >> 8;

    if (operand->file == MIR_UNIT)
        return e->upper == e->program->has_upper_pixels ? 0 : -(int)e->bank_size;
    if (!e->upper)
        return 0;
    if (!e->program->has_upper_pixels)
        return area == MIR_AREA_INPUTS;
    return mir_area_is_wide(area) ? (int)mir_upper_pixels_offset(e->program)
                                  : operand->index == mir_payload(MIR_AREA_THREAD, 1).index;
}

static unsigned
register_of(const struct emitter *e, const struct mir_operand *operand)
{
    unsigned reg = mir_register(operand, e->registers, e->starts);

    return likely(!e->bank_size) ? reg : reg + simd32_offset(e, operand);
}

static struct isa_operand
flag_register(unsigned flag)
{
    return (struct isa_operand){ ISA_ARF, ISA_UW, ISA_ARF_FLAG + flag / 2, flag % 2 * 2, 0, 1, 0 };
}

static NOINLINE struct isa_operand
outside_grf(const struct emitter *e, const struct mir_operand *operand)
{
    switch (operand->file) {
    case MIR_NULL: return isa_null(operand->type);
    case MIR_IMMEDIATE: return isa_imm(operand->type, operand->index);
    case MIR_PULLED_SLOT: return isa_imm(operand->type, operand->index + 2 * e->program->area_sizes[MIR_AREA_PUSH]);
    case MIR_FLAG: return flag_register(operand->index + e->upper);
    default: return (struct isa_operand){ ISA_ARF, ISA_UD, ISA_ARF_TIMESTAMP, 0, 4, 4, 1 };
    }
}

/* This and translate() fill their results in place: copying bytes that were just written one by one is slow. */
static ALWAYS_INLINE void
translate_operand(const struct emitter *e, const struct mir_operand *operand, bool align16, struct isa_operand *result)
{
    static const uint8_t regions[][3] = {
        [MIR_LANES] = { 8, 8, 1 },     [MIR_SCALAR] = { 0, 1, 0 },       [MIR_HALF] = { 0, 4, 1 },
        [MIR_WORDS] = { 16, 8, 2 },    [MIR_PACKED_WORDS] = { 8, 8, 1 }, [MIR_SUBSPANS] = { 2, 4, 0 },
        [MIR_EACH_HALF] = { 4, 1, 0 }, [MIR_EVEN_LANES] = { 2, 2, 0 },   [MIR_CORNERS] = { 1, 2, 0 },
        [MIR_SWIZZLED] = { 4, 4, 1 },  [MIR_PAIR] = { 2, 2, 1 },
    };
    const uint8_t *region = regions[operand->region];

    if (operand->file != MIR_UNIT && operand->file != MIR_PAYLOAD) {
        *result = outside_grf(e, operand);
        return;
    }
    result->file = ISA_GRF;
    result->type = operand->type;
    result->nr = register_of(e, operand);
    result->subnr = operand->byte;
    result->vstride = align16 ? MIN(region[0], 4) : region[0];
    result->width = align16 ? 4 : region[1];
    result->hstride = align16 ? 1 : region[2];
    result->swizzle = align16 ? operand->swizzle : 0;
    result->negate = operand->negate;
    result->abs = operand->abs;
}

static struct isa_operand
source(const struct emitter *e, const struct mir_operand *operand, bool align16)
{
    struct isa_operand result = { 0 };

    translate_operand(e, operand, align16, &result);
    return result;
}

static void
translate(const struct emitter *e, const struct mir_instr *instr, struct isa_inst *inst)
{
    memset(inst, 0, sizeof *inst);
    inst->opcode = instr->op;
    inst->exec_size = instr->lanes && instr->lanes != MIR_ALL_LANES ? instr->lanes : e->lanes;
    inst->condition = instr->condition | instr->function;
    inst->predicate = instr->predicate;
    inst->predicate_inverse = instr->inverse;
    inst->flag = instr->predicate | instr->condition ? instr->flag : 0;
    inst->align16 = instr->align16;
    inst->no_mask = instr->lanes;
    inst->saturate = instr->saturate;
    inst->no_dd_clear = instr->no_dd_clear;
    inst->no_dd_check = instr->no_dd_check;

    translate_operand(e, &instr->dst, false, &inst->dst);
    inst->dst.hstride = MAX(inst->dst.hstride, 1);
    inst->dst.writemask = e->program->vec4 ? instr->mask : 0xf;
    for (unsigned i = 0; i < 3 && instr->src[i].file != MIR_NULL; i++)
        translate_operand(e, &instr->src[i], instr->align16, &inst->src[i]);
}

/* A three-source instruction names a repeated dword by its address. */
static void
address_scalars(struct isa_inst *inst)
{
    for (struct isa_operand *operand = inst->src; operand < inst->src + 3; operand++) {
        if (!operand->vstride) {
            operand->subnr += 4 * (operand->swizzle & 3);
            operand->swizzle = ISA_SWIZZLE(0, 0, 0, 0);
        }
    }
}

static bool
needs_halves(const struct isa_inst *inst)
{
    return inst->align16 || (inst->opcode == ISA_CMP && inst->dst.file == ISA_GRF) ||
           (inst->opcode == ISA_MATH && inst->math >= ISA_MATH_INTDIVMOD);
}

/* The barycentrics of pln are two registers for each half. */
static void
step_to_second_half(const struct emitter *e, const struct mir_operand *operand, struct isa_operand *result, bool is_pln)
{
    if (result->file != ISA_GRF || operand->region == MIR_SCALAR)
        return;
    if (mir_is_halved(e->program, operand))
        result->nr += e->program->units.items[operand->index].count;
    else if (operand->region == MIR_PACKED_WORDS)
        result->subnr += 16;
    else
        result->nr += 1 + is_pln;
}

static void
emit_alu(struct emitter *e, const struct mir_instr *instr)
{
    struct isa_inst inst;

    translate(e, instr, &inst);
    bool in_halves = inst.exec_size == 16 && (needs_halves(&inst) || mir_touches_halves(e->program, instr));

    inst.exec_size = in_halves ? 8 : inst.exec_size;
    if (mir_has_three_sources(inst.opcode))
        address_scalars(&inst);
    if (inst.opcode == ISA_MATH && instr->src[1].file == MIR_NULL)
        inst.src[1] = inst.align16 ? (struct isa_operand){ .type = ISA_F, .vstride = 4 } : isa_null(ISA_F);
    if (inst.opcode == ISA_CMP && instr->dst.file == MIR_NULL) {
        inst.thread_control = ISA_THREAD_SWITCH;                      /* E7 */
        inst.dst.type = inst.exec_size == 16 ? ISA_D : inst.dst.type; /* E8 */
    }
    if (in_halves) {
        put(e, &inst);
        inst.group = 8;
        step_to_second_half(e, &instr->dst, &inst.dst, false);
        for (unsigned i = 0; i < 3; i++)
            step_to_second_half(e, &instr->src[i], &inst.src[i], inst.opcode == ISA_PLN);
    }
    put(e, &inst);
}

/* Four lanes of an operand of scalar code: a register of doubles, or half a register of dwords. */
static struct isa_operand
quad_of(const struct emitter *e, const struct mir_operand *operand, struct isa_operand whole, unsigned quad)
{
    if (whole.file != ISA_GRF || operand->region == MIR_SCALAR)
        return whole;
    if (operand->count == 2) {
        whole.nr += quad;
        return whole;
    }
    if (quad >= 2)
        step_to_second_half(e, operand, &whole, false);
    whole.subnr += quad % 2 * ISA_GRF_SIZE / 2;
    return whole;
}

static struct isa_operand
with_region(struct isa_operand operand, unsigned vstride, unsigned width, unsigned hstride)
{
    operand.vstride = vstride;
    operand.width = width;
    operand.hstride = hstride;
    return operand;
}

/* Regions count dwords, so a scalar double is two, and a dword that is converted is read twice (E19). */
static void
emit_doubles(struct emitter *e, const struct mir_instr *instr)
{
    struct isa_inst whole;

    translate(e, instr, &whole);
    for (unsigned quad = 0; quad < e->lanes / 4; quad++) {
        struct isa_inst inst = whole;

        inst.exec_size = 8;
        inst.dst = quad_of(e, &instr->dst, whole.dst, quad);
        for (unsigned i = 0; i < isa_source_count(&inst); i++) {
            bool is_scalar = instr->src[i].region == MIR_SCALAR, is_double = instr->src[i].type == ISA_DF;

            inst.src[i] = quad_of(e, &instr->src[i], whole.src[i], quad);
            if (is_scalar == is_double)
                inst.src[i] = is_scalar ? with_region(inst.src[i], 0, 2, 1) : with_region(inst.src[i], 1, 2, 0);
        }
        put(e, &inst);
    }
}

static void
emit_interleave(struct emitter *e, const struct mir_instr *instr)
{
    for (unsigned word = 0; word < 2; word++) {
        for (unsigned quad = 0; quad < e->lanes / 4; quad++) {
            const struct mir_operand *from = &instr->src[word];
            struct isa_operand dst = quad_of(e, &instr->dst, source(e, &instr->dst, false), quad);
            struct isa_operand src = quad_of(e, from, source(e, from, false), quad);

            dst.writemask = e->program->vec4 ? instr->mask : 0xf;
            dst.subnr = 4 * word;
            dst.hstride = 2;
            put(e, &(struct isa_inst){ ISA_MOV, 4, .no_mask = true, .dst = dst,
                                       .src = { from->region == MIR_SCALAR ? src : with_region(src, 4, 4, 1) } });
        }
    }
}

static void
emit_deinterleave(struct emitter *e, const struct mir_instr *instr)
{
    struct isa_inst inst;

    translate(e, instr, &inst);
    inst.opcode = ISA_MOV;
    inst.exec_size = 8;
    inst.src[0] = with_region(inst.src[0], 8, 4, 2);
    for (; inst.group < e->lanes; inst.group += 8) {
        put(e, &inst);
        step_to_second_half(e, &instr->dst, &inst.dst, false);
        inst.src[0].nr += 2;
    }
}

/* mach completes the product that mul began. It gives the high half, and leaves the low one in the accumulator (E6). */
static void
put_wide_product(struct emitter *e, struct isa_inst mach)
{
    struct isa_inst mul = mach;

    mul.opcode = ISA_MUL;
    mul.dst.file = ISA_ARF;
    mul.dst.nr = ISA_ARF_ACC;
    put(e, &mul);
    mach.opcode = ISA_MACH;
    mach.acc_write = true;
    put(e, &mach);
}

/* The upper lanes pose as the lower ones, which alone have an accumulator. */
static void
emit_multiply_high(struct emitter *e, const struct mir_instr *instr)
{
    struct isa_inst inst;

    translate(e, instr, &inst);
    inst.exec_size = 8;
    put_wide_product(e, inst);
    if (e->lanes == 8)
        return;
    step_to_second_half(e, &instr->dst, &inst.dst, false);
    for (unsigned i = 0; i < 2; i++)
        step_to_second_half(e, &instr->src[i], &inst.src[i], false);
    put_wide_product(e, inst);
}

static void
emit_multiply(struct emitter *e, const struct mir_instr *instr)
{
    struct isa_inst inst;

    translate(e, instr, &inst);
    struct isa_operand dst = inst.dst;

    inst.dst.file = ISA_ARF;
    inst.dst.nr = ISA_ARF_NULL;
    put_wide_product(e, inst);

    struct isa_operand accumulator = isa_vec4(ISA_ARF_ACC, ISA_D, ISA_SWIZZLE_XYZW);
    accumulator.file = ISA_ARF;
    put(e, &(struct isa_inst){ ISA_MOV, 8, .align16 = true, .dst = dst, .src = { accumulator } });
}

static void
put_scalar(struct emitter *e, enum isa_opcode op, struct isa_operand dst, struct isa_operand a, struct isa_operand b)
{
    dst.hstride = 1;
    put(e, &(struct isa_inst){ op, 1, .no_mask = true, .dst = dst, .src = { a, b } });
}

static struct isa_operand
address_register(enum isa_type type)
{
    return (struct isa_operand){ ISA_ARF, type, ISA_ARF_ADDRESS, 0, 0, 1, 0 };
}

/* A masked instruction leaves the execution mask in a flag; its lowest bit then addresses the source. */
static void
emit_first_active(struct emitter *e, const struct mir_instr *instr)
{
    struct isa_operand none = { 0 }, flag = flag_register(instr->flag), dst = source(e, &instr->dst, false);
    struct isa_operand lane = { ISA_GRF, ISA_UD, 0, 0, 0, 1, 0, .indirect = true }, word = dst;
    struct isa_operand upper_dst = dst;
    bool simd32 = e->program->simd32;

    flag.type = simd32 ? ISA_UD : ISA_UW;
    put_scalar(e, ISA_MOV, flag, isa_imm(flag.type, 0), none);
    for (unsigned group = 0; group < 16u << simd32; group += 16)
        put(e, &(struct isa_inst){ ISA_MOV, e->lanes, .group = group, .condition = ISA_COND_Z, .flag = instr->flag,
                                   .dst = isa_null(ISA_UW), .src = { isa_imm(ISA_UW, 0) } });
    put_scalar(e, ISA_FBL, dst, flag, none);
    if (simd32) {
        /* Lane 16 is a bank below lane 0. Only the low word of the sum counts. */
        upper_dst.nr -= mir_bank_size(e->program);
        put_scalar(e, ISA_SHR, upper_dst, dst, isa_imm(ISA_UD, 4));
        put_scalar(e, ISA_MUL, upper_dst, upper_dst,
                   isa_imm(ISA_UW, (uint16_t) - (8 * mir_bank_size(e->program) + 16)));
        put_scalar(e, ISA_ADD, dst, dst, upper_dst);
    }
    put_scalar(e, ISA_SHL, dst, dst, isa_imm(ISA_UD, 2));
    word.type = ISA_UW;
    put_scalar(e, ISA_ADD, address_register(ISA_UW), word,
               isa_imm(ISA_UW, register_of(e, &instr->src[0]) * ISA_GRF_SIZE));
    put_scalar(e, ISA_MOV, dst, lane, none);
    if (simd32)
        put_scalar(e, ISA_MOV, upper_dst, dst, none);
}

/* A lane that is switched off may hold any offset, which is therefore wrapped. */
static void
emit_gather(struct emitter *e, const struct mir_instr *instr)
{
    struct isa_inst inst;

    translate(e, instr, &inst);
    put_scalar(e, ISA_AND, address_register(ISA_UW), inst.src[1],
               isa_imm(ISA_UW, instr->src[0].count * ISA_GRF_SIZE - 4));
    inst.opcode = ISA_MOV;
    inst.src[0] = (struct isa_operand){
        ISA_GRF, ISA_UD, 0, 0, 0, 1, 0, .indirect = true, .offset = inst.src[0].nr * ISA_GRF_SIZE
    };
    inst.src[1] = (struct isa_operand){ 0 };
    put(e, &inst);
}

static unsigned
register_count(const struct emitter *e, const struct mir_operand *operand)
{
    unsigned count = operand->file == MIR_PAYLOAD ? operand->count : 0;

    mir_foreach_unit (unit, operand)
        count += mir_unit_size(e->program, unit, e->width);
    return count;
}

static void
put_send(struct emitter *e, const struct mir_instr *instr, struct isa_inst *send, uint32_t descriptor)
{
    send->src[1] = isa_imm(ISA_UD, descriptor);
    if (instr->src[1].file != MIR_NULL) {
        put_scalar(e, ISA_ADD, address_register(ISA_UD), source(e, &instr->src[1], false), send->src[1]);
        send->src[1] = address_register(ISA_UD);
    }
    /* The type has a part in the channel enables [IVB 4.3 §6.56], so it is crocus's for each kind of message. */
    bool untyped = send->sfid == ISA_SFID_DATA_CACHE && !instr->header;

    send->dst.type = send->align16 && !untyped ? ISA_F : send->sfid == ISA_SFID_CONSTANT_CACHE ? ISA_UD : ISA_UW;
    e->statistics->sends++;
    put(e, send);
}

/* What a message to the render cache adds to its descriptor for lanes 8 to 15. */
static uint32_t
upper_lanes_of(uint32_t descriptor)
{
    switch (isa_desc_get(descriptor, ISA_DESC_PORT_TYPE)) {
    case ISA_RENDER_RT_WRITE: return isa_desc(ISA_DESC_RT_KIND, ISA_RT_DUAL_HIGH - ISA_RT_DUAL_LOW);
    case ISA_RENDER_TYPED_ATOMIC: return isa_desc(ISA_DESC_ATOMIC_UPPER_LANES, 1);
    default: return isa_desc(ISA_DESC_TYPED_UPPER_LANES, 1);
    }
}

/* The second half of the payload gets its own copy of the header. */
static void
emit_send_in_halves(struct emitter *e, const struct mir_instr *instr)
{
    unsigned length = instr->src[0].count, response_length = instr->dst.file == MIR_UNIT ? instr->dst.count : 0;
    uint32_t descriptor = instr->descriptor[GEN7_SIMD16] | isa_desc_lengths(length, response_length, instr->header);

    mir_foreach_unit (unit, &instr->src[0]) {
        unsigned reg = register_of(e, &(struct mir_operand){ unit, MIR_UNIT });

        if (e->program->units.items[unit].narrow)
            put(e, &(struct isa_inst){ ISA_MOV, 8, .no_mask = true, .dst = isa_grf(reg + length, ISA_UD),
                                       .src = { isa_grf(reg, ISA_UD) } });
    }
    for (unsigned half = 0; half < 2; half++) {
        struct isa_inst send;

        translate(e, instr, &send);
        send.exec_size = 8;
        send.group = 8 * half;
        send.eot = instr->eot && half;
        send.src[0].nr += half * length;
        send.dst.nr += half * response_length;
        if (half && send.sfid == ISA_SFID_RENDER_CACHE)
            descriptor += upper_lanes_of(descriptor);
        put_send(e, instr, &send, descriptor);
    }
}

/* Lanes 16 to 31 have the second half of a thread's scratch. A header counts dwords or OWords, as its message does. */
static void
skip_lower_scratch(struct emitter *e, const struct mir_instr *instr)
{
    unsigned type = isa_desc_get(instr->descriptor[e->width], ISA_DESC_PORT_TYPE);
    unsigned unit = type == ISA_PORT_DWORD_READ || type == ISA_PORT_DWORD_WRITE ? 4 : 16;
    struct mir_operand third = mir_dword(instr->src[0], 2);
    struct isa_operand offset = source(e, &third, false);

    put_scalar(e, ISA_ADD, offset, offset, isa_imm(ISA_UD, e->program->scratch_bytes / unit));
}

static void
emit_send(struct emitter *e, const struct mir_instr *instr)
{
    if (e->upper && (instr->reads | instr->writes) & IR_SPACE_SCRATCH)
        skip_lower_scratch(e, instr);
    if (e->width == GEN7_SIMD16 && mir_touches_halves(e->program, instr)) {
        emit_send_in_halves(e, instr);
        return;
    }
    struct isa_inst send;

    translate(e, instr, &send);
    uint32_t lengths =
        isa_desc_lengths(register_count(e, &instr->src[0]), register_count(e, &instr->dst), instr->header);

    send.eot = instr->eot && e->upper == e->program->has_upper_pixels;
    put_send(e, instr, &send,
             instr->descriptor[e->width] | lengths |
                 isa_desc(ISA_DESC_RT_SLOT_GROUP, e->upper && instr->op == ISA_SENDC));
}

static void
emit_wait(struct emitter *e)
{
    struct isa_operand notification = { ISA_ARF, ISA_UD, ISA_ARF_NOTIFY, 0, 0, 1, 0 };

    put_scalar(e, ISA_WAIT, notification, notification, (struct isa_operand){ 0 });
}

/* The chip spaces the threads' scratch by at most 12 KB, so the kernel spreads it out [IVB 2.2 §1.5.1.10.5]. */
static void
spread_scratch(struct emitter *e)
{
    struct isa_operand pointer = { ISA_GRF, ISA_UD, 0, 20, 0, 1, 0 },
                       shift = { ISA_GRF, ISA_UD, ISA_GRF_COUNT - 1, 0, 0, 1, 0 };

    put_scalar(e, ISA_AND, shift, pointer, isa_imm(ISA_UD, 0xff));
    put_scalar(e, ISA_MUL, shift, shift, isa_imm(ISA_UW, e->program->extra_scratch >> 10));
    put_scalar(e, ISA_SHL, shift, shift, isa_imm(ISA_UD, 10));
    put_scalar(e, ISA_ADD, pointer, pointer, shift);
}

static void
emit_instruction(struct emitter *e, const struct mir_instr *instr)
{
    if (instr->op == MIR_GAP)
        emit_loop_relays(e);
    else if (mir_is_control(instr))
        emit_branch(e, instr);
    else if (mir_is_send(instr))
        emit_send(e, instr);
    else if (instr->op == MIR_MULTIPLY)
        emit_multiply(e, instr);
    else if (instr->op == MIR_MULTIPLY_HIGH)
        emit_multiply_high(e, instr);
    else if (instr->op == MIR_GATHER)
        emit_gather(e, instr);
    else if (instr->op == MIR_FIRST_ACTIVE)
        emit_first_active(e, instr);
    else if (instr->op == ISA_WAIT)
        emit_wait(e);
    else if (instr->op == MIR_INTERLEAVE)
        emit_interleave(e, instr);
    else if (instr->op == MIR_DEINTERLEAVE)
        emit_deinterleave(e, instr);
    else if (mir_runs_by_quads(e->program, instr))
        emit_doubles(e, instr);
    else if (instr->op != MIR_UNDEFINED)
        emit_alu(e, instr);
}

bool
mir_emit(const struct mir_program *program, const uint8_t *registers, enum gen7_width width, struct mir_code *code,
         struct gen7_entry *entry)
{
    struct emitter e = { program,
                         registers,
                         width,
                         8 << width,
                         .code = code,
                         .bank_size = program->simd32 ? mir_bank_size(program) : 0,
                         .statistics = &entry->statistics,
                         .compacts = !debug_enabled(DEBUG_NOCOMPACT) };

    mir_lay_out_payload(program, width, e.starts);
    array_reserve(program->arena, &code->words, 3 * program->instrs.count + KERNEL_ALIGNMENT_WORDS);
    while (code->words.count % KERNEL_ALIGNMENT_WORDS)
        put_word(&e, ISA_COMPACT_NOP);
    *entry = (struct gen7_entry){ .offset = code->words.count * ISA_COMPACT_SIZE,
                                  .start_register = e.starts[MIR_AREA_PUSH] };

    if (program->extra_scratch)
        spread_scratch(&e);
    array_foreach (instr, &program->instrs) {
        e.line = instr->line;
        emit_instruction(&e, instr);
        e.upper = unlikely(program->simd32) && !instr->once && !mir_is_control(instr) && instr->op != MIR_FIRST_ACTIVE;
        if (e.upper)
            emit_instruction(&e, instr);
        e.upper = false;
    }
    if (code->words.count % 2)
        put_word(&e, ISA_COMPACT_NOP); /* E20 */

    entry->size = code->words.count * ISA_COMPACT_SIZE - entry->offset;
    entry->statistics.cycles = mir_estimate_cycles(program, width);
    entry->statistics.spills = program->spills;
    entry->statistics.fills = program->fills;
    return emit_jump_targets(&e);
}
