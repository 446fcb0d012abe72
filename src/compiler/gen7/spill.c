/* Moves groups to scratch memory until the pressure is within a budget.
 *
 * One sweep: wherever too many registers are taken, the live group with the fewest accesses for its length goes.
 * It is then stored after every write and loaded before every read, through units that live for one instruction.
 * Block messages ignore the execution mask, so a write that may leave lanes or channels alone loads the old ones first.
 */
#include "compiler/gen7/mir.h"

enum { LOOP_WEIGHT_SHIFT = 3, DEEPEST_WEIGHED_LOOP = 6 };

struct candidate {
    float cost;
    uint32_t first, end;
};

struct spiller {
    struct mir_program *program;
    const struct mir_intervals *intervals;
    ARRAY(struct candidate) heap;
    bool *spilled;
    uint32_t *slots; /* each unit's offset in scratch, in 16-byte units, plus one */
    uint32_t line;
};

static void
heap_push(struct spiller *s, struct candidate candidate)
{
    uint32_t at = s->heap.count;

    array_push(s->program->arena, &s->heap, candidate);
    for (; at && s->heap.items[(at - 1) / 2].cost > candidate.cost; at = (at - 1) / 2)
        s->heap.items[at] = s->heap.items[(at - 1) / 2];
    s->heap.items[at] = candidate;
}

