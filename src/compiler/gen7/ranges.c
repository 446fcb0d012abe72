/* Finds live ranges one cell at a time, by walking back from its uses until a write stops the walk.
 *
 * That costs as much as the ranges are long, and needs no sets and no fixed point.
 * The edges are those that one lane follows: it runs one side of an if, so the two sides may share a register.
 */
#include "compiler/gen7/ranges.h"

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
    uint32_t writes, live_in, live_out;
};

struct finder {
    const struct mir_program *program;
    struct arena *arena;
    ARRAY(struct block) blocks;
    ARRAY(struct edge) edges;
    ARRAY(struct occurrence) occurrences;
    ARRAY(uint32_t) stack;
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

/* Marks the blocks that the cell is live into and out of, and gives the first and last that it touches. */
static void
spread_liveness(struct finder *f, uint32_t cell, uint32_t *first, uint32_t *last)
{
    const struct occurrence *occurrences = f->occurrences.items;
    uint32_t mark = cell + 1;

    *last = f->block_of[occurrences[f->latest[cell]].instr];
    for (uint32_t at = f->latest[cell]; at; at = occurrences[at].earlier) {
        uint32_t block = *first = f->block_of[occurrences[at].instr], earlier = occurrences[at].earlier;

        if (occurrences[at].value) {
            f->blocks.items[block].writes = mark;
        } else if (!earlier || f->block_of[occurrences[earlier].instr] != block) {
            f->blocks.items[block].live_in = mark;
            array_push(f->arena, &f->stack, block);
        }
    }
    while (f->stack.count) {
        for (uint32_t e = f->blocks.items[array_pop(&f->stack)].predecessors; e; e = f->edges.items[e].next) {
            uint32_t from = f->edges.items[e].from;
            struct block *block = &f->blocks.items[from];

            block->live_out = mark;
            *first = MIN(*first, from);
            *last = MAX(*last, from);
            if (block->writes != mark && block->live_in != mark) {
                block->live_in = mark;
                array_push(f->arena, &f->stack, from);
            }
        }
    }
}

static void
prepend(struct finder *f, struct mir_range **list, uint32_t start, uint32_t end, uint32_t value)
{
    if (*list && (*list)->start == end && (*list)->value == value) {
        (*list)->start = start;
        return;
    }
    struct mir_range *range = arena_array_uninit(f->arena, struct mir_range, 1);
    *range = (struct mir_range){ start, end, value, *list };
    *list = range;
}

static struct mir_range *
ranges_of(struct finder *f, uint32_t cell)
{
    const struct occurrence *at = &f->occurrences.items[f->latest[cell]];
    struct mir_range *list = NULL;
    uint32_t first = 0, last = 0;

    spread_liveness(f, cell, &first, &last);
    for (uint32_t index = last + 1; index-- > first;) {
        const struct block *block = &f->blocks.items[index];
        uint32_t end = block->live_out == cell + 1 ? 2 * block->end : 0;

        for (; at != f->occurrences.items && at->instr >= block->start; at = &f->occurrences.items[at->earlier]) {
            if (at->value)
                prepend(f, &list, 2 * at->instr + 1, MAX(end, 2 * at->instr + 2), at->value);
            end = at->value ? 0 : MAX(end, 2 * at->instr + 1);
        }
        if (end)
            prepend(f, &list, 2 * block->start, end, f->values[cell]);
    }
    return list;
}

struct mir_range **
mir_find_ranges(const struct mir_program *program, const bool *wanted)
{
    uint32_t cells = program->units.count * mir_cells_per_unit(program);
    struct mir_range **ranges = arena_array(program->arena, struct mir_range *, cells);
    struct finder f = {
        .program = program,
        .arena = program->arena,
        .block_of = arena_array_uninit(program->arena, uint32_t, program->instrs.count),
        .latest = arena_array(program->arena, uint32_t, cells),
        .values = arena_array(program->arena, uint32_t, cells),
    };

    find_blocks(&f);
    find_occurrences(&f, wanted);
    for (uint32_t cell = 0; cell < cells; cell++) {
        if (f.values[cell])
            ranges[cell] = ranges_of(&f, cell);
    }
    return ranges;
}
