/* Lets the vertex stage compute what is linear in a fragment shader's inputs, since interpolation gives the same:
 *
 *     vertex:    p = ...;                       p = ...; q = m * vec4(p, 1);
 *     fragment:  texture(s, m * vec4(p, 1))     texture(s, q)
 *
 * Each such value becomes a component of a new varying, which varyings.c then packs with the rest. An interpolation
 * takes the chip as long as two multiply-adds, so a value moves only if it replaces three, or an input.
 */
#include "compiler/opt/internal.h"

/* More varyings take more of the URB, of the setup unit's time, and of a thread's registers. */
enum { MOST_COMPONENTS = 16, MOST_STEPS = 8 };

/* Even a value that replaces an input may need another slot, for which there must be room. */
enum { MOST_SLOTS = 12 };

/* A value that is linear in inputs, and whose intermediate values have no other use. */
struct linear {
    uint8_t steps; /* instructions, after fusion */
    uint8_t interpolation;
    bool exists, is_product, frees_input;
    bool is_part; /* of a larger one */
};

struct finder {
    const struct ir_shader *shader;
    struct linear *values;
    uint32_t *uses;
    uint32_t input_uses[IR_SLOT_COUNT][4];
};

static bool
is_interpolated(const struct ir_instr *instr)
{
    return instr->op == IR_INPUT && instr->io.slot >= IR_SLOT_GENERIC0 && instr->io.interpolation < IR_PLANE_SLOPE1 &&
           (instr->io.interpolation & IR_MODE_BITS) < IR_FLAT;
}

static void
count_uses(struct finder *f)
{
    for (const struct ir_instr *instr = f->shader->instrs; instr < f->shader->instrs + f->shader->count; instr++) {
        const ir_value *sources = ir_sources(f->shader, instr);

        for (uint32_t s = 0, count = ir_source_count(instr); s < count; s++) {
            const struct ir_instr *def = ir_def(f->shader, sources[s]);

            f->uses[ir_index(sources[s])]++;
            foreach_bit (component, def->op == IR_INPUT ? ir_components_read(sources[s]) : 0)
                f->input_uses[def->io.slot][component]++;
        }
    }
}

/* A quotient may be infinite, which interpolation would turn into NaN. Each stage numbers its own blocks. */
static bool
is_coefficient(const struct ir_shader *shader, ir_value value, unsigned depth)
{
    const struct ir_instr *instr = ir_def(shader, value);

    if (instr->op == IR_CONST || instr->op == IR_UNIFORM)
        return instr->flags & IR_FROM_UNIFORMS;
    if (!depth || (instr->op != IR_FADD && instr->op != IR_FMUL && instr->op != IR_FNEG))
        return false;
    return is_coefficient(shader, instr->src[0], depth - 1) &&
           (instr->op == IR_FNEG || is_coefficient(shader, instr->src[1], depth - 1));
}

static struct linear
operand(const struct finder *f, ir_value value)
{
    const struct ir_instr *def = ir_def(f->shader, value);

    if (is_interpolated(def))
        return (struct linear){ 0, def->io.interpolation, true,
                                .frees_input = f->input_uses[def->io.slot][value & 3] == 1 };
    return f->uses[ir_index(value)] == 1 ? f->values[ir_index(value)] : (struct linear){ 0 };
}

static struct linear
classify(const struct finder *f, const struct ir_instr *instr)
{
    struct linear x = operand(f, instr->src[0]), y = operand(f, instr->src[1]);

    if (instr->op == IR_FNEG)
        return x;
    if (x.exists && y.exists ? instr->op != IR_FADD || x.interpolation != y.interpolation
                             : (!x.exists && !y.exists) || !is_coefficient(f->shader, instr->src[x.exists], 3))
        return (struct linear){ 0 };

    unsigned steps = x.steps + y.steps + (instr->op == IR_FMUL || !(x.is_product || y.is_product));

    return (struct linear){ steps, x.interpolation | y.interpolation, steps <= MOST_STEPS, instr->op == IR_FMUL,
                            x.frees_input || y.frees_input };
}

