/* Code motion: chooses where pure values are computed.
 *
 *     loop { a = x * y; ... }           a = x * y; loop { ... }          loop-invariant code is hoisted
 *     if c { a = f(x) } b = f(x)        a = f(x); if c { } b = a         and so is what is partly redundant
 *     if c { f(x) } if d { f(x) }       a = f(x); if c { a } if d { a }  or what divergent branches repeat
 *     if f(x) { } if f(y) { }           a = f(x); b = f(y); if a { } ... tests rise, so that their latencies overlap
 *     a = f(x); if c { use a }          if c { a = f(x); use a }         the rest sinks to the branch of its uses
 *
 * A region is a branch or a loop's body, named by the marker that opens it; 0 is the whole shader.
 */
#include "compiler/opt/internal.h"

/* Limits on the walks up the tree of regions, and on how long a shared value must be kept in a register. */
enum { LONGEST_CLIMB = 32, FARTHEST_REDUNDANCY = 256 };

/* A value stays up if sinking it would keep more than this many others in registers in its place. */
enum { MOST_HELD = 4 };

/* What rises out of a loop takes registers for the whole of it. */
enum { MOST_HOISTED = 48 };

/* Each test that rises holds a register until its branch. Four chains of arithmetic fill each other's waits. */
enum { MOST_TESTS_TOGETHER = 4, LONGEST_TEST = 8 };

struct site {
    uint32_t region;
    uint32_t number; /* its value number: the first instruction with the same value, whatever its scope */
    uint32_t above;  /* the if or loop that it rises above, or 0 */
    uint32_t first_use, last_use;
    bool feeds_quad; /* neighbouring pixels read it, though they may not take the branch */
    uint32_t held;   /* how many values that cannot sink would have to wait for it; of a loop, how many rose */
};

struct motion {
    struct ir_edit *edit;
    const struct ir_instr *instrs;
    struct site *sites;
    uint32_t *table, table_mask;
};

static uint32_t
opener_of(const struct motion *m, uint32_t region)
{
    return m->instrs[region].op == IR_ELSE ? m->instrs[m->instrs[region].partner].partner : region;
}

/* The marker of an else belongs to the region around its if, as the if's own does. */
static void
find_regions(struct motion *m)
{
    uint32_t region = 0;

    for (uint32_t i = 1; i < m->edit->old->count; i++) {
        enum ir_op op = m->instrs[i].op;

        if (op == IR_ELSE || op == IR_ENDIF || op == IR_ENDLOOP)
            region = m->sites[region].region;
        m->sites[i].region = region;
        m->sites[i].number = i;
        if (op == IR_IF || op == IR_ELSE || op == IR_LOOP)
            region = i;
    }
}

static bool
is_movable(const struct motion *m, uint32_t index)
{
    const struct ir_plan *plan = &m->edit->plans[index];

    return !ir_op_has(m->instrs[index].op, IR_IS_CONSTANT) && ir_op_has(m->instrs[index].op, IR_IS_PURE) &&
           plan->action == IR_KEEP && !(plan->handler && m->instrs[index].op != IR_INPUT);
}

static void
rise_above(struct site *site, uint32_t marker)
{
    site->above = site->above ? MIN(site->above, marker) : marker;
}

static bool
available_above(const struct motion *m, const struct ir_instr *instr, uint32_t marker)
{
    for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
        uint32_t source = ir_index(instr->src[s]), above = m->sites[source].above;

        if (source > marker && !(above && above <= marker))
            return false;
    }
    return true;
}

/* A comparison outside the loop would only have to be tested again inside. */
static void
hoist_out_of_loops(struct motion *m, uint32_t index)
{
    uint32_t region = m->sites[index].region;

    if (ir_op_has(m->instrs[index].op, IR_IS_COMPARISON) && !(m->instrs[index].flags & IR_FROM_UNIFORMS))
        return;
    for (unsigned climb = 0; climb < LONGEST_CLIMB && m->instrs[region].op == IR_LOOP; climb++) {
        bool runs_once = m->instrs[m->instrs[region].partner - 1].op == IR_BREAK;

        if (runs_once || m->sites[region].held >= MOST_HOISTED || !available_above(m, &m->instrs[index], region))
            break;
        m->sites[region].held += opt_cost(m->edit, &m->instrs[index]) > 0;
        m->sites[index].above = region;
        region = m->sites[region].region;
    }
}

