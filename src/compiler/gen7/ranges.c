/* Finds live ranges one channel at a time, by walking back from its reads until a write stops the walk.
 * That needs no sets and no fixed point.
 *
 *     block 0     0  mov x a         x is written
 *                 1  if
 *     block 1     2    add y x 1     x is read, so it is live into block 1, and so out of block 0
 *                 3  else
 *     block 2     4    mov y b       x is not live here
 *                 5  endif
 *     block 3     6  mov z y         y is live into block 3, and so out of blocks 1 and 2, which write it
 *
 * The edges are those that one lane follows: it runs one side of an if, so the two sides may share a register.
 * Blocks 0 and 3 are siblings: a lane that leaves the first comes to the second, since no break leads out of the if.
 * Where a channel does not occur between two siblings, the walk skips from one to the other in one step.
 */
#include "compiler/gen7/ranges.h"

#include <stdlib.h>

/* A read or a write of a channel. This and the next are linked by index, and 0 ends a list. */
struct occurrence {
    uint32_t instr;
    uint32_t value; /* that it writes; 0 for a read */
    uint32_t earlier;
};

struct edge {
    uint32_t from, next;
};

/* What the walk has found about one channel in a block. */
struct visit {
    uint32_t walk; /* the number of the walk; the rest is stale unless that is the current one */
    bool writes, live_in, live_out;
    uint32_t live_until; /* if live out: the block's end, or the end of what was skipped */
};

struct block {
    uint32_t start, end; /* instructions */
    uint32_t predecessors;
    uint32_t sibling;     /* the one before it, or 0 */
    uint32_t far_sibling; /* an earlier one, spaced as in a skew-binary list, so that a search is logarithmic */
    uint32_t rank;        /* how many siblings lead to 0 */
    struct visit visit;
};

struct finder {
    const struct mir_program *program;
    struct arena *arena;
    ARRAY(struct block) blocks;
    ARRAY(struct edge) edges;
    ARRAY(struct occurrence) occurrences;
    ARRAY(uint32_t) stack, visited;
    mir_ranges found;
    uint32_t *block_of;
    uint32_t *latest; /* each channel's last occurrence */
    uint32_t *values; /* what each channel holds on entry to a block; 0 if it is never written */
    uint32_t value_count;
    uint32_t walk; /* counts the channels walked */
};

bool
mir_is_copy(const struct mir_program *program, const struct mir_instr *instr)
{
    const struct mir_operand *dst = &instr->dst, *source = &instr->src[0];

    if (instr->op != ISA_MOV || dst->file != MIR_UNIT || source->file != MIR_UNIT || dst->type != source->type)
        return false;
    if (source->negate || source->abs || instr->saturate || instr->predicate || instr->condition || instr->lanes ||
        source->region != MIR_LANES)
        return false;
    return !program->vec4 || source->swizzle == mir_trim_swizzle(ISA_SWIZZLE_XYZW, instr->mask);
}

static void
add_edge(struct finder *f, uint32_t from, uint32_t *list)
{
    array_push(f->arena, &f->edges, (struct edge){ from, *list });
    *list = f->edges.count - 1;
}

/* Every control instruction ends a block. */
static void
find_blocks(struct finder *f)
{
    struct loop {
        uint32_t head, breaks;
    };
    ARRAY(struct loop) loops = { 0 };

    array_push(f->arena, &f->edges, (struct edge){ 0 });
    array_push(f->arena, &f->blocks, (struct block){ 0 });
    for (uint32_t i = 0; i < f->program->instrs.count; i++) {
        const struct mir_instr *instr = &f->program->instrs.items[i];
        uint32_t block = f->block_of[i] = f->blocks.count - 1, into_next = 0;

        f->blocks.items[block].end = i + 1;
        if (!mir_is_control(instr))
            continue;
        if (instr->op == ISA_ELSE || instr->op == ISA_ENDIF)
            add_edge(f, array_pop(&f->stack), &into_next);
        if (instr->op == ISA_IF || instr->op == ISA_ELSE)
            array_push(f->arena, &f->stack, block);
        if (instr->op == MIR_DO)
            array_push(f->arena, &loops, (struct loop){ block + 1 });

        if (instr->op == ISA_BREAK) {
            add_edge(f, block, &array_last(&loops).breaks);
        } else if (instr->op == ISA_WHILE) {
            add_edge(f, block, &f->blocks.items[array_last(&loops).head].predecessors);
            into_next = array_pop(&loops).breaks;
        }

        bool jumps = instr->op == ISA_ELSE || ((instr->op == ISA_BREAK || instr->op == ISA_WHILE) && !instr->predicate);

        if (!jumps)
            add_edge(f, block, &into_next);
        array_push(f->arena, &f->blocks, (struct block){ i + 1, i + 1, into_next });
    }
}

