/* Walks a shader to copy it, and carries out the edits to its control flow.
 *
 * A straightened loop has no jumps. Its break becomes the end of a branch, and all that would have run
 * after the branch goes into an else that stays open until the loop's end:
 *
 *     loop { A; if c { B; break } D; break }    becomes    A; if c { B } else { D }
 *
 * Where only some paths through a branch break, a flag guards what follows in the same way:
 *
 *     loop { if c { if d { break } B } D; break }    becomes    if c { if d { broken = 1 } else { B } }
 *                                                               if broken { } else { D }
 */
#include "compiler/ir/edit.h"

enum frame_kind {
    BRANCH,        /* stays an if */
    INLINE_BRANCH, /* its current side is the last to be copied, and no endif follows it */
    FLAT_BRANCH,   /* both sides run, and its phis become selects */
    REAL_LOOP,
    STRAIGHT_LOOP, /* its body is copied a number of times */
};

/* An if or loop of the old shader that is being copied. */
struct frame {
    enum frame_kind kind;
    uint32_t marker, end; /* the range being copied stops at `end` */

    /* What the walk was at when the frame began. */
    uint32_t open_mark, fact_mark, outer_loop;
    bool outer_discarded;
    ir_value outer_predicate;

    /* Of an if. Its sides are copied first and second, which may be else and then. */
    ir_value condition; /* true in the first side */
    bool in_else, second;
    bool first_discarded; /* no lane that matters comes out of the first side */
    bool first_broke;     /* some path through it broke */

    /* Of a loop. */
    ir_label label;
    ir_variable broken;
    uint32_t trips_left;
};

struct walk {
    struct ir_edit *edit;
    struct ir_builder *b;
    const struct ir_instr *instrs;
    ARRAY(struct frame) frames;
    uint32_t position, loop; /* the latter is an index into the frames */
    uint32_t open_elses;     /* that hold the rest of a straightened loop */
    bool broke;              /* this path has taken a straightened loop's break */
};

static void
learn(struct walk *w, ir_value condition, bool value)
{
    if (w->edit->learn)
        w->edit->learn(w->b, condition, value);
}

static bool
is_carried(const struct walk *w, uint32_t phi)
{
    return w->edit->plans[phi].action == IR_KEEP;
}

static void
declare_phis(struct walk *w, uint32_t marker)
{
    for (uint32_t i = marker + 1, end = ir_skip_phis(w->edit->old, marker); i < end; i++) {
        unsigned width = count_bits(ir_edit_components(w->edit, &w->instrs[i]));

        if (!is_carried(w, i))
            continue;
        w->edit->plans[i].variable = ir_new_variable(w->b, w->edit->scalarize ? 1 : width);
        while (w->edit->scalarize && --width)
            ir_new_variable(w->b, 1);
    }
}

/* `if (c) v.x = a;` chooses only that lane, so the rules see a choice between scalars. */
static ir_value
choose(struct ir_builder *b, ir_value condition, ir_value yes, ir_value no)
{
    unsigned differing = 0;

    for (unsigned lane = 0; ir_width(yes) > 1 && lane < ir_width(yes); lane++)
        differing |= (ir_resolve(b, ir_lane(yes, lane)) != ir_resolve(b, ir_lane(no, lane))) << lane;
    if (count_bits(differing) != 1)
        return ir_alu3(b, IR_SELECT, condition, yes, no);

    unsigned lane = __builtin_ctz(differing);
    return ir_insert(b, yes, ir_alu3(b, IR_SELECT, condition, ir_lane(yes, lane), ir_lane(no, lane)), lane);
}

/* With a condition, the edge's value is taken only where that is false. */
static void
write_phi(struct walk *w, ir_variable variable, ir_value source, ir_value unless)
{
    ir_value value = ir_edit_value(w->edit, source);

    if (unless) {
        ir_value other = ir_read_variable(w->b, variable);

        if (ir_index(value) == IR_UNDEF_INDEX)
            return;
        if (ir_index(other) != IR_UNDEF_INDEX)
            value = choose(w->b, unless, other, value);
    }
    ir_write(w->b, variable, value);
}

