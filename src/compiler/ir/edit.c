/* Records edits, and copies single instructions. edit_flow.c walks the shader. */
#include "compiler/ir/edit.h"

#include "compiler/ir/lower.h"

static ALWAYS_INLINE void
count_lane_use(struct ir_edit *edit, ir_value value, unsigned lane, unsigned uses)
{
    uint8_t *count = &edit->plans[ir_index(value)].lane_uses[ir_component(value, lane)];

    *count = MIN(*count + uses, 2);
}

/* A vec hands the uses of each lane on to that lane's source. */
static ALWAYS_INLINE void
count_lane_uses(struct ir_edit *edit, uint32_t index, ir_value source, unsigned s)
{
    const struct ir_instr *instr = &edit->old->instrs[index];
    bool by_lane = instr->op == IR_PHI || ir_op_works_by_component(instr->op);

    if (instr->op == IR_VEC) {
        count_lane_use(edit, source, 0, edit->plans[index].lane_uses[s]);
    } else if (ir_width(source) == 1) {
        count_lane_use(edit, source, 0, 1);
    } else {
        foreach_bit (lane, by_lane ? instr->read_mask : BIT_MASK(ir_width(source)))
            count_lane_use(edit, source, lane, 1);
    }
}

void
ir_edit_begin(struct ir_edit *edit, struct ir_builder *b, const struct ir_shader *shader, uint32_t passes,
              bool scalarize)
{
    ir_builder_restart(b, shader, passes);
    ir_release_temporaries(b);
    *edit = (struct ir_edit){ .b = b, .old = shader, .scalarize = scalarize };
    edit->plans = ir_temporary_array(b, struct ir_plan, shader->count + 1);
    edit->map = ir_temporary(b, shader->count, sizeof *edit->map);
    for (uint32_t i = shader->count - 1; i; i--) {
        const struct ir_instr *instr = &shader->instrs[i];
        const ir_value *sources = ir_sources(shader, instr);

        for (uint32_t s = 0, count = ir_source_count(instr); s < count; s++) {
            /* The lanes of a vec that come from one instruction are one use of it. */
            if (instr->op != IR_VEC || !s || ir_index(sources[s]) != ir_index(sources[s - 1]))
                edit->plans[ir_index(sources[s])].uses++;
            if (scalarize)
                count_lane_uses(edit, i, sources[s], s);
        }
    }
}

void
ir_edit_remove(struct ir_edit *edit, uint32_t index)
{
    edit->plans[index].action = IR_REMOVE;
}

void
ir_edit_replace(struct ir_edit *edit, uint32_t index, ir_value value)
{
    edit->plans[index].action = IR_REPLACE;
    edit->plans[index].operand = value;
}

void
ir_edit_keep_branch(struct ir_edit *edit, uint32_t index, bool then)
{
    edit->plans[index].action = then ? IR_ONLY_THEN : IR_ONLY_ELSE;
}

void
ir_edit_straighten(struct ir_edit *edit, uint32_t loop, uint32_t trips)
{
    edit->plans[loop].action = IR_STRAIGHTEN;
    edit->plans[loop].operand = trips;
}

void
ir_edit_move(struct ir_edit *edit, uint32_t index, uint32_t before)
{
    edit->plans[index].action = IR_MOVED;
    edit->plans[index].next_before = edit->plans[before].before;
    edit->plans[before].before = index;
}

static ALWAYS_INLINE ir_value
new_component(struct ir_edit *edit, uint32_t index, unsigned component)
{
    ir_value value = edit->map[index][component];

    return likely(value) ? ir_facts_apply(&edit->b->facts, value) : ir_make_value(IR_UNDEF_INDEX, 1, 0);
}

/* A fact about only some of its lanes is not worth taking a vector apart for. */
static ir_value
new_vector(struct ir_edit *edit, ir_value old)
{
    const ir_value *map = edit->map[ir_index(old)];
    unsigned width = ir_width(old), swizzle = 0;
    uint32_t index = ir_index(map[old & 3]);
    ir_value lanes[4];
    bool same = index, constant = true;

    for (unsigned i = 0; i < width; i++) {
        ir_value lane = map[ir_component(old, i)];

        same &= ir_index(lane) == index;
        swizzle |= (lane & 3) << 2 * i;
    }
    if (same && !edit->b->facts.newest[index])
        return ir_make_value(index, width, swizzle);
    for (unsigned i = 0; i < width; i++) {
        lanes[i] = new_component(edit, ir_index(old), ir_component(old, i));
        constant &= ir_is_const(&edit->b->shader, lanes[i]);
    }
    return same && !constant ? ir_make_value(index, width, swizzle) : ir_gather(edit->b, lanes, width);
}

