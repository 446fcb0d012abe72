/* Orders the instructions of each block to hide latency, within a budget of registers.
 *
 * A list scheduler: of the instructions that could issue now, it takes the one with the longest path behind it.
 * The pressure of the original order is known at every point, and an instruction may jump the queue only if the
 * points that it passes have room for its result. So the original order can always finish the block, and one
 * attempt is enough. Long blocks are cut into pieces, which keeps the time linear.
 *
 * Where registers are short, the same graph gives orders that keep few values alive; see enum mir_order.
 */
#include "compiler/gen7/mir.h"

enum { LATENCY_PIECE = 160, LONGEST_PIECE = 1024 };

struct node {
    uint32_t successors; /* the first edge, plus one */
    uint32_t waits_for, ready_time, height;
    uint16_t latency, begun; /* the latter in registers */
    uint16_t result;         /* the first node that waits for it, and writes memory or has no successors */
    bool done;
};

struct edge {
    uint16_t to, latency;
    uint32_t next;
};

/* The resources are the units, then the flags, then the spaces that messages read and write. */
struct scheduler {
    struct mir_program *program;
    const struct mir_intervals *intervals;
    enum mir_order order;
    unsigned budget;
    uint32_t *last_write, *next_write; /* for each resource: an instruction, plus one */
    uint32_t *reads_left;              /* for each unit, in the piece */
    ARRAY(struct edge) edges;

    uint32_t start, count; /* the piece */
    struct node *nodes;
    int *pressure;
    uint16_t *ready;
    uint32_t ready_count, first_left, time;
    bool is_tight;
};

static ALWAYS_INLINE void
add_edge(struct scheduler *s, uint32_t from, uint32_t to, unsigned delay)
{
    struct node *node = &s->nodes[from - s->start];

    array_push(s->program->arena, &s->edges, (struct edge){ to - s->start, delay, node->successors });
    node->successors = s->edges.count;
    s->nodes[to - s->start].waits_for++;
}

static void
follow_last_write(struct scheduler *s, uint32_t resource, uint32_t index)
{
    uint32_t writer = s->last_write[resource];

    if (writer > s->start)
        add_edge(s, writer - 1, index, s->nodes[writer - 1 - s->start].latency);
}

static void
precede_next_write(struct scheduler *s, uint32_t resource, uint32_t index)
{
    if (s->next_write[resource] > s->start)
        add_edge(s, index, s->next_write[resource] - 1, 0);
}

static uint32_t
space_resource(const struct scheduler *s, unsigned space)
{
    return s->program->units.count + MIR_FLAGS + space;
}

static void
add_forward_edges(struct scheduler *s, uint32_t index)
{
    const struct mir_instr *instr = &s->program->instrs.items[index];
    struct node *node = &s->nodes[index - s->start];
    uint32_t flag = s->program->units.count + instr->flag;

    *node = (struct node){ .latency = mir_latency(instr) };
    mir_foreach_source (source, instr) {
        mir_foreach_unit (unit, source) {
            follow_last_write(s, unit, index);
            s->reads_left[unit] = 0;
        }
    }
    mir_foreach_unit (unit, &instr->dst) {
        uint32_t writer = s->last_write[unit];

        node->begun +=
            s->intervals->units[unit].start == index ? mir_unit_size(s->program, unit, s->intervals->width) : 0;
        if (writer > s->start && mir_can_overlap(&s->program->instrs.items[writer - 1], instr))
            add_edge(s, writer - 1, index, 0);
        else
            follow_last_write(s, unit, index);
        s->last_write[unit] = index + 1;
    }
    if (mir_reads_flag(instr) || mir_writes_flag(instr))
        follow_last_write(s, flag, index);
    if (mir_writes_flag(instr))
        s->last_write[flag] = index + 1;

    /* A unit serves one thread's messages in order, so none waits for the one before to finish. */
    foreach_bit (space, instr->reads | instr->writes) {
        uint32_t *writer = &s->last_write[space_resource(s, space)];

        if (*writer > s->start)
            add_edge(s, *writer - 1, index, 0);
        if (instr->writes & BIT(space))
            *writer = index + 1;
    }
}

