/* See random_ir.h. */
#include "random_ir.h"

#include "compiler/ir/builder.h"
#include "compiler/program.h"

enum kind { FLOATS, INTEGERS, BOOLEANS, KINDS };
enum { MOST_VARIABLES = 16, ARRAY_LENGTH = 40, DEEPEST_NESTING = 3 };

struct generator {
    struct ir_builder *b;
    uint64_t state;
    bool fragment;
    ir_variable variables[KINDS][MOST_VARIABLES];
    unsigned variable_count, depth, loop_count;
    uint32_t array, table;
    ir_label loops[DEEPEST_NESTING];
};

uint32_t
random_below(uint64_t *state, uint32_t limit)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static uint32_t
below(struct generator *g, uint32_t limit)
{
    return random_below(&g->state, limit);
}

#define ONE_OF(g, ...) (((const uint32_t[]){ __VA_ARGS__ })[below(g, ARRAY_SIZE(((const uint32_t[]){ __VA_ARGS__ })))])

static ir_value expression(struct generator *g, enum kind kind, unsigned width, unsigned depth);

static ir_value
some_lanes(struct generator *g, ir_value whole, unsigned width)
{
    return ir_swizzle(whole, width, below(g, 2) ? IR_SWIZZLE(0, 1, 2, 3) : below(g, 256));
}

static ir_value
constant(struct generator *g, enum kind kind, unsigned width)
{
    uint32_t bits[4];

    for (unsigned i = 0; i < 4; i++) {
        float number = below(g, 2) ? below(g, 2) : ((int)below(g, 200) - 100) / 8.0f;
        bits[i] = kind == FLOATS     ? float_bits(number)
                  : kind == BOOLEANS ? -below(g, 2)
                                     : ONE_OF(g, 0, 1, 7, 255, 40000, 0x12345, ~0u, -77);
    }
    return some_lanes(g, ir_const(g->b, 4, bits), width);
}

static ir_value
index_below_32(struct generator *g, unsigned depth)
{
    return ir_alu2(g->b, IR_AND, expression(g, INTEGERS, 1, depth), ir_uint(g->b, 31));
}

static ir_value
sample(struct generator *g, unsigned depth)
{
    ir_value sources[IR_MAX_SOURCES] = { 0 };
    bool gradients = below(g, 3) == 0;

    for (unsigned i = 0; i < (gradients ? 3 : 2); i++)
        sources[i] = expression(g, FLOATS, i && !gradients ? 1 : 2, depth);
    struct ir_texture texture = { .sampler_count = 1, .target = SAMPLER_2D, .offset_u = below(g, 2) };
    return ir_texture(g->b, gradients ? IR_TEX_GRAD : IR_TEX_LOD, texture, sources);
}

static ir_value
float_load(struct generator *g, unsigned depth)
{
    switch (below(g, depth ? 10 : 5)) {
    case 0: return ir_uniform(g->b, below(g, RANDOM_UNIFORM_SLOTS), IR_NONE, 0);
    case 1: return ir_uniform(g->b, below(g, 4), IR_NONE, 0);
    case 2: return ir_block(g->b, 0, below(g, RANDOM_BLOCK_SLOTS), IR_NONE);
    case 3:
    case 4: return ir_input(g->b, (g->fragment ? IR_SLOT_GENERIC0 : 0) + below(g, RANDOM_INPUTS), IR_SMOOTH);
    case 5: return ir_uniform(g->b, 5, index_below_32(g, depth - 1), 32);
    case 6: return ir_block(g->b, 0, 3, index_below_32(g, depth - 1));
    case 7: return sample(g, depth - 1);
    default: {
        uint32_t array = below(g, 2) ? g->array : g->table;
        return ir_load(g->b, array, index_below_32(g, depth - 1));
    }
    }
}

static ir_value
operation(struct generator *g, enum ir_op op, enum kind kind, unsigned width, unsigned depth)
{
    ir_value sources[3] = { 0 };

    for (unsigned i = 0; i < ir_ops[op].sources; i++)
        sources[i] = expression(g, op == IR_SELECT && !i ? BOOLEANS : kind, width, depth);
    if (ir_op_has(op, IR_IS_MATH) && ir_ops[op].source_type != IR_TYPE_FLOAT)
        sources[1] = ir_alu2(g->b, IR_OR, ir_alu2(g->b, IR_AND, sources[1], ir_uint(g->b, 63)), ir_uint(g->b, 1));
    return ir_alu3(g->b, op, sources[0], sources[1], sources[2]);
}