static void
set_sibling(struct block *blocks, uint32_t index, uint32_t sibling)
{
    const struct block *near = &blocks[sibling], *far = &blocks[near->far_sibling];
    bool equal_strides = near->rank - far->rank == far->rank - blocks[far->far_sibling].rank;

    blocks[index].sibling = sibling;
    blocks[index].far_sibling = equal_strides ? far->far_sibling : sibling;
    blocks[index].rank = near->rank + 1;
}

static void
find_siblings(struct finder *f)
{
    struct construct {
        uint32_t block_before, breaks_before;
    };
    ARRAY(struct construct) open = { 0 };
    uint32_t breaks = 0; /* out of the loops that are open */

    for (uint32_t i = 1; i < f->blocks.count; i++) {
        unsigned op = f->program->instrs.items[f->blocks.items[i].start - 1].op;
        uint32_t sibling = 0;

        if (op == ISA_IF || op == MIR_DO) {
            array_push(f->arena, &open, (struct construct){ i - 1, breaks });
        } else if (op == ISA_ENDIF || op == ISA_WHILE) {
            struct construct ended = array_pop(&open);

            breaks = op == ISA_WHILE ? ended.breaks_before : breaks;
            sibling = breaks == ended.breaks_before ? ended.block_before : 0;
        } else if (op == ISA_BREAK) {
            breaks++;
        } else if (op != ISA_ELSE) {
            sibling = i - 1;
        }
        set_sibling(f->blocks.items, i, sibling);
    }
}

static void
note(struct finder *f, uint32_t channel, uint32_t instr, uint32_t value)
{
    array_push(f->arena, &f->occurrences, (struct occurrence){ instr, value, f->latest[channel] });
    f->latest[channel] = f->occurrences.count - 1;
}

/* A copy hands its source's value on, and any other write makes a new one. */
static void
note_write(struct finder *f, uint32_t index, uint32_t unit)
{
    const struct mir_instr *instr = &f->program->instrs.items[index];
    unsigned channels = mir_channels_per_unit(f->program);
    bool copy = mir_is_copy(f->program, instr);

    foreach_bit (lane, instr->mask) {
        uint32_t channel = unit * channels + lane, value = copy ? f->values[instr->src[0].index * channels + lane] : 0;

        if (mir_is_partial(instr))
            note(f, channel, index, 0);
        value = value ? value : ++f->value_count;
        note(f, channel, index, value);
        if (!f->program->units.items[unit].variable)
            f->values[channel] = value;
        else if (!f->values[channel])
            f->values[channel] = ++f->value_count;
    }
}

static void
find_occurrences(struct finder *f, const bool *wanted)
{
    unsigned channels = mir_channels_per_unit(f->program);

    array_reserve(f->arena, &f->occurrences, f->program->instrs.count * channels);
    array_push(f->arena, &f->occurrences, (struct occurrence){ 0 });
    for (uint32_t i = 0; i < f->program->instrs.count; i++) {
        const struct mir_instr *instr = &f->program->instrs.items[i];

        mir_foreach_source (source, instr) {
            mir_foreach_unit (unit, source) {
                foreach_bit (lane, wanted[unit] ? mir_channels_read(f->program, source) : 0)
                    note(f, unit * channels + lane, i, 0);
            }
        }
        mir_foreach_unit (unit, &instr->dst) {
            if (wanted[unit])
                note_write(f, i, unit);
        }
    }
}

static struct visit *
visit(struct finder *f, uint32_t block)
{
    struct visit *visit = &f->blocks.items[block].visit;

    if (visit->walk != f->walk) {
        *visit = (struct visit){ f->walk };
        f->visited.items[f->visited.count++] = block;
    }
    return visit;
}

static void
mark_live_in(struct finder *f, uint32_t block)
{
    visit(f, block)->live_in = true;
    array_push(f->arena, &f->stack, block);
}

static void
mark_live_out(struct finder *f, uint32_t block, uint32_t until)
{
    struct visit *found = visit(f, block);

    found->live_out = true;
    found->live_until = until;
    if (!found->writes && !found->live_in)
        mark_live_in(f, block);
}

/* A channel is live into a block in which it is read before it is written. */
static void
visit_occurrences(struct finder *f, uint32_t channel)
{
    const struct occurrence *all = f->occurrences.items;

    for (const struct occurrence *at = &all[f->latest[channel]]; at != all; at = &all[at->earlier]) {
        uint32_t block = f->block_of[at->instr], earlier_block = f->block_of[all[at->earlier].instr];
        bool first_in_block = !at->earlier || earlier_block != block;

        visit(f, block)->writes |= at->value != 0;
        if (!at->value && first_in_block)
            mark_live_in(f, block);
    }
}

/* The earliest sibling since which the channel does not occur; perhaps the block itself. The first `count` blocks that
 * were visited are those in which it does, last first. */
static uint32_t
skip_back(const struct finder *f, uint32_t index, uint32_t count)
{
    const struct block *blocks = f->blocks.items;
    uint32_t low = 0, high = blocks[index].sibling ? count : 0;

    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (f->visited.items[middle] < index)
            high = middle;
        else
            low = middle + 1;
    }
    for (uint32_t occurs = low < count ? f->visited.items[low] : 0; blocks[index].sibling > occurs;)
        index = blocks[index].far_sibling > occurs ? blocks[index].far_sibling : blocks[index].sibling;
    return index;
}

