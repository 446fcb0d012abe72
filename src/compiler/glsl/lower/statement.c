/* Lowers statements. Every jump leaves a block or loop of the builder's. */
#include "compiler/glsl/lower/lower.h"

/* The first case of a chain jumps over all the others, and a jump reaches only so far. */
enum { MOST_CHAINED_CASES = 128 };

/* A variable that is never written again is just a name for its values. One that is given none is zero. */
void
bind_local(struct lowering *l, struct storage *local, const struct variable *variable, const ir_value *values)
{
    if (values && !variable->written && !variable->indexed_dynamically) {
        *local = hold_values(values, variable->type->slots);
        return;
    }
    *local = variable_storage(l, variable->type, variable->indexed_dynamically, false);
    if (values)
        store_slots(l, &(struct place){ variable->type, *local }, values);
    else
        store_zeros(l, &(struct place){ variable->type, *local });
}

static NOINLINE void
lower_declaration(struct lowering *l, const struct stmt *stmt)
{
    if (!stmt->expr && !stmt->variable->mentions && stmt->variable->type->slots > MAX_TYPE_SLOTS)
        return;
    set_precise(l, stmt->variable->precise, +1);
    const ir_value *values = stmt->expr ? lower_slots(l, stmt->expr) : NULL;
    set_precise(l, stmt->variable->precise, -1);
    bind_local(l, &l->frame->locals[stmt->variable->id], stmt->variable, values);
}

static bool
is_only(const struct stmt *list, enum stmt_kind kind)
{
    return list && !list->next && list->kind == kind;
}

static bool
is_known(struct lowering *l, ir_value condition, bool *holds)
{
    uint32_t bits[4];
    bool known = ir_as_const(l->b, condition, bits);

    *holds = known && bits[0];
    return known;
}

/* Joining branches makes a phi for each variable that they wrote, which can far outweigh the source. */
static void
spend_on_phis(struct lowering *l)
{
    if (l->start_over && ir_builder_is_mostly_phis(l->b))
        longjmp(*l->start_over, 1);
    l->size = MAX(l->size, ir_builder_size(l->b));
    spend(l, 1);
}

static void
end_ifs(struct lowering *l, unsigned count)
{
    while (count--) {
        ir_end_if(l->b);
        spend_on_phis(l);
    }
}

static bool
is_long_chain(const struct stmt *stmt)
{
    unsigned length = 1;

    for (; length <= MOST_CHAINED_CASES && is_only(stmt->otherwise, STMT_IF); stmt = stmt->otherwise)
        length++;
    return length > MOST_CHAINED_CASES;
}

/* Ends the open part of a long chain, and begins the next, for the lanes that came through to its last else. */
static void
break_chain(struct lowering *l, ir_variable undecided, unsigned open)
{
    ir_write(l->b, undecided, ir_uint(l->b, ~0u));
    end_ifs(l, open);
    ir_begin_if(l->b, ir_read_variable(l->b, undecided));
    ir_write(l->b, undecided, ir_uint(l->b, 0));
}

/* Follows a chain of `else if` in a loop. */
static void
lower_if(struct lowering *l, const struct stmt *stmt)
{
    const struct stmt *rest = stmt;
    ir_variable undecided = is_long_chain(stmt) ? ir_new_variable(l->b, 1) : 0;
    unsigned open = 0;

    if (undecided)
        ir_write(l->b, undecided, ir_uint(l->b, 0));
    do {
        stmt = rest;
        rest = stmt->otherwise;
        ir_set_line(l->b, l->line = stmt->line);
        if (open == MOST_CHAINED_CASES) {
            break_chain(l, undecided, open);
            open = 1;
        }

        ir_value condition = lower_vector(l, stmt->expr);
        bool holds;
        if (is_known(l, condition, &holds)) {
            if (!holds)
                continue;
            rest = stmt->body;
            break;
        }
        if (!rest && is_only(stmt->body, STMT_DISCARD)) {
            ir_discard(l->b, condition);
            break;
        }
        ir_begin_if(l->b, condition);
        open++;
        lower_statements(l, stmt->body);
        if (rest)
            ir_begin_else(l->b);
    } while (is_only(rest, STMT_IF));

    lower_statements(l, rest);
    end_ifs(l, open);
}

static NOINLINE void
lower_loop(struct lowering *l, const struct stmt *stmt)
{
    struct frame *frame = l->frame;
    ir_label outer_break = frame->break_label, outer_continue = frame->continue_label;

    frame->break_label = ir_begin_loop(l->b);
    struct open_statement open = { stmt, frame->break_label, frame->open };
    frame->open = &open;
    lower_statements(l, stmt->test);
    if (stmt->exits)
        frame->continue_label = ir_begin_block(l->b);
    lower_statements(l, stmt->body);
    if (stmt->exits)
        ir_end_block(l->b);
    lower_statements(l, stmt->step);
    ir_end_loop(l->b);
    frame->open = open.outer;
    frame->break_label = outer_break;
    frame->continue_label = outer_continue;
}

static NOINLINE void
lower_block(struct lowering *l, const struct stmt *stmt)
{
    struct open_statement open = { stmt, ir_begin_block(l->b), l->frame->open };

    l->frame->open = &open;
    lower_statements(l, stmt->body);
    l->frame->open = open.outer;
    ir_end_block(l->b);
}

static void
lower_leave(struct lowering *l, const struct stmt *stmt)
{
    const struct open_statement *open = l->frame->open;

    while (open->stmt != stmt->target)
        open = open->outer;
    ir_leave(l->b, open->label);
}

