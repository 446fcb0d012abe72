/* The EU alone. What each instruction means is tested in igt/; here, that its two ways of running agree, and that it
 * is as harsh as it should be. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "hw/surface_format.h"
#include "model/gpu/eu/thread.h"
#include "util/text.h"

#include <cmocka.h>

/* The rest of the model is one buffer at address 0, and a note of what was reported. */
static struct fixture {
    struct gpu gpu;
    struct gpu_binding binding;
    uint16_t pages[1];
    struct isa_bits code[256];
    uint8_t urb[256];
    struct eu_cache *cache;
    struct eu_thread *thread;
    const char *rule;
} the;

_Thread_local struct gpu_sender gpu_sender;

void
gpu_report(struct gpu *gpu, const char *rule, const char *format, ...)
{
    the.rule = the.rule ? the.rule : rule;
}

void
gpu_hang(struct gpu *gpu, const char *cause)
{
    gpu->hung = true;
}

void *
gpu_memory(struct gpu *gpu, uint32_t address, uint32_t size, const char *what)
{
    return NULL;
}

const uint32_t *
gpu_structure(struct gpu *gpu, uint32_t address, uint32_t size, const char *what)
{
    static const uint32_t zeros[64];
    return zeros;
}

uint8_t *
gpu_sample(struct gpu *gpu, uint32_t address, uint32_t size, unsigned format)
{
    return NULL;
}

void
gpu_use(struct gpu *gpu, uint32_t address, uint32_t size, enum gpu_path path, bool write, uint32_t view)
{
}

static int
set_up(void **state)
{
    memset(&the, 0, sizeof the);
    the.binding = (struct gpu_binding){ (uint8_t *)the.code, 0, sizeof the.code };
    the.pages[0] = 1;
    the.gpu.bindings = &the.binding;
    the.gpu.pages = the.pages;
    the.gpu.options.watchdog = 1000;
    the.gpu.options.gt2 = true;
    the.cache = eu_cache_create();
    the.thread = eu_thread_create(&the.gpu, 0, &the.gpu.counters);
    return !the.cache || !the.thread;
}

static int
tear_down(void **state)
{
    eu_thread_destroy(the.thread);
    eu_cache_destroy(the.cache);
    return 0;
}

#define F(nr) isa_grf(nr, ISA_F)
#define OP(name, lanes, ...) ((struct isa_inst){ ISA_##name, lanes, __VA_ARGS__ })
#define LOAD(...) load((struct isa_inst[]){ __VA_ARGS__ }, ARRAY_SIZE(((struct isa_inst[]){ __VA_ARGS__ })))

static const struct eu_kernel *
load(const struct isa_inst *insts, size_t count)
{
    struct isa_inst end = OP(SEND, 8, .sfid = ISA_SFID_NULL, .eot = true, .dst = isa_null(ISA_UW),
                             .src = { F(127), isa_imm(ISA_UD, isa_desc_lengths(1, 0, false)) });

    for (size_t i = 0; i <= count; i++)
        the.code[i] = isa_encode(i < count ? &insts[i] : &end);
    the.rule = NULL;
    the.gpu.instruction_epoch++;
    the.gpu.draw_serial++;
    return eu_kernel_at(the.cache, &the.gpu, 0);
}

static bool
run(uint32_t mask)
{
    return eu_run(the.thread, &(struct eu_dispatch){ .mask = mask, .urb = the.urb, .urb_size = sizeof the.urb });
}

static uint64_t seed = 1;

static uint32_t
below(uint64_t limit)
{
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return (seed >> 32) % limit;
}

#define ONE_OF(...) (((const uint32_t[]){ __VA_ARGS__ })[below(ARRAY_SIZE(((const uint32_t[]){ __VA_ARGS__ })))])

static uint32_t
random_dword(void)
{
    return ONE_OF(0, 1, 31, ~0u, 0x80000000, 0x7fffffff, 0xffff, 0x8000, 0x7f800000, 0xff800000, 0x7fc00000, 0x4f000000,
                  0x4f800000, 0x3f000000, below(BIT64(32)), float_bits((below(2000) - 1000.0f) / 8), below(20));
}

