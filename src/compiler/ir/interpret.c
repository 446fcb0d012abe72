/* The IR's interpreter. As on the chip, all lanes follow one path, and a mask says which of them are running. */
#include "compiler/ir/interpret.h"

#include "compiler/ir/edit.h"
#include "compiler/ir/access.h"

enum { JUNK_BYTE = 0x5a };

typedef uint32_t vector[4];

struct machine {
    const struct ir_shader *shader;
    const struct ir_environment *environment;
    struct ir_invocation *invocations;
    vector (*values)[IR_QUAD];
    vector (*arriving)[IR_QUAD]; /* for each phi, what its last edge carried */
    vector (**arrays)[IR_QUAD];
    struct level {
        unsigned waiting; /* an if's lanes that are on its other side, or a loop's that have left it */
        uint32_t outer_loop;
    } * levels;                /* by marker */
    int64_t patience[IR_QUAD]; /* see IR_DISCARD_PATIENCE */
    unsigned running;
    uint32_t next, loop, ticks;
};

static void
fetch(const struct machine *m, ir_value value, unsigned lane, vector out)
{
    for (unsigned i = 0; i < 4; i++)
        out[i] = m->values[ir_index(value)][lane][ir_component(value, i)];
}

static void
read_memory(struct ir_memory memory, uint64_t slot, vector out)
{
    for (unsigned i = 0; i < 4; i++)
        out[i] = 4 * slot + i < memory.count ? memory.words[4 * slot + i] : 0;
}

static void
store(vector to, const vector from, unsigned mask)
{
    foreach_bit (i, mask)
        to[i] = from[i];
}

static void
differentiate(const struct machine *m, const struct ir_instr *instr, unsigned lane, vector out)
{
    unsigned step = instr->op == IR_DDX ? 1 : 2;
    vector first, second;

    fetch(m, instr->src[0], lane & ~step, first);
    fetch(m, instr->src[0], lane | step, second);
    for (unsigned i = 0; i < 4; i++)
        out[i] = float_bits(bits_float(second[i]) - bits_float(first[i]));
}

static void
access_patch(const struct ir_environment *environment, const struct ir_instr *instr, vector in[IR_MAX_SOURCES],
             vector out)
{
    struct ir_patch_data *patch = instr->op == IR_PATCH_INPUT ? environment->patch_inputs : environment->patch_outputs;
    vector *slots =
        instr->src[IR_PATCH_VERTEX] ? patch->vertices[in[IR_PATCH_VERTEX][0] % IR_MAX_PATCH_VERTICES] : patch->whole;
    uint32_t *slot = slots[instr->patch.slot +
                           (instr->src[IR_PATCH_OFFSET] ? MIN(in[IR_PATCH_OFFSET][0], instr->patch.range - 1u) : 0)];

    if (instr->op == IR_STORE_OUTPUT)
        store(slot, in[IR_PATCH_VALUE], instr->patch.mask);
    store(out, slot, 0xf);
}

static uint32_t
combine(enum ir_atomic atomic, uint32_t old, uint32_t operand, uint32_t comparand)
{
    static const uint8_t ops[IR_ATOMICS] = {
        [IR_ATOMIC_ADD] = IR_IADD,  [IR_ATOMIC_IMIN] = IR_IMIN, [IR_ATOMIC_IMAX] = IR_IMAX, [IR_ATOMIC_UMIN] = IR_UMIN,
        [IR_ATOMIC_UMAX] = IR_UMAX, [IR_ATOMIC_AND] = IR_AND,   [IR_ATOMIC_OR] = IR_OR,     [IR_ATOMIC_XOR] = IR_XOR,
    };

    if (atomic == IR_ATOMIC_EXCHANGE)
        return operand;
    if (atomic == IR_ATOMIC_COMPARE_EXCHANGE)
        return old == comparand ? operand : old;
    return ir_fold(ops[atomic], old, operand, 0);
}

static void
access_memory(const struct ir_environment *environment, const struct ir_instr *instr, bool has_effects,
              vector in[IR_MAX_SOURCES], vector out)
{
    uint32_t *words = environment->memory(instr, in, environment->data);
    unsigned reach = ir_accesses_image(instr->op) ? 1 : 0xf;

    if (ir_accesses_image(instr->op))
        out[3] = 1;
    store(out, words, instr->read_mask & reach);
    if (!has_effects)
        return;
    if (ir_op_has(instr->op, IR_IS_ATOMIC))
        *words = combine(instr->access.atomic, *words, in[IR_ACCESS_DATA][0], in[IR_ACCESS_COMPARAND][0]);
    else if (ir_ops[instr->op].writes)
        store(words, in[IR_ACCESS_DATA], BIT_MASK(ir_width(instr->src[IR_ACCESS_DATA])) & reach);
}

