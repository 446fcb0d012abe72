/* Finishes a shader: finds the components and the control flow that effects depend on, and keeps only those,
 * in the order that ir.h describes. Strictness spreads along the same edges.
 *
 * One backward walk does nearly all of it. What a loop or an array marks behind the walk goes on a worklist.
 */
#include "compiler/ir/build_state.h"

/* An instruction's mark: the lanes that are read, whether it stays, and its flags of IR_STRICTNESS. */
enum { LANES = 0xf, NEEDED = 0x10, STRICTNESS_SHIFT = 5 };
enum { REPEATABLE = IR_REPEATABLE << STRICTNESS_SHIFT, EXACT = IR_STRICTNESS << STRICTNESS_SHIFT };

/* Three kinds of list run through the entries, newest first: a marker's phis, a loop's breaks and an array's stores. */
struct entry {
    uint32_t guard;     /* the if or loop that must stay for this to run, or 0 */
    uint32_t first_phi; /* of an endif, a loop or an endloop */
    union {
        uint32_t first_break; /* of a loop */
        uint32_t next;        /* of a phi, a break or a store */
    };
    ir_value moved; /* where it is in the result */
};

struct sweep {
    struct ir_builder *b;
    const struct ir_instr *instrs;
    struct entry *entries;
    uint8_t *marks, *array_marks;
    uint32_t *first_store, *new_number; /* of each array */
    uint32_t position;                  /* of the backward walk */
    ARRAY(uint32_t) revisit;
    uint32_t *constants, constant_count, marker_count;
    bool needs_chip; /* some instruction kept so far does */
};

static ALWAYS_INLINE void
mark(struct sweep *s, uint32_t index, unsigned bits)
{
    unsigned before = s->marks[index];

    s->marks[index] = before | bits;
    if (unlikely(index >= s->position) && bits & ~before)
        array_push(s->b->arena, &s->revisit, index);
}

static ALWAYS_INLINE void
mark_lanes(struct sweep *s, ir_value value, unsigned lanes, unsigned status)
{
    mark(s, ir_index(value), ir_components_behind(value, lanes) | status);
}

static void
mark_stores(struct sweep *s, uint32_t array, unsigned bits)
{
    if (!(bits & ~s->array_marks[array]))
        return;
    s->array_marks[array] |= bits;
    for (uint32_t i = s->first_store[array]; i; i = s->entries[i].next) {
        if (s->array_marks[array] & s->instrs[i].array.mask)
            mark(s, i, s->array_marks[array] & (s->instrs[i].array.mask | ~LANES));
    }
}

static void
mark_sources_of_other(struct sweep *s, const struct ir_instr *instr, uint32_t index, unsigned lanes, unsigned status)
{
    switch (instr->op) {
    case IR_PHI:
        for (uint32_t i = 0; i < instr->phi.count; i++)
            mark_lanes(s, s->b->shader.phi_sources[instr->phi.first + i], lanes, status);
        return;
    case IR_VEC:
        foreach_bit (lane, lanes)
            mark_lanes(s, instr->src[lane], 1, status);
        return;
    case IR_OUTPUT: mark_lanes(s, instr->src[0], instr->io.mask, status); return;
    case IR_STORE_OUTPUT:
        mark(s, ir_index(instr->src[IR_PATCH_OFFSET]), ir_components_read(instr->src[IR_PATCH_OFFSET]) | status);
        mark(s, ir_index(instr->src[IR_PATCH_VERTEX]), ir_components_read(instr->src[IR_PATCH_VERTEX]) | status);
        mark_lanes(s, instr->src[IR_PATCH_VALUE], instr->patch.mask, status);
        return;
    case IR_STORE:
        mark_lanes(s, instr->src[0], 1, status);
        mark_lanes(s, instr->src[1], lanes, status);
        return;
    case IR_LOOP:
        for (uint32_t i = s->entries[index].first_break; i; i = s->entries[i].next)
            mark(s, i, status);
        return;
    case IR_LOAD: mark_stores(s, instr->array.index, lanes | status); break;
    default: break;
    }
    for (unsigned i = 0; i < ir_ops[instr->op].sources; i++)
        mark(s, ir_index(instr->src[i]), ir_components_read(instr->src[i]) | status);
}