/* What is live into a block is live out of those before it. */
static void
spread_liveness(struct finder *f)
{
    for (uint32_t with_occurrences = f->visited.count; f->stack.count;) {
        uint32_t index = array_pop(&f->stack), skipped_to = skip_back(f, index, with_occurrences);
        const struct block *block = &f->blocks.items[index];

        if (skipped_to != index) {
            mark_live_out(f, skipped_to, block->start);
            continue;
        }
        for (uint32_t e = block->predecessors; e; e = f->edges.items[e].next) {
            uint32_t from = f->edges.items[e].from;

            mark_live_out(f, from, f->blocks.items[from].end);
        }
    }
}

static int
later_first(const void *a, const void *b)
{
    return (int)*(const uint32_t *)b - (int)*(const uint32_t *)a;
}

/* Where most of the blocks between the first and the last are visited, picking them out beats sorting. */
static void
sort_visited(struct finder *f)
{
    uint32_t first = UINT32_MAX, last = 0, count = 0;

    array_foreach (index, &f->visited) {
        first = MIN(first, *index);
        last = MAX(last, *index);
    }
    if (last - first > 16 * f->visited.count) {
        qsort(f->visited.items, f->visited.count, sizeof *f->visited.items, later_first);
        return;
    }
    for (uint32_t index = last + 1; index-- > first;) {
        if (f->blocks.items[index].visit.walk == f->walk)
            f->visited.items[count++] = index;
    }
}

static void
add_range(struct finder *f, uint32_t start, uint32_t end, uint32_t value)
{
    if (f->found.count && array_last(&f->found).start == end && array_last(&f->found).value == value)
        array_last(&f->found).start = start;
    else
        array_push(f->arena, &f->found, (struct mir_range){ start, end, value });
}

static uint32_t
read_point(uint32_t instr)
{
    return 2 * instr;
}

static uint32_t
write_point(uint32_t instr)
{
    return 2 * instr + 1;
}

/* Goes back through one block's occurrences, from `at`. Gives the last one before the block. */
static const struct occurrence *
add_ranges_in_block(struct finder *f, const struct block *block, const struct occurrence *at, uint32_t entry_value)
{
    const struct occurrence *all = f->occurrences.items;
    uint32_t end = block->visit.live_out ? read_point(block->visit.live_until) : 0; /* 0 while it is dead */

    for (; at != all && at->instr >= block->start; at = &all[at->earlier]) {
        if (at->value) {
            add_range(f, write_point(at->instr), MAX(end, write_point(at->instr) + 1), at->value);
            end = 0;
        } else {
            end = MAX(end, read_point(at->instr) + 1);
        }
    }
    if (end)
        add_range(f, read_point(block->start), end, entry_value);
    return at;
}

static mir_ranges
ranges_of(struct finder *f, uint32_t channel)
{
    const struct occurrence *all = f->occurrences.items, *at = &all[f->latest[channel]], *first = at;

    /* Most channels are written once, and read only in the same block. */
    while (!first->value && first->earlier)
        first = &all[first->earlier];
    if (!first->earlier && f->block_of[first->instr] == f->block_of[at->instr]) {
        struct mir_range *range = arena_alloc(f->arena, sizeof *range);
        uint32_t start = write_point(first->instr);

        *range = (struct mir_range){ start, MAX(read_point(at->instr), start) + 1, first->value };
        return (mir_ranges){ range, 1, 1 };
    }

    f->walk++;
    f->visited.count = f->found.count = 0;
    visit_occurrences(f, channel);
    spread_liveness(f);
    if (f->visited.count > 1)
        sort_visited(f);
    array_foreach (index, &f->visited)
        at = add_ranges_in_block(f, &f->blocks.items[*index], at, f->values[channel]);
    return (mir_ranges){ arena_copy(f->arena, f->found.items, f->found.count * sizeof *f->found.items), f->found.count,
                         f->found.count };
}

struct mir_web *
mir_find_webs(const struct mir_program *program, const bool *wanted)
{
    uint32_t channels = program->units.count * mir_channels_per_unit(program);
    struct mir_web *webs = arena_array(program->arena, struct mir_web, channels);
    struct finder f = {
        .program = program,
        .arena = program->arena,
        .block_of = arena_array_uninit(program->arena, uint32_t, program->instrs.count),
        .latest = arena_array(program->arena, uint32_t, channels),
        .values = arena_array(program->arena, uint32_t, channels),
    };

    find_blocks(&f);
    find_siblings(&f);
    array_reserve(f.arena, &f.visited, f.blocks.count);
    find_occurrences(&f, wanted);
    for (uint32_t channel = 0; channel < channels; channel++) {
        if (f.values[channel])
            webs[channel].ranges = ranges_of(&f, channel);
    }
    return webs;
}
