/* Removes copies by giving both sides one unit, so that a result is computed straight into its phi or payload.
 *
 * Needs: SSA.  Two units can be one if no channel holds different values in both at once. Groups merge whole, the
 * smaller into the larger: a sampler's response can be the colour part of a render-target write.
 * Copies are tried last first, which puts those of a loop's back edge before those of its entry.
 */
#include "compiler/gen7/ranges.h"

/* A channel's ranges, with the array's spare room moved to where the last one was added. The next is usually its
 * neighbour, as when a loop's breaks join their phi one after another. */
struct web {
    mir_ranges ranges;
    uint32_t after_gap; /* how many lie at the array's far end */
};

struct coalescer {
    struct mir_program *program;
    uint32_t *merged_into;
    struct web *webs;
};

static uint32_t
find(const struct coalescer *c, uint32_t unit)
{
    while (c->merged_into[unit] != unit)
        unit = c->merged_into[unit] = c->merged_into[c->merged_into[unit]];
    return unit;
}

static struct mir_range *
range_at(const struct web *web, uint32_t position)
{
    const mir_ranges *ranges = &web->ranges;

    return &ranges->items[position < ranges->count - web->after_gap ? position
                                                                    : position + ranges->capacity - ranges->count];
}

static void
move_gap(struct web *web, uint32_t to)
{
    uint32_t from = web->ranges.count - web->after_gap, gap = web->ranges.capacity - web->ranges.count;
    struct mir_range *items = web->ranges.items;

    if (to < from)
        memmove(items + to + gap, items + to, (from - to) * sizeof *items);
    else if (to > from)
        memmove(items + from, items + from + gap, (to - from) * sizeof *items);
    web->after_gap = web->ranges.count - to;
}

/* The position of the first range that starts before a point. */
static uint32_t
first_before(const struct web *web, uint32_t point)
{
    uint32_t low = 0, high = web->ranges.count;

    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (range_at(web, middle)->start < point)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* This and the next look the fewer ranges up among the more, so that a long web of phis stays cheap. */
static bool
webs_conflict(const struct web *few, const struct web *many)
{
    if (few->ranges.count > many->ranges.count)
        SWAP(few, many);
    for (uint32_t n = 0; n < few->ranges.count; n++) {
        const struct mir_range *range = range_at(few, n);

        for (uint32_t i = first_before(many, range->end);
             i < many->ranges.count && range_at(many, i)->end > range->start; i++) {
            if (range_at(many, i)->value != range->value)
                return true;
        }
    }
    return false;
}

static void
merge_webs(struct arena *arena, struct web *from, struct web *into)
{
    if (from->ranges.count > into->ranges.count)
        SWAP(*from, *into);
    if (into->ranges.count + from->ranges.count > into->ranges.capacity) {
        move_gap(into, into->ranges.count);
        array_reserve(arena, &into->ranges, from->ranges.count);
    }
    for (uint32_t n = 0; n < from->ranges.count; n++) {
        struct mir_range range = *range_at(from, n);
        uint32_t first = first_before(into, range.end);

        move_gap(into, first);
        for (; into->after_gap && range_at(into, first)->end > range.start; into->after_gap--, into->ranges.count--) {
            range.start = MIN(range.start, range_at(into, first)->start);
            range.end = MAX(range.end, range_at(into, first)->end);
        }
        into->ranges.items[first] = range;
        into->ranges.count++;
    }
}

static struct web *
find_webs(const struct mir_program *program, const bool *wanted)
{
    size_t count = (size_t)program->units.count * mir_channels_per_unit(program);
    const mir_ranges *ranges = mir_find_ranges(program, wanted);
    struct web *webs = arena_array_uninit(program->arena, struct web, count);

    for (size_t i = 0; i < count; i++)
        webs[i] = (struct web){ ranges[i] };
    return webs;
}

/* Halves lie a group's length apart. */
static bool
layouts_agree(const struct mir_unit *guest, const struct mir_unit *host)
{
    if (guest->layout == MIR_UNMASKED || host->layout == MIR_UNMASKED)
        return false;
    if (guest->layout == MIR_HALVED)
        return host->layout == MIR_HALVED && host->count == guest->count;
    return guest->layout == MIR_ANY_LAYOUT || host->layout != MIR_HALVED;
}

/* Tries to lay the group of `guest` over that of `host`, so that those two units meet. */
static bool
merge_groups(struct coalescer *c, uint32_t guest, uint32_t host)
{
    struct mir_unit *units = c->program->units.items;
    uint32_t from = units[guest].first, count = units[guest].count, to = host - (guest - from);
    unsigned channels = mir_channels_per_unit(c->program);

    if (host - units[host].first < guest - from || to + count > units[host].first + units[host].count ||
        !layouts_agree(&units[guest], &units[host]))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (units[from + i].narrow != units[to + i].narrow)
            return false;
    }
    for (uint32_t i = 0; i < count * channels; i++) {
        if (webs_conflict(&c->webs[from * channels + i], &c->webs[to * channels + i]))
            return false;
    }
    for (uint32_t i = 0; i < count * channels; i++)
        merge_webs(c->program->arena, &c->webs[from * channels + i], &c->webs[to * channels + i]);
    for (uint32_t i = 0; i < count; i++) {
        c->merged_into[from + i] = to + i;
        units[to + i].variable |= units[from + i].variable;
    }
    units[host].layout = MAX(units[host].layout, units[guest].layout);
    return true;
}

static bool
unite(struct coalescer *c, uint32_t a, uint32_t b)
{
    const struct mir_unit *units = c->program->units.items;

    if (units[a].first == units[b].first)
        return a == b;
    return units[a].count <= units[b].count ? merge_groups(c, a, b) : merge_groups(c, b, a);
}

static void
want_group(const struct mir_program *program, bool *wanted, uint32_t unit)
{
    if (!wanted[unit])
        memset(wanted + program->units.items[unit].first, true, program->units.items[unit].count);
}

static void
rename_operand(const struct coalescer *c, struct mir_operand *operand)
{
    if (operand->file == MIR_UNIT)
        operand->index = find(c, operand->index);
}

void
mir_coalesce(struct mir_program *program)
{
    bool *wanted = arena_array(program->arena, bool, program->units.count);
    ARRAY(struct mir_instr *) copies = { 0 };

    array_foreach (instr, &program->instrs) {
        if (!mir_is_copy(program, instr))
            continue;
        want_group(program, wanted, instr->dst.index);
        want_group(program, wanted, instr->src[0].index);
        array_push(program->arena, &copies, instr);
    }
    if (!copies.count)
        return;

    struct coalescer c = { program, arena_array_uninit(program->arena, uint32_t, program->units.count),
                           find_webs(program, wanted) };
    for (uint32_t unit = 0; unit < program->units.count; unit++)
        c.merged_into[unit] = unit;
    while (copies.count) {
        struct mir_instr *copy = array_pop(&copies);
        if (unite(&c, find(&c, copy->src[0].index), find(&c, copy->dst.index)))
            copy->op = MIR_DELETED;
    }

    mir_sweep(program);
    array_foreach (instr, &program->instrs) {
        rename_operand(&c, &instr->dst);
        for (unsigned i = 0; i < 3; i++)
            rename_operand(&c, &instr->src[i]);
    }
}
