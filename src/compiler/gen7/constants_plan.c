/* Turns a layout of constants into the copies and steps that fill it.
 *
 * The block is the pushed words, the pulled words, and then whatever the steps need besides.
 */
#include "compiler/gen7/constants.h"

enum { PULLED_LINE_WORDS = 16, NEEDED = UINT32_MAX };

struct planner {
    struct arena *arena;
    const struct ir_shader *ir;
    uint32_t *homes; /* for each component of each instruction: 0, NEEDED, or its word plus one */
    ARRAY(uint32_t) image;
    ARRAY(struct gen7_constant_copy) copies;
    ARRAY(struct gen7_constant_step) steps;
    struct gen7_constants result;
};

static enum constant_kind
kind_of(constant_term term)
{
    return term >> 32;
}

/* Makes a word hold a term that is not computed. */
static void
load_term(struct planner *p, uint32_t word, constant_term term)
{
    uint32_t number = (uint32_t)term;
    enum gen7_source source = kind_of(term) - CONSTANT_COPIED;

    if (kind_of(term) <= CONSTANT_LITERAL) {
        p->image.items[word] = number;
        return;
    }
    p->result.sources |= BIT(source);
    if (source == GEN7_SYSTEM)
        p->result.system_values |= BIT64(number / 4);

    struct gen7_constant_copy *last = p->copies.count ? &array_last(&p->copies) : NULL;
    if (last && last->source == source && last->to + last->count == word && last->from + last->count == number)
        last->count++;
    else
        array_push(p->arena, &p->copies, (struct gen7_constant_copy){ word, number, 1, source });
}

static uint32_t
new_word(struct planner *p)
{
    array_push(p->arena, &p->image, 0);
    return p->image.count - 1;
}

static uint32_t *
home_of(struct planner *p, ir_value value, unsigned lane)
{
    ir_value origin = constants_origin(p->ir, value, lane);
    return &p->homes[4 * ir_index(origin) + ir_component(origin, 0)];
}

static unsigned
source_lanes(const struct ir_instr *instr, unsigned component)
{
    if (ir_op_has(instr->op, IR_REDUCES))
        return BIT_MASK(ir_width(instr->src[0]));
    return instr->op == IR_UNIFORM || instr->op == IR_BLOCK ? 1 : BIT(component);
}

static void
mark_sources(struct planner *p, const struct ir_instr *instr, unsigned component)
{
    for (unsigned i = 0; i < ir_ops[instr->op].sources && instr->src[i]; i++) {
        foreach_bit (lane, source_lanes(instr, component)) {
            uint32_t *home = home_of(p, instr->src[i], lane);
            *home = *home ? *home : NEEDED;
        }
    }
}

static void
add_step(struct planner *p, enum ir_op op, uint32_t to, uint32_t a, uint32_t b, uint32_t c)
{
    array_push(p->arena, &p->steps, (struct gen7_constant_step){ op, to, { a, b, c } });
}

static uint32_t
source_word(struct planner *p, const struct ir_instr *instr, unsigned source, unsigned lane)
{
    return source < ir_ops[instr->op].sources ? *home_of(p, instr->src[source], lane) - 1 : 0;
}

static void
add_reduction(struct planner *p, const struct ir_instr *instr, uint32_t to)
{
    bool dot = instr->op == IR_FDOT;

    add_step(p, dot ? IR_FMUL : IR_MOV, to, source_word(p, instr, 0, 0), source_word(p, instr, 1, 0), 0);
    for (unsigned lane = 1; lane < ir_width(instr->src[0]); lane++) {
        uint32_t a = source_word(p, instr, 0, lane);
        if (dot)
            add_step(p, IR_FMAD, to, a, source_word(p, instr, 1, lane), to);
        else
            add_step(p, instr->op == IR_ALL ? IR_AND : IR_OR, to, a, to, 0);
    }
}

