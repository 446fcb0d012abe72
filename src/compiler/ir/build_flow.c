/* The builder's control flow, and the variables that it turns into SSA.
 *
 * A write saves the variable's old value in an undo log. An edge that leaves a construct records the
 * variables in that construct's part of the log; its end rolls the log back and merges the edges into phis.
 * A loop's header phi is made when the variable is first touched inside the loop.
 */
#include "compiler/ir/build_state.h"

struct variable {
    ir_value value;
    uint32_t depth;   /* of the construct that it belongs to */
    uint32_t loops;   /* how many of the open loops `value` already takes into account */
    uint32_t segment; /* where its old value was last saved */
    uint32_t sources; /* during a merge, one more than the index of its phi's first source */
    uint32_t width;
};

struct binding {
    ir_variable variable;
    ir_value value;
    uint32_t extra; /* in the undo log the old segment, on an edge the edge's number */
};

typedef ARRAY(struct binding) bindings;

/* An open if, loop or block. */
struct construct {
    enum { OPEN_IF, OPEN_LOOP, OPEN_BLOCK } kind;
    uint32_t marker; /* 0 if it emits nothing, being constant or unreachable */
    uint32_t depth, loops, outer_segment, outer_target;
    uint32_t log_mark, numbered_mark, fact_mark, edge_mark, escape_mark;
    bool in_else, then_falls, else_runs;
    uint32_t breaks, last_break; /* the latter only if it stands directly in a block */
    ir_variable leaving;         /* true while a jump from a nested loop is on its way here; or 0 */
    bindings header_phis;
};

struct ir_flow {
    ARRAY(struct variable) variables;
    ARRAY(struct construct) constructs;
    ARRAY(uint32_t) open_loops; /* indices of constructs */
    ARRAY(ir_label) escapes;    /* the far targets of jumps that have only left the innermost loop so far */
    bindings log, if_edges, break_edges;
    uint32_t depth, phis;
    uint32_t segment, segments; /* each construct starts a new segment of the log, which saves a variable once */
    uint32_t target;            /* one more than the index of the innermost loop or block */
};

static ir_variable
new_variable(struct ir_builder *b, ir_value value, uint32_t depth, uint32_t loops)
{
    *array_add(b->arena, &b->flow->variables) =
        (struct variable){ .value = value, .depth = depth, .loops = loops, .width = ir_width(value) };
    return b->flow->variables.count - 1;
}

ir_variable
ir_new_variable(struct ir_builder *b, unsigned width)
{
    return new_variable(b, ir_undef(b, width), b->flow->depth, b->flow->open_loops.count);
}

ir_variable
ir_new_global(struct ir_builder *b, unsigned width)
{
    return new_variable(b, ir_undef(b, width), 0, 0);
}

void
ir_restart_flow(struct ir_builder *b)
{
    b->flow = b->flow ? b->flow : arena_new(b->arena, struct ir_flow);
    assert(!b->flow->constructs.count);
    b->flow->variables.count = b->flow->log.count = b->flow->phis = 0;
    b->reachable = true;
    ir_new_variable(b, 1); /* so that 0 names none */
}

uint32_t
ir_pending_edges(const struct ir_builder *b)
{
    return b->flow->break_edges.count;
}

uint32_t
ir_phi_count(const struct ir_builder *b)
{
    return b->flow->phis;
}

static ir_value
append_phi(struct ir_builder *b, uint32_t marker, uint32_t first, uint32_t count, unsigned width)
{
    struct ir_instr phi = { .op = IR_PHI, .width = width, .phi = { first, count, marker } };

    b->flow->phis++;
    return ir_whole(ir_append(b, &phi), width);
}

ir_value
ir_read_variable(struct ir_builder *b, ir_variable id)
{
    struct variable *variable = &b->flow->variables.items[id];

    while (variable->loops < b->flow->open_loops.count) {
        struct construct *loop = &b->flow->constructs.items[b->flow->open_loops.items[variable->loops++]];
        uint32_t first = ir_add_phi_sources(b, 2);

        b->shader.phi_sources[first] = variable->value;
        variable->value = append_phi(b, loop->marker, first, 2, variable->width);
        array_push(b->arena, &loop->header_phis, (struct binding){ id, variable->value });
    }
    return variable->value;
}

