/* Assigns registers to intervals.
 *
 * Each gap between instructions has a mask of the registers that groups take there, so the units of a group can begin
 * and end at different times. Groups go first, since they need neighbours; then single units by their start, which is
 * the best order for intervals. The work is the sum of the intervals' lengths, at most 128 for each instruction.
 *
 * With room to spare, registers are handed out in rotation: writing one that a message still uses would stall.
 * Otherwise groups are packed from the top, which keeps the low registers free for long lives, and a single unit
 * takes the tightest hole. Either way, the parts of a response that nobody reads are left alone until it has arrived.
 */
#include "compiler/gen7/mir.h"
#include "compiler/gen7/register_set.h"

enum {
    FIRST_EOT_REGISTER = 112, /* E1 */
    MOST_ROTATED_PRESSURE = 108,
    MOST_SPARING_PRESSURE = 116, /* above it, sparing awaited registers seldom works */
    LOOKAHEAD = 128,             /* gaps, as is the next */
    LONGEST_FLIGHT = 48,
};

/* What a unit is multiplied with in a three-source instruction. */
struct partner {
    const struct mir_operand *operand;
    const struct partner *next;
};

struct allocator {
    const struct mir_program *program;
    const struct mir_intervals *intervals;
    register_set *taken;   /* in each gap, by groups and the payload */
    register_set *ending;  /* in each gap, what single units give back */
    register_set *awaited; /* in each gap, what is free but will still be written by a message */
    uint8_t *registers;
    const struct partner **partners; /* of each group */
    uint8_t starts[MIR_AREAS];
    uint32_t *order; /* the first unit of each group that is used, by start */
    uint32_t group_count;
    bool rotates, spares_awaited;
    unsigned cursor;
};

static register_set
free_during(const struct allocator *a, struct mir_interval interval)
{
    register_set taken = { 0 };

    for (uint32_t gap = interval.start; gap < interval.end; gap++)
        taken |= a->taken[gap];
    return ~taken;
}

/* From a unit's first register to its second; 0 if it has but one. */
static unsigned
second_register(const struct allocator *a, uint32_t unit)
{
    const struct mir_unit *u = &a->program->units.items[unit];

    return a->intervals->width != GEN7_SIMD16 ? 0 : u->layout == MIR_HALVED ? u->count : !u->narrow;
}

static bool
is_pair(const struct allocator *a, uint32_t unit)
{
    return second_register(a, unit) && a->program->units.items[unit].layout != MIR_HALVED;
}

static ALWAYS_INLINE register_set
bases_within(const struct allocator *a, uint32_t unit, register_set free)
{
    free &= set_moved_down(free, second_register(a, unit));
    return is_pair(a, unit) ? free & EVEN_REGISTERS : free;
}

/* The registers at which a group could begin. */
static register_set
possible_bases(const struct allocator *a, uint32_t first, register_set allowed)
{
    register_set bases = allowed, without_wait = allowed;
    unsigned offset = 0;

    for (uint32_t unit = first; unit < first + a->program->units.items[first].count; unit++) {
        struct mir_interval interval = a->intervals->units[unit];

        bases &= set_moved_down(bases_within(a, unit, free_during(a, interval)), offset);
        without_wait &= set_moved_down(bases_within(a, unit, ~a->awaited[interval.start]), offset);
        offset += 1 + is_pair(a, unit);
    }
    return set_or_else(bases & without_wait, bases);
}

/* A three-source instruction loses a clock if its last two sources agree in bits 0 and 6 of their numbers.
 * A SIMD16 unit has both values of bit 0: both its halves conflict with another unit, and one with a scalar. */
static register_set
avoid_bank_conflict(const struct allocator *a, uint32_t unit, register_set bases)
{
    unsigned conflicts[4] = { 0 }, fewest = UINT32_MAX, parity = a->intervals->width != GEN7_SIMD16;
    register_set best = bases;

    if (!a->partners[unit])
        return bases;
    for (const struct partner *partner = a->partners[unit]; partner; partner = partner->next) {
        const struct mir_operand *operand = partner->operand;

        if (operand->file != MIR_UNIT || a->registers[operand->index]) {
            unsigned reg = mir_register(operand, a->registers, a->starts);

            conflicts[reg / 64 * 2 + (reg & parity)] += operand->file == MIR_UNIT ? 2 : 1 + parity;
        }
    }
    for (unsigned bank = 0; bank < 4; bank += 2 - parity) {
        register_set within = bases & (bank & 2 ? ~LOWER_REGISTERS : LOWER_REGISTERS);

        if (parity)
            within &= bank & 1 ? ~EVEN_REGISTERS : EVEN_REGISTERS;
        if (set_has_any(within) && conflicts[bank] <= fewest) {
            best = conflicts[bank] < fewest ? within : best | within;
            fewest = conflicts[bank];
        }
    }
    return best;
}

