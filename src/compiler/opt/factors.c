/* Regroups sums of products of vectors as they are split into scalars. A product of uniforms costs nothing, a product
 * of scalars one instruction, and any other one for each component. With vectors v and w, scalars s and t, and a
 * uniform u:
 *
 *     v * s * t                     v * (s * t)                    4 instructions for a vec3, not 6
 *     (v * s + w.x) * t + v * u     v * (s * t + u) + w.x * t      5, not 9
 *
 * A tree whose inner values have no other use is multiplied out into terms. Each factor that terms share is then tried
 * outside a bracket, and the cheapest grouping replaces the tree if it is cheaper than what was written.
 *
 * The rules cannot do this: they see one component at a time, and not what its neighbours share. The late round looks
 * again, at the sums of scalars that dots and loops have become by then.
 */
#include "compiler/opt/internal.h"

enum { MOST_FACTORS = 6, MOST_TERMS = 6, MOST_INNER = 24 };

/* A multiply-add is two instructions in SIMD16, which decides between groupings that are otherwise equal. */
enum { INSTRUCTION = 16, FUSION = 1 };

/* A result has the bits of both its operands. */
enum kind { UNIFORM_SCALAR, UNIFORM_VECTOR, VARYING_SCALAR, VARYING_VECTOR, KINDS };

struct term {
    ir_value factors[MOST_FACTORS];
    uint8_t count;
    bool negative;
};

struct sum {
    struct term terms[MOST_TERMS];
    unsigned count;
};

/* An expression, with its price. Its lanes are filled in only once it is really built. */
struct part {
    bool exists, is_product;
    uint8_t kind;
    unsigned cost;
    ir_value lanes[4];
};

struct tree {
    struct ir_edit *edit;
    unsigned width;
    bool builds;
    uint32_t block_start;
    uint32_t inner[MOST_INNER], inner_count; /* the instructions that it takes in */
};

static enum kind
kind_of(const struct tree *t, ir_value factor)
{
    return (opt_from_uniforms(t->edit->old, factor) ? UNIFORM_SCALAR : VARYING_SCALAR) |
           !is_power_of_two(ir_components_read(factor));
}

static unsigned
instructions_for(const struct tree *t, enum kind kind)
{
    return kind == VARYING_VECTOR ? t->width : kind == VARYING_SCALAR;
}

static struct part
leaf(const struct tree *t, ir_value factor)
{
    struct part part = { true, .kind = kind_of(t, factor) };

    for (unsigned lane = 0; t->builds && lane < t->width; lane++)
        part.lanes[lane] = ir_edit_value(t->edit, ir_lane(factor, lane));
    return part;
}

/* Adds y to x, or multiplies x by it. Either may be absent. */
static void
combine(const struct tree *t, enum ir_op op, struct part *x, const struct part *y)
{
    if (!x->exists || !y->exists) {
        *x = x->exists ? *x : *y;
        return;
    }
    unsigned fused = MAX(x->is_product * instructions_for(t, x->kind), y->is_product * instructions_for(t, y->kind));

    x->kind |= y->kind;
    x->is_product = op == IR_FMUL;
    x->cost += y->cost + INSTRUCTION * instructions_for(t, x->kind);
    if (op == IR_FADD && fused)
        x->cost += FUSION * instructions_for(t, x->kind) - INSTRUCTION * fused;
    for (unsigned lane = 0; t->builds && lane < t->width; lane++) {
        x->lanes[lane] = ir_alu2(t->edit->b, op, x->lanes[lane], y->lanes[lane]);
        ir_count_uses(t->edit->b, x->lanes[lane], x->kind == VARYING_SCALAR && t->width > 1);
    }
}

