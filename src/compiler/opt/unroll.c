/* Counts the trips of a loop by running the part of it that is constant.
 *
 * This happens as the copy reaches the loop, so an inner loop sees the counter of an outer one that
 * is being unrolled. Any arithmetic may drive the counter, and other breaks may leave sooner.
 */
#include "compiler/opt/internal.h"

/* Unrolling gains more where it turns indexing into plain values. */
enum { MOST_TRIPS = 32, LARGEST_RESULT = 640, MOST_INDEXING_TRIPS = 64, LARGEST_INDEXING_RESULT = 2048 };
enum { LONGEST_BODY = 4096, GROWTH_FACTOR = 8, GROWTH_ALLOWANCE = 16384 };

struct known {
    uint32_t bits[4];
    unsigned mask;
};

struct run {
    struct ir_edit *edit;
    uint32_t loop, end;
    struct known *values, *next; /* from the loop's marker on; `next` holds the header phis' coming values */
    uint32_t *steps, step_count; /* what was constant on the last trip, and the ifs that tested it */
};

static bool
known_lane(const struct run *run, ir_value value, unsigned lane, uint32_t *bits)
{
    if (ir_index(value) < run->loop || ir_is_const(run->edit->old, value)) {
        const struct ir_shader *shader = run->edit->old;

        value = ir_lane(value, lane);
        if (!ir_is_const(shader, value)) {
            shader = &run->edit->b->shader;
            value = ir_edit_value(run->edit, value);
        }
        *bits = ir_const_bits(shader, value, 0);
        return ir_is_const(shader, value);
    }

    const struct known *known = &run->values[ir_index(value) - run->loop];

    *bits = known->bits[ir_component(value, lane)];
    return known->mask & BIT(ir_component(value, lane));
}

static bool
compute_lane(const struct run *run, const struct ir_instr *instr, unsigned lane, uint32_t *bits)
{
    uint32_t in[3] = { 0 };
    bool all = true;

    if (instr->op == IR_VEC)
        return known_lane(run, instr->src[lane], 0, bits);
    for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
        bool known = known_lane(run, instr->src[s], lane, &in[s]);

        *bits = in[s];
        if (known && (instr->op == IR_AND ? !in[s] : instr->op == IR_OR && !~in[s]))
            return true;
        all &= known;
    }
    *bits = ir_fold(instr->op, in[0], in[1], in[2]);
    return all;
}

static void
load_phis(struct run *run, unsigned edge)
{
    const struct ir_shader *shader = run->edit->old;
    uint32_t count = ir_skip_phis(shader, run->loop) - run->loop;

    for (uint32_t i = 1; i < count; i++) {
        const struct ir_instr *phi = &shader->instrs[run->loop + i];

        run->next[i].mask = 0;
        foreach_bit (lane, run->edit->plans[run->loop + i].handler ? 0 : phi->read_mask) {
            if (known_lane(run, ir_sources(shader, phi)[edge], lane, &run->next[i].bits[lane]))
                run->next[i].mask |= BIT(lane);
        }
    }
    memcpy(run->values, run->next, count * sizeof *run->values);
}

/* Gives whether the loop is left. Steps that are no longer constant are dropped. */
static bool
run_trip(struct run *run, bool *can_leave)
{
    const struct ir_shader *shader = run->edit->old;
    uint32_t kept = 0, bits;

    *can_leave = false;
    for (uint32_t i = 0; i < run->step_count; i++) {
        uint32_t index = run->steps[i];
        const struct ir_instr *instr = &shader->instrs[index];
        struct known *result = &run->values[index - run->loop];

        if (instr->op == IR_IF) {
            bool known = known_lane(run, instr->src[0], 0, &bits);

            if (known && shader->instrs[(bits ? instr->partner : ir_endif_of(shader, index)) - 1].op == IR_BREAK)
                return true;
            *can_leave |= known || ir_def(shader, instr->src[0])->op == IR_AND ||
                          ir_def(shader, instr->src[0])->op == IR_OR || ir_def(shader, instr->src[0])->op == IR_NOT;
            run->steps[kept++] = index;
            continue;
        }
        result->mask = 0;
        foreach_bit (lane, instr->read_mask)
            result->mask |= compute_lane(run, instr, lane, &result->bits[lane]) << lane;
        if (result->mask || instr->op == IR_AND || instr->op == IR_OR || instr->op == IR_NOT)
            run->steps[kept++] = index;
    }
    run->step_count = kept;
    return false;
}

