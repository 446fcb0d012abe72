/* Lets the two sides of a branch share registers, for when intervals without holes would not fit.
 *
 *     if                            if
 *         add r a b                     add r a b
 *     else                  ->      else
 *         mul t a b                     mul r a b       no lane that runs this holds anything in r yet
 *         add r t c                     add r r c
 *     endif                         endif
 *
 * That is safe only for units that every instruction touches under the execution mask, each lane in its own dword.
 */
#include "compiler/gen7/ranges.h"

static bool
keeps_to_its_lane(const struct mir_instr *instr, const struct mir_operand *operand)
{
    bool is_derivative = instr->align16 && !mir_has_three_sources(instr->op);

    if (instr->lanes || is_derivative || mir_is_send(instr) ||
        (mir_op_has(instr->op, MIR_IS_PSEUDO) && instr->op != MIR_UNDEFINED))
        return false;
    return operand->region == MIR_LANES || operand->region == MIR_WORDS;
}

static void
drop_unless_masked(bool *candidates, const struct mir_instr *instr, const struct mir_operand *operand)
{
    mir_foreach_unit (unit, operand)
        candidates[unit] &= keeps_to_its_lane(instr, operand);
}

/* Only what lives through a point that is over the budget is worth looking at. */
static bool *
find_candidates(const struct mir_program *program, const struct mir_intervals *intervals,
                const uint32_t *crowded_before)
{
    bool *candidates = arena_array(program->arena, bool, program->units.count);

    for (uint32_t i = 0; i < program->units.count; i++) {
        const struct mir_unit *unit = &program->units.items[i];

        candidates[i] = unit->count == 1 && !unit->narrow && !unit->unspillable && unit->layout == MIR_ANY_LAYOUT &&
                        crowded_before[intervals->units[i].end] > crowded_before[intervals->units[i].start];
    }
    array_foreach (instr, &program->instrs) {
        drop_unless_masked(candidates, instr, &instr->dst);
        for (unsigned i = 0; i < 3; i++)
            drop_unless_masked(candidates, instr, &instr->src[i]);
    }
    return candidates;
}

struct host {
    uint32_t unit, end;
};

struct sharer {
    struct mir_program program;
    const struct mir_intervals *intervals;
    struct mir_web *webs;
    uint32_t *host_of; /* one more than the unit; 0 until a unit is first written */
    ARRAY(struct host) hosts;
};

/* Gives the first unit that is in a register already, and has a hole for the guest. Else the guest becomes a host. */
static uint32_t
find_host(struct sharer *s, uint32_t guest)
{
    struct mir_interval life = s->intervals->units[guest];

    array_foreach (range, &s->webs[guest].ranges)
        range->value = guest;
    for (uint32_t i = 0; i < s->hosts.count;) {
        struct host *host = &s->hosts.items[i];

        if (host->end <= life.start) {
            *host = array_pop(&s->hosts);
        } else if (mir_webs_conflict(&s->webs[guest], &s->webs[host->unit])) {
            i++;
        } else {
            mir_merge_webs(s->program.arena, &s->webs[guest], &s->webs[host->unit]);
            s->program.units.items[host->unit].variable = true;
            host->end = MAX(host->end, life.end);
            return host->unit;
        }
    }
    array_push(s->program.arena, &s->hosts, (struct host){ guest, life.end });
    return guest;
}

static void
rename_operand(const struct sharer *s, struct mir_operand *operand)
{
    if (operand->file == MIR_UNIT && s->host_of[operand->index])
        operand->index = s->host_of[operand->index] - 1;
}

struct mir_program
mir_share_registers(const struct mir_program *program, const struct mir_intervals *intervals, unsigned budget)
{
    const uint32_t *crowded_before = mir_count_crowded(program, intervals, budget);
    const bool *candidates = find_candidates(program, intervals, crowded_before);
    struct sharer s = { *program, intervals, mir_find_webs(program, candidates),
                        arena_array(program->arena, uint32_t, program->units.count) };

    s.program.instrs.items =
        arena_copy(program->arena, program->instrs.items, program->instrs.count * sizeof(struct mir_instr));
    s.program.units.items =
        arena_copy(program->arena, program->units.items, program->units.count * sizeof(struct mir_unit));
    s.program.instrs.capacity = program->instrs.count;
    s.program.units.capacity = program->units.count;
    array_foreach (instr, &program->instrs) {
        mir_foreach_unit (unit, &instr->dst) {
            if (candidates[unit] && !s.host_of[unit])
                s.host_of[unit] = find_host(&s, unit) + 1;
        }
    }
    array_foreach (instr, &s.program.instrs) {
        rename_operand(&s, &instr->dst);
        for (unsigned i = 0; i < 3; i++)
            rename_operand(&s, &instr->src[i]);
    }
    return s.program;
}