static struct isa_operand
random_source(const struct isa_inst *inst, bool floats, bool may_be_immediate)
{
    unsigned type = floats ? ISA_F : ONE_OF(ISA_D, ISA_D, ISA_UD, ISA_UD, ISA_W, ISA_UW, ISA_B, ISA_UB);
    unsigned width = MIN(ONE_OF(1, 2, 4, 8, 8, 8), inst->exec_size), stride = width > 1 ? ONE_OF(0, 1, 1, 1, 2) : 0;
    struct isa_operand src = { ISA_GRF, type,  2 + below(6), 0, ONE_OF(0, 4, width * stride, width * stride),
                               width,   stride };

    if (may_be_immediate && !below(4))
        return isa_imm(floats ? ONE_OF(ISA_F, ISA_VF) : ONE_OF(ISA_D, ISA_UD, ISA_W, ISA_UW, ISA_V, ISA_UV),
                       random_dword());
    if (inst->align16)
        src = isa_vec4(src.nr, floats ? ISA_F : below(2), below(256));
    if (!below(3))
        src.vstride = 0;
    if (!src.vstride)
        src.subnr = inst->align16 ? below(2) * 16 : below(4) * isa_type_size(type);
    src.negate = !below(4);
    src.abs = !below(4);
    return src;
}

static struct isa_inst
random_instruction(void)
{
    bool floats = below(2);
    struct isa_inst inst = {
        .opcode = floats ? ONE_OF(ISA_MOV, ISA_SEL, ISA_CMP, ISA_ADD, ISA_MUL, ISA_MAD, ISA_LRP, ISA_PLN, ISA_DP2,
                                  ISA_DP3, ISA_DP4, ISA_DPH, ISA_FRC, ISA_RNDD, ISA_RNDU, ISA_RNDE, ISA_RNDZ, ISA_MATH)
                         : ONE_OF(ISA_MOV, ISA_SEL, ISA_CMP, ISA_ADD, ISA_MUL, ISA_NOT, ISA_AND, ISA_OR, ISA_XOR,
                                  ISA_SHL, ISA_SHR, ISA_ASR, ISA_MACH, ISA_AVG, ISA_FBH),
        .exec_size = ONE_OF(1, 4, 8, 8, 16),
        .condition = below(2) ? below(7) : 0,
        .predicate = below(2) ? below(8) : 0,
        .predicate_inverse = below(2),
        .flag = below(4),
        .thread_control = ISA_THREAD_SWITCH,
        .no_mask = !below(4),
        .saturate = !below(4),
    };
    unsigned sources = isa_opcodes[inst.opcode].sources;

    inst.align16 = sources == 3 || !below(3);
    if (inst.align16 || (inst.opcode >= ISA_DP4 && inst.opcode <= ISA_DP2))
        inst.exec_size = 8;
    inst.group = inst.exec_size == 8 ? below(2) * 8 : 0;
    if (inst.opcode == ISA_MATH)
        inst.math = ONE_OF(1, 2, 3, 4, 5, 6, 7, ISA_MATH_POW);
    inst.saturate &= inst.opcode != ISA_CMP;

    inst.dst =
        isa_vec4(6 + below(4), sources == 3 ? ISA_F : ONE_OF(ISA_F, ISA_F, ISA_D, ISA_UD, ISA_W, ISA_UW), below(16));
    inst.dst.hstride = isa_type_size(inst.dst.type) == 2 && !inst.align16 ? 1 + below(2) : 1;
    for (unsigned i = 0; i < sources; i++)
        inst.src[i] = random_source(&inst, floats, i == sources - 1 && sources < 3);
    if (inst.opcode == ISA_PLN)
        inst.src[1] = F(2);
    if (!floats && inst.dst.type <= ISA_D && !below(3)) {
        struct isa_operand *operand = below(2) || inst.src[0].file == ISA_IMM ? &inst.dst : &inst.src[0];

        operand->file = ISA_ARF;
        operand->nr = ISA_ARF_ACC;
    }
    inst.acc_write = inst.opcode == ISA_MACH;
    return inst;
}

