/* A SIMD32 form of a short fragment shader, which waits for the sampler once for twice as many pixels.
 *
 * It is the SIMD16 program again, in half the registers and half the flags: the encoder repeats each instruction for
 * lanes 16 to 31. A shader that does not fit as it is, or that would gain little, goes without.
 */
#include "compiler/gen7/mir.h"

enum {
    LONGEST_PROGRAM = 200, /* in instructions */
    THREADS_PER_EU = 8,    /* which fill each other's waits */
    LEAST_GAIN = 16,       /* as a divisor of the clocks of issue */
    LARGEST_PAYLOAD = 88,  /* in registers, as is the next */
    SCHEDULING_BUDGET = 120,
};

static bool
can_repeat(const struct mir_program *program, const struct mir_instr *instr)
{
    if (mir_is_send(instr))
        return instr->op == ISA_SENDC || instr->function == ISA_SFID_SAMPLER ||
               instr->function == ISA_SFID_CONSTANT_CACHE;
    if (instr->predicate > ISA_PRED_NORMAL && instr->predicate != ISA_PRED_ANY4H)
        return false;
    if (mir_op_has(instr->op, MIR_IS_PSEUDO))
        return instr->op == MIR_DO || instr->op == MIR_HALT_TARGET || instr->op == MIR_UNDEFINED;
    return !mir_runs_by_quads(program, instr);
}

/* Half of the waits go. But within one bank, two factors of a three-source instruction always conflict. */
static bool
is_worthwhile(const struct mir_program *program, uint32_t simd16_cycles)
{
    unsigned issue = 0, conflicts = 0, samples = 0;

    array_foreach (instr, &program->instrs) {
        if (!can_repeat(program, instr))
            return false;
        issue += mir_issue_cycles(instr, GEN7_SIMD16);
        samples += mir_is_send(instr) && instr->function == ISA_SFID_SAMPLER;
        if (mir_has_three_sources(instr->op) && instr->src[1].file == MIR_UNIT && instr->src[2].file == MIR_UNIT)
            conflicts += 2;
    }
    return samples && simd16_cycles >= issue + 2 * THREADS_PER_EU * (conflicts + issue / LEAST_GAIN);
}

/* --- Flags. Each needs a whole register (E31), so four become two. --- */

static bool
touches_flag(const struct mir_instr *instr)
{
    return mir_reads_flag(instr) || mir_writes_flag(instr);
}

/* Gives each instruction that touches a flag the number of the one that began that flag's life, and each such one the
 * first after the life. A flag that is ever read in another block than it was written has one life. */
static void
find_flag_lives(const struct mir_program *program, uint32_t *begun_by, uint32_t *ends)
{
    const struct mir_instr *instrs = program->instrs.items;
    unsigned written = 0, lasting = 0, in_use = 0, was_read = 0;
    bool has_loops = false;
    uint32_t life[MIR_FLAGS] = { 0 };

    array_foreach (instr, &program->instrs) {
        lasting |= mir_reads_flag(instr) ? BIT(instr->flag) & ~written : 0;
        written = mir_is_control(instr) ? 0 : written | mir_writes_flag(instr) << instr->flag;
        has_loops |= instr->op == MIR_DO;
    }
    for (uint32_t i = 0; i < program->instrs.count; i++) {
        const struct mir_instr *instr = &instrs[i];
        unsigned flag = BIT(instr->flag);

        if (touches_flag(instr)) {
            /* A write that follows a write, with no read between, may keep some of its bits. */
            if (!(in_use & flag) || (was_read & flag & ~lasting && !mir_reads_flag(instr)))
                life[instr->flag] = i;
            in_use |= flag;
            was_read = mir_writes_flag(instr) ? was_read & ~flag : was_read | flag;
            begun_by[i] = life[instr->flag];
            ends[begun_by[i]] = lasting & flag && has_loops ? UINT32_MAX : i + 1;
        }
        if (mir_is_control(instr))
            in_use &= lasting;
    }
}

static bool
widen_flags(struct mir_program *program)
{
    uint32_t *begun_by = arena_array_uninit(program->arena, uint32_t, program->instrs.count);
    uint32_t *ends = arena_array_uninit(program->arena, uint32_t, program->instrs.count);
    uint32_t free_from[2] = { 0 };

    find_flag_lives(program, begun_by, ends);
    for (uint32_t i = 0; i < program->instrs.count; i++) {
        struct mir_instr *instr = &program->instrs.items[i];

        if (!touches_flag(instr))
            continue;
        if (begun_by[i] == i) {
            unsigned oldest = free_from[1] < free_from[0];

            if (free_from[oldest] > i)
                return false;
            free_from[oldest] = ends[i];
            instr->flag = 2 * oldest;
        }
        instr->flag = program->instrs.items[begun_by[i]].flag;
        if (instr->dst.file == MIR_FLAG)
            instr->dst.index = instr->flag;
        if (instr->src[0].file == MIR_FLAG)
            instr->src[0].index = instr->flag;
    }
    return true;
}

/* The upper lanes' header is g0 and g2, which one instruction cannot copy. */
static void
copy_with_split_headers(struct mir_program *to, const struct mir_program *from)
{
    to->instrs = (__typeof__(to->instrs)){ 0 };
    array_reserve(to->arena, &to->instrs, from->instrs.count + 1);
    array_foreach (instr, &from->instrs) {
        const struct mir_operand *source = &instr->src[0];
        bool is_header = mir_is_in_area(source, MIR_AREA_THREAD) && source->count == 2;

        for (unsigned part = 0; part < 1u + is_header; part++) {
            struct mir_instr copy = *instr;

            if (is_header) {
                copy.lanes = 8;
                copy.dst = mir_part(copy.dst, part);
                copy.src[0] = mir_part(*source, part);
            }
            array_push(to->arena, &to->instrs, copy);
        }
    }
}

const uint8_t *
mir_widen_to_simd32(struct mir_program *program, uint32_t simd16_cycles)
{
    const struct mir_program simd16 = *program;

    if (program->instrs.count > LONGEST_PROGRAM || program->has_halves || !is_worthwhile(program, simd16_cycles))
        return NULL;
    program->simd32 = program->has_upper_pixels = true;
    program->area_sizes[MIR_AREA_THREAD]++;
    if (mir_payload_size(program) > LARGEST_PAYLOAD)
        return NULL;
    copy_with_split_headers(program, &simd16);
    if (!widen_flags(program))
        return NULL;

    struct mir_intervals intervals = mir_find_intervals(program, GEN7_SIMD16);
    if (intervals.peak > ISA_GRF_COUNT)
        return NULL;
    mir_schedule(program, &intervals, MIR_ORDER_LATENCY, SCHEDULING_BUDGET);
    intervals = mir_find_intervals(program, GEN7_SIMD16);
    return mir_allocate(program, &intervals);
}
