/* Chooses where pure values are computed.
 *
 * A value rises out of a loop that does not change it, and above an if when the other branch or the code
 * after the if computes it again. One that stays where it is sinks into the branch that holds all its uses.
 * A region is a branch or a loop's body, named by the marker that opens it; 0 is the whole shader.
 */
#include "compiler/opt/internal.h"

/* Limits on the walks up the tree of regions, and on how long a shared value must be kept in a register. */
enum { LONGEST_CLIMB = 32, FARTHEST_TWIN = 256 };

/* A value stays up if sinking it would keep more than this many others in registers in its place. */
enum { MOST_HELD = 4 };

/* What rises out of a loop takes registers for the whole of it. */
enum { MOST_RAISED = 48 };

struct place {
    uint32_t region;
    uint32_t twin;  /* the first instruction with the same value, whatever its scope */
    uint32_t above; /* the if or loop that it rises above, or 0 */
    uint32_t first_use, last_use;
    bool feeds_quad; /* neighbouring pixels read it, though they may not take the branch */
    uint32_t held;   /* how many values that cannot sink would have to wait for it; of a loop, how many rose */
};

struct placer {
    struct ir_edit *edit;
    const struct ir_instr *instrs;
    struct place *places;
    uint32_t *table, table_mask;
};

static uint32_t
opener_of(const struct placer *p, uint32_t region)
{
    return p->instrs[region].op == IR_ELSE ? p->instrs[p->instrs[region].partner].partner : region;
}

/* The marker of an else belongs to the region around its if, as the if's own does. */
static void
find_regions(struct placer *p)
{
    uint32_t region = 0;

    for (uint32_t i = 1; i < p->edit->old->count; i++) {
        enum ir_op op = p->instrs[i].op;

        if (op == IR_ELSE || op == IR_ENDIF || op == IR_ENDLOOP)
            region = p->places[region].region;
        p->places[i].region = region;
        p->places[i].twin = i;
        if (op == IR_IF || op == IR_ELSE || op == IR_LOOP)
            region = i;
    }
}

static bool
is_movable(const struct placer *p, uint32_t index)
{
    const struct ir_plan *plan = &p->edit->plans[index];

    return !ir_op_has(p->instrs[index].op, IR_IS_CONSTANT) && ir_op_has(p->instrs[index].op, IR_IS_PURE) &&
           plan->action == IR_KEEP && !(plan->handler && p->instrs[index].op != IR_INPUT);
}

static bool
available_above(const struct placer *p, const struct ir_instr *instr, uint32_t marker)
{
    for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
        uint32_t source = ir_index(instr->src[s]), above = p->places[source].above;

        if (source > marker && !(above && above <= marker))
            return false;
    }
    return true;
}

/* A comparison outside the loop would only have to be tested again inside. */
static void
leave_loops(struct placer *p, uint32_t index)
{
    uint32_t region = p->places[index].region;

    if (ir_op_has(p->instrs[index].op, IR_IS_COMPARISON) && !(p->instrs[index].flags & IR_FROM_UNIFORMS))
        return;
    for (unsigned climb = 0; climb < LONGEST_CLIMB && p->instrs[region].op == IR_LOOP; climb++) {
        bool runs_once = p->instrs[p->instrs[region].partner - 1].op == IR_BREAK;

        if (runs_once || p->places[region].held >= MOST_RAISED || !available_above(p, &p->instrs[index], region))
            break;
        p->places[region].held += opt_cost(p->edit, &p->instrs[index]) > 0;
        p->places[index].above = region;
        region = p->places[region].region;
    }
}

static ir_value
twin_value(const struct placer *p, ir_value value)
{
    return p->places[ir_index(value)].twin << 10 | (value & 0x3ff);
}

static bool
are_twins(const struct placer *p, const struct ir_instr *x, const struct ir_instr *y)
{
    bool same = x->op == y->op && x->width == y->width && x->immediate == y->immediate;

    for (unsigned s = 0; same && s < ir_ops[x->op].sources; s++)
        same = twin_value(p, x->src[s]) == twin_value(p, y->src[s]);
    return same;
}

/* Gives the latest earlier twin, and takes its place in the table. */
static uint32_t
find_twin(struct placer *p, uint32_t index)
{
    const struct ir_instr *instr = &p->instrs[index];
    uint32_t hash = instr->op + 97 * instr->immediate;

    for (unsigned s = 0; s < ir_ops[instr->op].sources; s++)
        hash = (hash + twin_value(p, instr->src[s])) * 0x9e3779b1;
    for (hash = (hash * 0x9e3779b1) >> 8;; hash++) {
        uint32_t *entry = &p->table[hash & p->table_mask], earlier = *entry;

        if (!earlier || are_twins(p, instr, &p->instrs[earlier])) {
            *entry = index;
            return earlier;
        }
    }
}