static void
take_edge(struct walk *w, uint32_t marker, uint32_t edge, ir_value unless)
{
    if (w->broke || !w->b->reachable)
        return;
    for (uint32_t i = marker + 1, end = ir_skip_phis(w->edit->old, marker); i < end; i++) {
        ir_value source = w->edit->old->phi_sources[w->instrs[i].phi.first + edge];
        unsigned components = ir_edit_components(w->edit, &w->instrs[i]);
        ir_variable variable = w->edit->plans[i].variable;

        w->b->strictness = w->instrs[i].flags & IR_STRICTNESS;
        if (!is_carried(w, i))
            continue;
        if (!w->edit->scalarize) {
            write_phi(w, variable, ir_pick_lanes(source, components), unless);
            continue;
        }
        foreach_bit (lane, components)
            write_phi(w, variable++, ir_lane(source, lane), unless);
    }
}

static void
read_phi(struct walk *w, uint32_t index)
{
    unsigned components = ir_edit_components(w->edit, &w->instrs[index]);
    ir_variable variable = w->edit->plans[index].variable;

    if (!w->edit->scalarize) {
        ir_edit_define(w->edit, index, components, ir_read_variable(w->b, variable));
        return;
    }
    foreach_bit (lane, components)
        ir_edit_define(w->edit, index, BIT(lane), ir_read_variable(w->b, variable++));
}

static struct frame *
push_frame(struct walk *w, enum frame_kind kind)
{
    struct frame *frame = array_add(w->b->arena, &w->frames);

    *frame = (struct frame){
        .kind = kind,
        .marker = w->position,
        .open_mark = w->open_elses,
        .fact_mark = w->b->facts.known.count,
        .outer_loop = w->loop,
        .outer_discarded = w->edit->discarded,
        .outer_predicate = w->edit->predicate,
    };
    w->edit->discarded = false;
    return frame;
}

static void
pop_frame(struct walk *w, const struct frame *frame, uint32_t end)
{
    w->edit->discarded = frame->outer_discarded;
    w->edit->predicate = frame->outer_predicate;
    w->loop = frame->outer_loop;
    w->position = end + 1;
    w->frames.count--;
}

static void
enter_branch(struct walk *w, struct frame *frame, bool is_else)
{
    uint32_t start = is_else ? w->instrs[frame->marker].partner : frame->marker;

    frame->in_else = is_else;
    frame->end = w->instrs[start].partner;
    w->position = start + 1;
    if (frame->kind == FLAT_BRANCH) {
        ir_value here = frame->second ? ir_alu1(w->b, IR_NOT, frame->condition) : frame->condition;

        w->edit->predicate = frame->outer_predicate ? ir_alu2(w->b, IR_AND, frame->outer_predicate, here) : here;
    }
    if (frame->condition)
        learn(w, frame->condition, !frame->second);
}

static void
begin_if(struct walk *w)
{
    const struct ir_plan *plan = &w->edit->plans[w->position];
    ir_value condition = ir_edit_value(w->edit, w->instrs[w->position].src[0]);
    bool constant = ir_is_const(&w->b->shader, condition) && ir_pass_on(w->b, IR_PASS_DEAD_CF);

    declare_phis(w, ir_endif_of(w->edit->old, w->position));
    if (plan->action == IR_ONLY_THEN || plan->action == IR_ONLY_ELSE) {
        enter_branch(w, push_frame(w, INLINE_BRANCH), plan->action == IR_ONLY_ELSE);
        return;
    }
    if (constant) {
        enter_branch(w, push_frame(w, INLINE_BRANCH), !ir_const_bits(&w->b->shader, condition, 0));
        return;
    }

    struct frame *frame = push_frame(w, plan->action == IR_FLATTEN ? FLAT_BRANCH : BRANCH);
    bool else_first = plan->else_first && frame->kind == BRANCH;

    frame->condition = else_first ? ir_alu1(w->b, IR_NOT, condition) : condition;
    if (frame->kind == BRANCH)
        ir_begin_if(w->b, frame->condition);
    enter_branch(w, frame, else_first);
}

