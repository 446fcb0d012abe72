/* Makes one if of two, where the inner is all that the outer holds, but for a few harmless instructions:
 *
 *     r = z;                                        r = a ? y : z;
 *     if (a) { r = y; if (b) r = long_work(); }     if (a && b) r = long_work();
 *
 * Either may have its work in the else, so the chain that a switch becomes gets half as deep.
 */
#include "compiler/opt/internal.h"

enum { MOST_RUN_IN_VAIN = 2 };

/* An if that has work on one side only. */
struct level {
    uint32_t begin, end; /* the markers round that side */
    uint32_t idle;       /* the marker that opens the other */
    uint32_t endif;
    bool in_else;
};

struct nest {
    struct ir_handler enter, leave, read;
    struct level outer, inner;
};

static uint32_t
if_of(const struct level *level)
{
    return level->in_else ? level->idle : level->begin;
}

/* True if a side has nothing for the chip to do, and no other pass has plans for it. */
static bool
is_idle(const struct ir_edit *edit, uint32_t marker)
{
    uint32_t end = edit->old->instrs[marker].partner;

    for (uint32_t i = marker + 1; i < end; i++) {
        if (!(edit->old->instrs[i].flags & IR_FROM_UNIFORMS) || edit->plans[i].before || edit->plans[i].handler)
            return false;
    }
    return !edit->plans[end].before;
}

static bool
find_level(const struct ir_edit *edit, uint32_t index, struct level *level)
{
    if (edit->old->instrs[index].op != IR_IF || edit->plans[index].action != IR_KEEP)
        return false;

    uint32_t middle = edit->old->instrs[index].partner, endif = ir_endif_of(edit->old, index);

    *level = is_idle(edit, middle) ? (struct level){ index, middle, middle, endif, false }
                                   : (struct level){ middle, endif, index, endif, true };
    return is_idle(edit, level->idle) && !edit->plans[level->end].before;
}

/* What a phi after the outer if gets on the inner one's working or idle side. */
static ir_value
inner_source(const struct ir_shader *shader, const struct nest *nest, const struct ir_instr *phi, bool idle)
{
    ir_value value = ir_sources(shader, phi)[nest->outer.in_else];
    const struct ir_instr *def = ir_def(shader, value);

    if (def->op != IR_PHI || def->phi.marker != nest->inner.endif)
        return value;
    return ir_through(ir_sources(shader, def)[nest->inner.in_else != idle], value);
}

static ir_value
phi_value(struct ir_edit *edit, const struct ir_instr *phi, ir_value source)
{
    edit->b->strictness = phi->flags & IR_STRICTNESS;
    return ir_edit_value(edit, ir_pick_lanes(source, phi->read_mask));
}

static void
copy_idle_side(struct ir_edit *edit, const struct level *level)
{
    for (uint32_t i = level->idle + 1; i < edit->old->instrs[level->idle].partner; i++) {
        edit->b->strictness = edit->old->instrs[i].flags & IR_STRICTNESS;
        if (edit->plans[i].action == IR_KEEP)
            ir_edit_copy(edit, i);
    }
}

static ir_value
negated_if(struct ir_builder *b, ir_value condition, bool negates)
{
    return negates ? ir_alu1(b, IR_NOT, condition) : condition;
}

/* Just before the inner if: gives each result the value that it has without the work, and joins the conditions. */
static void
enter(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    const struct nest *nest = CONTAINER_OF(self, struct nest, enter);
    const struct ir_shader *shader = edit->old;
    struct ir_builder *b = edit->b;
    ir_value inner = shader->instrs[if_of(&nest->inner)].src[0];
    ir_value outer = shader->instrs[if_of(&nest->outer)].src[0];

    b->strictness = (ir_def(shader, outer)->flags | ir_def(shader, inner)->flags) & IR_STRICTNESS;
    outer = negated_if(b, ir_edit_value(edit, outer), nest->outer.in_else);

    ir_value works = ir_alu2(b, IR_AND, outer, negated_if(b, ir_edit_value(edit, inner), nest->inner.in_else));

    edit->map[ir_index(inner)][inner & 3] = negated_if(b, works, nest->inner.in_else);
    copy_idle_side(edit, &nest->outer);
    copy_idle_side(edit, &nest->inner);
    for (uint32_t i = nest->outer.endif + 1, end = ir_skip_phis(shader, nest->outer.endif); i < end; i++) {
        const struct ir_instr *phi = &shader->instrs[i];
        ir_value between = phi_value(edit, phi, inner_source(shader, nest, phi, true));
        ir_value outside = phi_value(edit, phi, ir_sources(shader, phi)[!nest->outer.in_else]);

        edit->plans[i].operand = ir_new_variable(b, ir_width(outside));
        ir_write(b, edit->plans[i].operand, ir_alu3(b, IR_SELECT, outer, between, outside));
    }
}