static void
find_partners(struct allocator *a)
{
    struct arena *arena = a->program->arena;

    a->partners = arena_array(arena, const struct partner *, a->program->units.count);
    mir_lay_out_payload(a->program, a->intervals->width, a->starts);
    array_foreach (instr, &a->program->instrs) {
        for (unsigned i = 1; i < 3 && mir_has_three_sources(instr->op); i++) {
            if (instr->src[i].file != MIR_UNIT)
                continue;

            const struct partner **list = &a->partners[a->program->units.items[instr->src[i].index].first];
            struct partner *partner = arena_array_uninit(arena, struct partner, 1);

            *partner = (struct partner){ &instr->src[3 - i], *list };
            *list = partner;
        }
    }
}

/* Of the free registers, those that a group will take soonest: no longer life could use them anyway. */
static register_set
tightest(const struct allocator *a, uint32_t end, register_set bases)
{
    for (uint32_t gap = end, last = MIN(end + LOOKAHEAD, a->program->instrs.count); gap < last; gap++) {
        if (set_has_any(bases & a->taken[gap]))
            return bases & a->taken[gap];
    }
    return bases;
}

static ALWAYS_INLINE unsigned
choose_base(const struct allocator *a, uint32_t first, register_set bases)
{
    const struct mir_unit *unit = &a->program->units.items[first];

    if (a->spares_awaited)
        bases = avoid_bank_conflict(a, first, bases);
    if (a->rotates)
        return set_lowest(set_or_else(bases & set_from_register(a->cursor), bases));
    if (unit->count > 1)
        return set_highest(bases);

    /* A narrow unit had best take a pair that is already broken. */
    register_set pairs = bases & set_moved_down(bases, 1) & EVEN_REGISTERS, broken = bases & ~(pairs | pairs << 1);
    if (a->intervals->width == GEN7_SIMD16 && unit->narrow)
        bases = set_or_else(broken, bases);
    return set_highest(tightest(a, a->intervals->units[first].end, bases));
}

static register_set
registers_of(const struct allocator *a, uint32_t unit, unsigned reg)
{
    return set_of_register(reg) | set_of_register(reg + second_register(a, unit));
}

/* A response has surely arrived when the first of its units that are read has ended. */
static void
await_unread_units(struct allocator *a, uint32_t first)
{
    register_set unread = { 0 };
    uint32_t sent = 0, arrived = a->program->instrs.count;

    for (uint32_t unit = first; unit < first + a->program->units.items[first].count; unit++) {
        struct mir_interval interval = a->intervals->units[unit];

        if (interval.end == interval.start + 1 && mir_is_send(&a->program->instrs.items[interval.start])) {
            unread |= registers_of(a, unit, a->registers[unit]);
            sent = interval.start;
        } else if (interval.end) {
            arrived = MIN(arrived, interval.end);
        }
    }
    for (uint32_t gap = sent + 1; set_has_any(unread) && gap < MIN(arrived, sent + LONGEST_FLIGHT); gap++)
        a->awaited[gap] |= unread;
}

static bool
place_group(struct allocator *a, uint32_t first, register_set allowed)
{
    register_set bases = possible_bases(a, first, allowed), *taken = a->taken;
    if (!set_has_any(bases))
        return false;

    unsigned reg = set_has_any(~allowed) ? set_highest(bases) : choose_base(a, first, bases);
    for (uint32_t unit = first; unit < first + a->program->units.items[first].count; unit++) {
        struct mir_interval interval = a->intervals->units[unit];
        register_set used = registers_of(a, unit, reg);

        for (uint32_t gap = interval.start; gap < interval.end; gap++)
            taken[gap] |= used;
        a->registers[unit] = reg;
        reg += 1 + is_pair(a, unit);
    }
    a->cursor = reg;
    if (a->spares_awaited)
        await_unread_units(a, first);
    return true;
}

/* These come by their start, so of the earlier ones only those matter that are still live then. */
static bool
place_single_units(struct allocator *a, const uint32_t *next, uint32_t placed)
{
    register_set live = { 0 }, *ending = a->ending;
    uint32_t gap = 0;

    memset(ending, 0, (a->program->instrs.count + 1) * sizeof *ending);
    for (; next < a->order + a->group_count; next++) {
        uint32_t unit = *next;
        struct mir_interval interval = a->intervals->units[unit];

        if (unit == placed)
            continue;
        while (gap < interval.start)
            live &= ~ending[++gap];

        register_set bases = bases_within(a, unit, free_during(a, interval) & ~live);
        if (!set_has_any(bases))
            return false;

        bases = set_or_else(bases & bases_within(a, unit, ~a->awaited[interval.start]), bases);

        unsigned reg = a->registers[unit] = choose_base(a, unit, bases);
        live |= registers_of(a, unit, reg);
        ending[interval.end] |= registers_of(a, unit, reg);
        a->cursor = reg + 1 + is_pair(a, unit);
    }
    return true;
}

