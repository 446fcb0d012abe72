/* Removes phis that merge one value, and distributes an operation that all of a phi's sources apply to after it.
 *
 *     before:   if (c) r = sqrt(x * s); else r = sqrt(s * y);
 *     after:    if (c) t = x; else t = y;   r = sqrt(t * s);
 *
 *     phi(a, itself)                  a, also through any cycle of phis
 *     phi(a, undefined)               a, but only if a is in scope at the phi
 *     phi(mov a.zy, mov a.zy)         a.zy: a source carries its swizzle, so no move is needed
 *     phi(x * s, y * s)               phi(x, y) * s; also for reductions, loads, and sampling with an explicit level
 *
 * Planning peels the shared operations off the phi's sources, outermost first. The copy then makes the phi of what is
 * left, and applies them again, innermost first.
 */
#include "compiler/ir/lower.h"
#include "compiler/opt/internal.h"

enum { MOST_SWEEPS = 16, LONGEST_SHARED_CHAIN = 8 };

/* An operation on each component. The phi stands in for its IR_NONE source. */
struct shared_op {
    enum ir_op op;
    ir_value sources[3];
};

/* A reduction or a load. Its source and its result differ in width, so the phi changes width too:
 *
 *     phi(tex_lod(p, l).zy, tex_lod(q, l).zy)     becomes     tex_lod(phi(p, q), l).zy
 */
struct shared_access {
    struct ir_instr instr; /* IR_NOP if there is none */
    unsigned source;       /* that the phi stands in for */
    ir_value swizzle;      /* the `.zy`; its index means nothing */
};

struct distribution {
    struct ir_handler handler;
    struct shared_op ops[LONGEST_SHARED_CHAIN]; /* outermost first */
    unsigned count;
    struct shared_access access; /* inside all of those */
    unsigned width, components;  /* of the phi as it was, and those that were read */
};

static ir_value
skip_moves(const struct ir_shader *shader, ir_value value)
{
    while (ir_def(shader, value)->op == IR_MOV)
        value = ir_through(ir_def(shader, value)->src[0], value);
    return value;
}

static bool
in_scope_at(const struct ir_shader *shader, ir_value value, const struct ir_instr *phi)
{
    const struct ir_instr *marker = &shader->instrs[phi->phi.marker];

    return ir_is_const(shader, value) || ir_index(value) < (marker->op == IR_LOOP ? phi->phi.marker : marker->partner);
}

static bool
same_value(const struct ir_shader *shader, ir_value x, ir_value y)
{
    if (x == y || !ir_is_const(shader, x) || !ir_is_const(shader, y))
        return x == y;
    for (unsigned lane = 0; lane < ir_width(x); lane++) {
        if (ir_const_bits(shader, x, lane) != ir_const_bits(shader, y, lane))
            return false;
    }
    return true;
}

/* `guesses` holds IR_NONE for a phi that has shown no value yet, and the phi itself if it has several. */
static ir_value
meet_sources(const struct ir_shader *shader, const ir_value *guesses, uint32_t index)
{
    const struct ir_instr *phi = &shader->instrs[index];
    ir_value self = ir_whole(index, phi->width), only = IR_NONE;

    for (uint32_t i = 0; i < phi->phi.count; i++) {
        ir_value source = skip_moves(shader, shader->phi_sources[phi->phi.first + i]);
        enum ir_op op = ir_def(shader, source)->op;

        if (op == IR_UNDEF || (op == IR_PHI && !guesses[ir_index(source)]))
            continue;
        if (op == IR_PHI)
            source = ir_through(guesses[ir_index(source)], source);
        if (only && !same_value(shader, only, source))
            return self;
        only = source;
    }
    return !only || in_scope_at(shader, only, phi) ? only : self;
}

/* Starts from the hope that every phi is needless, which is what lets a cycle prove it. */
static void
remove_needless_phis(struct ir_edit *edit, const uint32_t *phis, uint32_t count)
{
    ir_value *guesses = ir_temporary_array(edit->b, ir_value, edit->old->count);
    bool changed = true;

    for (unsigned sweep = 0; changed && sweep < MOST_SWEEPS; sweep++) {
        changed = false;
        for (uint32_t i = 0; i < count; i++) {
            ir_value guess = meet_sources(edit->old, guesses, phis[i]);

            changed |= guess != guesses[phis[i]];
            guesses[phis[i]] = guess;
        }
        changed &= edit->old->info.loops > 0;
    }
    for (uint32_t i = 0; i < count && !changed; i++) {
        if (!guesses[phis[i]])
            ir_edit_remove(edit, phis[i]);
        else if (ir_index(guesses[phis[i]]) != phis[i])
            ir_edit_replace(edit, phis[i], guesses[phis[i]]);
    }
}