static ALWAYS_INLINE void
mark_sources(struct sweep *s, uint32_t index)
{
    const struct ir_instr *instr = &s->instrs[index];
    unsigned bits = s->marks[index] |= instr->flags & IR_EXACT ? EXACT : 0;
    unsigned lanes = bits & LANES,
             status = (bits & ~LANES) | (ir_op_has(instr->op, IR_SHOWS_LAST_BIT) ? REPEATABLE : 0);

    /* Running at all does not make a branch's condition strict; choosing a strict phi's value does. */
    mark(s, s->entries[index].guard, instr->op == IR_PHI || !instr->width ? status : NEEDED);
    if (ir_op_works_by_component(instr->op)) {
        mark_lanes(s, instr->src[0], lanes, status);
        mark_lanes(s, instr->src[1], lanes, status);
        mark_lanes(s, instr->src[2], lanes, status);
    } else {
        mark_sources_of_other(s, instr, index, lanes, status);
    }
}

static void
add_to_list(struct sweep *s, uint32_t *list, uint32_t index)
{
    s->entries[index].next = *list;
    *list = index;
}

static unsigned
strictness_of_output(const struct ir_shader *shader, const struct ir_instr *output)
{
    uint64_t slots = output->op == IR_STORE_OUTPUT ? ir_patch_slots(output) : BIT64(output->io.slot);
    uint64_t geometry = BIT64(shader->stage == IVY_STAGE_FRAGMENT ? IR_OUT_DEPTH : IR_SLOT_POSITION);

    /* A level is rounded to a count, and patches that disagree about their shared edge leave a crack. */
    if (shader->stage == IVY_STAGE_TESS_CONTROL)
        geometry |= BIT64(IR_SLOT_TESS_OUTER) | BIT64(IR_SLOT_TESS_INNER);
    if (shader->info.invariant_outputs & slots)
        return EXACT;
    return (shader->info.repeatable_outputs | geometry) & slots ? REPEATABLE : 0;
}

/* An effect is needed for its own sake, except a store to an array, which only a load can need. */
static void
mark_effect(struct sweep *s, uint32_t index)
{
    const struct ir_instr *instr = &s->instrs[index];

    if (instr->op == IR_STORE)
        add_to_list(s, &s->first_store[instr->array.index], index);
    else if (instr->op != IR_OUTPUT && instr->op != IR_STORE_OUTPUT)
        s->marks[index] = NEEDED | BIT_MASK(instr->width);
    else if (instr->io.mask) /* .patch begins as .io does */
        s->marks[index] = NEEDED | strictness_of_output(&s->b->shader, instr);
}

/* A phi's guard is the if or loop whose edges it joins. */
static void
list_phi(struct sweep *s, uint32_t index)
{
    uint32_t marker = s->instrs[index].phi.marker;

    s->entries[index].guard = s->instrs[marker].op == IR_LOOP ? marker : s->instrs[marker].partner;
    add_to_list(s, &s->entries[marker].first_phi, index);
}

/* Finds each instruction's guard and list, and marks the effects. */
static void
find_structure(struct sweep *s)
{
    unsigned control = ir_pass_on(s->b, IR_PASS_DEAD_CF) ? 0 : NEEDED;
    ARRAY(uint32_t) open_loops = { 0 };
    uint32_t guard = 0;

    for (uint32_t i = 1; i < s->b->shader.count; i++) {
        enum ir_op op = s->instrs[i].op;

        /* A mov stands for a phi that proved trivial, and is as free of its place as a constant. */
        s->entries[i].guard = op == IR_MOV || ir_op_has(op, IR_IS_CONSTANT) ? 0 : guard;
        s->constants[s->constant_count] = i;
        s->constant_count += ir_op_has(op, IR_IS_CONSTANT);
        if (likely(ir_op_has(op, IR_IS_PURE)))
            continue;
        s->marker_count += ir_op_has(op, IR_IS_CONTROL);
        switch (op) {
        case IR_PHI: list_phi(s, i); break;
        case IR_BREAK: add_to_list(s, &s->entries[array_last(&open_loops)].first_break, i); break;
        case IR_LOOP: array_push(s->b->arena, &open_loops, i); FALLTHROUGH;
        case IR_IF:
            s->marks[i] = control;
            guard = i;
            break;
        case IR_ENDLOOP: open_loops.count--; FALLTHROUGH;
        case IR_ENDIF: guard = s->entries[guard].guard; break;
        default:
            if (ir_op_has(op, IR_HAS_EFFECT))
                mark_effect(s, i);
        }
    }
}

