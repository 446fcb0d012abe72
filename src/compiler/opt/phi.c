/* Removes phis that merge one value, and moves an operation that all of a phi's sources apply to after it.
 *
 *     phi(a, itself)                  a, also through any cycle of phis
 *     phi(a, undefined)               a, but only if a is in scope at the phi
 *     phi(mov a.zy, mov a.zy)         a.zy: a source carries its swizzle, so no move is needed
 *     phi(x * s, y * s)               phi(x, y) * s; also for reductions, loads, and sampling with an explicit level
 */
#include "compiler/ir/lower.h"
#include "compiler/opt/internal.h"

enum { MOST_SWEEPS = 16, LONGEST_SHARED_CHAIN = 8 };

/* The operations that a phi's sources shared, outermost first. The phi is their IR_NONE source. */
struct shared_chain {
    struct ir_handler handler;
    unsigned count;
    struct shared_op {
        enum ir_op op;
        ir_value sources[3];
    } ops[LONGEST_SHARED_CHAIN];

    /* Innermost, perhaps one that does not work lane by lane. The phi then takes the width of its source. */
    struct ir_instr whole;
    unsigned whole_source;
    ir_value result;     /* has the width of the phi as it was, and the swizzle that its sources put on `whole` */
    unsigned components; /* that were read of it */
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

/* The index of a sampler must be the same in all lanes, which a phi is not. */
static void
share_whole_operation(struct ir_edit *edit, struct ir_instr *phi, struct shared_chain *chain)
{
    ir_value *values = &edit->old->phi_sources[phi->phi.first];
    const struct ir_instr *first = ir_def(edit->old, values[0]);
    bool movable = ir_op_has(first->op, IR_REDUCES | IR_IS_TEXTURE) || first->op == IR_UNIFORM || first->op == IR_BLOCK;

    if (!movable || ir_op_has(first->op, IR_READS_QUAD))
        return;
    for (unsigned s = 0; s < MIN(ir_ops[first->op].sources, IR_TEX_SAMPLER_INDEX); s++) {
        if (!differs_only_in(edit, phi, s))
            continue;
        chain->whole = *first;
        chain->whole_source = s;
        chain->result = values[0];
        for (uint32_t i = 0; i < phi->phi.count; i++)
            values[i] = ir_def(edit->old, values[i])->src[s];
        phi->width = ir_width(values[0]);
        phi->read_mask = BIT_MASK(phi->width);
        return;
    }
}

static void
apply_whole_operation(struct ir_edit *edit, uint32_t index, const struct shared_chain *chain)
{
    struct ir_instr instr = chain->whole;

    instr.src[chain->whole_source] = ir_whole(index, edit->old->instrs[index].width);
    for (unsigned s = 0; s < ir_ops[instr.op].sources; s++)
        instr.src[s] = ir_edit_value(edit, instr.src[s]);

    ir_value value = ir_op_has(instr.op, IR_REDUCES) ? ir_alu2(edit->b, instr.op, instr.src[0], instr.src[1])
                                                     : ir_copy_load(edit->b, &instr);

    ir_edit_define(edit, index, BIT_MASK(ir_width(chain->result)), ir_through(value, chain->result));
}

static ir_value
apply_chain(struct ir_edit *edit, const struct shared_chain *chain, ir_value value, unsigned components)
{
    for (unsigned i = chain->count; i--;) {
        ir_value in[3] = { IR_NONE };

        for (unsigned s = 0; s < ir_ops[chain->ops[i].op].sources; s++) {
            ir_value source = chain->ops[i].sources[s];

            in[s] = source ? ir_edit_value(edit, ir_pick_lanes(source, components)) : value;
        }
        value = ir_alu3(edit->b, chain->ops[i].op, in[0], in[1], in[2]);
    }
    return value;
}

static void
copy_chain(struct ir_edit *edit, uint32_t index, const struct ir_handler *self)
{
    const struct shared_chain *chain = CONTAINER_OF(self, struct shared_chain, handler);
    if (chain->whole.op)
        apply_whole_operation(edit, index, chain);
    for (unsigned left = chain->components, part; left; left &= ~part) {
        part = edit->scalarize ? left & -left : left;

        ir_value merged = ir_edit_value(edit, ir_pick_lanes(ir_whole(index, ir_width(chain->result)), part));

        ir_edit_define(edit, index, part, apply_chain(edit, chain, merged, part));
    }
}

/* The phi's sources are changed where they stand; the old operations are left for the sweep. */
static void
share_operations(struct ir_edit *edit, uint32_t index)
{
    struct ir_instr *phi = &edit->old->instrs[index];
    struct shared_chain chain = { { copy_chain },
                                  .result = ir_whole(index, phi->width),
                                  .components = ir_edit_components(edit, phi) };

    while (chain.count < LONGEST_SHARED_CHAIN && find_shared_op(edit, phi, &chain.ops[chain.count])) {
        ir_value *sources = &edit->old->phi_sources[phi->phi.first];

        for (uint32_t i = 0; i < phi->phi.count; i++)
            sources[i] = differing_source(edit->old, sources[i], &chain.ops[chain.count]);
        chain.count++;
    }
    share_whole_operation(edit, phi, &chain);
    if (chain.count || chain.whole.op)
        edit->plans[index].handler =
            &((struct shared_chain *)arena_copy(edit->b->arena, &chain, sizeof chain))->handler;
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
            share_operations(edit, phis[i]);
    }
}
