/* The rules that only a running thread or a HiZ operation can break, and what a missing resolve leaves behind. */
#include "hw/isa.h"
#include "hw/isa_message.h"
#include "hw/surface_format.h"
#include "rig_test.h"

#define UD(nr) isa_grf(nr, ISA_UD)
#define OP(name, lanes, ...) ((struct isa_inst){ ISA_##name, lanes, __VA_ARGS__ })
#define COPY(to, from) OP(MOV, 8, .no_mask = true, .dst = UD(to), .src = { UD(from) })

static void
draw(float right, float bottom)
{
    DRAW(HW_RECTANGLES, AT(right, bottom), AT(0, bottom), AT(0, 0));
}

static void
expect_report(const char *rules)
{
    assert_true(rig_run());
    assert_string_equal(rig.reported, rules);
    rig_restart();
}

/* A shader whose write has a header, in g122 and g123, and that runs `inst` just before. */
static void
shade_with(struct isa_inst inst)
{
    const struct isa_inst code[] = {
        COPY(122, 0),
        COPY(123, 1),
        inst,
        OP(SENDC, 8, .sfid = ISA_SFID_RENDER_CACHE, .eot = true, .dst = isa_null(ISA_UW),
           .src = { UD(122),
                    isa_imm(ISA_UD, isa_desc_lengths(6, 0, true) | isa_desc_rt_write(0, ISA_RT_SIMD8, true)) }),
    };

    rig_fragment_shader(1);
    for (unsigned i = 0; i < ARRAY_SIZE(code); i++)
        ((struct isa_bits *)rig.memory.ps[0])[i] = isa_encode(&code[i]);
}

static void
a_second_source_must_be_written(void **state)
{
    for (unsigned ok = 0; ok < 2; ok++) {
        rig_fragment_shader(1);
        HW_PACK(blend_state, rig.memory.blend, .blend = true, .rgb_src = HW_FACTOR_ONE,
                .rgb_dst = ok ? HW_FACTOR_SRC_ALPHA : HW_FACTOR_SRC1_ALPHA);
        draw(8, 4);
        expect_report(ok ? "" : " W28");
    }
}

static void
a_discard_must_be_announced(void **state)
{
    for (unsigned ok = 0; ok < 2; ok++) {
        shade_with(OP(MOV, 1, .no_mask = true, .dst = { ISA_GRF, ISA_UW, 123, 28, .hstride = 1 },
                      .src = { isa_imm(ISA_UW, 0x11) }));
        EMIT(wm, .dispatch = true, .kills = ok);
        draw(8, 4);
        assert_true(rig_run());
        assert_string_equal(rig.reported, ok ? "" : " W29");
        assert_int_equal(rig_total_hits(), ok ? 8 : 32);
        rig_restart();
    }
}

static void
untyped_messages_need_a_raw_surface(void **state)
{
    for (unsigned ok = 0; ok < 2; ok++) {
        shade_with(OP(SEND, 8, .sfid = ISA_SFID_DATA_CACHE, .dst = UD(20),
                      .src = { UD(2), isa_imm(ISA_UD, isa_desc_lengths(1, 1, false) |
                                                          isa_desc_port(1, ISA_PORT_UNTYPED_READ, 0x2e)) }));
        rig.memory.binding_table[1] = OFFSET(target[8]);
        HW_PACK(surface_state, rig.memory.target + 8, .type = HW_SURFACE_BUFFER, .address = ADDRESS(blit),
                .format = ok ? HW_FORMAT_RAW : hw_formats[IVY_FORMAT_R32_UINT].number);
        draw(8, 4);
        expect_report(ok ? "" : " W31");
    }
}

static void
an_mcs_must_start_cleared(void **state)
{
    for (unsigned ok = 0; ok < 2; ok++) {
        memset(rig.memory.blit[0], ok ? 0xff : 0x5a, sizeof rig.memory.blit[0]);
        HW_PACK(surface_state, rig.memory.target, .type = HW_SURFACE_2D,
                .format = hw_formats[IVY_FORMAT_R32_FLOAT].number, .address = ADDRESS(color), .width = 8, .height = 4,
                .pitch = 128, .tiled = true, .y_major = true, .valign_4 = true, .samples_log2 = 2, .mcs = true,
                .mcs_address = ADDRESS(blit));
        rig_fragment_shader(1);
        EMIT(multisample, .samples_log2 = 2);
        draw(8, 4);
        expect_report(ok ? "" : " W33");
    }
}

static void
clear_with_hiz(float right, float bottom)
{
    EMIT(depth_buffer, .type = HW_SURFACE_2D, .format = HW_DEPTH_32F, .depth_write = true, .hiz = true,
         .address = ADDRESS(depth), .pitch = 512, .width = RIG_SIZE, .height = RIG_SIZE);
    EMIT(hiz_buffer, .address = ADDRESS(blit), .pitch = 128);
    EMIT(clear_params, .depth = float_bits(0.75f), .valid = true);
    EMIT(wm, .depth_clear = true);
    draw(right, bottom);
}

static void
hiz_operations_cover_whole_blocks(void **state)
{
    clear_with_hiz(16, 8);
    expect_report("");
    clear_with_hiz(12, 8);
    expect_report(" W34");
    clear_with_hiz(16, 6);
    expect_report(" W34");
}

static void
a_fast_clear_shows_only_after_a_resolve(void **state)
{
    for (unsigned resolves = 0; resolves < 2; resolves++) {
        clear_with_hiz(16, 8);
        rig_flush(HW_PC_CS_STALL | HW_PC_DEPTH_FLUSH);
        rig_flush(HW_PC_DEPTH_STALL);
        EMIT(wm, .depth_resolve = true);
        if (resolves)
            draw(8, 4);
        run_cleanly();
        assert_true(rig_depth(3, 3) == (resolves ? 0.75f : 0));
        assert_true(rig_depth(8, 3) == 0);
        rig_restart();
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_second_source_must_be_written),     RIG_TEST(a_discard_must_be_announced),
        RIG_TEST(untyped_messages_need_a_raw_surface), RIG_TEST(an_mcs_must_start_cleared),
        RIG_TEST(hiz_operations_cover_whole_blocks),   RIG_TEST(a_fast_clear_shows_only_after_a_resolve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