static void
leave(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    const struct nest *nest = CONTAINER_OF(self, struct nest, leave);

    for (uint32_t i = nest->outer.endif + 1, end = ir_skip_phis(edit->old, nest->outer.endif); i < end; i++) {
        const struct ir_instr *phi = &edit->old->instrs[i];

        ir_write(edit->b, edit->plans[i].operand, phi_value(edit, phi, inner_source(edit->old, nest, phi, false)));
    }
}

static void
read_result(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    ir_edit_define(edit, index, edit->old->instrs[index].read_mask,
                   ir_read_variable(edit->b, edit->plans[index].operand));
}

/* Finds the inner if, unless too much comes before it. */
static uint32_t
skip_prelude(const struct ir_edit *edit, uint32_t index, uint32_t *cost)
{
    for (; *cost <= MOST_RUN_IN_VAIN && !ir_op_has(edit->old->instrs[index].op, IR_IS_CONTROL); index++) {
        const struct ir_instr *instr = &edit->old->instrs[index];

        for (uint32_t i = edit->plans[index].before; i; i = edit->plans[i].next_before)
            *cost += opt_cost_of_running(edit, &edit->old->instrs[i]);
        if (instr->op == IR_DISCARD)
            *cost += MOST_RUN_IN_VAIN + 1;
        else if (edit->plans[index].action != IR_MOVED)
            *cost += opt_cost_of_running(edit, instr);
    }
    return index;
}

static bool
find_nest(const struct ir_edit *edit, uint32_t index, struct nest *nest)
{
    const struct ir_shader *shader = edit->old;
    uint32_t cost = 0;

    if (!find_level(edit, index, &nest->outer))
        return false;

    uint32_t inner = skip_prelude(edit, nest->outer.begin + 1, &cost);

    if (!find_level(edit, inner, &nest->inner) || ir_skip_phis(shader, nest->inner.endif) != nest->outer.end ||
        edit->plans[inner].before || edit->plans[ir_index(shader->instrs[inner].src[0])].uses != 1)
        return false;
    for (uint32_t i = nest->outer.endif + 1, end = ir_skip_phis(shader, nest->outer.endif); i < end; i++) {
        ir_value between = inner_source(shader, nest, &shader->instrs[i], true);
        ir_value outside = ir_sources(shader, &shader->instrs[i])[!nest->outer.in_else];

        if (edit->plans[i].action != IR_KEEP || edit->plans[i].handler)
            return false;
        /* Between two different values, at least one took a move anyway. */
        cost += between != outside && ir_index(between) > index && !opt_from_uniforms(shader, between);
    }
    return cost <= MOST_RUN_IN_VAIN;
}

/* The outer if's else and endif are not copied, so they are free to carry the handlers to their places. */
void
opt_plan_nested_ifs(struct ir_edit *edit)
{
    for (uint32_t i = 1; i < edit->old->count; i++) {
        struct nest found = { { enter }, { leave }, { read_result } };

        if (edit->old->instrs[i].op != IR_IF || !find_nest(edit, i, &found))
            continue;

        struct nest *nest = arena_copy(edit->b->arena, &found, sizeof found);
        uint32_t middle = edit->old->instrs[i].partner, endif = nest->outer.endif;

        ir_edit_keep_branch(edit, i, !nest->outer.in_else);
        edit->plans[middle].handler = &nest->enter;
        ir_edit_move(edit, middle, if_of(&nest->inner));
        edit->plans[endif].handler = &nest->leave;
        ir_edit_move(edit, endif, nest->inner.end);
        for (uint32_t phi = endif + 1, end = ir_skip_phis(edit->old, endif); phi < end; phi++)
            edit->plans[phi].handler = &nest->read;
        i = if_of(&nest->inner);
    }
}