static bool
only_gathers_inputs(const struct motion *m, ir_value value, uint32_t marker)
{
    const struct ir_instr *instr = &m->instrs[ir_index(value)];

    if (ir_index(value) < marker)
        return true;
    if ((instr->op != IR_INPUT && instr->op != IR_VEC) || !is_movable(m, ir_index(value)))
        return false;
    for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
        if (!only_gathers_inputs(m, instr->src[s], marker))
            return false;
    }
    return true;
}

/* Inputs that are indexed by a variable were copied to an array just before. Where each element has one store, a load
 * sees that store's value or an undefined one, so the store may also leave the ifs that it stands in. */
static void
hoist_array_copies(struct motion *m)
{
    const struct ir_shader *shader = m->edit->old;
    uint32_t *filled = ir_temporary_array(m->edit->b, uint32_t, shader->array_count), loop = 0;

    for (const struct ir_instr *instr = m->instrs; instr < m->instrs + shader->count; instr++) {
        if (instr->op != IR_STORE)
            continue;

        uint32_t *next = &filled[instr->array.index];
        bool in_order = ir_is_const(shader, instr->src[0]) && ir_const_bits(shader, instr->src[0], 0) == *next &&
                        *next < shader->arrays[instr->array.index].length;

        *next = in_order ? *next + 1 : UINT32_MAX;
    }
    for (uint32_t i = 1; i < shader->count; i++) {
        const struct ir_instr *instr = &m->instrs[i];
        const struct ir_plan *plan = &m->edit->plans[i];

        if (!loop || i > m->instrs[loop].partner)
            loop = instr->op == IR_LOOP ? i : 0;
        if (loop && instr->op == IR_STORE && filled[instr->array.index] != UINT32_MAX && plan->action == IR_KEEP &&
            !plan->handler && only_gathers_inputs(m, instr->src[1], loop))
            m->sites[i].above = loop;
    }
}

static ir_value
numbered_value(const struct motion *m, ir_value value)
{
    return m->sites[ir_index(value)].number << 10 | (value & 0x3ff);
}

static bool
are_congruent(const struct motion *m, const struct ir_instr *x, const struct ir_instr *y)
{
    bool same = x->op == y->op && x->width == y->width && x->immediate == y->immediate;

    for (unsigned s = 0; same && s < ir_ops[x->op].sources; s++)
        same = numbered_value(m, x->src[s]) == numbered_value(m, y->src[s]);
    return same;
}

/* Gives the latest earlier instruction with the same value, and takes its place in the table. */
static uint32_t
find_congruent(struct motion *m, uint32_t index)
{
    const struct ir_instr *instr = &m->instrs[index];
    uint32_t hash = instr->op + 97 * instr->immediate;

    for (unsigned s = 0; s < ir_ops[instr->op].sources; s++)
        hash = (hash + numbered_value(m, instr->src[s])) * 0x9e3779b1;
    for (hash = (hash * 0x9e3779b1) >> 8;; hash++) {
        uint32_t *entry = &m->table[hash & m->table_mask], earlier = *entry;

        if (!earlier || are_congruent(m, instr, &m->instrs[earlier])) {
            *entry = index;
            return earlier;
        }
    }
}

/* What a neighbour absorbs, or what costs nothing, only rises along with a user. */
static bool
worth_sharing(const struct motion *m, const struct ir_instr *instr)
{
    return opt_cost(m->edit, instr) && instr->op != IR_FMUL && instr->op != IR_NOT && instr->op != IR_BLOCK &&
           !ir_op_has(instr->op, IR_IS_COMPARISON);
}

