/* Prunes the operands of min/max trees that cannot decide the result.
 *
 *     before:   min(max(min(float(n), 5), y), 2)
 *     after:    min(max(float(n), y), 2)
 *
 * As in alpha-beta search, each node passes down a window: outside it, the exact value no longer matters. Above, the
 * inner min sees the window (-inf, 2], so its 5 goes. An operand goes if every component has some reason to drop it.
 *
 * Shaders write min(x, 5) to turn a NaN into 5. With an x that may be NaN in place of float(n), the 5 stays, since
 * the max would take the NaN for a low value.
 *
 * A saturate is a node too, and is never split into a min or a max, which unlike it would cost an instruction.
 */
#include <math.h>

#include "compiler/opt/internal.h"

/* How far the search goes from each root. Constants rise to the top of a chain, so they meet at any distance. */
enum { NODES_FOR_EACH_ROOT = 24 };

struct window {
    double low[4], high[4];
    int nan_sign; /* 1 or -1 if the parent treats a NaN as it does the infinity of that sign, else 0 */
};

struct search {
    struct ir_builder *b;
    enum ir_type type;
    unsigned width, budget;
};

static ir_value prune(struct search *s, ir_value value, const struct window *window);

static bool
is_min(enum ir_op op)
{
    return op == IR_FMIN || op == IR_IMIN || op == IR_UMIN;
}

static bool
is_max(enum ir_op op)
{
    return op == IR_FMAX || op == IR_IMAX || op == IR_UMAX;
}

/* The sign of the infinity that a node ignores, as it does a NaN. */
static int
neutral_sign(enum ir_op op)
{
    return is_min(op) ? 1 : -1;
}

static struct window
mirrored(const struct window *window)
{
    struct window result = { .nan_sign = -window->nan_sign };

    for (unsigned i = 0; i < 4; i++) {
        result.low[i] = -window->high[i];
        result.high[i] = -window->low[i];
    }
    return result;
}

/* A max is a min in the mirror, so what follows is written for min. */
static struct ir_range
range_for_min(struct search *s, enum ir_op op, ir_value value, unsigned lane)
{
    struct ir_range range = opt_range(s->b, value, lane, s->type);

    return is_min(op) ? range : (struct ir_range){ -range.high, -range.low, range.maybe_nan };
}

static bool
can_drop(struct search *s, enum ir_op op, ir_value dropped, ir_value kept, const struct window *window)
{
    for (unsigned lane = 0; lane < s->width; lane++) {
        struct ir_range gone = range_for_min(s, op, dropped, lane), stays = range_for_min(s, op, kept, lane);
        double low = is_min(op) ? window->low[lane] : -window->high[lane];
        double high = is_min(op) ? window->high[lane] : -window->low[lane];
        bool never_less = !stays.maybe_nan && gone.low >= stays.high;
        bool already_below = !stays.maybe_nan && stays.high <= low && isfinite(low);
        bool above = gone.low >= high && isfinite(high) && (!stays.maybe_nan || window->nan_sign == neutral_sign(op));

        if (!never_less && !already_below && !above)
            return false;
    }
    return true;
}

static ir_value
prune_beside(struct search *s, enum ir_op op, ir_value value, ir_value sibling, const struct window *outer)
{
    struct window window = *outer;

    window.nan_sign = neutral_sign(op);
    for (unsigned lane = 0; lane < s->width; lane++) {
        struct ir_range range = opt_range(s->b, sibling, lane, s->type);

        if (range.maybe_nan && outer->nan_sign != neutral_sign(op))
            window.nan_sign = 0;
        if (!range.maybe_nan && is_min(op))
            window.high[lane] = MIN(window.high[lane], range.high);
        else if (!range.maybe_nan)
            window.low[lane] = MAX(window.low[lane], range.low);
    }
    return prune(s, value, &window);
}

/* Gives IR_NONE if the node stays as it is. The second operand is judged by what is left of the first. */
static ir_value
prune_operands(struct search *s, enum ir_op op, ir_value x, ir_value y, const struct window *window)
{
    if (can_drop(s, op, y, x, window))
        return prune(s, x, window);
    if (can_drop(s, op, x, y, window))
        return prune(s, y, window);

    ir_value new_x = prune_beside(s, op, x, y, window), new_y = prune_beside(s, op, y, new_x, window);

    return new_x == x && new_y == y ? IR_NONE : ir_alu2(s->b, op, new_x, new_y);
}