ir_value
ir_edit_value(struct ir_edit *edit, ir_value old)
{
    if (!old)
        return IR_NONE;
    if (ir_width(old) > 1)
        return new_vector(edit, old);

    ir_value lane = edit->map[ir_index(old)][old & 3];
    const struct ir_instr *def = ir_built(edit->b, lane);

    /* Facts are about the lanes behind a vec. */
    if (def->op == IR_VEC)
        return ir_facts_apply(&edit->b->facts, def->src[lane & 3]);
    return ir_resolve(edit->b, new_component(edit, ir_index(old), old & 3));
}

void
ir_edit_define(struct ir_edit *edit, uint32_t index, unsigned components, ir_value value)
{
    unsigned lane = 0;

    if (edit->scalarize && ir_width(value) > 1) {
        foreach_bit (component, components)
            edit->map[index][component] = ir_resolve(edit->b, ir_lane(value, lane++));
        return;
    }
    foreach_bit (component, components)
        edit->map[index][component] = ir_lane(value, lane++);
    ir_count_uses(edit->b, value, edit->plans[index].uses);
}

void
ir_edit_define_lane(struct ir_edit *edit, uint32_t index, unsigned lane, ir_value value)
{
    edit->map[index][lane] = value;
    ir_count_uses(edit->b, value, edit->plans[index].lane_uses[lane]);
}

/* A rule that gives back one of the sources has taken over a use of it, rather than added one. */
static ALWAYS_INLINE void
count_uses(struct ir_edit *edit, uint32_t added, ir_value value, const ir_value *sources)
{
    uint32_t *uses = &edit->b->notes[ir_index(value)].uses;
    bool is_source = ir_index(value) == ir_index(sources[0]) || ir_index(value) == ir_index(sources[1]) ||
                     ir_index(value) == ir_index(sources[2]);

    *uses += added - (is_source && *uses && added);
}

static void
copy_scalar_reduction(struct ir_edit *edit, uint32_t index, const struct ir_instr *instr)
{
    enum ir_op join = instr->op == IR_FDOT ? IR_FADD : instr->op == IR_ALL ? IR_AND : IR_OR;
    bool fuses = instr->op == IR_FDOT && edit->contracts && edit->b->strictness == IR_REPEATABLE;
    ir_value sum = IR_NONE;

    for (unsigned i = 0; i < ir_width(instr->src[0]); i++) {
        ir_value term = ir_edit_value(edit, ir_lane(instr->src[0], i));
        ir_value factor = ir_edit_value(edit, instr->src[1] ? ir_lane(instr->src[1], i) : IR_NONE);

        if (sum && fuses) {
            sum = ir_alu3(edit->b, IR_FMAD, term, factor, sum);
            continue;
        }
        term = factor ? ir_alu2(edit->b, IR_FMUL, term, factor) : term;
        sum = sum ? ir_alu2(edit->b, join, sum, term) : term;
    }
    ir_edit_define_lane(edit, index, 0, sum);
}

static void
copy_arithmetic(struct ir_edit *edit, uint32_t index, const struct ir_instr *instr)
{
    unsigned count = ir_ops[instr->op].sources, components = ir_edit_components(edit, instr);
    bool reduces = ir_op_has(instr->op, IR_REDUCES);
    ir_value sources[3] = { IR_NONE }, value;

    if (reduces && edit->scalarize) {
        copy_scalar_reduction(edit, index, instr);
    } else if (edit->scalarize) {
        foreach_bit (lane, components) {
            for (unsigned s = 0; s < count; s++)
                sources[s] = new_component(edit, ir_index(instr->src[s]), ir_component(instr->src[s], lane));
            value = edit->map[index][lane] = ir_alu3(edit->b, instr->op, sources[0], sources[1], sources[2]);
            count_uses(edit, edit->plans[index].lane_uses[lane], value, sources);
        }
    } else {
        unsigned lane = 0;

        for (unsigned s = 0; s < count; s++)
            sources[s] = ir_edit_value(edit, reduces ? instr->src[s] : ir_pick_lanes(instr->src[s], components));
        value = ir_alu3(edit->b, instr->op, sources[0], sources[1], sources[2]);
        foreach_bit (component, components)
            edit->map[index][component] = ir_lane(value, lane++);
        count_uses(edit, edit->plans[index].uses, value, sources);
    }
}