static void
compute(struct machine *m, uint32_t index, unsigned lane, vector in[IR_MAX_SOURCES], vector out)
{
    const struct ir_instr *instr = &m->shader->instrs[index];
    const struct ir_environment *environment = m->environment;
    struct ir_invocation *self = &m->invocations[lane];
    uint64_t offset = instr->src[0] ? in[0][0] : 0;

    switch (instr->op) {
    case IR_UNDEF: memset(out, JUNK_BYTE, sizeof(vector)); break;
    case IR_CONST: store(out, instr->bits, 0xf); break;
    case IR_PHI: store(out, m->arriving[index][lane], 0xf); break;
    case IR_VEC: store(out, (vector){ in[0][0], in[1][0], in[2][0], in[3][0] }, 0xf); break;
    case IR_DDX:
    case IR_DDY: differentiate(m, instr, lane, out); break;
    case IR_INPUT:
        store(out, self->inputs[instr->io.vertex][instr->io.slot], instr->io.interpolation < IR_PLANE_SLOPE1 ? 0xf : 0);
        break;
    case IR_VOTE:
        foreach_bit (voter, m->running)
            out[0] |= m->values[ir_index(instr->src[0])][voter][instr->src[0] & 3];
        break;
    case IR_GROUP_PLACE: store(out, self->group_place, 0xf); break;
    case IR_CLOCK: out[0] = ++m->ticks; break;
    case IR_SYSTEM: store(out, self->system[instr->io.slot], 0xf); break;
    case IR_UNIFORM: read_memory(environment->uniforms, instr->uniform.slot + offset, out); break;
    case IR_BLOCK:
        read_memory(environment->blocks[instr->block.index + MIN(in[1][0], instr->block.more)],
                    instr->block.slot + offset, out);
        break;
    case IR_LOAD:
    case IR_STORE: {
        uint32_t *element =
            m->arrays[instr->array.index][MIN(offset, m->shader->arrays[instr->array.index].length - 1)][lane];

        store(element, in[1], instr->array.mask);
        store(out, element, 0xf);
        break;
    }
    case IR_OUTPUT: store(self->outputs[instr->io.slot], in[0], instr->io.mask); break;
    case IR_PATCH_INPUT:
    case IR_LOAD_OUTPUT:
    case IR_STORE_OUTPUT: access_patch(environment, instr, in, out); break;
    case IR_EMIT:
    case IR_END_PRIMITIVE: environment->emit(self, instr->op, environment->data); break;
    case IR_DISCARD:
        self->discarded |= in[0][0] != 0;
        if (in[0][0])
            m->patience[lane] = m->loop ? 0 : IR_DISCARD_PATIENCE;
        break;
    default:
        if (ir_op_has(instr->op, IR_IS_TEXTURE)) {
            environment->texture(instr, in, out, environment->data);
        } else if (ir_op_has(instr->op, IR_IS_ACCESS)) {
            access_memory(environment, instr, !self->discarded, in, out);
        } else if (ir_op_has(instr->op, IR_IS_DOUBLE)) {
            ir_fold_double(instr->op, in[0], in[1], in[2], out);
        } else if (ir_op_has(instr->op, IR_REDUCES)) {
            out[0] = ir_fold_reduction(instr->op, ir_width(instr->src[0]), in[0], in[1]);
        } else {
            foreach_bit (i, instr->read_mask)
                out[i] = ir_fold(instr->op, in[0][i], in[1][i], in[2][i]);
        }
    }
}

static void
execute(struct machine *m, uint32_t index)
{
    const struct ir_instr *instr = &m->shader->instrs[index];

    foreach_bit (lane, m->running) {
        vector in[IR_MAX_SOURCES] = { 0 }, out = { 0 };

        for (unsigned s = 0; s < ir_ops[instr->op].sources; s++)
            fetch(m, instr->src[s], lane, in[s]);
        compute(m, index, lane, in, out);
        store(m->values[index][lane], out, instr->read_mask);
    }
}

static void
take_edge(struct machine *m, uint32_t marker, uint32_t edge)
{
    for (uint32_t i = marker + 1, end = ir_skip_phis(m->shader, marker); i < end; i++) {
        foreach_bit (lane, m->running)
            fetch(m, ir_sources(m->shader, &m->shader->instrs[i])[edge], lane, m->arriving[i][lane]);
    }
}

static uint32_t
begin_if(struct machine *m, uint32_t index)
{
    const struct ir_instr *instr = &m->shader->instrs[index];
    unsigned taken = 0;

    foreach_bit (lane, m->running)
        taken |= (m->values[ir_index(instr->src[0])][lane][instr->src[0] & 3] != 0) << lane;
    m->levels[index].waiting = m->running & ~taken;
    m->running = taken;
    return taken ? index + 1 : instr->partner;
}