static void
find_linear_values(struct finder *f)
{
    for (uint32_t i = 1; i < f->shader->count; i++) {
        const struct ir_instr *instr = &f->shader->instrs[i];

        if (instr->op != IR_FADD && instr->op != IR_FMUL && instr->op != IR_FNEG)
            continue;
        if (!(instr->flags & (IR_STRICTNESS | IR_FROM_UNIFORMS)))
            f->values[i] = classify(f, instr);

        /* A product that a sum takes in costs nothing where it is. */
        for (unsigned s = 0; s < ir_ops[instr->op].sources; s++) {
            struct linear *source = &f->values[ir_index(instr->src[s])];

            source->is_part |= f->uses[ir_index(instr->src[s])] == 1 &&
                               (f->values[i].exists || (instr->op == IR_FADD && source->is_product));
        }
    }
}

/* Takes the inputs that nothing else reads out of the interface. */
static void
release_inputs(struct finder *f, ir_value value, struct opt_interface *interface)
{
    const struct ir_instr *instr = ir_def(f->shader, value);

    if (instr->op == IR_INPUT) {
        if (!--f->input_uses[instr->io.slot][value & 3])
            interface->masks[instr->io.slot] &= ~BIT(value & 3);
        return;
    }
    for (unsigned s = 0; s < ir_ops[instr->op].sources && !(instr->flags & IR_FROM_UNIFORMS); s++)
        release_inputs(f, instr->src[s], interface);
}

void
opt_find_interpolants(struct ir_builder *b, struct opt_interface *interface, const struct ir_shader *fragment)
{
    struct finder f = { fragment, ir_temporary_array(b, struct linear, fragment->count),
                        ir_temporary_array(b, uint32_t, fragment->count) };
    unsigned components = 0, added = 0, first = IR_SLOT_GENERIC0;

    for (unsigned slot = IR_SLOT_GENERIC0; slot < IR_SLOT_COUNT; slot++) {
        components += count_bits(interface->masks[slot]);
        first = interface->masks[slot] ? slot + 1 : first;
    }
    if (!components || first > IR_SLOT_GENERIC0 + MOST_SLOTS)
        return;
    count_uses(&f);
    find_linear_values(&f);
    for (uint32_t i = 1; i < fragment->count && interface->interpolant_count < OPT_MOST_INTERPOLANTS; i++) {
        struct linear value = f.values[i];
        unsigned place = 4 * first + interface->interpolant_count;

        if (!value.exists || value.is_part || value.steps < (value.frees_input ? 1 : 3) ||
            (!value.frees_input && components + 4 * (added / 4 + 1) > MOST_COMPONENTS))
            continue;
        added += !value.frees_input;
        release_inputs(&f, ir_whole(i, 1), interface);
        interface->masks[place / 4] |= BIT(place % 4);
        interface->interpolants[interface->interpolant_count++] =
            (struct opt_interpolant){ i, place, value.interpolation };
    }
}

ir_value
opt_compute_interpolant(struct ir_builder *b, const struct ir_shader *fragment, ir_value value, ir_value outputs[][4])
{
    const struct ir_instr *instr = ir_def(fragment, value);

    switch (instr->op) {
    case IR_INPUT: return outputs[instr->io.slot][value & 3] ?: ir_float(b, 0);
    case IR_CONST: return ir_uint(b, instr->bits[value & 3]);
    case IR_UNIFORM: return ir_lane(ir_uniform(b, instr->uniform.slot, IR_NONE, 1), value & 3);
    default: break;
    }
    ir_value x = opt_compute_interpolant(b, fragment, instr->src[0], outputs);

    return ir_alu2(b, instr->op, x,
                   instr->op == IR_FNEG ? IR_NONE : opt_compute_interpolant(b, fragment, instr->src[1], outputs));
}