/* NaNs may differ in their payloads, and the by-lane path's library calls may keep a denormal. */
static bool
same_result(uint32_t a, uint32_t b, bool floats)
{
    return a == b || (floats && ((isnan(bits_float(a)) && isnan(bits_float(b))) || !((a | b) & 0x7f800000)));
}

static void
vector_plans_agree_with_the_plain_path(void **state)
{
    unsigned compared = 0, wide = 0;

    for (unsigned round = 0; round < 60000; round++) {
        struct isa_inst inst = random_instruction();
        struct eu_kernel *kernel = (struct eu_kernel *)LOAD(inst);
        uint32_t before[12][8], after[2][12][8], flags[2][2], mask = ONE_OF(~0u, below(BIT(16)));

        if (round % 256 == 255) { /* every kernel here has the same offset */
            eu_cache_destroy(the.cache);
            the.cache = eu_cache_create();
            continue;
        }
        if (the.rule || kernel->ops[0].kind == EU_BY_LANE)
            continue;
        int64_t acc[2][16];
        for (unsigned i = 0; i < 12 * 8; i++)
            before[i / 8][i % 8] = random_dword();

        wide += kernel->ops[0].kind == EU_WIDE;
        for (unsigned way = 0; way < 2; way++) {
            memcpy(eu_begin(the.thread, kernel, GPU_VS), before, sizeof before);
            memcpy(the.thread->bytes + EU_FLAGS, before[0], sizeof flags[0]);
            memcpy(the.thread->integer_acc, before, sizeof acc[0]);
            assert_true(run(mask));
            memcpy(acc[way], the.thread->integer_acc, sizeof acc[0]);
            memcpy(after[way], the.thread->grf, sizeof before);
            memcpy(flags[way], the.thread->bytes + EU_FLAGS, sizeof flags[0]);
            kernel->ops[0].kind = EU_BY_LANE;
        }

        bool same = !memcmp(flags[0], flags[1], sizeof flags[0]) && !memcmp(acc[0], acc[1], sizeof acc[0]);
        for (unsigned i = 0; i < 12 * 8; i++)
            same &= same_result(after[0][i / 8][i % 8], after[1][i / 8][i % 8], inst.dst.type == ISA_F);
        if (!same) {
            struct text text = {};

            isa_print(&text, &inst);
            fail_msg("round %u: %s", round, text_string(&text));
        }
        compared++;
    }
    assert_true(compared > 5000 && wide > 50);
}

static void
registers_start_as_poison(void **state)
{
    const struct eu_kernel *kernel = LOAD(OP(MOV, 8, .dst = F(9), .src = { isa_imm(ISA_F, 0) }));

    for (unsigned thread = 0; thread < 2; thread++) {
        eu_register *grf = eu_begin(the.thread, kernel, GPU_VS);

        assert_int_equal(grf[9][0], GPU_POISON);
        assert_true(run(0x0f));
        assert_int_equal(grf[9][3], 0);
        assert_int_equal(grf[9][4], GPU_POISON);
    }
}

static void
an_endless_loop_hangs_the_gpu(void **state)
{
    eu_begin(the.thread, LOAD(OP(NOP, 1, 0), OP(WHILE, 8, .jip = -2)), GPU_VS);
    assert_false(run(0xff));
    assert_true(the.gpu.hung);
    assert_null(the.rule);
}

static void
threads_meet_at_a_barrier_or_hang(void **state)
{
    struct isa_operand notify = { ISA_ARF, ISA_UD, ISA_ARF_NOTIFY, 0, 0, 1, 0 }, written = notify;

    written.hstride = 1;

    const struct eu_kernel *meets = LOAD(OP(SEND, 8, .sfid = ISA_SFID_GATEWAY, .no_mask = true, .dst = isa_null(ISA_UW),
                                            .src = { F(3), isa_imm(ISA_UD, isa_desc_lengths(1, 0, false) | 4) }),
                                         OP(WAIT, 1, .no_mask = true, .dst = written, .src = { notify }));
    struct eu_group group = { &the.gpu, &the.gpu.counters };

    for (unsigned promised = 3; promised >= 2; promised--) {
        struct eu_dispatch dispatches[3] = { { 0xff }, { 0xff }, { 0xff } };

        for (unsigned i = 0; i < 3; i++)
            eu_begin(eu_group_thread(&group, i), meets, GPU_HS)[3][2] = 5 << 24 | 1 << 15 | promised << 9;
        assert_int_equal(eu_run_group(&group, dispatches, 3, 5, 0), promised == 3);
        assert_string_equal(the.rule ?: "none", promised == 3 ? "none" : "E23");
    }
    eu_group_free(&group);
}