/* A term times a bracket, which may be absent. A uniform scalar is free if the CPU can fold it into a vector. */
static struct part
multiply(const struct tree *t, const struct term *term, struct part bracket)
{
    struct part by_kind[KINDS] = { 0 }, *result = &by_kind[VARYING_VECTOR];

    by_kind[bracket.kind] = bracket;
    for (unsigned i = 0; i < term->count; i++) {
        struct part factor = leaf(t, term->factors[i]);
        combine(t, IR_FMUL, &by_kind[factor.kind], &factor);
    }
    combine(t, IR_FMUL, &by_kind[by_kind[UNIFORM_VECTOR].exists ? UNIFORM_VECTOR : VARYING_SCALAR],
            &by_kind[UNIFORM_SCALAR]);
    combine(t, IR_FMUL, result, &by_kind[VARYING_SCALAR]);
    combine(t, IR_FMUL, result, &by_kind[UNIFORM_VECTOR]);
    for (unsigned lane = 0; t->builds && lane < t->width; lane++) {
        ir_value value = result->exists ? result->lanes[lane] : ir_float(t->edit->b, 1);
        result->lanes[lane] = term->negative ? ir_alu1(t->edit->b, IR_FNEG, value) : value;
    }
    result->exists = true;
    return *result;
}

/* Cheap kinds first, and products last, so that each of those finds a sum to fuse with. */
static struct part
add_up(const struct tree *t, const struct part *parts, unsigned count)
{
    struct part total = { 0 };

    for (unsigned rank = 0; rank < 2 * KINDS; rank++) {
        for (unsigned i = 0; i < count; i++) {
            if (2u * parts[i].kind + parts[i].is_product == rank)
                combine(t, IR_FADD, &total, &parts[i]);
        }
    }
    return total;
}

static unsigned
find_factor(const struct term *term, ir_value factor)
{
    unsigned i = 0;

    while (i < term->count && term->factors[i] != factor)
        i++;
    return i;
}

static unsigned
terms_with(const struct sum *sum, ir_value factor)
{
    unsigned terms = 0;

    for (unsigned i = 0; i < sum->count; i++)
        terms |= (find_factor(&sum->terms[i], factor) < sum->terms[i].count) << i;
    return terms;
}

/* Divides a sum by all that its terms share, and gives that. */
static struct term
take_out_shared(struct sum *sum)
{
    struct term shared = { 0 };

    for (unsigned i = sum->terms[0].count; i--;) {
        ir_value factor = sum->terms[0].factors[i];

        if (terms_with(sum, factor) != BIT_MASK(sum->count))
            continue;
        shared.factors[shared.count++] = factor;
        for (struct term *term = sum->terms; term < sum->terms + sum->count; term++) {
            unsigned place = find_factor(term, factor);
            term->factors[place] = term->factors[--term->count];
        }
    }
    return shared;
}

static struct part cheapest_grouping(const struct tree *t, const struct sum *sum, struct part *done, unsigned count);

/* Puts a set of terms in a bracket, or with none leaves all as they are. `done` has the `count` addends so far. */
static struct part
group(const struct tree *t, const struct sum *sum, unsigned bracketed, struct part *done, unsigned count)
{
    struct sum inside = { 0 }, outside = { 0 };
    struct part addends[MOST_TERMS];

    if (!bracketed) {
        for (unsigned i = 0; i < sum->count; i++)
            done[count++] = multiply(t, &sum->terms[i], (struct part){ 0 });
        return add_up(t, done, count);
    }
    for (unsigned i = 0; i < sum->count; i++) {
        struct sum *side = bracketed & BIT(i) ? &inside : &outside;
        side->terms[side->count++] = sum->terms[i];
    }

    struct term shared = take_out_shared(&inside);

    done[count] = multiply(t, &shared, cheapest_grouping(t, &inside, addends, 0));
    return cheapest_grouping(t, &outside, done, count + 1);
}

static struct part
cheapest_grouping(const struct tree *t, const struct sum *sum, struct part *done, unsigned count)
{
    struct tree trial = *t;
    uint64_t tried = 0; /* a bit for each set of terms */
    unsigned best_set = 0;

    trial.builds = false;
    struct part best = group(&trial, sum, 0, done, count);

    for (const struct term *term = sum->terms; term + 1 < sum->terms + sum->count; term++) {
        for (unsigned i = 0; i < term->count; i++) {
            unsigned set = terms_with(sum, term->factors[i]);

            if (is_power_of_two(set) || tried & BIT64(set))
                continue;
            tried |= BIT64(set);

            struct part part = group(&trial, sum, set, done, count);

            if (part.cost < best.cost) {
                best = part;
                best_set = set;
            }
        }
    }
    return t->builds ? group(t, sum, best_set, done, count) : best;
}