/* What a neighbour absorbs, or what costs nothing, only rises along with a user. */
static bool
worth_sharing(const struct placer *p, const struct ir_instr *instr)
{
    return opt_cost(p->edit, instr) && instr->op != IR_FMUL && instr->op != IR_NOT && instr->op != IR_BLOCK &&
           !ir_op_has(instr->op, IR_IS_COMPARISON);
}

static void
join_twin(struct placer *p, uint32_t index)
{
    uint32_t earlier = find_twin(p, index), here = p->places[index].region;

    if (!earlier)
        return;
    p->places[index].twin = p->places[earlier].twin;
    if (!worth_sharing(p, &p->instrs[index]))
        return;

    uint32_t region = p->places[earlier].region;

    for (unsigned climb = 0; region && climb < LONGEST_CLIMB; climb++, region = p->places[region].region) {
        uint32_t marker = opener_of(p, region), *above = &p->places[earlier].above;

        if (p->places[region].region == here ||
            (!climb && p->instrs[region].op == IR_IF && p->instrs[region].partner == here)) {
            if (index - marker <= FARTHEST_TWIN)
                *above = *above ? MIN(*above, marker) : marker;
            return;
        }
    }
}

/* Backwards, so that sources come before their users in each list. A twin's sources are twins, and can rise too. */
static void
raise_values(struct placer *p)
{
    for (uint32_t i = p->edit->old->count - 1; i; i--) {
        uint32_t marker = p->places[i].above;

        if (!marker)
            continue;
        ir_edit_move(p->edit, i, marker);
        for (unsigned s = 0; s < ir_ops[p->instrs[i].op].sources; s++) {
            struct place *source = &p->places[ir_index(p->instrs[i].src[s])];

            if (ir_index(p->instrs[i].src[s]) > marker)
                source->above = source->above ? MIN(source->above, marker) : marker;
        }
    }
}

static void
note_use(struct placer *p, ir_value value, uint32_t position)
{
    struct place *place = &p->places[ir_index(value)];

    place->first_use = place->first_use ? MIN(place->first_use, position) : position;
    place->last_use = MAX(place->last_use, position);
}

/* The deepest point before the first use whose region holds every use, and that is in no further loop. */
static uint32_t
lowest_position(const struct placer *p, uint32_t index)
{
    const struct place *place = &p->places[index];
    uint32_t position = place->first_use, best = 0;

    for (unsigned climb = 0; climb < LONGEST_CLIMB; climb++) {
        uint32_t region = p->places[position].region;

        if (region == place->region)
            return best ? best : index;
        if (!region)
            break;
        if (p->instrs[region].op == IR_LOOP)
            best = 0;
        else if (!best && place->last_use < p->instrs[region].partner)
            best = position;
        position = opener_of(p, region);
    }
    return index;
}

static bool
can_sink(const struct placer *p, uint32_t index)
{
    return is_movable(p, index) && !ir_op_has(p->instrs[index].op, IR_READS_QUAD) &&
           !(p->instrs[index].flags & IR_FROM_UNIFORMS) && p->places[index].twin == index;
}

static void
count_held(struct placer *p, uint32_t index)
{
    const struct ir_instr *instr = &p->instrs[index];

    for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
        uint32_t source = ir_index(instr->src[s]);
        uint32_t held = can_sink(p, source) ? p->places[source].held : !opt_from_uniforms(p->edit->old, instr->src[s]);

        p->places[index].held += MIN(held, p->edit->plans[source].uses > 1 ? 1 : MOST_HELD + 1);
    }
}

/* A phi's source stays where it is, so that an empty branch stays empty. */
static void
sink_values(struct placer *p)
{
    const struct ir_shader *shader = p->edit->old;

    for (uint32_t i = 0; i < shader->phi_source_count; i++)
        note_use(p, shader->phi_sources[i], ir_index(shader->phi_sources[i]));
    for (uint32_t i = shader->count - 1; i; i--) {
        const struct ir_instr *instr = &p->instrs[i];
        uint32_t position = p->places[i].above ? p->places[i].above : i;

        if (can_sink(p, i) && p->places[i].first_use && !p->places[i].feeds_quad && p->places[i].held <= MOST_HELD) {
            position = lowest_position(p, i);
            if (position != i)
                ir_edit_move(p->edit, i, position);
        }
        for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
            note_use(p, instr->src[s], position);
            p->places[ir_index(instr->src[s])].feeds_quad |=
                p->places[i].feeds_quad || ir_op_has(instr->op, IR_READS_QUAD);
        }
    }
}

void
opt_plan_placement(struct ir_edit *edit)
{
    uint32_t count = edit->old->count;
    struct placer p = { edit, edit->old->instrs, ir_temporary_array(edit->b, struct place, count) };

    p.table_mask = BIT_MASK(log2_ceil(count) + 1);
    p.table = ir_temporary_array(edit->b, uint32_t, p.table_mask + 1);
    find_regions(&p);
    for (uint32_t i = 1; i < count; i++) {
        if (is_movable(&p, i)) {
            leave_loops(&p, i);
            join_twin(&p, i);
            count_held(&p, i);
        }
    }
    raise_values(&p);
    sink_values(&p);
}