/* A thread seldom skips such a branch, since one lane is enough to take it. */
static bool
is_divergent_branch(const struct motion *m, uint32_t region)
{
    const struct ir_instr *opener = &m->instrs[opener_of(m, region)];

    return opener->op == IR_IF && !(ir_def(m->edit->old, opener->src[0])->flags & IR_SAME_IN_ALL_LANES);
}

/* The value may be computed where neither branch runs, so it must be one instruction that reads no memory. */
static bool
is_repeated_by_neighbour(const struct motion *m, uint32_t earlier, uint32_t here)
{
    uint32_t there = m->sites[earlier].region;

    return ir_op_has(m->instrs[earlier].op, IR_IS_ARITHMETIC) && is_divergent_branch(m, there) &&
           is_divergent_branch(m, here) && m->sites[there].region == m->sites[here].region &&
           available_above(m, &m->instrs[earlier], opener_of(m, there));
}

static void
hoist_if_redundant(struct motion *m, uint32_t index)
{
    uint32_t earlier = find_congruent(m, index), here = m->sites[index].region;

    if (!earlier)
        return;
    m->sites[index].number = m->sites[earlier].number;
    if (!worth_sharing(m, &m->instrs[index]))
        return;

    uint32_t region = m->sites[earlier].region;

    for (unsigned climb = 0; region && climb < LONGEST_CLIMB; climb++, region = m->sites[region].region) {
        uint32_t marker = opener_of(m, region);
        bool is_other_side = m->instrs[region].op == IR_IF && m->instrs[region].partner == here;

        if (m->sites[region].region == here ||
            (!climb && (is_other_side || is_repeated_by_neighbour(m, earlier, here)))) {
            if (index - marker <= FARTHEST_REDUNDANCY)
                rise_above(&m->sites[earlier], marker);
            return;
        }
    }
}

/* The arithmetic in a value that could be done above the marker, or more than LONGEST_TEST if not all of it could. */
static unsigned
length_of_test(const struct motion *m, uint32_t index, uint32_t marker, unsigned depth)
{
    const struct ir_instr *instr = &m->instrs[index];
    unsigned length = 1;

    if (index < marker)
        return 0;
    if (depth > LONGEST_TEST || !is_movable(m, index) || !ir_op_has(instr->op, IR_IS_ARITHMETIC))
        return LONGEST_TEST + 1;
    for (unsigned s = 0; s < ir_ops[instr->op].sources && length <= LONGEST_TEST; s++)
        length +=
            s && instr->src[s] == instr->src[s - 1] ? 0 : length_of_test(m, ir_index(instr->src[s]), marker, depth + 1);
    return length;
}

/* The comparison itself stays, since flags are few. */
static void
hoist_test(struct motion *m, uint32_t branch, uint32_t marker)
{
    const struct ir_instr *comparison = ir_def(m->edit->old, m->instrs[branch].src[0]);

    for (unsigned s = 0; s < 2 && ir_op_has(comparison->op, IR_IS_COMPARISON); s++) {
        uint32_t operand = ir_index(comparison->src[s]);
        unsigned length = length_of_test(m, operand, marker, 0);

        if (length > 1 && length <= LONGEST_TEST)
            rise_above(&m->sites[operand], marker);
    }
}

static void
hoist_tests(struct motion *m)
{
    for (uint32_t i = 1, first = 0, count = 0; i < m->edit->old->count; i++) {
        if (m->instrs[i].op != IR_IF)
            continue;
        if (!is_divergent_branch(m, i) || m->edit->plans[i].action != IR_KEEP) {
            first = 0;
        } else if (first && m->sites[first].region == m->sites[i].region && count++ < MOST_TESTS_TOGETHER &&
                   i - first <= FARTHEST_REDUNDANCY) {
            hoist_test(m, i, first);
        } else {
            first = i;
            count = 1;
        }
    }
}

/* Backwards, so that sources come before their users in each list. The sources of a redundant value are redundant, and
 * rise too. */