static ALWAYS_INLINE ir_value
moved_value(const struct sweep *s, ir_value value)
{
    ir_value moved = s->entries[ir_index(value)].moved;

    return likely((moved & 0xff) == IR_SWIZZLE(0, 1, 2, 3)) ? (moved & ~0x3ffu) | (value & 0x3ff)
                                                            : ir_through(moved, value);
}

static ALWAYS_INLINE struct ir_instr *
keep(struct sweep *s, struct ir_shader *result, uint32_t index)
{
    struct ir_instr *instr = &result->instrs[result->count];

    *instr = s->instrs[index];
    instr->read_mask = instr->width ? s->marks[index] & LANES : 0;
    s->entries[index].moved = ir_whole(result->count++, 4);
    return instr;
}

static void
keep_phis(struct sweep *s, struct ir_shader *result, uint32_t marker)
{
    uint32_t new_marker = result->count - 1, ordered = 0;

    for (uint32_t i = s->entries[marker].first_phi, next; i; i = next) {
        next = s->entries[i].next;
        add_to_list(s, &ordered, i);
    }
    for (uint32_t i = ordered; i; i = s->entries[i].next) {
        if (s->marks[i]) {
            struct ir_instr *phi = keep(s, result, i);

            phi->phi.marker = new_marker;
            phi->flags = s->marks[i] >> STRICTNESS_SHIFT;
            result->phi_source_count += phi->phi.count;
        }
    }
}

static void
keep_marker(struct sweep *s, struct ir_shader *result, uint32_t index)
{
    const struct ir_instr *old = &s->instrs[index];
    uint32_t begin = old->op == IR_IF || old->op == IR_LOOP || old->op == IR_BREAK ? index : s->entries[index].guard;

    if (!s->marks[begin])
        return;

    struct ir_instr *instr = keep(s, result, index);
    struct ir_instr *opener = &result->instrs[ir_index(s->entries[begin].moved)];

    if (old->op == IR_IF)
        instr->src[0] = moved_value(s, old->src[0]);
    else if (old->op == IR_ELSE || old->op == IR_ENDLOOP)
        opener->partner = result->count - 1;
    else if (old->op == IR_ENDIF)
        result->instrs[opener->partner].partner = result->count - 1;
    if (old->op == IR_ENDIF || old->op == IR_ENDLOOP)
        instr->partner = ir_index(s->entries[begin].moved);
    keep_phis(s, result, index);
}

static ALWAYS_INLINE void
keep_instruction(struct sweep *s, struct ir_shader *result, uint32_t index)
{
    struct ir_instr *instr = keep(s, result, index);

    instr->flags = (instr->flags & ~IR_STRICTNESS) | s->marks[index] >> STRICTNESS_SHIFT;
    if (instr->op == IR_VEC) {
        foreach_bit (lane, BIT_MASK(instr->width) & ~instr->read_mask)
            instr->src[lane] = instr->src[__builtin_ctz(instr->read_mask)];
    } else if (instr->op == IR_LOAD || instr->op == IR_STORE) {
        instr->array.index = s->new_number[instr->array.index];
        instr->array.mask &= s->marks[index];
    }
    for (unsigned i = 0; i < 3; i++) /* an absent source stays so, and this loop is easier to predict */
        instr->src[i] = moved_value(s, instr->src[i]);
    for (unsigned i = 3; i < ir_ops[instr->op].sources; i++)
        instr->src[i] = moved_value(s, instr->src[i]);

    /* What turns out to need the chip takes its users away from the CPU too. */
    s->needs_chip |= ir_needs_chip(instr->op, instr->flags);
    if (s->needs_chip && instr->flags & IR_FROM_UNIFORMS)
        instr->flags &= ir_derive_flags(result, instr) | IR_STRICTNESS;
}

