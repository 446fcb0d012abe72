/* Reading IR text for tests, and comparing shaders by shape and by result. */
#include "check.h"

#include <math.h>

#include "compiler/ir/interpret.h"

enum { RUNS = 32, SLOTS_FILLED = 4 };

struct arena test_arena;

int
free_test_arena(void **state)
{
    arena_free(&test_arena);
    return 0;
}

uint32_t
test_random(void)
{
    static uint64_t state = 1;

    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return state >> 32;
}

struct ir_shader *
read_ir(const char *text)
{
    const char *error;
    struct ir_shader *shader = ir_read(&test_arena, text, strlen(text), &error);

    if (!shader)
        fail_msg("%s in:\n%s", error, text);
    return shader;
}

const char *
ir_text(const struct ir_shader *shader)
{
    struct text text = { 0 };

    ir_print(shader, &text);

    const char *copy = arena_strndup(&test_arena, text.data, text.length);

    text_free(&text);
    return copy;
}

struct shape {
    const struct ir_shader *shader;
    uint32_t *order, *rank, count; /* of the instructions that are not constants */
};

static struct shape
shape_of(const struct ir_shader *shader)
{
    struct shape shape = { shader, arena_array(&test_arena, uint32_t, shader->count),
                           arena_array(&test_arena, uint32_t, shader->count) };

    for (uint32_t i = 1; i < shader->count; i++) {
        if (!ir_op_has(shader->instrs[i].op, IR_IS_CONSTANT))
            shape.order[shape.rank[i] = ++shape.count] = i;
    }
    return shape;
}

static bool
same_source(const struct shape *x, ir_value a, const struct shape *y, ir_value b, unsigned lanes)
{
    bool same = ir_def(x->shader, a)->op == ir_def(y->shader, b)->op && ir_width(a) == ir_width(b) &&
                x->rank[ir_index(a)] == y->rank[ir_index(b)];

    foreach_bit (lane, same ? lanes : 0) {
        same &= ir_is_const(x->shader, a) ? ir_const_bits(x->shader, a, lane) == ir_const_bits(y->shader, b, lane)
                                          : ir_component(a, lane) == ir_component(b, lane);
    }
    return same;
}

static bool
same_instruction(const struct shape *x, const struct shape *y, uint32_t rank)
{
    const struct ir_instr *a = &x->shader->instrs[x->order[rank]], *b = &y->shader->instrs[y->order[rank]];

    if (a->op != b->op || ir_source_count(a) != ir_source_count(b) ||
        (!ir_op_has(a->op, IR_IS_CONTROL) && a->immediate != b->immediate))
        return false;
    for (unsigned swap = 0; swap <= ir_op_has(a->op, IR_COMMUTES); swap++) {
        bool same = true;

        for (uint32_t s = 0; s < ir_source_count(a); s++) {
            same &= same_source(x, ir_sources(x->shader, a)[s], y, ir_sources(y->shader, b)[s < 2 ? s ^ swap : s],
                                a->op == IR_OUTPUT ? a->io.mask : 0xf);
        }
        if (same)
            return true;
    }
    return false;
}

bool
same_shape(const struct ir_shader *x, const struct ir_shader *y)
{
    struct shape a = shape_of(x), b = shape_of(y);
    bool same = a.count == b.count;

    for (uint32_t rank = 1; same && rank <= a.count; rank++)
        same = same_instruction(&a, &b, rank);
    return same;
}

static void
echo_coordinates(const struct ir_instr *instr, uint32_t sources[IR_MAX_SOURCES][4], uint32_t result[4], void *data)
{
    memcpy(result, sources[IR_TEX_COORD], sizeof sources[IR_TEX_COORD]);
}

static bool
same_outputs(const struct ir_shader *shader, const struct ir_invocation *x, const struct ir_invocation *y)
{
    bool same = x->discarded == y->discarded;

    foreach_bit (slot, x->discarded ? 0 : shader->info.outputs_written) {
        foreach_bit (lane, shader->info.output_masks[slot]) {
            float a = bits_float(x->outputs[slot][lane]), b = bits_float(y->outputs[slot][lane]);
            bool float_nans = isnan(a) && isnan(b) && !((x->outputs[slot][lane] | y->outputs[slot][lane]) & 0x3fffff);

            same &= x->outputs[slot][lane] == y->outputs[slot][lane] || a == b || float_nans;
        }
    }
    return same;
}

bool
same_results(const struct ir_shader *x, const struct ir_shader *y, const uint32_t *pool, size_t pool_size)
{
    static struct ir_invocation quads[2][IR_QUAD];
    uint32_t uniforms[4 * SLOTS_FILLED];
    struct ir_environment environment = { { uniforms, ARRAY_SIZE(uniforms) },
                                          .texture = echo_coordinates,
                                          .most_steps = 10000 };
    struct arena scratch = { 0 };
    unsigned finished = 0;
    bool same = true;

    for (unsigned run = 0; run < RUNS && same; run++) {
        for (unsigned i = 0; i < ARRAY_SIZE(uniforms); i++) {
            uniforms[i] = pool[test_random() % pool_size];
            for (unsigned lane = 0; lane < IR_QUAD; lane++) {
                quads[0][lane].discarded = quads[1][lane].discarded = false;
                quads[0][lane].inputs[0][i / 4][i % 4] = quads[1][lane].inputs[0][i / 4][i % 4] =
                    pool[test_random() % pool_size];
            }
        }
        arena_reset(&scratch);
        if (!ir_interpret(&scratch, x, &environment, quads[0], IR_QUAD))
            continue;
        finished++;
        same = ir_interpret(&scratch, y, &environment, quads[1], IR_QUAD);
        for (unsigned lane = 0; lane < IR_QUAD; lane++)
            same &= same_outputs(x, &quads[0][lane], &quads[1][lane]);
    }
    arena_free(&scratch);
    return same && finished;
}