static ir_value
either(struct lowering *l, ir_value a, ir_value b)
{
    return a && b ? ir_alu2(l->b, IR_OR, a, b) : a ?: b;
}

static ir_value
matches_labels(struct lowering *l, const struct switch_case *c, ir_value selector)
{
    ir_value matches = IR_NONE;

    spend(l, c->labels.count);
    array_foreach (label, &c->labels)
        matches = either(l, matches, ir_alu2(l->b, IR_IEQ, selector, ir_uint(l->b, *label)));
    return matches;
}

/* Where no case falls into another, they are a chain of `else if` that ends in the default. */
static void
lower_separate_cases(struct lowering *l, const struct stmt *stmt, ir_value selector)
{
    const struct stmt *otherwise = NULL;
    unsigned open = 0;

    for (const struct switch_case *c = stmt->cases; c; c = c->next) {
        if (c->is_default) {
            otherwise = c->body;
            continue;
        }
        ir_begin_if(l->b, matches_labels(l, c, selector));
        lower_statements(l, c->body);
        ir_begin_else(l->b);
        open++;
    }
    lower_statements(l, otherwise);
    end_ifs(l, open);
}

static ir_value
matches_no_other(struct lowering *l, const struct stmt *stmt, ir_value selector)
{
    ir_value matches = IR_NONE;

    for (const struct switch_case *c = stmt->cases; c; c = c->next)
        matches = c->is_default ? matches : either(l, matches, matches_labels(l, c, selector));
    return matches ? ir_alu1(l->b, IR_NOT, matches) : ir_uint(l->b, ~0u);
}

/* Otherwise each runs if its own label matches or if the case before it ran and falls through. */
static void
lower_falling_cases(struct lowering *l, const struct stmt *stmt, ir_value selector)
{
    ir_value falling = IR_NONE;

    for (const struct switch_case *c = stmt->cases; c; c = c->next) {
        ir_value runs =
            either(l, falling, c->is_default ? matches_no_other(l, stmt, selector) : matches_labels(l, c, selector));

        ir_begin_if(l->b, runs);
        lower_statements(l, c->body);
        ir_end_if(l->b);
        falling = c->falls_through ? runs : IR_NONE;
    }
}

static NOINLINE void
lower_switch(struct lowering *l, const struct stmt *stmt)
{
    ir_value selector = lower_vector(l, stmt->expr);
    ir_label outer_break = l->frame->break_label;
    bool falls_through = false;
    unsigned count = 0;

    for (const struct switch_case *c = stmt->cases; c && c->next; c = c->next, count++)
        falls_through |= c->falls_through;
    lower_statements(l, stmt->body);
    if (stmt->exits)
        l->frame->break_label = ir_begin_block(l->b);
    (falls_through || count > MOST_CHAINED_CASES ? lower_falling_cases : lower_separate_cases)(l, stmt, selector);
    if (stmt->exits)
        ir_end_block(l->b);
    l->frame->break_label = outer_break;
}

static void
lower_return(struct lowering *l, const struct stmt *stmt)
{
    struct frame *frame = l->frame;

    if (stmt->expr)
        frame->values = lower_slots(l, stmt->expr);
    if (!frame->function->returns_early)
        return;
    if (stmt->expr)
        store_slots(l, &frame->result, frame->values);
    ir_leave(l->b, frame->exit);
}

void
lower_statements(struct lowering *l, const struct stmt *list)
{
    if (!list)
        return;
    enter(l);
    for (const struct stmt *stmt = list; stmt && ir_reachable(l->b); stmt = stmt->next) {
        spend(l, 1);
        ir_set_line(l->b, l->line = stmt->line);
        switch (stmt->kind) {
        case STMT_EXPRESSION: lower_slots(l, stmt->expr); break;
        case STMT_DECLARE: lower_declaration(l, stmt); break;
        case STMT_COMPOUND: lower_statements(l, stmt->body); break;
        case STMT_IF: lower_if(l, stmt); break;
        case STMT_LOOP: lower_loop(l, stmt); break;
        case STMT_SWITCH: lower_switch(l, stmt); break;
        case STMT_BREAK: ir_leave(l->b, l->frame->break_label); break;
        case STMT_CONTINUE: ir_leave(l->b, l->frame->continue_label); break;
        case STMT_BLOCK: lower_block(l, stmt); break;
        case STMT_LEAVE: lower_leave(l, stmt); break;
        case STMT_RETURN: lower_return(l, stmt); break;
        case STMT_DEMOTE: lower_demote(l); break;
        case STMT_DISCARD: ir_discard(l->b, IR_NONE); break;
        }
    }
    spend_on_phis(l);
    l->nesting--;
}

/* Gives the function's value. */
const ir_value *
lower_body(struct lowering *l, struct frame *frame)
{
    const struct function *function = frame->function;
    struct frame *caller = l->frame;
    bool has_value = function->result != &void_type;

    l->frame = frame;
    frame->result.type = function->result;
    if (function->returns_early) {
        if (has_value)
            frame->result.storage = new_storage(l, function->result, false, false);
        frame->exit = ir_begin_block(l->b);
    }
    lower_statements(l, function->body->body);
    if (function->returns_early)
        ir_end_block(l->b);
    l->frame = caller;

    if (!has_value || (!function->returns_early && frame->values))
        return frame->values;
    if (!function->returns_early) /* its return is never reached */
        frame->result.storage = new_storage(l, function->result, false, false);
    return load_slots(l, &frame->result);
}