static void
broken_rules_are_reported(void **state)
{
    LOAD(OP(CMP, 8, .condition = ISA_COND_L, .dst = isa_null(ISA_F), .src = { F(2), F(3) }));
    assert_string_equal(the.rule, "E7");

    /* g3 is poison, and so are its handles. */
    eu_begin(the.thread,
             LOAD(OP(SEND, 8, .sfid = ISA_SFID_URB, .dst = isa_null(ISA_UW),
                     .src = { F(3), isa_imm(ISA_UD, isa_desc_lengths(3, 0, true)) })),
             GPU_VS);
    assert_true(run(0xff));
    assert_string_equal(the.rule, "address");
}

static void
each_register_of_an_indirect_operand_has_an_address_word(void **state)
{
    const struct eu_kernel *kernel =
        LOAD(OP(MOV, 16, .dst = F(8), .src = { { ISA_GRF, ISA_F, 0, 0, 8, 8, 1, .indirect = true } }));

    for (uint16_t misalignment = 0; misalignment < 8; misalignment += 4) {
        const uint16_t addresses[2] = { 5 * ISA_GRF_SIZE, 2 * ISA_GRF_SIZE + misalignment };
        eu_register *grf = eu_begin(the.thread, kernel, GPU_VS);

        memcpy(the.thread->bytes + EU_ADDRESS, addresses, sizeof addresses);
        grf[5][1] = 51;
        grf[2][1] = 21;
        assert_null(the.rule);
        assert_true(run(0xffff));
        assert_int_equal(grf[8][1], 51);
        assert_int_equal(grf[9][misalignment ? 0 : 1], 21);
    }
    assert_string_equal(the.rule, "region");
}

static void
a_double_takes_two_lanes_and_one_mask_bit(void **state)
{
    struct isa_inst inst = OP(MOV, 8, 4, .align16 = true, .dst = isa_vec4(8, ISA_DF, 4),
                              .src = { isa_vec4(2, ISA_DF, ISA_SWIZZLE(2, 3, 2, 3)) });
    const uint32_t source[8] = { 0, 1, 2, 3, 4, 5, 6, 7 };
    eu_register *grf = eu_begin(the.thread, LOAD(inst), GPU_VS);

    memcpy(grf[2], source, sizeof source);
    assert_true(run(0xf0));
    assert_null(the.rule);
    for (unsigned i = 0; i < 8; i++)
        assert_int_equal(grf[8][i], i / 2 == 2 ? i + 2 : GPU_POISON);

    inst.dst.writemask = 3;
    eu_begin(the.thread, LOAD(inst), GPU_VS);
    assert_false(run(0xf0));
    assert_string_equal(the.rule, "unmodelled");
}

static void
a_double_is_cut_off_to_a_float_in_the_even_lanes(void **state)
{
    const double source[4] = { 1 + 0x1.fp-24, -1 - 0x1.fp-24, 1e300, 0.5 };
    const float expected[4] = { 1, -1, 0x1.fffffep127f, 0.5f };
    eu_register *grf = eu_begin(the.thread, LOAD(OP(MOV, 8, .dst = F(8), .src = { isa_grf(2, ISA_DF) })), GPU_VS);

    memcpy(grf[2], source, sizeof source);
    assert_true(run(0xf));
    for (unsigned i = 0; i < 8; i++)
        assert_int_equal(grf[8][i], i % 2 ? GPU_POISON : float_bits(expected[i / 2]));
}

static void
a_changed_kernel_is_decoded_again(void **state)
{
    for (uint32_t value = 1; value < 4; value++) {
        eu_register *grf =
            eu_begin(the.thread, LOAD(OP(MOV, 8, .dst = F(9), .src = { isa_imm(ISA_F, value << 28) })), GPU_VS);

        assert_true(run(1));
        assert_int_equal(grf[9][0], value << 28);
    }
}