/* A bracket round a difference or an offset stays, since its terms may cancel: (x - start) * scale must be 0 at the
 * start, however large the scale is. */
static bool
may_cancel(const struct tree *t, const struct sum *sum)
{
    for (const struct term *term = sum->terms; sum->count > 1 && term < sum->terms + sum->count; term++) {
        unsigned kind = UNIFORM_SCALAR;

        for (unsigned i = 0; i < term->count; i++)
            kind |= kind_of(t, term->factors[i]);
        if (term->negative || kind < VARYING_SCALAR)
            return true;
    }
    return false;
}

static bool
is_constant(const struct tree *t, ir_value value, float number)
{
    for (unsigned lane = 0; lane < t->width; lane++) {
        if (!ir_is_const(t->edit->old, value) || ir_const_bits(t->edit->old, value, lane) != float_bits(number))
            return false;
    }
    return true;
}

static bool
is_free_arithmetic(const struct ir_instr *instr)
{
    return (instr->op == IR_FADD || instr->op == IR_FMUL || instr->op == IR_FMAD || instr->op == IR_FNEG) &&
           !(instr->flags & (IR_STRICTNESS | IR_FROM_UNIFORMS));
}

static bool expand_operation(struct tree *t, ir_value value, struct sum *sum, struct part *written);

/* Gives a value's terms, and its price as it is written. */
static struct part
expand(struct tree *t, ir_value value, struct sum *sum, bool is_factor)
{
    unsigned components = count_bits(ir_components_read(value)), inner_count = t->inner_count;
    struct part written;

    if (is_free_arithmetic(ir_def(t->edit->old, value)) && t->edit->plans[ir_index(value)].uses == 1 &&
        !t->edit->plans[ir_index(value)].handler && ir_index(value) > t->block_start &&
        (components == 1 || components == t->width) && expand_operation(t, value, sum, &written) &&
        !(is_factor && may_cancel(t, sum)))
        return written;
    t->inner_count = inner_count;
    sum->count = !is_constant(t, value, 0);
    sum->terms[0] = (struct term){ { value }, !is_constant(t, value, 1) };
    return !sum->count || (is_factor && !sum->terms[0].count) ? (struct part){ 0 } : leaf(t, value);
}

static bool
expand_product(struct tree *t, ir_value x, ir_value y, struct sum *sum, struct part *written)
{
    struct sum other;

    *written = expand(t, x, sum, true);

    struct part factor = expand(t, y, &other, true);

    combine(t, IR_FMUL, written, &factor);
    if (other.count != 1)
        SWAP(*sum, other);
    if (other.count != 1 || !sum->count)
        return false;
    for (struct term *term = sum->terms; term < sum->terms + sum->count; term++) {
        if (term->count + other.terms[0].count > MOST_FACTORS)
            return false;
        for (unsigned i = 0; i < other.terms[0].count; i++)
            term->factors[term->count++] = other.terms[0].factors[i];
        term->negative ^= other.terms[0].negative;
    }
    return true;
}

static void
add_term(struct sum *sum, const struct term *term)
{
    for (struct term *other = sum->terms; other < sum->terms + sum->count; other++) {
        if (other->negative != term->negative && other->count == term->count &&
            !memcmp(other->factors, term->factors, term->count * sizeof *term->factors)) {
            *other = sum->terms[--sum->count];
            return;
        }
    }
    sum->terms[sum->count++] = *term;
}

/* False if it does not fit. */
static bool
expand_operation(struct tree *t, ir_value value, struct sum *sum, struct part *written)
{
    const struct ir_instr *instr = ir_def(t->edit->old, value);
    ir_value first = ir_through(instr->src[0], value);
    struct sum rest;

    if (t->inner_count == MOST_INNER)
        return false;
    t->inner[t->inner_count++] = ir_index(value);
    if (instr->op == IR_FADD || instr->op == IR_FNEG)
        *written = expand(t, first, sum, false);
    else if (!expand_product(t, first, ir_through(instr->src[1], value), sum, written))
        return false;
    for (unsigned i = 0; instr->op == IR_FNEG && i < sum->count; i++)
        sum->terms[i].negative ^= true;
    if (instr->op == IR_FMUL || instr->op == IR_FNEG)
        return true;

    struct part addend = expand(t, ir_through(instr->src[instr->op == IR_FADD ? 1 : 2], value), &rest, false);

    if (sum->count + rest.count > MOST_TERMS)
        return false;
    combine(t, IR_FADD, written, &addend);
    for (unsigned i = 0; i < rest.count; i++)
        add_term(sum, &rest.terms[i]);
    return true;
}

