/* Recipes: straight scalar code over an array of registers, for values that depend only on uniforms.
 *
 * A step is three words: the operation, the destination above it, and then three sources of 21 bits.
 * A constant keeps its bits in the second word, and a uniform the index of its word.
 */
#include "compiler/ir/evaluate.h"

#include "util/array.h"

enum { STEP_WORDS = 3, REGISTER_BITS = 21 };

struct maker {
    struct arena *arena;
    const struct ir_shader *shader;
    uint8_t *needed;
    uint32_t (*places)[4]; /* one more than each component's register */
    ARRAY(uint32_t) words;
    uint32_t registers;
};

static uint32_t
add_step(struct maker *m, enum ir_op op, uint32_t destination, uint64_t operands)
{
    if (destination == UINT32_MAX)
        destination = m->registers++;
    if (destination >= BIT(REGISTER_BITS))
        longjmp(*m->arena->on_failure, 1);
    array_push(m->arena, &m->words, op | destination << 8);
    array_push(m->arena, &m->words, (uint32_t)operands);
    array_push(m->arena, &m->words, (uint32_t)(operands >> 32));
    return destination;
}

static uint64_t
place_of(const struct maker *m, ir_value value, unsigned lane)
{
    return value ? m->places[ir_index(value)][ir_component(value, lane)] - 1 : 0;
}

static uint64_t
pack(uint64_t a, uint64_t b, uint64_t c)
{
    return a | b << REGISTER_BITS | c << 2 * REGISTER_BITS;
}

static void
find_needed(struct maker *m, uint32_t last)
{
    for (uint32_t i = last; i; i--) {
        const struct ir_instr *instr = &m->shader->instrs[i];

        foreach_bit (lane, m->needed[i]) {
            for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
                ir_value source = instr->src[s];

                if (ir_op_has(instr->op, IR_REDUCES) || (instr->op == IR_VEC && s == lane))
                    m->needed[ir_index(source)] |= ir_components_read(source);
                else if (instr->op != IR_VEC)
                    m->needed[ir_index(source)] |= BIT(ir_component(source, lane));
            }
        }
    }
}

static uint32_t
add_reduction(struct maker *m, const struct ir_instr *instr, uint32_t destination)
{
    uint64_t sum = place_of(m, instr->src[0], 0);
    unsigned width = ir_width(instr->src[0]);

    if (instr->op == IR_FDOT)
        sum = add_step(m, IR_FMUL, UINT32_MAX, pack(sum, place_of(m, instr->src[1], 0), 0));
    for (unsigned i = 1; i < width; i++) {
        uint64_t term = place_of(m, instr->src[0], i);
        uint32_t target = i + 1 == width ? destination : UINT32_MAX;

        if (instr->op == IR_FDOT)
            sum = add_step(m, IR_FMAD, target, pack(term, place_of(m, instr->src[1], i), sum));
        else
            sum = add_step(m, instr->op == IR_ALL ? IR_AND : IR_OR, target, pack(term, sum, 0));
    }
    return sum;
}

static uint32_t
add_component(struct maker *m, const struct ir_instr *instr, unsigned lane, uint32_t destination)
{
    const ir_value *src = instr->src;

    switch (instr->op) {
    case IR_CONST: return add_step(m, IR_CONST, destination, instr->bits[lane]);
    case IR_UNDEF: return add_step(m, IR_CONST, destination, 0);
    case IR_UNIFORM: return add_step(m, IR_UNIFORM, destination, 4 * instr->uniform.slot + lane);
    case IR_VEC: return place_of(m, src[lane], 0);
    default: break;
    }
    if (ir_op_has(instr->op, IR_REDUCES))
        return add_reduction(m, instr, destination);
    return add_step(m, instr->op, destination,
                    pack(place_of(m, src[0], lane), place_of(m, src[1], lane), place_of(m, src[2], lane)));
}

struct ir_recipe
ir_make_recipe(struct arena *arena, const struct ir_shader *shader, const ir_value *values, uint32_t count)
{
    struct maker m = { .arena = arena, .shader = shader, .registers = count };
    uint32_t last = 0;

    if (!count)
        return (struct ir_recipe){ 0 };
    for (uint32_t i = 0; i < count; i++)
        last = MAX(last, ir_index(values[i]));
    m.needed = arena_array(arena, uint8_t, last + 1);
    m.places = arena_zalloc(arena, (last + 1) * sizeof *m.places);
    for (uint32_t i = 0; i < count; i++) {
        assert(ir_def(shader, values[i])->flags & IR_FROM_UNIFORMS);
        m.needed[ir_index(values[i])] |= BIT(values[i] & 3);
        m.places[ir_index(values[i])][values[i] & 3] = i + 1;
    }
    find_needed(&m, last);
    for (uint32_t i = 1; i <= last; i++) {
        foreach_bit (lane, m.needed[i])
            m.places[i][lane] = add_component(&m, &shader->instrs[i], lane, m.places[i][lane] - 1) + 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (place_of(&m, values[i], 0) != i)
            add_step(&m, IR_MOV, i, place_of(&m, values[i], 0));
    }
    return (struct ir_recipe){ m.words.items, m.words.count, m.registers };
}

void
ir_evaluate(const struct ir_recipe *recipe, const uint32_t *uniforms, uint32_t *registers)
{
    for (uint32_t i = 0; i < recipe->size; i += STEP_WORDS) {
        const uint32_t *step = &recipe->words[i];
        enum ir_op op = step[0] & 0xff;
        uint32_t *result = &registers[step[0] >> 8];

        if (op == IR_UNIFORM || op == IR_CONST) {
            *result = op == IR_UNIFORM ? uniforms[step[1]] : step[1];
            continue;
        }

        uint64_t operands = step[1] | (uint64_t)step[2] << 32;
        uint32_t a = registers[operands & BIT_MASK(REGISTER_BITS)];
        uint32_t b = registers[operands >> REGISTER_BITS & BIT_MASK(REGISTER_BITS)];
        uint32_t c = registers[operands >> 2 * REGISTER_BITS];

        /* Matrix products are most of what recipes hold. */
        if (op == IR_FMAD)
            *result = float_bits(bits_float(a) * bits_float(b) + bits_float(c));
        else if (op == IR_FMUL)
            *result = float_bits(bits_float(a) * bits_float(b));
        else
            *result = ir_fold(op, a, b, c);
    }
}