static ir_value
prune_saturate(struct search *s, ir_value x, const struct window *outer)
{
    struct window window = *outer;
    bool needed = false;

    window.nan_sign = -1;
    for (unsigned lane = 0; lane < s->width; lane++) {
        struct ir_range range = opt_range(s->b, x, lane, IR_TYPE_FLOAT);
        bool inside = range.low >= 0 && range.high <= 1 && !range.maybe_nan;

        needed |=
            !inside && (window.low[lane] < 0 || window.high[lane] > 1 || (range.maybe_nan && outer->nan_sign != -1));
        window.low[lane] = CLAMP(window.low[lane], 0, 1);
        window.high[lane] = CLAMP(window.high[lane], 0, 1);
    }
    if (!needed)
        return prune(s, x, outer);

    ir_value new_x = prune(s, x, &window);

    return new_x == x ? IR_NONE : ir_alu1(s->b, IR_FSAT, new_x);
}

static ir_value
prune(struct search *s, ir_value value, const struct window *window)
{
    struct ir_instr instr = *ir_built(s->b, value);
    bool is_node = is_min(instr.op) || is_max(instr.op) || instr.op == IR_FSAT || instr.op == IR_FNEG;

    if (!is_node || ir_ops[instr.op].source_type != s->type || !s->budget || !ir_as_strict_as(s->b, &instr))
        return value;
    s->budget--;

    ir_value x = ir_resolve(s->b, ir_through(instr.src[0], value)), pruned;

    /* A shared node stays for its other users, so it is only worth looking past, not rebuilding. */
    if (!ir_used_once(s->b, value)) {
        if (!instr.src[1])
            return value;

        ir_value y = ir_resolve(s->b, ir_through(instr.src[1], value));

        return can_drop(s, instr.op, y, x, window) ? x : can_drop(s, instr.op, x, y, window) ? y : value;
    }
    if (instr.op == IR_FNEG) {
        struct window mirror = mirrored(window);

        pruned = prune(s, x, &mirror);
        return pruned == x ? value : ir_alu1(s->b, IR_FNEG, pruned);
    }
    pruned = instr.op == IR_FSAT
                 ? prune_saturate(s, x, window)
                 : prune_operands(s, instr.op, x, ir_resolve(s->b, ir_through(instr.src[1], value)), window);
    return pruned ? pruned : value;
}

/* min(min(x, c), y) becomes min(min(x, y), c), or min(x, min(c, y)) if y is uniform too: that
 * merges constants whose components order differently. */
static ir_value
raise_constant(struct ir_builder *b, enum ir_op op, ir_value inner, ir_value y)
{
    const struct ir_instr *instr = ir_built(b, inner);

    if (instr->op != op || instr->flags & IR_FROM_UNIFORMS || !ir_used_once(b, inner))
        return IR_NONE;

    ir_value x = ir_through(instr->src[0], inner), constant = ir_through(instr->src[1], inner);

    if (!ir_is_const(&b->shader, constant))
        return IR_NONE;
    if (ir_is_const(&b->shader, y))
        return ir_alu2(b, op, x, ir_alu2(b, op, constant, y));
    return ir_alu2(b, op, ir_alu2(b, op, x, y), constant);
}

/* max(x, 0) where x is at most 1, and min(x, 1) where x is at least 0, are saturates, which are free. */
static bool
is_saturate(struct ir_builder *b, enum ir_op op, ir_value x, ir_value bound)
{
    if ((op != IR_FMIN && op != IR_FMAX) || !ir_is_const(&b->shader, bound))
        return false;
    for (unsigned lane = 0; lane < ir_width(x); lane++) {
        if (bits_float(ir_const_bits(&b->shader, bound, lane)) != (op == IR_FMIN))
            return false;

        struct ir_range range = opt_range(b, x, lane, IR_TYPE_FLOAT);

        if (op == IR_FMIN ? range.low < 0 || range.maybe_nan : range.high > 1)
            return false;
    }
    return true;
}

ir_value
opt_minmax(struct ir_builder *b, enum ir_op op, const ir_value *sources)
{
    static const struct window everything = { { -INFINITY, -INFINITY, -INFINITY, -INFINITY },
                                              { INFINITY, INFINITY, INFINITY, INFINITY } };
    struct search s = { b, ir_ops[op].source_type, ir_width(sources[0]), NODES_FOR_EACH_ROOT };
    ir_value x = sources[0], y = sources[1], result;

    if (op == IR_FSAT)
        return prune_saturate(&s, x, &everything);
    if (!is_min(op) && !is_max(op))
        return IR_NONE;
    if (!can_drop(&s, op, x, y, &everything) && is_saturate(b, op, x, y))
        return ir_alu1(b, IR_FSAT, x);
    result = prune_operands(&s, op, x, y, &everything);
    if (!result)
        result = raise_constant(b, op, x, y);
    return result ? result : raise_constant(b, op, y, x);
}