/* Scalar code needs no vec until something that takes a vector asks for one. */
static void
copy_vec(struct ir_edit *edit, uint32_t index, const struct ir_instr *instr)
{
    unsigned components = ir_edit_components(edit, instr), width = 0;
    ir_value lanes[4] = { IR_NONE };

    foreach_bit (lane, components)
        edit->map[index][lane] = lanes[width++] = ir_edit_value(edit, instr->src[lane]);
    if (edit->scalarize)
        return;

    ir_value value = ir_gather(edit->b, lanes, width);

    foreach_bit (component, components)
        edit->map[index][component] = ir_lane(value, count_bits(components & BIT_MASK(component)));
    count_uses(edit, edit->plans[index].uses, value, (ir_value[3]){ lanes[0] });
}

static void
copy_constant(struct ir_edit *edit, uint32_t index, const struct ir_instr *instr)
{
    if (!edit->scalarize) {
        ir_edit_define(edit, index, BIT_MASK(instr->width), ir_const(edit->b, instr->width, instr->bits));
        return;
    }
    foreach_bit (lane, instr->read_mask)
        edit->map[index][lane] = ir_uint(edit->b, instr->bits[lane]);
}

static void
copy_discard(struct ir_edit *edit, const struct ir_instr *instr)
{
    struct ir_builder *b = edit->b;
    ir_value condition = ir_edit_value(edit, instr->src[0]);
    bool always = ir_is_const(&b->shader, condition) && ir_const_bits(&b->shader, condition, 0);
    bool stops_mattering = !edit->old->info.demotes;

    edit->discarded |= always && stops_mattering;
    if (edit->predicate)
        ir_discard(b, always ? edit->predicate : ir_alu2(b, IR_AND, edit->predicate, condition));
    else
        ir_discard(b, condition);
    if (edit->learn && !always && stops_mattering)
        edit->learn(b, condition, false);
}

static void
copy_access(struct ir_edit *edit, uint32_t index, const struct ir_instr *instr)
{
    struct ir_instr copy = *instr;

    for (unsigned s = 0; s < ir_ops[instr->op].sources; s++)
        copy.src[s] = ir_edit_value(edit, instr->src[s]);

    ir_value value = ir_emit_access(edit->b, copy);

    if (value)
        ir_edit_define(edit, index, BIT_MASK(instr->width), value);
}

/* The lanes that a store leaves alone repeat one that it writes. */
static ir_value
stored_value(struct ir_edit *edit, ir_value old, unsigned mask)
{
    unsigned swizzle = 0;

    for (unsigned i = 0; i < 4; i++)
        swizzle |= (mask & BIT(i) ? i : (unsigned)__builtin_ctz(mask)) << 2 * i;
    return ir_edit_value(edit, ir_swizzle(old, ir_width(old), swizzle));
}

static void
copy_other(struct ir_edit *edit, uint32_t index, const struct ir_instr *instr)
{
    struct ir_instr copy = *instr;

    if (instr->op == IR_OUTPUT) {
        copy.src[0] = ir_resolve(edit->b, stored_value(edit, instr->src[0], instr->io.mask));
    } else if (instr->op == IR_STORE) {
        copy.src[0] = ir_edit_value(edit, instr->src[0]);
        copy.src[1] = ir_resolve(edit->b, stored_value(edit, instr->src[1], instr->array.mask));
    } else {
        for (unsigned s = 0; s < ir_ops[instr->op].sources; s++)
            copy.src[s] = instr->op == IR_STORE_OUTPUT && s == IR_PATCH_VALUE
                              ? stored_value(edit, instr->src[s], instr->patch.mask)
                              : ir_edit_value(edit, instr->src[s]);
    }

    ir_value value = ir_op_has(instr->op, IR_ACCESSES_PATCH) ? ir_emit_patch_access(edit->b, copy)
                     : ir_op_has(instr->op, IR_IS_PURE)      ? ir_copy_load(edit->b, &copy)
                                                             : ir_emit(edit->b, &copy);

    if (value)
        ir_edit_define(edit, index, BIT_MASK(instr->width), value);
}

void
ir_edit_copy(struct ir_edit *edit, uint32_t index)
{
    const struct ir_instr *instr = &edit->old->instrs[index];

    if (ir_op_has(instr->op, IR_IS_ALU))
        copy_arithmetic(edit, index, instr);
    else if (instr->op == IR_VEC)
        copy_vec(edit, index, instr);
    else if (instr->op == IR_CONST)
        copy_constant(edit, index, instr);
    else if (ir_op_has(instr->op, IR_IS_ACCESS))
        copy_access(edit, index, instr);
    else if (instr->op == IR_DISCARD)
        copy_discard(edit, instr);
    else if (instr->op != IR_UNDEF)
        copy_other(edit, index, instr);
}
