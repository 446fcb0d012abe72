/* Tests and joins the live ranges of channels that are to share a register. */
#include "compiler/gen7/ranges.h"

static struct mir_range *
range_at(const struct mir_web *web, uint32_t position)
{
    const mir_ranges *ranges = &web->ranges;

    return &ranges->items[position < ranges->count - web->after_gap ? position
                                                                    : position + ranges->capacity - ranges->count];
}

static void
move_gap(struct mir_web *web, uint32_t to)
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
first_before(const struct mir_web *web, uint32_t point)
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
bool
mir_webs_conflict(const struct mir_web *few, const struct mir_web *many)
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

void
mir_merge_webs(struct arena *arena, struct mir_web *from, struct mir_web *into)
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
