/* Finds live ranges one cell at a time, by walking back from its uses until a write stops the walk.
 *
 * That needs no sets and no fixed point. Whole ifs and loops that lie between two occurrences, outside any others,
 * are skipped in one step.
 * The edges are those that one lane follows: it runs one side of an if, so the two sides may share a register.
 */
#include "compiler/gen7/ranges.h"

#include <stdlib.h>

struct occurrence {
    uint32_t instr;
    uint32_t value; /* that it writes; 0 for a read */
    uint32_t earlier;
};

struct edge {
    uint32_t from, next;
};

/* The marks hold the number of the cell at hand, plus one, so they are never cleared. */
struct block {
    uint32_t start, end;
    uint32_t predecessors;
    uint32_t outer_before, outer_after; /* the nearest blocks outside all control flow; the first may be this one */
    uint32_t writes, live_in, live_out, touched, skips;
    uint32_t skips_to;   /* an earlier outer block; the cell does not occur from there to here */
    uint32_t live_until; /* if live out: the block's end, or the end of what was skipped */
};

struct finder {
    const struct mir_program *program;
    struct arena *arena;
    ARRAY(struct block) blocks;
    ARRAY(struct edge) edges;
    ARRAY(struct occurrence) occurrences;
    ARRAY(uint32_t) stack, touched;
    mir_ranges found;
    uint32_t *block_of;
    uint32_t *latest; /* each cell's last occurrence */
    uint32_t *values; /* what each cell holds on entry to a block; 0 if it is never written */
    uint32_t value_count;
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
        } else if (instr->op != ISA_ELSE) {
            add_edge(f, block, &into_next);
        }
        array_push(f->arena, &f->blocks, (struct block){ i + 1, i + 1, into_next });
    }
}

static void
find_outer_blocks(struct finder *f)
{
    uint32_t depth = 0, outer = 0;

    for (uint32_t i = 0; i < f->blocks.count; i++) {
        struct block *block = &f->blocks.items[i];
        unsigned op = block->end > block->start ? f->program->instrs.items[block->end - 1].op : MIR_DELETED;

        block->outer_before = outer = depth ? outer : i;
        depth += (op == ISA_IF || op == MIR_DO) - (op == ISA_ENDIF || op == ISA_WHILE);
    }
    for (uint32_t i = outer = f->blocks.count; i--;) {
        f->blocks.items[i].outer_after = outer;
        outer = f->blocks.items[i].outer_before == i ? i : outer;
    }
}

static void
note(struct finder *f, uint32_t cell, uint32_t instr, uint32_t value)
{
    array_push(f->arena, &f->occurrences, (struct occurrence){ instr, value, f->latest[cell] });
    f->latest[cell] = f->occurrences.count - 1;
}

static void
note_write(struct finder *f, uint32_t index, uint32_t unit)
{
    const struct mir_instr *instr = &f->program->instrs.items[index];
    unsigned cells = mir_cells_per_unit(f->program);
    bool copy = mir_is_copy(f->program, instr);

    foreach_bit (channel, instr->mask) {
        uint32_t cell = unit * cells + channel, value = copy ? f->values[instr->src[0].index * cells + channel] : 0;

        if (mir_is_partial(instr))
            note(f, cell, index, 0);
        value = value ? value : ++f->value_count;
        note(f, cell, index, value);
        if (!f->program->units.items[unit].variable)
            f->values[cell] = value;
        else if (!f->values[cell])
            f->values[cell] = ++f->value_count;
    }
}

static void
find_occurrences(struct finder *f, const bool *wanted)
{
    unsigned cells = mir_cells_per_unit(f->program);

    array_reserve(f->arena, &f->occurrences, f->program->instrs.count * cells);
    array_push(f->arena, &f->occurrences, (struct occurrence){ 0 });
    for (uint32_t i = 0; i < f->program->instrs.count; i++) {
        const struct mir_instr *instr = &f->program->instrs.items[i];

        for (const struct mir_operand *source = instr->src; source < instr->src + 3; source++) {
            mir_foreach_unit (unit, source) {
                foreach_bit (channel, wanted[unit] ? mir_channels_read(f->program, source) : 0)
                    note(f, unit * cells + channel, i, 0);
            }
        }
        mir_foreach_unit (unit, &instr->dst) {
            if (wanted[unit])
                note_write(f, i, unit);
        }
    }
}

static struct block *
touch(struct finder *f, uint32_t index, uint32_t mark)
{
    struct block *block = &f->blocks.items[index];

    if (block->touched != mark)
        f->touched.items[f->touched.count++] = index;
    block->touched = mark;
    return block;
}