static uint64_t
cycles_of(const struct eu_kernel *kernel)
{
    the.gpu.counters = (struct gpu_counters){};
    eu_begin(the.thread, kernel, GPU_VS);
    assert_true(run(0xffff));
    assert_int_equal(the.gpu.counters.instructions, 3);
    assert_int_equal(the.gpu.counters.sends, 1);
    return the.gpu.counters.vs_cycles;
}

static void
cycles_count_width_and_dependence(void **state)
{
    struct isa_inst first = OP(MOV, 8, .dst = F(10), .src = { F(2) });

    assert_int_equal(cycles_of(LOAD(first, OP(MOV, 8, .dst = F(12), .src = { F(2) }))), 6);
    assert_int_equal(cycles_of(LOAD(first, OP(MOV, 16, .dst = F(12), .src = { F(2) }))), 8);
    assert_int_equal(cycles_of(LOAD(first, OP(MOV, 8, .dst = F(12), .src = { F(10) }))), 6 + 12 / 8);
}

static void
check_codec(enum ivy_format format)
{
    const struct format_desc *desc = format_desc(format);
    uint32_t stored[4][8], written[4][8], values[4][4];
    struct image from = { (uint8_t *)stored, .bytes = desc->bytes }, to = { (uint8_t *)written, .bytes = desc->bytes };
    const uint4 at = { 0, 32, 64, 96 };
    unsigned components = ONE_OF(0xf, below(16));
    struct codec codec;
    float4 planes[4];

    for (unsigned i = 0; i < 4 * 8; i++)
        written[i / 8][i % 8] = stored[i / 8][i % 8] = random_dword();
    codec_init(&codec, format);
    codec_read(&codec, &from, at, planes);
    for (unsigned i = 0; i < 4; i++) {
        format_unpack(desc, values[i], stored[i], 1);
        for (unsigned c = 0; c < 4; c++) {
            if (((uint4)planes[c])[i] != values[i][c] && !(desc->type == FORMAT_FLOAT && isnan(planes[c][i])))
                fail_msg("%s is misread", desc->name);
        }
    }
    if (!hw_format_can(format, HW_CAN_RENDER))
        return;

    for (unsigned i = 0; i < 4 * 4; i++) {
        values[i / 4][i % 4] = codec.is_integer ? random_dword() : float_bits(below(500) / 256.0f - 0.5f);
        planes[i % 4][i / 4] = bits_float(values[i / 4][i % 4]);
    }
    codec_write(&codec, &to, at, planes, 0xb, components);
    assert_memory_equal(written[2], stored[2], sizeof stored[2]);
    foreach_bit (i, 0xbu) {
        uint32_t pixel[8] = {}, found[4], expected[4];

        format_pack(desc, pixel, values[i], 1);
        codec_keep_components(desc, (uint8_t *)pixel, (uint8_t *)stored[i], components);
        format_unpack(desc, expected, pixel, 1);
        format_unpack(desc, found, written[i], 1);
        if (memcmp(found, expected, sizeof found) != 0)
            fail_msg("%s is miswritten", desc->name);
    }
}

static void
vector_codecs_agree_with_the_format_table(void **state)
{
    for (unsigned format = 1; format < IVY_FORMAT_COUNT; format++) {
        for (unsigned i = 0; i < 50 && hw_format_can(format, HW_CAN_SAMPLE) && !format_is_compressed(format); i++)
            check_codec(format);
    }
}

int
main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(vector_plans_agree_with_the_plain_path),
        TEST(registers_start_as_poison),
        TEST(an_endless_loop_hangs_the_gpu),
        TEST(threads_meet_at_a_barrier_or_hang),
        TEST(broken_rules_are_reported),
        TEST(each_register_of_an_indirect_operand_has_an_address_word),
        TEST(a_double_takes_two_lanes_and_one_mask_bit),
        TEST(a_double_is_cut_off_to_a_float_in_the_even_lanes),
        TEST(a_changed_kernel_is_decoded_again),
        TEST(cycles_count_width_and_dependence),
        TEST(vector_codecs_agree_with_the_format_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
