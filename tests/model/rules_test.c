/* Each command-stream rule is reported when it is broken, by its name alone, and not when it is kept. */
#include <stdio.h>
#include <stdlib.h>

#include "hw/surface_format.h"
#include "rig_test.h"

enum {
    STALL = HW_PC_CS_STALL | HW_PC_SCOREBOARD_STALL,
    SYNC = HW_PC_CS_STALL | HW_PC_WRITE_IMMEDIATE | HW_PC_RT_FLUSH | HW_PC_DEPTH_FLUSH | HW_PC_DC_FLUSH,
    INVALIDATE = HW_PC_TEXTURE_INVALIDATE | HW_PC_CONSTANT_INVALIDATE | HW_PC_VF_INVALIDATE,
};

static void
draw(void)
{
    DRAW(HW_RECTANGLES, AT(8, 4), AT(0, 4), AT(0, 0));
}

static void
flush_if(bool wanted, uint32_t flags)
{
    if (wanted)
        rig_flush(flags);
}

static void
next_batch(void)
{
    run_cleanly();
    rig_next_batch();
}

static void
emit_urb(unsigned vs_entries, bool all)
{
    EMIT(urb_vs, .start_8k = 2, .entries = vs_entries);
    EMIT(urb_hs);
    EMIT(urb_ds);
    if (all)
        EMIT(urb_gs);
}

static void
partition_l3(unsigned urb_ways)
{
    EMIT(load_register, .reg = HW_REG_L3_CONTROL_2, .value = urb_ways << 1);
}

static void
read_color_as_vertices(void)
{
    EMIT_DWORDS(HW_HEADER(vertex_buffers, 5));
    EMIT(vertex_buffer, .set_address = true, .address = ADDRESS(color), .last_byte = ADDRESS(color) + 255);
    draw();
}

static void
draw_with_new_format(bool flush)
{
    uint32_t *table = rig.memory.binding_table + 8;
    struct hw_surface_state target = hw_unpack_surface_state(rig.memory.target);

    target.format = hw_formats[IVY_FORMAT_R32G32B32A32_UINT].number;
    hw_pack_surface_state(rig.memory.target + 8, &target);
    *table = OFFSET(target[8]);
    flush_if(flush, SYNC);
    EMIT(binding_table_ps, .offset = OFFSET(binding_table[8]));
    draw();
}

static void
use_null_target(enum ivy_format format, unsigned width)
{
    HW_PACK(surface_state, rig.memory.target, .type = HW_SURFACE_NULL, .format = hw_formats[format].number,
            .tiled = true, .y_major = true, .valign_4 = true, .width = width, .height = RIG_SIZE);
}

static void
draw_with_scratch(unsigned log2_kb)
{
    rig_fragment_shader(1);
    EMIT(ps, .max_threads = 2, .simd8 = true, .kernel = OFFSET(ps), .scratch = ADDRESS(blit[0]),
         .scratch_log2_kb = log2_kb);
    draw();
}