static struct candidate
heap_pop(struct spiller *s)
{
    struct candidate *items = s->heap.items, top = items[0], last = array_pop(&s->heap);
    uint32_t at = 0;

    for (uint32_t child; (child = 2 * at + 1) < s->heap.count; at = child) {
        child += child + 1 < s->heap.count && items[child + 1].cost < items[child].cost;
        if (items[child].cost >= last.cost)
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return top;
}

static float *
weigh_accesses(const struct mir_program *program)
{
    float *weights = arena_array(program->arena, float, program->units.count);
    unsigned depth = 0;

    array_foreach (instr, &program->instrs) {
        depth += (instr->op == MIR_DO) - (instr->op == ISA_WHILE);
        for (unsigned i = 0; i < 4; i++) {
            mir_foreach_unit (unit, i < 3 ? &instr->src[i] : &instr->dst)
                weights[program->units.items[unit].first] += BIT(LOOP_WEIGHT_SHIFT * MIN(depth, DEEPEST_WEIGHED_LOOP));
        }
    }
    return weights;
}

/* Links the groups that may be spilled into a list for each gap that one starts in. Links are indices plus one. */
static struct candidate *
list_candidates(const struct spiller *s, uint32_t *heads, uint32_t *links)
{
    const struct mir_program *program = s->program;
    struct candidate *candidates = arena_array_uninit(program->arena, struct candidate, program->units.count);
    const float *weights = weigh_accesses(program);

    for (uint32_t first = 0; first < program->units.count; first += program->units.items[first].count) {
        const struct mir_unit *group = &program->units.items[first];
        uint32_t start = UINT32_MAX, end = 0, length = 0;

        for (uint32_t unit = first; unit < first + group->count; unit++) {
            struct mir_interval interval = s->intervals->units[unit];
            start = interval.end ? MIN(start, interval.start) : start;
            end = MAX(end, interval.end);
            length += interval.end - interval.start;
        }
        /* The halves of a lone unit are neighbours, like those of its stand-in. */
        bool lies_apart = group->layout == MIR_HALVED && group->count > 1 && s->intervals->width == GEN7_SIMD16;
        if (!length || end - start < 2 || group->unspillable || lies_apart)
            continue;
        candidates[first] = (struct candidate){ weights[first] / length, first, end };
        links[first] = heads[start];
        heads[start] = first + 1;
    }
    return candidates;
}

static void
choose_groups(struct spiller *s, int budget)
{
    const struct mir_program *program = s->program;
    uint32_t *heads = arena_array(program->arena, uint32_t, program->instrs.count + 1);
    uint32_t *links = arena_array_uninit(program->arena, uint32_t, program->units.count);
    int *freed_changes = arena_array(program->arena, int, program->instrs.count + 1), freed = 0;
    const struct candidate *candidates = list_candidates(s, heads, links);

    for (uint32_t gap = 0; gap < program->instrs.count; gap++) {
        freed += freed_changes[gap];
        for (uint32_t link = heads[gap]; link; link = links[link - 1])
            heap_push(s, candidates[link - 1]);

        while ((int)s->intervals->pressure[gap] - freed > budget && s->heap.count) {
            struct candidate victim = heap_pop(s);
            if (victim.end <= gap)
                continue;
            for (uint32_t unit = victim.first; unit < victim.first + program->units.items[victim.first].count; unit++) {
                struct mir_interval interval = s->intervals->units[unit];
                int size = interval.end > gap ? mir_unit_size(program, unit, s->intervals->width) : 0;

                s->spilled[unit] = true;
                *(interval.start > gap ? &freed_changes[interval.start] : &freed) += size;
                freed_changes[interval.end] -= size;
            }
        }
    }
}

static struct mir_operand
new_temporary(struct spiller *s, unsigned narrow, unsigned wide)
{
    struct mir_operand group = mir_new_group(s->program, narrow, wide);

    mir_foreach_unit (unit, &group)
        s->program->units.items[unit].unspillable = true;
    return group;
}

/* A header, and room for the unit if it is to be stored. */
static struct mir_operand
new_payload(struct spiller *s, uint32_t unit, bool stores)
{
    bool narrow = s->program->units.items[unit].narrow;

    return new_temporary(s, 1 + (stores && narrow), stores && !narrow);
}

/* Loads or stores `value`, which stands in for a unit. */
static void
transfer(struct spiller *s, uint32_t unit, struct mir_operand value, struct mir_operand payload)
{
    struct mir_program *program = s->program;
    bool narrow = program->units.items[unit].narrow, stores = payload.count > 1;
    unsigned type = stores ? ISA_PORT_BLOCK_WRITE : ISA_PORT_BLOCK_READ;

    if (!s->slots[unit]) {
        s->slots[unit] = program->scratch_bytes / 16 + 1;
        program->scratch_bytes += ISA_GRF_SIZE * mir_unit_size(program, unit, s->intervals->width);
    }
    mir_make_header(program, payload, mir_immediate(ISA_UD, s->slots[unit] - 1), s->line);
    if (stores && value.index != payload.index + 1) {
        struct mir_instr *copy = mir_append(program, ISA_MOV, mir_part(payload, 1), value, MIR_NONE);
        copy->lanes = narrow ? 8 : MIR_ALL_LANES;
        copy->line = s->line;
    }

    struct mir_instr *send = mir_append(program, ISA_SEND, stores ? MIR_NONE : value, payload, MIR_NONE);
    send->function = ISA_SFID_DATA_CACHE;
    send->lanes = narrow ? 8 : MIR_ALL_LANES;
    send->header = true;
    mir_access(send, IR_SPACE_SCRATCH, send->dst.file == MIR_NULL);
    send->line = s->line;
    send->descriptor[GEN7_SIMD8] = isa_desc_port(ISA_SURFACE_STATELESS, type, ISA_BLOCK_2);
    send->descriptor[GEN7_SIMD16] = isa_desc_port(ISA_SURFACE_STATELESS, type, narrow ? ISA_BLOCK_2 : ISA_BLOCK_4);
    *(stores ? &program->spills : &program->fills) += 1;
}

static struct mir_operand
new_stand_in(struct spiller *s, const struct mir_operand *operand)
{
    unsigned narrow = 0;

    mir_foreach_unit (unit, operand)
        narrow += s->program->units.items[unit].narrow;
    return new_temporary(s, narrow, operand->count - narrow);
}

/* Points an operand at new units, and loads those that hold something. */
static void
replace_operand(struct spiller *s, struct mir_operand *operand, struct mir_operand stand_in, bool in_loop)
{
    mir_foreach_unit (unit, operand) {
        if (s->slots[unit] || in_loop)
            transfer(s, unit, mir_part(stand_in, unit - operand->index), new_payload(s, unit, false));
    }
    operand->index = stand_in.index;
}

static bool
is_spilled(const struct spiller *s, const struct mir_operand *operand)
{
    return operand->file == MIR_UNIT && s->spilled[operand->index];
}

static void
rewrite(struct spiller *s, struct mir_instr instr, bool in_loop)
{
    const struct mir_operand dst = instr.dst;
    bool stores = is_spilled(s, &dst);

    if (stores && instr.op == MIR_UNDEFINED)
        return;
    s->line = instr.line;
    for (unsigned i = 0; i < 3; i++) {
        if (is_spilled(s, &instr.src[i]))
            replace_operand(s, &instr.src[i], new_stand_in(s, &instr.src[i]), in_loop);
    }
    if (!stores) {
        array_push(s->program->arena, &s->program->instrs, instr);
        return;
    }

    /* A single result is written straight into its message. */
    struct mir_operand payload = new_payload(s, dst.index, true);

    replace_operand(s, &instr.dst, dst.count == 1 ? mir_part(payload, 1) : new_stand_in(s, &dst), in_loop);
    array_push(s->program->arena, &s->program->instrs, instr);
    for (unsigned i = 0; i < dst.count; i++)
        transfer(s, dst.index + i, mir_operand(MIR_UNIT, instr.dst.index + i, ISA_UD),
                 i ? new_payload(s, dst.index + i, true) : payload);
}

void
mir_spill(struct mir_program *program, const struct mir_intervals *intervals, int budget)
{
    struct spiller s = {
        .program = program,
        .intervals = intervals,
        .spilled = arena_array(program->arena, bool, program->units.count),
        .slots = arena_array(program->arena, uint32_t, program->units.count),
    };
    __typeof__(program->instrs) old = program->instrs;
    unsigned depth = 0;

    choose_groups(&s, budget);
    program->instrs = (__typeof__(old)){ 0 };
    array_reserve(program->arena, &program->instrs, 2 * old.count);
    array_foreach (instr, &old) {
        depth += (instr->op == MIR_DO) - (instr->op == ISA_WHILE);
        rewrite(&s, *instr, depth);
    }
}