static void
reserve_payload(struct allocator *a)
{
    uint32_t gaps = a->program->instrs.count + 1;

    memset(a->taken, 0, gaps * sizeof *a->taken);
    for (unsigned reg = 0; reg < ISA_GRF_COUNT; reg++) {
        if (a->intervals->payload_ends[reg])
            a->taken[a->intervals->payload_ends[reg] - 1] |= set_of_register(reg);
    }
    for (uint32_t gap = gaps - 1; gap--;)
        a->taken[gap] |= a->taken[gap + 1];
}

/* A counting sort, with groups of several units in the first half of the keys. */
static void
sort_groups(struct allocator *a)
{
    const struct mir_program *program = a->program;
    uint32_t gaps = program->instrs.count, *positions = arena_array(program->arena, uint32_t, 2 * gaps + 1);
    uint32_t *keys = arena_array_uninit(program->arena, uint32_t, program->units.count);

    for (uint32_t first = 0; first < program->units.count; first += program->units.items[first].count) {
        unsigned count = program->units.items[first].count;

        keys[first] = UINT32_MAX;
        for (uint32_t unit = first; unit < first + count; unit++) {
            if (a->intervals->units[unit].end)
                keys[first] = MIN(keys[first], a->intervals->units[unit].start + (count == 1 ? gaps : 0));
        }
        if (keys[first] != UINT32_MAX)
            positions[keys[first] + 1]++;
    }
    for (uint32_t key = 0; key < 2 * gaps; key++)
        positions[key + 1] += positions[key];
    a->group_count = positions[2 * gaps];
    a->order = arena_array_uninit(program->arena, uint32_t, a->group_count);
    for (uint32_t first = 0; first < program->units.count; first += program->units.items[first].count) {
        if (keys[first] != UINT32_MAX)
            a->order[positions[keys[first]]++] = first;
    }
}

static bool
place_all(struct allocator *a, bool rotates, bool spares_awaited)
{
    const struct mir_instr *end = &array_last(&a->program->instrs);
    uint32_t sent = end->src[0].index, last_group = a->program->units.items[sent].first;
    unsigned lowest_base =
        FIRST_EOT_REGISTER - (mir_is_halved(a->program, &end->src[0]) ? second_register(a, sent) : 0);

    for (uint32_t unit = last_group; unit < sent; unit++)
        lowest_base -= mir_unit_size(a->program, unit, a->intervals->width);
    a->rotates = rotates;
    a->spares_awaited = spares_awaited;
    memset(a->awaited, 0, (a->program->instrs.count + 1) * sizeof *a->awaited);
    reserve_payload(a);
    if (!place_group(a, last_group, set_from_register(lowest_base)))
        return false;

    const uint32_t *next = a->order;
    for (; next < a->order + a->group_count && a->program->units.items[*next].count > 1; next++) {
        if (*next != last_group && !place_group(a, *next, ALL_REGISTERS))
            return false;
    }
    return place_single_units(a, next, last_group);
}

uint8_t *
mir_allocate(const struct mir_program *program, const struct mir_intervals *intervals)
{
    if (intervals->peak > ISA_GRF_COUNT)
        return NULL;

    uint8_t *registers = arena_array(program->arena, uint8_t, program->units.count);
    char *mark = program->arena->next;
    uint32_t gaps = program->instrs.count + 1;
    uintptr_t memory = (uintptr_t)arena_array_uninit(program->arena, register_set, 3 * gaps + 1);
    struct allocator a = {
        .program = program,
        .intervals = intervals,
        .taken = (register_set *)ALIGN_UP(memory, sizeof(register_set)),
        .ending = (register_set *)ALIGN_UP(memory, sizeof(register_set)) + gaps,
        .awaited = (register_set *)ALIGN_UP(memory, sizeof(register_set)) + 2 * (size_t)gaps,
        .registers = registers,
    };

    sort_groups(&a);
    find_partners(&a);

    bool fits = (intervals->peak <= MOST_ROTATED_PRESSURE && place_all(&a, true, true)) ||
                (intervals->peak <= MOST_SPARING_PRESSURE && place_all(&a, false, true)) || place_all(&a, false, false);
    arena_rewind(program->arena, mark);
    return fits ? registers : NULL;
}