static void
hoist_values(struct motion *m)
{
    for (uint32_t i = m->edit->old->count - 1; i; i--) {
        uint32_t marker = m->sites[i].above;

        if (!marker)
            continue;
        ir_edit_move(m->edit, i, marker);
        for (unsigned s = 0; s < ir_ops[m->instrs[i].op].sources; s++) {
            struct site *source = &m->sites[ir_index(m->instrs[i].src[s])];

            if (ir_index(m->instrs[i].src[s]) > marker)
                rise_above(source, marker);
        }
    }
}

static void
note_use(struct motion *m, ir_value value, uint32_t position)
{
    struct site *site = &m->sites[ir_index(value)];

    site->first_use = site->first_use ? MIN(site->first_use, position) : position;
    site->last_use = MAX(site->last_use, position);
}

/* The deepest point before the first use whose region holds every use, and that is in no further loop. */
static uint32_t
lowest_position(const struct motion *m, uint32_t index)
{
    const struct site *site = &m->sites[index];
    uint32_t position = site->first_use, best = 0;

    for (unsigned climb = 0; climb < LONGEST_CLIMB; climb++) {
        uint32_t region = m->sites[position].region;

        if (region == site->region)
            return best ? best : index;
        if (!region)
            break;
        if (m->instrs[region].op == IR_LOOP)
            best = 0;
        else if (!best && site->last_use < m->instrs[region].partner)
            best = position;
        position = opener_of(m, region);
    }
    return index;
}

static bool
can_sink(const struct motion *m, uint32_t index)
{
    return is_movable(m, index) && !ir_op_has(m->instrs[index].op, IR_READS_QUAD) &&
           !(m->instrs[index].flags & IR_FROM_UNIFORMS) && m->sites[index].number == index;
}

static void
count_held(struct motion *m, uint32_t index)
{
    const struct ir_instr *instr = &m->instrs[index];

    for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
        uint32_t source = ir_index(instr->src[s]);
        uint32_t held = can_sink(m, source) ? m->sites[source].held : !opt_from_uniforms(m->edit->old, instr->src[s]);

        m->sites[index].held += MIN(held, m->edit->plans[source].uses > 1 ? 1 : MOST_HELD + 1);
    }
}

/* A phi's source stays where it is, so that an empty branch stays empty. */
static void
sink_values(struct motion *m)
{
    const struct ir_shader *shader = m->edit->old;

    for (uint32_t i = 0; i < shader->phi_source_count; i++)
        note_use(m, shader->phi_sources[i], ir_index(shader->phi_sources[i]));
    for (uint32_t i = shader->count - 1; i; i--) {
        const struct ir_instr *instr = &m->instrs[i];
        uint32_t position = m->sites[i].above ? m->sites[i].above : i;

        if (can_sink(m, i) && m->sites[i].first_use && !m->sites[i].feeds_quad && m->sites[i].held <= MOST_HELD) {
            position = lowest_position(m, i);
            if (position != i)
                ir_edit_move(m->edit, i, position);
        }
        for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
            note_use(m, instr->src[s], position);
            m->sites[ir_index(instr->src[s])].feeds_quad |=
                m->sites[i].feeds_quad || ir_op_has(instr->op, IR_READS_QUAD);
        }
    }
}

void
opt_plan_code_motion(struct ir_edit *edit)
{
    uint32_t count = edit->old->count;
    struct motion m = { edit, edit->old->instrs, ir_temporary_array(edit->b, struct site, count) };

    m.table_mask = BIT_MASK(log2_ceil(count) + 1);
    m.table = ir_temporary_array(edit->b, uint32_t, m.table_mask + 1);
    find_regions(&m);
    for (uint32_t i = 1; i < count; i++) {
        if (is_movable(&m, i)) {
            hoist_out_of_loops(&m, i);
            hoist_if_redundant(&m, i);
            count_held(&m, i);
        }
    }
    if (edit->old->array_count)
        hoist_array_copies(&m);
    hoist_tests(&m);
    hoist_values(&m);
    sink_values(&m);
}
