/* Gives each unit one interval, from its first mention to its last, widened to every loop that it enters or leaves.
 *
 * Unlike a live range, an interval has no holes. So a register is not reused while lanes that a branch has switched
 * off still need it, and an instruction that ignores the execution mask cannot harm them.
 */
#include "compiler/gen7/mir.h"

/* Number 0 stands for the whole program. */
struct loop {
    uint32_t start, end, parent;
};

struct loops {
    ARRAY(struct loop) all;
    uint32_t *innermost; /* around each gap */
};

static struct loops
find_loops(const struct mir_program *program)
{
    struct loops loops = { .innermost = arena_array_uninit(program->arena, uint32_t, program->instrs.count) };
    uint32_t current = 0;

    array_push(program->arena, &loops.all, (struct loop){ 0, UINT32_MAX });
    for (uint32_t i = 0; i < program->instrs.count; i++) {
        if (program->instrs.items[i].op == MIR_DO) {
            array_push(program->arena, &loops.all, (struct loop){ i, 0, current });
            current = loops.all.count - 1;
        } else if (program->instrs.items[i].op == ISA_WHILE) {
            loops.all.items[current].end = i;
            current = loops.all.items[current].parent;
        }
        loops.innermost[i] = current;
    }
    return loops;
}

static void
widen(struct mir_interval *interval, const struct loops *loops)
{
    const struct loop *all = loops->all.items;
    struct mir_interval own = *interval;

    for (const struct loop *loop = &all[loops->innermost[own.start]]; loop->end < own.end; loop = &all[loop->parent])
        interval->start = loop->start;
    for (const struct loop *loop = &all[loops->innermost[own.end - 1]]; loop->start > own.start;
         loop = &all[loop->parent])
        interval->end = loop->end;
}

/* The first half of a SIMD16 instruction must not overwrite what the second reads (E3). Paired units
 * are aligned, so only the others have to outlast the write. */
static void
note_reads(struct mir_intervals *result, const struct mir_program *program, uint32_t index, const uint8_t *starts)
{
    const struct mir_instr *instr = &program->instrs.items[index];
    bool simd16 = result->width == GEN7_SIMD16;
    bool in_halves = mir_touches_halves(program, instr) || (instr->op == MIR_MULTIPLY_HIGH && program->has_halves);
    bool all_outlast = (simd16 && in_halves) || instr->op == MIR_FIRST_ACTIVE || instr->op == MIR_DEINTERLEAVE ||
                       mir_runs_by_quads(program, instr);

    mir_foreach_source (source, instr) {
        mir_foreach_unit (unit, source) {
            struct mir_interval *interval = &result->units[unit];
            bool outlasts = all_outlast || (simd16 && program->units.items[unit].narrow);

            if (!interval->end)
                *interval = (struct mir_interval){ MAX(index, 1) - 1, 1 };
            interval->end = MAX(interval->end, index + outlasts);
        }
        if (source->file == MIR_PAYLOAD) {
            unsigned area = source->index >> 8, first = starts[area] + (source->index & 0xff);
            for (unsigned i = 0; i < (unsigned)source->count << (simd16 && mir_area_is_wide(area)); i++)
                result->payload_ends[first + i] = index + (simd16 || all_outlast || instr->lanes == 16);
        }
    }
}

static void
sum_pressure(struct mir_intervals *result, const struct mir_program *program, const struct loops *loops,
             unsigned payload_registers)
{
    bool has_loops = loops->all.count > 1;
    uint32_t *change = result->pressure, pressure = 0;

    for (uint32_t unit = 0; unit < program->units.count; unit++) {
        struct mir_interval *interval = &result->units[unit];
        if (!interval->end)
            continue;
        if (has_loops)
            widen(interval, loops);
        change[interval->start] += mir_unit_size(program, unit, result->width);
        change[interval->end] -= mir_unit_size(program, unit, result->width);
    }
    for (unsigned reg = 0; reg < payload_registers; reg++) {
        uint32_t *end = &result->payload_ends[reg];
        for (uint32_t loop = *end ? loops->innermost[*end - 1] : 0; loop; loop = loops->all.items[loop].parent)
            *end = loops->all.items[loop].end;
        change[0]++;
        change[*end]--;
    }
    for (uint32_t gap = 0; gap <= program->instrs.count; gap++) {
        result->pressure[gap] = pressure += change[gap];
        result->peak = MAX(result->peak, pressure);
    }
}

struct mir_intervals
mir_find_intervals(const struct mir_program *program, enum gen7_width width)
{
    struct mir_intervals result = {
        .width = width,
        .units = arena_array(program->arena, struct mir_interval, program->units.count),
        .pressure = arena_array(program->arena, uint32_t, program->instrs.count + 1),
    };
    char *mark = program->arena->next;
    struct loops loops = find_loops(program);
    uint8_t starts[MIR_AREAS];

    mir_lay_out_payload(program, width, starts);
    for (uint32_t i = 0; i < program->instrs.count; i++) {
        note_reads(&result, program, i, starts);
        mir_foreach_unit (unit, &program->instrs.items[i].dst) {
            if (!result.units[unit].end)
                result.units[unit].start = i;
            result.units[unit].end = i + 1;
        }
    }
    if (array_last(&program->instrs).function == ISA_SFID_RENDER_CACHE)
        result.payload_ends[0] = result.payload_ends[1] = program->instrs.count; /* E35 */

    unsigned reserved = starts[MIR_AREA_INPUTS] + program->area_sizes[MIR_AREA_INPUTS];
    if (program->simd32) {
        reserved = ISA_GRF_COUNT - mir_bank_size(program);
        for (unsigned reg = 0; reg < reserved; reg++)
            result.payload_ends[reg] = program->instrs.count;
    }
    sum_pressure(&result, program, &loops, reserved);
    arena_rewind(program->arena, mark);
    return result;
}

const uint32_t *
mir_count_crowded(const struct mir_program *program, const struct mir_intervals *intervals, unsigned budget)
{
    uint32_t *crowded_before = arena_array(program->arena, uint32_t, program->instrs.count + 1);

    for (uint32_t i = 0; i < program->instrs.count; i++)
        crowded_before[i + 1] = crowded_before[i] + (intervals->pressure[i] > budget);
    return crowded_before;
}
