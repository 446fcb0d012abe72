/* The builder's control flow, and the variables that it turns into SSA.
 *
 * A write saves the variable's old value in an undo log. An edge that leaves a construct records the
 * variables in that construct's part of the log; its end rolls the log back and merges the edges into phis.
 * A loop's header phi is made when the variable is first touched inside the loop.
 */
#include "compiler/ir/build_state.h"

static ir_variable
new_variable(struct ir_builder *b, ir_value value, uint32_t depth, uint32_t loops)
{
    *array_add(b->arena, &b->variables) =
        (struct ir_builder_variable){ .value = value, .depth = depth, .loops = loops, .width = ir_width(value) };
    return b->variables.count - 1;
}

ir_variable
ir_new_variable(struct ir_builder *b, unsigned width)
{
    return new_variable(b, ir_undef(b, width), b->depth, b->open_loops.count);
}

ir_variable
ir_new_global(struct ir_builder *b, unsigned width)
{
    return new_variable(b, ir_undef(b, width), 0, 0);
}

static ir_value
append_phi(struct ir_builder *b, uint32_t marker, uint32_t first, uint32_t count, unsigned width)
{
    struct ir_instr phi = { .op = IR_PHI, .width = width, .phi = { first, count, marker } };

    return ir_whole(ir_append(b, &phi), width);
}

ir_value
ir_read_variable(struct ir_builder *b, ir_variable id)
{
    struct ir_builder_variable *variable = &b->variables.items[id];

    while (variable->loops < b->open_loops.count) {
        struct ir_construct *loop = &b->constructs.items[b->open_loops.items[variable->loops++]];
        uint32_t first = ir_add_phi_sources(b, 2);

        b->shader.phi_sources[first] = variable->value;
        variable->value = append_phi(b, loop->marker, first, 2, variable->width);
        array_push(b->arena, &loop->header_phis, (struct ir_binding){ id, variable->value });
    }
    return variable->value;
}

