/* A module computes what it says, in either byte order, and a damaged one gives a log. */
#include <stdio.h>
#include <stdlib.h>

#include "compiler/ir/access.h"
#include "compiler/ir/interpret.h"
#include "compiler/module.h"
#include "support.h"

enum { MOST_WORDS = 1024 };

static uint32_t original[MOST_WORDS], shared_module[MOST_WORDS];
static size_t size, shared_module_size;

static struct ivy_program *
link_module(enum ivy_stage stage, const uint32_t *words, size_t bytes)
{
    struct ivy_shader *shader =
        ivy_shader_compile((const char *)words, bytes, &(struct ivy_compile_options){ .stage = stage });
    struct ivy_program *program = ivy_program_link(&shader, 1, NULL);

    assert_true(ivy_shader_ok(shader) || strstr(ivy_shader_log(shader), "error: "));
    ivy_shader_release(shader);
    return program;
}

static void
specialize(uint32_t *words, uint32_t count)
{
    assert_int_equal(spirv_specialize(words, size, IVY_STAGE_VERTEX, "main", &(uint32_t){ 7 }, &count, 1), SPECIALIZED);
}

static void
check_position(uint32_t *words, uint32_t count, const float expected[4])
{
    static struct ir_invocation invocation;
    uint32_t block[32] = { [(32 + 48) / 4] = float_bits(7) };
    struct arena scratch = { 0 };

    specialize(words, count);
    struct ivy_program *program = link_module(IVY_STAGE_VERTEX, words, size);
    assert_string_equal(program->log, "");
    assert_int_equal(program->resources[RESOURCE_UNIFORM_BLOCK].items[0].binding, 2);

    invocation.inputs[0][3][1] = float_bits(16);
    assert_true(ir_interpret(&scratch, program->stages[IVY_STAGE_VERTEX].ir,
                             &(struct ir_environment){ .blocks[0] = { block, ARRAY_SIZE(block) }, .most_steps = 10000 },
                             &invocation, 1));
    for (unsigned i = 0; i < 4; i++)
        assert_float_equal(bits_float(invocation.outputs[IR_SLOT_POSITION][i]), expected[i], 1e-4f);
    arena_free(&scratch);
    ivy_program_release(program);
}

static void
control_flow_and_layouts(void **state)
{
    uint32_t words[ARRAY_SIZE(original)];

    check_position(memcpy(words, original, size), 2, (float[]){ 123, 0, 4, 7 });
    for (size_t i = 0; i < size / 4; i++)
        words[i] = __builtin_bswap32(original[i]);
    check_position(words, 99, (float[]){ 124, -2, 4, 7 });
}

static void
specializing_names_what_is_missing(void **state)
{
    uint32_t words[ARRAY_SIZE(original)], one = 1;

    assert_int_equal(spirv_specialize(memcpy(words, original, size), size, IVY_STAGE_FRAGMENT, "main", NULL, NULL, 0),
                     NO_SUCH_ENTRY_POINT);
    assert_int_equal(spirv_specialize(words, size, IVY_STAGE_VERTEX, "main", &one, &one, 1), NO_SUCH_CONSTANT);
}

static void
damaged_modules_give_a_log_or_valid_code(void **state)
{
    uint32_t words[ARRAY_SIZE(original)];
    unsigned seed = 1, refused = 0, tries = 3000;

    for (unsigned i = 0; i < tries; i++) {
        struct arena scratch = { 0 };
        size_t at = 5 + rand_r(&seed) % (size / 4 - 5);

        specialize(memcpy(words, original, size), 3);
        words[at] = i % 2 ? words[5 + rand_r(&seed) % (size / 4 - 5)] : words[at] ^ BIT(rand_r(&seed) % 20);

        struct ivy_program *program = link_module(IVY_STAGE_VERTEX, words, i % 50 ? size : 4 * at);
        const struct ir_shader *ir = program->stages[IVY_STAGE_VERTEX].ir;
        refused += !program->ok;
        assert_null(ir ? ir_validate(&scratch, ir) : NULL);
        arena_free(&scratch);
        ivy_program_release(program);
    }
    assert_in_range(refused, tries / 2, tries - 1);
}

static void
an_instruction_cut_short_is_refused(void **state)
{
    enum { OP_TYPE_STRUCT = 30, ONE_WORD = 1 << 16 };
    uint32_t words[ARRAY_SIZE(original)], *at = words + 5;

    specialize(memcpy(words, original, size), 3);
    while ((uint16_t)*at != OP_TYPE_STRUCT)
        at += *at >> 16;
    for (unsigned i = *at >> 16; i--;)
        at[i] = ONE_WORD | (i ? 0 : OP_TYPE_STRUCT);

    struct ivy_shader *shader = ivy_shader_compile((const char *)words, size, &(struct ivy_compile_options){ 0 });

    assert_non_null(shader);
    assert_non_null(strstr(ivy_shader_log(shader), "too few operands"));
    ivy_shader_release(shader);
}

struct compute_memory {
    uint32_t shared[16], result;
};

static uint32_t *
find_word(const struct ir_instr *instr, uint32_t sources[IR_MAX_SOURCES][4], void *data)
{
    struct compute_memory *memory = data;
    uint32_t word = sources[IR_ACCESS_ADDRESS][0] / 4;

    assert_true(word < ARRAY_SIZE(memory->shared));
    return ir_accesses_shared(instr->op) ? &memory->shared[word] : &memory->result;
}

static void
shared_arrays_of_unlike_strides_do_not_overlap(void **state)
{
    static struct ir_invocation invocation;
    struct compute_memory memory = { 0 };
    struct arena scratch = { 0 };

    assert_int_equal(spirv_specialize(shared_module, shared_module_size, IVY_STAGE_COMPUTE, "main", NULL, NULL, 0),
                     SPECIALIZED);
    struct ivy_program *program = link_module(IVY_STAGE_COMPUTE, shared_module, shared_module_size);
    assert_string_equal(program->log, "");
    assert_true(ir_interpret(&scratch, program->stages[IVY_STAGE_COMPUTE].ir,
                             &(struct ir_environment){ .memory = find_word, .data = &memory, .most_steps = 100 },
                             &invocation, 1));
    assert_int_equal(memory.result, 1);
    arena_free(&scratch);
    ivy_program_release(program);
}

/* Gives the size in bytes, or 0. */
static size_t
read_module(const char *path, uint32_t words[MOST_WORDS])
{
    FILE *file = fopen(path, "rb");

    if (!file)
        return 0;

    size_t bytes = fread(words, 1, MOST_WORDS * sizeof *words, file);
    fclose(file);
    return bytes;
}

int
main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(control_flow_and_layouts),
        cmocka_unit_test(specializing_names_what_is_missing),
        cmocka_unit_test(an_instruction_cut_short_is_refused),
        cmocka_unit_test(damaged_modules_give_a_log_or_valid_code),
        cmocka_unit_test(shared_arrays_of_unlike_strides_do_not_overlap),
    };

    if (argc < 3)
        return EXIT_FAILURE;
    size = read_module(argv[1], original);
    shared_module_size = read_module(argv[2], shared_module);
    return size && shared_module_size ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_FAILURE;
}