/* Gives the source of `value` that is not shared, or IR_NONE if it is not the operation. */
static ir_value
differing_source(const struct ir_shader *shader, ir_value value, const struct shared_op *shared)
{
    const struct ir_instr *instr = ir_def(shader, value);

    for (unsigned swap = 0; instr->op == shared->op && swap <= ir_op_has(instr->op, IR_COMMUTES); swap++) {
        ir_value differing = IR_NONE;
        bool fits = true;

        for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
            ir_value source = ir_through(instr->src[s < 2 ? s ^ swap : s], value);

            if (shared->sources[s])
                fits &= same_value(shader, source, shared->sources[s]);
            else
                differing = source;
        }
        if (fits)
            return differing;
    }
    return IR_NONE;
}

/* An operation that is free where it stands, on a modifier, in a multiply-add or on the CPU, stays there. */
static bool
all_share(const struct ir_edit *edit, const struct ir_instr *phi, const struct shared_op *shared)
{
    const struct ir_shader *shader = edit->old;
    uint32_t costly = 0;

    for (unsigned s = 0; s < ir_ops[shared->op].sources; s++) {
        if (shared->sources[s] && !in_scope_at(shader, shared->sources[s], phi))
            return false;
    }
    for (uint32_t i = 0; i < phi->phi.count; i++) {
        ir_value value = shader->phi_sources[phi->phi.first + i];
        ir_value operand = differing_source(shader, value, shared);

        if (!operand || edit->plans[ir_index(value)].uses > 1 ||
            (ir_def(shader, value)->flags ^ phi->flags) & IR_STRICTNESS)
            return false;
        if (phi->flags & IR_REPEATABLE && shared->op == IR_FADD && ir_def(shader, value)->contracts)
            return false; /* it is fused as it was written */

        const struct ir_instr *inner = ir_def(shader, operand);
        bool absorbed =
            shared->op == IR_FSAT ? opt_absorbs_saturate(inner) : shared->op == IR_FADD && inner->op == IR_FMUL;

        costly += !absorbed || edit->plans[ir_index(operand)].uses > 1 || opt_from_uniforms(shader, operand);
    }
    return costly > 0;
}

static bool
find_shared_op(const struct ir_edit *edit, const struct ir_instr *phi, struct shared_op *shared)
{
    ir_value first = edit->old->phi_sources[phi->phi.first];
    const struct ir_instr *instr = ir_def(edit->old, first);

    if (!ir_op_has(instr->op, IR_IS_ARITHMETIC) || ir_op_has(instr->op, IR_REDUCES))
        return false;
    *shared = (struct shared_op){ instr->op };
    for (unsigned differing = 0; differing < ir_ops[instr->op].sources; differing++) {
        for (unsigned s = 0; s < ir_ops[instr->op].sources; s++)
            shared->sources[s] = s == differing ? IR_NONE : ir_through(instr->src[s], first);
        if (all_share(edit, phi, shared))
            return true;
    }
    return false;
}

static bool
differs_only_in(const struct ir_edit *edit, const struct ir_instr *phi, unsigned differing)
{
    const struct ir_shader *shader = edit->old;
    const ir_value *values = ir_sources(shader, phi);
    const struct ir_instr *first = ir_def(shader, values[0]);

    for (uint32_t i = 0; i < phi->phi.count; i++) {
        const struct ir_instr *instr = ir_def(shader, values[i]);

        if (instr->op != first->op || instr->immediate != first->immediate || (values[i] ^ values[0]) & 0x3ff ||
            edit->plans[ir_index(values[i])].uses > 1 ||
            (instr->flags ^ phi->flags) & (IR_STRICTNESS | IR_FROM_UNIFORMS))
            return false;
        for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
            ir_value source = instr->src[s];

            if (ir_width(source) != ir_width(first->src[s]) ||
                (s == differing ? !source
                                : !same_value(shader, source, first->src[s]) || !in_scope_at(shader, source, phi)))
                return false;
        }
    }
    return true;
}

