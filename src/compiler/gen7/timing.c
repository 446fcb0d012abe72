/* How long instructions take, and the hints that let writes to one register overlap. */
#include "compiler/gen7/mir.h"

enum { ISSUE_CYCLES = 2, FLAG_LATENCY = 20, LOOP_TRIPS = 10 };

unsigned
mir_issue_cycles(const struct mir_instr *instr, enum gen7_width width)
{
    if (instr->op == MIR_UNDEFINED || instr->op == MIR_DO)
        return 0;
    if (instr->op == MIR_MULTIPLY_HIGH)
        return 2 * ISSUE_CYCLES << width;
    return instr->lanes || mir_is_send(instr) || mir_is_control(instr) ? ISSUE_CYCLES : ISSUE_CYCLES << width;
}

/* Measured figures with warm caches; a sampler's is what scheduling for has proved best. */
unsigned
mir_latency(const struct mir_instr *instr)
{
    switch (instr->op) {
    case ISA_SEND: return instr->function == ISA_SFID_SAMPLER ? 200 : instr->dst.file == MIR_NULL ? 2 : 100;
    case ISA_MATH: return instr->function > ISA_MATH_POW ? 28 : instr->function == ISA_MATH_POW ? 24 : 16;
    case MIR_MULTIPLY:
    case MIR_FIRST_ACTIVE: return 40;
    case MIR_MULTIPLY_HIGH: return 18;
    case MIR_UNDEFINED: return 0;
    default: return mir_writes_flag(instr) ? FLAG_LATENCY : 14;
    }
}

/* One thread alone, through both sides of every branch. */
uint32_t
mir_estimate_cycles(const struct mir_program *program, enum gen7_width width)
{
    char *mark = program->arena->next;
    uint32_t *ready = arena_array(program->arena, uint32_t, program->units.count), flags[MIR_FLAGS] = { 0 };
    uint32_t time = 0;
    double cycles = 0, weight = 1;

    array_foreach (instr, &program->instrs) {
        uint32_t start = mir_reads_flag(instr) ? MAX(time, flags[instr->flag]) : time;

        mir_foreach_source (source, instr) {
            mir_foreach_unit (unit, source)
                start = MAX(start, ready[unit]);
        }
        mir_foreach_unit (unit, &instr->dst) {
            start = instr->no_dd_check ? start : MAX(start, ready[unit]);
            ready[unit] = start + mir_latency(instr);
        }
        if (mir_writes_flag(instr))
            flags[instr->flag] = start + FLAG_LATENCY;
        start += mir_issue_cycles(instr, width) << program->simd32;
        cycles += (start - time) * weight;
        time = start;
        weight = instr->op == MIR_DO ? weight * LOOP_TRIPS : instr->op == ISA_WHILE ? weight / LOOP_TRIPS : weight;
    }
    arena_rewind(program->arena, mark);
    return cycles < INT32_MAX ? cycles : INT32_MAX;
}

static bool
breaks_overlap(const struct mir_instr *instr)
{
    return mir_is_control(instr) || mir_is_send(instr) || instr->op == ISA_MATH ||
           mir_op_has(instr->op, MIR_IS_PSEUDO) || instr->predicate || mir_writes_flag(instr);
}

bool
mir_can_overlap(const struct mir_instr *first, const struct mir_instr *second)
{
    return !(first->mask & second->mask) && !breaks_overlap(first) && !breaks_overlap(second);
}

/* The scoreboard knows only whole registers, so each write to a part of one would wait for the last (E12). */
void
mir_overlap_partial_writes(struct mir_program *program)
{
    struct chain {
        uint32_t last; /* its latest write, plus one */
        unsigned channels;
    } *chains = arena_array(program->arena, struct chain, program->units.count);
    uint32_t barrier = 0;

    for (uint32_t i = 0; i < program->instrs.count; i++) {
        struct mir_instr *instr = &program->instrs.items[i];

        mir_foreach_source (source, instr) {
            mir_foreach_unit (unit, source)
                chains[unit].last = 0;
        }
        if (breaks_overlap(instr))
            barrier = i + 1;
        if (instr->dst.file != MIR_UNIT)
            continue;

        struct chain *chain = &chains[instr->dst.index];
        bool joins = chain->last > barrier && !(chain->channels & instr->mask);
        if (joins)
            program->instrs.items[chain->last - 1].no_dd_clear = instr->no_dd_check = true;
        *chain = (struct chain){ i + 1, (joins ? chain->channels : 0) | instr->mask };
    }
}