static void
list_steps(struct run *run)
{
    const struct ir_shader *shader = run->edit->old;

    for (uint32_t i = run->loop + 1; i < run->end; i++) {
        const struct ir_instr *instr = &shader->instrs[i];

        if (instr->op == IR_IF) {
            uint32_t endif = ir_endif_of(shader, i);

            if (shader->instrs[instr->partner - 1].op == IR_BREAK || shader->instrs[endif - 1].op == IR_BREAK)
                run->steps[run->step_count++] = i;
            i = endif;
        } else if (instr->op == IR_LOOP) {
            i = instr->partner;
        } else if (instr->op == IR_VEC ||
                   (ir_op_has(instr->op, IR_IS_ARITHMETIC) && !ir_op_has(instr->op, IR_REDUCES) &&
                    !ir_needs_chip(instr->op, instr->flags))) {
            run->steps[run->step_count++] = i;
        }
    }
}

/* How many whole trips are worth copying. */
static uint32_t
affordable_trips(const struct ir_edit *edit, uint32_t loop, uint32_t end)
{
    uint32_t cost = 1;
    bool indexes = false;

    for (uint32_t i = loop + 1; i < end; i++) {
        const struct ir_instr *instr = &edit->old->instrs[i];

        cost += instr->op == IR_LOOP ? 16 : opt_cost(edit, instr);
        indexes |= ir_op_has(instr->op, IR_IS_INDEXED) && instr->src[0] && !ir_is_const(edit->old, instr->src[0]);
    }
    return MAX(
        indexes ? MIN(LARGEST_INDEXING_RESULT / cost, MOST_INDEXING_TRIPS) : MIN(LARGEST_RESULT / cost, MOST_TRIPS), 1);
}

/* True if the instruction works on the counter and a constant, which is too small for a sum of two to wrap. */
static bool
applies_constant(const struct ir_shader *shader, const struct ir_instr *instr, ir_value counter, uint32_t *bits)
{
    if (instr->width != 1 || instr->src[0] != counter || !ir_is_const(shader, instr->src[1]))
        return false;
    *bits = ir_const_bits(shader, instr->src[1], 0);
    return *bits < BIT(30);
}

/* A work group shares out its work by for (i = gl_LocalInvocationIndex; i < 50; i += 64), whose start is no constant.
 */
static bool
leaves_by_second_test(struct ir_edit *edit, uint32_t loop)
{
    const struct ir_shader *shader = edit->old;
    uint32_t first = ir_skip_phis(shader, loop), limit, step;
    const struct ir_instr *test = &shader->instrs[first], *branch = test + 1;

    if ((test->op != IR_IGE && test->op != IR_UGE) || branch->op != IR_IF || ir_index(branch->src[0]) != first ||
        shader->instrs[branch->partner - 1].op != IR_BREAK)
        return false;

    ir_value counter = test->src[0];
    const struct ir_instr *phi = ir_def(shader, counter);

    if (ir_index(counter) < loop || phi->width != 1 || edit->plans[ir_index(counter)].handler)
        return false;

    const ir_value *edges = ir_sources(shader, phi);
    const struct ir_instr *next = ir_def(shader, edges[1]);

    return next->op == IR_IADD && applies_constant(shader, next, counter, &step) &&
           applies_constant(shader, test, counter, &limit) &&
           opt_range(edit->b, ir_edit_value(edit, edges[0]), 0, ir_ops[test->op].source_type).low + step >= limit;
}

uint32_t
opt_count_trips(struct ir_edit *edit, uint32_t loop)
{
    struct run run = { edit, loop, edit->old->instrs[loop].partner };
    uint32_t length = run.end - loop, trips = 0;
    bool can_leave = true;

    edit->unrolling_work += length;
    if (length > LONGEST_BODY || edit->unrolling_work > GROWTH_FACTOR * edit->old->count + GROWTH_ALLOWANCE)
        return 0;

    uint32_t limit = affordable_trips(edit, loop, run.end);

    run.values = ir_temporary_array(edit->b, struct known, length);
    run.next = ir_temporary_array(edit->b, struct known, ir_skip_phis(edit->old, loop) - loop);
    run.steps = ir_temporary_array(edit->b, uint32_t, length);
    list_steps(&run);
    for (; trips <= limit && can_leave; trips++) {
        load_phis(&run, trips > 0);
        if (run_trip(&run, &can_leave)) {
            edit->unrolling_work += trips * length;
            return trips + 1;
        }
    }
    if (!leaves_by_second_test(edit, loop))
        return 0;
    edit->unrolling_work += length;
    return 2;
}