/* All the edges that leave this instruction are now known, and so is its height. */
static void
add_backward_edges(struct scheduler *s, uint32_t index)
{
    const struct mir_instr *instr = &s->program->instrs.items[index];
    struct node *node = &s->nodes[index - s->start];
    uint32_t flag = s->program->units.count + instr->flag;

    mir_foreach_source (source, instr) {
        mir_foreach_unit (unit, source) {
            precede_next_write(s, unit, index);
            s->reads_left[unit]++;
        }
    }
    if (mir_reads_flag(instr))
        precede_next_write(s, flag, index);
    foreach_bit (space, instr->reads)
        precede_next_write(s, space_resource(s, space), index);
    foreach_bit (space, instr->writes)
        s->next_write[space_resource(s, space)] = index + 1;
    mir_foreach_unit (unit, &instr->dst)
        s->next_write[unit] = index + 1;
    if (mir_writes_flag(instr))
        s->next_write[flag] = index + 1;

    node->height = node->latency;
    node->result = node->successors && !instr->writes ? UINT16_MAX : index - s->start;
    for (uint32_t e = node->successors; e; e = s->edges.items[e - 1].next) {
        const struct node *successor = &s->nodes[s->edges.items[e - 1].to];

        node->height = MAX(node->height, s->edges.items[e - 1].latency + successor->height);
        node->result = MIN(node->result, successor->result);
    }
}

static bool
has_room(const struct scheduler *s, uint32_t node)
{
    int most = (int)s->budget - s->nodes[node].begun;

    for (uint32_t passed = s->first_left; passed < node; passed++) {
        if (s->pressure[passed] > most)
            return false;
    }
    return true;
}

/* The points that an instruction passes gain its result, and lose the sources that it was the last to read. */
static void
account(struct scheduler *s, uint32_t node)
{
    const struct mir_instr *instr = &s->program->instrs.items[s->start + node];
    int change = s->nodes[node].begun;

    mir_foreach_source (source, instr) {
        mir_foreach_unit (unit, source) {
            struct mir_interval interval = s->intervals->units[unit];
            if (!--s->reads_left[unit] && interval.end == s->start + node && s->is_tight)
                change -= mir_unit_size(s->program, unit, s->intervals->width);
        }
    }
    for (int *passed = s->pressure + s->first_left, *end = s->pressure + node; s->is_tight && change && passed < end;
         passed++)
        *passed += change;
}

static int
registers_ended(const struct scheduler *s, uint32_t node)
{
    const struct mir_instr *instr = &s->program->instrs.items[s->start + node];
    int size = 0;

    mir_foreach_source (source, instr) {
        mir_foreach_unit (unit, source) {
            if (s->reads_left[unit] == 1 && s->intervals->units[unit].end < s->start + s->count)
                size += mir_unit_size(s->program, unit, s->intervals->width);
        }
    }
    return size;
}

/* This and the next give a position in the ready list. */
static uint32_t
pick_for_pressure(const struct scheduler *s)
{
    uint32_t best = 0, best_rank = UINT32_MAX;

    for (uint32_t i = 0; i < s->ready_count; i++) {
        uint32_t node = s->ready[i], rank = (s->order == MIR_ORDER_BY_RESULT ? s->nodes[node].result << 16 : 0) | node;
        int ended = registers_ended(s, node);

        if (ended && ended >= s->nodes[node].begun)
            return i;
        if (rank < best_rank) {
            best_rank = rank;
            best = i;
        }
    }
    return best;
}

static uint32_t
pick_for_latency(const struct scheduler *s)
{
    uint64_t best_rank = UINT64_MAX;
    uint32_t best = 0, in_order = 0;

    for (uint32_t i = 0; i < s->ready_count; i++) {
        const struct node *node = &s->nodes[s->ready[i]];
        uint64_t rank = (uint64_t)MAX(node->ready_time, s->time) << 32 | (0xffffff - node->height) << 8 | s->ready[i];

        in_order = s->ready[i] == s->first_left ? i : in_order;
        if (rank < best_rank) {
            best_rank = rank;
            best = i;
        }
    }
    return !s->is_tight || has_room(s, s->ready[best]) ? best : in_order;
}