/* A case's commands follow the rig's legal state. `ok` says whether they are to keep the rule. */
// clang-format off
#define CASES(X) \
    X(W1, w1, rig_flush(ok ? STALL : HW_PC_CS_STALL)) \
    X(W2, w2, for (int i = ok; i < 4; i++) rig_flush(HW_PC_RT_FLUSH); rig_flush(INVALIDATE)) \
    X(W3, w3, rig_flush(HW_PC_DEPTH_STALL | (ok ? 0 : HW_PC_DEPTH_FLUSH))) \
    X(W4, w4, rig_flush(STALL | (ok ? 0 : HW_PC_RT_FLUSH))) \
    X(W5, w5, rig_flush(HW_PC_WRITE_DEPTH_COUNT | (ok ? HW_PC_DEPTH_STALL : 0))) \
    X(W6, w6, draw(); flush_if(ok, STALL); rig_flush(HW_PC_STATE_INVALIDATE)) \
    X(W7, w7, rig_flush(HW_PC_TLB_INVALIDATE | (ok ? SYNC : STALL))) \
    X(W9, w9, draw(); rig_flush(HW_PC_DEPTH_STALL | (ok ? HW_PC_WRITE_IMMEDIATE : 0)); EMIT(vs)) \
    X(W10, w10, draw(); rig_flush(HW_PC_DEPTH_STALL); rig_flush(HW_PC_DEPTH_FLUSH); flush_if(ok, HW_PC_DEPTH_STALL); \
                rig_depth_buffers()) \
    X(W11, w11, draw(); rig_flush(SYNC); EMIT(clear_params); if (ok) rig_depth_buffers(); draw()) \
    X(W12, w12, EMIT(depth_buffer, .type = HW_SURFACE_NULL, .format = ok ? HW_DEPTH_32F : HW_DEPTH_16); \
                EMIT(stencil_buffer); draw()) \
    X(W12, w12_shared, EMIT(stencil_buffer, .address = ok ? ADDRESS(stencil) : ADDRESS(depth), .pitch = 512); draw()) \
    X(W13, w13_stall, EMIT(push_alloc_ps, .offset_kb = 8); flush_if(ok, STALL); draw()) \
    X(W13, w13_overlap, EMIT(push_alloc_vs, .size_kb = ok ? 8 : 9); draw()) \
    X(W14, w14, rig_vertex_shader(); EMIT(push_alloc_vs, .size_kb = 1); if (ok) rig_vertex_shader(); draw()) \
    X(W15, w15, draw(); rig_flush(HW_PC_DEPTH_STALL | HW_PC_WRITE_IMMEDIATE); emit_urb(64, ok); draw()) \
    X(W16, w16, emit_urb(ok ? 40 : 36, true); draw()) \
    X(W16, w16_ways, partition_l3(ok ? 32 : 2); draw()) \
    X(W17, w17_before, draw(); rig_flush(ok ? SYNC : STALL); EMIT(base_address)) \
    X(W17, w17_after, draw(); rig_flush(SYNC); EMIT(base_address); flush_if(ok, INVALIDATE); draw()) \
    X(W18, w18, rig_fragment_shader(1); EMIT(base_address, .set_surface = true); \
                EMIT(base_address, .set_surface = true, .surface = RIG_ADDRESS); if (ok) EMIT(binding_table_ps); draw()) \
    X(W19, w19, EMIT(base_address, .set_dynamic_bound = !ok); draw()) \
    X(W20, w20, draw(); rig_flush(SYNC); flush_if(ok, INVALIDATE); EMIT(pipeline_select)) \
    X(W21, w21, EMIT(pipeline_select); rig_flush(SYNC); if (ok) EMIT(primitive, .topology = HW_POINTS); draw()) \
    X(W22, w22, draw(); rig_flush(SYNC); rig_flush(INVALIDATE); flush_if(ok, SYNC); EMIT(load_register, .reg = HW_REG_L3_SQ)) \
    X(W23, w23, draw(); flush_if(ok, STALL); rig_geometry_shader()) \
    X(W24, w24, EMIT(ps, .max_threads = ok ? 2 : 1); draw()) \
    X(W25, w25, rig_vertex_shader(); if (!ok) rig.end[-2] &= ~(0x3f << 11); draw()) \
    X(W26, w26, rig_fragment_shader(1); EMIT(sbe, .read_length = ok ? 1 : 2); draw()) \
    X(W27, w27, rig_fragment_shader(1); use_null_target(ok ? IVY_FORMAT_R32_UINT : IVY_FORMAT_B8G8R8A8_UNORM, RIG_SIZE); \
                draw()) \
    X(W27, w27_size, rig_fragment_shader(1); use_null_target(IVY_FORMAT_R32_UINT, RIG_SIZE - !ok); draw()) \
    X(W28, w28, rig_fragment_shader(1); EMIT(sbe, .read_length = 1, .attribute_count = !ok); draw()) \
    X(W29, w29, rig_fragment_shader(1); HW_PACK(blend_state, rig.memory.blend, .alpha_test = !ok); draw()) \
    X(W30, w30, EMIT(sf, .depth_format = ok ? HW_DEPTH_32F : HW_DEPTH_16); draw()) \
    X(W35, w35, rig_fragment_shader(1); draw(); rig_flush(SYNC); flush_if(ok, INVALIDATE); read_color_as_vertices()) \
    X(W35, w8, rig_fragment_shader(1); draw(); flush_if(ok, SYNC); rig_flush(SYNC | INVALIDATE); read_color_as_vertices()) \
    X(W36, w36, rig_fragment_shader(1); draw(); draw_with_new_format(ok)) \
    X(W37, w37, draw(); flush_if(ok, STALL); \
                EMIT(store_register_mem, .reg = HW_REG_IA_VERTICES, .address = ADDRESS(results))) \
    X(W38, w38, rig_flush(SYNC); flush_if(ok, HW_PC_FLUSH_ENABLE); \
                EMIT(load_register_mem, .reg = HW_REG_DRAW_COUNT, .address = ADDRESS(results[62]))) \
    X(W39, w39, EMIT(load_register, .reg = HW_REG_SO_WRITE_OFFSET + 4 * ok); EMIT(streamout, .enable = true, .buffers = 2); \
                draw()) \
    X(W40, w40, rig_vertex_shader(); rig_flush(STALL | (ok ? 0 : HW_PC_POINTERS_DISABLE)); draw()) \
    X(W41, w41, rig_vertex_shader(); next_batch(); if (ok) rig_vertex_shader(); draw()) \
    X(W43, w43, draw_with_scratch(0); flush_if(ok, STALL); draw_with_scratch(1)) \
    X(address, stray, EMIT(store_data, .address = RIG_ADDRESS - (ok ? 0 : 4))) \
    X(address, scratch, rig_fragment_shader(1); \
                EMIT(ps, .max_threads = ok ? 8 : 9, .simd8 = true, .kernel = OFFSET(ps), .scratch = ADDRESS(blit[1])); draw()) \
    X(write, unmarked, rig.read_only = !ok; draw()) \
    X(command, unknown, EMIT_DWORDS(ok ? 0 : 0x78ff0000, 0))