static uint32_t
end_trip(struct machine *m, uint32_t index)
{
    bool wanted = false;

    take_edge(m, m->loop, 1);
    foreach_bit (lane, m->running)
        wanted |= !m->invocations[lane].discarded || --m->patience[lane] > 0;
    if (wanted)
        return m->loop + 1;
    m->running |= m->levels[m->loop].waiting;
    m->loop = m->levels[m->loop].outer_loop;
    return index + 1;
}

/* Gives the next instruction. */
static uint32_t
branch(struct machine *m, uint32_t index)
{
    const struct ir_instr *instr = &m->shader->instrs[index];

    switch (instr->op) {
    case IR_IF: return begin_if(m, index);
    case IR_ELSE:
        take_edge(m, instr->partner, 0);
        SWAP(m->running, m->levels[m->shader->instrs[instr->partner].partner].waiting);
        return m->running ? index + 1 : instr->partner;
    case IR_ENDIF:
        take_edge(m, index, 1);
        m->running |= m->levels[instr->partner].waiting;
        break;
    case IR_LOOP:
        take_edge(m, index, 0);
        m->levels[index] = (struct level){ 0, m->loop };
        m->loop = index;
        break;
    case IR_BREAK:
        take_edge(m, m->shader->instrs[m->loop].partner, instr->ordinal);
        m->levels[m->loop].waiting |= m->running;
        m->running = 0;
        break;
    default: return end_trip(m, index);
    }
    return index + 1;
}

static void *
junk(struct arena *arena, size_t count)
{
    size_t size = count * IR_QUAD * sizeof(vector);

    return memset(arena_alloc(arena, size), JUNK_BYTE, size);
}

static struct machine
new_machine(struct arena *scratch, const struct ir_shader *shader, const struct ir_environment *environment,
            struct ir_invocation *invocations, unsigned count)
{
    struct machine m = { shader, environment, invocations, junk(scratch, shader->count), junk(scratch, shader->count) };

    m.next = 1;
    m.running = BIT_MASK(count);
    m.levels = arena_array(scratch, struct level, shader->count);
    m.arrays = arena_alloc(scratch, shader->array_count * sizeof *m.arrays);
    for (uint32_t i = 0; i < shader->array_count; i++)
        m.arrays[i] = junk(scratch, shader->arrays[i].length);
    return m;
}

static bool
has_ended(const struct machine *m)
{
    return m->next == m->shader->count;
}

static void
step(struct machine *m)
{
    if (ir_op_has(m->shader->instrs[m->next].op, IR_IS_CONTROL))
        m->next = branch(m, m->next);
    else
        execute(m, m->next++);
}

bool
ir_interpret(struct arena *scratch, const struct ir_shader *shader, const struct ir_environment *environment,
             struct ir_invocation *invocations, unsigned count)
{
    struct machine m = new_machine(scratch, shader, environment, invocations, count);

    for (uint64_t steps = 0; !has_ended(&m) && steps < environment->most_steps; steps++)
        step(&m);
    return has_ended(&m);
}

static bool
can_run(const struct machine *m)
{
    return !has_ended(m) && !(m->running && m->shader->instrs[m->next].op == IR_BARRIER);
}

bool
ir_interpret_group(struct arena *scratch, const struct ir_shader *shader, const struct ir_environment *environment,
                   struct ir_invocation *invocations, unsigned count, uint32_t order)
{
    unsigned quads = DIV_ROUND_UP(count, IR_QUAD), awake = 0;
    struct machine *machines = arena_array_uninit(scratch, struct machine, quads);

    for (unsigned i = 0; i < quads; i++)
        machines[i] =
            new_machine(scratch, shader, environment, invocations + i * IR_QUAD, MIN(count - i * IR_QUAD, IR_QUAD));

    /* Those that can run are kept at the front. */
    for (uint64_t steps = 0; steps < environment->most_steps;) {
        for (unsigned i = 0, at_barrier = !awake; at_barrier && i < quads; i++) {
            if (has_ended(&machines[i]))
                continue;
            step(&machines[i]);
            SWAP(machines[i], machines[awake]);
            awake++;
        }
        if (!awake)
            return true;
        order *= 0x915f77f5;

        struct machine *m = &machines[(order >> 16) % awake];
        for (unsigned turn = order ? order >> 8 & 63 : UINT32_MAX;
             turn && can_run(m) && steps++ < environment->most_steps; turn--)
            step(m);
        if (!can_run(m)) {
            awake--;
            SWAP(*m, machines[awake]);
        }
    }
    return false;
}