static void
compute(struct planner *p, const struct ir_instr *instr, unsigned component, uint32_t to)
{
    if (instr->op == IR_UNIFORM) {
        p->result.sources |= BIT(GEN7_UNIFORMS);
        add_step(p, IR_UNIFORM, to, source_word(p, instr, 0, 0), 4 * instr->uniform.slot + component,
                 MAX(instr->uniform.range, 1) - 1);
    } else if (instr->op == IR_BLOCK) {
        p->result.sources |= BIT(GEN7_BLOCK0 + instr->block.index);
        add_step(p, IR_BLOCK, to, source_word(p, instr, 0, 0), 4 * instr->block.slot + component,
                 GEN7_BLOCK0 + instr->block.index);
    } else if (ir_op_has(instr->op, IR_REDUCES)) {
        add_reduction(p, instr, to);
    } else {
        add_step(p, instr->op, to, source_word(p, instr, 0, component), source_word(p, instr, 1, component),
                 source_word(p, instr, 2, component));
    }
}

/* Sources come before their users, so one sweep back finds what is needed and one forward orders it. */
static void
plan_steps(struct planner *p, const constant_term *terms, uint32_t count, uint32_t last)
{
    p->homes = arena_array(p->arena, uint32_t, last + 4);
    for (uint32_t word = 0; word < count; word++) {
        if (kind_of(terms[word]) == CONSTANT_COMPUTED)
            p->homes[(uint32_t)terms[word]] = word + 1;
    }
    for (uint32_t i = last + 1; i--;) {
        if (p->homes[i])
            mark_sources(p, &p->ir->instrs[i / 4], i % 4);
    }
    for (uint32_t i = 0; i <= last; i++) {
        if (!p->homes[i])
            continue;
        if (p->homes[i] == NEEDED)
            p->homes[i] = new_word(p) + 1;
        constant_term term = constants_term(p->ir, ir_make_value(i / 4, 1, i % 4));
        if (kind_of(term) == CONSTANT_COMPUTED)
            compute(p, &p->ir->instrs[i / 4], i % 4, p->homes[i] - 1);
        else
            load_term(p, p->homes[i] - 1, term);
    }
    for (uint32_t word = 0; word < count; word++) {
        if (kind_of(terms[word]) == CONSTANT_COMPUTED && p->homes[(uint32_t)terms[word]] != word + 1)
            add_step(p, IR_MOV, word, p->homes[(uint32_t)terms[word]] - 1, 0, 0);
    }
}

struct gen7_constants
constants_plan(struct constant_layout *layout)
{
    struct planner p = { .arena = layout->arena, .ir = layout->ir };
    uint32_t pushed = ALIGN_UP(layout->pushed.count, 8), last_computed = 0;
    uint32_t count = pushed + ALIGN_UP(layout->pulled.count, PULLED_LINE_WORDS);
    constant_term *terms = arena_array(p.arena, constant_term, count);

    for (uint32_t word = 0; word < layout->pushed.count; word++)
        terms[word] = layout->pushed.items[layout->mirrored >> word / 8 & 1 ? word & ~4u : word];
    for (uint32_t word = 0; word < layout->pulled.count; word++)
        terms[pushed + word] = layout->pulled.items[word];

    array_reserve(p.arena, &p.image, count);
    for (uint32_t word = 0; word < count; word++) {
        new_word(&p);
        if (kind_of(terms[word]) == CONSTANT_COMPUTED)
            last_computed = MAX(last_computed, (uint32_t)terms[word]);
        else
            load_term(&p, word, terms[word]);
    }
    if (last_computed)
        plan_steps(&p, terms, count, last_computed);
    while (p.image.count % 8)
        new_word(&p);

    p.result.image = p.image.items;
    p.result.copies = p.copies.items;
    p.result.steps = p.steps.items;
    p.result.words = p.image.count;
    p.result.copy_count = p.copies.count;
    p.result.step_count = p.steps.count;
    p.result.push_registers = pushed / 8;
    return p.result;
}
