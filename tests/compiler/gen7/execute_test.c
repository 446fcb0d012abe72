/* Runs random shaders on the model's EU, and compares each lane with the IR interpreter.
 *
 * Only the EU and its data port are the model's; the sampler and the render targets are the few lines below.
 * Usage: execute_test [FIRST_SEED COUNT]
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "compiler/gen7/kernel.h"
#include "compiler/ir/interpret.h"
#include "compiler/opt/opt.h"
#include "hw/isa_message.h"
#include "model/gpu/eu/thread.h"
#include "random_ir.h"
#include "util/debug.h"

#include <cmocka.h>

enum { LANES = 32, SCRATCH_LOG2_KB = 11, MEMORY_SIZE = 1024 << SCRATCH_LOG2_KB };

static unsigned first_seed = 1, seed_count = 60;

static struct fixture {
    struct gpu gpu;
    struct gpu_binding binding;
    uint16_t pages[MEMORY_SIZE / 4096];
    uint8_t code[MEMORY_SIZE], scratch[MEMORY_SIZE];
    struct eu_cache *cache;
    struct eu_thread *thread;

    unsigned seed;
    const struct gen7_kernel *kernel;
    uint32_t uniforms[4 * RANDOM_UNIFORM_SLOTS], block[4 * RANDOM_BLOCK_SLOTS], *constants;
    float planes[RANDOM_INPUTS][4][4], barycentrics[2][LANES];
    struct ir_invocation expected[LANES];
    uint32_t outputs[LANES][RANDOM_OUTPUTS][4];
    uint32_t live;
    unsigned simd32_runs;
} the;

_Thread_local struct gpu_sender gpu_sender;

void
gpu_report(struct gpu *gpu, const char *rule, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    fail_msg("\nseed %u breaks rule %s", the.seed, rule);
}

void
gpu_hang(struct gpu *gpu, const char *cause)
{
    fail_msg("seed %u hangs: %s", the.seed, cause);
}

void *
gpu_memory(struct gpu *gpu, uint32_t address, uint32_t size, const char *what)
{
    return the.scratch;
}

void
gpu_use(struct gpu *gpu, uint32_t address, uint32_t size, enum gpu_path path, bool write, uint32_t view)
{
}

const struct surface *
resources_surface(struct stage_resources *resources, struct gpu *gpu, enum gpu_stage stage, unsigned index,
                  enum gpu_path path)
{
    static struct surface buffer = { HW_SURFACE_BUFFER };
    bool constants = index == the.kernel->bindings.constants;

    assert_true(constants || index == the.kernel->bindings.first_block);
    buffer.elements = constants ? the.kernel->constants.words / 4 : RANDOM_BLOCK_SLOTS;
    buffer.image = (struct image){ (uint8_t *)(constants ? the.constants : the.block), 16 * buffer.elements - 16, 16 };
    return &buffer;
}

/* The texture gives back u, v, the lod or dudx, and dvdy plus the offset. */
static void
interpret_texture(const struct ir_instr *instr, uint32_t sources[IR_MAX_SOURCES][4], uint32_t result[4], void *data)
{
    float last = instr->op == IR_TEX_GRAD ? bits_float(sources[IR_TEX_DDY][1]) : 0;

    memcpy(result,
           (uint32_t[]){ sources[0][0], sources[0][1], sources[1][0], float_bits(last + instr->texture.offset_u) }, 16);
}

static uint32_t *
element(const eu_register *data, enum isa_sampler_mode mode, unsigned lane, unsigned n)
{
    uint32_t *words = (uint32_t *)data;

    return mode == ISA_SAMPLER_SIMD4X2 ? &words[n / 4 * 8 + lane + n % 4] : &words[8 * mode * n + lane];
}

void
eu_sampler_message(struct eu_thread *thread, const struct eu_message *message)
{
    static const uint8_t positions[2][2][4] = { { { 1, 2, 0, 15 }, { 0, 3, 1, 5 } },
                                                { { 0, 1, 4, 15 }, { 0, 1, 4, 7 } } };
    enum isa_sampler_mode mode = isa_desc_get(message->descriptor, ISA_DESC_SAMPLER_MODE);
    unsigned type = isa_desc_get(message->descriptor, ISA_DESC_SAMPLER_TYPE), vec4 = mode == ISA_SAMPLER_SIMD4X2;
    unsigned parameters = vec4 ? 4 * message->length : message->length / mode;
    uint32_t results[LANES][4], lanes = message->enables & (vec4 ? 0x11 : BIT_MASK(8 * mode));

    foreach_bit (lane, lanes) {
        if (type == ISA_SAMPLE_LD) {
            const struct surface *buffer = resources_surface(NULL, NULL, 0, message->descriptor & 0xff, 0);
            uint32_t index = *element(message->data, mode, lane, 0);
            assert_in_range(index, 0, buffer->elements - 1);
            memcpy(results[lane], buffer->image.data + 16 * index, 16);
            continue;
        }
        for (unsigned c = 0; c < 4; c++) {
            unsigned position = positions[vec4][type == ISA_SAMPLE_D][c];
            results[lane][c] = position < parameters ? *element(message->data, mode, lane, position) : 0;
        }
        results[lane][3] = float_bits(bits_float(results[lane][3]) + (message->header ? message->header[2] >> 8 : 0));
    }
    foreach_bit (lane, lanes) {
        for (unsigned c = 0; c < 4; c++)
            *element(message->response, mode, lane, c) = results[lane][c];
    }
}

