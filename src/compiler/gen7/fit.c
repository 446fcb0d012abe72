/* Fits a program into the registers, by the cheapest means that works.
 *
 * Nearly every program is scheduled once and allocated once for each width. For the rest, SIMD16 is worth more than
 * a good order or a few more instructions, and less than not spilling.
 */
#include "compiler/gen7/mir.h"

#include "compiler/ir/passes.h"
#include "compiler/phases.h"

/* In registers. */
enum {
    SCHEDULING_BUDGET = 108, /* the rest absorb what groups lose to fragmentation */
    SURELY_FITS = 96,
    HOPELESS_PRESSURE = 320,
    SPILLING_BUDGET = 120, /* the rest hold what is loaded and stored */
    SPILLING_STEP = 12,
    MOST_SAVED_BY_SHARING = 24,
};

/* A program, and what is known of it at one width. The passes below write new instructions, so a copy is a snapshot. */
struct attempt {
    struct mir_program program;
    struct mir_intervals intervals;
    const uint8_t *registers;
};

static void
measure(struct attempt *a)
{
    a->intervals = mir_find_intervals(&a->program, a->intervals.width);
}

static bool
allocate(struct attempt *a)
{
    a->registers = mir_allocate(&a->program, &a->intervals);
    return a->registers;
}

/* This and the next change the attempt only if they succeed. */
static bool
allocate_shared(struct attempt *a)
{
    if (a->program.vec4)
        return false;

    struct attempt shared = { mir_share_registers(&a->program, &a->intervals, SCHEDULING_BUDGET), a->intervals };
    measure(&shared);
    if (allocate(&shared))
        *a = shared;
    return shared.registers;
}

static bool
allocate_split(struct attempt *a)
{
    struct attempt split = { mir_split_groups(&a->program, &a->intervals), a->intervals };

    measure(&split);
    if (allocate(&split) || allocate_shared(&split))
        *a = split;
    return split.registers;
}

/* Keeps a new order only if it is no worse. */
static bool
allocate_reordered(struct attempt *a)
{
    for (enum mir_order order = MIR_ORDER_EAGER; order <= MIR_ORDER_BY_RESULT; order++) {
        struct attempt reordered = *a;

        mir_schedule(&reordered.program, &a->intervals, order, 0);
        measure(&reordered);
        if (reordered.intervals.peak > a->intervals.peak)
            continue;
        *a = reordered;
        if (allocate(a))
            return true;
    }
    return false;
}

static bool
reduce_pressure(struct attempt *a, uint32_t passes)
{
    if (allocate(a))
        return true;
    if (a->intervals.peak > HOPELESS_PRESSURE || !(passes & BIT(IR_PASS_PRESSURE)))
        return false;
    for (unsigned budget = SCHEDULING_BUDGET + SPILLING_STEP;; budget -= SPILLING_STEP) {
        if (allocate_reordered(a))
            return true;
        if (a->intervals.peak <= ISA_GRF_COUNT + MOST_SAVED_BY_SHARING && (allocate_shared(a) || allocate_split(a)))
            return true;
        if (budget <= SURELY_FITS)
            return false;

        uint32_t peak = a->intervals.peak;
        mir_recompute(&a->program, &a->intervals, budget);
        measure(a);
        if (a->intervals.peak >= peak && peak > ISA_GRF_COUNT + MOST_SAVED_BY_SHARING)
            return false; /* a lower budget finds no more at the peak */
    }
}

/* Changes the program only if it gives registers, or if spilling comes next, which then has less to do. The order that
 * is known to fit is the fallback for the schedule. */
static const uint8_t *
schedule_and_allocate(struct mir_program *program, enum gen7_width width, uint32_t passes)
{
    struct attempt plain = { *program, mir_find_intervals(program, width) };

    if (plain.intervals.peak > SURELY_FITS && !reduce_pressure(&plain, passes)) {
        if (width == program->narrowest)
            *program = plain.program;
        return NULL;
    }

    struct attempt best = plain;
    if (passes & BIT(IR_PASS_SCHEDULE))
        mir_schedule(&best.program, &plain.intervals, MIR_ORDER_LATENCY, SCHEDULING_BUDGET);
    phase_begin("allocate");
    measure(&best);
    if (!allocate(&best) && (plain.registers || reduce_pressure(&plain, passes)))
        best = plain;
    if (best.registers)
        *program = best.program;
    return best.registers;
}

/* Groups are split first, or one long life would take its neighbours along to memory.
 * At a budget of zero all is spilled, and only the payload and one instruction's operands are left. */
static const uint8_t *
allocate_or_spill(struct mir_program *program)
{
    for (int budget = SPILLING_BUDGET;; budget -= SPILLING_STEP) {
        struct mir_intervals intervals = mir_find_intervals(program, program->narrowest);
        const uint8_t *registers = mir_allocate(program, &intervals);

        if (registers || budget < 0)
            return registers;
        if (budget == SPILLING_BUDGET) {
            *program = mir_split_groups(program, &intervals);
            intervals = mir_find_intervals(program, program->narrowest);
        }
        mir_spill(program, &intervals, budget);
    }
}

/* For IVY_DEBUG=spill: every means at once, needed or not. */
static void
squeeze(struct mir_program *program, enum gen7_width width)
{
    struct attempt a = { *program, mir_find_intervals(program, width) };

    mir_recompute(&a.program, &a.intervals, a.intervals.peak * 3 / 4);
    measure(&a);
    mir_schedule(&a.program, &a.intervals, MIR_ORDER_BY_RESULT, 0);
    measure(&a);
    a.program = mir_split_groups(&a.program, &a.intervals);
    measure(&a);
    if (!program->vec4) {
        a.program = mir_share_registers(&a.program, &a.intervals, 0);
        measure(&a);
    }
    mir_spill(&a.program, &a.intervals, (int)a.intervals.peak / 2);
    *program = a.program;
}

void
mir_fit(struct mir_program *program, enum gen7_width widest, uint32_t passes, bool force_spills,
        const uint8_t *registers[GEN7_WIDTHS])
{
    if (force_spills)
        squeeze(program, widest);

    const struct mir_program first_order = *program;

    if (widest == GEN7_SIMD16)
        registers[GEN7_SIMD16] = schedule_and_allocate(program, GEN7_SIMD16, passes);
    if (program->narrowest == GEN7_SIMD16) {
        registers[GEN7_SIMD16] = registers[GEN7_SIMD16] ? registers[GEN7_SIMD16] : allocate_or_spill(program);
        /* A new order may lengthen the lives of halved payloads, which cannot be spilled. */
        if (!registers[GEN7_SIMD16]) {
            *program = first_order;
            registers[GEN7_SIMD16] = allocate_or_spill(program);
        }
        return;
    }
    if (!registers[GEN7_SIMD16] && (registers[GEN7_SIMD8] = schedule_and_allocate(program, GEN7_SIMD8, passes)))
        return;

    const struct mir_instr *before = program->instrs.items;
    registers[GEN7_SIMD8] = allocate_or_spill(program);
    if (program->instrs.items != before)
        registers[GEN7_SIMD16] = NULL;
}