static ir_value
float_operation(struct generator *g, unsigned width, unsigned depth)
{
    switch (below(g, 12)) {
    case 0: return operation(g, IR_B2F, BOOLEANS, width, depth);
    case 1:
        return ir_alu1(g->b, IR_I2F, ir_alu2(g->b, IR_ISHR, expression(g, INTEGERS, width, depth), ir_uint(g->b, 24)));
    case 2: return ir_splat(operation(g, IR_FDOT, FLOATS, 2 + below(g, 3), depth / 2), 0, width);
    default:
        return operation(g,
                         ONE_OF(g, IR_FADD, IR_FADD, IR_FMUL, IR_FMUL, IR_FMIN, IR_FMAX, IR_FNEG, IR_FABS, IR_FSAT,
                                IR_FFLOOR, IR_FSIGN, IR_FMAD, IR_FLRP),
                         FLOATS, width, depth);
    }
}

static ir_value
integer_operation(struct generator *g, unsigned width, unsigned depth)
{
    switch (below(g, 8)) {
    case 0: return operation(g, ONE_OF(g, IR_INEG, IR_NOT), BOOLEANS, width, depth);
    case 1:
    case 2: return operation(g, IR_F2I, FLOATS, width, depth);
    default:
        return operation(g,
                         ONE_OF(g, IR_IADD, IR_IMUL, IR_IMUL16, IR_IMULH, IR_UMULH, IR_INEG, IR_IABS, IR_IDIV, IR_UREM,
                                IR_IMIN, IR_UMAX, IR_AND, IR_OR, IR_XOR, IR_NOT, IR_SHL, IR_ISHR, IR_UBFE, IR_BITCOUNT,
                                IR_FBH),
                         INTEGERS, width, depth);
    }
}

static ir_value
boolean_operation(struct generator *g, unsigned width, unsigned depth)
{
    switch (below(g, 8)) {
    case 0: return ir_splat(operation(g, ONE_OF(g, IR_ALL, IR_ANY), BOOLEANS, 2 + below(g, 3), depth), 0, width);
    case 1: return operation(g, ONE_OF(g, IR_ILT, IR_IGE, IR_ULT, IR_UGE, IR_IEQ, IR_INE), INTEGERS, width, depth);
    case 2:
    case 3:
    case 4: return operation(g, ONE_OF(g, IR_FLT, IR_FGE, IR_FLT, IR_FEQ, IR_FNE), FLOATS, width, depth);
    default:
        return operation(g, ONE_OF(g, IR_AND, IR_AND, IR_OR, IR_OR, IR_NOT, IR_XOR), BOOLEANS, width,
                         depth + below(g, 2));
    }
}

static ir_value
expression(struct generator *g, enum kind kind, unsigned width, unsigned depth)
{
    unsigned choice = below(g, depth ? 16 : 5);

    if (choice == 0)
        return constant(g, kind, width);
    if (choice < 3 && kind == FLOATS)
        return some_lanes(g, float_load(g, depth), width);
    if (choice < 5)
        return some_lanes(g, ir_read_variable(g->b, g->variables[kind][below(g, g->variable_count)]), width);
    if (choice == 5)
        return operation(g, IR_SELECT, kind, width, depth - 1);
    if (choice < 8 && width > 1) {
        ir_value parts[2] = { expression(g, kind, 1 + below(g, width - 1), depth - 1) };
        parts[1] = expression(g, kind, width - ir_width(parts[0]), depth - 1);
        return ir_vec(g->b, parts, 2);
    }
    return (kind == FLOATS     ? float_operation
            : kind == INTEGERS ? integer_operation
                               : boolean_operation)(g, width, depth - 1);
}

/* Stored floats are small, so that none grows to infinity. */
static ir_value
storable(struct generator *g, enum kind kind, unsigned width)
{
    ir_value value = expression(g, kind, width, below(g, 4));

    if (kind != FLOATS)
        return value;
    return ir_alu2(g->b, IR_FMIN, ir_alu2(g->b, IR_FMAX, value, ir_float(g->b, -20)), ir_float(g->b, 20));
}

static void
assignment(struct generator *g)
{
    enum kind kind = ONE_OF(g, FLOATS, FLOATS, INTEGERS, BOOLEANS);
    ir_variable target = g->variables[kind][below(g, g->variable_count)];
    ir_variable other = g->variables[kind][below(g, g->variable_count)];
    ir_value old = ir_read_variable(g->b, target);
    unsigned width = 1 + below(g, 4), first = below(g, 5 - width);

    if (below(g, 6)) {
        ir_write(g->b, target, ir_insert(g->b, old, storable(g, kind, width), IR_SWIZZLE(0, 1, 2, 3) >> 2 * first));
    } else {
        ir_write(g->b, target, ir_read_variable(g->b, other));
        ir_write(g->b, other, some_lanes(g, old, 4));
    }
}