struct regrouping {
    struct ir_handler handler;
    struct sum sum;
};

static void
copy_regrouped(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    unsigned components = edit->old->instrs[index].read_mask, lane = 0;
    struct tree t = { edit, count_bits(components), .builds = true };
    struct part addends[MOST_TERMS];
    struct part result = cheapest_grouping(&t, &CONTAINER_OF(self, struct regrouping, handler)->sum, addends, 0);

    foreach_bit (component, components)
        ir_edit_define_lane(edit, index, component, result.lanes[lane++]);
}

/* What a tree holds, roughly: enough to pass over most without multiplying them out. */
struct outline {
    uint64_t leaves;    /* a bit for each, by a hash */
    uint8_t most_cheap; /* uniforms and scalars in one term */
    bool repeats;       /* two terms have a factor in common */
};

static struct outline
outline_source(const struct ir_edit *edit, const struct outline *outlines, const struct ir_instr *user, ir_value source)
{
    struct outline outline = outlines[ir_index(source)];

    if (!outline.leaves || edit->plans[ir_index(source)].uses > 1)
        outline =
            (struct outline){ BIT64((4 * ir_index(source) + (source & 3)) % 61), opt_from_uniforms(edit->old, source) };
    if (user->width > 1 && !opt_from_uniforms(edit->old, source))
        outline.most_cheap += is_power_of_two(ir_components_read(source));
    return outline;
}

static const struct outline *
outline_trees(const struct ir_edit *edit)
{
    struct outline *outlines = ir_temporary_array(edit->b, struct outline, edit->old->count);

    for (uint32_t i = 1; i < edit->old->count; i++) {
        const struct ir_instr *instr = &edit->old->instrs[i];
        struct outline *all = &outlines[i];

        for (unsigned s = 0; is_free_arithmetic(instr) && s < ir_ops[instr->op].sources; s++) {
            struct outline part = outline_source(edit, outlines, instr, instr->src[s]);
            bool adds = instr->op == IR_FADD || s == 2;

            all->repeats |= part.repeats || (adds && all->leaves & part.leaves);
            all->most_cheap = adds ? MAX(all->most_cheap, part.most_cheap) : MIN(all->most_cheap + part.most_cheap, 2);
            all->leaves |= part.leaves;
        }
    }
    return outlines;
}

/* Backwards, so that a tree is taken whole, from its root. The inner values are left for the sweep, since the
 * phi pass may have given them to a phi. A tree keeps to one block, so that nothing moves into a loop. */
void
opt_plan_factors(struct ir_edit *edit)
{
    const struct ir_instr *instrs = edit->old->instrs;
    const struct outline *outlines = outline_trees(edit);
    bool *taken = ir_temporary_array(edit->b, bool, edit->old->count);
    struct tree t = { edit, .block_start = edit->old->count };

    for (uint32_t i = edit->old->count - 1; i; i--) {
        struct regrouping r;
        struct part written, addends[MOST_TERMS];

        if ((!outlines[i].repeats && outlines[i].most_cheap < 2) || taken[i] || edit->plans[i].handler)
            continue;
        if (t.block_start > i) {
            for (t.block_start = i; t.block_start && !ir_op_has(instrs[t.block_start].op, IR_IS_CONTROL);)
                t.block_start--;
        }
        t.width = count_bits(instrs[i].read_mask);
        t.inner_count = 0;
        if (!expand_operation(&t, ir_pick_lanes(ir_whole(i, instrs[i].width), instrs[i].read_mask), &r.sum, &written))
            continue;
        for (unsigned n = 0; n < t.inner_count; n++)
            taken[t.inner[n]] = true;
        if (!r.sum.count || cheapest_grouping(&t, &r.sum, addends, 0).cost >= written.cost)
            continue;
        r.handler.copy = copy_regrouped;
        edit->plans[i].handler = &((struct regrouping *)arena_copy(edit->b->arena, &r, sizeof r))->handler;
    }
}