static void
keep_arrays(struct sweep *s, struct ir_shader *result)
{
    const struct ir_shader *built = &s->b->shader;

    result->arrays = arena_array_uninit(s->b->arena, struct ir_array, built->array_count);
    result->array_count = 0;
    for (uint32_t i = 0; i < built->array_count; i++) {
        s->new_number[i] = result->array_count;
        if (s->array_marks[i])
            result->arrays[result->array_count++] = built->arrays[i];
    }
}

static void
keep_phi_sources(struct sweep *s, struct ir_shader *result)
{
    uint32_t count = 0;

    result->phi_sources = arena_array_uninit(s->b->arena, ir_value, result->phi_source_count);
    for (struct ir_instr *phi = result->instrs; count < result->phi_source_count; phi++) {
        if (phi->op != IR_PHI)
            continue;
        for (uint32_t i = 0; i < phi->phi.count; i++)
            result->phi_sources[count + i] = moved_value(s, s->b->shader.phi_sources[phi->phi.first + i]);
        phi->phi.first = count;
        count += phi->phi.count;
    }
}

static void
keep_marked(struct sweep *s, struct ir_shader *result)
{
    uint32_t count = s->b->shader.count;

    result->count = result->phi_source_count = 0;
    keep(s, result, 0);
    keep_arrays(s, result);
    for (const uint32_t *constant = s->constants; constant < s->constants + s->constant_count; constant++) {
        if (s->marks[*constant])
            keep(s, result, *constant)->line = 0;
    }
    for (uint32_t i = 1; i < count; i++) {
        enum ir_op op = s->instrs[i].op;

        if (ir_op_has(op, IR_IS_CONTROL))
            keep_marker(s, result, i);
        else if (!s->marks[i] || op == IR_PHI || ir_op_has(op, IR_IS_CONSTANT))
            continue;
        else if (op == IR_MOV)
            s->entries[i].moved = moved_value(s, s->instrs[i].src[0]);
        else
            keep_instruction(s, result, i);
    }
    keep_phi_sources(s, result);
}

void
ir_sweep(struct ir_builder *b, struct ir_shader *result)
{
    const struct ir_shader *built = &b->shader;
    struct sweep s = { .b = b, .instrs = built->instrs };

    ir_release_temporaries(b);
    s.entries = ir_temporary_array(b, struct entry, built->count);
    s.marks = ir_temporary_array(b, uint8_t, built->count);
    s.constants = ir_temporary_array(b, uint32_t, built->count);
    s.array_marks = ir_temporary_array(b, uint8_t, built->array_count);
    s.first_store = ir_temporary_array(b, uint32_t, built->array_count);
    s.new_number = ir_temporary_array(b, uint32_t, built->array_count);
    s.marks[0] = 0xff;
    find_structure(&s);
    for (s.position = built->count - 1; s.position; s.position--) {
        if (!s.marks[s.position])
            continue;
        mark_sources(&s, s.position);
        while (s.revisit.count)
            mark_sources(&s, array_pop(&s.revisit));
    }

    uint32_t needed = s.marker_count;
    for (uint32_t i = 0; i < built->count; i++)
        needed += s.marks[i] != 0;
    if (needed > result->count)
        result->instrs = arena_array_uninit(b->arena, struct ir_instr, needed);
    result->stage = built->stage;
    result->info = built->info;
    keep_marked(&s, result);
    ir_derive_info(result);
    ir_release_temporaries(b);
}

void
ir_sweep_again(struct ir_builder *b, struct ir_shader *shader, uint32_t passes)
{
    ir_builder_restart(b, shader, passes);
    memcpy(b->shader.instrs, shader->instrs, shader->count * sizeof *shader->instrs);
    b->shader.count = shader->count;
    if (shader->phi_source_count) {
        ir_add_phi_sources(b, shader->phi_source_count);
        memcpy(b->shader.phi_sources, shader->phi_sources, shader->phi_source_count * sizeof(ir_value));
    }
    ir_sweep(b, shader);
}