void
eu_render_message(struct eu_thread *thread, const struct eu_message *message)
{
    unsigned target = isa_desc_get(message->descriptor, ISA_DESC_SURFACE);
    unsigned registers = isa_desc_get(message->descriptor, ISA_DESC_RT_KIND) == ISA_RT_SIMD16 ? 2 : 1;
    unsigned first = 16 * isa_desc_get(message->descriptor, ISA_DESC_RT_SLOT_GROUP);

    assert_int_equal(message->header ? message->header[2] : 0, target);
    if (message->header)
        the.live &= ~((~message->data[0][7] & 0xffff) << first);
    for (unsigned i = 0; i < 4 * 8 * registers; i++)
        the.outputs[first + i / 4][target][i % 4] =
            *element(message->data + !!message->header, registers, i / 4, i % 4);
}

static float
small_number(uint64_t *state)
{
    return ((int)random_below(state, 33) - 16) / 4.0f;
}

/* Every input of a lane is a plane's value at the lane's barycentrics. */
static void
choose_inputs(bool fragment)
{
    uint64_t state = the.seed;

    for (unsigned i = 0; i < ARRAY_SIZE(the.uniforms); i++)
        the.uniforms[i] = float_bits(small_number(&state));
    for (unsigned i = 0; i < ARRAY_SIZE(the.block); i++)
        the.block[i] = float_bits(small_number(&state));
    for (unsigned i = 0; i < 2 * LANES; i++)
        the.barycentrics[i % 2][i / 2] = small_number(&state) / 2;
    memset(the.expected, 0, sizeof the.expected);
    for (unsigned i = 0; i < 4 * RANDOM_INPUTS; i++) {
        float *plane = the.planes[i / 4][i % 4];
        for (unsigned term = 0; term < 4; term++)
            plane[term] = small_number(&state);
        for (unsigned lane = 0; lane < LANES; lane++)
            the.expected[lane].inputs[0][(fragment ? IR_SLOT_GENERIC0 : 0) + i / 4][i % 4] =
                float_bits(plane[0] * the.barycentrics[0][lane] + plane[1] * the.barycentrics[1][lane] + plane[3]);
    }
}

/* Gives the register after the pushed constants. */
static eu_register *
begin_thread(enum gen7_width width, enum gpu_stage stage, eu_register **registers)
{
    const struct gen7_entry *entry = &the.kernel->entries[width];

    the.gpu.instruction_epoch++;
    the.gpu.draw_serial++;
    the.gpu.state.vs[3] = the.gpu.state.ps[3] = log2_floor(the.kernel->scratch_size / 1024);
    *registers = eu_begin(the.thread, eu_kernel_at(the.cache, &the.gpu, entry->offset), stage);
    memcpy(*registers + entry->start_register, the.constants, ISA_GRF_SIZE * the.kernel->constants.push_registers);
    return *registers + entry->start_register + the.kernel->constants.push_registers;
}

static void
run_fragments(enum gen7_width width)
{
    eu_register *registers, *setup = begin_thread(width, GPU_PS, &registers);
    unsigned halves = width == GEN7_SIMD32 ? 2 : 1;

    the.live = BIT_MASK(8 << width);
    the.simd32_runs += width == GEN7_SIMD32;
    for (unsigned half = 0; half < halves; half++)
        registers[1 + half][7] = (the.live & 0xffff) * 0x10001;
    for (unsigned i = 0; the.kernel->fragment.barycentrics && i < 2u << width; i++)
        memcpy(registers[1 + halves + i], &the.barycentrics[i % 2][i / 2 * 8], ISA_GRF_SIZE);
    for (unsigned i = 0; i < the.kernel->fragment.attribute_count; i++)
        memcpy(setup + 2 * i, the.planes[the.kernel->fragment.slots[i] - IR_SLOT_GENERIC0], 2 * ISA_GRF_SIZE);
    assert_true(eu_run(the.thread, &(struct eu_dispatch){ .mask = the.live }));
}

static void
run_vertices(void)
{
    eu_register *registers, *inputs = begin_thread(GEN7_VEC4, GPU_VS, &registers);
    uint32_t urb[2][16][4];

    registers[0][1] = sizeof urb[0] / 64;
    foreach_bit (attribute, the.kernel->vertex.attributes) {
        for (unsigned vertex = 0; vertex < 2; vertex++)
            memcpy(&(*inputs)[4 * vertex], the.expected[vertex].inputs[0][attribute], 16);
        inputs++;
    }
    assert_true(
        eu_run(the.thread, &(struct eu_dispatch){ .mask = 0xff, .urb = (uint8_t *)urb, .urb_size = sizeof urb }));
    for (unsigned i = 0; i < 2 * RANDOM_OUTPUTS; i++)
        memcpy(the.outputs[i % 2][i / 2], urb[i % 2][the.kernel->vue.position[IR_SLOT_GENERIC0 + i / 2]], 16);
    the.live = 3;
}