void
ir_write(struct ir_builder *b, ir_variable id, ir_value value)
{
    struct variable *variable = &b->flow->variables.items[id];

    assert(ir_width(value) == variable->width);
    if (!b->reachable)
        return;
    if (variable->depth < b->flow->depth && variable->segment != b->flow->segment) {
        array_push(b->arena, &b->flow->log, (struct binding){ id, ir_read_variable(b, id), variable->segment });
        variable->segment = b->flow->segment;
    }
    variable->value = ir_resolve(b, value);
}

bool
ir_reachable(const struct ir_builder *b)
{
    return b->reachable;
}

static uint32_t
append_marker(struct ir_builder *b, enum ir_op op, ir_value condition, uint32_t immediate)
{
    return ir_append(b, &(struct ir_instr){ .op = op, .src = { condition }, .immediate = immediate });
}

static struct construct *
open_construct(struct ir_builder *b, int kind, uint32_t marker)
{
    struct construct *construct = array_add(b->arena, &b->flow->constructs);

    *construct = (struct construct){
        .kind = kind,
        .marker = marker,
        .depth = b->flow->depth + 1,
        .loops = b->flow->open_loops.count + (kind == OPEN_LOOP),
        .outer_segment = b->flow->segment,
        .outer_target = b->flow->target,
        .log_mark = b->flow->log.count,
        .numbered_mark = b->numbering.in_scope.count,
        .fact_mark = b->facts.known.count,
        .edge_mark = kind == OPEN_IF ? b->flow->if_edges.count : b->flow->break_edges.count,
        .escape_mark = b->flow->escapes.count,
    };
    if (marker) {
        b->flow->depth++;
        b->flow->segment = ++b->flow->segments;
    }
    return construct;
}

static void
close_construct(struct ir_builder *b, const struct construct *construct)
{
    b->flow->depth--;
    b->flow->segment = construct->outer_segment;
    b->flow->target = construct->outer_target;
}

static void
record_edge(struct ir_builder *b, const struct construct *construct, bindings *edges, uint32_t edge)
{
    array_reserve(b->arena, edges, b->flow->log.count - construct->log_mark);
    for (uint32_t i = construct->log_mark; i < b->flow->log.count; i++) {
        ir_variable id = b->flow->log.items[i].variable;

        if (b->flow->variables.items[id].depth < construct->depth)
            edges->items[edges->count++] = (struct binding){ id, ir_read_variable(b, id), edge };
    }
}

static void
roll_back(struct ir_builder *b, const struct construct *construct)
{
    while (b->flow->log.count > construct->log_mark) {
        struct binding saved = array_pop(&b->flow->log);

        b->flow->variables.items[saved.variable].value = saved.value;
        b->flow->variables.items[saved.variable].segment = saved.extra;
    }
    ir_numbering_leave_scope(&b->numbering, &b->shader, construct->numbered_mark);
    ir_facts_leave_scope(&b->facts, construct->fact_mark);
}

static bool
made_before(const struct ir_builder *b, ir_value value, uint32_t marker)
{
    const struct ir_instr *instr = ir_built(b, value);

    return instr->op == IR_CONST || (instr->op == IR_PHI ? instr->phi.marker : ir_index(value)) < marker;
}

/* Gives a variable room for its phi's sources, and fills in the edges on which it was not written. */
static void
prepare_sources(struct ir_builder *b, ir_variable id, uint32_t count)
{
    struct variable *variable = &b->flow->variables.items[id];

    if (variable->sources)
        return;
    variable->sources = ir_add_phi_sources(b, count) + 1;
    for (uint32_t i = 0; i < count; i++)
        b->shader.phi_sources[variable->sources - 1 + i] = variable->value;
}

static void
collect_sources(struct ir_builder *b, const struct construct *construct, const bindings *edges, uint32_t count)
{
    for (uint32_t i = construct->edge_mark; i < edges->count; i++) {
        struct binding edge = edges->items[i];

        prepare_sources(b, edge.variable, count);
        b->shader.phi_sources[b->flow->variables.items[edge.variable].sources - 1 + edge.extra] = edge.value;
    }
}

/* Sets a variable to the merge of its prepared sources. `untaken` is an edge to ignore, or `count`. */
static void
merge(struct ir_builder *b, ir_variable id, uint32_t begin, uint32_t end, uint32_t count, uint32_t untaken)
{
    struct variable *variable = &b->flow->variables.items[id];

    if (!variable->sources)
        return;

    uint32_t first = variable->sources - 1;
    ir_value *sources = &b->shader.phi_sources[first];
    ir_value only = ir_undef(b, variable->width);
    bool differ = false;

    variable->sources = 0;
    if (untaken < count)
        sources[untaken] = only;
    for (uint32_t i = 0; i < count; i++) {
        if (ir_index(only) == IR_UNDEF_INDEX && (i == untaken + 1 || !i || ir_pass_on(b, IR_PASS_PHI)))
            only = sources[i];
        else if (i != untaken && (ir_index(sources[i]) != IR_UNDEF_INDEX || !ir_pass_on(b, IR_PASS_PHI)))
            differ |= sources[i] != only;
    }
    if (differ || !made_before(b, only, begin))
        only = append_phi(b, end, first, count, variable->width);
    if (only != variable->value)
        ir_write(b, id, only);
}