static void
mark_live_out(struct finder *f, uint32_t index, uint32_t mark, uint32_t until)
{
    struct block *block = touch(f, index, mark);

    block->live_out = mark;
    block->live_until = until;
    if (block->writes != mark && block->live_in != mark) {
        block->live_in = mark;
        array_push(f->arena, &f->stack, index);
    }
}

static void
offer_skip(struct finder *f, uint32_t earlier, uint32_t later, uint32_t mark)
{
    uint32_t from = f->blocks.items[later].outer_before, to = f->blocks.items[earlier].outer_after;

    if (to < from) {
        f->blocks.items[from].skips = mark;
        f->blocks.items[from].skips_to = to;
    }
}

/* Marks the blocks that the cell is live into and out of, and lists all that it touches. */
static void
spread_liveness(struct finder *f, uint32_t cell)
{
    const struct occurrence *occurrences = f->occurrences.items;
    uint32_t mark = cell + 1;

    f->touched.count = 0;
    for (uint32_t at = f->latest[cell]; at; at = occurrences[at].earlier) {
        uint32_t index = f->block_of[occurrences[at].instr], earlier = occurrences[at].earlier;
        struct block *block = touch(f, index, mark);

        if (earlier)
            offer_skip(f, f->block_of[occurrences[earlier].instr], index, mark);
        if (occurrences[at].value) {
            block->writes = mark;
        } else if (!earlier || f->block_of[occurrences[earlier].instr] != index) {
            block->live_in = mark;
            array_push(f->arena, &f->stack, index);
        }
    }
    while (f->stack.count) {
        const struct block *block = &f->blocks.items[array_pop(&f->stack)];

        if (block->skips == mark) {
            mark_live_out(f, block->skips_to, mark, block->start);
            continue;
        }
        for (uint32_t e = block->predecessors; e; e = f->edges.items[e].next)
            mark_live_out(f, f->edges.items[e].from, mark, f->blocks.items[f->edges.items[e].from].end);
    }
}

static int
later_first(const void *a, const void *b)
{
    return (int)*(const uint32_t *)b - (int)*(const uint32_t *)a;
}

/* Where most of the blocks between the first and the last are touched, picking them out beats sorting. */
static void
sort_touched(struct finder *f, uint32_t mark)
{
    uint32_t first = UINT32_MAX, last = 0, count = 0;

    array_foreach (index, &f->touched) {
        first = MIN(first, *index);
        last = MAX(last, *index);
    }
    if (last - first > 16 * f->touched.count) {
        qsort(f->touched.items, f->touched.count, sizeof *f->touched.items, later_first);
        return;
    }
    for (uint32_t index = last + 1; index-- > first;) {
        if (f->blocks.items[index].touched == mark)
            f->touched.items[count++] = index;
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

static mir_ranges
ranges_of(struct finder *f, uint32_t cell)
{
    const struct occurrence *at = &f->occurrences.items[f->latest[cell]];

    spread_liveness(f, cell);
    sort_touched(f, cell + 1);
    f->found.count = 0;
    array_foreach (index, &f->touched) {
        const struct block *block = &f->blocks.items[*index];
        uint32_t end = block->live_out == cell + 1 ? 2 * block->live_until : 0;

        for (; at != f->occurrences.items && at->instr >= block->start; at = &f->occurrences.items[at->earlier]) {
            if (at->value)
                add_range(f, 2 * at->instr + 1, MAX(end, 2 * at->instr + 2), at->value);
            end = at->value ? 0 : MAX(end, 2 * at->instr + 1);
        }
        if (end)
            add_range(f, 2 * block->start, end, f->values[cell]);
    }
    return (mir_ranges){ arena_copy(f->arena, f->found.items, f->found.count * sizeof *f->found.items), f->found.count,
                         f->found.count };
}

mir_ranges *
mir_find_ranges(const struct mir_program *program, const bool *wanted)
{
    uint32_t cells = program->units.count * mir_cells_per_unit(program);
    mir_ranges *ranges = arena_array(program->arena, mir_ranges, cells);
    struct finder f = {
        .program = program,
        .arena = program->arena,
        .block_of = arena_array_uninit(program->arena, uint32_t, program->instrs.count),
        .latest = arena_array(program->arena, uint32_t, cells),
        .values = arena_array(program->arena, uint32_t, cells),
    };

    find_blocks(&f);
    find_outer_blocks(&f);
    array_reserve(f.arena, &f.touched, f.blocks.count);
    find_occurrences(&f, wanted);
    for (uint32_t cell = 0; cell < cells; cell++) {
        if (f.values[cell])
            ranges[cell] = ranges_of(&f, cell);
    }
    return ranges;
}