static void
issue(struct scheduler *s, uint32_t index)
{
    struct node *node = &s->nodes[index];

    if (s->is_tight || s->order != MIR_ORDER_LATENCY)
        account(s, index);
    node->done = true;
    s->time = MAX(s->time, node->ready_time);
    for (uint32_t e = node->successors; e; e = s->edges.items[e - 1].next) {
        const struct edge *edge = &s->edges.items[e - 1];
        struct node *successor = &s->nodes[edge->to];

        successor->ready_time = MAX(successor->ready_time, s->time + edge->latency);
        s->ready[s->ready_count] = edge->to;
        s->ready_count += !--successor->waits_for;
    }
    s->time += mir_issue_cycles(&s->program->instrs.items[s->start + index], s->intervals->width);
    while (s->first_left < s->count && s->nodes[s->first_left].done)
        s->first_left++;
}

static void
schedule_piece(struct scheduler *s, struct mir_instr *out)
{
    int highest = 0, begun = 0;

    s->edges.count = s->ready_count = s->first_left = s->time = 0;
    for (uint32_t i = 0; i < s->count; i++)
        add_forward_edges(s, s->start + i);
    for (uint32_t i = s->count; i--;)
        add_backward_edges(s, s->start + i);
    for (uint32_t i = 0; i < s->count; i++) {
        s->ready[s->ready_count] = i;
        s->ready_count += !s->nodes[i].waits_for;
        s->pressure[i] = s->intervals->pressure[s->start + i];
        highest = MAX(highest, s->pressure[i]);
        begun += s->nodes[i].begun;
    }
    s->is_tight = s->order == MIR_ORDER_LATENCY && highest + begun > (int)s->budget;

    while (s->ready_count) {
        uint32_t position = s->order == MIR_ORDER_LATENCY ? pick_for_latency(s) : pick_for_pressure(s),
                 node = s->ready[position];
        s->ready[position] = s->ready[--s->ready_count];
        issue(s, node);
        *out++ = s->program->instrs.items[s->start + node];
    }
}

static bool
stays_in_place(const struct mir_instr *instr)
{
    return mir_is_control(instr) || instr->eot;
}

void
mir_schedule(struct mir_program *program, const struct mir_intervals *intervals, enum mir_order order, unsigned budget)
{
    uint32_t resources = program->units.count + MIR_FLAGS + IR_SPACES, total = program->instrs.count;
    uint32_t longest = MIN(total, order == MIR_ORDER_LATENCY ? LATENCY_PIECE : LONGEST_PIECE);
    const struct mir_instr *instrs = program->instrs.items;
    struct mir_instr *out = arena_array_uninit(program->arena, struct mir_instr, total);
    char *mark = program->arena->next;
    struct scheduler *s = arena_array_uninit(program->arena, struct scheduler, 1);

    s->program = program;
    s->intervals = intervals;
    s->order = order;
    s->budget = budget;
    s->nodes = arena_array_uninit(program->arena, struct node, longest);
    s->pressure = arena_array_uninit(program->arena, int, longest);
    s->ready = arena_array_uninit(program->arena, uint16_t, longest);
    s->last_write = arena_array(program->arena, uint32_t, resources);
    s->next_write = arena_array(program->arena, uint32_t, resources);
    s->reads_left = arena_array_uninit(program->arena, uint32_t, resources);
    s->edges = (__typeof__(s->edges)){ 0 };
    array_reserve(program->arena, &s->edges, 4 * longest);

    for (s->start = 0; s->start < total; s->start += MAX(s->count, 1)) {
        for (s->count = 0; s->count < longest && !stays_in_place(&instrs[s->start + s->count]);)
            s->count++;
        if (s->count)
            schedule_piece(s, out + s->start);
        else
            out[s->start] = instrs[s->start];
    }
    program->instrs.items = out;
    program->instrs.capacity = total;
    arena_rewind(program->arena, mark);
}