void
ir_begin_if(struct ir_builder *b, ir_value condition)
{
    assert(ir_width(condition) == 1);
    condition = ir_resolve(b, condition);
    if (b->reachable && !(ir_is_const(&b->shader, condition) && ir_pass_on(b, IR_PASS_DEAD_CF))) {
        open_construct(b, OPEN_IF, append_marker(b, IR_IF, condition, 0));
        return;
    }

    bool taken = b->reachable && ir_const_bits(&b->shader, condition, 0);

    open_construct(b, OPEN_IF, 0)->else_runs = b->reachable && !taken;
    b->reachable = taken;
}

void
ir_begin_else(struct ir_builder *b)
{
    struct construct *branch = &array_last(&b->flow->constructs);

    assert(branch->kind == OPEN_IF && !branch->in_else);
    branch->in_else = true;
    branch->then_falls = b->reachable;
    if (branch->marker) {
        if (b->reachable)
            record_edge(b, branch, &b->flow->if_edges, 0);
        roll_back(b, branch);

        uint32_t marker = append_marker(b, IR_ELSE, IR_NONE, 0);

        b->shader.instrs[branch->marker].partner = marker;
    }
    b->reachable = branch->marker || branch->else_runs;
}

void
ir_end_if(struct ir_builder *b)
{
    if (!array_last(&b->flow->constructs).in_else)
        ir_begin_else(b);

    const struct construct *branch = &array_pop(&b->flow->constructs);
    bool else_falls = b->reachable;

    b->reachable |= branch->then_falls;
    if (!branch->marker)
        return;
    if (else_falls)
        record_edge(b, branch, &b->flow->if_edges, 1);
    roll_back(b, branch);
    close_construct(b, branch);

    uint32_t end = append_marker(b, IR_ENDIF, IR_NONE, branch->marker);
    uint32_t untaken = !branch->then_falls ? 0 : !else_falls ? 1 : 2;

    b->shader.instrs[b->shader.instrs[branch->marker].partner].partner = end;
    collect_sources(b, branch, &b->flow->if_edges, 2);
    for (uint32_t i = branch->edge_mark; i < b->flow->if_edges.count; i++)
        merge(b, b->flow->if_edges.items[i].variable, branch->marker, end, 2, untaken);
    b->flow->if_edges.count = branch->edge_mark;
}

static ir_label
begin_target(struct ir_builder *b, int kind)
{
    open_construct(b, kind, b->reachable ? append_marker(b, IR_LOOP, IR_NONE, 0) : 0);
    if (b->reachable)
        b->flow->target = b->flow->constructs.count;
    return b->flow->constructs.count - 1;
}

ir_label
ir_begin_loop(struct ir_builder *b)
{
    ir_label label = begin_target(b, OPEN_LOOP);

    if (b->reachable)
        array_push(b->arena, &b->flow->open_loops, label);
    return label;
}

ir_label
ir_begin_block(struct ir_builder *b)
{
    return begin_target(b, OPEN_BLOCK);
}

/* A jump that has further to go sets a flag, which is tested after each loop that it leaves. */
static void
start_escape(struct ir_builder *b, ir_label label)
{
    struct construct *target = &b->flow->constructs.items[label];

    if (!target->leaving)
        target->leaving = new_variable(b, ir_uint(b, 0), target->depth, target->loops);
    ir_write(b, target->leaving, ir_uint(b, ~0u));
    for (uint32_t i = b->flow->constructs.items[b->flow->target - 1].escape_mark; i < b->flow->escapes.count; i++) {
        if (b->flow->escapes.items[i] == label)
            return;
    }
    array_push(b->arena, &b->flow->escapes, label);
}