void
ir_write(struct ir_builder *b, ir_variable id, ir_value value)
{
    struct ir_builder_variable *variable = &b->variables.items[id];

    assert(ir_width(value) == variable->width);
    if (!b->reachable)
        return;
    if (variable->depth < b->depth && variable->segment != b->segment) {
        array_push(b->arena, &b->log, (struct ir_binding){ id, ir_read_variable(b, id), variable->segment });
        variable->segment = b->segment;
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

static struct ir_construct *
open_construct(struct ir_builder *b, int kind, uint32_t marker)
{
    struct ir_construct *construct = array_add(b->arena, &b->constructs);

    *construct = (struct ir_construct){
        .kind = kind,
        .marker = marker,
        .depth = b->depth + 1,
        .loops = b->open_loops.count + (kind == IR_OPEN_LOOP),
        .outer_segment = b->segment,
        .outer_target = b->target,
        .log_mark = b->log.count,
        .numbered_mark = b->numbered.count,
        .fact_mark = b->facts.count,
        .edge_mark = kind == IR_OPEN_IF ? b->if_edges.count : b->break_edges.count,
        .escape_mark = b->escapes.count,
    };
    if (marker) {
        b->depth++;
        b->segment = ++b->segments;
    }
    return construct;
}

static void
close_construct(struct ir_builder *b, const struct ir_construct *construct)
{
    b->depth--;
    b->segment = construct->outer_segment;
    b->target = construct->outer_target;
}

static void
record_edge(struct ir_builder *b, const struct ir_construct *construct, ir_bindings *edges, uint32_t edge)
{
    array_reserve(b->arena, edges, b->log.count - construct->log_mark);
    for (uint32_t i = construct->log_mark; i < b->log.count; i++) {
        ir_variable id = b->log.items[i].variable;

        if (b->variables.items[id].depth < construct->depth)
            edges->items[edges->count++] = (struct ir_binding){ id, ir_read_variable(b, id), edge };
    }
}

static void
roll_back(struct ir_builder *b, const struct ir_construct *construct)
{
    while (b->log.count > construct->log_mark) {
        struct ir_binding saved = array_pop(&b->log);

        b->variables.items[saved.variable].value = saved.value;
        b->variables.items[saved.variable].segment = saved.extra;
    }
    ir_forget_values(b, construct->numbered_mark);
    ir_forget_facts(b, construct->fact_mark);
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
    struct ir_builder_variable *variable = &b->variables.items[id];

    if (variable->sources)
        return;
    variable->sources = ir_add_phi_sources(b, count) + 1;
    for (uint32_t i = 0; i < count; i++)
        b->shader.phi_sources[variable->sources - 1 + i] = variable->value;
}

static void
collect_sources(struct ir_builder *b, const struct ir_construct *construct, const ir_bindings *edges, uint32_t count)
{
    for (uint32_t i = construct->edge_mark; i < edges->count; i++) {
        struct ir_binding edge = edges->items[i];

        prepare_sources(b, edge.variable, count);
        b->shader.phi_sources[b->variables.items[edge.variable].sources - 1 + edge.extra] = edge.value;
    }
}

/* Sets a variable to the merge of its prepared sources. `untaken` is an edge to ignore, or `count`. */
static void
merge(struct ir_builder *b, ir_variable id, uint32_t begin, uint32_t end, uint32_t count, uint32_t untaken)
{
    struct ir_builder_variable *variable = &b->variables.items[id];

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
        open_construct(b, IR_OPEN_IF, append_marker(b, IR_IF, condition, 0));
        return;
    }

    bool taken = b->reachable && ir_const_bits(&b->shader, condition, 0);

    open_construct(b, IR_OPEN_IF, 0)->else_runs = b->reachable && !taken;
    b->reachable = taken;
}

void
ir_begin_else(struct ir_builder *b)
{
    struct ir_construct *branch = &array_last(&b->constructs);

    assert(branch->kind == IR_OPEN_IF && !branch->in_else);
    branch->in_else = true;
    branch->then_falls = b->reachable;
    if (branch->marker) {
        if (b->reachable)
            record_edge(b, branch, &b->if_edges, 0);
        roll_back(b, branch);

        uint32_t marker = append_marker(b, IR_ELSE, IR_NONE, 0);

        b->shader.instrs[branch->marker].partner = marker;
    }
    b->reachable = branch->marker || branch->else_runs;
}

void
ir_end_if(struct ir_builder *b)
{
    if (!array_last(&b->constructs).in_else)
        ir_begin_else(b);

    const struct ir_construct *branch = &array_pop(&b->constructs);
    bool else_falls = b->reachable;

    b->reachable |= branch->then_falls;
    if (!branch->marker)
        return;
    if (else_falls)
        record_edge(b, branch, &b->if_edges, 1);
    roll_back(b, branch);
    close_construct(b, branch);

    uint32_t end = append_marker(b, IR_ENDIF, IR_NONE, branch->marker);
    uint32_t untaken = !branch->then_falls ? 0 : !else_falls ? 1 : 2;

    b->shader.instrs[b->shader.instrs[branch->marker].partner].partner = end;
    collect_sources(b, branch, &b->if_edges, 2);
    for (uint32_t i = branch->edge_mark; i < b->if_edges.count; i++)
        merge(b, b->if_edges.items[i].variable, branch->marker, end, 2, untaken);
    b->if_edges.count = branch->edge_mark;
}

static ir_label
begin_target(struct ir_builder *b, int kind)
{
    open_construct(b, kind, b->reachable ? append_marker(b, IR_LOOP, IR_NONE, 0) : 0);
    if (b->reachable)
        b->target = b->constructs.count;
    return b->constructs.count - 1;
}

ir_label
ir_begin_loop(struct ir_builder *b)
{
    ir_label label = begin_target(b, IR_OPEN_LOOP);

    if (b->reachable)
        array_push(b->arena, &b->open_loops, label);
    return label;
}

ir_label
ir_begin_block(struct ir_builder *b)
{
    return begin_target(b, IR_OPEN_BLOCK);
}

/* A jump that has further to go sets a flag, which is tested after each loop that it leaves. */
static void
start_escape(struct ir_builder *b, ir_label label)
{
    struct ir_construct *target = &b->constructs.items[label];

    if (!target->leaving)
        target->leaving = new_variable(b, ir_uint(b, 0), target->depth, target->loops);
    ir_write(b, target->leaving, ir_uint(b, ~0u));
    for (uint32_t i = b->constructs.items[b->target - 1].escape_mark; i < b->escapes.count; i++) {
        if (b->escapes.items[i] == label)
            return;
    }
    array_push(b->arena, &b->escapes, label);
}

static void
continue_escapes(struct ir_builder *b, uint32_t escape_mark)
{
    uint32_t count = b->escapes.count - escape_mark;

    if (!count)
        return;

    ir_label *labels = arena_copy(b->arena, b->escapes.items + escape_mark, count * sizeof *labels);

    b->escapes.count = escape_mark;
    for (uint32_t i = 0; i < count; i++) {
        ir_variable leaving = b->constructs.items[labels[i]].leaving;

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
    assert(label < b->target && b->constructs.items[label].kind != IR_OPEN_IF);
    if (label != b->target - 1)
        start_escape(b, label);

    struct ir_construct *inner = &b->constructs.items[b->target - 1];

    record_edge(b, inner, &b->break_edges, inner->breaks);

    uint32_t jump = append_marker(b, IR_BREAK, IR_NONE, inner->breaks++);

    if (b->depth == inner->depth)
        inner->last_break = jump;
    b->reachable = false;
}

static uint32_t
append_loop_end(struct ir_builder *b, const struct ir_construct *loop)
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
leave_header_phi(struct ir_builder *b, const struct ir_construct *loop, struct ir_binding header)
{
    struct ir_builder_variable *variable = &b->variables.items[header.variable];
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
    struct ir_construct loop = array_pop(&b->constructs);

    assert(loop.kind == IR_OPEN_LOOP);
    if (!loop.marker)
        return;
    array_foreach (header, &loop.header_phis) {
        ir_value back = b->reachable ? b->variables.items[header->variable].value : header->value;

        b->shader.phi_sources[ir_built(b, header->value)->phi.first + 1] = back;
    }
    b->open_loops.count--;

    uint32_t end = append_loop_end(b, &loop);

    collect_sources(b, &loop, &b->break_edges, loop.breaks);
    b->break_edges.count = loop.edge_mark;
    array_foreach (header, &loop.header_phis) {
        leave_header_phi(b, &loop, *header);
        merge(b, header->variable, loop.marker, end, loop.breaks, loop.breaks);
    }
    continue_escapes(b, loop.escape_mark);
}

void
ir_end_block(struct ir_builder *b)
{
    assert(array_last(&b->constructs).kind == IR_OPEN_BLOCK);
    if (array_last(&b->constructs).breaks)
        ir_leave(b, b->constructs.count - 1);

    struct ir_construct block = array_pop(&b->constructs);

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

        collect_sources(b, &block, &b->break_edges, block.breaks);
        for (uint32_t i = block.edge_mark; i < b->break_edges.count; i++)
            merge(b, b->break_edges.items[i].variable, block.marker, end, block.breaks, block.breaks);
    }
    b->break_edges.count = block.edge_mark;
    continue_escapes(b, block.escape_mark);
}