/* The index of a sampler or a block must be the same in all lanes, which a phi is not. */
static bool
find_shared_access(const struct ir_edit *edit, const struct ir_instr *phi, struct shared_access *access)
{
    ir_value first = ir_sources(edit->old, phi)[0];
    const struct ir_instr *instr = ir_def(edit->old, first);
    bool movable = ir_op_has(instr->op, IR_REDUCES | IR_IS_TEXTURE) || instr->op == IR_UNIFORM || instr->op == IR_BLOCK;

    if (!movable || ir_op_has(instr->op, IR_READS_QUAD) || instr->src[instr->op == IR_BLOCK ? 1 : IR_TEX_SAMPLER_INDEX])
        return false;
    for (unsigned s = 0; s < MIN(ir_ops[instr->op].sources, IR_TEX_SAMPLER_INDEX); s++) {
        if (differs_only_in(edit, phi, s)) {
            *access = (struct shared_access){ *instr, s, first };
            return true;
        }
    }
    return false;
}

static ir_value
apply_access(struct ir_edit *edit, const struct shared_access *access, ir_value phi)
{
    struct ir_instr instr = access->instr;

    for (unsigned s = 0; s < ir_ops[instr.op].sources; s++)
        instr.src[s] = ir_edit_value(edit, s == access->source ? phi : instr.src[s]);

    ir_value result = ir_op_has(instr.op, IR_REDUCES) ? ir_alu2(edit->b, instr.op, instr.src[0], instr.src[1])
                                                      : ir_copy_load(edit->b, &instr);

    return ir_through(result, access->swizzle);
}

static ir_value
apply_op(struct ir_edit *edit, const struct shared_op *shared, ir_value operand, unsigned components)
{
    ir_value in[3] = { IR_NONE };

    for (unsigned s = 0; s < ir_ops[shared->op].sources; s++)
        in[s] = shared->sources[s] ? ir_edit_value(edit, ir_pick_lanes(shared->sources[s], components)) : operand;
    return ir_alu3(edit->b, shared->op, in[0], in[1], in[2]);
}

/* Redefines some components of the phi as the operations of what they were. */
static void
apply_ops(struct ir_edit *edit, uint32_t phi, const struct distribution *d, unsigned components)
{
    ir_value value = ir_edit_value(edit, ir_pick_lanes(ir_whole(phi, d->width), components));

    for (unsigned i = d->count; i--;)
        value = apply_op(edit, &d->ops[i], value, components);
    ir_edit_define(edit, phi, components, value);
}

/* Runs when the copy has made the phi of the peeled sources. */
static void
copy_distributed(struct ir_edit *edit, uint32_t phi, const struct ir_handler *self)
{
    const struct distribution *d = CONTAINER_OF(self, struct distribution, handler);

    if (d->access.instr.op) {
        ir_value merged = ir_whole(phi, edit->old->instrs[phi].width);

        ir_edit_define(edit, phi, BIT_MASK(d->width), apply_access(edit, &d->access, merged));
    }
    if (!edit->scalarize) {
        apply_ops(edit, phi, d, d->components);
        return;
    }
    foreach_bit (lane, d->components)
        apply_ops(edit, phi, d, BIT(lane));
}

/* The phi's sources are changed where they stand; the old operations are left for the sweep. */
static void
plan_distribution(struct ir_edit *edit, uint32_t index)
{
    struct ir_instr *phi = &edit->old->instrs[index];
    ir_value *sources = &edit->old->phi_sources[phi->phi.first];
    struct distribution d = { { copy_distributed }, .width = phi->width, .components = ir_edit_components(edit, phi) };

    for (; d.count < LONGEST_SHARED_CHAIN && find_shared_op(edit, phi, &d.ops[d.count]); d.count++) {
        for (uint32_t i = 0; i < phi->phi.count; i++)
            sources[i] = differing_source(edit->old, sources[i], &d.ops[d.count]);
    }
    if (find_shared_access(edit, phi, &d.access)) {
        for (uint32_t i = 0; i < phi->phi.count; i++)
            sources[i] = ir_def(edit->old, sources[i])->src[d.access.source];
        phi->width = ir_width(sources[0]);
        phi->read_mask = BIT_MASK(phi->width);
    }
    if (d.count || d.access.instr.op)
        edit->plans[index].handler = &((struct distribution *)arena_copy(edit->b->arena, &d, sizeof d))->handler;
}

void
opt_plan_phis(struct ir_edit *edit)
{
    const struct ir_shader *shader = edit->old;
    uint32_t *phis = ir_temporary_array(edit->b, uint32_t, shader->phi_source_count), count = 0;

    for (uint32_t i = 1; i < shader->count; i++) {
        if (shader->instrs[i].op == IR_PHI)
            phis[count++] = i;
    }
    remove_needless_phis(edit, phis, count);
    for (uint32_t i = 0; i < count; i++) {
        if (edit->plans[phis[i]].action == IR_KEEP && shader->instrs[phis[i]].phi.count > 1)
            plan_distribution(edit, phis[i]);
    }
}