static void
continue_escapes(struct ir_builder *b, uint32_t escape_mark)
{
    uint32_t count = b->flow->escapes.count - escape_mark;

    if (!count)
        return;

    ir_label *labels = arena_copy(b->arena, b->flow->escapes.items + escape_mark, count * sizeof *labels);

    b->flow->escapes.count = escape_mark;
    for (uint32_t i = 0; i < count; i++) {
        ir_variable leaving = b->flow->constructs.items[labels[i]].leaving;

        ir_begin_if(b, ir_read_variable(b, leaving));
        ir_leave(b, labels[i]);
        ir_end_if(b);
        ir_write(b, leaving, ir_uint(b, 0));
    }
}

void
ir_leave(struct ir_builder *b, ir_label label)
{
    if (!b->reachable)
        return;
    assert(label < b->flow->target && b->flow->constructs.items[label].kind != OPEN_IF);
    if (label != b->flow->target - 1)
        start_escape(b, label);

    struct construct *inner = &b->flow->constructs.items[b->flow->target - 1];

    record_edge(b, inner, &b->flow->break_edges, inner->breaks);

    uint32_t jump = append_marker(b, IR_BREAK, IR_NONE, inner->breaks++);

    if (b->flow->depth == inner->depth)
        inner->last_break = jump;
    b->reachable = false;
}

static uint32_t
append_loop_end(struct ir_builder *b, const struct construct *loop)
{
    uint32_t end = append_marker(b, IR_ENDLOOP, IR_NONE, loop->marker);

    b->shader.instrs[loop->marker].partner = end;
    roll_back(b, loop);
    close_construct(b, loop);
    b->reachable = loop->breaks;
    return end;
}

/* Takes a variable out of a loop that has ended. Its header phi becomes a mov if nothing changed it. */
static void
leave_header_phi(struct ir_builder *b, const struct construct *loop, struct binding header)
{
    struct variable *variable = &b->flow->variables.items[header.variable];
    struct ir_instr *phi = &b->shader.instrs[ir_index(header.value)];
    ir_value entry = b->shader.phi_sources[phi->phi.first], back = b->shader.phi_sources[phi->phi.first + 1];

    if (back == header.value || back == entry) {
        *phi = (struct ir_instr){ .op = IR_MOV, .width = phi->width, .src = { entry } };
        for (uint32_t i = 0; variable->sources && i < loop->breaks; i++) {
            if (b->shader.phi_sources[variable->sources - 1 + i] == header.value)
                b->shader.phi_sources[variable->sources - 1 + i] = entry;
        }
    } else if (loop->breaks) {
        prepare_sources(b, header.variable, loop->breaks);
    }
    variable->value = entry;
    variable->loops--;
}

void
ir_end_loop(struct ir_builder *b)
{
    struct construct loop = array_pop(&b->flow->constructs);

    assert(loop.kind == OPEN_LOOP);
    if (!loop.marker)
        return;
    array_foreach (header, &loop.header_phis) {
        ir_value back = b->reachable ? b->flow->variables.items[header->variable].value : header->value;

        b->shader.phi_sources[ir_built(b, header->value)->phi.first + 1] = back;
    }
    b->flow->open_loops.count--;

    uint32_t end = append_loop_end(b, &loop);

    collect_sources(b, &loop, &b->flow->break_edges, loop.breaks);
    b->flow->break_edges.count = loop.edge_mark;
    array_foreach (header, &loop.header_phis) {
        leave_header_phi(b, &loop, *header);
        merge(b, header->variable, loop.marker, end, loop.breaks, loop.breaks);
    }
    continue_escapes(b, loop.escape_mark);
}

void
ir_end_block(struct ir_builder *b)
{
    assert(array_last(&b->flow->constructs).kind == OPEN_BLOCK);
    if (array_last(&b->flow->constructs).breaks)
        ir_leave(b, b->flow->constructs.count - 1);

    struct construct block = array_pop(&b->flow->constructs);

    if (!block.marker)
        return;
    if (block.breaks <= (block.last_break != 0)) {
        /* It is only left at its end: its contents, and its part of the log, join what surrounds it. */
        b->shader.instrs[block.marker].op = IR_NOP;
        b->shader.instrs[block.last_break].op = IR_NOP;
        close_construct(b, &block);
        b->reachable |= block.breaks;
    } else {
        uint32_t end = append_loop_end(b, &block);

        collect_sources(b, &block, &b->flow->break_edges, block.breaks);
        for (uint32_t i = block.edge_mark; i < b->flow->break_edges.count; i++)
            merge(b, b->flow->break_edges.items[i].variable, block.marker, end, block.breaks, block.breaks);
    }
    b->flow->break_edges.count = block.edge_mark;
    continue_escapes(b, block.escape_mark);
}