/* True if some path through the frame's current side has broken; `broke` says that all have. */
static bool
some_path_broke(const struct walk *w, const struct frame *frame)
{
    return w->broke || w->open_elses > frame->open_mark;
}

static void
close_elses(struct walk *w, const struct frame *frame)
{
    for (; w->open_elses > frame->open_mark; w->open_elses--)
        ir_end_if(w->b);
}

/* The paths that have not broken go on in here. */
static void
open_else(struct walk *w)
{
    ir_begin_else(w->b);
    w->open_elses++;
    w->broke = false;
}

/* What stands between the sides of an if that stays one:
 *
 *     the first side always broke:     if c { A } else { B; ...     open until the straightened loop ends
 *     it always left a real loop:      if c { A; break } B
 *     otherwise:                       if c { A } else { B }
 */
static void
begin_second_side(struct walk *w, struct frame *frame)
{
    frame->first_broke = some_path_broke(w, frame);
    close_elses(w, frame);
    if (w->broke) {
        open_else(w);
        frame->kind = INLINE_BRANCH;
    } else if (!w->b->reachable && !frame->first_broke && ir_pass_on(w->b, IR_PASS_DEAD_CF)) {
        ir_end_if(w->b);
        frame->kind = INLINE_BRANCH;
    } else {
        ir_begin_else(w->b);
    }
}

/* If only some paths through either side broke, `if broken { } else { ...` follows. */
static void
close_if(struct walk *w, const struct frame *frame)
{
    bool needs_flag = frame->first_broke || some_path_broke(w, frame);

    close_elses(w, frame);
    ir_end_if(w->b);
    if (needs_flag) {
        ir_begin_if(w->b, ir_read_variable(w->b, w->frames.items[w->loop].broken));
        open_else(w);
    }
}

static void
end_first_branch(struct walk *w, struct frame *frame)
{
    frame->second = true;
    frame->first_discarded = w->edit->discarded || !w->b->reachable;
    w->edit->discarded = false;
    if (frame->kind == FLAT_BRANCH)
        ir_facts_leave_scope(&w->b->facts, frame->fact_mark);
    else
        begin_second_side(w, frame);
    enter_branch(w, frame, !frame->in_else);
}

static void
end_second_branch(struct walk *w, struct frame *frame, uint32_t endif)
{
    bool second_discarded = w->edit->discarded || !w->b->reachable;

    if (frame->kind == FLAT_BRANCH)
        ir_facts_leave_scope(&w->b->facts, frame->fact_mark);
    else
        close_if(w, frame);

    /* If only one side has lanes left, its condition holds from here on. */
    if (frame->first_discarded != second_discarded && w->b->reachable)
        learn(w, frame->condition, second_discarded);
    pop_frame(w, frame, endif);
}

static void
end_branch(struct walk *w, struct frame *frame)
{
    uint32_t endif = ir_endif_of(w->edit->old, frame->marker);

    take_edge(w, endif, frame->in_else, frame->kind == FLAT_BRANCH && frame->second ? frame->condition : IR_NONE);
    if (frame->kind == INLINE_BRANCH)
        pop_frame(w, frame, endif);
    else if (!frame->second)
        end_first_branch(w, frame);
    else
        end_second_branch(w, frame, endif);
}

static void
begin_loop(struct walk *w)
{
    const struct ir_plan *plan = &w->edit->plans[w->position];
    uint32_t loop = w->position, trips = plan->action == IR_STRAIGHTEN ? plan->operand : 0;

    if (!trips && w->edit->count_trips)
        trips = w->edit->count_trips(w->edit, loop);
    declare_phis(w, loop);
    declare_phis(w, w->instrs[loop].partner);
    take_edge(w, loop, 0, IR_NONE);

    struct frame *frame = push_frame(w, trips ? STRAIGHT_LOOP : REAL_LOOP);

    frame->end = w->instrs[loop].partner;
    frame->trips_left = trips;
    if (trips) {
        frame->broken = ir_new_variable(w->b, 1);
        ir_write(w->b, frame->broken, ir_uint(w->b, 0));
    } else {
        frame->label = ir_begin_loop(w->b);
    }
    w->loop = w->frames.count - 1;
    w->position++;
}