static void statements(struct generator *g, unsigned count);

static void
loop(struct generator *g)
{
    ir_variable counter = ir_new_variable(g->b, 1);

    ir_write(g->b, counter, ir_alu2(g->b, IR_AND, expression(g, INTEGERS, 1, 1), ir_uint(g->b, 3)));
    ir_label label = g->loops[g->loop_count++] = ir_begin_loop(g->b);
    for (unsigned part = 0, test_at = below(g, 2); part < 2; part++) {
        if (part != test_at) {
            statements(g, 1 + below(g, 4));
            continue;
        }
        ir_write(g->b, counter, ir_alu2(g->b, IR_IADD, ir_read_variable(g->b, counter), ir_uint(g->b, -1)));
        ir_begin_if(g->b, ir_alu2(g->b, IR_ILT, ir_read_variable(g->b, counter), ir_uint(g->b, 0)));
        ir_leave(g->b, label);
        ir_end_if(g->b);
    }
    ir_end_loop(g->b);
    g->loop_count--;
}

static void
branch(struct generator *g)
{
    ir_begin_if(g->b, expression(g, BOOLEANS, 1, 2));
    statements(g, below(g, 4));
    if (g->loop_count && !below(g, 3))
        ir_leave(g->b, g->loops[below(g, g->loop_count)]);
    ir_begin_else(g->b);
    statements(g, below(g, 3));
    ir_end_if(g->b);
}

static void
statements(struct generator *g, unsigned count)
{
    g->depth++;
    while (count--) {
        unsigned choice = below(g, 40);
        if (choice < 7 && g->depth <= DEEPEST_NESTING) {
            (choice < 2 ? loop : branch)(g);
        } else if (choice == 7) {
            ir_value index = index_below_32(g, 1), value = storable(g, FLOATS, 4);
            ir_store(g->b, g->array, index, value, 1 + below(g, 15));
        } else if (choice == 8 && g->fragment && !below(g, 2)) {
            ir_discard(g->b, operation(g, IR_AND, BOOLEANS, 1, 2));
        } else {
            assignment(g);
        }
    }
    g->depth--;
}

static void
declare(struct generator *g)
{
    g->array = ir_new_array(g->b, ARRAY_LENGTH, 4);
    g->table = ir_new_array(g->b, ARRAY_LENGTH, 4);
    for (unsigned i = 0; i < ARRAY_LENGTH; i++) {
        ir_store(g->b, g->array, ir_uint(g->b, i), ir_uniform(g->b, i % 3, IR_NONE, 0), 0xf);
        ir_store(g->b, g->table, ir_uint(g->b, i), constant(g, FLOATS, 4), 0xf);
    }
    for (unsigned i = 0; i < g->variable_count; i++) {
        ir_value value = float_load(g, 0);
        const ir_value initial[KINDS] = { value, ir_alu1(g->b, IR_F2I, value),
                                          ir_alu2(g->b, IR_FLT, value, ir_float(g->b, 0)) };
        for (enum kind kind = 0; kind < KINDS; kind++)
            ir_write(g->b, g->variables[kind][i] = ir_new_variable(g->b, 4), initial[kind]);
    }
}

struct ir_shader *
random_shader(struct arena *arena, enum ivy_stage stage, uint64_t seed)
{
    struct generator g = { ir_builder_new(arena, stage), seed * 0x9e3779b97f4a7c15u, stage == IVY_STAGE_FRAGMENT };

    g.variable_count = ONE_OF(&g, 1, 2, 2, 3, 4, MOST_VARIABLES);
    declare(&g);
    statements(&g, ONE_OF(&g, 1, 2, 4, 8, 24));
    for (unsigned output = 0; output < RANDOM_OUTPUTS; output++) {
        enum kind kind = output % 2 ? INTEGERS : FLOATS;
        ir_value value = expression(&g, kind, 4, 2);
        for (unsigned i = 0; output < 2 && i < g.variable_count; i++)
            value = ir_alu2(g.b, kind == FLOATS ? IR_FMAX : IR_XOR, value, ir_read_variable(g.b, g.variables[kind][i]));
        ir_write_output(g.b, (g.fragment ? IR_OUT_COLOR0 : IR_SLOT_GENERIC0) + output, 0, value);
    }
    return ir_finish(g.b);
}
