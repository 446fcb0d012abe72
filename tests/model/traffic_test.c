/* The bytes that pass to and from memory, for scenes small enough to work out on paper. */
#include "hw/isa.h"
#include "hw/isa_message.h"
#include "hw/surface_format.h"
#include "rig_test.h"

enum { LINE = 64, PIXELS = RIG_SIZE * RIG_SIZE, COLOR_BYTES = 16 * PIXELS, DEPTH_BYTES = 4 * PIXELS };
enum { HIZ_BYTES = PIXELS / 32 * 16 };

#define UD(nr) isa_grf(nr, ISA_UD)
#define OP(name, lanes, ...) ((struct isa_inst){ ISA_##name, lanes, __VA_ARGS__ })
#define SEND(unit, from, descriptor) \
    OP(SEND, 8, .sfid = ISA_SFID_##unit, .dst = UD(20), .src = { UD(from), isa_imm(ISA_UD, descriptor) })
#define SHADE(...) \
    shade((const struct isa_inst[]){ __VA_ARGS__ }, ARRAY_SIZE(((const struct isa_inst[]){ __VA_ARGS__ })))
#define expect(counter, value) assert_int_equal(rig.gpu->counters.counter, value)

static int
set_up(void **state)
{
    rig_start_counting_traffic();
    return 0;
}

static void
draw(float size, float z)
{
    DRAW(HW_TRIANGLE_STRIP, VERTEX(0, 0, z, 1), VERTEX(size, 0, z, 1), VERTEX(0, size, z, 1), VERTEX(size, size, z, 1));
}

/* One primitive, so that no cache line is left half drawn. */
static void
fill(float size, float z)
{
    DRAW(HW_RECTANGLES, VERTEX(size, size, z, 1), VERTEX(0, size, z, 1), VERTEX(0, 0, z, 1));
}

static void
start_again(void)
{
    rig_restart();
    rig.gpu->counters = (struct gpu_counters){ 0 };
}

static void
flush_depth(void)
{
    rig_flush(HW_PC_DEPTH_STALL);
    rig_flush(HW_PC_CS_STALL | HW_PC_DEPTH_FLUSH);
    rig_flush(HW_PC_DEPTH_STALL);
}

/* Puts instructions before the rig's SIMD8 shader. */
static void
shade(const struct isa_inst *code, unsigned count)
{
    struct isa_bits *bits = (struct isa_bits *)rig.memory.ps[0];

    rig_fragment_shader(1);
    memmove(bits + count, bits, sizeof *rig.memory.ps - count * sizeof *bits);
    for (unsigned i = 0; i < count; i++)
        bits[i] = isa_encode(&code[i]);
}

static void
each_buffer_is_written_once_and_only_stencil_is_read(void **state)
{
    rig_vertex_shader();
    rig_fragment_shader(1);
    fill(RIG_SIZE, 0.5f);
    run_cleanly();

    size_t commands = 4 * (rig.end - rig.batch);
    expect(traffic_render_target, COLOR_BYTES);
    expect(traffic_depth, DEPTH_BYTES);
    expect(traffic_stencil, 2 * PIXELS);
    expect(traffic_vertices, 3 * LINE);
    expect(traffic_constants, LINE);
    expect(traffic_commands, commands);
    expect(traffic, COLOR_BYTES + DEPTH_BYTES + 2 * PIXELS + 4 * LINE + commands);
}

static void
blending_reads_what_the_cache_lacks(void **state)
{
    static const struct {
        unsigned size;
        bool flushes;
        unsigned passes; /* over the square's bytes */
    } cases[] = { { 16, false, 2 }, { 16, true, 4 }, { RIG_SIZE, false, 4 } };

    for (unsigned i = 0; i < ARRAY_SIZE(cases); i++) {
        rig_fragment_shader(1);
        HW_PACK(blend_state, rig.memory.blend, .blend = true, .rgb_src = HW_FACTOR_ONE, .rgb_dst = HW_FACTOR_ONE);
        fill(cases[i].size, 0.5f);
        if (cases[i].flushes)
            rig_flush(HW_PC_CS_STALL | HW_PC_RT_FLUSH);
        fill(cases[i].size, 0.5f);
        run_cleanly();
        expect(traffic_render_target, cases[i].passes * cases[i].size * cases[i].size * 16);
        start_again();
    }
}

/* The target is twice the render cache, so the second rectangle finds none of the first. */
static void
primitives_of_one_draw_come_in_order(void **state)
{
    rig_fragment_shader(1);
    DRAW(HW_RECTANGLES, AT(64, 64), AT(0, 64), AT(0, 0), AT(64, 64), AT(0, 64), AT(0, 0));
    run_cleanly();
    expect(traffic_render_target, 2 * COLOR_BYTES);
}

static void
test_for_less(bool writes)
{
    HW_PACK(depth_stencil_state, rig.memory.depth_stencil, .depth_test = true, .depth_write = writes,
            .depth_compare = HW_LESS);
}

static void
hiz_operation(struct hw_wm wm)
{
    flush_depth();
    EMIT(depth_buffer, .type = HW_SURFACE_2D, .format = HW_DEPTH_32F, .depth_write = true, .hiz = true,
         .address = ADDRESS(depth), .pitch = 512, .width = RIG_SIZE, .height = RIG_SIZE);
    EMIT(stencil_buffer);
    EMIT(hiz_buffer, .address = ADDRESS(blit), .pitch = 128);
    EMIT(clear_params, .depth = float_bits(0.75f), .valid = true);
    rig.end = hw_pack_wm(rig.end, &wm);
    fill(RIG_SIZE, 0);
    flush_depth();
    EMIT(wm);
}

static void
hiz_spares_the_depth_buffer(void **state)
{
    test_for_less(true);
    hiz_operation((struct hw_wm){ .depth_clear = true });
    fill(RIG_SIZE, 0.5f);
    flush_depth();
    fill(RIG_SIZE, 0.25f);
    flush_depth();
    fill(RIG_SIZE, 0.375f);
    run_cleanly();

    /* The clear writes HiZ, two draws read and write it, and the last only reads it. */
    expect(traffic_hiz, 6 * HIZ_BYTES);
    expect(traffic_depth, 2 * DEPTH_BYTES);
    expect(hiz_rejected, PIXELS);
    expect(early_depth_rejected, 0);
}

static void
without_hiz_every_test_reads_depth(void **state)
{
    for (unsigned rebuilt = 0; rebuilt < 2; rebuilt++) {
        test_for_less(true);
        if (rebuilt)
            hiz_operation((struct hw_wm){ .hiz_resolve = true });
        fill(RIG_SIZE, 0.5f);
        run_cleanly();
        expect(traffic_depth, DEPTH_BYTES);
        expect(traffic_hiz, rebuilt * 2 * HIZ_BYTES);
        expect(hiz_rejected, 0);
        expect(early_depth_rejected, PIXELS);
        start_again();
    }
}

static void
a_depth_resolve_writes_the_blocks_that_are_still_cleared(void **state)
{
    for (unsigned writes = 0; writes < 2; writes++) {
        for (unsigned resolves = 0; resolves < 2; resolves++) {
            test_for_less(writes);
            hiz_operation((struct hw_wm){ .depth_clear = true });
            fill(2, 0.5f);
            if (resolves)
                hiz_operation((struct hw_wm){ .depth_resolve = true });
            run_cleanly();
            expect(traffic_depth, resolves ? DEPTH_BYTES : writes * 2 * LINE);
            start_again();
        }
    }
}

static void
a_fast_clear_costs_only_what_is_drawn_or_resolved(void **state)
{
    for (unsigned resolves = 0; resolves < 2; resolves++) {
        HW_PACK(surface_state, rig.memory.target, .type = HW_SURFACE_2D,
                .format = hw_formats[IVY_FORMAT_R32_FLOAT].number, .address = ADDRESS(color), .width = RIG_SIZE,
                .height = RIG_SIZE, .pitch = 4 * RIG_SIZE, .tiled = true, .y_major = true, .valign_4 = true,
                .mcs = true, .mcs_address = ADDRESS(blit));
        rig_fragment_shader(1);
        EMIT(ps, .max_threads = 48, .simd8 = true, .kernel = OFFSET(ps), .fast_clear = true);
        fill(1, 0);
        rig_flush(HW_PC_CS_STALL | HW_PC_RT_FLUSH | HW_PC_WRITE_IMMEDIATE);
        EMIT(ps, .max_threads = 48, .simd8 = true, .kernel = OFFSET(ps), .resolve = resolves);
        fill(resolves ? RIG_SIZE : 2, 0);
        run_cleanly();

        /* The 8x16 blocks' bits are in one line, which is written, then read and written. */
        expect(traffic_mcs, 3 * LINE);
        expect(traffic_render_target, resolves ? 4 * PIXELS : 2 * LINE);
        start_again();
    }
}

/* Every thread loads the first eight texels of a surface, which are two lines. */
static void
load_texels(enum hw_surface_type type)
{
    SHADE(OP(MOV, 8, .no_mask = true, .dst = isa_grf(10, ISA_UW), .src = { isa_imm(ISA_UV, 0x76543210) }),
          OP(MOV, 8, .no_mask = true, .dst = UD(11), .src = { isa_grf(10, ISA_UW) }),
          SEND(SAMPLER, 11, isa_desc_lengths(1, 4, false) | isa_desc_sampler(1, 0, ISA_SAMPLE_LD, ISA_SAMPLER_SIMD8)));
    rig.memory.binding_table[1] = OFFSET(target[8]);
    HW_PACK(surface_state, rig.memory.target + 8, .type = type, .address = ADDRESS(blit), .width = 8,
            .pitch = type == HW_SURFACE_BUFFER ? 16 : 128, .mocs = HW_MOCS_L3,
            .format = hw_formats[IVY_FORMAT_R32G32B32A32_FLOAT].number);
}

static void
texels_stay_until_their_cache_is_invalidated(void **state)
{
    load_texels(HW_SURFACE_2D);
    draw(16, 0);
    rig_flush(HW_PC_CONSTANT_INVALIDATE | HW_PC_VF_INVALIDATE);
    draw(16, 0);
    rig_flush(HW_PC_TEXTURE_INVALIDATE);
    draw(16, 0);
    run_cleanly();
    expect(traffic_sampler, 4 * LINE);
    expect(traffic_copies, 0);
    start_again();

    load_texels(HW_SURFACE_BUFFER);
    draw(16, 0);
    run_cleanly();
    expect(traffic_constants, 2 * LINE);
}

static void
a_rectangle_that_samples_is_a_copy(void **state)
{
    load_texels(HW_SURFACE_2D);
    HW_PACK(depth_stencil_state, rig.memory.depth_stencil);
    fill(16, 0);
    run_cleanly();
    expect(traffic_copies, 2 * LINE + 16 * 16 * 16);
    expect(traffic_sampler, 0);
    expect(traffic_render_target, 0);
}

static void
scratch_is_cached_only_in_a_data_part_of_l3(void **state)
{
    enum { THREADS = 16 * 16 / 8, URB_AND_READ_ONLY = 0x40040, DATA = 16 << 21 };
    const uint32_t block = isa_desc(ISA_DESC_SCRATCH, 1);

    for (unsigned cached = 0; cached < 2; cached++) {
        rig_flush(HW_PC_CS_STALL | HW_PC_DC_FLUSH | HW_PC_WRITE_IMMEDIATE);
        EMIT(base_address, .set_general = true, .general = ADDRESS(blit), .stateless_mocs = HW_MOCS_L3);
        EMIT(load_register, .reg = HW_REG_L3_CONTROL_2, .value = URB_AND_READ_ONLY | (cached ? DATA : 0));
        SHADE(SEND(DATA_CACHE, 0, isa_desc_lengths(2, 0, true) | block | isa_desc(ISA_DESC_SCRATCH_WRITE, 1)),
              SEND(DATA_CACHE, 0, isa_desc_lengths(1, 1, true) | block));
        fill(16, 0);
        assert_true(rig_run());
        expect(traffic_scratch, THREADS * LINE * (cached ? 1 : 2));
        start_again();
    }
}

static void
the_blitter_reads_its_source_and_writes_its_target(void **state)
{
    enum { COPY = 0x54f00006, SOURCE = 0x03cc0000, PITCH = 512 };

    rig_next_batch();
    rig.engine = GPU_ENGINE_BLITTER;
    EMIT_DWORDS(COPY, SOURCE | PITCH, 0, 3 << 16 | 32, ADDRESS(blit[1]), 0, PITCH, ADDRESS(blit[0]));
    run_cleanly();
    expect(traffic_copies, 2 * 3 * 32 * 4);
}

#define TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down_rig)

int
main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(each_buffer_is_written_once_and_only_stencil_is_read),
        TEST(blending_reads_what_the_cache_lacks),
        TEST(primitives_of_one_draw_come_in_order),
        TEST(hiz_spares_the_depth_buffer),
        TEST(without_hiz_every_test_reads_depth),
        TEST(a_depth_resolve_writes_the_blocks_that_are_still_cleared),
        TEST(a_fast_clear_costs_only_what_is_drawn_or_resolved),
        TEST(texels_stay_until_their_cache_is_invalidated),
        TEST(a_rectangle_that_samples_is_a_copy),
        TEST(scratch_is_cached_only_in_a_data_part_of_l3),
        TEST(the_blitter_reads_its_source_and_writes_its_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