static void
compare_lanes(unsigned lanes, unsigned first_slot)
{
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (the.expected[lane].discarded == (the.live >> lane & 1))
            fail_msg("seed %u, lane %u of %u: wrongly kept or discarded", the.seed, lane, lanes);
        for (unsigned i = 0; i < 4 * RANDOM_OUTPUTS && !the.expected[lane].discarded; i++) {
            uint32_t got = the.outputs[lane][i / 4][i % 4],
                     wanted = the.expected[lane].outputs[first_slot + i / 4][i % 4];
            if (got != wanted && (i / 4 % 2 || bits_float(got) != bits_float(wanted)))
                fail_msg("seed %u, lane %u of %u, output %u.%c: 0x%x, not 0x%x", the.seed, lane, lanes, i / 4,
                         "xyzw"[i % 4], got, wanted);
        }
    }
}

static void
print_ir(const struct ir_shader *shader)
{
    struct text text = { 0 };

    ir_print(shader, &text);
    debug_printf("%s", text_string(&text));
    text_free(&text);
}

static void
check_seed(struct arena *arena, enum ivy_stage stage)
{
    struct ir_environment environment = { { the.uniforms, ARRAY_SIZE(the.uniforms) },
                                          { { the.block, ARRAY_SIZE(the.block) } },
                                          interpret_texture,
                                          .most_steps = 1 << 24 };
    struct ir_shader *shader = random_shader(arena, stage, the.seed);
    bool fragment = stage == IVY_STAGE_FRAGMENT;

    opt_variant(arena, shader);
    if (debug_enabled(DEBUG_IR))
        print_ir(shader);
    choose_inputs(fragment);
    for (unsigned lane = 0; lane < (fragment ? LANES : 2); lane += IR_QUAD)
        assert_true(ir_interpret(arena, shader, &environment, the.expected + lane, IR_QUAD));

    struct gen7_key key = gen7_likely_key(shader, NULL);
    key.pulls_blocks = the.seed % 2;
    struct gen7_kernel *kernel = gen7_compile(shader, &key, NULL);
    assert_non_null(kernel);
    assert_in_range(kernel->code_size, 1, MEMORY_SIZE - 4096);
    the.kernel = kernel;
    memcpy(the.code, kernel->code, kernel->code_size);
    the.constants = arena_array(arena, uint32_t, kernel->constants.words);
    gen7_fill_constants(&kernel->constants,
                        (struct gen7_words[]){ [GEN7_UNIFORMS] = { the.uniforms, ARRAY_SIZE(the.uniforms) },
                                               [GEN7_BLOCK0] = { the.block, ARRAY_SIZE(the.block) } },
                        the.constants);

    for (enum gen7_width width = 0; width < GEN7_WIDTHS; width++) {
        if (!kernel->entries[width].size)
            continue;
        fragment ? run_fragments(width) : run_vertices();
        compare_lanes(fragment ? 8 << width : 2, fragment ? IR_OUT_COLOR0 : IR_SLOT_GENERIC0);
    }
    free(kernel);
}

static void
check_seeds(void **state)
{
    static struct arena arena;

    for (the.seed = first_seed; the.seed < first_seed + seed_count; the.seed++) {
        check_seed(&arena, *(enum ivy_stage *)*state);
        arena_free(&arena);
    }
    if (*(enum ivy_stage *)*state == IVY_STAGE_FRAGMENT && seed_count >= 60 && !debug_enabled(DEBUG_SPILL) &&
        !debug_enabled(DEBUG_NOOPT))
        assert_int_not_equal(the.simd32_runs, 0);
}

int
main(int argc, char **argv)
{
    static enum ivy_stage vertex = IVY_STAGE_VERTEX, fragment = IVY_STAGE_FRAGMENT;
    const struct CMUnitTest tests[] = {
        { "vertex shaders", check_seeds, .initial_state = &vertex },
        { "fragment shaders", check_seeds, .initial_state = &fragment },
    };

    if (argc == 3) {
        first_seed = strtoul(argv[1], NULL, 10);
        seed_count = strtoul(argv[2], NULL, 10);
    }
    for (unsigned page = 0; page < ARRAY_SIZE(the.pages); page++)
        the.pages[page] = 1;
    the.binding = (struct gpu_binding){ the.code, 0, sizeof the.code };
    the.gpu.bindings = &the.binding;
    the.gpu.pages = the.pages;
    the.gpu.options.watchdog = 1 << 24;
    the.cache = eu_cache_create();
    the.thread = eu_thread_create(&the.gpu, 0, &the.gpu.counters);

    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    eu_thread_destroy(the.thread);
    eu_cache_destroy(the.cache);
    return failed;
}