// clang-format on

#define X(rule, name, ...)                                          \
    static void name(void **state)                                  \
    {                                                               \
        for (unsigned ok = 0; ok < 2; ok++) {                       \
            rig_restart();                                          \
            __VA_ARGS__;                                            \
            assert_true(rig_run());                                 \
            assert_string_equal(rig.reported, ok ? "" : " " #rule); \
        }                                                           \
    }
CASES(X)
#undef X

/* What follows the rule's own report is the pixel back end's business, since the rig has no HiZ buffer or MCS. */
static void
w32_and_w34(void **state)
{
    for (unsigned ok = 0; ok < 2; ok++) {
        rig_restart();
        rig_fragment_shader(2);
        draw();
        flush_if(ok, SYNC);
        EMIT(ps, .max_threads = 48, .simd16 = true, .fast_clear = true);
        draw();
        rig_flush(ok ? SYNC : HW_PC_CS_STALL | HW_PC_DEPTH_FLUSH);
        flush_if(ok, HW_PC_DEPTH_STALL);
        EMIT(ps, .max_threads = 48);
        EMIT(wm, .depth_clear = true);
        draw();
        assert_true(rig_run());
        assert_int_equal(!strstr(rig.reported, "W32"), ok);
        assert_int_equal(!strstr(rig.reported, "W34"), ok);
    }
}

static void
flushes_precede_the_switch_of_mode(void **state)
{
    rig_fragment_shader(2);
    draw();
    EMIT(ps, .max_threads = 48, .simd16 = true, .resolve = true);
    EMIT(wm, .depth_resolve = true);
    rig_flush(SYNC);
    rig_flush(HW_PC_DEPTH_STALL);
    assert_true(rig_run());
    assert_string_equal(rig.reported, " W32 W34");
}

static void
reports_name_rule_draw_packet_and_instruction(void **state)
{
    FILE *real = stderr;
    char *text;
    size_t size;

    rig_fragment_shader(1);
    draw();
    EMIT(store_register_mem, .reg = HW_REG_IA_VERTICES, .address = ADDRESS(results));
    EMIT(wm, .dispatch = true, .computed_depth = 1);
    draw();
    rig.gpu->options.quiet = false;
    stderr = open_memstream(&text, &size);
    rig_run();
    fclose(stderr);
    stderr = real;
    assert_non_null(strstr(text, "ivy-model: W37: register 0x2310 is stored with no stall since the last draw "
                                 "(batch 1, draw 1, MI_STORE_REGISTER_MEM at 0x"));
    assert_non_null(strstr(text, "(batch 1, draw 2, 3DPRIMITIVE at 0x"));
    assert_non_null(strstr(text, ", PS kernel offset 0x40)\n"));
    free(text);
}

int
main(void)
{
#define X(rule, name, ...) RIG_TEST(name),
    const struct CMUnitTest tests[] = { CASES(X) RIG_TEST(w32_and_w34), RIG_TEST(flushes_precede_the_switch_of_mode),
                                        RIG_TEST(reports_name_rule_draw_packet_and_instruction) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