static void
end_loop(struct walk *w, struct frame *frame)
{
    take_edge(w, frame->marker, 1, IR_NONE);
    if (frame->kind == REAL_LOOP) {
        ir_end_loop(w->b);
    } else if (--frame->trips_left && !w->broke && w->b->reachable) {
        w->position = frame->marker + 1;
        return;
    } else {
        close_elses(w, frame);
        w->broke = false;
    }
    pop_frame(w, frame, frame->end);
}

static void
copy_break(struct walk *w)
{
    const struct frame *loop = &w->frames.items[w->loop];

    take_edge(w, loop->end, w->instrs[w->position++].ordinal, IR_NONE);
    if (loop->kind == REAL_LOOP) {
        ir_leave(w->b, loop->label);
    } else {
        ir_write(w->b, loop->broken, ir_uint(w->b, ~0u));
        w->broke = true;
    }
}

static ALWAYS_INLINE void
copy_instruction(struct walk *w, uint32_t index)
{
    const struct ir_handler *handler = w->edit->plans[index].handler;

    w->b->line = w->instrs[index].line;
    w->b->strictness = w->instrs[index].flags & IR_STRICTNESS;
    if (unlikely(w->instrs[index].op == IR_PHI))
        read_phi(w, index);
    else if (likely(!handler))
        ir_edit_copy(w->edit, index);
    if (unlikely(handler))
        handler->copy(w->edit, index, handler);
}

static void
copy_replacement(struct walk *w, uint32_t index)
{
    ir_value value = w->edit->plans[index].operand;

    for (unsigned lane = 0; lane < w->instrs[index].width; lane++) {
        w->edit->map[index][lane] = w->edit->map[ir_index(value)][ir_component(value, lane)];
        ir_count_uses(w->b, w->edit->map[index][lane], 1);
    }
}

/* What is skipped keeps an empty entry in the map, which reads as undefined. */
static uint32_t
after_removed(const struct walk *w, uint32_t index)
{
    if (w->instrs[index].op == IR_IF)
        return ir_skip_phis(w->edit->old, ir_endif_of(w->edit->old, index));
    if (w->instrs[index].op == IR_LOOP)
        return ir_skip_phis(w->edit->old, w->instrs[index].partner);
    return index + 1;
}

static void
step(struct walk *w)
{
    uint32_t index = w->position;
    enum ir_action action = w->edit->plans[index].action;
    const struct ir_instr *instr = &w->instrs[index];

    if (action == IR_REMOVE) {
        w->position = after_removed(w, index);
    } else if (!ir_op_has(instr->op, IR_IS_CONTROL)) {
        if (action == IR_KEEP)
            copy_instruction(w, index);
        else if (action == IR_REPLACE)
            copy_replacement(w, index);
        w->position++;
    } else {
        w->b->line = instr->line;
        w->b->strictness = ir_def(w->edit->old, instr->src[0])->flags & IR_STRICTNESS;
        if (instr->op == IR_IF)
            begin_if(w);
        else if (instr->op == IR_LOOP)
            begin_loop(w);
        else
            copy_break(w);
    }
}

void
ir_edit_apply(struct ir_edit *edit)
{
    struct walk w = { .edit = edit, .b = edit->b, .instrs = edit->old->instrs, .position = 1 };

    for (;;) {
        struct frame *frame = w.frames.count ? &array_last(&w.frames) : NULL;
        uint32_t end = frame ? frame->end : edit->old->count;

        if (!w.broke && w.b->reachable) {
            for (uint32_t i = edit->plans[w.position].before; unlikely(i); i = edit->plans[i].next_before)
                copy_instruction(&w, i);
            if (w.position < end) {
                step(&w);
                continue;
            }
        }
        if (!frame)
            break;
        if (frame->kind == REAL_LOOP || frame->kind == STRAIGHT_LOOP)
            end_loop(&w, frame);
        else
            end_branch(&w, frame);
    }
    w.b->strictness = 0;
}
